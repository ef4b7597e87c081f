"""What a configuration's `exclude` leaves out, from whichever folder the reading starts."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from sitegen.config import Config
from sitegen.ingest.naming.labels import compile_pattern


class Exclusion(NamedTuple):
    patterns: tuple[re.Pattern[str], ...] = ()
    starts: frozenset[str] = frozenset()  # the folders that a pattern may start from, each with its last separator

    @staticmethod
    def of(config: Config, folder: Path, *others: Path) -> "Exclusion":
        """Return the patterns, starting from the configuration's folder, from its sources and from the `others`."""
        globs = [glob.strip("/") for glob in config.exclude]
        patterns = tuple(compile_pattern(glob if "/" in glob else f"**/{glob}") for glob in globs)
        roots = [folder.resolve(), *(root for _, root in config.local_sources(folder)), *others]
        return Exclusion(patterns, frozenset(os.path.join(root, "") for root in roots))

    def matches(self, path: str) -> bool:
        """Say whether a pattern names this absolute path."""
        names = (path.removeprefix(start).replace(os.sep, "/") for start in self.starts if path.startswith(start))
        return any(pattern.fullmatch(name) for name in names if name for pattern in self.patterns)

    def covers(self, path: Path) -> bool:
        """Say whether a pattern names this path, a folder above it, or all that it holds."""
        return any(self.matches(str(place)) for place in (os.path.join(path, ""), path, *path.parents))
