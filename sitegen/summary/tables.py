"""Best speeds as rows of a table: the summary of all models, and the scoreboard of one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from sitegen.dataset.cells import natural
from sitegen.export.wording import with_gpus
from sitegen.identity.models import family
from sitegen.records import Test
from sitegen.summary.bests import Best, ModelOnMachine

KINDS = {"pp": "Prompt", "tg": "Generation"}


class SummaryRow(NamedTuple):
    name: str  # of a model, or in a scoreboard of a machine
    machine: str | None  # where the rows are models, and there are several machines
    bests: dict[str, Best]  # by kind, at the depth that was asked for or else at the shallowest
    by_depth: dict[str, list[Best]]  # by kind, at every depth that has a ratio
    rank: int | None = None  # in a scoreboard


class BestTable(NamedTuple):
    title: str
    subject: str  # what the rows are
    baseline: str | None
    rows: list[SummaryRow]
    sentences: Sequence[str] = ()  # its findings

    def usual_test(self, kind: str) -> Test | None:
        tests = Counter(row.bests[kind].result.test for row in self.rows if kind in row.bests)
        return min(tests, key=lambda test: (test.concurrency, -tests[test], test.order), default=None)


def summary_table(
    bests: Sequence[Best], labels: Mapping[str | None, str], depth: int | None = None, baseline: str | None = None
) -> BestTable:
    """A model's quants stand together, from the smallest up."""
    lines = _by_line(bests)
    has_machines = len({line.machine for line in lines}) > 1

    def order(line: ModelOnMachine) -> tuple[object, ...]:
        model = lines[line][0].result.model
        return natural(family(model)), model.size_gib or 0, natural(line.model), natural(_machine_name(line, labels))

    rows = [
        _row(line.model, _machine_name(line, labels), lines[line], depth)
        if has_machines
        else _row(with_gpus(line.model, line.gpus), None, lines[line], depth)
        for line in sorted(lines, key=order)
    ]
    return BestTable("Best speed of each model", "Model", baseline, [row for row in rows if row.bests])


def scoreboard_tables(
    bests: Sequence[Best], labels: Mapping[str | None, str], depth: int | None = None, baseline: str | None = None
) -> dict[str, BestTable]:
    """Return each model's table, starting with the model that most machines ran."""
    models = defaultdict(list)
    for line, found in _by_line(bests).items():
        row = _row(_machine_name(line, labels), None, found, depth)
        if row.bests:
            models[line.model].append(row)
    tables = [_ranked(BestTable(model, "Machine", baseline, rows)) for model, rows in models.items()]
    return {table.title: table for table in sorted(tables, key=lambda table: (-len(table.rows), natural(table.title)))}


def _ranked(table: BestTable) -> BestTable:
    """Order by generation, then by prompts. Unknown hardware has no rank, and nor has a speed in an unusual test."""
    usual = {kind: table.usual_test(kind) for kind in ("tg", "pp")}

    def rank(row: SummaryRow) -> tuple[object, ...]:
        speeds = {best.result.test: best.result.tps for best in row.bests.values()}
        return (
            any(best.result.origin.is_hardware_unknown for best in row.bests.values()),
            [-speeds.get(test, 0) for test in usual.values() if test],
            natural(row.name),
        )

    leading, places = usual["tg"] or usual["pp"], count(1)

    def is_ranked(row: SummaryRow) -> bool:
        return any(
            best.result.test == leading and not best.result.origin.is_hardware_unknown for best in row.bests.values()
        )

    rows = sorted(table.rows, key=rank)
    return table._replace(rows=[row._replace(rank=next(places)) if is_ranked(row) else row for row in rows])


def _by_line(bests: Iterable[Best]) -> dict[ModelOnMachine, list[Best]]:
    lines = defaultdict(list)
    for best in bests:
        lines[best.line].append(best)
    return lines


def _machine_name(line: ModelOnMachine, labels: Mapping[str | None, str]) -> str:
    return with_gpus(labels[line.machine], line.gpus)


def _row(name: str, machine: str | None, bests: list[Best], depth: int | None) -> SummaryRow:
    """Return the row of one line, whose bests stand shallowest first."""
    shown: dict[str, Best] = {}
    for best in bests:
        if depth in (None, best.result.test.depth):
            shown.setdefault(best.kind, best)
    by_depth = {kind: [best for best in bests if best.kind == kind and best.ratio] for kind in KINDS}
    return SummaryRow(name, machine, dict(sorted(shown.items())), by_depth)
