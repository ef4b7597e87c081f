"""Best speeds as lines of a table: the summary of an experiment, and the scoreboard of a model."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegen.dataset.cells import column_of, natural
from sitegen.dataset.sheets import Dataset, Machine
from sitegen.export.text_tables import TextSection, TextTable
from sitegen.export.wording import SETTINGS, fixed, format_speed, setting_words
from sitegen.records import BADGES
from sitegen.summary.bests import Best, best_speeds
from sitegen.summary.opening import default_baseline

KINDS = {"pp": "Prompt", "tg": "Generation"}


class Line(NamedTuple):
    name: str  # of a model, or in a scoreboard of a machine
    machine: str | None  # where the lines are models, and there are several machines
    bests: dict[str, Best]  # by kind, at the table's depth
    by_depth: dict[str, list[Best]]  # by kind, at every depth, where there is a baseline


class Table(NamedTuple):
    title: str
    subject: str  # what the lines are
    depth: int
    baseline: str | None
    lines: list[Line]

    def usual_test(self, kind: str) -> str | None:
        tests = Counter(line.bests[kind].result.test for line in self.lines if kind in line.bests)
        return min(tests, key=lambda test: (-tests[test], test)).name if tests else None


def depths_of(machines: Sequence[Machine], model: str | None = None) -> list[int]:
    rows = (cells for m in machines for row, cells in m.current.rows.items() if model in (None, row.model))
    return sorted({test.depth for cells in rows for _, test in cells if not (test.n_prompt and test.n_gen)})


def summary_table(machines: Sequence[Machine], depth: int, baseline: str | None, model: str | None = None) -> Table:
    bests = best_speeds(machines, by="model", baseline=baseline, depths=None if baseline else [depth])
    groups = defaultdict(list)
    for best in bests:
        if model in (None, best.row.model):
            groups[best.row.model, best.result.origin.machine if len(machines) > 1 else None].append(best)
    lines = [_line(*key, own, depth) for key, own in groups.items()]
    return Table("Best speed of each model", "Model", depth, baseline, [line for line in lines if line.bests])


def scoreboard_tables(bests: Sequence[Best], depth: int | None = None, baseline: str | None = None) -> dict[str, Table]:
    """By model, starting with the one that most machines ran. With no `depth`, each is at its lowest."""
    models: dict[str, dict[str, list[Best]]] = defaultdict(lambda: defaultdict(list))
    for best in bests:
        machine = best.result.origin.machine or "Unlabelled"
        models[best.row.model][f"{machine} ({best.gpus})" if best.gpus else machine].append(best)
    tables = {}
    for model, machines in models.items():
        own = min(best.result.test.depth for bests in machines.values() for best in bests) if depth is None else depth
        lines = [line for name, bests in machines.items() if (line := _line(name, None, bests, own)).bests]
        table = Table(model, "Machine", own, baseline, lines)
        usual = {kind: table.usual_test(kind) for kind in KINDS}
        tables[model] = table._replace(lines=sorted(lines, key=lambda line: _rank(line, usual)))
    return dict(sorted(tables.items(), key=lambda pair: (-len(pair[1].lines), natural(pair[0]))))


def _rank(line: Line, usual: dict[str, str | None]) -> list[float]:
    """By generation, then prompts. A speed in another test than the others' has no rank."""
    bests = ((line.bests.get(kind), usual[kind]) for kind in ("tg", "pp"))
    return [-best.result.tps if best and best.result.test.name == test else 0 for best, test in bests]


def _line(name: str, machine: str | None, bests: list[Best], depth: int) -> Line:
    by_depth = {kind: [best for best in bests if best.kind == kind and best.ratio] for kind in KINDS}
    return Line(name, machine, {best.kind: best for best in bests if best.result.test.depth == depth}, by_depth)


def how(best: Best) -> str:
    parts = [column_of(best.result.backend).label, *(BADGES.get(b, b) for b in best.row.badges if not best.gpus)]
    text = ", ".join([*parts, *(setting_words(*setting) for setting in best.settings)])
    return text + (f"; tied with {best.ties} more" if best.ties else "")


def ratio_text(best: Best, *, names_depth: bool = False) -> str:
    if not best.ratio:
        return "–"
    others = " and ".join(SETTINGS.get(key, (key,))[0] for key in best.ratio.differs)
    depth = f" at depth {best.result.test.depth:,}" if names_depth else ""
    return f"{fixed(best.ratio.value)}×{depth}" + (f" (other {others})" if others else "")


def text_table(table: Table) -> TextTable:
    usual = {kind: test for kind in KINDS if (test := table.usual_test(kind))}
    has_machines = any(line.machine for line in table.lines)
    has_depths = any(
        b.result.test.depth != table.depth for line in table.lines for own in line.by_depth.values() for b in own
    )
    header = [table.subject, *["Machine"] * has_machines]
    for kind, test in usual.items():
        header += [f"{KINDS[kind]} t/s ({test})", "How", *[f"Against {table.baseline}"] * bool(table.baseline)]

    def cells(line: Line) -> Iterator[str]:
        yield from [line.name, *[line.machine or "Unlabelled"] * has_machines]
        for kind, test in usual.items():
            if best := line.bests.get(kind):
                result = best.result
                yield format_speed(result.tps, result.stddev) + (f" ({result.test.name})" * (result.test.name != test))
                yield how(best)
            else:
                yield from "––"
            if table.baseline:
                yield "; ".join(ratio_text(best, names_depth=has_depths) for best in line.by_depth[kind]) or "–"

    title = table.title + (f", at depth {table.depth:,}" if table.depth else "")
    return TextTable(title, header, [list(cells(line)) for line in table.lines])


def headline_sections(dataset: Dataset, baseline: str | None, scores: Sequence[Best]) -> Iterator[TextSection]:
    """For readers without JavaScript. `scores` are the bests by machine, where there are several."""
    if boards := [text_table(table) for table in scoreboard_tables(scores).values() if len(table.lines) > 1]:
        yield TextSection("Scoreboard", boards)
    for name, machines in dataset.experiments.items():
        if depths := depths_of(machines):
            table = summary_table(machines, depths[0], default_baseline(machines, baseline))
            yield TextSection(f"Summary of {name}" if name else "Summary", [text_table(table)])
