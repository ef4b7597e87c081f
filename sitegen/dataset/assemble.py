"""Findings in, dataset out: copies merged, names settled, and every record in its sheet and cell."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sitegen.dataset.clean.copies import merge_duplicates, without_copied
from sitegen.dataset.clean.extra_fields import sort_added
from sitegen.dataset.clean.jobs import settle_jobs
from sitegen.dataset.clean.models import separate_models, unify_models
from sitegen.dataset.clean.privacy import hide_private
from sitegen.dataset.labels.apply import Grouping
from sitegen.dataset.labels.campaigns import SourceOrder, order_campaigns
from sitegen.dataset.labels.relabel import marked, rename
from sitegen.dataset.latest import latest_sheet
from sitegen.dataset.sheets import Dataset, Guess, Machine, Sheet
from sitegen.dataset.warnings import find_warnings
from sitegen.identity.forks import mark_forks
from sitegen.records import Failure, Findings, Record, Result, Rules, Source, distinct, with_parts


def assemble(
    findings: Findings, explained_tags: Collection[str], *, is_configured: bool, other: Dataset | None = None
) -> Dataset:
    """`is_configured` says that the sources stand in a configuration's order, oldest first.

    `other` is what this will be compared with. It shows what a log is called, and what stands for a private value.
    """
    findings = settle_jobs(findings)
    rules = {source.name: source.rules for source in findings.sources}
    sources = [_renamed(source) for source in findings.sources]
    order = SourceOrder.of(sources, is_configured=is_configured)
    stored = {name: own.stored_in for name, own in rules.items() if own.stored_in}
    results = merge_duplicates(findings.results, stored)
    failures = without_copied(findings.failures, findings.results, results)
    results, fields, notices = sort_added(results, rules)
    records, hidden = hide_private([*results, *failures], stored, other.hidden if other else {})
    records, models = _name_models(mark_forks(records), rules)
    grouping = Grouping(records, rules, order)
    grouping.run(dict(findings.titles), explained_tags)
    machines = _machines(grouping, findings, order)
    settled = Findings(
        sources,
        tuple(record for record in grouping.records if isinstance(record, Result)),
        tuple(record for record in grouping.records if isinstance(record, Failure)),
        findings.skipped,
        (*findings.warnings, *notices, *(warning for machine in machines for warning in find_warnings(machine))),
        findings.logs,
    )
    copies = len(findings.results) - len(results)
    return Dataset(settled, machines, (*grouping.guesses, *models, *fields), copies, hidden)


def _renamed(source: Source) -> Source:
    machines, campaigns = (source.rules.renames.get(label, {}) for label in ("machine", "campaign"))
    return source._replace(
        machine=machines.get(source.machine or "", source.machine),
        campaign=campaigns.get(source.campaign or "", source.campaign),
    )


def _name_models(records: Sequence[Record], rules: Mapping[str, Rules]) -> tuple[Sequence[Record], list[Guess]]:
    """The owner may rename a model as it was read, or as it is called once its names are one."""
    renames = {old: new for own in rules.values() for old, new in own.renames.get("model", {}).items()}
    unified = unify_models(distinct(records, "model"))
    unified = {old: new for old, new in unified.items() if renames.get(old.name or "", new.name) == new.name}
    if unified:
        records = [
            r._replace(model=unified[r.model], inferred=marked(r.inferred, "model", r.model.name not in renames))
            if r.model in unified
            else r
            for r in records
        ]
    records = rename(records, "model", rules)
    names = Counter(model.name for model in distinct(records, "model"))
    sightings = {(r.model, r.backend, r.setup.build) for r in records if names[r.model.name] > 1}
    records = with_parts(records, "model", separate_models(sightings))
    evidence = "the same architecture, parameters and size"
    pairs = sorted({(new.name or "", old.name) for old, new in unified.items() if old.name not in renames})
    return records, [Guess("model", new, evidence, old) for new, old in pairs]


def _machines(grouping: Grouping, findings: Findings, sources: SourceOrder) -> list[Machine]:
    skipped = defaultdict(set)
    for entry in findings.skipped:
        skipped[entry.source].add(entry.file)
    unread = {source: frozenset(files) for source, files in skipped.items()}
    grouped: dict[tuple[str | None, str | None], dict[str | None, Sheet]] = defaultdict(dict)
    for sheet in sorted(
        grouping.sheets, key=lambda s: sources.positions.get((s.results or s.failures)[0].origin.source, 0)
    ):
        first, *others = [unread.get(source, frozenset()) for source in sheet.sources]
        files = first.union(*others) if others else first
        grouped[sheet.experiment, sheet.machine][sheet.campaign] = replace(sheet, unread_files=files)
    machines = []
    for key, campaigns in grouped.items():
        order, is_ordered = order_campaigns({name: sheet.records for name, sheet in campaigns.items()}, sources)
        own = [campaigns[name] for name in order]
        own = [replace(s, neighbours=(*own[max(n - 1, 0) : n], *own[n + 1 : n + 2])) for n, s in enumerate(own)]
        is_inferred = key in grouping.rounds or any("campaign" in (s.results or s.failures)[0].inferred for s in own)
        latest = latest_sheet(own, "Latest" if is_ordered else "Combined") if is_inferred and len(own) > 1 else None
        machines.append(Machine(*key, own, is_ordered, latest))
    sizes: dict[str | None, int] = defaultdict(int)
    for machine in machines:
        sizes[machine.experiment] += sum(map(len, machine.current.rows.values()))
    return sorted(machines, key=lambda machine: (-sizes[machine.experiment], machine.experiment or ""))
