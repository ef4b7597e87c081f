"""Whether the saved jobs still stand. A new build begins a campaign, and a changed model file makes new jobs."""

from collections.abc import Mapping, Sequence

from sitegen.ingest.stored.job_record import JobRecord
from sitegen.ingest.text.decode import decode
from sitegen.run.backends import BackendCommand
from sitegen.run.builds import InstalledBuild, reported_build
from sitegen.run.jobs import PlannedJob
from sitegen.run.store import Store

_CHANGES = {
    "reported": "it reports another build",
    "files": "its program or a library changed",
    "libraries": "its program or a library changed",
    "hardware": "it finds other hardware",
    "variables": "the shell gives it other variables for the GPU",
}


def find_change(
    store: Store, jobs: Sequence[PlannedJob], builds: Mapping[BackendCommand, InstalledBuild]
) -> str | None:
    """Return what sets a backend apart from its jobs in the newest campaign, if anything does."""
    for job in {job.backend: job for job in jobs}.values():
        build = builds[job.backend]
        for record in store.newest_campaign():
            if _is_same_backend(record, job, build) and (change := _change_since(record, store, build)):
                return f"{job.backend.label}: {change}"
    return None


def place_in_campaign(store: Store, jobs: Sequence[PlannedJob], *, is_new: bool) -> list[PlannedJob]:
    """Return the jobs with the number of their campaign, and with that of their model's file within it."""
    records = store.newest_campaign()
    if is_new or not records:
        return [job._replace(campaign=records[0].campaign + 1 if records else 1) for job in jobs]
    newest = {record.model: record for record in sorted(records, key=lambda record: record.model_version)}
    return [
        job._replace(campaign=records[0].campaign, model_version=_model_version(job, newest.get(job.model), store))
        for job in jobs
    ]


def _is_same_backend(record: JobRecord, job: PlannedJob, build: InstalledBuild) -> bool:
    """A backend with no name is whatever the PATH holds, so a CUDA build there does not replace a Vulkan one."""
    if (record.backend, record.variant) != (job.backend.name, job.backend.variant):
        return False
    is_same_kind = record.build.backends is not None and record.build.backends == build.facts.backends
    return bool(record.backend) or is_same_kind or record.digests.launcher == job.digests.launcher


def _change_since(record: JobRecord, store: Store, build: InstalledBuild) -> str | None:
    """Compare the facts that are known on both sides. The first format has only its output and its date to go by."""
    before, now = record.build.model_dump(), build.facts.model_dump()
    if record.sitegen_run == 1:
        output = store.outputs[record.identity]
        if build.files.is_newer_than(output):
            return _CHANGES["files"]
        before["reported"] = reported_build(decode(output.read_bytes()))
    return next((text for key, text in _CHANGES.items() if before[key] and now[key] and before[key] != now[key]), None)


def _model_version(job: PlannedJob, earlier: JobRecord | None, store: Store) -> int:
    if earlier is None:
        return 1
    if earlier.sitegen_run == 1:
        is_replaced = job.content.is_newer_than(store.outputs[earlier.identity])
    else:
        is_replaced = earlier.model_digest != job.content.digest
    return earlier.model_version + 1 if is_replaced else earlier.model_version
