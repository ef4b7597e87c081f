"""Which empty cells a failed or cut-off run would have filled.

A log rarely says what it was going to measure, so the plan comes from a pasted command, else from sibling runs,
else from the file of the same name in another campaign.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from sitegen.dataset.cells import CellKey, RowKey, Rows, failed_row
from sitegen.records import NO_BUILD, NO_END_MARK, Failure, Model, Origin, Record, Result, Test


class Gap(NamedTuple):
    kind: str  # of failure; "incomplete" is a run that was cut off
    model: Model
    cause: Record | None  # the failure, the last result of a log that stops early, or nothing for an empty log


class Side(NamedTuple):
    """What a sheet holds. Another sheet's runs are evidence of what this one's were meant to measure."""

    rows: Rows
    results: Sequence[Result]
    failures: Sequence[Failure]
    unread_files: frozenset[str]


Gaps = dict[RowKey, dict[CellKey, Gap]]
_Shape = frozenset[Test]
_DEFAULT_TESTS = frozenset({Test(512, 0), Test(0, 128)})


def find_gaps(side: Side, namesakes: Sequence[Side] = (), more_siblings: Sequence[Rows] = ()) -> Gaps:
    rows, sides = side.rows, [side.rows, *more_siblings]
    siblings = _Siblings(sides)
    sweeps: dict[RowKey, list[RowKey]] = defaultdict(list)
    for row in dict.fromkeys(row for own in sides for row in own):
        sweeps[RowKey(row.model, row.badges)].append(row)
    gaps: Gaps = {}

    def mark(row: RowKey, backend: str, tests: Iterable[Test], gap: Gap) -> None:
        for test in sorted(tests):
            if (backend, test) not in rows.get(row, ()):
                gaps.setdefault(row, {})[backend, test] = gap

    for row, cells in rows.items():
        unfinished = {(cell[-1].origin, key[0]): cell[-1] for key, cell in cells.items() if _lacks_end(cell[-1])}
        for (origin, backend), last in unfinished.items():
            mark(row, backend, siblings.finished_beyond(row, origin), Gap("incomplete", last.model, last))
    for failure in side.failures:
        if failure.model.name and failure.backend.name:
            base = failed_row(failure)
            measured = {row: [key for own in sides for key in own.get(row, ())] for row in sweeps.get(base, [base])}
            done = {test for row in measured for name, test in rows.get(row, ()) if name == failure.backend.name}
            tests = frozenset(failure.planned or siblings.expected(base, failure, done))
            for row in _failed_rows(failure, measured, rows):
                # In a sweep, each row has tests of its own.
                own_tests = tests & {test for _, test in measured.get(row, ())} if row.sweep else tests
                mark(row, failure.backend.name, own_tests or tests, Gap(failure.kind, failure.model, failure))
    for other in namesakes:
        for row, (backend, test), gap in _broken_cells(side, other):
            if (backend, test) not in gaps.get(row, ()) and row in sweeps.get(RowKey(row.model, row.badges), [row]):
                mark(row, backend, [test], gap)
    return gaps


def _lacks_end(result: Result) -> bool:
    return result.format == "markdown" and result.setup.build == NO_BUILD


def _broken_cells(side: Side, other: Side) -> Iterator[tuple[RowKey, CellKey, Gap]]:
    """The cells that a file filled in `other`, where its namesake in `side` ended badly.

    A run that died early may not name its model as its results did. A killed one leaves an empty file or, in a format
    with no end mark, just the first few records. With no namesake to go by, those are a run that asked for less.
    """
    known = {(failure.origin.file, failure.model.name, failure.message) for failure in other.failures}
    ours, theirs = _by_file(side.results), _by_file(other.results)
    broken: dict[str, Record | None] = dict.fromkeys(side.unread_files - ours.keys())
    for file, results in ours.items():
        whole, last = theirs.get(file, []), results[-1]
        is_short = len(results) < len(whole) and (last.format in NO_END_MARK or _lacks_end(last))
        if is_short and all(
            (a.test, a.model.name) == (b.test, b.model.name) for a, b in zip(results, whole, strict=False)
        ):
            broken[file] = last
    broken |= {f.origin.file: f for f in side.failures if (f.origin.file, f.model.name, f.message) not in known}
    for row, cells in other.rows.items() if broken else ():
        for key, (*_, result) in cells.items():
            if result.origin.file in broken:
                cause = broken[result.origin.file]
                yield row, key, Gap(cause.kind if isinstance(cause, Failure) else "incomplete", result.model, cause)


def _by_file(results: Iterable[Result]) -> dict[str, list[Result]]:
    files = defaultdict(list)
    for result in results:
        files[result.origin.file].append(result)
    return files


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
