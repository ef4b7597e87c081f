"""Results into contests, from which every pair is taken."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from sitegen.dataset.cells import REPEAT_TOLERANCE, column_of, trusted
from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import PlacedCell
from sitegen.findings.axes import Axis
from sitegen.identity.builds import build_name
from sitegen.identity.settings import differing_settings, meant_settings, recorded_settings, table_columns
from sitegen.records import Result, Test

_Item = TypeVar("_Item")
_Key = TypeVar("_Key", bound=Hashable)


class Entrant(NamedTuple):
    """A side at its best."""

    placed: PlacedCell
    low: float | None  # the speed of its slowest repeat, where that is over 10% slower

    @property
    def result(self) -> Result:
        return self.placed.result


Contest = dict[str, Entrant]  # two or more sides, whose results differ only along one axis


def grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> dict[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def is_sound(result: Result) -> bool:
    """A fall to the CPU, a debug build and an impossible speed make no pair."""
    return result.tps > 0 and not result.setup.warnings


def contests_of(cells: Iterable[PlacedCell], axis: Axis) -> list[Contest]:
    """Return the contests of every test and depth."""

    def shared(placed: PlacedCell) -> Hashable:
        return placed.row.model, placed.result.test, gpu_label(placed.result), axis.shared(placed)

    sided = [placed for placed in cells if is_sound(placed.result) and axis.side_of(placed) is not None]
    if len(set(map(axis.side_of, sided))) < 2:
        return []
    groups = (group for group in grouped(sided, shared).values() if len(group) > 1)
    if axis.own is not None:
        groups = (alike for group in groups for alike in _with_equal_settings(group, axis.own or ()))
    by_side = (grouped(group, axis.side_of) for group in groups)
    return [{side or "": entrant_among(runs) for side, runs in sides.items()} for sides in by_side if len(sides) > 1]


def _with_equal_settings(cells: list[PlacedCell], own: tuple[str, ...]) -> Iterable[list[PlacedCell]]:
    """A setting parts runs if one printed it, and those that know it disagree.

    So does one that a table shows, where another table leaves it at a default that is not known.
    """
    known = {placed.result.setup: meant_settings(placed.result.setup) for placed in cells}
    printed = {key for setup in known for key in recorded_settings(setup)}.difference(own)
    keys = {key for key in printed if len({meant[key] for meant in known.values() if key in meant}) > 1}
    tables = [setup for setup in known if table_columns(setup) is not None]
    shown = {key for setup in tables for key in table_columns(setup) or ()}.difference(own)
    keys.update(key for key in shown if any(key not in known[setup] for setup in tables))
    return grouped(cells, lambda placed: tuple(map(known[placed.result.setup].get, keys))).values()


def entrant_among(runs: Sequence[PlacedCell]) -> Entrant:
    """Runs that only an inferred label tells apart are repeats, so that no finding rests on one."""
    best = max(runs, key=lambda placed: placed.result.tps)
    repeats = (placed for placed in runs if placed is best or _repeats(placed, best))
    slowest = min(result.tps for placed in repeats for result in trusted(placed.cell))
    return Entrant(best, slowest if best.result.tps > (1 + REPEAT_TOLERANCE) * slowest else None)


def _repeats(one: PlacedCell, other: PlacedCell) -> bool:
    ours, theirs = one.result.setup, other.result.setup
    is_same_column = _stated_column(one) == _stated_column(other)
    return is_same_column and build_name(ours) == build_name(theirs) and not differing_settings(ours, theirs)


def _stated_column(placed: PlacedCell) -> str:
    column = column_of(placed.result.backend)
    return column.backend if column.variant in placed.sheet.inferred_variants else column.label


def cell_in(contest: Contest) -> PlacedCell:
    """Return one of a contest's results, for what they all share."""
    return next(iter(contest.values())).placed


def field_of(cells: Iterable[PlacedCell], axis: Axis, kind: str) -> list[Contest]:
    """Return the contests that a sentence on prompts or on generation rests on.

    Backends and machines are judged in one test, at the shallowest depth. A patch or a setting may tell only in a
    long test or at depth, so there all count.
    """
    of_kind = [placed for placed in cells if placed.result.test.kind == kind]
    if axis.own is not None:
        return _without_tiny_tests(contests_of(of_kind, axis))
    by_depth = grouped(of_kind, lambda placed: placed.result.test.depth)
    for depth in sorted(by_depth):
        if contests := _in_usual_test(_without_tiny_tests(contests_of(by_depth[depth], axis)), by_depth[depth]):
            return contests
    return []


def _without_tiny_tests(contests: list[Contest]) -> list[Contest]:
    return [contest for contest in contests if not cell_in(contest).result.test.is_tiny] or contests


def _in_usual_test(contests: list[Contest], cells: list[PlacedCell]) -> list[Contest]:
    """The usual test is llama-bench's own, unless another was run on more models, and pairs over twice as many."""
    by_test = grouped(contests, lambda contest: cell_in(contest).result.test)
    if not by_test:
        return []
    models: dict[Test, set[str]] = defaultdict(set)
    for placed in cells:
        if is_sound(placed.result):
            models[placed.result.test].add(placed.row.model)
    fullest = min(by_test, key=lambda test: (-len(by_test[test]), test.nearness))
    own = next((test for test in models if test.is_usual), fullest)
    of_own = by_test.get(own, [])
    is_better = len(by_test[fullest]) > 2 * len(of_own) and len(models[fullest]) > len(models[own])
    return by_test[fullest] if is_better else of_own
