"""Records that would share a cell although no recorded setting tells them apart."""

from collections import defaultdict
from collections.abc import Iterable

from sitegen.dataset.cells import Cell, crowded_cells
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import rivals, split_sweeps
from sitegen.identity.runs import chosen_setup
from sitegen.records import Record

Collision = list[Record]  # one record for each file and build


def find_collisions(sheet: Sheet) -> list[Collision]:
    """The cells of one run collide with the same runs, so each set of them is listed once."""
    groups: list[Iterable[Record]] = [[*failed, *found] for failed, found in rivals(sheet.unsplit, sheet.failures)]
    if crowded := crowded_cells(sheet.unsplit):
        groups += crowded_cells(split_sweeps([sheet.unsplit], ())[0])
        groups += [group for cell in crowded for group in _alike_but_for_defaults(cell)]
    distinct = ({(record.origin.file_key, record.setup.build.short): record for record in group} for group in groups)
    return list({frozenset(own): list(own.values()) for own in distinct if len(own) > 1}.values())


def _alike_but_for_defaults(cell: Cell) -> list[list[Record]]:
    """A default that changed from one build to the next is nobody's sweep."""
    if len({result.setup.build for result in cell}) < 2:
        return []
    groups: dict[object, list[Record]] = defaultdict(list)
    for result in cell:
        groups[chosen_setup(result.setup)].append(result)
    return [own for own in groups.values() if len({record.setup.build.short for record in own}) > 1]
