"""Campaigns: builds that serve as campaigns where nobody labelled any, and the order of a machine's campaigns."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from sitegen.dataset.cells import natural
from sitegen.dataset.infer.neighbours import label_by_neighbours
from sitegen.identity.settings import upstream_number
from sitegen.records import NO_BUILD, Build, Record, Result, Source

_Key = TypeVar("_Key", bound=Hashable)


class SourceOrder(NamedTuple):
    positions: dict[str, int]
    labelled: set[str | None]  # the sources' own campaigns
    is_configured: bool  # only then is the order a statement; a shell sorts `*` by name

    @classmethod
    def of(cls, sources: Sequence[Source], *, is_configured: bool) -> "SourceOrder":
        positions = {source.name: index for index, source in enumerate(sources)}
        return cls(positions, {source.campaign for source in sources}, is_configured)

    def last(self, records: Sequence[Record]) -> int:
        return max(self.positions.get(record.origin.source, 0) for record in records)


def infer_campaigns(records: Sequence[Record], crowded: list[list[Record]], sources: SourceOrder) -> list[str] | None:
    """Name a campaign for every record, or for none. `crowded` are the cells that hold several runs."""
    builds = _builds(records, crowded)
    build_of = dict(zip(records, builds, strict=True))
    overlaps: dict[Build, set[Build]] = defaultdict(set)
    for together in {frozenset(filter(None, (build_of[record] for record in cell))) for cell in crowded}:
        for build in together:
            overlaps[build] |= together - {build}
    if not any(overlaps.values()):
        return None
    by_build: dict[Build, list[Record]] = defaultdict(list)
    for record in records:
        if record.setup.build != NO_BUILD:
            by_build[record.setup.build.short].append(record)
    # From the newest back, each build goes just behind the newer ones that it shares a cell with.
    age: dict[Build, int] = {}
    for build in reversed(_order(by_build, sources)[0]):
        age[build] = max((age[other] + 1 for other in overlaps[build] if other in age), default=0)
    members = defaultdict(list)
    for build in reversed(age):
        members[age[build]].append(by_build[build][0].setup.build.label or "")
    names = {n: " + ".join(own) if len(own) < 3 else f"{own[-1]} + {len(own) - 1} older" for n, own in members.items()}
    return [names[0 if found is None else age[found]] for found in builds]


def _builds(records: Sequence[Record], crowded: list[list[Record]]) -> list[Build | None]:
    """A run that crashed printed no build line. It takes a neighbour's, other than one that already has its cell."""
    taken: dict[Record, set[Build]] = defaultdict(set)
    for cell in crowded:
        builds = {record.setup.build.short for record in cell}
        for record in cell:
            if record.setup.build == NO_BUILD:
                taken[record] |= builds
    known = [(record, None if record.setup.build == NO_BUILD else record.setup.build.short) for record in records]
    return label_by_neighbours(known, lambda record, build: build not in taken[record], must_agree=False)


def order_campaigns(
    campaigns: Mapping[str | None, Sequence[Record]], sources: SourceOrder
) -> tuple[list[str | None], bool]:
    """Return one machine's campaigns, oldest first, and whether that order is known."""
    if len(campaigns) == 1:
        return list(campaigns), True
    if sources.labelled.issuperset(campaigns):
        first = {name: min(sources.positions.get(r.origin.source, 0) for r in own) for name, own in campaigns.items()}
        return sorted(campaigns, key=first.__getitem__), True
    dates = {
        name: natural(found[0]) for name in campaigns if (found := re.search(r"\d{4}-\d\d(?:-\d\d.*)?", name or ""))
    }
    if len(set(dates.values())) == len(campaigns):
        return sorted(campaigns, key=dates.__getitem__), True
    return _order(campaigns, sources)


def _order(groups: Mapping[_Key, Sequence[Record]], sources: SourceOrder) -> tuple[list[_Key], bool]:
    """Order by configured sources, else times, else trustworthy build numbers. Failing that, the largest goes last."""
    for evidence in (*[sources.last] * sources.is_configured, _latest_time, _highest_number):
        values: dict[_Key, Any] = {key: evidence(records) for key, records in groups.items()}
        if None not in values.values() and len(set(values.values())) == len(groups):
            return sorted(groups, key=values.__getitem__), True
    return sorted(groups, key=lambda key: (sources.last(groups[key]), len(groups[key]), str(key))), False


def _latest_time(records: Sequence[Record]) -> str | None:
    return max((record.time for record in records if isinstance(record, Result) and record.time), default=None)


def _highest_number(records: Sequence[Record]) -> int | None:
    numbers = [upstream_number(setup) for setup in {r.setup for r in records} if setup.build != NO_BUILD]
    return max(filter(None, numbers)) if numbers and all(numbers) else None
