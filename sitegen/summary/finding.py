"""A table of best speeds in one sentence. It gives figures and names no winner: only the page's ranking does that."""

from sitegen.dataset.cells import column_of
from sitegen.export.wording import fixed, reading_speed, test_words
from sitegen.report import plural
from sitegen.summary.bests import Best, Ratio
from sitegen.summary.tables import KINDS, BestTable, SummaryRow

_VERBS = {"pp": "reads prompts", "tg": "generates"}


def finding(table: BestTable) -> str:
    """Return the range of the ratios to a baseline, else that of the best speeds, else the speeds of the one model."""
    if gains := _gains(table):
        return gains
    kind, rows = comparable_rows(table)
    if len(rows) > 1:
        return _range(table, kind, rows)
    row = (rows or table.rows)[0]
    speeds = (f"{_VERBS[kind]} at {_speed(best, test_words(best.result.test))}" for kind, best in row.bests.items())
    subject = f"{table.title} on {row.name}" if table.subject == "Machine" else _name(row)
    return f"At its best, {subject} {' and '.join(speeds)}."


def comparable_rows(table: BestTable) -> tuple[str, list[SummaryRow]]:
    """Return the kind of test to lead with, and the rows that ran its usual test on known hardware, fastest first."""
    kind = "tg" if table.usual_test("tg") else "pp"
    usual = table.usual_test(kind)
    alike = [row for row in table.rows if kind in row.bests and row.bests[kind].result.test == usual]
    known = [row for row in alike if not row.bests[kind].result.origin.is_hardware_unknown]
    return kind, sorted(known, key=lambda row: -row.bests[kind].result.tps)


def _range(table: BestTable, kind: str, fastest_first: list[SummaryRow]) -> str:
    slowest, fastest = fastest_first[-1], fastest_first[0]
    lines = [row.bests[kind].line for row in fastest_first]
    if table.subject == "Machine":
        subject = f"{table.title} on {plural(len({line.machine for line in lines}), 'machine')}"
    else:
        models = {line.model for line in lines}
        subject = plural(len(models), "model") if len(models) > 1 else "one model"
    low, high = (_speed(row.bests[kind], _name(row)) for row in (slowest, fastest))
    test = test_words(fastest.bests[kind].result.test)
    return f"The best {KINDS[kind].lower()} speeds ({test}) of {subject} range from {low} to {high}."


def _gains(table: BestTable) -> str | None:
    """Each model and depth counts with its fastest run that has a baseline run with the same settings."""
    ratios = {
        kind: [best.like_for_like for row in table.rows for best in row.by_depth[kind] if best.like_for_like]
        for kind in KINDS
    }
    paired = [ratio.result for of_kind in ratios.values() for ratio in of_kind]
    columns = {column_of(result.backend) for result in paired}
    if len(columns) != 1 or any(row.machine for row in table.rows):
        return None
    (column,) = columns
    spans = [f"{_VERBS[kind]} {_span(of_kind)}" for kind, of_kind in ratios.items() if of_kind]
    depths = sorted({result.test.depth for result in paired})
    where = f"depths {depths[0]:,} to {depths[-1]:,}" if len(depths) > 1 else f"depth {depths[0]:,}"
    return (
        f"In its best runs with the same settings, {column.variant or column.label} {' and '.join(spans)} "
        f"as fast as {table.baseline}, at {where}."
    )


def _span(ratios: list[Ratio]) -> str:
    values = [ratio.value for ratio in ratios]
    return " to ".join(dict.fromkeys(f"{fixed(value)}×" for value in (min(values), max(values))))


def _name(row: SummaryRow) -> str:
    return f"{row.name} on {row.machine}" if row.machine else row.name


def _speed(best: Best, remark: str) -> str:
    remarks = filter(None, (remark, best.doubt))
    return f"{reading_speed(best.result.tps)} t/s ({'; '.join(remarks)})"
