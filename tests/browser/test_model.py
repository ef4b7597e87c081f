import shlex

import pytest
from playwright.sync_api import expect

from tests.support import lines, log, record


@pytest.mark.parametrize(
    "view", ["summary", "scoreboard", "grid", "overview", "compare&by=backend", "planner", "changes", "failures"]
)
def test_a_models_name_leads_to_its_page_from_every_view(reader, demo, view):
    reader.open(demo, f"view={view}{'&columns=machine' * (view == 'failures')}")
    model = reader.page.locator("a.model-name").first.get_attribute("title")
    reader.click("a.model-name")
    assert (reader.state()["view"], reader.state()["model"]) == ("model", model)
    reader.reload()
    assert reader.text(".board-title").startswith(model)


def test_it_ranks_the_columns_and_shows_depth_failures_and_quants(reader, r9700):
    reader.open(r9700, "view=model&model=gpt-oss-120b-mxfp4|dual")
    assert (len(reader.names("column")), reader.names("column")[0]) == (18, "rocm6_4_4-rocwmma (2 GPUs)")
    assert "vulkan_radv, pp2048 at depth 32,768" in reader.page.locator(".small-plot").first.get_attribute("aria-label")
    assert reader.page.locator(".cause .logs button").count() == 16
    reader.choose("#option-model", "Qwen3-Coder-30B-A3B-Instruct-BF16")
    assert [row[0].rpartition("Instruct-")[2] for row in reader.rows("[aria-label=Quants]")] == [
        "Q4_K_M",
        "UD-Q8_K_XL (2 GPUs)",
        "BF16 (2 GPUs)",
    ]
    expect(reader.page.locator("svg.history")).to_have_count(2)


def test_a_link_finds_the_machine_that_ran_the_model(reader, demo):
    reader.open(demo, "view=model&model=SmolLM2-135M-Instruct-Q8_0")
    assert sorted(reader.names("column")) == ["cpu", "openblas"]
    reader.follow("view=model&model=llama-1B-synth-Q4_0")
    reader.click("[aria-label=Machines] a")
    assert reader.state()["machine"] == "EPYC, 2 cores"
    reader.follow("view=model&model=nothing")
    assert "no model of that name" in reader.text("#tables")


def test_the_command_repeats_the_best_run_and_keeps_a_name_one_argument(reader, build):
    runs = [record(50 + fa, model="it's $(x)", flash_attn=fa, n_ubatch=512, type_k="q8_0", n_depth=64) for fa in (0, 1)]
    reader.open(build({"run.jsonl": lines(*runs)}), "view=model")
    reader.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reader.page.click(".command:has-text('llama-bench') button")
    reader.page.wait_for_selector("#toast span")
    copied = reader.page.evaluate("() => navigator.clipboard.readText()")
    assert copied == reader.texts(".command code")[-1]
    assert shlex.split(copied) == [
        "llama-bench",
        "-m",
        "it's $(x).gguf",
        *["-p", "0", "-n", "128", "-d", "64", "-ctk", "q8_0", "-fa", "1"],
    ]


def test_a_run_of_the_fork_is_repeated_without_a_depth_option(reader, build):
    reader.open(build({"a__cuda.log": log({"tg128@pp4096": 20}, build=3900, rtr=1)}), "view=model")
    (command,) = reader.texts(".command code")
    assert "-gp 4096,128" in command and " -d " not in command


def test_what_a_command_cannot_set_is_said_beside_it(reader, repository):
    reader.open(repository("strix-halo-testing"), "view=model&model=gemma-3-27b-it-UD-Q4_K_XL")
    assert any("hipblaslt 1" in text for text in reader.texts(".command-block .warning"))
