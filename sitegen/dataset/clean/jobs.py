"""What the jobs of `sitegen run` state about each other: their campaigns, which was tried again, and what changed."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from sitegen.records import NO_BUILD, Failure, Findings, Job, Record, Result, Skipped, Value

_Pair = tuple[Record, Job]


def relate_jobs(findings: Findings) -> Findings:
    """Return the findings without the failures that were tried again, and with what jobs tell of each other."""
    records = findings.results_and_failures
    pairs = [(record, record.origin.job) for record in records if record.origin.job]
    if not pairs:
        return findings
    replaced = _of_replaced_files(pairs)
    retried = _retried(pairs, replaced)
    standing = [
        (_with_file_number(record, job) if job in replaced else record, job)
        for record, job in pairs
        if record not in retried
    ]
    related = iter(_with_conditions(_with_backends(_with_campaigns(standing))))
    records = [next(related) if record.origin.job else record for record in records if record not in retried]
    return findings._replace(
        results=[record for record in records if isinstance(record, Result)],
        failures=[record for record in records if isinstance(record, Failure)],
        skipped=(*findings.skipped, *retried.values()),
    )


def _of_replaced_files(pairs: list[_Pair]) -> set[Job]:
    """Return the jobs whose model has a newer file in the same campaign."""

    def model(record: Record, job: Job) -> Hashable:
        return record.origin.source, record.origin.folder, job.campaign, record.model.name

    versions = defaultdict(set)
    for record, job in pairs:
        versions[model(record, job)].add(job.model_version)
    return {job for record, job in pairs if job.model_version < max(versions[model(record, job)])}


def _with_file_number(record: Record, job: Job) -> Record:
    """Give a replaced file a separate row, so that the model's name stands for its newest file alone."""
    name = f"{record.model.name} (earlier file {job.model_version})"
    return record._replace(model=record.model._replace(name=name))


def _retried(pairs: list[_Pair], replaced: set[Job]) -> dict[Failure, Skipped]:
    """Return the failures of jobs that ran again in the same folder. The results of every attempt stand."""

    def task(record: Record, job: Job) -> Hashable:
        return record.origin.source, record.origin.folder, job.identity

    starts = defaultdict(set)
    for record, job in pairs:
        starts[task(record, job)].add(job.started)
    retried = {}
    for record, job in pairs:
        if isinstance(record, Failure) and (job in replaced or job.started < max(starts[task(record, job)])):
            reason = f"a failure ({record.kind}) of a job that was run again, so the later attempt counts."
            retried[record] = Skipped(record.origin.source, record.origin.file, record.line, reason)
    return retried


def _with_campaigns(pairs: list[_Pair]) -> list[_Pair]:
    """Name the campaigns of each folder that holds several."""
    folders: dict[Hashable, list[_Pair]] = defaultdict(list)
    for record, job in pairs:
        folders[record.origin.source, record.origin.folder].append((record, job))
    names = {folder: _campaign_names(folder_pairs) for folder, folder_pairs in folders.items()}
    named = []
    for record, job in pairs:
        campaigns = names[record.origin.source, record.origin.folder]
        if len(campaigns) > 1:
            name = campaigns[job.campaign]
            origin = record.origin._replace(campaign=name, is_run_campaign=name != record.origin.campaign)
            record = record._replace(origin=origin)
        named.append((record, job))
    return named


def _campaign_names(pairs: list[_Pair]) -> dict[int, str]:
    """Return the owner's name for each campaign, or else its first day. A name that recurs gets a number."""
    names: dict[int, str] = {}
    uses: Counter[str] = Counter()
    for record, job in sorted(pairs, key=lambda pair: (pair[1].campaign, pair[1].started)):
        if job.campaign not in names:
            name = record.origin.campaign or job.started[:10]
            uses[name] += 1
            names[job.campaign] = name if uses[name] == 1 else f"{name} #{uses[name]}"
    return names


def _with_backends(pairs: list[_Pair]) -> list[_Pair]:
    """Give a job that died before it printed its backend the one that its command printed for other models."""

    def command(record: Record, job: Job) -> Hashable:
        return record.origin.source, record.origin.folder, job.launcher, job.conditions, record.backend.variant

    printed = defaultdict(set)
    for record, job in pairs:
        if isinstance(record, Result):
            printed[command(record, job)].add(record.backend)
    named = []
    for record, job in pairs:
        backends = printed[command(record, job)]
        if len(backends) == 1 and not record.backend.is_given:
            record = record._replace(backend=min(backends))
        named.append((record, job))
    return named


def _with_conditions(pairs: list[_Pair]) -> list[Record]:
    """Make settings of the conditions that differ among the jobs of one column: those jobs are a sweep."""

    def column(record: Record) -> Hashable:
        return record.origin.labels, record.backend.name, record.backend.variant

    columns: dict[Hashable, list[_Pair]] = defaultdict(list)
    for record, job in pairs:
        columns[column(record)].append((record, job))
    varying = {key: _varying_conditions(column_pairs) for key, column_pairs in columns.items()}
    related = []
    for record, job in pairs:
        if conditions := varying[column(record)][job]:
            settings = tuple(sorted((conditions | dict(record.setup.settings)).items()))
            record = record._replace(setup=record.setup._replace(settings=settings))
        related.append(record)
    return related


def _varying_conditions(pairs: Sequence[_Pair]) -> dict[Job, dict[str, Value]]:
    """Return each job's value of every condition in which these jobs differ.

    The launcher is a condition too, unless builds tell the launchers apart. It is private, so it gets a number.
    """
    jobs = sorted({job for _, job in pairs}, key=lambda job: (job.started, job.identity))
    conditions = {job: dict(job.conditions) for job in jobs}
    builds = {(record.setup.build, job.launcher) for record, job in pairs if record.setup.build != NO_BUILD}
    if len(builds) > len({build for build, _ in builds}):
        launchers = list(dict.fromkeys(job.launcher for job in jobs))
        for job in jobs:
            conditions[job]["launcher"] = f"#{launchers.index(job.launcher) + 1}"
    names = {name for job in jobs for name in conditions[job]}
    differing = [name for name in names if len({conditions[job].get(name, "") for job in jobs}) > 1]
    return {job: {name: conditions[job].get(name, "") for name in differing} for job in jobs}
