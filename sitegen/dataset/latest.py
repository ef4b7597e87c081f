"""Each cell's newest result. Inferred campaigns must hide nothing, so this is what a reader meets first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import itemgetter

from sitegen.dataset.cells import CellKey, RowKey, Rows, Sweep, column_of, group_rows
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import split_sweeps
from sitegen.identity.files import base_name
from sitegen.identity.runs import chosen_setup
from sitegen.identity.settings import effective_settings
from sitegen.records import Failure, Record, Result

_Rounds = Mapping[str | None, int]  # the number of each campaign, from the oldest
_FailedCells = dict[tuple[RowKey, CellKey], dict[Sweep, Failure]]


def latest_sheet(sheets: list[Sheet], name: str) -> Sheet:
    """Combine one machine's sheets, which stand oldest first. A newer failure stands in place of an older result."""
    rounds = {sheet.campaign: number for number, sheet in enumerate(sheets)}
    failed = _failed_cells(sheets)
    newest = set(_newest_results(sheets, failed, rounds))
    if sheets[0].campaign is None and sheets[0].position is None:
        newest.update(sheets[0].results)  # Nothing says that runs outside the campaigns are older.
    placed = {failure for sheet in sheets for failure in sheet.placed_failures}
    mended = placed.difference(*(standing.values() for standing in failed.values()))
    results = [result for sheet in sheets for result in sheet.results if result in newest]
    failures = [failure for sheet in sheets for failure in sheet.failures if failure not in mended]
    return Sheet(sheets[0].experiment, sheets[0].machine, name, results, failures)


def fixed_failures(sheets: list[Sheet], latest: Sheet) -> dict[Failure, str | None]:
    """Return each failure whose run finished in a later campaign, with the name of that campaign."""
    positions = {sheet.campaign: sheet.position for sheet in sheets if sheet.position is not None}
    failures = [failure for sheet in sheets if sheet.campaign in positions for failure in sheet.failures]
    broken = {failure.origin for failure in failures}
    finished: dict[str | None, list[Result]] = defaultdict(list)  # by model, and by the name of the file
    for result in latest.results if failures else ():
        if result.origin not in broken and result.origin.campaign in positions:
            finished[result.model.name].append(result)
            finished[_file_name(result)].append(result)
    fixed = {}
    for failure in failures:
        for result in finished[failure.model.name or _file_name(failure)]:
            if positions[result.origin.campaign] > positions[failure.origin.campaign] and _is_retry(result, failure):
                fixed[failure] = result.origin.campaign
    return fixed


def _file_name(record: Record) -> str:
    return base_name(record.origin.file)


def _is_retry(result: Result, failure: Failure) -> bool:
    """Say whether a result is what the failed run was after, as far as that is known."""
    settings = effective_settings(result.setup)
    is_same_column = column_of(result.backend) == column_of(failure.backend)
    return (
        (is_same_column or (not failure.backend.name and _file_name(result) == _file_name(failure)))
        and result.model.badges == failure.model.badges
        and failure.depth in (None, result.test.depth)
        and failure.concurrency == result.test.concurrency
        and all(settings.get(key, value) == value for key, value in failure.setup.settings)
    )


def _newest_results(sheets: list[Sheet], failed: _FailedCells, rounds: _Rounds) -> Iterator[Result]:
    """Yield the results of each cell's newest round, and take the failures that they mended out of `failed`."""
    failures = [failure for sheet in sheets for failure in sheet.failures]
    for row, cells in split_sweeps(_without_older_defaults(sheets, rounds), failures).items():
        for key, cell in cells.items():
            newest = max(rounds[result.origin.campaign] for result in cell)
            if not _is_overtaken(failed.get((row._replace(sweep=()), key), {}), row.sweep, newest, rounds):
                yield from (result for result in cell if rounds[result.origin.campaign] == newest)


def _failed_cells(sheets: list[Sheet]) -> _FailedCells:
    """Return the newest failure of each cell and setting."""
    failed: _FailedCells = defaultdict(dict)
    for sheet in sheets:
        for row, gaps in sheet.gaps.items():
            for key, failure in gaps.items():
                failed[row._replace(sweep=()), key][row.sweep or failure.setup.settings] = failure
    return failed


def _is_overtaken(failed: dict[Sweep, Failure], sweep: Sweep, newest: int, rounds: _Rounds) -> bool:
    """Say whether a cell failed after its newest result. The failures from before that are removed, as mended."""
    is_overtaken = False
    for settings, failure in list(failed.items()):
        if all(dict(sweep).get(key, value) == value for key, value in settings):
            is_overtaken |= rounds[failure.origin.campaign] > newest
            if rounds[failure.origin.campaign] < newest:
                del failed[settings]
    return is_overtaken


def _without_older_defaults(sheets: list[Sheet], rounds: _Rounds) -> Rows:
    """A run at its build's defaults replaces an older one, though llama.cpp changed a default in between."""
    rows = group_rows(result for sheet in sheets for result in sheet.results)
    for cells in rows.values():
        for key, cell in cells.items():
            if len({result.setup.settings for result in cell}) > 1:
                ages = [(chosen_setup(result.setup), rounds[result.origin.campaign]) for result in cell]
                newest = dict(sorted(ages, key=itemgetter(1)))
                cells[key] = [result for result, (asked, age) in zip(cell, ages, strict=True) if age == newest[asked]]
    return rows
