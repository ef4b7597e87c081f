"""Find a benchmark wherever it runs on this computer. One in a container is no descendant of its launcher."""

import secrets
import shlex
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

import psutil

from sitegen.identity.programs import is_llama_bench

MARK = "SITEGEN_JOB"  # an environment variable, which the processes of a job inherit


class Watch:
    """Follows the processes that begin during one job and have its arguments."""

    def __init__(self, program: str, arguments: Sequence[str]) -> None:
        self.mark = secrets.token_hex(8)
        self.spellings = " ".join(arguments), shlex.join(arguments)
        self.older = set(psutil.pids())
        self.is_here = is_llama_bench(program)  # False while only a launcher is known, which may lead anywhere

    def look(self) -> list[psutil.Process]:
        """Return those that run now, and note whether llama-bench itself is among them."""
        found = [
            process
            for process, words in _commands(set(psutil.pids()) - self.older)
            if any(spelling in " ".join(words) for spelling in self.spellings) and _mark(process) in (self.mark, None)
        ]
        if found:
            with suppress(psutil.Error):
                parents = {process.ppid() for process in found}  # a script may be called llama-bench too
                self.is_here = any(is_llama_bench(process.name()) for process in found if process.pid not in parents)
        return found

    def descendants(self) -> list[psutil.Process]:
        """Return those that the job certainly started, even if their parents are gone. No others may be ended."""
        return [process for process in self.look() if _mark(process) == self.mark]


def find_benchmarks(models: Collection[str]) -> list[psutil.Process]:
    """Return the processes that look like a job for one of these model files, such as one that a killed run left."""
    return [
        process
        for process, words in _commands(psutil.pids())
        if "-m" in words and "-o" in words and any(map(is_llama_bench, words)) and any(word in models for word in words)
    ]


def wait_for(processes: Sequence[psutil.Process], seconds: float) -> list[psutil.Process]:
    """Wait for processes to end, and return those that did not."""
    deadline = time.monotonic() + seconds
    while (alive := list(filter(_holds_memory, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    return alive


def _commands(pids: Iterable[int]) -> Iterator[tuple[psutil.Process, list[str]]]:
    for pid in pids:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            yield process, process.cmdline()


def _mark(process: psutil.Process) -> str | None:
    with suppress(psutil.Error):
        return process.environ().get(MARK)
    return None


def _holds_memory(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
