"""What `run` ends with: the best setup of each model, and the command that serves it."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import counted_sheets, placed_cells
from sitegen.export.commands import SERVED_TOKENS, server_command
from sitegen.export.explanations import explained_backends
from sitegen.export.wording import with_gpus
from sitegen.findings.best_setups import best_setups
from sitegen.findings.contests import grouped
from sitegen.pipeline import read_dataset
from sitegen.records import LLAMA_BENCH
from sitegen.sources.project import Request, open_project


def describe_answers(folder: Path, models: Collection[str]) -> Iterator[str]:
    """The folder is read as the site reads it, so the answers count the jobs of earlier calls too."""
    project = open_project(Request([os.path.abspath(folder)]))
    dataset, names = read_dataset(project), {project.config.rename.model.get(model, model) for model in models}
    cells = placed_cells(sheet for sheet in counted_sheets(dataset.machines) if sheet.tool == LLAMA_BENCH)
    lines = grouped(cells, lambda placed: (placed.row.model, placed.sheet.machine, gpu_label(placed.result)))
    for (model, machine, gpus), alike in lines.items():
        if model in names and (best := best_setups(alike)):
            yield ""
            yield with_gpus(f"{model} on {dataset.labels[machine]}" if len(dataset.labels) > 1 else model, gpus)
            yield from (f"  {pick.sentence}" for pick in best.picks)
            if command := server_command(best.served.result, explained_backends(project.config), SERVED_TOKENS):
                yield from (f"  {best.served_words}:", f"    {command.text}")
                if " -lm " in command.text and "load_mode" not in dict(best.served.result.setup.settings):
                    yield "  That is for current llama.cpp. Your build has --no-mmap and --direct-io in place of -lm."
    yield ""
