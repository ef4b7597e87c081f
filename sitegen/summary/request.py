"""`sitegen summary`: the table that its options ask for, as Markdown or JSON."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sitegen.dataset.sheets import Dataset
from sitegen.errors import NothingFoundError, UsageError
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.summary.bests import Best, best_speeds
from sitegen.summary.opening import baselines, default_baseline
from sitegen.summary.tables import Table, depths_of, scoreboard_tables, summary_table, text_table


class Choice(NamedTuple):
    by: str = "model"
    experiment: str | None = None
    model: str | None = None
    depth: int | None = None
    baseline: str | None = None


def choose_table(dataset: Dataset, choice: Choice, configured_baseline: str | None) -> Table:
    machines = dataset.machines if choice.by == "machine" else next(iter(dataset.experiments.values()))
    if choice.experiment is not None:
        machines = dataset.experiments[_named("experiment", choice.experiment, list(filter(None, dataset.experiments)))]
    models = dict.fromkeys(row.model for machine in machines for row in machine.current.rows)
    model = None if choice.model is None else _named("model", choice.model, models)
    baseline = None if choice.baseline is None else _named("baseline", choice.baseline, baselines(machines))
    depths = depths_of(machines, model)
    if not depths:
        raise NothingFoundError("there is no prompt or generation speed to sum up. `sitegen check` says what was read.")
    if choice.depth is not None and choice.depth not in depths:
        raise UsageError(
            f"--depth {choice.depth}: nothing was measured there. The depths are: {_some(map(str, depths))}."
        )
    if choice.by == "machine":
        tables = scoreboard_tables(best_speeds(machines, by="machine", baseline=baseline), choice.depth, baseline)
        return tables[model or next(iter(tables))]
    depth = depths[0] if choice.depth is None else choice.depth
    return summary_table(machines, depth, baseline or default_baseline(machines, configured_baseline), model)


def _named(option: str, asked: str, names: Collection[str]) -> str:
    """The name itself, else the one that it stands for in any letter case, whole or in part."""
    folded = asked.casefold()
    whole = [name for name in names if name.casefold() == folded]
    found = [asked] if asked in names else whole or [name for name in names if folded in name.casefold()]
    if len(found) == 1:
        return found[0]
    problem = "several have that in their name" if found else "there is none of that name"
    advice = f"Choose from: {_some(found or names)}." if names else "Leave the option out."
    raise UsageError(f"--{option} {asked}: {problem}. {advice}")


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:20]) + (f" and {len(listed) - 20} more" if len(listed) > 20 else "")


def to_markdown(table: Table) -> str:
    title, header, rows = text_table(table)
    return f"**{markdown_text(title)}**\n\n{markdown_table(header, rows)}"


def to_json(table: Table) -> str:
    entries = [
        _entry(best) | {"ratios": [{"depth": own.result.test.depth, **_ratio(own)} for own in line.by_depth[kind]]}
        for line in table.lines
        for kind, best in line.bests.items()
    ]
    return json.dumps(entries, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _entry(best: Best) -> dict[str, object]:
    result = best.result
    return {
        "experiment": result.origin.experiment,
        "machine": result.origin.machine,
        "model": best.row.model,
        "badges": best.row.badges,
        "test": result.test.name,
        "depth": result.test.depth,
        "tps": result.tps,
        "stddev": result.stddev,
        "backend": result.backend.name,
        "variant": result.backend.variant,
        "settings": dict(sorted((dict(result.setup.settings) | dict(best.settings)).items())),
        "ties": best.ties,
        "file": result.origin.file,
        "line": result.line,
        **_ratio(best),
    }


def _ratio(best: Best) -> dict[str, object]:
    if not best.ratio:
        return {"baseline_tps": None, "ratio": None, "differs": []}
    return {"baseline_tps": best.ratio.baseline.tps, "ratio": best.ratio.value, "differs": best.ratio.differs}
