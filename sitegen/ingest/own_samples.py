"""An owner's records time one request each. Those of one file, day and test are the samples of one result."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean, stdev

from sitegen.ingest.own_records import is_own_file
from sitegen.records import Failure, Findings, Result, Skipped, Test
from sitegen.report import plural

# By how much two lengths may differ in one test. A reply's length hardly changes its speed, and a prompt's does.
_REPLY_RATIO = 2
_PROMPT_RATIO = 1.1
_NO_SPEED = "every request has a speed of 0"
_NO_SPEED_HINT = "A speed of 0 means that the request failed. Look in the server's log."


def combine_samples(findings: Findings) -> Findings:
    """Return the findings of one source, with the owner's own records combined into results."""
    samples = [result for result in findings.results if is_own_file(result.origin.file)]
    tests = _shared_tests(sample for sample in samples if sample.tps)
    runs: dict[Hashable, list[Result]] = defaultdict(list)
    for sample in samples:
        day = (sample.time or "")[:10]
        runs[sample.origin, sample.model, sample.backend, sample.setup, sample.test.concurrency, day].append(sample)
    others = findings._replace(results=[result for result in findings.results if not is_own_file(result.origin.file)])
    return Findings.join([*(_combined(run, tests) for run in runs.values()), others])


def _combined(run: list[Result], tests: dict[tuple[str | None, Test], Test]) -> Findings:
    """Return what the requests of one model, setup and day gave."""
    failed = [sample for sample in run if not sample.tps]
    if len(failed) == len(run):
        return Findings(failures=[_failure(failed[0])])
    cells = defaultdict(list)
    for sample in run:
        if sample.tps:
            cells[tests[sample.model.name, sample.test]].append(sample)
    reason = f"{plural(len(failed), 'speed')} of 0 from here on, which is a failed request and no sample."
    skipped = [Skipped(*sample.origin.file_key, sample.line, reason) for sample in failed[:1]]
    return Findings(results=[_mean(samples, test) for test, samples in cells.items()], skipped=skipped)


def _shared_tests(samples: Iterable[Result]) -> dict[tuple[str | None, Test], Test]:
    """Return the test that each length of each model counts as."""
    lengths: dict[tuple[str | None, bool], Counter[int]] = defaultdict(Counter)
    measured = set()
    for sample in samples:
        test = sample.test
        lengths[sample.model.name, bool(test.n_prompt)][test.n_prompt or test.n_gen] += 1
        measured.add((sample.model.name, test))
    usual = {
        (model, is_prompt): _usual_lengths(counts, _PROMPT_RATIO if is_prompt else _REPLY_RATIO)
        for (model, is_prompt), counts in lengths.items()
    }
    return {
        (model, test): test._replace(n_prompt=usual[model, True][test.n_prompt])
        if test.n_prompt
        else test._replace(n_gen=usual[model, False][test.n_gen])
        for model, test in measured
    }


def _usual_lengths(counts: Counter[int], ratio: float) -> dict[int, int]:
    """Map each length to the commonest one near it. Where all are round numbers, somebody chose them, and they stay."""
    if all(length % 8 == 0 or length % 50 == 0 for length in counts):
        return {length: length for length in counts}
    middle = sorted(counts)[len(counts) // 2]
    centres: list[int] = []
    usual = {}
    for length in sorted(counts, key=lambda length: (-counts[length], abs(length - middle), length)):
        usual[length] = next((centre for centre in centres if centre / ratio <= length <= centre * ratio), length)
        if usual[length] == length:
            centres.append(length)
    return usual


def _mean(samples: Sequence[Result], test: Test) -> Result:
    speeds = [sample.tps for sample in samples]
    lengths = sorted({sample.test.n_prompt or sample.test.n_gen for sample in samples})
    measured = defaultdict(list)
    for sample in samples:
        for name, value in sample.measurements:
            measured[name].append(value)
    is_exact = lengths == [test.n_prompt or test.n_gen]
    span = " to ".join(dict.fromkeys((str(lengths[0]), str(lengths[-1]))))
    return samples[0]._replace(
        test=test,
        tps=fmean(speeds),
        stddev=stdev(speeds) if len(speeds) > 1 else samples[0].stddev,
        repetitions=len(speeds),
        time=min(filter(None, (sample.time for sample in samples)), default=None),
        measurements=tuple((name, fmean(values)) for name, values in measured.items()),
        tool_label=samples[0].tool_label if is_exact else f"{span} tokens",
    )


def _failure(sample: Result) -> Failure:
    return Failure(
        origin=sample.origin._replace(run_line=sample.line or 1),
        line=sample.line,
        model=sample.model,
        backend=sample.backend,
        setup=sample.setup,
        depth=sample.test.depth,
        kind="request",
        message=_NO_SPEED,
        hint=_NO_SPEED_HINT,
        planned=None,
        inferred=sample.inferred,
        concurrency=sample.test.concurrency,
    )
