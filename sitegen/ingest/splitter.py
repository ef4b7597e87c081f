"""Cut a text into runs. One pass reads the rows, and hands every other kind of line to `Surroundings`."""

import re
from collections.abc import Callable
from typing import NamedTuple, assert_never

from sitegen.ingest.context import fill_from_above, fill_model_files, without_quoted_errors
from sitegen.ingest.formats import csv_rows, json_records, lookalikes, sql_rows, table
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.dittos import fill_dittos
from sitegen.ingest.formats.fields import is_result
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.lines import (
    ONE_ROW_A_LINE,
    Content,
    Header,
    Insert,
    Joined,
    Kind,
    ListedBuild,
    Lookalike,
    Output,
    Unreadable,
    classify,
)
from sitegen.ingest.messages.command import Command
from sitegen.ingest.messages.diagnose import Symptom
from sitegen.ingest.plan import note_variables
from sitegen.ingest.run import Run
from sitegen.ingest.run_builder import Remark
from sitegen.ingest.surroundings import Surroundings
from sitegen.ingest.text.notebook import is_notebook, transcript
from sitegen.ingest.text.unwrap import unwrap
from sitegen.ingest.tool_runs import take_piece
from sitegen.ingest.tools.known import find_pieces
from sitegen.ingest.tools.piece import Piece
from sitegen.records import Build

_RATE_FIELD = re.compile(r"""avg_ts(?:\\*"|['”]:|: \d|, stddev_ts\))""")
_UNKNOWN_SPREAD = re.compile(r" -?(?:nan|inf)\b")
_MOST_GLUED = 50  # pieces of output on one line
_MOST_GAP = 20  # lines of a debugger's talk between an error and its backtrace


class SplitText(NamedTuple):
    runs: list[Run]
    remarks: list[Remark]
    has_other_text: bool = False  # it is a note or a transcript, and not just a saved log


def split_runs(text: str) -> SplitText:
    """Return every stretch of output that may be a run, and what was passed over."""
    records: list[json_records.JsonRecord] = []
    empty = 0
    if is_notebook(text):
        try:
            text = transcript(text)
        except UnreadableError as error:
            return SplitText([], [Remark(None, str(error), is_loss=True)])
    if "{" in text and ('"avg_ts"' in text or '"build_commit"' in text):
        try:
            text, records, empty = json_records.lift_records(text)
        except UnreadableError as error:
            return SplitText([], [Remark(None, f"{error}. Save llama-bench's own output instead.", is_loss=True)])
    lines = unwrap(text)
    splitter = _Splitter(lines, records)
    if empty:
        splitter.remarks.append(Remark(None, f"{empty:,} of the wrapper's records hold no result.", is_loss=False))
    splitter.read(find_pieces(text, lines))
    if text.strip() == "[":
        splitter.runs[0].cut = (1, "the JSON array is never closed")
    runs = without_quoted_errors(splitter.runs)
    if len(runs) > 1:
        fill_from_above(runs)
        note_variables(runs)
    fill_model_files(runs, ends_with_file=splitter.outline.awaits_table)
    return SplitText(runs, splitter.remarks, splitter.has_other_text)


