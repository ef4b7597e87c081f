"""CSV output, as printed or after a trip through a spreadsheet."""

import csv
import re
from typing import NamedTuple

from sitegen.ingest.formats.fields import make_row
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError

_FIELD_NAME = re.compile(r"\b(?:avg[_ ]ts|build[_ ]commit)\b", re.IGNORECASE)
_RECORD_LIKE = re.compile(r'\d\d:\d\d:\d\dZ"?[,;\t]"?\d|\.gguf"?[,;\t].{0,200}?[,;\t]"?\d{6}')


class CsvHeader(NamedTuple):
    columns: tuple[str, ...]
    delimiter: str
    glued: str  # stderr text in front of the first name


def parse_header(line: str) -> CsvHeader | None:
    delimiter = max(",;\t|", key=line.count)
    if line.count(delimiter) < 3 or not _FIELD_NAME.search(line):
        return None
    if looks_like_record(line) or "stddev_ts)" in line:  # a header with a row glued on, or part of an INSERT
        return None
    glued, first, rest = line.partition("build_commit" + delimiter)
    if not first or " " not in glued or glued.rstrip().endswith(delimiter):
        glued = ""
    names = [
        re.sub(r"[\s-]+", "_", name.strip().lower()) for name in _split(first + rest if glued else line, delimiter)
    ]
    while names and not names[-1]:
        del names[-1]
    if "avg_ts" not in names and names[:2] != ["build_commit", "build_number"]:
        return None
    return CsvHeader(tuple(names), delimiter, glued)


def looks_like_record(line: str) -> bool:
    return _RECORD_LIKE.search(line) is not None


def belongs(line: str, header: CsvHeader) -> bool:
    """Return whether a line under this header is a record, or the start of one, rather than stderr or prose."""
    if not line.strip(header.delimiter + '" '):
        return False
    starts_record = re.match(
        rf'"?(?:[0-9a-f]{{7,12}}|unknown)(?:"?{re.escape(header.delimiter)}|$)|"\w{{0,12}}"?$', line
    )
    is_prose = line.count(header.delimiter + " ") == line.count(header.delimiter) < len(header.columns) - 1
    return starts_record is not None or (line.count(header.delimiter) * 2 >= len(header.columns) and not is_prose)


def parse_record(text: str, header: CsvHeader, line: int) -> tuple[Row, str]:
    """Return the row, and any stderr text that was glued to its end."""
    glued = ""
    if text.count('"') % 2:
        raise CutShortError("the CSV row stops inside a quoted field")
    if (
        "stddev_ts" in header.columns
        and text.endswith('",')
        and text.count('"') == 2 * header.columns.index("stddev_ts")
    ):
        raise CutShortError("the CSV row stops before its last field")
    if text.startswith('"') and header.delimiter not in (tail := text.rpartition('"')[2]) and tail:
        text, glued = text[: -len(tail)], tail
    cells = _split(text, header.delimiter)
    wanted = len(header.columns)
    if header.columns.count("avg_ts") > 1:
        raise UnreadableError("its header has more than one avg_ts column")
    if len(cells) < wanted and {"avg_ts", "stddev_ts"} & {*header.columns[len(cells) :]}:
        raise CutShortError(f"the CSV row has {len(cells)} fields but its header has {wanted}")
    if any(cell.strip() for cell in cells[wanted:]):
        raise UnreadableError(f"the CSV row has {len(cells)} fields but its header has {wanted}")
    fields = dict(zip(header.columns, cells, strict=False))
    if "avg_ts" not in fields:
        raise CutShortError("the CSV header stops before avg_ts")
    if "," in fields.get("stddev_ts", "") and re.fullmatch(r"\d{1,3}\.\d{3}", fields["avg_ts"]):
        raise UnreadableError(f"{fields['avg_ts']!r} is ambiguous beside decimal commas: '.' may mark thousands")
    decimal_comma = header.delimiter != "," and "." not in fields["avg_ts"] + fields.get("stddev_ts", "")
    return make_row(fields, line, "csv", decimal_comma=decimal_comma), glued


def _split(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
