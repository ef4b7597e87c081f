"""llama-bench's Markdown table, and what is left of it after copying and pasting."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.formats.row import (
    SETTING_NAMES,
    TEST_PATTERN,
    CutShortError,
    Facts,
    UnreadableError,
    billions,
    gib,
    parse_number,
    parse_rate,
    parse_test,
    split_fields,
)
from sitegen.ingest.text.redact import redact

Columns = tuple[str, ...]

_ALIASES = {
    "tokens/s": "t/s",
    "tok/s": "t/s",
    "tps": "t/s",
    "tokens/sec": "t/s",
    "+/-": "±",
    "std": "±",
    "stddev": "±",
    "backends": "backend",
    "parameters": "params",
}
_NOT_SETTINGS = frozenset({"model", "size", "params", "backend", "test", "t/s", "±", "#"})
_UNITS = {"gib": 2**30, "mib": 2**20, "gb": 10**9, "mb": 10**6, "b": 10**9, "m": 10**6}
_NUMBER = r"-?(?:\d[\d.,]{0,24}+|nan|inf)"
# ± is garbled in many ways, some of which hold digits, and is sometimes lost.
_PLUS_MINUS = r"(?:(?:\\u00b1|(?:\\xc2)?\\xb1|\\302\\261|&#177;|&#xb1;|(?:<c2>)?<b1>|M-BM-1|=C2=B1)|[^\d\s|.,]{1,8}?)"
_RATE = rf"(?P<mean>{_NUMBER})(?:(?P<sign> *+{_PLUS_MINUS} *+| ++)(?P<spread>{_NUMBER}))?"
_SURE_SIGN = re.compile(r"±|\+/?-")
_OTHER_SIGN = re.compile(r"[-–—/~=>→⇒]+|[a-z]{1,2}", re.IGNORECASE)  # a range, a change or an exponent
_TWO_DECIMALS = re.compile(r"\d[\d.,]*[.,]\d\d|-?(?:nan|inf)")
_RATE_CELL = re.compile(rf"{_RATE}(?: ?t/s)?", re.IGNORECASE)
_TEST_CELL = re.compile(TEST_PATTERN, re.IGNORECASE)
_SIZE_CELL = re.compile(r"(\d[\d.,]{0,12}) ?([GM]i?B)", re.IGNORECASE)
_PARAMS_CELL = re.compile(r"(\d[\d.,]{0,12}) ?([BM])", re.IGNORECASE)
_BACKEND_CELL = re.compile(r"(?:CPU|CUDA|ROCm|Vulkan|Metal|MTL|BLAS|OpenCL|SYCL|Kompute|RPC|GPU BLAS)[\w,+]*")
_SPACED_ROW = re.compile(
    rf"(.{{1,200}}?) ++([\d.,]++ [GM]iB) ++(?:([\d.,]++ [BM]) ++)?(.{{0,400}}?) *({TEST_PATTERN}) ++(\S.{{0,60}})"
)
_RESULT_LIKE = re.compile(
    rf"(?<![\w-])(?:{TEST_PATTERN})[*`]{{0,2}}(?:\s*+\|[\s*`]*+|\t\s*+)(?:\d|nan|inf)"
    rf"|(?<![\w-])(?:pp|tg) ?\d.{{0,40}}?\d *+(?:±|\+/-|┬▒|Â±) *+\d|\d [GM]iB\s*+\|\s*+[\d.]++ [BM]\s*+\|"
    rf"|\d [GM]iB .{{0,400}}?\b(?:{TEST_PATTERN}) ++\d|\b(?:{TEST_PATTERN}) ++\d++\.\d\d \S{{0,4}} *+\d++\.\d\d$"
    rf"|± *+\d[\d.,]*+[\s|*]++(?:{TEST_PATTERN})[\s*]*+(?:\||$)"
    rf'|\d [GM]iB"?[,;].{{0,400}}?[,;]"?(?:{TEST_PATTERN})"?[,;]',
    re.IGNORECASE,
)
_TEST_AND_RATE = re.compile(rf"{TEST_PATTERN} *+\| *+{_RATE} *+\|", re.IGNORECASE)
_INTACT_END = re.compile(r"\| *+(\d++\.\d\d) ± (\d++\.\d\d) \|")
_LINE_END = re.compile(rf"(?:\| *+t/s|--:?|{TEST_PATTERN} *+\|[^|]{{1,60}}+) *+\|(?= ?\| )")
_SPREADSHEET = re.compile(rf'(?:^|[,;])"?(?:test|{TEST_PATTERN})"?([,;])', re.IGNORECASE)
_SEPARATOR = re.compile(r"[|\s]*+:?-[-|:+\s]*+")


class TableRow(NamedTuple):
    facts: Facts
    tps: float
    stddev: float | None
    glued: tuple[str, str] = ("", "")  # other text before and after the row on its line
    by_position: bool = False


def split_cells(line: str) -> list[str]:
    if line.count("|") > max(1, line.count("\t")):
        cells = line.split("|")
    elif "\t" in line:
        cells = line.split("\t")
    elif saved := _SPREADSHEET.search(line):
        cells = next(csv.reader([line], delimiter=saved[1]))
    else:
        cells = re.split(r" {2,}", line)
    return [cell.strip().strip("*`").strip().replace("\\_", "_") for cell in cells]


def split_joined(line: str) -> list[str]:
    """Part a header, a separator and rows that lost the line ends between them."""
    if ("| | " not in line and "|| " not in line) or not has_rate(line):
        return [line]
    ends = [match.end() for match in _LINE_END.finditer(line)]
    return [line[start:end] for start, end in zip([0, *ends], [*ends, len(line)], strict=True)]


def parse_header(line: str) -> tuple[Columns, str] | None:
    """Return a header's column names, and any text that was glued in front of it."""
    cells = split_cells(line)
    if len(cells) < 3:
        cells = line.split()
        if not cells or cells[0].lower() != "model" or cells[-1].lower() != "t/s":
            return None
    names = [_ALIASES.get(cell.lower(), cell.lower()) for cell in cells]
    if not {"model", "test", "t/s"} <= set(names) or has_rate(line):
        return None
    glued = ""
    if names[0] != "model" and (not names[0] or line.endswith("|")):
        glued, names = cells[0], names[1:]
    while not names[0]:
        del names[0]
    while not names[-1]:
        del names[-1]
    return tuple(names), glued


