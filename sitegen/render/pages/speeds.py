"""A speed as a page shows it: its figure, what qualifies it, and the link to its log."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlencode

from sitegen.dataset.cells import Column, column_of
from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import doubt_words, reading_speed, test_words
from sitegen.records import LLAMA_BENCH, Test


class Speed(NamedTuple):
    figure: str
    href: str
    share: int  # of the best speed in its column, in percent. It is 0 for a speed of another test
    test: str  # empty where it is that of its column
    doubt: str | None


def shown_speed(placed: PlacedCell, usual: Test | None = None, top: float = 0, doubt: str | None = None) -> Speed:
    """`usual` is the test of its column, and `top` the best speed there."""
    result = placed.result
    is_usual = result.test == usual
    has_doubt = len(placed.cell) > 1 or result.setup.warnings
    return Speed(
        figure=reading_speed(result.tps),
        href=log_link(placed),
        share=max(1, int(100 * result.tps / top)) if is_usual and top else 0,
        test="" if is_usual else _other_test(result.test, usual),
        doubt=doubt or (doubt_words(placed.cell) if has_doubt else None),
    )


def _other_test(test: Test, usual: Test | None) -> str:
    is_only_deeper = usual and test._replace(depth=usual.depth) == usual
    return f"at depth {test.depth:,}" if is_only_deeper else test_words(test, usual)


def log_link(placed: PlacedCell) -> str:
    """Return the address at which the explorer opens this result with its log."""
    result, origin = placed.result, placed.result.origin
    place = _place(placed.row.model, origin.machine, origin.tool, result.test.concurrency)
    return f"{place}&result={_cell(column_of(result.backend), result.test)}{result.tps!r}"


@lru_cache(maxsize=256)
def _place(model: str, machine: str | None, tool: str, concurrency: int) -> str:
    other_tool = {"tool": tool, "concurrency": concurrency} if tool != LLAMA_BENCH else {}
    return explorer_link(view="summary", model=model, machine=machine, **other_tool)


@lru_cache(maxsize=4096)
def _cell(column: Column, test: Test) -> str:
    return quote(f"{column.label}|{test.name}|{test.depth}|", safe="")


def explorer_link(**keys: object) -> str:
    return "../index.html#" + urlencode({key: value for key, value in keys.items() if value is not None})
