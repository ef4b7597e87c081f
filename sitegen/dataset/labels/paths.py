"""Where records lie, below the deepest folder that holds all results."""

from collections.abc import Sequence
from itertools import groupby, repeat, takewhile
from operator import attrgetter, contains

from sitegen.identity.files import file_stem, is_piece
from sitegen.records import Record, Result, distinct

Path = tuple[str, ...]  # folders, then a file's stem. A folder that holds one run's pieces counts as a file.


def paths_of(records: Sequence[Record]) -> tuple[list[Path], str]:
    """Return each record's path, and the name of that deepest folder. A source is the folder above its files."""
    keys = [record.origin.file_key for record in records]
    whole = {key: _path(*key) for key in set(keys)}
    measured = {key for key, record in zip(keys, records, strict=True) if isinstance(record, Result)} or whole.keys()
    levels = zip(*{whole[key][:-1] for key in measured}, strict=False)
    root = tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
    below = {key: path[len(root) :] if path[:-1][: len(root)] == root else path[-1:] for key, path in whole.items()}
    return [below[key] for key in keys], root[-1] if root else "other runs"


def folders_of(records: Sequence[Record]) -> set[tuple[str, str]]:
    """Each source and folder that holds a record."""
    if not any(map(contains, map(attrgetter("origin.file"), records), repeat("/"))):  # which is much faster to see
        return {(source, "") for source in distinct(records, "origin.source")}
    return {(origin.source, origin.folder) for origin, _ in groupby(map(attrgetter("origin"), records))}


def _path(source: str, file: str) -> Path:
    stem = file_stem(file)
    path = (source, *stem.split("/"))
    return path[:-1] if is_piece(stem) else path