def setting_names(columns: Columns) -> tuple[str, ...]:
    return tuple(SETTING_NAMES.get(name, name) for name in columns if name not in _NOT_SETTINGS)


def is_separator(line: str) -> bool:
    return "|" in line and _SEPARATOR.fullmatch(line) is not None


def looks_like_row(line: str) -> bool:
    return _RESULT_LIKE.search(line) is not None


def has_size(line: str) -> bool:
    return any(_SIZE_CELL.fullmatch(cell) for cell in split_cells(line))


def has_rate(line: str) -> bool:
    return _TEST_AND_RATE.search(line) is not None


def starts_line(text: str) -> bool:
    """Whether this is the start of a header, a separator or a row, rather than the rest of one."""
    first = text.lstrip("| ").partition("|")[0].strip()
    return first.lower() == "model" or first.startswith("---") or (has_rate(text) and "iB" in text and text[0] == "|")


def parse_intact_row(line: str, columns: Columns) -> tuple[Facts, float, float] | None:
    """Read an undamaged row quickly: all but its numbers recurs in other logs, and is parsed once."""
    start = line.rfind("|", 0, -1)
    numbers = _INTACT_END.fullmatch(line, max(start, 0))
    facts = _intact_facts(line[:start], columns) if numbers and len(line) < 500 else None
    return (facts, float(numbers[1]), float(numbers[2])) if numbers and facts else None


@lru_cache(maxsize=1 << 14)
def _intact_facts(start: str, columns: Columns) -> Facts | None:
    if redact(start) != start:
        return None
    try:
        row = parse_row(f"{start}| 1.00 ± 1.00 |", columns)
    except UnreadableError:
        return None
    return None if row.by_position or any(row.glued) else row.facts


def parse_row(line: str, columns: Columns | None) -> TableRow:
    """Read one row by its header. With no header, or one that does not fit, cells are kept by position."""
    cells = split_cells(line)
    spaced = None if "|" in line or "\t" in line else _SPACED_ROW.fullmatch(line)
    if spaced:
        model, size, params, middle, test_cell, rate = spaced.groups()
        cells = [model, size, *filter(None, [params]), *middle.split(), test_cell, rate]
    first = 0 if columns and columns[0] == "test" else 1
    at = next((index for index, cell in enumerate(cells) if index >= first and _TEST_CELL.fullmatch(cell)), None)
    test = None if at is None else parse_test(cells[at])
    if at is None or test is None:
        if line.startswith("|") and (not line.endswith("|") or len(cells) - 2 < len(columns or ())):
            raise CutShortError("the row stops before its test and rate")
        raise UnreadableError("no cell of the row names a test such as pp512 or tg128")
    aligned = _align(cells, at, columns) if columns else None
    if aligned and columns and columns.count("t/s") > 1:
        raise UnreadableError("its header has more than one t/s column")
    named, before, after = aligned or _by_position(cells, at)
    is_open = not after and (not aligned or not columns or columns[-1] == "t/s")
    mean, stddev = _read_rate(named, is_open=is_open, needs_spread=line.startswith("|"))
    settings, added = split_fields({key: cell for key, cell in named.items() if key not in _NOT_SETTINGS})
    facts = Facts(
        format="markdown",
        test=test,
        model_type=named["model"] or None,
        params_b=_quantity(named.get("params"), _PARAMS_CELL),
        size_gib=_quantity(named.get("size"), _SIZE_CELL),
        backends=named.get("backend") or None,
        settings=settings,
        added=tuple((key, cell, False) for key, cell in added.items()),
        omits_defaults=bool(aligned) and "backend" in named,
    )
    if facts.model_type is None:
        raise UnreadableError("the model cell is empty")
    return TableRow(facts, mean, stddev, (before, "|".join(after).strip()), by_position=not aligned)


