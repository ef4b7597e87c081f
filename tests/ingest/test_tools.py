"""The output of batched-bench, sweep-bench and llama-benchy, in llama-bench's terms."""

import json

import pytest

from tests.ingest.reading import published, read
from tests.support import DEMO, FIXTURES, cuda_banner, exported, log, shared, write

TOOLS = FIXTURES / "logs" / "tools"
SWEEP = """main: n_kv_max = 1024, n_batch = 2048, n_ubatch = 512, flash_attn = 1, n_gpu_layers = 48, n_threads = 16
|    PP |     TG |   N_KV |   T_PP s | S_PP t/s |   T_TG s | S_TG t/s |  RSS HWM | VRAM delta |
|-------|--------|--------|----------|----------|----------|----------|----------|------------|
|   512 |    128 |      0 |    2.000 |   256.00 |    6.400 |    20.00 |   900.50 |        n/a |
|   512 |    128 |    512 |    2.560 |   200.00 |    8.000 |    16.00 |   910.00 |        n/a |
"""


def text_of(name):
    return (TOOLS / name).read_text(encoding="utf-8")


def speeds(findings):
    return [(result.test.label, result.test.concurrency, round(result.tps, 2)) for result in findings.results]


def without(text, word):
    return "".join(line for line in text.splitlines(keepends=True) if word not in line)


def test_batched_generation_is_at_the_depth_of_its_prompt():
    results = exported(DEMO / "h100/batched/llama-8B-synth-Q4_0__cuda.log")["results"]
    assert len(results) == 20 and {(r["tool"], r["model"], r["backend"]) for r in results} == {
        ("batched-bench", "llama-8B-synth-Q4_0", "cuda")
    }
    generation = {r["concurrency"]: r["tps"] for r in results if (r["test"], r["depth"]) == ("tg128", 512)}
    assert (generation[1], generation[16]) == (303.26, 2035.27)
    assert (results[0]["tool_label"], results[0]["settings"]["flash_attn"]) == ("PP 512, TG 128, B 1", 1)


def test_batched_jsonl():
    found = read(text_of("batched/Q8_0-jsonl.log"))
    assert speeds(found) == [("pp32", 1, 67.33), ("tg16 @ d32", 1, 19.95), ("pp32", 2, 87.32), ("tg16 @ d32", 2, 19.53)]
    assert dict(found.results[0].setup.settings)["n_ubatch"] == 512


@pytest.mark.parametrize("has_settings", [True, False])
def test_a_shared_prompt_is_one_prompt(has_settings):
    text = text_of("batched/Q8_0-shared-prompt.log")
    assert speeds(read(text if has_settings else without(text, "n_kv_max")))[2:] == [
        ("pp64", 1, 160.9),
        ("tg8 @ d64", 4, 29.18),
    ]


def test_sequences_that_generate_in_turn_are_not_concurrent():
    assert speeds(read(text_of("batched/Q8_0-separate-tg.log")))[2:] == [("pp32", 4, 155.25), ("tg8 @ d32", 1, 27.3)]


def test_a_verbose_log_names_its_model_and_build():
    result = read(text_of("batched/older-build.log")).results[0]
    assert result.model.file and result.model.params_b == 0.13452 and result.setup.build.number
    assert dict(result.setup.settings)["type_k"] == "f16"


@pytest.mark.parametrize(
    ("above", "name", "model", "is_inferred"),
    [
        ("", "runs/heron-Q4_0.log", "runs/heron-Q4_0", True),
        ("", "heron__cuda.log", "heron", False),
        ("$ ./llama-sweep-bench -m /models/heron.gguf -c 1024\n", "a.log", "heron", False),
        ("Model: heron.gguf\n", "a.md", "heron", True),
        ("Model: https://huggingface.co/birds/heron-GGUF\n", "a.md", "heron", True),
        ("$ llama-server -m otter.gguf\n", "a.log", "a", True),
    ],
)
def test_the_file_or_a_line_above_names_the_model(above, name, model, is_inferred):
    result = read(above + SWEEP, name).results[0]
    assert (result.model.name, "model" in result.inferred) == (model, is_inferred)


