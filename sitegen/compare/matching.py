"""What two sides of a comparison mean by the same thing, where their names and their failures do not say."""

from collections import defaultdict

from sitegen.dataset.cells import RowKey, Rows
from sitegen.dataset.sheets import Sheet
from sitegen.records import NO_BUILD, Result

_NO_END_MARK = ("jsonl", "csv", "sql")


def with_names_of(rows: Rows, other: Rows) -> Rows:
    """Rename rows that the other side has under another name.

    A model goes by its cell in Markdown and by its file in JSON, and gains its size when another model's name clashes.
    """
    ours, theirs = _unmatched(rows, other), _unmatched(other, rows)
    names = {}
    for (cell, *rest), own in ours.items():
        found = theirs.get((cell, *rest), [])
        if cell and len(own) == len(found) == 1:
            shorter, longer = sorted((own[0].model, found[0].model), key=len)
            if longer.startswith((f"{shorter} (", str(cell))) or shorter.startswith(str(cell)):
                names[own[0]] = found[0]
    return {names.get(row, row): cells for row, cells in rows.items()}


def _unmatched(rows: Rows, other: Rows) -> dict[tuple[object, ...], list[RowKey]]:
    found: dict[tuple[object, ...], list[RowKey]] = defaultdict(list)
    for row in (row for row in rows if row not in other):
        model = next(iter(rows[row].values()))[0].model
        found[model.type, model.params_b, model.size_gib, row.badges].append(row)
    return found


def broken_files(sheet: Sheet, other: Sheet) -> dict[str, str]:
    """The files of `sheet` that ended badly where their namesakes in `other` did not, each with a failure kind.

    A run that died early may not name its model as its results did. A killed one leaves an empty file or, in a format
    with no end mark, just the first few records. Their file names still match.
    """
    known = {(failure.origin.file, failure.model.name, failure.message) for failure in other.failures}
    ours, theirs = _by_file(sheet), _by_file(other)
    broken = dict.fromkeys(sheet.unread_files - ours.keys(), "incomplete")
    for file, results in ours.items():
        whole, last = theirs.get(file, []), results[-1]
        has_no_end = last.format in _NO_END_MARK or last.setup.build == NO_BUILD
        if has_no_end and len(results) < len(whole) and all(map(_is_same_test, results, whole)):
            broken[file] = "incomplete"
    return broken | {
        f.origin.file: f.kind for f in sheet.failures if (f.origin.file, f.model.name, f.message) not in known
    }


def _by_file(sheet: Sheet) -> dict[str, list[Result]]:
    files = defaultdict(list)
    for result in sheet.results:
        files[result.origin.file].append(result)
    return files


def _is_same_test(one: Result, other: Result) -> bool:
    return one.test == other.test and one.model.name == other.model.name
