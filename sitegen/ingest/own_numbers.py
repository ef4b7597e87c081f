"""The numbers in an owner's table. Whether `1,234` is over a thousand shows only in the rest of its column."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sitegen.ingest.formats.row import UnreadableError, parse_number

_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_FRACTION = re.compile(r"-?\d[\d.,'’ ]{0,30}([.,])\d+")
_OTHER_MARK = {".": ",", ",": "."}


def decimal_marks(columns: Mapping[str, Sequence[str]]) -> dict[str, set[str]]:
    """Return the decimal marks that each column shows. One that shows none takes those of the others."""
    shown = {name: set(_marks_in(texts)) for name, texts in columns.items()}
    anywhere = set[str]().union(*shown.values())
    return {name: marks or anywhere for name, marks in shown.items()}


def read_number(text: str, marks: set[str]) -> float:
    """Read a number of a column that shows these decimal marks. With none, a point marks decimals."""
    ambiguous = _AMBIGUOUS.fullmatch(text)
    if not ambiguous:
        return parse_number(text, whole=text.count(".") > 1)
    mark = ambiguous[1]
    if marks == {mark} or (not marks and mark == "."):
        return float(text.replace(",", "."))
    if marks == {_OTHER_MARK[mark]}:
        return float(text.replace(mark, ""))
    raise UnreadableError(
        f"{text!r} is ambiguous: its column does not show whether {mark!r} marks decimals or thousands"
    )


def _marks_in(texts: Iterable[str]) -> Iterable[str]:
    for text in texts:
        if (fraction := _FRACTION.fullmatch(text)) and not _AMBIGUOUS.fullmatch(text):
            mark = fraction[1]
            yield mark if text.count(mark) == 1 else _OTHER_MARK[mark]
