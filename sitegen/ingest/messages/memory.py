"""What verbose output says that each test allocated.

llama-bench prints a model's buffers once. Each test then makes a context of its own, with a cache and compute buffers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sitegen.ingest.formats.row import Facts
from sitegen.records import Measurements

_BUFFER = re.compile(r"\w++: ++(\S++) ++(?:(\w++) (?:\w++ ){0,2}?)?buffer size = ++(\d{1,9}\.\d{1,9}) MiB")
_CONTEXT = re.compile(r"\w++: n_ctx ++= (\d{1,9})$")
_TRAINED = re.compile(r"\w++: n_ctx_train ++= (\d{1,9})$")
_WINDOW = re.compile(r"\w++: n_swa ++= (\d{1,9})$")
_NEXT_CACHE = re.compile(r"\w++: creating ++(non-)?SWA KV cache")
_SHARING = re.compile(r"\w++: creating a Meta device for tensor parallelism from (\d{1,3}) devices")
_REFUSED = re.compile(r"failed to allocate (\S+) buffer of size (\d{1,16})")
_REFUSED_PART = re.compile(r"failed to allocate (?:buffer for (?:kv|rs) (cache)|(compute) (?:\w+ )?buffers)")
_HOST = re.compile(r"CPU(?:_\w+)?|AMX|\w+_Host")
_PARTS = {"model": "weights", None: "weights", "KV": "cache", "RS": "cache", "DSV4": "cache", "compute": "compute"}
_MOST_PADDING = 4096  # tokens by which llama.cpp may round a context up


class Allocation(NamedTuple):
    context: int  # in tokens, or 0 before any was made
    trained_context: int | None
    measurements: Measurements

    def is_for(self, facts: Facts) -> bool:
        """Current builds allocate at least the context that `-fitc` asks for, and older ones only the test's."""
        needed = facts.test.depth + facts.test.n_prompt + facts.test.n_gen
        least = dict(facts.settings).get("fit_min_ctx")
        sizes = (needed, max(needed, least)) if isinstance(least, int) else (needed,)
        return any(0 <= self.context - size <= _MOST_PADDING for size in sizes)


class Memory(NamedTuple):
    tests: Sequence[Allocation] = ()  # in the order in which they ran
    refused: Allocation | None = None  # what the run had, and asked for, when an allocation failed
    is_remote: bool = False  # Some buffer is an RPC server's.
    is_on_host: bool = False  # No buffer is a device's.
    is_split_by_tensor: bool = False  # Its sums hold only if the devices have even shares.


def read_memory(lines: Sequence[str]) -> Memory | None:
    """Return the allocations in a run's lines, or None where it printed none."""
    if not any("buffer size" in text or "buffer of size" in text for text in lines):
        return None
    ledger = _Ledger()
    for text in lines:
        ledger.read(text.strip())
    refused = ledger.refusal()
    ledger.end_context()
    return Memory(
        ledger.tests,
        refused,
        is_remote=any(name.startswith("RPC") for name in ledger.names),
        is_on_host=bool(ledger.names) and all(map(_HOST.fullmatch, ledger.names)),
        is_split_by_tensor=any(name.startswith("Meta(") for name in ledger.names),
    )


def allocations_of(memory: Memory, tests: Sequence[Facts]) -> list[Allocation | None]:
    """Pair tests with contexts in order. One context more is a test that failed, and any other count pairs none."""
    contexts = memory.tests
    if len(contexts) - len(tests) in (0, 1) and all(map(Allocation.is_for, contexts, tests)):
        return [
            context._replace(measurements=()) if memory.is_split_by_tensor and _is_uneven(facts) else context
            for context, facts in zip(contexts, tests, strict=False)
        ]
    return [None] * len(tests)


def _is_uneven(facts: Facts) -> bool:
    return len(set(str(dict(facts.settings).get("tensor_split", "")).split("/"))) > 1


class _Ledger:
    """The buffers of the model and the context that the lines so far describe, in MiB by buffer and part."""

    def __init__(self) -> None:
        self.tests: list[Allocation] = []
        self.trained_context: int | None = None
        self.context = 0
        self.window = 0  # the tokens that a layer with a sliding window attends to
        self.is_in_window = False  # The cache that is being made is that of those layers.
        self.cache_parts: dict[str, float] = defaultdict(
            float
        )  # the MiB of the cache that do not grow with every token
        self.buffers: dict[tuple[str, str], float] = {}
        self.names: set[str] = set()  # of all buffers so far
        self.sharing = 0  # the devices that each hold a `Meta` buffer of the printed size
        self.asked: tuple[str, float] | None = None
        self.asked_part: str | None = None

    def read(self, line: str) -> None:
        if match := _BUFFER.match(line):
            mib = float(match[3]) * (max(self.sharing, 1) if match[1].startswith("Meta(") else 1)
            self.add(match[1], _PARTS.get(match[2]) or match[2], mib)
            if match[2] == "RS" or (match[2] == "KV" and self.is_in_window):
                self.cache_parts["state_mib" if match[2] == "RS" else "window_mib"] += mib
        elif match := _WINDOW.match(line):
            self.window = int(match[1])
        elif match := _NEXT_CACHE.match(line):
            self.is_in_window = not match[1] and self.window > 0
        elif match := _CONTEXT.match(line):
            self.end_context()
            self.context = int(match[1])
        elif match := _TRAINED.match(line):
            self.end_context()
            self.trained_context, self.buffers = int(match[1]) or None, {}
        elif match := _SHARING.match(line):
            self.sharing = int(match[1])
        elif match := _REFUSED.search(line):
            self.asked = match[1], int(match[2]) / 2**20
        elif match := _REFUSED_PART.search(line):
            self.asked_part = match[1] or match[2]

    def add(self, buffer: str, part: str, mib: float) -> None:
        """Shards and second caches add up. A compute or output buffer that is printed again was resized."""
        if part == "weights" and self.context:
            self.end_context()
            self.trained_context, self.buffers = None, {}
        self.names.add(buffer)
        earlier = 0 if part in ("compute", "output", "layer") else self.buffers.get((buffer, part), 0)
        self.buffers[buffer, part] = earlier + mib

    def end_context(self) -> None:
        weights = {key: mib for key, mib in self.buffers.items() if key[1] == "weights"}
        is_trial = bool(weights) and not any(weights.values())  # fitting makes contexts that allocate nothing
        if self.context and not is_trial:
            has_compute = any(part == "compute" for _, part in self.buffers)
            is_known = self.sharing or not any(buffer.startswith("Meta(") for buffer, _ in self.buffers)
            measurements = (*_totals(self.buffers), *self.growth()) if weights and has_compute and is_known else ()
            self.tests.append(Allocation(self.context, self.trained_context, measurements))
        self.context, self.buffers, self.asked, self.asked_part = 0, weights, None, None
        self.is_in_window, self.cache_parts = False, defaultdict(float)

    def growth(self) -> Measurements:
        """Return what it takes to work out the cache at another context."""
        on_host = sum(
            mib for (buffer, part), mib in self.buffers.items() if part == "cache" and _HOST.fullmatch(buffer)
        )
        window = self.window if self.cache_parts["window_mib"] else 0
        facts = {"context_tokens": self.context, "host_cache_mib": on_host, "window_tokens": window, **self.cache_parts}
        return tuple((name, round(value, 2)) for name, value in facts.items() if value)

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
