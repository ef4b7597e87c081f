"""A saved job stands only for the build and the model file that it measured."""

import json
import os
import time

import pytest

from tests.support import FIXTURES, best_speeds, dataset, sitegen, write


def gate(bench):
    return sitegen("compare", "baseline.json", "logs", "--fail-on-regression", cwd=bench.folder).returncode


def save_baseline(bench):
    bench.run("models")
    assert sitegen("export", "logs", "-o", "baseline.json", cwd=bench.folder).returncode == 0


def replies(bench):
    """The campaign's number, the model, the depth and the speed of each tg128."""
    results = [result for result in bench.data["results"] if result["test"] == "tg128"]
    campaigns = sorted({result["campaign"] or "" for result in results})
    return sorted((campaigns.index(r["campaign"] or "") + 1, r["model"], r["depth"], int(r["tps"])) for r in results)


@pytest.mark.parametrize(
    ("files", "variables", "options"),
    [
        ({".bin/libggml-cuda.so.0": "rebuilt"}, {}, []),
        ({".bin/ggml-vulkan.DLL": "added"}, {}, []),
        ({"lib64/libllama.so": "installed"}, {}, []),
        ({}, {"BUILD": "7001"}, []),
        ({}, {"GGML_CUDA_FORCE_MMQ": "1"}, []),
        ({}, {}, ["--new-campaign"]),
    ],
)
def test_a_new_build_is_a_new_campaign_which_the_gate_and_the_summary_go_by(bench, files, variables, options):
    bench.models(heron="")
    write(bench.folder, {".bin/libggml-cuda.so.0": "built"})
    save_baseline(bench)
    write(bench.folder, files)
    bench.env |= {"SPEED": "25", **variables}
    bench.run("models", *options)
    assert "Ran 0 jobs" in bench.run("models").stderr
    assert replies(bench) == [(1, "heron", 0, 50), (2, "heron", 0, 25)]
    assert gate(bench) == 1
    assert '"tps": 25.' in json.dumps(best_speeds(dataset(bench.logs)))


def test_the_gate_passes_a_new_build_that_is_as_fast_and_fails_one_that_crashes(bench):
    bench.models(heron="")
    save_baseline(bench)
    bench.run("models", "--new-campaign")
    assert gate(bench) == 0
    bench.program("llama-bench", '#!/bin/sh\n[ "$1" != -m ] || kill -SEGV $$\n')
    bench.run("models")
    assert gate(bench) == 1


def test_a_new_depth_of_a_new_build_joins_no_old_curve(bench):
    bench.program("ssh", '#!/bin/sh\nshift\nexec sh -c "$*"\n')
    bench.models(heron="")
    bench.configure('[[run.backend]]\ncommand = ["ssh", "far", "llama-bench"]')
    bench.run()
    bench.env |= {"BUILD": "7001", "SPEED": "25"}
    assert "it reports another build, so a new campaign begins" in bench.run("--", "-d", "4096").stderr
    assert replies(bench) == [(1, "heron", 0, 50), (2, "heron", 4096, 25)]


def test_the_owners_name_for_a_campaign_is_numbered(bench):
    bench.models(heron="")
    bench.run("models")
    bench.run("models", "--new-campaign")
    write(bench.folder, {"sitegen.toml": '[[source]]\npath = "logs"\ncampaign = "Winter"'})
    (machine,) = dataset(bench.folder).machines
    assert [sheet.campaign for sheet in machine.sheets] == ["Winter", "Winter #2"]


def test_new_dates_and_other_files_change_nothing(bench):
    bench.models(heron="")
    bench.run("models")
    for name in (".bin/llama-bench", "models/heron.gguf"):
        os.utime(bench.folder / name, (time.time() + 60,) * 2)
    write(bench.folder, {".bin/llama-cli": "new", "lib/libz.so": "new"})
    assert "Ran 0 jobs" in bench.run("models").stderr


def test_a_dry_run_sees_a_rebuilt_program(bench):
    bench.models(heron="")
    bench.run("models")
    assert bench.run("models", "--dry-run").stdout == ""
    write(bench.folder, {".bin/libllama.dylib": "rebuilt"})
    assert "heron.gguf" in bench.run("models", "--dry-run").stdout


