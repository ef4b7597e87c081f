"""Machines that nobody labelled. There is one, unless the runs show several."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from sitegen.dataset.cells import column_of, row_of
from sitegen.dataset.labels.path_words import Described, free_stem, is_condition, names_computer, words_of
from sitegen.dataset.labels.paths import Path, folders_of, paths_of
from sitegen.dataset.labels.relabel import Inference
from sitegen.dataset.sheets import Guess
from sitegen.identity.hardware import each_once, group_hardware, name_machines, only_hardware, spans_machines
from sitegen.identity.products import product_in, product_name
from sitegen.records import Record, Setup, distinct

_VENDORS = {"metal": "apple", "cuda": "nvidia", "rocm": "amd"}
_NOT_ON_A_MAC = ("cuda", "rocm", "hip", "sycl", "musa", "cann")
_TITLE_PARTS = re.compile(r"(?:\s+[—–|·-]\s+|[,:]\s+)(?![^(]*\))")


class _Owner(NamedTuple):
    """A machine, before it has a name of its own."""

    name: str
    evidence: str
    path: Path = ()  # the file or folder that it is confined to


def infer_machines(records: Sequence[Record], titles: Mapping[tuple[str, str], str]) -> Inference:
    """`records` have no machine."""
    records = _pooled(records)
    setups = distinct(records, "setup")
    kinds = {setup: only_hardware(setup) for setup in setups}
    groups = group_hardware(set(kinds.values()))
    backends = {(backend.name or "").lower() for backend in distinct(records, "backend")}
    reason = (
        (spans_machines(Setup(devices=kind.devices) for kind, *_ in groups) and "the logs name different GPUs")
        or (_exclude_each_other(backends) and "Metal runs on no computer that has the other backends")
        or (len(groups) > 1 and _has_cell_on_two_cpus(records) and "one test ran on different CPUs")
        or (_mention_several_products(records, titles, kinds) and "paths or titles name different hardware")
    )
    by_folders = _by_folders(records)
    if not reason:
        return by_folders
    names = {kind: name for group, name in zip(groups, name_machines(groups), strict=True) for kind in group}
    shown = [names.get(kinds[record.setup]) for record in records]
    owners = _Neighbourhood(records, shown, titles).owners()
    unique = _unique_names(set(owners))
    pairs = set(zip(by_folders.names, owners, strict=False))
    if len(unique) < len(pairs) == len(set(by_folders.names)):  # some of those computers have the same hardware
        return by_folders
    guesses = [Guess("machine", name, owner.evidence) for owner, name in unique.items()]
    return Inference([unique[owner] for owner in owners], [Guess("machine", "", reason), *guesses])


def _pooled(records: Sequence[Record]) -> Sequence[Record]:
    """Jobs that `sitegen run` started in one place share their hardware, whichever part of it each one shows."""
    if not any(map(attrgetter("origin.job"), records)):
        return records
    places = [job and (r.origin.source, r.origin.folder, job.place) for r in records for job in [r.origin.job]]
    seen = defaultdict(set)
    for place, record in zip(places, records, strict=True):
        seen[place].add(only_hardware(record.setup))
    pools = {
        place: Setup(
            devices=each_once(sorted((kind.devices for kind in kinds), key=str)),
            cpu=min((kind.cpu for kind in kinds if kind.cpu), default=None),
        )
        for place, kinds in seen.items()
        if place and not spans_machines(Setup(cpu=kind.cpu) for kind in kinds)
    }
    return [r._replace(setup=pools[place]) if place in pools else r for place, r in zip(places, records, strict=True)]


def _by_folders(records: Sequence[Record]) -> Inference:
    """For runs that all lie in folders such as `laptop` and `node2`."""
    folders = folders_of(records)
    if len(folders) < 2 or not any(names_computer(name) for own in folders for name in "/".join(own).split("/")):
        return Inference()
    paths = paths_of(records)[0]
    homes = {path: next((n for n in path[:-1] if names_computer(n) or product_in(n)), "") for path in set(paths)}
    names = sorted(set(homes.values()))
    if len(names) < 2 or not all(names) or not any(map(names_computer, names)):
        return Inference()
    guesses = [Guess("machine", name, "its folder") for name in names]
    return Inference(
        [homes[path] for path in paths], [Guess("machine", "", "folders are named for computers"), *guesses]
    )


def infer_drivers(records: Sequence[Record]) -> Inference:
    """A Vulkan run that names no device takes the driver of its machine, where that shows just one."""
    if not any(backend.name == "Vulkan" and not backend.is_given for backend in distinct(records, "backend")):
        return Inference()
    drivers = defaultdict(set)
    for machine, backend, devices in {(r.origin.machine, r.backend, r.setup.devices) for r in records}:
        if not backend.is_given and (backend.name or "").startswith("Vulkan") and any(d.driver for d in devices):
            drivers[machine].add(backend.name)
    only = {machine: name for machine, (name, *others) in drivers.items() if name != "Vulkan" and not others}
    names = [
        only.get(r.origin.machine)
        if r.backend.name == "Vulkan" and not (r.backend.is_given or r.setup.devices)
        else None
        for r in records
    ]
    evidence = "these runs name no device, and it is the only driver that their machine shows"
    return Inference(names, [Guess("backend", name, evidence, "Vulkan") for name in sorted(set(filter(None, names)))])


def _exclude_each_other(backends: Iterable[str]) -> bool:
    names = list(backends)
    return any(name.startswith("metal") for name in names) and any(name.startswith(_NOT_ON_A_MAC) for name in names)


def _has_cell_on_two_cpus(records: Sequence[Record]) -> bool:
    cells = defaultdict(set)
    for record in records:
        cells[row_of(record), column_of(record.backend).backend, getattr(record, "test", None)].add(record.setup.cpu)
    return any(spans_machines(Setup(cpu=cpu) for cpu in cpus) for cpus in set(map(frozenset, cells.values())))


def _mention_several_products(
    records: Sequence[Record], titles: Mapping[tuple[str, str], str], kinds: Mapping[Setup, Setup]
) -> bool:
    """Only where a log does not show its hardware does its name count."""
    if all(kind.devices for kind in kinds.values()):
        return False
    files = {record.origin.file_key: record for record in records}
    texts = {(titles.get(key, ""), r.origin.folder, free_stem(r), bool(r.setup.devices)) for key, r in files.items()}
    products = {
        (product, shows) for *own, shows in texts if (product := next(filter(None, map(product_in, own)), None))
    }
    return len({product for product, _ in products}) > 1 and not all(shows for _, shows in products)


class _Neighbourhood:
    """Which hardware each file and each folder shows."""

    def __init__(
        self, records: Sequence[Record], shown: list[str | None], titles: Mapping[tuple[str, str], str]
    ) -> None:
        self.records, self.shown, self.titles = records, shown, titles
        self.paths, self.root = paths_of(records)
        self.inside: dict[Path, list[Record]] = defaultdict(list)
        self.hardware: dict[Path, set[str]] = defaultdict(set)
        self.reports: set[Path] = set()  # the folders that hold a file with a title
        for record, path, name in zip(records, self.paths, shown, strict=True):
            # What lies beside the top folder's own files is not theirs.
            for place in (path[:length] for length in range(len(path) > 1, len(path) + 1)):
                self.inside[place].append(record)
                self.hardware[place].update([name] if name else ())
            if record.origin.file_key in titles:
                self.reports.add(path[:-1])
        self.homes: dict[Path, Path] = {}
        self.clashes: dict[Path, bool] = {}

    def owners(self) -> list[_Owner]:
        found: dict[tuple[Path, str | None, str | None], _Owner] = {}
        keys = list(zip(self.paths, self.shown, (record.backend.name for record in self.records), strict=True))
        for key, record in zip(keys, self.records, strict=True):
            if key not in found:
                found[key] = self._owner(record, *key[:2])
        return [found[key] for key in keys]

    def _owner(self, record: Record, path: Path, shown: str | None) -> _Owner:
        title, own = self.titles.get(record.origin.file_key), self.hardware[path]
        if not shown and len(own) == 1 and _can_run(record, *own):
            (shown,) = own
        if shown:
            # Two people's reports of the same card are two machines.
            is_report = title and product_in(title) and len(own) == 1
            return _Owner(shown, "the hardware in its logs", path if is_report else ())
        if title:
            return _Owner(_title_name(title, self.inside[path]), "the title of its file", path)
        stem = free_stem(record)
        for folder in (path[:length] for length in range(len(path) - 1, -1 if len(path) == 1 else 0, -1)):
            near, mentioned = self.hardware[folder], product_in(stem)
            if len(near) == 1 and _can_run(record, *near) and mentioned in (None, product_in(*near)):
                return _Owner(min(near), "the hardware in its logs")
            if near or product_in(folder[-1] if folder else ""):
                break
        home = self._home(path[:-1])
        if not product_in(stem) and not self._is_shared(home):
            return _Owner(home[-1] if home else self.root, "its folder", home)
        if product := product_in(stem):
            return _Owner(product_name(stem), "the hardware in its file names", (*path[:-1], product))
        return _Owner(path[-1], "its file name", path)

    def _home(self, folder: Path) -> Path:
        """The folder without the levels that only sort one machine's runs: by backend, model, date or condition."""
        if folder not in self.homes:
            words = [word.key for word in words_of(folder[-1])] if folder else []
            is_level = len(folder) > 1 and not product_in(folder[-1])
            is_level = is_level and (any(map(is_condition, words)) or Described(self.inside[folder]).covers(folder[-1]))
            is_level = is_level and not self._is_shared(folder[:-1])
            self.homes[folder] = self._home(folder[:-1]) if is_level else folder
        return self.homes[folder]

    def _is_shared(self, folder: Path) -> bool:
        if folder not in self.clashes:
            self.clashes[folder] = _exclude_each_other({(r.backend.name or "").lower() for r in self.inside[folder]})
        return bool(self.hardware[folder]) or folder in self.reports or self.clashes[folder]


