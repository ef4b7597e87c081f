"""llama-bench's Markdown table, and what is left of it after copying and pasting."""

import csv
import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.formats.banners import devices_from_names
from sitegen.ingest.formats.dittos import DITTO, NOT_RUN
from sitegen.ingest.formats.headings import NOT_SETTINGS, Columns, name_columns, names_speed, speed_columns
from sitegen.ingest.formats.rates import RATE_PATTERN, has_spread, read_rate
from sitegen.ingest.formats.row import (
    TEST_PATTERN,
    CutShortError,
    Facts,
    UnreadableError,
    billions,
    gib,
    parse_count,
    parse_number,
    parse_test,
    split_fields,
)
from sitegen.privacy.redact import is_private_name, redact
from sitegen.records import Test

_UNITS = {"gib": 2**30, "mib": 2**20, "gb": 10**9, "mb": 10**6, "b": 10**9, "m": 10**6}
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
_TEST_AND_RATE = re.compile(rf"{TEST_PATTERN} *+\| *+{RATE_PATTERN} *+\|", re.IGNORECASE)
_INTACT_END = re.compile(r" *+(\d++\.\d\d) ± (\d++\.\d\d) ")
_LINE_END = re.compile(rf"(?:\| *+t/s|--:?|{TEST_PATTERN} *+\|[^|]{{1,60}}+) *+\|(?= ?\| ++(?!n/a)(?:[A-Za-z]|:?--))")
_LINE_START = re.compile(r"\|(?: *+model *+|[^|]++\| *+[\d.]++ [GM]iB *+\| *+[\d.]++ [BM] *+)\|")
_SPREADSHEET = re.compile(rf'(?:^|[,;])"?(?:test|{TEST_PATTERN})"?([,;])', re.IGNORECASE)
_TYPESET_DASH = re.compile(" [‐‑‒–—−] ")  # what a blog makes of the hyphen in `Q4_K - Medium`
_SEPARATOR = re.compile(r"[|\s]*+:?-[-|:+\s]*+")


class TableRow(NamedTuple):
    speeds: list[tuple[Facts, float, float | None]]
    problems: list[str]  # of its other speed cells
    glued: tuple[str, str]  # other text before and after the row on its line
    by_position: bool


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
    is_joined = ("| | " in line or "|| " in line) and has_rate(line)
    ends = [match.end() for match in _LINE_END.finditer(line)] if is_joined else []
    ends = ends or _cut_ends(line)
    return [line[start:end] for start, end in zip([0, *ends], [*ends, len(line)], strict=True)]


def _cut_ends(line: str) -> list[int]:
    """Return where a row was cut, and the next run wrote its header or its row straight after it."""
    ends = [match.start() for match in _LINE_START.finditer(line, 1)]
    if not ends or line[0] != "|":
        return []
    first = line[: ends[0]]
    return ends if has_size(first) or (has_test(first) and not has_size(line)) else []


def parse_header(line: str) -> tuple[Columns, str] | None:
    """Return a header's column names, and any text that was glued in front of it."""
    cells = split_cells(line)
    if len(cells) < 3:
        cells = line.split()
        if not cells or cells[0].lower() != "model" or cells[-1].lower() != "t/s":
            return None
    columns = name_columns(cells)
    if columns is None or has_rate(line):
        return None
    names, glued = list(columns), ""
    if names[0] not in ("model", "test") and (not names[0] or line.endswith("|")):
        glued, names = cells[0], names[1:]
    while not names[0]:
        del names[0]
    while not names[-1]:
        del names[-1]
    return tuple(names), glued


def without_glued(text: str, before: str, after: str) -> str:
    """Return a header or a row without the text that is glued to its ends."""
    if "|" not in text:
        return text.removeprefix(before).removesuffix(after).strip()
    text = text[text.find("|") :] if before else text
    is_header = text.startswith("|") and re.search(r"(?i)/s\b[^|]*\|", text)
    return text[: text.rfind("|") + 1] if after or is_header else text


