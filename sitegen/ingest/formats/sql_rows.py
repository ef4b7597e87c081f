"""SQL output. Statements are parsed as text and never executed."""

import re

from sitegen.ingest.formats.fields import is_result, make_row
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError

_INSERT = re.compile(
    r"""INSERT INTO ["`]?(?:llama_bench\b|test["`]? VALUES|\w++["`]? ?\(build_commit)""", re.IGNORECASE
)
_PARTS = re.compile(r"[^(]*+\(([^()]*+)\)\s*+VALUES\s*+\((.*)\)\s*+(?:;(.*))?", re.IGNORECASE)
# llama-bench escapes nothing, so a quote ends a value only where a comma or the end follows it.
_VALUE = re.compile(r"\s*+(?:'(.*?)'|([^,']*+))\s*+(?:,|$)")


def is_table_start(line: str) -> bool:
    return line == "build_commit TEXT,"


def find_insert(line: str) -> int | None:
    match = _INSERT.search(line)
    return match.start() if match else None


def parse_insert(text: str, line: int) -> tuple[Row, str]:
    """Return the row, and any text that was glued to its end."""
    end = text.find("');")
    statement, glued = (text, "") if end < 0 else (text[: end + 3], text[end + 3 :])
    parts = _PARTS.fullmatch(statement)
    if not parts:
        if statement.endswith(");"):
            raise UnreadableError("the INSERT statement does not list its columns")
        raise CutShortError("the INSERT statement stops before its end")
    columns = [name.strip().strip('"`').lower() for name in parts[1].split(",")]
    values: list[str] = []
    position = 0
    while position < len(parts[2]) and (match := _VALUE.match(parts[2], position)):
        values.append(match[2].strip().removeprefix("NULL") if match[1] is None else match[1].replace("''", "'"))
        position = match.end()
    if len(values) != len(columns):
        raise UnreadableError(f"the INSERT statement has {len(values)} values for {len(columns)} columns")
    if not is_result(columns):
        raise UnreadableError("the INSERT statement has no avg_ts or no model column")
    return make_row(dict(zip(columns, values, strict=True)), line, "sql"), glued
