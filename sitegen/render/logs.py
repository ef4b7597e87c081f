"""Log text for the page: numbered as it is referred to, and stored in a few files that load on demand."""

from collections.abc import Mapping

from sitegen.records import Origin, RunKey
from sitegen.render.hashed import HashedFiles

_FILE_CHARACTERS = 600_000


class LogStore:
    def __init__(self, texts: Mapping[RunKey, str]) -> None:
        self.texts = texts
        self.numbers: dict[Origin, int] = {}

    def number(self, origin: Origin) -> int:
        return self.numbers.setdefault(origin, len(self.numbers))

    def write(self, hashed: HashedFiles) -> list[tuple[int, str]]:
        """Return the first number and the path of each file. An entry is a run's file name and its text."""
        files = []
        entries: list[tuple[str, str | None]] = []
        size = 0
        for origin, number in self.numbers.items():
            text = self.texts.get(origin.run)  # an imported dataset has none
            entries.append((origin.file, text))
            size += len(origin.file) + len(text or "")
            if size > _FILE_CHARACTERS or number == len(self.numbers) - 1:
                files.append((number + 1 - len(entries), hashed.add_data("logs", entries)))
                entries, size = [], 0
        return files
