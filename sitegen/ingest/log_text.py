"""The text of a run as a site shows it. It is redacted here, after everything in it has been read."""

from collections.abc import Sequence
from functools import lru_cache

from sitegen.ingest.blocks import TextLine
from sitegen.ingest.run import Run
from sitegen.privacy.redact import redact

_MOST_CHATTER = 400  # lines, beyond one for each row
_redacted = lru_cache(maxsize=1 << 13)(redact)  # Most lines recur from log to log.


def publishable_text(run: Run) -> str:
    """Return the text with an empty line for each that is left out, so that every line keeps its number."""
    pieces, at = [], run.line
    for number, text, is_redacted in _shortened(run):
        if number > at:
            pieces.append("\n" * (number - at))
            at = number
        pieces.append(text if is_redacted else _redacted(text))
        if text[0] == "{":
            at += text.count("\n")
    return "".join(pieces)


def _shortened(run: Run) -> Sequence[TextLine]:
    """Verbose output loses messages from its middle, where they say least."""
    if len(run.text) <= len(run.rows) + _MOST_CHATTER:
        return run.text
    errors = {error.line for error in run.errors}
    chatter = [at for at, line in enumerate(run.text) if line.text[0] not in '|{"I' and line.number not in errors]
    dropped = chatter[_MOST_CHATTER // 2 : -_MOST_CHATTER // 2]
    notes = dict.fromkeys(dropped, "") | dict.fromkeys(dropped[:1], f"[{len(dropped)} lines left out]")
    lines = (line._replace(text=notes[at]) if at in notes else line for at, line in enumerate(run.text))
    return [line for line in lines if line.text]
