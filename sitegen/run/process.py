"""Run one program under a time limit, and leave none of its processes behind."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Literal, NamedTuple, Self

import psutil

from sitegen.run.survivors import MARK, Watch, wait_for
from sitegen.sources.files import MAX_FILE_BYTES

_GRACE_SECONDS = 3  # between asking processes to end and killing them
_DRAIN_SECONDS = 1  # for the last output, where something that outlives the program holds its streams
_LOOK_SECONDS = 0.5  # between looks for the benchmark. Windows also delivers Ctrl-C only between waits
_STDOUT, _STDERR, _PROGRAM, _NEVER = range(4)

StoppedBy = Literal["timeout", "output limit"] | None


class Outcome(NamedTuple):
    stdout: bytes
    stderr: bytes
    returncode: int | None  # None if even killing did not end it, as happens inside a hung driver
    stopped_by: StoppedBy
    seconds: float
    survivors: list[psutil.Process]  # those of the benchmark that could not be ended, or were not ours to end


class Launcher:
    """Starts programs in `directory`, each in a separate session. While one runs, `check` may raise to end it."""

    def __init__(self, directory: Path, check: Callable[[], None] = lambda: None) -> None:
        self.directory, self.check = directory, check
        self.guard: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        if os.name == "posix":
            script = [sys.executable, "-I", "-S", str(Path(__file__).with_name("guard.py"))]
            self.guard = subprocess.Popen(script, stdin=subprocess.PIPE, bufsize=0, start_new_session=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self.guard:
            self.guard.communicate()

    def run(
        self,
        command: Sequence[str],
        environment: Iterable[tuple[str, str]],
        timeout_s: float,
        on_stdout: Callable[[bytes], None] = lambda _: None,
        watch: Watch | None = None,
    ) -> Outcome:
        """Run a command. With a `watch`, it lasts as long as the benchmark, which may outlive the command."""
        started = time.monotonic()
        marks = {MARK: watch.mark} if watch else {}
        process = subprocess.Popen(
            command,
            cwd=self.directory,
            env={**os.environ, **dict(environment), **marks},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        try:
            self._tell_guard(str(process.pid))
            streams = _Streams(process, on_stdout)
            stopped_by = _follow(streams, watch, started + timeout_s, self.check)
            seconds = time.monotonic() - started
        finally:
            unended = _end(process, watch.descendants() if watch else [])
            self._tell_guard("")
        streams.take(time.monotonic() + _DRAIN_SECONDS, until={_STDOUT, _STDERR})
        stdout, stderr = (bytes(data[:MAX_FILE_BYTES]) for data in streams.data)
        survivors = list({*unended, *watch.look()}) if watch else unended
        return Outcome(stdout, stderr, process.poll(), stopped_by, seconds, survivors)

    def _tell_guard(self, group: str) -> None:
        if self.guard and self.guard.stdin:
            with suppress(BrokenPipeError):
                self.guard.stdin.write(f"{group}\n".encode())


class _Streams:
    """A program's output, held in memory: llama-bench ignores a failed write, so it must not be the one to save it."""

    def __init__(self, process: subprocess.Popen[bytes], on_stdout: Callable[[bytes], None]) -> None:
        self.on_stdout = on_stdout
        self.data = bytearray(), bytearray()
        self.ended: set[int] = set()
        self.events: SimpleQueue[tuple[int, bytes]] = SimpleQueue()  # no bytes mean the end
        for source, stream in ((_STDOUT, process.stdout), (_STDERR, process.stderr)):
            threading.Thread(target=self._read, args=(source, stream), daemon=True).start()
        threading.Thread(target=self._wait, args=(process.wait,), daemon=True).start()

    def take(self, deadline: float, until: set[int]) -> StoppedBy:
        """Collect output until all of `until` have ended. Return the limit that was reached first, if any."""
        while not until <= self.ended:
            if max(map(len, self.data)) > MAX_FILE_BYTES:
                return "output limit"
            if (left := deadline - time.monotonic()) <= 0:
                return "timeout"
            with suppress(Empty):
                source, chunk = self.events.get(timeout=left)
                if not chunk:
                    self.ended.add(source)
                    continue
                self.data[source].extend(chunk)
                if source == _STDOUT:
                    self.on_stdout(chunk)
        return None

    def _read(self, source: int, stream: IO[bytes]) -> None:
        size = 0
        with stream:
            while size <= MAX_FILE_BYTES and (chunk := stream.read(1 << 16)):
                size += len(chunk)
                self.events.put((source, chunk))
        self.events.put((source, b""))

    def _wait(self, wait: Callable[[], int]) -> None:
        wait()
        self.events.put((_PROGRAM, b""))


def _follow(streams: _Streams, watch: Watch | None, deadline: float, check: Callable[[], None]) -> StoppedBy:
    """Collect output until the program and the benchmark have both ended. Return the limit that came first, if any."""
    while time.monotonic() < deadline:
        check()
        is_benchmark_running = watch and watch.look()
        has_program_ended = _PROGRAM in streams.ended
        next_look = min(deadline, time.monotonic() + _LOOK_SECONDS)
        if has_program_ended and not is_benchmark_running:
            # One look misses a process that is just forking or starting. That still holds the output open.
            streams.take(next_look, until={_STDOUT, _STDERR})
            if not (watch and watch.look()):
                return None
        if streams.take(next_look, until={_NEVER if has_program_ended else _PROGRAM}) == "output limit":
            return "output limit"
    return "timeout"


def _end(process: subprocess.Popen[bytes], strays: list[psutil.Process]) -> list[psutil.Process]:
    """End the program's process group, its descendants and the `strays`. Return those that even killing did not end."""
    family = list(strays)
    try:
        if process.poll() is None:
            with suppress(psutil.Error):
                family += [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
            _signal(process.pid, family, is_forced=False)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
    finally:  # also after a second Ctrl-C
        _signal(process.pid, family, is_forced=True)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE_SECONDS)
    return wait_for(family, _GRACE_SECONDS)


def _signal(group: int, family: list[psutil.Process], *, is_forced: bool) -> None:
    if os.name == "posix":
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL if is_forced else signal.SIGTERM)
    for member in family:
        with suppress(psutil.Error):
            if is_forced:
                member.kill()
            else:
                member.terminate()
