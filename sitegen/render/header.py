"""The facts under a site's title. Devices and builds come from the logs, so they cannot go stale."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from itertools import islice
from typing import NamedTuple

from sitegen.dataset.gpus import ran_on_cpu
from sitegen.dataset.machine_names import hardware_names
from sitegen.dataset.sheets import Dataset, Sheet, counted_sheets
from sitegen.identity.builds import build_name
from sitegen.identity.hardware import states_hardware
from sitegen.records import LLAMA_BENCH, Record, Result, distinct
from sitegen.report import plural, some
from sitegen.sources.project import Project

_MOST_NAMES = 3
_MOST_UNREAD = 50
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


class Fact(NamedTuple):
    text: str
    share: str = ""  # such as `stated in 22 of 26 files`, where not all state it

    def __str__(self) -> str:
        return f"{self.text} ({self.share})" if self.share else self.text


class RunFacts(NamedTuple):
    machine: list[Fact]  # its hardware and its system
    builds: Fact | None
    dates: Fact | None

    @property
    def listed(self) -> list[Fact]:
        return [*self.machine, *filter(None, (self.builds, self.dates))]


def run_facts(project: Project, sheets: Sequence[Sheet]) -> RunFacts:
    """Return the hardware, system, builds and dates of some sheets of one machine."""
    results = [result for sheet in sheets for result in sheet.results]
    records = [record for sheet in sheets for record in sheet.records]
    return RunFacts(
        describe_machine(project, sheets), describe_builds(records, results), describe_dates(project, results)
    )


def describe_machine(project: Project, sheets: Sequence[Sheet]) -> list[Fact]:
    """Return the hardware and the system of some sheets of one machine."""
    machine = project.config.of_machine(sheets[0].machine)
    results = [result for sheet in sheets for result in sheet.results]
    records = [record for sheet in sheets for record in sheet.records]
    # Other tools rarely print their hardware, and the page has no menu of machines where a tool ran on just one.
    hardware = _hardware(records, results) or Fact(sheets[0].machine or "" if sheets[0].tool != LLAMA_BENCH else "")
    facts = [
        hardware,
        Fact(machine.hardware or ""),
        Fact(machine.system) if machine.system else _recorded_system(results),
    ]
    return [fact for fact in facts if fact and fact.text]


def site_facts(project: Project, dataset: Dataset) -> list[Fact]:
    """Return what is true of all experiments together."""
    machines = {machine.name for machine in dataset.machines}
    return (
        [Fact(plural(len(machines), "machine"))]
        if len(machines) > 1
        else run_facts(project, counted_sheets(dataset.machines)).listed
    )


def default_title(dataset: Dataset) -> str:
    """Name the site for its hardware only where there is one machine, and most results state it and ran on it."""
    records = dataset.records.results or dataset.records.failures
    on_it = [record for record in records if _ran_on_its_hardware(record)]
    names = hardware_names(on_it)
    is_one = len(names) == 1 and len({machine.name for machine in dataset.machines}) == 1
    if is_one and 2 * len(on_it) > len(records):
        return f"{names[0]} benchmarks"
    # A server that another tool timed may run any engine.
    return "llama.cpp benchmarks" if dataset.machines[0].tool == LLAMA_BENCH else "LLM benchmarks"


def _ran_on_its_hardware(record: Record) -> bool:
    return states_hardware(record) and not (ran_on_cpu(record) and record.setup.devices) and record.setup.cpu != "CPU"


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
        in_sources = (lost for lost in self.lost if lost.source in sheet.sources or lost.source not in self.used)
        near = (lost for lost in in_sources if here in self.homes.get((lost.source, lost.file), {here}))
        return [
            (f"{lost.file}:{lost.line}" if lost.line else lost.file, lost.reason) for lost in islice(near, _MOST_UNREAD)
        ]


def _hardware(records: Sequence[Record], results: Sequence[Result]) -> Fact | None:
    names = hardware_names(records)
    return Fact(some(names, _MOST_NAMES), _share(results, states_hardware)) if names else None


def describe_builds(records: Sequence[Record], results: Sequence[Result]) -> Fact | None:
    builds = sorted(filter(None, {build_name(setup) for setup in distinct(records, "setup")}))
    if not builds:
        return None
    text = f"llama.cpp {'builds' if len(builds) > 1 else 'build'} {some(builds, _MOST_NAMES)}"
    return Fact(text, _share(results, lambda result: result.setup.build.known_label))


def _recorded_system(results: Sequence[Result]) -> Fact | None:
    def system(result: Result) -> str | None:
        return result.origin.job and result.origin.job.system

    systems = sorted(set(filter(None, map(system, results))))
    return Fact(some(systems, _MOST_NAMES), _share(results, system)) if systems else None


def _share(results: Sequence[Result], states: Callable[[Result], object]) -> str:
    """Count the files that state a fact, since nothing is said of the others."""
    if all(map(states, results)):
        return ""
    files = {result.origin.file_key for result in results}
    stating = {result.origin.file_key for result in results if states(result)}
    if not stating or stating == files:
        return "stated for some runs" if stating else "stated only by failed runs"
    return f"stated in {len(stating):,} of {len(files):,} files"


def describe_dates(project: Project, results: Sequence[Result]) -> Fact | None:
    sources = {result.origin.source for result in results}
    if stated := dict.fromkeys(text for name, text in project.captured.items() if name in sources):
        share = _share(results, lambda result: result.origin.source in project.captured)
        return Fact(f"Captured {', '.join(stated)}", share)
    if project.config.captured:
        return Fact(f"Captured {project.config.captured}")
    days = sorted({result.time[:10] for result in results if result.time})
    if not days:
        return None
    span = " to ".join(dict.fromkeys((_day(days[0]), _day(days[-1]))))
    return Fact(f"Captured {span}", _share(results, lambda result: result.time))


def _day(iso: str) -> str:
    try:
        day = date.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"
