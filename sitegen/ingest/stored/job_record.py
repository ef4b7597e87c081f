"""The `.run.json` that `sitegen run` saves beside a job's output. Users keep these, so every format stays readable."""

import json
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.stored.job_task import Digests, Name, Stored, Task, hide_arguments

RECORD_ENDING = ".run.json"
STDERR_ENDING = ".stderr.log"
STDOUT_ENDINGS = (".jsonl", ".json")


class Host(Stored):
    """The computer that ran sitegen. Behind a container or ssh, llama-bench had another system."""

    os: str
    cpu: str | None
    memory_bytes: Annotated[int, Field(ge=0, lt=2**63)]


class BuildFacts(Stored):
    """What tells one build from another. A fact is None where it could not be learned."""

    reported: str | None = None  # its commit and number
    backends: str | None = None  # those that its banner announces
    files: str | None = None  # a digest of the program and the libraries near it
    libraries: str | None = None  # a digest of those, and of the libraries that it was seen to load
    hardware: str | None = None  # a digest of the CPU's and the devices' names
    variables: str | None = None  # a digest of the GPU's variables that it inherited


class _Attempt(Task):
    """What both formats hold. The first has the task as it was given, and the second has it hidden."""

    sitegen_run: Literal[1, 2]
    model: Name
    command: list[str]
    started: str
    ended: str
    seconds: Annotated[float, Field(ge=0, le=10**9)]
    timeout_s: float
    exit_status: int | None  # as a shell gives it: 128 and the number of a signal. None if it could not be ended
    signal: str | None
    stopped_by: Literal["timeout", "output limit"] | None
    failure: str | None  # its kind, which `run` goes by. A site reads the logs themselves
    host: Host


class JobRecord(_Attempt):
    digests: Digests
    campaign: Annotated[int, Field(ge=1, lt=10**9)]
    model_version: Annotated[int, Field(ge=1, lt=10**9)]
    model_digest: str | None
    build: BuildFacts
    depths_not_tried: tuple[int, ...] = ()  # since this job ran out of memory

    @property
    def identity(self) -> str:
        return job_identity(self, self.digests, self.model, self.campaign, self.model_version)

    def to_text(self) -> str:
        fields = {"sitegen_run": None, "model": None} | self.model_dump()
        return "{\n" + ",\n".join(f'  "{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in fields.items()) + "\n}\n"


def job_identity(task: Task, digests: Digests, model: str, campaign: int, model_version: int) -> str:
    """Return a text that is equal for attempts at the same job, whether or not the task is hidden."""
    asked = [task.backend, task.variant, task.depth, digests.command, digests.model_path]
    return json.dumps([*asked, model, campaign, model_version])


def is_record(name: str, text: str) -> bool:
    return name.endswith(RECORD_ENDING) and '"sitegen_run"' in text


def parse_record(text: str) -> JobRecord:
    try:
        attempt = _Attempt.model_validate_json(text)
        return _upgraded(attempt) if attempt.sitegen_run == 1 else JobRecord.model_validate_json(text)
    except ValidationError as error:
        mistakes = {".".join(map(str, mistake["loc"])): mistake["msg"] for mistake in error.errors()}
    if "sitegen_run" in mistakes:
        raise UnreadableError("the record of a job from a newer sitegen. Upgrade to read it.")
    place, message = next(iter(mistakes.items()))
    flaw = f"{place}: {message}" if place else message
    raise UnreadableError(f"the record of this job is damaged ({flaw}). Restore it, or run the job again.")


def _upgraded(attempt: _Attempt) -> JobRecord:
    """Return a record of the first format as if it had been saved in the second."""
    hidden = attempt.hidden()
    command = [*hidden.launcher, *hide_arguments(attempt.command[len(attempt.launcher) :])]
    return JobRecord(
        **hidden.model_dump(exclude={"command"}),
        command=command,
        digests=attempt.make_digests(),
        campaign=1,
        model_version=1,
        model_digest=None,
        build=BuildFacts(),
    )
