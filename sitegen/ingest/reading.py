"""The texts of files that may be pieces of one run, into findings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sitegen.identity.files import file_stem
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.interpret import interpret
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.runs.companions import as_notes, join_companions
from sitegen.ingest.runs.run import Run
from sitegen.ingest.runs.run_builder import Remark
from sitegen.ingest.runs.splitter import Split, split_runs
from sitegen.ingest.stored.dataset import is_dataset_text
from sitegen.ingest.stored.job_logs import read_job
from sitegen.ingest.stored.job_record import RECORD_ENDING, STDERR_ENDING, STDOUT_ENDINGS, is_record, parse_record
from sitegen.ingest.text.redact import redact
from sitegen.records import NO_EVIDENCE, Findings, Notice, Skipped

_MOST_REMARKS = 200
_TITLE = re.compile(r"\s*+(?:---\n.{0,2000}?\n---\s*+|<!--.{0,2000}?-->\s*+)?# +([^\n]{1,200})", re.DOTALL)

_File = tuple[str, str, Split]  # name, text, runs


def read_texts(texts: Sequence[tuple[str, str]], naming: Naming) -> Findings:
    """Read (file name, decoded text) pairs: those of one stem, or of a folder that may hold one run."""
    records = [name for name, text in texts if is_record(name, text)]
    return _read_jobs(records, dict(texts), naming) if records else _read_logs(texts, naming)


def _read_jobs(records: list[str], texts: dict[str, str], naming: Naming) -> Findings:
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
    return Findings.join([*parts, _read_logs(list(texts.items()), naming)])


def _read_logs(texts: Sequence[tuple[str, str]], naming: Naming) -> Findings:
    files = [(name, text, _split(name, text)) for name, text in texts]
    groups = [files]
    if len(files) > 1:
        stems = defaultdict(list)
        for file in files:
            stems[file_stem(file[0])].append(file)
        with_output = {file_stem(name) for name, _, split in files if any(run.has_output for run in split.runs)}
        groups = list(stems.values()) if len(with_output) > 1 else groups
    return Findings.join([part for group in groups for part in _read_run(group, naming)])


def _split(name: str, text: str) -> Split:
    if is_dataset_text(text):
        return Split(
            [], [Remark(None, "an exported dataset. To read it, name the file itself as a PATH.", is_loss=False)]
        )
    split = split_runs(text)
    for run in split.runs:
        run.file = name
    return split


def _read_run(files: list[_File], naming: Naming) -> Iterator[Findings]:
    proven = [[run for run in split.runs if run.is_llama_bench] for *_, split in files]
    runs = proven
    if len(files) > 1:
        has_run = any(proven) or any(run.command and not run.is_foreign for *_, s in files for run in s.runs)
        runs = [_pieces(split, own) if has_run else own for (*_, split), own in zip(files, proven, strict=True)]
        join_companions(runs)
    for (name, text, split), found in zip(files, runs, strict=True):
        labels = label_file(name, naming)
        found = [run for run in found if run.is_llama_bench or run.companions] if len(files) > 1 else found
        parts = [interpret(run, labels, naming) for run in found]
        yield from parts
        remarks = split.remarks
        if len(found) < len(split.runs):
            kept = {run.line for run in found}
            others = [r for r in split.runs if r.line not in kept and not r.is_foreign and (r.errors or r.has_banner)]
            others = [run for run in others if (run.errors and run.has_banner) or not found]
            is_named = bool(labels.model and labels.backend)
            if is_named or not (split.has_other_text or (found and any(run.follows_prompt for run in others))):
                # A run can die before it prints anything of its own. Its file can say that it was one.
                parts = [interpret(run, labels, naming) for run in others]
                is_sure = is_named or found
                yield from (p if is_sure else p._replace(failures=(), suspects=p.failures) for p in parts)
                found = found + others
            else:
                remarks = remarks + [Remark(run.line, NO_EVIDENCE, is_loss=False) for run in others]
        if remarks or not found:
            yield from _passed_over(naming.source, name, text, remarks)
        if found and labels.misses_pattern and not any(run.is_explained for run in found):
            message = f"the path does not match the pattern {naming.pattern!r}, so its names come from the log."
            yield Findings(
                warnings=[Notice(f"{message} Change the pattern, or exclude the file.", naming.source, name)]
            )
        if found and name.lower().endswith((".md", ".markdown")) and (title := _TITLE.match(text)):
            yield Findings(titles=[((naming.source, name), redact(title[1].strip(" #")))])


def _pieces(split: Split, proven: list[Run]) -> list[Run]:
    """Beside a run, a banner, an error or a command is a piece of it."""
    if any(run.has_output for run in proven):
        return proven
    return [run for run in as_notes(split.runs) if not run.is_foreign and (run.errors or run.has_banner or run.command)]


def _passed_over(source: str, name: str, text: str, remarks: list[Remark]) -> Iterator[Findings]:
    if len(remarks) > _MOST_REMARKS:
        reason = f"{len(remarks) - _MOST_REMARKS} more lines from here on could not be read. Check the whole file."
        remarks = [*remarks[:_MOST_REMARKS], Remark(remarks[_MOST_REMARKS].line, reason, is_loss=True)]
    nothing = Remark(None, "no llama-bench output in it." if text.strip() else "the file is empty.", is_loss=False)
    for line, reason, is_loss in remarks or [nothing]:
        skipped = Skipped(source, name, line, reason)
        yield Findings.lost(skipped) if is_loss else Findings(skipped=[skipped])
