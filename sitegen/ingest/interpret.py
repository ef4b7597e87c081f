"""A run becomes records: its results, at most one failure, its warnings and its publishable text."""

from sitegen.ingest.failures import find_failure
from sitegen.ingest.naming.describe import Describer
from sitegen.ingest.naming.labels import Labels, Naming
from sitegen.ingest.runs.run import Run
from sitegen.records import Findings, Notice, Origin, Result

_MOST_CHATTER = 400  # lines of a run's text, beyond one for each row


def interpret(run: Run, file: str, labels: Labels, naming: Naming) -> Findings:
    origin = Origin(naming.source, file, run.line, labels.machine, labels.campaign)
    describer = Describer(run, labels, naming)
    asked = run.command.repetitions if run.command else None
    results = [
        Result(origin, line, *describer.row(facts), facts.test, tps, stddev, repetitions or asked, time, facts.format)
        for line, facts, tps, stddev, repetitions, time in run.rows
    ]
    is_said = run.is_explained and run.companion_rows  # by the other of two streams
    texts = () if is_said else dict.fromkeys(warning for result in results for warning in result.setup.warnings)
    warnings = [Notice(text, naming.source, file, run.line) for text in texts]
    failure = find_failure(run, origin, describer)
    return Findings((), results, [failure] if failure else (), (), warnings, [(origin.run, _publishable(run))])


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
