"""The lines of `sitegen.toml` that would state what was only inferred. They work as they are printed."""

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from sitegen.config import CONFIG_NAME
from sitegen.dataset.cells import natural
from sitegen.dataset.labels.folders import common_folder
from sitegen.dataset.labels.series import label_of
from sitegen.dataset.parts import split_parts
from sitegen.dataset.sheets import AddedField, Dataset
from sitegen.records import Record
from sitegen.sources.collect import Location
from sitegen.sources.project import Project
from sitegen.summary.opening import default_baseline

_MOST_NAMES = 8
_MOST_OFFERS = 12
_HEADINGS = {
    "experiment": "Experiments, named for their folders.",
    "machine": "Machines, named for the hardware that their files show, or for where those lie.",
    "variant": "Variants, taken from the names or headings of runs that would share a cell.",
    "model": "Names that were taken for one model, since its type and size agree.",
}
_PATTERN_LABELS = ("experiment", "machine", "variant")


def suggested_lines(project: Project, dataset: Dataset, records: Sequence[Record]) -> list[str]:
    config = _config_path(project)
    is_plain_folder = not project.config.source and [path.is_dir() for path in _paths(project)] == [True]
    folder = _narrower_folder(dataset, records) if is_plain_folder else ()
    in_path = _labels_in_path(records) if is_plain_folder else {}
    lines = [*_baseline(project, dataset), *_exclude(project, dataset, folder)]
    sources = [(place, list(_source_keys(place, dataset, folder, in_path))) for place in project.places]
    if folder or any(keys for _, keys in sources):
        lines += _sources(project, sources, config.parent.resolve(), folder)
    for label in _HEADINGS:
        lines += _renames(label, project, dataset, () if label in in_path.values() else records)
    advice = f"# Paste what you agree with into {config}, and edit the right-hand sides. Equal names are merged."
    return [advice, *lines] if lines else []


def _paths(project: Project) -> list[Path]:
    return [path for place in project.places for path in place.paths]


def _config_path(project: Project) -> Path:
    """Return the configuration that these PATHs would find."""
    paths = _paths(project)
    return project.config_path or (paths[0] if len(paths) == 1 and paths[0].is_dir() else Path()) / CONFIG_NAME


def _baseline(project: Project, dataset: Dataset) -> Iterator[str]:
    """Suggest one for the largest experiment, if it compares variants and no name shows which came first."""
    machines = next(iter(split_parts(dataset)[0].dataset.experiments.values()))
    variants = sorted(
        {column.variant for machine in machines for column in machine.current.columns} - {""}, key=natural
    )
    if len(variants) > 1 and not project.config.baseline and not default_baseline(machines, None):
        yield from ("", "# No name shows which variant the others should be measured against. Choose one.")
        key = f"baseline = {_toml(variants[0])}"
        yield f"# Above the first table of your file: {key}" if project.config_path else key


def _exclude(project: Project, dataset: Dataset, folder: tuple[str, ...]) -> Iterator[str]:
    """Suggest how to pass over the files that gave nothing but warnings. A bare name would match in every folder."""
    useful = {result.origin.file for result in dataset.records.results}
    useful |= {file.rpartition("/")[2] for file in useful}
    files = sorted({skipped.file for skipped in dataset.records.skipped if skipped.lost} - useful)
    if files and not folder:
        step = "put this above the first table of your file" if project.config_path else "take away the next #"
        patterns = [*project.config.exclude, *(re.sub(r"[{}*]", "?", file) for file in files[:_MOST_OFFERS])]
        yield from ("", f"# If the files that could not be read hold no results, {step}.")
        yield f"# exclude = {_toml_list(patterns)}"


def _narrower_folder(dataset: Dataset, records: Sequence[Record]) -> tuple[str, ...]:
    """Return the folder that holds every run, if all that could not be read lies outside it."""
    folder = common_folder({tuple(record.origin.file.split("/")[:-1]) for record in records})
    lost = [skipped.file for skipped in dataset.records.skipped if skipped.lost]
    return folder if lost and not any(file.startswith("/".join((*folder, ""))) for file in lost) else ()


