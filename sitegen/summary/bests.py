"""The best speeds, and how they were reached. `assets/js/core/bests.js` does the same under a reader's filters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from sitegen.dataset.cells import column_of, natural
from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import PlacedCell, Sheet, placed_cells
from sitegen.dataset.slower import slower_since
from sitegen.export.wording import doubt_words
from sitegen.findings.pairs import is_ahead
from sitegen.identity.settings import effective_settings, upstream_number, varying_settings
from sitegen.records import Result, Settings, Test, distinct
from sitegen.summary.ratios import Ratio, like_for_like, ratio_to

_ALL_LAYERS_FROM = 99


class ModelOnMachine(NamedTuple):
    """The runs among which a best speed is looked for."""

    model: str
    machine: str | None
    gpus: str  # empty for one


class Best(NamedTuple):
    line: ModelOnMachine
    placed: PlacedCell
    settings: Settings  # those that vary among the runs of its line and test, and any limit on its GPU layers
    ties: int
    older_build: str | None  # its build, where the machine ran a newer one too
    ratio: Ratio | None
    like_for_like: Ratio | None  # of the fastest run whose baseline has the same settings
    slower: Result | None  # the newest run of its setup, where that is over 10% slower

    @property
    def doubt(self) -> str | None:
        return doubt_words(self.placed.cell, self.slower)

    @property
    def result(self) -> Result:
        return self.placed.result

    @property
    def kind(self) -> str:
        return self.result.test.kind


def best_speeds(sheets: Sequence[Sheet], *, by: str, baseline: str | None = None) -> list[Best]:
    """Return a best speed for each line, depth and kind of test, with each line's shallowest first."""
    rivals = _rivals(sheets)
    newest, slower = _newest_builds(sheets), slower_since(sheets)
    bests = []
    for line, test in _chosen_tests(rivals, by):
        fastest_first = sorted(rivals[line, test], key=lambda placed: -placed.result.tps)
        bests.append(_best(line, fastest_first, baseline, newest[line.machine], slower))
    return sorted(bests, key=lambda best: best.result.test.order)


def _rivals(sheets: Sequence[Sheet]) -> dict[tuple[ModelOnMachine, Test], list[PlacedCell]]:
    rivals = defaultdict(list)
    for placed in placed_cells(sheets):
        result, _, row, sheet = placed
        if not (result.test.n_prompt and result.test.n_gen) and not (
            result.setup.warnings and result.setup.is_impossible
        ):
            rivals[ModelOnMachine(row.model, sheet.machine, gpu_label(result)), result.test].append(placed)
    return rivals


def _chosen_tests(
    rivals: dict[tuple[ModelOnMachine, Test], list[PlacedCell]], by: str
) -> Iterator[tuple[ModelOnMachine, Test]]:
    """Of several sizes take llama-bench's own, else the commonest, then the nearest to llama-bench's.

    Machines are ranked on one test, so `by` machine the commonest is the model's, and not each line's.
    """
    uses: Counter[tuple[object, Test]] = Counter()
    sizes = defaultdict(list)
    for (line, test), alike in rivals.items():
        uses[line.model if by == "machine" else line, test] += sum(len(placed.cell) for placed in alike)
        sizes[line, test.kind, test.depth, test.concurrency].append(test)
    for (line, *_), tests in sizes.items():
        voter = line.model if by == "machine" else line
        yield line, min((not test.is_usual, -uses[voter, test], test.nearness, test) for test in tests)[-1]


def _newest_builds(sheets: Sequence[Sheet]) -> dict[str | None, int]:
    newest: dict[str | None, int] = defaultdict(int)
    for sheet in sheets:
        for setup in distinct(sheet.results, "setup"):
            newest[sheet.machine] = max(newest[sheet.machine], upstream_number(setup) or 0)
    return newest


def _limits_gpu_layers(result: Result) -> bool:
    """Such a speed may be the CPU's as much as the GPU's."""
    layers = dict(result.setup.settings).get("n_gpu_layers")
    return result.backend.name != "CPU" and isinstance(layers, int) and 0 <= layers < _ALL_LAYERS_FROM


def _best(
    line: ModelOnMachine,
    fastest_first: list[PlacedCell],
    baseline: str | None,
    newest_build: int,
    slower: dict[Result, Result],
) -> Best:
    results = [placed.result for placed in fastest_first]
    level = (placed for placed in fastest_first if placed.result.tps == results[0].tps)
    best = min(level, key=lambda placed: natural(column_of(placed.result.backend).label))
    known = effective_settings(best.result.setup)
    varying = varying_settings(frozenset(result.setup for result in results))
    telling = dict.fromkeys([*varying, *(["n_gpu_layers"] if _limits_gpu_layers(best.result) else [])])
    settings = tuple((key, known[key]) for key in telling if known.get(key, "") != "")
    winners = takewhile(lambda result: not is_ahead(results[0], result), results)
    ways = {(column_of(tied.backend), *map(effective_settings(tied.setup).get, varying)) for tied in winners}
    number = upstream_number(best.result.setup)
    older_build = str(number) if number and number < newest_build else None
    return Best(
        line=line,
        placed=best,
        settings=settings,
        ties=len(ways) - 1,
        older_build=older_build,
        ratio=ratio_to(baseline, best, fastest_first) if baseline else None,
        like_for_like=like_for_like(baseline, fastest_first) if baseline else None,
        slower=slower.get(best.result) if slower else None,
    )
