"""A run becomes records: its results, at most one failure, its warnings and its publishable text."""

from collections.abc import Sequence
from typing import TypeVar

from sitegen.identity.files import file_stem
from sitegen.ingest.formats.headings import setting_names
from sitegen.ingest.formats.row import Row
from sitegen.ingest.log_text import publishable_text
from sitegen.ingest.messages.diagnose import INCOMPLETE_HINT, make_hint
from sitegen.ingest.messages.memory import Allocation, allocations_of
from sitegen.ingest.naming.describe import Describer
from sitegen.ingest.naming.labels import Labels, Naming
from sitegen.ingest.naming.model_names import file_of_failure
from sitegen.ingest.naming.quants import quant_in_name
from sitegen.ingest.plan import completed_rows, failed_step, with_joined_overrides
from sitegen.ingest.run import Ending, Run
from sitegen.ingest.tools.piece import Refusal
from sitegen.privacy.redact import redact
from sitegen.records import LLAMA_BENCH, Failure, Findings, Log, Notice, Origin, Result, Skipped, Test, marked

_Record = TypeVar("_Record", Result, Failure)


def interpret(run: Run, labels: Labels, naming: Naming) -> Findings:
    """Return the results, failures, warnings and publishable text of one run."""
    origin = Origin(
        source=naming.source,
        file=run.file,
        run_line=run.line,
        machine=labels.machine,
        campaign=labels.campaign,
        experiment=labels.experiment,
        job=labels.job,
        heading=run.above.heading,
        hardware=run.above.hardware,
        title=run.above.title,
        gpus=labels.tags.gpus,
        tool=run.tool,
    )
    if run.command:
        run = run._replace(command=with_joined_overrides(run, run.command))
        run = run._replace(rows=tuple(completed_rows(run)))
    describer = Describer(run, labels)
    results = _results(run, origin, describer)
    other_files = tuple((naming.source, *place) for place in run.other_files)
    found = Findings(
        results=results,
        failures=_failures(run, origin, describer),
        warnings=_warnings(run, origin, results),
        logs=[Log(origin.run, publishable_text(run), other_files)],
    )
    return _without_nameless(found) if results and results[0].model.name is None else found


def _results(run: Run, origin: Origin, describer: Describer) -> list[Result]:
    repetitions, inferred = run.command and run.command.repetitions, _inferred(run, describer.labels)
    results = []
    for row in run.rows:
        model, backend, setup = describer.row(row.facts)
        result = Result(
            origin=origin,
            line=row.line,
            model=model,
            backend=backend,
            setup=setup,
            test=row.facts.test,
            tps=row.tps,
            stddev=row.stddev,
            repetitions=row.repetitions or repetitions,
            time=row.time,
            format=row.facts.format,
            inferred=inferred,
            measurements=row.measurements,
            added=row.facts.added,
            tool_label=row.label,
        )
        results.append(result)
    if run.tool != LLAMA_BENCH:
        return list(map(_named_for_file, results))
    if run.memory:
        return list(map(_with_memory, results, allocations_of(run.memory, [row.facts for row in run.rows])))
    return results


def _failures(run: Run, origin: Origin, describer: Describer) -> list[Failure]:
    failures = [_refused(line, refusal, origin, describer) for line, refusal in run.refusals]
    is_whole = run.is_finished and run.rows and not run.errors and not run.cut
    if not is_whole and (failure := _failure(run, origin, describer)):
        failures.append(_with_memory(failure, run.memory and run.memory.refused))
    return failures


def _warnings(run: Run, origin: Origin, results: list[Result]) -> list[Notice]:
    """Where both streams have the rows, one of them gives the warnings."""
    if run.is_reported_elsewhere and run.rows_elsewhere:
        return []
    texts = dict.fromkeys(warning for result in results for warning in result.setup.warnings)
    return [Notice(text, *origin.run) for text in texts]


def _named_for_file(record: _Record) -> _Record:
    """Other tools may name no model. The file's whole path then stands in, so that two files are never one model."""
    if record.model.name:
        return record
    name = file_stem(record.origin.file).strip("/") or record.origin.file
    model = record.model._replace(name=name, quant=quant_in_name(name))
    return record._replace(model=model, inferred=marked(record.inferred, "model", True))


def _with_memory(record: _Record, allocation: Allocation | None) -> _Record:
    if not allocation:
        return record
    model = record.model._replace(trained_context=allocation.trained_context)
    return record._replace(model=model, measurements=allocation.measurements)


