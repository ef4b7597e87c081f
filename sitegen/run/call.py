"""One call of `sitegen run`: what it asks for, what of that is left, and what to say at the end."""

import os
import shlex
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from sitegen.config import CONFIG_NAME, Config, load_config
from sitegen.errors import InterruptedRunError, UsageError
from sitegen.findings.contests import grouped
from sitegen.ingest.naming.model_names import name_from_path
from sitegen.output import sole_writer
from sitegen.report import plural
from sitegen.run.answers import describe_answers
from sitegen.run.backends import BackendCommand, make_backends
from sitegen.run.batch import Batch, Say, out_of_memory_before
from sitegen.run.builds import InstalledBuild, look_at_build
from sitegen.run.campaigns import find_change, place_in_campaign
from sitegen.run.checks import OUTPUT, check_backends, missing_program
from sitegen.run.jobs import PlannedJob, make_jobs
from sitegen.run.models import find_models, name_models
from sitegen.run.process import Launcher
from sitegen.run.store import Store
from sitegen.sources.project import covers


class Selection(NamedTuple):
    """Which jobs to run."""

    only: Sequence[str]
    retry_failed: bool
    new_campaign: bool


class Call:
    def __init__(
        self, models: Sequence[str], config_path: Path | None, output: str | None, options: Sequence[str], say: Say
    ) -> None:
        self.config_path, self.say = config_path, say
        self.config = (load_config(config_path) if config_path else Config()).run
        self.base = config_path.parent if config_path else Path()
        self.output = Path(output) if output else self.base / os.path.expanduser(self.config.output)
        if not models and not self.config.models:
            raise UsageError(
                f"no model is named. Try `sitegen run ~/models`, or list models in [run] of {CONFIG_NAME}."
            )
        self.backends = make_backends(self.config, options, self.base)
        try:
            self.models = find_models(models or self.config.models, Path() if models else self.base, self._warn)
        except UsageError as error:
            relay = next(filter(None, (backend.relay for backend in self.backends)), None)
            advice = f" A model must be on this computer too, at the path that it has behind {relay}." if relay else ""
            raise UsageError(f"{error}{advice}") from None

    def commands(self, selection: Selection) -> list[str]:
        """Return what `run` would start. No build is asked, so these have the output options of a current one."""
        store = Store(self.output, self._warn)
        jobs = self._jobs(store, selection)
        builds = {backend: look_at_build(backend, self.base) for backend in _backends_of(jobs)}
        left = self._left(store, self._in_campaign(store, jobs, builds, selection), selection)
        for backend in _backends_of(left):
            if not backend.is_found:
                self._warn(missing_program(backend))
        place = "" if self.base.resolve() == Path.cwd() else f" in {self.base}"
        self.say(f"Dry run: {plural(len(left), 'job')} would run{place}, and be saved in {self.output}.")
        return [job.for_shell(OUTPUT) for job in left]

    def run(self, selection: Selection) -> None:
        with (
            _stopping() as stop_if_asked,
            sole_writer(self.output),
            Launcher(self.base.resolve(), stop_if_asked) as launcher,
        ):
            store = Store(self.output, self._warn)
            jobs = self._jobs(store, selection)
            checked = check_backends(_backends_of(jobs), launcher, self.config.timeout_s)
            builds = {backend: found.build for backend, found in checked.items()}
            planned = self._in_campaign(store, jobs, builds, selection)
            batch = Batch(store, launcher, checked, self.config.timeout_s, self.say)
            try:
                if left := self._left(store, planned, selection):
                    self.say(f"Running {plural(len(left), 'job')}: {_shape(left)}.")
                batch.run(left, planned)
            finally:
                if selection.new_campaign and 0 < batch.count < len(planned):
                    self.say("The new campaign has begun. To go on with it, leave out --new-campaign.")
        records = [record for job in planned if (record := store.outcome(job))]
        failed = sum(1 for record in records if record.failure)
        if records:
            counts = f"{len(records) - failed:,} finished and {failed:,} failed"
            if not batch.refusals and len(records) < len(planned):
                counts += f". After running out of memory, {len(planned) - len(records):,} deeper ones were not tried"
            advice = " --retry-failed runs the failed ones again." if failed else ""
            self.say(
                f"Ran {plural(batch.count, 'job')} into {self.output}. Of {len(planned):,} in all, {counts}.{advice}"
            )
            for line in describe_answers(self.output, {job.model for job in planned}):
                self.say(line)
            self.say(f"See the site with: {shlex.join(['sitegen', 'serve', *self._site_arguments(), '--open'])}")
        if errors := list(dict.fromkeys(batch.refusals.values())):
            raise type(errors[0])("\n".join(map(str, errors)))

    def _jobs(self, store: Store, selection: Selection) -> list[PlannedJob]:
        names = name_models(self.models, store.model_paths)
        for path, name in names.items():
            if name not in store.model_paths and name != name_from_path(path.name):
                self.say(f"{path} is called {name}.")
        return make_jobs(names, self.backends, selection.only)

    def _in_campaign(
        self,
        store: Store,
        jobs: list[PlannedJob],
        builds: Mapping[BackendCommand, InstalledBuild],
        selection: Selection,
    ) -> list[PlannedJob]:
        if change := find_change(store, jobs, builds):
            self.say(f"{change}, so a new campaign begins.")
        return place_in_campaign(store, jobs, is_new=selection.new_campaign or change is not None)

    def _left(self, store: Store, planned: list[PlannedJob], selection: Selection) -> list[PlannedJob]:
        left, alike = [], grouped(planned, lambda job: job.setup)
        for job in planned:
            earlier = store.outcome(job)
            if selection.retry_failed:
                is_left = not earlier or earlier.failure is not None
            else:
                is_left = not earlier and not out_of_memory_before(job, alike[job.setup], store)
            if is_left:
                left.append(job)
        for model in dict.fromkeys(job.model for job in left if job.model_version > 1):
            self.say(f"{model}: its file was replaced, so the jobs of the earlier file do not count.")
        if done := sum(1 for job in {*planned} - {*left} if store.outcome(job)):
            advice = "" if left else " To measure again, as after a driver update, add --new-campaign."
            self.say(f"{done:,} of {plural(len(planned), 'job')} ran earlier.{advice}")
        return left

    def _site_arguments(self) -> list[str]:
        output = f"./{self.output}" if str(self.output).startswith("-") else str(self.output)
        if not self.config_path:
            return [output]
        if not covers(self.config_path, self.output):
            return [output, "-c", str(self.config_path)]
        return [] if self.config_path == Path(CONFIG_NAME) else ["-c", str(self.config_path)]

    def _warn(self, message: str) -> None:
        self.say(message, "warning")


def _shape(jobs: Sequence[PlannedJob]) -> str:
    """Return words such as `2 models, 8 combinations of settings, 2 depths`."""
    combinations = {job.combination for job in jobs}
    counts = [
        plural(len({job.model for job in jobs}), "model"),
        plural(len(_backends_of(jobs)), "backend"),
        f"{plural(len(combinations), 'combination')} of settings" if any(combinations) else "",
        plural(len({job.depth for job in jobs}), "depth"),
    ]
    return ", ".join(filter(None, counts))


def _backends_of(jobs: Sequence[PlannedJob]) -> list[BackendCommand]:
    return list(dict.fromkeys(job.backend for job in jobs))


@contextmanager
def _stopping() -> Iterator[Callable[[], None]]:
    """Make the signals that end a program unwind it, so that the running job ends too. `nohup` still holds.

    Python drops an exception that is raised in a finalizer, so this yields a function that raises it again.
    """
    caught: list[int] = []

    def stop_if_asked() -> None:
        if caught:
            raise InterruptedRunError(caught[0])

    def stop(number: int, _: object) -> None:
        caught.append(number)
        stop_if_asked()

    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield stop_if_asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
