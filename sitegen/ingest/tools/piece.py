"""What a tool's reader hands back. Banners, commands, errors and headings around it are read as for llama-bench."""

from collections.abc import Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import Row, UnreadableError
from sitegen.records import Test


class Refusal(NamedTuple):
    """A failure in the tool's own words."""

    kind: str
    message: str
    hint: str
    model: str | None = None
    tests: tuple[Test, ...] | None = None


class Piece(NamedTuple):
    """Some lines of a tool's output, and what they say."""

    line: int
    text: str = ""  # what is published of them
    begins_run: bool = False
    rows: Sequence[Row] = ()
    errors: Sequence[UnreadableError] = ()
    refusals: Sequence[Refusal] = ()
    length: int = 1  # the lines that it takes. With 0, its line is read as any other too
    is_silent: bool = False  # it belongs to no run
