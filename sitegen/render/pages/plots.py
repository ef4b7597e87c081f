"""Speed against depth, laid out for an SVG that stands in the page."""

from collections.abc import Mapping, Sequence
from math import floor, log10
from typing import NamedTuple

from sitegen.render.pages.speeds import Speed, shown_speed
from sitegen.summary.bests import Best

_MOST_LINES = 5
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 348, 10, 166  # in a picture of 372 by 188
_LEAST_TICK_GAP = 52


class Line(NamedTuple):
    name: str
    points: list[tuple[float, float]]
    speeds: list[Speed | None]  # one for each depth of the plot


class Plot(NamedTuple):
    kind: str
    note: str
    lines: list[Line]
    depths: list[str]
    levels: list[tuple[float, str]]  # the height and the label of each rule
    ticks: list[tuple[float, str]]


def depth_plots(named: Mapping[str, Sequence[Best]]) -> list[Plot]:
    """Return a plot of generation and one of prompts. `named` has the best speeds of each line, shallowest first.

    The same few lines are drawn in both, so that each keeps its colour.
    """
    deep = [
        name
        for name, bests in named.items()
        if len({(best.kind, best.result.test.depth) for best in bests}) > len({best.kind for best in bests})
    ]
    plots = (_plot(kind, {name: named[name] for name in deep[:_MOST_LINES]}, len(deep)) for kind in ("tg", "pp"))
    return [plot for plot in plots if plot]


def _plot(kind: str, named: Mapping[str, Sequence[Best]], count: int) -> Plot | None:
    lines = {
        name: {best.result.test.depth: best for best in bests if best.kind == kind} for name, bests in named.items()
    }
    bests = [best for line in lines.values() for best in line.values()]
    depths = sorted({best.result.test.depth for best in bests})
    highest = max((best.result.tps for best in bests), default=0)
    if not highest or all(len(line) < 2 for line in lines.values()):
        return None
    step = _round_step(highest / 3)
    levels = [step * number for number in range(int(highest / step) + 2)]

    def x(depth: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (depth - depths[0]) / (depths[-1] - depths[0]), 1)

    def y(tps: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * tps / levels[-1], 1)

    ticks = [depths[0]]
    for depth in depths:
        if x(depth) - x(ticks[-1]) >= _LEAST_TICK_GAP:
            ticks.append(depth)
    drawn = [
        Line(
            name,
            [(x(depth), y(best.result.tps)) for depth, best in line.items()],
            [_speed(line.get(depth)) for depth in depths],
        )
        for name, line in lines.items()
    ]
    left_out = f" {len(lines)} of {count:,} are drawn." if count > len(lines) else ""
    return Plot(
        kind=kind,
        note=f"The best setup at each depth, in {_tests(bests)}.{left_out}",
        lines=drawn,
        depths=[f"{depth:,}" for depth in depths],
        levels=[(y(level), f"{level:,g}") for level in levels],
        ticks=[(x(depth), f"{depth:,}") for depth in ticks],
    )


def _speed(best: Best | None) -> Speed | None:
    return best and shown_speed(best.placed, best.result.test, doubt=best.doubt)._replace(test=best.result.test.name)


def _round_step(least: float) -> float:
    power: float = 10 ** floor(log10(least))
    return next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= least)


def _tests(bests: Sequence[Best]) -> str:
    names = list(
        dict.fromkeys(best.result.test.name for best in sorted(bests, key=lambda best: best.result.test.depth))
    )
    return " or ".join(names) if len(names) < 4 else "tests of several sizes"
