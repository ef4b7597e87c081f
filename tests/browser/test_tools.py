"""The page shows one tool and one concurrency at a time."""

import json

import pytest

from tests.support import FIXTURES, shared

BATCHED = "tool=batched-bench"
MODEL = "[data-model='llama-8B-synth-Q4_0']"


def test_a_site_of_llama_bench_alone_has_no_switch(reader, small):
    reader.open(small, "view=summary")
    assert not {"filter-tool", "filter-concurrency"} & set(reader.offered())
    assert "Measured with" not in reader.text("#facts")


def test_the_switch_shows_one_tool_and_names_it(reader, demo):
    reader.open(demo, "view=summary")
    assert reader.text("#footer-tool") == "llama-bench" and "filter-concurrency" not in reader.offered()
    reader.choose("#filter-tool", "batched-bench")
    assert reader.state()["tool"] == reader.text("#footer-tool") == "batched-bench"
    assert "303" in reader.speeds(MODEL)[1]
    reader.choose("#filter-concurrency", "16")
    assert "2,035" in reader.speeds(MODEL)[1]
    assert "Measured with batched-bench, total of 16 at once" in reader.markdown()
    assert {(record["tool"], record["concurrency"]) for record in reader.records()} == {("batched-bench", "16")}
    reader.click("#reset-layout")
    assert reader.state()["concurrency"] == "16"


def test_the_chart_has_total_and_per_user_speed(reader, demo):
    reader.open(demo, f"view=charts&{BATCHED}&q=8B+Q4_0")
    total, each = reader.plot()
    assert (total["x"], total["y"][-1], round(each["y"][-1], 1)) == (["1", "2", "4", "8", "16"], 2035.27, 127.2)
    assert [record["concurrency"] for record in reader.records()] == total["x"]


def test_a_request_that_was_timed_keeps_its_own_speed(reader, build):
    reader.open(build(FIXTURES / "logs/tools/benchy/Q8_0-concurrency-prefix-caching.md.log"), "view=charts")
    total, each = reader.plot()
    assert (total["y"], each["y"]) == ([24.07, 10.64], [24.07, 8.44])


def test_plan_starts_from_the_prompt_that_the_tool_measured(reader, build):
    reader.open(build(shared("other-tools/public/benchy")), "view=planner&q=rtx5090+27B")
    assert reader.page.input_value("#option-prompt") == "2048"
    assert reader.rows()[0][1:3] == ["9.78 s", "0.57 s"]


def test_details_give_the_tools_own_label(reader, build):
    reader.open(build(FIXTURES / "logs/tools/benchy/Q8_0.md.log"))
    details = reader.details(test="pp192")
    assert "pp64 @ d128" in details and "ttft_ms" in details


def test_a_models_page_says_what_other_tools_measured(reader, demo):
    reader.page.goto((demo / "models/llama-8b-synth.html").as_uri())
    assert [(tool, generation.split()[0]) for tool, generation, _ in reader.rows("#other-tools") if "Q4_0" in tool] == [
        ("batched-bench Q4_0 · H100", "303"),
        ("batched-bench, total of 16 at once Q4_0 · H100", "2,035"),
    ]


@pytest.mark.parametrize("part", [BATCHED, f"{BATCHED}&concurrency=4", "tool=llama-benchy", "tool=none&concurrency=9"])
def test_every_view_draws(reader, build, part):
    reader.open(build(FIXTURES / "logs/tools"), part)
    views = [view for view in reader.tour() if not reader.texts("#tables [role=alert]")]
    assert {"summary", "grid", "charts"} <= set(views) and views == list(reader.tour())


def test_the_first_screen_gives_the_gain_of_speculative_decoding(reader, build):
    config = f"""[[source]]\npath = {json.dumps(str(shared("other-tools/public/mtp")))}\ntool = "llama-server"
        records = "results"\n[source.fields]\nmodel = "model"\nbackend = "toolbox"\nvariant = "mode"
        n_gen = "predicted_n"\ngen_tps = "predicted_per_second"\n"""
    reader.open(build({"sitegen.toml": config}), "")
    assert reader.verdict() == ["mtp-3 generates 1.75× as fast as baseline (1.27× to 2.1× on 2 models, tg192)."]
    assert reader.text("#footer-tool") == "llama-server"
