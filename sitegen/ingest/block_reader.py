"""Lines into blocks. Reading a row needs its header, and that is all that this stage remembers of earlier lines."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, assert_never

from sitegen.identity.products import hardware_in
from sitegen.ingest.blocks import (
    BadRow,
    Block,
    Content,
    ListedBuild,
    Message,
    Prose,
    Remark,
    RowGroup,
    TableStart,
    TextLine,
    ToolOutput,
    Typed,
)
from sitegen.ingest.formats import csv_rows, json_records, lookalikes, sql_rows, table
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.dittos import fill_dittos
from sitegen.ingest.formats.fields import is_result
from sitegen.ingest.formats.headings import Columns
from sitegen.ingest.formats.rates import has_plus_minus
from sitegen.ingest.formats.row import CutShortError, NoResultError, Row, UnreadableError
from sitegen.ingest.lines import (
    MAX_LINE,
    ONE_ROW_A_LINE,
    Header,
    Insert,
    Joined,
    Lookalike,
    Meaning,
    Unreadable,
    classify,
)
from sitegen.ingest.messages.command import Command, exported_variables, parse_command
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.outline import Outline
from sitegen.ingest.text.repair import Lines, is_underline
from sitegen.ingest.tools.piece import Piece
from sitegen.privacy.redact import is_private_name, redact, redact_record
from sitegen.records import Build

_RATE_FIELD = re.compile(r"""avg_ts(?:\\*"|['”]:|: \d|, stddev_ts\))""")
_UNKNOWN_SPREAD = re.compile(r" -?(?:nan|inf)\b")
_OPTION = re.compile(r"\s*+--?[a-zA-Z][\w-]*+(?: \S|$)")
_MOST_GLUED = 50  # pieces of output on one line
_MOST_PROSE = 300  # characters of a line that may introduce a table
_MOST_EXPORTED = 50  # variables
_COMPARE = "Compare it with what llama-bench printed."


class Blocks(NamedTuple):
    blocks: list[Block]
    ends_with_model_file: bool  # A line names a model's file, and no table follows it.


def read_blocks(lines: Lines, records: Iterable[json_records.JsonRecord], tool_output: dict[int, ToolOutput]) -> Blocks:
    """Return the blocks of a text.

    `records` were lifted out of it, each leaving a mark. `tool_output` is what the readers of other tools found, by the
    position of its first line.
    """
    reader = _Reader(lines.texts, records)
    next_free = 0
    for position, (number, raw) in enumerate(zip(lines.numbers, lines.texts, strict=True)):
        reader.position, reader.number = position, number
        if position in tool_output:
            reader.read_tool_output(*tool_output[position])
            next_free = position + tool_output[position].piece.length
        if raw and position >= next_free:
            reader.read_line(raw)
    reader.end_rows()
    return Blocks(reader.blocks, reader.outline.awaits_table)


def lost(line: int, cause: str, advice: str = _COMPARE) -> Remark:
    return Remark(line, f"looks like a result, but {redact(cause)}; skipped. {advice}", is_loss=True)


class _OpenTable:
    """The table whose rows may follow. With no header, rows are read by the position of their cells.

    With `-oe`, one run prints two formats, and their rows take turns.
    """

    formats: tuple[str, ...] = ()  # those whose header has come. A format with no header needs no `start_table`.
    columns: Columns | None = None
    csv: csv_rows.CsvHeader | None = None
    last_row = ""  # which ditto marks repeat
    is_array = False  # A JSON array is open.
    has_rows = False
    has_error = False  # An error follows its last row.
    has_died = False  # That error is fatal.


