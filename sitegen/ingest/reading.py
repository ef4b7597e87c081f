"""The texts of files that may be pieces of one run, into findings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sitegen.identity.files import file_stem
from sitegen.ingest.blocks import Remark
from sitegen.ingest.evidence import (
    LogFile,
    Outcome,
    Suspect,
    is_shown_by_file,
    is_suspect,
    nothing_in,
    proven_runs,
    tool_placeholder,
    unproven_runs,
    with_unstarted_run,
)
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.interpret import interpret
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.parse import ParsedText, parse_text
from sitegen.ingest.run import Run
from sitegen.ingest.stored.dataset import is_dataset_text
from sitegen.ingest.stored.job_logs import read_job
from sitegen.ingest.stored.job_record import RECORD_ENDING, STDERR_ENDING, STDOUT_ENDINGS, is_record, parse_record
from sitegen.ingest.streams import as_notes, joined_streams
from sitegen.privacy.findings import without_names
from sitegen.privacy.names import Names, local_names, names_in
from sitegen.records import Findings, Notice, Skipped

_MOST_REMARKS = 200
_NO_EVIDENCE = "a device banner or an error, but no sign of llama-bench, such as its command or its table header."


def read_texts(texts: Sequence[tuple[str, str]], naming: Naming) -> list[Outcome]:
    """Return what (file name, decoded text) pairs hold: those of one stem, or of a folder that may hold one run."""
    records = [name for name, text in texts if is_record(name, text)]
    parts = _read_jobs(records, dict(texts), naming) if records else _read_logs(texts, naming)
    names = {**local_names(), **names_in("\n".join(text for _, text in texts))}
    return [_without_names(part, names) for part in parts] if names else parts


def _without_names(part: Outcome, names: Names) -> Outcome:
    if isinstance(part, Suspect):
        return part._replace(as_failure=without_names(part.as_failure, names))
    return without_names(part, names)


def _read_jobs(records: list[str], texts: dict[str, str], naming: Naming) -> list[Outcome]:
    parts = []
    for name in records:
        stem = name.removesuffix(RECORD_ENDING)
        try:
            parts.append(read_job(parse_record(texts[name]), stem, texts, naming))
        except UnreadableError as error:
            parts.append(Findings.lost(Skipped(naming.source, name, None, str(error))))
        else:
            for ending in (STDERR_ENDING, *STDOUT_ENDINGS):
                texts.pop(stem + ending, None)
        del texts[name]
    return [*parts, *_read_logs(list(texts.items()), naming)]


def _read_logs(texts: Sequence[tuple[str, str]], naming: Naming) -> list[Outcome]:
    files = [_log_file(name, text, naming) for name, text in texts]
    return [part for group in _files_by_run(files) for part in _read_run(group, naming)]


def _log_file(name: str, text: str, naming: Naming) -> LogFile:
    parsed = _parse(name, text)
    return LogFile(name, text, label_file(name, naming), parsed, proven_runs(name, parsed))


def _parse(name: str, text: str) -> ParsedText:
    if is_dataset_text(text):
        reason = "an exported dataset. To read it, name the file itself as a PATH."
        return ParsedText([], [Remark(None, reason, is_loss=False)])
    return parse_text(text, name)


def _files_by_run(files: list[LogFile]) -> list[list[LogFile]]:
    """Return the files as one group, or by stem if several stems hold output."""
    if len(files) == 1:
        return [files]
    stems = defaultdict(list)
    for file in files:
        stems[file_stem(file.name)].append(file)
    with_output = {file_stem(file.name) for file in files if any(run.has_output for run in file.parsed.runs)}
    return list(stems.values()) if len(with_output) > 1 else [files]


def _read_run(files: Sequence[LogFile], naming: Naming) -> Iterator[Outcome]:
    if len(files) > 1:
        files = _joined(files)
    if not any(file.runs or unproven_runs(file) for file in files):
        files = with_unstarted_run(files)
    for file in files:
        yield from _read_file(file, naming)


def _joined(files: Sequence[LogFile]) -> Sequence[LogFile]:
    """Beside a run, a banner, an error or a command is a piece of it."""
    has_command = any(run.command and not run.is_foreign for file in files for run in file.parsed.runs)
    if not has_command and not any(file.runs for file in files):
        return files
    streams = [
        file.runs
        if any(run.has_output for run in file.runs)
        else list(filter(_may_be_piece, as_notes(file.parsed.runs)))
        for file in files
    ]
    return [
        file._replace(runs=[run for run in runs if run.is_proven or run.other_files])
        for file, runs in zip(files, joined_streams(streams), strict=True)
    ]


def _may_be_piece(run: Run) -> bool:
    return not run.is_foreign and bool(run.errors or run.has_banner or run.command or run.memory or run.loaded_files)


def _read_file(file: LogFile, naming: Naming) -> Iterator[Outcome]:
    runs, suspects, remarks = list(file.runs), [], list(file.parsed.remarks)
    for run in unproven_runs(file):
        if is_shown_by_file(run, file):
            runs.append(run)
        elif is_suspect(run, file):
            suspects.append(run)
        else:
            remarks.append(Remark(run.line, _NO_EVIDENCE, is_loss=False))
    for run in map(_with_tool_placeholder, runs):
        yield interpret(run, file.labels, naming)
    for run in map(_with_tool_placeholder, suspects):
        yield Suspect(interpret(run, file.labels, naming), Skipped(naming.source, file.name, run.line, _NO_EVIDENCE))
    if not (runs or suspects or remarks):
        remarks.append(Remark(None, nothing_in(is_empty=not file.text.strip()), is_loss=False))
    if remarks:
        yield from _passed_over(naming.source, file.name, remarks)
    if file.labels.misses_pattern and runs and not any(run.is_reported_elsewhere for run in runs):
        message = f"the path does not match the pattern {naming.pattern!r}, so its names come from the log."
        advice = "Change the pattern, or exclude the file."
        yield Findings(warnings=[Notice(f"{message} {advice}", naming.source, file.name)])


def _with_tool_placeholder(run: Run) -> Run:
    return run if run.is_proven or run.other_files else run._replace(tool=tool_placeholder(run))


def _passed_over(source: str, name: str, remarks: list[Remark]) -> Iterator[Findings]:
    if len(remarks) > _MOST_REMARKS:
        reason = f"{len(remarks) - _MOST_REMARKS} more lines from here on could not be read. Check the whole file."
        is_loss = any(remark.is_loss for remark in remarks[_MOST_REMARKS:])
        remarks = [*remarks[:_MOST_REMARKS], Remark(remarks[_MOST_REMARKS].line, reason, is_loss)]
    for remark in remarks:
        skipped = Skipped(source, name, remark.line, remark.reason)
        yield Findings.lost(skipped) if remark.is_loss else Findings(skipped=[skipped])
