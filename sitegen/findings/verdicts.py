"""Which finding speaks for a field, and in which sentence."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from sitegen.dataset.gpus import gpu_label
from sitegen.dataset.sheets import PlacedCell
from sitegen.export.wording import KIND_WORDS
from sitegen.findings.axes import NONE, Axis
from sitegen.findings.contests import Contest, cell_in, field_of
from sitegen.findings.deeper import Deepener, deepener
from sitegen.findings.pairs import Finding, finding_of
from sitegen.findings.ranking import is_best_all_round, leaders_findings, rank
from sitegen.findings.sentences import all_round_sentence, finding_sentence, hardly_matters, side_noun, tie_sentence
from sitegen.identity.settings import upstream_number


class Verdict(NamedTuple):
    finding: Finding
    sentence: str
    contests: list[Contest]


class Answer(NamedTuple):
    axis: Axis
    cells: Sequence[PlacedCell]
    verdicts: list[Verdict]  # on prompts and on generation, as far as there are pairs


def answer(axis: Axis, cells: Sequence[PlacedCell], baseline: str | None = None, a: str | None = None) -> Answer | None:
    """Return what the cells say along an axis. The baseline is B, and `a` fixes A too.

    The cells are of one machine, unless the axis is that of machines. They are of one experiment, unless each side is
    at its best.
    """
    fields = [contests for kind in ("pp", "tg") if (contests := field_of(cells, axis, kind))]
    sides = (a, baseline) if a and baseline else _fixed_sides(axis, fields, baseline)
    has_gpu_counts = axis.noun == "machine" and len({gpu_label(placed.result) for placed in cells}) > 1
    with_deeper = deepener(axis, cells)
    found = (
        _between(axis, contests, sides, with_deeper, faster_first=bool(baseline) and not a)
        if sides
        else _on_field(axis, contests, with_deeper, has_gpu_counts)
        for contests in fields
    )
    verdicts = [verdict for verdict in found if verdict]
    return Answer(axis, cells, verdicts) if verdicts else None


def narrowed(found: Answer, a: str, b: str) -> Answer:
    """Return what the same cells say of A against B."""
    with_deeper = deepener(found.axis, found.cells)
    verdicts = (_between(found.axis, one.contests, (a, b), with_deeper, faster_first=False) for one in found.verdicts)
    return found._replace(verdicts=[verdict for verdict in verdicts if verdict])


def _fixed_sides(axis: Axis, fields: list[list[Contest]], baseline: str | None) -> tuple[str, str] | None:
    """Return A and B where they do not follow from who leads.

    They are the best rival and the baseline, a lone tag or variant and the runs without it, or the newest two.
    """
    contests = [contest for field in fields for contest in field]
    sides = sorted({side for contest in contests for side in contest})
    if baseline:

        def gain(side: str) -> float:
            return prod(finding.median for field in fields if (finding := finding_of(field, side, baseline)))

        return max(
            (side for side in sides if finding_of(contests, side, baseline)), key=gain, default=baseline
        ), baseline
    if len(sides) == 2 and NONE in sides:
        return next(side for side in sides if side != NONE), NONE
    if by_age := _newest_first(axis, contests):
        return by_age[0], next((side for side in by_age if finding_of(contests, by_age[0], side)), by_age[0])
    return None


def _newest_first(axis: Axis, contests: list[Contest]) -> list[str]:
    """Return builds or campaigns from the newest back, or nothing where their order is not known."""
    if axis.noun not in ("build", "campaign"):
        return []
    runs = {side: entrant.placed for contest in contests for side, entrant in contest.items()}
    ages = {
        side: upstream_number(placed.result.setup) if axis.noun == "build" else placed.sheet.position
        for side, placed in runs.items()
    }
    is_known = None not in ages.values() and len(set(ages.values())) == len(ages)
    return sorted(ages, key=lambda side: ages[side] or 0, reverse=True) if is_known else []


def _between(
    axis: Axis, contests: list[Contest], sides: tuple[str, str], with_deeper: Deepener, *, faster_first: bool
) -> Verdict | None:
    a, b = sides
    finding = finding_of(contests, a, b)
    if finding and faster_first and finding.lead < 0:
        finding = finding_of(contests, b, a)
    return finding and Verdict(finding, finding_sentence(axis, with_deeper(finding)), contests)


def _on_field(axis: Axis, contests: list[Contest], with_deeper: Deepener, has_gpu_counts: bool) -> Verdict | None:
    """The leader is set against its closest rival. It is said to lead, or to be the best, only if it trails none."""
    standings = rank(contests)
    findings = sorted(leaders_findings(contests, standings), key=lambda finding: finding.lead)
    if not findings:
        return None
    closest = with_deeper(findings[0])
    if len(standings) == 2:
        return Verdict(closest, finding_sentence(axis, closest), contests)
    if closest.lead >= 0 and not any(finding.losses for finding in findings):
        if ties := [with_deeper(finding) for finding in findings if hardly_matters(finding)]:
            return Verdict(ties[0], tie_sentence(axis, ties), contests)
        leads = closest.lead > 0 and len(findings) == len(standings) - 1 and not (has_gpu_counts or closest.turn)
        claim = f" It leads the {len(standings):,} {side_noun(axis)}s compared." if leads else ""
        return Verdict(closest, finding_sentence(axis, closest) + claim, contests)
    if axis.noun != "machine" and is_best_all_round(standings, findings):
        return Verdict(closest, all_round_sentence(axis, closest, standings[0].score or 0), contests)
    finding = min(findings, key=lambda finding: (finding.b != standings[0].name, not finding.losses))
    is_level = hardly_matters(finding) or all(pair.is_level for pair in finding.pairs)
    kind = KIND_WORDS[cell_in(contests[0]).result.test.kind]
    is_clear = closest.lead > 0 and finding.a == standings[0].name
    opening = "" if is_clear or is_level else f"No clear winner for {kind}. "
    sentence = finding_sentence(axis, finding if opening else with_deeper(finding), names_worst=not opening)
    return Verdict(finding, opening + sentence, contests)
