"""Findings in, dataset out: copies merged, names assigned, and every record in its sheet and cell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sitegen.config import Config
from sitegen.dataset.arrange import arrange
from sitegen.dataset.clean.copies import merge_duplicates, without_copied
from sitegen.dataset.clean.extra_fields import sort_added
from sitegen.dataset.clean.jobs import relate_jobs
from sitegen.dataset.clean.models import name_models
from sitegen.dataset.clean.privacy import hide_private, redact_stored
from sitegen.dataset.clean.submitted import with_known_names
from sitegen.dataset.cut_off import cut_off_runs
from sitegen.dataset.impossible import mark_impossible
from sitegen.dataset.labels.apply import Labelled, Statements, apply_labels
from sitegen.dataset.labels.series import label_of
from sitegen.dataset.machine_names import machine_names
from sitegen.dataset.sheets import Dataset, Doubts, SourceOrder
from sitegen.dataset.warnings import find_warnings
from sitegen.identity.forks import mark_forks
from sitegen.records import Failure, Findings, Notice, Record, Result, Rules, Source
from sitegen.report import some


def assemble(
    findings: Findings,
    config: Config,
    *,
    is_configured: bool,
    other: Dataset | None = None,
    keeps_stored: bool = False,
) -> Dataset:
    """Return the dataset. `is_configured` says that the sources stand in a configuration's order, oldest first.

    `other` is what this will be compared with. Equal private values get the same stand-in on both sides.
    `keeps_stored` leaves the records of imported datasets unredacted.
    """
    findings = relate_jobs(findings)
    rules = {source.name: source.rules for source in findings.sources}
    stored = {source.name: source.rules.stored_in for source in findings.sources if source.rules.stored_in}
    if stored and not keeps_stored:
        findings = redact_stored(findings, stored)
    results = merge_duplicates(findings.results, stored)
    failures = without_copied(findings.failures, findings.results, results)
    results, fields, field_warnings = sort_added(results, rules)
    whole, known = stored if keeps_stored else (), other.hidden if other else {}
    cleaned, hidden = hide_private([*results, *failures], whole, known, findings.sources)
    named, aliases = name_models(mark_forks(cleaned), rules)

    sources = [_renamed(source) for source in findings.sources]
    order = SourceOrder.of(sources, is_configured=is_configured)
    explained_tags = {entry.tag for entry in config.legend if entry.tag}
    labelled = apply_labels(with_known_names(named), Statements(rules, order, explained_tags))
    records, impossible = mark_impossible(labelled.records, config)
    records += cut_off_runs(records)
    machines = arrange(records, order)

    warnings = [*findings.warnings, *field_warnings, *impossible, *_idle_renames(rules, cleaned, labelled)]
    warnings += [warning for machine in machines for warning in find_warnings(machine)]
    final = findings._replace(
        sources=sources,
        results=tuple(record for record in records if isinstance(record, Result)),
        failures=tuple(record for record in records if isinstance(record, Failure)),
        warnings=tuple(warnings),
    )
    copies = len(findings.results) - len(results)
    names = machine_names([sheet for machine in machines for sheet in machine.sheets])
    return Dataset(final, machines, order, names, Doubts(_suggestions(labelled), aliases, fields), copies, hidden)


def _renamed(source: Source) -> Source:
    machines, campaigns = (source.rules.renames.get(label, {}) for label in ("machine", "campaign"))
    return source._replace(
        machine=machines.get(source.machine or "", source.machine),
        campaign=campaigns.get(source.campaign or "", source.campaign),
    )


def _suggestions(labelled: Labelled) -> dict[tuple[str, str], Sequence[str]]:
    suggestions: dict[tuple[str, str], list[str]] = defaultdict(list)
    for number, word in labelled.suggestions.items():
        run = labelled.series[number]
        if not run.backend.variant and word not in suggestions[run.origin.file_key]:
            suggestions[run.origin.file_key].append(word)
    return dict(suggestions)


def _idle_renames(rules: Mapping[str, Rules], read: Sequence[Record], labelled: Labelled) -> Iterator[Notice]:
    """Warn of each rename that matches nothing. A stored dataset may have the new name already."""
    whole = [source for source in rules.values() if not source.is_part]
    tables = [(label, table) for source in whole for label, table in source.renames.items() if table]
    renames = {(label, old): new for label, table in tables for old, new in table.items()}
    has_stored = any(source.stored_in for source in rules.values())
    labels = {label for label, _ in renames}
    names = {label: {label_of(run, label) or "" for run in labelled.series} for label in labels}
    models = {record.model.name for record in read} if "model" in labels else set()
    for (label, old), new in renames.items():
        is_matched = (label, old) in labelled.renamed or (label == "model" and old in models)
        if not is_matched and not (has_stored and new in names[label]):
            known = some(sorted(names[label] - {""}), 8)
            yield Notice(f"[rename.{label}] {old!r} matches nothing. The {label}s are: {known}.")
