"""Warnings about a dataset in which a shown number may not be the one that the publisher means."""

from collections.abc import Iterator

from sitegen.dataset.cells import Cell, crowded_cells, repeats_disagree
from sitegen.dataset.sheets import Machine, Sheet
from sitegen.dataset.sweeps import rivals
from sitegen.identity.settings import effective_settings
from sitegen.records import Notice, Record


def find_warnings(machine: Machine) -> Iterator[Notice]:
    if not machine.is_ordered:
        names = "; ".join(sheet.campaign or "unlabelled" for sheet in machine.sheets[:6])
        advice = "List them as sources with a campaign each, oldest first."
        yield Notice(f"neither times nor build numbers give an order for the campaigns {names}. {advice}")
    for sheet in machine.sheets:
        yield from filter(None, map(_unlike_repeats, crowded_cells(sheet.rows)))
        yield from _covered_failures(sheet)


def _unlike_repeats(cell: Cell) -> Notice | None:
    printed = [{key for key, _ in result.setup.settings} for result in cell if result.format == "markdown"]
    one_sided = sorted(set.union(*printed) - set.intersection(*printed)) if printed else []
    speeds = sorted(result.tps for result in cell)
    if not repeats_disagree(cell) and not any(
        key not in effective_settings(r.setup) for key in one_sided for r in cell
    ):
        return None
    last = cell[-1]
    message = (
        f"{len(cell)} repeats of {last.model.name}, {last.test.label} range from {speeds[0]:.2f} to {speeds[-1]:.2f} "
        f"t/s{f', and only some print {one_sided[0]}' if one_sided else ''}; the latest is shown."
    )
    advice = "If a setting differed, use -o json, which prints all." if printed else "Were the conditions the same?"
    return _at(last, f"{message} {advice}")


def _covered_failures(sheet: Sheet) -> Iterator[Notice]:
    """A crashed run prints no build, so it cannot start a campaign, and an older result may stand in its place."""
    marking = {gap.cause for cells in sheet.gaps.values() for gap in cells.values()} if sheet.failures else set()
    for failures, covering in rivals(sheet.unsplit, (failure for failure in sheet.failures if failure not in marking)):
        folders = {(result.origin.source, result.origin.folder) for result in covering}
        shown = f"this run failed, but its cells show the results of {covering[-1].origin.file}."
        advice = "If the failed run is from a later round, give each folder a campaign in sitegen.toml."
        yield from (_at(f, f"{shown} {advice}") for f in failures if (f.origin.source, f.origin.folder) not in folders)


def _at(record: Record, message: str) -> Notice:
    return Notice(message, record.origin.source, record.origin.file, record.line)
