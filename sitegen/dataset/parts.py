"""Results of different tools or concurrencies never share a ranking or a best speed, so each has a part to itself."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from sitegen.dataset.sheets import Dataset, MachineRuns, Sheet
from sitegen.records import LLAMA_BENCH


class Part(NamedTuple):
    tool: str
    concurrency: int
    dataset: Dataset  # with the records of the whole, and the machines of this part

    @property
    def words(self) -> str:
        return tool_words(self.tool, self.concurrency)


def tool_words(tool: str, concurrency: int) -> str:
    return tool if concurrency == 1 else f"{tool}, total of {concurrency} at once"


def split_parts(dataset: Dataset) -> list[Part]:
    """Return the parts in the order of their tools, each from its lowest concurrency up. The first leads."""
    tools: dict[str, dict[int, list[MachineRuns]]] = defaultdict(lambda: defaultdict(list))
    for machine in dataset.machines:
        for concurrency, part in _machine_parts(machine).items():
            tools[machine.tool][concurrency].append(part)
    return [
        Part(tool, concurrency, replace(dataset, machines=machines[concurrency]))
        for tool, machines in tools.items()
        for concurrency in sorted(machines)
    ]


def names_tools(dataset: Dataset) -> bool:
    """Say whether figures must name their tool. With llama-bench alone it goes without saying."""
    return any(machine.tool != LLAMA_BENCH for machine in dataset.machines)


def _machine_parts(machine: MachineRuns) -> dict[int, MachineRuns]:
    parts = [_sheet_parts(sheet) for sheet in machine.sheets]
    concurrencies = {concurrency for sheets in parts for concurrency in sheets}
    if len(concurrencies) == 1:
        return {concurrencies.pop(): machine}
    latest = _sheet_parts(machine.latest) if machine.latest else {}
    return {
        count: replace(machine, sheets=[sheets[count] for sheets in parts if count in sheets], latest=latest.get(count))
        for count in concurrencies
    }


def _sheet_parts(sheet: Sheet) -> dict[int, Sheet]:
    parts: dict[int, Sheet] = defaultdict(lambda: replace(sheet, results=[], failures=[]))
    for result in sheet.results:
        parts[result.test.concurrency].results.append(result)
    for failure in sheet.failures:
        parts[failure.concurrency].failures.append(failure)
    return dict(parts)
