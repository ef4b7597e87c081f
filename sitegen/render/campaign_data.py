"""What the page loads about a machine's campaigns: changes between neighbours, and each cell's history."""

from collections import defaultdict
from typing import Any

from sitegen.compare.changes import compare_sheets
from sitegen.dataset.cells import RowKey
from sitegen.dataset.sheets import Machine, Sheet
from sitegen.dataset.sweeps import split_sweeps
from sitegen.records import DEFAULT_THRESHOLD, Model, Test
from sitegen.render.bundles import Bundle, Numbering
from sitegen.render.sheet_data import describe_row, describe_test


def store_changes(old: Sheet, new: Sheet, bundle: Bundle) -> int:
    rows, tests = Numbering[RowKey](), Numbering[Test]()
    models: dict[RowKey, Model] = {}
    changes = []
    for change in compare_sheets(old, new):
        if measured := change.new or change.old:
            models.setdefault(change.row, measured.model)
            sides = [
                (result.tps, result.stddev) if result else failure
                for result, failure in ((change.old, change.old_failure), (change.new, change.new_failure))
            ]
            place = rows[change.row], change.column.label, tests[change.test]
            changes.append((*place, change.status, change.caveat, *sides, change.differences))
    data: dict[str, Any] = {
        "threshold": DEFAULT_THRESHOLD,
        "rows": [describe_row(row, models[row]) for row in rows],
        "tests": [describe_test(test) for test in tests],
        "changes": changes,
    }
    return bundle.add(data, 70 * len(changes) + 200 * len(rows))


def store_history(machine: Machine, bundle: Bundle) -> list[tuple[str, int]]:
    """Return each model with the number of its cells' speeds by campaign."""
    if len(machine.sheets) < 2:
        return []
    # A sweep that only some campaigns took part in splits them all, so that a line follows one setting.
    together = {row: defaultdict[Any, Any](list) for sheet in machine.sheets for row in sheet.unsplit}
    for sheet in machine.sheets:
        for row, cells in sheet.unsplit.items():
            for key, cell in cells.items():
                together[row][key] += cell
    numbers = {sheet.campaign: number for number, sheet in enumerate(machine.sheets)}
    by_model = defaultdict(list)
    for row, cells in split_sweeps([dict(together)], ())[0].items():
        for (column, test), cell in cells.items():
            points = {numbers[result.origin.campaign]: (result.tps, result.stddev) for result in cell}
            series = [(number, *figures) for number, figures in points.items()]
            by_model[row.model].append((row.badges, row.sweep, column.label, test.name, test.depth, series))
    return [(model, bundle.add(own, sum(60 + 20 * len(s[-1]) for s in own))) for model, own in by_model.items()]
