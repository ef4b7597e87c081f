"""The reasons for which `compare --fail-on-regression` fails.

A cell that looks unchanged or missing may hide a run that went wrong, so the gate looks past the statuses.
"""

from collections.abc import Iterator, Sequence

from sitegen.compare.blame import log_name_of
from sitegen.compare.changes import Change
from sitegen.compare.report import Comparison
from sitegen.compare.sides import backend_family
from sitegen.dataset.cells import natural
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.identity.settings import effective_settings
from sitegen.records import Failure, Record, Result
from sitegen.report import plural, some


def find_faults(old: Dataset, new: Dataset, comparison: Comparison, *, allow_missing: bool) -> Iterator[str]:
    """Yield a phrase for each reason why NEW may be worse than OLD."""
    counts = comparison.summary
    for status in ("slower", "newly_failing"):
        if counts[status]:
            yield f"{counts[status]} {status.replace('_', ' ')}"
    fallen = _fallen_to_cpu(comparison.changes)
    if fallen:
        yield f"{plural(len(fallen), 'cell')} ran on the CPU and no longer on a GPU"
    if unread := _newly_unread(old, new, comparison.new):
        yield f"a result could not be read in {some(unread, 3)}"
    if covered := _covered_failures(comparison):
        yield f"a run failed in {some(covered, 3)}, and may be the latest repeat of a cell"
    if unordered := _unordered_nights(old, new):
        yield f"nothing shows which of {some(unordered, 3)} is the newest (name them with the year first)"
    missing = counts["removed"] - sum(change.status == "removed" for change in fallen)
    if missing and not allow_missing:
        advice = "" if unread else " (--allow-missing passes those)"
        yield f"{plural(missing, 'cell')} of OLD with no result in NEW{advice}"


def _fallen_to_cpu(changes: Sequence[Change]) -> list[Change]:
    """Return the cells of OLD whose test now ran on the CPU, which names it another backend."""
    added = [(change.row.model, change.test, change.new) for change in changes if change.new and not change.old]
    without_gpu = {(model, test) for model, test, new in added if new.setup.found_no_gpu}
    # A build without GPU support gives no warning, but its log has the name that the GPU's had.
    on_cpu = {(model, test, log_name_of(new)[1]) for model, test, new in added if new.backend.name == "CPU"}
    unrepeated = (change for change in changes if change.old and (change.status == "removed" or _is_same_log(change)))
    return [
        change
        for change in unrepeated
        if (change.row.model, change.test) in without_gpu
        or (
            change.old
            and change.old.backend.name != "CPU"
            and (change.row.model, change.test, log_name_of(change.old)[1]) in on_cpu
        )
    ]


def _is_same_log(change: Change) -> bool:
    """Say whether a cell was compared with itself."""
    old, new = change.old, change.new
    return bool(old and new and (old.origin.file, old.tps) == (new.origin.file, new.tps))


def _newly_unread(old: Dataset, new: Dataset, compared: Sequence[Sheet]) -> list[str]:
    """Return the files of NEW that lost a result, unless OLD's did too or a later campaign has replaced them."""
    known = {(skipped.file, skipped.reason) for skipped in old.records.skipped}
    replaced = _files(new.sheets) - _files(compared)
    lost = [skipped for skipped in new.records.skipped if skipped.lost and (skipped.file, skipped.reason) not in known]
    return sorted({skipped.file for skipped in lost if (skipped.source, skipped.file) not in replaced})


def _unordered_nights(old: Dataset, new: Dataset) -> list[str]:
    """Return a machine's new campaigns, where there are several and their order is not known."""
    known = {file for _, file in _files(old.sheets)}
    for machine in new.machines:
        if not machine.is_ordered:
            added = [sheet for sheet in machine.sheets if known.isdisjoint(file for _, file in _files([sheet]))]
            if len(names := [sheet.campaign for sheet in added if sheet.campaign]) > 1:
                return names
    return []


def _covered_failures(comparison: Comparison) -> list[str]:
    """Return the files with a new failure that marks no cell, because an earlier run has filled them all."""
    known = {(log_name_of(failure), failure.kind) for sheet in comparison.old for failure in sheet.failures}
    compared = [change.new for change in comparison.changes if change.old and change.new]
    files = set()
    for sheet in comparison.new:
        for failure in set(sheet.failures) - sheet.placed_failures:
            is_new = (log_name_of(failure), failure.kind) not in known
            if is_new and any(_stands_in(result, failure) for result in compared):
                files.add(failure.origin.file)
    return sorted(files)


def _stands_in(result: Result, failure: Failure) -> bool:
    """Say whether the failed run may have been a later attempt at this result."""
    settings = effective_settings(result.setup)
    facts = [
        *((value, settings.get(key, value)) for key, value in failure.setup.settings),
        (failure.origin.tool, result.origin.tool),
        (failure.model.name, result.model.name),
        (backend_family(failure), backend_family(result)),
        (failure.origin.machine, result.origin.machine),
        (failure.origin.campaign, result.origin.campaign),
        (failure.depth, result.test.depth),
    ]
    if any(failed is not None and failed != measured for failed, measured in facts):
        return False
    if failure.planned and result.test not in failure.planned:
        return False
    if _folder(failure) == _folder(result):
        return _position(result) < _position(failure)
    return failure.model.name is not None  # nothing says which folder is the later one


def _folder(record: Record) -> tuple[str, str]:
    return record.origin.source, record.origin.folder


def _position(record: Record) -> tuple[str, int]:
    """Return what orders the runs of one folder, oldest first."""
    return natural(record.origin.file), record.origin.run_line


def _files(sheets: Sequence[Sheet]) -> set[tuple[str, str]]:
    return {(record.origin.source, record.origin.file) for sheet in sheets for record in sheet.records}
