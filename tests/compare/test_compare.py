import json

import pytest

from sitegen.compare.report import compare_datasets, to_json, to_markdown
from sitegen.errors import SitegenError
from sitegen.pipeline import read_dataset
from sitegen.sources.project import Request, open_project
from tests.support import cuda_banner, dataset, exported, log, r9700_logs, sitegen, write

OOM = cuda_banner() + "CUDA error: out of memory\n"


def compare(tmp_path, old, new, threshold=5):
    before = dataset(write(tmp_path / "old", old))
    after = read_dataset(open_project(Request([write(tmp_path / "new", new)])), other=before)
    return compare_datasets(before, after, threshold)


def counts(comparison):
    return {status: count for status, count in comparison.summary.items() if count}


@pytest.mark.parametrize(
    ("old", "new", "status", "caveat"),
    [
        ((100, 1), (110, 1), "faster", None),
        ((100, 1), (90, 1), "slower", None),
        ((100, 0.1), (105, 0.1), "unchanged", None),
        ((100, 5), (90, 5), "unchanged", "within noise"),
        ((100, 0), (90, 0), "slower", "spread unknown"),
        ((0, 0), (1, 0.1), "faster", None),
    ],
)
def test_a_change_must_beat_the_threshold_and_the_spread(tmp_path, old, new, status, caveat):
    comparison = compare(tmp_path, {"m__a.log": log({"tg8": old})}, {"m__a.log": log({"tg8": new})})
    (cell,) = json.loads(to_json(comparison))["cells"]
    assert (cell["status"], cell["caveat"]) == (status, caveat)


def test_counts_failing_fixed_added_and_removed_cells(tmp_path):
    old = {"same__a.log": log(), "breaks__a.log": log(), "heals__a.log": OOM, "goes__a.log": log(), "bad__a.log": OOM}
    new = {"same__a.log": log(), "breaks__a.log": OOM, "heals__a.log": log(), "comes__a.log": log(), "bad__a.log": OOM}
    statuses = ("unchanged", "newly_failing", "fixed", "added", "removed", "no_result")
    assert counts(compare(tmp_path, old, new)) == dict.fromkeys(statuses, 2)


@pytest.mark.parametrize("name", ["m__a.log", "run.log"])
def test_a_side_that_only_crashed_is_a_regression(tmp_path, name):
    comparison = compare(tmp_path, {name: log({"pp64": 1, "tg8": 1})}, {name: OOM})
    assert comparison.summary["newly_failing"] == 2


def test_a_run_that_was_cut_off_is_newly_failing(tmp_path):
    comparison = compare(tmp_path, {"m__a.log": log()}, {"m__a.log": log({"pp512": 1000}, build=None)})
    assert counts(comparison) == {"unchanged": 1, "newly_failing": 1}


def test_a_sweep_is_matched_setting_by_setting(tmp_path):
    new = log({"pp512": 500}, n_ubatch=64) + log({"pp512": 1000}, n_ubatch=512)
    assert counts(compare(tmp_path, {"m__a.log": log({"pp512": 1000})}, {"m__a.log": new})) == {
        "unchanged": 1,
        "added": 1,
    }


def test_differing_settings_are_noted(tmp_path):
    comparison = compare(tmp_path, {"m__a.log": log()}, {"m__a.log": log({"pp512": 2000}, n_ubatch=2048)})
    assert "| +100.0% | n_ubatch 512 (default) → 2048 |" in to_markdown(comparison)


def test_machine_names_are_ignored_when_each_side_has_one(tmp_path):
    sides = [{"m__a.log": log(), "sitegen.toml": f'[[source]]\nmachine = "{name}"'} for name in "AB"]
    assert counts(compare(tmp_path, *sides)) == {"unchanged": 2}


def test_each_side_stands_for_its_newest_campaign(tmp_path):
    old = {"1/m__a.log": log({"tg8": 10}, build=7000), "2/m__a.log": log({"tg8": 20}, build=7100)}
    assert counts(compare(tmp_path, old, {"m__a.log": log({"tg8": 20})})) == {"unchanged": 1}


