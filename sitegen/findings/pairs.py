"""The pairs of one side against another, and their figures."""

from collections.abc import Iterable
from math import hypot, log
from statistics import median
from typing import NamedTuple

from sitegen.findings.contests import Contest, Entrant
from sitegen.records import Result, Test

MATTERS_FROM = 1.05
_NEGLIGIBLE_TPS, _NEGLIGIBLE_SHARE, _ROUNDING = 0.25, 0.05, 1e-9


def is_ahead(one: Result, other: Result) -> bool:
    """Say whether a speed leads another by more than their spread, and by enough to matter."""
    negligible = min(_NEGLIGIBLE_TPS, _NEGLIGIBLE_SHARE * one.tps)
    return one.tps - other.tps > max(negligible, hypot(one.stddev or 0, other.stddev or 0)) + _ROUNDING


class Pair(NamedTuple):
    a: Entrant
    b: Entrant
    ratio: float
    is_level: bool
    is_unsettled: bool  # The runs of one side range as far as the other, so its ratio would be luck.

    @classmethod
    def of(cls, a: Entrant, b: Entrant) -> "Pair":
        is_unsettled = _overlaps(a, b) or _overlaps(b, a)
        is_level = is_unsettled or not (is_ahead(a.result, b.result) or is_ahead(b.result, a.result))
        return cls(a, b, a.result.tps / b.result.tps, is_level, is_unsettled)

    @property
    def test(self) -> Test:
        return self.a.result.test

    @property
    def model(self) -> str:
        return self.a.placed.row.model


def _overlaps(one: Entrant, other: Entrant) -> bool:
    theirs = other.result.tps
    return one.low is not None and one.low <= theirs and (theirs if other.low is None else other.low) <= one.result.tps


class Finding(NamedTuple):
    a: str
    b: str
    pairs: list[Pair]
    settled: list[Pair]  # from the lowest ratio up. The figures are of these
    lead: float  # above 0 where A is ahead at the median, and below 0 where B is. A level pair counts as 1×
    deeper: "Finding | None" = None  # the same sides at the greatest depth at which they meet, the faster first

    @property
    def is_clear(self) -> bool:
        """Say whether A is typically over 5% ahead."""
        return self.lead > 0 and self.median > MATTERS_FROM

    @property
    def turn(self) -> "Finding | None":
        """Return the deeper finding, if a side is clearly ahead there that is not here."""
        deeper = self.deeper
        if not deeper or not deeper.is_clear:
            return None
        is_ahead_here = self.is_clear if deeper.a == self.a else self.lead < 0 and 1 / self.median > MATTERS_FROM
        return None if is_ahead_here else deeper

    @property
    def median(self) -> float:
        return median(pair.ratio for pair in self.settled) if self.settled else 1

    @property
    def gains(self) -> int:
        return sum(not pair.is_level and pair.ratio > MATTERS_FROM for pair in self.pairs)

    @property
    def losses(self) -> int:
        return sum(not pair.is_level and 1 / pair.ratio > MATTERS_FROM for pair in self.pairs)


def finding_of(contests: Iterable[Contest], a: str, b: str) -> Finding | None:
    """Return A against B, or None where they have no pair."""
    met = ((contest[a], contest[b]) for contest in contests if a in contest and b in contest and a != b)
    pairs = [Pair.of(ours, theirs) for ours, theirs in met if not _may_be_one_computer(ours, theirs)]
    if not pairs:
        return None
    settled = sorted(
        (pair for pair in pairs if not pair.is_unsettled), key=lambda pair: (pair.ratio, pair.test.order, pair.model)
    )
    lead = median(0 if pair.is_level else log(pair.ratio) for pair in pairs)
    return Finding(a, b, pairs, settled, round(lead, 9))


def _may_be_one_computer(one: Entrant, other: Entrant) -> bool:
    ours, theirs = one.placed.sheet, other.placed.sheet
    return ours.lookalikes is not None and ours.lookalikes == theirs.lookalikes and ours.machine != theirs.machine
