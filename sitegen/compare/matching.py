"""Which run of the old side is which of the new one.

Runs are paired by stated labels and logged facts. Where that leaves several, settings and then paths break the tie.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product

from sitegen.dataset.cells import Cell, Sweep, column_of, sort_oldest_first
from sitegen.dataset.labels.path_words import counters, free_stem, free_words
from sitegen.dataset.labels.series import label_of, series_of
from sitegen.identity.products import product_in
from sitegen.identity.settings import differing_settings
from sitegen.ingest.tools.known import KNOWN_TOOLS
from sitegen.records import Result, Setup

_Words = tuple[str, ...]
# Which traits must agree: at first all five, and then ever fewer. The first trait is the last to be given up.
_ATTEMPTS = list(product((True, False), repeat=5))


@dataclass(frozen=True, eq=False)
class Repeats:
    """The results of one cell that neither their settings nor the words in their paths tell apart."""

    results: Cell
    sweep: Sweep

    @property
    def latest(self) -> Result:
        return self.results[-1]

    @property
    def cell(self) -> Hashable:
        return self.sweep, column_of(self.latest.backend), self.latest.origin.experiment, self.latest.origin.machine

    @cached_property
    def path_words(self) -> tuple[_Words, _Words]:
        return _path_words(self.results)[-1]

    @cached_property
    def numbers(self) -> list[int]:
        """Return the numbers that stand as words in its path, other than dates."""
        return [int(word) for words in self.path_words for word in words if word.isdecimal()]

    @cached_property
    def stated(self) -> Hashable:
        """Return its settings, its machine, and the labels that are not inferred."""
        result = self.latest
        labels = [label for label in ("backend", "variant", "experiment") if label not in result.inferred]
        return self.sweep, result.origin.machine, tuple(filter(None, (label_of(result, label) for label in labels)))

    @cached_property
    def unnumbered(self) -> Hashable:
        """Return what it shares with the runs whose logs are only numbered differently."""
        return self.stated, tuple(word for words in self.path_words for word in words if not word.isdecimal())

    @cached_property
    def traits(self) -> tuple[Hashable, ...]:
        folder, name = self.path_words
        origin = self.latest.origin
        return self.sweep, folder, name, column_of(self.latest.backend), (origin.experiment, origin.machine)


def split_repeats(cell: Cell, sweeps: Mapping[Setup, Sweep]) -> list[Repeats]:
    if len(cell) == 1:
        return [Repeats(cell, sweeps.get(cell[0].setup, ()))]
    groups = defaultdict(list)
    for result, words in zip(cell, _path_words(cell), strict=True):
        groups[sweeps.get(result.setup, ()), words].append(result)
    return [Repeats(results, sweep) for (sweep, _), results in groups.items()]


def _path_words(results: Cell) -> list[tuple[_Words, _Words]]:
    """Return the words of each result's folders and of its file, less dates, counters and what it says itself."""
    places = [
        [[word.key for word in free_words(text, run)] for text in ("/".join(run.folder[1:]), free_stem(run))]
        for run in series_of(results)
        for _ in run.records
    ]
    counted = counters(word for place in places for words in place for word in words)

    def telling(words: list[str]) -> _Words:
        return tuple(word for word in words if word not in counted)

    return [(telling(folder), telling(name)) for folder, name in places]


def pair_repeats(
    old: Sequence[Repeats], new: Sequence[Repeats], *, ignored: Collection[str], unpaired: Collection[Repeats]
) -> Iterator[tuple[Repeats | None, Repeats | None]]:
    """Yield each of both sides once, with its partner or with None. All share their facts.

    `ignored` are the labels whose names do not matter, and `unpaired` are the old runs that must get no partner.
    """
    pairs = _by_traits(old, new, ignored, unpaired)
    yield from pairs.items()
    taken = {*pairs, *pairs.values()}
    if len(taken) == len(old) + len(new):
        return
    for earlier, later in _numbered_on(old, new, taken, unpaired):
        yield _joined(earlier), _joined(later)
        taken |= {*earlier, *later}
    cells: dict[Hashable, tuple[list[Repeats], list[Repeats]]] = defaultdict(lambda: ([], []))
    for side, runs in enumerate((old, new)):
        for run in runs:
            cells[run.cell][side].append(run)
    for before, after in cells.values():
        if before and after and not any(run in taken or run in unpaired for run in (*before, *after)):
            yield _joined(before), _joined(after)  # their names mean nothing, so they are the repeats that a site shows
        else:
            yield from ((run, None) for run in before if run not in taken)
            yield from ((None, run) for run in after if run not in taken)


