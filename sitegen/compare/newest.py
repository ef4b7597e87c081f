"""Which runs of each side are compared.

Logs pile up, so NEW may hold the baseline's own runs, and earlier nights too. Those prove nothing about the newest.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from sitegen.compare.nights import of_earlier_nights
from sitegen.dataset.arrange import arrange
from sitegen.dataset.cells import column_of, row_of
from sitegen.dataset.clean.restated import without_restated
from sitegen.dataset.labels.path_words import date_in
from sitegen.dataset.sheets import Dataset, MachineRuns, Sheet
from sitegen.identity.files import base_name
from sitegen.identity.runs import chosen_setup
from sitegen.records import LLAMA_BENCH, Record, Result, distinct
from sitegen.sources.markers import is_source_code


def baseline_sheets(old: Dataset, new: Dataset) -> list[Sheet]:
    """Return each cell's newest outcome in OLD.

    A stored dataset has the names that its release inferred, so a run that NEW holds too is taken as NEW reads it.
    What that release read from source code, or from a folder that is now passed over, was never a run.
    """
    machines = old.machines
    if is_stored(old):
        twins = defaultdict(list)
        for record in new.records.results_and_failures:
            twins[_fingerprint(record)].append(record)
        foreign = tuple(new.records.foreign_folders)
        stored: list[Record] = [*without_restated(old.records.results, ()), *old.records.failures]
        stored = [record for record in stored if not record.origin.file.startswith(foreign)]
        stored = [
            record for record in stored if not is_source_code(record.origin.file) or _fingerprint(record) in twins
        ]
        records = [_as_read_now(record, twins.get(_fingerprint(record), [])) for record in stored]
        order = new.order if any(_fingerprint(record) in twins for record in stored) else old.order
        machines = arrange(list(dict.fromkeys(records)), order)
    return [machine.current for machine in machines]


def _as_read_now(stored: Record, twins: list[Record]) -> Record:
    """A job keeps the name of its model, which NEW gives to the file that replaced it."""
    fitting = twins if len(twins) == 1 else [twin for twin in twins if twin.line == stored.line]
    if not fitting:
        return stored
    return fitting[0]._replace(model=stored.model) if fitting[0].origin.job else fitting[0]


def is_stored(dataset: Dataset) -> bool:
    return any(source.rules.stored_in for source in dataset.records.sources)


def newest_sheets(old: Dataset, new: Dataset) -> list[Sheet]:
    """Return each cell's newest outcome in NEW, less what the newest runs should have repeated and did not."""
    known = {_fingerprint(record) for record in old.records.results_and_failures}
    known |= {(origin.file, origin.run_line) for origin in distinct(old.records.results, "origin")}
    added = {record for record in new.records.results_and_failures if _fingerprint(record) not in known}
    earlier = of_earlier_nights(old, new, added)
    computers = defaultdict(list)  # A night's folder may have been taken for an experiment.
    for sheet in new.sheets:
        computers[sheet.tool, sheet.machine].append(sheet)
    repeated = {key for key, of_computer in computers.items() if _repeats_known_run(of_computer, added)}
    sheets = []
    for machine in new.machines:
        campaigns, is_repeated = _replaced_campaigns(machine, added), (machine.tool, machine.name) in repeated
        behind = {
            record
            for record in machine.current.records
            if record.origin.campaign in campaigns or record in earlier or (is_repeated and record not in added)
        }
        sheets.append(_without(machine.current, behind) if behind else machine.current)
    return [sheet for sheet in sheets if sheet.records]


def _fingerprint(record: Record) -> Hashable:
    """Return what no release reads differently: the file, and the speed or where a failed run begins.

    What test another tool's row stands for is a matter of reading, so its line is taken.
    """
    origin = record.origin
    if not isinstance(record, Result):
        return origin.file, origin.run_line
    return origin.file, record.test if origin.tool == LLAMA_BENCH else record.line, record.tps, record.time


def _replaced_campaigns(machine: MachineRuns, added: set[Record]) -> set[str | None]:
    """Return the campaigns before the newest, if that one holds new runs.

    Backends may each have builds of their own, and a night's files may have two dates. So a campaign that is inferred
    from those is replaced only by one that ran some of its cells.
    """
    *earlier, newest = [sheet for sheet in machine.sheets if sheet.position is not None] or machine.sheets[-1:]
    if added.isdisjoint(newest.records):
        return set()
    replaced, later_cells = set(), _cells(newest.results)
    for sheet in reversed(earlier):
        cells = _cells(sheet.results)
        is_whole_round = not sheet.is_inferred("campaign") or date_in(sheet.records[0].origin.folder)
        if is_whole_round or cells & later_cells:
            replaced.add(sheet.campaign)
        later_cells |= cells
    return replaced


def _repeats_known_run(sheets: list[Sheet], added: set[Record]) -> bool:
    """Say whether a new run stands beside the baseline's own in some cell, so that logs pile up."""
    failed = {failure.origin for sheet in sheets for failure in sheet.failures}
    results = [result for sheet in sheets for result in sheet.results if result.origin not in failed]
    new_cells = _cells(result for result in results if result in added)
    known = [result for result in results if result not in added]
    files = {result.origin.file for result in known}
    copied_names = {base_name(result.origin.file) for result in results if result.origin.file not in files}
    return not (new_cells.isdisjoint(_cells(known)) and copied_names.isdisjoint(map(base_name, files)))


def _cells(results: Iterable[Result]) -> set[Hashable]:
    return {(row_of(result), column_of(result.backend), result.test, chosen_setup(result.setup)) for result in results}


def _without(sheet: Sheet, records: set[Record]) -> Sheet:
    results = [result for result in sheet.results if result not in records]
    return replace(sheet, results=results, failures=[failure for failure in sheet.failures if failure not in records])