def test_nothing_in_common_says_how_the_names_differ(tmp_path):
    with pytest.raises(SitegenError, match="backends: OLD has cuda; NEW has CUDA12"):
        compare(tmp_path, {"m__cuda.log": log()}, {"m__CUDA12.log": log()})


def test_the_command_gates_against_an_exported_baseline(tmp_path):
    write(tmp_path, {"old/m__a.log": log(), "new/m__a.log": log({"pp512": 900, "tg128": 50})})
    sitegen("export", "old", "-o", "results.json", cwd=tmp_path)
    assert sitegen("compare", "results.json", "new", cwd=tmp_path).returncode == 0
    gated = sitegen("compare", "results.json", "new", "--fail-on-regression", cwd=tmp_path)
    assert (gated.returncode, "0 faster, 1 slower, 1 unchanged" in gated.stdout) == (1, True)
    lenient = sitegen(
        "compare", "results.json", "new", "--fail-on-regression", "--threshold=15", "--format=json", cwd=tmp_path
    )
    assert (lenient.returncode, json.loads(lenient.stdout)["summary"]["unchanged"]) == (0, 2)


def test_the_two_r9700_campaigns():
    comparison = compare_datasets(dataset(r9700_logs("earlier")), dataset(r9700_logs()), 5)
    measured = {"faster": 288, "slower": 65, "unchanged": 611}
    assert counts(comparison) == measured | {"fixed": 280, "added": 292, "removed": 126, "no_result": 102}
    for change in comparison.changes:
        if change.status in ("fixed", "added", "removed"):
            other_side = r9700_logs("latest" if change.old else "earlier")
            assert (other_side / change.origin.file).exists() == (change.status == "fixed")
    worst = comparison.changes[0]
    assert (worst.row.model, worst.column.backend, worst.old.tps, worst.new.tps) == (
        "gpt-oss-120b-mxfp4",
        "vulkan_radv",
        24.3,
        8.91,
    )


def jsonl(*sizes, tps=10):
    shared = {"model_filename": "otter.gguf", "model_type": "llama 7B Q4_0", "backends": "CUDA", "avg_ts": tps}
    shared |= {"model_size": 3825065984, "model_n_params": 6738415616}
    return "".join(json.dumps(shared | {"n_prompt": size}) + "\n" for size in sizes)


@pytest.mark.parametrize(("left", "lost"), [(jsonl(64), 1), ("", 2), (jsonl(512), 1)])
def test_a_killed_run_that_left_no_error_is_no_failure_but_fails_the_gate(tmp_path, left, lost):
    old = {"run.jsonl": jsonl(64, 512), "m__a.log": log()}
    assert counts(compare(tmp_path, old, old | {"run.jsonl": left})) == {"unchanged": 4 - lost, "removed": lost}
    gate = "compare", "old", "new", "--fail-on-regression"
    assert sitegen(*gate, cwd=tmp_path).returncode == 1
    assert sitegen(*gate, "--allow-missing", cwd=tmp_path).returncode == 0


def test_an_empty_log_with_a_stated_name_is_newly_failing(tmp_path):
    old = {"m__a.log": log(), "n__a.log": log()}
    assert counts(compare(tmp_path, old, old | {"n__a.log": ""})) == {"unchanged": 2, "newly_failing": 2}


def test_a_failure_that_both_sides_have_is_not_blamed_for_a_removed_cell(tmp_path):
    assert counts(compare(tmp_path, {"run.log": log() + OOM}, {"run.log": log({"pp512": 1000}) + OOM}))["removed"] == 1


@pytest.mark.parametrize("new", [jsonl(512, tps=5), log({"pp512": 5}) + log({"tg8": 1}, size="3.00 GiB")])
def test_a_model_is_matched_by_its_type_and_size_under_another_name(tmp_path, new):
    assert compare(tmp_path, {"a.log": log({"pp512": 10})}, {"b.log": new}).summary["slower"] == 1