def test_a_command_and_a_banner_count_as_for_llama_bench():
    (result, *_) = read(f"$ llama-sweep-bench -m heron.gguf -ctk q8_0\n{cuda_banner()}{SWEEP}").results
    assert (dict(result.setup.settings)["type_k"], result.backend.name) == ("q8_0", "CUDA")
    assert result.setup.devices[0].name == "NVIDIA GeForce RTX 3090"


def test_a_sweep_is_at_the_depth_of_its_cache():
    found = read(SWEEP)
    assert speeds(found) == [("pp512", 1, 256), ("tg128", 1, 20), ("pp512 @ d512", 1, 200), ("tg128 @ d512", 1, 16)]
    assert (found.results[0].origin.tool, found.results[0].measurements) == ("sweep-bench", (("rss_hwm_mib", 900.5),))
    record = {"n_kv_max": 1024, "pp": 512, "tg": 128, "n_kv": 512, "speed_pp": 200.0, "speed_tg": 16.0}
    assert speeds(read(json.dumps(record))) == speeds(found)[2:]


def test_tools_in_one_file_keep_their_own_rows():
    found = read(log() + SWEEP + text_of("benchy/saved.md") + "\n" + log({"tg128": 60}))
    tools = [result.origin.tool for result in found.results]
    assert tools == [*["llama-bench"] * 2, *["sweep-bench"] * 4, *["llama-benchy"] * 2, "llama-bench"]
    assert not found.failures and not found.skipped


def test_benchy_processes_the_context_with_the_prompt_by_default():
    found = read(text_of("benchy/Q8_0.md.log"))
    assert [test for test, *_ in speeds(found)] == ["pp64", "tg8 @ d64", "pp192", "tg8 @ d192"]
    deep = found.results[2]
    assert (deep.tps, deep.tool_label, deep.setup.warnings) == (290.09, "pp64 @ d128", ())
    assert dict(deep.measurements)["ttft_ms"] > 600
    assert "127.0.0.1" not in published(found) and ".cache" not in published(found)


def test_benchy_with_prefix_caching_and_several_users():
    found = read(text_of("benchy/Q8_0-concurrency-prefix-caching.md.log"))
    assert speeds(found)[4:] == [
        ("pp64", 2, 77.02),
        ("tg8 @ d64", 2, 10.64),
        ("pp64 @ d64", 2, 105.58),
        ("tg8 @ d128", 2, 15.58),
    ]
    assert dict(found.results[-1].measurements) == {"request_tps": 7.79}


def test_a_table_with_no_context_rows_had_no_prefix_caching():
    found = read("| model | test | t/s | peak t/s |\n|-|-|-|-|\n| m | pp64 @ d128 | 290.09 ± 1.00 | |\n")
    assert (speeds(found), list(found.warnings)) == ([("pp192", 1, 290.09)], [])


def test_generation_whose_prompt_is_unknown_is_reported():
    found = read(without(text_of("benchy/saved.md"), "pp64"))
    assert not found.results and "no pp row above it" in found.skipped[0].reason


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("saved.md", [("pp64", 1, 41.83), ("tg8 @ d64", 1, 18.29)]),
        ("saved.json", [("pp64", 1, 39.79), ("tg8 @ d64", 1, 15.32)]),
        ("Q8_0.csv.log", [("pp64", 1, 94.27), ("tg8 @ d64", 1, 38.7)]),
    ],
)
def test_benchy_formats(name, expected):
    found = read(text_of(f"benchy/{name}"))
    assert (speeds(found), found.failures, found.skipped) == (expected, [], [])


def test_benchy_in_another_order():
    report = dict(reversed(json.loads(text_of("benchy/saved.json")).items()))
    assert speeds(read(json.dumps(report))) == speeds(read(text_of("benchy/saved.json")))
    table = "".join(",".join(line.split(",")[::-1]) + "\n" for line in text_of("benchy/saved.csv").split())
    assert speeds(read(table)) == speeds(read(text_of("benchy/saved.csv")))


