"""`sitegen summary`: the table that its options ask for, as Markdown or JSON."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from sitegen.config import Config
from sitegen.dataset.gpus import gpu_count
from sitegen.dataset.parts import names_tools, split_parts, tool_words
from sitegen.dataset.sheets import Dataset, counted_sheets, placed_cells
from sitegen.errors import NothingFoundError, UsageError
from sitegen.export.wording import test_words
from sitegen.export.writers import markdown_table, markdown_text
from sitegen.identity.models import family
from sitegen.report import some
from sitegen.summary.bests import Best, ModelOnMachine, best_speeds
from sitegen.summary.lead import asked_machines, scoreboard_sentences, start_sentences, summary_sentences
from sitegen.summary.opening import baselines, default_baseline, first_view
from sitegen.summary.tables import BestTable, scoreboard_tables, summary_table
from sitegen.summary.text import text_table

_MOST_CHOICES = 20


class Choice(NamedTuple):
    by: str = "model"
    experiment: str | None = None
    model: str | None = None
    depth: int | None = None
    baseline: str | None = None
    tool: str | None = None


def choose_table(dataset: Dataset, choice: Choice, config: Config) -> BestTable:
    """Return the table of one tool, with each model at the lowest concurrency that it has results for."""
    tool = next((sheet for sheet in dataset.sheets if sheet.results), dataset.sheets[0]).tool
    if choice.tool is not None:
        tool = _named("tool", choice.tool, list(dict.fromkeys(machine.tool for machine in dataset.machines)))
    of_tool = replace(dataset, machines=[machine for machine in dataset.machines if machine.tool == tool])
    table = _table(of_tool, choice, config)
    fewest = min((best.result.test.concurrency for row in table.rows for best in row.bests.values()), default=1)
    return table._replace(title=f"{table.title} ({tool_words(tool, fewest)})") if names_tools(dataset) else table


def opening_table(dataset: Dataset, config: Config) -> BestTable:
    """Return the best speeds and the sentences of the site's first screen."""
    view, tool = first_view(config, dataset), config.start_keys.get("tool")
    if view != "compare":
        dataset = replace(dataset, machines=asked_machines(dataset.machines, config.start_keys))
    tool = tool if any(machine.tool == tool for machine in dataset.machines) else None
    table = choose_table(dataset, Choice(by="machine" if view == "scoreboard" else "model", tool=tool), config)
    if view not in ("grid", "overview") or tool:
        return table
    part = split_parts(dataset)[0].dataset
    first = replace(part, machines=part.machines[:1])
    sentences = summary_sentences(first, placed_cells([first.machines[0].current]), config.baseline, None)
    return table._replace(sentences=sentences)


def _at_lowest_concurrency(bests: list[Best]) -> list[Best]:
    lowest: dict[ModelOnMachine, int] = {}
    for best in bests:  # which stand from the lowest concurrency up
        lowest.setdefault(best.line, best.result.test.concurrency)
    return [best for best in bests if best.result.test.concurrency == lowest[best.line]]


def _table(dataset: Dataset, choice: Choice, config: Config) -> BestTable:
    machines = dataset.machines
    if choice.experiment is not None:
        machines = dataset.experiments[_named("experiment", choice.experiment, list(filter(None, dataset.experiments)))]
    baseline = default_baseline(machines, config.baseline) if choice.by == "model" else None
    if choice.baseline is not None:
        baseline = _named("baseline", choice.baseline, baselines(machines))
    bests = _at_lowest_concurrency(best_speeds(counted_sheets(machines), by=choice.by, baseline=baseline))
    if not bests:
        raise NothingFoundError("there is no prompt or generation speed to sum up. `sitegen check` says what was read.")
    if choice.model is not None:
        bests = _of_model(bests, choice)
    depths = sorted({best.result.test.depth for best in bests})
    if choice.depth is not None and choice.depth not in depths:
        known = some(map(str, depths), _MOST_CHOICES)
        raise UsageError(f"--depth {choice.depth}: nothing was measured there. The depths are: {known}.")
    if choice.by == "machine":
        board = next(iter(scoreboard_tables(bests, dataset.labels, choice.depth, baseline).values()))
        return board._replace(sentences=scoreboard_sentences(dataset, board, bests if choice.depth is None else []))
    part = split_parts(replace(dataset, machines=machines))[0].dataset
    models = {best.line.model for best in bests}
    cells = [
        placed
        for placed in placed_cells(counted_sheets(part.machines))
        if placed.row.model in models and choice.depth in (None, depths[0], placed.result.test.depth)
    ]
    started = start_sentences(part, config.start_keys) if choice == Choice() else []
    sentences = started or summary_sentences(part, cells, config.baseline, choice.baseline and baseline)
    return summary_table(bests, dataset.labels, choice.depth, baseline)._replace(sentences=sentences)


