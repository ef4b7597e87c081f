"""Find the files of a source."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from sitegen.config import CONFIG_NAME, load_config
from sitegen.git import try_git
from sitegen.resources import SITE_MARKER
from sitegen.sources.exclusion import Exclusion
from sitegen.sources.markers import is_source_code

LINK_OUTSIDE = "a link that leads outside the source. To read its target, name that as a PATH."
LINK_UNREAD = "a link to a hidden or missing file. To read it, name the link as a PATH."

_GENERATED_FOLDERS = frozenset({"node_modules", "__pycache__"})
_GENERATED_MARKS = (SITE_MARKER, "pyvenv.cfg")
_ANY_NAME = "any-name"


class File(NamedTuple):
    name: str  # relative to the source, with forward slashes
    path: str
    problem: str | None = None  # why it will not be read
    is_named: bool = False  # given directly, not found in a folder


class Scan(NamedTuple):
    files: list[File]
    foreign: list[str]  # the names of the other repositories and ignored folders that were passed over


class _Folder(NamedTuple):
    path: str
    prefix: str  # of the names of its files, such as `cuda/`
    exclusions: tuple[Exclusion, ...]


def scan(root: Path, exclusion: Exclusion, ignore: Collection[str]) -> Scan:
    """Find a folder's files, in no particular order.

    Passes over source code, hidden entries, built sites, Python environments, links that lead outside, the absolute
    paths in `ignore`, and what is excluded, also by a project inside the folder. Other Git repositories, and folders
    that Git ignores, are not the owner's results either.
    """
    top = str(root.resolve())
    files, foreign = [], []
    level = [_Folder(top, "", (exclusion,) if exclusion.patterns else ())]
    while level:
        entries = [entry for folder in level for entry in _list(folder, top, ignore)]
        files += [entry for entry in entries if isinstance(entry, File)]
        folders = [entry for entry in entries if isinstance(entry, _Folder) and not _is_generated(entry.path)]
        unwanted = _ignored_by_git(top, folders) | set(filter(_is_repository, folders))
        foreign += [folder.prefix for folder in unwanted]
        level = [folder for folder in folders if folder not in unwanted]
    return Scan(files, sorted(foreign))


def printable(name: str) -> str:
    """File names are bytes on Linux, and need not be valid in the locale's encoding."""
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "replace")


def _list(folder: _Folder, root: str, ignore: Collection[str]) -> Iterator[File | _Folder]:
    path, prefix, exclusions = folder
    try:
        with os.scandir(path) as listing:
            entries = list(listing)
    except OSError as error:
        yield File(prefix or ".", path, f"cannot be listed: {error.strerror}. Check its permissions.")
        return
    if prefix and any(entry.name == CONFIG_NAME and entry.is_file() for entry in entries):
        exclusions = (*exclusions, Exclusion.of(load_config(Path(path, CONFIG_NAME)), Path(path)))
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
        elif entry.is_dir() and entry.name not in _GENERATED_FOLDERS:
            yield _Folder(entry.path, name + "/", exclusions)


def _is_generated(folder: str) -> bool:
    """Say whether a folder is a built site or a Python environment."""
    return any(os.path.exists(os.path.join(folder, mark)) for mark in _GENERATED_MARKS)


def _is_repository(folder: _Folder) -> bool:
    return os.path.exists(os.path.join(folder.path, ".git"))


def _ignored_by_git(root: str, folders: list[_Folder]) -> set[_Folder]:
    """Return the folders in which Git would ignore a file of any name, and keeps none.

    Where that is true of the root, whoever named it wants it read whole.
    """
    if not folders:
        return set()
    by_path = {os.path.relpath(folder.path, root).replace(os.sep, "/"): folder for folder in folders}
    asked = b"\0".join(os.fsencode(f"./{path}/{_ANY_NAME}") for path in (".", *by_path))
    answer = try_git(Path(root), "check-ignore", "-z", "--stdin", stdin=asked) or ""
    ignored = [path.removeprefix("./").removesuffix(f"/{_ANY_NAME}") for path in answer.split("\0") if path]
    if not ignored or "." in ignored:
        return set()
    kept = (
        try_git(Path(root), "--literal-pathspecs", "ls-files", "-z", "-co", "--exclude-standard", "--", *ignored) or ""
    )
    with_files = {
        str(above) for file in map(PurePosixPath, kept.split("\0")) if file.name[:1] != "." for above in file.parents
    }
    empty = set(ignored) - with_files
    return {folder for path, folder in by_path.items() if printable(path) in empty}


def _link_problem(path: str, root: str) -> str | None:
    """A link to something inside the source is passed over silently: its target is read anyway."""
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        return LINK_OUTSIDE
    is_hidden = any(part[0] == "." for part in target.relative_to(root).parts)
    return LINK_UNREAD if is_hidden or not os.path.exists(target) else None
