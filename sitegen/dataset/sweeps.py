"""Rows split by the settings that differ between the results of one cell."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from sitegen.dataset.cells import Column, RowKey, Rows, Sweep, column_of, row_of
from sitegen.identity.hardware import label_hardware, main_devices, spans_machines
from sitegen.identity.settings import effective_settings, is_own_setting
from sitegen.records import NO_BUILD, Failure, Result, Setup, Value

_Aim = tuple[RowKey, Column, int | None]  # and a depth, where it is known


def split_sweeps(sides: Sequence[Rows], failures: Iterable[Failure], *, by_build: bool = False) -> list[Rows]:
    """Split every row in which one cell holds different setups. Sides that will be compared are split alike."""
    varying: dict[RowKey, set[str]] = defaultdict(set)
    for rows in sides:
        for row, cells in rows.items():
            crowded = {frozenset(result.setup for result in cell) for cell in cells.values() if len(cell) > 1}
            for setups in crowded:
                varying[row] |= _varying(setups, by_build)
    for aim, own in _by_aim(failures).items():  # the value of a sweep that failed
        known = [effective_settings(setup) for setup in {r.setup for rows in sides for r in _aimed_at(rows, aim)}]
        values = {key: {s[key] for s in known if key in s} for key in {k for f in own for k, _ in f.setup.settings}}
        varying[aim[0]] |= {k for f in own for k, value in f.setup.settings if len(values[k]) > (value in values[k])}
    split: list[Rows] = [{row: cells for row, cells in rows.items() if not varying.get(row)} for rows in sides]
    for row, keys in varying.items():
        if not keys:
            continue
        sweeps = _sweeps({r.setup for rows in sides for cell in rows.get(row, {}).values() for r in cell}, keys)
        for rows, out in zip(sides, split, strict=True):
            for key, cell in rows.get(row, {}).items():
                for result in cell:
                    cells = out.setdefault(row._replace(sweep=sweeps[result.setup]), {})
                    cells.setdefault(key, []).append(result)
    return split


def rivals(unsplit: Rows, failures: Iterable[Failure]) -> Iterator[tuple[list[Failure], list[Result]]]:
    """Failed runs that are alike, with the results of other runs in the cells that they were after."""
    for aim, own in _by_aim(failures).items():
        origins = {failure.origin for failure in own}
        results = [result for result in _aimed_at(unsplit, aim) if result.origin not in origins]
        by_settings = defaultdict(list)
        for failure in own if results else ():
            by_settings[failure.setup.settings].append(failure)
        indexes: dict[tuple[str, ...], dict[tuple[Value | None, ...], list[Result]]] = {}
        for settings, alike in by_settings.items():
            keys = tuple(key for key, _ in settings)
            if keys not in indexes:
                indexes[keys] = defaultdict(list)
                for result in results:
                    indexes[keys][tuple(map(effective_settings(result.setup).get, keys))].append(result)
            # A result that records none of these settings may have had them.
            found = [
                r
                for values in {tuple(v for _, v in settings), (None,) * len(keys)}
                for r in indexes[keys].get(values, ())
            ]
            if found:
                yield alike, found


def _by_aim(failures: Iterable[Failure]) -> dict[_Aim, list[Failure]]:
    aims = defaultdict(list)
    for failure in failures:
        aims[row_of(failure), column_of(failure.backend), failure.depth].append(failure)
    return aims


def _aimed_at(rows: Rows, aim: _Aim) -> Iterator[Result]:
    row, column, depth = aim
    for (own, test), cell in rows.get(row, {}).items():
        if own == column and depth in (None, test.depth):
            yield from cell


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
        varying |= {"build" for own in builds.values() if len(own - {NO_BUILD}) > 1}
    return varying


def _sweeps(setups: set[Setup], varying: set[str]) -> dict[Setup, Sweep]:
    """A setup that does not record a swept setting joins the one row that it fits, else stands alone."""
    hardware = label_hardware(setups) if "hardware" in varying else {}
    values: dict[Setup, dict[str, Value | None]] = {
        setup: {**effective_settings(setup), "build": setup.build.short.label, "hardware": hardware.get(setup)}
        for setup in setups
    }
    keys = _distinct(sorted(varying), list(values.values()))
    own: dict[Setup, Sweep] = {setup: tuple((key, values[setup].get(key)) for key in keys) for setup in setups}
    complete = {sweep for sweep in own.values() if all(value is not None for _, value in sweep)}
    joined = {}
    for sweep in set(own.values()) - complete:
        fits = [full for full in complete if all(a[1] in (None, b[1]) for a, b in zip(sweep, full, strict=True))]
        joined[sweep] = fits[0] if len(fits) == 1 else sweep
    return {setup: joined.get(sweep, sweep) for setup, sweep in own.items()}


def _distinct(keys: list[str], values: list[dict[str, Value | None]]) -> list[str]:
    """Added settings that always vary together are one, under the first one's name."""
    patterns: dict[object, str] = {}
    for key in keys:
        numbers: dict[Value | None, int] = {}
        is_added = not is_own_setting(key) and key not in ("build", "hardware")
        pattern = tuple(numbers.setdefault(own.get(key), len(numbers)) for own in values) if is_added else key
        patterns.setdefault(pattern, key)
    return list(patterns.values())
