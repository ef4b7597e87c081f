"""A table's speed cell: `812.40 ± 3.15`, and what is left of it after copying and pasting."""

import re

from sitegen.ingest.formats.row import CutShortError, NoResultError, UnreadableError, parse_rate

_NUMBER = r"-?(?:\d[\d.,]{0,24}+|nan|inf)"
# ± is garbled in many ways, some of which hold digits, and is sometimes lost.
_PLUS_MINUS = r"(?:(?:\\u00b1|(?:\\xc2)?\\xb1|\\302\\261|&#177;|&#xb1;|(?:<c2>)?<b1>|M-BM-1|=C2=B1)|[^\d\s|.,]{1,8}?)"
RATE_PATTERN = rf"(?P<mean>{_NUMBER})(?:(?P<sign> *+{_PLUS_MINUS} *+| ++)(?P<spread>{_NUMBER}))?"
_SURE_SIGN = re.compile(r"±|\+/?-")
_OTHER_SIGN = re.compile(r"[-‐‑‒–—−/~=>→⇒…]+|[a-z]+", re.IGNORECASE)  # a range, a change or an exponent
_TWO_DECIMALS = re.compile(r"\d[\d.,]*[.,]\d\d|-?(?:nan|inf)")
_CELL = re.compile(rf"{RATE_PATTERN}(?: ?(?:t|tk|tok|tokens)/s)?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?:[xn_?.…± ]|tbd|todo|<[^<>]*+>|\[[^\d\]]*+\])*+", re.IGNORECASE)
_CHANGE = re.compile(r" ++(?:\([-+−x×]? ?[\d.,]++ ?[%x×]?\)|[-+−][\d.,]++ ?%)$")


def read_rate(cell: str, *, is_open: bool = False, needs_spread: bool = False) -> tuple[float, float | None]:
    """`is_open` says that nothing follows the cell on its line, so that it may have been cut."""
    cell = cell.replace("*", "")
    if "%" in cell or "x" in cell or "×" in cell:
        cell = _CHANGE.sub("", cell)
    if not is_open and _PLACEHOLDER.fullmatch(cell):
        raise NoResultError("a table whose speeds are not filled in.")
    match = _CELL.fullmatch(cell)
    if not cell or (is_open and (_is_cut(match, needs_spread) if match else needs_spread)):
        raise CutShortError("the row stops before the end of its rate")
    if not match or (match["sign"] and not _is_plus_minus(*match.group("mean", "sign", "spread"))):
        raise UnreadableError(f"{cell[:40]!r} is not a rate such as 812.40 ± 3.15")
    return parse_rate(match["mean"], match["spread"])


def has_spread(cell: str) -> bool:
    match = _CELL.match(cell.replace("*", ""))
    return bool(match and match["spread"])


def has_plus_minus(text: str) -> bool:
    return _SURE_SIGN.search(text) is not None


def _is_cut(rate: re.Match[str], needs_spread: bool) -> bool:
    """llama-bench prints two decimals twice, which is all that shows the end of a rate with no pipe after it."""
    has_whole_mean = _TWO_DECIMALS.fullmatch(rate["mean"]) is not None
    if rate["spread"] is None:
        return needs_spread or not has_whole_mean
    return has_whole_mean and not _TWO_DECIMALS.fullmatch(rate["spread"])


def _is_plus_minus(mean: str, sign: str, spread: str) -> bool:
    """A garbled or lost ± is believed only between numbers that are still as printed, and cannot be a range."""
    if _SURE_SIGN.search(sign):
        return True
    if _OTHER_SIGN.fullmatch(sign.strip()) or not all(map(_TWO_DECIMALS.fullmatch, (mean, spread))):
        return False
    tps, stddev = parse_rate(mean, spread)
    return bool(sign.strip()) or (stddev or 0) <= tps
