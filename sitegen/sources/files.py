"""Read the files of one run into findings. One bad file never stops the others."""

import os
from collections.abc import Sequence

from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.naming.labels import Naming
from sitegen.ingest.reading import read_texts
from sitegen.ingest.text.decode import decode, is_archive, is_binary
from sitegen.records import Findings, Skipped
from sitegen.sources.discover import LINK_OUTSIDE, LINK_UNREAD, File

MAX_FILE_BYTES = 64 * 2**20
HEAD_BYTES = 8192
_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)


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
    descriptor = os.open(file.path, _READ)  # open() costs half as much again, which shows with many small logs
    try:
        head = os.read(descriptor, HEAD_BYTES)
        if is_archive(head):
            return "an archive or a spreadsheet. If it holds logs, unpack it or save it as CSV."
        if is_binary(head):
            return "a binary file, not a log." if file.is_named else ""
        if len(head) < HEAD_BYTES:
            return head
        check_size(os.fstat(descriptor).st_size)
        with open(descriptor, "rb", closefd=False) as rest:
            return head + rest.read()
    finally:
        os.close(descriptor)
