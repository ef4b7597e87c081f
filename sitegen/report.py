"""What was read, in words for the terminal."""

import re
from collections import Counter
from collections.abc import Iterable

from sitegen.records import Findings

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def some(names: Iterable[str], most: int) -> str:
    """List the first few names, and count the others."""
    listed = list(names)
    first = ", ".join(listed[:most]) or "none"
    return f"{first} and {len(listed) - most:,} more" if len(listed) > most else first


def harmless(text: str) -> str:
    """A file name must not be able to drive the terminal."""
    return _CONTROL.sub("?", text)


def summarize(records: Findings) -> str:
    results = records.results
    models, backends = {result.model.name for result in results}, {result.backend.name for result in results}
    parts = [plural(len(results), "result")]
    if results:
        parts[0] += f" ({plural(len(models), 'model')}, {plural(len(backends), 'backend')})"
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(f.kind for f in records.failures).most_common())
    parts.append(plural(len(records.failures), "failed run") + (f" ({kinds})" if kinds else ""))
    if records.skipped:
        parts.append(f"{len(records.skipped):,} skipped")
    if records.warnings:
        parts.append(plural(len(records.warnings), "warning"))
    return ", ".join(parts)


def describe_warnings(records: Findings, most: int | None = None) -> list[str]:
    lines = [
        f"{place_words(records, warning.source, warning.file, warning.line)}: {warning.message}"
        if warning.file
        else warning.message
        for warning in records.warnings[:most]
    ]
    if len(records.warnings) > len(lines):
        lines.append(f"and {len(records.warnings) - len(lines):,} more, which `sitegen check --verbose` lists.")
    return lines


def describe_foreign_folders(records: Findings) -> list[str]:
    """Return one line about the folders that were passed over, if there are any."""
    if not records.foreign_folders:
        return []
    names = some(records.foreign_folders, 5)
    return [f"Passed over other repositories and folders that Git ignores: {names}. To read one, name it as a PATH."]


def place_words(records: Findings, source: str | None, file: str, line: int | None) -> str:
    return (f"{source}/" if len(records.sources) > 1 else "") + file + (f":{line}" if line else "")
