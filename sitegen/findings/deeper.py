"""Backends and machines are judged at the shallowest depth, and may stand otherwise further in."""

from collections.abc import Callable, Sequence
from functools import cache

from sitegen.dataset.sheets import PlacedCell
from sitegen.findings.axes import Axis
from sitegen.findings.contests import field_of, grouped
from sitegen.findings.pairs import Finding, finding_of

Deepener = Callable[[Finding], Finding]


def deepener(axis: Axis, cells: Sequence[PlacedCell]) -> Deepener:
    """Return a function that adds to a finding that of the greatest depth at which its two sides meet."""
    by_side = cache(lambda: grouped((placed for placed in cells if placed.result.test.depth), axis.side_of))

    def with_deeper(finding: Finding) -> Finding:
        if axis.own is not None:  # Its pairs are of all depths already.
            return finding
        a, b, test = finding.a, finding.b, finding.pairs[0].test
        theirs = (placed for side in (a, b) for placed in by_side().get(side, ()))
        by_depth = grouped(theirs, lambda placed: placed.result.test.depth)
        for depth in sorted((depth for depth in by_depth if depth > test.depth), reverse=True):
            contests = field_of(by_depth[depth], axis, test.kind)
            if deeper := finding_of(contests, a, b):
                return finding._replace(deeper=finding_of(contests, b, a) if deeper.lead < 0 else deeper)
        return finding

    return with_deeper
