"""Read the files of one run into findings. One bad file never stops the others."""

import os
from collections.abc import Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO

from sitegen.ingest.evidence import Outcome, nothing_in
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.own_records import MismatchError, is_own_file
from sitegen.ingest.own_results import read_own_file, read_own_table
from sitegen.ingest.own_tables import hand_tables, is_markdown, without_tables
from sitegen.ingest.parse import parse_text
from sitegen.ingest.reading import read_texts
from sitegen.ingest.stored.dataset import MAX_DATASET_BYTES, may_be_dataset, read_dataset
from sitegen.ingest.stored.job_record import RECORD_ENDING
from sitegen.ingest.text.decode import decode, is_archive, is_binary
from sitegen.records import FieldMap, Findings, Skipped
from sitegen.sources.discover import LINK_OUTSIDE, LINK_UNREAD, File
from sitegen.sources.markers import may_be_stderr, may_hold_run

MAX_FILE_BYTES = 64 * 2**20
HEAD_BYTES = 8192
_CHUNK_BYTES = 2**22
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def read_group(files: Sequence[File], naming: Naming) -> list[Outcome]:
    """Return what the files hold. They are parsed only if their bytes or their names show that they may be a run."""
    contents, unread = _load_all(files, naming)
    if field_map := naming.rules.field_map:
        for name in [name for name in contents if is_own_file(name)]:
            unread.append(_read_own(name, contents.pop(name), naming, field_map))
        for name in [name for name in contents if is_markdown(name)]:
            found, rest = _read_tables(name, decode(contents[name]), naming, field_map)
            if found:
                unread += found
                contents[name] = rest.encode()
                if not any(run.rows or run.errors for run in parse_text(rest, name).runs):
                    del contents[name]
    marked = {name for name, data in contents.items() if _is_marked(name, data)}
    is_run = bool(marked) or any(label_file(name, naming).names_run for name in contents)
    texts = []
    for name, data in contents.items():
        if name in marked or (is_run and may_be_stderr(data)):
            texts.append((name, decode(data)))
        else:
            unread.append(_passed_over(naming, name, nothing_in(is_empty=not data or data.isspace())))
    return [*unread, *read_texts(texts, naming)] if texts else [*unread]


def _read_own(name: str, data: bytes, naming: Naming, field_map: FieldMap) -> Findings:
    if not data.strip():
        return _passed_over(naming, name, nothing_in(is_empty=True))
    try:
        return read_own_file(name, decode(data), naming, field_map)
    except MismatchError as error:
        return _mismatch(naming, name, None, error)


def _read_tables(name: str, text: str, naming: Naming, field_map: FieldMap) -> tuple[list[Findings], str]:
    """Return what the tables with a named column of speeds hold, and the rest of the text, which may hold logs."""
    speeds = [str(column) for key, column in field_map.fields.items() if key.endswith("_tps")]
    tables = [table for table in hand_tables(text) if len(table.lacks(speeds)) < len(speeds)]
    found = [
        _mismatch(naming, name, table.line, MismatchError(f"column {missing[0]!r}", table.columns))
        if (missing := table.lacks(field_map.names))
        else read_own_table(name, table, naming, field_map)
        for table in tables
    ]
    return found, without_tables(text, [table for table in tables if not table.lacks(field_map.names)])


def _mismatch(naming: Naming, name: str, line: int | None, error: MismatchError) -> Findings:
    reason = f"{error} Mend the source's `records` or `fields`, or exclude the file."
    lost = Findings.lost(Skipped(naming.source, name, line, reason))
    return lost._replace(warnings=[warning._replace(is_about_fields=True) for warning in lost.warnings])


def read_stream(stream: IO[bytes], name: str, naming: Naming) -> list[Outcome]:
    """Return what a pipe holds. A long one waits on the disk until its size is known."""
    chunk = stream.read(HEAD_BYTES)
    is_dataset = may_be_dataset(chunk)
    limit = MAX_DATASET_BYTES if is_dataset else MAX_FILE_BYTES
    with SpooledTemporaryFile(MAX_FILE_BYTES) as copy:
        while chunk and copy.tell() <= limit:
            copy.write(chunk)
            chunk = stream.read(_CHUNK_BYTES)
        size = copy.tell()
        if is_dataset and (saved := read_dataset(copy, name, naming)):
            return [saved]
        _check_size(size)
        copy.seek(0)
        return read_texts([(name, decode(copy.read()))], naming)


def unread_file(naming: Naming, name: str, error: OSError | UnreadableError) -> Findings:
    reason = f"cannot be read: {error.strerror}. Check the file." if isinstance(error, OSError) else str(error)
    return Findings.lost(Skipped(naming.source, name, None, reason))


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB for one log. Split it by run.")


def _is_marked(name: str, data: bytes) -> bool:
    return name.endswith(RECORD_ENDING) or may_hold_run(data) or may_be_dataset(data[:HEAD_BYTES])


def _passed_over(naming: Naming, name: str, reason: str) -> Findings:
    return Findings(skipped=[Skipped(naming.source, name, None, reason)])


def _load_all(files: Sequence[File], naming: Naming) -> tuple[dict[str, bytes], list[Findings]]:
    """Return the bytes of the text files by name, and what there is to say about the other files."""
    contents, unread = {}, []
    for file in files:
        try:
            data = _load(
                file, is_wanted=bool(naming.rules.field_map) and (is_own_file(file.name) or is_markdown(file.name))
            )
        except (OSError, UnreadableError) as error:
            unread.append(unread_file(naming, file.name, error))
            continue
        if isinstance(data, bytes):
            contents[file.name] = data
        elif data:
            unread.append(_passed_over(naming, file.name, data))
    return contents, unread


def _load(file: File, *, is_wanted: bool) -> bytes | str:
    """Return a text file's bytes, or why it is passed over. Of any other file, only the start is read."""
    if file.problem in (LINK_OUTSIDE, LINK_UNREAD):
        return str(file.problem)
    if file.problem:
        raise UnreadableError(file.problem)
    descriptor = os.open(file.path, _READ)  # open() costs half as much again, which shows with many small logs
    try:
        head = os.read(descriptor, HEAD_BYTES)
        if is_archive(head):
            return "an archive or a spreadsheet. If it holds logs, unpack it or save it as CSV."
        if is_binary(head):
            return "a binary file, not a log." if file.is_named else ""
        if is_wanted:
            _check_size(os.fstat(descriptor).st_size)
        return head if len(head) < HEAD_BYTES else _load_rest(descriptor, head)
    finally:
        os.close(descriptor)


def _load_rest(descriptor: int, head: bytes) -> bytes | str:
    """A file past the limit is a loss only if it may hold a run, which is found out in small steps."""
    size = os.fstat(descriptor).st_size
    with open(descriptor, "rb", closefd=False) as rest:
        if size <= MAX_FILE_BYTES:
            return head + rest.read()
        rest.seek(0)
        if any(map(may_hold_run, iter(partial(rest.read, _CHUNK_BYTES), b""))):
            _check_size(size)
    return nothing_in(is_empty=False)
