"""Cells of a table that stand for the cell above, or for nothing."""

import re

from sitegen.ingest.formats.headings import Columns

DITTO = re.compile(r"""["”“″〃„]{1,2}|''|-[/"|]{1,2}-|\^+|↑|ditto|idem|same(?: as above)?|\.\.\.|…""", re.IGNORECASE)
NOT_RUN = frozenset({"", "-", "--", "–", "—", "n/a", "na"})


def fill_dittos(line: str, above: str, columns: Columns) -> str:
    """A ditto mark stands for the cell above it. So does blank hardware, or any blank in a row that omits its model."""
    mark = "|" if "|" in above else "\t"
    cells, upper = line.split(mark), above.split(mark)
    first = 0 if mark == "\t" or not above.startswith("|") else 1
    if mark == "\t":  # blank cells at its start went with the indentation
        cells[:0] = [""] * (len(upper) - len(cells))
    if len(cells) != len(upper) or len(cells) - first < len(columns):
        return line
    places = {name: at for at, name in enumerate(columns, first)}
    is_same_model = _omits_model(cells, upper, places.get("model", first), places.get("size"))
    blanks = {"", cells[places.get("model", first)].strip()} & NOT_RUN
    for name, at in places.items():
        text = cells[at].strip()
        may_be_blank = at <= places["test"] and (is_same_model or name in ("backend", "gpu", "cpu"))
        if ((may_be_blank and text in blanks) or DITTO.fullmatch(text)) and not name.startswith("t/s"):
            cells[at] = upper[at]
    return mark.join(cells)


def _omits_model(cells: list[str], upper: list[str], model_at: int, size_at: int | None) -> bool:
    model = cells[model_at].strip()
    is_abridged = model == upper[model_at].strip() and size_at is not None and not cells[size_at].strip()
    return model in NOT_RUN or DITTO.fullmatch(model) is not None or is_abridged
