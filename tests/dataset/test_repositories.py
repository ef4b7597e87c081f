"""Whole repositories with no configuration, against answers that were worked out without this program."""

import json
import shutil
import tomllib
from collections import Counter
from functools import cache

import pytest

from tests.support import dataset, exported, shared, sitegen

NAMES = ("strix-halo-testing", "strix-halo-llamacpp", "bonsai-community")


@cache
def document(name):
    return exported(shared(f"repositories/{name}"))


def results(name, **wanted):
    return [result for result in document(name)["results"] if wanted.items() <= result.items()]


def distinct(found, key):
    return {result[key] for result in found}


def summary(name, *options):
    return json.loads(sitegen("summary", shared(f"repositories/{name}"), "--format=json", *options).stdout)


@pytest.mark.parametrize("name", NAMES)
def test_no_run_failed(name):
    assert document(name)["failures"] == []


def test_wrapped_and_bare_records_count_once_in_two_experiments_on_two_machines():
    found = results("strix-halo-testing")
    assert Counter(result["experiment"] for result in found) == {"llm-bench": 5579, "llama-cpp-fix-wmma": 105}
    main = [result for result in found if result["experiment"] == "llm-bench"]
    assert (len(distinct(main, "model")), len(distinct(main, "machine")), len(distinct(found, "machine"))) == (15, 2, 2)
    wrapped = [result for result in main if result["variant"]]
    assert len(wrapped) == 5285
    assert all({"avg_power_w", "vram_peak_mib", "max_temp_c"} <= result["measurements"].keys() for result in wrapped)
    assert {result["settings"]["hipblaslt"] for result in wrapped} == {"", 1}
    reasons = [entry["reason"] for entry in document("strix-halo-testing")["skipped"] if "wrapper" in entry["reason"]]
    assert sum(int(reason.split()[0]) for reason in reasons) == 1639


def test_a_driver_is_not_lent_to_runs_that_name_their_device():
    assert distinct(results("strix-halo-testing", variant="llama.cpp-vulkan_amdvlk"), "backend") == {"Vulkan"}


def test_variants_in_file_names():
    variants = distinct(results("strix-halo-testing", experiment="llama-cpp-fix-wmma"), "variant")
    assert variants >= {"default-hip", "default-rocwmma", "lhl-tune-tile", "lhl-tune", "lhl-tune-decode"}


def test_the_best_speed_of_each_model():
    entries = summary("strix-halo-testing")
    assert len({(entry["model"], entry["machine"]) for entry in entries}) == 20
    found = {(e["model"], e["test"]): (round(e["tps"], 2), e["variant"], e["settings"]) for e in entries}
    for model, test, tps, variant, settings in [
        ("gemma-3-27b-it-UD-Q4_K_XL", "pp512", 302.24, "hip", {"hipblaslt": 1}),
        ("gemma-3-27b-it-UD-Q4_K_XL", "tg128", 12.08, "vulkan", {}),
        ("Qwen3-32B-Q8_0", "pp512", 226.14, "rocwmma", {"hipblaslt": 1}),
        ("Qwen3-32B-Q8_0", "tg128", 6.44, "vulkan", {}),
        ("llama-2-7b.Q4_0", "pp512", 1294.08, "vulkan_amdvlk", {"flash_attn": 1}),
        ("llama-2-7b.Q4_0", "tg128", 52.03, "vulkan_radv", {}),
        ("dots.llm1.inst-UD-Q4_K_XL", "pp512", 182.03, "vulkan", {"flash_attn": 1}),
        ("dots.llm1.inst-UD-Q4_K_XL", "tg128", 22.30, "vulkan", {}),
    ]:
        assert found[model, test][:2] == (tps, f"llama.cpp-{variant}")
        assert found[model, test][2].items() >= settings.items()


def test_a_developers_runs_have_one_machine_and_one_name_for_each_model_and_backend():
    found = results("strix-halo-llamacpp")
    assert (len(found), distinct(found, "machine"), distinct(found, "backend")) == (
        907,
        {None},
        {"Vulkan_radv", "ROCm"},
    )
    coder = results("strix-halo-llamacpp", model_type="qwen3moe 30B.A3B Q6_K")
    assert distinct(coder, "model") == {"Qwen3-Coder-30B-A3B-Instruct-UD-Q6_K_XL"}
    assert all(("model" in result["inferred"]) == (result["format"] == "markdown") for result in coder)
    assert not any(result["devices"] for result in found if result["format"] == "markdown")


