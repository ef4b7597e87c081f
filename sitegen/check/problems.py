"""What failed and what was passed over, by kind, with an example of each."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

from sitegen.findings.contests import grouped
from sitegen.records import FAILURE_KINDS, Findings, Notice, Skipped
from sitegen.report import place_words, plural

_MOST_KINDS = 6
_LONGEST_MESSAGE = 160  # characters
_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|\S*[\d/]\S*""")
_OPENING_WORDS = 6
_Entry = TypeVar("_Entry", Notice, Skipped)


def describe_failures(records: Findings) -> Iterator[str]:
    by_kind = grouped(records.failures, lambda failure: failure.kind)
    for kind, (first, *others) in sorted(by_kind.items(), key=lambda entry: -len(entry[1])):
        place = place_words(records, *first.origin.file_key, first.line)
        yield f"{FAILURE_KINDS[kind]}: {plural(1 + len(others), 'run')}, as in {place}"
        yield f"  {first.message[:_LONGEST_MESSAGE]}"


def describe_skipped(records: Findings) -> Iterator[str]:
    """Input that may hold results is a warning, and stands among those."""
    kinds = _by_kind([(entry.reason, entry) for entry in records.skipped if not entry.lost])
    for first, *others in kinds[:_MOST_KINDS]:
        place = place_words(records, first.source, first.file, first.line)
        yield f"Skipped {place}{_and_more(others)}: {first.reason.replace('; skipped', '')}"
    if len(kinds) > _MOST_KINDS:
        yield f"Skipped {sum(map(len, kinds[_MOST_KINDS:])):,} more for other reasons."


def grouped_warnings(records: Findings) -> Iterator[str]:
    """Each warning about the configuration has a line of its own."""
    yield from (warning.message for warning in records.warnings if not warning.file)
    kinds = _by_kind([(warning.message, warning) for warning in records.warnings if warning.file])
    for first, *others in kinds[:_MOST_KINDS]:
        yield f"{place_words(records, first.source, first.file or '', first.line)}{_and_more(others)}: {first.message}"
    if len(kinds) > _MOST_KINDS:
        yield f"and {sum(map(len, kinds[_MOST_KINDS:])):,} of other kinds, which --verbose lists."


def _by_kind(messages: Sequence[tuple[str, _Entry]]) -> list[list[_Entry]]:
    """Messages are of one kind if they open with the same words, names and numbers aside. The commonest is first."""
    kinds = grouped(messages, lambda entry: tuple(_PARTICULARS.sub("", entry[0]).split()[:_OPENING_WORDS]))
    return sorted(([entry for _, entry in alike] for alike in kinds.values()), key=len, reverse=True)


def _and_more(others: Sequence[object]) -> str:
    return f" and {len(others):,} more" if others else ""
