"""Tables of speeds, ready for a template: each column has one test, and each row a name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import test_words
from sitegen.records import Test
from sitegen.render.pages.speeds import Speed, shown_speed
from sitegen.summary.bests import Best, ModelOnMachine
from sitegen.summary.text import how_words


class Column(NamedTuple):
    kind: str
    test: Test  # the commonest
    top: float  # the best speed in that test

    @property
    def heading(self) -> str:
        return test_words(self.test)


class BestSpeed(NamedTuple):
    speed: Speed
    how: str


class Row(NamedTuple):
    name: str
    href: str | None
    facts: str
    speeds: list[BestSpeed | None]
    other_tool: str = ""  # what another tool measured, where that is faster


def columns_of(rows: Sequence[Sequence[PlacedCell | None]]) -> list[Column | None]:
    """Return a column for each place in the rows, or None where no row has a speed there."""
    return [_column([placed for placed in cells if placed]) for cells in zip(*rows, strict=True)]


def _column(cells: Sequence[PlacedCell]) -> Column | None:
    if not cells:
        return None
    counts = Counter(placed.result.test for placed in cells)
    test = min(counts, key=lambda test: (-counts[test], test.depth, test.nearness))
    return Column(test.kind, test, max(placed.result.tps for placed in cells if placed.result.test == test))


def best_columns(rows: Sequence[Sequence[Best | None]]) -> list[Column | None]:
    return columns_of([[best and best.placed for best in bests] for bests in rows])


def best_row(
    bests: Sequence[Best | None], columns: Sequence[Column | None], submitted: Mapping[tuple[ModelOnMachine, Test], str]
) -> list[BestSpeed | None]:
    """`submitted` says how many readers sent in each test."""

    def shown(best: Best, column: Column) -> BestSpeed:
        how = " · ".join(filter(None, (how_words(best), submitted.get((best.line, best.result.test)))))
        return BestSpeed(shown_speed(best.placed, column.test, column.top, best.doubt), how)

    return [best and shown(best, column) for best, column in zip(bests, columns, strict=True) if column]
