"""What the page loads about a machine's campaigns: changes between neighbours, and each cell's history."""

from collections import defaultdict
from typing import Any

from sitegen.compare.changes import compare_sheets
from sitegen.dataset.cells import RowKey, group_rows
from sitegen.dataset.sheets import MachineRuns, Sheet
from sitegen.dataset.sweeps import split_sweeps
from sitegen.records import DEFAULT_THRESHOLD, Model, Test
from sitegen.render.bundles import Bundle, Numbering
from sitegen.render.sheet_data import describe_row, describe_test


def store_changes(old: Sheet, new: Sheet, bundle: Bundle) -> int:
    rows, tests = Numbering[RowKey](), Numbering[Test]()
    models: dict[RowKey, Model] = {}
    changes = []
    for change in compare_sheets([old], [new]):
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


def store_history(machine: MachineRuns, bundle: Bundle) -> list[tuple[str, int]]:
    """Return each model with the number of its cells' speeds by campaign."""
    if len(machine.sheets) < 2:
        return []
    # A sweep that only some campaigns took part in splits them all, so that a line follows one setting.
    together = group_rows(result for sheet in machine.sheets for result in sheet.results)
    numbers = {sheet.campaign: number for number, sheet in enumerate(machine.sheets)}
    by_model = defaultdict(list)
    for row, cells in split_sweeps(together, ()).items():
        for (column, test), cell in cells.items():
            slowest_first = sorted(cell, key=lambda result: result.tps)
            fastest = {numbers[result.origin.campaign]: result for result in slowest_first}
            points = [(number, fastest[number].tps, fastest[number].stddev) for number in sorted(fastest)]
            by_model[row.model].append((row.badges, row.sweep, column.label, test.name, test.depth, points))
    return [
        (model, bundle.add(lines, sum(60 + 20 * len(points) for *_, points in lines)))
        for model, lines in by_model.items()
    ]
