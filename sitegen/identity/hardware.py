"""Which device names mean the same hardware. One GPU has several names, and one name covers many GPUs."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

from sitegen.records import Device, Record, Setup

UNNAMED_CPU = "Unnamed CPU"
GENERIC_WORDS = frozenset(
    {"amd", "ati", "radeon", "intel", "arc", "nvidia", "geforce", "tegra", "apple", "qualcomm", "adreno", "arm", "mali"}
    | {"graphics", "gpu", "device", "series", "generic", "unknown", "tm", "llvmpipe", "instinct"}
)
# Each maker, by the words of a device's name, or else by how its architecture or its driver is called.
_MAKERS = {
    "amd": re.compile(r"\b(?:amd|radeon|instinct|gfx\d|radv)"),
    "nvidia": re.compile(r"\b(?:nvidia|geforce|tesla|quadro|[rg]tx|cc \d)"),
    "intel": re.compile(r"\b(?:intel|arc\b)"),
    "apple": re.compile(r"\bapple"),
    "qualcomm": re.compile(r"\b(?:qualcomm|adreno)"),
    "arm": re.compile(r"\bmali"),
}
_ADDRESS = re.compile(r"<address>|^\S+:\d{2,5}\]?$|^RPC\d*\[")
INTEGRATED_NAMES = re.compile(r"Processor|Ryzen|llvmpipe|\bUHD Graphics|Iris")


@lru_cache(maxsize=4096)
def signature(name: str) -> str:
    """Return what tells one product from another: `rtx3090`, or nothing for a name such as "AMD Radeon Graphics"."""
    name = re.sub(r"^microsoft direct3d12 \((.*)\)$", r"\1", name.lower())  # Vulkan on top of Direct3D
    words = re.findall(r"[a-z0-9]+", re.sub(r"\([^()]*\)", " ", name))
    return "".join(word for word in words if word not in GENERIC_WORDS)


def is_remote(device: Device) -> bool:
    """An RPC server is named by its address."""
    return _ADDRESS.search(device.name) is not None


def main_devices(devices: Collection[Device]) -> list[Device]:
    """Return the discrete devices, or all of them where there is none."""
    local = [device for device in devices if not is_remote(device)]
    return [device for device in local if not (device.integrated or INTEGRATED_NAMES.search(device.name))] or local


@lru_cache(maxsize=4096)
def is_different(one: Device, other: Device) -> bool:
    """Say whether two devices are plainly not the same product. Lack of evidence is not a difference."""
    if signature(one.name) and signature(other.name):
        if signature(one.name) != signature(other.name):
            return True
        is_family = signature(one.name).isalpha()  # with no number, as in "Intel(R) UHD Graphics"
        return is_family and _has_other_chip(one, other)
    if _has_other_chip(one, other):
        return True
    return len({maker_of(one), maker_of(other)} - {None}) > 1


@lru_cache(maxsize=4096)
def maker_of(device: Device) -> str | None:
    texts = (text.lower() for text in (device.name, device.arch, device.driver) if text)
    return next((maker for text in texts for maker, words in _MAKERS.items() if words.search(text)), None)


def _has_other_chip(one: Device, other: Device) -> bool:
    """ROCm calls a chip `gfx1100` where Vulkan calls it `NAVI31`, so only names of one kind can be compared."""
    if not one.arch or not other.arch or one.arch == other.arch:
        return False
    is_one_driver = one.driver is not None and one.driver == other.driver
    return is_one_driver or _kind_of_name(one.arch) == _kind_of_name(other.arch)


def _kind_of_name(arch: str) -> str:
    return arch[:3] if arch.startswith(("gfx", "cc ")) else "chip"


def is_disjoint(one: Setup, other: Setup) -> bool:
    """Say whether two runs were plainly on different computers: their CPUs differ, or they share no GPU."""
    if one.cpu and other.cpu and one.cpu != other.cpu:
        return True
    pairs = [(ours, theirs) for ours in main_devices(one.devices) for theirs in main_devices(other.devices)]
    return bool(pairs) and all(is_different(*pair) for pair in pairs)


def each_once(lists: Iterable[Iterable[Device]]) -> tuple[Device, ...]:
    """Return the devices that several backends list. Two of them may see one card."""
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
    is_same_name = one.name == other.name or bool(signature(one.name) and signature(other.name))
    return not is_different(one, other) and (is_same_name or bool(one.arch and one.arch == other.arch))


def name_cards(setups: Iterable[Setup]) -> dict[Device, str]:
    """Give each device the name of its card, however its log spelled it.

    A generic name such as "AMD Radeon Graphics" stands for a card only if it fits no other, and was not seen
    beside another CPU.
    """
    setups = list(setups)
    cpus = defaultdict(set)
    for setup in setups:
        for device in setup.devices if setup.cpu else ():
            cpus[device].add(setup.cpu)

    def fits(device: Device, card: list[Device]) -> bool:
        beside_card = {cpu for other in card for cpu in cpus[other]}
        is_same_name = any(other.name == device.name for other in card)
        is_elsewhere = cpus[device] and beside_card and beside_card.isdisjoint(cpus[device]) and not is_same_name
        return not is_elsewhere and not any(is_different(device, other) for other in card)

    uses = Counter(device for setup in setups for device in main_devices(setup.devices))
    fullest_first = sorted(uses, key=lambda device: (not device.arch, -uses[device], str(device)))
    products: dict[str, list[Device]] = defaultdict(list)
    for device in fullest_first:
        products[signature(device.name)].append(device)
    generic = products.pop("", [])
    for product, spellings in list(products.items()):
        if any(is_different(spellings[0], other) for other in spellings):
            generic += products.pop(product)
    cards = {spellings[0].name: spellings for spellings in products.values()}
    for device in generic:
        fitting = [name for name, known in cards.items() if fits(device, known)]
        full_name = f"{device.name} ({device.arch})" if device.arch else device.name
        cards.setdefault(fitting[0] if len(fitting) == 1 else full_name, []).append(device)
    return {device: name for name, spellings in cards.items() for device in spellings}


def name_hardware(setups: Collection[Setup]) -> dict[Setup, str | None]:
    """Name the cards of each setup, as in `Card X + Card Y`. How many there are of each does not count."""
    names = name_cards(setups)
    return {
        setup: " + ".join(sorted({names[device] for device in main_devices(setup.devices)})) or None for setup in setups
    }


def describe_hardware(setups: Collection[Setup]) -> list[str]:
    """Name each card once, or the CPUs where no run lists a device."""
    cards = list(dict.fromkeys(name_cards(setups).values()))
    return cards or sorted({cpu_name(setup.cpu) for setup in setups if setup.cpu})


def label_hardware(setups: Collection[Setup]) -> dict[Setup, str | None]:
    """Return what tells apart runs on different hardware: `2 × Card X`, with the CPU where those differ."""
    has_several_cpus = len({setup.cpu for setup in setups if setup.cpu}) > 1
    labels = {}
    for setup, cards in name_hardware(setups).items():
        count = len(main_devices(setup.devices))
        if cards and count > 1 and " + " not in cards:
            cards = f"{count} × {cards}"
        cpu = setup.cpu if has_several_cpus or not cards else None
        labels[setup] = ", ".join(filter(None, (cards, cpu))) or None
    return labels


def states_hardware(record: Record) -> bool:
    """Say whether a run's output, or a line above it, names the hardware that it ran on."""
    return bool(record.setup.devices or record.setup.cpu or record.origin.hardware)


