"""The best speeds, and how they were reached. `assets/js/core/summary.js` does the same under a reader's filters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from sitegen.dataset.cells import Cell, RowKey, column_of, fastest, natural
from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.slower import slower_since
from sitegen.export.wording import doubt_words
from sitegen.identity.settings import differing_settings, effective_settings, meant_settings
from sitegen.records import Result, Settings, Setup, Test, Value, distinct

USUAL_TESTS = ("pp512", "tg128")


class ModelOnMachine(NamedTuple):
    """The runs among which a best speed is looked for."""

    model: str
    machine: str | None
    gpus: str  # empty for one


class Entrant(NamedTuple):
    result: Result  # the fastest of its cell
    cell: Cell
    row: RowKey
    sheet: Sheet


class Ratio(NamedTuple):
    result: Result
    baseline: Result
    differs: list[str]  # what else sets the baseline's run apart

    @property
    def value(self) -> float:
        return self.result.tps / self.baseline.tps


class Best(NamedTuple):
    line: ModelOnMachine
    entrant: Entrant
    settings: Settings  # those that vary among the runs of its line and test
    ties: int
    older_build: str | None  # its build, where the machine ran a newer one too
    ratio: Ratio | None
    like_for_like: Ratio | None  # of the fastest run whose baseline has the same settings
    slower: Result | None  # the newest run of its setup, where that is over 10% slower

    @property
    def doubt(self) -> str | None:
        return doubt_words(self.entrant.cell, self.slower)

    @property
    def result(self) -> Result:
        return self.entrant.result

    @property
    def kind(self) -> str:
        return _kind(self.result.test)


def best_speeds(sheets: Sequence[Sheet], *, by: str, baseline: str | None = None) -> list[Best]:
    """Return a best speed for each line, depth and kind of test, with each line's shallowest first."""
    entrants = _entrants(sheets)
    newest, slower = _newest_builds(sheets), slower_since(sheets)
    bests = []
    for line, test in _chosen_tests(entrants, by):
        fastest_first = sorted(entrants[line, test], key=lambda entrant: -entrant.result.tps)
        bests.append(_best(line, fastest_first, baseline, newest[line.machine], slower))
    return sorted(bests, key=lambda best: best.result.test.order)


def _entrants(sheets: Sequence[Sheet]) -> dict[tuple[ModelOnMachine, Test], list[Entrant]]:
    entrants = defaultdict(list)
    for sheet in sheets:
        for row, cells in sheet.rows.items():
            for (_, test), cell in cells.items():
                if not (test.n_prompt and test.n_gen):
                    result = fastest(cell)
                    line = ModelOnMachine(row.model, sheet.machine, gpu_label(result))
                    entrants[line, test].append(Entrant(result, cell, row, sheet))
    return entrants


def _chosen_tests(
    entrants: dict[tuple[ModelOnMachine, Test], list[Entrant]], by: str
) -> Iterator[tuple[ModelOnMachine, Test]]:
    """Of several sizes take llama-bench's own, else the commonest, then the nearest to llama-bench's.

    Machines are ranked on one test, so `by` machine the commonest is the model's, and not each line's.
    """
    uses: Counter[tuple[object, Test]] = Counter()
    sizes = defaultdict(list)
    for (line, test), alike in entrants.items():
        uses[line.model if by == "machine" else line, test] += sum(len(entrant.cell) for entrant in alike)
        sizes[line, _kind(test), test.depth, test.concurrency].append(test)
    for (line, *_), tests in sizes.items():
        voter = line.model if by == "machine" else line
        yield line, min((test.name not in USUAL_TESTS, -uses[voter, test], _distance(test), test) for test in tests)[-1]


def _distance(test: Test) -> float:
    """Return how many times as large as the other this test or llama-bench's own is. A few tokens say little."""
    size, usual = (test.n_prompt, 512) if test.n_prompt else (test.n_gen, 128)
    return max(size / usual, usual / size) + (1000 if size < 32 else 0)


def _kind(test: Test) -> str:
    return "pp" if test.n_prompt else "tg"


def _newest_builds(sheets: Sequence[Sheet]) -> dict[str | None, int]:
    newest: dict[str | None, int] = defaultdict(int)
    for sheet in sheets:
        for setup in distinct(sheet.results, "setup"):
            newest[sheet.machine] = max(newest[sheet.machine], setup.build.number or 0)
    return newest


def _best(
    line: ModelOnMachine,
    fastest_first: list[Entrant],
    baseline: str | None,
    newest_build: int,
    slower: dict[Result, Result],
) -> Best:
    results = [entrant.result for entrant in fastest_first]
    level = (entrant for entrant in fastest_first if entrant.result.tps == results[0].tps)
    best = min(level, key=lambda entrant: natural(column_of(entrant.result.backend).label))
    known = effective_settings(best.result.setup)
    varying = _varying(frozenset(result.setup for result in results))
    settings = tuple((key, known[key]) for key in varying if known.get(key, "") != "")
    ways = {(column_of(tied.backend), *map(effective_settings(tied.setup).get, varying)) for tied in _winners(results)}
    number = best.result.setup.build.number
    older_build = str(number) if number and number < newest_build else None
    ratio, like_for_like = _ratios(best.result, results, baseline) if baseline else (None, None)
    return Best(
        line,
        best,
        settings,
        len(ways) - 1,
        older_build,
        ratio,
        like_for_like,
        slower.get(best.result) if slower else None,
    )


def _ratios(best: Result, fastest_first: list[Result], baseline: str) -> tuple[Ratio | None, Ratio | None]:
    """Return the ratio of the best run, and that of the fastest one whose baseline has the same settings."""
    bases = [result for result in fastest_first if baseline in column_of(result.backend) and result.tps > 0]
    others = (_ratio(result, bases, baseline) for result in fastest_first if baseline not in column_of(result.backend))
    return _ratio(best, bases, baseline), next((ratio for ratio in others if ratio and not ratio.differs), None)


@lru_cache(maxsize=1024)
def _varying(setups: frozenset[Setup]) -> list[str]:
    known = [effective_settings(setup) for setup in setups]
    printed = {key for setup in setups for key, _ in setup.settings}
    meant = [meant_settings(setup) for setup in setups]  # `-ngl 99` and `-ngl -1` are one value there

    def count(key: str, among: list[dict[str, Value]]) -> int:
        return len({settings[key] for settings in among if key in settings})

    return sorted(key for key in printed if count(key, known) > 1 and count(key, meant) != 1)


def _winners(results: list[Result]) -> Iterator[Result]:
    best = results[0]
    for result in results:
        if best.tps - result.tps > max(min(0.25, 0.05 * best.tps), hypot(best.stddev or 0, result.stddev or 0)) + 1e-9:
            return
        yield result


def _ratio(result: Result, bases: list[Result], baseline: str) -> Ratio | None:
    """Return the ratio to the baseline's run with the same settings, else to its best.

    A variant's name means something only within its experiment.
    """
    near = (
        base for base in bases if base.backend.name == baseline or base.origin.experiment == result.origin.experiment
    )
    ratios = [Ratio(result, base, _differs(result, base, baseline)) for base in near]
    return next((ratio for ratio in ratios if not ratio.differs), next(iter(ratios), None))


def _differs(result: Result, base: Result, baseline: str) -> list[str]:
    ours, theirs = column_of(result.backend), column_of(base.backend)
    differing = [key for key, _, _ in differing_settings(result.setup, base.setup)]
    if theirs.backend not in (baseline, ours.backend):
        differing.append("backend")
    if theirs.variant not in (baseline, ours.variant):
        differing.append("variant")
    return differing
