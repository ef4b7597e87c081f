"""Which rows of two sides are of the same model, whatever their names say."""

from collections import defaultdict

from sitegen.dataset.cells import RowKey, Rows
from sitegen.identity.models import architecture, is_same_model, with_size
from sitegen.records import Model


def matched(old: Rows, new: Rows) -> tuple[Rows, Rows]:
    """Give one model one name on both sides, and two models two.

    A model goes by its cell in Markdown and by its file in JSON, and gains its size when another model's name clashes.
    """
    before, after = _models(old), _models(new)
    clashes = {row for row in before.keys() & after.keys() if not is_same_model(before[row], after[row])}
    names = [{row: row._replace(model=with_size(side[row])) for row in clashes} for side in (before, after)]
    unmatched: dict[tuple[object, ...], tuple[list[RowKey], list[RowKey]]] = defaultdict(lambda: ([], []))
    for index, (side, other) in enumerate(((before, after), (after, before))):
        for row in (row for row in side if row not in other and side[row].type):
            unmatched[architecture(side[row].type), side[row].params_b, row.badges][index].append(row)
    for ours, theirs in unmatched.values():
        pairs = [(a, b) for a in ours for b in theirs if is_same_model(before[a], after[b])]
        names[0] |= {a: b for a, b in pairs if sum(a == c or b == d for c, d in pairs) == 1}
    first, second = (
        {own.get(row, row): cells for row, cells in rows.items()} for own, rows in zip(names, (old, new), strict=True)
    )
    return _with_variants_of(first, second), _with_variants_of(second, first)


def _with_variants_of(rows: Rows, other: Rows) -> Rows:
    """A variant is inferred only where files collide. A file that stands alone on one side has its namesake's."""
    results = (result for cells in other.values() for cell in cells.values() for result in cell)
    variants = {r.origin.file: r.backend.variant or "" for r in results if "variant" in r.inferred}
    if not variants or any(column.variant for cells in rows.values() for column, _ in cells):
        return rows
    moved: Rows = {row: {} for row in rows}
    for row, cells in rows.items():
        for (column, test), cell in cells.items():
            for result in cell:
                key = column._replace(variant=variants.get(result.origin.file, "")), test
                moved[row].setdefault(key, []).append(result)
    return moved


def _models(rows: Rows) -> dict[RowKey, Model]:
    return {row: next(iter(cells.values()))[0].model for row, cells in rows.items()}
