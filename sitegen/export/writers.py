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
    lists: dict[str, Iterable[list[str]]] = {
        "sources": [
            [_encode({key: getattr(source, key) for key in schema.SOURCE})[1:-1] for source in records.sources]
        ],
        "results": _lines(records.results, schema.RESULT, _json_field),
        "failures": _lines(records.failures, schema.FAILURE, _json_field),
        "skipped": [[_encode(s._asdict())[1:-1].removesuffix(',"lost":false') for s in records.skipped]],
    }
    yield f'{{"schema":{SCHEMA_VERSION}'
    for key, batches in lists.items():
        yield f',\n"{key}":['
        for index, batch in enumerate(filter(None, batches)):
            yield ("," if index else "") + "\n{" + "},\n{".join(batch) + "}"
        yield "]"
    yield "}\n"


def csv_chunks(records: Findings) -> Iterator[str]:
    yield ",".join(name for part in schema.RESULT for name in ([part] if isinstance(part, str) else part.fields)) + "\n"
    for batch in _lines(records.results, schema.RESULT, _csv_field):
        yield "\n".join(batch) + "\n"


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


def _lines(
    records: Sequence[Result | Failure], layout: schema.Layout, field: Callable[[str, Any], str]
) -> Iterator[list[str]]:
    """Write records a column at a time, converting each distinct part once a batch."""
    for start in range(0, len(records), _BATCH):
        batch = records[start : start + _BATCH]
        columns = []
        for part in layout:
            values = list(map(attrgetter(part if isinstance(part, str) else part.attribute), batch))
            if isinstance(part, str):
                texts = {value: field(part, value) for value in set(values)}
            else:
                texts = {value: ",".join(map(field, part.fields, part.values(value))) for value in set(values)}
            columns.append(map(texts.__getitem__, values))
        yield list(map(",".join, zip(*columns, strict=True)))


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
