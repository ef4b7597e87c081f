"""The ratio of a best speed to a baseline."""

from collections.abc import Sequence
from typing import NamedTuple

from sitegen.dataset.cells import column_of
from sitegen.dataset.sheets import PlacedCell
from sitegen.findings.contests import entrant_among, is_sound
from sitegen.findings.pairs import Pair
from sitegen.identity.settings import differing_settings
from sitegen.records import Result


class Ratio(NamedTuple):
    pair: Pair
    differs: list[str]  # what else sets the baseline's run apart


def ratio_to(baseline: str, placed: PlacedCell, rivals: Sequence[PlacedCell]) -> Ratio | None:
    """Return the ratio to the baseline's run with the same settings, else to its best.

    `rivals` are all the runs of its test. A variant's name means something only within its experiment.
    """
    result = placed.result
    sound = [rival for rival in rivals if is_sound(rival.result)]
    of_baseline = (rival for rival in sound if baseline in column_of(rival.result.backend))
    runs = [
        rival
        for rival in of_baseline
        if rival.result.backend.name == baseline or rival.sheet.experiment == placed.sheet.experiment
    ]
    if not runs or not is_sound(result):
        return None
    theirs = entrant_among([run for run in runs if not _differs(result, run.result, baseline)] or runs)
    slower = (run for run in sound if run.result.backend == result.backend and run.result.tps <= result.tps)
    return Ratio(Pair.of(entrant_among([placed, *slower]), theirs), _differs(result, theirs.result, baseline))


def like_for_like(baseline: str, fastest_first: Sequence[PlacedCell]) -> Ratio | None:
    """Return the ratio of the fastest run whose baseline has the same settings."""
    others = (placed for placed in fastest_first if baseline not in column_of(placed.result.backend))
    ratios = (ratio_to(baseline, placed, fastest_first) for placed in others)
    return next((ratio for ratio in ratios if ratio and not ratio.differs), None)


def _differs(result: Result, base: Result, baseline: str) -> list[str]:
    ours, theirs = column_of(result.backend), column_of(base.backend)
    differing = [key for key, _, _ in differing_settings(result.setup, base.setup)]
    if theirs.backend not in (baseline, ours.backend):
        differing.append("backend")
    if theirs.variant not in (baseline, ours.variant):
        differing.append("variant")
    return differing
