"""Each cell's newest result. Inferred campaigns must hide nothing, so this is what a reader meets first."""

from collections import defaultdict
from operator import itemgetter

from sitegen.dataset.cells import CellKey, RowKey, Rows, Sweep, group_rows
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import split_sweeps
from sitegen.identity.runs import chosen_setup
from sitegen.records import Failure, Record, Result


def _without_older_defaults(sheets: list[Sheet], age: dict[str | None, int]) -> Rows:
    """A run at its build's defaults replaces an older one, though llama.cpp changed a default in between."""
    rows = group_rows(result for sheet in sheets for result in sheet.results)
    for cells in rows.values():
        for key, cell in cells.items():
            if len({result.setup.settings for result in cell}) > 1:
                pairs = [(chosen_setup(result.setup), age[result.origin.campaign]) for result in cell]
                newest = dict(sorted(pairs, key=itemgetter(1)))
                cells[key] = [result for result, (own, n) in zip(cell, pairs, strict=True) if n == newest[own]]
    return rows


def latest_sheet(sheets: list[Sheet], name: str) -> Sheet:
    """`sheets` are one machine's, oldest first. A newer failure stands in place of an older result."""
    age = {sheet.campaign: number for number, sheet in enumerate(sheets)}
    failures = [failure for sheet in sheets for failure in sheet.failures]
    (rows,) = split_sweeps([_without_older_defaults(sheets, age)], failures)
    failed: dict[tuple[RowKey, CellKey], dict[Sweep, tuple[int, Failure]]] = defaultdict(dict)
    placed = set()
    for number, sheet in enumerate(sheets):
        for row, gaps in sheet.gaps.items() if sheet.failures else ():
            for key, (_, cause, _) in gaps.items():
                if isinstance(cause, Failure):
                    failed[row._replace(sweep=()), key][row.sweep or cause.setup.settings] = number, cause
                    placed.add(cause)
    kept: set[Record] = {failure for failure in failures if failure not in placed}
    mended = set()
    for row, cells in rows.items():
        for key, cell in cells.items():
            newest, swept = max(age[result.origin.campaign] for result in cell), dict(row.sweep)
            place = row._replace(sweep=()), key
            alike = {s: n for s, (n, _) in failed.get(place, {}).items() if all(swept.get(k, v) == v for k, v in s)}
            mended |= {(place, sweep) for sweep, number in alike.items() if number < newest}
            if max(alike.values(), default=-1) <= newest:
                kept.update(result for result in cell if age[result.origin.campaign] == newest)
    kept.update(f for place, own in failed.items() for sweep, (_, f) in own.items() if (place, sweep) not in mended)
    results: list[Result] = [result for sheet in sheets for result in sheet.results if result in kept]
    last = sheets[-1]
    return Sheet(
        last.experiment,
        last.machine,
        name,
        results,
        [f for f in failures if f in kept],
        group_rows(results),
        last.unread_files,
    )
