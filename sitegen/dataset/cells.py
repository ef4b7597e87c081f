"""Results into cells. Nothing is overwritten or averaged: a sweep splits its row, and repeats stay together."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from sitegen.records import Backend, Record, Result, Test, Value

Sweep = tuple[tuple[str, Value | None], ...]  # the settings that vary in a row; None where not recorded
UNKNOWN_BACKEND = "unknown"
REPEAT_TOLERANCE = 0.10
ALL_LAYERS = ("n_gpu_layers", -1)


def natural(name: str) -> str:
    """Return a sort key under which 8B comes before 65B."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold())


def setting_text(value: Value | None) -> str:
    return "not recorded" if value is None else "not set" if value == "" else str(value)


class RowKey(NamedTuple):
    model: str
    badges: tuple[str, ...]
    sweep: Sweep = ()

    @property
    def order(self) -> tuple[object, ...]:
        values = [(v is None, isinstance(v, str), (k, v) == ALL_LAYERS, 0 if v is None else v) for k, v in self.sweep]
        return natural(self.model), self.model, self.badges, values


class Column(NamedTuple):
    backend: str
    variant: str = ""

    @property
    def label(self) -> str:
        return f"{self.backend} ({self.variant})" if self.variant else self.backend


CellKey = tuple[Column, Test]
Cell = list[Result]  # repeats, the latest last
Rows = dict[RowKey, dict[CellKey, Cell]]


@lru_cache(maxsize=4096)
def column_of(backend: Backend) -> Column:
    return Column(backend.name or UNKNOWN_BACKEND, backend.variant or "")


def row_of(record: Record) -> RowKey:
    """Return its row, before sweeps are split."""
    return RowKey(record.model.name or "", record.model.badges)


def group_rows(results: Iterable[Result]) -> Rows:
    """Group by row and cell, with sweeps not yet split."""
    rows: dict[tuple[str, tuple[str, ...]], dict[CellKey, Cell]] = defaultdict(dict)
    for result in results:
        model = result.model
        cells, key = rows[model.name or "", model.badges], (column_of(result.backend), result.test)
        if key in cells:
            cells[key].append(result)
        else:
            cells[key] = [result]
    grouped = {RowKey(*row): cells for row, cells in rows.items()}
    for cell in crowded_cells(grouped):
        sort_oldest_first(cell)
    return grouped


def crowded_cells(rows: Rows) -> list[Cell]:
    return [cell for cells in rows.values() for cell in cells.values() if len(cell) > 1]


def fastest(cell: Cell) -> Result:
    """Return the run that stands for a cell. Of equal ones it is the latest."""
    return cell[0] if len(cell) == 1 else max(reversed(trusted(cell)), key=attrgetter("tps"))


def trusted(cell: Cell) -> Cell:
    """Return the runs that have no warning, or all of them where each has one."""
    return [result for result in cell if not result.setup.warnings] or cell


def is_range(cell: Cell) -> bool:
    """Say whether the runs of a cell are too far apart to be repeats."""
    slowest = min(result.tps for result in cell)
    return fastest(cell).tps - slowest > REPEAT_TOLERANCE * slowest


def sort_oldest_first(cell: Cell) -> None:
    """Sort by time where every result has one, then by source and file. Results come in the order of their lines."""
    sources = {name: place for place, name in enumerate(dict.fromkeys(result.origin.source for result in cell))}
    cell.sort(key=lambda result: (sources[result.origin.source], natural(result.origin.file)))
    if all(result.time for result in cell):
        cell.sort(key=lambda result: result.time or "")
