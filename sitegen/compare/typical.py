"""The typical change of each backend and test, which the Changes view leads with too."""

from collections.abc import Iterable

import pandas as pd

from sitegen.compare.changes import Change
from sitegen.dataset.cells import natural

COUNTED = ("faster", "slower", "unchanged")


def typical_changes(changes: Iterable[Change]) -> list[tuple[str, str, float, list[int]]]:
    """Return each backend and test that both sides measured, its median change in percent, and its counts by status."""
    measured = [change for change in changes if change.percent is not None]
    measured.sort(key=lambda change: (change.origin.tool, natural(change.column.label), change.test.order))
    cells = pd.DataFrame(
        [(change.column.label, change.test_label, change.percent, change.status) for change in measured],
        columns=["backend", "test", "percent", "status"],
    )
    flags = cells.assign(**{status: cells["status"] == status for status in COUNTED})
    table = flags.groupby(["backend", "test"], sort=False).agg({"percent": "median"} | dict.fromkeys(COUNTED, "sum"))
    rows = table.reset_index().to_numpy().tolist()
    return [(backend, test, median, counts) for backend, test, median, *counts in rows]
