"""The `.run.json` that `sitegen run` saves beside a job's output. Users keep these, so the format only ever grows."""

import json
from pathlib import PureWindowsPath
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sitegen.ingest.formats.row import UnreadableError

RECORD_ENDING = ".run.json"
STDERR_ENDING = ".stderr.log"
STDOUT_ENDINGS = (".jsonl", ".json")

_Name = Annotated[str, Field(min_length=1)]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class Host(_Stored):
    """The computer that ran sitegen. Behind a container or ssh, llama-bench had another system."""

    os: str
    cpu: str | None
    memory_bytes: Annotated[int, Field(ge=0, lt=2**63)]


class Task(_Stored):
    """What a job is asked to do. When any of this changes, it is another job."""

    backend: _Name | None
    variant: _Name | None
    launcher: Annotated[list[str], Field(min_length=1)]
    environment: dict[str, str]
    model_file: str
    depth: Annotated[int, Field(ge=0, lt=10**9)]
    args: list[str]

    @property
    def identity(self) -> str:
        return json.dumps([getattr(self, key) for key in Task.model_fields], sort_keys=True)


class JobRecord(Task):
    sitegen_run: Literal[1]
    model: _Name
    command: list[str]
    directory: str
    started: str
    ended: str
    seconds: Annotated[float, Field(ge=0, le=10**9)]
    timeout_s: float
    exit_status: int | None  # as a shell gives it: 128 and the number of a signal. None if it could not be ended
    signal: str | None
    stopped_by: Literal["timeout", "output limit"] | None
    failure: str | None  # its kind, which `run` goes by. A site reads the logs themselves
    host: Host

    def to_text(self) -> str:
        fields = {"sitegen_run": None, "model": None} | self.model_dump()
        return "{\n" + ",\n".join(f'  "{k}": {json.dumps(v, ensure_ascii=False)}' for k, v in fields.items()) + "\n}\n"


def program_name(word: str) -> str:
    """Return the program that a word of a command names on any system: `ssh` for `C:/Windows/ssh.EXE`."""
    return PureWindowsPath(word).name.lower().removesuffix(".exe")


def is_llama_bench(word: str) -> bool:
    return program_name(word) in ("llama-bench", "llama")


def is_record(name: str, text: str) -> bool:
    return name.endswith(RECORD_ENDING) and '"sitegen_run"' in text


def parse_record(text: str) -> JobRecord:
    try:
        return JobRecord.model_validate_json(text)
    except ValidationError as error:
        mistakes = {".".join(map(str, mistake["loc"])): mistake["msg"] for mistake in error.errors()}
    if "sitegen_run" in mistakes:
        raise UnreadableError("the record of a job from a newer sitegen. Upgrade to read it.")
    place, message = next(iter(mistakes.items()))
    flaw = f"{place}: {message}" if place else message
    raise UnreadableError(f"the record of this job is damaged ({flaw}). Restore it, or run the job again.")
