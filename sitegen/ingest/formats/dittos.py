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
    model, model_above = (own[places.get("model", first)].strip() for own in (cells, upper))
    is_abridged = model == model_above and "size" in places and not cells[places["size"]].strip()
    is_same_model = model in NOT_RUN or DITTO.fullmatch(model) or is_abridged
    for name, at in places.items():
        text = cells[at].strip()
        is_blank = (
            (not text or (text == model and model in NOT_RUN))
            and at <= places["test"]
            and (is_same_model or name in ("backend", "gpu", "cpu"))
        )
        if (is_blank or DITTO.fullmatch(text)) and not name.startswith("t/s"):
            cells[at] = upper[at]
    return mark.join(cells)
