"""Is my speed normal?"""

import pytest
from playwright.sync_api import expect

from tests.support import cuda_banner, lines, log, record

MID = {"size": "7.00 GiB", "params": "7.00 B"}
RTX = "NVIDIA GeForce RTX"


def test_yours_stands_among_the_matching_results_with_its_ratio_and_settings(reader, small):
    reader.open(small)
    reader.paste(log({"pp512": 1500, "tg64": 40}, n_ubatch=128, **MID))
    assert reader.texts("#yours .ladder li") == [
        "vulkan2,000",
        "Yours · CUDA1,500",
        "cuda1,000",
        "cuda-fast500",
    ]
    assert reader.text("#yours .figure") == "0.75× the best here"
    assert reader.texts("#yours .apart li") == ["micro-batch: yours 128, that run's 512"]
    assert "no such test of this model" in reader.text("#yours .card:last-child")


def test_nothing_is_sent_or_stored(reader, small):
    reader.open(small)
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    assert "Yours" in reader.paste(log({"pp512": 1234.5}, **MID))
    kept = reader.page.evaluate("() => JSON.stringify([localStorage, sessionStorage, history.state, location.href])")
    assert "1234" not in kept
    assert [url for url in asked if not url.startswith(small.as_uri()) or "?" in url] == []


def test_with_no_matching_model_the_nearest_is_offered(reader, small):
    reader.open(small)
    assert "No model on this site matches" in reader.paste(lines(record(25)))
    assert reader.texts("#yours .offers a")[0] == "mid-Q8_0"
    reader.page.locator("#yours .offers button").first.click()
    expect(reader.page.locator("#yours-results")).to_contain_text("only a rough guide")
    expect(reader.page.locator("#yours .figure")).to_contain_text("0.5×")


def test_a_line_that_cannot_be_read_is_quoted_and_the_others_stand(reader, small):
    reader.open(small)
    answer = reader.paste(log(**MID).replace("50.00", "fifty"))
    assert answer.startswith("Line 4 was not read: the t/s cell is not a rate such as 812.40 ± 3.15.")
    assert "fifty" in reader.text("#yours .callout code")
    assert reader.texts("#yours .figure") == ["0.5× the best here"]
    assert "over 2 MB" in reader.paste("x" * 2_000_001)


def test_a_file_can_be_chosen_or_dropped_and_output_pasted_anywhere(reader, small):
    reader.open(small)
    ladder = reader.page.locator("#yours .is-yours")
    reader.dialog("#yours-open")
    saved = {"name": "run.txt", "mimeType": "text/plain", "buffer": log({"tg128": 11}, **MID).encode("utf-16")}
    reader.page.set_input_files("#yours-file", saved)
    expect(ladder).to_contain_text("11.0")
    script = """([kind, text]) => {
        const data = new DataTransfer();
        data.items.add(...(kind === "drop" ? [new File([text], "run.md")] : [text, "text/plain"]));
        const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
        document.dispatchEvent(new Kind(kind, { dataTransfer: data, clipboardData: data }));
    }"""
    for kind, tps in (("drop", 12), ("paste", 13)):
        reader.page.keyboard.press("Escape")
        reader.page.evaluate(script, [kind, log({"tg128": tps}, **MID)])
        expect(ladder).to_contain_text(f"{tps}.0")


def test_it_is_ranked_among_every_machine(reader, repository):
    reader.open(repository("bonsai-community"), "")
    reader.paste(log({"tg128": 64.96}, model="qwen35 27B Q2_0", size="6.66 GiB", params="26.90 B"))
    assert reader.text("#yours .figure") == "0.5× the best here"
    assert reader.page.get_attribute("#yours .is-yours", "value") == "4"


def banner(card, count):
    devices = (f"  Device {n}: {RTX} {card}, compute capability 8.6, VMM: yes\n" for n in range(count))
    return f"ggml_cuda_init: found {count} CUDA devices:\n{''.join(devices)}"


@pytest.mark.parametrize(
    ("card", "count", "settings", "lead"),
    [
        ("3080 Ti", 1, {}, f"1.1× the best here on {RTX} 3080 Ti with CUDA"),
        ("4090", 1, {}, f"0.91× the best here on {RTX} 4090 with CUDA"),
        ("4090", 8, {}, f"1.01× the best here on {RTX} 4090 (8 GPUs) with CUDA"),
        ("4090", 8, {"sm": "none"}, f"0.91× the best here on {RTX} 4090 with CUDA"),
        ("3080 Ti", 2, {}, "0.91× the best here"),
        ("3080", 1, {}, "0.91× the best here"),
    ],
)
def test_the_lead_is_the_same_card_and_number_of_gpus_where_the_site_has_them(
    reader, case, card, count, settings, lead
):
    reader.open(case("gpu-counts"), "")
    table = log({"tg128": 118.8}, model="llama 8B Q4_0", size="4.33 GiB", params="8.03 B", **settings)
    reader.paste(banner(card, count) + table)
    assert reader.text("#yours .figure") == lead


