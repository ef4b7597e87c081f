"""The two sides of a comparison, with their results sorted by what the logs say of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sitegen.compare.hidden import is_hidden, unnumbered
from sitegen.dataset.cells import Cell, RowKey
from sitegen.dataset.sheets import Sheet
from sitegen.identity.computers import name_computers
from sitegen.identity.models import architecture, is_same_model, with_size
from sitegen.records import Failure, Model, Record, Setup, Test, distinct


class CellFacts(NamedTuple):
    """What two runs must share to be compared. Each name means the same on both sides."""

    machine: str | None
    row: RowKey  # with no sweep
    backend: str | None
    test: Test


@dataclass(frozen=True)
class Side:
    sheets: Sequence[Sheet]
    models: Mapping[str | None, str]  # the names that must change to mean the same on both sides
    shared_machines: frozenset[str | None]
    hardware: Mapping[Setup, str] | None  # None where each side has one machine, whatever it is
    is_stored: bool  # some side is an exported dataset, which numbered its hidden values by itself

    def machine_of(self, record: Record) -> str | None:
        """Return its machine's name if both sides know it, else its hardware."""
        if self.hardware is None:
            return None
        name = record.origin.machine
        if self.is_stored and name and is_hidden(name):
            return unnumbered(name)
        return name if name in self.shared_machines else self.hardware.get(record.setup)

    def row_of(self, record: Record) -> RowKey:
        return RowKey(self.models.get(record.model.name, record.model.name or ""), record.model.badges)

    def facts_of(self, record: Record, test: Test) -> CellFacts:
        backend = backend_family(record)
        return CellFacts(
            self.machine_of(record), self.row_of(record), unnumbered(backend) if self.is_stored else backend, test
        )

    @cached_property
    def cells(self) -> dict[CellFacts, list[Cell]]:
        """Return the cells of all experiments and variants that share their facts."""
        found = defaultdict(list)
        for cell in (cell for sheet in self.sheets for cells in sheet.unsplit.values() for cell in cells.values()):
            by_facts = defaultdict(list)
            for result in cell:
                by_facts[self.facts_of(result, result.test)].append(result)
            for facts, results in by_facts.items():
                found[facts].append(results)
        return dict(found)

    @property
    def failures(self) -> list[Failure]:
        return [failure for sheet in self.sheets for failure in sheet.failures]


def backend_family(record: Record) -> str | None:
    """Vulkan's driver is in a run's name only where some banner shows it, so one side may lack it."""
    name = record.backend.name
    return "Vulkan" if name and name.startswith("Vulkan") else name


def make_sides(old: Sequence[Sheet], new: Sequence[Sheet], *, is_stored: bool) -> tuple[Side, Side]:
    old_machines, new_machines = ({sheet.machine for sheet in sheets} for sheets in (old, new))
    shared = frozenset(old_machines & new_machines) - {None}
    hardware = None
    if len(old_machines) > 1 or len(new_machines) > 1:
        hardware = name_computers({setup for sheet in (*old, *new) for setup in distinct(sheet.records, "setup")})
    old_names, new_names = _model_names(_models(old), _models(new))
    return Side(old, old_names, shared, hardware, is_stored), Side(new, new_names, shared, hardware, is_stored)


def _models(sheets: Iterable[Sheet]) -> dict[str | None, Model]:
    return {result.model.name: result.model for sheet in sheets for result in sheet.results}


def _model_names(
    old: Mapping[str | None, Model], new: Mapping[str | None, Model]
) -> tuple[dict[str | None, str], dict[str | None, str]]:
    """Give one model one name on both sides, and two models two.

    A model goes by its cell in Markdown and by its file in JSON, and gains its size when another model's name clashes.
    """
    clashes = [name for name in old.keys() & new.keys() if not is_same_model(old[name], new[name])]
    only_new = defaultdict(list)
    for name in new.keys() - old.keys():
        only_new[architecture(new[name].type), new[name].params_b].append(name)
    pairs = [
        (old_name, new_name)
        for old_name in old.keys() - new.keys()
        for new_name in only_new[architecture(old[old_name].type), old[old_name].params_b]
        if old[old_name].type and is_same_model(old[old_name], new[new_name])
    ]
    uses = Counter(name for pair in pairs for name in pair)
    aliases = {old_name: new_name or "" for old_name, new_name in pairs if uses[old_name] == uses[new_name] == 1}
    return aliases | {name: with_size(old[name]) for name in clashes}, {name: with_size(new[name]) for name in clashes}
