from playwright.sync_api import expect

from tests.support import cuda_banner, log, shared


def test_a_result_shows_its_figures_setup_and_log(reader, build):
    config = "memory_bandwidth_gbs = 400.0"
    reader.open(
        build(
            {
                "Llama-2-7B-Q4_0__cuda.log": cuda_banner() + log({"pp512": (1000, 0), "tg128": 50}, threads=6),
                "sitegen.toml": config,
            }
        )
    )
    text = reader.details(test="tg128")
    for part in (
        "50.00 ± 0.10",
        "n_threads 6",
        "RTX 3090",
        "abc7000 (7000)",
        "cuda.log, line 6",
        "191.1 GB/s, 48% of the 400",
    ):
        assert part in text
    assert "ggml_cuda_init" in reader.text("#details pre")

    assert reader.cells(test="pp512")[0]["text"] == "1000.00 ± unknown"
    text = reader.details(test="pp512")
    assert "single repetition" in text
    assert "Memory traffic" not in text


def test_a_mixture_of_experts_has_no_memory_traffic(reader, demo):
    reader.open(demo)
    assert "Memory traffic" in reader.details(model="llama-8B-synth-Q4_0", test="tg128")
    assert "Memory traffic" not in reader.details(model="qwen3moe-30B-A3B-synth-Q4_0", test="tg128")


def test_cells_without_a_result_say_why(reader, demo, small):
    reader.open(demo, "depth=16384")
    assert "The log stops before this test" in reader.details(state="incomplete")
    assert "there is no log" in reader.details(state="none")
    reader.open(small)
    assert "Device memory allocation of size" in reader.details(state="failed")
    assert "failed to load model" in reader.text("#details pre")


def test_repeats_show_the_latest_and_warn_when_they_disagree(reader, build):
    reader.open(build({"a.log": log({"pp512": 1000, "tg128": 50}), "b.log": log({"pp512": 1010, "tg128": 70})}))
    assert [cell["text"] for cell in reader.cells()] == ["1010.00 ± 0.10 · ×2", "!70.00 ± 0.10 · ×2"]
    assert "disagree by more than 10%" in reader.details(test="tg128")
    assert reader.rows("#details") == [["b.log:4", "–", "70.00 ± 0.10"], ["a.log:4", "–", "50.00 ± 0.10"]]


def test_legends_open_and_close_in_every_way(reader, demo):
    reader.open(demo)
    page = reader.page
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.click("dialog[open] [data-close]"),
        lambda: page.mouse.click(5, 5),
    ):
        assert "GGML_CUDA_DISABLE_GRAPHS" in reader.dialog(".pill:text('nographs')")
        close()
        expect(page.locator("dialog[open]")).to_have_count(0)
    assert "Prompt processing" in reader.dialog(".pill:text('How to read this')")


def test_a_pasted_transcript_shows_why_generation_is_no_faster(reader, build):
    reader.open(build(shared("reference/three-backends-one-crash.txt")))
    assert [cell["text"].split()[0] for cell in reader.cells()] == [
        "44.84",
        "Failed",
        "85.80",
        "6.73",
        "Failed",
        "6.96",
    ]
    assert reader.verdict()[1] == "Generation: tie of Vulkan_radv, CPU up to 6.96 t/s"
    assert "29.4 GB/s" in reader.details(backend="CPU", test="tg128")
    assert "30.4 GB/s" in reader.details(backend="Vulkan_radv", test="tg128")
    assert "HSA_OVERRIDE_GFX_VERSION=9.0.0" in reader.details(backend="ROCm")
