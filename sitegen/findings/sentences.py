"""A finding in words. No other code makes a sentence that compares."""

from collections.abc import Sequence
from math import ceil

from sitegen.dataset.gpus import gpu_label
from sitegen.export.wording import KIND_WORDS, VERBS, listed, reading_speed, test_words, times, with_gpus
from sitegen.findings.axes import Axis
from sitegen.findings.pairs import MATTERS_FROM, Finding, Pair
from sitegen.report import plural

HARDLY_MATTERS_WITHIN = 1.03
_STANDS_OUT_FROM = 1.1  # An extreme is worth naming where it is this far from the median.
_MOST_NAMED = 3


def side_noun(axis: Axis) -> str:
    return "value" if axis.noun == "setting" else axis.noun


def hardly_matters(finding: Finding) -> bool:
    return len(finding.settled) == len(finding.pairs) and _widest_gap(finding) <= HARDLY_MATTERS_WITHIN


def finding_sentence(axis: Axis, finding: Finding, *, names_worst: bool = True) -> str:
    if hardly_matters(finding):
        return tie_sentence(axis, [finding])
    if all(pair.is_level for pair in finding.pairs):
        return _unclear_sentence(axis, finding) + _turn_sentence(axis, [finding])
    unsettled = len(finding.pairs) - len(finding.settled)
    remark = f" In {plural(unsettled, 'more pair')} the runs vary too much to tell." if unsettled else ""
    verb = VERBS[finding.pairs[0].test.kind]
    ratio = _ratio_words(finding, f"as fast as {axis.label(finding.b)}", names_worst)
    return f"{_opening(axis, finding.a)} {verb} {ratio}{remark}{_turn_sentence(axis, [finding])}"


def _turn_sentence(axis: Axis, findings: Sequence[Finding]) -> str:
    """Return the largest of the leads that show only at depth, or nothing."""
    turn = max(filter(None, (finding.turn for finding in findings)), key=lambda turn: turn.median, default=None)
    if not turn:
        return ""
    pair, *others = turn.settled
    than = f" as {axis.label(turn.b)}" if len(findings) > 1 else ""
    basis = f"median of {plural(len(turn.settled), 'pair')}" if others else f"on {_model(pair)}"
    return f" At depth {pair.test.depth:,}, {axis.label(turn.a)} is {times(turn.median)} as fast{than} ({basis})."


def _ratio_words(finding: Finding, as_fast_as: str, names_worst: bool) -> str:
    """A loss that the median would hide is always given."""
    pairs, median = finding.settled, finding.median
    lowest, highest, count = pairs[0], pairs[-1], plural(len(pairs), "pair")
    if len(pairs) == 1:
        speeds = f"{reading_speed(lowest.a.result.tps)} against {reading_speed(lowest.b.result.tps)} t/s"
        return f"{times(median)} {as_fast_as} ({speeds} {_coverage(pairs)})."
    low, high = times(lowest.ratio), times(highest.ratio)
    if finding.losses and (finding.gains or median > _STANDS_OUT_FROM * lowest.ratio):
        figures = ", ".join(
            filter(None, (f"median {times(median)} of {count}", "" if names_worst else _unusual_test(pairs)))
        )
        worst = f" It does worst on {_place(lowest)}." if names_worst else ""
        return f"from {low} to {high} {as_fast_as} ({figures}).{worst}"
    is_gain_only = not highest.is_level and 1 / lowest.ratio <= MATTERS_FROM
    if _has_tests(pairs) and is_gain_only and highest.ratio > _STANDS_OUT_FROM * median:
        return f"up to {high} {as_fast_as} ({_place(highest)}). The median of {count} is {times(median)}."
    return f"{times(median)} {as_fast_as} ({'' if low == high else f'{low} to {high} '}{_coverage(pairs)})."


def _unclear_sentence(axis: Axis, finding: Finding) -> str:
    a, b, (pair, *others) = axis.label(finding.a), axis.label(finding.b), finding.pairs
    start = f"No clear winner for {_subject(finding.pairs)} between {a} and {b}"
    if others or not pair.is_unsettled:
        return f"{start}: their runs vary about as much as they differ."
    name, entrant = (b, pair.b) if pair.a.low is None else (a, pair.a)
    speeds = f"{reading_speed(entrant.low or 0)} to {reading_speed(entrant.result.tps)} t/s"
    return f"{start}: the runs of {name} range from {speeds}."


def tie_sentence(axis: Axis, findings: Sequence[Finding]) -> str:
    """`findings` are of one side, against those that it is level with."""
    first, others = findings[0], [axis.label(finding.b) for finding in findings]
    names = plural(len(others), f"other {side_noun(axis)}") if len(others) > _MOST_NAMED else listed(others)
    percent = max(1, ceil(100 * (max(map(_widest_gap, findings)) - 1) - 1e-9))
    everywhere = ", ".join(filter(None, ("in every pair", _unusual_test(first.pairs))))
    where = everywhere if len(findings) > 1 else _coverage(first.pairs)
    level = f"{_opening(axis, first.a)} is level with {names} for {KIND_WORDS[first.pairs[0].test.kind]}"
    matters = any(finding.deeper and (finding.deeper.gains or finding.deeper.losses) for finding in findings)
    conclusion = f" at depth {first.pairs[0].test.depth:,}" if matters else ", so that choice hardly matters"
    return f"{level}{conclusion} (within {percent}% {where}).{_turn_sentence(axis, findings)}"


def all_round_sentence(axis: Axis, finding: Finding, score: float) -> str:
    return (
        f"{_opening(axis, finding.a)} is the best all-round {side_noun(axis)} for {_subject(finding.pairs)}, "
        f"typically within {max(1, ceil(100 - score))}% of the fastest."
    )


def _opening(axis: Axis, side: str) -> str:
    """Return a side as the first words of a sentence. The owner's names keep their spelling."""
    name = axis.label(side)
    return name[0].upper() + name[1:] if axis.noun in ("setting", "build", "campaign") else name


def _model(pair: Pair) -> str:
    return with_gpus(pair.model, gpu_label(pair.a.result))


def _place(pair: Pair) -> str:
    return f"{_model(pair)}, {test_words(pair.test)}"


def _has_tests(pairs: Sequence[Pair]) -> bool:
    return any(pair.test != pairs[0].test for pair in pairs)


def _unusual_test(pairs: Sequence[Pair]) -> str:
    """Return the one test of these pairs in words, unless it is llama-bench's usual one."""
    test = pairs[0].test
    return "" if (test.is_usual and not test.depth) or _has_tests(pairs) else test_words(test)


def _coverage(pairs: Sequence[Pair]) -> str:
    """Return words such as `on 5 models` or `on heron, pp2048`."""
    is_one = len(set(map(_model, pairs))) == 1
    models = _model(pairs[0]) if is_one else plural(len({pair.model for pair in pairs}), "model")
    return ", ".join(filter(None, (f"on {models}", _unusual_test(pairs))))


def _subject(pairs: Sequence[Pair]) -> str:
    test = _unusual_test(pairs)
    return KIND_WORDS[pairs[0].test.kind] + (test and f" ({test})")


def _widest_gap(finding: Finding) -> float:
    return max(max(pair.ratio, 1 / pair.ratio) for pair in finding.pairs)
