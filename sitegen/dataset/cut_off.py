"""Runs that stop part-way with no error. Only a finished run that went on shows that they did."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from sitegen.dataset.cells import group_rows
from sitegen.dataset.expected_tests import ExpectedTests
from sitegen.dataset.sweeps import split_sweeps
from sitegen.records import LLAMA_BENCH, NO_BUILD, Failure, Origin, Record, Result, Test

_HINT = "The log ends early and shows no error. The run may have been stopped, or the end of its log was left out."


def lacks_end(result: Result) -> bool:
    """A finished table of llama-bench is followed by its build line."""
    return result.format == "markdown" and result.setup.build == NO_BUILD and result.origin.tool == LLAMA_BENCH


def cut_off_runs(records: Sequence[Record]) -> list[Failure]:
    """Return a failure for each table with no end that lacks tests which the finished runs beside it have."""
    results = [record for record in records if isinstance(record, Result) and record.origin.tool == LLAMA_BENCH]
    failed = {record.origin for record in records if isinstance(record, Failure)}
    unfinished = _stopped({result.origin for result in results if lacks_end(result)}, results) - failed
    sheets: dict[object, list[Result]] = {origin.labels: [] for origin in unfinished}
    for result in results if sheets else ():
        if result.origin.labels in sheets:
            sheets[result.origin.labels].append(result)
    found = {failure.origin: failure for alike in sheets.values() for failure in _cut_off_among(alike)}
    return sorted((found[origin] for origin in found.keys() & unfinished), key=lambda failure: failure.origin.run)


def _stopped(unfinished: set[Origin], results: list[Result]) -> set[Origin]:
    """Leave out the files that hold several tables and end none of them. Somebody copied those rows."""
    counts = Counter(origin.file_key for origin in unfinished)
    with_end = {result.origin.file_key for result in results if result.origin not in unfinished} if counts else set()
    return {origin for origin in unfinished if counts[origin.file_key] == 1 or origin.file_key in with_end}


def _cut_off_among(results: list[Result]) -> Iterator[Failure]:
    rows = split_sweeps(group_rows(results), (), by_build=True)
    expected = ExpectedTests(rows)
    for row, cells in rows.items():
        runs = defaultdict(list)
        for (column, _), cell in cells.items():
            if lacks_end(cell[-1]):
                runs[cell[-1].origin, column].append(cell[-1])
        for (origin, column), measured in runs.items():
            missing = [test for test in expected.finished_beyond(row, origin) if (column, test) not in cells]
            if missing:
                yield _failure(
                    max(measured, key=lambda result: result.line or 0), min(missing, key=lambda test: test.order)
                )


def _failure(last: Result, missing: Test) -> Failure:
    return Failure(
        origin=last.origin,
        line=last.line,
        model=last.model,
        backend=last.backend,
        setup=last.setup,
        depth=missing.depth,
        kind="incomplete",
        message=f"the table stops before {missing.label}, which similar runs measured",
        hint=_HINT,
        planned=None,
        inferred=last.inferred,
    )
