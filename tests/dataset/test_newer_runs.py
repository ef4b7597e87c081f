"""What a later run does to an earlier one: a speed that no longer holds, a failure that was fixed, and campaigns."""

import pytest

from tests.support import FIXTURES, best_speeds, cuda_banner, dataset, exported, log, sitegen, write

CASES = FIXTURES / "cases"
OUT_OF_MEMORY = cuda_banner() + "CUDA error: out of memory\n"


def run(tps, build=7000, **options):
    return cuda_banner() + log({"tg128": tps}, build=build, **options)


def test_a_best_speed_that_no_longer_holds_has_the_newest_beside_it():
    prompt, reply = best_speeds(dataset(CASES / "slower-since"))
    assert (prompt["tps"], prompt["doubt"]) == (1905, None)
    assert (reply["tps"], reply["doubt"]) == (100, "its newest run gives 60.0, with build 7400")


@pytest.mark.parametrize("newest", [run(91, 7400), run(60, 7400, n_ubatch=64), run(60, 6000)])
def test_a_small_fall_another_setting_or_an_older_build_is_no_newer_slower_run(tmp_path, newest):
    (best,) = best_speeds(dataset(write(tmp_path, {"a/m__cuda.log": run(100), "b/m__cuda.log": newest})))
    assert (best["tps"], best["doubt"]) == (100, None)


def test_a_failure_is_fixed_only_by_a_later_run_of_its_model_and_backend(tmp_path):
    files = {"2026-01/wren__cuda.log": run(5), "2026-02/wren__cuda.log": run(6), "2026-02/heron__cuda.log": run(7)}
    files |= dict.fromkeys(
        ("2026-01/heron__cuda.log", "2026-01/heron__vulkan.log", "2026-01/ibis__cuda.log"), OUT_OF_MEMORY
    )
    first, _ = dataset(write(tmp_path, files)).sheets
    assert {failure.origin.file: name for failure, name in first.fixed.items()} == {
        "2026-01/heron__cuda.log": "2026-02"
    }


@pytest.mark.parametrize(
    "added", [{"b/ibis__cuda.log": run(9, 7200)}, {"b/ibis__cuda.log": run(9, 7050) + run(8, 7200)}]
)
def test_a_folder_of_another_model_renames_no_campaign(tmp_path, added):
    results = exported(write(tmp_path, {"a/heron__cuda.log": run(100) + run(101, 7100)} | added))["results"]
    assert [result["campaign"] for result in results[:2]] == ["abc7000 (7000)", "abc7100 (7100)"]


@pytest.mark.parametrize("loose", ["ibis__cuda.log", "heron__cuda.log"])
def test_a_loose_log_leaves_two_dated_folders_their_order(tmp_path, loose):
    files = {"2026-01-01/heron__cuda.log": run(100), "2026-01-02/heron__cuda.log": run(90), loose: run(70)}
    found = dataset(write(tmp_path, files))
    (machine,) = found.machines
    assert [sheet.campaign for sheet in machine.sheets if sheet.position is not None] == ["2026-01-01", "2026-01-02"]
    assert (machine.is_ordered, found.records.warnings) == (True, ())
    assert sorted(result.tps for result in machine.current.results) == [70, 90]


def test_a_sweep_that_stops_early_is_a_failed_run():
    (failure,) = exported(CASES / "sweep-cut-short")["failures"]
    assert (failure["model"], failure["kind"], failure["depth"]) == ("lynx", "incomplete", 32768)


def test_rows_that_somebody_copied_without_their_ends_are_no_failed_runs(tmp_path):
    notes = log({"pp512": 1}, build=None) + "\nAgain:\n" + log({"pp512": 2}, build=None, n_ubatch=64)
    assert exported(write(tmp_path, {"m__a.log": log(), "m__b.md": notes}))["failures"] == []


def test_a_loose_log_does_not_hide_a_fall(tmp_path):
    files = {"2026-01/m__cuda.log": run(100), "2026-02/m__cuda.log": run(60), "m__cuda.log": run(90)}
    assert "gives 60.0" in best_speeds(dataset(write(tmp_path, files)))[0]["doubt"]


def test_the_build_of_a_slower_run_is_named_only_where_it_is_another(tmp_path):
    files = {f"2026-0{month}/heron__cuda.log": log({"tg128": tps}) for month, tps in ((1, 100), (2, 60))}
    assert "| cuda; its newest run gives 60.0 |" in sitegen("summary", write(tmp_path, files)).stdout
