"""A tool's table, as printed or after a trip through a spreadsheet or a web page."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import CutShortError, UnreadableError

_LONGEST_LINE = 2000  # characters
_SEPARATOR = re.compile(r"[>\s]*+(?=.*\|)[-|: \t]++")
_NEXT_SECTION = re.compile(r"[>\s]*+(?:```|#{1,6} |</?details)")


class ToolTable(NamedTuple):
    columns: list[str]  # in lower case
    delimiter: str  # empty where only spaces part the cells
    line: int = 0  # of its header

    @staticmethod
    def under(header: str) -> "ToolTable":
        delimiter = next((mark for mark in "|\t;," if header.count(mark) > 1), "")
        names = _split(header, delimiter) if delimiter else re.split(r" {2,}", header.strip())
        return ToolTable([" ".join(name.lower().split()) for name in names], delimiter)

    def cells(self, line: str) -> list[str]:
        return _split(line, self.delimiter)

    def fields(self, line: str, *, is_last: bool = False) -> dict[str, str]:
        """`is_last` says that the text ends with this line, so that only a closing pipe shows it to be whole."""
        cells = self.cells(line)
        if len(cells) < len(self.columns) or (is_last and cells[-1]):
            raise CutShortError("the row stops before its end")
        if any(cells[len(self.columns) :]):
            raise UnreadableError("the row has more cells than its header")
        return dict(zip(self.columns, cells, strict=False))

    @property
    def has_decimal_comma(self) -> bool:
        return self.delimiter in (";", "\t")


def read_tables(
    lines: Sequence[str], header: re.Pattern[str], row_start: re.Pattern[str]
) -> Iterator[tuple[int, ToolTable | None]]:
    """Yield the number of every line, with its table if it is that table's header, separator or row.

    Messages may stand between rows. A table ends at the next section, or at another table.
    """
    table, first = None, 0
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE:
            yield number, None
        elif match := header.search(line):
            table = ToolTable.under(line)._replace(line=number)
            first = line.count(table.delimiter, 0, match.start()) if table.delimiter else 0
            yield number, table
        elif table and (is_separator(line) or row_start.match("|".join(table.cells(line)[first:]))):
            yield number, table
        else:
            if _NEXT_SECTION.match(line) or line.count("|") > 2:
                table = None
            yield number, None


def is_separator(line: str) -> bool:
    return _SEPARATOR.fullmatch(line) is not None


def _split(line: str, delimiter: str) -> list[str]:
    if not delimiter:
        return line.split()
    if delimiter == "|":
        return [cell.strip(" \t\r*`") for cell in line.split("|")]
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
    except csv.Error:
        return []
