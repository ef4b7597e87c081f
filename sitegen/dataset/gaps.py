"""Which empty cells a failed run would have filled.

A log rarely says what it was going to measure, so the plan comes from a pasted command, else from similar runs.
"""

from collections.abc import Sequence

from sitegen.dataset.cells import CellKey, RowKey, Rows, column_of, row_of
from sitegen.dataset.expected_tests import ExpectedTests
from sitegen.records import Failure

Gaps = dict[RowKey, dict[CellKey, Failure]]


def find_gaps(rows: Rows, failures: Sequence[Failure]) -> Gaps:
    """Failed runs that nothing tells apart mark the same cells, and the last one stands."""
    expected = ExpectedTests(rows)
    gaps: Gaps = {}
    placed = (failure for failure in failures if failure.model.name and failure.backend.name)
    for failure in {expected.likeness(failure): failure for failure in placed}.values():
        split, column = expected.split(row_of(failure)), column_of(failure.backend)
        tests = frozenset(failure.planned or expected.expected(failure, split.done[column]))
        for row in split.aimed_at(failure):
            # In a sweep, each row has tests of its own.
            in_row = tests & {test for _, test in split.cells.get(row, ())} if row.sweep else tests
            for test in sorted(in_row or tests):
                if (column, test) not in rows.get(row, ()):
                    gaps.setdefault(row, {})[column, test] = failure
    return gaps
