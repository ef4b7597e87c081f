"""Which device names mean the same hardware. One GPU has several names, and one name covers many GPUs."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations

from sitegen.records import Device, Setup

_TIERS = frozenset({"ti", "super", "xt", "xtx", "gre", "max", "ultra", "laptop", "mobile"})
_INTEGRATED = re.compile(r"Processor|Ryzen|llvmpipe|\bUHD Graphics|Iris")


@lru_cache(maxsize=1024)
def signature(name: str) -> frozenset[str]:
    """The words that tell one product from another. Empty for a name such as "AMD Radeon Graphics"."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"\([^()]*\)|\d+-core|@.*", " ", name.lower()))
    tiers = _TIERS | {"pro"} if "apple" in words else _TIERS
    return frozenset(word for word in words if word in tiers or any(char.isdigit() for char in word))


def main_devices(devices: Collection[Device]) -> list[Device]:
    """The discrete devices, or all of them where there is none."""
    real = [device for device in devices if "<address>" not in device.name]
    return [device for device in real if not (device.integrated or _INTEGRATED.search(device.name))] or real


def is_different(one: Device, other: Device) -> bool:
    """Whether two devices are plainly not the same product. Lack of evidence is not a difference."""
    if one.arch and other.arch and one.arch[:2] == other.arch[:2] and one.arch != other.arch:
        return True
    first, second = signature(one.name), signature(other.name)
    if first and second:
        return first != second
    vendors = [set(re.findall("amd|nvidia|intel|apple|qualcomm", device.name.lower())) for device in (one, other)]
    return all(vendors) and vendors[0] != vendors[1]


def is_disjoint(one: Setup, other: Setup) -> bool:
    """Whether two runs were plainly on different computers: their CPUs differ, or they share no GPU."""
    if one.cpu and other.cpu and is_different(Device(one.cpu), Device(other.cpu)):
        return True
    pairs = [(a, b) for a in main_devices(one.devices) for b in main_devices(other.devices)]
    return bool(pairs) and all(is_different(a, b) for a, b in pairs)


def only_hardware(setup: Setup) -> Setup:
    return Setup(devices=setup.devices, cpu=setup.cpu)


def spans_machines(setups: Iterable[Setup]) -> bool:
    """Whether any two of these runs were plainly on different computers."""
    return any(is_disjoint(*pair) for pair in combinations(set(map(only_hardware, setups)), 2))


def describe_hardware(setups: Iterable[Setup]) -> list[str]:
    """Name each kind of device once, by its most specific name, or the CPUs where no run lists a device."""
    setups = list(setups)
    return list(map(_name, _kinds(setups))) or sorted({setup.cpu for setup in setups if setup.cpu})


def name_hardware(setups: Collection[Setup]) -> dict[Setup, str | None]:
    """Name each setup's devices so that equal hardware has equal names, however its log spelled them."""
    kinds = _kinds(setups)
    names = {}
    for setup in setups:
        found = {next((k for k in kinds if not is_different(d, k)), d) for d in main_devices(setup.devices)}
        names[setup] = " + ".join(sorted(map(_name, found))) or None
    return names


def _kinds(setups: Iterable[Setup]) -> list[Device]:
    seen = Counter(device for setup in setups for device in main_devices(setup.devices))
    kinds: list[Device] = []
    for device in sorted(seen, key=lambda d: (not signature(d.name), not d.arch, -seen[d], d.name, d.arch or "")):
        if all(is_different(device, kind) for kind in kinds):
            kinds.append(device)
    return kinds


def _name(device: Device) -> str:
    return f"{device.name} ({device.arch})" if device.arch and not signature(device.name) else device.name


def label_hardware(setups: Collection[Setup]) -> dict[Setup, str | None]:
    """`2 × Card X`, with the CPU where those differ: what tells apart runs on different hardware."""
    names, has_cpus = name_hardware(setups), len({setup.cpu for setup in setups} - {None}) > 1
    labels = {}
    for setup, name in names.items():
        count = len(main_devices(setup.devices))
        devices = f"{count} × {name}" if count > 1 and " + " not in (name or "") else name
        labels[setup] = ", ".join(filter(None, (devices, setup.cpu if has_cpus or not name else None))) or None
    return labels
