"""The shape of a dataset: machines, their campaigns, and each campaign's cells."""

from dataclasses import dataclass
from functools import cached_property

from sitegen.dataset.cells import Rows, split_sweeps
from sitegen.dataset.gaps import Gaps, Side, find_gaps
from sitegen.records import Failure, Findings, Record, Result


@dataclass(frozen=True)
class Sheet:
    """One campaign of one machine: what a grid shows."""

    machine: str | None
    campaign: str | None
    results: list[Result]
    failures: list[Failure]
    unsplit: Rows
    unread_files: frozenset[str] = frozenset()  # of its sources: those that were skipped
    neighbours: tuple["Sheet", ...] = ()  # the campaigns before and after it

    @property
    def records(self) -> list[Record]:
        return [*self.results, *self.failures]

    @cached_property
    def sources(self) -> set[str]:
        return {record.origin.source for record in self.records}

    @cached_property
    def rows(self) -> Rows:
        return split_sweeps([self.unsplit], self.failures)[0]

    def side(self, rows: Rows) -> Side:
        return Side(rows, self.results, self.failures, self.unread_files)

    @cached_property
    def gaps(self) -> Gaps:
        return find_gaps(self.side(self.rows), [sheet.side(sheet.unsplit) for sheet in self.neighbours])


@dataclass(frozen=True)
class Machine:
    name: str | None
    sheets: list[Sheet]  # oldest first
    is_ordered: bool  # False when nothing shows which campaign is newer


@dataclass(frozen=True)
class Dataset:
    records: Findings
    machines: list[Machine]

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for machine in self.machines for sheet in machine.sheets]
