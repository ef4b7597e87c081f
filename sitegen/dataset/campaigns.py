"""Campaigns: builds that serve as campaigns where nobody labelled any, and the order of a machine's campaigns."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from sitegen.dataset.neighbours import label_by_neighbours
from sitegen.dataset.settings import upstream_number
from sitegen.records import NO_BUILD, Build, Failure, Result

_Key = TypeVar("_Key", bound=Hashable)
_Records = Sequence[Result | Failure]


def infer_campaigns(
    records: _Records, crowded: Iterable[list[Result]], source_order: Mapping[str, int]
) -> list[str] | None:
    """Name a campaign for every record, or for none. `crowded` are the cells that hold several results."""
    overlaps: dict[Build, set[Build]] = defaultdict(set)
    for builds in {frozenset(result.setup.build for result in cell) - {NO_BUILD} for cell in crowded}:
        for build in builds:
            overlaps[build] |= builds - {build}
    if not any(overlaps.values()):
        return None
    by_build: dict[Build, list[Result | Failure]] = defaultdict(list)
    for record in records:
        if record.setup.build != NO_BUILD:
            by_build[record.setup.build].append(record)
    # From the newest back, each build goes just behind the newer ones that it shares a cell with.
    age: dict[Build, int] = {}
    for build in reversed(_order(by_build, source_order)[0]):
        age[build] = max((age[other] + 1 for other in overlaps[build] if other in age), default=0)
    members = defaultdict(list)
    for build in reversed(age):
        members[age[build]].append(build.label or "")
    names = {n: " + ".join(labels[:2]) + (" + …" if len(labels) > 2 else "") for n, labels in members.items()}
    known = [(record, names[age[build]] if (build := record.setup.build) in age else None) for record in records]
    return label_by_neighbours(known, names[0], must_agree=False)


def order_campaigns(
    campaigns: Mapping[str | None, _Records], source_order: Mapping[str, int], labelled: Sequence[str | None]
) -> tuple[list[str | None], bool]:
    """Return one machine's campaigns, oldest first, and whether that order is known.

    `labelled` are the campaigns of the sources, in the configuration's order, which beats all other evidence.
    """
    if len(campaigns) == 1:
        return list(campaigns), True
    if all(name in labelled for name in campaigns):
        first = {name: min(source_order.get(r.origin.source, 0) for r in found) for name, found in campaigns.items()}
        return sorted(campaigns, key=first.__getitem__), True
    dates = {name: match[0] for name in campaigns if (match := re.search(r"\d{4}-\d\d(?:-\d\d.*)?", name or ""))}
    if len(set(dates.values())) == len(campaigns):
        return sorted(campaigns, key=dates.__getitem__), True
    return _order(campaigns, source_order)


def _order(groups: Mapping[_Key, _Records], source_order: Mapping[str, int]) -> tuple[list[_Key], bool]:
    """Order by times, else trustworthy build numbers, else sources. Failing that, the largest group goes last."""
    for evidence in (_latest_time, _highest_number, lambda records: _last_source(records, source_order)):
        values: dict[_Key, Any] = {key: evidence(records) for key, records in groups.items()}
        if None not in values.values() and len(set(values.values())) == len(groups):
            return sorted(groups, key=values.__getitem__), True
    return sorted(groups, key=lambda key: (_last_source(groups[key], source_order), len(groups[key]), str(key))), False


def _latest_time(records: _Records) -> str | None:
    return max((record.time for record in records if isinstance(record, Result) and record.time), default=None)


def _highest_number(records: _Records) -> int | None:
    numbers = [upstream_number(setup) for setup in {r.setup for r in records} if setup.build != NO_BUILD]
    return max(filter(None, numbers)) if numbers and all(numbers) else None


def _last_source(records: _Records, source_order: Mapping[str, int]) -> int:
    return max(source_order.get(record.origin.source, 0) for record in records)
