"""Whole repositories with no configuration, against answers that were worked out without this program."""

import json
from collections import Counter
from functools import cache
from itertools import groupby, pairwise

import pytest

from sitegen.compare.changes import compare_sheets
from sitegen.config import Config
from sitegen.dataset.cells import crowded_cells, is_range
from sitegen.export.writers import json_chunks
from sitegen.identity.models import family
from sitegen.identity.products import product_in
from sitegen.summary.request import Choice, choose_table, to_markdown
from tests.support import best_speeds, dataset, exported, shared, write

NAMES = (
    *("strix-halo-testing", "strix-halo-llamacpp", "bonsai-community", "bc250-lab", "pi-quants", "cloud-servers"),
    *("two-7900xtx", "sparse-v-notes", "dgx-spark-depths", "upstream-benches"),
)


@cache
def read(name):
    return dataset(shared(f"repositories/{name}"))


@cache
def document(name):
    return json.loads("".join(json_chunks(read(name).records)))


def results(name, **wanted):
    wanted = {"tool": "llama-bench"} | wanted
    return [result for result in document(name)["results"] if wanted.items() <= result.items()]


def distinct(found, key):
    return {result[key] for result in found}


def summary(name, **choice):
    return best_speeds(read(name), **choice)


def fastest(found):
    return max(found, key=lambda result: result["tps"])


@pytest.mark.parametrize("name", [name for name in NAMES if name != "bc250-lab"])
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
    lines = {(entry["model"], entry["machine"]) for entry in summary("strix-halo-testing", experiment="llm-bench")}
    assert len(lines) == 20
    entries = summary("strix-halo-testing")
    assert distinct(entries, "experiment") == {"llm-bench", "llama-cpp-fix-wmma"}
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


def test_cells_that_a_later_campaign_did_not_run_again_are_not_newly_failing():
    rounds = [pair for machine in read("strix-halo-testing").machines for pair in pairwise(machine.sheets)]
    statuses = {change.status for old, new in rounds for change in compare_sheets([old], [new])}
    assert "removed" in statuses and statuses.isdisjoint({"newly_failing", "fixed", "no_result"})


def test_a_developers_runs_have_one_machine_and_one_name_for_each_model_and_backend():
    found = results("strix-halo-llamacpp")
    assert (len(found), distinct(found, "machine"), distinct(found, "backend")) == (
        907,
        {None},
        {"Vulkan_radv", "ROCm"},
    )
    assert read("strix-halo-llamacpp").copies == 0
    assert not any(result["file"].startswith(("op-probes", "dflash2")) for result in found)
    coder = results("strix-halo-llamacpp", model_type="qwen3moe 30B.A3B Q6_K")
    assert distinct(coder, "model") == {"Qwen3-Coder-30B-A3B-Instruct-UD-Q6_K_XL"}
    assert all(("model" in result["inferred"]) == (result["format"] == "markdown") for result in coder)
    assert not any(result["devices"] for result in found if result["format"] == "markdown")


@pytest.mark.parametrize(
    ("experiment", "variants"),
    [
        ("glance-20260818", {"stock", "v064"}),
        ("glance-20260810", {"stock", "fixed"}),
        ("finalize", {None}),
    ],
)
def test_a_developers_variants(experiment, variants):
    assert distinct(results("strix-halo-llamacpp", experiment=experiment), "variant") == variants


def test_two_runs_that_differ_by_a_ninth_both_stay_in_sight():
    (machine,) = read("strix-halo-llamacpp").experiments["finalize"]
    ranges = [
        [(result.origin.file, result.tps) for result in cell]
        for cell in crowded_cells(machine.current.rows)
        if is_range(cell)
    ]
    assert ranges == [[("finalize/rowlists_off.md", 1001.63), ("finalize/rowlists_on.md", 1113.39)]]


def test_a_rename_states_variants_that_the_gate_refused(tmp_path):
    write(tmp_path, {"sitegen.toml": '[rename.variant]\nbase = "base"\ncontig = "contig"'})
    found = exported(shared("repositories/strix-halo-llamacpp"), config=tmp_path / "sitegen.toml")["results"]
    for word in ("base", "contig"):
        named = [result for result in found if result["file"].startswith(f"{word}_")]
        assert distinct(named, "variant") == {word} and not any("variant" in result["inferred"] for result in named)
        assert distinct(results("strix-halo-llamacpp", file=named[0]["file"]), "variant") == {None}


