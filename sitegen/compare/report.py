"""`sitegen compare`: two datasets against each other, as Markdown for a pull request or as JSON."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sitegen.compare.baseline import labelled_like
from sitegen.compare.changes import STATUSES, Change, compare_sheets
from sitegen.compare.typical import COUNTED, typical_changes
from sitegen.dataset.sheets import Dataset, Machine, Sheet
from sitegen.errors import SitegenError
from sitegen.export.wording import fixed, format_speed, row_label
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.records import FAILURE_KINDS, Result

_MOST_ROWS = 30  # for each status; a comment on GitHub holds 65,536 characters
_MOST_TYPICAL = 120
_IN_COMMON = {"slower", "faster", "unchanged", "newly_failing", "fixed"}
_LISTED = ("slower", "newly_failing", "faster", "fixed", "added", "removed")


class _Place(NamedTuple):
    """Each is None where the sides have only one."""

    experiment: str | None
    machine: str | None


@dataclass(frozen=True)
class Comparison:
    threshold: float
    changes: list[tuple[_Place, Change]]

    @property
    def summary(self) -> dict[str, int]:
        return dict.fromkeys(STATUSES, 0) | Counter(change.status for _, change in self.changes)

    @property
    def has_regression(self) -> bool:
        return any(change.status in ("slower", "newly_failing") for _, change in self.changes)


def compare_datasets(old: Dataset, new: Dataset, threshold: float) -> Comparison:
    """Compare the current sheets of each side. A label's name matters only where a side has several."""
    sides = [dict(side.experiments) for side in (labelled_like(old, new), new)]
    if min(map(len, sides)) == 1 and not sides[0].keys() & sides[1].keys():
        sides = [{None: next(iter(side.values()))} for side in sides]  # the one that its site opens on
    before, after = _sheets(*sides), _sheets(*reversed(sides))
    empty = Sheet(None, None, None, [], [], {})
    changes = [
        (place, change)
        for place in before | after
        for change in compare_sheets(before.get(place, empty), after.get(place, empty), threshold)
    ]
    if not any(change.status in _IN_COMMON for _, change in changes):
        raise SitegenError(_explain_mismatch(before, after))
    return Comparison(threshold, changes)


def _sheets(side: dict[str | None, list[Machine]], other: dict[str | None, list[Machine]]) -> dict[_Place, Sheet]:
    return {
        _Place(experiment, None if len(own) == len(other.get(experiment, ())) == 1 else machine.name): machine.current
        for experiment, own in side.items()
        for machine in own
    }


def _explain_mismatch(old: dict[_Place, Sheet], new: dict[_Place, Sheet]) -> str:
    def names(side: dict[_Place, Sheet]) -> dict[str, set[str]]:
        rows = [(row, list(found[row])) for s in side.values() for found in (s.rows, s.gaps) for row in found]
        return {
            "experiments": {place.experiment or "unlabelled" for place in side},
            "machines": {place.machine or "unlabelled" for place in side},
            "models": {row_label(row) for row, _ in rows},
            "backends": {column.label for _, cells in rows for column, _ in cells},
            "tests": {test.label for _, cells in rows for _, test in cells},
        }

    def some(found: Iterable[str]) -> str:
        listed = sorted(found)
        return (", ".join(listed[:4]) or "none") + (f" and {len(listed) - 4} more" if len(listed) > 4 else "")

    before, after = names(old), names(new)
    differing = [key for key in before if not before[key] & after[key]] or [k for k in before if before[k] != after[k]]
    lines = [f"  {key}: OLD has {some(before[key])}; NEW has {some(after[key])}" for key in differing]
    advice = "Name the logs alike, or pass -c with [rename] entries that make the names match."
    if "machines" in differing:
        advice = "Compare one machine's logs at a time, or label the machines of both sides in a sitegen.toml each."
    return "\n".join(["the two sides have no measured cell in common, so nothing can be compared.", *lines, advice])


