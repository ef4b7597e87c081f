"""What a site leads with, where its owner has not said."""

from collections import defaultdict
from collections.abc import Sequence

from sitegen.config import Config
from sitegen.dataset.cells import Column, natural
from sitegen.dataset.labels.path_words import words_of
from sitegen.dataset.parts import split_parts
from sitegen.dataset.sheets import Dataset, MachineRuns, counted_sheets
from sitegen.records import LLAMA_BENCH, distinct

# How strong a claim each word has to be the baseline.
_CLAIMS = {"stock": 5, "base": 4, "baseline": 4, "before": 3, "default": 2, "master": 1, "main": 1}


def first_view(config: Config, dataset: Dataset) -> str:
    """Return the view that the site's own address opens."""
    return config.start_keys.get("view") or config.default_view or opening_view(split_parts(dataset)[0].dataset)


def opening_view(dataset: Dataset) -> str:
    columns: dict[str | None, set[Column]] = defaultdict(set)
    for machine in dataset.machines:
        columns[machine.name] |= machine.current.columns.keys()
    if len(columns) >= 3 and 2 * sum(len(ran) == 1 for ran in columns.values()) > len(columns):
        return "scoreboard"
    # A grid shows one depth, and other tools measure prompts and generation at different ones.
    is_one = len(dataset.machines) == 1 and dataset.machines[0].tool == LLAMA_BENCH
    return "grid" if is_one and _fills_a_grid(dataset.machines[0]) else "summary"


def _fills_a_grid(machine: MachineRuns) -> bool:
    """Say whether the grid is over half full, and has one model, or else backends with no sweep and no variant."""
    sheet = machine.current
    rows = sheet.rows.keys() | sheet.gaps.keys()
    measured = distinct(sheet.results, "test")
    shallowest = [test for test in measured if test.depth == min(other.depth for other in measured)]
    if len({not test.n_prompt for test in shallowest}) < len({not test.n_prompt for test in measured}):
        return False  # A grid shows one depth, so it would open with prompts or with generation alone.
    if len({row.model for row in rows}) <= 1 and len(sheet.columns) <= 1:
        return True
    filled = sheet.columns.total() + sum(map(len, sheet.gaps.values()))
    tests = {test for found in (sheet.rows, sheet.gaps) for row in found for _, test in found[row]}
    is_plain = not any(row.sweep for row in rows) and not any(column.variant for column in sheet.columns)
    is_full = len(sheet.columns) > 1 and 2 * filled > len(rows) * len(sheet.columns) * len(tests)
    return is_full and (is_plain or len({row.model for row in rows}) == 1)


def baselines(machines: Sequence[MachineRuns]) -> list[str]:
    """Return the variants and backends that these machines ran."""
    return sorted({name for column in _columns(machines) for name in column if name}, key=natural)


def default_baseline(machines: Sequence[MachineRuns], configured: str | None) -> str | None:
    """Return the configured one, else the variant of a single experiment that alone has the best claim by its name."""
    if configured in baselines(machines):
        return configured
    columns = _columns(machines)
    if len(columns) < 2 or len({machine.experiment for machine in machines}) > 1:
        return None
    claims = {column.variant: _claim(column.variant) for column in columns}
    best = [variant for variant, claim in claims.items() if claim == max(claims.values()) > 0]
    return best[0] if len(best) == 1 else None


def _claim(variant: str) -> int:
    return max((_CLAIMS.get(word.key, 0) for word in words_of(variant)), default=0)


def _columns(machines: Sequence[MachineRuns]) -> set[Column]:
    return {column for sheet in counted_sheets(machines) for column in sheet.columns}