def _labels_in_path(records: Sequence[Record]) -> dict[int, str]:
    """Return the inferred labels that are the names of all runs' folders at one depth, by that depth."""
    found: dict[int, str] = {}
    for label in _PATTERN_LABELS:
        if all(label in record.inferred for record in records):
            names = {(record.origin.folder, label_of(record, label)) for record in records}
            depths = [{at for at, part in enumerate(folder.split("/")) if part == name} for folder, name in names]
            found |= dict.fromkeys(sorted(set.intersection(*depths))[:1], label)
    return found


def _source_keys(
    place: Location, dataset: Dataset, folder: tuple[str, ...], in_path: Mapping[int, str]
) -> Iterator[str]:
    if in_path:
        levels = [f"{{{in_path[at]}}}" if at in in_path else "*" for at in range(len(folder), max(in_path) + 1)]
        yield f"# What the folders are. The choices are {', '.join(_PATTERN_LABELS)} and campaign."
        yield f"pattern = {_toml('/'.join([*levels, '**']))}"
    fields = [field for field in dataset.doubts.fields if field.source == place.naming.source]
    if not all(field.is_stated for field in fields):
        yield from _field_keys(fields)


def _field_keys(fields: Sequence[AddedField]) -> Iterator[str]:
    names = defaultdict(list)
    for field in fields:
        names[field.kind, field.reason].append(field.name)
    for (kind, reason), alike in names.items():
        if kind == "variant":
            yield f"# The added field {_toml(alike[0])} is the variant."
        elif kind == "left out":
            yield f"# Added fields that are left out of comparisons ({reason}): {', '.join(map(_toml, alike))}."
    yield f"settings = {_toml_list(names['setting', ''])}"
    if names["measurement", ""]:
        yield f"measurements = {_toml_list(names['measurement', ''])}"


def _sources(
    project: Project, sources: Iterable[tuple[Location, list[str]]], base: Path, folder: tuple[str, ...]
) -> Iterator[str]:
    """One `[[source]]` would replace the PATHs, so where there is none yet all are listed."""
    for place, keys in sources:
        if not project.config.source:
            path = place.paths[0] if len(place.paths) == 1 else place.paths[0].parent
            relative = Path(os.path.relpath(path.joinpath(*folder), base)).as_posix()
            yield from ("", "[[source]]", f"path = {_toml(relative)}", *keys)
        elif keys:
            yield from ("", f"# In the [[source]] of {_toml(place.naming.source)}:", *keys)


def _renames(label: str, project: Project, dataset: Dataset, records: Sequence[Record]) -> Iterator[str]:
    if label == "model":
        entries = [f"{_toml(was)} = {_toml(name)}" for was, name in sorted(dataset.doubts.models.items())]
    else:
        entries = _entries(
            (label_of(record, label), record.origin.file) for record in records if label in record.inferred
        )
    lines = _first(entries, _MOST_NAMES)
    if label == "variant" and (suggestions := _suggestions(dataset)):
        lines += ["# These words tell runs apart too, but may be no variants. They are not used unless you keep them."]
        lines += _first(suggestions, _MOST_OFFERS)
    if lines:
        is_there = getattr(project.config.rename, label)
        yield from ("", f"# {_HEADINGS[label]}", f"# Under your [rename.{label}]:" if is_there else f"[rename.{label}]")
        yield from lines


def _suggestions(dataset: Dataset) -> list[str]:
    used = {result.backend.variant for result in dataset.records.results}
    suggestions = dataset.doubts.suggestions
    return _entries((word, file) for (_, file), words in suggestions.items() for word in words if word not in used)


def _entries(uses: Iterable[tuple[str | None, str]]) -> list[str]:
    """Return a line that confirms each name, with a file that has it. The commonest comes first."""
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name, file in uses:
        if name:
            counts[name] += 1
            examples.setdefault(name, file)
    return [f"{_toml(name)} = {_toml(name)}  # as in {examples[name]}" for name, _ in counts.most_common()]


def _first(lines: list[str], most: int) -> list[str]:
    return [*lines[:most], f"# And {len(lines) - most:,} more."] if len(lines) > most else lines


def _toml(text: str) -> str:
    """A JSON string is a TOML string."""
    return json.dumps(text, ensure_ascii=not text.isprintable())


def _toml_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_toml, texts))}]"
