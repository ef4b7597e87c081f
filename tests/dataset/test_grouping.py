"""Repositories of many shapes, with no configuration."""

import json
from itertools import count
from operator import itemgetter

import pytest

from tests.support import cuda_banner, dataset, exported, lines, log, record, sitegen, write

_speeds = count(100)


def run(**options):
    """A log with speeds of its own, so that it is no copy of another."""
    return log({"pp512": 1000 + next(_speeds) / 100, "tg128": 50 + next(_speeds) / 100}, **options)


def other(**options):
    return run(model="qwen3 14B Q8_0", size="14.61 GiB", params="14.77 B", **options)


def labels(tmp_path, files, *fields):
    """{file: its labels}"""
    found = exported(write(tmp_path / "repo", files))
    return {entry["file"]: itemgetter(*fields)(entry) for entry in found["results"] + found["failures"]}


@pytest.mark.parametrize(
    ("names", "variants"),
    [
        (["stock.md", "patched.md"], ["stock", "patched"]),
        (["llama7b-v1.md", "llama7b-v2.md"], ["v1", "v2"]),
        (["run1.md", "run-2.md", "run_3.md"], [None, None, None]),
        (["20260101T101500Z_a.md", "20260101T111500Z_a.md"], [None, None]),
        (["m_iommu-on.md", "m_iommu-off.md"], ["iommu-on", "iommu-off"]),
        (["rocm-6.4.md", "rocm-7.1.md"], ["rocm-6.4", "rocm-7.1"]),
        (["bench.md", "bench-30w.md"], [None, "30w"]),
        (["15w/m__cuda.log", "30w/m__cuda.log"], ["15w", "30w"]),
        (["power_mode_0/a.md", "power_mode_1/a.md"], [None, None]),
        (["power-limit/200/a.md", "power-limit/350/a.md"], ["200", "350"]),
        (["cuda-12/a.md", "cuda-13/a.md"], ["cuda-12", "cuda-13"]),
        (["p40/a.md", "t4/a.md"], ["p40", "t4"]),
        (["quiet/run.log", "loud/run.log"], ["quiet", "loud"]),
        (["a/stock/stdout.log", "a/tuned/stdout.log"], ["stock", "tuned"]),
        (["runs/001/stdout.log", "runs/002/stdout.log"], [None, None]),
    ],
)
def test_words_that_tell_equal_runs_apart_are_variants(tmp_path, names, variants):
    found = labels(tmp_path, {name: run() for name in names}, "variant", "campaign", "experiment")
    assert [found[name] for name in names] == [(variant, None, None) for variant in variants]


def test_a_recorded_setting_is_a_sweep_and_a_variant_reaches_the_other_files_with_its_word(tmp_path):
    assert set(labels(tmp_path / "a", {"on.md": run(fa=1), "off.md": run()}, "variant").values()) == {None}
    files = {"v1-f16.md": run(), "v2-f16.md": run(), "v2-q8.md": run(type_k="q8_0")}
    assert labels(tmp_path / "b", files, "variant") == {name: name[:2] for name in files}


def test_equal_settings_tell_no_runs_apart_though_they_are_the_default_of_only_one_build(tmp_path):
    files = {"stock.md": run(ngl=99, n_batch=512, build=368), "fixed.md": run(ngl=99, n_batch=512, build=10350)}
    assert labels(tmp_path, files, "variant") == {"stock.md": "stock", "fixed.md": "fixed"}


@pytest.mark.parametrize(
    "files",
    [
        {f"{word}.md": run() for word in "abcefghij"},
        {"stock.md": run(), "tuned.md": run(), "bench.md": run()},
        {"stock.md": run(), "tuned.md": run(), "stock-fa.md": other() + other(fa=1) + other(n_ubatch=64)},
    ],
    ids=["too many words", "a file with no word", "too few rivals"],
)
def test_words_that_do_not_look_like_variants_are_only_suggested(tmp_path, files):
    found = dataset(write(tmp_path, files))
    assert {result.backend.variant for result in found.records.results} == {None}
    assert len(found.doubts.suggestions) > 1


def test_words_in_one_folder_come_before_the_build_and_the_build_before_the_words_of_folders(tmp_path):
    files = {"x/old.md": run(), "x/new.md": run(build=7100)}
    assert list(labels(tmp_path / "a", files, "variant", "campaign").values()) == [("new", None), ("old", None)]
    files = {"old/a.md": run(), "new/a.md": run(build=7100)}
    assert labels(tmp_path / "b", files, "variant", "campaign") == {
        "old/a.md": (None, "abc7000 (7000)"),
        "new/a.md": (None, "abc7100 (7100)"),
    }


