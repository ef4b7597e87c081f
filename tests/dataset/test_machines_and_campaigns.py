import pytest

from sitegen.dataset.sheets import counted_sheets
from tests.support import (
    DEMO,
    FIXTURES,
    cuda_banner,
    dataset,
    exported,
    lines,
    log,
    r9700_logs,
    record,
    row_detail,
    sitegen,
    write,
)


def layout(*paths):
    return {m.name: [(s.campaign, len(s.results), len(s.failures)) for s in m.sheets] for m in dataset(*paths).machines}


def test_the_demo_has_three_machines_and_two_h200_campaigns():
    assert [
        (m.tool, m.name, [(s.campaign, len(s.results), len(s.failures)) for s in m.sheets])
        for m in dataset(DEMO).machines
    ] == [
        ("llama-bench", "H200", [("Release b9222", 24, 0), ("November 2026", 124, 2)]),
        ("llama-bench", "H100", [(None, 53, 3)]),
        ("llama-bench", "EPYC, 2 cores", [(None, 22, 3)]),
        ("batched-bench", "H100", [(None, 60, 0)]),
    ]


@pytest.mark.parametrize(
    ("one", "other", "machines"),
    [
        (("NVIDIA GeForce RTX 3090",), ("NVIDIA GeForce RTX 3060",), 2),
        (("NVIDIA GeForce RTX 4070",), ("NVIDIA GeForce RTX 4070 Ti",), 2),
        (("AMD Radeon Graphics", "gfx1151"), ("AMD Radeon Graphics", "gfx1100"), 2),
        (("AMD Radeon Graphics", "gfx1100"), ("Radeon RX 7900 XTX", "gfx1100"), 1),
        (("AMD Radeon RX 7900 XTX", "gfx1100"), ("Radeon RX 7900 XTX", "gfx1100"), 1),
    ],
)
def test_only_plainly_different_hardware_makes_another_machine(tmp_path, one, other, machines):
    write(tmp_path, {"1/m__a.log": cuda_banner(*one) + log(), "2/m__a.log": cuda_banner(*other) + log()})
    assert len(layout(tmp_path)) == machines


def test_different_gpus_are_different_machines_even_in_different_cells(tmp_path):
    write(tmp_path, {"m__a.log": cuda_banner("RTX 3090") + log(), "m__b.log": cuda_banner("RTX 3060") + log()})
    assert list(layout(tmp_path)) == ["RTX 3090", "RTX 3060"]


def test_among_several_machines_a_run_with_no_banner_goes_with_its_folder(tmp_path):
    files = {"1/m__a.log": cuda_banner("RTX 3090") + log(), "2/m__a.log": cuda_banner("RTX 3060") + log()}
    write(tmp_path, files | {"1/m__cpu.log": log(), "attic/m__cpu.log": log({"tg8": 1})})
    assert set(layout(tmp_path)) == {
        "RTX 3090",
        "RTX 3060",
        "Hardware not recorded (attic)",
    }


def test_different_cpus_are_different_machines(tmp_path):
    record = '{{"model_type": "llama 7B Q4_0", "backends": "CPU", "cpu_info": "{}", "n_gen": 8, "avg_ts": 5}}\n'
    write(tmp_path, {"runs.jsonl": record.format("Apple M4") + record.format("Apple M4 Pro")})
    assert list(layout(tmp_path)) == ["Apple M4", "Apple M4 Pro"]


def test_builds_serve_as_campaigns_in_the_order_of_their_numbers(tmp_path):
    failed = cuda_banner() + "CUDA error: out of memory\n"
    files = {"z/m__a.log": log(build=7000), "z/m__b.log": log(build=7050), "z/n__a.log": failed}
    write(tmp_path, files | {"a/m__a.log": log(build=7100), "a/m__b.log": log(build=7100)})
    assert layout(tmp_path) == {None: [("abc7000 (7000) + abc7050 (7050)", 4, 1), ("abc7100 (7100)", 4, 0)]}


def test_small_build_numbers_give_no_order_and_only_split_the_row(tmp_path):
    (sheet,) = dataset(write(tmp_path, {"1/m__a.log": log(build=1), "2/m__a.log": log(build=0)})).sheets
    assert sorted(row_detail(row) for row in sheet.rows) == ["build=abc0000 (0)", "build=abc0001 (1)"]


