"""A summary between two markers in a README. Every other byte of the file stays as it is."""

import re
from pathlib import Path

from sitegen.errors import UsageError

START, END = "<!-- sitegen:summary -->", "<!-- /sitegen:summary -->"

_CODE = re.compile(
    rb"""
      ^[ \t>]*+ (?:[-*+][ ]|\d+[.)][ ])? (?P<fence>`{3,}+(?!.*`)|~{3,}+)  # a fenced block,
      (?s:.*?) (?:^[ \t>]*+ (?P=fence) [`~]*+ [ \t\r]*+$ | \Z)            # to its closing fence
    | (?:\A|^[ \t\r]*+\n) (?:(?:[ ]{4}|\t).*+\n?)++                       # an indented block
    | \\.                                                                 # an escaped sign
    | (?<!`) (?P<ticks>`++) (?:.|\n(?![ \t\r]*+(?:$|<!--)))+?             # a span inside one paragraph,
      (?<!`) (?P=ticks) (?!`)                                             # to as many backticks
    """,
    re.MULTILINE | re.VERBOSE,
)


def with_summary(path: Path, markdown: str) -> tuple[bytes, bytes]:
    """Return the file as it is, and as it should be. A marker that is quoted as code is none."""
    try:
        old = path.read_bytes()
    except OSError as error:
        raise UsageError(
            f"{path}: cannot be read: {error.strerror}. Give --into a file that holds the markers."
        ) from None
    prose = _CODE.sub(lambda code: code[0].replace(b"<", b" "), old)
    start, end = _find(START, prose, path) + len(START), _find(END, prose, path)
    if end < start:
        raise UsageError(f"{path}:{_line_at(end, old)}: {END} stands before {START}. Swap them.")
    text = f"\n\n{markdown}\n".replace("\n", "\r\n" if b"\r\n" in old else "\n")
    return old, old[:start] + text.encode() + old[end:]


def _find(marker: str, prose: bytes, path: Path) -> int:
    """Return where the marker stands, which must be in exactly one place."""
    places = [match.start() for match in re.finditer(marker.encode(), prose)]
    if not places:
        advice = f"Put the lines {START} and {END} where the table belongs, not indented and not as code"
        raise UsageError(f"{path}: {marker} is missing. {'Save it as UTF-8' if 0 in prose else advice}.")
    if len(places) > 1:
        first, second = (_line_at(place, prose) for place in places[:2])
        raise UsageError(f"{path}:{second}: {marker} stands on line {first} already. Keep one pair of markers.")
    return places[0]


def _line_at(place: int, text: bytes) -> int:
    return text.count(b"\n", 0, place) + 1
