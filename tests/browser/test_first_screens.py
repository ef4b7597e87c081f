"""What the public repositories open on. The answers were worked out from their files and their owners' tables."""

import re

import pytest

from tests.support import REPOSITORIES


@pytest.mark.parametrize("name", REPOSITORIES)
def test_a_summary_starts_within_170_px(reader, repository, name):
    reader.open(repository(name), "view=summary")
    for _ in reader.tour("Summary"):
        assert reader.box("#verdict")["top"] <= 170
        assert reader.box("#filters")["height"] < 50  # one row
        assert not re.search(r"undefined|NaN|±", reader.page.inner_text("main"))


def test_a_patch_is_judged_only_on_runs_with_the_same_settings(reader, repository):
    """At this depth generation is 22.82 for both with an f16 cache, and 32.07 with a q8_0 cache that stock lacks."""
    site, place = repository("strix-halo-llamacpp"), "experiment=glance-20260818&depth=65536"
    reader.open(site)
    for view in ("compare&by=variant", "summary", "grid", "overview"):
        reader.follow(f"view={view}&{place}")
        prompts, generation = reader.verdict()
        assert re.match(r"v064 reads prompts .*3.26×", prompts), view
        assert generation.startswith("v064 is level with stock for generation"), view


def test_backends_meet_on_every_model_that_both_ran_in_any_folder(reader, repository):
    reader.open(repository("bc250-lab"), "")
    prompts, generation = reader.verdict()
    assert prompts == "Vulkan_radv reads prompts 2.07× as fast as ROCm (1.59× to 2.28× on 5 models)."
    assert generation.endswith("on 5 models, tg64).")
    assert not {"f", "c", "pp", "ab-native"} & set(re.findall(r"[\w-]+", reader.text("#verdict")))
    assert "1,844" in reader.texts("td[data-test=pp512] .speed strong")


def test_a_run_that_fell_to_the_cpu_is_in_no_sentence(reader, repository):
    reader.open(repository("strix-halo-testing"), "view=summary&q=dots")
    assert not [sentence for sentence in reader.verdict() if "CPU" in sentence]


def test_a_study_whose_generation_is_all_at_depth_opens_with_both_speeds(reader, repository):
    reader.open(repository("ornith-turbo"), "")
    assert [speed.split()[0] for speed in reader.speeds("[data-model]")] == ["1,386", "93.5"]


def test_generation_that_was_measured_only_at_depth_is_on_the_first_screen(reader, repository):
    reader.open(repository("dgx-spark-depths"), "")
    assert reader.verdict() == []
    assert "tg64 at depth 512" in reader.text(".board thead th:last-child")
    assert [reader.speeds(f"[data-model*='{size}']")[1] for size in ("30B", "32B")] == ["89.6", "10.4"]
    assert len(reader.texts(".speed")) == 2 * 7
    reader.visit("Grid")
    assert reader.cells(state="best") == reader.texts(".winner") == reader.verdict() == []


def test_a_study_of_quants_opens_on_its_models_which_unfold(reader, repository):
    reader.open(repository("pi-quants"), "")
    models = {"gemma3-270m", "gemma3-1b-instruct", "llama3.2-1b", "qwen2.5-0.5b-instruct", "qwen3-0.6b"}
    assert models <= set(reader.names("family"))  # the owner spells some of the five in several ways
    assert len(reader.names("family")) <= 10
    assert {"14.8", "87.8"} <= set(reader.texts("td[data-test=tg128] .speed strong"))
    count = int(re.search(r"(\d+) quants", reader.text("tr[data-family] .model-facts"))[1])
    reader.click(".family")
    assert len(reader.texts(".is-quant:not([data-machine])")) == count


def test_the_count_above_the_grid_follows_a_swept_setting(reader, repository):
    reader.open(repository("strix-halo-llamacpp"), "view=grid&set.type_k=q4_0&set.type_v=f16")
    assert "Nothing matches" in reader.text("#tables")
    assert reader.text("#stats-line").startswith("0 of ")
