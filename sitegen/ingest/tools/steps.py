"""The layout that batched-bench and sweep-bench share: a line of settings and a table, or JSONL.

Each row is a step, which times a prompt and a reply.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import (
    CutShortError,
    Facts,
    Row,
    UnreadableError,
    billions,
    gib,
    make_settings,
    parse_count,
    parse_number,
    parse_rate,
)
from sitegen.ingest.tools.piece import Piece
from sitegen.ingest.tools.tables import ToolTable, is_separator, read_tables
from sitegen.records import Build, Measurements, Test

_HEADER = re.compile(r"\bPP\W++TG\W++(?:B\W++)?N_KV\b", re.IGNORECASE)
_ROW_START = re.compile(r"\d{1,9}(?:\|[\d.,]++|\|?$)")
_SETTINGS_LINE = re.compile(r"\w++: (n_kv_max = \d.{0,500})")
_SETTING = re.compile(r"(\w++) = (-?\d{1,9})\b")
# llama-bench's own line has the commit first, and nothing after the number.
_BUILD = re.compile(r"build(?: =|:(?=.* with )) (\d{1,9}) \((\w{1,40})\)")
_SIZE = re.compile(r"_(?:info|meta): (?:file|model) size ++= (\d{1,9}\.\d{1,9}) ([MG])iB")
_PARAMETERS = re.compile(r"_(?:info|meta): model params ++= (\d{1,9}\.\d{1,9}) ([MB])")
_CACHE_TYPES = re.compile(r"K \((\w{1,12})\): .{0,30}V \((\w{1,12})\): ")
# A table's columns, by the keys of JSONL.
_KEYS = {"b": "pl", "t_pp s": "t_pp", "s_pp t/s": "speed_pp", "t_tg s": "t_tg", "s_tg t/s": "speed_tg"}
_KEYS |= {"s_pp": "speed_pp", "s_tg": "speed_tg", "rss hwm": "rss_hwm_mib", "vram delta": "vram_delta_mib"}
_NO_FACTS = Facts("markdown", Test(0, 0), None, None, None, None, ())


class Step(NamedTuple):
    line: int
    fields: Mapping[str, str]
    facts: Facts
    has_decimal_comma: bool = False

    def count(self, key: str) -> int:
        return parse_count(self.fields.get(key, ""), key.upper())

    def number(self, key: str) -> float | None:
        text = self.fields.get(key, "")
        return None if text.lower() in ("", "n/a", "none") else parse_number(text, decimal_comma=self.has_decimal_comma)

    def rows(self, key: str, test: Test, label: str, measurements: Measurements = ()) -> Iterator[Row]:
        """Yield the speed under a key, unless that column was removed or no token was timed."""
        if key in self.fields and (test.n_prompt or test.n_gen):
            tps, _ = parse_rate(self.fields[key], None, decimal_comma=self.has_decimal_comma)
            yield Row(self.line, self.facts._replace(test=test), tps, None, 1, measurements=measurements, label=label)


def read_steps(lines: Sequence[str], rows_of: Callable[[Step], Iterable[Row]], *, is_batched: bool) -> Iterator[Piece]:
    """Yield the pieces of one of the two tools. Only batched-bench counts its sequences."""
    above = facts = _NO_FACTS
    settings_line = last_record = 0
    for number, table in read_tables(lines, _HEADER, _ROW_START):
        line = lines[number - 1]
        if table and table.line == number:
            facts, above = above, _NO_FACTS
            if ("b" in table.columns) == is_batched:
                if settings_line:
                    yield Piece(settings_line, lines[settings_line - 1], begins_run=True)
                yield Piece(number, line, begins_run=not settings_line)
            settings_line = 0
        elif table:
            if ("b" in table.columns) == is_batched:
                yield _table_piece(lines, number, table, facts, rows_of)
        elif '"n_kv_max"' in line or '"speed_pp"' in line:
            begins_run = above != _NO_FACTS or not last_record
            if begins_run:
                facts, above = above, _NO_FACTS
            if ('"is_pp_shared"' in line or '"pl"' in line) == is_batched:
                yield _record_piece(number, line, facts, rows_of)._replace(begins_run=begins_run)
            last_record = number
        elif "=" in line or "build" in line:
            above = _with_facts_of(line, above)
            settings_line = number if _SETTINGS_LINE.search(line) else settings_line


def _with_facts_of(line: str, facts: Facts) -> Facts:
    """Return the facts with what a line above the results adds. Recent builds print only the settings by default."""
    if match := _SETTINGS_LINE.search(line):
        return _with_settings(facts, dict(_SETTING.findall(match[1])))
    if match := _CACHE_TYPES.search(line):
        return _with_settings(facts, {"type_k": match[1], "type_v": match[2]})
    if match := _BUILD.search(line):
        return facts._replace(build=Build(match[2], int(match[1])))
    if match := _SIZE.search(line):
        return facts._replace(size_gib=gib(float(match[1]) * 2 ** (20 if match[2] == "M" else 30)))
    if match := _PARAMETERS.search(line):
        return facts._replace(params_b=billions(float(match[1]) * (1e6 if match[2] == "M" else 1e9)))
    return facts


def _with_settings(facts: Facts, printed: dict[str, str]) -> Facts:
    return facts._replace(settings=tuple(sorted(dict(facts.settings + make_settings(printed)).items())))


def _table_piece(
    lines: Sequence[str], number: int, table: ToolTable, facts: Facts, rows_of: Callable[[Step], Iterable[Row]]
) -> Piece:
    line = lines[number - 1]
    if is_separator(line):
        return Piece(number, line)
    try:
        fields = {
            _KEYS.get(name, name): cell for name, cell in table.fields(line, is_last=number == len(lines)).items()
        }
    except UnreadableError as error:
        return Piece(number, line, errors=[error])
    return _step_piece(Step(number, fields, facts, table.has_decimal_comma), line, rows_of)


def _record_piece(number: int, line: str, facts: Facts, rows_of: Callable[[Step], Iterable[Row]]) -> Piece:
    text = line[line.find("{") :]
    try:
        # A speed of no tokens is printed as nan, which JSON lacks.
        record, end = json.JSONDecoder().raw_decode(re.sub(r": -?(?:nan|inf)\b", ": null", text))
        fields = {key: str(value) for key, value in record.items()}
    except (ValueError, AttributeError, RecursionError):
        return Piece(number, errors=[CutShortError("the JSON record is not whole")])
    settings = {key: text for key, text in fields.items() if re.match("(?:n|is|flash)_", key) and key != "n_kv"}
    return _step_piece(
        Step(number, fields, _with_settings(facts._replace(format="jsonl"), settings)), text[:end], rows_of
    )


def _step_piece(step: Step, text: str, rows_of: Callable[[Step], Iterable[Row]]) -> Piece:
    try:
        if not step.fields.keys() & {"speed_pp", "speed_tg"}:
            raise UnreadableError("it has no S_PP or S_TG")
        return Piece(step.line, text, rows=list(rows_of(step)))
    except UnreadableError as error:
        return Piece(step.line, text, errors=[error])
