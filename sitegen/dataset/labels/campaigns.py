"""Campaigns: dates or builds that serve as campaigns where nobody labelled any, and the order of campaigns."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from sitegen.dataset.cells import natural
from sitegen.dataset.labels.collisions import Collision
from sitegen.dataset.labels.neighbours import label_by_neighbours
from sitegen.dataset.labels.path_words import Date, date_in, free_stem
from sitegen.dataset.labels.relabel import Inference
from sitegen.dataset.sheets import Guess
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


def campaigns_by_date(records: Sequence[Record], collisions: list[Collision], *, or_none: bool = False) -> Inference:
    """The dates of folders, or those of files where one dated folder holds several.

    With `or_none`, it is enough that one of two runs lies in a dated folder.
    """

    def differ(date_of: Callable[[Record], Date | None], within: Callable[[Record], object] = lambda _: None) -> bool:
        dates = [{(within(record), date) for record in own if (date := date_of(record))} for own in collisions]
        return any(len(own) > len({group for group, _ in own}) for own in dates)

    date_of = _date if differ(_date, within=_folder_date) else _folder_date
    if not differ(date_of) and not (or_none and any(len(set(map(_folder_date, own))) > 1 for own in collisions)):
        return Inference()
    dates = list(map(date_of, records))
    styles = {date.style for date in dates if date and date.style}
    names = [date and date.name_among(styles) for date in dates]
    return Inference(
        names, [Guess("campaign", name, "a date in the path") for name in sorted(set(filter(None, names)))]
    )


def campaigns_by_build(records: Sequence[Record], collisions: list[Collision], sources: SourceOrder) -> Inference:
    """Builds that follow each other and share no cell are one round."""
    builds = _builds(records, collisions)
    build_of = {(r.origin.file_key, r.setup.build.short): build for r, build in zip(records, builds, strict=True)}
    cells: dict[Build, set[int]] = defaultdict(set)  # the collisions that each takes part in
    for number, collision in enumerate(collisions):
        together = set(filter(None, (build_of[r.origin.file_key, r.setup.build.short] for r in collision)))
        for build in together if len(together) > 1 else ():
            cells[build].add(number)
    if not cells:
        return Inference()
    by_build: dict[Build, list[Record]] = defaultdict(list)
    for record in records:
        if record.setup.build != NO_BUILD:
            by_build[record.setup.build.short].append(record)
    order, is_ordered = _order(by_build, sources)
    rounds: list[list[Build]] = []
    taken: set[int] = set()
    for build in reversed(order):
        if not rounds or taken & cells[build] or not is_ordered:
            rounds.append([])
            taken = set()
        rounds[-1].insert(0, build)
        taken |= cells[build]
    names: dict[Build, str] = {}
    for own in rounds:
        labels = [min(record.setup.build.label or "" for record in by_build[build]) for build in own]
        names |= dict.fromkeys(own, " + ".join(labels) if len(own) < 3 else f"{labels[0]} to {labels[-1]}")
    guesses = [Guess("campaign", name, "its build") for name in dict.fromkeys(names[build] for build in order)]
    return Inference([names[build] if build else None for build in builds], guesses)


def _folder_date(record: Record) -> Date | None:
    return date_in(f"{record.origin.folder}/") or date_in(f"{record.origin.source}/")


def _date(record: Record) -> Date | None:
    return date_in(free_stem(record)) or _folder_date(record)


def _builds(records: Sequence[Record], collisions: list[Collision]) -> list[Build | None]:
    """A run that crashed printed no build line. It takes a neighbour's, other than one that already has its cell."""
    taken: dict[tuple[str, str], list[set[Build]]] = defaultdict(list)
    for collision in collisions:
        builds = {record.setup.build.short for record in collision}
        for record in collision:
            if record.setup.build == NO_BUILD:
                taken[record.origin.file_key].append(builds)
    known = [(record, None if record.setup.build == NO_BUILD else record.setup.build.short) for record in records]
    return label_by_neighbours(known, lambda r, build: not any(build in own for own in taken[r.origin.file_key]))


def order_campaigns(
    campaigns: Mapping[str | None, Sequence[Record]], sources: SourceOrder
) -> tuple[list[str | None], bool]:
    """Return one machine's campaigns, oldest first, and whether that order is known."""
    if len(campaigns) == 1:
        return list(campaigns), True
    if sources.labelled.issuperset(campaigns):
        first = {name: min(sources.positions.get(r.origin.source, 0) for r in own) for name, own in campaigns.items()}
        if len(set(first.values())) == len(first):
            return sorted(campaigns, key=first.__getitem__), True
    named = {name: date for name, own in campaigns.items() if name and (date := date_in(name) or _date(own[0]))}
    # The runs with no label may be the oldest or the newest, but the others still have their order.
    rest: list[str | None] = [name for name in campaigns if name not in named]
    days = {name: (*date[:3], natural(name) if date_in(name) else "") for name, date in named.items()}
    is_dated = len(set(days.values())) == len(days) and all(date.month for date in named.values())
    if is_dated and not rest and all(date.year for date in named.values()):
        return sorted(campaigns, key=lambda name: days[name or ""]), True
    if is_dated and not rest and not any(date.year for date in named.values()):
        times = {name: _latest_time(own) for name, own in campaigns.items()}
        if None not in times.values() and len(set(times.values())) == len(times):
            return sorted(campaigns, key=lambda name: times[name] or ""), True
        # With no year, the longest pause is where they start: November, December, January.
        months = sorted({date.month for date in named.values()})
        start = max(months, key=lambda month: (month - months[months.index(month) - 1]) % 12)
        return sorted(campaigns, key=lambda name: ((days[name or ""][1] - start) % 12, days[name or ""])), True
    order, is_ordered = _order(campaigns, sources)
    if not is_ordered and is_dated and named:
        return [*rest, *sorted(named, key=days.__getitem__)], False
    return order, is_ordered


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
