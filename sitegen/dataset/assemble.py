"""Findings in, dataset out: duplicates merged, names settled, and every record in a machine, campaign and cell."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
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
    records, sheets = _relabel(records, _make_sheets(records), "machine", infer_machines)
    records, sheets = _relabel(records, sheets, "campaign", partial(infer_campaigns, sources=sources))

    by_machine: dict[str | None, dict[str | None, Sheet]] = defaultdict(dict)
    for sheet in sorted(sheets, key=lambda s: sources.positions.get((s.results or s.failures)[0].origin.source, 0)):
        unread = frozenset(skipped.file for skipped in findings.skipped if skipped.source in sheet.sources)
        by_machine[sheet.machine][sheet.campaign] = replace(sheet, unread_files=unread)
    machines = []
    for name, campaigns in by_machine.items():
        order, is_ordered = order_campaigns({campaign: sheet.records for campaign, sheet in campaigns.items()}, sources)
        own = [campaigns[campaign] for campaign in order]
        linked = [replace(s, neighbours=(*own[max(n - 1, 0) : n], *own[n + 1 : n + 2])) for n, s in enumerate(own)]
        machines.append(Machine(name, linked, is_ordered))
    results, failures = _by_type(records)
    warnings = (*findings.warnings, *(warning for machine in machines for warning in find_warnings(machine)))
    return Dataset(findings._replace(results=tuple(results), failures=tuple(failures), warnings=warnings), machines)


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


def _make_sheets(records: Sequence[Record]) -> list[Sheet]:
    groups: dict[tuple[str | None, str | None], list[Record]] = defaultdict(list)
    for record in records:
        groups[record.origin.machine, record.origin.campaign].append(record)
    typed = {key: _by_type(group) for key, group in groups.items()}
    return [Sheet(*key, results, failures, group_rows(results)) for key, (results, failures) in typed.items()]


def _relabel(
    records: list[Record],
    sheets: list[Sheet],
    label: str,
    infer: Callable[[Sequence[Record], list[list[Record]]], list[str] | None],
) -> tuple[list[Record], list[Sheet]]:
    """Where `label` is missing and cells are crowded, infer it. A sheet keeps its records in their order."""
    names = {
        (sheet.machine, sheet.campaign): iter(found)
        for sheet in sheets
        if getattr(sheet, label) is None and (crowded := _crowded(sheet)) and (found := infer(sheet.records, crowded))
    }

    def labelled(record: Record) -> Record:
        own = names.get((record.origin.machine, record.origin.campaign))
        change: dict[str, Any] = {label: next(own)} if own else {}
        return record._replace(origin=record.origin._replace(**change))

    return (relabelled := list(map(labelled, records)), _make_sheets(relabelled)) if names else (records, sheets)


def _crowded(sheet: Sheet) -> list[list[Record]]:
    """The runs of each cell that has several, a failed one included."""
    cells: list[list[Record]] = [[*cell] for cell in crowded_cells(sheet.unsplit)]
    return cells + [[failure, *found] for failure in sheet.failures if (found := rivals(sheet.unsplit, failure))]
