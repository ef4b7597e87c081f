"""llama-benchy's JSON report, alone or among its progress lines."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from sitegen.ingest.formats.row import CutShortError, Row, UnreadableError
from sitegen.ingest.tools.benchy_tests import ALL_FAILED_HINT, Speed, refusal_of_some, rows_of, tests_of
from sitegen.ingest.tools.piece import Piece, Refusal
from sitegen.privacy.redact import without_folders

_START = re.compile(
    r'\{\s*+"(?:version|timestamp|latency_(?:mode|ms)|model|prefix_caching_enabled|max_concurrency|benchmarks)":'
)
_Count = Annotated[int, Field(ge=0, lt=10**9)]
_Rate = Annotated[float, Field(ge=0, lt=1e12)]


class _Figure(BaseModel):
    mean: _Rate
    std: _Rate | None = None
    values: list[float] = []


class _Benchmark(BaseModel):
    concurrency: Annotated[_Count, Field(ge=1)] = 1
    context_size: _Count
    prompt_size: Annotated[_Count, Field(ge=1)]
    response_size: Annotated[_Count, Field(ge=1)]
    is_context_prefill_phase: bool = False
    pp_throughput: _Figure | None = None
    pp_req_throughput: _Figure | None = None
    tg_throughput: _Figure | None = None
    tg_req_throughput: _Figure | None = None
    e2e_ttft: _Figure | None = None


class _Report(BaseModel):
    model: Annotated[str, Field(min_length=1)]
    timestamp: datetime | None = None
    prefix_caching_enabled: bool = False
    benchmarks: list[_Benchmark]


def read_reports(lines: Sequence[str]) -> Iterator[Piece]:
    text = "\n".join(lines)
    starts = [match.start() for match in _START.finditer(text)]
    line, counted = 1, 0
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        line, counted = line + text.count("\n", counted, start), start
        if '"latency_mode"' in text[start:end] or '"pp_throughput"' in text[start:end]:
            yield _piece(text[start:end], line)


def _piece(text: str, line: int) -> Piece:
    """`text` starts with a report."""
    try:
        document, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return Piece(line, begins_run=True, errors=[CutShortError("the JSON report is not whole")])
    text = text[:end]
    piece = Piece(line, begins_run=True, length=text.count("\n") + 1)
    try:
        report = _Report.model_validate(document)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        return piece._replace(errors=[UnreadableError(f"the report's {place} is missing or has no usable value")])
    speeds: list[Speed] = []
    refusals = []
    for benchmark in report.benchmarks:
        if refusal := _refusal(benchmark, report):
            refusals.append(refusal)
        else:
            speeds += _speeds(benchmark, report.model, line)
    stamp = report.timestamp
    time = f"{stamp.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" if stamp and stamp.tzinfo else None
    outcomes = [outcome for _, outcome in rows_of(speeds, "json", is_cached=report.prefix_caching_enabled, time=time)]
    return piece._replace(
        text=text.replace(json.dumps(report.model), json.dumps(without_folders(report.model))),
        rows=[outcome for outcome in outcomes if isinstance(outcome, Row)],
        errors=[outcome for outcome in outcomes if isinstance(outcome, UnreadableError)],
        refusals=refusals,
    )


def _refusal(benchmark: _Benchmark, report: _Report) -> Refusal | None:
    """A report has no errors. But a total has a value for each run, and a request's speed one for each answer."""
    users, depth = benchmark.concurrency, benchmark.context_size
    sizes = (depth, benchmark.response_size, 0)
    if not benchmark.is_context_prefill_phase:
        sizes = (benchmark.prompt_size, benchmark.response_size, depth)
    tests = tests_of(*sizes, users, is_cached=report.prefix_caching_enabled)
    if not benchmark.pp_throughput and not benchmark.tg_throughput:
        return Refusal("request", "the report has no speeds for this test", ALL_FAILED_HINT, report.model, tests)
    total, request = benchmark.pp_throughput, benchmark.pp_req_throughput
    if total and request and 0 < len(request.values) < users * len(total.values):
        sent = users * len(total.values)
        return refusal_of_some(f"{sent - len(request.values)} of {sent} requests failed", report.model, tests)
    return None


def _speeds(benchmark: _Benchmark, model: str, line: int) -> Iterator[Speed]:
    is_context = benchmark.is_context_prefill_phase
    kinds = (
        ("pp", benchmark.prompt_size, benchmark.pp_throughput, benchmark.pp_req_throughput, benchmark.e2e_ttft),
        ("tg", benchmark.response_size, benchmark.tg_throughput, benchmark.tg_req_throughput, None),
    )
    for kind, size, total, request, first_token in kinds:
        also = {"ttft_ms": first_token, "request_tps": request if benchmark.concurrency > 1 else None}
        if total:
            yield Speed(
                line,
                model,
                f"ctx_{kind}" if is_context else kind,
                0 if is_context else size,
                benchmark.context_size,
                benchmark.concurrency,
                total.mean,
                total.std,
                tuple((name, figure.mean) for name, figure in also.items() if figure),
                repetitions=len(total.values) or None,
            )
