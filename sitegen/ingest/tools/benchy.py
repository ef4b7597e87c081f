"""llama-benchy: a client that times any OpenAI-style server. It records no hardware, engine or setting."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from sitegen.ingest.formats.rates import read_rate
from sitegen.ingest.formats.row import Row, UnreadableError, parse_rate
from sitegen.ingest.tools.benchy_json import read_reports
from sitegen.ingest.tools.benchy_progress import with_progress
from sitegen.ingest.tools.benchy_tests import Speed, rows_of
from sitegen.ingest.tools.piece import Piece
from sitegen.ingest.tools.tables import ToolTable, is_separator, read_tables
from sitegen.privacy.redact import without_folders

_HEADER = re.compile(
    r"^(?=.*\bmodel\b)(?=.*\btest)(?=.*(?:ttfr|est_ppt|peak t/s|t/s \(total\)|t_s_mean))(?:[^|\t;,]*+[|\t;,]){2}",
    re.IGNORECASE,
)
_ROW_START = re.compile(r"(?:[^|]*+\|)*?(?:ctx_|pp\d|tg\d)", re.IGNORECASE)
_LABEL = re.compile(r"(?:(pp|tg)([1-9]\d{0,8})|(ctx_pp|ctx_tg)(?=@d[1-9]))(?:@d(\d{1,9}))?(?:\(c([1-9]\d{0,5})\))?")
# Each figure's headings in Markdown, and the start of its two columns in CSV.
_FIGURES = {
    "total": (("t/s (total)", "t/s"), "t_s"),
    "request": (("t/s (req)", "t/s"), "t_s_req"),
    "first_token": (("e2e_ttft (ms)",), "e2e_ttft"),
}


def read_benchy(lines: Sequence[str]) -> list[Piece]:
    return with_progress(lines, [*_read_tables(lines), *read_reports(lines)])


def _read_tables(lines: Sequence[str]) -> Iterator[Piece]:
    found = (pair for pair in read_tables(lines, _HEADER, _ROW_START) if pair[1])
    for table, pairs in groupby(found, itemgetter(1)):
        if table:
            yield from _read_table(lines, table, [number for number, _ in pairs])


def _read_table(lines: Sequence[str], table: ToolTable, numbers: list[int]) -> Iterator[Piece]:
    texts = {number: lines[number - 1] for number in numbers}
    speeds: list[Speed] = []
    outcomes: dict[int, list[Row | UnreadableError]] = defaultdict(list)
    for number in numbers[1:]:
        if not is_separator(texts[number]):
            try:
                speeds.append(_speed(number, texts[number], table, is_last=number == len(lines)))
                texts[number] = texts[number].replace(speeds[-1].model, without_folders(speeds[-1].model))
            except UnreadableError as error:
                outcomes[number].append(error)
    form = "csv" if "t_s_mean" in table.columns else "markdown"
    is_cached = any(speed.kind.startswith("ctx_") for speed in speeds)
    for number, outcome in rows_of(speeds, form, is_cached=is_cached):
        outcomes[number].append(outcome)
    for number, text in texts.items():
        rows = [outcome for outcome in outcomes[number] if isinstance(outcome, Row)]
        errors = [outcome for outcome in outcomes[number] if isinstance(outcome, UnreadableError)]
        yield Piece(number, text, number == table.line, rows, errors)


def _speed(number: int, line: str, table: ToolTable, *, is_last: bool) -> Speed:
    fields = table.fields(line, is_last=is_last)
    label = fields.get("test") or fields.get("test_name") or fields.get("test name", "")
    match = _LABEL.fullmatch(label.lower().replace(" ", ""))
    if not match:
        raise UnreadableError(f"{label[:40]!r} is not a test such as pp2048 @ d8192 (c2)")
    figures = {name: figure for name in _FIGURES if (figure := _figure(fields, name, table))}
    if "total" not in figures or not fields.get("model"):
        raise UnreadableError("it has no model or no total speed")
    means = {name: mean for name, (mean, _) in figures.items()}
    concurrency = int(match[5] or 1)
    also = {"ttft_ms": means.get("first_token"), "request_tps": means.get("request") if concurrency > 1 else None}
    return Speed(
        number,
        fields["model"],
        match[1] or match[3],
        int(match[2] or 0),
        int(match[4] or 0),
        concurrency,
        *figures["total"],
        measurements=tuple((name, value) for name, value in also.items() if value is not None),
    )


def _figure(fields: dict[str, str], name: str, table: ToolTable) -> tuple[float, float | None] | None:
    """Return a mean and its deviation, or None where the row has none."""
    headings, prefix = _FIGURES[name]
    if mean := fields.get(f"{prefix}_mean"):
        return parse_rate(mean, fields.get(f"{prefix}_std"), decimal_comma=table.has_decimal_comma)
    cell = next(filter(None, map(fields.get, headings)), None)
    return read_rate(cell) if cell else None
