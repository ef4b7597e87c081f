"""Which empty cells a failed or cut-off run would have filled.

A log rarely says what it was going to measure, so the plan comes from a pasted command, else from sibling runs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from sitegen.dataset.cells import CellKey, RowKey, Rows, failed_row
from sitegen.records import NO_BUILD, Failure, Origin, Result, Test

# A failure, or the last result of a run that stops with no build line.
Gaps = dict[RowKey, dict[CellKey, Failure | Result]]
_Shape = frozenset[Test]
_DEFAULT_TESTS = frozenset({Test(512, 0), Test(0, 128)})


def find_gaps(rows: Rows, failures: Sequence[Failure], more_siblings: Sequence[Rows] = ()) -> Gaps:
    sides = [rows, *more_siblings]
    siblings = _Siblings(sides)
    sweeps: dict[RowKey, list[RowKey]] = defaultdict(list)
    for row in dict.fromkeys(row for side in sides for row in side):
        sweeps[RowKey(row.model, row.badges)].append(row)
    gaps: Gaps = {}

    def mark(row: RowKey, backend: str, tests: Iterable[Test], cause: Failure | Result) -> None:
        for test in sorted(tests):
            if (backend, test) not in rows.get(row, ()):
                gaps.setdefault(row, {})[backend, test] = cause

    for row, cells in rows.items():
        unfinished = {
            (last.origin, backend): last
            for (backend, _), cell in cells.items()
            if (last := cell[-1]).setup.build == NO_BUILD and last.format == "markdown"
        }
        for (origin, backend), last in unfinished.items():
            mark(row, backend, siblings.finished_beyond(row, origin), last)
    for failure in failures:
        if failure.model.name and failure.backend.name:
            base = failed_row(failure)
            measured = {row: [key for side in sides for key in side.get(row, ())] for row in sweeps.get(base, [base])}
            done = {test for row in measured for name, test in rows.get(row, ()) if name == failure.backend.name}
            tests = frozenset(failure.planned or siblings.expected(base, failure, done))
            for row in _failed_rows(failure, measured, rows):
                # In a sweep, each row has tests of its own.
                own = tests & {test for _, test in measured.get(row, ())} if row.sweep else tests
                mark(row, failure.backend.name, own or tests, failure)
    return gaps


def _failed_rows(failure: Failure, measured: dict[RowKey, list[CellKey]], rows: Rows) -> list[RowKey]:
    """Which rows of a sweep a failed run was after."""
    asked, first = dict(failure.setup.settings), next(iter(measured))
    fitting = [row for row in measured if all(asked.get(key, value) == value for key, value in row.sweep)]
    if not fitting:  # nothing finished with these settings
        return [first._replace(sweep=tuple((key, asked.get(key)) for key, _ in first.sweep))]
    if len(fitting) == 1:
        return fitting
    reached = [r for r in fitting if any(x.origin == failure.origin for cell in rows.get(r, {}).values() for x in cell)]
    if reached:  # a run that got through several rows was sweeping, and was after the rest too
        return reached if len(reached) == 1 else fitting
    return [row for row in fitting if any(name == failure.backend.name for name, _ in measured[row])] or fitting


class _Siblings:
    """The sets of tests that runs filled. Rows are looked at only when a gap needs them."""

    def __init__(self, sides: list[Rows]) -> None:
        self.by_model: dict[str, list[dict[CellKey, list[Result]]]] = defaultdict(list)
        for rows in sides:
            for row, cells in rows.items():
                self.by_model[row.model].append(cells)
        self.cache: dict[str, dict[Origin, tuple[_Shape, bool]]] = {}

    def runs(self, model: str) -> dict[Origin, tuple[_Shape, bool]]:
        """Each run of a model: its tests, and whether it printed its build."""
        if model not in self.cache:
            tests: dict[Origin, set[Test]] = defaultdict(set)
            finished = set()
            for cells in self.by_model.get(model, ()):
                for (_, test), cell in cells.items():
                    for result in cell:
                        tests[result.origin].add(test)
                        if result.setup.build != NO_BUILD:
                            finished.add(result.origin)
            self.cache[model] = {origin: (frozenset(found), origin in finished) for origin, found in tests.items()}
        return self.cache[model]

    @cached_property
    def common(self) -> list[tuple[_Shape, bool]]:
        """The shapes of all runs, the most frequent first."""
        counts = Counter(run for model in list(self.by_model) for run in self.runs(model).values())
        return [run for run, _ in counts.most_common()]

    def finished_beyond(self, row: RowKey, origin: Origin) -> _Shape:
        runs = self.runs(row.model)
        own = runs[origin][0]
        for candidates in ([run for run, _ in Counter(runs.values()).most_common()], self.common):
            if shape := next((shape for shape, is_finished in candidates if is_finished and shape >= own), None):
                return shape
        return frozenset()

    def expected(self, row: RowKey, failure: Failure, done: set[Test]) -> _Shape:
        """The usual tests of the model's runs, else of all runs. `done` has results on the failure's backend."""
        runs = self.runs(row.model)
        own = runs.get(failure.origin, (frozenset(), False))[0]

        def fits(shape: _Shape) -> bool:
            return shape > own and (failure.depth is None or any(test.depth == failure.depth for test in shape))

        if near := Counter(run for run in runs.values() if fits(run[0])):
            return max(near, key=lambda run: (not run[0] <= done, run[1], near[run], len(run[0])))[0]
        far = next((shape for shape, _ in self.common if fits(shape)), None)
        if far or failure.depth is None or any(test.depth == failure.depth for test in own):
            return far or frozenset()
        # Nothing finished at this depth, so the tests of the usual run stand in.
        usual = own or (self.common[0][0] if self.common else _DEFAULT_TESTS)
        return frozenset(test._replace(depth=failure.depth) for test in usual)