def test_a_rerun_on_another_build_still_matches(tmp_path):
    new = {
        "m__a.log": log({"tg8": 5}, build=7100) + log({"tg8": 5}, build=7101),
        "sitegen.toml": '[[source]]\ncampaign="N"',
    }
    assert counts(compare(tmp_path, {"m__a.log": log({"tg8": 10})}, new)) == {"slower": 1}


def test_different_hardware_is_noted(tmp_path):
    sides = [{"m__a.log": cuda_banner(name) + log()} for name in ("RTX 3090", "RTX 3060")]
    assert "hardware RTX 3090 → RTX 3060" in to_markdown(compare(tmp_path, *sides))


def test_repeats_of_one_time_go_by_source_here_as_in_the_grid(tmp_path):
    def run(tps, day):
        return json.dumps(json.loads(jsonl(512, tps=tps)) | {"test_time": f"2026-01-0{day}T00:00:00Z"}) + "\n"

    config = '[[source]]\npath = "1"\n[[source]]\npath = "2"'
    new = {"1/run.jsonl": run(101, 2), "2/run.jsonl": run(100, 1) + run(102, 2), "sitegen.toml": config}
    (change,) = compare(tmp_path, {"run.jsonl": run(100, 1)}, new).changes
    assert change.new.tps == 102


def test_models_that_share_only_a_name_are_not_compared(tmp_path):
    large = log({"pp512": 100, "tg128": 5}, model="llama 70B Q4_0", size="36.20 GiB", params="68.98 B")
    old, new = {"m__cuda.log": log(), "n__cuda.log": log()}, {"m__cuda.log": large, "n__cuda.log": log()}
    assert counts(compare(tmp_path, old, new)) == {"unchanged": 2, "added": 2, "removed": 2}


def test_a_size_that_is_rounded_otherwise_still_matches(tmp_path):
    old = {"a.log": log({"pp512": 10}, size="3.57 GiB")}
    assert counts(compare(tmp_path, old, {"b.jsonl": jsonl(512, tps=5)})) == {"slower": 1}


def test_the_grid_and_the_comparison_agree_that_a_shorter_run_is_not_cut_off(tmp_path):
    config = "".join(f'[[source]]\npath = "{name}"\ncampaign = "{name}"\n' for name in ("old", "new"))
    assert counts(compare(tmp_path, {"a.jsonl": jsonl(64, 512)}, {"a.jsonl": jsonl(64)})) == {
        "unchanged": 1,
        "removed": 1,
    }
    assert dataset(write(tmp_path, {"sitegen.toml": config})).sheets[-1].gaps == {}


def test_the_report_leads_with_the_typical_change(tmp_path):
    speeds = {"old": (100, 100, 100), "new": (90, 101, 130)}
    write(
        tmp_path,
        {f"{side}/m{n}__cuda.log": log({"tg128": tps}) for side in speeds for n, tps in enumerate(speeds[side])},
    )
    report = sitegen("compare", tmp_path / "old", tmp_path / "new").stdout
    assert report.index("| cuda | tg128 | +1.0% | 1 | 1 | 1 |") < report.index("### Slower")
    write(tmp_path, {"new/report.md": report})
    records = dataset(tmp_path / "new").records
    assert (len(records.results), records.warnings) == (3, ())


@pytest.mark.parametrize(
    "names",
    [
        ["dense/m__cuda.log", "dense/m__vulkan.log", "moe/n__cuda.log", "moe/n__vulkan.log"],
        ["desktop/m__cuda.log", "laptop/n__cuda.log"],
    ],
)
def test_a_baseline_from_before_labels_were_inferred_still_guards_every_cell(tmp_path, names):
    logs = write(tmp_path / "logs", {name: log({"tg128": 50 + at}) for at, name in enumerate(names)})
    data = exported(logs)
    for result in data["results"]:
        result["machine"] = None
        for field in ("experiment", "variant", "inferred", "measurements"):
            del result[field]
    write(tmp_path, {"old.json": json.dumps(data)})
    write(logs, {name: log({"tg128": 20 + at}) for at, name in enumerate(names[:-1])})
    done = sitegen("compare", tmp_path / "old.json", logs, "--format", "json")
    counts = {status: count for status, count in json.loads(done.stdout)["summary"].items() if count}
    assert counts == {"slower": len(names) - 1, "unchanged": 1}