@pytest.mark.parametrize(
    "order",
    [
        ["november", "december"],
        ["Nov", "Dec", "Jan"],
        ["dec-2025", "jan-2026"],
        ["2026-02-01", "2026-11-30"],
        ["2025/12/31", "2026/01/02"],
        ["nightly-20260131", "nightly-20260201"],
        ["12-31-2025", "01-30-2026", "02-01-2026"],
        ["31.12.2025", "30.01.2026", "01.02.2026"],
        ["01-02-2026", "01-03-2026"],
    ],
)
def test_dates_are_campaigns_in_their_order_even_with_one_build(tmp_path, order):
    files = {f"{name}/m__{backend}.log": run() for name in order for backend in "ab"}
    found = dataset(write(tmp_path, files))
    (machine,) = found.machines
    assert [sheet.results[0].origin.folder for sheet in machine.sheets] == order
    assert (machine.is_ordered, found.records.warnings) == (True, ())
    assert {result.origin.folder for result in machine.latest.results} == {order[-1]}


@pytest.mark.parametrize("folders", [["2025-Q4", "2026-Q1"], ["251230", "260115"]])
def test_other_spellings_of_dates_are_put_in_no_order_and_hide_no_run(tmp_path, folders):
    (sheet,) = dataset(write(tmp_path, {f"{folder}/m__a.log": run() for folder in folders})).sheets
    assert (sheet.campaign, len(sheet.results)) == (None, 4)


def test_dates_that_can_be_read_either_way_have_no_order(tmp_path):
    found = dataset(write(tmp_path, {f"{folder}/m__a.log": run() for folder in ("01-02-2026", "02-01-2026")}))
    (machine,) = found.machines
    assert (machine.is_ordered, len(machine.sheets)) == (False, 2)
    assert "with the year first" in found.records.warnings[0].message


def test_latest_holds_every_cell_of_every_campaign(tmp_path):
    files = {
        "1/m__a.log": run(),
        "1/n__a.log": other(),
        "2/m__a.log": run(build=7100),
        "2/m__a__ub64.log": run(n_ubatch=64),
    }
    (machine,) = dataset(write(tmp_path, files)).machines
    assert {result.origin.file for result in machine.latest.results} == set(files) - {"1/m__a.log"}


def test_a_campaign_of_many_builds_is_named_by_its_first_and_last(tmp_path):
    files = {f"1/m{n}__a.log": run(build=7000 + n) for n in range(4)} | {"2/m3__a.log": run(build=7100)}
    assert set(labels(tmp_path, files, "campaign").values()) == {"abc7000 (7000) to abc7003 (7003)", "abc7100 (7100)"}


def contest(folder, make=run):
    return {f"{folder}/stock.md": make(), f"{folder}/{'tuned' if make is run else 'fast'}.md": make()}


def test_folders_with_a_contest_of_their_own_are_experiments(tmp_path):
    files = contest("results/tiles") | contest("results/threads", other) | {"notes/a.txt": "Nothing here."}
    assert labels(tmp_path, files, "experiment") == {name: name.split("/")[1] for name in files if "results" in name}


@pytest.mark.parametrize(
    "files",
    [
        contest("llama-7b") | contest("qwen3-14b", other),
        contest("2026-01-01") | contest("2026-02-01", other),
        contest("first-try") | contest("after-reboot"),
        {
            "cuda/a.md": run(fa=1),
            "cuda/b.md": run(),
            "vulkan/a.md": run(backend="Vulkan"),
            "vulkan/b.md": run(backend="Vulkan", fa=1),
        },
        {"one/m__a.log": run(), "one/n__a.log": other(), "two/m__b.log": run(), "two/n__b.log": other()},
        {"tiles/stdout.log": run(fa=1) + run(), "threads/stdout.log": other(fa=1) + other()},
    ],
)
def test_folders_that_only_sort_the_runs_stay_together(tmp_path, files):
    assert set(labels(tmp_path, files, "experiment").values()) == {None}


def test_a_folder_for_each_machine_and_then_for_each_backend(tmp_path):
    files = {
        "desk/cuda/a.md": cuda_banner() + run(),
        "desk/cpu/a.md": run(backend="CPU"),
        "mac/metal/a.md": run(backend="Metal,BLAS"),
        "mac/cpu/a.md": run(backend="CPU"),
    }
    found = labels(tmp_path, files, "machine", "experiment", "variant")
    assert found == {
        "desk/cuda/a.md": ("NVIDIA GeForce RTX 3090", None, None),
        "desk/cpu/a.md": ("NVIDIA GeForce RTX 3090", None, None),
        "mac/metal/a.md": ("Hardware not recorded (mac)", None, None),
        "mac/cpu/a.md": ("Hardware not recorded (mac)", None, None),
    }


