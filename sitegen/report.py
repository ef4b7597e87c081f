"""What was read, in words for the terminal."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sitegen.identity.files import file_stem
from sitegen.records import Findings, Result

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def harmless(text: str) -> str:
    """A file name must not be able to drive the terminal."""
    return _CONTROL.sub("?", text)


def summarize(records: Findings) -> str:
    results = records.results
    models, backends = len({r.model.name for r in results}), len({r.backend.name for r in results})
    parts = [plural(len(results), "result")]
    if results:
        parts[0] += f" ({plural(models, 'model')}, {plural(backends, 'backend')})"
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(f.kind for f in records.failures).most_common())
    parts.append(plural(len(records.failures), "failed run") + (f" ({kinds})" if kinds else ""))
    if records.skipped:
        parts.append(f"{len(records.skipped):,} skipped")
    if records.warnings:
        parts.append(plural(len(records.warnings), "warning"))
    return ", ".join(parts)


def describe_warnings(records: Findings, most: int | None = None) -> list[str]:
    lines = [
        f"{_place(records, warning.source, warning.file, warning.line)}: {warning.message}"
        if warning.file
        else warning.message
        for warning in records.warnings[:most]
    ]
    if len(records.warnings) > len(lines):
        lines.append(f"and {len(records.warnings) - len(lines):,} more, which `sitegen check` lists.")
    return lines


def describe_files(records: Findings) -> Iterator[str]:
    """For each file: what was found, what failed, and what was skipped and why."""
    results: dict[tuple[str, str], list[Result]] = defaultdict(list)
    notes: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for result in records.results:
        results[result.origin.file_key].append(result)
    for failure in records.failures:
        text = f"failed ({failure.kind}): {failure.message}\n    {failure.hint}"
        notes[failure.origin.file_key].append((failure.line or 0, text))
    for skipped in records.skipped:
        notes[skipped.source, skipped.file].append(
            (skipped.line or 0, f"skipped: {skipped.reason.replace('; skipped', '')}")
        )
    order = {source.name: index for index, source in enumerate(records.sources)}
    files = results.keys() | notes.keys() | {(source, file) for (source, file, _), *_ in records.logs}
    records_of_jobs = (record for own in (records.results, records.failures) for record in own if record.origin.job)
    jobs = {(record.origin.source, file_stem(record.origin.file)) for record in records_of_jobs}
    for key in sorted(files, key=lambda key: (order.get(key[0], 0), key)):
        found = _describe_results(results[key]) if key in results else "no results"
        if key not in results and key not in notes:
            if (key[0], file_stem(key[1])) in jobs:
                continue  # one line is enough for a job
            found = "a copy, or a piece of a run that is counted from another file"
        yield f"{_place(records, *key, None)}: {found}"
        yield from (f"  line {line}: {text}" if line else f"  {text}" for line, text in sorted(notes.get(key, ())))


def _describe_results(results: list[Result]) -> str:
    def some(names: list[str | None], noun: str) -> str:
        distinct = list(dict.fromkeys(name or f"unknown {noun}" for name in names))
        return " and ".join(distinct) if len(distinct) < 3 else plural(len(distinct), noun)

    models = some([result.model.name for result in results], "model")
    return f"{plural(len(results), 'result')}, {models} on {some([r.backend.name for r in results], 'backend')}"


def _place(records: Findings, source: str | None, file: str, line: int | None) -> str:
    return (f"{source}/" if len(records.sources) > 1 else "") + file + (f":{line}" if line else "")