def names_own_hardware(record: Record) -> bool:
    """Say whether the name of a run's machine is one that its own output, or a line above it, gives."""
    machine, setup = record.origin.machine or "", record.setup
    names = [*(device.name for device in setup.devices), setup.cpu and cpu_name(setup.cpu), record.origin.hardware]
    return any(name in machine or signature(name) == signature(machine) != "" for name in names if name)


def shares_memory(setup: Setup) -> bool:
    """Say whether a run's GPUs use the computer's own memory, as a Mac's and an integrated one do."""
    devices = main_devices(setup.devices)
    return bool(devices) and all(device.integrated or device.name.startswith("Apple ") for device in devices)


def cpu_name(cpu: str) -> str:
    """llama.cpp prints a bare `CPU` where the system gives it no name, as on a Raspberry Pi."""
    return UNNAMED_CPU if cpu == "CPU" else cpu


@lru_cache(maxsize=1024)
def gpus_used(setup: Setup) -> int:
    """Count the GPUs of a run. llama-bench spreads a model over all that it sees, unless a setting says otherwise."""
    settings = dict(setup.settings)
    if settings.get("split_mode") == "none" or settings.get("n_gpu_layers") == 0:
        return 1
    if shares := [share for share in str(settings.get("tensor_split", "")).split("/") if share.strip("0.")]:
        return len(shares)
    chosen = str(settings.get("devices", "auto"))
    return len(main_devices(setup.devices)) if chosen == "auto" else chosen.count("/") + 1
