"""Where one run ends and the next begins, whatever the format of its rows."""

from typing import NamedTuple

from sitegen.ingest.formats import csv_rows, table
from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.runs.run import Run
from sitegen.records import NO_BUILD


class Remark(NamedTuple):
    line: int | None
    reason: str
    is_loss: bool  # a result may have been lost


class RunBuilder:
    """The runs of a text so far, and the table or array that the current one has open."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.remarks: list[Remark] = []
        self.run = Run()
        self.number = self.last_kept = 0  # line numbers
        self.opening: tuple[str, int] | None = None  # a format that opened after an error, and where in the text
        self.columns: table.Columns | None = None
        self.csv: csv_rows.CsvHeader | None = None
        self.in_lookalike = self.in_array = self.after_command = False

    def close(self) -> None:
        run = self.run
        if self.in_array and run.cut is None and (run.rows or run.has_banner or run.command):
            run.cut = (self.number if not run.rows else run.rows[-1].line, "the JSON array is never closed")
        if run.line:
            self.runs.append(run)
        self.run = Run()
        self.columns = self.csv = self.opening = None
        self.in_array = False

    def keep(self, text: str) -> None:
        self.run.line = self.run.line or self.number
        self.last_kept = self.number
        if text:
            self.run.text.append((self.number, text))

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

    def restart(self) -> None:
        """Rows after a fatal error are the next run's, and so is the table that they continue."""
        ended, state, opening = self.run, (self.columns, self.csv, self.in_array), self.opening
        self.close()
        if ended.is_finished:
            return
        self.columns, self.csv, self.in_array = state
        self.run.columns = self.columns
        self.run.banners, self.run.devices = dict(ended.banners), dict(ended.devices)
        if opening:
            form, start = opening
            self.run.line = self.run.opened[form] = ended.opened.pop(form)
            ended.text, self.run.text = ended.text[:start], ended.text[start:]

    def add(self, row: Row, text: str) -> None:
        run = self.run
        if run.is_finished or (run.errors and run.has_died):
            self.restart()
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
        self.opening = (form, len(self.run.text)) if self.run.errors else None
        self.in_lookalike = False
        self.keep(text)


def move_builds_down(runs: list[Run]) -> None:
    """Where each table has its build line above it, the line that seemed to end one table heads the next."""
    start = None
    for index, run in enumerate(runs):
        if run.build_above != NO_BUILD and run.is_finished:
            start = index
        elif not run.rows or run.has_banner or run.command:
            start = None
        elif start is not None and run.build == NO_BUILD:
            builds = [runs[start].build_above, *(earlier.build for earlier in runs[start:index])]
            for shifted, build in zip(runs[start : index + 1], builds, strict=True):
                shifted.build = build
            start = None
