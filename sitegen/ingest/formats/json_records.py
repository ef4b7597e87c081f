"""JSON and JSONL output, read object by object, with what a wrapper script put around each."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.ingest.formats.fields import Number, added_fields, is_result, make_row
from sitegen.ingest.formats.json_spans import Other, Span, find_objects
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.privacy.redact import is_version_name, redact, redact_name, redact_secrets, without_folders
from sitegen.records import Added

MARK = "\0"  # stands where an object was; decoded text has no NULs of its own

_MOST_FIELDS = 100  # of one wrapper
_DECODER = json.JSONDecoder(strict=False, parse_float=Number, parse_int=Number, parse_constant=Number)
_MEMBER_START = re.compile(r',(?=\s*+")')
_STRING = r'"((?:[^"\\\n]++|\\.)*+)"'
_PAIR = re.compile(rf'"(\w{{1,60}})"\s*+:\s*+(?:{_STRING}|(\[[^\[\]]*+\])|([^\s,{{}}\[\]"]++))')
_SPLIT_NUMBER = re.compile(r",\d|\s++[\d.]++\s*+[,}]")
_WRAPPED = re.compile(r'\{"build_commit":[^{}\n]{1,2000}+\n[^{}]{0,8000}+\}')
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]{0,40}m|[\ud800-\udfff\0-\x08\x0a-\x1f]")


class JsonRecord(NamedTuple):
    text: str
    is_whole: bool
    wrapped: Added = ()  # the fields of the objects around it


class Lifted(NamedTuple):
    text: str  # with a MARK for each record, and every other line in its place
    records: list[JsonRecord]
    empty_wrappers: int  # objects that are shaped like the wrappers, but hold no record


def lift_records(text: str) -> Lifted:
    if "{" not in text or not ('"avg_ts"' in text or '"build_commit"' in text):
        return Lifted(text, [], 0)
    text = _WRAPPED.sub(_unwrap, text)
    spans, others = find_objects(text)
    wrapped, read, empty = _read_wrappers(text, others)
    pieces: list[str] = []
    records: list[JsonRecord] = []
    position = 0

    def pass_on(end: int) -> None:
        """A wrapper that is one whole line has nothing else to say, and is slow to classify."""
        *lines, last = text[position:end].split("\n")
        start = position
        for line in lines:
            pieces.append("\n" if start + len(line) in read else f"{line}\n")
            start += len(line) + 1
        pieces.append("" if start in read else last)

    for (start, end, is_whole), index in sorted(zip(spans, range(len(spans)), strict=True)):
        if start >= position:
            records.append(JsonRecord(text[start:end], is_whole, added_fields(wrapped[index], is_json=True)))
            pass_on(start)
            pieces += MARK, "\n" * text.count("\n", start, end)
            position = end
    pass_on(len(text))
    return Lifted("".join(pieces), records, empty)


def _read_wrappers(text: str, others: list[Other]) -> tuple[dict[int, dict[str, str]], set[int], int]:
    """Return each record's outer fields, the ends of the wrappers that have a line, and how many are empty."""
    wrapped: dict[int, dict[str, str]] = defaultdict(dict)
    keys: dict[int, set[str]] = defaultdict(set)  # by depth
    read: list[Span] = []
    for wrapper in (other for other in others if other.records):
        members = _outer_members(text, wrapper)
        keys[wrapper.depth].update(members)
        fields = dict(list(_scalars(members).items())[:_MOST_FIELDS])
        for index in wrapper.records:
            wrapped[index] = fields | wrapped[index]
        read.append(wrapper.span)
    empty = []
    for other in others:
        if not other.records and other.depth in keys:
            names = _outer_members(text, other).keys()
            if 2 * len(names & keys[other.depth]) > len(names):
                empty.append(other.span)
    is_line = (s for s in read + empty if text[s.start - 1 : s.start] in "\n" and text.find("\n", s.start, s.end) < 0)
    return wrapped, {edge for span in is_line for edge in span[:2]}, len(empty)


def _outer_members(text: str, wrapper: Other) -> dict[str, Any]:
    edges = [wrapper.span.start, *(edge for member in wrapper.members for edge in member[:2]), wrapper.span.end]
    with suppress(UnreadableError):
        return _parse("null".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    return {}


def _unwrap(record: re.Match[str]) -> str:
    """Rejoin a JSONL record that a terminal wrapped, which shows in lines of one width."""
    lines = record[0].split("\n")
    is_wrapped = all(abs(len(line) - len(lines[0])) < 2 for line in lines[:-1]) and len(lines[-1]) <= len(lines[0]) + 1
    return "".join(lines) + "\n" * (len(lines) - 1) if is_wrapped else record[0]


def parse_record(record: JsonRecord, line: int, form: str) -> tuple[Row, str] | None:
    """Return the row and its publishable text, or None for an object that is not llama-bench's."""
    if not record.is_whole:
        raise CutShortError("the JSON record stops before its closing brace")
    parsed = _parse(record.text)
    if "avg_ts" in parsed and not is_result(parsed):
        return None
    samples, fields = parsed.get("samples_ts", parsed.get("samples_ns")), _scalars(parsed)
    if "avg_ts" not in fields or not is_result(fields):
        raise UnreadableError("the JSON record has no usable avg_ts or model")
    row = make_row(fields, line, form, repetitions=len(samples) or None if isinstance(samples, list) else None)
    if outer := tuple(field for field in record.wrapped if field[0] not in fields):
        row = row._replace(facts=row.facts._replace(added=outer + row.facts.added))
    return row, ",".join(map(_redact_member, _MEMBER_START.split(redact_secrets(record.text))))


def _parse(text: str) -> dict[str, Any]:
    try:
        members: dict[str, Any] = _DECODER.decode(text)
    except ValueError:
        return _salvage(text)
    return members


def _scalars(members: dict[str, Any]) -> dict[str, str]:
    return {
        _printable(key): _printable(value) if isinstance(value, str) else Number(int(value))
        for key, value in members.items()
        if isinstance(value, str | bool)
    }


@lru_cache(maxsize=4096)  # most members are the same in every record
def _redact_member(member: str) -> str:
    key, _, value = member.partition(":")
    if key.endswith('"model_filename"') and (path := re.search(_STRING, value)):
        return redact_name(member.replace(path[1], without_folders(path[1])))
    return redact_name(member) if is_version_name(key) and "\n" not in value.strip() else redact(member)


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
            fields[key] = Number(bare) if bare else re.sub(r'\\(["\\/])', r"\1", string or "")
    if '"' in _PAIR.sub("", text):
        raise UnreadableError("the JSON record is damaged: one of its fields is broken")
    return fields
