"""The dataset files that every site offers under fixed names."""

import zlib
from collections.abc import Iterable
from itertools import chain

from sitegen.dataset.export import csv_chunks, json_chunks
from sitegen.records import Findings

GZIP_PAST_BYTES = 50_000_000


def dataset_file(records: Findings) -> tuple[str, bytes]:
    return _packed("results.json", json_chunks(records))


def csv_file(records: Findings) -> tuple[str, bytes]:
    return _packed("results.csv", csv_chunks(records))


def _packed(name: str, chunks: Iterable[str]) -> tuple[str, bytes]:
    """Past the limit, gzip as the text is made, so that it is never in memory whole."""
    encoded = (chunk.encode() for chunk in chunks)
    start, size = [], 0
    for chunk in encoded:
        start.append(chunk)
        size += len(chunk)
        if size > GZIP_PAST_BYTES:
            packer = zlib.compressobj(level=1, wbits=31)  # this header holds no time, so builds stay identical
            return f"{name}.gz", b"".join([*map(packer.compress, chain(start, encoded)), packer.flush()])
    return name, b"".join(start)
