import json
import re

import pytest
from playwright.sync_api import expect

from tests.support import DEMO, FIXTURES, log


def plans(reader):
    return [(row[0].split("-")[0], *row[1:4]) for row in reader.rows()]


def test_the_best_backend_depends_on_the_request(reader, small):
    # A token takes twice as long at depth 4096, so 2048 of them take 1.25 times what they would at depth 0.
    reader.open(small, "view=planner&prompt=2048&reply=2048")
    assert plans(reader)[:2] == [("tiny", "18.2 s", "0.32 s", "cuda-fast"), ("mid", "74.2 s", "2.56 s", "cuda")]
    reader.dialog("tbody tr:nth-child(2) td:last-child button")
    assert reader.texts(".rates") == [
        "pp512 1,000 t/s at depth 0, 500 t/s at depth 4,096",
        "tg128 50.0 t/s at depth 0, 25.0 t/s at depth 4,096",
    ]
    reader.page.keyboard.press("Escape")
    reader.fill("#option-reply", "0")
    assert plans(reader)[1] == ("mid", "1.28 s", "1.28 s", "vulkan")


def test_past_the_deepest_measurement_a_time_is_about_and_the_depth_filter_adds_nothing(reader, small):
    # A token takes 0.5 ms at depth 0, and 0.5 ms more for each 4,096 tokens.
    reader.open(small, "view=planner&depth=4096&prompt=8k&reply=0")
    assert plans(reader)[1] == ("mid", "about 8.19 s", "about 8.19 s", "vulkan")
    assert "with 8,192 tokens" in reader.text(".board-title") and not reader.page.is_visible("#context-field")
    reader.click("#toolbar .segments button:text('A code base')")
    assert (reader.state()["prompt"], plans(reader)[1][1]) == ("60000", "at least 2.3 min")
    assert plans(reader)[2][1] == "at least 23.0 min"


def test_with_no_memory_it_plans_for_the_sites_machine(reader, r9700):
    reader.open(r9700, "view=planner&prompt=30,000&reply=1000")
    assert reader.text(".advice").startswith("What fits, and the times, are for Radeon AI PRO R9700.")
    assert len(reader.rows("[data-answer=fits]")) == 15


def test_a_model_that_was_measured_only_at_depth_0_does_not_look_quickest(reader, build):
    deep = log({"pp512": 900, "tg128": 40, "pp512 @ d4096": 800, "tg128 @ d4096": 30})
    reader.open(build({"quick__x.log": log(), "deep__x.log": deep}), "view=planner&memory-gib=8")
    assert [plan[0][:4] for plan in plans(reader)] == ["deep", "quic"]


def test_with_one_measured_depth_every_time_is_a_lower_bound(reader, build):
    reader.open(build({"a__x.log": log()}), "view=planner")
    assert plans(reader)[0][1:3] == ("at least 12.0 s", "at least 2.00 s")


@pytest.mark.parametrize(
    ("fragment", "reason"),
    [
        ("prompt=-5", "“Prompt tokens” must be a number, 0 or more."),
        ("reply=many", "“Reply tokens” must be a number, 0 or more."),
        ("prompt=0&reply=0", "Ask for at least one token"),
        ("q=absent", "Try fewer search words"),
    ],
)
def test_an_empty_list_gives_its_reason(reader, small, fragment, reason):
    reader.open(small, f"view=planner&{fragment}")
    assert reason in reader.text("#tables")
    assert "measured" not in reader.text("#tables")


def test_a_model_has_one_line_over_all_experiments(reader, repository):
    reader.open(repository("bc250-lab"), "view=planner&q=qwen2+1.5B")
    assert [row[3] for row in reader.rows()] == ["Vulkan_radv"]
    assert reader.texts(".lead.warning") == []


def test_the_quiet_line_says_where_the_compared_runs_differ(reader, build):
    reader.open(build({"a__x.log": log(n_ubatch=512), "a__y.log": log(n_ubatch=2048)}), "view=planner")
    assert "differ in micro-batch (512 or 2048)" in reader.text(".caveats")


def test_a_doubtful_rate_keeps_its_mark(reader, case):
    reader.open(case("disagreeing-repeats"), "view=planner")
    assert "(! its runs range from" in reader.csv()
    reader.dialog("tbody td:last-child button")
    assert reader.texts(".rates .doubt")


def test_the_size_limit_leaves_out_larger_models(reader, small):
    reader.open(small, "view=planner&max-gib=7")
    assert [plan[0] for plan in plans(reader)] == ["tiny", "mid"]
    reader.fill("#option-max-gib", "0.01")
    assert "Raise the size limit" in reader.text("#tables")


def test_typing_keeps_its_place_and_back_restores_the_field(reader, small):
    reader.open(small, "view=planner&reply=0")
    field = reader.page.locator("#option-prompt")
    field.select_text()
    field.press_sequentially("4096")
    assert plans(reader)[0] == ("tiny", "0.77 s", "0.77 s", "cuda-fast")
    reader.back()
    expect(field).to_have_value("2000")


def test_a_model_without_an_estimate_is_named_with_the_reason(reader, small, build):
    reader.open(small, "view=planner&hide=cuda&hide=cuda-fast")
    assert "It ran out of memory at depth 0" in reader.rows("[data-answer=over]")[0][4]
    reader.open(build({"a__x.log": log(), "b__x.log": "CUDA error: an illegal instruction\n"}), "view=planner")
    assert reader.text(".lead.warning").endswith("as runs that this request needs failed: b.")
    reader.open(build({"a__x.log": log(), "b__x.log": log({"pp512": 9}) + log({"pp512": 8})}), "view=planner")
    assert reader.text(".lead.warning").startswith("No estimate for 1 model, for lack of a prompt or generation speed")


