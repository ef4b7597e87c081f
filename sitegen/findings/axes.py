"""What two results may differ in, and what else they must then share."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from sitegen.dataset.cells import column_of, setting_text
from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import setting_words
from sitegen.identity.builds import build_name
from sitegen.identity.settings import meant_settings, recorded_settings
from sitegen.records import Setup

NONE = "-"  # the side of the runs that lack a variant or a tag
_CACHE, _CACHE_KEYS = "cache", ("type_k", "type_v")


class Axis(NamedTuple):
    by: str  # its name in a link
    noun: str  # what its sides are
    side_of: Callable[[PlacedCell], str | None]  # None for a result that is on no side
    label: Callable[[str], str]
    shared: Callable[[PlacedCell], Hashable]  # what a pair agrees in, besides its model, test and number of GPUs
    own: tuple[str, ...] | None  # the settings in which a pair may differ. With None, each side is at its best


def _place(placed: PlacedCell) -> Hashable:
    return placed.sheet.machine, placed.sheet.experiment


def _place_and_column(placed: PlacedCell) -> Hashable:
    return _place(placed), column_of(placed.result.backend)


def _variant(placed: PlacedCell) -> str | None:
    """Among several variants that were inferred, a run with none may be any of them."""
    return placed.result.backend.variant or (None if len(placed.sheet.inferred_variants) > 1 else NONE)


BACKENDS = Axis(
    by="backend",
    noun="backend",
    side_of=lambda placed: placed.result.backend.name,
    label=str,
    shared=lambda placed: placed.sheet.machine,
    own=None,
)
VARIANTS = Axis(
    by="variant",
    noun="variant",
    side_of=_variant,
    label=lambda side: "runs with no variant" if side == NONE else side,
    shared=lambda placed: (_place(placed), placed.result.backend.name),
    own=(),
)
BUILDS = Axis(
    by="build",
    noun="build",
    side_of=lambda placed: build_name(placed.result.setup),
    label="build {}".format,
    shared=_place_and_column,
    own=(),
)
CAMPAIGNS = Axis(
    by="campaign",
    noun="campaign",
    side_of=lambda placed: placed.result.origin.campaign,
    label="campaign {}".format,
    shared=_place_and_column,
    own=(),
)


def machine_axis(labels: Mapping[str | None, str]) -> Axis:
    return Axis(
        by="machine",
        noun="machine",
        side_of=lambda placed: None if placed.sheet.is_hardware_unknown else placed.sheet.machine,
        label=labels.__getitem__,
        shared=lambda _: None,
        own=None,
    )


def tag_axis(tag: str) -> Axis:
    def shared(placed: PlacedCell) -> Hashable:
        backend, variant = column_of(placed.result.backend)
        return _place(placed), f"{backend}-".replace(f"-{tag}-", "-", 1), variant

    return Axis(
        by=tag,
        noun="tag",
        side_of=lambda placed: tag if tag in placed.result.backend.tags else NONE,
        label=lambda side: "runs without it" if side == NONE else side,
        shared=shared,
        own=(),
    )


@lru_cache(maxsize=256)
def setting_axis(key: str) -> Axis:
    """The types of the K and the V cache count as one setting."""
    by = _CACHE if key in _CACHE_KEYS else key
    keys = _CACHE_KEYS if by == _CACHE else (key,)

    def side_of(placed: PlacedCell) -> str | None:
        meant = meant_settings(placed.result.setup)
        is_known = all(name in meant for name in keys)
        return "/".join(dict.fromkeys(setting_text(meant[name]) for name in keys)) if is_known else None

    return Axis(
        by=by,
        noun="setting",
        side_of=side_of,
        label=lambda side: setting_words(by, int(side) if side in ("-1", "0", "1") else side),
        shared=lambda placed: (_place_and_column(placed), build_name(placed.result.setup)),
        own=keys,
    )


def setting_axes(setups: Iterable[Setup]) -> list[Axis]:
    """Return an axis for each setting that has several values."""
    known = {setup: meant_settings(setup) for setup in setups}
    printed = sorted({key for setup in known for key in recorded_settings(setup)})
    varying = (key for key in printed if len({meant[key] for meant in known.values() if key in meant}) > 1)
    return list({axis.by: axis for axis in map(setting_axis, varying)}.values())
