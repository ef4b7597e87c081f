"""Cut a text into runs. It takes one pass, with a method for each kind of line."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, assert_never

from sitegen.identity.products import hardware_in
from sitegen.ingest.formats import csv_rows, json_records, lookalikes, sql_rows, table
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.dittos import fill_dittos
from sitegen.ingest.formats.fields import is_result
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.runs.command import Command, exported_variables, parse_command
from sitegen.ingest.runs.diagnose import Symptom
from sitegen.ingest.runs.lines import (
    MAX_LINE,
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
from sitegen.ingest.runs.notebook import is_notebook, transcript
from sitegen.ingest.runs.pasted import fill_from_above, fill_model_files, without_quoted_errors
from sitegen.ingest.runs.plan import note_variables
from sitegen.ingest.runs.run import Run
from sitegen.ingest.runs.run_builder import Remark, RunBuilder
from sitegen.ingest.runs.tool_runs import take_piece
from sitegen.ingest.runs.unwrap import is_underline, unwrap
from sitegen.ingest.text.redact import redact
from sitegen.ingest.tools.known import TOOLS, find_pieces
from sitegen.ingest.tools.piece import Piece
from sitegen.records import LLAMA_BENCH, Build

_RATE_FIELD = re.compile(r"""avg_ts(?:\\*"|['”]:|: \d|, stddev_ts\))""")
_OPTION = re.compile(r"\s*+--?[a-zA-Z][\w-]*+(?: \S|$)")
_UNKNOWN_SPREAD = re.compile(r" -?(?:nan|inf)\b")
_OTHER_TOOL = re.compile(r"llama[-_ ](?:server|cli)\b|\b[Tt]he server\b|test-backend-ops")
_MOST_PROSE = 300  # characters of a line that may introduce a table
_MOST_GLUED = 50  # pieces of output on one line
_MOST_BACKENDS = 50
_MOST_EXPORTED = 50  # variables
_MOST_GAP = 20  # lines of a debugger's talk between an error and its backtrace
_MOST_STRAY_LINES = 2  # such as a wrapper script's heading


class SplitText(NamedTuple):
    runs: list[Run]
    remarks: list[Remark]
    has_other_text: bool = False  # it is a note or a transcript, and not just a saved log


def split_runs(text: str) -> SplitText:
    """Return every stretch of output that may be a run, and what was passed over."""
    splitter = _Splitter()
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
        splitter.records = iter(records)
        if empty:
            splitter.remarks.append(Remark(None, f"{empty:,} of the wrapper's records hold no result.", is_loss=False))
    lines = unwrap(text)
    splitter.read(lines, find_pieces(text, lines))
    if text.strip() == "[":
        splitter.runs[0].cut = (1, "the JSON array is never closed")
    runs = without_quoted_errors(splitter.runs)
    if len(runs) > 1:
        fill_from_above(runs)
        note_variables(runs)
    fill_model_files(runs, ends_with_file=splitter.outline.awaits_table)
    return SplitText(runs, splitter.remarks, splitter.other_lines > _MOST_STRAY_LINES)


