"""One sheet as the page reads it. `assets/js/types.js` describes the same shapes from the other side."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sitegen.dataset.cells import UNKNOWN_BACKEND, Cell, Column, RowKey, column_of, fastest, is_range, trusted
from sitegen.dataset.gpus import gpu_count, gpu_label, ran_on_cpu
from sitegen.dataset.sheets import Sheet
from sitegen.export.commands import Recipe, recipe_for
from sitegen.export.explanations import Explained
from sitegen.export.wording import need_words, slower_words
from sitegen.identity.builds import build_name
from sitegen.identity.hardware import gpus_used, main_devices, name_hardware, names_own_hardware, shares_memory
from sitegen.identity.models import family, is_known_dense
from sitegen.identity.settings import (
    default_settings,
    effective_settings,
    meant_settings,
    recorded_settings,
    table_columns,
    upstream_number,
)
from sitegen.records import Device, Failure, Model, Record, Result, RunKey, Setup, Test, distinct, marked
from sitegen.render.addresses import model_page
from sitegen.render.bundles import Bundle, Numbering

DETAILS_PER_ITEM = 8000
_PARTS = ("weights_mib", "cache_mib", "compute_mib")


class Stores(NamedTuple):
    """What the sheets of a site share."""

    logs: Numbering[RunKey]
    details: Bundle
    measurements: Bundle
    tags: Mapping[Column, tuple[str, ...]]
    settings: Collection[str]  # those worth showing
    slower: Mapping[Result, Result]  # the newest run of a result's setup, where that is much slower
    explained: Explained


class _Circumstances(NamedTuple):
    """What the page calls a setup."""

    setup: Setup
    gpu_count: int
    gpus: str
    is_on_cpu: bool
    campaign: str | None
    recipe: Recipe | None


def sheet_data(sheet: Sheet, stores: Stores) -> dict[str, Any]:
    """Cells are lists of numbers, which keeps them small and quick to parse. Each shows its fastest run."""
    columns, tests, setups = Numbering[Column](), Numbering[Test](), Numbering[_Circumstances]()
    rows = sorted(sheet.rows.keys() | sheet.gaps.keys(), key=lambda row: row.order)
    figures: dict[int, list[tuple[object, ...]]] = defaultdict(list)  # by depth
    cells_at: dict[int, list[Cell]] = defaultdict(list)
    failure_numbers = {failure: number for number, failure in enumerate(sheet.failures)}
    gaps = []

    def setup_of(record: Record) -> int:
        return setups[
            _Circumstances(
                record.setup,
                gpu_count(record),
                gpu_label(record),
                ran_on_cpu(record),
                record.origin.campaign,
                recipe_for(record, stores.explained),
            )
        ]

    for number, row in enumerate(rows):
        for (column, test), cell in sheet.rows.get(row, {}).items():
            best = fastest(cell)
            figures[test.depth].append((number, columns[column], tests[test], setup_of(best), best.tps, best.stddev))
            cells_at[test.depth].append(cell)
        for (column, test), failure in sheet.gaps.get(row, {}).items():
            gaps.append((number, columns[column], tests[test], failure_numbers[failure]))
    failures = [
        _failure(failure, setup_of(failure), stores.logs, sheet.fixed.get(failure)) for failure in sheet.failures
    ]
    cells = [cell for alike in cells_at.values() for cell in alike]
    models = {model.name: model for model in sorted(distinct(sheet.results, "model"), key=str)}
    hardware = name_hardware({circumstances.setup for circumstances in setups})
    return {
        "rows": [describe_row(row, _model_of(row, sheet, models)) for row in rows],
        "columns": [describe_column(column, stores.tags) for column in columns],
        "tests": [describe_test(test) for test in tests],
        "setups": [_setup(shown, hardware[shown.setup], stores.settings) for shown in setups],
        "cells": [(depth, *zip(*alike, strict=True)) for depth, alike in figures.items()],
        "repeats": [
            (index, len(cell), _low_end(cell), min(result.tps for result in trusted(cell)))
            for index, cell in enumerate(cells)
            if len(cell) > 1
        ],
        "slower": [
            (index, slower_words(newest, fastest(cell)))
            for index, cell in enumerate(cells if stores.slower else ())
            if (newest := stores.slower.get(fastest(cell)))
        ],
        "gaps": gaps,
        "failures": failures,
        "inferredVariants": sorted(sheet.inferred_variants),
        **_stored_details(cells, stores),
    }


def _model_of(row: RowKey, sheet: Sheet, known: Mapping[str | None, Model]) -> Model:
    """Return the row's model as a result describes it, since a failed run knows less."""
    if cells := sheet.rows.get(row):
        models = [cell[-1].model for cell in cells.values()]
    else:
        models = [failure.model for failure in sheet.gaps[row].values()]
        models.append(known.get(row.model, models[0]))
    return max(models, key=lambda model: (bool(model.params_b), bool(model.trained_context)))


def _low_end(cell: Cell) -> float | None:
    """Return the slowest run's speed, where the cell is a range."""
    return min(result.tps for result in cell) if is_range(cell) else None