def to_json(comparison: Comparison) -> str:
    def side(result: Result | None, failure: str | None) -> dict[str, object] | None:
        if result is None:
            return {"tps": None, "stddev": None, "failure": failure, "file": None} if failure else None
        return {"tps": result.tps, "stddev": result.stddev, "failure": None, "file": result.origin.file}

    cells = [
        {
            **place._asdict(),
            "model": change.row.model,
            "badges": change.row.badges,
            "sweep": dict(change.row.sweep),
            "backend": change.column.backend,
            "variant": change.column.variant or None,
            "test": change.test.name,
            "depth": change.test.depth,
            "status": change.status,
            "percent": None if change.percent is None else round(change.percent, 2),
            "caveat": change.caveat,
            "old": side(change.old, change.old_failure),
            "new": side(change.new, change.new_failure),
            "settings_changed": {key: {"old": old, "new": new} for key, old, new in change.differences},
        }
        for place, change in comparison.changes
    ]
    document = {"threshold": comparison.threshold, "summary": comparison.summary, "cells": cells}
    return json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def to_markdown(comparison: Comparison) -> str:
    summary = comparison.summary
    counts = [f"{summary[status]} {status}" for status in ("faster", "slower", "unchanged")]
    counts += [
        f"{summary[s]} {s.replace('_', ' ')}" for s in ("newly_failing", "fixed", "added", "removed") if summary[s]
    ]
    rule = f"A cell counts as changed when it moves by more than {comparison.threshold:g}% and twice its spread."
    parts = ["## Benchmark comparison\n", f"**{', '.join(counts)}.** {rule}\n"]

    differences = Counter(found for _, change in comparison.changes for found in change.differences)
    if differences:
        notes = (f"{key} {old} → {new} ({count} cells)" for (key, old, new), count in differences.most_common(10))
        parts.append(f"Settings differ: {markdown_text('; '.join(notes))}.\n")
    typical = typical_changes(change for _, change in comparison.changes)
    if any(sum(counts) > 1 for *_, counts in typical):  # else it would only repeat the cells
        rows = [[backend, test, _percent(median), *map(str, counts)] for backend, test, median, counts in typical]
        header = ["Backend", "Test", "Median change", *map(str.capitalize, COUNTED)]
        parts += "### Typical change\n", markdown_table(header, rows[:_MOST_TYPICAL])
        parts += [f"And {len(rows) - _MOST_TYPICAL} more.\n"] * (len(rows) > _MOST_TYPICAL)
    groups = {s.replace("_", " "): [pair for pair in comparison.changes if pair[1].status == s] for s in _LISTED}
    groups["failing, with no old result"] = [
        (place, c) for place, c in comparison.changes if c.status == "no_result" and c.new_failure
    ]
    groups["within noise"] = [pair for pair in comparison.changes if pair[1].caveat == "within noise"]
    for title, pairs in groups.items():
        if pairs:
            header = ["Model", "Backend", "Test", "Old t/s", "New t/s", "Change", "Note"]
            parts += f"### {title.capitalize()} ({len(pairs)})\n", markdown_table(header, map(_row, pairs[:_MOST_ROWS]))
        if len(pairs) > _MOST_ROWS:
            parts.append(f"And {len(pairs) - _MOST_ROWS} more, which `--format json` lists.\n")
    return "\n".join(parts)


def _row(pair: tuple[_Place, Change]) -> list[str]:
    place, change = pair
    speeds = [
        format_speed(result.tps, result.stddev) if result else FAILURE_KINDS.get(failure or "", "–")
        for result, failure in ((change.old, change.old_failure), (change.new, change.new_failure))
    ]
    notes = [change.caveat, *(f"{key} {old} → {new}" for key, old, new in change.differences)]
    return [
        ": ".join(filter(None, (*place, row_label(change.row)))),
        change.column.label,
        change.test.label,
        *speeds,
        "" if change.percent is None else _percent(change.percent),
        "; ".join(filter(None, notes)),
    ]


def _percent(change: float) -> str:
    return f"{'+' * (change >= 0)}{fixed(change, 1)}%"