def test_campaigns_with_no_known_order_give_a_warning_and_replace_nothing(tmp_path):
    files = {"x/m__a.log": log({"tg8": 9}, build=1), "y/m__a.log": log({"tg8": 5}, build=0)}
    found = dataset(write(tmp_path, files | {"sitegen.toml": '[[source]]\npattern = "{campaign}/*"'}))
    assert "neither times nor build numbers give an order" in found.records.warnings[0].message
    assert len(counted_sheets(found.machines)) == 2


def test_the_configurations_order_beats_build_numbers(tmp_path):
    config = '[[source]]\npath = "x"\ncampaign = "First"\n[[source]]\npath = "y"\ncampaign = "Second"'
    write(tmp_path, {"x/m__a.log": log(build=9000), "y/m__a.log": log(build=7000), "sitegen.toml": config})
    assert layout(tmp_path) == {None: [("First", 2, 0), ("Second", 2, 0)]}


def test_dated_folders_are_campaigns_in_date_order(tmp_path):
    files = {f"{day}/m__a.log": log(build=1) for day in ("2026-11-30", "2026-02-01")}
    write(tmp_path, files | {"sitegen.toml": '[[source]]\npattern = "{campaign}/*"'})
    assert layout(tmp_path) == {None: [("2026-02-01", 2, 0), ("2026-11-30", 2, 0)]}


def test_inferred_labels_survive_an_export(tmp_path):
    write(tmp_path / "logs", {"z/m__a.log": log(build=7000), "a/m__a.log": log(build=7100)})
    sitegen("export", tmp_path / "logs", "-o", tmp_path / "results.json")
    assert exported(tmp_path / "results.json") == exported(tmp_path / "logs")
    assert layout(tmp_path / "results.json") == layout(tmp_path / "logs")


def test_the_r9700_logs_are_one_machine_with_two_campaigns():
    assert layout(r9700_logs(), r9700_logs("earlier")) == {
        None: [("6016d0bd4 (7285) + 22577583a (7312)", 1090, 175), ("2aa45ef9e (7423)", 1536, 42)]
    }


OOM = "CUDA error: out of memory\n"


def test_a_crash_in_the_newer_round_is_not_hidden_by_the_older_result(tmp_path):
    old = {"nov/m__a.log": log(build=7000), "nov/m__b.log": log(build=7001)}
    write(tmp_path, old | {"dec/m__a.log": log(build=7500), "dec/m__b.log": OOM})
    assert layout(tmp_path)[None][-1] == ("dec", 2, 1)
    latest = dataset(tmp_path).machines[0].latest
    assert ({result.backend.name for result in latest.results}, len(latest.failures)) == ({"a"}, 1)


def test_a_round_that_only_crashed_gives_a_warning(tmp_path):
    (warning,) = dataset(write(tmp_path, {"1/m__a.log": log(), "2/m__a.log": OOM})).records.warnings
    assert (warning.file, "show the results of 1/m__a.log" in warning.message) == ("2/m__a.log", True)


def test_a_failure_on_other_hardware_makes_another_machine(tmp_path):
    write(tmp_path, {"1/m__a.log": cuda_banner("RTX 3090") + log(), "2/m__a.log": cuda_banner("RTX 3060") + OOM})
    assert layout(tmp_path) == {"RTX 3090": [(None, 2, 0)], "RTX 3060": [(None, 0, 1)]}


def test_a_run_does_not_join_a_machine_that_cannot_run_it(tmp_path):
    files = {"1/a.log": cuda_banner("NVIDIA RTX 3090") + log(), "2/a.log": cuda_banner("NVIDIA RTX 3060") + log()}
    assert "Hardware not recorded (1/b)" in layout(write(tmp_path, files | {"1/b.log": log(backend="Metal")}))


def test_only_a_configuration_orders_sources(tmp_path):
    config = '[[source]]\npath = "x"\n[[source]]\npath = "y"'
    write(tmp_path, {"x/m__a.log": log(build=1), "y/m__a.log": log(build=0), "sitegen.toml": config})
    assert [sheet.campaign for sheet in dataset(tmp_path).sheets] == ["abc0001 (1)", "abc0000 (0)"]
    (tmp_path / "sitegen.toml").unlink()
    assert [sheet.campaign for sheet in dataset(tmp_path / "x", tmp_path / "y").sheets] == [None]


