"""The stages from a request to a dataset, and the checks that every command makes of it."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sitegen.dataset.assemble import assemble
from sitegen.dataset.sheets import Dataset
from sitegen.errors import NothingFoundError, SitegenError, UsageError
from sitegen.records import Findings, Notice, distinct
from sitegen.report import describe_foreign_folders, describe_warnings, plural, some
from sitegen.sources.collect import Progress, ReadCache, collect
from sitegen.sources.project import Project, Request, covers, open_project, site_of
from sitegen.sources.submissions import mark_submitted, submissions_folder
from sitegen.summary.opening import baselines


def read_dataset(
    project: Project,
    *,
    cache: ReadCache | None = None,
    progress: Progress | None = None,
    other: Dataset | None = None,
    keeps_stored: bool = False,
) -> Dataset:
    """Return the project's dataset. `other` is what it will be compared with, and `keeps_stored` is for an export."""
    config = project.config
    explanations = {entry.file for entry in config.experiment}  # an experiment's README may hold its results
    ignore = {str(path.resolve()) for path in {*config.content_files(), project.config_path} - explanations if path}
    known_logs = {result.origin.file for result in other.records.results} if other else ()
    findings = collect(project.places, ignore=ignore, cache=cache, progress=progress, known_logs=known_logs)
    _refuse_site_beside_its_logs(project, findings)
    dataset = assemble(
        mark_submitted(findings, project),
        config,
        is_configured=project.is_configured,
        other=other,
        keeps_stored=keeps_stored,
    )
    is_part = any(place.naming.rules.is_part for place in project.places)
    problems = [*(() if is_part else _unmatched_keys(project, dataset)), *_broken_prose(project, dataset)]
    notices = (*dataset.records.warnings, *map(Notice, problems))
    return replace(dataset, records=dataset.records._replace(warnings=notices))


def _unmatched_keys(project: Project, dataset: Dataset) -> Iterator[str]:
    """Yield what the configuration refers to that is not there."""
    config = project.config
    machines = list(dict.fromkeys(machine.name for machine in dataset.machines if machine.name))
    labelled = [place.naming.labels.get("machine") for place in project.places]
    for entry in config.machine:
        if machines and entry.name not in (*machines, *labelled):
            yield f"[[machine]] {entry.name!r} matches no machine. The machines are: {', '.join(machines)}."
    experiments = list(filter(None, dataset.experiments))
    advice = f"The experiments are: {', '.join(experiments)}." if experiments else "Give a [[source]] that experiment."
    for explained in config.experiment:
        if dataset.machines and explained.name not in experiments:
            yield f"[[experiment]] {explained.name!r} matches no experiment. {advice}"
    if (folder := submissions_folder(project)) and project.config_path and not covers(project.config_path, folder):
        yield f"no source reads submissions = {config.submissions!r}. Give that folder a [[source]]."
    if config.backend and dataset.machines:
        backends = distinct(dataset.records.results_and_failures, "backend")
        names = sorted({name for backend in backends for name in (backend.name, backend.variant) if name})
        for unknown in (entry.name for entry in config.backend if entry.name not in names):
            yield f"[[backend]] {unknown!r} matches no backend or variant. Those are: {some(names, 20)}."
    if config.baseline and dataset.machines and config.baseline not in (known := baselines(dataset.machines)):
        yield f"baseline {config.baseline!r} is no variant or backend. Those are: {', '.join(known)}."


def _broken_prose(project: Project, dataset: Dataset) -> Iterator[str]:
    config = project.config
    if config.page or config.legend or config.notes or config.machine or config.experiment or config.backend:
        from sitegen.render.addresses import page_addresses
        from sitegen.render.prose import Prose

        yield from Prose(project, page_addresses(dataset)).problems


def _refuse_site_beside_its_logs(project: Project, findings: Findings) -> None:
    """`build *` names both the logs and the site that was built from them."""
    sites = {place.naming.source: path.parent for place in project.places for path in place.paths if site_of(path)}
    stored = {
        source.name: sites[name] for source in findings.sources if (name := source.rules.stored_in or "") in sites
    }
    if not stored:
        return
    fresh = {(r.origin.file, r.line, r.test, r.tps) for r in findings.results if r.origin.source not in stored}
    for result in findings.results:
        if result.origin.source in stored and (result.origin.file, result.line, result.test, result.tps) in fresh:
            site = os.path.relpath(stored[result.origin.source])
            raise UsageError(
                f"{site} is a site that was built from these logs, so they would count twice. Leave it out."
            )


def refuse_output_as_input(project: Project, output: Path) -> None:
    """A site's dataset has no log text, so a site that is built over its own input would lose it."""
    folder = Path(os.path.realpath(output))
    if any(site_of(path) == folder for place in project.places for path in place.paths):
        raise UsageError(f"{output} is both an input and the output, so it is left alone. Leave it out, or change -o.")


def require_usable(dataset: Dataset, *, strict: bool = False) -> None:
    records = dataset.records
    if not records.results and not records.failures:
        reasons = [f"\n  {skipped.file}: {skipped.reason}" for skipped in records.skipped[:3]]
        raise NothingFoundError(
            f"no llama-bench results or failed runs were found.{''.join(reasons)}\n"
            "Point sitegen at saved output, such as that of: llama-bench -m model.gguf > run.log 2>&1\n"
            "Your own tables, JSON or CSV need a [[source]] in sitegen.toml, which `sitegen check` prints."
        )
    if strict and records.warnings:
        count = plural(len(records.warnings), "warning")
        raise SitegenError(f"{count} with --strict. Fix the input, or exclude those files.")


def read_quietly(request: Request, *, strict: bool = False, keeps_stored: bool = False) -> tuple[Project, Dataset]:
    """Read for the Python API, where warnings go through the `warnings` module."""
    project = open_project(request)
    dataset = read_dataset(project, keeps_stored=keeps_stored)
    for message in (*describe_foreign_folders(dataset.records), *describe_warnings(dataset.records, most=20)):
        warnings.warn(message, stacklevel=3)
    require_usable(dataset, strict=strict)
    return project, dataset
