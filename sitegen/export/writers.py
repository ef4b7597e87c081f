"""The dataset as JSON, CSV and Markdown. Text from logs stays text in each.

JSON and CSV are the frames of `dataset.frame`, with each value spelled here. `DataFrame.to_json` would round floats to
15 digits, and `to_csv` cannot quote a `;` or a tab, where many spreadsheets split, without quoting unknown values too.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING

from sitegen.dataset.sheets import Dataset
from sitegen.export.text_tables import text_sections
from sitegen.records import SCHEMA_VERSION, Findings, Record, Skipped

if TYPE_CHECKING:
    from sitegen.dataset.frame import Field

_SLICE_ROWS = 4096
_NEEDS_QUOTES = re.compile(r'[",;\n\r\t]')
_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, separators=(",", ":")).encode


def json_chunks(records: Findings) -> Iterator[str]:
    """Yield the text of `results.json`. It has one record to a line, so that it diffs well."""
    from sitegen.dataset.frame import FAILURE_FIELDS, RESULT_FIELDS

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
    from sitegen.dataset.frame import RESULT_FIELDS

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
    records: Sequence[Record], fields: Mapping[str, "Field"], spell: Callable[[str, object], str]
) -> Iterator[Iterable[str]]:
    """Yield the frame's rows with commas between their values. `spell` takes a field's name and a value.

    They come a few thousand at a time, so that a large frame is never in memory whole.
    """
    from sitegen.dataset.frame import make_frame, map_shared

    for start in range(0, len(records), _SLICE_ROWS):
        frame = make_frame(records[start : start + _SLICE_ROWS], fields)
        columns = [map_shared(partial(spell, name), frame[name].tolist()) for name in fields]
        yield map(",".join, zip(*columns, strict=True))


def _json_objects(records: Sequence[Record], fields: Mapping[str, "Field"]) -> Iterator[str]:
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
