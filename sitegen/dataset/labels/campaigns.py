"""Dates or builds serve as campaigns where a machine ran a test again and nobody labelled the rounds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from sitegen.dataset.labels.campaign_order import order_by_evidence
from sitegen.dataset.labels.collisions import find_collisions
from sitegen.dataset.labels.path_words import Date, date_in, free_stem
from sitegen.dataset.labels.series import Names, Series
from sitegen.dataset.sheets import SourceOrder
from sitegen.records import NO_BUILD, Build, Record


def related_runs(series: Sequence[Series]) -> list[list[Series]]:
    """Group one machine's runs by the folders that share a model. No group has a say in another's campaigns."""
    roots: dict[Hashable, Hashable] = {}

    def root_of(member: Hashable) -> Hashable:
        while roots.setdefault(member, member) != member:
            roots[member] = roots[roots[member]]
            member = roots[member]
        return member

    for folder, name in {(run.folder, run.model.name or run.stem) for run in series}:
        roots[root_of(folder)] = root_of(name)
    # A failed run may name no model. It then goes with the logs of its name.
    nameless = {run.stem for run in series if not run.model.name}
    for run in series if nameless else ():
        if run.stem in nameless:
            roots[root_of(run.folder)] = root_of(run.stem)
    groups = defaultdict(list)
    for run in series:
        groups[root_of(run.folder)].append(run)
    return list(groups.values())


def campaigns_by_date(series: Sequence[Series]) -> Names:
    """Take the dates of folders, or those of files where colliding ones of one folder differ in them.

    Folders whose runs collide for another reason are left to the later steps, as they would be alone.
    """
    collisions = find_collisions(series)
    date_of = _file_date if any(map(_differ_in_file_dates, collisions)) else _folder_date
    dated, undated = set(), set()
    for collision in collisions:
        if len(set(filter(None, map(date_of, collision)))) > 1:
            dated |= {run.folder for run in collision}
        elif len({(run.folder, run.setup.build) for run in collision if run.is_measured}) > 1:
            undated |= {run.folder for run in collision}
    left = undated - dated
    return _dated([run for run in series if run.folder not in left], date_of) if dated else {}


def _differ_in_file_dates(collision: list[Series]) -> bool:
    dates = {(_folder_date(run), _file_date(run)) for run in collision if _file_date(run)}
    return len(dates) > len({folder for folder, _ in dates})


def campaigns_beside_undated(series: Sequence[Series]) -> Names:
    """As a last resort, one dated folder beside undated runs of the same tests is a campaign."""
    if any(len(set(map(_folder_date, collision))) > 1 for collision in find_collisions(series)):
        return _dated(series, _folder_date)
    return {}


def _dated(series: Sequence[Series], date_of: Callable[[Series], Date | None]) -> Names:
    return {run.number: date.name for run in series if (date := date_of(run))}


def _folder_date(run: Series) -> Date | None:
    return date_in("/".join(run.folder[1:])) or date_in("".join(run.folder[:1]))


def _file_date(run: Series) -> Date | None:
    return date_in(free_stem(run)) or _folder_date(run)


def campaigns_by_build(series: Sequence[Series], sources: SourceOrder) -> Names:
    """Builds that follow each other and share no cell are one round. Builds with no known order are none."""
    collisions = find_collisions(series)
    if not collisions:
        return {}
    builds = _builds(series, collisions)
    contested: dict[Build, set[int]] = defaultdict(set)  # the collisions in which each build meets another
    for number, collision in enumerate(collisions):
        together = {builds[run.number] for run in collision if run.number in builds}
        if len(together) > 1:
            for build in together:
                contested[build].add(number)
    # A build that repeats nothing joins a round only where it lies in a folder with one that does.
    folders = {run.folder for run in series if builds.get(run.number) in contested}
    builds = {run.number: builds[run.number] for run in series if run.number in builds and run.folder in folders}
    records: dict[Build, list[Record]] = defaultdict(list)
    for run in series:
        if run.setup.build != NO_BUILD and run.folder in folders:
            records[run.setup.build.short] += run.records
    order = order_by_evidence(records, sources) if contested else None
    if not order:
        return {}
    names: dict[Build, str] = {}
    for members in _rounds(order, contested):
        labels = [min(record.setup.build.label or "" for record in records[build]) for build in members]
        names |= dict.fromkeys(members, " + ".join(labels) if len(labels) < 3 else f"{labels[0]} to {labels[-1]}")
    return {number: names[build] for number, build in builds.items() if build in names}


def _rounds(order: list[Build], contested: dict[Build, set[int]]) -> list[list[Build]]:
    """Go back from the newest build, and start another round whenever a cell would be measured twice."""
    rounds: list[list[Build]] = [[]]
    taken: set[int] = set()
    for build in reversed(order):
        if taken & contested[build]:
            rounds.append([])
            taken = set()
        rounds[-1].insert(0, build)
        taken |= contested[build]
    return rounds


def _builds(series: Sequence[Series], collisions: list[list[Series]]) -> dict[int, Build]:
    """A run that crashed printed no build. It borrows the commonest one near it that does not have its cell yet."""
    builds = {run.number: run.setup.build.short for run in series if run.setup.build != NO_BUILD}
    votes: dict[Hashable, Counter[Build]] = defaultdict(Counter)
    for run in series:
        if run.number in builds:
            for place in _surroundings(run):
                votes[place][builds[run.number]] += len(run.records)
    taken: dict[int, list[set[Build]]] = defaultdict(list)
    for collision in collisions:
        present = {run.setup.build.short for run in collision}
        for run in collision:
            taken[run.number].append(present)
    for run in series:
        if run.number not in builds:
            near = (build for place in _surroundings(run) for build, _ in votes[place].most_common())
            if build := next((build for build in near if not any(build in cell for cell in taken[run.number])), None):
                builds[run.number] = build
    return builds


def _surroundings(run: Series) -> tuple[Hashable, ...]:
    """Return its file, its backend's runs in its folder, and its folder."""
    return run.origin.file_key, (run.folder, run.backend.name), (run.folder,)