@pytest.fixture(scope="module")
def h100(build):
    return build(DEMO / "h100/run")


def answers(reader):
    """The answer, setup and memory of each model."""
    return {
        re.match(r".*?Q\d_0", row[0])[0]: (answer, *row[3:5])
        for answer in ("fits", "should", "over")
        for row in reader.rows(f"[data-answer={answer}]")
    }


def test_a_small_card_fits_a_long_request_only_with_the_smaller_cache(reader, h100):
    reader.open(h100, "view=planner&prompt=60000&reply=1000")
    reader.fill("#option-memory-gib", "12")
    assert reader.state()["memory-gib"] == "12"
    fits, *over = answers(reader).items()
    assert fits == (
        "llama-8B-synth-Q4_0",
        ("fits", "cuda (q8-cache)", "9.0 GiB Only with the q8_0 cache: f16 needs 12.5 GiB"),
    )
    assert over[0][0] == "llama-8B-synth-Q8_0" and over[0][1][2].startswith("Needs 16.")
    assert over[1][0] == "llama-13B-synth-Q8_0" and over[1][1][2].startswith("The weights alone are 12.7 GiB")


def test_a_larger_card_takes_the_quicker_cache(reader, h100):
    reader.open(h100, "view=planner&prompt=60000&reply=1000&memory-gib=24")
    found = answers(reader)
    assert found["llama-8B-synth-Q4_0"] == ("fits", "cuda", "12.5 GiB")
    assert found["llama-13B-synth-Q8_0"][2].startswith("Needs 39.5 GiB That is with the smaller q8_0 cache")
    assert "llama-server -m llama-8B-synth-Q4_0.gguf -c 61184 -np 1" in reader.dialog("tbody td:last-child button")


def test_a_request_longer_than_the_trained_context_says_so(reader, h100):
    reader.open(h100, "view=planner&q=8B+Q4_0&prompt=131072&reply=1")
    assert "The model was trained for only 131,072 tokens" in reader.text("#tables")


def test_without_verbose_logs_only_the_weights_are_said_to_fit(reader, small):
    reader.open(small, "view=planner&memory-gib=32")
    assert reader.text("#tables").count("Only the weights are known") == 1
    assert [len(reader.rows(f"[data-answer={answer}]")) for answer in ("fits", "weights", "over")] == [0, 2, 1]
    assert "Weights 7.0 GiB, 24.3 GiB left for the context" in reader.text("#tables")


def test_a_failure_says_what_it_needed_and_a_model_shows_memory_against_context(reader, h100):
    reader.open(h100, "view=failures")
    assert "It needed 102,800 MiB for the cache." in reader.text("#tables")
    reader.page.goto((h100 / "models/llama-8b-synth.html").as_uri())
    assert any("12.3 GiB" in row[2] and "65,536" in row[2] for row in reader.rows("#memory"))


@pytest.mark.parametrize("deepest", [65536, 16384])
def test_it_agrees_with_a_real_server(reader, build, deepest):
    """The need is never under the server's peak, and at most 1 GiB over it."""
    paths = [*(DEMO / "h100/serve").iterdir(), *(FIXTURES / "h100-serve").glob("llama*")]
    kept = (path for path in paths if ".sweep." not in path.name and (deepest == 65536 or "d65536" not in path.name))
    site = build({path.name: path.read_bytes() for path in kept})
    reader.open(site, "view=planner")
    for served in json.loads((FIXTURES / "h100-serve/served.json").read_text("utf-8")):
        options = served["options"]
        settings = f"set.n_ubatch={2048 if '-ub' in options else 512}&set.n_cpu_moe={24 if '-ncmoe' in options else 0}"
        request = f"view=planner&q={served['model']}&prompt={served['prompt']}&reply={served['reply']}&set.flash_attn=1"
        peak = served["peak_mib"] / 1024
        reader.follow(f"{request}&{settings}&memory-gib={peak}")
        assert len(reader.rows("[data-answer=over]")) == 1, served
        reader.follow(f"{request}&{settings}&memory-gib={peak + 1}")
        is_measured = served["context"] <= (16896 if options else deepest + 512)
        ((_, total, *_),) = reader.rows(f"[data-answer={'fits' if is_measured else 'should'}]")
        seconds = float(total.removeprefix("about ").removesuffix(" s"))
        if served["prompt"] >= 30000:
            assert 0.95 < seconds / (served["prompt_s"] + served["reply_s"]) < (1.05 if is_measured else 1.2), served


def test_weights_that_leave_no_room_to_run_do_not_fit(reader, build):
    reader.open(build({"heron__cuda.log": log(size="15.90 GiB")}), "view=planner&memory-gib=16")
    assert "The weights are 15.90 GiB, and llama.cpp itself takes about 0.75 GiB" in reader.text("[data-answer=over]")


def test_the_weights_of_a_model_that_was_partly_on_the_cpu_are_not_said_to_fit(reader, build):
    reader.open(build({"heron__cuda.log": log(size="39.59 GiB", ngl=40)}), "view=planner")
    assert [len(reader.rows(f"[data-answer={answer}]")) for answer in ("weights", "unknown")] == [0, 1]
