"""What changed between two campaigns, cell by cell. The Changes view and `sitegen compare` both come from here."""

from functools import lru_cache
from math import hypot
from typing import NamedTuple

from sitegen.compare.matching import matched
from sitegen.dataset.cells import Column, RowKey, Rows
from sitegen.dataset.gaps import Gaps, find_gaps
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import split_sweeps
from sitegen.identity.hardware import is_disjoint, label_hardware
from sitegen.identity.settings import differing_settings
from sitegen.records import DEFAULT_THRESHOLD, Result, Setup, Test

STATUSES = ("slower", "newly_failing", "faster", "fixed", "unchanged", "added", "removed", "no_result")

_Key = tuple[RowKey, Column, Test]
_Outcome = tuple[Result | None, str | None]  # a result, or the kind of a gap
_NOTHING = None, None


class Change(NamedTuple):
    row: RowKey
    column: Column
    test: Test
    status: str
    percent: float | None
    caveat: str | None  # "within noise" or "spread unknown"
    old: Result | None
    new: Result | None
    old_failure: str | None  # its kind
    new_failure: str | None

    @property
    def differences(self) -> list[tuple[str, str, str]]:
        return _differences(self.old.setup, self.new.setup) if self.old and self.new else []


@lru_cache(maxsize=1024)
def _differences(old: Setup, new: Setup) -> list[tuple[str, str, str]]:
    hardware = label_hardware([old, new]) if is_disjoint(old, new) else None
    return differing_settings(old, new) + ([("hardware", str(hardware[old]), str(hardware[new]))] if hardware else [])


def compare_sheets(old: Sheet, new: Sheet, threshold: float = DEFAULT_THRESHOLD) -> list[Change]:
    """Return every cell of either side, by status, and within a status the biggest move first."""
    old_rows, new_rows = split_sweeps(matched(old.unsplit, new.unsplit), old.failures + new.failures)
    before, after = old.side(old_rows), new.side(new_rows)
    was, now = (_outcomes(a.rows, find_gaps(a, [b], [b.rows])) for a, b in ((before, after), (after, before)))
    changes = [_change(key, was.get(key, _NOTHING), now.get(key, _NOTHING), threshold) for key in was | now]
    return sorted(changes, key=lambda c: (STATUSES.index(c.status), c.percent is None, -abs(c.percent or 0)))


def _outcomes(rows: Rows, gaps: Gaps) -> dict[_Key, _Outcome]:
    results: dict[_Key, _Outcome] = {(row, *key): (c[-1], None) for row in rows for key, c in rows[row].items()}
    return results | {(row, *key): (None, gap.kind) for row in gaps for key, gap in gaps[row].items()}


def _change(key: _Key, before: _Outcome, after: _Outcome, threshold: float) -> Change:
    (old, old_failure), (new, new_failure) = before, after
    status, percent, caveat = "no_result", None, None
    if old and new:
        move, noise = new.tps - old.tps, 2 * hypot(old.stddev or 0, new.stddev or 0)
        status, percent = "unchanged", 100 * move / old.tps if old.tps else None
        if abs(move) > old.tps * threshold / 100 + 1e-9:
            caveat = "within noise" if abs(move) <= noise else None if noise else "spread unknown"
            status = status if abs(move) <= noise else "faster" if move > 0 else "slower"
    elif old:
        status = "newly_failing" if new_failure else "removed"
    elif new:
        status = "fixed" if old_failure else "added"
    return Change(*key, status, percent, caveat, old, new, old_failure, new_failure)
