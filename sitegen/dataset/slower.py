"""Speeds that no longer hold: the same setup was run again later, and was much slower."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sitegen.dataset.cells import REPEAT_TOLERANCE, Cell, fastest
from sitegen.dataset.gpus import gpu_count
from sitegen.dataset.sheets import Sheet
from sitegen.identity.runs import chosen_setup
from sitegen.identity.settings import upstream_number
from sitegen.records import Result


class _Measured(NamedTuple):
    cell: Cell
    sheet: Sheet


def slower_since(sheets: Sequence[Sheet]) -> dict[Result, Result]:
    """Map the fastest run of a cell to the newest run of its setup, where that is over 10% slower."""
    machines = defaultdict(list)
    for sheet in sheets:
        machines[sheet.tool, sheet.machine].append(sheet)
    slower: dict[Result, Result] = {}
    for alike in (alike for of_machine in machines.values() for alike in _measured_again(of_machine)):
        if newest := _newest(alike):
            older = (fastest(cell) for cell, _ in alike if cell[-1] is not newest)
            slower |= {result: newest for result in older if newest.tps < (1 - REPEAT_TOLERANCE) * result.tps}
    return slower


def _measured_again(sheets: list[Sheet]) -> list[list[_Measured]]:
    """Return the cells of one machine that differ only in their campaign, their experiment or their build."""
    setups: dict[Hashable, list[_Measured]] = defaultdict(list)
    for sheet in sheets:
        for row, cells in sheet.rows.items():
            if len(sheets) > 1 or "build" in dict(row.sweep):
                for key, cell in cells.items():
                    result = cell[-1]
                    asked = row.model, row.badges, key, chosen_setup(result.setup), gpu_count(result)
                    if not result.origin.is_submitted:  # Another reader's run is no later run of the same computer.
                        setups[asked].append(_Measured(cell, sheet))
    return [alike for alike in setups.values() if len(alike) > 1]


def _newest(alike: list[_Measured]) -> Result | None:
    """Go by the order of one experiment's campaigns, else by times, else by build numbers."""
    placed = [measured for measured in alike if measured.sheet.position is not None]
    if len({sheet.position for _, sheet in placed}) > 1:
        alike = placed  # Runs outside the campaigns have no known age.
    runs = [cell[-1] for cell, _ in alike]
    is_one_experiment = len({sheet.experiment for _, sheet in alike}) == 1
    campaigns = [sheet.position if is_one_experiment else None for _, sheet in alike]
    for ages in (campaigns, [run.time for run in runs], [upstream_number(run.setup) for run in runs]):
        known = [age for age in ages if age is not None]
        if len(known) == len(runs) and known.count(max(known)) == 1:
            return runs[known.index(max(known))]
    return None
