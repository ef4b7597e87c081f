"""What changed between two sets of runs, cell by cell. The Changes view and `sitegen compare` both come from here."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from sitegen.compare.blame import Blame, log_name_of
from sitegen.compare.hidden import pair_hidden
from sitegen.compare.matching import Repeats, is_same_test, pair_repeats, split_repeats
from sitegen.compare.sides import CellFacts, Side, make_sides
from sitegen.dataset.cells import Cell, Column, RowKey, Sweep, column_of
from sitegen.dataset.parts import tool_words
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import sweeps_in
from sitegen.identity.hardware import is_disjoint, label_hardware
from sitegen.identity.settings import differing_settings
from sitegen.records import DEFAULT_THRESHOLD, LLAMA_BENCH, Origin, Result, Setup, Test

STATUSES = ("slower", "newly_failing", "faster", "fixed", "unchanged", "added", "removed", "no_result")
_HOST_UNKNOWN = "the baseline does not say which hidden value this is, so the worst case is shown"
_NEVER_NOISE = 0.25  # the share of its speed that a cell may lose before no spread excuses it


class Change(NamedTuple):
    origin: Origin  # of the new run, where there is one
    row: RowKey
    column: Column
    test: Test
    status: str
    old: Result | None = None
    new: Result | None = None
    old_failure: str | None = None  # its kind
    new_failure: str | None = None
    caveat: str | None = None  # "within noise" or "spread unknown"

    @property
    def percent(self) -> float | None:
        return 100 * (self.new.tps - self.old.tps) / self.old.tps if self.old and self.new and self.old.tps else None

    @property
    def test_label(self) -> str:
        if self.origin.tool == LLAMA_BENCH:
            return self.test.label
        return f"{self.test.label} ({tool_words(self.origin.tool, self.test.concurrency)})"

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        return _differences(self.old.setup, self.new.setup) if self.old and self.new else []


@lru_cache(maxsize=1024)
def _differences(old: Setup, new: Setup) -> list[tuple[str, str, str]]:
    hardware = label_hardware([old, new]) if is_disjoint(old, new) else None
    return differing_settings(old, new) + ([("hardware", str(hardware[old]), str(hardware[new]))] if hardware else [])


def compare_sheets(
    old: Sequence[Sheet], new: Sequence[Sheet], threshold: float = DEFAULT_THRESHOLD, *, is_stored: bool = False
) -> list[Change]:
    """Return every cell of either side, by status, and within a status the biggest move first.

    `is_stored` says that a side is an exported dataset, whose inferred names and hidden values may not be the other's.
    """
    comparer = _Comparer(*make_sides(old, new, is_stored=is_stored), threshold)
    changes = {facts: list(comparer.changes(facts)) for facts in comparer.old.cells | comparer.new.cells}
    found = [change for alike in changes.values() for change in alike]
    if is_stored:
        found = _paired_by_log(found, threshold)
    return sorted(found + comparer.without_result(changes), key=biggest_first)


def _paired_by_log(changes: list[Change], threshold: float) -> list[Change]:
    """Pair the removed and the added cells that are one test in a log of one name, whatever was inferred of it."""
    logs: dict[Hashable, list[Change]] = defaultdict(list)
    paired = []
    for change in changes:
        if change.status in ("removed", "added") and (result := change.old or change.new):
            logs[result.origin.file, result.model.type, result.test.depth, result.test.concurrency].append(change)
        else:
            paired.append(change)
    for alike in logs.values():
        removed = [change for change in alike if change.old]
        for added in (change for change in alike if change.new):
            fitting = [change for change in removed if change.old and added.new and is_same_test(change.old, added.new)]
            if len(fitting) == 1 and fitting[0].old and added.new:
                removed.remove(fitting[0])
                status, caveat = _judge(fitting[0].old, added.new, threshold)
                added = added._replace(status=status, old=fitting[0].old, caveat=caveat)
            paired.append(added)
        paired += removed
    return paired


def biggest_first(change: Change) -> tuple[int, bool, float]:
    """Return a sort key: by status, and within a status by the size of the move."""
    percent = change.percent
    return STATUSES.index(change.status), percent is None, -abs(percent or 0)


def single_labels(old: Sequence[Sheet], new: Sequence[Sheet]) -> list[str]:
    """Return the labels of which each side has only one, so that their names do not matter."""
    counts = {
        "experiment": [len({sheet.experiment for sheet in sheets}) for sheets in (old, new)],
        "machine": [len({sheet.machine for sheet in sheets}) for sheets in (old, new)],
    }
    return [label for label in counts if max(counts[label]) <= 1]


class _Comparer:
    def __init__(self, old: Side, new: Side, threshold: float) -> None:
        self.old, self.new, self.threshold = old, new, threshold
        self.old_blame, self.new_blame = Blame(old, new), Blame(new, old)
        self.ignored = single_labels(old.sheets, new.sheets)
        if all(len({column.variant for sheet in side.sheets for column in sheet.columns}) == 1 for side in (old, new)):
            self.ignored.append("variant")
        self.sweeps = _sweeps(old, new)

    def changes(self, facts: CellFacts) -> Iterator[Change]:
        """Yield what became of the runs that share these facts."""
        sweeps = self.sweeps[facts.machine, facts.row]
        old, new = (
            [run for cell in side.cells.get(facts, ()) for run in split_repeats(cell, sweeps)]
            for side in (self.old, self.new)
        )
        broken = [run for run in old if self.new_blame.in_place(run.latest)]
        if broken:  # no run from elsewhere may stand in for a log that now fails
            measured = {log_name_of(result) for run in new for result in run.results}
            broken = [run for run in broken if log_name_of(run.latest) not in measured]
        guessed = pair_hidden(old, new) if self.old.is_stored else {}
        pairs = pair_repeats(
            [run for run in old if run not in guessed],
            [run for run in new if run not in guessed.values()],
            ignored=self.ignored,
            unpaired=broken,
        )
        for before, after in (*guessed.items(), *pairs):
            if before and after:
                status, caveat = _judge(before.latest, after.latest, self.threshold)
                if before in guessed and len(old) != len(new):
                    caveat = _HOST_UNKNOWN
                yield Change(*_cell(facts, after), status, before.latest, after.latest, caveat=caveat)
            elif before:
                kind = _failure(self.new_blame, before, is_alone=len(old) == 1)
                yield Change(
                    *_cell(facts, before), "newly_failing" if kind else "removed", before.latest, new_failure=kind
                )
            elif after and (earlier := _same_log_elsewhere(after, old, new)):
                status, caveat = _judge(earlier, after.latest, self.threshold)
                yield Change(*_cell(facts, after), status, earlier, after.latest, caveat=caveat)
            elif after:
                kind = _failure(self.old_blame, after, is_alone=len(new) == 1)
                yield Change(*_cell(facts, after), "fixed" if kind else "added", new=after.latest, old_failure=kind)

    def without_result(self, changes: Mapping[CellFacts, list[Change]]) -> list[Change]:
        """Return the cells that failed on a side, and that neither side measured."""
        failed: dict[Hashable, Change] = {}
        for side, explained in ((self.old, ("fixed", "added")), (self.new, ("newly_failing", "removed"))):
            gaps = ((row, *gap) for sheet in side.sheets for row, gaps in sheet.gaps.items() for gap in gaps.items())
            for row, (column, test), cause in gaps:
                facts = side.facts_of(cause, test)
                if not any(change.status in explained for change in changes.get(facts, ())):
                    blank = Change(cause.origin, facts.row._replace(sweep=row.sweep), column, test, "no_result")
                    change = failed.get((facts, row.sweep, column), blank)
                    if side is self.old:
                        failed[facts, row.sweep, column] = change._replace(old_failure=cause.kind)
                    else:
                        failed[facts, row.sweep, column] = change._replace(new_failure=cause.kind)
        return list(failed.values())


def _same_log_elsewhere(run: Repeats, old: list[Repeats], new: list[Repeats]) -> Result | None:
    """Return the baseline's run that this one repeats in a new folder, such as `tue/` beside `mon/`.

    That is a log of its name which NEW holds unchanged, where nothing stated tells the two apart.
    """
    unchanged = {(other.latest.origin.file, other.latest.tps) for other in new}
    name = log_name_of(run.latest)[1]
    kept = [
        other.latest
        for other in old
        if (other.latest.origin.file, other.latest.tps) in unchanged and log_name_of(other.latest)[1] == name
        if other.latest.origin.folder != run.latest.origin.folder and other.stated == run.stated
    ]
    return kept[-1] if kept else None


def _sweeps(old: Side, new: Side) -> dict[tuple[str | None, RowKey], dict[Setup, Sweep]]:
    """A setting that either side swept splits the row on both."""
    rows: dict[tuple[str | None, RowKey], list[Cell]] = defaultdict(list)
    for side in (old, new):
        for facts, cells in side.cells.items():
            rows[facts.machine, facts.row].append([result for cell in cells for result in cell])
    return {row: sweeps_in(cells) for row, cells in rows.items()}


def _cell(facts: CellFacts, run: Repeats) -> tuple[Origin, RowKey, Column, Test]:
    row = facts.row._replace(sweep=run.sweep) if run.sweep else facts.row
    return run.latest.origin, row, column_of(run.latest.backend), facts.test


def _failure(blame: Blame, run: Repeats, *, is_alone: bool) -> str | None:
    """A failure in a log of another name is this run's only if no other run fits it as well."""
    return blame.in_place(run.latest) or (blame.by_name(run.latest) if is_alone else None)


def _judge(old: Result, new: Result, threshold: float) -> tuple[str, str | None]:
    """Return the status of a cell that both sides measured, and its caveat."""
    move, noise = new.tps - old.tps, 2 * hypot(old.stddev or 0, new.stddev or 0)
    if abs(move) <= old.tps * threshold / 100 + 1e-9:
        return "unchanged", None
    if abs(move) <= noise and -move <= _NEVER_NOISE * old.tps:
        return "unchanged", "within noise"
    return "faster" if move > 0 else "slower", None if noise else "spread unknown"