@pytest.mark.parametrize(
    ("files", "machines"),
    [
        (
            {
                "a.jsonl": lines(record(gpu_info="NVIDIA TITAN RTX")),
                "b.jsonl": lines(record(9, gpu_info="NVIDIA GeForce RTX 4090")),
            },
            2,
        ),
        (
            {
                "a.jsonl": lines(record(gpu_info="Orin")),
                "b.jsonl": lines(record(9, gpu_info="NVIDIA Tegra Orin (nvgpu)")),
            },
            1,
        ),
        ({"rtx3090/a.md": run(), "rtx4090/a.md": run(build=7100)}, 2),
        ({"rtx3090-llama.md": run(), "rtx3090-qwen.md": other(), "rtx4090-llama.md": run()}, 2),
        ({"orin-nano/15w/a.md": run(), "orin-nano/25w/a.md": run(), "agx-orin/30w/a.md": run()}, 2),
        (
            {
                "a.md": "# RTX 3090\n" + cuda_banner() + run(),
                "b.md": "# My RTX 3090\n" + cuda_banner() + run(),
                "c.md": run(backend="Metal"),
            },
            2,
        ),
        ({"a.md": "# First try\n" + run(), "b.md": "# Second try\n" + run()}, 1),
        ({"a.md": cuda_banner() + run(), "b.md": other()}, 1),
    ],
)
def test_how_many_machines(tmp_path, files, machines):
    found = labels(tmp_path, files, "machine", "campaign")
    assert (len(set(found.values())), {campaign for _, campaign in found.values()}) == (machines, {None})


@pytest.mark.parametrize("badge", ["triple", "quad"])
def test_more_cards_are_a_badge_and_no_backend(tmp_path, badge):
    assert labels(tmp_path, {f"m__rocm__{badge}.log": run()}, "backend", "badges") == {
        f"m__rocm__{badge}.log": ("rocm", [badge])
    }


def test_a_folder_with_one_runs_pieces_is_one_run(tmp_path):
    files = {
        "r/command.txt": "llama-bench -m heron.gguf\n",
        "r/table.md": run(),
        "r/stderr.log": cuda_banner(),
        "r/env.txt": "A=1",
    }
    assert labels(tmp_path, files, "model", "devices") == {"r/table.md": ("heron", ["NVIDIA GeForce RTX 3090"])}
    died = {
        "r/command.txt": "llama-bench -m heron.gguf\n",
        "r/stdout.log": "",
        "r/stderr.log": "CUDA error: out of memory\n",
    }
    assert labels(tmp_path / "died", died, "model", "kind") == {"r/stderr.log": ("heron", "oom")}


def test_a_banner_or_an_error_is_a_failure_only_in_a_file_named_like_the_logs(tmp_path):
    crash = cuda_banner() + "CUDA error: out of memory\n"
    files = {
        "logs/llama-7b.log": run(),
        "logs/qwen-70b.log": crash,
        "logs/server.log": crash,
        "docs/setup.txt": cuda_banner(),
    }
    found = exported(write(tmp_path, files))
    assert [failure["file"] for failure in found["failures"]] == ["logs/qwen-70b.log"]
    assert {entry["file"] for entry in found["skipped"] if "no sign of llama-bench" in entry["reason"]} == {
        "logs/server.log",
        "docs/setup.txt",
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Heron-7B", "heron-7b-Q4_0", None], {"heron-7b-Q4_0"}),
        (["heron-7B", "otter-7B", None], {"heron-7B", "otter-7B", "llama 7B Q4_0"}),
    ],
)
def test_names_with_one_fingerprint(tmp_path, names, expected):
    files = {f"{n}.md": (f"$ llama-bench -m {name}.gguf\n" if name else "") + run() for n, name in enumerate(names)}
    assert set(labels(tmp_path, files, "model").values()) == expected


def test_quants_of_one_size_and_names_that_the_owner_gave_are_not_unified(tmp_path):
    files = {"1.md": run(), "2.md": run(model="llama 7B IQ4_NL - 4.5 bpw"), "m__a.log": run(), "M-Q4_0__a.log": run()}
    assert len(set(labels(tmp_path, files, "model").values())) == 4


def test_a_rename_reaches_the_names_that_were_unified_with_it(tmp_path):
    files = {
        "1.md": "$ llama-bench -m heron.gguf\n" + run(),
        "2.md": run(),
        "sitegen.toml": '[rename.model]\nheron = "H"',
    }
    assert set(labels(tmp_path, files, "model").values()) == {"H"}


def test_stated_labels_and_renames(tmp_path):
    config = '[[source]]\npattern = "{experiment}/{variant}-*"\nmachine = "M"\n'
    config += '[rename.machine]\nM = "Desk"\n[rename.experiment]\nx = "X"\n[rename.variant]\na = "A"\nb = ""'
    files = {"x/a-stock.md": run(), "x/a-tuned.md": run(), "y/b-1.md": run(), "sitegen.toml": config}
    assert labels(tmp_path, files, "experiment", "variant", "machine", "inferred") == {
        "x/a-stock.md": ("X", "A", "Desk", []),
        "x/a-tuned.md": ("X", "A", "Desk", []),
        "y/b-1.md": ("y", None, "Desk", []),
    }


