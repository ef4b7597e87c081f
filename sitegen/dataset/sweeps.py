"""Rows split by the settings that differ between the results of one cell."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from sitegen.dataset.cells import Cell, Column, RowKey, Rows, Sweep, column_of, row_of
from sitegen.dataset.gpus import gpu_count
from sitegen.identity.computers import spans_machines
from sitegen.identity.hardware import label_hardware, main_devices
from sitegen.identity.settings import effective_settings, is_llama_bench_setting
from sitegen.records import NO_BUILD, Failure, Result, Setup, Value

_Aim = tuple[RowKey, Column, int | None]  # and a depth, where it is known


def split_sweeps(rows: Rows, failures: Iterable[Failure], *, by_build: bool = False) -> Rows:
    """Split every row in which one cell holds different setups."""
    varying = _swept_settings(rows, failures, by_build)
    split = {row: cells for row, cells in rows.items() if row not in varying}
    for row, keys in varying.items():
        sweeps = _sweeps({result.setup for cell in rows[row].values() for result in cell}, keys)
        for key, cell in rows[row].items():
            for result in cell:
                split.setdefault(row._replace(sweep=sweeps[result.setup]), {}).setdefault(key, []).append(result)
    return _split_by_gpus(split)


def _split_by_gpus(rows: Rows) -> Rows:
    """Runs with one setup differ in their number of GPUs where a tag such as `single` states it for some of them."""
    for row, cells in list(rows.items()):
        if any(len(cell) > 1 and len(set(map(gpu_count, cell))) > 1 for cell in cells.values()):
            for key, cell in rows.pop(row).items():
                for result in cell:
                    part = row._replace(sweep=(*row.sweep, ("GPUs", gpu_count(result))))
                    rows.setdefault(part, {}).setdefault(key, []).append(result)
    return rows


def sweeps_in(cells: Collection[Cell]) -> dict[Setup, Sweep]:
    """Return the place of each setup in the sweep that these cells of one row show, if they show one."""
    varying = _varying_in(cells, by_build=False)
    return _sweeps({result.setup for cell in cells for result in cell}, varying) if varying else {}


def _swept_settings(rows: Rows, failures: Iterable[Failure], by_build: bool) -> dict[RowKey, set[str]]:
    """Return the rows that have a sweep, with its settings. A value that only failed is part of the sweep too."""
    varying = {row: _varying_in(cells.values(), by_build) for row, cells in rows.items()}
    for aim, failed in _by_aim(failures).items():
        measured = [effective_settings(setup) for setup in {result.setup for result in _aimed_at(rows, aim)}]
        for key, value in {pair for failure in failed for pair in failure.setup.settings}:
            if any(settings.get(key, value) != value for settings in measured):
                varying[aim[0]].add(key)
    return {row: keys for row, keys in varying.items() if keys}


def _by_aim(failures: Iterable[Failure]) -> dict[_Aim, list[Failure]]:
    aims = defaultdict(list)
    for failure in failures:
        aims[row_of(failure), column_of(failure.backend), failure.depth].append(failure)
    return aims


def _aimed_at(rows: Rows, aim: _Aim) -> Iterator[Result]:
    row, column, depth = aim
    for (measured, test), cell in rows.get(row, {}).items():
        if measured == column and depth in (None, test.depth):
            yield from cell


def _varying_in(cells: Iterable[Cell], by_build: bool) -> set[str]:
    crowds = {frozenset(result.setup for result in cell) for cell in cells if len(cell) > 1}
    return set[str]().union(*(_varying(setups, by_build) for setups in crowds))


def _varying(setups: Collection[Setup], by_build: bool) -> set[str]:
    if len(setups) == 1:
        return set()
    known = [effective_settings(setup) for setup in setups]
    printed = {key for setup in setups for key, _ in setup.settings}
    varying = {key for key in printed if len({settings.get(key) for settings in known} - {None}) > 1}
    if len({len(main_devices(setup.devices)) for setup in setups} - {0}) > 1 or spans_machines(setups):
        varying.add("hardware")
    if by_build:  # only where the settings do not tell the runs apart already
        builds = defaultdict(set)
        for setup, settings in zip(setups, known, strict=True):
            builds[tuple(map(settings.get, varying))].add(setup.build.short)
        if any(len(found - {NO_BUILD}) > 1 for found in builds.values()):
            varying.add("build")
    return varying


def _sweeps(setups: set[Setup], varying: set[str]) -> dict[Setup, Sweep]:
    """A setup that does not record a swept setting joins the one row that it fits, else stands alone."""
    hardware = label_hardware(setups) if "hardware" in varying else {}
    values: dict[Setup, dict[str, Value | None]] = {
        setup: {**effective_settings(setup), "build": setup.build.short.label, "hardware": hardware.get(setup)}
        for setup in setups
    }
    keys = _distinct(sorted(varying), list(values.values()))
    sweeps: dict[Setup, Sweep] = {setup: tuple((key, values[setup].get(key)) for key in keys) for setup in setups}
    complete = {sweep for sweep in sweeps.values() if all(value is not None for _, value in sweep)}
    joined = {}
    for sweep in set(sweeps.values()) - complete:
        fits = [full for full in complete if all(a[1] in (None, b[1]) for a, b in zip(sweep, full, strict=True))]
        joined[sweep] = fits[0] if len(fits) == 1 else sweep
    return {setup: joined.get(sweep, sweep) for setup, sweep in sweeps.items()}


def _distinct(keys: list[str], values: list[dict[str, Value | None]]) -> list[str]:
    """Added settings that always vary together are one, under the first one's name."""
    patterns: dict[object, str] = {}
    for key in keys:
        numbers: dict[Value | None, int] = {}
        is_added = not is_llama_bench_setting(key) and key not in ("build", "hardware")
        pattern = tuple(numbers.setdefault(known.get(key), len(numbers)) for known in values) if is_added else key
        patterns.setdefault(pattern, key)
    return list(patterns.values())
