"""What tells apart the tables of one text, where no column does."""

from collections import defaultdict
from itertools import pairwise

from sitegen.ingest.runs.run import Run
from sitegen.ingest.text.redact import is_secret_name

_MOST_VARIABLES = 50


def name_sides(runs: list[Run]) -> None:
    """Tables under `Before:` and `After:` are variants, unless their builds tell them apart."""
    for above, run in pairwise(runs):
        run.side = run.side or (None if run.follows_prose else above.side)
    tables = [run for run in runs if run.rows and run.side]
    if len({(run.side or "").lower() for run in tables}) > 1 and len({run.build for run in tables}) == 1:
        spellings: dict[str, str | None] = {}
        for run in tables:
            side = spellings.setdefault((run.side or "").lower(), run.side)
            if not any(row.facts.variant for row in run.rows):
                run.variant, run.carried = side, run.carried | {"variant"}


def note_variables(runs: list[Run]) -> None:
    """Commands that differ only in their environment are a sweep over it."""
    alike = defaultdict(list)
    for run in runs:
        if run.command and run.command.text and run.rows:
            alike[run.command._replace(text="")].append(run)
    for own in alike.values():
        given = [run.environment for run in own]
        seen = sorted({name for values in given for name in values})[:_MOST_VARIABLES]
        names = [name for name in seen if len({values.get(name) for values in given}) > 1]
        for run, values in zip(own, given, strict=True):
            run.variables = tuple((name, values.get(name, "")) for name in names if not is_secret_name(name))
