"""JSON and JSONL output, recovered object by object: arrays are often unclosed, appended, wrapped or interleaved."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.ingest.formats.fields import is_result, make_row
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.text.redact import redact

MAX_NESTING = 100
MARK = "\0"  # stands where an object was; decoded text has no NULs of its own

_DULL = r'"(?!(?:avg_ts|stddev_ts|cpu_info|build_commit)")(?:[^"\\\n]++|\\.)*+"'
# Members that say nothing about where a record lies make one token. Verbose logs quote the start of a chat template,
# whose `{%` and `{{` are never closed.
_TOKEN = re.compile(
    rf"{_DULL}(?:(?:: ?(?:[-\d.]++,|true,|false,)?|,)\s*+{_DULL})++"
    r'|"(?:[^"\\\n]++|\\.)*+"?|(?<!\{)\{(?![{%#])|[}\[\]]'
)
_MEMBER_START = re.compile(r',(?=\s*+")')
_STRING = r'"((?:[^"\\\n]++|\\.)*+)"'
_PAIR = re.compile(rf'"(\w{{1,60}})"\s*+:\s*+(?:{_STRING}|(\[[^\[\]]*+\])|([^\s,{{}}\[\]"]++))')
_SPLIT_NUMBER = re.compile(r",\d|\s++[\d.]++\s*+[,}]")
_WRAPPED = re.compile(r'\{"build_commit":[^{}\n]{1,2000}+\n[^{}]{0,8000}+\}')
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]{0,40}m|[\ud800-\udfff\0-\x08\x0a-\x1f]")


class JsonRecord(NamedTuple):
    text: str
    is_whole: bool


class _Open:
    """An object whose closing brace has not been seen."""

    def __init__(self, start: int) -> None:
        self.start = self.last = start
        self.has_build = self.has_rate = False
        self.arrays = 0


def lift_records(text: str) -> tuple[str, list[JsonRecord]]:
    """Take llama-bench's objects out of the text, leaving a MARK for each and every other line in its place."""
    text = _WRAPPED.sub(_unwrap, text)
    pieces: list[str] = []
    records: list[JsonRecord] = []
    position = 0
    for start, end, is_whole in sorted(_spans(text)):
        if start >= position:
            records.append(JsonRecord(text[start:end], is_whole))
            pieces += text[position:start], MARK, "\n" * text.count("\n", start, end)
            position = end
    return "".join([*pieces, text[position:]]), records


def _unwrap(record: re.Match[str]) -> str:
    """Rejoin a JSONL record that a terminal wrapped, which shows in lines of one width."""
    lines = record[0].split("\n")
    is_wrapped = all(abs(len(line) - len(lines[0])) < 2 for line in lines[:-1]) and len(lines[-1]) <= len(lines[0]) + 1
    return "".join(lines) + "\n" * (len(lines) - 1) if is_wrapped else record[0]


def _spans(text: str) -> list[tuple[int, int, bool]]:
    spans: list[tuple[int, int, bool]] = []
    stack: list[_Open] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "{":
            # After a record that was cut, the next run's record is not its member: no key introduces it.
            if stack and stack[-1].has_build and not _is_member(text, match.start()):
                cut = stack.pop()
                spans.append((cut.start, cut.last, False))
            stack.append(_Open(match.start()))
        elif not stack:
            continue
        elif token == "}":
            closed = stack.pop()
            # A wrapper may have an avg_ts of its own. The records are the objects inside it.
            if closed.has_rate and (closed.has_build or not spans or spans[-1][0] < closed.start):
                spans.append((closed.start, match.end(), True))
        elif token in "[]":
            stack[-1].arrays += 1 if token == "[" else -1
        else:
            stack[-1].last = match.end()
            stack[-1].has_rate |= token == '"avg_ts"' or (token == '"stddev_ts"' and stack[-1].has_build)
            stack[-1].has_build |= token == '"cpu_info"' or token == '"build_commit"'
        if stack and max(len(stack), stack[-1].arrays) > MAX_NESTING:
            raise UnreadableError(f"JSON is nested more than {MAX_NESTING} levels deep")
    last_whole = max((start for start, _, is_whole in spans if is_whole), default=-1)
    cuts = [cut for cut in stack if cut.has_rate or (cut.has_build and cut.start > last_whole)]
    return spans + [(cut.start, cut.last, False) for cut in cuts]


def _is_member(text: str, start: int) -> bool:
    before = text[max(0, start - 200) : start].rstrip()
    return before.endswith(("},", '":')) or before.removesuffix("[").rstrip().endswith('":')


def parse_record(record: JsonRecord, line: int, form: str) -> tuple[Row, str] | None:
    """Return the row and its publishable text, or None for an object that is not llama-bench's."""
    if not record.is_whole:
        raise CutShortError("the JSON record stops before its closing brace")
    text = ",".join(map(_redact_member, _MEMBER_START.split(record.text)))
    try:
        parsed: dict[str, Any] = json.loads(text, strict=False, parse_float=str, parse_int=str, parse_constant=str)
    except ValueError:
        parsed = _salvage(text)
    if "avg_ts" in parsed and not is_result(parsed):
        return None
    samples = parsed.get("samples_ts", parsed.get("samples_ns"))
    fields = {
        _printable(key): _printable(value) if isinstance(value, str) else str(int(value))
        for key, value in parsed.items()
        if isinstance(value, str | bool)
    }
    if "avg_ts" not in fields or not is_result(fields):
        raise UnreadableError("the JSON record has no usable avg_ts or model")
    return make_row(fields, line, form, repetitions=len(samples) or None if isinstance(samples, list) else None), text


_redact_member = lru_cache(maxsize=4096)(redact)  # most members are the same in every record


def _printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("", text)


def _salvage(text: str) -> dict[str, Any]:
    """Read the pairs of an object that is not valid JSON: a bare `nan`, a stray comma, or stderr inside it."""
    fields: dict[str, Any] = {}
    for match in _PAIR.finditer(text):
        key, string, array, bare = match.groups()
        if key in fields:
            raise UnreadableError(f"the JSON record is damaged: it holds {key} twice")
        if array is not None:
            fields[key] = [item for item in array[1:-1].split(",") if item.strip()]
        elif bare is not None and _SPLIT_NUMBER.match(text, match.end()):
            raise UnreadableError(f"the JSON record is damaged: {key} has a comma or a break in its number")
        elif bare != "null":
            fields[key] = bare or re.sub(r'\\(["\\/])', r"\1", string or "")
    if '"' in _PAIR.sub("", text):
        raise UnreadableError("the JSON record is damaged: one of its fields is broken")
    return fields