def test_the_ratio_of_a_patch_to_stock_says_when_more_than_the_patch_differs():
    options = {"experiment": "glance-20260818", "model": "coder"}
    shallow, _ = summary("strix-halo-llamacpp", **options)
    prompt, reply = summary("strix-halo-llamacpp", **options, depth=65536)
    figures = [(round(e["baseline_tps"], 2), round(e["tps"], 2), e["differs"]) for e in (shallow, prompt, reply)]
    assert figures == [(1161.34, 1242.38, []), (71.96, 234.48, []), (22.82, 32.07, ["type_k", "type_v"])]
    assert (round(prompt["ratio"], 2), prompt["variant"]) == (3.26, "v064")
    assert round(reply["like_for_like"], 2) == 1


def test_each_report_is_on_the_hardware_that_it_names_and_none_is_a_campaign():
    found = results("bonsai-community")
    assert (len(found), len(distinct(found, "model")), distinct(found, "campaign")) == (120, 13, {None})
    machines = {(result["file"], result["machine"]) for result in found}
    assert (len(machines), len(dict(machines)), distinct(found, "variant")) == (19, 19, {None})
    assert all(product_in(machine) in file.replace("-", "") for file, machine in machines)
    assert len({result["file"] for result in found if result["devices"]}) == 2


def test_the_scoreboard_of_the_reports():
    entries = [entry for entry in summary("bonsai-community", by="machine") if entry["test"] == "tg128"]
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
    best = fastest(small)
    assert (len(distinct(small, "model")), best["tps"], best["machine"]) == (1, 197.38, "RTX 3080")


def test_a_lab_notebook_compares_two_backends_and_has_no_variants():
    found = results("bc250-lab")
    assert (distinct(found, "machine"), distinct(found, "variant"), len(distinct(found, "model"))) == (
        {None},
        {None},
        5,
    )
    for model in distinct(found, "model"):
        prompt, reply = (
            [
                fastest(results("bc250-lab", model=model, test=test, depth=0, backend=name))["tps"]
                for name in ("Vulkan_radv", "ROCm")
            ]
            for test in ("pp512", "tg64")
        )
        assert 1.55 < prompt[0] / prompt[1] < 2.35
        assert reply == [39.14, 39.20] if model.startswith("qwen3 8B") else reply[0] > reply[1]
    best, _ = summary("bc250-lab", model="qwen2 1.5B")
    assert (best["tps"], best["file"]) == (1844.23, "bench-2026-08/sup_vk_q15_all.log")


def test_gpu_faults_are_no_cut_off_runs_and_digests_and_other_programs_did_not_fail():
    folder, failures = shared("repositories/bc250-lab"), document("bc250-lab")["failures"]
    faults = [
        failure for failure in failures if b"MEMORY_APERTURE_VIOLATION" in (folder / failure["file"]).read_bytes()
    ]
    assert [failure["kind"] for failure in faults] == ["hang"] * 12
    assert not any("ppl" in file or file.endswith("/hot.log") for file in distinct(failures, "file"))


def test_counted_files_are_repeats():
    cells = [cell for sheet in read("bc250-lab").sheets for cell in crowded_cells(sheet.rows)]
    files = {f"depth8192-comparison-2026-08-18/p1_q14_{number}.log" for number in range(1, 11)}
    assert any(files <= {result.origin.file for result in cell} for cell in cells)


def test_a_raspberry_pi_is_not_the_laptop():
    found = results("pi-quants")
    assert Counter(result["machine"] for result in found) == {"Unnamed CPU": 483, "Intel(R) Core(TM) Ultra 7 155H": 24}
    replies = [entry for entry in summary("pi-quants") if entry["test"] == "tg128"]
    bests = {entry["machine"]: round(entry["tps"], 2) for entry in sorted(replies, key=lambda entry: entry["tps"])}
    assert (sorted(bests.values()), distinct(found, "variant")) == ([14.79, 87.79], {None})