def test_a_crash_loses_the_deeper_tests_of_its_log_too(tmp_path):
    old = {"m__a.log": log({"tg8": 5, "tg8 @ d4096": 4})}
    assert compare(tmp_path, old, {"m__a.log": OOM}).summary["newly_failing"] == 2


def test_a_failure_is_not_blamed_for_a_log_of_the_same_name_that_was_not_run_again(tmp_path):
    old = {"1/m__a.log": log({"tg8": 5}), "2/m__a.log": log({"tg8": 4}, n_ubatch=64)}
    comparison = compare(tmp_path, old, {"1/m__a.log": OOM})
    statuses = {change.old.origin.file: change.status for change in comparison.changes if change.old}
    assert statuses == {"1/m__a.log": "newly_failing", "2/m__a.log": "removed"}


def test_machines_that_only_their_folders_name_are_not_taken_for_each_other(tmp_path):
    same = {"rtx4090/a.md": log({"tg8": 150})}
    old, new = same | {"rtx3090/a.md": log({"tg8": 100})}, same | {"rtx3060/a.md": log({"tg8": 20})}
    assert counts(compare(tmp_path, old, new)) == {"unchanged": 1, "added": 1, "removed": 1}


def test_a_new_folder_from_another_card_changes_no_outcome(tmp_path):
    old = {"a.md": cuda_banner() + log({"tg8": 100}), "b.md": log({"tg8": 9}, backend="CPU")}
    new = {"a.md": cuda_banner() + log({"tg8": 50}), "b.md": log({"tg8": 4}, backend="CPU")}
    added = {"server/a.md": cuda_banner("NVIDIA L4") + log({"tg8": 100})}
    assert counts(compare(tmp_path, old, new | added)) == {"slower": 2, "added": 1}


def test_a_failure_in_a_log_with_a_new_name_is_known_by_its_model_and_backend(tmp_path):
    command = "$ llama-bench -m heron.gguf\n"
    assert counts(compare(tmp_path, {"monday.log": command + log()}, {"tuesday.log": command + OOM})) == {
        "newly_failing": 2
    }


def test_repeats_with_names_that_mean_nothing_are_compared_by_their_latest(tmp_path):
    old = {f"{name}.md": log({"tg8": 100 + number}) for number, name in enumerate(["ant", "bee", "cow"])}
    new = {f"{name}.md": log({"tg8": 50 + number}) for number, name in enumerate(["dog", "elk", "fox"])}
    config = {"sitegen.toml": "[rename.variant]\n" + "".join(f'{name[:-3]} = ""\n' for name in old | new)}
    (change,) = compare(tmp_path, old | config, new | config).changes
    assert (change.status, change.old.tps, change.new.tps) == ("slower", 102, 52)


def test_variants_that_are_stated_differently_are_not_compared(tmp_path):
    same = {"n__a.log": log(), "sitegen.toml": '[[source]]\npattern = "{variant}/*"'}
    old, new = same | {"gcc/m__a.log": log({"tg8": 9})}, same | {"clang/m__a.log": log({"tg8": 5})}
    assert counts(compare(tmp_path, old, new)) == {"unchanged": 2, "added": 1, "removed": 1}


def test_no_spread_excuses_a_fall_of_over_a_quarter(tmp_path):
    old, new = ({"m__a.log": log({"tg8": (tps, 30)})} for tps in (100, 70))
    assert counts(compare(tmp_path, old, new)) == {"slower": 1}
