"""Read the files of one stem into findings. One bad file never stops the others."""

import os
from collections.abc import Sequence

from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.interpret import interpret
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.runs.companions import join_companions
from sitegen.ingest.runs.run import Run
from sitegen.ingest.runs.run_builder import Remark
from sitegen.ingest.runs.splitter import split_runs
from sitegen.ingest.saved import is_dataset_text
from sitegen.ingest.text.decode import decode, is_archive, is_binary
from sitegen.records import Findings, Notice, Skipped
from sitegen.sources.discover import LINK_OUTSIDE, LINK_UNREAD, File

MAX_FILE_BYTES = 64 * 2**20
HEAD_BYTES = 8192

_MOST_REMARKS = 200

_Split = tuple[list[Run], list[Remark]]


def read_group(files: Sequence[File], naming: Naming, findings: Findings) -> None:
    texts = []
    for file in files:
        try:
            data = _load(file, naming, findings)
        except (OSError, UnreadableError) as error:
            findings.lose(unread_file(naming, file.name, error))
        else:
            if data is not None:
                texts.append((file.name, decode(data)))
    read_texts(texts, naming, findings)


def read_texts(texts: Sequence[tuple[str, str]], naming: Naming, findings: Findings) -> None:
    """Read (file name, decoded text) pairs that share a stem."""
    labelled = [(name, label_file(name, naming), text) for name, text in texts]
    splits = [_split(text) for _, text in texts]
    has_run = len(splits) > 1 and any(run.is_llama_bench for candidates, _ in splits for run in candidates)
    runs = [
        _find_runs(name, text, split, naming, findings, is_expected=has_run or bool(labels.model and labels.backend))
        for (name, labels, text), split in zip(labelled, splits, strict=True)
    ]
    if len(runs) > 1:
        join_companions(runs)
    for (name, labels, _), found in zip(labelled, runs, strict=True):
        for run in found:
            interpret(run, name, labels, naming, findings)
        if found and labels.misses_pattern and not any(run.is_explained for run in found):
            message = f"the path does not match the pattern {naming.pattern!r}, so its names come from the log."
            findings.warnings.append(Notice(f"{message} Change the pattern, or exclude the file.", naming.source, name))


def unread_file(naming: Naming, name: str, error: OSError | UnreadableError) -> Skipped:
    reason = f"cannot be read: {error.strerror}. Check the file." if isinstance(error, OSError) else str(error)
    return Skipped(naming.source, name, None, reason)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one log. Split it by run.")


def _load(file: File, naming: Naming, findings: Findings) -> bytes | None:
    """Return a text file's bytes. Of any other file, only the start is read."""
    if file.problem in (LINK_OUTSIDE, LINK_UNREAD):
        findings.skipped.append(Skipped(naming.source, file.name, None, str(file.problem)))
        return None
    if file.problem:
        raise UnreadableError(file.problem)
    with open(file.path, "rb", buffering=0) as stream:
        head = stream.read(HEAD_BYTES)
        if is_archive(head):
            reason = "an archive or a spreadsheet. If it holds logs, unpack it or save it as CSV."
        elif is_binary(head):
            reason = "a binary file, not a log." if file.is_named else ""
        else:
            more = stream.read(HEAD_BYTES)  # most logs end here, and readall() costs two more system calls
            if not more:
                return head
            check_size(os.fstat(stream.fileno()).st_size)
            return head + more + stream.readall()
    if reason:
        findings.skipped.append(Skipped(naming.source, file.name, None, reason))
    return None


def _split(text: str) -> _Split:
    if is_dataset_text(text):
        return [], [Remark(None, "an exported dataset. To read it, name the file itself as a PATH.", is_loss=False)]
    return split_runs(text)


def _find_runs(
    name: str, text: str, split: _Split, naming: Naming, findings: Findings, *, is_expected: bool
) -> list[Run]:
    candidates, remarks = split
    runs = [run for run in candidates if run.is_llama_bench]
    if not runs and is_expected:
        # A run can die before it prints anything of its own. Its file name, or its other stream, says that it was one.
        runs = [run for run in candidates if run.errors and not run.is_foreign]
    for remark in remarks[:_MOST_REMARKS]:
        (findings.lose if remark.is_loss else findings.skipped.append)(Skipped(naming.source, name, *remark[:2]))
    if len(remarks) > _MOST_REMARKS:
        reason = f"{len(remarks) - _MOST_REMARKS} more lines from here on could not be read. Check the whole file."
        findings.lose(Skipped(naming.source, name, remarks[_MOST_REMARKS].line, reason))
    if not runs and not remarks:
        reason = "no llama-bench output in it." if text.strip() else "the file is empty."
        findings.skipped.append(Skipped(naming.source, name, None, reason))
    return runs
