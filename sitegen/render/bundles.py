"""Data that the page loads on demand. Small items share a file, so that many campaigns do not make many files."""

from collections.abc import Hashable
from typing import TypeVar

from sitegen.render.hashed import HashedFiles

_FILE_BYTES = 600_000
_Key = TypeVar("_Key", bound=Hashable)


class Numbering(dict[_Key, int]):
    """Gives each key a number when it is first looked up."""

    def __missing__(self, key: _Key) -> int:
        self[key] = len(self)
        return self[key]


class Bundle:
    """The items of one kind, numbered as they are added."""

    def __init__(self, kind: str, hashed: HashedFiles) -> None:
        self.kind, self.hashed = kind, hashed
        self.files: list[tuple[int, str]] = []
        self.waiting: list[object] = []
        self.count = self.size = 0

    def add(self, item: object, size: int) -> int:
        """Add an item of roughly `size` bytes, and return its number."""
        if self.size + size > _FILE_BYTES:
            self.close()
        self.waiting.append(item)
        self.size += size
        self.count += 1
        return self.count - 1

    def close(self) -> list[tuple[int, str]]:
        """Return the first number and the path of each file."""
        if self.waiting:
            self.files.append((self.count - len(self.waiting), self.hashed.add_data(self.kind, self.waiting)))
        self.waiting, self.size = [], 0
        return self.files
