"""The files of one job of `sitegen run`, into findings. Its record says that they are one run, and how that ended."""

import json
import re
import shlex
from collections.abc import Mapping

from sitegen.identity.programs import program_name
from sitegen.ingest.blocks import TextLine
from sitegen.ingest.interpret import interpret
from sitegen.ingest.lines import is_chatter
from sitegen.ingest.messages.command import command_of, gpu_variables, split_options
from sitegen.ingest.messages.diagnose import make_hint, symptom_of_signal
from sitegen.ingest.messages.memory import read_memory
from sitegen.ingest.naming.labels import Labels, Naming, Tags, label_file
from sitegen.ingest.parse import parse_text
from sitegen.ingest.run import Ending, Run
from sitegen.ingest.stored.job_record import RECORD_ENDING, STDERR_ENDING, STDOUT_ENDINGS, JobRecord
from sitegen.ingest.streams import as_one_run
from sitegen.privacy.redact import SECRET, is_secret_name, redact
from sitegen.records import Failure, Findings, Job, Skipped

_UNRECORDED = ("--numa", "--prio", "--delay", "--no-warmup")  # options that change the speed and show in no output
_REMOTE = frozenset({"ssh", "adb", "kubectl", "srun"})
_PUBLISHED = ("started", "ended", "seconds", "timeout_s", "exit_status", "signal", "stopped_by", "host")
TIMED_OUT = 124  # the exit status of timeout(1)
_UNFINISHED = "the record of a job whose output is missing. `sitegen run` does that job again."


def read_job(record: JobRecord, stem: str, texts: Mapping[str, str], naming: Naming) -> Findings:
    """Return what the files of one job hold. `texts` are by file name."""
    stdout = next((stem + ending for ending in STDOUT_ENDINGS if stem + ending in texts), None)
    if stdout is None:  # it is the last file to be saved
        return Findings.lost(Skipped(naming.source, stem + RECORD_ENDING, None, _UNFINISHED))
    (output, lost), (errors, _) = (_stream(name, texts.get(name, "")) for name in (stdout, stem + STDERR_ENDING))
    command = command_of(["-d", str(record.depth), *record.args], record.model_file)
    notes = Run(stem + RECORD_ENDING, 1, _publishable(record, texts[stem + RECORD_ENDING]))
    # The table on stderr only repeats the records.
    rows = tuple(row for row in output.rows if row.facts.format != "markdown") or output.rows
    whole = as_one_run([Run(stdout, 1, command=command), output, errors])._replace(rows=rows)
    whole = whole._replace(memory=errors.memory or output.memory)
    failed_in, ending = _ending(record, whole, [errors, output], notes)
    if not ending:
        errors = errors._replace(text=tuple(line for line in errors.text if _says_something(line.text)))
    labels = _labels(record, label_file(stdout, naming))
    files = [file for file in (output, errors, notes) if file.text]
    parts = [Findings.lost(Skipped(naming.source, stdout, line, reason)) for line, reason in lost]
    for file in files:
        run = whole._replace(
            file=file.file,
            line=file.line,
            text=file.text,
            other_files=tuple((other.file, other.line) for other in files if other is not file),
            ending=ending if file.file == failed_in else None,
            is_reported_elsewhere=file.file != failed_in,
        )
        found = interpret(run, labels, naming)
        found = found._replace(failures=[_with_record(failure, record) for failure in found.failures])
        parts.append(found if file is output else found._replace(results=(), warnings=()))
    return Findings.join(parts)


def _with_record(failure: Failure, record: JobRecord) -> Failure:
    """Add what only the record knows: that time ran out, and which jobs were left out because of this failure."""
    if failure.kind == "hang" and (record.stopped_by == "timeout" or record.exit_status == TIMED_OUT):
        failure = failure._replace(measurements=(*failure.measurements, ("stopped_after_s", record.seconds)))
    if record.depths_not_tried:
        depths = ", ".join(f"{depth:,}" for depth in record.depths_not_tried)
        failure = failure._replace(hint=f"{failure.hint} So `sitegen run` did not try it deeper, at {depths}.")
    return failure


def _says_something(line: str) -> bool:
    """Say whether a line is worth publishing for a job that went well."""
    return not is_chatter(line) or "buffer size" in line


def _labels(record: JobRecord, given: Labels) -> Labels:
    return given._replace(
        model=given.model or record.model,
        backend=given.backend or record.backend,
        variant=given.variant or record.variant,
        tags=Tags(depth=record.depth),
        job=_job(record),
    )


