import pytest

from sitegen.dataset.cells import crowded_cells, is_range
from tests.support import DEMO, cuda_banner, dataset, log, r9700_logs, row_detail, sitegen, write

OOM = "CUDA error: out of memory\n"


def sheet(tmp_path, files):
    (only,) = dataset(write(tmp_path, files)).sheets
    return only


def speeds(sheet, test="pp512"):
    """{row detail: {backend: [speeds, latest last]}}"""
    return {
        row_detail(row): {
            column.label: [r.tps for r in cell] for (column, ran), cell in cells.items() if ran.label == test
        }
        for row, cells in sheet.rows.items()
    }


def gaps(sheet):
    return {
        (row.model, column.label, test.label): gap.kind
        for row, cells in sheet.gaps.items()
        for (column, test), gap in cells.items()
    }


def test_a_sweep_splits_its_row_by_just_the_settings_that_vary(tmp_path):
    swept = log({"pp512": 1}, fa=1, n_ubatch=256) + log({"pp512": 2}, fa=1, n_ubatch=512)
    files = {"m__a.log": swept, "m__b.log": log({"pp512": 3}), "m__c.log": log({"pp512": 4}, n_ubatch=64)}
    assert speeds(sheet(tmp_path, files)) == {
        "n_ubatch=256": {"a": [1]},
        "n_ubatch=512": {"a": [2], "b": [3]},
        "n_ubatch=64": {"c": [4]},
    }


def test_a_backend_that_does_not_record_the_swept_setting_has_its_own_row(tmp_path):
    files = {"m__a.log": log({"pp512": 1}, threads=4) + log({"pp512": 2}, threads=8), "m__b.log": log({"pp512": 3})}
    assert speeds(sheet(tmp_path, files))["n_threads=not recorded"] == {"b": [3]}


def test_a_difference_between_backends_does_not_split_the_row(tmp_path):
    files = {"m__a.log": log({"pp512": 1}, n_ubatch=2048), "m__b.log": log({"pp512": 2}, build=7001)}
    assert speeds(sheet(tmp_path, files)) == {"": {"a": [1], "b": [2]}}


@pytest.mark.parametrize(
    ("build", "rows"), [(7000, ["flash_attn=0", "flash_attn=1"]), (9500, ["flash_attn=-1", "flash_attn=1"]), (1, [""])]
)
def test_an_absent_setting_takes_its_builds_default_or_differs_from_nothing(tmp_path, build, rows):
    assert sorted(speeds(sheet(tmp_path, {"m__a.log": log(build=build) + log(fa=1, build=build)}))) == rows


def test_runs_of_one_cell_all_stay_and_are_a_range_where_they_disagree(tmp_path):
    files = {"1/m__a.log": log({"pp512": 100, "tg128": 50}), "2/m__a.log": log({"pp512": 120, "tg128": 55})}
    found = sheet(tmp_path, files)
    assert speeds(found) == {"": {"a": [100, 120]}}
    assert [is_range(cell) for cell in crowded_cells(found.rows)] == [True, False]
    assert "pp512: 100 in 1/m__a.log:3 to 120 in 2/m__a.log:3" in sitegen("check", tmp_path).stdout


def test_the_latest_repeat_is_by_time_before_file_order(tmp_path):
    record = '{{"model_type": "llama 7B Q4_0", "backends": "CPU", "n_prompt": 512, "avg_ts": {}, "test_time": "{}"}}'
    files = {
        "1.jsonl": record.format(101, "2026-02-01T00:00:00Z"),
        "2.jsonl": record.format(100, "2026-01-01T00:00:00Z"),
    }
    assert speeds(sheet(tmp_path, files)) == {"": {"CPU": [100, 101]}}


def test_repeats_without_times_go_by_source_and_then_by_the_numbers_in_file_names(tmp_path):
    files = {
        name: log({"pp512": tps}) for name, tps in {"2/run9.log": 100, "2/run10.log": 101, "1/run1.log": 102}.items()
    }
    files["sitegen.toml"] = '[[source]]\npath = "2"\n[[source]]\npath = "1"'
    assert speeds(sheet(tmp_path, files)) == {"": {"CUDA": [100, 101, 102]}}


def test_different_builds_in_a_labelled_campaign_split_the_row(tmp_path):
    files = {"m__a.log": log(build=7000) + log(build=7100), "sitegen.toml": '[[source]]\ncampaign = "May"'}
    assert sorted(speeds(sheet(tmp_path, files))) == ["build=abc7000 (7000)", "build=abc7100 (7100)"]


def test_a_failure_marks_all_that_its_siblings_filled_but_covers_no_result(tmp_path):
    tests = {"pp512": 1, "tg128": 1, "pp512 @ d64": 1, "tg128 @ d64": 1}
    files = {
        "m__a.log": log(tests),
        "m__b.log": log({}, build=None) + OOM,
        "m__c.log": log({"pp512": 1}, build=None) + OOM,
    }
    expected = {("m", "b", test): "oom" for test in tests} | {("m", "c", test): "oom" for test in list(tests)[1:]}
    assert gaps(sheet(tmp_path, files)) == expected


def test_a_failure_with_a_depth_tag_marks_only_that_depth(tmp_path):
    files = {"m__a.log": log(), "n__a__longctx64.log": log({"pp32 @ d64": 1}), "m__a__longctx64.log": OOM}
    assert gaps(sheet(tmp_path, files)) == {("m", "a", "pp32 @ d64"): "oom"}


