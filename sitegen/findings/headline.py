"""What the first screen leads with."""

from collections.abc import Iterator, Mapping, Sequence
from math import log
from statistics import fmean
from typing import NamedTuple

from sitegen.dataset.sheets import PlacedCell
from sitegen.findings.axes import BACKENDS, VARIANTS, Axis, machine_axis, setting_axes
from sitegen.findings.contests import cell_in, contests_of, grouped
from sitegen.findings.studies import studies_in
from sitegen.findings.verdicts import Answer, answer
from sitegen.identity.settings import upstream_number

_MOST_EXPERIMENTS = 2


class Baselines(NamedTuple):
    shared: str | None  # for all experiments
    is_picked: bool  # by the reader or on the command line
    by_experiment: Mapping[str | None, str | None]


def places_of(cells: Sequence[PlacedCell], axis: Axis) -> list[Sequence[PlacedCell]]:
    """Part cells into those that one finding may cover."""
    if axis.noun == "machine":
        return [cells]
    return list(
        grouped(cells, lambda placed: (placed.sheet.machine, axis.own is None or placed.sheet.experiment)).values()
    )


def first_answer(
    axis: Axis, cells: Sequence[PlacedCell], baseline: str | None = None, a: str | None = None
) -> list[Answer]:
    """Return the answer of the first place that has one."""
    answers = (answer(axis, here, baseline, a) for here in places_of(cells, axis))
    return next(([found] for found in answers if found), [])


def headline(cells: Sequence[PlacedCell], labels: Mapping[str | None, str], baselines: Baselines) -> list[Answer]:
    """It leads with machines, else with the baseline, the only experiment's variants, backends or a setting."""
    return next(filter(None, _candidates(cells, labels, baselines)), [])


def _candidates(
    cells: Sequence[PlacedCell], labels: Mapping[str | None, str], baselines: Baselines
) -> Iterator[list[Answer]]:
    is_one_experiment = len({placed.sheet.experiment for placed in cells}) == 1
    if baselines.is_picked:
        yield _against(baselines.shared, cells)
    yield first_answer(machine_axis(labels), cells)
    yield _against(baselines.shared, cells)
    if is_one_experiment:
        for here in places_of(cells, VARIANTS):
            yield from (first_answer(VARIANTS, study) for study in studies_in(here))
    backends = first_answer(BACKENDS, cells)
    if not baselines.is_picked and not any(map(_covers_most_models, backends)):
        yield _against_own_baselines(cells, baselines.by_experiment)
    yield backends
    if is_one_experiment and (setting := _strongest_setting(cells)):
        yield first_answer(setting, cells)


def _against(baseline: str | None, cells: Sequence[PlacedCell]) -> list[Answer]:
    if not baseline:
        return []
    is_variant = any(placed.result.backend.variant == baseline for placed in cells)
    return first_answer(VARIANTS if is_variant else BACKENDS, cells, baseline)


def _covers_most_models(found: Answer) -> bool:
    compared = {cell_in(contest).row.model for verdict in found.verdicts for contest in verdict.contests}
    return 2 * len(compared) >= len({placed.row.model for placed in found.cells})


def _against_own_baselines(cells: Sequence[PlacedCell], baselines: Mapping[str | None, str | None]) -> list[Answer]:
    """Return the answers of the experiments that have a variant named like a baseline, newest build first."""
    experiments = grouped(cells, lambda placed: placed.sheet.experiment)
    answers = [found for name in baselines for found in _against(baselines[name], experiments.get(name, []))]
    answers.sort(key=lambda found: -max(upstream_number(placed.result.setup) or 0 for placed in found.cells))
    return answers[:_MOST_EXPERIMENTS]


def _strongest_setting(cells: Sequence[PlacedCell]) -> Axis | None:
    """Return the setting whose values lie furthest apart in speed."""
    effects = {}
    for axis in setting_axes({placed.result.setup for placed in cells}):
        speeds = [[entrant.result.tps for entrant in contest.values()] for contest in contests_of(cells, axis)]
        if speeds:
            effects[axis] = round(fmean(log(max(found) / min(found)) for found in speeds), 9)
    return max(effects, key=effects.__getitem__, default=None)


def answer_sentences(found: Answer, cells: Sequence[PlacedCell], labels: Mapping[str | None, str]) -> list[str]:
    """Return its sentences, each with the machine and the experiment that it is true of, where `cells` have others."""
    axis, sheet = found.axis, found.cells[0].sheet
    has_machines = axis.noun != "machine" and any(placed.sheet.machine != sheet.machine for placed in cells)
    has_experiments = axis.own is not None and any(placed.sheet.experiment != sheet.experiment for placed in cells)
    place = ", ".join(
        filter(None, (labels[sheet.machine] if has_machines else "", sheet.experiment if has_experiments else ""))
    )
    return [f"{place}: {verdict.sentence}" if place else verdict.sentence for verdict in found.verdicts]
