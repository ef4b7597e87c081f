"""Which empty cells a failed or cut-off run would have filled.

A log rarely says what it was going to measure, so the plan comes from a pasted command, else from similar runs.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitegen.dataset.cells import CellKey, Column, RowKey, Rows, column_of, row_of
from sitegen.dataset.expected_tests import ExpectedTests
from sitegen.records import LLAMA_BENCH, NO_BUILD, Failure, Record, Result, Test


class Gap(NamedTuple):
    kind: str  # of failure; "incomplete" is a run that was cut off
    cause: Record  # the failure, or the last result of a log that stops early


Gaps = dict[RowKey, dict[CellKey, Gap]]
_Plan = tuple[RowKey, Column, Iterable[Test], Gap]


def find_gaps(rows: Rows, failures: Sequence[Failure]) -> Gaps:
    expected = ExpectedTests(rows)
    gaps: Gaps = {}
    for row, column, tests, gap in (*_cut_off(rows, expected), *_failed(failures, expected)):
        for test in sorted(tests):
            if (column, test) not in rows.get(row, ()):
                gaps.setdefault(row, {})[column, test] = gap
    return gaps


def lacks_end(result: Result) -> bool:
    """A finished table of llama-bench is followed by its build line."""
    return result.format == "markdown" and result.setup.build == NO_BUILD and result.origin.tool == LLAMA_BENCH


def _cut_off(rows: Rows, expected: ExpectedTests) -> Iterator[_Plan]:
    for row, cells in rows.items():
        unfinished = {(cell[-1].origin, column): cell[-1] for (column, _), cell in cells.items() if lacks_end(cell[-1])}
        for (origin, column), last in unfinished.items():
            yield row, column, expected.finished_beyond(row, origin), Gap("incomplete", last)


def _failed(failures: Sequence[Failure], expected: ExpectedTests) -> Iterator[_Plan]:
    """Failed runs that nothing tells apart mark the same cells, and the last one stands."""
    placed = (failure for failure in failures if failure.model.name and failure.backend.name)
    for failure in {expected.likeness(failure): failure for failure in placed}.values():
        split, column = expected.split(row_of(failure)), column_of(failure.backend)
        tests = frozenset(failure.planned or expected.expected(failure, split.done[column]))
        for row in split.aimed_at(failure):
            # In a sweep, each row has tests of its own.
            in_row = tests & {test for _, test in split.cells.get(row, ())} if row.sweep else tests
            yield row, column, in_row or tests, Gap(failure.kind, failure)
