"""What a machine is called for readers. The name in the dataset and in links stays as it was read."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from sitegen.dataset.labels.folders import common_folder
from sitegen.dataset.sheets import MachineName, Sheet
from sitegen.identity.hardware import UNNAMED_CPU, describe_hardware, maker_of, signature
from sitegen.identity.products import products_in
from sitegen.identity.spoken import spoken_name
from sitegen.records import UNRECORDED, Origin, Record, distinct

_MODEL_NUMBER = re.compile(r"[a-z]\d{2,4}", re.IGNORECASE)  # such as a folder `b70`


def machine_names(sheets: Sequence[Sheet]) -> dict[str | None, MachineName]:
    """Two machines never get the same label."""
    records: dict[str | None, list[Record]] = defaultdict(list)
    for sheet in sheets:
        records[sheet.machine] += sheet.records
    names = {machine: _name(machine, found) for machine, found in records.items()}
    uses = Counter(name.label for name in names.values())
    return {
        machine: name._replace(label=machine) if machine and uses[name.label] > 1 else name
        for machine, name in names.items()
    }


def hardware_names(records: Sequence[Record]) -> list[str]:
    """Return the cards or the CPUs that the logs show, else those that the lines above them name."""
    logged = describe_hardware(distinct(records, "setup"))
    names = logged or sorted(distinct(records, "origin.hardware") - {None})
    return list(dict.fromkeys(map(spoken_name, names)))


def _name(machine: str | None, records: Sequence[Record]) -> MachineName:
    setups = distinct(records, "setup")
    hardware = hardware_names(records)
    titles = sorted(distinct(records, "origin.title") - {None})
    if machine is None:
        label = " + ".join(hardware) or UNRECORDED
    elif "machine" in records[0].inferred and not records[0].origin.is_hardware_unknown:
        label = _fuller_label(spoken_name(machine), distinct(records, "origin"), titles)
    else:
        label = machine
    devices = {device for setup in setups for device in setup.devices}
    logged = [*describe_hardware(setups), *filter(None, map(maker_of, devices))]
    words = " ".join([machine or "", label, *titles, *sorted(logged)]).split()
    unsaid = [name for name in hardware if name not in label and name != UNNAMED_CPU]
    return MachineName(label, " + ".join(unsaid), " ".join(dict.fromkeys(words)))


def _fuller_label(label: str, origins: set[Origin], titles: Sequence[str]) -> str:
    """A report's title may name the product that a chip is in, and a folder the number that a card's name lacks."""
    for title in titles:
        products = products_in(title)
        if len(products) == 2 and f"{products[0]} ({label})" in title:
            return f"{products[0]} ({label})"
    if not signature(label):
        folders = common_folder({tuple(origin.folder.split("/")) for origin in origins})
        if number := next(filter(_MODEL_NUMBER.fullmatch, folders), None):
            return f"{label.split()[0]} {number.upper()}"
    return label
