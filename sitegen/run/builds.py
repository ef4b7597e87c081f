"""Which build of llama.cpp a backend starts. The program may be a stub, which stays as its libraries change."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sitegen.identity.programs import program_name
from sitegen.ingest.formats.banners import parse_banner
from sitegen.ingest.messages.command import gpu_variables
from sitegen.ingest.stored.job_record import BuildFacts
from sitegen.ingest.text.decode import decode
from sitegen.privacy.redact import is_secret_name, redact_name
from sitegen.run.backends import BackendCommand, find_program
from sitegen.run.fingerprints import Fingerprint, fingerprint
from sitegen.run.host import describe_host
from sitegen.run.process import Launcher

_NO_TEST = ("-p", "0", "-n", "0")  # every build then prints its banner and its name, and loads no model
_REPORTED = re.compile(r'^build: (\S+) \((\d+)\)|"build_commit": "(\S+)",\s*"build_number": (\d+)', re.MULTILINE)
_LOADED = re.compile(r"(?:calling init|initialize program): (.+)")
_LIBRARY = re.compile(r"\.(?:so(?:\.\d+)*|dylib|dll|metal|metallib)$", re.IGNORECASE)
_OF_LLAMA_CPP = re.compile("ggml|llama", re.IGNORECASE)
# Folders and versions say where a toolkit is, and a scheduler numbers the same devices anew for each allocation.
_INCIDENTAL = re.compile(r"[/\\]|_VERSION=|_VISIBLE_DEVICES=")


class InstalledBuild(NamedTuple):
    facts: BuildFacts
    files: Fingerprint


def look_at_build(backend: BackendCommand, directory: Path) -> InstalledBuild:
    """Return what is known of a build without starting it."""
    files = fingerprint(_installed_files(backend, directory))
    return InstalledBuild(BuildFacts(files=files.digest, variables=_inherited_variables(backend)), files)


def ask_build(backend: BackendCommand, launcher: Launcher, limit: float) -> InstalledBuild:
    """Also return what a build reports, and the libraries that it loads. Only that shows what is behind a launcher."""
    build = look_at_build(backend, launcher.directory)
    with tempfile.TemporaryDirectory() as folder:
        tracing = ("LD_DEBUG", "libs"), ("LD_DEBUG_OUTPUT", os.path.join(folder, "trace"))
        outcome = launcher.run(backend.command(_NO_TEST), (*backend.environment, *tracing), limit)
        trace = "".join(os.fsdecode(file.read_bytes()) for file in Path(folder).iterdir())
    if outcome.returncode or outcome.stopped_by:
        return build
    text = f"{decode(outcome.stdout)}\n{decode(outcome.stderr)}"
    banners = [banner for line in text.splitlines() if (banner := parse_banner(line.strip()))]
    loaded = [launcher.directory / path for path in _LOADED.findall(trace) if _OF_LLAMA_CPP.search(Path(path).name)]
    files = fingerprint([*(stamp.path for stamp in build.files.stamps), *loaded])
    hardware = [describe_host().cpu or "", *(banner.device.name for banner in banners if banner.device)]
    asked = {
        "reported": reported_build(text),
        "libraries": files.digest,
        "backends": ",".join(sorted({banner.backend for banner in banners})),
        "hardware": _short_digest(hardware),
    }
    return InstalledBuild(build.facts.model_copy(update=asked), files)


def reported_build(text: str) -> str | None:
    """Return the build that a table or a JSON record names, such as `abc1234 (7000)`."""
    if match := _REPORTED.search(text):
        commit, number = filter(None, match.groups())
        return redact_name(f"{commit} ({number})")
    return None


def _installed_files(backend: BackendCommand, directory: Path) -> Iterator[Path]:
    """Yield the program with its libraries, or else the script that stands for it."""
    environment = {**os.environ, **dict(backend.environment)}
    words = [word for word in backend.launcher if program_name(word).startswith("llama")]
    if backend.relay:  # a bare name is looked up at its far end
        words = [word for word in words if os.path.isabs(word)]
    for word in words or ([] if backend.relay else backend.launcher[:1]):
        if found := find_program(word, directory, environment.get("PATH")):
            yield Path(found)
            yield from _libraries_near(Path(found).resolve().parent)


def _libraries_near(folder: Path) -> Iterator[Path]:
    """Yield those beside the program, as in a build folder, and those in `../lib`, as in an installed package."""
    yield from (path for path in folder.glob("*") if _LIBRARY.search(path.name))
    for pattern in ("lib*/*ggml*", "lib*/*llama*"):
        yield from (path for path in folder.parent.glob(pattern) if _LIBRARY.search(path.name))


def _inherited_variables(backend: BackendCommand) -> str:
    """Return a digest of the GPU's variables that the benchmark gets from the shell, and not from its backend."""
    names = [name for name in os.environ if name not in dict(backend.environment) and not is_secret_name(name)]
    words = [f"{name}={os.environ[name]}" for name in names if gpu_variables(f"{name}=")]
    return _short_digest([word for word in words if not _INCIDENTAL.search(word)])


def _short_digest(words: list[str]) -> str:
    return hashlib.sha256(repr(sorted(words)).encode()).hexdigest()[:8]