def is_separator(line: str) -> bool:
    return "|" in line and _SEPARATOR.fullmatch(line) is not None


def looks_like_row(line: str) -> bool:
    return _RESULT_LIKE.search(line) is not None


def has_test(line: str) -> bool:
    return any(map(_TEST_CELL.fullmatch, split_cells(line)))


def heads_speeds(line: str) -> bool:
    return any(_TEST_CELL.match(cell) or names_speed(cell) for cell in split_cells(line))


def header_by_row(header: str, row: str) -> Columns | None:
    """Headings such as `RADV | AMDVLK` name no unit. The deviations below them show that they head speeds."""
    headings, cells = split_cells(header), split_cells(row)
    if len(headings) != len(cells) or not any("±" in cell for cell in cells):
        return None
    marked = (f"{heading} t/s" if "±" in cell else heading for heading, cell in zip(headings, cells, strict=True))
    found = parse_header("|".join(marked))
    return found[0] if found else None


def has_size(line: str) -> bool:
    return any(_SIZE_CELL.fullmatch(cell) for cell in split_cells(line))


def has_rate(line: str) -> bool:
    return _TEST_AND_RATE.search(line) is not None


def starts_line(text: str) -> bool:
    """Return whether this is the start of a header, a separator or a row, rather than the rest of one."""
    first = text.lstrip("| ").partition("|")[0].strip()
    return first.lower() == "model" or first.startswith("---") or (has_rate(text) and "iB" in text and text[0] == "|")


def parse_intact_row(line: str, columns: Columns) -> tuple[Facts, float, float] | None:
    """Read an undamaged row with nothing private in it quickly: all but its numbers recurs, and is parsed once."""
    start, _, end = line[:-1].rpartition("|")
    numbers = _INTACT_END.fullmatch(end) if line[-1] == "|" else None
    facts = _intact_facts(start, columns) if numbers and len(line) < 500 else None
    return (facts, float(numbers[1]), float(numbers[2])) if numbers and facts else None


@lru_cache(maxsize=1 << 14)
def _intact_facts(start: str, columns: Columns) -> Facts | None:
    before, _, cell = start.rpartition("|")
    facts, test = _facts_before_test(before, columns), _test_in(cell)
    return facts and test and facts._replace(test=test)


@lru_cache(maxsize=4096)
def _facts_before_test(start: str, columns: Columns) -> Facts | None:
    if columns[-2:] != ("test", "t/s") or "depth" in columns or any(map(is_private_name, columns)):
        return None
    if any(cell in NOT_RUN or DITTO.fullmatch(cell) for cell in map(str.strip, start.split("|")[1:])):
        return None
    try:
        row = parse_row(f"{start}| pp1 | 1.00 ± 1.00 |", columns)
    except UnreadableError:
        return None
    return None if row.by_position or any(row.glued) or redact(start) != start else row.speeds[0][0]


@lru_cache(maxsize=1024)
def _test_in(cell: str) -> Test | None:
    return parse_test(cell) if _TEST_CELL.fullmatch(cell.strip()) else None


def parse_row(line: str, columns: Columns | None) -> TableRow:
    """Read one row by its header. With no header, or one that does not fit, cells are kept by position."""
    cells = _row_cells(line)
    at, test = _find_test(line, cells, columns or ())
    aligned = _align(cells, at, columns) if columns else None
    named, before, after = aligned or _by_position(cells, at)
    names = speed_columns(columns) if aligned and columns else ["t/s"]
    if len(set(names)) < len(names):
        raise UnreadableError("its header has more than one t/s column")
    facts, glued = _facts(named, test, is_aligned=bool(aligned)), (before, "|".join(after).strip())
    if len(names) > 1:
        return TableRow(*_several_speeds(facts, named, names), glued, by_position=False)
    if after and has_spread(after[0]):
        raise UnreadableError("the row has more speeds than its header names")
    cell = _speed_cell(named, "t/s")
    is_open = not after and (not aligned or not columns or columns[-1] == "t/s")
    rate = read_rate(cell, is_open=is_open, needs_spread=line.startswith("|"))
    if not has_spread(cell) and not {"size", "params", "backend"} <= named.keys():
        raise UnreadableError("the row has no deviation and few of llama-bench's columns, so it may be a summary")
    return TableRow([(facts, *rate)], [], glued, by_position=not aligned)


