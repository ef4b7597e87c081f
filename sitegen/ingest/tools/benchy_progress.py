"""llama-benchy's progress lines, which alone show a failure: a test whose requests all fail just has no rows.

They also hold the server's address and a path in the home folder, so they are not published.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

from sitegen.ingest.tools.benchy_tests import tests_of
from sitegen.ingest.tools.piece import Piece, Refusal

_BEGINNING = re.compile(r"Benchmarking model: (\S{1,300}) at ")
_TEST = re.compile(
    r"Running test: pp=([1-9]\d{0,8}), tg=([1-9]\d{0,8}), depth=(\d{1,9})(?:, concurrency=([1-9]\d{0,5}))?"
)
_ERROR = re.compile(r"(?:HTTP [45]\d\d|Error during run|(Warmup failed)): ")
_REASON = re.compile(r'"message": ?"([^"]{1,400})"')
_NO_SERVER_HINT = "llama-benchy got no answer. Check that the server is up, and its --base-url."
_REQUEST_HINT = "Every request of this test failed. Look in the server's log, and check its context size."


def read_progress(lines: Sequence[str], results: Sequence[Piece]) -> Iterator[Piece]:
    """Yield a piece for each test that failed and has no row among the results of its run."""
    starts = [number for number, line in enumerate(lines, 1) if _BEGINNING.match(line)]
    measured = {(bisect(starts, piece.line), row.facts.test) for piece in results for row in piece.rows}
    model, asked, is_cached = None, None, False
    for number, line in enumerate(lines, 1):
        if match := _BEGINNING.match(line):
            model, asked, is_cached = match[1], None, False
        elif match := _TEST.match(line):
            asked = int(match[1]), int(match[2]), int(match[3]), int(match[4] or 1)
        elif "(Context Load" in line:
            is_cached = True
        elif line.startswith("Printing results in "):
            yield Piece(number, is_silent=True)  # it would be taken for a heading
        elif model and (match := _ERROR.match(line)):
            refusal = None
            if match[1]:
                refusal = Refusal("request", _message(line), _NO_SERVER_HINT, model)
            elif asked:
                tests, asked = tests_of(*asked, is_cached=is_cached), None
                if not any((bisect(starts, number), test) in measured for test in tests):
                    refusal = Refusal("request", _message(line), _REQUEST_HINT, model, tests)
            yield Piece(number, refusal.message, True, refusal=refusal) if refusal else Piece(number, is_silent=True)


def _message(line: str) -> str:
    """A server's reply is cut to its reason, and a connection's error before the address."""
    reason = _REASON.search(line)
    return f"{line.partition(':')[0]}: {reason[1]}" if reason else line.partition(" to host ")[0][:400].strip()
