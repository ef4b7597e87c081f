"""Machines that nobody labelled. There is one, until a cell holds runs on plainly different hardware."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sitegen.dataset.infer.neighbours import label_by_neighbours
from sitegen.identity.hardware import (
    describe_hardware,
    is_disjoint,
    main_devices,
    only_hardware,
    signature,
    spans_machines,
)
from sitegen.records import Record, Setup

UNKNOWN_MACHINE = "Unknown hardware"

_VENDORS = {"metal": "apple", "cuda": "nvidia", "rocm": "amd"}


def infer_machines(records: Sequence[Record], crowded: Iterable[list[Record]]) -> list[str] | None:
    """Name a machine for every record, or for none. `crowded` are the cells that hold several runs."""
    together = {frozenset(only_hardware(record.setup) for record in cell) for cell in crowded}
    if not any(map(spans_machines, together)):
        return None
    names = _name_groups(list(dict.fromkeys(only_hardware(record.setup) for record in records)))
    known = [(record, names.get(only_hardware(record.setup))) for record in records]
    return [name or UNKNOWN_MACHINE for name in label_by_neighbours(known, _can_run, must_agree=True)]


def _can_run(record: Record, machine: str) -> bool:
    """False where a backend is one vendor's and the machine is named for another's."""
    backend, words = (record.backend.name or "").lower(), machine.lower()
    needed = next((vendor for name, vendor in _VENDORS.items() if backend.startswith(name)), None)
    return needed is None or needed in words or not any(vendor in words for vendor in _VENDORS.values())


def _name_groups(kinds: list[Setup]) -> dict[Setup, str]:
    """Group from the most specific description down. One that fits several groups joins none of them."""
    groups: list[list[Setup]] = []
    for kind in sorted((kind for kind in kinds if kind.devices or kind.cpu), key=_vagueness):
        fits = [group for group in groups if _fits(kind, group)]
        same = [g for g in fits if describe_hardware(g) == describe_hardware([kind]) and g[0].cpu == kind.cpu]
        if same or len(fits) == 1:
            (same or fits)[0].append(kind)
        else:
            groups.append([kind])
    named: dict[str, list[list[Setup]]] = defaultdict(list)
    for group in groups:
        named[" + ".join(describe_hardware(group))].append(group)
    return {
        kind: name if len(alike) == 1 else f"{name}, {next((k.cpu for k in group if k.cpu), f'#{index + 1}')}"
        for name, alike in named.items()
        for index, group in enumerate(alike)
        for kind in group
    }


def _vagueness(kind: Setup) -> tuple[bool, bool, bool, int, bool]:
    devices = main_devices(kind.devices)
    signatures = {signature(device.name) for device in devices}
    return not devices, not any(signatures), not any(device.arch for device in devices), -len(signatures), not kind.cpu


def _fits(kind: Setup, group: list[Setup]) -> bool:
    if kind.devices:
        cpus = (Setup(cpu=member.cpu) for member in group)
        return not any(is_disjoint(kind, other) for other in (group[0], *cpus))
    return any(member.cpu and not is_disjoint(kind, member) for member in group)
