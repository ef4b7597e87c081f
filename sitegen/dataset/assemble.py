"""Findings in, dataset out: duplicates merged, names settled, and every record in a machine, campaign and cell."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sitegen.dataset.campaigns import infer_campaigns, order_campaigns
from sitegen.dataset.cells import Rows, crowded_cells, group_rows, repeats_disagree, split_sweeps
from sitegen.dataset.gaps import Gaps, find_gaps
from sitegen.dataset.machines import infer_machines
from sitegen.dataset.names import separate_models, tag_backends
from sitegen.dataset.twins import merge_twins
from sitegen.records import Failure, Findings, Notice, Result

Record = Result | Failure


@dataclass
class Sheet:
    """One campaign of one machine: what a grid shows."""

    machine: str | None
    campaign: str | None
    results: list[Result]
    failures: list[Failure]
    unsplit: Rows

    @property
    def records(self) -> list[Record]:
        return [*self.results, *self.failures]

    @cached_property
    def rows(self) -> Rows:
        return split_sweeps([self.unsplit])[0]

    @cached_property
    def gaps(self) -> Gaps:
        return find_gaps(self.rows, self.failures)


@dataclass
class Machine:
    name: str | None
    sheets: list[Sheet]  # oldest first
    is_ordered: bool  # False when nothing shows which campaign is newer


@dataclass
class Dataset:
    records: Findings
    machines: list[Machine]

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for machine in self.machines for sheet in machine.sheets]


def assemble(findings: Findings, explained_tags: Collection[str] = ()) -> Dataset:
    records = _settle_names([*merge_twins(findings.results), *findings.failures], explained_tags)
    source_order = {source.name: index for index, source in enumerate(findings.sources)}
    sheets = _make_sheets(records)
    _relabel(sheets, records, "machine", infer_machines)
    _relabel(sheets, records, "campaign", lambda found, crowded: infer_campaigns(found, crowded, source_order))

    by_machine: dict[str | None, dict[str | None, Sheet]] = defaultdict(dict)
    for sheet in sorted(sheets.values(), key=lambda s: source_order.get((s.results or s.failures)[0].origin.source, 0)):
        by_machine[sheet.machine][sheet.campaign] = sheet
    machines = []
    for name, campaigns in by_machine.items():
        members = {campaign: sheet.records for campaign, sheet in campaigns.items()}
        order, is_ordered = order_campaigns(members, source_order, [source.campaign for source in findings.sources])
        machines.append(Machine(name, [campaigns[campaign] for campaign in order], is_ordered))
    results, failures = _by_type(records)
    warnings = findings.warnings + [warning for machine in machines for warning in _warnings(machine)]
    return Dataset(Findings(findings.sources, results, failures, findings.skipped, warnings, findings.logs), machines)


def _settle_names(records: list[Record], explained_tags: Collection[str]) -> list[Record]:
    models = separate_models({record.model for record in records})
    backends = tag_backends({record.backend for record in records}, explained_tags)
    for index, record in enumerate(records):
        model, backend = models.get(record.model) if models else None, backends.get(record.backend)
        if model or backend:
            records[index] = record._replace(model=model or record.model, backend=backend or record.backend)
    return records


def _by_type(records: Sequence[Record]) -> tuple[list[Result], list[Failure]]:
    return [r for r in records if isinstance(r, Result)], [r for r in records if isinstance(r, Failure)]


def _make_sheets(records: Sequence[Record]) -> dict[tuple[str | None, str | None], Sheet]:
    groups: dict[tuple[str | None, str | None], list[Record]] = defaultdict(list)
    for record in records:
        groups[record.origin[3:]].append(record)
    typed = {key: _by_type(group) for key, group in groups.items()}
    return {key: Sheet(*key, results, failures, group_rows(results)) for key, (results, failures) in typed.items()}


def _relabel(
    sheets: dict[tuple[str | None, str | None], Sheet],
    records: list[Record],
    label: str,
    infer: Callable[[Sequence[Record], list[list[Result]]], list[str] | None],
) -> None:
    """Where `label` is missing and cells are crowded, infer it, and update the records and sheets in place."""
    replaced: dict[int, Record] = {}
    for sheet in sheets.values():
        crowded = crowded_cells(sheet.unsplit) if getattr(sheet, label) is None else []
        members = sheet.records if crowded else []
        for record, name in zip(members, (crowded and infer(members, crowded)) or (), strict=False):
            change: dict[str, Any] = {label: name}
            replaced[id(record)] = record._replace(origin=record.origin._replace(**change))
    if replaced:
        records[:] = [replaced.get(id(record), record) for record in records]
        sheets.clear()
        sheets.update(_make_sheets(records))


def _warnings(machine: Machine) -> list[Notice]:
    warnings = []
    if not machine.is_ordered:
        names = "; ".join(sheet.campaign or "unlabelled" for sheet in machine.sheets[:6])
        advice = "List them as sources with a campaign each, oldest first."
        warnings.append(Notice(f"neither times nor build numbers give an order for the campaigns {names}. {advice}"))
    for sheet in machine.sheets:
        for cell in filter(repeats_disagree, crowded_cells(sheet.rows)):
            last, speeds = cell[-1], sorted(result.tps for result in cell)
            message = (
                f"{len(cell)} repeats of {last.model.name}, {last.test.label} range from {speeds[0]:.2f} to "
                f"{speeds[-1]:.2f} t/s; the latest is shown. If a setting differed, use -o jsonl, which prints all."
            )
            warnings.append(Notice(message, last.origin.source, last.origin.file, last.line))
    return warnings
