"""What can be known about a backend before the long work. llama-bench checks its options before it answers --help."""

import os
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from sitegen.errors import UsageError
from sitegen.ingest.messages.command import command_of, split_options
from sitegen.ingest.messages.diagnose import find_symptom, make_hint
from sitegen.ingest.text.decode import decode
from sitegen.privacy.redact import redact_secrets
from sitegen.run.backends import BackendCommand
from sitegen.run.builds import InstalledBuild, ask_build
from sitegen.run.process import Launcher, Outcome

# Whole records on stdout and a table for people on stderr. Without -v, most builds hide why they failed.
OUTPUT = ("-o", "jsonl", "-oe", "md", "-v")
_LEAST_HELP_SECONDS = 10  # a container may have to start
_MOST_HELP_SECONDS = 120


class CheckedBackend(NamedTuple):
    output: tuple[str, ...]  # the output options that its build has
    build: InstalledBuild


def check_backends(
    backends: Sequence[BackendCommand], launcher: Launcher, timeout_s: float
) -> dict[BackendCommand, CheckedBackend]:
    """Return what each backend can do and which build it is, or raise one error for all that is wrong."""
    limit = min(max(timeout_s, _LEAST_HELP_SECONDS), _MOST_HELP_SECONDS)
    checked, problems = {}, []
    for backend in backends:
        try:
            output = _output_options(_check(backend, launcher, limit))
            checked[backend] = CheckedBackend(output, ask_build(backend, launcher, limit))
        except UsageError as error:
            problems.append(f"{backend.label}: {error}" if backend.name or backend.variant else str(error))
    if problems:
        raise UsageError(redact_secrets("\n".join([*problems, "Nothing was run."])))
    return checked


def missing_program(backend: BackendCommand) -> str:
    program = backend.launcher[0]
    if os.path.isabs(program):
        cause = "is not a program that can be run" if os.path.exists(program) else "does not exist"
        return f"{program} {cause}. Check the command in [[run.backend]]; a path is relative to the configuration."
    advice = "Write each word of the command as an item of the list" if " " in program else "Install it"
    return f"{program} is not on the PATH. {advice}, or give its path as the command of a [[run.backend]]."


def _check(backend: BackendCommand, launcher: Launcher, limit: float) -> str:
    """Return the backend's help text. Raise `UsageError` if it cannot be started or rejects its options."""

    def ask(*arguments: str) -> Outcome:
        command = backend.command([*arguments, "--help"])
        try:
            outcome = launcher.run(command, backend.environment, limit)
        except OSError as error:
            raise UsageError(f"{command[0]} cannot be started: {error.strerror}. Check the program.") from None
        if outcome.stopped_by:
            raise UsageError(f"no answer within {limit:g} s from: {shlex.join(command)}. Try that by hand.")
        return outcome

    if not backend.is_found:
        raise UsageError(missing_program(backend))
    command = command_of(["-d", "0", *backend.args], "")
    if command and command.planned == ():
        raise UsageError(f"{shlex.join(backend.args)} leaves no test to run. Give -p, -n or -pg a size.")
    plain = ask()
    text = decode(plain.stdout) + decode(plain.stderr)
    if plain.returncode and "--n-prompt" not in text:
        said = "".join(f"\n  {line[:300]}" for line in text.strip().splitlines()[-5:])
        raise UsageError(f"{shlex.join(backend.command(['--help']))} failed. Make that work by hand first.{said}")
    arguments = list(backend.args)
    if any(backend.depths):
        arguments = ["-d", str(max(backend.depths)), *arguments]
    if arguments and (asked := ask(*arguments)).returncode:
        _raise_rejection(decode(asked.stderr) + decode(asked.stdout), arguments)
    _refuse_misread_switches(backend.args, text)
    return text


def _refuse_misread_switches(arguments: Sequence[str], help_text: str) -> None:
    """Refuse any other value for an option that the help lists with `<0|1>`. llama-bench reads `on` as off."""
    listed = " ".join(re.findall(r"^\s*(-.*?) <0\|1>", help_text, re.MULTILINE))
    switches = {flag for flag, _ in split_options(listed.replace(",", " ").split())}
    for flag, words in split_options(arguments):
        if flag in switches and not re.fullmatch("[01](?:,[01])*", words[-1]):
            raise UsageError(f"this build takes {shlex.join(words)} for off, without a word. Use {flag} 1 or {flag} 0.")


def _raise_rejection(text: str, arguments: list[str]) -> None:
    found = (find_symptom(line.strip(), anywhere=True) for line in text.splitlines()[:500])
    if symptoms := [symptom for symptom in found if symptom and symptom.pattern.kind in ("usage", "assert")]:
        first = min(symptoms, key=lambda symptom: symptom.rank)
        hint = make_hint(first, ()) if first.pattern.kind == "usage" else "Compare it with llama-bench --help."
        raise UsageError(f"this build rejects {shlex.join(arguments)}\n  {first.message}\n  {hint}")


def _output_options(help_text: str) -> tuple[str, ...]:
    """Return as much of `OUTPUT` as a build offers. Builds before late 2024, and ik_llama.cpp, have no JSONL."""
    formats = re.search(r"--output <(.*)>", help_text)
    options = ["-o", "json" if formats and "jsonl" not in formats[1] else "jsonl"]
    if "--output-err" in help_text:
        options += ["-oe", "md"]
    if "--verbose" in help_text:
        options.append("-v")
    return tuple(options)
