"""`sitegen compare`: two datasets against each other, as Markdown for a pull request or as JSON."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sitegen.compare.changes import STATUSES, Change, biggest_first, compare_sheets, single_labels
from sitegen.compare.newest import baseline_sheets, is_stored, newest_sheets
from sitegen.compare.typical import COUNTED, typical_changes
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.errors import SitegenError
from sitegen.export.wording import fixed, format_speed, row_label
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.records import FAILURE_KINDS, Result
from sitegen.report import some

_MOST_ROWS = 30  # for each status; a comment on GitHub holds 65,536 characters
_MOST_TYPICAL = 120
_IN_COMMON = {"slower", "faster", "unchanged", "newly_failing", "fixed"}
_LISTED = ("slower", "newly_failing", "faster", "fixed", "added", "removed")


@dataclass(frozen=True)
class Comparison:
    threshold: float
    changes: list[Change]
    single_labels: list[str]  # those of which each side has only one
    old: list[Sheet]
    new: list[Sheet]

    @property
    def summary(self) -> dict[str, int]:
        return dict.fromkeys(STATUSES, 0) | Counter(change.status for change in self.changes)

    def place(self, change: Change) -> dict[str, str | None]:
        """Return a cell's experiment and machine. Each is None where the sides have only one."""
        names = {"experiment": change.origin.experiment, "machine": change.origin.machine}
        return names | dict.fromkeys(self.single_labels)


def compare_datasets(old: Dataset, new: Dataset, threshold: float) -> Comparison:
    """Compare the newest runs of each side, in all experiments, tool by tool."""
    before, after = baseline_sheets(old, new), newest_sheets(old, new)
    changes = []
    for tool in dict.fromkeys(sheet.tool for sheet in (*before, *after)):
        was, now = ([sheet for sheet in sheets if sheet.tool == tool] for sheets in (before, after))
        changes += compare_sheets(was, now, threshold, is_stored=is_stored(old) or is_stored(new))
    is_whole = sum(len(sheet.results) for sheet in after) == sum(len(m.current.results) for m in new.machines)
    if is_whole and not any(change.status in _IN_COMMON for change in changes):
        raise SitegenError(_explain_mismatch(before, after))
    return Comparison(threshold, sorted(changes, key=biggest_first), single_labels(before, after), before, after)


def _explain_mismatch(old: list[Sheet], new: list[Sheet]) -> str:
    before, after = _names(old), _names(new)
    for label in single_labels(old, new):
        del before[label], after[label]
    disjoint = [label for label in before if not before[label] & after[label]]
    differing = disjoint or [label for label in before if before[label] != after[label]]
    lines = [
        f"  {label}s: OLD has {some(sorted(before[label]), 4)}; NEW has {some(sorted(after[label]), 4)}"
        for label in differing
    ]
    advice = "Name the logs alike, or pass -c with [rename] entries that make the names match."
    if "machine" in differing:
        advice = "Compare one machine's logs at a time, or label the machines of both sides in a sitegen.toml each."
    return "\n".join(["the two sides have no measured cell in common, so nothing can be compared.", *lines, advice])


def _names(sheets: list[Sheet]) -> dict[str, set[str]]:
    tables = [table for sheet in sheets for table in (sheet.rows, sheet.gaps)]
    cells = [(row, *key) for table in tables for row in table for key in table[row]]
    return {
        "tool": {sheet.tool for sheet in sheets},
        "experiment": {sheet.experiment or "unlabelled" for sheet in sheets},
        "machine": {sheet.machine or "unlabelled" for sheet in sheets},
        "model": {row_label(row) for row, _, _ in cells},
        "backend": {column.label for _, column, _ in cells},
        "test": {test.label for _, _, test in cells},
    }


