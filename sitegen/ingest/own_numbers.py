"""The numbers in an owner's table. Whether `1,234` is over a thousand shows only in the rest of its column."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import UnreadableError, parse_number

_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_FRACTION = re.compile(r"-?\d[\d.,'’ ]{0,30}([.,])\d+")
_HUNDREDS = re.compile(r"[1-9]\d\d")
_OTHER_MARK = {".": ",", ",": "."}
_NUMBER = r"\d++(?:[.,'’]\d++| \d{3}(?!\d))*+"
# A remark is in brackets, or has no figure and is no short unit. So `87-103`, `35 ms` and `1.2k` are no speeds.
_TYPED_SPEED = re.compile(
    rf"(?P<about>[~≈] ?)?(?P<mean>{_NUMBER})(?: ?(?:±|\+/?-) ?(?P<deviation>{_NUMBER}))?"
    r"(?: ?(?i:(?:t|tk|toks?|tokens?) ?/ ?s(?:ec)?|tps)\b)?"
    r"(?P<remark> ?[(\[].*|[ ,;]++[^\W\d]{3}\D*+|[^\w%×+]*+)"
)
_NOTHING = re.compile(r"[-–—?]*+|n/?a", re.IGNORECASE)


class TypedSpeed(NamedTuple):
    mean: str
    deviation: str = ""
    is_approximate: bool = False
    remark: str = ""


def split_speed(cell: str) -> TypedSpeed | None:
    """Return the parts of a cell such as `~71.5 t/s (warm)`, or None for one that says that nothing was measured."""
    if _NOTHING.fullmatch(cell):
        return None
    parts = _TYPED_SPEED.fullmatch(cell)
    if not parts:
        return TypedSpeed(cell)  # `read_number` reads it, or says what is wrong with it
    return TypedSpeed(parts["mean"], parts["deviation"] or "", bool(parts["about"]), parts["remark"].strip(" ,;()[]"))


def decimal_marks(columns: Mapping[str, Sequence[str]], *, is_typed: bool) -> dict[str, set[str]]:
    """Return the decimal marks that each column shows. One that shows none takes those of the others."""
    shown = {name: set(_marks_in(texts)) for name, texts in columns.items()}
    anywhere = set[str]().union(*shown.values())
    # Nobody types five as 5,001 beside 662, though a spreadsheet might.
    whole = {name: {"."} for name, texts in columns.items() if is_typed and any(map(_HUNDREDS.fullmatch, texts))}
    return {name: marks or anywhere or whole.get(name, set()) for name, marks in shown.items()}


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
    for text in (speed.mean for speed in map(split_speed, texts) if speed):
        if (fraction := _FRACTION.fullmatch(text)) and not _AMBIGUOUS.fullmatch(text):
            mark = fraction[1]
            yield mark if text.count(mark) == 1 else _OTHER_MARK[mark]
