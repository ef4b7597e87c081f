"""Which empty cells a failed or cut-off run would have filled.

A log rarely says what it was going to measure, so the plan comes from a pasted command, else from sibling runs,
else from the file of the same name in another campaign.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitegen.dataset.cells import CellKey, Column, RowKey, Rows, column_of, row_of
from sitegen.dataset.expected_tests import Siblings
from sitegen.records import NO_BUILD, NO_END_MARK, Failure, Record, Result, Test


class Gap(NamedTuple):
    kind: str  # of failure; "incomplete" is a run that was cut off
    cause: Record | None  # the failure, the last result of a log that stops early, or nothing for an empty log
    namesake: Result | None = None  # what the file of the same name measured here in another campaign

    @property
    def record(self) -> Record:
        """What names its model and backend."""
        record = self.namesake or self.cause
        assert record is not None
        return record


class Side(NamedTuple):
    """What a sheet holds. Another sheet's runs are evidence of what this one's were meant to measure."""

    rows: Rows
    results: Sequence[Result]
    failures: Sequence[Failure]
    unread_files: frozenset[str]


Gaps = dict[RowKey, dict[CellKey, Gap]]


def find_gaps(side: Side, namesakes: Sequence[Side] = (), more_siblings: Sequence[Rows] = ()) -> Gaps:
    rows = side.rows
    siblings = Siblings([rows, *more_siblings])
    gaps: Gaps = {}

    def mark(row: RowKey, column: Column, tests: Iterable[Test], gap: Gap) -> None:
        for test in sorted(tests):
            if (column, test) not in rows.get(row, ()):
                gaps.setdefault(row, {})[column, test] = gap

    for row, cells in rows.items():
        unfinished = {(cell[-1].origin, key[0]): cell[-1] for key, cell in cells.items() if _lacks_end(cell[-1])}
        for (origin, column), last in unfinished.items():
            mark(row, column, siblings.finished_beyond(row, origin), Gap("incomplete", last))
    # Failed runs that nothing tells apart mark the same cells, and the last one stands.
    placed = (failure for failure in side.failures if failure.model.name and failure.backend.name)
    for failure in {siblings.likeness(failure): failure for failure in placed}.values():
        split, column = siblings.split(row_of(failure)), column_of(failure.backend)
        tests = frozenset(failure.planned or siblings.expected(failure, split.done[column]))
        for row in split.aimed_at(failure):
            # In a sweep, each row has tests of its own.
            own = tests & {test for _, test in split.cells.get(row, ())} if row.sweep else tests
            mark(row, column, own or tests, Gap(failure.kind, failure))
    for other in namesakes:
        for row, (column, test), gap in _broken_cells(side, other):
            if (column, test) not in gaps.get(row, ()) and row in siblings.split(row._replace(sweep=())).cells:
                mark(row, column, [test], gap)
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
                yield row, key, Gap(cause.kind if isinstance(cause, Failure) else "incomplete", cause, result)


def _by_file(results: Iterable[Result]) -> dict[str, list[Result]]:
    files = defaultdict(list)
    for result in results:
        files[result.origin.file].append(result)
    return files
