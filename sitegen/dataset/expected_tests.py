"""What similar runs measured, which is what a run that stopped early was probably after."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cached_property

from sitegen.dataset.cells import CellKey, Column, RowKey, Rows, column_of, row_of
from sitegen.records import NO_BUILD, Failure, Origin, Test

_Shape = frozenset[Test]
_Run = tuple[_Shape, bool]  # its tests, and whether it printed its build
_DEFAULT_TESTS = frozenset({Test(512, 0), Test(0, 128)})


class SweptRow:
    """The rows into which a sweep split one row."""

    def __init__(self, base: RowKey, rows: Rows) -> None:
        self.cells: dict[RowKey, list[CellKey]] = {row: list(cells) for row, cells in rows.items()} or {base: []}
        self.done: dict[Column, set[Test]] = defaultdict(set)
        self.reached: dict[Origin, set[RowKey]] = defaultdict(set)
        for row, cells in rows.items():
            for (column, test), cell in cells.items():
                self.done[column].add(test)
                for result in cell:
                    self.reached[result.origin].add(row)

    def aimed_at(self, failure: Failure) -> list[RowKey]:
        """Return the rows that a failed run would have filled."""
        asked, first = dict(failure.setup.settings), next(iter(self.cells))
        exact = first._replace(sweep=tuple((key, asked.get(key)) for key, _ in first.sweep))
        if all(key in asked for key, _ in first.sweep):
            return [exact]
        fitting = [row for row in self.cells if all(asked.get(key, value) == value for key, value in row.sweep)]
        if len(fitting) < 2:  # with none, nothing finished with these settings
            return fitting or [exact]
        if reached := [row for row in fitting if row in self.reached[failure.origin]]:
            return reached if len(reached) == 1 else fitting  # a run that got through several was after the rest too
        column = column_of(failure.backend)
        return [row for row in fitting if any(key[0] == column for key in self.cells[row])] or fitting


class ExpectedTests:
    """The sets of tests that runs filled. Rows are looked at only when a gap needs them."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.by_model: dict[str, list[RowKey]] = defaultdict(list)
        for row in rows:
            self.by_model[row.model].append(row)
        self.splits: dict[RowKey, SweptRow] = {}
        self.shapes: dict[str, tuple[dict[Origin, _Run], Counter[_Run]]] = {}

    def split(self, base: RowKey) -> SweptRow:
        if base not in self.splits:
            rows = {row: self.rows[row] for row in self.by_model.get(base.model, ()) if row.badges == base.badges}
            self.splits[base] = SweptRow(base, rows)
        return self.splits[base]

    def likeness(self, failure: Failure) -> Hashable:
        """Return a key that is equal for failed runs which would have filled the same cells."""
        origin = failure.origin if failure.origin in self._runs(failure.model.name or "")[0] else None
        return row_of(failure), failure.backend, failure.depth, failure.planned, failure.setup.settings, origin

    def finished_beyond(self, row: RowKey, origin: Origin) -> _Shape:
        """Return the usual tests of the finished runs that measured all that this one did."""
        runs, counts = self._runs(row.model)
        measured = runs[origin][0]
        for candidates in ([run for run, _ in counts.most_common()], self._common):
            if shape := next((shape for shape, is_finished in candidates if is_finished and shape >= measured), None):
                return shape
        return frozenset()

    def expected(self, failure: Failure, done: set[Test]) -> _Shape:
        """Return the usual tests of the model's runs, else of all runs. `done` has results in the failure's column."""
        runs, counts = self._runs(failure.model.name or "")
        measured = runs.get(failure.origin, (frozenset(), False))[0]

        def fits(shape: _Shape) -> bool:
            return shape > measured and (failure.depth is None or any(test.depth == failure.depth for test in shape))

        if near := [run for run in counts if fits(run[0])]:
            return max(near, key=lambda run: (not run[0] <= done, run[1], counts[run], len(run[0])))[0]
        far = next((shape for shape, _ in self._common if fits(shape)), None)
        if far or failure.depth is None or any(test.depth == failure.depth for test in measured):
            return far or frozenset()
        # Nothing finished at this depth, so the tests of the usual run stand in.
        usual = measured or (self._common[0][0] if self._common else _DEFAULT_TESTS)
        return frozenset(test._replace(depth=failure.depth) for test in usual)

    def _runs(self, model: str) -> tuple[dict[Origin, _Run], Counter[_Run]]:
        """Return each run of a model, and how often each shape occurs."""
        if model not in self.shapes:
            tests: dict[Origin, set[Test]] = defaultdict(set)
            finished = set()
            for row in self.by_model.get(model, ()):
                for (_, test), cell in self.rows[row].items():
                    for result in cell:
                        tests[result.origin].add(test)
                        if result.setup.build != NO_BUILD:
                            finished.add(result.origin)
            runs = {origin: (frozenset(found), origin in finished) for origin, found in tests.items()}
            self.shapes[model] = runs, Counter(runs.values())
        return self.shapes[model]

    @cached_property
    def _common(self) -> list[_Run]:
        """Return the shapes of all runs, the most frequent first."""
        counts = Counter(run for model in self.by_model for run in self._runs(model)[0].values())
        return [run for run, _ in counts.most_common()]
