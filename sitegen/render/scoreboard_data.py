"""The two small files that speak for the whole site: its models, and each machine's best speeds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sitegen.dataset.cells import RowKey, column_of, natural
from sitegen.dataset.sheets import Dataset
from sitegen.identity.settings import ALL_DEFAULTS
from sitegen.ingest.formats.row import SETTING_NAMES
from sitegen.records import Model
from sitegen.render.bundles import Numbering
from sitegen.render.sheet_data import describe_row
from sitegen.summary.bests import Best


def catalogue_data(dataset: Dataset) -> dict[str, Any]:
    """What a reader's pasted output is read and matched with."""
    found: dict[tuple[str, str | None, float | None, float | None], dict[int, None]] = defaultdict(dict)
    for number, machine in enumerate(dataset.machines):
        for row, cells in machine.current.rows.items():
            for model in {cell[-1].model for cell in cells.values()}:
                found[row.model, model.type, model.params_b, model.size_gib][number] = None
    models = sorted(((*key, list(machines)) for key, machines in found.items()), key=str)
    return {"models": models, "headings": SETTING_NAMES, "defaults": ALL_DEFAULTS}


def scoreboard_data(dataset: Dataset, bests: Sequence[Best]) -> dict[str, Any]:
    """Models start with the one that most machines ran. A speed names its cell, whose sheet loads when it is opened."""
    machines = {(machine.experiment, machine.name): number for number, machine in enumerate(dataset.machines)}
    hows = Numbering[tuple[object, ...]]()
    speeds: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
    models: dict[str, Model] = {}
    for best in bests:
        result, origin = best.result, best.result.origin
        models.setdefault(best.row.model, result.model)
        how = hows[column_of(result.backend).label, best.settings, best.row.badges, best.row.sweep]
        test = result.test.name, result.test.depth
        speeds[best.row.model].append(
            (machines[origin.experiment, origin.machine], best.gpus, *test, result.tps, result.stddev, how, best.ties)
        )

    def rows(model: str) -> int:
        lowest = min(speed[3] for speed in speeds[model])
        return len({(dataset.machines[own[0]].name, own[1]) for own in speeds[model] if own[3] == lowest})

    order = sorted(speeds, key=lambda model: (-rows(model), natural(model)))
    return {"models": [(describe_row(RowKey(m, ()), models[m]), rows(m), speeds[m]) for m in order], "hows": list(hows)}