def _stream(name: str, text: str) -> tuple[Run, list[tuple[int | None, str]]]:
    """Return all that one stream holds, and the line and reason of each result that could not be read."""
    parsed = parse_text(text, name)
    run = as_one_run(parsed.runs or [Run(name, 1)])
    run = run._replace(memory=read_memory([line.text for line in run.text if not line.is_redacted]))
    return run, [(remark.line, remark.reason) for remark in parsed.remarks if remark.is_loss]


def _ending(record: JobRecord, run: Run, streams: list[Run], notes: Run) -> tuple[str | None, Ending | None]:
    """Return the file that shows how the job failed, and how. A cause in the log says more than an exit status."""
    status = record.exit_status
    planned = run.command and run.command.planned
    is_short = "markdown" in run.opened and len(run.rows) < len(planned or ())  # a launcher may hide the status
    if run.rows and (run.is_finished or (status == 0 and not (record.stopped_by or run.has_died or is_short))):
        return None, None
    causes = [(symptom, line, stream) for stream in streams for line, symptom in stream.errors]
    if causes and (run.has_died or not record.stopped_by):
        symptom, line, stream = min(causes, key=lambda cause: cause[0].rank)
        return stream.file, Ending(
            line, symptom.pattern.kind, symptom.message, make_hint(symptom, run.devices.values())
        )
    key = '"stopped_by"' if record.stopped_by else '"exit_status"'
    line = next(line.number for line in notes.text if key in line.text)
    return notes.file, Ending(line, *_stated_ending(record))


def _stated_ending(record: JobRecord) -> tuple[str, str, str]:
    status = record.exit_status or 0
    if record.stopped_by == "timeout":
        hint = "It hung, or needs more time. Raise timeout_s or lower the depth, then use --retry-failed."
        return "hang", f"stopped at the time limit of {record.timeout_s:g} s", hint
    if status == TIMED_OUT and "timeout" in map(program_name, record.launcher):
        hint = "It hung, or needs more time. Raise that limit or lower the depth, then use --retry-failed."
        return "hang", f"stopped by the timeout in its command (exit status {status})", hint
    if record.stopped_by:
        return "crash", "stopped for printing more than a log may hold", "Read its stderr for the line that repeats."
    if symptom := symptom_of_signal(status - 128):
        return "crash", f"exit status {status} ({symptom.message})", make_hint(symptom, ())
    if status:
        return "crash", f"exit status {status}", "Its output names no known cause. Read the end of its .stderr.log."
    return "incomplete", "it ended before its results were complete", "Check that the command runs llama-bench."


def _job(record: JobRecord) -> Job:
    options = {flag: " ".join(words[1:]) or "1" for flag, words in split_options(record.args) if flag in _UNRECORDED}
    conditions = _environment(record) | {flag[2:].replace("-", "_"): value for flag, value in options.items()}
    programs = [program_name(word) for word in record.launcher]
    is_here = programs in (["llama-bench"], ["llama", "bench"])
    is_local = is_here or ("llama-bench" in programs and _REMOTE.isdisjoint(programs))  # a script may go anywhere
    return Job(
        record.identity,
        record.started,
        record.digests.launcher,
        tuple(sorted((name, value) for name, value in conditions.items() if not is_secret_name(name))),
        (record.host.cpu or "", str(record.host.memory_bytes)) if is_local else (record.digests.launcher,),
        redact(f"{record.host.os}, {record.host.memory_bytes / 2**30:.0f} GiB of memory") if is_here else None,
        record.campaign,
        record.model_version,
    )


def _environment(record: JobRecord) -> dict[str, str]:
    passed = (word.partition("=") for part in record.launcher for word in gpu_variables(part))
    return record.environment | {name: value for name, _, value in passed}


def _publishable(record: JobRecord, text: str) -> tuple[TextLine, ...]:
    """Return the record by line, without what stands before llama-bench: that names hosts, keys and mounts."""
    words = record.command[len(record.launcher) :]
    shown = {
        "environment": " ".join(
            f"{name}={SECRET}" if is_secret_name(name) else redact(f"{name}={shlex.quote(value)}")
            for name, value in _environment(record).items()
        )
        or "none configured",
        "command": redact(shlex.join(["llama-bench", *words])),
    } | {key: redact(json.dumps(value)) for key, value in record.model_dump(include={*_PUBLISHED}).items()}
    starts = {key: re.search(rf'"{key}"\s*:', text) for key in shown}
    lines = {key: text.count("\n", 0, start.start() if start else 0) + 1 for key, start in starts.items()}
    texts = {key: f'  "{key}": {" ".join(value.splitlines())} ' for key, value in shown.items()}
    return tuple(sorted(TextLine(lines[key], text, is_redacted=True) for key, text in texts.items()))