class _Reader:
    def __init__(self, lines: Sequence[str], records: Iterable[json_records.JsonRecord]) -> None:
        self.lines, self.records = lines, iter(records)
        self.position = self.number = 0
        self.blocks: list[Block] = []
        self.table = _OpenTable()
        # Rows that follow each other wait here, and become one block.
        self.rows: list[Row] = []
        self.row_texts: list[TextLine] = []
        self.bare_rows: list[Row] = []
        # What an author's lines have said so far.
        self.outline = Outline()
        self.mentions: frozenset[str] = frozenset()
        self.exported: dict[str, str] = {}
        self.last_command: int | None = None  # the index of its block, while only comments have followed
        # A line with pipes that is no row may turn out to head a table of the author's.
        self.stray_line, self.stray_text = 0, ""
        self.authors_table_end = -1
        self.in_lookalike = False
        self.last_printed = 0  # the number of the last line that a program printed
        self.glued_count = 0

    def emit(self, content: Content, text: str = "", line: int = 0) -> None:
        if self.rows:
            self.end_rows()
        line = line or self.number
        shown = (TextLine(line, text),) if text else ()
        self.blocks.append(Block(line, content, shown, self.outline.above, self.mentions))
        if text:
            self.last_printed = line

    def add_row(self, row: Row, redacted_text: str) -> None:
        self.rows.append(row)
        self.last_printed = self.number
        if redacted_text:
            self.row_texts.append(TextLine(self.number, redacted_text, True))

    def end_rows(self) -> None:
        if not self.rows:
            return
        rows = RowGroup(tuple(self.rows), self.table.columns, frozenset(self.bare_rows))
        self.blocks.append(Block(self.rows[0].line, rows, tuple(self.row_texts), self.outline.above))
        self.rows, self.row_texts, self.bare_rows = [], [], []
        self.table.has_rows, self.table.has_error, self.table.has_died = True, False, False
        self.last_command = None
        self.outline.pass_table()

    def start_table(self, form: str, text: str, columns: Columns | None = None, line: int = 0) -> None:
        self.emit(TableStart(form, columns), text, line)
        if form in self.table.formats or (self.table.has_rows and (self.table.has_error or not self.table.formats)):
            self.table = _OpenTable()
        self.table.formats += (form,)
        self.table.columns = columns or self.table.columns
        self.table.is_array |= form == "json"
        self.table.has_rows = False
        self.mentions, self.in_lookalike = frozenset(), False
        self.outline.pass_table()

    def end_table(self) -> None:
        self.end_rows()
        self.table = _OpenTable()

    def read_line(self, raw: str) -> None:
        columns = self.table.columns
        if columns and raw[0] == "|" and (intact := table.parse_intact_row(raw, columns)):
            self.add_row(Row(self.number, *intact), raw)
            self.table.last_row = raw
        else:
            self.glued_count = 0
            self.read_text(raw)

    def read_text(self, raw: str) -> None:
        """Read a line, or a part of one."""
        if json_records.MARK in raw:
            first, *rest = raw.split(json_records.MARK)
            self.read_text(first)
            for part in rest:
                self.read_json_record()
                self.read_text(part)
            return
        meaning, text = classify(raw)
        if meaning == "blank" or (meaning == "other" and self.continues_command(text)):
            return
        if self.authors_table_end == self.number - 1 and "|" in text and not isinstance(meaning, Header):
            self.authors_table_end = self.number
        if self.table.csv and self.read_csv_record(self.table.csv, meaning, raw, text):
            return
        self.read_meaning(meaning, text)
        if self.last_command is not None and not isinstance(meaning, Command) and not text.lstrip().startswith("#"):
            self.last_command = None

    def read_csv_record(self, header: csv_rows.CsvHeader, meaning: Meaning, raw: str, text: str) -> bool:
        """Read a line as a record if it is one, even though it may hold a command, and say whether it was."""
        if isinstance(meaning, Command):
            text = raw.rstrip()
        elif meaning not in ("other", "fragment", "row"):
            return False
        if is_record := csv_rows.belongs(text, header):
            self.read_record(text, lambda: csv_rows.parse_record(text, header, self.number))
        return is_record

    def read_meaning(self, meaning: Meaning, text: str) -> None:
        match meaning:
            case Banner():
                self.read_banner(meaning, text)
            case Message() | ListedBuild() | "diagnostic":
                self.emit(meaning, text)
            case Header(columns, glued):
                self.read_glued(glued)
                self.start_table("markdown", text, columns)
            case "separator":
                self.read_separator(text)
            case Build():
                self.emit(meaning, text)
                self.table.columns = self.table.csv = None  # With `-oe json`, the array ends after this line.
                self.table.formats = ()
            case Symptom():
                self.emit(meaning, text)
                self.table.has_error = True
                self.table.has_died |= meaning.pattern.is_fatal
            case "row":
                self.read_row(text)
            case "fragment":
                self.read_fragment(text)
            case "other" | "blank":
                self.read_other(text)
            case Command():
                self.read_command(meaning)
            case "prompt":
                self.read_prompt(text)
            case csv_rows.CsvHeader():
                self.read_csv_header(meaning, text)
            case "create_table":
                self.start_table("sql", text)
            case Insert(glued):
                self.read_glued(glued)
                self.read_record(text, lambda: sql_rows.parse_insert(text, self.number))
            case Joined(parts):
                for part in parts:
                    self.read_text(part)
            case "other_program" | "usage":
                self.emit(meaning)
                self.end_table()
            case Lookalike(reason):
                self.read_lookalike(reason)
            case Unreadable(cause, advice):
                self.emit(lost(self.number, cause, advice))
            case _:
                assert_never(meaning)

    def read_glued(self, text: str) -> None:
        """Read what another stream wrote into the middle of a line."""
        self.glued_count += bool(text)
        if self.glued_count > _MOST_GLUED:
            self.emit(lost(self.number, "the line holds too many rows", ONE_ROW_A_LINE))
        elif text:
            self.read_text(text)

    def read_banner(self, banner: Banner, text: str) -> None:
        self.emit(banner, text)
        if self.table.has_died or (banner.is_start and (self.table.has_rows or self.table.has_error)):
            self.end_table()
        self.mentions, self.in_lookalike = frozenset(), False

    def read_command(self, command: Command) -> None:
        is_echo = any(map(is_underline, self.lines[self.position + 1 : self.position + 2]))
        self.end_rows()
        if not is_echo:
            self.end_table()
            self.in_lookalike = False
            if command.models:
                self.outline.forget_model()
        self.emit(Typed(command, self.exported, self.last_command is not None, is_echo), command.text)
        self.last_command = len(self.blocks) - 1

    def continues_command(self, text: str) -> bool:
        """A command may go on in the next line with no mark, where it was wrapped for a page."""
        if self.last_command is None or self.rows or not _OPTION.match(text):
            return False
        block = self.blocks[self.last_command]
        if not isinstance(typed := block.content, Typed) or len(typed.command.text) >= MAX_LINE:
            return False
        if longer := parse_command(f"{typed.command.text} {text.strip()}"):
            shown = (TextLine(block.line, longer.text),)
            self.blocks[self.last_command] = block._replace(content=typed._replace(command=longer), text=shown)
        return True

    def read_prompt(self, text: str) -> None:
        self.note_exports(text)
        if "VISIBLE_DEVICES" in text:
            self.mentions = frozenset(["other devices"])
        self.emit("prompt")
        self.end_table()

    def note_exports(self, text: str) -> None:
        if "_" in text and (variables := exported_variables(text)) and len(self.exported) < _MOST_EXPORTED:
            self.exported = self.exported | variables

    def read_lookalike(self, reason: str) -> None:
        if not self.in_lookalike:
            self.emit(Remark(self.number, reason, is_loss=False))
        self.emit("other_program")
        self.end_table()
        self.in_lookalike = True

    def read_separator(self, text: str) -> None:
        self.end_rows()
        if self.stray_line == self.number - 1:  # That was the header of somebody's own table.
            self.table.columns = None
            if not self.in_lookalike and table.heads_speeds(self.stray_text):
                self.emit(Remark(self.stray_line, lookalikes.NO_TEST, is_loss=False, is_of_table=True))
        elif self.table.columns and not self.table.has_rows:
            self.emit("separator", text)
        if not self.table.columns:
            self.authors_table_end = self.number

    def read_row(self, text: str) -> None:
        if self.in_lookalike and not table.has_size(text):
            return
        if self.stray_line == self.number - 2 and (columns := table.header_by_row(self.stray_text, text)):
            self.start_table("markdown", self.stray_text, columns, self.stray_line)
        self.table.last_row = self.filled(text)
        try:
            row = table.parse_row(self.table.last_row, self.table.columns)
        except UnreadableError as error:
            # One of llama-bench's rows may stand under a damaged header.
            may_be_printed = table.has_size(text) and (table.has_test(text) or isinstance(error, CutShortError))
            if self.authors_table_end == self.number and not may_be_printed:
                self.emit(Remark(self.number, lookalikes.NO_TEST, is_loss=False))
            else:
                self.report(error, text)
            return
        shown = table.without_glued(text, *row.glued)
        for speed in row.speeds:
            added = Row(self.number, *speed)
            self.add_row(added, shown and redact_record(shown, added.facts.model_file, added.facts.added))
            shown = ""
            if added.stddev is None and not _UNKNOWN_SPREAD.search(text):
                self.bare_rows.append(added)
        for problem in row.problems:
            self.report(UnreadableError(problem), text)
        for glued in row.glued:
            self.read_glued(glued)

    def filled(self, text: str) -> str:
        columns, last_row = self.table.columns, self.table.last_row
        return fill_dittos(text, last_row, columns) if columns and last_row else text

    def read_fragment(self, text: str) -> None:
        """Read a line that starts like a row and has no speed."""
        is_in_table = self.table.columns and (self.number - self.last_printed <= 1 or table.has_size(text))
        has_error = self.table.has_error and not self.rows
        if is_in_table and text.endswith("|") and table.has_test(self.filled(text)):
            self.read_row(text)
        elif is_in_table and not text.endswith("|") and not has_error:
            self.report(CutShortError("the row stops before its test and rate"), text)
        else:
            self.stray_line, self.stray_text = self.number, text
            if text.strip("| \t"):
                self.table.last_row = ""  # It may head another model's rows.
            self.read_other(text)

    def read_csv_header(self, header: csv_rows.CsvHeader, text: str) -> None:
        if "avg_ts" in header.columns and not is_result(header.columns):
            self.read_lookalike(lookalikes.SUMMARY)
        else:
            self.read_glued(header.glued)
            self.start_table("csv", text.removeprefix(header.glued))
            self.table.csv = header

    def read_record(self, text: str, parse: Callable[[], tuple[Row, str]]) -> None:
        """Read and redact a row of named fields, or report it. `parse` returns the row, and any other text after it."""
        try:
            row, glued = parse()
        except UnreadableError as error:
            self.report(error, text)
        else:
            self.add_row(row, redact_record(text.removesuffix(glued), row.facts.model_file, row.facts.added))
            self.read_glued(glued)

    def read_json_record(self) -> None:
        form = "json" if self.table.is_array else "jsonl"
        try:
            parsed = json_records.parse_record(next(self.records), self.number, form)
        except UnreadableError as error:
            self.report(error, "")
        else:
            if parsed:
                self.add_row(*parsed)
            else:
                self.read_lookalike(lookalikes.SUMMARY)

    def read_other(self, text: str) -> None:
        text = text.strip(" \t,")
        if not text:
            return
        self.end_rows()
        self.outline.read(text)
        self.note_exports(text)
        if len(text) < _MOST_PROSE and text.count(",") < 4 and (product := hardware_in(text)):
            self.mentions = frozenset([product])
        self.emit(Prose(text))
        if text == "[":
            self.start_table("json", text)
        elif text.startswith("]") and self.table.is_array:
            self.table.is_array = False
            self.emit("array_end", "]")
            self.read_glued(text[1:])
        elif self.in_lookalike:
            self.in_lookalike = text.startswith(("|", '"', "{", "}")) or text.count(",") > 3
        elif csv_rows.looks_like_record(text):
            advice = "Put llama-bench's header line back."
            self.emit(BadRow(lost(self.number, "no CSV header above it names its fields", advice)))
        elif _RATE_FIELD.search(text):
            advice = "Save llama-bench's own output instead."
            self.emit(BadRow(lost(self.number, "it is neither a JSON object nor an INSERT statement", advice)))

    def read_tool_output(self, tool: str, piece: Piece) -> None:
        if piece.is_silent:
            return
        self.emit(ToolOutput(tool, piece), piece.text)
        self.end_table()
        self.last_command = None
        self.in_lookalike = bool(piece.rows)  # Figures that are quoted right below are not llama-bench's.
        if piece.length:
            self.mentions = frozenset()
            self.outline.pass_table()
        for error in piece.errors:
            self.report(error, "", f"Compare it with what {tool} printed.")

    def report(self, error: UnreadableError, text: str, advice: str = _COMPARE) -> None:
        """Emit a row that cannot be read."""
        is_bare = bool(self.table.columns) and not has_plus_minus(text)
        if isinstance(error, NoResultError):
            self.emit(BadRow(Remark(self.number, str(error), is_loss=False)))
        elif isinstance(error, CutShortError):
            names = self.table.csv.columns if self.table.csv else self.table.columns or re.findall(r"\w+", text)
            remark = lost(self.number, str(error), "Was the log cut short?")
            self.emit(BadRow(remark, str(error), is_bare), "" if any(map(is_private_name, names)) else text)
        else:
            self.emit(BadRow(lost(self.number, str(error), advice), is_bare=is_bare))
