"""What verbose logs say that each test allocated."""

import pytest

from tests.ingest.reading import read
from tests.support import CAPTURES, DEMO, FIXTURES, exported, log, shared

PARTS = ("weights", "cache", "compute", "device", "host")


def memory(measurements):
    return tuple(dict(measurements).get(f"{part}_mib") for part in PARTS)


def buffers(kind, *sizes):
    return "".join(f"llama_any_name: {name:>12} {kind} buffer size = {mib:8.2f} MiB\n" for name, mib in sizes)


def model(*sizes):
    return "print_info: n_ctx_train = 4096\n" + buffers("model", *sizes)


def context(tokens, device, cache=10):
    return f"llama_context: n_ctx = {tokens}\n" + buffers("KV", (device, cache)) + buffers("compute", (device, 1))


@pytest.fixture(scope="module")
def h100():
    return exported(DEMO / "h100/run")


@pytest.mark.parametrize(
    ("name", "cache", "depth", "test", "expected"),
    [
        ("8B-synth-Q4_0", "f16", 0, "pp512", (4026.83, 64, 283.02, 4373.85)),
        ("8B-synth-Q4_0", "f16", 0, "tg128", (4026.83, 32, 70.69, 4129.52)),
        ("8B-synth-Q4_0", "f16", 16384, "pp512", (4026.83, 2112, 299.02, 6437.85)),
        ("8B-synth-Q4_0", "f16", 65536, "pp512", (4026.83, 8256, 347.02, 12629.85)),
        ("8B-synth-Q4_0", "q8_0", 16384, "pp512", (4026.83, 1122, 299.02, 5447.85 + 2.5)),
        ("8B-synth-Q4_0", "q8_0", 65536, "pp512", (4026.83, 4386, 362.52, 8775.35 + 2.5)),
        ("13B-synth-Q8_0", "f16", 16384, "pp512", (13023.85, 13200, 137.52, 26361.37)),
        ("13B-synth-Q8_0", "q8_0", 65536, "pp512", (13023.85, 27412.5, 1404.52, 41840.87 + 3.12)),
    ],
)
def test_each_test_of_a_job_has_its_own_buffers(h100, name, cache, depth, test, expected):
    """A quantized cache has a small rotation buffer, which counts only in the total."""
    wanted = (f"llama-{name}", cache, depth, test)
    (result,) = (r for r in h100["results"] if (r["model"], r["settings"]["type_k"], r["depth"], r["test"]) == wanted)
    assert memory(result["measurements"])[:4] == pytest.approx(expected, abs=0.001)


def test_a_failed_job_keeps_what_it_asked_for(h100):
    (failure,) = (failure for failure in h100["failures"] if failure["kind"] == "oom")
    assert failure["measurements"]["needed_cache_mib"] == 102_800
    assert "compute_mib" not in failure["measurements"]


def test_the_full_logs_give_the_same_memory_as_the_short_ones(h100):
    def by_speed(data):
        return {result["tps"]: (result["measurements"], result["trained_context"]) for result in data["results"]}

    assert by_speed(exported(shared("h100"))) == by_speed(h100)


@pytest.mark.parametrize(
    ("build", "host", "needed"),
    [("b5649", [92.45, 92.45], 5760.7), ("b7126", [102.71, 102.71], 5765.62), ("b9222", [96.49, 91.67], 5765.62)],
)
def test_older_builds_on_a_cpu(build, host, needed):
    results = read((CAPTURES / build / "verbose-merged.md.log").read_bytes()).results
    assert [memory(result.measurements) for result in results] == [(0, 0, 0, 0, mib) for mib in host]
    assert {result.model.trained_context for result in results} == {1024}
    (failure,) = read((CAPTURES / build / "fail-oom-verbose.md.log").read_bytes()).failures
    assert dict(failure.measurements)["needed_cache_mib"] == needed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (model(("ROCm0", 100), ("ROCm1", 50)) + context(512, "ROCm0"), (150, 10, 1, 161, 0)),
        (model(("CPU_Mapped", 70), ("Vulkan0", 30)) + context(512, "Vulkan0"), (30, 10, 1, 41, 70)),
        (model(("MTL0_Mapped", 100), ("CPU_REPACK", 5), ("AMX", 2)) + context(512, "MTL0"), (100, 10, 1, 111, 7)),
        (model(("Metal", 100)) + context(512, "Metal") + buffers("KV", ("Metal", 4)), (100, 14, 1, 115, 0)),
        (model(("CUDA0", 100)) + context(512, "CUDA0") + buffers("RS", ("CUDA0", 3)), (100, 13, 1, 114, 0)),
        (model(("CUDA0", 100)) + context(512, "CUDA0") + buffers("LoRA", ("CUDA0", 3)), (100, 10, 1, 114, 0)),
        (model(("CUDA0", 100)) + context(512, "CUDA0") + buffers("compute", ("CUDA0", 3)), (100, 10, 3, 113, 0)),
        (
            model(("CUDA0", 0)) + context(512, "CUDA0", 0) + model(("CUDA0", 9)) + context(512, "CUDA0"),
            (9, 10, 1, 20, 0),
        ),
    ],
    ids=["two GPUs", "partial offload", "Metal", "two caches", "recurrent", "other kind", "resized", "after fitting"],
)
def test_kinds_of_buffer(text, expected):
    (result,) = read(text + log({"pp512": 100})).results
    assert memory(result.measurements) == expected


@pytest.mark.parametrize(
    "text",
    [
        context(512, "CUDA0") + context(256, "CUDA0"),
        model(("CUDA0", 100)) + context(512, "CUDA0"),
        model(("CUDA0", 100)) + context(256, "CUDA0") + context(512, "CUDA0"),
    ],
    ids=["no weights", "too few contexts", "contexts of other sizes"],
)
def test_what_a_log_does_not_state_stays_unknown(text):
    assert [result.measurements for result in read(text + log()).results] == [(), ()]


def report_text(number):
    (path,) = (FIXTURES / "logs" / "reports").glob(f"{number}-*")
    return path.read_text("utf-8")


def test_an_uneven_split_by_tensor_has_unknown_memory():
    results = read(("$ llama-bench -m heron.gguf -sm tensor -ts 3/1\n" + report_text(108)).encode()).results
    assert [result.measurements for result in results] == [(), ()]


def test_a_state_buffer_is_cache():
    line = "llama_kv_cache:       Meta() KV buffer size =    64.00 MiB\n"
    state = "llama_kv_cache_dsv4:      CUDA0 DSV4 csa state buffer size =    10.00 MiB\n"
    first, _ = read(report_text(108).replace(line, line + state + state).encode()).results
    assert dict(first.measurements)["cache_mib"] == 148


def test_a_context_as_large_as_fitc_asks_is_the_tests():
    text = "$ llama-bench -m heron.gguf -n 0 -fitc 32768\n" + report_text(110).replace("= 512", "= 32768")
    (result,) = read(text.encode()).results
    assert dict(result.measurements)["cache_mib"] == 128


def test_a_sliding_window_is_told_from_the_full_cache():
    serve = DEMO / "h100/serve"
    prompts, _ = exported(*serve.glob("gemma3*.d16384.*"))["results"]
    wanted = {"cache_mib": 1536, "context_tokens": 16896, "window_tokens": 1024, "window_mib": 480}
    assert wanted.items() <= prompts["measurements"].items()
