"""The grid as tables of plain text, for Markdown and for readers without JavaScript."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitegen.dataset.cells import Cell, RowKey
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.records import FAILURE_KINDS, Failure, Test


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


class TextSection(NamedTuple):
    title: str
    tables: list[TextTable]


def text_sections(dataset: Dataset) -> Iterator[TextSection]:
    for machine in dataset.machines:
        for sheet in reversed(machine.sheets):
            title = " · ".join(filter(None, (sheet.machine, sheet.campaign)))
            yield TextSection(title, _speed_tables(sheet) + _failure_tables(sheet.failures))


def format_speed(tps: float, stddev: float | None) -> str:
    """A deviation of zero mostly means one repetition, so it is not shown as one."""
    return f"{tps:.2f} ± {stddev:.2f}" if stddev and stddev >= 0.005 else f"{tps:.2f}"


def row_label(row: RowKey) -> str:
    return f"{row.model} ({detail})" if (detail := row.detail) else row.model


def _speed_tables(sheet: Sheet) -> list[TextTable]:
    texts: dict[Test, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for row in sorted(sheet.rows.keys() | sheet.gaps.keys(), key=lambda row: row.order):
        label = row_label(row)
        for (backend, test), cell in sheet.rows.get(row, {}).items():
            texts[test][label][backend] = _cell_text(cell)
        for (backend, test), gap in sheet.gaps.get(row, {}).items():
            texts[test][label][backend] = "cut off" if gap.kind == "incomplete" else f"failed: {gap.kind}"
    tables = []
    for test in sorted(texts, key=lambda test: test.order):
        backends = sorted({backend for cells in texts[test].values() for backend in cells})
        rows = [[label, *(cells.get(name, "–") for name in backends)] for label, cells in texts[test].items()]
        tables.append(TextTable(f"{test.label}, tokens per second", ["Model", *backends], rows))
    return tables


def _cell_text(cell: Cell) -> str:
    latest = format_speed(cell[-1].tps, cell[-1].stddev)
    if len(cell) == 1:
        return latest
    return f"{latest} (earlier: {'; '.join(format_speed(result.tps, result.stddev) for result in cell[:-1])})"


def _failure_tables(failures: list[Failure]) -> list[TextTable]:
    rows = [
        [
            failure.model.name or "–",
            failure.backend.name or "–",
            "–" if failure.depth is None else str(failure.depth),
            FAILURE_KINDS[failure.kind],
            failure.message,
            failure.origin.file,
        ]
        for failure in failures
    ]
    return [TextTable("Failed runs", ["Model", "Backend", "Depth", "Cause", "Message", "File"], rows)] if rows else []
