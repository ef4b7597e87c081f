"""The order of a field, and who leads it. docs/methods.md has the rules."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp, log
from typing import NamedTuple

from sitegen.findings.contests import Contest
from sitegen.findings.pairs import Finding, finding_of

_TIE_POINTS = 1  # Scores that are this close are a tie.


class Standing(NamedTuple):
    name: str
    score: float | None  # its typical share of the best speed in percent, or None where it is not ranked


def rank(contests: Sequence[Contest]) -> list[Standing]:
    """Return the sides, best first. One that is in under half of the contests gets no score."""
    counts = Counter(side for contest in contests for side in contest)
    ranked = {side for side in counts if 2 * counts[side] >= len(contests)}
    scores = _shares([contest for contest in contests if len(ranked) > 1 and ranked <= contest.keys()])
    shares = _shares(contests)
    standings = [Standing(side, scores.get(side) if side in ranked else None) for side in counts]
    return sorted(standings, key=lambda standing: (-(standing.score or -1), -shares[standing.name], standing.name))


def _shares(contests: Sequence[Contest]) -> dict[str, float]:
    """Return each side's geometric mean of its share of the best speed."""
    logs = defaultdict(list)
    for contest in contests:
        best = max(entrant.result.tps for entrant in contest.values())
        for side, entrant in contest.items():
            logs[side].append(log(entrant.result.tps / best))
    return {side: round(100 * exp(sum(found) / len(found)), 6) for side, found in logs.items()}


def leaders_findings(contests: Sequence[Contest], standings: list[Standing]) -> list[Finding]:
    """Return the leader against each side that it met. The first in the ranking leads until a rival is ahead of it."""
    leader = standings[0].name
    for rival, _ in standings:
        if (finding := finding_of(contests, leader, rival)) and finding.lead < 0:
            leader = rival
    return [finding for rival, _ in standings if (finding := finding_of(contests, leader, rival))]


def is_best_all_round(standings: list[Standing], findings: list[Finding]) -> bool:
    """Say whether the leader's score is clearly the best, and it met every side and trails none head to head."""
    first, second, *_ = standings
    if first.name != findings[0].a or (first.score or 0) - (second.score or 0) <= _TIE_POINTS:
        return False
    pairs = (pair for finding in findings if finding.b == second.name for pair in finding.pairs)
    beats_second = any(not pair.is_level and pair.ratio > 1 for pair in pairs)
    return beats_second and len(findings) == len(standings) - 1 and all(finding.lead >= 0 for finding in findings)