def _stored_details(cells: list[Cell], stores: Stores) -> dict[str, Any]:
    """Put aside what loads on demand, and return where it is."""
    names = sorted({name for cell in cells for result in cell for name, _ in result.measurements})
    details = []
    for start in range(0, len(cells), DETAILS_PER_ITEM):
        chunk = [[_details(result, stores.logs) for result in cell] for cell in cells[start : start + DETAILS_PER_ITEM]]
        details.append(stores.details.add(chunk, (40 + 25 * len(names)) * len(chunk)))
    measurements = {}
    for name in names:
        values = [dict(fastest(cell).measurements).get(name) for cell in cells]
        measurements[name] = stores.measurements.add(values, 8 * len(values))
    return {"details": details, "measurements": measurements}


def _details(result: Result, logs: Numbering[RunKey]) -> tuple[object, ...]:
    facts = result.tps, result.stddev, result.repetitions, result.time, result.line, logs[result.origin.run]
    if result.inferred or result.measurements or result.tool_label:
        return *facts, _unstated(result), dict(result.measurements), result.tool_label
    return facts


def _unstated(record: Record) -> tuple[str, ...]:
    """Return the inferred fields, less a machine that is named for the hardware which the run itself states."""
    is_stated = "machine" in record.inferred and "devices" not in record.inferred and names_own_hardware(record)
    return marked(record.inferred, "machine", False) if is_stated else record.inferred


def describe_column(column: Column, tags: Mapping[Column, tuple[str, ...]]) -> dict[str, Any]:
    return {
        "name": column.label,
        "backend": column.backend,
        "variant": column.variant,
        "tags": tags.get(column, ()),
        "isKnown": column.backend != UNKNOWN_BACKEND,
    }


def describe_row(row: RowKey, model: Model) -> dict[str, Any]:
    return {
        "model": row.model,
        "badges": row.badges,
        "sweep": row.sweep,
        "quant": model.quant,
        "page": model_page(model),
        "family": family(model),
        "params": model.params_b,
        "size": model.size_gib,
        "file": model.file,
        "trainedContext": model.trained_context,
        "dense": is_known_dense(model),
    }


def describe_test(test: Test) -> dict[str, Any]:
    return {"name": test.name, "prompt": test.n_prompt, "gen": test.n_gen, "depth": test.depth}


def _failure(failure: Failure, setup: int, logs: Numbering[RunKey], fixed_in: str | None) -> dict[str, Any]:
    return {
        "model": failure.model.name,
        "quant": failure.model.quant,
        "page": model_page(failure.model),
        "column": column_of(failure.backend).label if failure.backend.name else None,
        "inferred": _unstated(failure),
        "depth": failure.depth,
        "kind": failure.kind,
        "message": failure.message,
        "hint": failure.hint,
        "need": need_words(failure),
        "askedMib": sum(mib for name, mib in failure.measurements if name in _PARTS),
        "isOutOfTime": "stopped_after_s" in dict(failure.measurements),
        "file": failure.origin.file,
        "line": failure.line,
        "fixedIn": fixed_in,
        "setup": setup,
        "log": logs[failure.origin.run],
    }


def _setup(circumstances: _Circumstances, hardware: str | None, shown: Collection[str]) -> dict[str, Any]:
    setup, count, gpus, is_on_cpu, campaign, recipe = circumstances
    printed, defaults = dict(setup.settings), default_settings(setup)
    settings, columns = sorted(effective_settings(setup).items()), table_columns(setup)
    return {
        "settings": [(key, value, printed.get(key) != value) for key, value in settings if key in shown],
        "meant": meant_settings(setup),
        "recorded": recorded_settings(setup),
        "tableColumns": None if columns is None else sorted(columns),
        "usual": [key for key, value in settings if printed.get(key) == value == defaults.get(key)],
        "unknown": setup.unread_columns or (),
        "devices": list(map(_device, setup.devices)),
        "hardware": hardware,
        "cpu": setup.cpu,
        "build": setup.build.known_label,
        "buildName": build_name(setup),
        "buildNumber": upstream_number(setup),
        "warnings": setup.warnings,
        "isImpossible": setup.is_impossible,
        "gpuCount": count,
        "gpusByLog": gpus_used(setup),
        "isOnCpu": is_on_cpu,
        "gpus": gpus,
        "campaign": campaign,
        "memoryMib": _memory_mib(setup, count),
        "sharesMemory": shares_memory(setup),
        "commands": _commands(recipe),
    }


def _memory_mib(setup: Setup, gpu_count: int) -> int | None:
    """Return the memory of the GPUs that a run used, where its log lists just those."""
    sizes = [device.memory_mib or 0 for device in main_devices(setup.devices)]
    return sum(sizes) if len(sizes) == gpu_count and all(sizes) else None


def _commands(recipe: Recipe | None) -> dict[str, Any] | None:
    if not recipe or not recipe.server:
        return None
    return {"server": f"{recipe.start}llama-server", "options": recipe.server, "notes": recipe.notes}


def _device(device: Device) -> str:
    memory = device.memory_mib and f"{device.memory_mib / 1024:.1f} GiB"
    parts = device.arch_label, device.driver, memory or "", "integrated" if device.integrated else ""
    facts = ", ".join(filter(None, parts))
    return f"{device.name} ({facts})" if facts else device.name
