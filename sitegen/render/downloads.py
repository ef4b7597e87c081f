"""The dataset files that every site offers under fixed names."""

import zlib
from collections.abc import Iterable

from sitegen.export.writers import csv_chunks, json_chunks
from sitegen.records import Findings, distinct

GZIP_PAST_BYTES = 50_000_000

_GZIP = 31  # zlib then writes a gzip header with no time in it, so builds stay identical


def json_download(records: Findings) -> tuple[str, bytes]:
    return _packed("results.json", json_chunks(publishable(records)))


def csv_download(records: Findings) -> tuple[str, bytes]:
    return _packed("results.csv", csv_chunks(records))


def publishable(records: Findings) -> Findings:
    """Return the records without the names of files that merely lie beside the logs, which are nobody's business."""
    if all(skipped.lost for skipped in records.skipped):
        return records
    logs = distinct(records.results, "origin.file_key") | distinct(records.failures, "origin.file_key")
    kept = [skipped for skipped in records.skipped if skipped.lost or (skipped.source, skipped.file) in logs]
    return records._replace(skipped=kept)


def _packed(name: str, chunks: Iterable[str]) -> tuple[str, bytes]:
    """Gzip the text as it is made, so that a large file is never in memory whole, and unpack a small one again."""
    packer = zlib.compressobj(level=1, wbits=_GZIP)
    pieces, size = [], 0
    for chunk in map(str.encode, chunks):
        pieces.append(packer.compress(chunk))
        size += len(chunk)
    packed = b"".join([*pieces, packer.flush()])
    return (f"{name}.gz", packed) if size > GZIP_PAST_BYTES else (name, zlib.decompress(packed, _GZIP))
