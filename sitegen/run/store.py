"""A folder of finished jobs. Files are only ever added to it."""

import os
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

from sitegen.errors import SitegenError
from sitegen.identity.files import file_stem
from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.stored.job_record import (
    RECORD_ENDING,
    STDERR_ENDING,
    STDOUT_ENDINGS,
    JobRecord,
    is_record,
    parse_record,
)
from sitegen.ingest.text.decode import decode
from sitegen.output import add_files
from sitegen.run.jobs import PlannedJob


class Store:
    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.folder = folder
        names = set(os.listdir(folder)) if folder.is_dir() else set()
        self.stems = {file_stem(name).casefold() for name in names}
        saved = []
        for name in sorted(name for name in names if name.endswith(RECORD_ENDING)):
            text, stem = decode((folder / name).read_bytes()), name.removesuffix(RECORD_ENDING)
            output = next((stem + ending for ending in STDOUT_ENDINGS if stem + ending in names), None)
            try:
                if output and is_record(name, text):
                    saved.append((parse_record(text), folder / output))
            except UnreadableError as error:
                warn(f"{folder / name}: {error}")
        saved.sort(key=lambda job: job[0].started)
        self.latest = {record.identity: record for record, _ in saved}
        self.outputs = {record.identity: output for record, output in saved}
        self.model_paths = {record.model: record.digests.model_path for record, _ in saved}

    def newest_campaign(self) -> list[JobRecord]:
        newest = max((record.campaign for record in self.latest.values()), default=1)
        return [record for record in self.latest.values() if record.campaign == newest]

    def outcome(self, job: PlannedJob) -> JobRecord | None:
        """Return the record of a job. One that finished with whole lists of settings stands for each combination."""
        if record := self.latest.get(job.identity):
            return record
        whole = self.latest.get(job._replace(combination=()).identity) if job.combination else None
        return whole if whole and not whole.failure else None

    def free_stem(self, stem: str) -> str:
        stems = chain([stem], (f"{stem}.try{number}" for number in count(2)))
        return next(candidate for candidate in stems if candidate.casefold() not in self.stems)

    def add(self, stem: str, record: JobRecord, stdout: str, ending: str, stderr: str) -> None:
        """Save a job. Its output appears last, so it is never there without the record that says how it ended."""
        files = {RECORD_ENDING: record.to_text(), STDERR_ENDING: stderr, ending: stdout}
        try:
            add_files({stem + suffix: content.encode() for suffix, content in files.items()}, self.folder)
        except OSError as error:
            raise SitegenError(
                f"cannot write to {self.folder}: {error.strerror}. This job is not saved, and the earlier ones are. "
                "Mend that, and run the same command to go on."
            ) from None
        self.stems.add(stem.casefold())
        self.latest[record.identity] = record