@pytest.mark.parametrize("padding", [0, 5_000_000])
def test_a_replaced_model_runs_again_and_takes_over_its_name(bench, padding):
    bench.models(**{"heron-00001-of-00002": "", "heron-00002-of-00002": "old" + " " * padding, "wren": ""})
    save_baseline(bench)
    bench.models(**{"heron-00002-of-00002": "new" + " " * padding})
    bench.env["SPEED"] = "25"
    assert "1 of 2 jobs ran earlier" in bench.run("models").stderr
    assert "Ran 0 jobs" in bench.run("models").stderr
    assert replies(bench) == [(1, "heron", 0, 25), (1, "heron (earlier file 1)", 0, 50), (1, "wren", 0, 50)]
    assert gate(bench) == 1


def test_the_failure_of_a_file_that_was_replaced_goes(bench):
    bench.models(heron="3 early")
    bench.run("models")
    bench.models(heron="")
    bench.run("models")
    assert (replies(bench), bench.data["failures"]) == ([(1, "heron", 0, 50)], [])


@pytest.mark.parametrize(("file", "saved"), [(".bin/libllama.so", []), ("models/a.gguf", ["b"])])
def test_a_change_in_the_middle_of_a_job_saves_nothing_of_it(bench, file, saved):
    bench.models(a="wait", b="")
    write(bench.folder, {".bin/libllama.so": "built"})
    running = bench.start("run", "models")
    next(line for line in running.stderr if "pp512" in line)
    write(bench.folder, {file: "replaced"})
    bench.mend()
    assert "changed while `run` was working" in running.stderr.read() and running.wait() == 1
    assert sorted({name.partition(".")[0] for name in bench.files}) == saved


@pytest.fixture
def first_format(bench):
    """The frozen folder of the first format, as if it had been saved here a minute ago."""
    bench.models(**{"tiny-F32": "", "cut": ""})
    bench.program("llama-bench", (bench.folder / ".bin/llama-bench").read_text().replace("abc7000", "3c585b3"))
    bench.env["BUILD"] = "1"
    for name in (".bin/llama-bench", "models/tiny-F32.gguf", "models/cut.gguf"):
        os.utime(bench.folder / name, (time.time() - 60,) * 2)
    for file in (FIXTURES / "stored/run-1").iterdir():
        text = file.read_text().replace("/srv/bench", str(bench.folder))
        write(bench.logs, {file.name: text.replace("/usr/local/bin", str(bench.folder / ".bin"))})
    backend = '[[run.backend]]\nname = "cpu"\nvariant = "one thread"\nenv = { OMP_NUM_THREADS = 1 }'
    bench.configure(f'depths = [0, 32]\nargs = ["-p", 16, "-n", 4, "-r", 2, "-t", 1]\n{backend}')
    return bench


def test_a_folder_of_the_first_format_resumes(first_format):
    assert "3 of 4 jobs ran earlier" in first_format.run().stderr
    assert "Ran 1 job" in first_format.run("--retry-failed").stderr
    data = first_format.data
    assert ({result["campaign"] for result in data["results"]}, data["failures"]) == ({None}, [])
    assert not any("launcher" in result["settings"] for result in data["results"])


@pytest.mark.parametrize(("change", "count"), [("BUILD", 4), (".bin/libllama.so", 4), ("models/tiny-F32.gguf", 3)])
def test_a_folder_of_the_first_format_notices_what_changed_since(first_format, change, count):
    if change == "BUILD":
        first_format.env["BUILD"] = "2"
    else:
        os.utime(write(first_format.folder, {change: "new"}) / change, (time.time() + 1,) * 2)
    assert f"Ran {count} jobs" in first_format.run().stderr
    assert "Ran 0 jobs" in first_format.run().stderr


def test_a_new_campaign_replaces_only_the_cells_that_it_ran_again(bench):
    bench.models(heron="", ibis="")
    bench.run("models")
    bench.env |= {"BUILD": "4", "SPEED": "25"}
    bench.run("models/heron.gguf")
    sitegen("export", bench.logs, "-o", bench.folder / "saved.json")
    for path in (bench.logs, bench.folder / "saved.json"):
        bests = [best for best in best_speeds(dataset(path)) if best["test"].startswith("tg")]
        assert [(best["model"], int(best["tps"])) for best in bests] == [("heron", 25), ("ibis", 50)]
