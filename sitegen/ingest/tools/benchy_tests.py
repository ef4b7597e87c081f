"""What llama-benchy's labels mean in llama-bench's terms.

`pp2048 @ d8192` is a prompt of 10,240 tokens from an empty context. With prefix caching the context is loaded first,
in the `ctx_` rows, and it is 2,048 tokens at depth 8,192. Generation always follows both.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import Facts, Row, UnreadableError
from sitegen.ingest.tools.piece import Refusal
from sitegen.records import Measurements, Test

ALL_FAILED_HINT = "Every request of this test failed. Look in the server's log, and check its context size."
_SOME_FAILED_HINT = (
    "The speeds of this test are those of fewer users than it names, so they are left out."
    " Look in the server's log, and check its context size and its number of slots."
)


class Speed(NamedTuple):
    """One speed under llama-benchy's own label."""

    line: int
    model: str
    kind: str  # "pp", "tg", "ctx_pp" or "ctx_tg"
    size: int  # 0 for the ctx_ kinds, whose label has none
    depth: int
    concurrency: int
    tps: float
    stddev: float | None
    measurements: Measurements
    repetitions: int | None = None

    @property
    def label(self) -> str:
        depth = f" @ d{self.depth}" if self.depth else ""
        return f"{self.kind}{self.size or ''}{depth}" + (f" (c{self.concurrency})" if self.concurrency > 1 else "")


def rows_of(
    speeds: Sequence[Speed], form: str, *, is_cached: bool, time: str | None = None
) -> Iterator[tuple[int, Row | UnreadableError]]:
    """Yield each speed's line, with its row or with why it has none."""
    prompts, replies = _nearest_sizes(speeds, "pp"), _nearest_sizes(speeds[::-1], "tg")[::-1]
    for speed, prompt, reply in zip(speeds, prompts, replies, strict=True):
        try:
            test = _test(speed, prompt, reply, is_cached=is_cached)
        except UnreadableError as error:
            yield speed.line, error
            continue
        facts = Facts(form, test, None, None, None, None, (), speed.model)
        figures = speed.tps, speed.stddev, speed.repetitions, time
        yield speed.line, Row(speed.line, facts, *figures, speed.measurements, speed.label)


def _nearest_sizes(speeds: Sequence[Speed], kind: str) -> list[int | None]:
    """Return for each speed the size of the last one of a kind, up to it, with its model, depth and concurrency."""
    last: dict[tuple[str, int, int], int] = {}
    sizes = []
    for speed in speeds:
        if speed.kind == kind:
            last[speed.model, speed.depth, speed.concurrency] = speed.size
        sizes.append(last.get((speed.model, speed.depth, speed.concurrency)))
    return sizes


def _test(speed: Speed, prompt: int | None, reply: int | None, *, is_cached: bool) -> Test:
    if speed.kind == "ctx_pp":
        return Test(speed.depth, 0, 0, speed.concurrency)
    if speed.kind == "ctx_tg":
        if not reply:
            raise UnreadableError("no tg row below it gives its number of tokens")
        return Test(0, reply, speed.depth, speed.concurrency)
    if prompt is None:
        raise UnreadableError("no pp row above it gives its prompt, which is part of its depth")
    reading, writing = tests_of(prompt, speed.size, speed.depth, speed.concurrency, is_cached=is_cached)
    return reading if speed.kind == "pp" else writing


def tests_of(prompt: int, reply: int, depth: int, concurrency: int, *, is_cached: bool) -> tuple[Test, Test]:
    """Return the two tests of one request."""
    reading = Test(prompt, 0, depth, concurrency) if is_cached else Test(prompt + depth, 0, 0, concurrency)
    return reading, Test(0, reply, prompt + depth, concurrency)


def refusal_of_some(message: str, model: str, tests: tuple[Test, ...]) -> Refusal:
    """Return the failure of a test in which only some of the users got an answer."""
    return Refusal("request", message, _SOME_FAILED_HINT, model, tests)