def _row_cells(line: str) -> list[str]:
    spaced = None if "|" in line or "\t" in line else _SPACED_ROW.fullmatch(line)
    if not spaced:
        return split_cells(line)
    model, size, params, middle, test, rate = spaced.groups()
    return [model, size, *filter(None, [params]), *middle.split(), test, rate]


def _find_test(line: str, cells: list[str], columns: Columns) -> tuple[int, Test]:
    first = 0 if columns[:1] == ("test",) else 1
    for at, cell in enumerate(cells[first:], first):
        if _TEST_CELL.fullmatch(cell) and (test := parse_test(cell)):
            return at, test
    if line.startswith("|") and (not line.endswith("|") or len(cells) - 2 < len(columns)):
        raise CutShortError("the row stops before its test and rate")
    raise UnreadableError("no cell of the row names a test such as pp512 or tg128")


def _speed_cell(named: dict[str, str], name: str) -> str:
    spread = named.get(name.replace("t/s", "±", 1))
    return named.get(name, "") + (f" ± {spread.lstrip('± ')}" if spread else "")


def _facts(named: dict[str, str], test: Test, *, is_aligned: bool) -> Facts:
    if named.get("model") in NOT_RUN or DITTO.fullmatch(named.get("model", "")):
        raise UnreadableError("the model cell is empty")
    if named.get("depth", "") not in NOT_RUN:
        depth = parse_count(named["depth"], "the depth")
        if test.depth not in (0, depth):
            raise UnreadableError("its test and its depth column give different depths")
        test = test._replace(depth=depth)
    # A `gpu` column of numbers or switches chooses something. It does not name hardware.
    names = {key: named[key] for key in ("gpu", "cpu") if re.search(r"[A-Za-z].{3}", named.get(key, ""))}
    others = (NOT_SETTINGS - {"gpu", "cpu"}) | names.keys()
    settings, added = split_fields({k: cell for k, cell in named.items() if k.partition(":")[0] not in others})
    return Facts(
        format="markdown",
        test=test,
        model_type=_TYPESET_DASH.sub(" - ", named["model"]) if "model" in named else None,
        params_b=_quantity(named.get("params"), _PARAMS_CELL),
        size_gib=_quantity(named.get("size"), _SIZE_CELL),
        backends=named.get("backend") or None,
        settings=settings,
        model_file=named.get("file") if named.get("file", "").endswith(".gguf") else None,
        devices=devices_from_names(names["gpu"], old_style=False) if "gpu" in names else None,
        cpu=names.get("cpu"),
        added=tuple((key, cell, False) for key, cell in added.items()),
        omits_defaults=is_aligned and "backend" in named and "t/s" in named,
    )


def _several_speeds(
    facts: Facts, named: dict[str, str], names: list[str]
) -> tuple[list[tuple[Facts, float, float | None]], list[str]]:
    speeds, problems = [], []
    if named.get("±"):
        raise UnreadableError("it is not clear which of its speeds the deviation column belongs to")
    for name in names:
        try:
            if name not in named or named[name].lower() not in NOT_RUN:
                label = name.partition(":")[2]
                speeds.append((facts._replace(variant=label or None), *read_rate(_speed_cell(named, name))))
        except UnreadableError as error:
            problems.append(str(error))
    return speeds, problems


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
    """Return whether the size stands elsewhere than under its header."""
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


def _quantity(cell: str | None, pattern: re.Pattern[str]) -> float | None:
    match = pattern.fullmatch(cell or "")
    if not match:
        return None
    convert = gib if pattern is _SIZE_CELL else billions
    return convert(parse_number(match[1]) * _UNITS[match[2].lower()])
