"""How the runs were grouped and what could not be told apart, as comments that can stand in `sitegen.toml`."""

from collections.abc import Iterator

from sitegen.check.suggestions import suggested_lines
from sitegen.dataset.cells import Cell, column_of, crowded_cells, fastest, is_range
from sitegen.dataset.labels.series import label_of
from sitegen.dataset.sheets import Dataset
from sitegen.export.wording import reading_speed
from sitegen.findings.contests import grouped
from sitegen.identity.hardware import states_hardware
from sitegen.records import Record
from sitegen.report import plural, some
from sitegen.sources.project import Project

_MOST_RANGES = 5
_MOST_NAMES = 12
_INFERRED = {
    "experiment": "Experiments, named for their folders",
    "machine": "Machines, named for the hardware that their files show, or for where those lie",
    "variant": "Variants, taken from the names or headings of runs that would share a cell",
}


def describe_grouping(project: Project, dataset: Dataset, *, is_verbose: bool = False) -> list[str]:
    """Return lines that are valid TOML as they stand."""
    records = dataset.records.results_and_failures
    comments = [*_facts(dataset, records), *_ranges(dataset, _MOST_RANGES if is_verbose else 1)] if records else []
    if is_verbose:
        comments += [*_inferred_names(dataset, records), *_added_fields(dataset)]
    lines = [*(f"# {comment}" for comment in comments), *suggested_lines(project, dataset, is_verbose=is_verbose)]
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


def _ranges(dataset: Dataset, most: int) -> Iterator[str]:
    """List the widest ranges, each pair of files once."""
    cells = [cell for sheet in dataset.sheets for cell in crowded_cells(sheet.rows) if is_range(cell)]
    if not cells:
        return
    yield f"In {plural(len(cells), 'cell')}, runs differ by over 10% and show as a range. The widest:"
    by_files: dict[object, Cell] = {}
    for cell in sorted(cells, key=lambda cell: min(result.tps for result in cell) / fastest(cell).tps):
        by_files.setdefault(frozenset(result.origin.file for result in cell), cell)
    for cell in list(by_files.values())[:most]:
        low, high = min(cell, key=lambda result: result.tps), fastest(cell)
        ends = (f"{reading_speed(result.tps)} in {result.origin.file}:{result.line}" for result in (low, high))
        yield f"  {high.model.name}, {column_of(high.backend).label}, {high.test.label}: {' to '.join(ends)}"


def _inferred_names(dataset: Dataset, records: list[Record]) -> Iterator[str]:
    """`[rename]` takes these names."""
    for label, heading in _INFERRED.items():
        if names := sorted({label_of(record, label) or "" for record in records if label in record.inferred} - {""}):
            yield f"{heading}: {some(map(repr, names), _MOST_NAMES)}."
    if offered := sorted({word for words in dataset.doubts.suggestions.values() for word in words}):
        yield f"Words that tell runs apart, but may be no variants: {some(map(repr, offered), _MOST_NAMES)}."
    for was, name in sorted(dataset.doubts.models.items()):
        yield f"{was!r} is taken for {name!r}, since their type and size agree."


def _added_fields(dataset: Dataset) -> Iterator[str]:
    for (kind, reason), fields in grouped(dataset.doubts.fields, lambda field: (field.kind, field.reason)).items():
        outcome = f"left out ({reason})" if reason else f"taken for a {kind}"
        yield f"Added fields that are {outcome}: {', '.join(dict.fromkeys(repr(field.name) for field in fields))}."
