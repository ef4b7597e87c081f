"""What tells one content of some files from another, whatever their names and dates."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

_SAMPLES = 32
_SAMPLE_BYTES = 1 << 16


class _Stamp(NamedTuple):
    path: Path
    size: int
    modified: float


class Fingerprint(NamedTuple):
    digest: str | None  # None if no file can be read
    stamps: tuple[_Stamp, ...]

    @property
    def size(self) -> int:
        return sum(stamp.size for stamp in self.stamps)

    @property
    def is_stale(self) -> bool:
        """Say whether a file was written since the fingerprint was taken."""
        return self.stamps != _stamps(stamp.path for stamp in self.stamps)

    def is_newer_than(self, file: Path) -> bool:
        saved = file.stat().st_mtime
        return any(stamp.modified > saved for stamp in self.stamps)


def fingerprint(paths: Iterable[Path], *, is_sampled: bool = False) -> Fingerprint:
    """Return the fingerprint of some files. A model is too large to read, so its size and samples stand for it."""
    stamps = _stamps(sorted(set(paths)))
    digests = sorted({_digest(stamp, is_sampled) for stamp in stamps} - {b""})
    return Fingerprint(hashlib.sha256(b"".join(digests)).hexdigest()[:16] if digests else None, stamps)


def _stamps(paths: Iterable[Path]) -> tuple[_Stamp, ...]:
    stamps = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps.append(_Stamp(path, status.st_size, status.st_mtime))
    return tuple(stamps)


@cache
def _digest(stamp: _Stamp, is_sampled: bool) -> bytes:
    with suppress(OSError), stamp.path.open("rb") as file:
        if not is_sampled or stamp.size <= _SAMPLES * _SAMPLE_BYTES:
            return hashlib.file_digest(file, "sha256").digest()
        digest = hashlib.sha256(str(stamp.size).encode())
        for number in range(_SAMPLES):
            file.seek((stamp.size - _SAMPLE_BYTES) * number // (_SAMPLES - 1))
            digest.update(file.read(_SAMPLE_BYTES))
        return digest.digest()
    return b""
