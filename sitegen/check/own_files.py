"""The owner's tables and records that the site leaves out, and the `[[source]]` that would read each."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sitegen.check.own_columns import likely_fields, likely_settings, speed_columns, speeds_in
from sitegen.check.toml_text import Suggestion, toml, toml_list
from sitegen.config import BLANK
from sitegen.dataset.sheets import Dataset
from sitegen.findings.contests import grouped
from sitegen.ingest.formats.lookalikes import name_lookalike
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.outline import Above
from sitegen.ingest.own_records import OwnRecord, csv_records, is_own_file, json_records
from sitegen.ingest.own_tables import hand_tables, is_markdown
from sitegen.ingest.parse import parse_text
from sitegen.ingest.text.decode import decode
from sitegen.records import distinct
from sitegen.report import plural, some
from sitegen.sources.collect import Location
from sitegen.sources.discover import File, scan
from sitegen.sources.project import Project

_LARGEST_FILE = 2**20  # bytes
_MOST_FILES = 500  # of one source, the nearest to its top
_MOST_RECORDS = 200  # of one file
_LEAST_MISSING = 0.2  # of its speeds. A table with fewer is a summary of the logs


class _LeftOut(NamedTuple):
    path: Path
    records: str  # the dotted path to their list
    fields: dict[str, str | int]
    settings: list[str]
    missing: int  # how many of its speeds the site lacks
    unused: list[str]  # the columns that are not among the fields
    names_hardware: bool


def suggest_sources(project: Project, dataset: Dataset, base: Path) -> list[Suggestion]:
    """Return one for each layout, the fullest first. `base` is the folder of the configuration."""
    shown = cache(lambda: _models_by_speed(dataset))
    read = distinct(dataset.records.results, "origin.file_key") | {log.run[:2] for log in dataset.records.logs}
    of_sources = {str(path) for place in project.places for path in place.paths}
    found = [
        left_out
        for place in project.places
        if not place.naming.rules.field_map
        for file in _candidates(place, read, of_sources)
        for left_out in _left_out(Path(file.path), shown)
    ]
    layouts = grouped(found, lambda entry: (entry.path.parent, entry.records, tuple(entry.fields.items())))
    fullest_first = sorted(layouts.values(), key=lambda alike: -sum(entry.missing for entry in alike))
    read_folders = {
        Path(path, file).parent
        for place in project.places
        for path in place.paths
        for source, file in read
        if source == place.naming.source and is_own_file(file)
    }
    suggestions: dict[Path, Suggestion] = {}
    for alike in fullest_first:
        paths = sorted({entry.path for entry in alike})
        # A source with fields takes all the JSON and CSV below it for the owner's, llama-bench's too.
        is_free = not any(folder.is_relative_to(paths[0].parent) for folder in read_folders)
        path = paths[0].parent if len(paths) > 1 and is_free else paths[0]
        covered = [entry for entry in alike if entry.path.is_relative_to(path)]
        suggestions.setdefault(path, _suggestion(covered, Path(os.path.relpath(path, base)).as_posix(), dataset))
    return list(suggestions.values())


def _models_by_speed(dataset: Dataset) -> Mapping[str, set[str | None]]:
    """A table may only restate the logs, with fewer digits."""
    models = defaultdict(set)
    for result in dataset.records.results:
        for digits in (0, 1, 2):
            models[f"{result.tps:.{digits}f}"].add(result.model.name)
    return models


def _candidates(place: Location, read: set[tuple[str, str]], of_sources: set[str]) -> list[File]:
    files = [
        file
        for path in place.paths
        for file in (scan(path, place.exclusion, of_sources).files if path.is_dir() else [File(path.name, str(path))])
        if is_markdown(file.name) or (is_own_file(file.name) and (place.naming.source, file.name) not in read)
    ]
    readable = (file for file in files if not file.problem and os.path.isfile(file.path))
    return sorted(readable, key=lambda file: (file.name.count("/"), file.name))[:_MOST_FILES]


def _left_out(path: Path, shown: Callable[[], Mapping[str, set[str | None]]]) -> Iterator[_LeftOut]:
    with suppress(OSError, UnreadableError, ValueError, RecursionError):
        text = decode(path.read_bytes()) if path.stat().st_size <= _LARGEST_FILE else ""
        for where, records, above in _record_lists(path.name, text):
            columns = speed_columns(records[:_MOST_RECORDS], above.heading)
            rows = [[speed for column in columns for speed in speeds_in([record], column)] for record in records]
            missing = sum(len(speeds) for speeds in rows if speeds and not _are_of_one_model(speeds, shown()))
            if missing > _LEAST_MISSING * sum(map(len, rows)):
                fields = likely_fields(records[:_MOST_RECORDS], columns)
                settings = [column for column in likely_settings(records) if column not in fields.values()]
                unused = [column for column in records[0].fields if column not in (*fields.values(), *settings)]
                names_hardware = bool(above.hardware) or "machine" in fields
                yield _LeftOut(path, where, fields, settings, missing, unused, names_hardware)


def _are_of_one_model(speeds: Sequence[str], models: Mapping[str, set[str | None]]) -> bool:
    return bool(set.intersection(*(models.get(speed.replace(",", ""), set()) for speed in speeds)))


def _record_lists(name: str, text: str) -> Iterator[tuple[str, Sequence[OwnRecord], Above]]:
    """Yield each list of records that no benchmark printed, with the path to it and what stands above it."""
    lines = text.split("\n")
    if is_markdown(name):
        for table in hand_tables(text):
            source = "\n".join(lines[table.line - 1 : table.last_line])
            if not name_lookalike(lines[table.line - 1]) and not any(run.rows for run in parse_text(source).runs):
                yield "", table.rows, table.above
    elif any(map(name_lookalike, lines[:2])):
        return
    elif name.lower().endswith((".csv", ".tsv")):
        yield "", list(csv_records(text, ())), Above()
    else:
        first, _ = json.JSONDecoder().raw_decode(text.lstrip())
        lists = [key for key, value in first.items() if isinstance(value, list)] if isinstance(first, dict) else []
        for where in (*lists, ""):
            yield where, list(json_records(text, where)), Above()


def _suggestion(alike: Sequence[_LeftOut], path: str, dataset: Dataset) -> Suggestion:
    first, count = alike[0], plural(sum(entry.missing for entry in alike), "speed")
    name = first.path.name if len({entry.path for entry in alike}) == 1 else first.path.parent.name
    tool = toml(f"an unnamed tool, from {name}")
    lines = ["[[source]]", f"path = {toml(path)}", f"tool = {tool}  # Say what measured them. Readers see it."]
    if first.records:
        lines.append(f"records = {toml(first.records)}")
    if settings := dict.fromkeys(name for entry in alike for name in entry.settings):
        lines.append(f"settings = {toml_list(settings)}")
    if dataset.machines and not first.names_hardware:
        lines.append(f"machine = {toml(BLANK)}  # Delete this line if it is the computer of your logs.")
    blanks = {key for key, name in first.fields.items() if name == BLANK}
    effect = f"The site lacks {count} of {path if path != '.' else 'this folder'}. This reads the rows that hold them."
    if blanks & {"n_prompt", "n_gen"}:
        effect += " n_prompt and n_gen are the tokens of one test."
    if "depth" in blanks:
        effect += " depth is the tokens already in the context, for both speeds."
    if blanks - {"n_prompt", "n_gen", "depth"}:
        effect += f" The other columns are {some(map(repr, first.unused), 8)}."
        effect += " Each further column of speeds needs a source of its own."
    fields = ", ".join(f"{key} = {toml(name)}" for key, name in first.fields.items())
    return Suggestion(effect, [*lines, f"fields = {{ {fields} }}"])