def test_benchy_json_among_its_progress_lines():
    found = read(text_of("benchy/Q8_0-prefix-caching.json.log"))
    assert [test for test, *_ in speeds(found)] == ["pp128", "tg8 @ d128", "pp64 @ d128", "tg8 @ d192"]
    assert found.results[0].repetitions and found.results[0].time.endswith("Z")


@pytest.mark.parametrize(
    "header",
    [
        "t/s | ttfr (ms) | est_ppt (ms) | e2e_ttft (ms)",
        "t/s (total) | t/s (req) | ttfr (ms) | est_ppt (ms) | e2e_ttft (ms)",
        "t/s (total) | t/s (req) | peak t/s | ttfr (ms) | est_ppt (ms) | e2e_ttft (ms)",
        "t/s | peak t/s | peak t/s (req) | ttfr (ms) | est_ppt (ms) | e2e_ttft (ms)",
    ],
)
def test_older_layouts_of_benchy(header):
    figures = [f"{100 + place}.00 ± 1.00" for place in range(header.count("|") + 1)]
    (result,) = read(f"| model | test | {header} |\n| m | pp64 | {' | '.join(figures)} |\n").results
    assert (result.tps, dict(result.measurements)["ttft_ms"]) == (100, 99 + len(figures))


def test_failures(tmp_path):
    failures = exported(TOOLS)["failures"]
    assert sorted((f["file"], f["tool"], f["kind"], f["depth"]) for f in failures) == [
        ("batched/fail-context.log", "batched-bench", "context", None),
        ("batched/fail-decode.log", "batched-bench", "crash", None),
        ("batched/fail-load.log", "batched-bench", "load", None),
        ("benchy/fail-context-too-small.md.log", "llama-benchy", "request", 2112),
        ("benchy/fail-no-server.log", "llama-benchy", "request", None),
    ]
    assert "127.0.0.1" not in json.dumps(failures)
    beside_llama_bench = write(tmp_path, {"a.log": log(), "b.log": text_of("batched/fail-load.log")})
    assert exported(beside_llama_bench)["failures"] == []


def test_a_named_log_that_shows_no_tool_is_that_of_its_neighbours(tmp_path):
    files = {"heron__cuda.log": SWEEP, "otter__cuda.log": cuda_banner() + "Segmentation fault\n"}
    assert [failure["tool"] for failure in exported(write(tmp_path, files))["failures"]] == ["sweep-bench"]


def test_a_request_that_fails_once_of_twice_is_no_failure():
    text = text_of("benchy/Q8_0.md.log").replace("Printing", "Error during run: Server disconnected\nPrinting")
    assert read(text).failures == []


def test_a_cut_row_is_reported_and_the_others_stand():
    found = read(SWEEP[: SWEEP.rindex("6.00")])
    assert (len(found.results), [skipped.lost for skipped in found.skipped]) == (2, [True])


def test_public_files():
    sweep = exported(shared("other-tools/public/sweep-bench/548-run1.log"))["results"]
    ends = [(r["test"], r["depth"], r["tps"]) for r in (*sweep[:2], *sweep[-2:])]
    assert ends == [("pp512", 0, 221.84), ("tg128", 0, 19.81), ("pp512", 15872, 192.47), ("tg128", 15872, 15.74)]
    assert len(sweep) == 64
    benchy = exported(shared("other-tools/public/benchy"))
    assert (len(benchy["results"]), benchy["skipped"]) == (208, [])
    upstream = exported(shared("repositories/upstream-benches"))["results"]
    batched = [result for result in upstream if result["tool"] == "batched-bench"]
    assert len(batched) == 2 * 216
    assert {result["model"] for result in batched} == {r["model"] for r in upstream if r["tool"] == "llama-bench"}


def test_only_its_command_shows_that_jsonl_was_generated_in_turn(tmp_path):
    step = {"n_kv_max": 2048, "is_pp_shared": 0, "pp": 64, "tg": 16, "pl": 4, "speed_pp": 900, "speed_tg": 30}
    text = f"$ llama-batched-bench -m heron.gguf -tgs --output-format jsonl\n{json.dumps(step)}\n"
    results = exported(write(tmp_path, {"a.log": text}))["results"]
    assert [(result["test"], result["concurrency"]) for result in results] == [("pp64", 4), ("tg16", 1)]
