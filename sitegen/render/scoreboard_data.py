"""The two small files that speak for the whole site: its models, and each machine's best speeds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sitegen.dataset.cells import RowKey
from sitegen.dataset.sheets import Dataset, counted_sheets
from sitegen.export.wording import column_words, slower_words
from sitegen.findings.contests import entrant_among
from sitegen.identity.hardware import INTEGRATED_NAMES
from sitegen.identity.settings import SETTING_RULES
from sitegen.ingest.formats.row import SETTING_NAMES
from sitegen.records import Model, distinct
from sitegen.render.addresses import model_page
from sitegen.render.sheet_data import describe_row, describe_test
from sitegen.summary.bests import Best
from sitegen.summary.submissions import submission_ranges
from sitegen.summary.tables import scoreboard_tables
from sitegen.summary.text import setup_words


def catalogue_data(dataset: Dataset) -> dict[str, Any]:
    """Return what a reader's pasted output is read and matched with."""
    found: dict[tuple[str, str | None, float | None, float | None], dict[int, None]] = defaultdict(dict)
    pages = {}
    for number, machine in enumerate(dataset.machines):
        for sheet in machine.sheets:
            for model in distinct(sheet.results, "model"):
                found[model.name or "", model.type, model.params_b, model.size_gib][number] = None
                pages[model.name or ""] = model_page(model)
    models = sorted(((*key, list(machines), pages[key[0]]) for key, machines in found.items()), key=str)
    return {"models": models, "headings": SETTING_NAMES, "rules": SETTING_RULES, "integrated": INTEGRATED_NAMES.pattern}


def scoreboard_data(dataset: Dataset, bests: Sequence[Best]) -> dict[str, Any]:
    """Models start with the one that most machines ran. A speed names its cell, whose sheet loads when it is opened."""
    places = {
        id(sheet.counted): (number, campaign)
        for number, machine in enumerate(dataset.machines)
        for campaign, sheet in enumerate(machine.sheets)
    }
    scores = defaultdict(list)
    models: dict[str, Model] = {}
    ranges = submission_ranges(counted_sheets(dataset.machines))
    for best in bests:
        models.setdefault(best.line.model, best.result.model)
        scores[best.line.model].append(
            _score(best, *places[id(best.placed.sheet)], ranges.get((best.line, best.result.test)))
        )
    return {
        "models": [
            (describe_row(RowKey(name, ()), models[name]), scores[name])
            for name in scoreboard_tables(bests, dataset.labels)
        ]
    }


def _score(best: Best, machine: int, campaign: int, submitted: str | None) -> dict[str, Any]:
    result = best.result
    return {
        "machine": machine,
        "campaign": campaign,
        "gpus": best.line.gpus,
        "test": describe_test(result.test),
        "tps": result.tps,
        "sd": result.stddev,
        "low": entrant_among([best.placed]).low,
        "column": column_words(result.backend),
        "words": [*filter(None, [*setup_words(best), best.slower and slower_words(best.slower, result), submitted])],
        "ties": best.ties,
        "doubt": best.doubt,
        "warnings": result.setup.warnings,
    }
