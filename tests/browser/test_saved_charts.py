"""A saved chart is read far from the page, so these tests read the text that is painted on it."""

import struct

import pytest

from tests.support import lines, log, record

_NOTE_PAINTED_TEXT = """
window.painted = [];
const paint = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
  window.painted.push([text, x + this.measureText(text).width]);
  paint.call(this, text, x, y);
};
"""


@pytest.fixture
def save(reader):
    """Save the first chart of a view, and return its file's name, its lines of text and its size."""
    reader.page.add_init_script(_NOTE_PAINTED_TEXT)

    def save_chart(site, fragment):
        reader.open(site, f"view=charts&{fragment}")
        with reader.page.expect_download() as download:
            reader.page.locator(".chart button").first.click()
        painted = reader.page.evaluate("() => window.painted")
        assert max(right for _, right in painted) <= 960 - 24
        size = struct.unpack(">II", download.value.path().read_bytes()[16:24])
        return download.value.suggested_filename, [text for text, _ in painted], size

    return save_chart


def test_it_names_the_test_hardware_build_date_and_address(save, build):
    runs = [record(50 - n, n_depth=1024 * n) for n in range(2)]
    other = record(model="wren-Q4_0", build_commit="def8000", build_number=8000)
    config = 'title = "A <b>"\nurl = "https://example.org/bench"'
    _, texts, _ = save(build({"run.jsonl": lines(*runs, other), "sitegen.toml": config}), "chart=depth")
    assert texts == [
        *("heron-7B-Q4_0", "tg128", "CUDA", "RTX 3090"),
        *("llama.cpp build 7000 (abc7000) · Captured 1 Jan 2026", "A <b> · example.org/bench"),
    ]


def test_it_keeps_a_doubt_and_has_no_address_of_a_file(save, build):
    files = {"m__cuda.log": log({"tg128": 86}) + log({"tg128": 8}), "m__vulkan.log": log({"tg128": 5})}
    _, texts, _ = save(build(files), "chart=backends")
    assert "! cuda, tg128: its runs range from 8.00 to 86.0" in texts
    assert texts[-1] == "llama.cpp benchmarks"


def test_it_holds_no_instruction_for_the_page(save, reader, build):
    runs = [log({"tg128": 50 + threads, "tg128 @ d512": 40}, threads=threads) for threads in range(1, 9)]
    _, texts, _ = save(build({"m.md": "\n".join(runs)}), "chart=depth")
    assert "Filter to see the rest" in reader.text("figcaption")
    assert texts[1].endswith("6 of 8 lines")


def test_a_long_caption_wraps_between_words_and_is_the_same_on_a_phone(save, reader, r9700):
    fragment = "chart=depth&kind=pp&q=Devstral"
    saved = save(r9700, fragment)
    assert "at 16,384 on rocm-7-nightly-rocwmma and rocm-7-nightly-rocwmma-hblt0" in " ".join(saved[1])
    assert "4 of 18 backends" in " ".join(saved[1])
    reader.page.set_viewport_size({"width": 390, "height": 844})
    assert save(r9700, fragment) == saved


def test_file_names_differ_by_machine_and_repeat_no_word(save, build):
    sizes = {"a": "1.00 GiB", "b": "2.00 GiB"}
    files = {f"{box}/{model}__cuda.log": log(size=sizes[model]) for box in ("desk", "laptop") for model in sizes}
    site = build({**files, "sitegen.toml": '[[source]]\npattern = "{machine}/{model}__{backend}.log"'})
    for machine in ("desk", "laptop"):
        name, texts, _ = save(site, f"chart=size&machine={machine}")
        assert (name, machine in texts) == (f"Generation-speed-against-model-size-tg128-depth-0-{machine}.png", True)


def test_it_names_another_tool_and_its_concurrency(save, demo):
    name, texts, _ = save(demo, "tool=batched-bench&chart=concurrency")
    assert (texts[1].endswith("Measured with batched-bench"), "batched-bench" in name) == (True, True)
    assert not any("differ" in text for text in texts)
    name, texts, _ = save(demo, "tool=batched-bench&concurrency=4&chart=depth")
    assert ("4 at once" in texts[1], "4-at-once" in name) == (True, True)