def _of_model(bests: list[Best], choice: Choice) -> list[Best]:
    """In a summary by model, a name without a quant stands for all its quants, as on the page."""
    asked, names = choice.model or "", sorted({best.line.model for best in bests})
    quants = [best for best in bests if family(best.result.model).casefold() == asked.casefold()]
    if quants and choice.by == "model" and asked not in names:
        return quants
    model = _named("model", asked, names)
    return [best for best in bests if best.line.model == model]


def _named(option: str, asked: str, names: Collection[str]) -> str:
    """Return the name itself, else the one that it stands for in any letter case, whole or in part."""
    folded = asked.casefold()
    whole = [name for name in names if name.casefold() == folded]
    found = [asked] if asked in names else whole or [name for name in names if folded in name.casefold()]
    if len(found) == 1:
        return found[0]
    problem = "several have that in their name" if found else "there is none of that name"
    advice = f"Choose from: {some(found or names, _MOST_CHOICES)}." if names else "Leave the option out."
    raise UsageError(f"--{option} {asked}: {problem}. {advice}")


def to_markdown(table: BestTable) -> str:
    """The files are folded away under the table, which they would make too wide."""
    title, header, rows = text_table(table)
    files = [
        f"- {markdown_text(', '.join(filter(None, (row.name, row.machine, test_words(best.result.test)))))}: "
        f"{markdown_text(best.result.origin.file)}\n"
        for row in table.rows
        for best in row.bests.values()
    ]
    folded = f"<details><summary>Where these were measured</summary>\n\n{''.join(files)}\n</details>\n"
    lead = "".join(f"{markdown_text(sentence)}\n\n" for sentence in table.sentences)
    return f"**{markdown_text(title)}**\n\n{lead}{markdown_table(header, rows)}\n{folded}"


def to_json(table: BestTable) -> str:
    entries = [
        _entry(best) | {"ratios": [{"depth": other.result.test.depth, **_ratio(other)} for other in row.by_depth[kind]]}
        for row in table.rows
        for kind, best in row.bests.items()
    ]
    return json.dumps(entries, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _entry(best: Best) -> dict[str, object]:
    result = best.result
    return {
        "experiment": result.origin.experiment,
        "machine": result.origin.machine,
        "gpus": gpu_count(result),
        "model": best.line.model,
        "badges": result.model.badges,
        "test": result.test.name,
        "depth": result.test.depth,
        "tool": result.origin.tool,
        "concurrency": result.test.concurrency,
        "tps": result.tps,
        "stddev": result.stddev,
        "backend": result.backend.name,
        "variant": result.backend.variant,
        "settings": dict(sorted((dict(result.setup.settings) | dict(best.settings)).items())),
        "build": result.setup.build.label,
        "ties": best.ties,
        "doubt": best.doubt,
        "file": result.origin.file,
        "line": result.line,
        **_ratio(best),
    }


def _ratio(best: Best) -> dict[str, object]:
    ratio, alike = best.ratio, best.like_for_like
    return {
        "baseline_tps": ratio and ratio.pair.b.result.tps,
        "ratio": ratio and ratio.pair.ratio,
        "differs": ratio.differs if ratio else [],
        "like_for_like": alike and alike.pair.ratio,
    }
