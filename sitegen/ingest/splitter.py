"""Cut a text into runs. One pass over the lines; each kind of line has one method."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from sitegen.ingest.banners import Banner
from sitegen.ingest.diagnose import Symptom
from sitegen.ingest.formats import csv_rows, json_records, lookalikes, sql_rows, table
from sitegen.ingest.formats.fields import is_result
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.lines import MAX_LINE, Line, classify
from sitegen.ingest.run import Run
from sitegen.ingest.unwrap import unwrap

_MOST_GLUED = 50  # pieces of output on one line


class Remark(NamedTuple):
    line: int | None
    reason: str
    is_loss: bool  # a result may have been lost


def split_runs(text: str) -> tuple[list[Run], list[Remark]]:
    """Return every stretch of output that may be a run, and what was passed over."""
    splitter = _Splitter()
    if '"avg_ts"' in text or '"build_commit"' in text:
        try:
            text, records = json_records.lift_records(text)
        except UnreadableError as error:
            return [], [Remark(None, f"{error}. Save llama-bench's own output instead.", is_loss=True)]
        splitter.records = iter(records)
    splitter.read(unwrap(text))
    if text.strip() == "[":
        splitter.runs[0].cut = (1, "the JSON array is never closed")
    return splitter.runs, splitter.remarks


class _Splitter:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.remarks: list[Remark] = []
        self.records: Iterator[json_records.JsonRecord] = iter(())
        self.run = Run()
        self.number = 0
        self.glued = 0
        self.columns: table.Columns | None = None
        self.csv: csv_rows.CsvHeader | None = None
        self.in_lookalike = self.in_array = self.after_command = False

    def read(self, lines: list[str]) -> None:
        for self.number, raw in enumerate(lines, 1):
            if not raw:
                continue
            intact = self.columns and raw[0] == "|" and table.parse_intact_row(raw, self.columns)
            if intact:
                self.add(Row(self.number, *intact), raw)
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
        line = classify(raw)
        if self.csv and line.kind in ("other", "fragment", "row", "command") and csv_rows.belongs(line.text, self.csv):
            self.csv_record(line.text, self.csv)
        elif line.kind != "blank":
            _HANDLERS[line.kind](self, line)
            self.after_command = line.kind == "command"

    def feed_glued(self, text: str) -> None:
        self.glued += 1
        if self.glued > _MOST_GLUED:
            self.lose("the line holds too many rows", "Put each row on a line of its own.")
        elif text:
            self.feed(text)

    def close(self) -> None:
        run = self.run
        if self.in_array and run.cut is None and (run.rows or run.has_banner or run.command):
            run.cut = (self.number if not run.rows else run.rows[-1].line, "the JSON array is never closed")
        if run.line:
            self.runs.append(run)
        self.run = Run()
        self.columns = self.csv = None
        self.in_array = False

    def keep(self, text: str) -> None:
        self.run.line = self.run.line or self.number
        if text:
            self.run.text.append(text)

    def lose(self, cause: str, advice: str = "Compare it with what llama-bench printed.") -> None:
        self.remarks.append(Remark(self.number, f"looks like a result, but {cause}; skipped. {advice}", is_loss=True))

    def unreadable(self, error: UnreadableError, text: str) -> None:
        if isinstance(error, CutShortError) and not self.run.is_finished:
            self.lose(str(error), "Was the log cut short?")
            self.keep(text)
            self.run.cut = (self.number, str(error))
        else:
            self.lose(str(error))
            self.run.has_unreadable_rows = True

    def add(self, row: Row, text: str) -> None:
        run = self.run
        if run.is_finished or (run.errors and run.has_died):
            # Rows after a fatal error are the next run's, and so is the table that they continue.
            state = self.columns, self.csv, self.in_array
            self.close()
            if not run.is_finished:
                self.columns, self.csv, self.in_array = state
                self.run.banners, self.run.devices = dict(run.banners), dict(run.devices)
            run = self.run
        if run.model_file and not row.facts.model_file:
            row = row._replace(facts=row.facts._replace(model_file=run.model_file))
        run.rows.append(row)
        run.errors.clear()
        run.cut = None
        self.after_command = False
        self.keep(text)

    def open(self, form: str, text: str) -> None:
        run = self.run
        has_form = form in run.opened or (run.rows and run.rows[-1].facts.format == form)
        if run.is_finished or run.is_foreign or has_form or (run.rows and run.errors):
            self.close()
        self.run.opened[form] = self.number
        self.in_lookalike = False
        self.keep(text)

    def header(self, line: Line) -> None:
        columns, glued = line.detail
        self.feed_glued(glued)
        self.open("markdown", line.text[line.text.find("|") :] if glued else line.text)
        self.columns = columns

    def separator(self, line: Line) -> None:
        if self.columns and not self.run.rows:
            self.keep(line.text)

    def row(self, line: Line) -> None:
        if self.in_lookalike:
            return
        try:
            row = table.parse_row(line.text, self.columns)
        except UnreadableError as error:
            self.unreadable(error, line.text)
            return
        before, after = row.glued
        text = line.text[line.text.find("|") :] if before else line.text
        self.add(Row(self.number, row.facts, row.tps, row.stddev), text[: text.rfind("|") + 1] if after else text)
        for glued in (before, after):
            if glued:
                self.feed_glued(glued)

    def fragment(self, line: Line) -> None:
        if self.columns and not line.text.endswith("|") and not self.run.errors:
            self.unreadable(CutShortError("the row stops before its test and rate"), line.text)
        else:
            self.other(line)

    def csv_header(self, line: Line) -> None:
        header: csv_rows.CsvHeader = line.detail
        if "avg_ts" in header.columns and not is_result(header.columns):
            self.lookalike(Line("lookalike", "", lookalikes.SUMMARY))
            return
        self.feed_glued(header.glued)
        self.open("csv", line.text)
        self.csv = header

    def csv_record(self, text: str, header: csv_rows.CsvHeader) -> None:
        self.statement(text, lambda: csv_rows.parse_record(text, header, self.number))

    def create_table(self, line: Line) -> None:
        self.open("sql", line.text)

    def insert(self, line: Line) -> None:
        self.feed_glued(line.detail)
        self.statement(line.text, lambda: sql_rows.parse_insert(line.text, self.number))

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
                self.add(*parsed)
            else:
                self.lookalike(Line("lookalike", "", lookalikes.SUMMARY))

    def build(self, line: Line) -> None:
        if self.run.is_finished:
            self.close()
        self.run.build = line.detail
        self.keep("\n" + line.text)
        # People also paste the build line above the table, where it ends nothing.
        if self.run.rows or self.run.opened:
            self.run.is_finished = True
            self.columns = self.csv = None

    def banner(self, line: Line) -> None:
        banner: Banner = line.detail
        run = self.run
        # Some backends describe their devices again for each model, so only an announcement starts a run.
        is_start = banner.event in ("found", "none")
        is_again = run.banners.get(banner.backend, "loaded") != "loaded"
        if run.is_finished or (run.errors and run.has_died) or (is_start and (is_again or run.rows or run.errors)):
            self.close()
            run = self.run
        if banner.device:
            run.devices[banner.backend, banner.slot] = banner.device
        elif is_start or banner.backend not in run.banners:
            run.banners[banner.backend] = banner.event
        self.in_lookalike = False
        self.keep(line.text)

    def error(self, line: Line) -> None:
        symptom: Symptom = line.detail
        run = self.run
        if run.is_finished or (symptom.model_file and any(earlier.model_file for _, earlier in run.errors[-3:])):
            self.close()
        if all(earlier.rank != symptom.rank or symptom.model_file for _, earlier in self.run.errors):
            self.run.errors.append((self.number, symptom))
        self.keep(line.text)

    def command(self, line: Line) -> None:
        # Of several commands listed in a row, nobody can say which one the output below is from.
        is_listed = self.after_command
        self.close()
        self.in_lookalike = False
        if not is_listed:
            self.run.command = line.detail
            self.run.is_foreign = not line.detail.is_llama_bench
            self.keep(line.text)

    def prompt(self, _: Line) -> None:
        if self.run.rows or self.run.errors or self.run.opened:
            self.close()

    def output(self, line: Line) -> None:
        if self.run.is_finished:
            self.close()
        self.keep(line.text)

    def model_file(self, line: Line) -> None:
        self.output(line)
        self.run.model_file = line.detail

    def slow_build(self, line: Line) -> None:
        if self.run.rows:
            self.close()
        self.output(line)
        self.run.slow_build = self.run.slow_build if self.run.slow_build == "debug build" else line.detail

    def other_program(self, _: Line) -> None:
        if self.run.rows or self.run.opened:
            self.close()
        self.run.is_foreign = self.run.command is None or not self.run.command.is_llama_bench

    def lookalike(self, line: Line) -> None:
        if not self.in_lookalike and all(remark.reason != line.detail for remark in self.remarks[-20:]):
            self.remarks.append(Remark(self.number, line.detail, is_loss=False))
        self.in_array = self.in_array and bool(self.run.rows)
        self.other_program(line)
        self.in_lookalike = True

    def too_long(self, _: Line) -> None:
        self.lose(f"the line is longer than {MAX_LINE} characters", "Put each row on a line of its own.")

    def other(self, line: Line) -> None:
        text = line.text.strip(" ,")
        if text == "[":
            self.open("json", text)
            self.in_array = True
        elif text.startswith("]") and self.in_array:
            self.in_array = False
            self.keep("]")
            self.feed_glued(text[1:])
        elif self.in_lookalike:
            self.in_lookalike = text.startswith(("|", '"', "{", "}")) or text.count(",") > 3
        elif csv_rows.looks_like_record(text):
            self.lose("no CSV header above it names its fields", "Put llama-bench's header line back.")
        elif 'avg_ts\\"' in text or '"avg_ts"' in text or "'avg_ts':" in text:
            self.lose("it is not inside a JSON object", "Save llama-bench's own output instead.")


_HANDLERS: dict[str, Callable[[_Splitter, Line], None]] = {
    method.__name__: method
    for method in (
        *(_Splitter.header, _Splitter.separator, _Splitter.row, _Splitter.fragment, _Splitter.build),
        *(_Splitter.csv_header, _Splitter.create_table, _Splitter.insert),
        *(_Splitter.banner, _Splitter.error, _Splitter.output, _Splitter.model_file, _Splitter.slow_build),
        *(_Splitter.command, _Splitter.prompt, _Splitter.other_program, _Splitter.lookalike),
        *(_Splitter.too_long, _Splitter.other),
    )
}
