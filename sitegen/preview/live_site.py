"""The site that the preview serves: the last good build, and the error of the latest one if it failed."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.export.writers import csv_chunks, json_chunks
from sitegen.pipeline import read_dataset
from sitegen.render.downloads import publishable
from sitegen.render.site import Pages
from sitegen.report import describe_foreign_folders, describe_warnings, summarize
from sitegen.resources import ASSETS, TEMPLATES
from sitegen.sources.collect import ReadCache
from sitegen.sources.project import Project, Request, open_project

Say = Callable[[str, str], None]  # message, and "", "warning" or "error"


@dataclass(frozen=True)
class Snapshot:
    """One state of the site. It never changes, so the server's threads read it without a lock."""

    version: str = ""
    files: dict[str, bytes] = field(default_factory=dict)
    on_request: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    waiting: str | None = None  # what for, while there is nothing to show
    error: str | None = None


class LiveSite:
    def __init__(self, request: Request, say: Say) -> None:
        """Open the project. A wrong call or configuration is fatal here, and later is only shown."""
        self.request, self.say = request, say
        self.project = open_project(request)
        self.config_bytes = self._config_bytes()
        self.cache: ReadCache = {}
        self.warnings: set[str] = set()
        self.images: list[Path] = []
        self.snapshot = Snapshot()
        self.changed = threading.Condition()  # guards the replacement of `snapshot`

    def inputs(self) -> list[Path]:
        """Return the files and folders that the site is made from."""
        project = self.project
        sources = [path for place in project.places for path in place.paths]
        config = [project.config_path] if project.config_path else []
        return [path.absolute() for path in (*sources, *config, *project.config.content_files(), TEMPLATES, ASSETS)]

    def watched(self) -> list[Path]:
        """Return the inputs and the images of the site's pages, which need not exist yet."""
        return [*self.inputs(), *self.images]

    def rebuild(self) -> None:
        try:
            snapshot = self._build(self._current_project())
        except (SitegenError, OSError, UnicodeError) as error:
            snapshot = replace(self.snapshot, error=str(error))
            if snapshot.error != self.snapshot.error:
                self.say(str(error), "error")
        with self.changed:
            self.snapshot = snapshot
            self.changed.notify_all()

    def wait(self, version: str, error: str, seconds: float) -> Snapshot:
        """Return once the site or its error is not what a page already shows."""
        with self.changed:
            self.changed.wait_for(
                lambda: (self.snapshot.version, self.snapshot.error or "") != (version, error), seconds
            )
            return self.snapshot

    def _config_bytes(self) -> bytes | None:
        path = self.request.project_config()
        return path.read_bytes() if path and path.is_file() else None

    def _current_project(self) -> Project:
        """Return the project. Opening one can fetch from Git, so a new log alone does not open it again."""
        config_bytes = self._config_bytes()
        if config_bytes != self.config_bytes or not all(path.exists() for path in self.inputs()):
            self.project, self.config_bytes = open_project(self.request), config_bytes
        return self.project

    def _build(self, project: Project) -> Snapshot:
        dataset, last = read_dataset(project, cache=self.cache), self.snapshot
        records = dataset.records
        warnings = describe_warnings(records, most=10)
        for line in () if last else describe_foreign_folders(records):
            self.say(line, "")
        for warning in warnings:
            if warning not in self.warnings:
                self.say(warning, "warning")
        self.warnings = set(warnings)
        if not dataset.machines:
            places = ", ".join(str(path) for place in project.places for path in place.paths)
            message = f"Waiting for llama-bench logs in {places}"
            snapshot = Snapshot(waiting=message)
        else:
            on_request: dict[str, Callable[[], bytes]] = {
                "results.json": lambda: "".join(json_chunks(publishable(records))).encode(),
                "results.csv": lambda: "".join(csv_chunks(records)).encode(),
            }
            files: dict[str, bytes] = {}
            pages = Pages(project, dataset, files.__setitem__)
            pages.finish(pages.explorer_data(), on_request)
            self.images = pages.prose.images
            message = f"Read {summarize(records)}."
            on_request |= {"tables.html": cache(pages.plain_tables), **pages.subjects.makers()}
            snapshot = Snapshot(files=files, on_request=on_request)
        # Saying nothing when nothing changed also ends the loop that output redirected into the logs would start.
        is_same = (snapshot.files, snapshot.waiting) == (last.files, last.waiting)
        if not is_same or last.error:
            self.say(message, "")
        return replace(snapshot, version=last.version if is_same else uuid.uuid4().hex)
