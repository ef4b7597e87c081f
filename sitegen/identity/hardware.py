"""Which device names mean the same hardware. One GPU has several names, and one name covers many GPUs."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import combinations

from sitegen.records import Device, Setup

_TIERS = frozenset({"ti", "super", "xt", "xtx", "gre", "max", "ultra", "laptop", "mobile"})
_GENERIC = frozenset(
    {"amd", "ati", "radeon", "intel", "arc", "nvidia", "geforce", "tegra", "apple", "qualcomm", "adreno", "arm", "mali"}
    | {"graphics", "gpu", "cpu", "device", "processor", "series", "generic", "unknown", "tm", "llvmpipe", "instinct"}
)
_ADDRESS = re.compile(r"<address>|^\S+:\d{2,5}\]?$|^RPC\d*\[")
_INTEGRATED = re.compile(r"Processor|Ryzen|llvmpipe|\bUHD Graphics|Iris")


@lru_cache(maxsize=1024)
def signature(name: str) -> frozenset[str]:
    """The words that tell one product from another. Empty for a name such as "AMD Radeon Graphics"."""
    name = re.sub(r"^microsoft direct3d12 \((.*)\)$", r"\1", name.lower())  # Vulkan on top of Direct3D
    words = re.findall(r"[a-z0-9]+", re.sub(r"\([^()]*\)|\d+-core|@.*", " ", name))
    tiers = _TIERS | {"pro"} if "apple" in words else _TIERS
    if not any(map(_has_digit, words)):  # TITAN RTX, Orin
        return frozenset(words) - _GENERIC
    return frozenset(word for word in words if word in tiers or _has_digit(word))


def _has_digit(word: str) -> bool:
    return not word.isalpha()


def is_remote(device: Device) -> bool:
    """An RPC server is named by its address."""
    return _ADDRESS.search(device.name) is not None


def each_once(lists: Iterable[Iterable[Device]]) -> tuple[Device, ...]:
    """The devices that several backends list. Two of them may see one card."""
    cards: list[Device] = []
    for devices in lists:
        unmatched = cards.copy()
        for device in devices:
            if twin := next((card for card in unmatched if _is_one_card(card, device)), None):
                unmatched.remove(twin)
            else:
                cards.append(device)
    return tuple(cards)


def _is_one_card(one: Device, other: Device) -> bool:
    is_same_name = one.name == other.name or (signature(one.name) and signature(one.name) == signature(other.name))
    return not is_different(one, other) and bool(is_same_name or (one.arch and one.arch == other.arch))


def main_devices(devices: Collection[Device]) -> list[Device]:
    """The discrete devices, or all of them where there is none."""
    real = [device for device in devices if not is_remote(device)]
    return [device for device in real if not (device.integrated or _INTEGRATED.search(device.name))] or real


@lru_cache(maxsize=4096)
def is_different(one: Device, other: Device) -> bool:
    """Whether two devices are plainly not the same product. Lack of evidence is not a difference."""
    is_comparable = one.arch and other.arch and _scheme(one.arch) == _scheme(other.arch)
    if is_comparable and one.arch != other.arch:
        return True
    is_same_chip = is_comparable and _scheme(one.arch or "") != "cc "
    first, second = signature(one.name), signature(other.name)
    if first and second:
        # Drivers name one chip differently, and a name with no number may be that of a whole family.
        return first != second and not (is_same_chip and any(map(_has_digit, first)) != any(map(_has_digit, second)))
    vendors = [set(re.findall("amd|nvidia|intel|apple|qualcomm", device.name.lower())) for device in (one, other)]
    return all(vendors) and vendors[0] != vendors[1]


def _scheme(arch: str) -> str:
    return arch[:3] if arch.startswith(("gfx", "cc ")) else "chip"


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


def group_hardware(kinds: Collection[Setup]) -> list[list[Setup]]:
    """The descriptions of each computer, from the most specific down. One that fits several joins none of them."""
    groups: list[list[Setup]] = []
    for kind in sorted((kind for kind in kinds if kind.devices or kind.cpu), key=_vagueness):
        fits = [group for group in groups if _fits(kind, group)]
        same = [g for g in fits if describe_hardware(g) == describe_hardware([kind]) and g[0].cpu == kind.cpu]
        if same or len(fits) == 1:
            (same or fits)[0].append(kind)
        else:
            groups.append([kind])
    return groups


def name_machines(groups: list[list[Setup]]) -> list[str]:
    """By their GPUs. Where those are the same, by their CPUs too, or alone if the GPU is part of one."""
    gpus = [" + ".join(describe_hardware(group)) for group in groups]
    cpus = [next((kind.cpu for kind in group if kind.cpu), None) for group in groups]
    counts = Counter(gpus)
    in_cpu = {gpu for gpu, cpu in zip(gpus, cpus, strict=True) if cpu and signature(gpu) <= signature(cpu)}
    return [
        gpu if counts[gpu] == 1 or not cpu else cpu if gpu in in_cpu and cpus.count(cpu) == 1 else f"{gpu}, {cpu}"
        for gpu, cpu in zip(gpus, cpus, strict=True)
    ]


def _vagueness(kind: Setup) -> tuple[bool, bool, int, bool, bool, str]:
    devices = main_devices(kind.devices)
    signatures = {signature(device.name) for device in devices} - {frozenset()}
    return not devices, not signatures, -len(signatures), not kind.cpu, not any(d.arch for d in devices), str(kind)


def _fits(kind: Setup, group: list[Setup]) -> bool:
    if kind.devices:
        return not any(is_disjoint(kind, member) for member in (group[0], *(Setup(cpu=member.cpu) for member in group)))
    return any(member.cpu and not is_disjoint(kind, member) for member in group)


@lru_cache(maxsize=1024)
def gpus_used(setup: Setup) -> int:
    """llama-bench spreads a model over all that it sees, unless a setting says otherwise."""
    settings = dict(setup.settings)
    chosen = str(settings.get("devices", "auto"))
    shares = [share for share in str(settings.get("tensor_split", "")).split("/") if share.strip("0.")]
    if settings.get("split_mode") == "none":
        return 1
    return len(shares) or (len(main_devices(setup.devices)) if chosen == "auto" else chosen.count("/") + 1)
