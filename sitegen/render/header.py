"""The facts under a site's title. Devices and builds come from the logs, so they cannot go stale."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import date
from itertools import islice
from typing import Any

from sitegen.config import Config, MachineConfig
from sitegen.dataset.sheets import Dataset, Sheet
from sitegen.identity.hardware import describe_hardware
from sitegen.records import Result, Setup, distinct
from sitegen.sources.project import Project

_MOST_NAMES = 3
_MOST_UNREAD = 50
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def machine_config(config: Config, name: str | None) -> MachineConfig:
    """What the configuration says about one machine: its own entry, over the top-level keys."""
    own = next((machine for machine in config.machine if machine.name == name), MachineConfig(name="unlabelled"))
    shared = ("hardware", "system", "memory_bandwidth_gbs")
    return own.model_copy(update={key: getattr(own, key) or getattr(config, key) for key in shared})


def sheet_facts(project: Project, sheet: Sheet, setups: Collection[Setup]) -> list[str]:
    machine = machine_config(project.config, sheet.machine)
    hardware = _some(describe_hardware(setups))
    builds = sorted({label for setup in setups if (label := setup.build.label)})
    captured = _captured(project, sheet)
    facts = [
        hardware and hardware + _share(sheet, _names_hardware),
        machine.hardware,
        machine.system or _recorded_system(sheet),
        builds
        and f"llama.cpp build{'s' * (len(builds) > 1)} {_some(builds)}{_share(sheet, lambda r: any(r.setup.build))}",
        captured and f"Captured {captured}",
    ]
    return [fact for fact in facts if fact]


def opening_facts(data: dict[str, Any]) -> list[str]:
    """What the page shows before its script runs. `data` is the page's."""
    if data["defaultView"] == "scoreboard":
        return [f"{len({machine['name'] for machine in data['machines']})} machines"]
    first = data["machines"][0]
    return list((first["latest"] or first["campaigns"][-1])["sheet"]["facts"])


def default_title(dataset: Dataset) -> str:
    """Named for the hardware only where there is one machine, and most results say what it is."""
    records = dataset.records.results or dataset.records.failures
    setups = distinct(records, "setup")
    hardware, is_one = describe_hardware(setups), len({machine.name for machine in dataset.machines}) == 1
    is_stated = 2 * sum(1 for record in records if record.setup.devices or record.setup.cpu) > len(records)
    return f"{hardware[0]} benchmarks" if len(hardware) == 1 and is_one and is_stated else "llama.cpp benchmarks"


class Unread:
    """The place and reason of skipped input that may hold results. That is what the build warns of."""

    def __init__(self, dataset: Dataset) -> None:
        self.lost = [skipped for skipped in dataset.records.skipped if skipped.lost]
        self.homes: dict[tuple[str, str], set[tuple[str | None, str | None]]] = defaultdict(set)
        for sheet in dataset.sheets if self.lost else ():
            for record in sheet.records:
                self.homes[record.origin.file_key].add((sheet.experiment, sheet.machine))
        self.used = {source for source, _ in self.homes}

    def of(self, sheet: Sheet) -> list[tuple[str, str]]:
        here = sheet.experiment, sheet.machine
        own = (s for s in self.lost if s.source in sheet.sources or s.source not in self.used)
        near = (s for s in own if here in self.homes.get((s.source, s.file), {here}))
        return [(f"{s.file}:{s.line}" if s.line else s.file, s.reason) for s in islice(near, _MOST_UNREAD)]


def _recorded_system(sheet: Sheet) -> str | None:
    def system(result: Result) -> str | None:
        return result.origin.job and result.origin.job.system

    systems = sorted(set(filter(None, map(system, sheet.results))))
    return _some(systems) + _share(sheet, system) if systems else None


def _names_hardware(result: Result) -> bool:
    return bool(result.setup.devices or result.setup.cpu)


def _share(sheet: Sheet, states: Callable[[Result], object]) -> str:
    """Nothing is said of the files that do not state a fact."""
    if all(map(states, sheet.results)):
        return ""
    files = {result.origin.file_key for result in sheet.results}
    stating = {result.origin.file_key for result in sheet.results if states(result)}
    if not stating or stating == files:
        return " (stated for some runs)" if stating else " (stated only by failed runs)"
    return f" (stated in {len(stating):,} of {len(files):,} files)"


def _captured(project: Project, sheet: Sheet) -> str | None:
    if stated := dict.fromkeys(text for name, text in project.captured.items() if name in sheet.sources):
        return ", ".join(stated) + _share(sheet, lambda result: result.origin.source in project.captured)
    days = sorted({result.time[:10] for result in sheet.results if result.time})
    logged = " to ".join(dict.fromkeys(map(_day, days[:1] + days[-1:])))
    return project.config.captured or (logged and logged + _share(sheet, lambda result: result.time)) or None


def _day(iso: str) -> str:
    try:
        day = date.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more} more" if more > 0 else "")
