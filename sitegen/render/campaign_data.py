"""What the page loads about a machine's campaigns: changes between neighbours, and each cell's history."""

from collections import defaultdict
from typing import Any

from sitegen.compare.changes import compare_sheets
from sitegen.dataset.cells import RowKey
from sitegen.dataset.sheets import Machine, Sheet
from sitegen.records import DEFAULT_THRESHOLD, Model, Test
from sitegen.render.hashed import HashedFiles
from sitegen.render.sheet_data import Numbering, describe_row, describe_test

_POINTS_PER_FILE = 20_000


def changes_data(old: Sheet, new: Sheet) -> dict[str, Any]:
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
            percent = None if change.percent is None else round(change.percent, 2)
            place = rows[change.row], change.backend, tests[change.test]
            changes.append((*place, change.status, percent, change.caveat, *sides, change.differences))
    return {
        "threshold": DEFAULT_THRESHOLD,
        "rows": [describe_row(row, models[row]) for row in rows],
        "tests": [describe_test(test) for test in tests],
        "changes": changes,
    }


def history_files(machine: Machine, hashed: HashedFiles) -> list[tuple[str, str]]:
    """Return each model with the file that holds its cells' speeds by campaign. Two campaigns need no plot."""
    if len(machine.sheets) < 3:
        return []
    by_model: dict[str, dict[tuple[object, ...], list[object]]] = defaultdict(lambda: defaultdict(list))
    for number, sheet in enumerate(machine.sheets):
        for row, cells in sheet.rows.items():
            for (backend, test), cell in cells.items():
                by_model[row.model][row, backend, test.name, test.depth].append((number, cell[-1].tps, cell[-1].stddev))
    batches: list[list[str]] = []
    size = _POINTS_PER_FILE
    for model, series in by_model.items():
        if size >= _POINTS_PER_FILE:
            batches.append([])
            size = 0
        batches[-1].append(model)
        size += sum(map(len, series.values()))
    files: list[tuple[str, str]] = []
    for models in batches:
        path = hashed.add_data("history", [(*key, points) for m in models for key, points in by_model[m].items()])
        files += [(model, path) for model in models]
    return files
