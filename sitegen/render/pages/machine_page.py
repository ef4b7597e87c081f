"""What the page of one machine shows, with all its models."""

from typing import Any

from sitegen.dataset.cells import natural
from sitegen.export.wording import size_words, with_gpus
from sitegen.findings.axes import BACKENDS
from sitegen.findings.headline import first_answer
from sitegen.render.addresses import model_page
from sitegen.render.header import run_facts
from sitegen.render.pages.answers import answer_sentence, fastest_bests
from sitegen.render.pages.boards import Row, best_columns, best_row
from sitegen.render.pages.catalogue import Catalogue
from sitegen.render.pages.plots import depth_plots
from sitegen.render.pages.speeds import explorer_link
from sitegen.report import plural
from sitegen.sources.project import Project


def machine_values(project: Project, catalogue: Catalogue, machine: str | None) -> dict[str, Any]:
    """Return what `machine.html` is filled with. Models stand from the smallest up."""
    label = catalogue.dataset.labels[machine]
    sheets = catalogue.sheets_of_machine.get(machine, [])
    lines = sorted(
        catalogue.lines_of_machine.get(machine, []),
        key=lambda line: (catalogue.model_of(line).size_gib or 0, natural(line.model), line.gpus),
    )
    shallowest = [catalogue.shallowest[line] for line in lines]
    columns = best_columns(shallowest)
    rows = [
        Row(
            name=with_gpus(line.model, line.gpus),
            href=model_page(catalogue.model_of(line)),
            facts=size_words(catalogue.model_of(line).size_gib),
            speeds=best_row(bests, columns, catalogue.submitted),
            other_tool=catalogue.faster_elsewhere.get(line, ""),
        )
        for line, bests in zip(lines, shallowest, strict=True)
    ]
    count = plural(len({line.model for line in lines}), "model")
    tops = [answer_sentence("It", best, f" with {best.line.model}") for best in fastest_bests(shallowest)[:1]]
    cells = catalogue.cells_of_machine.get(machine, [])
    of_one_tool = [placed for placed in cells if placed.sheet.tool == catalogue.dataset.machines[0].tool]
    findings = [
        (
            verdict.sentence,
            explorer_link(view="compare", machine=machine, by="backend", a=verdict.finding.a, b=verdict.finding.b),
        )
        for answer in first_answer(BACKENDS, of_one_tool)
        for verdict in answer.verdicts
    ]
    return {
        "name": label,
        "heading": f"{label} benchmarks",
        "facts": [str(fact) for fact in run_facts(project, sheets).listed if fact.text != label] if sheets else [],
        "sentences": [f"{label} has speeds for {count} here.", *tops],
        "findings": findings,
        "columns": [column for column in columns if column],
        "rows": rows,
        "plots": depth_plots({row.name: catalogue.by_line[line] for row, line in zip(rows, lines, strict=True)}),
        "failure_count": sum(len(sheet.failures) for sheet in sheets),
        "bests": [best for line in lines for best in catalogue.by_line[line]],
        "explore": {view: explorer_link(view=view, machine=machine) for view in ("grid", "planner", "failures")}
        | {"compare": explorer_link(view="compare", by="machine", a=machine)},
    }
