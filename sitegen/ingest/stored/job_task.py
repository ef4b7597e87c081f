"""What a job is asked to do, and the form of that which is fit to commit."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from pathlib import PureWindowsPath
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from sitegen.identity.programs import RELAYS, is_llama_bench, program_name
from sitegen.ingest.messages.command import gpu_variables
from sitegen.privacy.redact import SECRET, is_secret_name, redact, redact_name

HIDDEN = "<hidden>"

Name = Annotated[str, Field(min_length=1)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class Digests(Stored):
    """These stand for what is hidden. A secret goes into none of them, so a new token is no new job."""

    command: str  # the launcher, the environment and the options
    launcher: str  # the launcher, and the values that are hidden
    model_path: str


class Task(Stored):
    backend: Name | None
    variant: Name | None
    launcher: Annotated[list[str], Field(min_length=1)]
    environment: dict[str, str]
    model_file: str
    depth: Annotated[int, Field(ge=0, lt=10**9)]
    args: list[str]

    def hidden(self) -> Self:
        """Return the task without secrets, addresses and folders."""
        shown = {
            "launcher": _hide_launcher(self.launcher),
            "environment": {name: _hide_value(name, "=", value) for name, value in self.environment.items()},
            "model_file": _file_name(self.model_file),
            "args": hide_arguments(self.args),
        }
        return self.model_copy(update=shown)

    def make_digests(self) -> Digests:
        """Return the digests of a task that is not hidden yet."""
        launcher = [word for word in self.launcher if not gpu_variables(word)]
        values = self.private_values()
        command = [self.launcher, [f"{name}={value}" for name, value in sorted(self.environment.items())], self.args]
        return Digests(
            command=_digest(json.dumps([_without_secrets(words) for words in command])),
            launcher=_digest(json.dumps([_without_secrets(launcher), values])),
            model_path=path_digest(self.model_file),
        )

    def private_values(self) -> list[str]:
        """Return the options and variables that are hidden although they are no secrets."""
        given = [*self.args, *self.environment.values()]
        shown = [*hide_arguments(self.args), *self.hidden().environment.values()]
        return [value for value, hidden in zip(given, shown, strict=True) if hidden != value and SECRET not in hidden]

    def secrets(self) -> list[str]:
        words = [*self.launcher, *self.args, *(f"{name}={value}" for name, value in self.environment.items())]
        hidden = _without_secrets(words)
        return [
            word.removeprefix(shown.removesuffix(SECRET))
            for word, shown in zip(words, hidden, strict=True)
            if shown != word
        ]


def hide_arguments(words: Sequence[str]) -> list[str]:
    """Return llama-bench's arguments word by word, without secrets, addresses and folders."""
    hidden = []
    for before, word in zip(["", *words], _without_secrets(words), strict=False):
        if before == "-m":
            hidden.append(_file_name(word))
        else:
            hidden.append(_hide_value(before, " ", word) if before.startswith("-") else redact(word))
    return hidden


def path_digest(path: str) -> str:
    """Return the digest of a file's path. Only its folder is private, and many files share the work for that."""
    parsed = PureWindowsPath(path)
    return hashlib.sha256(json.dumps([_digest(str(parsed.parent)), parsed.name]).encode()).hexdigest()[:8]


@cache
def _digest(text: str) -> str:
    """Return a digest that is slow to compute and short, so that guessing is costly and many guesses fit."""
    return hashlib.scrypt(text.encode(errors="replace"), salt=b"sitegen run", n=2**13, r=8, p=1, dklen=4).hex()


def _without_secrets(words: Sequence[str]) -> list[str]:
    """Hide the value of each option and variable whose name says that it is a secret."""
    hidden = []
    for before, word in zip(["", *words], words, strict=False):
        name, equals, _ = word.partition("=")
        if before.startswith("-") and "=" not in before and is_secret_name(before):
            hidden.append(SECRET)
        else:
            hidden.append(f"{name}={SECRET}" if equals and is_secret_name(name) else word)
    return hidden


def _hide_value(name: str, separator: str, value: str) -> str:
    """Redact a value beside its name, which may be all that shows it to be private."""
    if is_secret_name(name):
        return SECRET
    return redact(name + separator + value).removeprefix(name + separator)


def _hide_launcher(words: Sequence[str]) -> list[str]:
    """Keep the programs and the GPU's variables. The other words name hosts, keys and mounts."""
    hidden = [_file_name(words[0])]
    for word in _without_secrets(words)[1:]:
        if is_llama_bench(word) or program_name(word) in {*RELAYS, "bench", "env", "timeout"}:
            hidden.append(program_name(word))
        else:
            hidden.append(" ".join(map(redact, _without_secrets(gpu_variables(word)))) or HIDDEN)
    return hidden


def _file_name(path: str) -> str:
    return redact_name(PureWindowsPath(path).name)
