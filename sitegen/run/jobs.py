"""The jobs that a call asks for, and the names of their files."""

import re
import shlex
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import product
from math import prod
from pathlib import Path
from typing import NamedTuple

from sitegen.errors import UsageError
from sitegen.ingest.stored.job_record import job_identity
from sitegen.ingest.stored.job_task import Digests, Task
from sitegen.run.backends import BackendCommand
from sitegen.run.fingerprints import Fingerprint
from sitegen.run.models import content_of
from sitegen.run.sweeps import Combination, swept_options, with_values

MOST_JOBS = 100_000


class PlannedJob(NamedTuple):
    model: str
    path: Path
    backend: BackendCommand
    depth: int
    content: Fingerprint  # of the model's files
    campaign: int = 1
    model_version: int = 1
    combination: Combination = ()

    @property
    def args(self) -> list[str]:
        return with_values(self.backend.args, self.combination) if self.combination else list(self.backend.args)

    @property
    def setup(self) -> tuple[object, ...]:
        """Return what it shares with the jobs that differ only in depth."""
        return self.path, self.backend, self.combination

    @property
    def task(self) -> Task:
        backend = self.backend
        return Task(
            backend=backend.name,
            variant=backend.variant,
            launcher=list(backend.launcher),
            environment=dict(backend.environment),
            model_file=str(self.path),
            depth=self.depth,
            args=self.args,
        )

    @property
    def digests(self) -> Digests:
        return self.task.make_digests()

    @property
    def identity(self) -> str:
        return job_identity(self.task, self.digests, self.model, self.campaign, self.model_version)

    @property
    def label(self) -> str:
        swept = " ".join(f"{flag} {value}" for flag, value in self.combination)
        words = [
            f"{self.model} on {self.backend.label}",
            swept and f"with {swept}",
            f"at depth {self.depth}" if self.depth else "",
        ]
        return " ".join(word for word in words if word)

    @property
    def stem(self) -> str:
        """Return a file name that is valid on every system, such as `heron-7B.cuda.ub512.d4096`.

        It is never of the form `MODEL__BACKEND`, whose further parts would be read as tags.
        """
        swept = "-".join(flag.lstrip("-") + value for flag, value in self.combination)
        parts = (
            (self.model, 110 - min(len(swept), 40)),
            (self.backend.name, 45),
            (self.backend.variant, 45),
            (swept, 40),
        )
        names = [_file_name_part(text, most_bytes) for text, most_bytes in parts if text]
        campaign = [f"campaign{self.campaign}"] if self.campaign > 1 else []
        return ".".join([*names, f"d{self.depth}", *campaign])

    def arguments(self, output: Sequence[str]) -> list[str]:
        depth = ["-d", str(self.depth)] if self.depth else []  # older builds and forks lack the option
        return ["-m", str(self.path), *depth, *self.args, *output]

    def command(self, output: Sequence[str]) -> list[str]:
        return self.backend.command(self.arguments(output))

    def for_shell(self, output: Sequence[str]) -> str:
        variables = (f"{name}={shlex.quote(value)}" for name, value in self.backend.environment)
        return " ".join([*variables, shlex.join(self.command(output))])


def make_jobs(models: Mapping[Path, str], backends: Sequence[BackendCommand], only: Sequence[str]) -> list[PlannedJob]:
    """Return the jobs model by model, so that each file is read from the disk once."""
    sweeps = {backend: swept_options(backend.args) for backend in backends}
    count = len(models) * sum(len(backend.depths) * prod(map(len, sweeps[backend].values())) for backend in backends)
    if count > MOST_JOBS:
        raise UsageError(
            f"these are {count:,} jobs, and the limit is {MOST_JOBS:,}. Give fewer models, depths or values."
        )
    contents = {path: content_of(path) for path in models}
    jobs = [
        PlannedJob(
            name, path, backend, depth, contents[path], combination=tuple(zip(sweeps[backend], values, strict=True))
        )
        for path, name in models.items()
        for backend in backends
        for values in product(*sweeps[backend].values())
        for depth in backend.depths
    ]
    for pattern in only:
        if not any(_matches(job, pattern) for job in jobs):
            raise UsageError(
                f"--only {pattern} matches no model, backend, variant or job. It must match a whole name, "
                f"so use * for the rest. The first job is {jobs[0].stem}."
            )
    return [job for job in jobs if not only or any(_matches(job, pattern) for pattern in only)]


def _file_name_part(text: str, most_bytes: int) -> str:
    plain = re.sub(r"(?:[^\w.+-]|__+)+", "-", text).strip("-._")
    return plain.encode()[:most_bytes].decode(errors="ignore") or "unnamed"


def _matches(job: PlannedJob, pattern: str) -> bool:
    names = (job.model, job.path.name, job.backend.name, job.backend.variant, job.stem)
    return any(name == pattern or fnmatchcase(name.lower(), pattern.lower()) for name in names if name)
