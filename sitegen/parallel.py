"""Use a second core for large builds, by forking. Where that is unsafe or pointless, the work runs in turn."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from multiprocessing import active_children, get_context
from tempfile import TemporaryFile
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_inherited: list[Any] = []  # in the child: closures do not pickle, but survive a fork


def can_fork() -> bool:
    """Return whether to fork. macOS and Windows cannot do it safely, and neither can a process that has threads."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


@contextmanager
def in_background(work: Callable[[], Iterable[_Value]], *, is_large: bool) -> Iterator[Callable[[], list[_Value]]]:
    """Start `work`, and yield a function that waits for its values.

    `work` must have no side effects: if the child fails in any way, it runs again here, and raises here.
    """
    if not (is_large and can_fork()):
        yield cache(lambda: list(work()))
        return
    others = set(active_children())
    with TemporaryFile() as spool, ProcessPoolExecutor(1, get_context("fork"), _inherit, (work, spool)) as pool:
        packed = pool.submit(_pack)

        def stop() -> None:
            for child in set(active_children()) - others:
                child.kill()

        def wait() -> list[_Value]:
            error = packed.exception()
            stop()  # which frees the child's memory
            if error:
                return list(work())
            spool.seek(0)
            return [pickle.load(spool) for _ in range(packed.result())]

        try:
            yield cache(wait)
        finally:
            stop()


def _inherit(*job: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _inherited.extend(job)


def _pack() -> int:
    """Write the values to the file, and return their number. The pool's pipe would hold them three times over."""
    work, spool = _inherited
    count = 0
    for value in work():
        spool.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        count += 1
    spool.flush()
    return count
