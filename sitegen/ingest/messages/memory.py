"""What verbose output says that each test allocated.

llama-bench prints a model's buffers once. Each test then makes a context of its own, with a cache and compute buffers.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sitegen.records import Measurements, Test

_BUFFER = re.compile(r"\w++: ++(\S++) ++(?:(\w++) )?buffer size = ++(\d{1,9}\.\d{1,9}) MiB")
_CONTEXT = re.compile(r"\w++: n_ctx ++= (\d{1,9})$")
_TRAINED = re.compile(r"\w++: n_ctx_train ++= (\d{1,9})$")
_REFUSED = re.compile(r"failed to allocate (\S+) buffer of size (\d{1,16})")
_REFUSED_PART = re.compile(r"failed to allocate (?:buffer for (?:kv|rs) (cache)|(compute) (?:\w+ )?buffers)")
_HOST = re.compile(r"CPU(?:_\w+)?|AMX|\w+_Host")
_PARTS = {"model": "weights", None: "weights", "KV": "cache", "RS": "cache", "compute": "compute"}
_MOST_PADDING = 4096  # tokens by which llama.cpp may round a context up


class Allocation(NamedTuple):
    context: int  # in tokens, or 0 before any was made
    trained_context: int | None
    measurements: Measurements

    def is_for(self, test: Test) -> bool:
        return 0 <= self.context - (test.depth + test.n_prompt + test.n_gen) <= _MOST_PADDING


class Memory(NamedTuple):
    tests: Sequence[Allocation] = ()  # in the order in which they ran
    refused: Allocation | None = None  # what the run had, and asked for, when an allocation failed


def read_memory(lines: Sequence[str]) -> Memory | None:
    """Return the allocations in a run's lines, or None where it printed none."""
    if not any("buffer size" in text or "buffer of size" in text for text in lines):
        return None
    ledger = _Ledger()
    for text in lines:
        ledger.read(text.strip())
    refused = ledger.refusal()
    ledger.end_context()
    return Memory(ledger.tests, refused)


def allocations_of(memory: Memory | None, tests: Sequence[Test]) -> list[Allocation | None]:
    """Pair tests with contexts in order. One context more is a test that failed, and any other count pairs none."""
    contexts = memory.tests if memory else ()
    if len(contexts) - len(tests) in (0, 1) and all(map(Allocation.is_for, contexts, tests)):
        return list(contexts[: len(tests)])
    return [None] * len(tests)


class _Ledger:
    """The buffers of the model and the context that the lines so far describe, in MiB by buffer and part."""

    def __init__(self) -> None:
        self.tests: list[Allocation] = []
        self.trained_context: int | None = None
        self.context = 0
        self.buffers: dict[tuple[str, str], float] = {}
        self.asked: tuple[str, float] | None = None
        self.asked_part: str | None = None

    def read(self, line: str) -> None:
        if match := _BUFFER.match(line):
            self.add(match[1], _PARTS.get(match[2]) or match[2], float(match[3]))
        elif match := _CONTEXT.match(line):
            self.end_context()
            self.context = int(match[1])
        elif match := _TRAINED.match(line):
            self.end_context()
            self.trained_context, self.buffers = int(match[1]) or None, {}
        elif match := _REFUSED.search(line):
            self.asked = match[1], int(match[2]) / 2**20
        elif match := _REFUSED_PART.search(line):
            self.asked_part = match[1] or match[2]

    def add(self, buffer: str, part: str, mib: float) -> None:
        """Shards and second caches add up. A compute or output buffer that is printed again was resized."""
        if part == "weights" and self.context:
            self.end_context()
            self.trained_context, self.buffers = None, {}
        earlier = 0 if part in ("compute", "output") else self.buffers.get((buffer, part), 0)
        self.buffers[buffer, part] = earlier + mib

    def end_context(self) -> None:
        weights = {key: mib for key, mib in self.buffers.items() if key[1] == "weights"}
        is_trial = bool(weights) and not any(weights.values())  # fitting makes contexts that allocate nothing
        if self.context and not is_trial:
            has_compute = any(part == "compute" for _, part in self.buffers)
            measurements = _totals(self.buffers) if weights and has_compute else ()
            self.tests.append(Allocation(self.context, self.trained_context, measurements))
        self.context, self.buffers, self.asked, self.asked_part = 0, weights, None, None

    def refusal(self) -> Allocation | None:
        part = self.asked_part or (None if self.context else "weights")
        if not self.asked or not part:
            return None
        buffer, mib = self.asked
        buffers = self.buffers | {(buffer, part): self.buffers.get((buffer, part), 0) + mib}
        reached = {f"{name}_mib" for _, name in buffers}
        measurements = [(name, total) for name, total in _totals(buffers) if name in reached]
        return Allocation(self.context, self.trained_context, (*measurements, (f"needed_{part}_mib", round(mib, 2))))


def _totals(buffers: dict[tuple[str, str], float]) -> Measurements:
    totals: Counter[str] = Counter()
    for (buffer, part), mib in buffers.items():
        for name in ("host",) if _HOST.fullmatch(buffer) else (part, "device"):
            totals[name] += round(100 * mib)
    return tuple((f"{name}_mib", totals[name] / 100) for name in ("weights", "cache", "compute", "device", "host"))
