"""Labelled records into sheets, and sheets into machines with their campaigns in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, groupby
from operator import attrgetter

from sitegen.dataset.labels.campaign_order import order_campaigns
from sitegen.dataset.latest import fixed_failures, latest_sheet
from sitegen.dataset.lookalikes import lookalike_machines
from sitegen.dataset.sheets import MachineRuns, Round, Sheet, SourceOrder
from sitegen.records import LLAMA_BENCH, Record, Result


def arrange(records: Iterable[Record], sources: SourceOrder) -> list[MachineRuns]:
    """Return the machines of each tool: llama-bench's first if it has results, else those of the tool with most."""
    tools: dict[str, list[Record]] = defaultdict(list)
    for tool, alike in groupby(records, attrgetter("origin.tool")):
        tools[tool] += alike

    def order(tool: str) -> tuple[bool, int, str]:
        results = sum(isinstance(record, Result) for record in tools[tool])
        return not (results and tool == LLAMA_BENCH), -results, tool

    return [machine for tool in sorted(tools, key=order) for machine in _machines(tools[tool], sources)]


def _machines(records: Iterable[Record], sources: SourceOrder) -> list[MachineRuns]:
    """Return the machines of the experiment with the most cells first."""
    sheets = sorted(_sheets(records), key=lambda sheet: sources.first(sheet.records[:1]))
    lookalikes = lookalike_machines(sheets)
    campaigns = defaultdict(list)
    for sheet in _with_rounds(sheets, sources):
        campaigns[sheet.experiment, sheet.machine].append(replace(sheet, lookalikes=lookalikes.get(sheet.machine)))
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
    """Number the stated campaigns of each machine. An inferred experiment has no say in which of them is the newest.

    A campaign that `sitegen run` began goes on with the stated one before it, and has its number.
    """

    def scope(sheet: Sheet) -> tuple[str | None, ...]:
        return sheet.tool, None if sheet.is_inferred("experiment") else sheet.experiment, sheet.machine

    named: dict[tuple[str | None, ...], dict[str | None, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for sheet in filter(_is_named, sheets):
        named[scope(sheet)][sheet.campaign] += sheet.records
    rounds: dict[tuple[object, str | None], Round] = {}
    for key, campaigns in named.items():
        order, is_ordered = order_campaigns(campaigns, sources)
        numbers = accumulate(not campaigns[name][0].origin.is_run_campaign for name in order)
        if is_ordered:
            rounds |= {(key, name): Round(key, int(number)) for name, number in zip(order, numbers, strict=True)}
    return [replace(sheet, round=rounds.get((scope(sheet), sheet.campaign))) for sheet in sheets]


def _is_named(sheet: Sheet) -> bool:
    """Say whether the configuration or `sitegen run` names a sheet's campaign."""
    return bool(sheet.campaign) and not sheet.is_inferred("campaign")


def _machine(sheets: list[Sheet], sources: SourceOrder) -> MachineRuns:
    sheets, is_ordered = _in_order(sheets, sources)
    latest = None
    has_loose_runs = is_ordered and sheets[0].position is None
    if len(sheets) > 1 and (has_loose_runs or any(s.is_inferred("campaign") or s.is_begun_by_run for s in sheets)):
        newest_round = max((sheet.round.number for sheet in sheets if sheet.round), default=0)
        standing = [sheet for sheet in sheets if not sheet.round or sheet.round.number == newest_round]
        latest = latest_sheet(standing, "Latest" if is_ordered else "Combined")
        sheets = _with_later_outcomes(sheets, latest)
    return MachineRuns(sheets[0].experiment, sheets[0].machine, sheets, is_ordered, latest)


def _in_order(sheets: list[Sheet], sources: SourceOrder) -> tuple[list[Sheet], bool]:
    """Return one machine's sheets, oldest first, and whether the order of its campaigns is known.

    Runs that belong to no campaign stand first, with no position, unless they repeat a campaign's and show their age.
    """
    by_name = {sheet.campaign: sheet for sheet in sheets}
    records = {name: sheet.records for name, sheet in by_name.items()}
    order, is_ordered = order_campaigns(records, sources)
    loose = []
    if None in by_name and len(sheets) > 2 and not (is_ordered and sources.labelled.issuperset(by_name)):
        named, has_order = order_campaigns({name: records[name] for name in records if name}, sources)
        is_placed = is_ordered and [name for name in order if name] == named and _repeats(by_name[None], sheets)
        if has_order and not is_placed:
            loose, order, is_ordered = [by_name[None]], named, True
    positions = range(len(order)) if is_ordered else [None] * len(order)
    return [*loose, *(replace(by_name[n], position=at) for n, at in zip(order, positions, strict=True))], is_ordered


def _repeats(sheet: Sheet, sheets: list[Sheet]) -> bool:
    return any(sheet.unsplit.keys() & other.unsplit.keys() for other in sheets if other is not sheet)


def _with_later_outcomes(sheets: list[Sheet], latest: Sheet) -> list[Sheet]:
    """Note in each sheet which results a campaign of `sitegen run` replaced, and which failures were fixed."""
    rounds = defaultdict(list)
    for sheet in sheets:
        if sheet.round:
            rounds[sheet.round].append(sheet)
    kept = {result for alike in rounds.values() if len(alike) > 1 for result in latest_sheet(alike, "").results}
    fixed = fixed_failures(sheets, latest)

    def replaced(sheet: Sheet) -> frozenset[Result]:
        return frozenset(sheet.results) - kept if sheet.round and len(rounds[sheet.round]) > 1 else frozenset()

    return [replace(sheet, replaced=replaced(sheet), fixed=fixed) for sheet in sheets]