def _numbered_on(
    old: Sequence[Repeats], new: Sequence[Repeats], taken: Collection[Repeats], unpaired: Collection[Repeats]
) -> list[tuple[list[Repeats], list[Repeats]]]:
    """Return the old runs and the unpaired new ones whose logs differ only in a number, such as that of the night.

    Where some of them are paired by their names, the numbers must count up, unlike those of `150` and `200` watts.
    """
    groups: dict[Hashable, tuple[list[Repeats], list[Repeats]]] = defaultdict(lambda: ([], []))
    for side, runs in enumerate((old, new)):
        for run in runs:
            groups[run.unnumbered][side].append(run)
    found = []
    for before, after in groups.values():
        later = [run for run in after if run not in taken]
        numbers = {run.numbers[-1] for run in (*before, *after) if run.numbers}
        counts_up = bool(numbers) and max(numbers) - min(numbers) < len(numbers)
        is_free = not any(run in taken for run in (*before, *after))
        if before and later and numbers and (is_free or counts_up) and not any(run in unpaired for run in before):
            found.append((before, later))
    return found


def is_same_test(old: Result, new: Result) -> bool:
    """Say whether two results of one log and model are one test, as far as no release reads it differently.

    An owner's records count as the length that most of them have, which changes as records are added.
    """
    sizes = [(result.test.n_prompt, result.test.n_gen) for result in (old, new)]
    is_near = (old.tool_label or new.tool_label) and old.origin.tool not in KNOWN_TOOLS
    is_same_size = all(a == b or (is_near and a < 2 * b < 4 * a) for a, b in zip(*sizes, strict=True))
    is_same_setup = old.setup.warnings == new.setup.warnings and not differing_settings(old.setup, new.setup)
    is_same_backend = (old.backend.name == "CPU") == (new.backend.name == "CPU")
    return is_same_size and is_same_setup and is_same_backend and not _contradict(old, new, ("backend",))


def _by_traits(
    old: Sequence[Repeats], new: Sequence[Repeats], ignored: Collection[str], unpaired: Collection[Repeats]
) -> dict[Repeats, Repeats]:
    """Pair two runs when they have some traits in common that no other run of either side has."""
    pairs: dict[Repeats, Repeats] = {}
    taken = set(unpaired)
    for attempt in _ATTEMPTS[-1:] if len(old) == len(new) == 1 else _ATTEMPTS:
        if len(pairs) == min(len(old), len(new)):
            break
        before, after = _alone(old, attempt), _alone(new, attempt)
        for one, other in ((run, after[traits]) for traits, run in before.items() if traits in after):
            if one not in taken and other not in taken and not _contradict(one.latest, other.latest, ignored):
                pairs[one] = other
                taken |= {one, other}
    return pairs


def _alone(runs: Sequence[Repeats], attempt: tuple[bool, ...]) -> dict[Hashable, Repeats]:
    """Return the runs that the chosen traits single out."""
    found = defaultdict(list)
    for run in runs:
        found[tuple(compress(run.traits, attempt)) if any(attempt) else ()].append(run)
    return {traits: alike[0] for traits, alike in found.items() if len(alike) == 1}


def _contradict(one: Result, other: Result, ignored: Collection[str]) -> bool:
    """Say whether both state a label, and differently, or are on machines that are named for different products."""
    products = {product_in(result.origin.machine or "") for result in (one, other)} - {None}
    if len(products) > 1 and "machine" not in ignored:
        return True
    for label in ("experiment", "machine", "backend", "variant"):
        names = {label_of(one, label), label_of(other, label)} - {None, "Vulkan"}
        if len(names) > 1 and label not in (*ignored, *one.inferred, *other.inferred):
            return True
    return False


def _joined(runs: list[Repeats]) -> Repeats:
    results = [result for run in runs for result in run.results]
    sort_oldest_first(results)
    return Repeats(results, runs[0].sweep)
