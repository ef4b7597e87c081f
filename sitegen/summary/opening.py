"""What a site leads with, where its owner has not said."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sitegen.dataset.cells import Column, natural
from sitegen.dataset.sheets import Dataset, Machine

_BASELINE_WORD = re.compile(r"(?i)(?<![a-z0-9])(?:stock|base|baseline|before|default|master|main)(?![a-z0-9])")


def opening_view(dataset: Dataset) -> str:
    columns: dict[str | None, set[Column]] = defaultdict(set)
    for machine in dataset.machines:
        columns[machine.name] |= machine.current.columns.keys()
    if len(columns) >= 3 and 2 * sum(len(own) == 1 for own in columns.values()) > len(columns):
        return "scoreboard"
    first, *others = next(iter(dataset.experiments.values()))
    sheet = first.current
    rows = sheet.rows.keys() | sheet.gaps.keys()
    filled = sum(sheet.columns.values()) + sum(map(len, sheet.gaps.values()))
    tests = {test for found in (sheet.rows, sheet.gaps) for row in found for _, test in found[row]}
    is_plain = not any(row.sweep for row in rows) and not any(column.variant for column in sheet.columns)
    is_full = is_plain and 2 * filled >= len(rows) * len(sheet.columns) * len(tests)
    return "grid" if not others and (is_full or len({row.model for row in rows}) <= 1) else "summary"


def baselines(machines: Sequence[Machine]) -> Counter[str]:
    """The variants and backends of an experiment, with their numbers of cells."""
    counts: Counter[str] = Counter()
    for machine in machines:
        for column, cells in machine.current.columns.items():
            counts.update(dict.fromkeys(filter(None, column), cells))
    return counts


def default_baseline(machines: Sequence[Machine], configured: str | None) -> str | None:
    counts = baselines(machines)
    if configured in counts:
        return configured
    columns = {column for machine in machines for column in machine.current.columns}
    usual = {column.variant for column in columns if _BASELINE_WORD.search(column.variant) and len(columns) > 1}
    return min(usual, key=lambda name: (-counts[name], natural(name)), default=None)
