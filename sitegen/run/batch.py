"""Work through jobs one at a time, and save each when it has ended."""

import re
import signal
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Protocol

import psutil

from sitegen.errors import SitegenError, UsageError
from sitegen.findings.contests import grouped
from sitegen.identity.programs import program_name
from sitegen.ingest.naming.labels import Naming
from sitegen.ingest.stored.job_logs import TIMED_OUT, read_job
from sitegen.ingest.stored.job_record import RECORD_ENDING, STDERR_ENDING, JobRecord
from sitegen.ingest.stored.job_task import hide_arguments
from sitegen.ingest.text.decode import decode
from sitegen.report import plural
from sitegen.run.backends import BackendCommand
from sitegen.run.builds import reported_build
from sitegen.run.checks import CheckedBackend
from sitegen.run.host import describe_host
from sitegen.run.jobs import PlannedJob
from sitegen.run.process import Launcher, Outcome
from sitegen.run.progress import Speeds, TimeLeft
from sitegen.run.saved_output import OutputCleaner
from sitegen.run.store import Store
from sitegen.run.survivors import Watch, find_benchmarks, wait_for

_LAUNCHER_STATUSES = (125, 126, 127, 255)  # those of a container's manager, a shell and ssh
_FAULTS = (4, 6, 7, 8, 11)  # the signals of a program that died by itself, such as SIGSEGV
_KILLED = 137  # what a launcher says of a program that the system killed


class Say(Protocol):
    def __call__(self, message: str, level: str = "") -> None: ...


class Batch:
    def __init__(
        self,
        store: Store,
        launcher: Launcher,
        backends: Mapping[BackendCommand, CheckedBackend],
        timeout_s: float,
        say: Say,
    ) -> None:
        self.store, self.launcher, self.backends, self.timeout_s, self.say = store, launcher, backends, timeout_s, say
        self.host = describe_host()
        self.count = 0  # of the jobs that are saved
        self.alike: dict[object, list[PlannedJob]] = {}  # the planned jobs that differ only in depth
        self.refusals: dict[BackendCommand | str, SitegenError] = {}  # by the backend or the model that is left out

    def run(self, jobs: Sequence[PlannedJob], planned: Sequence[PlannedJob]) -> None:
        """Run `jobs`. Those of the `planned` jobs that finished earlier show how long these will take."""
        self.alike = grouped(planned, lambda job: job.setup)
        time_left = TimeLeft(jobs, lambda job: job.content.size or 1)
        for job in planned:
            if (earlier := self.store.latest.get(job.identity)) and not earlier.failure:
                time_left.learn(job, earlier.seconds)
        self._await(find_benchmarks({str(job.path) for job in jobs}))
        for number, job in enumerate(jobs):
            if shallower := out_of_memory_before(job, self.alike[job.setup], self.store):
                reason = f"it ran out of memory at depth {shallower.depth}"
                self.say(f"[{number + 1}/{len(jobs)}] {job.label} is not tried, since {reason}")
            elif job.backend not in self.refusals and job.model not in self.refusals:
                self.say(
                    f"[{number + 1}/{len(jobs)}] {job.label} ({plural(len(jobs) - number, 'job')} left, {time_left})"
                )
                record = self._run_job(job)
                if record and not record.failure:
                    time_left.learn(job, record.seconds)
            time_left.drop(job)

    def _run_job(self, job: PlannedJob) -> JobRecord | None:
        """Run one job until nothing of it is left. Return its record, or None if it is still to do."""
        output = self.backends[job.backend].output
        speeds, command, started = Speeds(job, self.say), job.command(output), _now()
        watch = Watch(command[0], job.arguments(output))
        try:
            outcome = self.launcher.run(command, job.backend.environment, self.timeout_s, speeds.feed, watch)
        except OSError as error:
            self._refuse(job, SitegenError(f"{job.backend.label}: {command[0]} cannot be started: {error.strerror}."))
            return None
        except BaseException:
            if not watch.is_here:
                self.say(_may_live_on(job), "warning")
            raise
        if job.backend.wrapper and (said := _never_started(outcome)):
            self._refuse(job, SitegenError(f"{job.backend.label}: {said}\n  Mend that, and run it again."))
            return None
        record = self._save(job, self._record(job, started, outcome), outcome, speeds)
        self._await(outcome.survivors)
        if record and record.failure and not watch.is_here and not _has_reported_end(job.backend, record, outcome):
            self._refuse_launcher(job)
        return record

    def _save(self, job: PlannedJob, record: JobRecord, outcome: Outcome, speeds: Speeds) -> JobRecord | None:
        """Save a job and say how it went. Return its record, or None if its outcome does not count."""
        cleaner = OutputCleaner(job.task)
        stdout, stderr = cleaner.clean(outcome.stdout), cleaner.clean(outcome.stderr)
        if self._refuse_if_changed(job, reported_build(stdout)):
            return None
        stem, ending = self.store.free_stem(job.stem), f".{self.backends[job.backend].output[1]}"
        texts = {RECORD_ENDING: record.to_text(), STDERR_ENDING: stderr, ending: stdout}
        found = read_job(record, stem, {stem + suffix: text for suffix, text in texts.items()}, Naming(""))
        speeds.finish(found.results)
        for failure in found.failures:
            if failure.kind == "usage" and not found.results:
                self._refuse(job, UsageError(f"{job.backend.label}: {failure.message}\n  {failure.hint}"))
                return None
            record = record.model_copy(update={"failure": failure.kind})
        if record.failure == "oom":
            untried = (other for other in self.alike[job.setup] if not self.store.outcome(other))
            deeper = sorted(other.depth for other in untried if other.depth > job.depth)
            record = record.model_copy(update={"depths_not_tried": tuple(deeper)})
        self.store.add(stem, record, stdout, ending, stderr)
        self.count += 1
        for failure in found.failures:
            self.say(f"  failed ({failure.kind}): {failure.message}\n    {failure.hint}")
        for warning in found.warnings:
            self.say(warning.message, "warning")
        return record

    def _record(self, job: PlannedJob, started: str, outcome: Outcome) -> JobRecord:
        code = outcome.returncode
        number = -code if code and code < 0 else None
        task, checked = job.task.hidden(), self.backends[job.backend]
        return JobRecord(
            **task.model_dump(),
            sitegen_run=2,
            model=job.model,
            command=[*task.launcher, *hide_arguments(job.arguments(checked.output))],
            started=started,
            ended=_now(),
            seconds=round(outcome.seconds, 3),
            timeout_s=self.timeout_s,
            exit_status=128 + number if number else code,
            signal=next((known.name for known in signal.Signals if known == number), None),
            stopped_by=outcome.stopped_by,
            failure=None,
            host=self.host,
            digests=job.digests,
            campaign=job.campaign,
            model_version=job.model_version,
            model_digest=job.content.digest,
            build=checked.build.facts,
        )

    def _refuse_if_changed(self, job: PlannedJob, reported: str | None) -> bool:
        """Leave out a build or a model that was replaced since the jobs were planned, and say whether one was."""
        build = self.backends[job.backend].build
        advice = "changed while `run` was working. Run it again."
        if build.files.is_stale or len({reported, build.facts.reported} - {None}) > 1:
            self._refuse(job, SitegenError(f"{job.backend.label}: its build {advice}"))
        elif job.content.is_stale:
            self.refusals[job.model] = SitegenError(f"{job.model}: its file {advice}")
        return job.backend in self.refusals or job.model in self.refusals

    def _refuse(self, job: PlannedJob, error: SitegenError) -> None:
        """Leave out the other jobs of this backend, which would fail alike. Other backends go on."""
        self.refusals[job.backend] = error
        self.say(f"  is not saved, and the other jobs of {job.backend.label} are left out")

    def _refuse_launcher(self, job: PlannedJob) -> None:
        """Leave out every backend that starts with this job's launcher, since they may share its GPU."""
        error = SitegenError(_may_live_on(job))
        self.refusals |= {backend: error for backend in self.backends if backend.launcher[0] == job.backend.launcher[0]}
        self.say(
            f"  may still be running, so the other jobs behind {program_name(job.backend.launcher[0])} are left out"
        )

    def _await(self, benchmarks: Sequence[psutil.Process]) -> None:
        """Wait for benchmarks that `run` cannot end. Raise if one stays, because it would slow every backend."""
        if benchmarks:
            self.say(f"Waiting for a benchmark that is still running, as process {benchmarks[0].pid}.")
        if alive := wait_for(benchmarks, self.timeout_s):
            raise SitegenError(
                f"a benchmark is still running as process {alive[0].pid}, and would slow the next job. "
                "End it, which may take a restart of the driver, and run again to go on."
            )


