"""Where the objects are in a text: arrays are often unclosed, appended, wrapped or interleaved with stderr."""

import re
from typing import NamedTuple

from sitegen.ingest.formats.row import UnreadableError

MAX_NESTING = 100

_DULL = r'"(?!(?:avg_ts|stddev_ts|cpu_info|build_commit)")(?:[^"\\\n]++|\\.)*+"'
# Members that say nothing about where a record lies make one token. Verbose logs quote the start of a chat template,
# whose `{%` and `{{` are never closed.
_TOKEN = re.compile(
    rf"{_DULL}(?:(?:: ?(?:[-\d.]++,|true,|false,)?|,)\s*+{_DULL})++"
    r'|"(?:[^"\\\n]++|\\.)*+"?|(?<!\{)\{(?![{%#])|[}\[\]]'
)


class Span(NamedTuple):
    start: int
    end: int
    is_whole: bool = True


class Other(NamedTuple):
    """An object that is not llama-bench's. It is a wrapper if records lie inside it."""

    span: Span
    depth: int
    members: list[Span]  # the objects directly inside it
    records: range  # the positions of the records inside it


class _Open:
    """An object whose closing brace has not been seen."""

    def __init__(self, start: int, first_record: int) -> None:
        self.start = self.last = start
        self.first_record = first_record
        self.members: list[Span] = []
        self.has_build = self.has_rate = False
        self.arrays = 0

    def read(self, token: str, end: int) -> None:
        if token in "[]":
            self.arrays += 1 if token == "[" else -1
        else:
            self.last = end
            self.has_rate |= token == '"avg_ts"' or (token == '"stddev_ts"' and self.has_build)
            self.has_build |= token in ('"cpu_info"', '"build_commit"')


def find_objects(text: str) -> tuple[list[Span], list[Other]]:
    """Return llama-bench's records, and the other objects with the inner ones first."""
    spans: list[Span] = []
    others: list[Other] = []
    stack: list[_Open] = []
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "{":
            # After a record that was cut, the next run's record is not its member: no key introduces it.
            if stack and stack[-1].has_build and not _is_member(text, match.start()):
                cut = stack.pop()
                spans.append(Span(cut.start, cut.last, is_whole=False))
            stack.append(_Open(match.start(), len(spans)))
        elif not stack:
            continue
        elif token == "}":
            closed = stack.pop()
            span = Span(closed.start, match.end())
            # A wrapper may have an avg_ts of its own. The records are the objects inside it.
            if closed.has_rate and (closed.has_build or closed.first_record == len(spans)):
                spans.append(span)
            else:
                others.append(Other(span, len(stack), closed.members, range(closed.first_record, len(spans))))
            if stack:
                stack[-1].members.append(span)
        else:
            stack[-1].read(token, match.end())
        if stack and max(len(stack), stack[-1].arrays) > MAX_NESTING:
            raise UnreadableError(f"JSON is nested more than {MAX_NESTING} levels deep")
    return spans + _cut_records(stack, spans), others


def _cut_records(unclosed: list[_Open], spans: list[Span]) -> list[Span]:
    last_whole = max((start for start, _, is_whole in spans if is_whole), default=-1)
    cuts = [cut for cut in unclosed if cut.has_rate or (cut.has_build and cut.start > last_whole)]
    return [Span(cut.start, cut.last, is_whole=False) for cut in cuts]


def _is_member(text: str, start: int) -> bool:
    before = text[max(0, start - 200) : start].rstrip()
    return before.endswith(("},", '":')) or before.removesuffix("[").rstrip().endswith('":')
