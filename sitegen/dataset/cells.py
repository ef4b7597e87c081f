"""Results into cells. Nothing is overwritten or averaged: a sweep splits its row, and repeats stay together."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sitegen.identity.hardware import label_hardware, main_devices, spans_machines
from sitegen.identity.settings import effective_settings
from sitegen.records import BADGES, NO_BUILD, Failure, Result, Setup, Test, Value

Sweep = tuple[tuple[str, Value | None], ...]  # the settings that vary in a row; None where not recorded
UNKNOWN_BACKEND = "unknown"
REPEAT_TOLERANCE = 0.10


def natural(name: str) -> str:
    """A sort key under which 8B comes before 65B."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


class RowKey(NamedTuple):
    model: str
    badges: tuple[str, ...]
    sweep: Sweep = ()

    @property
    def detail(self) -> str:
        """What tells this row from others of its model."""
        settings = (f"{key}={'not recorded' if value is None else value}" for key, value in self.sweep)
        return ", ".join([*(BADGES.get(badge, badge) for badge in self.badges), *settings])

    @property
    def order(self) -> tuple[object, ...]:
        values = [(v is None, isinstance(v, str), 0 if v is None else v) for _, v in self.sweep]
        return natural(self.model), self.model, self.badges, values


CellKey = tuple[str, Test]  # backend and test
Cell = list[Result]  # repeats, the latest last
Rows = dict[RowKey, dict[CellKey, Cell]]


def group_rows(results: Iterable[Result]) -> Rows:
    """Group by row and cell, with sweeps not yet split."""
    rows: dict[tuple[str, tuple[str, ...]], dict[CellKey, Cell]] = defaultdict(dict)
    for result in results:
        model = result.model
        cells, key = rows[model.name or "", model.badges], (result.backend.name or UNKNOWN_BACKEND, result.test)
        if key in cells:
            cells[key].append(result)
        else:
            cells[key] = [result]
    grouped = {RowKey(*row): cells for row, cells in rows.items()}
    for cell in crowded_cells(grouped):
        _sort_oldest_first(cell)
    return grouped


def crowded_cells(rows: Rows) -> list[Cell]:
    return [cell for cells in rows.values() for cell in cells.values() if len(cell) > 1]


def failed_row(failure: Failure) -> RowKey:
    return RowKey(failure.model.name or "", failure.model.badges)


def rivals(unsplit: Rows, failure: Failure) -> list[Result]:
    """The results of other runs in the cells that a failed run was after."""
    cells = unsplit.get(failed_row(failure), {})
    return [
        result
        for (backend, test), cell in cells.items()
        if backend == failure.backend.name and failure.depth in (None, test.depth)
        for result in cell
        if result.origin != failure.origin
    ]


def split_sweeps(sides: Sequence[Rows], failures: Iterable[Failure]) -> list[Rows]:
    """Split every row in which one cell holds different setups. Sides that will be compared are split alike."""
    varying: dict[RowKey, set[str]] = defaultdict(set)
    for rows in sides:
        for row, cells in rows.items():
            for cell in cells.values():
                if len(cell) > 1:
                    # Sides are expected to differ in their builds, so a split by build would match nothing.
                    varying[row] |= _varying({result.setup for result in cell}) - ({"build"} if sides[1:] else set())
    for failure in failures:  # the value of a sweep that failed
        for setup in {result.setup for rows in sides for result in rivals(rows, failure)}:
            known = effective_settings(setup)
            differing = {key for key, value in failure.setup.settings if known.get(key, value) != value}
            varying[failed_row(failure)] |= differing
    split: list[Rows] = [{row: cells for row, cells in rows.items() if not varying.get(row)} for rows in sides]
    for row, keys in varying.items():
        if not keys:
            continue
        setups = {result.setup for rows in sides for cell in rows.get(row, {}).values() for result in cell}
        sweeps = _sweeps(setups, sorted(keys))
        for rows, out in zip(sides, split, strict=True):
            for key, cell in rows.get(row, {}).items():
                for result in cell:
                    cells = out.setdefault(row._replace(sweep=sweeps[result.setup]), {})
                    cells.setdefault(key, []).append(result)
    return split


def repeats_disagree(cell: Cell) -> bool:
    speeds = [result.tps for result in cell]
    return max(speeds) - min(speeds) > REPEAT_TOLERANCE * min(speeds)


def _sort_oldest_first(cell: Cell) -> None:
    """By time where every result has one, then by source and file. Results come in the order of sources and lines."""
    sources = {name: place for place, name in enumerate(dict.fromkeys(result.origin.source for result in cell))}
    cell.sort(key=lambda result: (sources[result.origin.source], natural(result.origin.file)))
    if all(result.time for result in cell):
        cell.sort(key=lambda result: result.time or "")


def _varying(setups: set[Setup]) -> set[str]:
    if len(setups) == 1:
        return set()
    printed = {key for setup in setups for key, _ in setup.settings}
    values: dict[str, Collection[object]] = {
        key: {effective_settings(setup).get(key) for setup in setups} - {None} for key in printed
    }
    values["build"] = {setup.build.short for setup in setups} - {NO_BUILD}
    values["hardware"] = {len(main_devices(setup.devices)) for setup in setups} - {0}
    varying = {key for key, found in values.items() if len(found) > 1}
    return varying | {"hardware"} if spans_machines(setups) else varying


def _sweeps(setups: set[Setup], keys: list[str]) -> dict[Setup, Sweep]:
    """A setup that does not record a swept setting joins the one row that it fits, else stands alone."""
    hardware = label_hardware(setups) if "hardware" in keys else {}
    own: dict[Setup, Sweep] = {}
    for setup in setups:
        values = {**effective_settings(setup), "build": setup.build.short.label, "hardware": hardware.get(setup)}
        own[setup] = tuple((key, values.get(key)) for key in keys)
    complete = {sweep for sweep in own.values() if all(value is not None for _, value in sweep)}
    for setup, sweep in own.items():
        if sweep not in complete:
            fits = [full for full in complete if all(a[1] in (None, b[1]) for a, b in zip(sweep, full, strict=True))]
            own[setup] = fits[0] if len(fits) == 1 else sweep
    return own