class _Splitter(RunBuilder):
    def __init__(self) -> None:
        super().__init__()
        self.records: Iterator[json_records.JsonRecord] = iter(())
        self.glued = self.other_lines = self.stray_row = 0
        self.lines: list[str] = []
        self.stray_text = ""
        self.own_table_end = -1  # the last line so far of a table under headings that name no test
        self.section = 0  # the line of the last fence or heading
        self.exported: dict[str, str] = {}  # runs share it, so it is replaced and never changed

    def read(self, lines: list[str], pieces: dict[int, tuple[str, Piece]]) -> None:
        """`pieces` are those of other tools, whose readers have taken their lines."""
        self.lines, next_free = lines, 0
        for self.number, raw in enumerate(lines, 1):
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

    def continues_command(self, text: str) -> bool:
        """A command may go on in the next line with no mark, where it was wrapped for a page."""
        command = self.run.command
        longer = command and _OPTION.match(text) and len(command.text) < MAX_LINE and f"{command.text} {text.strip()}"
        if longer and (parsed := parse_command(longer)):
            self.run.command, self.run.is_foreign = parsed, not parsed.is_llama_bench
            self.run.text[-1] = self.run.text[-1][0], redact(parsed.text)
        return bool(longer)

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

    def build(self, build: Build, text: str) -> None:
        if self.run.is_finished:
            self.close()
        self.run.build = build
        self.keep(text)
        # People also paste the build line above the table, where it ends nothing.
        if self.run.has_output:
            self.run.is_finished = True
            self.columns = self.csv = None
        else:
            self.run.build_above = build

    def listed_build(self, build: Build) -> None:
        """llama-bench prints no list, so this one speaks of the tables below it."""
        if self.run.has_output or self.run.errors:
            self.close()
        self.build(build, "")

    def banner(self, banner: Banner, text: str) -> None:
        if banner.event == "found":
            self.drop_authors_table()
        run = self.run
        # Some backends describe their devices again for each model, so only an announcement starts a run.
        is_start = banner.event in ("found", "none")
        is_again = run.banners.get(banner.backend, "loaded") != "loaded"
        if run.is_finished or (run.errors and run.has_died) or (is_start and (is_again or run.rows or run.errors)):
            self.close()
            run = self.run
        if self.mentions and not run.rows:
            run.mentions, self.mentions = run.mentions | self.mentions, frozenset()
        if banner.device and run.rows:
            self.late.append((self.number, banner))
        elif banner.device:
            self.note_device(banner)
        elif (is_start or banner.backend not in run.banners) and len(run.banners) < _MOST_BACKENDS:
            run.banners[banner.backend] = banner.event
        self.in_lookalike = False
        self.keep(text)

    def error(self, symptom: Symptom, text: str) -> None:
        self.drop_authors_table()
        run = self.run
        if run.is_finished or (symptom.model_file and any(earlier.model_file for _, earlier in run.errors[-3:])):
            self.close()
        if all(earlier.rank != symptom.rank or symptom.model_file for _, earlier in self.run.errors):
            self.run.errors.append((self.number, symptom))
        self.opening = None
        self.keep(text)

    def command(self, command: Command) -> None:
        earlier = self.run.command
        if not self.run.is_finished and any(map(is_underline, self.lines[self.number : self.number + 1])):
            self.recorded_command(command)
            return
        if earlier == command and not self.run.has_output and not self.run.errors:
            self.run.follows_prose = False  # a shell or the author repeats it, so it is no mere example
            return
        self.close()
        self.in_lookalike = False
        if command.models:
            self.outline.forget_model()
        if not self.after_command:
            self.run.command, self.run.exported = command, self.exported
            self.run.is_foreign = not command.is_llama_bench
            self.run.tool = next((tool.name for tool in TOOLS if tool.name in command.program), LLAMA_BENCH)
            self.keep(command.text)
        elif earlier and command.models and earlier.models == command.models:
            # Of several commands in a row, nothing shows which output is whose. The model is the same in any case.
            self.run.command = Command("", True, command.models, is_proof=False)
            self.run.carried |= {"model"}

    def recorded_command(self, command: Command) -> None:
        """PowerShell repeats a command below the first line that it wrote to stderr. That starts no run."""
        if not self.run.command:
            self.run.command, self.run.is_foreign = command, not command.is_llama_bench
            self.keep(command.text)

    def note_exports(self, text: str) -> None:
        if "_" in text and (variables := exported_variables(text)) and len(self.exported) < _MOST_EXPORTED:
            self.exported = self.exported | variables

    def prompt(self, text: str) -> None:
        self.note_exports(text)
        if "VISIBLE_DEVICES" in text:
            self.mentions = frozenset(["other devices"])
        if self.run.has_output or self.run.errors or (self.run.has_banner and not self.run.command):
            self.close()
        self.run.follows_prompt = True

    def output(self, output: Output, text: str) -> None:
        is_next_load = output.model_file and self.run.tool != LLAMA_BENCH  # other tools load one model
        if self.run.is_finished or ((output.slow_build or is_next_load) and (self.run.has_output or self.run.has_died)):
            self.close()
        self.keep(text)
        self.run.model_file = output.model_file or self.run.model_file
        if output.slow_build and self.run.slow_build != "debug build":
            self.run.slow_build = output.slow_build

    def other_program(self) -> None:
        self.other_lines += 1 + _MOST_STRAY_LINES
        run = self.run
        if (
            run.rows
            and run.rows[-1].line < self.section
            and not any(symptom.is_llama_bench for _, symptom in run.errors)
        ):
            run.errors = [error for error in run.errors if error[0] < self.section]  # the later ones are this program's
            run.text = [pair for pair in run.text if pair[0] < self.section]
        if self.run.has_output:
            self.close()
        self.run.is_foreign = self.run.command is None or not self.run.command.is_llama_bench

    def lookalike(self, reason: str) -> None:
        if not self.in_lookalike:
            self.pass_over(reason)
        self.in_array = self.in_array and bool(self.run.rows)
        self.other_program()
        self.in_lookalike = True

    def prose(self, text: str) -> None:
        """Note what an author's words say about the runs around them."""
        run = self.run
        self.outline.read(text)
        if not run.errors:
            self.other_lines += 1 + _MOST_STRAY_LINES if text.startswith("```") else 1
        run.follows_prose |= not run.has_output and text[:1].isalpha()
        if text.startswith(("```", "## ", "### ")):
            self.section = self.number
        if len(text) < _MOST_PROSE and text.count(",") < 4 and (product := hardware_in(text)):
            self.mentions = frozenset([product])
        if run.rows and not run.errors and _OTHER_TOOL.search(text):
            self.close()  # an error below is that tool's
        elif run.command and not run.has_output and text.startswith(("^C", "If you ", "Make sure ")):
            self.close()  # it was stopped, or is an instruction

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