def test_the_quants_of_five_models_stand_together():
    rows = choose_table(read("pi-quants"), Choice(), Config()).rows
    models = [next(iter(row.bests.values())).result.model for row in rows]
    assert len(list(groupby(model.params_b for model in models))) == 5
    assert len(list(groupby(map(family, models)))) == len(set(map(family, models)))


def test_each_server_is_a_machine_though_several_share_a_cpu():
    found = results("cloud-servers")
    assert (len(found), len(distinct(found, "machine"))) == (804, 29)
    assert all(result["file"].startswith(f"{result['machine']}/") for result in found)
    entries = summary("cloud-servers", by="machine", model="gemma-2b")
    replies, prompts = ([entry for entry in entries if entry["test"] == test] for test in ("tg128", "pp512"))
    assert (len(replies), replies[0]["machine"], round(replies[0]["tps"], 2)) == (28, "cpx62", 87.79)
    assert (fastest(prompts)["machine"], round(fastest(prompts)["tps"], 2)) == ("ccx63", 356.76)


def test_one_card_beats_two_and_tables_under_other_headings_are_no_repeats():
    found = results("two-7900xtx")
    assert (len(found), distinct(found, "machine")) == (66, {None})
    bests = [(entry["gpus"], entry["tps"]) for entry in summary("two-7900xtx")]
    assert bests == [(1, 3290.92), (1, 172.86), (2, 2546.13), (2, 129.80)]
    for cell in (cell for sheet in read("two-7900xtx").sheets for cell in crowded_cells(sheet.rows)):
        assert len({result.origin.heading for result in cell}) == 1
    variants = {result["tps"]: result["variant"] for result in found if result["file"].endswith("_133458.txt")}
    assert (variants[2428.89], variants[2093.68]) == ("GPU 0 ONLY", "DUAL GPU")


def test_the_best_speed_of_a_patch_study_is_the_run_with_the_patch():
    found = results("sparse-v-notes")
    assert (len(found), sorted(machine[:12] for machine in distinct(found, "machine"))) == (
        14,
        ["Apple M2 Pro", "Apple M5 Max"],
    )
    variants = {result["tps"]: result["variant"] for result in found}
    assert "WITH SPARSE V" in variants[84.69] and "WITHOUT SPARSE V" in variants[80.69]
    assert [entry["tps"] for entry in summary("sparse-v-notes", model="35B")] == [84.69]


def test_generation_that_was_measured_only_at_depth_is_in_the_summary():
    """The dense model's 10.7 is its tg256 and tg512. Of equally common sizes, a summary takes the smallest."""
    found = results("dgx-spark-depths")
    assert (len(found), len(distinct(found, "model"))) == (119, 7)
    text = to_markdown(choose_table(read("dgx-spark-depths"), Choice(), Config()))
    assert all(words in text for words in ("Prompt t/s (pp512)", "tg64 at depth 512", "| 89.6 |", "| 10.4 |"))
    dense = results("dgx-spark-depths", params_b=32.76, depth=512)
    assert {result["test"]: result["tps"] for result in dense} == {"tg64": 10.43, "tg256": 10.75, "tg512": 10.72}


def test_two_reports_are_two_machines_named_as_their_owner_names_them():
    assert len(results("upstream-benches")) == 120
    assert [
        (entry["machine"], entry["test"], entry["tps"]) for entry in summary("upstream-benches", model="oss 20B")
    ] == [
        ("dgx-spark", "pp2048", 4505.82),
        ("dgx-spark", "tg32", 83.43),
        ("mac-m2-ultra", "pp2048", 2713.40),
        ("mac-m2-ultra", "tg32", 129.97),
    ]


@pytest.mark.parametrize("name", NAMES)
def test_an_export_opens_as_it_was_stored(name, tmp_path):
    (tmp_path / "results.json").write_text(json.dumps(document(name)), "utf-8")
    assert exported(tmp_path / "results.json") == document(name)
    stored = dataset(tmp_path / "results.json")
    assert [m.current.rows.keys() for m in stored.machines] == [m.current.rows.keys() for m in read(name).machines]