class _Splitter(Surroundings):
    def __init__(self, lines: list[str], records: list[json_records.JsonRecord]) -> None:
        super().__init__(lines)
        self.records = iter(records)
        self.glued = self.stray_row = 0
        self.stray_text = ""
        self.own_table_end = -1  # the last line so far of a table under headings that name no test

    def read(self, pieces: dict[int, tuple[str, Piece]]) -> None:
        """`pieces` are those of other tools, whose readers have taken their lines."""
        next_free = 0
        for number, raw in enumerate(self.lines, 1):
            self.number = number
            if self.number in pieces:
                tool, piece = pieces[self.number]
                take_piece(self, tool, piece)
                next_free = self.number + piece.length
            if not raw or self.number < next_free:
                continue
            intact = self.columns and raw[0] == "|" and table.parse_intact_row(raw, self.columns)
            if intact:
                self.add(Row(self.number, *intact), raw, is_redacted=True)
                self.last_row = raw
            else:
                self.glued = 0
                self.feed(raw)
        self.close()

    def feed(self, raw: str) -> None:
        if json_records.MARK in raw:
            first, *rest = raw.split(json_records.MARK)
            self.feed(first)
            for piece in rest:
                self.json_record()
                self.feed(piece)
            return
        meaning, text = classify(raw)
        if meaning == "blank" or (self.after_command and meaning == "other" and self.continues_command(text)):
            return
        if self.own_table_end == self.number - 1 and "|" in text and not isinstance(meaning, Header):
            self.own_table_end = self.number
        is_command = isinstance(meaning, Command)
        if self.csv and (is_command or meaning in ("other", "fragment", "row")) and csv_rows.belongs(text, self.csv):
            self.csv_record(text, self.csv)
            return
        if isinstance(meaning, str):
            self.take_kind(meaning, text)
        else:
            self.take_content(meaning, text)
        is_comment = meaning == "other" and text.lstrip().startswith("#")
        self.after_command = is_command or (self.after_command and is_comment)

    def take_kind(self, kind: Kind, text: str) -> None:
        match kind:
            case "separator":
                self.separator(text)
            case "row":
                self.row(text)
            case "fragment":
                self.fragment(text)
            case "create_table":
                self.open("sql", text)
            case "prompt":
                self.prompt(text)
            case "other":
                self.other(text)
            case "other_program":
                self.other_program()
            case "usage" if not self.run.errors:  # after an error, it is no answer to --help
                self.other_program()
            case "diagnostic" if self.run.errors and self.number - self.last_kept <= _MOST_GAP:
                self.keep(text)

    def take_content(self, content: Content, text: str) -> None:
        match content:
            case Output():
                self.output(content, text)
            case Banner():
                self.banner(content, text)
            case Header():
                self.header(content, text)
            case Build():
                self.build(content, text)
            case ListedBuild(build):
                self.listed_build(build)
            case Symptom():
                self.error(content, text)
            case Command():
                self.command(content)
            case csv_rows.CsvHeader():
                self.csv_header(content, text)
            case Insert(glued):
                self.feed_glued(glued)
                self.statement(text, lambda: sql_rows.parse_insert(text, self.number))
            case Joined(pieces):
                for piece in pieces:
                    self.feed(piece)
            case Lookalike(reason):
                self.lookalike(reason)
            case Unreadable(cause, advice):
                self.lose(cause, advice)
            case _:
                assert_never(content)

    def feed_glued(self, text: str) -> None:
        self.glued += 1
        if self.glued > _MOST_GLUED:
            self.lose("the line holds too many rows", ONE_ROW_A_LINE)
        elif text:
            self.feed(text)

    def header(self, header: Header, text: str) -> None:
        if header.glued:
            self.feed_glued(header.glued)
        self.open("markdown", text)
        self.columns = self.run.columns = header.columns

    def separator(self, text: str) -> None:
        if self.columns and not self.run.rows and self.stray_row != self.number - 1:
            self.run.has_separator = True
            self.keep(text)
        elif self.stray_row == self.number - 1:  # that was the header of somebody's own table
            self.columns = None
            if not self.in_lookalike and table.heads_speeds(self.stray_text):
                self.remarks.append(Remark(self.stray_row, lookalikes.NO_TEST, is_loss=False))
        if not self.columns:
            self.own_table_end = self.number

    def row(self, text: str) -> None:
        if self.in_lookalike and not table.has_size(text):
            return
        if self.stray_row == self.number - 2 and (columns := table.header_by_row(self.stray_text, text)):
            self.number -= 2
            self.header(Header(columns, ""), self.stray_text)
            self.number += 2
        filled = self.filled(text)
        try:
            row = table.parse_row(filled, self.columns)
        except UnreadableError as error:
            if self.is_summary_row(error, text):
                self.pass_over(lookalikes.NO_TEST)
            else:
                self.unreadable(error, text)
            self.last_row = filled
            return
        for index, speed in enumerate(row.speeds):
            added = Row(self.number, *speed)
            self.add(added, "" if index else table.without_glued(text, *row.glued))
            if added.stddev is None and not _UNKNOWN_SPREAD.search(text):
                self.bare_rows.add(added)
        for problem in row.problems:
            self.unreadable(UnreadableError(problem), text)
        self.last_row = filled
        for glued in row.glued:
            if glued:
                self.feed_glued(glued)

    def is_summary_row(self, error: UnreadableError, text: str) -> bool:
        """Return whether an unreadable row is an author's. One of llama-bench's may stand under a damaged header."""
        may_be_printed = table.has_size(text) and (table.has_test(text) or isinstance(error, CutShortError))
        return self.own_table_end == self.number and not may_be_printed

    def filled(self, text: str) -> str:
        return fill_dittos(text, self.last_row, self.columns) if self.columns and self.last_row else text

    def fragment(self, text: str) -> None:
        is_next = self.number - self.last_kept <= 1 or table.has_size(text)
        if self.columns and text.endswith("|") and table.has_test(self.filled(text)) and is_next:
            self.row(text)
        elif self.columns and not text.endswith("|") and not self.run.errors and is_next:
            self.unreadable(CutShortError("the row stops before its test and rate"), text)
        else:
            self.stray_row, self.stray_text = self.number, text
            if text.strip("| \t"):
                self.last_row = ""  # it may head another model's rows
            self.other(text)

    def csv_header(self, header: csv_rows.CsvHeader, text: str) -> None:
        if "avg_ts" in header.columns and not is_result(header.columns):
            self.lookalike(lookalikes.SUMMARY)
            return
        self.feed_glued(header.glued)
        self.open("csv", text.removeprefix(header.glued))
        self.csv = header

    def csv_record(self, text: str, header: csv_rows.CsvHeader) -> None:
        self.statement(text, lambda: csv_rows.parse_record(text, header, self.number))

    def statement(self, text: str, parse: Callable[[], tuple[Row, str]]) -> None:
        try:
            row, glued = parse()
        except UnreadableError as error:
            self.unreadable(error, text)
        else:
            self.add(row, text.removesuffix(glued))
            self.feed_glued(glued)

    def json_record(self) -> None:
        try:
            parsed = json_records.parse_record(next(self.records), self.number, "json" if self.in_array else "jsonl")
        except UnreadableError as error:
            self.unreadable(error, "")
        else:
            if parsed:
                self.add(*parsed, is_redacted=True)
            else:
                self.lookalike(lookalikes.SUMMARY)

    def other(self, text: str) -> None:
        text = text.strip(" \t,")
        self.prose(text)
        self.note_exports(text)
        if text == "[":
            self.open("json", text)
            self.in_array = True
        elif text.startswith("]") and self.in_array:
            self.in_array = False
            self.keep("]")
            self.run.is_finished |= bool(self.run.rows) and "markdown" not in self.run.opened
            self.feed_glued(text[1:])
        elif self.in_lookalike:
            self.in_lookalike = text.startswith(("|", '"', "{", "}")) or text.count(",") > 3
        elif csv_rows.looks_like_record(text):
            self.lose("no CSV header above it names its fields", "Put llama-bench's header line back.")
            self.run.has_unreadable_rows = True
        elif _RATE_FIELD.search(text):
            self.lose("it is neither a JSON object nor an INSERT statement", "Save llama-bench's own output instead.")
            self.run.has_unreadable_rows = True
