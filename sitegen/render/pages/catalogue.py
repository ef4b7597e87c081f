"""All that the pages are made from, by model and by machine."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.parts import Part
from sitegen.dataset.sheets import Dataset, PlacedCell, Sheet, counted_sheets, placed_cells
from sitegen.findings.contests import grouped
from sitegen.records import Failure, Model, Test
from sitegen.render.addresses import model_page
from sitegen.render.pages.pivots import Tried, shallowest_bests, tried_setups
from sitegen.summary.bests import Best, ModelOnMachine
from sitegen.summary.other_tools import faster_elsewhere
from sitegen.summary.submissions import submission_ranges


class Catalogue:
    """A model's page leads with the first tool and the lowest concurrency that measured it."""

    def __init__(self, dataset: Dataset, parts: Sequence[tuple[Part, Sequence[Best]]]) -> None:
        self.dataset = dataset
        self.faster_elsewhere = faster_elsewhere([bests for _, bests in parts])
        self.leading: list[Best] = []
        self.others: dict[str, list[Best]] = defaultdict(list)  # by page
        self.cells: list[PlacedCell] = []
        placed: set[str] = set()
        for part, bests in parts:
            pages = grouped(bests, lambda best: model_page(best.result.model))
            for page in pages.keys() & placed:
                self.others[page] += pages[page]
            self.leading += [best for page in pages if page not in placed for best in pages[page]]
            cells = placed_cells(counted_sheets(part.dataset.machines))
            self.cells += [cell for cell in cells if model_page(cell.result.model) not in placed] if placed else cells
            placed.update(pages)

    @cached_property
    def by_line(self) -> dict[ModelOnMachine, list[Best]]:
        """Return the best speeds at every depth, shallowest first."""
        return grouped(self.leading, lambda best: best.line)

    @cached_property
    def shallowest(self) -> dict[ModelOnMachine, list[Best | None]]:
        return shallowest_bests(self.leading) if self.leading else {}

    @cached_property
    def tried(self) -> dict[ModelOnMachine, list[Tried]]:
        return tried_setups(self.cells, self.leading) if self.leading else {}

    def model_of(self, line: ModelOnMachine) -> Model:
        return self.by_line[line][0].result.model

    @cached_property
    def lines_of_page(self) -> dict[str, list[ModelOnMachine]]:
        return grouped(self.by_line, lambda line: model_page(self.model_of(line)))

    @cached_property
    def lines_of_machine(self) -> dict[str | None, list[ModelOnMachine]]:
        return grouped(self.by_line, lambda line: line.machine)

    @cached_property
    def cells_of_machine(self) -> dict[str | None, list[PlacedCell]]:
        return grouped(self.cells, lambda placed: placed.sheet.machine)

    @cached_property
    def cells_of_line(self) -> dict[ModelOnMachine, list[PlacedCell]]:
        return grouped(
            self.cells, lambda placed: ModelOnMachine(placed.row.model, placed.sheet.machine, gpu_label(placed.result))
        )

    @cached_property
    def submitted(self) -> dict[tuple[ModelOnMachine, Test], str]:
        return submission_ranges(counted_sheets(self.dataset.machines))

    @cached_property
    def sheets_of_machine(self) -> dict[str | None, list[Sheet]]:
        return grouped(counted_sheets(self.dataset.machines), lambda sheet: sheet.machine)

    @cached_property
    def failures_of_page(self) -> dict[str, list[Failure]]:
        """Return the failures that no later campaign fixed."""
        sheets = counted_sheets(self.dataset.machines)
        failures = (failure for sheet in sheets for failure in sheet.failures if failure not in sheet.fixed)
        return grouped(
            (failure for failure in failures if failure.model.name), lambda failure: model_page(failure.model)
        )
