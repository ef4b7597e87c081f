"""Which runs were made on the same computer, as far as the GPUs and CPUs in their logs tell."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from sitegen.identity.hardware import cpu_name, name_hardware, signature
from sitegen.records import Setup


class _Computer(NamedTuple):
    cards: str | None
    cpu: str | None


def name_computers(setups: Collection[Setup]) -> dict[Setup, str]:
    """Name the computer of each setup that shows any hardware. Different GPUs or CPUs are different computers."""
    shown = {setup: _Computer(cards, setup.cpu) for setup, cards in name_hardware(setups).items() if cards or setup.cpu}
    whole = _completed(set(shown.values()))
    names = _names(set(whole.values()))
    return {setup: names[whole[computer]] for setup, computer in shown.items()}


def spans_machines(setups: Collection[Setup]) -> bool:
    """Say whether any two of these runs were on different computers."""
    return len(set(name_computers(setups).values())) > 1


def _completed(shown: set[_Computer]) -> dict[_Computer, _Computer]:
    """A log that names only its GPUs, or only its CPU, belongs to the computer that has those, if just one has."""
    all_cards = {computer.cards for computer in shown if computer.cards}
    all_cpus = {computer.cpu for computer in shown if computer.cpu}
    if len(all_cards) <= 1 and len(all_cpus) <= 1:
        return dict.fromkeys(shown, _Computer(min(all_cards, default=None), min(all_cpus, default=None)))
    fitting = defaultdict(list)
    for computer in shown:
        if computer.cards and computer.cpu:
            fitting[_Computer(computer.cards, None)].append(computer)
            fitting[_Computer(None, computer.cpu)].append(computer)
    return {computer: fitting[computer][0] if len(fitting[computer]) == 1 else computer for computer in shown}


def _names(computers: set[_Computer]) -> dict[_Computer, str]:
    """A computer goes by its GPUs. Where others have those, its CPU is added, or stands alone if it holds the GPU."""
    with_cards = Counter(computer.cards for computer in computers)
    with_cpu = Counter(computer.cpu for computer in computers)
    names = {}
    for computer in computers:
        cards, cpu = computer.cards or "", cpu_name(computer.cpu or "")
        if not cards or not cpu:
            names[computer] = cards or cpu
        elif with_cards[cards] == 1:
            names[computer] = cards
        elif signature(cards) in signature(cpu) and with_cpu[computer.cpu] == 1:
            names[computer] = cpu
        else:
            names[computer] = f"{cards}, {cpu}"
    return names
