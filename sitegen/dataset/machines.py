"""Machines that nobody labelled. There is one, until a cell holds runs on plainly different hardware."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from sitegen.dataset.hardware import describe_hardware, is_disjoint, main_devices, signature
from sitegen.dataset.neighbours import label_by_neighbours
from sitegen.records import Failure, Result, Setup

UNKNOWN_MACHINE = "Unknown hardware"


def infer_machines(records: Sequence[Result | Failure], crowded: Iterable[list[Result]]) -> list[str] | None:
    """Name a machine for every record, or for none. `crowded` are the cells that hold several results."""
    clashes = {frozenset(_hardware(result.setup) for result in cell) for cell in crowded}
    if not any(is_disjoint(*pair) for kinds in clashes for pair in combinations(kinds, 2)):
        return None
    names = _name_groups(list(dict.fromkeys(_hardware(record.setup) for record in records)))
    known = [(record, names.get(_hardware(record.setup))) for record in records]
    return label_by_neighbours(known, UNKNOWN_MACHINE, must_agree=True)


def _hardware(setup: Setup) -> Setup:
    return Setup(devices=setup.devices, cpu=setup.cpu)


def _name_groups(kinds: list[Setup]) -> dict[Setup, str]:
    """Group from the most specific description down. One that fits several groups joins none of them."""
    groups: list[list[Setup]] = []
    for kind in sorted((kind for kind in kinds if kind.devices or kind.cpu), key=_vagueness):
        fits = [group for group in groups if _fits(kind, group)]
        same = [group for group in fits if describe_hardware(group) == describe_hardware([kind])]
        if same or len(fits) == 1:
            (same or fits)[0].append(kind)
        else:
            groups.append([kind])
    named: dict[str, list[list[Setup]]] = defaultdict(list)
    for group in groups:
        named[" + ".join(describe_hardware(group))].append(group)
    return {
        kind: name if index == 0 else f"{name} #{index + 1}"
        for name, alike in named.items()
        for index, group in enumerate(alike)
        for kind in group
    }


def _vagueness(kind: Setup) -> tuple[bool, bool, bool, int]:
    devices = main_devices(kind.devices)
    signatures = {signature(device.name) for device in devices}
    return not devices, not any(signatures), not any(device.arch for device in devices), -len(signatures)


def _fits(kind: Setup, group: list[Setup]) -> bool:
    if kind.devices:
        return not is_disjoint(kind, group[0])
    return any(member.cpu and not is_disjoint(kind, member) for member in group)
