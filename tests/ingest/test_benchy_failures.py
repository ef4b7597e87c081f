"""llama-benchy leaves out what failed, and exits with 0."""

import json

import pytest

from tests.support import FIXTURES, exported, write

START = "llama-benchy (0.4.0)\nBenchmarking model: wren at http://127.0.0.1:8080/v1\n"
REFUSED = 'HTTP 503: {"error":{"message":"no slot is free"}}\n'
TABLE = """Printing results in MD format:

| model | test | t/s (total) | t/s (req) | ttfr (ms) |
|:--|--:|--:|--:|--:|
| wren | pp512 (c8) | 900.00 ± 1.00 | 450.00 ± 1.00 | 100.00 ± 1.00 |
| wren | tg32 (c8) | 80.00 ± 1.00 | 40.00 ± 1.00 | |
"""


def outcome(tmp_path, text):
    found = exported(write(tmp_path, {"run.log": text}))
    return len(found["results"]), [(failure["concurrency"], failure["message"]) for failure in found["failures"]]


def test_points_of_a_report_with_no_speeds_failed():
    failures = exported(FIXTURES / "cases" / "benchy-dead-points")["failures"]
    assert [(failure["kind"], failure["depth"]) for failure in failures] == [("request", 8704), ("request", 16896)]


def test_a_failed_coherence_test_is_a_failure_that_does_not_quote_the_model(tmp_path):
    text = START + "Coherence test FAILED: Expected 'Paris'. Got: PRIVATE...\n"
    assert outcome(tmp_path, text) == (0, [(1, "Coherence test FAILED: Expected 'Paris'.")])


@pytest.mark.parametrize(
    ("batches", "expected"),
    [
        ({"Run 1/1": 6}, (0, [(8, "6 of 8 requests failed. HTTP 503: no slot is free")])),
        ({"Run 1/2": 8, "Run 2/2": 0}, (2, [])),
        ({"Warmup": 6, "Run 1/1": 0}, (2, [])),
    ],
)
def test_a_test_that_lost_some_of_its_users_failed(tmp_path, batches, expected):
    progress = "".join(f"  {name} (batch size 8)...\n{REFUSED * count}" for name, count in batches.items())
    assert (
        outcome(tmp_path, f"{START}Running test: pp=512, tg=32, depth=0, concurrency=8\n{progress}{TABLE}") == expected
    )


@pytest.mark.parametrize(("answers", "expected"), [(2, (0, [(8, "6 of 8 requests failed")])), (8, (2, []))])
def test_a_report_counts_its_answers(tmp_path, answers, expected):
    total, each = {"mean": 80, "values": [80]}, {"mean": 40, "values": [40] * answers}
    benchmark = {"concurrency": 8, "context_size": 0, "prompt_size": 512, "response_size": 32}
    benchmark |= {"pp_throughput": total, "tg_throughput": total, "pp_req_throughput": each, "ttfr": None}
    assert outcome(tmp_path, json.dumps({"model": "wren", "benchmarks": [benchmark]})) == expected
