"""Small inputs with invented numbers, each of which once gave a false statement. None has a configuration."""

import shutil

import pytest

from sitegen.compare.changes import compare_sheets
from sitegen.dataset.cells import crowded_cells, is_range
from sitegen.export.writers import markdown_chunks
from tests.support import DEMO, FIXTURES, best_speeds, dataset, exported, log, r9700_logs, sitegen, write

CASES = FIXTURES / "cases"


def replies(case, *fields):
    """Return these fields of each best generation speed."""
    entries = (entry for entry in best_speeds(dataset(CASES / case)) if entry["test"] == "tg128")
    return [tuple(entry[field] for field in fields) for entry in entries]


def labels(case, label):
    return {result[label] for result in exported(CASES / case)["results"]}


def markdown(case):
    return "".join(markdown_chunks(dataset(CASES / case))).replace("\\", "")


def test_numbers_that_do_not_count_from_the_start_are_variants():
    assert labels("numbered-builds", "variant") == {"gcc-13", "gcc-14"}
    assert replies("numbered-builds", "tps", "file") == [(54, "gcc-13.md")]


def test_the_best_of_counted_repeats_is_the_fastest_and_not_the_last():
    (sheet,) = dataset(CASES / "counted-repeats").sheets
    assert [(len(cell), is_range(cell)) for cell in crowded_cells(sheet.rows)] == [(3, False), (3, False)]
    assert replies("counted-repeats", "tps", "variant", "doubt") == [(50.4, None, None)]


def test_repeats_that_disagree_are_a_range():
    assert replies("disagreeing-repeats", "tps", "backend", "doubt") == [
        (86, "cuda", "its runs range from 8.00 to 86.0")
    ]
    assert "8.00 to 86.00 (86.00 in run1/alpha__cuda.log; 8.00 in run2/alpha__cuda.log)" in markdown(
        "disagreeing-repeats"
    )


def test_cards_that_share_a_number_are_machines_of_their_own():
    assert dict(replies("same-number-other-card", "machine", "tps")) == {
        "NVIDIA H100 NVL": 230,
        "NVIDIA H100 PCIe": 200,
        "NVIDIA RTX 6000 Ada Generation": 150,
        "NVIDIA RTX PRO 6000 Blackwell Workstation Edition": 280,
        "Quadro RTX 6000": 100,
    }


def test_the_word_desktop_makes_no_machine():
    assert labels("with-and-without-desktop", "machine") == {None}
    assert labels("with-and-without-desktop", "variant") == {"with-desktop", "no-desktop"}


@pytest.mark.parametrize("old", ["old", "old.json"])
def test_a_new_folder_does_not_open_the_gate(tmp_path, old):
    folder = shutil.copytree(CASES / "gate-beside-a-new-folder", tmp_path / "case")
    sitegen("export", "old", "-o", "old.json", cwd=folder)
    done = sitegen("compare", old, "new", "--fail-on-regression", "--allow-missing", cwd=folder)
    assert (done.returncode, "regression: 2 slower." in done.stderr) == (1, True)
    assert "CUDA (tuned)" in done.stdout.partition("### Slower")[2].partition("###")[0]


def test_source_code_beside_logs_gives_no_result_no_failure_and_no_warning():
    records = dataset(CASES / "source-beside-logs").records
    assert [result.origin.file for result in records.results] == ["results/alpha.md"] * 2
    assert (records.failures, records.warnings, any(skipped.lost for skipped in records.skipped)) == ((), (), False)


def test_one_card_and_eight_are_two_lines_and_an_older_build_can_be_the_best():
    assert replies("gpu-counts", "machine", "gpus", "tps") == [
        ("NVIDIA GeForce RTX 3080 Ti", 1, 108),
        ("NVIDIA GeForce RTX 3090", 1, 115),
        ("NVIDIA GeForce RTX 4090", 1, 130),
        ("NVIDIA GeForce RTX 4090", 8, 118),
    ]
    scoreboard = sitegen("summary", CASES / "gpu-counts", "--by=machine").stdout
    assert "| RTX 4090 (8 GPUs) | 15,000 |" in scoreboard
    assert "| 115 | CUDA, build 7000; its newest run gives 89.0, with build 7200 |" in scoreboard


