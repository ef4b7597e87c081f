"""The data that the explorer page embeds: one sheet, and where to load the others."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sitegen.dataset.cells import column_of
from sitegen.dataset.sheets import Dataset, Machine, Sheet, counted_sheets
from sitegen.export.wording import SETTINGS, SWITCHES
from sitegen.identity.hardware import GENERIC_WORDS
from sitegen.identity.settings import effective_settings
from sitegen.records import BADGES, FAILURE_KINDS, UNRECORDED, Record, RunKey, Setup, distinct
from sitegen.render.bundles import Bundle, Numbering
from sitegen.render.campaign_data import store_changes, store_history
from sitegen.render.charts import chart_files
from sitegen.render.hashed import HashedFiles
from sitegen.render.header import Unread, describe_runs, machine_config, site_facts
from sitegen.render.logs import store_logs
from sitegen.render.scoreboard_data import catalogue_data, scoreboard_data
from sitegen.render.sheet_data import DETAILS_PER_ITEM, Stores, describe_column, sheet_data
from sitegen.sources.project import Project
from sitegen.summary.bests import Best
from sitegen.summary.opening import default_baseline, opening_view

_BUNDLES = ("sheet", "details", "measurements", "changes", "history", "logs")
_UNLABELLED = "Unlabelled"


def page_data(project: Project, dataset: Dataset, scores: Sequence[Best], hashed: HashedFiles) -> dict[str, Any]:
    config, unread = project.config, Unread(dataset)
    bundles = {kind: Bundle(kind, hashed) for kind in _BUNDLES}
    records: list[Record] = [*dataset.records.results, *dataset.records.failures]
    stores = Stores(
        Numbering[RunKey](),
        bundles["details"],
        bundles["measurements"],
        {column_of(backend): backend.tags for backend in distinct(records, "backend")},
        _telling_settings(distinct(records, "setup")),
    )

    counted = {id(sheet) for sheet in counted_sheets(dataset.machines)}

    def stored(sheet: Sheet) -> dict[str, Any] | int:
        data = sheet_data(sheet, stores)
        data |= {"facts": describe_runs(project, [sheet]), "unread": unread.of(sheet)}
        size = 25 * len(sheet.results) + 200 * len(sheet.rows) + 500 * (len(data["setups"]) + len(sheet.failures))
        return data if sheet is dataset.machines[0].current else bundles["sheet"].add(data, size)

    def machine_data(machine: Machine) -> dict[str, Any]:
        campaigns = [
            {
                "name": sheet.campaign or _UNLABELLED,
                "sheet": stored(sheet),
                "counts": id(sheet) in counted,
                "hasFailures": bool(sheet.failures),
                "changes": before and store_changes(before, sheet, bundles["changes"]),
                "gone": [column.label for column in before.columns if column not in sheet.columns] if before else [],
            }
            for before, sheet in zip([None, *machine.sheets], machine.sheets, strict=False)
        ]
        columns = {c for s in machine.sheets for c in (*s.columns, *(column_of(f.backend) for f in s.failures))}
        return {
            "experiment": machine.experiment or _UNLABELLED,
            "name": machine.name or _UNLABELLED,
            "isKnown": not (machine.name or "").startswith(UNRECORDED),
            "isOrdered": machine.is_ordered,
            "bandwidth": machine_config(config, machine.name).memory_bandwidth_gbs,
            "columns": [describe_column(column, stores.tags) for column in sorted(columns) if len(campaigns) > 1],
            "campaigns": campaigns,
            "latest": machine.latest
            and campaigns[-1] | {"name": machine.latest.campaign, "sheet": stored(machine.latest)},
            "history": store_history(machine, bundles["history"]),
        }

    described = list(map(machine_data, dataset.machines))
    store_logs(stores.logs, dataset.records.logs, bundles["logs"])
    chart_paths, files = chart_files()
    for path, content in files.items():
        hashed.put(path, content)
    return {
        "defaultView": config.default_view or opening_view(dataset),
        "facts": site_facts(project, dataset),
        "baseline": default_baseline(dataset.machines, config.baseline) or "",
        "start": config.start or "",
        "kinds": FAILURE_KINDS,
        "badges": BADGES,
        "settings": SETTINGS,
        "genericWords": sorted(GENERIC_WORDS),
        "switches": SWITCHES,
        "legendTags": [entry.tag for entry in config.legend],
        "experiments": [
            {"name": name or _UNLABELLED, "baseline": default_baseline(machines, config.baseline) or ""}
            for name, machines in dataset.experiments.items()
        ],
        "machines": described,
        "files": {kind: bundle.close() for kind, bundle in bundles.items()},
        "detailsPerItem": DETAILS_PER_ITEM,
        "catalogue": hashed.add_data("models", catalogue_data(dataset)),
        "scoreboard": hashed.add_data("scoreboard", scoreboard_data(dataset, scores)) if scores else None,
        "charts": chart_paths,
    }


def opening_facts(data: dict[str, Any]) -> list[str]:
    """Return the facts that the page shows before its script runs. `data` is the page's."""
    if data["defaultView"] in ("summary", "scoreboard"):
        return list(data["facts"])
    first = data["machines"][0]
    return list((first["latest"] or first["campaigns"][-1])["sheet"]["facts"])


def _telling_settings(setups: set[Setup]) -> set[str]:
    """Return those that some run printed, or whose default is not the same in all the builds."""
    values = Counter(key for key, _ in {pair for setup in setups for pair in effective_settings(setup).items()})
    return {key for setup in setups for key, _ in setup.settings} | {key for key in values if values[key] > 1}
