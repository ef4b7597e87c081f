"""The data that the explorer page embeds: one sheet, and where to load the others."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sitegen.dataset.cells import column_of
from sitegen.dataset.parts import Part, names_tools
from sitegen.dataset.sheets import Dataset, MachineRuns, Sheet, counted_sheets
from sitegen.dataset.slower import slower_since
from sitegen.export.explanations import explained_backends
from sitegen.export.wording import SETTINGS, SWITCHES
from sitegen.identity.hardware import GENERIC_WORDS
from sitegen.identity.settings import effective_settings
from sitegen.records import BADGES, FAILURE_KINDS, UNLABELLED, UNRECORDED, RunKey, Setup, distinct
from sitegen.render.addresses import machine_page
from sitegen.render.bundles import Bundle, Numbering
from sitegen.render.campaign_data import store_changes, store_history
from sitegen.render.charts import chart_files
from sitegen.render.hashed import HashedFiles
from sitegen.render.header import Fact, RunFacts, Unread, run_facts, site_facts
from sitegen.render.logs import store_logs
from sitegen.render.scoreboard_data import catalogue_data, scoreboard_data
from sitegen.render.sheet_data import DETAILS_PER_ITEM, Stores, describe_column, sheet_data
from sitegen.sources.project import Project
from sitegen.sources.submissions import repository_of
from sitegen.summary.bests import Best
from sitegen.summary.opening import default_baseline, opening_view
from sitegen.summary.other_tools import faster_elsewhere

_BUNDLES = ("sheet", "details", "measurements", "changes", "history", "logs")


class Scored(NamedTuple):
    part: Part
    bests: Sequence[Best]  # by model
    scores: Sequence[Best]  # by machine, where it has several


def page_data(project: Project, dataset: Dataset, scored: Sequence[Scored], hashed: HashedFiles) -> dict[str, Any]:
    """The page has the first part's data. That of another tool or concurrency loads over it."""
    config, writer = project.config, _Writer(project, dataset, hashed)
    first, *others = (
        writer.part_data(part, scores, is_first=not place) for place, (part, _, scores) in enumerate(scored)
    )
    faster = faster_elsewhere([part.bests for part in scored])
    first["otherTools"] = [
        {"model": line.model, "machine": line.machine or UNLABELLED, "gpus": line.gpus, "words": words}
        for line, words in faster.items()
    ]
    paths = [None, *(hashed.add_data("part", data) for data in others)]
    repository = repository_of(project)
    store_logs(writer.stores.logs, dataset.records.logs, writer.bundles["logs"], repository)
    chart_paths, files = chart_files()
    for path, content in files.items():
        hashed.put(path, content)
    return first | {
        "parts": [(part.tool, part.concurrency, path) for (part, *_), path in zip(scored, paths, strict=True)],
        "url": config.url.rstrip("/") + "/" if config.url else "",
        "start": config.start or "",
        "submissions": repository and repository.new_file_place(),
        "kinds": FAILURE_KINDS,
        "badges": BADGES,
        "settings": SETTINGS,
        "genericWords": sorted(GENERIC_WORDS),
        "switches": SWITCHES,
        "legendTags": [entry.tag for entry in config.legend],
        "files": {kind: bundle.close() for kind, bundle in writer.bundles.items()},
        "detailsPerItem": DETAILS_PER_ITEM,
        "charts": chart_paths,
    }