def _align(cells: list[str], test_at: int, columns: Columns) -> tuple[dict[str, str], str, list[str]] | None:
    """Match cells to columns outwards from the test cell, since prefixes and raw pipes add cells on the left."""
    wanted = columns.index("test")
    left, right = cells[:test_at], cells[test_at:]
    before = left.pop(0) if len(left) > wanted and (not left[0] or not cells[-1] or _shifted(left, columns)) else ""
    while len(left) > wanted and not left[0]:
        del left[0]
    extra = len(left) - wanted
    if extra > 0:
        holder = "model" if _shifted(left, columns) else "ot"
        if holder not in columns[:wanted]:
            return None
        at = columns.index(holder)
        left[at : at + extra + 1] = ["|".join(left[at : at + extra + 1])]
    named = dict(zip(columns, left + right, strict=False))
    if extra < 0 or (named.get("size") and _shifted(left, columns)):
        return None
    return named, before, right[len(columns) - wanted :]


def _shifted(cells: list[str], columns: Columns) -> bool:
    """Whether the size stands elsewhere than under its header."""
    sizes = [index for index, cell in enumerate(cells) if _SIZE_CELL.fullmatch(cell)]
    return "size" in columns and bool(sizes) and columns.index("size") not in sizes


def _by_position(cells: list[str], test_at: int) -> tuple[dict[str, str], str, list[str]]:
    left = cells[:test_at]
    anchors = (_SIZE_CELL, _BACKEND_CELL)
    first = next((i for pattern in anchors for i, cell in enumerate(left) if i and pattern.fullmatch(cell)), None)
    if first is None:
        raise UnreadableError("the row has no header that fits it, and no size or backend cell to go by")
    named = {"model": left[first - 1], "t/s": "".join(cells[test_at + 1 : test_at + 2])}
    for position, cell in enumerate(left[first:], 2):
        if "size" not in named and _SIZE_CELL.fullmatch(cell):
            named["size"] = cell
        elif "params" not in named and _PARAMS_CELL.fullmatch(cell):
            named["params"] = cell
        elif "backend" not in named and (_BACKEND_CELL.fullmatch(cell) or (position == 4 and cell[:1].isupper())):
            named["backend"] = cell
        else:
            named[f"column_{position}"] = cell
    return named, " ".join(left[: first - 1]), cells[test_at + 2 :]


def _read_rate(named: dict[str, str], *, is_open: bool, needs_spread: bool) -> tuple[float, float | None]:
    cell = named.get("t/s", "").replace("*", "")
    if named.get("±"):
        cell += " ± " + named["±"].lstrip("± ")
    match = _RATE_CELL.fullmatch(cell)
    if not cell or (is_open and (_is_cut(match, needs_spread) if match else needs_spread)):
        raise CutShortError("the row stops before the end of its rate")
    if not match or (match["sign"] and not _is_plus_minus(*match.group("mean", "sign", "spread"))):
        raise UnreadableError(f"{cell[:40]!r} is not a rate such as 812.40 ± 3.15")
    if match["spread"] is None and not {"size", "params", "backend"} <= named.keys():
        raise UnreadableError("the row has no deviation and few of llama-bench's columns, so it may be a summary")
    return parse_rate(match["mean"], match["spread"])


def _is_cut(rate: re.Match[str], needs_spread: bool) -> bool:
    """llama-bench prints two decimals twice, which is all that shows the end of a rate with no pipe after it."""
    has_whole_mean = _TWO_DECIMALS.fullmatch(rate["mean"]) is not None
    if rate["spread"] is None:
        return needs_spread or not has_whole_mean
    return has_whole_mean and not _TWO_DECIMALS.fullmatch(rate["spread"])


def _is_plus_minus(mean: str, sign: str, spread: str) -> bool:
    """A garbled or lost ± is believed only between numbers that are still as llama-bench printed them."""
    if _SURE_SIGN.search(sign):
        return True
    return not _OTHER_SIGN.fullmatch(sign.strip()) and all(map(_TWO_DECIMALS.fullmatch, (mean, spread)))


def _quantity(cell: str | None, pattern: re.Pattern[str]) -> float | None:
    match = pattern.fullmatch(cell or "")
    if not match:
        return None
    convert = gib if pattern is _SIZE_CELL else billions
    return convert(parse_number(match[1]) * _UNITS[match[2].lower()])
