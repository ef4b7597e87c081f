"""Records that would share a cell although no recorded setting tells them apart."""

from collections.abc import Iterable

from sitegen.dataset.cells import crowded_cells
from sitegen.dataset.sheets import Sheet
from sitegen.dataset.sweeps import rivals, split_sweeps
from sitegen.records import Record

Collision = list[Record]  # one record for each file and build


def find_collisions(sheet: Sheet) -> list[Collision]:
    """The cells of one run collide with the same runs, so each set of them is listed once."""
    groups: list[Iterable[Record]] = [[*failed, *found] for failed, found in rivals(sheet.unsplit, sheet.failures)]
    if crowded_cells(sheet.unsplit):
        groups += crowded_cells(split_sweeps([sheet.unsplit], ())[0])
    distinct = ({(record.origin.file_key, record.setup.build.short): record for record in group} for group in groups)
    return list({frozenset(own): list(own.values()) for own in distinct if len(own) > 1}.values())