class _Writer:
    """Describes the parts of one site, which share their logs and the files that load on demand."""

    def __init__(self, project: Project, dataset: Dataset, hashed: HashedFiles) -> None:
        self.project, self.hashed, self.unread = project, hashed, Unread(dataset)
        self.names_tools, self.names = names_tools(dataset), dataset.names
        self.numbers = {_key(machine): number for number, machine in enumerate(dataset.machines)}
        tools = {machine.tool for machine in dataset.machines}
        self.models = {tool: _models([m for m in dataset.machines if m.tool == tool]) for tool in tools}
        self.bundles = {kind: Bundle(kind, hashed) for kind in _BUNDLES}
        records = dataset.records.results_and_failures
        self.stores = Stores(
            Numbering[RunKey](),
            self.bundles["details"],
            self.bundles["measurements"],
            {column_of(backend): backend.tags for backend in distinct(records, "backend")},
            _telling_settings(distinct(records, "setup")),
            slower_since(counted_sheets(dataset.machines)),
            explained_backends(project.config),
        )

    def part_data(self, part: Part, scores: Sequence[Best], *, is_first: bool) -> dict[str, Any]:
        config, dataset = self.project.config, part.dataset
        counted = {id(sheet) for sheet in counted_sheets(dataset.machines)}
        embedded = dataset.machines[0].current if is_first else None
        view = config.default_view or opening_view(dataset)
        return {
            "tool": part.tool,
            "concurrency": part.concurrency,
            "measuredWith": part.words if self.names_tools else "",
            "otherModels": sorted(self.models[part.tool] - _models(dataset.machines)),
            "otherTools": [],
            "defaultView": view,
            # A phone has room for two of a grid's columns, and the summary gives it both speeds of every model.
            "narrowView": "summary" if view == "grid" and not config.default_view else view,
            "facts": site_facts(self.project, dataset),
            "baseline": default_baseline(dataset.machines, config.baseline) or "",
            "experiments": [
                {"name": name or UNLABELLED, "baseline": default_baseline(machines, config.baseline) or ""}
                for name, machines in dataset.experiments.items()
            ],
            "machines": [self.machine_data(machine, counted, embedded) for machine in dataset.machines],
            "catalogue": self.hashed.add_data("models", catalogue_data(dataset)),
            "scoreboard": self.hashed.add_data("scoreboard", scoreboard_data(dataset, scores)) if scores else None,
        }

    def machine_data(self, machine: MachineRuns, counted: set[int], embedded: Sheet | None) -> dict[str, Any]:
        """`counted` are the ids of the sheets in which best speeds are looked for."""
        campaigns = [
            {
                "name": sheet.campaign or UNLABELLED,
                "isNamed": sheet.campaign is not None,
                "sheet": self.stored(sheet, embedded),
                "counts": id(sheet.counted) in counted,
                "counted": self.stored(sheet.counted, None)
                if sheet.replaced and id(sheet.counted) in counted
                else None,
                "hasFailures": bool(sheet.failures),
                "changes": before and store_changes(before, sheet, self.bundles["changes"]),
                "gone": [column.label for column in before.columns if column not in sheet.columns] if before else [],
            }
            for before, sheet in zip(_campaigns_before(machine), machine.sheets, strict=False)
        ]
        columns = {c for s in machine.sheets for c in (*s.columns, *(column_of(f.backend) for f in s.failures))}
        latest = machine.latest
        return {
            "number": self.numbers[_key(machine)],
            "experiment": machine.experiment or UNLABELLED,
            "name": machine.name or UNLABELLED,
            **self.names[machine.name]._asdict(),
            "page": machine_page(machine.name),
            "lookalikes": machine.sheets[0].lookalikes,
            "isKnown": not machine.sheets[0].is_hardware_unknown,
            "isRecorded": not self.names[machine.name].label.startswith(UNRECORDED),
            "isNamed": machine.name is not None,
            "hasExperiment": machine.experiment is not None,
            "isOrdered": machine.is_ordered,
            "bandwidth": self.project.config.of_machine(machine.name).memory_bandwidth_gbs,
            "columns": [describe_column(column, self.stores.tags) for column in sorted(columns) if len(campaigns) > 1],
            "campaigns": campaigns,
            "latest": latest
            and campaigns[-1] | {"name": latest.campaign, "isNamed": True, "sheet": self.stored(latest, embedded)},
            "history": store_history(machine, self.bundles["history"]),
        }

    def stored(self, sheet: Sheet, embedded: Sheet | None) -> dict[str, Any] | int:
        """Return the data of the sheet that the page embeds, and of any other the number under which it loads."""
        data = sheet_data(sheet, self.stores)
        data |= {"facts": run_facts(self.project, [sheet])._asdict(), "unread": self.unread.of(sheet)}
        size = 25 * len(sheet.results) + 200 * len(sheet.rows) + 500 * (len(data["setups"]) + len(sheet.failures))
        return data if sheet is embedded else self.bundles["sheet"].add(data, size)


def _campaigns_before(machine: MachineRuns) -> list[Sheet | None]:
    """Return what each sheet is compared with. Runs outside the campaigns are before none of them."""
    return [None, *(None if machine.is_ordered and sheet.position is None else sheet for sheet in machine.sheets)]


def _key(machine: MachineRuns) -> tuple[str | None, ...]:
    return machine.tool, machine.experiment, machine.name


def _models(machines: Sequence[MachineRuns]) -> set[str]:
    return {row.model for sheet in counted_sheets(machines) for row in sheet.unsplit}


def opening_facts(data: dict[str, Any]) -> list[Fact]:
    """Return the facts that the page shows before its script runs. `data` is the page's."""
    if data["defaultView"] in ("summary", "scoreboard"):
        return list(data["facts"])
    first = data["machines"][0]
    return RunFacts(**(first["latest"] or first["campaigns"][-1])["sheet"]["facts"]).listed


def _telling_settings(setups: set[Setup]) -> set[str]:
    """Return those that some run printed, or whose default is not the same in all the builds."""
    values = Counter(key for key, _ in {pair for setup in setups for pair in effective_settings(setup).items()})
    return {key for setup in setups for key, _ in setup.settings} | {key for key in values if values[key] > 1}
