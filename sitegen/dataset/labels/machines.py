"""Machines that nobody labelled. A run is on the hardware that its own files name, and on no other."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from sitegen.dataset.labels.folders import Tree, common_folder, only_restates, tree_of, twin_folders
from sitegen.dataset.labels.path_words import free_stem
from sitegen.dataset.labels.series import Names, Path, Series
from sitegen.identity.computers import name_computers
from sitegen.identity.hardware import cpu_name, maker_of, signature
from sitegen.identity.products import product_in, products_in
from sitegen.records import UNRECORDED

_NOT_ON_A_MAC = ("cuda", "rocm", "hip", "sycl", "musa", "cann")
_MAKERS_OF_BACKENDS = {"cuda": "nvidia", "rocm": "amd", "hip": "amd", "sycl": "intel", "metal": "apple"}


class MachineNames(NamedTuple):
    known: Names
    unknown: Names  # of the runs whose hardware nothing names


def name_machines(series: Sequence[Series], *, has_others: bool) -> MachineNames:
    """Name the machine of each series. Where the input shows only one, it needs no name."""
    unlinked = _cpus_beside_gpus(series)
    logged = _logged([run for run in series if run.number not in unlinked])
    names = logged | _written(series, logged)
    if not series or not (names or has_others or _exclude_each_other(series)):
        return MachineNames({}, {})
    names = unlinked | names | _joined(series, names)
    if len(names) == len(series) and len(set(names.values())) == 1:
        return MachineNames(names if has_others else {}, {})
    tree = tree_of(series)
    return MachineNames(names | _named_by_folder(tree, names), _unrecorded(tree, names))


def _cpus_beside_gpus(series: Sequence[Series]) -> dict[int, str]:
    """Return the CPU of each run that shows no GPU, where the others show no CPU. Nothing links the two."""
    setups = {run.setup for run in series}
    with_gpus = [setup for setup in setups if setup.devices]
    if not with_gpus or any(setup.cpu for setup in with_gpus):
        return {}
    return {run.number: cpu_name(run.setup.cpu) for run in series if run.setup.cpu}


def _joined(series: Sequence[Series], names: dict[int, str]) -> dict[int, str]:
    """Return the machines of the runs that name no hardware, where the runs around them leave only one.

    Such a run goes with the runs in its folder. Elsewhere it joins the only machine, if that ran its backend or if
    its folder only restates a backend, a model or a date. A reader's submission joins none.
    """
    if len(names) == len(series):
        return {}
    runs: dict[str, list[Series]] = defaultdict(list)
    folders: dict[Path, list[Series]] = defaultdict(list)
    for run in series:
        folders[run.folder].append(run)
        if run.number in names:
            runs[names[run.number]].append(run)
    makers = _makers(series, names)
    root = common_folder(folders)
    joined: dict[int, str] = {}
    for inside in folders.values():
        near = _machines_in(inside, names)
        if not near and len(runs) == 1 and _fits_only_machine(inside, runs[min(runs)], root):
            near = set(runs)
        if len(near) == 1:
            (machine,) = near
            silent = (run for run in inside if run.number not in names and not run.origin.is_submitted)
            joined |= {run.number: machine for run in silent if _may_run_on(run, makers[machine])}
    return joined


def _fits_only_machine(inside: list[Series], of_machine: list[Series], root: Path) -> bool:
    """Say whether the runs of a folder that names no hardware may be taken for the only machine's."""
    shared = max((common_folder([inside[0].folder, folder]) for folder in {run.folder for run in of_machine}), key=len)
    own_names = inside[0].folder[max(len(root), len(shared)) :]
    backends = {_backend_kind(run) for run in of_machine}
    has_known_backend = any(_backend_kind(run) in backends for run in inside) or not any(
        run.backend.name for run in inside
    )
    return has_known_backend or all(only_restates(name, inside) for name in own_names)


def _backend_kind(run: Series) -> str:
    """Return the letters that its backend's name starts with, such as `vulkan` or `rocm`."""
    return re.split(r"[^a-z]", (run.backend.name or "").lower())[0]


def _may_run_on(run: Series, makers: set[str | None]) -> bool:
    maker = _MAKERS_OF_BACKENDS.get(_backend_kind(run))
    return not maker or not makers or None in makers or maker in makers


def _logged(series: Sequence[Series]) -> dict[int, str]:
    """Return the hardware in each run's output, else the only hardware that its file, or its job's command, shows."""
    computers = name_computers({run.setup for run in series})
    names = {run.number: name for run in series if (name := computers.get(run.setup))}
    if len(names) == len(series):
        return names
    shown_by = defaultdict(set)
    for run in series:
        if run.number in names:
            shown_by[_witness(run)].add(names[run.number])
    silent = (run for run in series if run.number not in names and not run.origin.hardware)
    makers = _makers(series, names)
    only = ((run, min(shown)) for run in silent if len(shown := shown_by[_witness(run)]) == 1)
    return names | {run.number: name for run, name in only if _may_run_on(run, makers[name])}


