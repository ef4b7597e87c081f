"""What each file holds, what failed in it, and what was skipped and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sitegen.export.wording import need_words
from sitegen.identity.files import file_stem
from sitegen.records import LLAMA_BENCH, Findings, Result
from sitegen.report import place_words, plural

_FileKey = tuple[str, str]  # source and file


def describe_files(findings: Findings) -> Iterator[str]:
    results: dict[_FileKey, list[Result]] = defaultdict(list)
    for result in findings.results:
        results[result.origin.file_key].append(result)
    notes = _notes(findings)
    order = {source.name: index for index, source in enumerate(findings.sources)}
    for key in sorted({*results, *notes, *_logs_beside_jobs(findings)}, key=lambda key: (order.get(key[0], 0), key)):
        if key in results:
            found = _describe_results(results[key])
        else:
            found = "no results" if key in notes else "a copy, or a piece of a run that is counted from another file"
        yield f"{place_words(findings, *key, None)}: {found}"
        yield from (f"  line {line}: {text}" if line else f"  {text}" for line, text in sorted(notes.get(key, ())))


def _notes(findings: Findings) -> dict[_FileKey, list[tuple[int, str]]]:
    """Return the failures and the skipped parts of each file, with their lines."""
    notes = defaultdict(list)
    for failure in findings.failures:
        advice = " ".join(filter(None, (need_words(failure), failure.hint)))
        text = f"failed ({failure.kind}): {failure.message}\n    {advice}"
        notes[failure.origin.file_key].append((failure.line or 0, text))
    for skipped in findings.skipped:
        text = f"skipped: {skipped.reason.replace('; skipped', '')}"
        notes[skipped.source, skipped.file].append((skipped.line or 0, text))
    return notes


def _logs_beside_jobs(findings: Findings) -> set[_FileKey]:
    """Return the files that hold a run. One line is enough for a job, so its other files are left out."""
    records = findings.results_and_failures
    jobs = {(record.origin.source, file_stem(record.origin.file)) for record in records if record.origin.job}
    return {(source, file) for (source, file, _), *_ in findings.logs if (source, file_stem(file)) not in jobs}


def _describe_results(results: list[Result]) -> str:
    models = _names((result.model.name for result in results), "model")
    backends = _names((result.backend.name for result in results), "backend")
    tools = dict.fromkeys(result.origin.tool for result in results)
    measured = "" if tools.keys() == {LLAMA_BENCH} else f" of {' and '.join(tools)}"
    return f"{plural(len(results), 'result')}{measured}, {models} on {backends}"


def _names(names: Iterable[str | None], noun: str) -> str:
    distinct = list(dict.fromkeys(name or f"unknown {noun}" for name in names))
    return " and ".join(distinct) if len(distinct) < 3 else plural(len(distinct), noun)
