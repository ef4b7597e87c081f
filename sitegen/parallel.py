"""Use a second core for large builds, by forking. Where that is unsafe or pointless, the work runs in turn."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

_Value = TypeVar("_Value")


def can_fork() -> bool:
    """macOS and Windows cannot fork safely, and neither can a process that has threads."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


@contextmanager
def in_background(work: Callable[[], Iterable[_Value]], *, is_large: bool) -> Iterator[Callable[[], list[_Value]]]:
    """Start `work`, and yield a function that waits for its values.

    `work` must have no side effects: if the child fails in any way, it runs again here, and raises here.
    """
    if not (is_large and can_fork()):
        yield cache(lambda: list(work()))
        return
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)
            # Packed one by one, the values take a fraction of their memory while the parent is still busy.
            packed = [pickle.dumps(value, pickle.HIGHEST_PROTOCOL) for value in work()]
            with open(writer, "wb") as stream:
                stream.writelines([pickle.dumps(len(packed)), *packed])
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as answer:

        def wait() -> list[_Value]:
            try:
                return [pickle.load(answer) for _ in range(pickle.load(answer))]
            except (EOFError, pickle.UnpicklingError):
                return list(work())

        try:
            yield cache(wait)
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
