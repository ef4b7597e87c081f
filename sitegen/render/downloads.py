"""The dataset files that every site offers under fixed names."""

import zlib
from collections.abc import Iterable, Iterator

from sitegen.export.writers import csv_chunks, json_chunks
from sitegen.records import Findings

GZIP_PAST_BYTES = 50_000_000

_GZIP = 31  # zlib then writes a gzip header with no time in it, so builds stay identical


def download_files(records: Findings) -> Iterator[tuple[str, bytes]]:
    yield _packed("results.json", json_chunks(publishable(records)))
    yield _packed("results.csv", csv_chunks(records))


def publishable(records: Findings) -> Findings:
    """A file that merely lies beside the logs is nobody's business, and nor is its name."""
    if all(skipped.lost for skipped in records.skipped):
        return records
    logs = {record.origin.file_key for own in (records.results, records.failures) for record in own}
    return records._replace(skipped=[s for s in records.skipped if s.lost or (s.source, s.file) in logs])


def _packed(name: str, chunks: Iterable[str]) -> tuple[str, bytes]:
    """Gzip the text as it is made, so that a large file is never in memory whole, and unpack a small one again."""
    packer = zlib.compressobj(level=1, wbits=_GZIP)
    pieces, size = [], 0
    for chunk in map(str.encode, chunks):
        pieces.append(packer.compress(chunk))
        size += len(chunk)
    packed = b"".join([*pieces, packer.flush()])
    return (f"{name}.gz", packed) if size > GZIP_PAST_BYTES else (name, zlib.decompress(packed, _GZIP))