def _can_run(record: Record, machine: str) -> bool:
    """False where a backend is one vendor's and the machine is named for another's."""
    backend, words = (record.backend.name or "").lower(), re.sub("rtx|gtx|tesla", "nvidia", machine.lower())
    needed = next((vendor for name, vendor in _VENDORS.items() if backend.startswith(name)), None)
    return needed is None or needed in words or (needed != "apple" and not any(v in words for v in _VENDORS.values()))


def _title_name(title: str, records: list[Record]) -> str:
    """`Card X — CUDA — Some model` is Card X."""
    parts, described = _TITLE_PARTS.split(title), Described(records)
    own = [part for part in parts if product_in(part)] or [part for part in parts if not described.covers(part)]
    return (own or [title])[0].strip("*_` ") or title


def _unique_names(owners: set[_Owner]) -> dict[_Owner, str]:
    """Machines of one name are told apart by their folders, else by their files."""
    names = {owner: owner.name for owner in sorted(owners)}
    for part in (slice(-2, -1), slice(-1, None), slice(None)):
        counts = Counter(names.values())
        tried = {o: f"{o.name} ({'/'.join(o.path[part])})" if o.path[part] else o.name for o in names}
        after = Counter(tried.values())
        names = {o: tried[o] if counts[name] > 1 and after[tried[o]] == 1 else name for o, name in names.items()}
    return names
