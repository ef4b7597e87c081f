"""Real output, against answers that were worked out without this program."""

import json
from collections import Counter

import pytest

from tests.ingest.reading import kinds
from tests.support import CAPTURES, FIXTURES, dataset, exported, r9700_logs, shared, sitegen

LOGS = FIXTURES / "logs"
REPORTS = json.loads((LOGS / "reports" / "expected.json").read_text(encoding="utf-8"))


def measured(result):
    return {"test": result.test.name, "depth": result.test.depth, "tps": result.tps, "std": result.stddev}


def assert_one_run(*paths):
    def numbers(*files):
        results = dataset(*files).records.results
        return [value for r in results for value in (*r.test, r.tps, r.stddev, r.model.size_gib, r.model.params_b)]

    together = numbers(*paths)
    assert together
    for path in paths:
        assert numbers(path) == pytest.approx(together, abs=0.00501), path
    assert not dataset(*paths).records.failures


@pytest.mark.parametrize("name", REPORTS)
def test_pasted_reports(name):
    records, answer = dataset(LOGS / "reports" / name).records, REPORTS[name]
    assert [measured(result) for result in records.results] == answer["results"]
    assert kinds(records) == [answer["failure_kind"]] * answer["failures"]


def test_every_captured_pair_agrees_and_counts_once():
    pairs = [path for path in CAPTURES.glob("*/*.stderr.*") if path.suffix != ".log"]
    assert len(pairs) == 15
    for path in pairs:
        assert_one_run(*sorted(path.parent.glob(path.name.partition(".")[0] + ".*")))


@pytest.mark.parametrize(
    ("name", "count", "failure"),
    [
        ("fail-context.md.log", 2, ("context", "distilgpt2-Q8_0", None)),
        ("fail-oom.md.log", 1, ("context", "SmolLM2-135M-Instruct-Q4_0", None)),
        ("fail-missing-model.md.log", 0, ("load", "missing-Q4_0", None)),
        ("fail-bad-magic-verbose.md.log", 0, ("load", "badmagic-Q4_0", None)),
        ("fail-second-model-missing.json.log", 2, ("load", "missing-Q4_0", None)),
        ("killed.json", 2, ("incomplete", "distilgpt2-Q4_0", None)),
        ("progress-merged.json.log", 2, None),
        ("override-with-pipes.log", 2, None),
    ],
)
def test_captured_runs_have_at_most_one_failure(name, count, failure):
    records = dataset(LOGS / "captures" / name).records
    assert len(records.results) == count
    assert [(f.kind, f.model.name, f.depth) for f in records.failures] == ([failure] if failure else [])


def test_other_peoples_files():
    for answer in json.loads(shared("wild/expected.json").read_text(encoding="utf-8")):
        records = dataset(shared("wild") / answer["file"]).records
        results = [measured(result) for result in records.results if result.origin.tool == "llama-bench"]
        assert len(results) == answer["n_results"], answer["file"]
        assert sum(result["tps"] for result in results) == pytest.approx(answer["sum_tps"], abs=0.011)
        assert (results[:1] + results[-1:] or [None, None]) == [answer["first"], answer["last"]]
        if "debatable" not in (note := answer["n_failures_note"]):
            assert len(records.failures) == note.startswith("1"), answer["file"]


def test_a_bug_report_with_three_backends():
    records = dataset(shared("reference/three-backends-one-crash.txt")).records
    found = [(r.backend.name, r.tps) for r in records.results]
    assert found == [("CPU", 44.84), ("CPU", 6.73), ("Vulkan_radv", 85.80), ("Vulkan_radv", 6.96)]
    assert {r.setup.build.number for r in records.results} == {11429}
    (failure,) = records.failures
    assert (failure.kind, failure.backend.name) == ("unsupported-gpu", "ROCm")
    assert {r.model.name for r in records.results} == {failure.model.name}
    assert "not built for gfx90c" in failure.hint
    assert "HSA_OVERRIDE_GFX_VERSION=9.0.0" in failure.hint
    assert not any(word in log.text for log in records.logs for word in ("thanks", "aptitude", "lscpu"))


def test_a_thread_with_no_benchmark_gives_status_1():
    done = sitegen("check", shared("reference/not-a-benchmark.txt"))
    assert done.returncode == 1
    assert "no llama-bench results" in done.stderr


def test_the_r9700_logs_and_their_dataset_give_the_published_numbers():
    runs = json.loads(shared("r9700/published-results.json").read_text(encoding="utf-8"))["runs"]
    wanted = Counter(
        (
            r["model_clean"],
            r["env"],
            r["quant"],
            r["test"].split()[0],
            r["tps_mean"],
            r["tps_std"],
            r["context_tokens"] or 0,
        )
        for r in runs
        if r["tps_mean"] is not None
    )
    for name in ("r9700/published-results.json", "r9700/logs"):
        found = exported(shared(name))
        keys = ("model", "backend", "quant", "test", "tps", "stddev", "depth")
        assert Counter(tuple(map(result.get, keys)) for result in found["results"]) == wanted
        assert Counter(failure["depth"] for failure in found["failures"]) == {32768: 39, 16384: 2, 0: 1}
    assert Counter(f["kind"] for f in found["failures"]) == {"context": 32, "crash": 6, "oom": 3, "incomplete": 1}


def test_the_earlier_r9700_logs():
    records = dataset(r9700_logs("earlier")).records
    assert (len(records.results), len(records.failures)) == (1090, 175)
