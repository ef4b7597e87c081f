from playwright.sync_api import expect

from tests.support import cuda_banner, lines, log, record, shared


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
        "threads 6",
        "RTX 3090",
        "abc7000 (7000)",
        "cuda.log, line 6",
        "191.1 GB/s, 48% of the 400",
    ):
        assert part in text
    assert "ggml_cuda_init" in reader.text("#details pre")

    assert reader.cells(test="pp512")[0]["text"] == "1000.00 "
    text = reader.details(test="pp512")
    assert "single repetition" in text
    assert "Memory traffic" not in text


def test_a_mixture_of_experts_has_no_memory_traffic(reader, demo):
    reader.open(demo)
    assert "Memory traffic" in reader.details(model="llama-8B-synth-Q4_0", test="tg128")
    assert "Memory traffic" not in reader.details(model="qwen3moe-30B-A3B-synth-Q4_0", test="tg128")


def test_cells_without_a_result_say_why(reader, demo, small):
    reader.open(demo, "view=grid&depth=16384")
    assert "the table stops before tg128 @ d16384" in reader.details(state="incomplete")
    assert "have no result for this" in reader.details(state="none")
    reader.open(small)
    assert "Device memory allocation of size" in reader.details(state="failed")
    assert "failed to load model" in reader.text("#details pre")


def test_repeats_show_the_fastest_and_a_range_when_they_disagree(reader, build):
    reader.open(build({"run1.log": log({"pp512": 1010, "tg128": 50}), "run2.log": log({"pp512": 1000, "tg128": 70})}))
    assert [cell["text"] for cell in reader.cells()] == ["1010.00 ± 0.10 · ×2", "!70.00 50.0 to 70.0 · ×2"]
    assert "disagree by more than 10%" in reader.details(test="tg128")
    assert reader.rows("#details") == [["run2.log:4", "–", "70.00 ± 0.10"], ["run1.log:4", "–", "50.00 ± 0.10"]]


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
    reader.open(build(shared("reference/three-backends-one-crash.txt")), "view=grid&column-order=name")
    assert [cell["text"].split()[0] for cell in reader.cells()] == [
        "44.84",
        "Failed",
        "85.80",
        "6.73",
        "Failed",
        "6.96",
    ]
    assert reader.verdict()[1].startswith("No clear winner for generation between Vulkan_radv and CPU")
    assert "29.4 GB/s" in reader.details(backend="CPU", test="tg128")
    assert "30.4 GB/s" in reader.details(backend="Vulkan_radv", test="tg128")
    assert "HSA_OVERRIDE_GFX_VERSION=9.0.0" in reader.details(backend="ROCm")


def test_a_failed_run_claims_no_default_that_it_did_not_print(reader, build):
    header = "\n".join(log(n_ubatch=2048).splitlines()[:2]) + "\n"
    error = "main: error: failed to create context with model 'm.gguf'\n"
    reader.open(build({"m__a.log": log(n_ubatch=2048), "m__b.log": header + error, "m__c.log": error}))
    assert "micro-batch not recorded" in reader.details(backend="b")
    assert "default" not in reader.text("#details .pairs")
    assert "Settingsnot recorded" in reader.details(backend="c")


def test_the_log_marks_the_result_and_numbers_its_lines(phone, demo):
    phone.open(demo, "view=grid&depth=4096&q=14B")
    assert "cuda.log, line 10" in phone.details(backend="cuda", test="tg128")
    mark = phone.page.locator("#details mark")
    expect(mark).to_contain_text("174.86")
    expect(mark).to_have_attribute("data-number", "10")
    expect(mark).to_be_in_viewport()


def test_a_long_log_is_cut_around_the_result_until_more_is_asked_for(reader, build):
    reader.open(build({"m__a.log": log({f"pp512 @ d{n}": 1000 - n for n in range(400)})}), "view=grid&depth=399")
    assert "Show 251 more lines" in reader.details(backend="a")
    expect(reader.page.locator("#details mark")).to_contain_text("601.00")
    reader.page.click("#details .link")
    expect(reader.page.locator("#details [data-number]")).to_have_count(403)


def test_details_give_measurements_and_say_what_was_inferred(reader, build):
    runs = {
        f"{name}.jsonl": lines(record(tps, avg_power_w=tps * 2.5)) for name, tps in (("stock", 51), ("patched", 61))
    }
    reader.open(build(runs))
    text = reader.details(variant="patched")
    assert "avg_power_w 152.5" in text
    assert "Inferredvariant “patched”" in text


def test_selecting_text_past_the_edge_leaves_a_dialog_open(reader, demo):
    reader.open(demo)
    reader.details(backend="cuda")
    text, mouse = reader.box("#details pre"), reader.page.mouse
    mouse.move(text["x"] + 90, text["y"] + 20)
    mouse.down()
    mouse.move(5, text["y"] + 40, steps=3)
    mouse.up()
    expect(reader.page.locator("#details")).to_be_visible()


def test_a_wrappers_word_that_a_run_failed_is_a_failure_and_is_shown(reader, build):
    said = "✖ ! [b] m failed (exit 0)\n"
    reader.open(build({"m__a.log": log() + said, "m__b.log": cuda_banner() + said}))
    assert [cell["backend"] for cell in reader.cells(state="failed")] == ["b", "b"]
    assert "the cause is unknown" in reader.details(backend="b")
    assert said in reader.text("#details mark")
