"""Experiments: the branches of a folder that each hold a contest of their own."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

from sitegen.dataset.labels.path_words import Described, free_stem, is_condition, words_of
from sitegen.dataset.labels.paths import folders_of, paths_of
from sitegen.dataset.labels.relabel import LABELS, Inference, label_of
from sitegen.dataset.sheets import Guess
from sitegen.identity.products import product_in
from sitegen.records import Record, Result

_LOOSE = ""  # the files that lie in no branch
_MOST_RIVALS = 20  # groups that one cell is looked up in


def infer_experiments(records: Sequence[Record]) -> Inference:
    """`records` have no experiment."""
    if len(folders_of(records)) < 2:
        return Inference()
    paths, root = paths_of(records)
    # A folder with one log is that run's name.
    files = Counter(path[0] for path in set(paths))
    branches = [path[0] if len(path) > 1 and files[path[0]] > 1 else _LOOSE for path in paths]
    members: dict[str, list[Record]] = defaultdict(list)
    for branch, record in zip(branches, records, strict=True):
        members[branch].append(record)
    spread = Counter(machine for own in members.values() for machine in {record.origin.machine for record in own})
    contests = {name for name, own in members.items() if not _only_sorts(name, own, spread) and _has_contest(own)}
    if not contests or len(members) < 2:
        return Inference()
    rest = tuple(sorted(members.keys() - contests))
    groups = _join_rounds([*((name,) for name in contests), *([rest] if rest else [])], members)
    if len(groups) < 2:
        return Inference()
    names: dict[str, str] = {}
    guesses = []
    for group in groups:
        name = _name(group, root)
        name = f"{name} (top folder)" if name in members and name not in group else name
        names |= dict.fromkeys(group, name)
        has_contest = "a contest of its own" if len(group) == 1 else "rounds of one contest"
        guesses.append(Guess("experiment", name, has_contest if contests & {*group} else "the other files"))
    return Inference([names[branch] for branch in branches], guesses)


def _only_sorts(name: str, records: list[Record], spread: Counter[str | None]) -> bool:
    """Whether a branch is named only for a model, a machine, a backend, a date or a condition."""
    if name == _LOOSE:
        return False
    machines, words = {record.origin.machine for record in records}, [word.key for word in words_of(name)]
    is_machine = (len(machines) == 1 < len(spread) and spread[machines.pop()] == 1) or bool(product_in(name))
    is_label = any(label_of(records[0], label) == name for label in LABELS)
    return is_machine or is_label or all(map(is_condition, words)) or Described(records).covers(name)


def _has_contest(records: list[Record]) -> bool:
    """Whether most rows have two or more results of some test on one machine."""
    counts = Counter((r.model.name, r.origin.machine, r.test) for r in records if isinstance(r, Result))
    contested = {key[:2] for key, count in counts.items() if count > 1}
    return 2 * len(contested) > len({key[:2] for key in counts})


def _join_rounds(groups: list[tuple[str, ...]], members: dict[str, list[Record]]) -> list[tuple[str, ...]]:
    """Two that share over half of the larger one's cells are rounds of the same work."""
    cells: dict[tuple[str, ...], set[Hashable]] = {
        group: {
            (r.model.name, r.backend.name, r.test) for name in group for r in members[name] if isinstance(r, Result)
        }
        for group in groups
    }
    contenders = cache(lambda group: _contenders([record for name in group for record in members[name]]))
    joined: dict[tuple[str, ...], list[str]] = {}
    holders: dict[Hashable, list[tuple[str, ...]]] = defaultdict(list)
    for group in sorted(groups, key=lambda group: (-len(cells[group]), group)):
        shared = Counter(larger for cell in cells[group] for larger in holders[cell][:_MOST_RIVALS])
        rounds = sorted(larger for larger, count in shared.items() if 2 * count > len(cells[larger]))
        rounds = [larger for larger in rounds if _is_same_contest(contenders(group), contenders(larger))]
        if rounds or (joined and not cells[group]):  # failed runs alone are no experiment
            joined[rounds[0] if rounds else next(iter(joined))] += group
        else:
            joined[group] = list(group)
            for cell in cells[group]:
                holders[cell].append(group)
    return [tuple(sorted(names)) for names in joined.values()]


def _contenders(records: list[Record]) -> set[str]:
    """The words in which the names of files that fill one cell differ."""
    stems = defaultdict(set)
    for record in records:
        if isinstance(record, Result):
            stems[record.origin.folder, record.model.name, record.backend.name, record.test].add(free_stem(record))
    words: set[str] = set()
    for own in set(map(frozenset, stems.values())):
        sets = [{word.key for word in words_of(stem)} for stem in own]
        words |= set.union(*sets) - set.intersection(*sets)
    described = Described(records if words else ())
    return {word for word in words if word not in described}


def _is_same_contest(one: set[str], other: set[str]) -> bool:
    """Stock against one patch, and stock against another, fill the same cells and are two experiments."""
    return not (one and other) or 2 * len(one & other) > min(len(one), len(other))


def _name(group: tuple[str, ...], root: str) -> str:
    if _LOOSE in group:
        return root
    return " + ".join(group) if len(group) < 3 else f"{group[0]} and {len(group) - 1} more folders"
