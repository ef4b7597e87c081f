"""The dataset as JSON, CSV and Markdown. Text from logs stays text in each."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from json.encoder import encode_basestring
from operator import attrgetter, is_
from typing import Any, NamedTuple

from sitegen.dataset.sheets import Dataset
from sitegen.export import schema
from sitegen.export.text_tables import text_sections
from sitegen.records import SCHEMA_VERSION, Findings, Record

_BATCH = 1024
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
_CSV_QUOTED = re.compile(r'[",;\n\r\t]')


class _Style(NamedTuple):
    start: str  # of a record
    end: str
    label: Callable[[str], str]  # what stands before a field's value
    value: Callable[[str, Any], str]


def json_chunks(records: Findings) -> Iterator[str]:
    """One record to a line, so that the file diffs well."""
    sources = (_encode({key: getattr(source, key) for key in schema.SOURCE}) for source in records.sources)
    skipped = (_encode(own._asdict())[:-1].removesuffix(',"lost":false') + "}" for own in records.skipped)
    lists = {
        "sources": (f",\n{entry}" for entry in sources),
        "results": _batches(records.results, schema.RESULT, _JSON),
        "failures": _batches(records.failures, schema.FAILURE, _JSON),
        "skipped": (f",\n{entry}" for entry in skipped),
    }
    yield f'{{"schema":{SCHEMA_VERSION}'
    for key, entries in lists.items():
        yield f',\n"{key}":[' + next(entries, "").removeprefix(",")
        yield from entries
        yield "]"
    yield "}\n"


def csv_chunks(records: Findings) -> Iterator[str]:
    yield ",".join(name for part in schema.RESULT for name in part.fields) + "\n"
    yield from _batches(records.results, schema.RESULT, _CSV)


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


def _batches(records: Sequence[Record], layout: schema.Layout, style: _Style) -> Iterator[str]:
    """Write records a column at a time. What is the same in all of a batch is joined into the text between columns."""
    for start in range(0, len(records), _BATCH):
        batch = records[start : start + _BATCH]
        columns: list[Iterable[str]] = []
        between = style.start
        for part in layout:
            texts = _column(batch, part, style)
            between += style.label(part.fields[0])
            if isinstance(texts, str):
                between += f"{texts},"
            else:
                columns += [between] * len(batch), texts
                between = ","
        columns.append([between[:-1] + style.end] * len(batch))
        pieces = [""] * (len(batch) * len(columns))
        for index, column in enumerate(columns):
            pieces[index :: len(columns)] = column
        yield "".join(pieces)


def _column(batch: Sequence[Record], part: schema.Part, style: _Style) -> str | Iterable[str]:
    """Each record's text for one part, or the text that all have. Records share their parts, so few are converted."""

    def text(value: Any) -> str:
        if part.values is None:
            return style.value(part.fields[0], value)
        pairs = zip(part.fields, part.values(value), strict=True)
        return ",".join(style.label(name) * bool(at) + style.value(name, own) for at, (name, own) in enumerate(pairs))

    values = list(map(attrgetter(part.attribute), batch))
    if all(map(is_, values, repeat(values[0]))):
        return text(values[0])
    if set(map(type, values)) <= {int, float}:
        return map(str, values)
    keys = list(map(id, values))  # a tuple would work out its hash anew for every record
    return map({key: text(value) for key, value in dict(zip(keys, values, strict=True)).items()}.__getitem__, keys)


def _json_value(name: str, value: Any) -> str:
    if value is None or name in schema.NESTED:
        return "null" if value is None else _encode(value)
    return encode_basestring(value) if isinstance(value, str) else str(value)


def _csv_value(name: str, value: Any) -> str:
    if value is None:
        return ""
    if name in schema.NESTED:
        value = _encode(value)
    elif not isinstance(value, str):
        return str(value)
    elif value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r")):
        value = "'" + value  # a spreadsheet would run it as a formula
    return '"' + value.replace('"', '""') + '"' if _CSV_QUOTED.search(value) else str(value)


_JSON = _Style(",\n{", "}", '"{}":'.format, _json_value)
_CSV = _Style("", "\n", lambda _: "", _csv_value)
