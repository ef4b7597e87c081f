"""Machines that may be one computer: only their folders tell them apart."""

from collections import defaultdict
from collections.abc import Iterable

from sitegen.dataset.sheets import Sheet
from sitegen.identity.hardware import main_devices, signature
from sitegen.records import Setup, distinct


def lookalike_machines(sheets: Iterable[Sheet]) -> dict[str | None, int]:
    """Give the same number to inferred machines whose logs show the same CPU and GPUs. Others get none."""
    setups: dict[str | None, set[Setup]] = defaultdict(set)
    for sheet in sheets:
        if sheet.is_inferred("machine"):
            setups[sheet.machine] |= distinct(sheet.results, "setup")
    machines = defaultdict(list)
    for name, found in setups.items():
        cards = {signature(device.name) or device.name for setup in found for device in main_devices(setup.devices)}
        cpus = {setup.cpu for setup in found if setup.cpu}
        if cards or cpus:
            machines[frozenset(cards), frozenset(cpus)].append(name)
    return {name: number for number, names in enumerate(machines.values()) if len(names) > 1 for name in names}
