"""The dataset as JSON, CSV and Markdown. Text from logs stays text in each.

Each value is spelled here. `DataFrame.to_json` would round floats to
15 digits, and `to_csv` cannot quote a `;` or a tab, where many spreadsheets split, without quoting unknown values too.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from math import isfinite
from operator import attrgetter

from sitegen.dataset.fields import FAILURE_FIELDS, RESULT_FIELDS, Field
from sitegen.dataset.sheets import Dataset
from sitegen.export.text_tables import text_sections
from sitegen.records import SCHEMA_VERSION, Findings, Record, Skipped

_SLICE_ROWS = 4096
_NEEDS_QUOTES = re.compile(r'[",;\n\r\t]')
_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")).encode


def json_chunks(records: Findings) -> Iterator[str]:
    """Yield the text of `results.json`. It has one record to a line, so that it diffs well."""
    sources = [
        {"name": source.name, "machine": source.machine, "campaign": source.campaign} for source in records.sources
    ]
    yield f'{{"schema":{SCHEMA_VERSION}'
    yield from _json_list("sources", map(_to_json, sources))
    yield from _json_list("results", _json_objects(records.results, RESULT_FIELDS))
    yield from _json_list("failures", _json_objects(records.failures, FAILURE_FIELDS))
    yield from _json_list("skipped", (_to_json(_skipped_entry(skipped)) for skipped in records.skipped))
    yield "}\n"


def csv_chunks(records: Findings) -> Iterator[str]:
    """Yield the text of `results.csv`."""
    yield ",".join(RESULT_FIELDS) + "\n"
    for rows in _spelled_rows(records.results, RESULT_FIELDS, lambda _, value: _csv_field(value)):
        yield "\n".join(rows) + "\n"


def markdown_chunks(dataset: Dataset) -> Iterator[str]:
    for section in text_sections(dataset):
        if section.title:
            yield f"# {markdown_text(section.title)}\n\n"
        for table in section.tables:
            yield f"## {markdown_text(table.title)}\n\n{markdown_table(table.header, table.rows)}\n"


def markdown_text(text: str) -> str:
    """Escape whatever could become a link, HTML, emphasis, a mention or a new cell."""
    text = re.sub(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"@(?=\w)", "@&#8203;", text)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(markdown_text, header), ["---"] * len(header), *(map(markdown_text, row) for row in rows)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _spelled_rows(
    records: Sequence[Record], fields: Mapping[str, Field], spell: Callable[[str, object], str]
) -> Iterator[Iterable[str]]:
    """Yield some thousand records at a time, with commas between their values. `spell` takes a name and a value."""
    for start in range(0, len(records), _SLICE_ROWS):
        some = records[start : start + _SLICE_ROWS]
        parts = groupby(fields.items(), key=lambda named: named[1].part)
        yield map(",".join, zip(*(_spelled_part(some, part, dict(named), spell) for part, named in parts), strict=True))


def _spelled_part(
    records: Sequence[Record], part: str, fields: Mapping[str, Field], spell: Callable[[str, object], str]
) -> Iterable[str]:
    """Return each record's fields of one part, such as its model. A part that many records share is spelled once."""
    identities = list(map(id, map(attrgetter(part), records)))
    shared = dict(zip(identities, records, strict=True))
    columns = [_spelled_column(list(shared.values()), field, partial(spell, name)) for name, field in fields.items()]
    spelled = dict(zip(shared, map(",".join, zip(*columns, strict=True)), strict=True))
    return map(spelled.__getitem__, identities)


def _spelled_column(records: Sequence[Record], field: Field, spell: Callable[[object], str]) -> list[str]:
    """Spell a value that many records share only once. Equal is not enough for that: `0` equals `0.0`."""
    values = list(map(field.read, records))
    identities = list(map(id, values))
    shared = dict(zip(identities, values, strict=True))
    converted = map(field.convert, shared.values()) if field.convert else shared.values()
    spelled = dict(zip(shared, map(spell, converted), strict=True))
    return list(map(spelled.__getitem__, identities))


def _json_objects(records: Sequence[Record], fields: Mapping[str, Field]) -> Iterator[str]:
    """Yield the records as JSON objects, many to a piece of text."""
    for rows in _spelled_rows(records, fields, _json_member):
        yield ",\n".join(f"{{{row}}}" for row in rows)


def _json_member(name: str, value: object) -> str:
    if type(value) is float and isfinite(value):  # the encoder is slow to start, and most values are speeds
        return f'"{name}":{value}'
    return f'"{name}":{_to_json(value)}'


def _skipped_entry(skipped: Skipped) -> dict[str, object]:
    entry = skipped._asdict()
    if not skipped.lost:
        del entry["lost"]
    return entry


def _json_list(key: str, entries: Iterable[str]) -> Iterator[str]:
    yield f',\n"{key}":['
    separator = "\n"
    for entry in entries:
        yield separator + entry
        separator = ",\n"
    yield "]"


def _csv_field(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _csv_text(value)
    if isinstance(value, (list, dict)) and value:  # most are empty, and `str` spells those as JSON does
        return _csv_text(_to_json(value))
    return str(value)


def _csv_text(text: str) -> str:
    if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")):
        text = "'" + text  # a spreadsheet would run it as a formula
    if _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text
