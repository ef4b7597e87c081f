"""Variants: the owner's words for runs that would share a cell, taken from a heading, a file name or a folder.

Such a word says where a run was saved, never why it differs. Words that do not look like variants are only suggested.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sitegen.dataset.labels.collisions import find_collisions
from sitegen.dataset.labels.path_words import counters, free_stem, free_words, names_model, restates, words_of
from sitegen.dataset.labels.series import Path, Series

MOST_VARIANTS = 8
_POSITIONS = ("on", "off")


class InferredWords(NamedTuple):
    """The words for some series that belong together, by their numbers."""

    names: dict[int, str]
    is_accepted: bool


def infer_from_headings(series: Sequence[Series]) -> Iterator[InferredWords]:
    """Tables of one file that would share a cell take their headings, as do the folder's other tables under those."""
    for inside in _by_folder(run for run in series if _heading(run)).values():
        telling: set[str] = set()
        for collision in find_collisions(inside, by_gpus=False):
            in_file = defaultdict(set)
            for run in collision:
                in_file[run.origin.file].add(_heading(run))
            telling.update(*(headings for headings in in_file.values() if len(headings) > 1))
        names = {run.number: _heading(run) for run in inside if _heading(run) in telling}
        yield InferredWords(names, len(telling) <= MOST_VARIANTS)


def _heading(run: Series) -> str:
    """A heading such as "Run 2", or one that only names the model, tells nothing."""
    heading = run.origin.heading or ""
    return heading if heading and any(not word.key.isdecimal() for word in free_words(heading, run)) else ""


def infer_from_file_names(series: Sequence[Series]) -> Iterator[InferredWords]:
    """Within each folder, take the words in which the names of colliding files differ, and those of their siblings."""
    for inside in _by_folder(series).values():
        if not any(map(free_stem, inside)):
            continue
        collisions = find_collisions(inside)
        telling = set[str]().union(*map(_differing_words, collisions))
        if not telling:
            continue
        of_siblings = _words_of_siblings(inside, telling)
        names = {}
        for run in inside:
            own = {word.key for word in free_words(free_stem(run), run)} & telling
            names[run.number] = _words_in_name(run, own or of_siblings[run.number])
        contested = (collision for collision in collisions if len({names[run.number] for run in collision}) > 1)
        compared = {run.number for collision in contested for run in collision}
        compared.update(number for number, words in of_siblings.items() if words)
        yield InferredWords(
            {number: name for number, name in names.items() if name}, _look_like_variants(inside, compared, names)
        )


def _words_of_siblings(series: list[Series], telling: Collection[str]) -> dict[int, set[str]]:
    """Return the words that stand where a file of otherwise the same name has a telling one.

    With `heron_tuned.md`, these are `stock` of `heron_stock.md` and `f16` of `heron_f16.md`. A word such as `ub2048`
    is left out if it is a setting that sets its run apart, since the log says that better.
    """
    siblings = defaultdict(list)
    for run in series:
        stem = free_stem(run)
        for word, start, end in words_of(stem):
            siblings[stem[:start], stem[end:]].append((run, word))
    found = defaultdict(set)
    for alike in siblings.values():
        if any(word in telling for _, word in alike):
            for run, word in alike:
                is_new = word not in telling and not names_model(word, run.model)
                if is_new and (not restates(word, run) or all(restates(word, other) for other, _ in alike)):
                    found[run.number].add(word)
    return found


def _differing_words(collision: list[Series]) -> set[str]:
    words = [{word.key for word in free_words(free_stem(run), run)} for run in collision]
    differing = set.union(*words) - set.intersection(*words)
    return differing.difference(counters(differing))


def _words_in_name(run: Series, wanted: Collection[str]) -> str:
    """Return these words of a file's name as they stand there. `13` and `off` keep the word before them."""
    stem = free_stem(run)
    words = words_of(stem)
    spans: list[tuple[int, int]] = []
    for before, word in zip((None, *words), words, strict=False):
        if word.key not in wanted:
            continue
        start = word.start
        needs_subject = word.key in _POSITIONS or word.key.replace(".", "").isdecimal()
        if needs_subject and before and before.end + 1 == start and not names_model(before.key, run.model):
            start = before.start
        if spans and start <= spans[-1][1] + 1:
            start = spans.pop()[0]
        spans.append((start, word.end))
    return "-".join(stem[start:end] for start, end in spans)


def _look_like_variants(series: list[Series], compared: Collection[int], names: dict[int, str]) -> bool:
    """Say whether the words are few, every file has one, and at least half of the results meet another word."""
    measured = [run for run in series if run.is_measured]
    words = {names[run.number] for run in measured}
    if len(words) > MOST_VARIANTS or ("" in words and len(words) > 2):
        return False
    results = sum(len(run.records) for run in measured)
    return 2 * sum(len(run.records) for run in measured if run.number in compared) >= results


def infer_from_folders(series: Sequence[Series]) -> Iterator[InferredWords]:
    """Within each experiment, take the names of the folders in which the paths of colliding files differ."""
    experiments = defaultdict(list)
    for run in series:
        experiments[run.origin.experiment].append(run)
    for inside in experiments.values():
        if len({run.folder for run in inside}) < 2:
            continue
        telling = set[str]().union(*map(_differing_folders, find_collisions(inside)))
        names = {run.number: "/".join(name for name in run.folder if name in telling) for run in inside}
        names = {number: name for number, name in names.items() if name}
        yield InferredWords(names, len(set(names.values())) <= MOST_VARIANTS)


def _differing_folders(collision: list[Series]) -> set[str]:
    """Return the names that hold a word which not all of the paths have, unless that is a counter."""
    paths = [{name: {word.key for word in free_words(name, run)} for name in run.folder} for run in collision]
    words = [set[str]().union(*path.values()) for path in paths]
    differing = set.union(*words) - set.intersection(*words)
    differing.difference_update(counters(differing))
    shared = set.intersection(*map(set, paths))
    return {name for path in paths for name in path if name not in shared and path[name]} if differing else set()


def named_word(run: Series, wanted: Collection[str]) -> str | None:
    """Return the first wanted one among the run's heading, the words of its file's name, and its folders."""
    stem = free_stem(run)
    words = (run.origin.heading, *(stem[word.start : word.end] for word in words_of(stem)), *reversed(run.folder))
    return next((word for word in words if word in wanted), None)


def _by_folder(series: Iterable[Series]) -> dict[Path, list[Series]]:
    folders = defaultdict(list)
    for run in series:
        folders[run.folder].append(run)
    return folders
