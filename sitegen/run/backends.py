"""A configured backend, as the words and the environment that start it."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sitegen.config import BackendConfig, RunConfig
from sitegen.errors import UsageError
from sitegen.identity.programs import RELAYS, is_llama_bench, program_name
from sitegen.ingest.messages.command import read_counts, split_options
from sitegen.privacy.redact import is_secret_name

_INNER_TIMEOUT = re.compile(r"\btimeout(?: -\S+| [\d.]+[smhd]?| kill| term)+ llama")
_OURS = {
    **dict.fromkeys(("-m", "-hf", "-hff"), "Name the models before the --, or as models in [run]"),
    **dict.fromkeys(("-o", "--output", "-oe", "--output-err"), "It saves JSON, which `sitegen export` can convert"),
    **dict.fromkeys(("-h", "--help", "--list-devices", "--version"), "With it, nothing is measured"),
}


class BackendCommand(NamedTuple):
    name: str | None
    variant: str | None
    launcher: tuple[str, ...]  # its first word is a full path, where the program was found
    environment: tuple[tuple[str, str], ...]
    args: tuple[str, ...]
    depths: tuple[int, ...]

    @property
    def label(self) -> str:
        name = self.name or Path(self.launcher[0]).name
        return f"{name} ({self.variant})" if self.variant else name

    @property
    def is_found(self) -> bool:
        return os.path.isabs(self.launcher[0]) and shutil.which(self.launcher[0]) is not None

    @property
    def relay(self) -> str | None:
        return next((name for name in self._programs() if name in RELAYS), None)

    @property
    def wrapper(self) -> str | None:
        """Return the program that the benchmark may outlive: a relay, or a script that may use one."""
        if self.relay:
            return self.relay
        programs = self._programs()
        return None if any(name.startswith("llama") for name in programs) else programs[0]

    @property
    def has_inner_timeout(self) -> bool:
        """Say whether `timeout` stands right before llama-bench, so that it ends the benchmark and no launcher."""
        return _INNER_TIMEOUT.search(" ".join(self._programs())) is not None

    def command(self, arguments: Sequence[str]) -> list[str]:
        """Return the whole command. A relay passes no variables on, so `env` sets them at its far end."""
        variables = [f"{name}={value}" for name, value in self._unpassed_variables()]
        if not variables:
            return [*self.launcher, *self._quoted(arguments)]
        places = [index for index, word in enumerate(self.launcher) if is_llama_bench(word)]
        if not places:
            name = variables[0].partition("=")[0]
            raise UsageError(
                f"{self.relay} would not pass {name} on, and the command names no llama-bench to set it "
                f'for. Move it into the command, as in "-e", "{name}=..." or "env", "{name}=...".'
            )
        before, after = self.launcher[: places[-1]], self.launcher[places[-1] :]
        return [*before, "env", *self._quoted(variables), *after, *self._quoted(arguments)]

    def _unpassed_variables(self) -> list[tuple[str, str]]:
        """Return the variables that the command does not name itself. PATH and secrets are for the relay alone."""
        if not self.relay:
            return []
        named = {"PATH", *re.findall(r"\w+", " ".join(self.launcher))}
        return [(name, value) for name, value in self.environment if name not in named and not is_secret_name(name)]

    def _quoted(self, words: Sequence[str]) -> list[str]:
        """Quote words for ssh, whose far end splits them again."""
        is_split_again = not {"ssh", "adb"}.isdisjoint(self._programs())
        return [shlex.quote(word) if is_split_again else word for word in words]

    def _programs(self) -> list[str]:
        return [program_name(word) for word in self.launcher]


def make_backends(config: RunConfig, options: Sequence[str], base: Path) -> list[BackendCommand]:
    """Return the configured backends, or plain `llama-bench` if there are none.

    `options` are those of the command line, and `base` is the folder of the configuration.
    """
    return [_backend(entry, config, options, base) for entry in config.backend or [BackendConfig()]]


def _backend(entry: BackendConfig, config: RunConfig, options: Sequence[str], base: Path) -> BackendCommand:
    # llama-bench would sweep an option that is given twice, so the most specific place replaces the others.
    chosen: list[tuple[str, list[str]]] = []
    for level in map(split_options, (config.args, entry.args, options)):
        chosen = [option for option in chosen if option[0] not in dict(level)] + level
    for flag, (word, *_) in chosen:
        if flag in _OURS:
            raise UsageError(f"`sitegen run` cannot pass {word} on to llama-bench. {_OURS[flag]}.")
    asked = [",".join(words[1:]) for flag, words in chosen if flag == "-d"]
    depths = read_counts(",".join(asked).split(",")) if asked else config.depths
    if not depths:
        raise UsageError(f"-d {','.join(asked)}: give depths as numbers or ranges, such as 0,4096 or 0-16384+4096.")
    return BackendCommand(
        entry.name,
        entry.variant,
        _launcher(entry, base),
        tuple(entry.env.items()),
        tuple(word for flag, words in chosen if flag != "-d" for word in words),
        tuple(dict.fromkeys(depths)),
    )


def _launcher(entry: BackendConfig, base: Path) -> tuple[str, ...]:
    """Return the command with its program's full path. Newer packages may have only `llama`, with `bench` inside."""
    program, *words = entry.command
    search_path = entry.env.get("PATH")
    if found := find_program(program, base, search_path):
        return found, *words
    if program == "llama-bench" and (found := find_program("llama", base, search_path)):
        return found, "bench", *words
    return _expanded(program, base), *words


def find_program(word: str, base: Path, search_path: str | None) -> str | None:
    """Return the full path of the program that a word names. Before Python 3.12, `which` adds no `.exe` to a path."""
    program = _expanded(word, base)
    found = shutil.which(program, path=search_path) or shutil.which(f"{program}.exe", path=search_path)
    return found and os.path.abspath(found)


def _expanded(word: str, base: Path) -> str:
    program = os.path.expanduser(word)
    return os.path.abspath(base / program) if os.path.dirname(program) else program
