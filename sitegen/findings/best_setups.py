"""The settings to choose for one model on one machine, and what they gain over llama.cpp's defaults."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from sitegen.dataset.cells import column_of
from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import (
    KIND_WORDS,
    column_words,
    listed,
    reading_speed,
    setting_words,
    size_words,
    test_words,
    times,
)
from sitegen.findings.contests import entrant_among, grouped, is_sound
from sitegen.findings.pairs import Pair
from sitegen.findings.sentences import HARDLY_MATTERS_WITHIN
from sitegen.identity.builds import build_name
from sitegen.identity.settings import current_defaults, default_settings, is_fork, meant_settings, varying_settings
from sitegen.records import Setup

_PROMPT_TOKENS, _REPLY_TOKENS = 2000, 500  # the request that decides between two setups
_LEAST_MEMORY_GIB = 0.05


class Pick(NamedTuple):
    """The setup to choose in one test."""

    chosen: PlacedCell
    level: list[PlacedCell]  # all that are as fast as the fastest
    rivals: list[PlacedCell]
    beats_defaults: bool
    sentence: str


class BestSetups(NamedTuple):
    picks: list[Pick]  # for prompts and for generation, and again at the greatest depth if the choice is another there
    served: PlacedCell
    served_words: str


def best_setups(cells: Sequence[PlacedCell]) -> BestSetups | None:
    """`cells` are those of one model on one machine."""
    shallow, deep = [], []
    for kind in KIND_WORDS:
        sound = (placed for placed in cells if placed.result.test.kind == kind and is_sound(placed.result))
        by_test = grouped(sound, lambda placed: placed.result.test)
        if by_test:
            # The test that the most setups ran decides.
            first = min(by_test, key=lambda test: (test.is_tiny, -len(by_test[test]), test.depth, test.nearness))
            last = max((test for test in by_test if test.name == first.name), key=lambda test: test.depth)
            near, far = _pick(by_test[first]), _pick(by_test[last])
            shallow.append(near)
            if _twin(near.chosen, far.rivals) and not _twin(near.chosen, far.level):
                deep.append(far)
    return BestSetups([*shallow, *deep], *_served(shallow)) if shallow else None


def _pick(rivals: list[PlacedCell]) -> Pick:
    """Of the setups that are level with the fastest, take the one that departs least from the defaults."""
    keys = varying_settings(frozenset(placed.result.setup for placed in rivals))
    has_columns = len({column_of(placed.result.backend) for placed in rivals}) > 1
    has_auto = any(meant_settings(placed.result.setup).get("flash_attn") == -1 for placed in rivals)

    def departures(placed: PlacedCell) -> list[str]:
        return _departures(placed.result.setup, keys, has_auto=has_auto)

    def words(placed: PlacedCell) -> str:
        meant, changed = meant_settings(placed.result.setup), departures(placed)
        named = (key for key in keys if key in changed or (key == "flash_attn" and key in meant))
        settings = ", ".join(setting_words(key, meant[key]) for key in named)
        if keys and not changed:
            settings = f"the defaults ({settings})" if settings else "the defaults"
        return ", ".join(filter(None, (column_words(placed.result.backend) if has_columns else "", settings)))

    fastest = max(rivals, key=lambda placed: placed.result.tps)
    level = [placed for placed in rivals if _is_level(fastest, placed)]
    chosen = min(level, key=lambda placed: (len(departures(placed)), -placed.result.tps))
    defaults = [placed for placed in rivals if _place(placed) == _place(chosen) and not departures(placed)]
    gain = _gain(chosen, defaults) if defaults and departures(chosen) else ""
    others = list(dict.fromkeys(f"“{words(placed)}”" for placed in level if words(placed) != words(chosen)))
    ties = _tie_words(others, is_all=len(level) == len(rivals)) if others else ""
    test, setup = chosen.result.test, words(chosen) and f" with {words(chosen)}"
    speed = f"{KIND_WORDS[test.kind].capitalize()}: {reading_speed(chosen.result.tps)} t/s ({test_words(test)}){setup}."
    return Pick(chosen, level, rivals, bool(gain), " ".join(filter(None, (speed, gain, ties))))


def _tie_words(others: Sequence[str], *, is_all: bool) -> str:
    return "Every setup tried is level." if is_all else f"Level with it: {listed(others, 2)}."


def _is_level(fastest: PlacedCell, other: PlacedCell) -> bool:
    pair = Pair.of(entrant_among([fastest]), entrant_among([other]))
    return pair.ratio <= HARDLY_MATTERS_WITHIN or pair.is_level


def _departures(setup: Setup, keys: Sequence[str], *, has_auto: bool) -> list[str]:
    """Return the swept settings that are not known to be at their default.

    Flash attention is on by default wherever it works, so `on` stands for `auto` where that was not run.
    """
    of_its_build = meant_settings(setup._replace(settings=tuple(default_settings(setup).items())))
    meant, defaults = meant_settings(setup), current_defaults(fork=is_fork(setup)) | of_its_build
    if defaults["flash_attn"] == -1 and not has_auto:
        defaults["flash_attn"] = 1
    return [key for key in keys if key in meant and meant[key] != defaults.get(key)]


def _place(placed: PlacedCell) -> Hashable:
    """Return what the runs of a sweep share."""
    return placed.sheet.experiment, column_of(placed.result.backend), build_name(placed.result.setup)


def _gain(chosen: PlacedCell, defaults: Sequence[PlacedCell]) -> str:
    pair = Pair.of(entrant_among([chosen]), entrant_among(defaults))
    ours, theirs = (_memory_gib(side.placed) for side in (pair.a, pair.b))
    extra = ours - theirs if ours and theirs else None
    if extra is None:
        cost = ""
    elif abs(extra) < _LEAST_MEMORY_GIB:
        cost = ", in the same memory"
    else:
        cost = f", for {size_words(abs(extra))} {'more' if extra > 0 else 'less'} memory"
    return f"That is {times(pair.ratio)} the {reading_speed(pair.b.result.tps)} of the defaults{cost}."


def _memory_gib(placed: PlacedCell) -> float:
    measured = dict(placed.result.measurements)
    return (measured.get("device_mib") or measured.get("host_mib") or 0) / 1024


def _twin(placed: PlacedCell, among: Sequence[PlacedCell]) -> PlacedCell | None:
    """Return the run of the same setup in another test."""
    meant = meant_settings(placed.result.setup)
    return next(
        (other for other in among if _place(other) == _place(placed) and meant_settings(other.result.setup) == meant),
        None,
    )


def _served(picks: Sequence[Pick]) -> tuple[PlacedCell, str]:
    """Return the one setup to serve the model with, and why."""
    if len(picks) == 1:
        return picks[0].chosen, "To serve it so"
    prompts, generation = picks
    for pick, other in ((prompts, generation), (generation, prompts)):
        if _twin(pick.chosen, other.level):
            return pick.chosen, "To serve it at its best for both"
    seconds = {
        _PROMPT_TOKENS / reading.result.tps + _REPLY_TOKENS / writing.result.tps: reading
        for reading in prompts.rivals
        if (writing := _twin(reading, generation.rivals))
    }
    if not seconds:
        pick = prompts if prompts.beats_defaults and not generation.beats_defaults else generation
        return pick.chosen, f"To serve it at its best for {KIND_WORDS[pick.chosen.result.test.kind]}"
    return seconds[min(seconds)], "To serve it with the best compromise between these two tests"
