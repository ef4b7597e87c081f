"""Text in lines that fit, since SVG breaks none by itself. The reader's font is unknown, so widths are estimates."""

import re
from collections.abc import Iterator
from unicodedata import east_asian_width

_NARROW = frozenset(" .,:;!|'·()[]/fijlrtI")
_WIDE = frozenset("MWmw%@…")
_WORD = re.compile(r"[^ -]*-|[^ -]*(?: (?:GPUs|t/s)\S*)?(?: ·)? ?")  # a unit stays with its number


def text_width(text: str, size: float) -> float:
    """Return the width in pixels at this font size. It errs on the wide side for Inter, Arial and their like."""
    return size * sum(map(_width_in_ems, text))


def wrap(text: str, size: float, room: float) -> list[str]:
    """Return lines that end after a space or a hyphen if they can."""
    lines = [""]
    for piece in _pieces(" ".join(text.split()), size, room):
        if text_width(lines[-1] + piece.rstrip(), size) > room:
            lines.append("")
        lines[-1] += piece
    return [line.strip().removesuffix(" ·") for line in lines if line.strip()]


def _pieces(text: str, size: float, room: float) -> Iterator[str]:
    """Yield each word, and the letters of one that is too long for any line."""
    for word in _WORD.findall(text):
        if text_width(word, size) > room:
            yield from word
        else:
            yield word


def _width_in_ems(letter: str) -> float:
    if letter in _WIDE or east_asian_width(letter) in "WF":
        return 1.0
    if letter in _NARROW:
        return 0.34
    return 0.72 if letter.isupper() else 0.62 if letter.isdigit() else 0.58
