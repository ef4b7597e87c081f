"""The dataset as JSON, CSV and Markdown. Text from logs stays text in each."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from json.encoder import encode_basestring
from operator import attrgetter
from typing import Any

from sitegen.dataset.sheets import Dataset
from sitegen.export import schema
from sitegen.export.text_tables import text_sections
from sitegen.records import SCHEMA_VERSION, Failure, Findings, Result

_BATCH = 4096
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode
_CSV_QUOTED = re.compile(r'[",;\n\r\t]')


def json_chunks(records: Findings) -> Iterator[str]:
    """One record to a line, so that the file diffs well."""
    sources = (_encode({key: getattr(source, key) for key in schema.SOURCE}) for source in records.sources)
    skipped = (_encode(own._asdict())[:-1].removesuffix(',"lost":false') + "}" for own in records.skipped)
    lists = {
        "sources": (f",\n{entry}" for entry in sources),
        "results": _batches(records.results, schema.RESULT, _json_field, ",\n{", "}"),
        "failures": _batches(records.failures, schema.FAILURE, _json_field, ",\n{", "}"),
        "skipped": (f",\n{entry}" for entry in skipped),
    }
    yield f'{{"schema":{SCHEMA_VERSION}'
    for key, entries in lists.items():
        yield f',\n"{key}":[' + next(entries, "").removeprefix(",")
        yield from entries
        yield "]"
    yield "}\n"


def csv_chunks(records: Findings) -> Iterator[str]:
    yield ",".join(name for part in schema.RESULT for name in ([part] if isinstance(part, str) else part.fields)) + "\n"
    yield from _batches(records.results, schema.RESULT, _csv_field, "", "\n")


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


def _batches(
    records: Sequence[Result | Failure],
    layout: schema.Layout,
    field: Callable[[str, Any], str],
    before: str,
    after: str,
) -> Iterator[str]:
    """Write records a column at a time. Records share their parts, so each is converted once a batch."""
    ends = [*"," * (len(layout) - 1), after]
    for start in range(0, len(records), _BATCH):
        batch = records[start : start + _BATCH]
        pieces = [before] * (len(batch) * (len(layout) + 1))
        for column, (part, end) in enumerate(zip(layout, ends, strict=True), 1):
            values = list(map(attrgetter(part if isinstance(part, str) else part.attribute), batch))
            keys = list(map(id, values))  # a part's hash would be worked out anew for every record
            distinct = dict(zip(keys, values, strict=True)).items()
            if isinstance(part, str):
                texts = {key: field(part, value) + end for key, value in distinct}
            else:
                texts = {key: ",".join(map(field, part.fields, part.values(value))) + end for key, value in distinct}
            pieces[column :: len(layout) + 1] = map(texts.__getitem__, keys)
        yield "".join(pieces)


def _json_field(name: str, value: Any) -> str:
    if value is None:
        return f'"{name}":null'
    if name in schema.NESTED:
        return f'"{name}":{_encode(value)}'
    return f'"{name}":{encode_basestring(value) if isinstance(value, str) else value}'


def _csv_field(name: str, value: Any) -> str:
    if value is None:
        return ""
    if name in schema.NESTED:
        value = _encode(value)
    elif not isinstance(value, str):
        return str(value)
    elif value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r")):
        value = "'" + value  # a spreadsheet would run it as a formula
    return '"' + value.replace('"', '""') + '"' if _CSV_QUOTED.search(value) else str(value)
