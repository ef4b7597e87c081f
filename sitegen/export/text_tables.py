"""The grid as tables of plain text, for Markdown and for readers without JavaScript."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitegen.dataset.cells import Cell, column_of, fastest, is_range
from sitegen.dataset.parts import names_tools
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.export.wording import fixed, format_speed, row_label
from sitegen.records import FAILURE_KINDS, Failure, Test


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


class TextSection(NamedTuple):
    title: str
    tables: list[TextTable]
    machine: int | None = None  # its position in the dataset


def text_sections(dataset: Dataset) -> Iterator[TextSection]:
    has_tools = names_tools(dataset)
    for number, machine in enumerate(dataset.machines):
        tool = machine.tool if has_tools else None
        for sheet in [*filter(None, [machine.latest]), *reversed(machine.sheets)]:
            title = " · ".join(filter(None, (tool, sheet.experiment, sheet.machine, sheet.campaign)))
            yield TextSection(title, _speed_tables(sheet) + _failure_tables(sheet.failures), number)


def _speed_tables(sheet: Sheet) -> list[TextTable]:
    texts: dict[Test, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    labels = {column: column.label for column in sheet.columns}
    for row in sorted(sheet.rows.keys() | sheet.gaps.keys(), key=lambda row: row.order):
        label = row_label(row)
        for (column, test), cell in sheet.rows.get(row, {}).items():
            texts[test][label][labels[column]] = _cell_text(cell)
        for (column, test), gap in sheet.gaps.get(row, {}).items():
            texts[test][label][column.label] = (
                "cut off" if gap.kind == "incomplete" else f"failed: {FAILURE_KINDS[gap.kind]}"
            )
    tables = []
    for test in sorted(texts, key=lambda test: test.order):
        backends = sorted({backend for cells in texts[test].values() for backend in cells})
        rows = [[label, *(cells.get(name, "no result") for name in backends)] for label, cells in texts[test].items()]
        total = f", total of {test.concurrency} at once" if test.concurrency > 1 else ""
        tables.append(TextTable(f"{test.label}, tokens per second{total}", ["Model", *backends], rows))
    return tables


def _cell_text(cell: Cell) -> str:
    """Runs that disagree are listed by where they were saved."""
    best = fastest(cell)
    text = format_speed(best.tps, best.stddev)
    if len(cell) > 1 and is_range(cell):
        runs = (f"{fixed(result.tps)} in {result.origin.file}" for result in cell)
        text = f"{fixed(min(result.tps for result in cell))} to {fixed(best.tps)} ({'; '.join(runs)})"
    elif len(cell) > 1:
        others = (format_speed(result.tps, result.stddev) for result in cell if result is not best)
        text += f" (repeats: {'; '.join(others)})"
    return f"{text} ! {best.setup.warnings[0]}" if best.setup.warnings else text


def _failure_tables(failures: list[Failure]) -> list[TextTable]:
    rows = [
        [
            failure.model.name or "–",
            column_of(failure.backend).label if failure.backend.name else "–",
            "–" if failure.depth is None else str(failure.depth),
            FAILURE_KINDS[failure.kind],
            failure.message,
            failure.origin.file,
        ]
        for failure in failures
    ]
    return [TextTable("Failed runs", ["Model", "Backend", "Depth", "Cause", "Message", "File"], rows)] if rows else []