@pytest.mark.parametrize(
    ("experiment", "variants"),
    [
        ("glance-20260818", {"stock", "v064"}),
        ("glance-20260810", {"stock", "fixed"}),
        ("finalize", {"rowlists_on", "rowlists_off", None}),
    ],
)
def test_a_developers_variants(experiment, variants):
    assert distinct(results("strix-halo-llamacpp", experiment=experiment), "variant") == variants


def test_the_ratio_of_a_patch_to_stock_says_when_more_than_the_patch_differs():
    options = "--experiment=glance-20260818", "--model=coder"
    shallow, _ = summary("strix-halo-llamacpp", *options)
    prompt, reply = summary("strix-halo-llamacpp", *options, "--depth=65536")
    figures = [(round(e["baseline_tps"], 2), round(e["tps"], 2), e["differs"]) for e in (shallow, prompt, reply)]
    assert figures == [(1161.34, 1242.38, []), (71.96, 234.48, []), (22.82, 32.07, ["type_k", "type_v"])]
    assert (round(prompt["ratio"], 2), prompt["variant"]) == (3.26, "v064")


def test_each_report_is_a_machine_and_none_is_a_campaign():
    found = results("bonsai-community")
    assert (len(found), len(distinct(found, "model")), distinct(found, "campaign")) == (120, 13, {None})
    assert len({(result["file"], result["machine"]) for result in found}) == len(distinct(found, "machine")) == 19
    assert len({result["file"] for result in found if result["devices"]}) == 2


def test_the_scoreboard_of_the_reports():
    entries = [entry for entry in summary("bonsai-community", "--by=machine") if entry["test"] == "tg128"]
    expected = {
        "RTX PRO 6000": 129.92,
        "L40S": 70.11,
        "RTX 4070 Ti SUPER": 69.59,
        "RTX 3080 Ti": 62.98,
        "RTX A5000": 48.20,
        "RTX 5060 Ti": 44.44,
        "M5 Pro": 26.53,
        "GTX 1080 Ti": 20.54,
        "M4 Pro": 19.01,
        "M3 Pro": 12.61,
    }
    assert [entry["tps"] for entry in entries] == list(expected.values())
    assert all(name in entry["machine"] for name, entry in zip(expected, entries, strict=True))
    small = results("bonsai-community", size_gib=1.07, test="tg128")
    fastest = max(small, key=lambda result: result["tps"])
    assert (len(distinct(small, "model")), fastest["tps"], "RTX 3080" in fastest["machine"]) == (1, 197.38, True)


@pytest.mark.parametrize("name", NAMES)
def test_the_lines_that_check_prints_state_its_guesses_and_change_nothing_else(name, tmp_path):
    copy = shutil.copytree(shared(f"repositories/{name}"), tmp_path / name)
    copy.chmod(0o755)
    account = "# Grouped as" + sitegen("check", copy).stdout.partition("# Grouped as")[2]
    (copy / "sitegen.toml").write_text(account, "utf-8")
    before, after = document(name)["results"], exported(copy)["results"]
    assert [result | {"inferred": []} for result in after] == [result | {"inferred": []} for result in before]
    for label, names in tomllib.loads(account)["rename"].items():
        assert not any(label in result["inferred"] for result in after if label != "model" and result[label] in names)
    assert sum(len(result["inferred"]) for result in after) < sum(len(result["inferred"]) for result in before)


@pytest.mark.parametrize("name", NAMES)
def test_an_export_opens_as_it_was_stored(name, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(document(name)), "utf-8")
    assert exported(tmp_path / "results.json") == document(name)
    stored, read = dataset(tmp_path / "results.json"), dataset(shared(f"repositories/{name}"))
    assert [m.current.rows.keys() for m in stored.machines] == [m.current.rows.keys() for m in read.machines]
