"""The best speeds, and how they were reached. `assets/js/core/summary.js` does the same under a reader's filters."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from math import hypot
from typing import NamedTuple

from sitegen.dataset.cells import RowKey, column_of, natural
from sitegen.dataset.sheets import Machine
from sitegen.identity.hardware import gpus_used
from sitegen.identity.settings import differing_settings, effective_settings
from sitegen.records import BADGES, Result, Settings, Setup

USUAL_SIZES = {"pp": 512, "tg": 128}

_Line = tuple[str, int, str, str, str]  # model, depth, kind of test, machine and GPUs
_Cell = tuple[RowKey, Result, str]  # with its GPUs


class Ratio(NamedTuple):
    baseline: Result
    value: float
    differs: list[str]  # what else sets the baseline's run apart


class Best(NamedTuple):
    result: Result
    row: RowKey
    gpus: str  # where there were several
    settings: Settings  # those that vary among its rivals
    ties: int
    ratio: Ratio | None

    @property
    def kind(self) -> str:
        return "pp" if self.result.test.n_prompt else "tg"


def best_speeds(
    machines: Sequence[Machine], *, by: str, baseline: str | None = None, depths: Collection[int] | None = None
) -> list[Best]:
    """For each model, machine, depth and kind of test. `by` machine, another number of GPUs is another machine."""
    lines: dict[_Line, dict[int, list[_Cell]]] = defaultdict(lambda: defaultdict(list))  # and by size
    for machine in machines:
        for row, cells in machine.current.rows.items():
            for (_, (prompt, gen, depth)), cell in cells.items():
                if (depths is None or depth in depths) and not (prompt and gen):
                    result = cell[-1]
                    gpus = _gpus(row, result) if by == "machine" else ""
                    line = row.model, depth, "pp" if prompt else "tg", machine.name or "", gpus
                    lines[line][prompt + gen].append((row, result, gpus))
    # Machines are ranked on one test, so there the commonest size is the model's, and not each machine's.
    alike = slice(3 if by == "machine" else None)
    uses: Counter[tuple[object, int]] = Counter()
    for line, sizes in lines.items():
        uses.update({(line[alike], size): len(own) for size, own in sizes.items()})
    bests = []
    for line, sizes in lines.items():
        size = min(sizes, key=lambda size: (size != USUAL_SIZES[line[2]], -uses[line[alike], size], size))
        bests.append(_best(sorted(sizes[size], key=lambda cell: -cell[1].tps), baseline))
    return sorted(
        bests, key=lambda b: (natural(b.row.model), natural(b.result.origin.machine or ""), b.gpus, b.result.test.order)
    )


def _best(cells: list[_Cell], baseline: str | None) -> Best:
    """`cells` stand fastest first."""
    fastest = (cell for cell in cells if cell[1].tps == cells[0][1].tps)
    row, result, gpus = min(fastest, key=lambda cell: natural(column_of(cell[1].backend).label))
    rivals = [rival for _, rival, _ in cells]
    own = effective_settings(result.setup)
    varying = _varying(frozenset(rival.setup for rival in rivals))
    settings = tuple((key, own[key]) for key in varying if own.get(key, "") != "")
    return Best(result, row, gpus, settings, sum(1 for _ in _winners(rivals)) - 1, _ratio(result, rivals, baseline))


@lru_cache(maxsize=1024)
def _varying(setups: frozenset[Setup]) -> list[str]:
    known = [effective_settings(setup) for setup in setups]
    printed = {key for setup in setups for key, _ in setup.settings}
    return sorted(key for key in printed if len({own[key] for own in known if key in own}) > 1)


def _winners(rivals: list[Result]) -> Iterator[Result]:
    best = rivals[0]
    for rival in rivals:
        if best.tps - rival.tps > max(min(0.25, 0.05 * best.tps), hypot(best.stddev or 0, rival.stddev or 0)) + 1e-9:
            return
        yield rival


def _ratio(result: Result, rivals: list[Result], baseline: str | None) -> Ratio | None:
    """To the baseline's run with the same settings, else to its best."""
    if not baseline:
        return None
    runs = [rival for rival in rivals if baseline in column_of(rival.backend) and rival.tps > 0]
    ratios = [Ratio(run, result.tps / run.tps, _differs(result, run, baseline)) for run in runs]
    return next((ratio for ratio in ratios if not ratio.differs), next(iter(ratios), None))


def _differs(result: Result, run: Result, baseline: str) -> list[str]:
    ours, theirs = column_of(result.backend), column_of(run.backend)
    others = {
        "backend": theirs.backend not in (baseline, ours.backend),
        "variant": theirs.variant not in (baseline, ours.variant),
        "GPUs": result.model.badges != run.model.badges,
    }
    return [*(key for key, _, _ in differing_settings(result.setup, run.setup)), *filter(others.get, others)]


def _gpus(row: RowKey, result: Result) -> str:
    """A file name's badge says how many were used. A log says only how many it could see."""
    count = 0 if result.backend.is_given and "hardware" not in dict(row.sweep) else gpus_used(result.setup)
    return ", ".join(BADGES.get(badge, badge) for badge in row.badges) or (f"{count} GPUs" if count > 1 else "")
