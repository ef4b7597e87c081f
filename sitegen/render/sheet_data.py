"""One sheet as the page reads it. `assets/js/types.js` describes the same shapes from the other side."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sitegen.dataset.cells import Cell, Column, RowKey, column_of, repeats_disagree
from sitegen.dataset.sheets import Sheet
from sitegen.identity.hardware import name_hardware
from sitegen.identity.models import family, is_known_dense
from sitegen.identity.settings import default_settings, effective_settings
from sitegen.records import Device, Failure, Model, Result, RunKey, Setup, Test
from sitegen.render.bundles import Bundle, Numbering

DETAILS_PER_ITEM = 8000
_FIGURES = 6  # of a cell


class Stores(NamedTuple):
    """What the sheets of a site share."""

    logs: Numbering[RunKey]
    details: Bundle
    measurements: Bundle
    tags: Mapping[Column, tuple[str, ...]]
    settings: Collection[str]  # those worth showing


def sheet_data(sheet: Sheet, stores: Stores) -> tuple[dict[str, Any], Collection[Setup]]:
    """Return the data and the setups in it. Cells are lists of numbers, which keeps them small and quick to parse."""
    columns, tests, setups, logs = Numbering[Column](), Numbering[Test](), Numbering[Setup](), stores.logs
    failure_numbers: dict[object, int] = {failure: number for number, failure in enumerate(sheet.failures)}
    rows, gaps = [], []
    by_depth: dict[int, tuple[list[object], list[Cell]]] = {}
    for number, row in enumerate(sorted(sheet.rows.keys() | sheet.gaps.keys(), key=lambda row: row.order)):
        measured, missing = sheet.rows.get(row, {}), sheet.gaps.get(row, {})
        models = [cell[-1].model for cell in measured.values()] + [gap.record.model for gap in missing.values()]
        rows.append(describe_row(row, next((model for model in models if model.params_b), models[0])))
        for (column, test), cell in measured.items():
            last = cell[-1]
            figures, cells = by_depth.get(test.depth) or by_depth.setdefault(test.depth, ([], []))
            figures += number, columns[column], tests[test], setups[last.setup], last.tps, last.stddev
            cells.append(cell)
        for (column, test), (kind, cause, _) in missing.items():
            place = number, columns[column], tests[test], setups[cause.setup if cause else Setup()]
            gaps.append((*place, failure_numbers.get(cause, -1), logs[cause.origin.run] if cause else -1, kind))
    failures = [_failure(failure, setups[failure.setup], logs) for failure in sheet.failures]
    cells = [cell for _, own in by_depth.values() for cell in own]
    chunks = (cells[start : start + DETAILS_PER_ITEM] for start in range(0, len(cells), DETAILS_PER_ITEM))
    details = ([[_details(result, logs) for result in cell] for cell in chunk] for chunk in chunks)
    hardware = name_hardware(setups)
    names = sorted({name for cell in cells for name, _ in cell[-1].measurements})
    data = {
        "rows": rows,
        "columns": [describe_column(column, stores.tags) for column in columns],
        "tests": [describe_test(test) for test in tests],
        "setups": [_setup(setup, hardware[setup], stores.settings) for setup in setups],
        "cells": [
            (depth, *(figures[at::_FIGURES] for at in range(_FIGURES))) for depth, (figures, _) in by_depth.items()
        ],
        "repeats": [(index, len(cell), repeats_disagree(cell)) for index, cell in enumerate(cells) if len(cell) > 1],
        "gaps": gaps,
        "failures": failures,
        "details": [stores.details.add(chunk, (40 + 25 * len(names)) * len(chunk)) for chunk in details],
        "measurements": {name: _store_measurement(name, cells, stores.measurements) for name in names},
    }
    return data, setups.keys()


def _details(result: Result, logs: Numbering[RunKey]) -> tuple[object, ...]:
    own = result.tps, result.stddev, result.repetitions, result.time, result.line, logs[result.origin.run]
    return (*own, result.inferred, dict(result.measurements)) if result.inferred or result.measurements else own


def _store_measurement(name: str, cells: Iterable[Cell], bundle: Bundle) -> int:
    values = [dict(cell[-1].measurements).get(name) for cell in cells]
    return bundle.add(values, 8 * len(values))


def describe_column(column: Column, tags: Mapping[Column, tuple[str, ...]]) -> dict[str, Any]:
    return {"name": column.label, "backend": column.backend, "variant": column.variant, "tags": tags.get(column, ())}


def describe_row(row: RowKey, model: Model) -> dict[str, Any]:
    return {
        "model": row.model,
        "badges": row.badges,
        "sweep": row.sweep,
        "quant": model.quant,
        "family": family(model),
        "params": model.params_b,
        "size": model.size_gib,
        "file": model.file,
        "dense": is_known_dense(model),
    }


def describe_test(test: Test) -> dict[str, Any]:
    return {"name": test.name, "prompt": test.n_prompt, "gen": test.n_gen, "depth": test.depth}


def _failure(failure: Failure, setup: int, logs: Numbering[RunKey]) -> dict[str, Any]:
    return {
        "model": failure.model.name,
        "quant": failure.model.quant,
        "column": column_of(failure.backend).label if failure.backend.name else None,
        "inferred": failure.inferred,
        "depth": failure.depth,
        "kind": failure.kind,
        "message": failure.message,
        "hint": failure.hint,
        "line": failure.line,
        "setup": setup,
        "log": logs[failure.origin.run],
    }


def _setup(setup: Setup, hardware: str | None, shown: Collection[str]) -> dict[str, Any]:
    own, defaults = dict(setup.settings), default_settings(setup)
    settings = sorted(effective_settings(setup).items())
    return {
        "settings": [(key, value, own.get(key) != value) for key, value in settings if key in shown],
        "usual": [key for key, value in settings if own.get(key) == value == defaults.get(key)],
        "unknown": setup.unread_columns or (),
        "devices": list(map(_device, setup.devices)),
        "hardware": hardware,
        "cpu": setup.cpu,
        "build": setup.build.label,
        "warnings": setup.warnings,
    }


def _device(device: Device) -> str:
    memory = device.memory_mib and f"{device.memory_mib / 1024:.1f} GiB"
    parts = device.arch_label, device.driver, memory or "", "integrated" if device.integrated else ""
    facts = ", ".join(filter(None, parts))
    return f"{device.name} ({facts})" if facts else device.name
