"""What changed between two campaigns, cell by cell. The Changes view and `sitegen compare` both come from here."""

from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from sitegen.compare.matching import broken_files, with_names_of
from sitegen.dataset.cells import RowKey, Rows, split_sweeps
from sitegen.dataset.gaps import Gaps, find_gaps
from sitegen.dataset.sheets import Sheet
from sitegen.identity.hardware import is_disjoint, label_hardware
from sitegen.identity.settings import differing_settings
from sitegen.records import DEFAULT_THRESHOLD, Failure, Result, Setup, Test

STATUSES = ("slower", "newly_failing", "faster", "fixed", "unchanged", "added", "removed", "no_result")


class Change(NamedTuple):
    row: RowKey
    backend: str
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
    old_rows, new_rows = split_sweeps(
        [with_names_of(old.unsplit, new.unsplit), new.unsplit], old.failures + new.failures
    )
    keys: dict[tuple[RowKey, str, Test], int] = {}
    sides = [
        _side(rows, find_gaps(rows, sheet.failures, [other]), keys)
        for sheet, rows, other in ((old, old_rows, new_rows), (new, new_rows, old_rows))
    ]
    cells = sides[0].add_suffix("_old").join(sides[1].add_suffix("_new"), how="outer")
    _blame_same_file(cells, "old", "new", broken_files(new, old))
    _blame_same_file(cells, "new", "old", broken_files(old, new))

    has_old, has_new = cells["tps_old"].notna(), cells["tps_new"].notna()
    move = cells["tps_new"] - cells["tps_old"]
    noise = 2 * (cells["sd_old"] ** 2 + cells["sd_new"] ** 2) ** 0.5
    is_large = move.abs() > cells["tps_old"] * threshold / 100 + 1e-9
    is_real = is_large & (move.abs() > noise)
    cells["status"] = pd.Series("no_result", index=cells.index, dtype=object).case_when(
        [
            (is_real & (move > 0), "faster"),
            (is_real, "slower"),
            (has_old & has_new, "unchanged"),
            (has_old & cells["failure_new"].notna(), "newly_failing"),
            (has_new & cells["failure_old"].notna(), "fixed"),
            (has_old, "removed"),
            (has_new, "added"),
        ]
    )
    cells["caveat"] = pd.Series(None, index=cells.index, dtype=object).case_when(
        [(is_large & ~is_real, "within noise"), (is_real & (noise == 0), "spread unknown")]
    )
    cells["percent"] = (100 * move / cells["tps_old"]).where(cells["tps_old"] > 0)
    cells["rank"] = cells["status"].map(STATUSES.index)
    cells["size"] = -cells["percent"].abs()
    wanted = ["status", "percent", "caveat", "result_old", "result_new", "failure_old", "failure_new"]
    table = cells.sort_values(["rank", "size"], kind="stable")[wanted].astype(object)
    names = list(keys)
    return [Change(*names[index], *rest) for index, *rest in table.where(table.notna(), None).itertuples(name=None)]


def count_statuses(changes: list[Change]) -> dict[str, int]:
    counts = dict.fromkeys(STATUSES, 0)
    for change in changes:
        counts[change.status] += 1
    return counts


def _side(rows: Rows, gaps: Gaps, keys: dict[tuple[RowKey, str, Test], int]) -> pd.DataFrame:
    """One line per cell, indexed by a number that both sides share."""
    index: list[int] = []
    lines: list[tuple[float | None, float | None, Result | None, str | None]] = []
    for row, cells in rows.items():
        for key, cell in cells.items():
            index.append(keys.setdefault((row, *key), len(keys)))
            lines.append((cell[-1].tps, cell[-1].stddev or 0.0, cell[-1], None))
    for row, causes in gaps.items():
        for key, cause in causes.items():
            index.append(keys.setdefault((row, *key), len(keys)))
            lines.append((None, None, None, cause.kind if isinstance(cause, Failure) else "incomplete"))
    frame = pd.DataFrame(
        lines, index=pd.Index(index, dtype="int64"), columns=["tps", "sd", "result", "failure"], dtype=object
    )
    return frame.astype({"tps": "float64", "sd": "float64"})


def _blame_same_file(cells: pd.DataFrame, measured: str, other: str, kinds: dict[str, str]) -> None:
    is_open = cells[f"tps_{measured}"].notna() & cells[f"tps_{other}"].isna() & cells[f"failure_{other}"].isna()
    for index, result in cells.loc[is_open, f"result_{measured}"].items():
        if result.origin.file in kinds:
            cells.loc[index, f"failure_{other}"] = kinds[result.origin.file]
