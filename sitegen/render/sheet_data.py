"""One sheet as the page reads it. `assets/js/types.js` describes the same shapes from the other side."""

from collections.abc import Collection, Hashable
from typing import Any, TypeVar

from sitegen.dataset.cells import UNKNOWN_BACKEND, RowKey, repeats_disagree
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.identity.hardware import name_hardware
from sitegen.identity.models import family, is_known_dense
from sitegen.identity.settings import effective_settings
from sitegen.records import Device, Failure, Model, Setup, Test
from sitegen.render.hashed import HashedFiles
from sitegen.render.logs import LogStore

DETAILS_PER_FILE = 8000
_MOST_UNREAD = 50

_Key = TypeVar("_Key", bound=Hashable)


class Numbering(dict[_Key, int]):
    """Gives each key a number when it is first looked up."""

    def __missing__(self, key: _Key) -> int:
        self[key] = len(self)
        return self[key]


def sheet_data(sheet: Sheet, logs: LogStore, hashed: HashedFiles) -> tuple[dict[str, Any], Collection[Setup]]:
    """Return the data and the setups in it. Cells are columns of numbers, which keeps them small and quick to parse."""
    backends, tests, setups = Numbering[str](), Numbering[Test](), Numbering[Setup]()
    failure_numbers: dict[object, int] = {failure: number for number, failure in enumerate(sheet.failures)}
    rows, cells, repeats, gaps = [], [], [], []
    details: list[list[tuple[object, ...]]] = []
    for number, row in enumerate(sorted(sheet.rows.keys() | sheet.gaps.keys(), key=lambda row: row.order)):
        measured, missing = sheet.rows.get(row, {}), sheet.gaps.get(row, {})
        models = [cell[-1].model for cell in measured.values()] + [gap.model for gap in missing.values()]
        rows.append(describe_row(row, next((model for model in models if model.params_b), models[0])))
        for (backend, test), cell in measured.items():
            last = cell[-1]
            if len(cell) > 1:
                repeats.append((len(details), len(cell), repeats_disagree(cell)))
            cells.append((number, backends[backend], tests[test], setups[last.setup], last.tps, last.stddev))
            details.append([(r.tps, r.stddev, r.repetitions, r.time, r.line, logs.number(r.origin)) for r in cell])
        for (backend, test), (kind, _, cause) in missing.items():
            place = number, backends[backend], tests[test], setups[cause.setup if cause else Setup()]
            gaps.append((*place, failure_numbers.get(cause, -1), logs.number(cause.origin) if cause else -1, kind))
    failures = [_failure(failure, setups[failure.setup], logs) for failure in sheet.failures]
    tags = {backend.name or UNKNOWN_BACKEND: backend.tags for backend in {r.backend for r in sheet.records}}
    hardware = name_hardware(setups)
    printed = {key for setup in setups for key, _ in setup.settings}
    data = {
        "rows": rows,
        "backends": [{"name": name, "tags": tags.get(name, ())} for name in backends],
        "tests": [describe_test(test) for test in tests],
        "setups": [_setup(setup, hardware[setup], printed) for setup in setups],
        "cells": list(zip(*cells, strict=True)) or [()] * 6,
        "repeats": repeats,
        "gaps": gaps,
        "failures": failures,
        "details": [
            hashed.add_data("details", details[start : start + DETAILS_PER_FILE])
            for start in range(0, len(details), DETAILS_PER_FILE)
        ],
    }
    return data, setups.keys()


def unread_input(dataset: Dataset, sheet: Sheet) -> list[tuple[str, str]]:
    """The place and reason of skipped input that may hold this sheet's results. That is what the build warns of."""
    warned = {(notice.source, notice.file, notice.line) for notice in dataset.records.warnings}
    lost = [skipped for skipped in dataset.records.skipped if (skipped.source, skipped.file, skipped.line) in warned]
    if not lost:
        return []
    foreign = {source for other in dataset.sheets for source in other.sources} - sheet.sources
    found = [(f"{s.file}:{s.line}" if s.line else s.file, s.reason) for s in lost if s.source not in foreign]
    return found[:_MOST_UNREAD]


def describe_row(row: RowKey, model: Model) -> dict[str, Any]:
    return {
        "model": row.model,
        "badges": row.badges,
        "sweep": row.sweep,
        "quant": model.quant,
        "family": family(model),
        "params": model.params_b,
        "size": model.size_gib,
        "dense": is_known_dense(model),
    }


def describe_test(test: Test) -> dict[str, Any]:
    return {"name": test.name, "prompt": test.n_prompt, "gen": test.n_gen, "depth": test.depth}


def _failure(failure: Failure, setup: int, logs: LogStore) -> dict[str, Any]:
    return {
        "model": failure.model.name,
        "quant": failure.model.quant,
        "backend": failure.backend.name,
        "depth": failure.depth,
        "kind": failure.kind,
        "message": failure.message,
        "hint": failure.hint,
        "line": failure.line,
        "setup": setup,
        "log": logs.number(failure.origin),
    }


def _setup(setup: Setup, hardware: str | None, printed_anywhere: set[str]) -> dict[str, Any]:
    """Defaults are listed only for settings that some run printed, since only those can differ."""
    own = dict(setup.settings)
    settings = sorted(effective_settings(setup).items())
    return {
        "settings": [(key, value, key not in own) for key, value in settings if key in printed_anywhere],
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
