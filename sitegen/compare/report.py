"""`sitegen compare`: two datasets against each other, as Markdown for a pull request or as JSON."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sitegen.compare.changes import STATUSES, Change, compare_sheets
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.errors import SitegenError
from sitegen.export.text_tables import format_speed, row_label
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.records import FAILURE_KINDS, Result

_MOST_ROWS = 30  # for each status; a comment on GitHub holds 65,536 characters
_IN_COMMON = {"slower", "faster", "unchanged", "newly_failing", "fixed"}
_LISTED = ("slower", "newly_failing", "faster", "fixed", "added", "removed")


@dataclass(frozen=True)
class Comparison:
    threshold: float
    changes: list[tuple[str | None, Change]]  # with the machine, where there are several

    @property
    def summary(self) -> dict[str, int]:
        return dict.fromkeys(STATUSES, 0) | Counter(change.status for _, change in self.changes)

    @property
    def has_regression(self) -> bool:
        return any(change.status in ("slower", "newly_failing") for _, change in self.changes)


def compare_datasets(old: Dataset, new: Dataset, threshold: float) -> Comparison:
    """Compare each side's newest campaigns. Machine names matter only when a side has several."""
    is_single = len(old.machines) == len(new.machines) == 1
    before, after = ({None if is_single else m.name: m.sheets[-1] for m in side.machines} for side in (old, new))
    empty = Sheet(None, None, [], [], {})
    changes = [
        (name, change)
        for name in before | after
        for change in compare_sheets(before.get(name, empty), after.get(name, empty), threshold)
    ]
    if not any(change.status in _IN_COMMON for _, change in changes):
        raise SitegenError(_explain_mismatch(before, after))
    return Comparison(threshold, changes)


def _explain_mismatch(old: dict[str | None, Sheet], new: dict[str | None, Sheet]) -> str:
    def names(side: dict[str | None, Sheet]) -> dict[str, set[str]]:
        rows = [(row, list(found[row])) for s in side.values() for found in (s.rows, s.gaps) for row in found]
        return {
            "machines": {name or "unlabelled" for name in side},
            "models": {row_label(row) for row, _ in rows},
            "backends": {backend for _, cells in rows for backend, _ in cells},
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
            "machine": machine,
            "model": change.row.model,
            "badges": change.row.badges,
            "sweep": dict(change.row.sweep),
            "backend": change.backend,
            "test": change.test.name,
            "depth": change.test.depth,
            "status": change.status,
            "percent": None if change.percent is None else round(change.percent, 2),
            "caveat": change.caveat,
            "old": side(change.old, change.old_failure),
            "new": side(change.new, change.new_failure),
            "settings_changed": {key: {"old": old, "new": new} for key, old, new in change.differences},
        }
        for machine, change in comparison.changes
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
    groups = {s.replace("_", " "): [pair for pair in comparison.changes if pair[1].status == s] for s in _LISTED}
    groups["failing, with no old result"] = [
        (machine, c) for machine, c in comparison.changes if c.status == "no_result" and c.new_failure
    ]
    groups["within noise"] = [pair for pair in comparison.changes if pair[1].caveat == "within noise"]
    for title, pairs in groups.items():
        if pairs:
            header = ["Model", "Backend", "Test", "Old t/s", "New t/s", "Change", "Note"]
            parts += f"### {title.capitalize()} ({len(pairs)})\n", markdown_table(header, map(_row, pairs[:_MOST_ROWS]))
        if len(pairs) > _MOST_ROWS:
            parts.append(f"And {len(pairs) - _MOST_ROWS} more, which `--format json` lists.\n")
    return "\n".join(parts)


def _row(pair: tuple[str | None, Change]) -> list[str]:
    machine, change = pair
    speeds = [
        format_speed(result.tps, result.stddev) if result else FAILURE_KINDS.get(failure or "", "–")
        for result, failure in ((change.old, change.old_failure), (change.new, change.new_failure))
    ]
    notes = [change.caveat, *(f"{key} {old} → {new}" for key, old, new in change.differences)]
    return [
        f"{machine}: {row_label(change.row)}" if machine else row_label(change.row),
        change.backend,
        change.test.label,
        *speeds,
        "" if change.percent is None else f"{change.percent:+.1f}%",
        "; ".join(filter(None, notes)),
    ]
