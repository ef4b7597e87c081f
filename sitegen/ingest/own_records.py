"""The records in an owner's own JSON, JSONL or CSV, as flat fields."""

import csv
import json
import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from sitegen.identity.settings import is_llama_bench_setting
from sitegen.ingest.formats.row import SETTING_NAMES, UnreadableError
from sitegen.report import some

_ENDINGS = (".json", ".jsonl", ".ndjson", ".csv", ".tsv")
_MOST_LISTED = 30
_MOST_TITLE_LINES = 20
_SPACE = re.compile(r"\s*+")


class OwnRecord(NamedTuple):
    line: int  # in JSON, where the document that holds it starts
    place: str  # such as "record 3", where the line does not tell
    fields: Mapping[str, object]  # by dotted name, with those of the objects around it
    problem: str = ""


class MismatchError(UnreadableError):
    """The file lacks what the configuration names."""

    def __init__(self, missing: str, present: Collection[str]) -> None:
        super().__init__(f"it has no {missing}. Its fields are: {some(present, _MOST_LISTED)}.")


def is_own_file(name: str) -> bool:
    """Say whether a source with `fields` reads this file by them. Its other files are read as logs."""
    return name.lower().endswith(_ENDINGS)


def setting_fields(names: Iterable[str]) -> list[str]:
    """Return those that are named like a setting of llama-bench's, such as `fa` or `n_threads`."""
    keys = {name: name.lower().rpartition(".")[2].lstrip("-") for name in names}
    return [name for name, key in keys.items() if is_llama_bench_setting(SETTING_NAMES.get(key, key))]


def json_records(text: str, path: str) -> Iterator[OwnRecord]:
    """Yield the records at a dotted path, in one document or in one on each line."""
    for line, document in _documents(text):
        if isinstance(document, UnreadableError):
            yield OwnRecord(line, "", {}, str(document))
            continue
        for number, fields in enumerate(_records(document, path.split(".") if path else [], ChainMap()), 1):
            place = f"record {number}" if path or isinstance(document, list) else ""
            yield OwnRecord(line, place, fields or {}, "" if fields is not None else "it is not an object")


def json_fields(text: str) -> list[str]:
    """Return the dotted names in a text's first document, for an error."""
    document = next((document for _, document in _documents(text) if isinstance(document, (dict, list))), {})
    first = next(iter(document), {}) if isinstance(document, list) else document
    return list(_flattened(first)) if isinstance(first, dict) else []


def _documents(text: str) -> Iterator[tuple[int, object]]:
    """A damaged line of JSONL is passed over. Damage to a document of several lines ends the text."""
    lines = text.split("\n")
    if any(line.startswith("{") and line.rstrip().endswith("}") for line in lines[:_MOST_TITLE_LINES]) and (
        not text.lstrip().startswith(("[", "{\n", "{\r"))
    ):
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield from ((number, document) for _, document in _appended_documents(line))
    else:
        yield from _appended_documents(text)


def _appended_documents(text: str) -> Iterator[tuple[int, object]]:
    decoder, line, counted, at = json.JSONDecoder(), 1, 0, 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        line, counted = line + text.count("\n", counted, space.end()), space.end()
        try:
            document, at = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            yield getattr(error, "lineno", line), UnreadableError(f"it is not JSON ({getattr(error, 'msg', error)})")
            return
        yield line, document


def _records(value: object, path: list[str], around: ChainMap[str, object]) -> Iterator[Mapping[str, object] | None]:
    """The path may lead through lists. What is no object at its end gives None."""
    for entry in value if isinstance(value, list) else [value]:
        if not isinstance(entry, dict):
            yield from () if path else (None,)
        elif not path:
            yield around.new_child(_flattened(entry))
        elif path[0] in entry:
            others = {name: member for name, member in entry.items() if name != path[0]}
            yield from _records(entry[path[0]], path[1:], around.new_child(_flattened(others)))


def _flattened(entry: dict[str, Any]) -> dict[str, object]:
    """Name nested fields with dots, as in `timings.predicted_n`."""
    if not any(isinstance(member, dict) for member in entry.values()):
        return entry
    import pandas as pd

    try:
        return {
            str(name): member for name, member in pd.json_normalize(entry).astype(object).to_dict("records")[0].items()
        }
    except (IndexError, RecursionError, OverflowError):
        return entry


def csv_records(text: str, wanted: Collection[str]) -> Iterator[OwnRecord]:
    """A title may stand above the header, which is the first line with a wanted name, or else the widest."""
    lines = text.splitlines(keepends=True)
    folded = {name.casefold() for name in wanted}
    headers = [_header(line) for line in lines[:_MOST_TITLE_LINES]]
    start = next((at for at, (_, names) in enumerate(headers) if folded & {name.casefold() for name in names}), None)
    widest = max(headers, key=lambda header: sum(map(bool, header[1])), default=("", []))
    if start is None and (wanted or not headers):
        raise MismatchError(f"field {min(wanted, default='')!r}", widest[1])
    start = headers.index(widest) if start is None else start
    delimiter, names = headers[start]
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and [cell.strip() for cell in cells] != names:
                is_even = len(cells) >= len(names) and not any(cells[len(names) :])
                problem = "" if is_even else f"it has {len(cells)} fields, and the header {len(names)}"
                fields = dict(zip(names, cells, strict=False))
                yield OwnRecord(start + 1 + reader.line_num, "", fields, problem)
    except csv.Error as error:
        yield OwnRecord(start + 1 + reader.line_num, "", {}, f"it is not CSV ({error})")


def _header(line: str) -> tuple[str, list[str]]:
    delimiter = max(",;\t|", key=line.count)
    return delimiter, [name.strip().strip('"') for name in line.split(delimiter)]