def test_a_path_is_no_setting_and_a_tiny_deviation_is_known():
    assert not any("manifest_path" in result["settings"] for result in exported(CASES / "wrapper-dump")["results"])
    assert "60.50 ± &lt;0.01" in markdown("wrapper-dump")


def test_a_log_that_exists_is_never_called_not_run():
    failures = exported(CASES / "log-with-only-an-error")["failures"]
    assert [(failure["file"], failure["kind"], failure["message"]) for failure in failures] == [
        ("alpha__sycl.log", "incomplete", "the log is empty"),
        ("beta__vulkan.log", "crash", "Error: failed to start container bench-vulkan"),
    ]
    assert "| beta | 500.00 ± 0.91 | no result | failed: Crash |" in markdown("log-with-only-an-error")


def test_a_best_speed_says_how_many_are_level_with_it():
    assert replies("all-tied", "ties") == [(1,)] * 3
    assert [entry["ties"] for entry in best_speeds(dataset(CASES / "sweep-tied-at-512"))] == [2, 2]
    assert replies("wins-against-all-round", "backend", "ties") == [
        ("vulkan", 0),
        ("vulkan", 0),
        ("rocm", 0),
        ("vulkan", 0),
    ]


def test_another_machines_folder_leaves_two_rounds_their_campaigns(tmp_path):
    patterns = [
        f"{model}*__{name}__fa1__single.log"
        for model in ("gpt-oss-20b", "llama-2-7b")
        for name in ("rocm6_4_4", "vulkan_radv")
    ]
    for folder, source in ((tmp_path, "earlier"), (tmp_path / "2025-12-27", "latest")):
        folder.mkdir(exist_ok=True)
        for pattern in patterns:
            (file,) = r9700_logs(source).glob(pattern)
            shutil.copy(file, folder)
    (tmp_path / "workstation").mkdir()
    for backend in ("cuda", "vulkan"):
        shutil.copy((DEMO / f"h200/f5e6915c2/llama-1B-synth-Q4_0__{backend}.log"), tmp_path / "workstation")
    first, second = dataset(tmp_path).machines
    assert (first.experiment, second.experiment, "R9700" in first.name, "H200" in second.name) == (
        None,
        None,
        True,
        True,
    )
    assert [{result.origin.folder for result in sheet.results} for sheet in first.sheets] == [{""}, {"2025-12-27"}]
    assert (first.is_ordered, len(second.sheets)) == (True, 1)
    assert [change.percent is not None for change in compare_sheets(first.sheets[:1], first.sheets[1:])] == [True] * 8


@pytest.mark.parametrize(("name", "count"), [("build-then-run", 2), ("command-column", 3)])
def test_a_command_that_is_only_mentioned_is_no_run(name, count):
    found = exported(CASES / name)
    assert (len(found["results"]), found["failures"]) == (count, [])


def test_a_readme_that_restates_a_log_adds_only_its_other_speeds():
    results = exported(CASES / "restated-in-readme")["results"]
    assert sorted((result["file"], result["tps"]) for result in results) == [
        ("README.md", 44),
        ("README.md", 850),
        ("logs/on.log", 45),
        ("logs/on.log", 900),
    ]
    assert {(result["model"], result["size_gib"]) for result in results} == {("heron-7b-Q4_0", 3.56)}


def test_a_served_name_has_its_one_quant_or_none(tmp_path):
    text = (CASES / "served-names" / "c.md").read_text("utf-8").replace("nvfp4", "fp8").replace("5000", "4000")
    results = exported(CASES / "served-names", write(tmp_path, {"e.md": text}))["results"]
    assert {result["model"]: result["quant"] for result in results} == {
        "wren-9b": None,
        "wren-9b-bf16": "BF16",
        "wren-9b-nvfp4": "NVFP4",
        "wren-9b-fp8": "FP8",
        "finch-9b-NVFP4-BF16": None,
    }


def test_rows_that_are_listed_again_at_the_end_keep_their_headings(tmp_path):
    stock, patched = ("".join(log({"pp512": tps, "tg128": tps / 10}).splitlines(True)[2:4]) for tps in (1000, 1300))
    text = f"[08:04:26] === stock ===\n{stock}[08:06:18] === patched ===\n{patched}"
    text += f"[08:07:03] === DONE ===\n{stock}{patched}"
    results = exported(write(tmp_path, {"output.txt": text}))["results"]
    assert [result["variant"] for result in results] == ["stock", "stock", "patched", "patched"]
