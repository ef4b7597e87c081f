"""What a site would publish that still looks private. No rule can be sure of it, so it is for the owner to judge."""

import getpass
import re
import socket
from collections.abc import Iterator
from contextlib import suppress

from sitegen.dataset.sheets import Dataset
from sitegen.ingest.text.redact import redact_name
from sitegen.records import Findings, Record, distinct

_MOST = 12
_COMMON_NAMES = frozenset({"root", "user", "admin", "ubuntu", "runner", "localhost", "llama", "build", "test", "main"})
_SYSTEM = "usr|opt|lib|lib64|bin|etc|dev|proc|sys|tmp|src|app|build|workspace|models|llama\\.cpp"
_SIGNS = {
    "a folder that may name somebody": rf"(?<![\w.~>/\\:)])(?:/(?!(?:{_SYSTEM})/)|[A-Z]:\\+)"
    r"[A-Za-z][\w.-]*+[/\\]+[\w.-]+(?=[/\\])",
    "a mail address": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}\.[A-Za-z]{2,}",
    "a host's name": r"(?<![\w.-])[\w.-]{1,80}\.(?:lan|local|internal|corp|home\.arpa|ts\.net)\b",
    "a field that names a user or a host": r'"(?:host(?:_?name)?|user(?:_?name)?)": ?"[^"<]{1,80}"',
    "perhaps a key": r"(?<![\w/.-])(?=[A-Za-z\d]*?[A-Z])(?=[A-Za-z\d]*?[a-z])(?=[A-Za-z]*+\d)[A-Za-z\d]{32,200}\b",
}


def describe_exposure(dataset: Dataset) -> list[str]:
    """Return the lines that `check` prints about text that looks private, or none if there is no such text."""
    signs = _SIGNS | {why: rf"(?i:(?<![a-z0-9]){re.escape(name)}(?![a-z0-9]))" for why, name in _local_names()}
    reasons = list(signs)
    search = re.compile("|".join(f"({pattern})" for pattern in signs.values())).search
    found: dict[str, str] = {}
    seen = set()
    for place, text in _published(dataset.records):
        if text not in seen and len(found) <= _MOST:
            seen.add(text)
            if match := search(text):
                found.setdefault(match[0], f"  {place}: {match[0]} ({reasons[(match.lastindex or 1) - 1]})")
            elif redact_name(text) != text:
                found.setdefault(text, f"  {place}: {text[:100]} (a path or a secret)")
    if not found:
        return []
    heading = "The site would publish these, which look private. Edit or exclude the file if they are:"
    lines = ["", heading, *list(found.values())[:_MOST]]
    if len(found) > _MOST:
        lines.append("  and more")
    return lines


def _local_names() -> Iterator[tuple[str, str]]:
    with suppress(OSError, KeyError):  # a container's user may have no name
        names = {"your user name": getpass.getuser(), "this computer's name": socket.gethostname().partition(".")[0]}
        yield from ((why, name) for why, name in names.items() if len(name) > 2 and name.lower() not in _COMMON_NAMES)


def _published(records: Findings) -> Iterator[tuple[str, str]]:
    """Yield each piece of text that a site would hold, as a pair of its place and the text."""
    everything: list[Record] = [*records.results, *records.failures]
    lost_files = {skipped.file for skipped in records.skipped if skipped.lost}
    for file in sorted(distinct(everything, "origin.file") | lost_files):
        yield "a file's name", file
    for log in records.logs:
        _, file, first_line = log.run
        for number, line in enumerate(log.text.split("\n"), first_line):
            if " ± " not in line:
                yield f"{file}:{number}", line
    for failure in records.failures:
        yield f"{failure.origin.file}:{failure.line}", failure.message
    values = {value for setup in distinct(everything, "setup") for _, value in setup.settings}
    for part in ("origin.source", "origin.machine", "model.name", "backend.variant"):
        values |= distinct(everything, part)
    for text in sorted(value for value in values if isinstance(value, str)):
        yield "a label or a setting", text
