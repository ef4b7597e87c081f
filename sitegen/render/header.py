"""The facts under a site's title. Devices and builds come from the logs, so they cannot go stale."""

from collections.abc import Collection
from datetime import date

from sitegen.config import Config, MachineConfig
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.identity.hardware import describe_hardware
from sitegen.records import Setup
from sitegen.sources.project import Project

_MOST_NAMES = 3
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def machine_config(config: Config, name: str | None) -> MachineConfig:
    """What the configuration says about one machine: its own entry, over the top-level keys."""
    own = next((machine for machine in config.machine if machine.name == name), MachineConfig(name="unlabelled"))
    shared = ("hardware", "system", "memory_bandwidth_gbs")
    return own.model_copy(update={key: getattr(own, key) or getattr(config, key) for key in shared})


def sheet_facts(project: Project, sheet: Sheet, setups: Collection[Setup]) -> list[str]:
    machine = machine_config(project.config, sheet.machine)
    builds = sorted({label for setup in setups if (label := setup.build.label)})
    captured = _captured(project, sheet)
    facts = [
        _some(describe_hardware(setups)),
        machine.hardware,
        machine.system,
        builds and f"llama.cpp build{'s' * (len(builds) > 1)} {_some(builds)}",
        captured and f"Captured {captured}",
    ]
    return [fact for fact in facts if fact]


def default_title(dataset: Dataset) -> str:
    hardware = describe_hardware({record.setup for sheet in dataset.sheets for record in sheet.records})
    return f"{hardware[0]} benchmarks" if len(hardware) == len(dataset.machines) == 1 else "llama.cpp benchmarks"


def _captured(project: Project, sheet: Sheet) -> str | None:
    if stated := dict.fromkeys(text for name, text in project.captured.items() if name in sheet.sources):
        return ", ".join(stated)
    days = sorted({result.time[:10] for result in sheet.results if result.time})
    return project.config.captured or " to ".join(dict.fromkeys(map(_day, days[:1] + days[-1:]))) or None


def _day(iso: str) -> str:
    try:
        day = date.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