def _makers(series: Sequence[Series], names: dict[int, str]) -> dict[str, set[str | None]]:
    """Return who made the devices of each machine."""
    makers: dict[str, set[str | None]] = defaultdict(set)
    for run in series:
        if run.number in names:
            makers[names[run.number]].update(map(maker_of, run.setup.devices))
    return makers


def _witness(run: Series) -> Hashable:
    """Return what a run shares with those on the same hardware: its file, or its job's computer and command."""
    job = run.origin.job
    return (job.place, job.launcher, job.conditions) if job else run.origin.file_key


def _written(series: Sequence[Series], logged: dict[int, str]) -> dict[int, str]:
    """Return what the owner calls the hardware of the other runs, or the logged machine that goes by that name."""
    if len(logged) == len(series):
        return {}
    has_sources = len({run.origin.source for run in series}) > 1
    spellings: dict[str, str] = {}
    written = {}
    for run in series:
        if run.origin.hardware:
            written[run.number] = run.origin.hardware
        elif product := _product_in_path(run, has_sources):
            written[run.number] = spellings.setdefault(product_in(product) or product, product)
    meanings = defaultdict(set)
    for number, machine in logged.items():
        meanings[signature(machine)].add(machine)
        if number in written:
            meanings[signature(written[number])].add(machine)
    names = {}
    for number, name in written.items():
        machines = meanings[signature(name)]
        if number not in logged:
            names[number] = min(machines) if len(machines) == 1 else name
    return names


def _product_in_path(run: Series, has_sources: bool) -> str | None:
    """The name of the only source says nothing of one run in particular, and nor does a name with two products."""
    folders = run.folder if has_sources else run.folder[1:]
    mentions = next(filter(None, map(products_in, (free_stem(run), *reversed(folders)))), [])
    return mentions[0] if len(set(map(product_in, mentions))) == 1 else None


def _unrecorded(tree: Tree, names: dict[int, str]) -> dict[int, str]:
    """Name the runs that show no hardware for the highest folder that may be one computer's, else for their files."""
    root = common_folder({run.folder for run in tree[()]})
    is_shared = {
        folder: len(_machines_in(inside, names)) > 1 or _exclude_each_other(inside) for folder, inside in tree.items()
    }
    places = {}
    for run in tree[()]:
        if run.number not in names:
            above = (run.folder[:length] for length in range(len(root) + 1, len(run.folder) + 1))
            place = next((folder for folder in above if not is_shared[folder]), (*run.folder, run.stem))
            places[run.number] = f"{UNRECORDED} ({'/'.join(place[len(root) :])})"
    return places


def _named_by_folder(tree: Tree, names: dict[int, str]) -> dict[int, str]:
    """Twin folders are computers if some differ in hardware. Where two have the same, only folders tell them apart."""
    by_folder: dict[int, str] = {}
    root = common_folder({run.folder for run in tree[()]})
    for twins in twin_folders(tree):
        hardware: dict[Path, str] = {}
        for folder in twins:
            machines = _machines_in(tree[folder], names)
            if len(machines) == 1 and not only_restates(folder[-1], tree[folder]):
                hardware[folder] = machines.pop()
        if 1 < len(set(hardware.values())) < len(hardware):
            for folder in hardware:
                by_folder |= {run.number: "/".join(folder[len(root) :]) for run in tree[folder] if run.number in names}
    return by_folder


def _machines_in(series: Iterable[Series], names: dict[int, str]) -> set[str]:
    return {names[run.number] for run in series if run.number in names}


def _exclude_each_other(series: Iterable[Series]) -> bool:
    """Say whether Metal stands beside a backend that no Mac has."""
    backends = {name.lower() for name in {run.backend.name for run in series} if name}
    return any(name.startswith("metal") for name in backends) and any(
        name.startswith(_NOT_ON_A_MAC) for name in backends
    )


def name_drivers(series: Sequence[Series]) -> Names:
    """A Vulkan run that names no device takes the driver of its machine, where that shows just one."""
    vulkan = [run for run in series if not run.backend.is_given and (run.backend.name or "").startswith("Vulkan")]
    drivers = defaultdict(set)
    for run in vulkan:
        if any(device.driver for device in run.setup.devices):
            drivers[run.origin.machine].add(run.backend.name or "")
    only = {machine: min(found) for machine, found in drivers.items() if len(found) == 1 and "Vulkan" not in found}
    silent = (run for run in vulkan if run.backend.name == "Vulkan" and not run.setup.devices)
    return {run.number: only[run.origin.machine] for run in silent if run.origin.machine in only}
