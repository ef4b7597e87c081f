"""The shape of a dataset: each experiment's machines, their campaigns, and each campaign's cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sitegen.dataset.cells import Column, Rows, group_rows
from sitegen.dataset.gaps import Gaps, Side, find_gaps
from sitegen.dataset.sweeps import split_sweeps
from sitegen.records import Failure, Findings, Record, Result


@dataclass(frozen=True)
class Sheet:
    """One campaign of one machine in one experiment: what a grid shows."""

    experiment: str | None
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
        return split_sweeps([self.unsplit], self.failures, by_build=True)[0]

    @cached_property
    def columns(self) -> Counter[Column]:
        """How many cells each has."""
        return Counter(column for cells in self.rows.values() for column, _ in cells)

    def side(self, rows: Rows) -> Side:
        return Side(rows, self.results, self.failures, self.unread_files)

    @cached_property
    def gaps(self) -> Gaps:
        return find_gaps(self.side(self.rows), [sheet.side(sheet.unsplit) for sheet in self.neighbours])


@dataclass(frozen=True)
class Machine:
    """What one machine ran in one experiment."""

    experiment: str | None
    name: str | None
    sheets: list[Sheet]  # oldest first
    is_ordered: bool  # False when nothing shows which campaign is newer
    latest: Sheet | None = None  # each cell's newest result, where campaigns were inferred

    @property
    def current(self) -> Sheet:
        return self.latest or self.sheets[-1]


class Guess(NamedTuple):
    """One thing that was inferred, for the owner to check."""

    label: str  # a field of the dataset, or what an added field was taken for
    name: str
    evidence: str
    was: str | None = None  # the name as read, or the source of an added field


@dataclass(frozen=True)
class Dataset:
    records: Findings
    machines: list[Machine]  # those of the experiment with the most cells first
    guesses: Sequence[Guess] = ()
    copies: int = 0
    hidden: Mapping[str, str] = field(default_factory=dict)  # what stands for each private value; never published

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for machine in self.machines for sheet in machine.sheets]

    @cached_property
    def experiments(self) -> dict[str | None, list[Machine]]:
        grouped = defaultdict(list)
        for machine in self.machines:
            grouped[machine.experiment].append(machine)
        return dict(grouped)


def make_sheets(records: Iterable[Record]) -> list[Sheet]:
    groups: dict[tuple[str | None, str | None, str | None], tuple[list[Result], list[Failure]]] = {}
    last = None
    for record in records:
        if (origin := record.origin) is not last:
            results, failures = groups.setdefault(origin.labels, ([], []))
            last = origin
        if isinstance(record, Result):
            results.append(record)
        else:
            failures.append(record)
    return [Sheet(*key, results, failures, group_rows(results)) for key, (results, failures) in groups.items()]