def to_json(comparison: Comparison) -> str:
    def side(result: Result | None, failure: str | None) -> dict[str, object] | None:
        if result is None:
            return {"tps": None, "stddev": None, "failure": failure, "file": None} if failure else None
        return {"tps": result.tps, "stddev": result.stddev, "failure": None, "file": result.origin.file}

    cells = [
        {
            **comparison.place(change),
            "model": change.row.model,
            "badges": change.row.badges,
            "sweep": dict(change.row.sweep),
            "backend": change.column.backend,
            "variant": change.column.variant or None,
            "test": change.test.name,
            "depth": change.test.depth,
            "tool": change.origin.tool,
            "concurrency": change.test.concurrency,
            "status": change.status,
            "percent": None if change.percent is None else round(change.percent, 2),
            "caveat": change.caveat,
            "old": side(change.old, change.old_failure),
            "new": side(change.new, change.new_failure),
            "settings_changed": {key: {"old": old, "new": new} for key, old, new in change.differences},
        }
        for change in comparison.changes
    ]
    document = {"threshold": comparison.threshold, "summary": comparison.summary, "cells": cells}
    return json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def to_markdown(comparison: Comparison) -> str:
    summary = comparison.summary
    shown = [*COUNTED, *(status for status in _LISTED if status not in COUNTED and summary[status])]
    counts = ", ".join(f"{summary[status]} {status.replace('_', ' ')}" for status in shown)
    rule = (
        f"A cell counts as changed when it moves by more than {comparison.threshold:g}% and twice its spread."
        " No spread excuses a fall of over a quarter."
    )
    parts = ["## Benchmark comparison\n", f"**{counts}.** {rule}\n"]
    differences = Counter(found for change in comparison.changes for found in change.differences)
    if differences:
        notes = (f"{key} {old} → {new} ({count} cells)" for (key, old, new), count in differences.most_common(10))
        parts.append(f"Settings differ: {markdown_text('; '.join(notes))}.\n")
    return "\n".join([*parts, *_typical_section(comparison.changes), *_cell_sections(comparison)])


def _typical_section(changes: list[Change]) -> Iterator[str]:
    if not any(change.percent for change in changes):
        return  # nothing was measured again
    typical = typical_changes(changes)
    if not any(sum(counts) > 1 for *_, counts in typical):
        return  # it would only repeat the cells
    rows = [[backend, test, _percent(median), *map(str, counts)] for backend, test, median, counts in typical]
    yield "### Typical change\n"
    yield markdown_table(["Backend", "Test", "Median change", *map(str.capitalize, COUNTED)], rows[:_MOST_TYPICAL])
    if len(rows) > _MOST_TYPICAL:
        yield f"And {len(rows) - _MOST_TYPICAL} more.\n"


def _cell_sections(comparison: Comparison) -> Iterator[str]:
    by_status = defaultdict(list)
    for change in comparison.changes:
        by_status[change.status].append(change)
    groups = {status.replace("_", " "): by_status[status] for status in _LISTED}
    groups["failing, with no old result"] = [change for change in by_status["no_result"] if change.new_failure]
    groups["within noise"] = [change for change in by_status["unchanged"] if change.caveat]
    for title, changes in groups.items():
        if changes:
            rows = [_row(change, comparison) for change in changes[:_MOST_ROWS]]
            yield f"### {title.capitalize()} ({len(changes)})\n"
            yield markdown_table(["Model", "Backend", "Test", "Old t/s", "New t/s", "Change", "Note"], rows)
        if len(changes) > _MOST_ROWS:
            yield f"And {len(changes) - _MOST_ROWS} more, which `--format json` lists.\n"


def _row(change: Change, comparison: Comparison) -> list[str]:
    speeds = [
        format_speed(result.tps, result.stddev) if result else FAILURE_KINDS.get(failure or "", "–")
        for result, failure in ((change.old, change.old_failure), (change.new, change.new_failure))
    ]
    notes = [change.caveat, *(f"{key} {old} → {new}" for key, old, new in change.differences)]
    return [
        ": ".join(filter(None, (*comparison.place(change).values(), row_label(change.row)))),
        change.column.label,
        change.test_label,
        *speeds,
        "" if change.percent is None else _percent(change.percent),
        "; ".join(filter(None, notes)),
    ]


def _percent(change: float) -> str:
    sign = "+" if change >= 0 else ""
    return f"{sign}{fixed(change, 1)}%"