def test_one_commit_at_two_lengths_is_one_build(tmp_path):
    write(tmp_path, {"a.log": log(), "b.log": log().replace("abc7000", "abc7000ff")})
    assert [len(sheet.rows) for sheet in dataset(tmp_path).sheets] == [1]


def test_the_date_of_one_file_does_not_turn_round_the_order_of_two_builds(tmp_path):
    files = {"2026-01-01-x__a.log": log(build=7100), "2026-02-01-y__a.log": log(build=7000)}
    write(tmp_path, files | {"m__a.log": log(build=7000) + log({"pp512": 1}, build=7100)})
    assert [campaign for campaign, *_ in layout(tmp_path)[None]] == ["abc7000 (7000)", "abc7100 (7100)"]


def test_dated_files_in_a_new_folder_leave_the_campaigns_of_other_folders_to_their_builds(tmp_path):
    files = {"1/m__a.log": log(build=7000), "2/m__a.log": log(build=7100)}
    dated = {f"3/2026-01-0{day}.log": log({"tg8": day}, model="otter 3B Q8_0", size="3.00 GiB") for day in (1, 2)}
    results = exported(write(tmp_path, files | dated))["results"]
    assert {result["campaign"] for result in results if result["model"] == "m"} == {"abc7000 (7000)", "abc7100 (7100)"}


def machines_by_file(path):
    return {result["file"]: result["machine"] for result in exported(path)["results"]}


def test_a_generic_name_of_another_maker_is_another_machine_and_takes_the_runs_in_its_folder():
    assert machines_by_file(FIXTURES / "cases" / "two-makers") == {
        "bench/heron-sycl.log": "Intel(R) Graphics (BMG G21)",
        "bench/heron.log": "Intel(R) Graphics (BMG G21)",
        "desk/heron.log": "Tesla T4",
    }


def test_a_cpu_run_in_a_folder_of_its_own_is_not_the_only_gpus():
    found = machines_by_file(FIXTURES / "cases" / "cpu-in-its-own-folder")
    assert found["laptop/heron__cpu.log"] == "Hardware not recorded (laptop)"


@pytest.mark.parametrize(
    ("name", "text", "machine"),
    [
        ("laptop/a.jsonl", lines(record(backends="CPU", gpu_info="")), "Example CPU 1"),
        ("a.jsonl", lines(record(backends="CPU", gpu_info="")), None),
        ("cpu/a.log", log(backend="CPU"), None),
        ("tuning/a.log", log({"tg8": 1}), None),
        ("a.log", log(backend="ROCm"), "Hardware not recorded (a)"),
    ],
)
def test_a_run_joins_the_only_gpu_by_its_folder_or_its_backend(tmp_path, name, text, machine):
    assert machines_by_file(write(tmp_path, {"m.log": cuda_banner() + log(), name: text}))[name] == machine


def test_a_table_with_no_sizes_renames_no_model(tmp_path):
    table = "# An RTX 4090\n\n| model | test | t/s |\n|---|---|---|\n| heron-Q4_0 | tg128 | 190.00 ± 1.00 |\n"
    write(tmp_path, {"heron-Q4_0__cuda.log": cuda_banner() + log(), "README.md": table})
    assert {result["model"] for result in exported(tmp_path)["results"]} == {"heron-Q4_0"}


def test_a_generic_gpu_beside_another_cpu_is_not_that_computers_card(tmp_path):
    desk, mini = (
        record(gpu_info="AMD Radeon RX 7900 XTX"),
        record(9, gpu_info="AMD Radeon Graphics", cpu_info="Other CPU"),
    )
    found = machines_by_file(write(tmp_path, {"a.jsonl": lines(desk), "b.jsonl": lines(mini)}))
    assert found == {"a.jsonl": "AMD Radeon RX 7900 XTX", "b.jsonl": "AMD Radeon Graphics"}


def test_a_metal_table_below_a_cuda_one_is_not_that_cards(tmp_path):
    results = exported(write(tmp_path, {"a.md": cuda_banner() + log() + log({"tg8": 1}, backend="Metal")}))["results"]
    assert results[-1]["machine"] == "Hardware not recorded (a)"
