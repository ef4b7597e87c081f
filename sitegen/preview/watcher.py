"""Notice changes to the inputs of a site, and wait for a burst of them to settle."""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watchdog.events import (
    DirCreatedEvent,
    DirDeletedEvent,
    DirMovedEvent,
    FileCreatedEvent,
    FileDeletedEvent,
    FileModifiedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

_QUIET_SECONDS = 0.05
_LONGEST_BURST_SECONDS = 0.4  # a log that never stops growing must still be shown
# Reading a file emits events too. Listening to those would rebuild for ever.
_CHANGES: list[type[FileSystemEvent]] = [
    FileCreatedEvent,
    FileModifiedEvent,
    FileDeletedEvent,
    FileMovedEvent,
    DirCreatedEvent,
    DirDeletedEvent,
    DirMovedEvent,
]


class _Folder(NamedTuple):
    path: Path
    is_recursive: bool
    inode: int  # a folder that was replaced needs a new watch


class Watcher(FileSystemEventHandler):
    def __init__(self) -> None:
        self.inputs: Sequence[Path] = ()
        self.touched = threading.Event()
        self.watches: dict[_Folder, ObservedWatch] = {}
        self.observer: BaseObserver = Observer()
        self.observer.start()

    def watch(self, inputs: Sequence[Path]) -> None:
        """Watch these files and folders from now on.

        Their parents are watched too, because editors save by replacing a file, and people replace whole folders.
        Where a parent does not exist yet, the nearest folder that does stands in for it.
        """
        self.inputs = [Path(os.path.realpath(path)) for path in inputs] + list(inputs)
        folders = {_nearest_folder(path): False for path in self.inputs}
        folders |= {path: True for path in self.inputs if path.is_dir()}
        wanted = set()
        for path, is_recursive in folders.items():
            with suppress(OSError):
                wanted.add(_Folder(path, is_recursive, path.stat().st_ino))
        for folder, watch in list(self.watches.items()):
            is_alive = any(emitter.watch == watch and emitter.is_alive() for emitter in self.observer.emitters)
            if folder not in wanted or not is_alive:
                self.observer.unschedule(self.watches.pop(folder))
        for folder in wanted - self.watches.keys():
            try:
                self.watches[folder] = self.observer.schedule(
                    self, str(folder.path), recursive=folder.is_recursive, event_filter=_CHANGES
                )
            except (FileNotFoundError, PermissionError):
                continue
            except OSError:
                if isinstance(self.observer, PollingObserver):
                    raise
                self._poll_instead(inputs)  # the system has no more watches to give
                return
            self.touched.set()  # for whatever changed there before the watch began

    def on_any_event(self, event: FileSystemEvent) -> None:
        if any(self._matters(Path(os.fsdecode(path))) for path in (event.src_path, event.dest_path) if path):
            self.touched.set()

    def wait(self, seconds: float) -> bool:
        """Return whether anything changed within this time, once the changes pause."""
        if not self.touched.wait(seconds):
            return False
        deadline = time.monotonic() + _LONGEST_BURST_SECONDS
        self.touched.clear()
        while self.touched.wait(_QUIET_SECONDS) and time.monotonic() < deadline:
            self.touched.clear()
        return True

    def stop(self) -> None:
        self.observer.stop()
        self.observer.join()

    def _matters(self, path: Path) -> bool:
        """Return whether a path is an input, a folder on the way to one, or a visible file within one."""
        if any(root.is_relative_to(path) for root in self.inputs):
            return True
        return any(
            path.is_relative_to(root) and not any(part.startswith(".") for part in path.relative_to(root).parts)
            for root in self.inputs
        )

    def _poll_instead(self, inputs: Sequence[Path]) -> None:
        self.stop()
        self.watches.clear()
        self.observer = PollingObserver()
        self.observer.start()
        self.watch(inputs)


def _nearest_folder(path: Path) -> Path:
    """Return the closest folder above a path that exists."""
    return next((parent for parent in path.parents if os.path.isdir(parent)), path.parent)
