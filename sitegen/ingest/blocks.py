"""What a text is made of. A block is a line, or some rows that follow each other, and knows nothing of runs."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.headings import Columns
from sitegen.ingest.formats.row import Row
from sitegen.ingest.messages.command import Command
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.outline import Above
from sitegen.ingest.tools.piece import Piece
from sitegen.records import Build


class TextLine(NamedTuple):
    """A line that may be published."""

    number: int
    text: str
    is_redacted: bool = False  # A row is redacted where it is read, since only its header says what its values are.


class Remark(NamedTuple):
    """Why some text gave no result."""

    line: int | None
    reason: str
    is_loss: bool  # It looked like a result.
    is_of_table: bool = False  # It speaks of a whole table, whose rows need no remark of their own.


class TableStart(NamedTuple):
    """A Markdown or CSV header, the `[` of a JSON array, or SQL's `CREATE TABLE`."""

    format: str
    columns: Columns | None = None  # of a Markdown table


class RowGroup(NamedTuple):
    rows: tuple[Row, ...]
    columns: Columns | None  # of the Markdown table that they stand in
    bare: frozenset[Row] = frozenset()  # those whose speed has no ±


class BadRow(NamedTuple):
    """A row that cannot be read."""

    remark: Remark
    cut: str | None = None  # how it stops early, if it does
    is_bare: bool = False  # It stands in a Markdown table and has no ±.


class ToolOutput(NamedTuple):
    """Some lines of another benchmark than llama-bench."""

    tool: str
    piece: Piece


class Typed(NamedTuple):
    """The command of a benchmark, or of another of llama.cpp's programs."""

    command: Command
    exported: Mapping[str, str]  # the GPU-related variables that earlier lines set
    follows_command: bool = False  # Only comments stand between it and the command before it.
    is_echo: bool = False  # PowerShell repeats a command below the first line that it wrote to stderr.


class ListedBuild(NamedTuple):
    """A build in an author's list, such as `- Build: b6233`."""

    build: Build


class Message(NamedTuple):
    """A line of llama.cpp or of a GPU runtime that is no banner and no error."""

    model_file: str | None = None  # the one that it loads
    slow_build: str | None = None  # its words for a build that is not meant for speed


class Prose(NamedTuple):
    """A line that no program printed."""

    text: str

    @property
    def starts_section(self) -> bool:
        return self.text.startswith(("```", "## ", "### "))


Mark = Literal[
    "separator",  # the line below a table's header
    "array_end",  # the `]` of a JSON array
    "authors_table",  # a header that is not llama-bench's, with no result below it
    "prompt",  # some other command was typed
    "other_program",  # a line that only llama-server, llama-cli or the like prints
    "usage",  # llama-bench's help, which it also prints after rejecting an option
    "diagnostic",  # a line that any program prints, such as that of a backtrace
]
Content = (
    TableStart
    | RowGroup
    | BadRow
    | ToolOutput
    | Typed
    | Banner
    | Build
    | ListedBuild
    | Symptom
    | Message
    | Prose
    | Remark
    | Mark
)


class Block(NamedTuple):
    line: int
    content: Content
    text: tuple[TextLine, ...] = ()
    above: Above = Above()
    mentions: frozenset[str] = frozenset()  # the hardware that prose has named since the last table or banner
