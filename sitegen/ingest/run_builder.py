"""Where one run ends and the next begins, whatever the format of its rows."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.formats import csv_rows, lookalikes
from sitegen.ingest.formats.banners import Banner
from sitegen.ingest.formats.headings import Columns, is_printed_header
from sitegen.ingest.formats.rates import has_plus_minus
from sitegen.ingest.formats.row import CutShortError, NoResultError, Row, UnreadableError
from sitegen.ingest.messages.memory import read_memory
from sitegen.ingest.outline import Outline
from sitegen.ingest.run import Run
from sitegen.privacy.redact import is_private_name, redact, redact_record
from sitegen.records import LLAMA_BENCH

_MOST_DEVICES = 50
_redacted = lru_cache(maxsize=1 << 13)(redact)  # most lines recur from log to log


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
        self.columns: Columns | None = None
        self.csv: csv_rows.CsvHeader | None = None
        self.last_row = ""
        self.bare_rows: set[Row] = set()  # the table rows of this run that have no ±
        self.bare_losses: list[int] = []  # the places in `remarks` of the open table's unreadable rows with no ±
        self.outline = Outline()
        self.late: list[tuple[int, Banner]] = []  # device lines after the last row, which may head the next table
        self.mentions: frozenset[str] = frozenset()  # the hardware that prose has named since the last table began
        self.in_lookalike = self.in_array = self.after_command = False

    def close(self) -> None:
        run = self.run
        self.drop_authors_table()
        if self.bare_rows:
            self.drop_bare_rows()
        if self.late:
            self.settle_devices()
        if self.in_array and run.cut is None and (run.rows or run.has_banner or run.command):
            run.cut = (self.number if not run.rows else run.rows[-1].line, "the JSON array is never closed")
        if run.line:
            run.memory = read_memory(run.text)
            self.runs.append(run)
        self.run = Run()
        self.columns = self.csv = self.opening = None
        self.in_array, self.last_row, self.bare_losses = False, "", []

    def drop_authors_table(self) -> None:
        """Forget a table that gave no result and whose header is not llama-bench's: no run was cut off there."""
        run = self.run
        if run.rows or run.errors or run.columns is None or is_printed_header(run.columns):
            return
        start = run.opened.pop("markdown", run.line)
        self.excuse_summary(start)
        run.text = [(line, text) for line, text in run.text if line < start]
        run.line = run.line if run.line < start else 0
        run.columns = run.cut = None
        run.has_separator = run.has_unreadable_rows = False

    def excuse_summary(self, line: int) -> None:
        """Replace the warnings about an author's rows that have no ± by one remark about their table."""
        if not self.bare_losses:
            return
        first, excused = self.bare_losses[0], set(self.bare_losses)
        others = [remark for at, remark in enumerate(self.remarks[first:], first) if at not in excused]
        self.remarks[first:] = [Remark(line, lookalikes.OWN_TABLE, is_loss=False), *others]
        self.bare_losses = []

    def drop_bare_rows(self) -> None:
        """Report the speeds with no ± in a column whose others have one. They may have been cut."""
        rows = self.run.rows
        with_spread = {row.facts.variant for row in rows if row.stddev is not None and row.facts.format == "markdown"}
        dropped = {row for row in self.bare_rows if row.facts.variant in with_spread}
        self.run.rows = [row for row in rows if row not in dropped]
        self.bare_rows = set()
        for line in sorted(row.line for row in dropped):
            self.lose("its speed has no ±, as the others in its table have", "Was the row cut short?", line)

    def note_device(self, banner: Banner) -> None:
        devices, backend, device = self.run.devices, banner.backend, banner.device
        if backend == "CUDA":  # its relatives describe devices in the same words
            backend = next((name for name in ("CUDA", "MUSA", "ROCm") if name in self.run.banners), backend)
        known = {slot: seen for (name, slot), seen in devices.items() if name == backend}
        if banner.event == "dropped":
            for slot in [slot for slot in known if known[slot] == device] or list(known)[-1:]:
                del devices[backend, slot], known[slot]
            if not known:
                self.run.banners[backend] = "none"
        elif device and banner.event == "listed":  # a banner says more
            devices.setdefault((backend, banner.slot), device)
        elif device and backend != "OpenCL":
            devices[backend, banner.slot] = device
        elif device and device not in known.values() and len(known) < _MOST_DEVICES:  # its lines have no number
            devices[backend, 1 + max(known, default=-1)] = device
            self.run.banners.pop(backend, None)

    def settle_devices(self) -> None:
        for _, banner in self.late:
            self.note_device(banner)
        self.late = []

    def claim_mentions(self) -> None:
        """Give the current run the hardware that prose has named above it, so that no later run gets it."""
        self.run.mentions |= self.mentions
        self.mentions = frozenset()

    def keep(self, text: str) -> None:
        if not self.run.line:
            self.run.above = self.outline.above
        self.run.line = self.run.line or self.number
        self.last_kept = self.number
        if text:
            self.run.text.append((self.number, _redacted(text)))

    def lose(self, cause: str, advice: str = "Compare it with what llama-bench printed.", line: int = 0) -> None:
        reason = f"looks like a result, but {redact(cause)}; skipped. {advice}"
        self.remarks.append(Remark(line or self.number, reason, is_loss=True))

    def pass_over(self, reason: str, line: int | None = None) -> None:
        """Say once that something is not read, though it holds no result of llama-bench."""
        if all(remark.reason != reason for remark in self.remarks[-20:]):
            self.remarks.append(Remark(line or self.number, reason, is_loss=False))

    def unreadable(self, error: UnreadableError, text: str) -> None:
        if self.columns and not isinstance(error, NoResultError) and not has_plus_minus(text):
            self.bare_losses.append(len(self.remarks))
        if isinstance(error, NoResultError):
            self.pass_over(str(error))
            self.run.has_unreadable_rows = True
        elif isinstance(error, CutShortError) and not self.run.is_finished:
            self.lose(str(error), "Was the log cut short?")
            names = self.csv.columns if self.csv else self.columns or re.findall(r"\w+", text)
            self.keep("" if any(map(is_private_name, names)) else text)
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
            self.run.has_separator, ended.has_separator = ended.has_separator, False
            ended.text, self.run.text = ended.text[:start], ended.text[start:]

    def add(self, row: Row, text: str, *, is_redacted: bool = False) -> None:
        run = self.run
        if self.late:
            self.settle_devices()
        if run.tool != LLAMA_BENCH:
            self.close()
            run = self.run
        elif run.is_finished or (run.errors and run.has_died):
            self.restart()
            run = self.run
        elif run.rows and run.above != self.outline.above and not self.in_array:
            columns, csv = self.columns, self.csv  # rows under a new heading are a new run, with the same header
            self.close()
            run = self.run
            self.columns, self.csv, run.columns = columns, csv, columns
        if not run.rows:
            run.above = self.outline.above
            self.outline.pass_table()
        if run.model_file and not row.facts.model_file:
            row = row._replace(facts=row.facts._replace(model_file=run.model_file))
        run.rows.append(row)
        run.errors.clear()
        run.cut = None
        self.after_command = False
        run.line, self.last_kept = run.line or self.number, self.number
        if text:
            shown = text if is_redacted else redact_record(text, row.facts.model_file, row.facts.added)
            run.text.append((self.number, shown))

    def open(self, form: str, text: str) -> None:
        self.drop_authors_table()
        run = self.run
        has_form = form in run.opened or (run.rows and run.rows[-1].facts.format == form)
        if run.is_finished or run.is_foreign or has_form or (run.rows and run.errors) or run.tool != LLAMA_BENCH:
            late, self.late = self.late, []
            self.close()
            if late:
                self.run.line, self.late = late[0][0], late
                while run.text and run.text[-1][0] >= self.run.line:
                    self.run.text.insert(0, run.text.pop())
                self.settle_devices()
        self.claim_mentions()
        self.run.opened[form] = self.number
        self.outline.pass_table()
        if not self.run.rows:
            self.run.above = self.outline.above
        self.opening = (form, len(self.run.text)) if self.run.errors else None
        self.in_lookalike = False
        self.keep(text)