def test_a_pasted_command_says_what_a_failed_run_would_have_filled(tmp_path):
    text = "$ llama-bench -m m.gguf -p 64 -n 0 -d 0,8\n" + cuda_banner() + OOM
    assert gaps(sheet(tmp_path, {"run.txt": text})) == {("m", "CUDA", "pp64"): "oom", ("m", "CUDA", "pp64 @ d8"): "oom"}


def test_a_run_with_no_build_line_is_cut_off_only_beside_siblings_that_have_one(tmp_path):
    short = log({"pp512": 1}, build=None)
    assert gaps(sheet(tmp_path / "a", {"m__a.log": log(), "m__b.log": short})) == {("m", "b", "tg128"): "incomplete"}
    assert gaps(sheet(tmp_path / "b", {"m__a.log": log(build=None), "m__b.log": short})) == {}


def test_the_demo_has_two_cut_off_cells():
    assert gaps(dataset(DEMO).machines[0].sheets[-1]) == {
        ("llama-65B-synth-Q5_0", backend, "tg128 @ d16384"): "incomplete" for backend in ("vulkan", "vulkan-nocm2")
    }


def test_each_r9700_failure_marks_its_prompt_and_its_generation_cell():
    (only,) = dataset(r9700_logs()).sheets
    assert (len(only.rows), len(gaps(only))) == (15, 84)


def test_models_that_print_the_same_cell_stay_apart(tmp_path):
    files = {
        "a.log": log(model="llama 3B Q8_0"),
        "b.log": log(model="llama 3B Q8_0", size="366.80 MiB", params="361.82 M"),
    }
    assert sorted(row.model for row in sheet(tmp_path, files).rows) == [
        "llama 3B Q8_0 (361.82 M, 366.80 MiB)",
        "llama 3B Q8_0 (6.74 B, 3.56 GiB)",
    ]


def test_tags_come_from_file_names_legends_and_pairs(tmp_path):
    names = ["rocm-7", "rocm-7__no-lt", "rocm-7-wmma", "rocm-7-wmma__no-lt", "vk-fast", "vk2-beta"]
    files = {f"m__{name}.log": log() for name in names} | {
        "sitegen.toml": '[[legend]]\nlabel="F"\ntag="fast"\ntext="x"'
    }
    assert {result.backend.name: result.backend.tags for result in sheet(tmp_path, files).results} == {
        "rocm-7": (),
        "rocm-7-no-lt": ("no-lt",),
        "rocm-7-wmma": ("wmma",),
        "rocm-7-wmma-no-lt": ("wmma", "no-lt"),
        "vk-fast": ("fast",),
        "vk2-beta": (),
    }


def test_the_value_of_a_sweep_that_failed_gets_its_row(tmp_path):
    found = sheet(tmp_path, {"m__a__ub512.log": log(), "m__a__ub4096.log": OOM})
    assert ([row_detail(row) for row in found.rows], [row_detail(row) for row in found.gaps]) == (
        ["n_ubatch=512"],
        ["n_ubatch=4096"],
    )


def test_a_run_that_died_in_one_row_of_a_sweep_marks_only_that_one(tmp_path):
    files = {
        "m__a.log": log(n_ubatch=64) + log(n_ubatch=128),
        "m__b.log": log({"pp512": 1}, n_ubatch=64, build=None) + OOM,
    }
    assert [row_detail(row) for row in sheet(tmp_path, files).gaps] == ["n_ubatch=64"]


def test_two_files_of_one_name_but_different_sizes_are_two_models(tmp_path):
    assert len(sheet(tmp_path, {"1/m__a.log": log(), "2/m__a.log": log(size="3.90 GiB")}).rows) == 2


def test_a_sweep_over_devices_goes_by_the_hardware_and_not_its_spelling(tmp_path):
    card, generic = cuda_banner("Radeon RX 7900 XTX", "gfx1100"), cuda_banner("AMD Radeon Graphics", "gfx1100")
    second = card.splitlines(keepends=True)[1].replace("Device 0", "Device 1")
    files = {
        "m__a.log": card + log({"pp512": 1}) + card + second + log({"pp512": 2}),
        "m__b.log": generic + log({"pp512": 3}),
    }
    assert speeds(sheet(tmp_path, files)) == {
        "hardware=Radeon RX 7900 XTX": {"a": [1], "b": [3]},
        "hardware=2 × Radeon RX 7900 XTX": {"a": [2]},
    }


def test_a_setting_with_an_unknown_default_that_only_one_run_prints_hides_neither(tmp_path):
    assert speeds(sheet(tmp_path, {"a.log": log({"pp512": 5}) + log({"pp512": 9}, threads=4)})) == {
        "": {"CUDA": [5, 9]}
    }


def test_a_tag_that_states_one_gpu_parts_a_run_from_one_on_two_with_the_same_banner(tmp_path):
    banner = cuda_banner() + cuda_banner().splitlines(keepends=True)[1].replace("Device 0", "Device 1")
    files = {"m__a__single.log": banner + log({"pp512": 1}), "m__a.log": banner + log({"pp512": 2})}
    assert speeds(sheet(tmp_path, files)) == {"GPUs=1": {"a": [1]}, "GPUs=2": {"a": [2]}}
