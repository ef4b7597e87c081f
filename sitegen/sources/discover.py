"""Find the files of a source."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from sitegen.config import CONFIG_NAME, load_config
from sitegen.resources import SITE_MARKER
from sitegen.sources.exclusion import Exclusion
from sitegen.sources.markers import is_source_code

LINK_OUTSIDE = "a link that leads outside the source. To read its target, name that as a PATH."
LINK_UNREAD = "a link to a hidden or missing file. To read it, name the link as a PATH."

_FOREIGN_FOLDERS = frozenset({"node_modules", "__pycache__"})
_FOREIGN_MARKS = frozenset({SITE_MARKER, "pyvenv.cfg"})


class File(NamedTuple):
    name: str  # relative to the source, with forward slashes
    path: str
    problem: str | None = None  # why it will not be read
    is_named: bool = False  # given directly, not found in a folder


def scan(root: Path, exclusion: Exclusion, ignore: Collection[str]) -> Iterator[File]:
    """Find a folder's files, in no particular order.

    Passes over source code, hidden entries, built sites, Python environments, links that lead outside, the absolute
    paths in `ignore`, and what is excluded, also by a project inside the folder.
    """
    return _walk(str(root.resolve()), [exclusion] if exclusion.patterns else [], ignore)


def printable(name: str) -> str:
    """File names are bytes on Linux, and need not be valid in the locale's encoding."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "replace")


def _walk(root: str, outermost: list[Exclusion], ignore: Collection[str]) -> Iterator[File]:
    folders = [(root, "", outermost)]
    while folders:
        folder, prefix, exclusions = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError as error:
            yield File(prefix or ".", folder, f"cannot be listed: {error.strerror}. Check its permissions.")
            continue
        if prefix and any(entry.name in _FOREIGN_MARKS for entry in entries):
            continue
        if prefix and any(entry.name == CONFIG_NAME and entry.is_file() for entry in entries):
            exclusions = [*exclusions, Exclusion.of(load_config(Path(folder, CONFIG_NAME)), Path(folder))]
        for entry in entries:
            name = prefix + printable(entry.name)
            if entry.name[0] == "." or entry.path in ignore:
                continue
            if exclusions and any(exclusion.matches(entry.path) for exclusion in exclusions):
                continue
            if entry.is_symlink():
                if problem := _link_problem(entry.path, root):
                    yield File(name, entry.path, problem)
            elif entry.is_file():
                if not is_source_code(name):
                    yield File(name, entry.path)
            elif entry.is_dir() and entry.name not in _FOREIGN_FOLDERS:
                folders.append((entry.path, name + "/", exclusions))


def _link_problem(path: str, root: str) -> str | None:
    """A link to something inside the source is passed over silently: its target is read anyway."""
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        return LINK_OUTSIDE
    is_hidden = any(part[0] == "." for part in target.relative_to(root).parts)
    return LINK_UNREAD if is_hidden or not os.path.exists(target) else None
