"""Series that would share a cell although no recorded setting tells them apart."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from sitegen.dataset.labels.series import Series
from sitegen.identity.hardware import main_devices
from sitegen.identity.settings import chosen_settings, effective_settings
from sitegen.records import Result, Setup, Test, Value


class _Setting(NamedTuple):
    value: Value
    choice: Value | None  # None for a default: one that changed between builds is nobody's sweep


def find_collisions(series: Iterable[Series], *, by_gpus: bool = True) -> list[list[Series]]:
    """Return each set of colliding series once. With `by_gpus`, another number of GPUs tells two apart as well."""
    found = {}
    for crowd in crowded_cells(series):
        for alike in _with_equal_settings(crowd, by_gpus):
            if len(alike) > 1:
                found[tuple(run.number for run in alike)] = alike
    return list(found.values())


def crowded_cells(series: Iterable[Series]) -> list[list[Series]]:
    """Return the series of each cell that several measured, or failed to measure, whatever their settings."""
    columns: dict[Hashable, list[Series]] = defaultdict(list)
    for run in series:
        columns[run.origin.labels, run.model.name, run.model.badges, run.backend.name, run.backend.variant].append(run)
    crowds: dict[tuple[int, ...], list[Series]] = {}
    for column in columns.values():
        if len(column) > 1:
            crowds |= {tuple(cell): list(cell.values()) for cell in _cells(column) if len(cell) > 1}
    return list(crowds.values())


def _cells(column: Sequence[Series]) -> Iterable[dict[int, Series]]:
    """A failed run was after every test at its depth, or at any depth if that is not known."""
    cells: dict[Test, dict[int, Series]] = defaultdict(dict)
    failed = []
    for run in column:
        for record in run.records:
            if isinstance(record, Result):
                cells[record.test][run.number] = run
            else:
                failed.append((record.depth, run))
    for test, cell in cells.items():
        cell |= {run.number: run for depth, run in failed if depth in (None, test.depth)}
    return cells.values()


def _with_equal_settings(crowd: list[Series], by_gpus: bool) -> Iterable[list[Series]]:
    """Group by the settings on which the runs that know them disagree, both in their value and in what was chosen."""
    known = {setup: _known_settings(setup, by_gpus) for setup in {run.setup for run in crowd}}
    values, choices = defaultdict(set), defaultdict(set)
    for settings in known.values():
        for key, setting in settings.items():
            values[key].add(setting.value)
            choices[key].add(setting.choice)
    telling = [key for key in values if len(values[key]) > 1 and len(choices[key]) > 1]
    groups = defaultdict(list)
    for run in crowd:
        settings = known[run.setup]
        groups[tuple(settings[key].choice if key in settings else None for key in telling)].append(run)
    return groups.values()


def _known_settings(setup: Setup, by_gpus: bool) -> dict[str, _Setting]:
    chosen = dict(chosen_settings(setup))
    settings = {key: _Setting(value, chosen.get(key)) for key, value in effective_settings(setup).items()}
    if by_gpus and setup.devices:
        count = len(main_devices(setup.devices))
        settings["number of GPUs"] = _Setting(count, count if count > 1 else None)
    return settings
