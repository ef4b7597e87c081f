"""Warnings about a dataset in which a shown number may not be the one that the publisher means."""

from collections.abc import Iterator

from sitegen.dataset.labels.collisions import find_collisions
from sitegen.dataset.labels.series import series_of
from sitegen.dataset.sheets import MachineRuns, Sheet
from sitegen.records import Notice


def find_warnings(machine: MachineRuns) -> Iterator[Notice]:
    if not machine.is_ordered:
        names = "; ".join(sheet.campaign or "unlabelled" for sheet in machine.sheets[:6])
        advice = "Date their folders with the year first, or list them as sources with a campaign each, oldest first."
        yield Notice(f"neither times nor build numbers give an order for the campaigns {names}. {advice}")
    for sheet in machine.sheets:
        if sheet.failures:
            yield from dict.fromkeys(_covered_failures(sheet))


def _covered_failures(sheet: Sheet) -> Iterator[Notice]:
    """A crashed run prints no build, so it cannot start a campaign, and an older result may stand in its place."""
    covered = set(sheet.failures) - sheet.placed_failures
    models = {failure.model.name for failure in covered}
    results = [result for result in sheet.results if result.model.name in models]
    advice = "If the failed run is from a later round, give each folder a campaign in sitegen.toml."
    for collision in find_collisions(series_of([*results, *filter(covered.__contains__, sheet.failures)])):
        measured = {run.folder: run.origin.file for run in collision if run.is_measured}
        for run in collision:
            if measured and run.folder not in measured:
                message = f"this run failed, but its cells show the results of {max(measured.values())}. {advice}"
                yield Notice(message, run.origin.source, run.origin.file, run.records[0].line)
