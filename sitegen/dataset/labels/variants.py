"""Variants: what an author changed that no log records, found in the words by which colliding files differ."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from sitegen.dataset.labels.collisions import Collision
from sitegen.dataset.labels.path_words import Described, Word, free_stem, is_condition, words_of
from sitegen.dataset.labels.paths import Path, paths_of
from sitegen.dataset.labels.relabel import Inference
from sitegen.dataset.sheets import Guess
from sitegen.records import Record

_Key = tuple[str, str]  # source and file
_NEEDS_SUBJECT = re.compile(r"on|off|yes|no|true|false|enabled|disabled|\d+(?:\.\d+)+")


class _Files:
    """The words of each file's name and folders that say nothing that its records say."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.records: dict[_Key, list[Record]] = defaultdict(list)
        self.paths: dict[_Key, Path] = {}
        paths, root = paths_of(records)
        for record, path in zip(records, paths, strict=True):
            self.records[record.origin.file_key].append(record)
            is_value = path[0].isdigit() and is_condition(f"{root}/{path[0]}".casefold())  # power-limit/200
            self.paths[record.origin.file_key] = (root, *path) if is_value else path
        self.described = cache(lambda key: Described(self.records[key]))

    def stem(self, key: _Key) -> str:
        return self.paths[key][-1] if free_stem(self.records[key][0]) or "__" not in key[1] else ""

    def folder(self, key: _Key) -> str:
        return "/".join(self.paths[key][:-1])

    def words(self, key: _Key, text: str) -> list[Word]:
        return [word for word in words_of(text) if word.key not in self.described(key)]

    def differing(self, keys: Iterable[_Key], text_of: Callable[[_Key], str]) -> set[str]:
        sets = [{word.key for word in self.words(key, text_of(key))} for key in keys]
        return set.union(*sets) - set.intersection(*sets) if len(sets) > 1 else set()

    def name(self, key: _Key, text: str, known: Collection[str]) -> str:
        """The known words of a text. Neighbours keep what stands between them, and `off` keeps its subject."""
        words, name, end = self.words(key, text), "", None
        for before, word in zip([None, *words], words, strict=False):
            if word.key in known:
                if (
                    before
                    and before.key not in known
                    and word.start - before.end == 1
                    and _NEEDS_SUBJECT.fullmatch(word.key)
                ):
                    word = Word(text[before.start : word.end], before.start, word.end)
                name += ("" if end is None else text[end] if word.start - end == 1 else "-") + word.text
                end = word.end
        return name


def infer_from_names(records: Sequence[Record], collisions: list[Collision]) -> Inference:
    """From the names of files in one folder, and from folders that are named for a condition."""
    groups = _open(collisions)
    if not groups:
        return Inference()
    files = _Files(records)
    in_names: dict[tuple[str, str], set[str]] = defaultdict(set)  # by source and folder
    in_folders: set[str] = set()
    for keys in groups:
        by_folder = defaultdict(list)
        for key in keys:
            by_folder[key[0], files.folder(key)].append(key)
        for folder, own in by_folder.items():
            in_names[folder] |= files.differing(own, files.stem)
        if any(map(is_condition, words := files.differing(keys, files.folder))):
            in_folders |= words
    names: dict[_Key, str] = {}
    for own, known in _siblings(files, in_names):
        found = {key: files.name(key, files.stem(key), known) for key in own}
        names |= found | _by_position(files, found, known)
    if in_folders:
        parts = {key: (files.name(key, files.folder(key), in_folders), names.get(key)) for key in files.records}
        names = {key: "/".join(filter(None, own)) for key, own in parts.items()}
    return _inference(records, [names.get(record.origin.file_key) for record in records])


def infer_from_paths(records: Sequence[Record], collisions: list[Collision]) -> Inference:
    """From any other words of the folder, or else of the file."""
    groups = _open(collisions)
    if not groups:
        return Inference()
    files = _Files(records)
    known: dict[tuple[str | None, str | None], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for keys in groups:
        origin = files.records[keys[0]][0].origin
        in_folders, in_names = known[origin.experiment, origin.machine]
        words = files.differing(keys, files.folder)
        in_folders |= words
        in_names |= set() if words else files.differing(keys, files.stem)

    @cache
    def name(key: _Key, place: tuple[str | None, str | None], earlier: str | None) -> str | None:
        in_folders, in_names = known[place]
        own = (
            in_folders and files.name(key, files.folder(key), in_folders),
            in_names and files.name(key, files.stem(key), in_names),
        )
        return "/".join(dict.fromkeys(part for part in (*own, earlier) if part)) if any(own) else None

    names = [name(r.origin.file_key, (r.origin.experiment, r.origin.machine), r.backend.variant) for r in records]
    return _inference(records, names)


def _is_open(record: Record) -> bool:
    return record.backend.variant is None or "variant" in record.inferred


def _open(collisions: list[Collision]) -> list[list[_Key]]:
    groups = (sorted({record.origin.file_key for record in own if _is_open(record)}) for own in collisions)
    return [keys for keys in groups if len(keys) > 1]


def _siblings(files: _Files, found: dict[tuple[str, str], set[str]]) -> Iterable[tuple[list[_Key], set[str]]]:
    """Each folder's files, with the words that name variants there.

    A folder whose runs also differ in a setting shows no variants itself. It takes those of its source, if it has two.
    """
    everywhere: dict[str, set[str]] = defaultdict(set)
    for (source, _), words in found.items():
        everywhere[source] |= words
    folders = defaultdict(list)
    for key in files.records:
        if everywhere[key[0]]:
            folders[key[0], files.folder(key)].append(key)
    for folder, keys in folders.items():
        known = everywhere[folder[0]]
        if found.get(folder):
            yield keys, found[folder]
        elif len({files.name(key, files.stem(key), known) for key in keys} - {""}) > 1:
            yield keys, known


def _by_position(files: _Files, names: dict[_Key, str], known: set[str]) -> dict[_Key, str]:
    """A file with none of the known words has its own where files named in the same manner have theirs."""

    def place(key: _Key, word: Word) -> tuple[int, int]:
        stem = files.stem(key)
        return len(re.findall("[-_.]", stem[: word.start])), len(re.findall("[-_.]", stem[word.end :]))

    words = {key: files.words(key, files.stem(key)) for key in names}
    usual = Counter(place(key, word) for key in names for word in words[key] if word.key in known)
    return {
        key: word.text
        for key in names
        for word in (() if names[key] else words[key])
        if usual[place(key, word)] > 1 and word.key not in files.described(key).backends
    }


def _inference(records: Sequence[Record], names: list[str | None]) -> Inference:
    names = [name if name and _is_open(record) else None for record, name in zip(records, names, strict=True)]
    examples: dict[str, _Key] = {}
    for record, name in zip(records, names, strict=True):
        if name:
            examples[name] = min(examples.get(name, record.origin.file_key), record.origin.file_key)
    return Inference(names, [Guess("variant", name, f"as in {file}") for name, (_, file) in sorted(examples.items())])
