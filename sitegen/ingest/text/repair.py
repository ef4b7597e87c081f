"""Undo what a terminal, a shell or a chat did to the lines of a text, for the readers of every tool."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sitegen.ingest.formats import table

_MOST_PIECES = 40
_CONTINUED = re.compile(r" [\\`^][ \t]*+$", re.MULTILINE)
_PROMPT = re.compile(r"^\s*+(?:(?:More|Mehr|Plus|¿?Más) ?\? |\w*>+ |∙ )?")
_OUTPUT = re.compile(r"\s*+\|(?!\s*+tee\b)|[^'\"]*+\|[^|]*+\|")
_ONE_PIPE = re.compile(r"\n(?:\|.*+(?<!\|)|[^|\n].*+(?<=\|))")  # a line with a pipe at just one of its ends
_UNDERLINE = re.compile(r"\+ +~+ *$")
_INNER_SEPARATOR = re.compile(r"(?<=\|) ?(\|(?: ?:?-{2,}+:? ?\|){2,}+) ?(?=\|)")


class Lines(NamedTuple):
    texts: Sequence[str]
    numbers: Sequence[int]  # in the file, where several of them may stand on one line


def repaired_lines(text: str) -> Lines:
    lines = unwrap(text)
    if not any("--" in line and _INNER_SEPARATOR.search(line) for line in lines if line[:3] != "| -"):
        return Lines(lines, range(1, len(lines) + 1))
    parts = [(part, number) for number, line in enumerate(lines, 1) for part in _table_lines(line)]
    return Lines([part for part, _ in parts], [number for _, number in parts])


def _table_lines(line: str) -> list[str]:
    """Part a table that stands on one line. Its separator says how many cells each row has."""
    separator = _INNER_SEPARATOR.search(line)
    if not separator:
        return [line]
    cells = separator[1].count("|") - 1
    before, *header = line[: separator.start()].rsplit("|", cells + 1)
    rest = line[separator.end() :].split("|")
    rows = [rest[start : start + cells + 1] for start in range(0, len(rest) - 1, cells + 1)]
    is_regular = len(header) == cells + 1 and (len(rest) - 1) % (cells + 1) == 0
    if not is_regular or any(gap.strip() for gap, *_ in rows):
        return [line]
    return [before, f"|{'|'.join(header)}", separator[1], *(f"|{'|'.join(row[1:])}|" for row in rows), rest[-1]]


def unwrap(text: str) -> list[str]:
    """Split into lines, and rejoin those that were wrapped. A rejoined line stands where it began."""
    lines = text.split("\n")
    if not _has_continuation(text) and not _ONE_PIPE.search(f"\n{text}"):
        return lines
    for index, line in enumerate(lines):
        if _CONTINUED.search(line):
            _join_command(lines, index)
        elif is_underline(line) and "..." in lines[index - 1]:
            lines[index - 1] = ""  # PowerShell's record of an error repeats the command, cut short
        elif line.startswith("|") and len(line) < 400 and not _is_whole(line):
            _join_table_line(lines, index)
    return lines


def is_underline(line: str) -> bool:
    """Return whether this is the `+ ~~~~` with which PowerShell marks the command in its record of an error."""
    return _UNDERLINE.match(line) is not None


def _has_continuation(text: str) -> bool:
    # Searching for one character is much faster, and most logs have none of these.
    return ("\\" in text or "`" in text or "^" in text or "~" in text) and bool(_CONTINUED.search(text) or "~~" in text)


def _join_command(lines: list[str], index: int) -> None:
    for following in range(index + 1, min(index + _MOST_PIECES, len(lines))):
        if not _CONTINUED.search(lines[index]) or _OUTPUT.match(lines[following]):
            return
        lines[index], lines[following] = lines[index].rstrip()[:-1] + _PROMPT.sub("", lines[following]).rstrip(), ""


def _is_whole(line: str) -> bool:
    if len(line) > 1000:
        return False
    if table.is_separator(line):
        return True
    return line.rstrip().endswith("|") and (table.has_rate(line) or table.parse_header(line) is not None)


def _join_table_line(lines: list[str], index: int) -> None:
    joined = lines[index]
    for following in range(index + 1, min(index + 6, len(lines))):
        piece = lines[following]
        if not piece or table.starts_line(piece) or piece[0] == joined[-1] == "|":
            return
        joined += piece
        if _is_whole(joined):
            lines[index : following + 1] = [joined] + [""] * (following - index)
            return
