"""A run becomes records: its results, at most one failure, its warnings and its publishable text."""

from sitegen.ingest.failures import find_failure
from sitegen.ingest.naming.describe import Describer
from sitegen.ingest.naming.labels import Labels, Naming
from sitegen.ingest.runs.run import Run
from sitegen.records import (
    Findings,
    Notice,
    Origin,
    Result,
)

_MOST_CHATTER = 400  # lines of a run's text, beyond one for each row


def interpret(run: Run, file: str, labels: Labels, naming: Naming, findings: Findings) -> None:
    origin = Origin(naming.source, file, run.line, labels.machine, labels.campaign)
    describer = Describer(run, labels, naming)
    asked = run.command.repetitions if run.command else None
    warnings: dict[str, None] = {}
    for line, facts, tps, stddev, repetitions, time in run.rows:
        model, backend, setup = describer.row(facts)
        findings.results.append(
            Result(
                origin, line, model, backend, setup, facts.test, tps, stddev, repetitions or asked, time, facts.format
            )
        )
        if setup.warnings:
            warnings.update(dict.fromkeys(setup.warnings))
    if warnings and not (run.is_explained and run.companion_rows):  # one of two streams says it
        findings.warnings += [Notice(warning, naming.source, file, run.line) for warning in warnings]
    if failure := find_failure(run, origin, describer):
        findings.failures.append(failure)
    findings.logs[origin.run] = _publishable(run)


def _publishable(run: Run) -> str:
    text = run.text
    extra = len(text) - len(run.rows) - _MOST_CHATTER
    if extra > 0:
        # Verbose output: drop chatter from the middle, where it says least.
        chatter = [index for index, line in enumerate(text) if line[0] not in '|{"I']
        dropped = chatter[_MOST_CHATTER // 2 : -_MOST_CHATTER // 2]
        notes = dict.fromkeys(dropped, "") | dict.fromkeys(dropped[:1], f"[{len(dropped)} lines left out]")
        text = [kept for index, line in enumerate(text) if (kept := notes.get(index, line))]
    return "\n".join(text)