def test_a_dataset_from_before_these_labels_gets_none_of_them(tmp_path):
    stored = exported(write(tmp_path / "logs", contest("tiles") | contest("threads", other)))
    new = {"experiment", "variant", "inferred", "measurements"}
    stored["results"] = [{key: entry[key] for key in entry.keys() - new} for entry in stored["results"] * 2]
    found = exported(write(tmp_path, {"results.json": json.dumps(stored)}) / "results.json")["results"]
    assert [(entry["experiment"], entry["variant"], entry["inferred"]) for entry in found] == [(None, None, [])] * 16


def test_compare_matches_experiments_and_variants(tmp_path):
    old = contest("tiles") | contest("threads", other)
    write(tmp_path / "old", old)
    write(tmp_path / "new", old | {"tiles/tuned.md": log({"pp512": 10, "tg128": 1})})
    cells = json.loads(sitegen("compare", "old", "new", "--format=json", cwd=tmp_path).stdout)["cells"]
    assert len(cells) == 8
    assert {(cell["experiment"], cell["variant"]) for cell in cells if cell["status"] == "slower"} == {
        ("tiles", "tuned")
    }


def test_confirming_inferred_campaigns_hides_nothing(tmp_path):
    write(tmp_path, {"2026-01/a.md": run(), "2026-01/b.md": other(), "2026-02/a.md": run()})
    before = sitegen("summary", tmp_path).stdout
    write(tmp_path, {"sitegen.toml": '[rename.campaign]\n"2026-01" = "2026-01"\n"2026-02" = "2026-02"'})
    assert "qwen3" in before and sitegen("summary", tmp_path).stdout == before


def test_a_folder_named_for_a_computer_is_only_quoted(tmp_path):
    found = labels(tmp_path, {"desktop/a.md": run(), "old-laptop/a.md": run()}, "machine", "variant")
    assert list(found.values()) == [(None, "desktop"), (None, "old-laptop")]


def test_twin_folders_are_machines_where_some_differ_in_hardware(tmp_path):
    banners = {"node1": cuda_banner(), "node2": cuda_banner(), "node3": cuda_banner("NVIDIA L4")}
    files = {f"{name}/cpu/a.md": banner + run(backend="CPU") for name, banner in banners.items()}
    assert labels(tmp_path, files, "machine", "variant") == {name: (name.partition("/")[0], None) for name in files}


def test_a_folder_named_for_a_product_is_not_lent_the_card_of_another(tmp_path):
    files = {"workstation/a.md": cuda_banner() + run(), "raspberry-pi-5/a.md": run(backend="CPU")}
    assert list(labels(tmp_path, files, "machine").values()) == ["raspberry-pi-5", "NVIDIA GeForce RTX 3090"]


def test_a_default_that_changed_between_builds_is_no_sweep(tmp_path):
    files = {"1/m__cuda.log": run(ngl=99), "1/n__cuda.log": other(ngl=99), "2/m__cuda.log": run(ngl=-1, build=9500)}
    (machine,) = dataset(write(tmp_path, files)).machines
    assert len(machine.sheets) == 2 and sorted((row.model, row.sweep) for row in machine.current.rows) == [
        ("m", ()),
        ("n", ()),
    ]


def test_one_dated_folder_beside_loose_files_is_a_campaign(tmp_path):
    found = labels(tmp_path, {"m__cuda.log": run(), "2026-12-26/m__cuda.log": run()}, "campaign")
    assert found == {"m__cuda.log": None, "2026-12-26/m__cuda.log": "2026-12-26"}


def test_a_rename_of_a_backend_beats_a_guessed_driver(tmp_path):
    radv = "ggml_vulkan: 0 = AMD Radeon RX 6800 (RADV NAVI21) (radv) | uma: 0\n"
    files = {"a.md": radv + run(backend="Vulkan"), "b.md": other(backend="Vulkan")}
    files["sitegen.toml"] = '[rename.backend]\nVulkan = "vk"'
    assert labels(tmp_path, files, "backend") == {"a.md": "Vulkan_radv", "b.md": "vk"}


def test_a_folder_that_names_two_cards_credits_its_runs_to_neither(tmp_path):
    files = {"rtx3090-vs-rtx4090/a.md": run(), "rtx3060/a.md": run(), "rtx3070/a.md": run()}
    assert labels(tmp_path, files, "machine")["rtx3090-vs-rtx4090/a.md"] == "Hardware not recorded (rtx3090-vs-rtx4090)"
