"""The tables of the pages, grouped and pivoted by pandas from the typed frame that `sitegen.load` gives.

Each is made once for the whole site, since a step costs pandas about as much for one model as for all of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from sitegen.dataset.cells import column_of
from sitegen.dataset.fields import RESULT_FIELDS
from sitegen.dataset.frame import make_frame
from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import column_words, setting_words
from sitegen.identity.settings import effective_settings, varying_settings
from sitegen.records import Setup
from sitegen.summary.bests import Best, ModelOnMachine

_FIELDS = {name: RESULT_FIELDS[name] for name in ("n_prompt", "n_gen", "depth", "tps")}
KINDS = ("tg", "pp")


class Tried(NamedTuple):
    """One backend with its settings, for one model on one machine."""

    backend: str
    settings: str
    cells: list[PlacedCell | None]  # generation and prompts at its shallowest depth, and then at its deepest


def _frame(cells: Sequence[PlacedCell], **columns: list[int] | list[bool]) -> pd.DataFrame:
    frame = make_frame([placed.result for placed in cells], _FIELDS).assign(**columns)
    return frame.assign(kind=(frame["n_prompt"] > 0).astype(int), number=frame.index)


def shallowest_bests(bests: Sequence[Best]) -> dict[ModelOnMachine, list[Best | None]]:
    """Return the best generation and prompt speed of each model on each machine, at its shallowest depth."""
    lines = {line: number for number, line in enumerate(dict.fromkeys(best.line for best in bests))}
    frame = _frame([best.placed for best in bests], line=[lines[best.line] for best in bests])
    first = frame.sort_values("depth", kind="stable").drop_duplicates(["line", "kind"])
    table = first.pivot(index="line", columns="kind", values="number").reindex(columns=[0, 1]).fillna(-1).astype(int)
    rows = table.to_numpy().tolist()
    return {line: [bests[at] if at >= 0 else None for at in row] for line, row in zip(lines, rows, strict=True)}


def tried_setups(cells: Sequence[PlacedCell], bests: Sequence[Best]) -> dict[ModelOnMachine, list[Tried]]:
    """Return every backend and setting that each model ran with, fastest generation first.

    A setup that lacks the test of its model's best speed shows its nearest size.
    """
    cells = [placed for placed in cells if not (placed.result.test.n_prompt and placed.result.test.n_gen)]
    lines = [ModelOnMachine(placed.row.model, placed.sheet.machine, gpu_label(placed.result)) for placed in cells]
    setups, numbers = _numbered_setups(cells, lines)
    usual = {(best.line, best.result.test) for best in bests}
    is_usual = [(line, placed.result.test) in usual for line, placed in zip(lines, cells, strict=True)]
    frame = _frame(cells, setup=numbers, is_usual=is_usual)
    size = (frame["n_prompt"] + frame["n_gen"]) / frame["kind"].map({0: 128, 1: 512})
    frame["distance"] = size.where(size > 1, 1 / size)
    ranked = frame.sort_values(["is_usual", "distance", "tps"], ascending=[False, True, False], kind="stable")
    by_depth = ranked.drop_duplicates(["setup", "kind", "depth"]).sort_values("depth", kind="stable")
    ends = by_depth.groupby(["setup", "kind"])["number"].agg(["first", "last"])
    ends["last"] = ends["last"].where(ends["last"] != ends["first"])
    columns = pd.MultiIndex.from_product([["first", "last"], [0, 1]])
    table = ends.reset_index().pivot(index="setup", columns="kind").reindex(columns=columns).fillna(-1).astype(int)

    found = defaultdict(list)
    for (line, backend, settings), row in zip(setups, table.to_numpy().tolist(), strict=True):
        found[line].append(Tried(backend, settings, [cells[at] if at >= 0 else None for at in row]))
    for tried in found.values():
        tried.sort(key=lambda setup: [-placed.result.tps if placed else 0 for placed in setup.cells])
    return found


def _numbered_setups(
    cells: Sequence[PlacedCell], lines: Sequence[ModelOnMachine]
) -> tuple[list[tuple[ModelOnMachine, str, str]], list[int]]:
    """Return each model's setups in words, and the number of each cell's."""
    telling = _telling_settings(cells, lines)
    numbers: dict[tuple[ModelOnMachine, str, str], int] = {}

    def number_of(placed: PlacedCell, line: ModelOnMachine) -> int:
        result, keys = placed.result, telling[line]
        known = effective_settings(result.setup) if keys else {}
        words = ", ".join(setting_words(key, known[key]) for key in keys if known.get(key, "") != "") if keys else ""
        return numbers.setdefault((line, column_words(result.backend), words), len(numbers))

    of_cells = list(map(number_of, cells, lines))
    return list(numbers), of_cells


def _telling_settings(cells: Sequence[PlacedCell], lines: Sequence[ModelOnMachine]) -> dict[ModelOnMachine, list[str]]:
    """Return the settings that set a model's runs apart: those that one backend ran several ways, and those that
    differ between backends at the shallowest depth.
    """
    by_test: dict[ModelOnMachine, dict[object, list[PlacedCell]]] = defaultdict(lambda: defaultdict(list))
    for placed, line in zip(cells, lines, strict=True):
        by_test[line][placed.result.test].append(placed)
    telling = {}
    for line, tests in by_test.items():
        shallowest = min(rivals[0].result.test.depth for rivals in tests.values())
        keys: set[str] = set()
        for rivals in tests.values():
            groups: dict[object, list[Setup]] = defaultdict(list)
            for result, *_ in rivals:
                groups[result.test.depth == shallowest or column_of(result.backend)].append(result.setup)
            keys.update(
                key for setups in groups.values() if len(setups) > 1 for key in varying_settings(frozenset(setups))
            )
        telling[line] = sorted(keys)
    return telling