def _inferred(run: Run, labels: Labels) -> tuple[str, ...]:
    return tuple(sorted(run.inferred - {"model"} if labels.model else run.inferred)) if run.inferred else ()


def _without_nameless(found: Findings) -> Findings:
    reason = "looks like a result, but nothing names its model; table skipped. Add a model column, or the command."
    first = found.results[0]
    named = [result for result in found.results if result.model.name is not None]
    lost = Findings.lost(Skipped(*first.origin.file_key, first.line, reason))
    return Findings.join([found._replace(results=named), lost])


def _failure(run: Run, origin: Origin, describer: Describer) -> Failure | None:
    rows, labels = describer.rows, describer.labels
    ending = run.ending or _ending(run, rows)
    if ending is None:
        return None
    line, kind, message, hint = ending
    path, (asked, swept_depth) = file_of_failure(run, rows), failed_step(run)
    model, backend, setup = describer.unmeasured(path, _failed_backend(run), asked)
    if rows:
        measured, backend, setup = describer.row(rows[-1].facts)
        is_next_model = path and not labels.model and path != describer.model_file(rows[-1].facts)
        model = model if is_next_model else measured
    settings = dict(labels.tags.settings) | dict(asked)
    unread = run.columns and tuple(name for name in setting_names(run.columns) if name not in settings)
    setup = setup._replace(settings=tuple(sorted(settings.items())), unread_columns=unread)
    if run.tool not in (LLAMA_BENCH, ""):
        return _failure_of_tool(run, Failure(origin, line, model, backend, setup, None, kind, message, hint, None))
    planned = run.command.planned if run.command else None
    if planned and any(row.facts.test not in planned for row in rows):
        planned = None
    depth = _failed_depth(labels, planned, rows) if swept_depth is None else swept_depth
    return Failure(origin, line, model, backend, setup, depth, kind, message, hint, planned, _inferred(run, labels))


def _failure_of_tool(run: Run, failure: Failure) -> Failure:
    """A run with rows failed on their model and settings."""
    if run.rows:
        failure = failure._replace(setup=failure.setup._replace(settings=run.rows[-1].facts.settings))
        return _named_for_file(failure)
    return failure


def _refused(line: int, refusal: Refusal, origin: Origin, describer: Describer) -> Failure:
    model, backend, setup = describer.unmeasured(refusal.model, None, ())
    failure = Failure(
        origin, line, model, backend, setup, None, refusal.kind, redact(refusal.message), refusal.hint, None
    )
    if not refusal.tests:
        return failure
    last = refusal.tests[-1]
    return failure._replace(planned=refusal.tests, depth=last.depth, concurrency=last.concurrency)


def _ending(run: Run, rows: Sequence[Row]) -> Ending | None:
    if run.is_reported_elsewhere or (run.has_unreadable_rows and not run.errors and not run.cut):
        return None
    if run.errors and (run.has_died or not run.is_finished or not rows):
        line, symptom = min(run.errors, key=lambda error: error.symptom.rank)
        return Ending(line, symptom.pattern.kind, symptom.message, make_hint(symptom, run.devices.values()))
    if run.cut:
        return Ending(run.cut.line, "incomplete", run.cut.reason, INCOMPLETE_HINT)
    if rows or run.refusals:
        return None
    if run.opened:
        return Ending(max(run.opened.values()), "incomplete", "the table has no rows", INCOMPLETE_HINT)
    return Ending(run.line, "incomplete", "no results follow the device banner", INCOMPLETE_HINT)


def _failed_depth(labels: Labels, planned: tuple[Test, ...] | None, rows: Sequence[Row]) -> int | None:
    if labels.tags.depth is not None:
        return labels.tags.depth
    if not planned:
        # A name that states the model would state a depth too. Any other name says nothing.
        return 0 if labels.model and not rows else None
    done = {row.facts.test for row in rows}
    pending = [test.depth for test in planned if test not in done]
    if pending:
        return pending[0]
    return planned[0].depth if planned[0].depth == planned[-1].depth else None


def _failed_backend(run: Run) -> str | None:
    """Return the backend that an error names, else those of the banner. ROCm builds also say "CUDA error"."""
    announced = run.banners.keys() | {backend for backend, _ in run.devices}
    if "ROCm" in announced and "CUDA" not in run.banners:
        announced.discard("CUDA")
    named = next((symptom.backend for _, symptom in run.errors if symptom.backend), None)
    if named == "CUDA" and "ROCm" in announced:
        return "ROCm"
    return named or ",".join(sorted(announced)) or None
