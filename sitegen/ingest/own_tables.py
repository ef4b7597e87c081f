"""The Markdown tables that an owner made by hand, as records."""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sitegen.ingest.outline import Above, Outline
from sitegen.ingest.own_records import OwnRecord

_ENDINGS = (".md", ".markdown")
_RULE = re.compile(r"\|?(?: *+:?-++:? *+\|)++(?: *+:?-++:? *+)?")
_BAR = re.compile(r"(?<!\\)\|")
_LINK = re.compile(r"!?\[([^][]*+)\](?:\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\[[^][]*+\])")
_STRUCK_OUT = re.compile(r"~~[^~]++~~|<(s|del|sup)>[^<]*+</\1>|\[\^\w++\]")  # and the marks of footnotes
_MARKUP = re.compile(r"\*\*|`|(?<!\w)__(?=\S)|(?<=\S)__(?!\w)|</?(?:b|i|em|strong|code|a)\b[^<>]*+>")
_ITALICS = re.compile(r"([*_])(\S.*)\1")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


class HandTable(NamedTuple):
    line: int  # of its header
    last_line: int
    columns: list[str]
    rows: list[OwnRecord]
    above: Above

    def lacks(self, names: Collection[str]) -> list[str]:
        """Return those of the names that are none of its columns, in any letter case."""
        columns = {column.casefold() for column in self.columns}
        return [name for name in names if name.casefold() not in columns]

    def filled_down(self, names: Collection[str]) -> list[OwnRecord]:
        """Return the rows with the name from above in each empty cell of these columns, as a reader takes them."""
        wanted = {name.casefold() for name in names}
        above: dict[str, object] = {}
        rows = []
        for row in self.rows:
            above |= {column: cell for column, cell in row.fields.items() if column.casefold() in wanted and cell}
            rows.append(row._replace(fields={**row.fields, **above}))
        return rows


def is_markdown(name: str) -> bool:
    return name.lower().endswith(_ENDINGS)


def hand_tables(text: str) -> Iterator[HandTable]:
    """Yield each table with the words of its cells, and with what the headings above it say."""
    visible = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = [line.strip().lstrip("> ") for line in visible.split("\n")]
    outline, at = Outline(), 0
    while at < len(lines):
        if not _starts_table(lines, at):
            outline.read(lines[at])
            at += 1
            continue
        end = at + 2
        while end < len(lines) and "|" in lines[end] and not _starts_table(lines, end):
            end += 1
        columns = _cells(lines[at])
        rows = [_record(number + 1, columns, _cells(lines[number])) for number in range(at + 2, end)]
        yield HandTable(at + 1, end, columns, [row for row in rows if any(row.fields.values())], outline.above)
        outline.pass_table()
        at = end


def without_tables(text: str, tables: Sequence[HandTable]) -> str:
    """Return the text with those tables as empty lines, so that the other lines keep their numbers."""
    lines = text.split("\n")
    for table in tables:
        lines[table.line - 1 : table.last_line] = [""] * (table.last_line - table.line + 1)
    return "\n".join(lines)


def _starts_table(lines: Sequence[str], at: int) -> bool:
    return "|" in lines[at] and at + 1 < len(lines) and _RULE.fullmatch(lines[at + 1]) is not None


def _cells(line: str) -> list[str]:
    return [_words(cell) for cell in _BAR.split(line.removeprefix("|").removesuffix("|"))]


def _words(cell: str) -> str:
    """Return what a reader sees in a cell, without bold type and links."""
    text = _MARKUP.sub("", _STRUCK_OUT.sub("", _LINK.sub(r"\1", cell)))
    text = " ".join(html.unescape(re.sub(r"<br ?/?>", " ", text)).split())
    italics = _ITALICS.fullmatch(text)
    return re.sub(r"\\([|_*~])", r"\1", italics[2] if italics else text)


def _record(line: int, columns: list[str], cells: list[str]) -> OwnRecord:
    """In a row with too few or too many cells, a number may stand under the wrong heading."""
    problem = "" if len(cells) == len(columns) else f"it has {len(cells)} cells, and the header {len(columns)}"
    return OwnRecord(line, "this row", dict(zip(columns, cells, strict=False)), problem)