def out_of_memory_before(job: PlannedJob, alike: Sequence[PlannedJob], store: Store) -> PlannedJob | None:
    """Return a shallower job of the same setup that ran out of memory. This one would need more."""
    shallower = (other for other in alike if other.depth < job.depth)
    return next((other for other in shallower if (record := store.outcome(other)) and record.failure == "oom"), None)


def _may_live_on(job: PlannedJob) -> str:
    launcher = program_name(job.backend.launcher[0])
    return (
        f"{job.backend.label}: the benchmark of {job.model} may live on behind {launcher}. "
        'End it there, and run again to go on. To get past a hang unattended, put "timeout", "SECONDS" right before '
        "llama-bench in the command, with fewer seconds than timeout_s."
    )


def _has_reported_end(backend: BackendCommand, record: JobRecord, outcome: Outcome) -> bool:
    """Say whether a failed job shows that llama-bench itself has ended, and not only its launcher."""
    if outcome.stopped_by:
        return False
    if outcome.returncode == TIMED_OUT:
        return backend.has_inner_timeout
    has_died = outcome.returncode == _KILLED or (record.exit_status or 0) - 128 in _FAULTS
    return has_died or record.failure not in ("hang", "crash", "incomplete")


def _never_started(outcome: Outcome) -> str | None:
    """Return the last words of a launcher that could not reach llama-bench. That is no failure of the model."""
    said = decode(outcome.stderr).strip()
    if outcome.returncode not in _LAUNCHER_STATUSES or outcome.stdout or re.search(r"ggml|llama_|load_backend", said):
        return None
    return said.rpartition("\n")[2][:300] or None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
