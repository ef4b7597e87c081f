"""llama-benchy's progress lines. Its tables show no failure: they just leave out the requests that failed.

The progress lines also hold the server's address and a path in the home folder, so they are not published.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegen.ingest.tools.benchy_tests import ALL_FAILED_HINT, refusal_of_some, tests_of
from sitegen.ingest.tools.piece import Piece, Refusal
from sitegen.records import Test

_BEGINNING = re.compile(r"Benchmarking model: (\S{1,300}) at ")
_TEST = re.compile(
    r"Running test: pp=([1-9]\d{0,8}), tg=([1-9]\d{0,8}), depth=(\d{1,9})(?:, concurrency=([1-9]\d{0,5}))?"
)
_BATCH = re.compile(r"(Run|Warmup)\b.{0,60}batch size \d")
_FAILED_REQUEST = re.compile(r"(?:HTTP [45]\d\d|Error during run):")
_REASON = re.compile(r'"message": ?"([^"]{1,400})"')
# What ends the whole benchmark before its first test, and the next step.
_FAILED_STARTS = {
    "Warmup failed: ": "llama-benchy got no answer. Check that the server is up, and its --base-url.",
    "Coherence test FAILED": "The model did not answer a simple question. Check the model, or pass --skip-coherence.",
}


class _FailedRequest(NamedTuple):
    line: int
    model: str
    tests: tuple[Test, ...]
    batch: int  # the line that announced the requests which were sent together
    message: str


def with_progress(lines: Sequence[str], results: Sequence[Piece]) -> list[Piece]:
    """Return the pieces of the results, corrected by what the progress lines say, and those of the progress lines."""
    starts = [number for number, line in enumerate(lines, 1) if _BEGINNING.match(line)]
    pieces = {piece.line: piece for piece in (*results, *_other_lines(lines))}
    reported: dict[tuple[int, Test], list[int]] = {}  # the lines that speak of each test of each benchmark
    for piece in results:
        refused = [test for refusal in piece.refusals for test in refusal.tests or ()]
        for test in (*(row.facts.test for row in piece.rows), *refused):
            reported.setdefault((bisect(starts, piece.line), test), []).append(piece.line)
    by_test: dict[tuple[int, tuple[Test, ...]], list[_FailedRequest]] = {}
    for request in _failed_requests(lines):
        by_test.setdefault((bisect(starts, request.line), request.tests), []).append(request)
    for (benchmark, tests), requests in by_test.items():
        numbers = sorted({number for test in tests for number in reported.get((benchmark, test), ())})
        pieces |= _corrected([pieces[number] for number in numbers], requests)
    return list(pieces.values())


def _corrected(reports: list[Piece], requests: list[_FailedRequest]) -> dict[int, Piece]:
    """Return the pieces that change because these requests of one test failed. `reports` hold that test's results."""
    first = requests[0]
    users = first.tests[0].concurrency
    in_part = [count for count in Counter(request.batch for request in requests).values() if count < users]
    is_measured = any(row.facts.test in first.tests for piece in reports for row in piece.rows)
    if is_measured and not in_part:
        return {}
    changed = {piece.line: _without(piece, first.tests) for piece in reports}
    refusal = Refusal("request", first.message, ALL_FAILED_HINT, first.model, first.tests)
    if in_part:
        refusal = refusal_of_some(
            f"{max(in_part)} of {users} requests failed. {first.message}", first.model, first.tests
        )
    if not reports:
        return {first.line: Piece(first.line, refusal.message, begins_run=True, refusals=[refusal])}
    piece = changed[reports[0].line]
    return changed | {piece.line: piece._replace(refusals=[*piece.refusals, refusal])}


def _without(piece: Piece, tests: tuple[Test, ...]) -> Piece:
    return piece._replace(
        rows=[row for row in piece.rows if row.facts.test not in tests],
        refusals=[refusal for refusal in piece.refusals if refusal.tests != tests],
    )


def _other_lines(lines: Sequence[str]) -> Iterator[Piece]:
    """Yield each failed start, and the lines that would be taken for a heading or for llama.cpp's errors."""
    model = None
    for number, line in enumerate(lines, 1):
        if match := _BEGINNING.match(line):
            model = match[1]
        elif line.startswith("Printing results in ") or (model and _FAILED_REQUEST.match(line)):
            yield Piece(number, is_silent=True)
        elif model and (start := next(filter(line.startswith, _FAILED_STARTS), None)):
            refusal = Refusal("request", _message(line), _FAILED_STARTS[start], model)
            yield Piece(number, refusal.message, begins_run=True, refusals=[refusal])


def _failed_requests(lines: Sequence[str]) -> Iterator[_FailedRequest]:
    """Yield the failed requests that would have been timed."""
    model, asked, is_cached, batch, is_warmup = None, None, False, 0, False
    for number, line in enumerate(lines, 1):
        if match := _BEGINNING.match(line):
            model, asked, is_cached = match[1], None, False
        elif match := _TEST.match(line):
            asked = int(match[1]), int(match[2]), int(match[3]), int(match[4] or 1)
            batch, is_warmup = number, False
        elif match := _BATCH.match(line):
            batch, is_warmup = number, match[1] == "Warmup"
            is_cached |= "(Context Load" in line
        elif model and asked and not is_warmup and _FAILED_REQUEST.match(line):
            yield _FailedRequest(number, model, tests_of(*asked, is_cached=is_cached), batch, _message(line))


def _message(line: str) -> str:
    """Return an error without the server's address, the model's answer, and all of a reply but its reason."""
    if reason := _REASON.search(line):
        return f"{line.partition(':')[0]}: {reason[1]}"
    return line.partition(" to host ")[0].partition(" Got: ")[0][:400].strip()
