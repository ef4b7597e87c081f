"""Runs that differ only in a hidden value, such as an RPC host, where one side is an exported dataset.

A dataset numbers its hidden values in their order, so `<address> #2` is another host once one comes or goes.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from sitegen.compare.matching import Repeats
from sitegen.dataset.cells import natural

_NUMBERED = re.compile(r"(.*(?:<(?:address|host|user|path|token)>|\.\.\./).*?)(?: #\d+)?")


def is_hidden(name: str) -> bool:
    return _NUMBERED.fullmatch(name) is not None


def unnumbered(name: str | None) -> str | None:
    """Return a name without the number that tells its hidden value from others."""
    match = _NUMBERED.fullmatch(name or "")
    return match[1] if match else name


def pair_hidden(old: Sequence[Repeats], new: Sequence[Repeats]) -> dict[Repeats, Repeats]:
    """Pair the runs of one cell that have hidden values and are otherwise alike, the words of their paths included.

    Where both sides have as many, they pair in their order. Otherwise nothing says which is which, and the fastest
    of OLD meet the slowest of NEW, so that no fall goes unseen.
    """
    groups: dict[Hashable, tuple[list[Repeats], list[Repeats]]] = defaultdict(lambda: ([], []))
    for side, runs in enumerate((old, new)):
        for run in runs:
            names = _names(run)
            if any(map(is_hidden, names)):
                groups[tuple(map(unnumbered, names)), run.path_words][side].append(run)
    pairs: dict[Repeats, Repeats] = {}
    for before, after in groups.values():
        if len(before) == len(after):
            before, after = sorted(before, key=_in_order), sorted(after, key=_in_order)
        else:
            count = min(len(before), len(after))
            before, after = sorted(before, key=_speed)[len(before) - count :], sorted(after, key=_speed)[:count]
        pairs |= zip(before, after, strict=True)
    return pairs


def _names(run: Repeats) -> list[str]:
    result = run.latest
    labels = result.origin.machine, result.model.name, result.backend.name, result.backend.variant
    return [*(label or "" for label in labels), *(str(value) for _, value in run.sweep)]


def _in_order(run: Repeats) -> list[str]:
    return list(map(natural, _names(run)))


def _speed(run: Repeats) -> float:
    return run.latest.tps
