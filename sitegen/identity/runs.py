"""Whether two pieces of output come from one run of llama-bench."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.hardware import is_disjoint, main_devices
from sitegen.identity.settings import HIDDEN, chosen_settings
from sitegen.records import NO_BUILD, Result, Settings, Setup, Test

_ROUNDING = 0.00501  # Markdown prints two decimals


class Reading(NamedTuple):
    """A row that is not yet a result."""

    setup: Setup
    test: Test
    tps: float
    stddev: float | None
    time: str | None


def is_same_run(one: Reading | Result, other: Reading | Result) -> bool:
    """Return whether two rows are one measurement.

    Slow tests agree to two decimals by chance, so nothing else about the two may disagree.
    """
    is_alike = abs(one.tps - other.tps) <= _ROUNDING and abs((one.stddev or 0) - (other.stddev or 0)) <= _ROUNDING
    is_same_time = one.time == other.time or not (one.time and other.time)
    return one.test == other.test and is_alike and is_same_time and may_be_one_setup(one.setup, other.setup)


def is_same_table(one: Sequence[Result], other: Sequence[Result]) -> bool:
    """Return whether one table is the other, or several of its rows."""
    part, whole = sorted((_figures(one), _figures(other)), key=len)
    has_deviation = any(stddev for _, _, stddev in part)  # without one, equal figures prove too little
    return part <= whole and (len(part) > 1 or part == whole) and has_deviation


def _figures(table: Sequence[Result]) -> set[tuple[Test, float, float | None]]:
    return {(result.test, result.tps, result.stddev) for result in table}


def may_be_one_setup(one: Setup, other: Setup) -> bool:
    unshared = {key for key, _ in set(one.settings) ^ set(other.settings)}
    if one.unread_columns == other.unread_columns == () and unshared - HIDDEN:
        return False  # two whole tables of one run have the same columns
    settings = dict(one.settings)
    is_same_build = len({one.build.short, other.build.short} - {NO_BUILD}) < 2
    settings_agree = all(settings.get(key, value) == value for key, value in other.settings)
    return is_same_build and settings_agree and not is_disjoint(one, other)


@lru_cache(maxsize=4096)
def chosen_setup(setup: Setup) -> tuple[Settings, int]:
    """Return a key that is equal for runs that were asked for alike, whatever the defaults of their builds."""
    return chosen_settings(setup), len(main_devices(setup.devices))
