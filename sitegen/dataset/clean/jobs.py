"""What the jobs of `sitegen run` state about each other: which was tried again, and what changed between them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from sitegen.records import NO_BUILD, Failure, Findings, Job, Record, Result, Skipped, Value

_Pair = tuple[Record, Job]


def settle_jobs(findings: Findings) -> Findings:
    records: list[Record] = [*findings.results, *findings.failures]
    pairs = [(record, record.origin.job) for record in records if record.origin.job]
    if not pairs:
        return findings
    retried = _retried(pairs)
    settled = iter(_with_conditions(_with_backends([pair for pair in pairs if pair[0] not in retried])))
    records = [next(settled) if record.origin.job else record for record in records if record not in retried]
    reason = "a failure ({}) of a job that was run again, so the later attempt counts."
    return findings._replace(
        results=[record for record in records if isinstance(record, Result)],
        failures=[record for record in records if isinstance(record, Failure)],
        skipped=(*findings.skipped, *(Skipped(*f.origin.file_key, f.line, reason.format(f.kind)) for f in retried)),
    )


def _retried(pairs: list[_Pair]) -> dict[Failure, None]:
    """A job's last attempt in a folder says whether it fails. The results of every attempt stand."""
    keys = [(record.origin.source, record.origin.folder, job.identity) for record, job in pairs]
    last = dict(sorted(zip(keys, (job.started for _, job in pairs), strict=True)))
    own = zip(pairs, keys, strict=True)
    return {record: None for (record, job), key in own if isinstance(record, Failure) and job.started < last[key]}


def _with_backends(pairs: list[_Pair]) -> list[_Pair]:
    """A job that dies early never prints its backend. The same command printed it for the other models."""

    def command(record: Record, job: Job) -> Hashable:
        return record.origin.source, record.origin.folder, job.launcher, job.conditions, record.backend.variant

    printed = defaultdict(set)
    for record, job in pairs:
        if isinstance(record, Result):
            printed[command(record, job)].add(record.backend)
    return [
        (record._replace(backend=min(printed[command(record, job)])), job)
        if not record.backend.is_given and len(printed[command(record, job)]) == 1
        else (record, job)
        for record, job in pairs
    ]


def _with_conditions(pairs: list[_Pair]) -> list[Record]:
    """Jobs of one column that ran under different conditions are a sweep over those, and no repeats."""
    columns: dict[Hashable, list[_Pair]] = defaultdict(list)
    for record, job in pairs:
        columns[record.origin.labels, record.backend.name, record.backend.variant].append((record, job))
    varying = {key: _varying(own) for key, own in columns.items()}
    settled = []
    for record, job in pairs:
        own = varying[record.origin.labels, record.backend.name, record.backend.variant][job]
        settings = tuple(sorted((own | dict(record.setup.settings)).items()))
        settled.append(record._replace(setup=record.setup._replace(settings=settings)) if own else record)
    return settled


def _varying(pairs: Sequence[_Pair]) -> dict[Job, dict[str, Value]]:
    """Launchers are private, so they are numbered. Where each has a build of its own, that tells them apart."""
    jobs = sorted({job for _, job in pairs}, key=lambda job: (job.started, job.identity))
    conditions = {job: dict(job.conditions) for job in jobs}
    builds = {(record.setup.build, job.launcher) for record, job in pairs if record.setup.build != NO_BUILD}
    if len(builds) > len({build for build, _ in builds}):
        numbers = {launcher: number for number, launcher in enumerate(dict.fromkeys(job.launcher for job in jobs), 1)}
        conditions = {job: own | {"launcher": f"#{numbers[job.launcher]}"} for job, own in conditions.items()}
    names = {name for own in conditions.values() for name in own}
    differing = [name for name in names if len({own.get(name, "") for own in conditions.values()}) > 1]
    return {job: {name: own.get(name, "") for name in differing} for job, own in conditions.items()}
