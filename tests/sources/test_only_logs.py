"""Only logs are read. Silence is no failure, and an error is no silence."""

import json
import random

import pytest

from tests.ingest.reading import FORMATS, LATER_PAIR, PAIR_RATES, printed, rates
from tests.support import FIXTURES, cuda_banner, dataset, log, shared, write

HEADER = log({}, build=None)
ERRORS = ["CUDA error: out of memory\n", "Segmentation fault (core dumped)\n", "GGML_ASSERT: ggml.c:12: n > 0\n"]
# None of these shows that llama-bench was started, whatever error follows.
SILENCES = [
    "",
    "We measure with llama-bench, pp512 and tg128, in t/s.\n",
    "g++ -O3 llama-bench.cpp ggml.o -o llama-bench -lcublas\n",
    "$ cmake --build build --target llama-bench -j 8\n",
    "$ ./llama-bench --list-devices\n" + cuda_banner(),
    "$ ./llama-server -m heron.gguf\n" + cuda_banner(),
    cuda_banner() + "system_info: n_threads = 8\n",
    "| model | test | t/s | remark |\n| --- | --- | --- | --- |\n\n",
]
# Each is a file's name, and the text above its error.
SIGNS = [
    ("run.log", "$ ./llama-bench -m heron.gguf\n"),
    ("run.txt", HEADER),
    ("run.md", log({"pp512": 900}, build=None)),
    ("run.json", printed("json", LATER_PAIR).partition("},")[0] + "},\n"),
    ("run.err", "main: error: failed to load model 'heron.gguf'\n"),
    ("run.log", cuda_banner()),
    ("heron__cuda.log", ""),
]
SERVER_LOG = cuda_banner() + "slot update_slots: id 0 | task 1 | prompt done\n" * 20_000


def chatter(rng):
    """Return none, a few or very many of the lines that llama.cpp prints while it loads a model."""
    return "llama_kv_cache: layer 1: dev = CUDA0, size = 16\n" * rng.choice([0, 0, 3, 600])


def failed_files(folder):
    return {failure.origin.file for failure in dataset(folder).records.failures}


@pytest.mark.parametrize("seed", range(8))
def test_the_files_that_fail_are_those_with_an_error_and_a_sign_of_llama_bench(seed, tmp_path):
    rng = random.Random(seed)
    files, started = {"good.log": log()}, []
    for number, text in enumerate(SILENCES):
        ending = rng.choice(["log", "txt", "md"])
        files[f"silent{number}.{ending}"] = text + chatter(rng) + rng.choice(["", *ERRORS])
    for number, (name, text) in enumerate(SIGNS):
        started.append(f"n{number}-{name}")
        files[started[-1]] = chatter(rng) + text + rng.choice(ERRORS)
    files["far/away.log"] = cuda_banner() + rng.choice(ERRORS)
    files["perplexity.log"] = cuda_banner() + rng.choice(ERRORS)
    files["script.py"] = HEADER + rng.choice(ERRORS)
    files["otter__cuda.log"] = rng.choice(["", "Error: no such container\n", "sudo: permission denied\n"])
    encoded = {name: text.encode(rng.choice(["utf-8", "utf-16"])) if text else b"" for name, text in files.items()}
    assert failed_files(write(tmp_path, encoded)) == {*started, "otter__cuda.log"}


def test_source_code_and_notes_beside_logs_give_nothing():
    records = dataset(FIXTURES / "cases" / "source-beside-logs").records
    assert (rates(records), list(records.failures)) == ([("pp512", 1000, 0.75), ("tg128", 50, 0.76)], [])
    assert not records.warnings
    assert not any(skipped.lost for skipped in records.skipped)


def test_a_stated_name_on_a_lone_error_or_an_empty_file_is_a_failure():
    records = dataset(FIXTURES / "cases" / "log-with-only-an-error").records
    assert sorted((f.origin.file, f.line, f.kind, f.message) for f in records.failures) == [
        ("alpha__sycl.log", 1, "incomplete", "the log is empty"),
        ("beta__vulkan.log", 1, "crash", "Error: failed to start container bench-vulkan"),
    ]
    assert [result.test.name for result in records.results if result.origin.file == "beta__sycl.log"] == ["tg128"]


def test_a_lab_notebooks_gpu_faults_fail_but_not_its_digests_or_other_programs():
    folder = shared("repositories/bc250-lab")
    kinds = {failure.origin.file: failure.kind for failure in dataset(folder).records.failures}
    faults = [name for name in kinds if "MEMORY_APERTURE_VIOLATION" in (folder / name).read_text(encoding="utf-8")]
    assert [kinds[name] for name in faults] == ["hang"] * 12
    assert len(kinds) == 32
    assert not any("ppl" in name or name.endswith("/hot.log") for name in kinds)


@pytest.mark.parametrize(
    "text",
    [
        "We ran llama-bench for pp512.\n" + "for (int i = 0; i < n; i++) { sum += x[i]; }\n" * 20_000,
        json.dumps([{"id": number, "unit": "t/s"} for number in range(30_000)], indent=1),
        SERVER_LOG,
    ],
    ids=["source", "json", "server"],
)
def test_a_large_file_that_only_mentions_benchmarks_is_not_parsed(text, tmp_path, monkeypatch):
    monkeypatch.delattr("sitegen.ingest.reading.parse_text")
    (skipped,) = dataset(write(tmp_path, {"a.txt": text})).records.skipped
    assert skipped.reason == "no llama-bench output in it."


@pytest.mark.parametrize("text", [*map(printed, FORMATS), log().split("\n", 2)[2].replace("|", " ")])
def test_a_run_at_the_end_of_a_large_file_is_found(text, tmp_path):
    assert rates(dataset(write(tmp_path, {"a.txt": SERVER_LOG[:30_000] + "\n" + text})).records) == PAIR_RATES
