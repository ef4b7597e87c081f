"""How the runs were grouped and what could not be told apart, as comments that can stand in `sitegen.toml`."""

from collections.abc import Iterator

from sitegen.check.suggestions import suggested_lines
from sitegen.dataset.cells import Cell, column_of, crowded_cells, fastest, is_range
from sitegen.dataset.labels.series import label_of
from sitegen.dataset.sheets import Dataset
from sitegen.export.wording import reading_speed
from sitegen.identity.hardware import states_hardware
from sitegen.records import Record
from sitegen.report import plural
from sitegen.sources.project import Project

_MOST_RANGES = 5


def describe_grouping(project: Project, dataset: Dataset) -> list[str]:
    """Return lines that are valid TOML as they stand."""
    records: list[Record] = [*dataset.records.results, *dataset.records.failures]
    if not records:
        return []
    comments = [*_facts(dataset, records), *_ranges(dataset)]
    lines = [*(f"# {comment}" for comment in comments), *suggested_lines(project, dataset, records)]
    return [" ".join(line.splitlines()) for line in lines]


def _facts(dataset: Dataset, records: list[Record]) -> Iterator[str]:
    counts = [
        plural(len({label_of(record, label) for record in records}), label)
        for label in ("experiment", "machine", "campaign")
    ]
    if variants := {record.backend.variant for record in records} - {None}:
        counts.append(plural(len(variants), "variant"))
    yield f"Grouped as {', '.join(counts)}."
    if not any(record.origin.machine for record in records):
        files = {record.origin.file_key for record in records}
        stating = {record.origin.file_key for record in records if states_hardware(record)}
        share = f"{len(stating):,} of {plural(len(files), 'file')}"
        yield f"No run shows a second machine. The hardware is stated in {share}."
    for backend in sorted({record.backend.name or "" for record in records if "backend" in record.inferred}):
        yield f"Vulkan runs that name no device are taken for {backend}, the only one that their machine's logs name."
    if dataset.copies:
        yield f"Counted once: {plural(dataset.copies, 'result')} that stood in a second place too."


def _ranges(dataset: Dataset) -> Iterator[str]:
    """List the widest ranges, each pair of files once."""
    cells = [cell for sheet in dataset.sheets for cell in crowded_cells(sheet.rows) if is_range(cell)]
    if not cells:
        return
    yield f"In {plural(len(cells), 'cell')}, runs differ by over 10% and show as a range:"
    by_files: dict[object, Cell] = {}
    for cell in sorted(cells, key=lambda cell: min(result.tps for result in cell) / fastest(cell).tps):
        by_files.setdefault(frozenset(result.origin.file for result in cell), cell)
    for cell in list(by_files.values())[:_MOST_RANGES]:
        low, high = min(cell, key=lambda result: result.tps), fastest(cell)
        ends = (f"{reading_speed(result.tps)} in {result.origin.file}:{result.line}" for result in (low, high))
        yield f"  {high.model.name}, {column_of(high.backend).label}, {high.test.label}: {' to '.join(ends)}"
