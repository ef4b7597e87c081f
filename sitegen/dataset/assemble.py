"""Findings in, dataset out: duplicates merged, names settled, and every record in a machine, campaign and cell."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from sitegen.dataset.cells import crowded_cells, group_rows, rivals
from sitegen.dataset.infer.campaigns import SourceOrder, infer_campaigns, order_campaigns
from sitegen.dataset.infer.duplicates import merge_duplicates
from sitegen.dataset.infer.machines import infer_machines
from sitegen.dataset.infer.names import separate_models, tag_backends
from sitegen.dataset.sheets import Dataset, Machine, Sheet
from sitegen.dataset.warnings import find_warnings
from sitegen.records import Failure, Findings, Record, Result


def assemble(findings: Findings, explained_tags: Collection[str], *, is_configured: bool) -> Dataset:
    """`is_configured` says that the sources stand in a configuration's order, oldest first."""
    records = _settle_names([*merge_duplicates(findings.results), *findings.failures], explained_tags)
    sources = SourceOrder.of(findings.sources, is_configured=is_configured)
    sheets = _make_sheets(records)
    _relabel(sheets, records, "machine", infer_machines)
    _relabel(sheets, records, "campaign", lambda found, crowded: infer_campaigns(found, crowded, sources))

    by_machine: dict[str | None, dict[str | None, Sheet]] = defaultdict(dict)
    for sheet in sorted(
        sheets.values(), key=lambda s: sources.positions.get((s.results or s.failures)[0].origin.source, 0)
    ):
        by_machine[sheet.machine][sheet.campaign] = sheet
        sheet.unread_files = frozenset(skipped.file for skipped in findings.skipped if skipped.source in sheet.sources)
    machines = []
    for name, campaigns in by_machine.items():
        members = {campaign: sheet.records for campaign, sheet in campaigns.items()}
        order, is_ordered = order_campaigns(members, sources)
        machines.append(Machine(name, [campaigns[campaign] for campaign in order], is_ordered))
    results, failures = _by_type(records)
    warnings = [*findings.warnings] + [warning for machine in machines for warning in find_warnings(machine)]
    return Dataset(Findings(findings.sources, results, failures, findings.skipped, warnings, findings.logs), machines)


def _settle_names(records: list[Record], explained_tags: Collection[str]) -> list[Record]:
    models = separate_models({(record.model, record.backend, record.setup.build) for record in records})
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
    infer: Callable[[Sequence[Record], list[list[Record]]], list[str] | None],
) -> None:
    """Where `label` is missing and cells are crowded, infer it, and update the records and sheets in place."""
    replaced: dict[int, Record] = {}
    for sheet in sheets.values():
        crowded = _crowded(sheet) if getattr(sheet, label) is None else []
        if not crowded or (names := infer(sheet.records, crowded)) is None:
            continue
        for record, name in zip(sheet.records, names, strict=True):
            change: dict[str, Any] = {label: name}
            replaced[id(record)] = record._replace(origin=record.origin._replace(**change))
    if replaced:
        records[:] = [replaced.get(id(record), record) for record in records]
        sheets.clear()
        sheets.update(_make_sheets(records))


def _crowded(sheet: Sheet) -> list[list[Record]]:
    """The runs of each cell that has several, a failed one included."""
    cells: list[list[Record]] = [[*cell] for cell in crowded_cells(sheet.unsplit)]
    return cells + [[failure, *found] for failure in sheet.failures if (found := rivals(sheet.unsplit, failure))]
