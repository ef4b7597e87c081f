"""Read the files of one stem into findings. One bad file never stops the others."""

import os
from collections.abc import Iterator, Sequence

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


def read_group(files: Sequence[File], naming: Naming) -> Findings:
    texts, unread = [], []
    for file in files:
        try:
            data = _load(file)
        except (OSError, UnreadableError) as error:
            unread.append(unread_file(naming, file.name, error))
        else:
            if isinstance(data, bytes):
                texts.append((file.name, decode(data)))
            elif data:
                unread.append(Findings(skipped=[Skipped(naming.source, file.name, None, data)]))
    return Findings.join([*unread, read_texts(texts, naming)]) if unread else read_texts(texts, naming)


def read_texts(texts: Sequence[tuple[str, str]], naming: Naming) -> Findings:
    """Read (file name, decoded text) pairs that share a stem."""
    files = [(name, label_file(name, naming), text, *_split(text)) for name, text in texts]
    has_run = len(files) > 1 and any(run.is_llama_bench for *_, candidates, _ in files for run in candidates)
    runs = [_runs(found, has_run or bool(labels.model and labels.backend)) for _, labels, _, found, _ in files]
    if len(runs) > 1:
        join_companions(runs)
    parts: list[Findings] = []
    for (name, labels, text, _, remarks), found in zip(files, runs, strict=True):
        if remarks or not found:
            parts += _passed_over(naming.source, name, text, remarks)
        parts += [interpret(run, name, labels, naming) for run in found]
        if found and labels.misses_pattern and not any(run.is_explained for run in found):
            message = f"the path does not match the pattern {naming.pattern!r}, so its names come from the log."
            parts.append(
                Findings(warnings=[Notice(f"{message} Change the pattern, or exclude the file.", naming.source, name)])
            )
    return Findings.join(parts)


def unread_file(naming: Naming, name: str, error: OSError | UnreadableError) -> Findings:
    reason = f"cannot be read: {error.strerror}. Check the file." if isinstance(error, OSError) else str(error)
    return Findings.lost(Skipped(naming.source, name, None, reason))


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one log. Split it by run.")


def _load(file: File) -> bytes | str:
    """Return a text file's bytes, or why it is passed over. Of any other file, only the start is read."""
    if file.problem in (LINK_OUTSIDE, LINK_UNREAD):
        return str(file.problem)
    if file.problem:
        raise UnreadableError(file.problem)
    with open(file.path, "rb", buffering=0) as stream:
        head = stream.read(HEAD_BYTES)
        if is_archive(head):
            return "an archive or a spreadsheet. If it holds logs, unpack it or save it as CSV."
        if is_binary(head):
            return "a binary file, not a log." if file.is_named else ""
        if len(head) < HEAD_BYTES:  # most logs end here, and readall() costs three more system calls
            return head
        check_size(os.fstat(stream.fileno()).st_size)
        return head + stream.readall()


def _split(text: str) -> tuple[list[Run], list[Remark]]:
    if is_dataset_text(text):
        return [], [Remark(None, "an exported dataset. To read it, name the file itself as a PATH.", is_loss=False)]
    return split_runs(text)


def _runs(candidates: list[Run], is_expected: bool) -> list[Run]:
    runs = [run for run in candidates if run.is_llama_bench]
    # A run can die before it prints anything of its own. Its file name, or its other stream, says that it was one.
    return runs or [run for run in candidates if is_expected and run.errors and not run.is_foreign]


def _passed_over(source: str, name: str, text: str, remarks: list[Remark]) -> Iterator[Findings]:
    if len(remarks) > _MOST_REMARKS:
        reason = f"{len(remarks) - _MOST_REMARKS} more lines from here on could not be read. Check the whole file."
        remarks = [*remarks[:_MOST_REMARKS], Remark(remarks[_MOST_REMARKS].line, reason, is_loss=True)]
    nothing = Remark(None, "no llama-bench output in it." if text.strip() else "the file is empty.", is_loss=False)
    for line, reason, is_loss in remarks or [nothing]:
        skipped = Skipped(source, name, line, reason)
        yield Findings.lost(skipped) if is_loss else Findings(skipped=[skipped])