@pytest.fixture(scope="module")
def settings_site(build):
    """Each test of one model was run with other settings."""
    runs = {
        "tg1": {"ngl": 99, "mmap": 0, "build": 7000},
        "tg2": {"ngl": 99, "build": 7000},
        "tg3": {"ngl": -1, "build": 11500},
    }
    return build({"a.log": "".join(cuda_banner() + log({test: 50}, **given) for test, given in runs.items())})


@pytest.mark.parametrize(
    ("test", "given", "differing"),
    [
        ("tg1", {"ngl": -1, "mmap": 0, "build": 7000}, []),
        ("tg1", {"ngl": 20, "mmap": 0, "build": 7000}, ["n_gpu_layers"]),
        ("tg1", {"ngl": -1, "lm": "none", "fa": 0, "build": 10400}, []),
        ("tg1", {"ngl": 99, "build": 7000}, ["use_mmap"]),
        ("tg2", {"ngl": 99, "mmap": 1, "build": 7800}, []),
        ("tg2", {"ngl": 99, "lm": "none", "fa": 0, "build": 10400}, ["use_mmap"]),
        ("tg3", {"ngl": 99, "rpk": 1, "build": 11500}, []),
        ("tg3", {"ngl": 99, "rpk": 0, "build": 11500}, ["repack"]),
    ],
)
def test_settings_are_compared_by_what_they_mean(reader, settings_site, test, given, differing):
    reader.open(settings_site, "")
    reader.paste(cuda_banner() + log({test: 40}, **given))
    assert [item.get_attribute("title") for item in reader.page.locator("#yours .apart li").all()] == differing
    assert ("The logs show no setting that differs" in reader.text("#yours .apart")) == (not differing)


def test_a_typeset_dash_in_the_model_cell_makes_no_other_model(reader, build):
    reader.open(build({"a.log": log(model="llama 7B Q4_K - Medium")}), "")
    assert "It has the type and size of" in reader.paste(log(model="llama 7B Q4_K – Medium"))


@pytest.fixture(scope="module")
def computers(build):
    vulkan = "ggml_vulkan: 0 = AMD Radeon Graphics (RADV GFX1151) (radv) | uma: 1 | fp16: 1\n"
    return build(
        {
            "mac.log": "ggml_metal_device_init: GPU name:   Apple M4 Pro\n" + log({"tg128": 50}, backend="Metal"),
            "halo.log": vulkan.replace("Radeon Graphics", "Radeon 8060S") + log({"tg128": 40}, backend="Vulkan"),
            "cpu.jsonl": lines(record(8, model="llama 7B Q4_0", backends="CPU", gpu_info="", cpu_info="Example CPU 9")),
            "card.log": cuda_banner() + log({"tg128": 150}),
        }
    )


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (
            "ggml_metal_device_init: GPU name:   MTL0 (Apple M4 Pro)\n" + log({"tg128": 48}, backend="MTL,BLAS"),
            "Normal.",
        ),
        (
            "ggml_vulkan: 0 = AMD Radeon Graphics (RADV GFX1151) (radv) | uma: 1 | fp16: 1\n"
            + log({"tg128": 20}, backend="Vulkan"),
            "Slower.",
        ),
        (lines(record(12, backends="CPU", gpu_info="", cpu_info="Example CPU 9")), "Faster."),
        (log({"tg128": 8}, backend="CPU"), "Cannot tell. Your output does not name its CPU."),
        (
            cuda_banner() + log({"tg128": 75}, backend="Vulkan"),
            "Cannot tell. This site has your hardware, but no backend",
        ),
        (cuda_banner("NVIDIA L4") + log({"tg128": 75}), "Cannot tell. This site has no such test on NVIDIA L4."),
    ],
)
def test_it_is_judged_only_against_the_same_hardware_and_backend(reader, computers, text, answer):
    reader.open(computers, "")
    reader.paste(text)
    assert reader.text("#yours .answer").startswith(answer)


def test_it_says_why_a_model_of_the_same_name_does_not_match(reader, small):
    reader.open(small)
    assert "mid-Q8_0 has the same name, but is another file: 7 billion parameters against your 6.74 billion, 7 GiB" in (
        reader.paste(lines(record(25, model="mid-Q8_0")))
    )


def test_a_ratio_to_a_run_with_your_settings_says_so_and_points_to_the_faster_one(reader, build):
    runs = cuda_banner() + log({"tg128": 15}, ngl=10) + cuda_banner() + log({"tg128": 185}, ngl=99)
    reader.open(build({"a.log": runs}))
    reader.paste(cuda_banner() + log({"tg128": 15}, ngl=10))
    assert reader.text("#yours .answer").endswith("With other settings, it reached 185 t/s.")
    assert reader.text("#yours .figure") == f"1.0× the best here on {RTX} 3090 with CUDA and your settings"
    assert reader.texts("#yours .apart li") == ["GPU layers: yours 10, that run's all"]


def test_a_run_that_crashed_is_told_so(reader, small):
    reader.open(small)
    reader.paste(log({"pp512": 1500}, build=None, **MID) + "CUDA error: out of memory\nAborted (core dumped)\n")
    assert reader.text("#yours .callout.failed code") == "CUDA error: out of memory"
    assert "did not finish" not in reader.paste(log({"pp512": 1500}, **MID) + "then I got an error: what is it?\n")
