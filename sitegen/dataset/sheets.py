"""The shape of a dataset: each experiment's machines, their campaigns, and each campaign's cells."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from sitegen.dataset.cells import Cell, Column, RowKey, Rows, fastest, group_rows
from sitegen.dataset.gaps import Gaps, find_gaps
from sitegen.dataset.sweeps import split_sweeps
from sitegen.records import Failure, Findings, Record, Result, Source


class SourceOrder(NamedTuple):
    positions: dict[str, int]
    labelled: set[str | None]  # the campaigns that sources state
    is_configured: bool  # only then is the order a statement; a shell sorts `*` by name

    @classmethod
    def of(cls, sources: Sequence[Source], *, is_configured: bool) -> "SourceOrder":
        positions = {source.name: index for index, source in enumerate(sources)}
        return cls(positions, {source.campaign for source in sources}, is_configured)

    def first(self, records: Sequence[Record]) -> int:
        return min(self.positions.get(record.origin.source, 0) for record in records)

    def last(self, records: Sequence[Record]) -> int:
        return max(self.positions.get(record.origin.source, 0) for record in records)


class Round(NamedTuple):
    """Where a stated campaign stands among those that replace each other."""

    scope: tuple[str | None, ...]  # a tool, a stated experiment, and a machine
    number: int


@dataclass(frozen=True)
class Sheet:
    """What one tool measured in one campaign of one machine in one experiment."""

    experiment: str | None
    machine: str | None
    campaign: str | None
    results: list[Result]
    failures: list[Failure]
    round: Round | None = None
    position: int | None = None  # among its machine's campaigns, from the oldest, where that is known
    replaced: frozenset[Result] = frozenset()  # those whose cells a later campaign of `sitegen run` ran again
    fixed: Mapping[Failure, str | None] = field(default_factory=dict)  # the later campaign in which each one ran
    lookalikes: int | None = None  # equal for inferred machines whose logs show the same hardware

    @property
    def records(self) -> list[Record]:
        return [*self.results, *self.failures]

    @property
    def tool(self) -> str:
        return (self.results or self.failures)[0].origin.tool

    @property
    def is_hardware_unknown(self) -> bool:
        return (self.results or self.failures)[0].origin.is_hardware_unknown

    @property
    def is_begun_by_run(self) -> bool:
        return (self.results or self.failures)[0].origin.is_run_campaign

    def is_inferred(self, label: str) -> bool:
        return label in (self.results or self.failures)[0].inferred

    @cached_property
    def counted(self) -> "Sheet":
        """Return the sheet without its replaced results."""
        if not self.replaced:
            return self
        return replace(
            self, results=[result for result in self.results if result not in self.replaced], replaced=frozenset()
        )

    @cached_property
    def sources(self) -> set[str]:
        return {record.origin.source for record in self.records}

    @cached_property
    def inferred_variants(self) -> set[str]:
        return {result.backend.variant or "" for result in self.results if "variant" in result.inferred}

    @cached_property
    def unsplit(self) -> Rows:
        return group_rows(self.results)

    @cached_property
    def rows(self) -> Rows:
        return split_sweeps(self.unsplit, self.failures, by_build=True)

    @cached_property
    def columns(self) -> Counter[Column]:
        """Count the cells of each column."""
        return Counter(column for cells in self.rows.values() for column, _ in cells)

    @cached_property
    def gaps(self) -> Gaps:
        return find_gaps(self.rows, self.failures) if self.failures else {}

    @property
    def placed_failures(self) -> set[Failure]:
        """Return the failures that mark some empty cell."""
        return {failure for cells in self.gaps.values() for failure in cells.values()}


class PlacedCell(NamedTuple):
    result: Result  # the fastest of its runs
    cell: Cell
    row: RowKey
    sheet: Sheet


def placed_cells(sheets: Iterable[Sheet]) -> list[PlacedCell]:
    return [
        PlacedCell(fastest(cell), cell, row, sheet)
        for sheet in sheets
        for row, cells in sheet.rows.items()
        for cell in cells.values()
    ]


@dataclass(frozen=True)
class MachineRuns:
    """What one machine ran in one experiment, with one tool."""

    experiment: str | None
    name: str | None
    sheets: list[Sheet]  # oldest first
    is_ordered: bool  # False when nothing shows which campaign is newer
    latest: Sheet | None = None  # each cell's newest result, unless the configuration states all campaigns

    @property
    def current(self) -> Sheet:
        return self.latest or self.sheets[-1]

    @property
    def tool(self) -> str:
        return self.sheets[0].tool


def counted_sheets(machines: Sequence[MachineRuns]) -> list[Sheet]:
    """Return the sheets in which a best speed is looked for. Only a stated campaign replaces an older one."""
    sheets = [sheet for machine in machines for sheet in machine.sheets]
    newest = dict(sorted((sheet.round for sheet in sheets if sheet.round), key=lambda round: round.number))
    standing = [sheet.counted for sheet in sheets if not sheet.round or sheet.round.number == newest[sheet.round.scope]]
    return [sheet for sheet in standing if sheet.results or sheet.failures]


class AddedField(NamedTuple):
    """What a field that llama-bench does not print was taken for."""

    source: str
    name: str
    kind: str  # "variant", "setting", "measurement" or "left out"
    reason: str = ""  # why it is left out
    is_stated: bool = False


class Doubts(NamedTuple):
    """What was decided without the owner, beyond the labels that each record lists as inferred."""

    suggestions: Mapping[tuple[str, str], Sequence[str]] = {}  # possible variants, by source and file
    models: Mapping[str, str] = {}  # names as they were read, and the model that each was taken for
    fields: Sequence[AddedField] = ()


class MachineName(NamedTuple):
    label: str
    hardware: str  # what its logs show, where the label does not say it
    words: str  # all that a search finds it by


@dataclass(frozen=True)
class Dataset:
    records: Findings
    machines: list[MachineRuns]  # by tool, and of each those of the experiment with the most cells first
    order: SourceOrder
    names: Mapping[str | None, MachineName]  # for readers, by machine
    doubts: Doubts = field(default_factory=Doubts)
    copies: int = 0
    hidden: Mapping[str, str] = field(default_factory=dict)  # what stands for each private value; never published

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for machine in self.machines for sheet in machine.sheets]

    @cached_property
    def labels(self) -> dict[str | None, str]:
        """Return each machine's name for readers."""
        return {machine: name.label for machine, name in self.names.items()}

    @cached_property
    def experiments(self) -> dict[str | None, list[MachineRuns]]:
        grouped = defaultdict(list)
        for machine in self.machines:
            grouped[machine.experiment].append(machine)
        return dict(grouped)
