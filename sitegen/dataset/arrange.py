"""Labelled records into sheets, and sheets into machines with their campaigns in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from sitegen.dataset.labels.campaign_order import SourceOrder, order_campaigns
from sitegen.dataset.latest import latest_sheet
from sitegen.dataset.sheets import Machine, Round, Sheet
from sitegen.records import LLAMA_BENCH, Record, Result


def arrange(records: Iterable[Record], sources: SourceOrder) -> list[Machine]:
    """Return the machines of each tool: llama-bench's first if it has results, else those of the tool with most."""
    tools: dict[str, list[Record]] = defaultdict(list)
    for tool, alike in groupby(records, attrgetter("origin.tool")):
        tools[tool] += alike

    def order(tool: str) -> tuple[bool, int, str]:
        results = sum(isinstance(record, Result) for record in tools[tool])
        return not (results and tool == LLAMA_BENCH), -results, tool

    return [machine for tool in sorted(tools, key=order) for machine in _machines(tools[tool], sources)]


def _machines(records: Iterable[Record], sources: SourceOrder) -> list[Machine]:
    """Return the machines of the experiment with the most cells first."""
    sheets = sorted(_sheets(records), key=lambda sheet: sources.first(sheet.records[:1]))
    campaigns = defaultdict(list)
    for sheet in _with_rounds(sheets, sources):
        campaigns[sheet.experiment, sheet.machine].append(sheet)
    machines = [_machine(sheets, sources) for sheets in campaigns.values()]
    cells: Counter[str | None] = Counter()
    for machine in machines:
        cells[machine.experiment] += machine.current.columns.total()
    return sorted(machines, key=lambda machine: (-cells[machine.experiment], machine.experiment or ""))


def _sheets(records: Iterable[Record]) -> list[Sheet]:
    sheets: dict[object, Sheet] = {}
    for origin, run in groupby(records, attrgetter("origin")):
        if origin.labels not in sheets:
            sheets[origin.labels] = Sheet(origin.experiment, origin.machine, origin.campaign, [], [])
        sheet = sheets[origin.labels]
        for record in run:
            if isinstance(record, Result):
                sheet.results.append(record)
            else:
                sheet.failures.append(record)
    return list(sheets.values())


def _with_rounds(sheets: list[Sheet], sources: SourceOrder) -> list[Sheet]:
    """Number the stated campaigns of each machine. A quoted experiment has no say in which of them is the newest."""

    def scope(sheet: Sheet) -> tuple[str | None, ...]:
        return sheet.tool, None if sheet.is_inferred("experiment") else sheet.experiment, sheet.machine

    stated: dict[tuple[str | None, ...], dict[str | None, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for sheet in sheets:
        if sheet.campaign and not sheet.is_inferred("campaign"):
            stated[scope(sheet)][sheet.campaign] += sheet.records
    rounds: dict[tuple[object, str | None], Round] = {}
    for key, campaigns in stated.items():
        order, is_ordered = order_campaigns(campaigns, sources)
        if is_ordered:
            rounds |= {(key, name): Round(key, number) for number, name in enumerate(order)}
    return [replace(sheet, round=rounds.get((scope(sheet), sheet.campaign))) for sheet in sheets]


def _machine(sheets: list[Sheet], sources: SourceOrder) -> Machine:
    by_name = {sheet.campaign: sheet for sheet in sheets}
    order, is_ordered = order_campaigns({name: sheet.records for name, sheet in by_name.items()}, sources)
    sheets = [by_name[name] for name in order]
    latest = None
    if len(sheets) > 1 and any(sheet.is_inferred("campaign") for sheet in sheets):
        latest = latest_sheet(sheets, "Latest" if is_ordered else "Combined")
    return Machine(sheets[0].experiment, sheets[0].machine, sheets, is_ordered, latest)
