"""The sentences above a table of best speeds. They are those that the page shows for the same choice."""

from collections.abc import Mapping, Sequence

from sitegen.dataset.sheets import Dataset, MachineRuns, PlacedCell, counted_sheets, placed_cells
from sitegen.export.wording import VERBS, reading_speed, test_words
from sitegen.findings.axes import BACKENDS, BUILDS, CAMPAIGNS, VARIANTS, Axis, machine_axis, setting_axis, tag_axis
from sitegen.findings.headline import Baselines, answer_sentences, first_answer, headline
from sitegen.records import UNLABELLED
from sitegen.report import plural
from sitegen.summary.bests import Best
from sitegen.summary.opening import default_baseline
from sitegen.summary.tables import BestTable

_AXES = {axis.by: axis for axis in (BACKENDS, VARIANTS, BUILDS, CAMPAIGNS)}


def summary_sentences(
    dataset: Dataset, cells: Sequence[PlacedCell], configured: str | None, picked: str | None
) -> list[str]:
    """`dataset` has the machines that the cells are of. `configured` and `picked` are baselines."""
    by_experiment = {name: default_baseline(machines, configured) for name, machines in dataset.experiments.items()}
    baselines = Baselines(picked or default_baseline(dataset.machines, configured), bool(picked), by_experiment)
    answers = headline(cells, dataset.labels, baselines)
    return [sentence for found in answers for sentence in answer_sentences(found, cells, dataset.labels)]


def scoreboard_sentences(dataset: Dataset, table: BestTable, at_all_depths: Sequence[Best]) -> list[str]:
    """`at_all_depths` is empty where a depth was chosen."""
    usual = {kind: test for kind in ("pp", "tg") if (test := table.usual_test(kind))}
    shown = [best for row in table.rows for best in row.bests.values() if best.result.test in usual.values()]
    of_model = (best for best in at_all_depths if best.line.model == table.title and best.kind in usual)
    deeper = [best for best in of_model if best.result.test.depth > usual[best.kind].depth]
    answers = first_answer(machine_axis(dataset.labels), [best.placed for best in (*shown, *deeper)])
    return [verdict.sentence for found in answers for verdict in found.verdicts]


def start_sentences(dataset: Dataset, asked: Mapping[str, str]) -> list[str]:
    """Return the finding that the keys of the configuration's `start` put first, if they open Compare on one."""
    if asked.get("view") != "compare" or "by" not in asked:
        return []
    machines = asked_machines(dataset.machines, asked)
    is_over_time = asked["by"] in ("build", "campaign")
    cells = placed_cells(
        [sheet for machine in machines for sheet in machine.sheets] if is_over_time else counted_sheets(machines)
    )
    if asked.get("depth", "0") != "0":
        cells = [placed for placed in cells if str(placed.result.test.depth) == asked["depth"]]
    cells = [placed for placed in cells if asked.get("model", placed.row.model) == placed.row.model]
    answers = first_answer(_axis(asked["by"], dataset, cells), cells, asked.get("b"), asked.get("a"))
    return [sentence for found in answers for sentence in answer_sentences(found, cells, dataset.labels)]


def asked_machines(machines: list[MachineRuns], asked: Mapping[str, str]) -> list[MachineRuns]:
    """A name that the site lacks narrows nothing."""
    machines = [
        machine for machine in machines if (machine.experiment or UNLABELLED) == asked.get("experiment")
    ] or machines
    return [machine for machine in machines if (machine.name or UNLABELLED) == asked.get("machine")] or machines


def _axis(by: str, dataset: Dataset, cells: Sequence[PlacedCell]) -> Axis:
    if by == "machine":
        return machine_axis(dataset.labels)
    is_tag = any(by in placed.result.backend.tags for placed in cells)
    return _AXES.get(by) or (tag_axis(by) if is_tag else setting_axis(by))


def top_speed_sentence(table: BestTable) -> str:
    """Return what stands in for a finding where nothing can be compared."""
    if len(table.rows) == 1:
        (row,) = table.rows
        speeds = (f"{VERBS[kind]} at {_speed(best)}" for kind, best in row.bests.items())
        subject = f"{table.title} on {row.name}" if table.subject == "Machine" else row.name
        return f"At its best, {subject} {' and '.join(speeds)}."
    kind = "tg" if table.usual_test("tg") else "pp"
    alike = [row.bests[kind] for row in table.rows if kind in row.bests]
    top = max((best for best in alike if best.result.test == table.usual_test(kind)), key=lambda best: best.result.tps)
    models = {best.line.model for row in table.rows for best in row.bests.values()}
    opening = f"Of {plural(len(models), 'model')}, " if len(models) > 1 else ""
    return f"{opening}{top.line.model} {VERBS[kind]} at up to {_speed(top)}."


def _speed(best: Best) -> str:
    remarks = filter(None, (test_words(best.result.test), best.doubt))
    return f"{reading_speed(best.result.tps)} t/s ({'; '.join(remarks)})"
