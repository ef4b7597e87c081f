"""The real llama-bench, from `run` to a page in the browser."""

import html
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest

from tests import llama_bench
from tests.browser.reader import Reader
from tests.support import exported, sitegen, sitegen_process, write

pytestmark = pytest.mark.slow

SMALL = ["-p", "16", "-n", "4", "-r", "2", "-t", "1"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    if not (program := llama_bench.find()):
        pytest.skip("needs conda-forge's CPU build of llama.cpp, which `make test` installs with micromamba or conda")
    monkeypatch.setenv("PATH", f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}")
    llama_bench.write_model(tmp_path / "models/tiny-F32.gguf")
    return lambda *arguments: sitegen_process("run", "models", *arguments, cwd=tmp_path)


def test_from_a_folder_of_models_to_a_page(run, tmp_path, page):
    llama_bench.write_model(tmp_path / "models/it's split.gguf", shards=2)
    write(tmp_path, {"models/cut.gguf": (tmp_path / "models/tiny-F32.gguf").read_bytes()[:100_000]})
    assert run("--", *SMALL, "-d", "0,32").returncode == 0
    data = exported(tmp_path / "logs")
    assert {(r["model"], r["depth"], r["test"], r["repetitions"]) for r in data["results"]} == {
        (model, depth, test, 2) for model in ("tiny-F32", "it's split") for depth in (0, 32) for test in ("pp16", "tg4")
    }
    assert len(data["results"]) == 8
    assert [(f["model"], f["kind"], f["depth"]) for f in data["failures"]] == [("cut", "load", 0), ("cut", "load", 32)]
    assert len({(r["backend"], r["machine"], *r["inferred"]) for r in data["results"] + data["failures"]}) == 1
    assert data["results"][0]["inferred"] == []

    assert sitegen("build", "logs", cwd=tmp_path).returncode == 0
    page.goto(f"{(tmp_path / 'site/index.html').as_uri()}#view=grid")
    assert "GiB of memory" in page.inner_text("header")
    first = next(r for r in data["results"] if (r["model"], r["depth"], r["test"]) == ("tiny-F32", 0, "pp16"))
    cell = page.locator('td[data-model="tiny-F32"][data-test="pp16"]')
    assert f"{first['tps']:.2f}" in cell.inner_text().replace(",", "")
    assert "Model did not load" in page.locator('td[data-model="cut"]').first.inner_text()
    cell.click()
    assert "threads 1" in page.inner_text("#details dl") and "poll 50" not in page.inner_text("#details dl")
    page.get_by_text("tiny-F32.d0.run.json").click()
    page.get_by_text("llama-bench -m tiny-F32.gguf -p 16").wait_for()


def ask_server(command, folder):
    """Start llama-server on this computer, and return its answer to a request for three tokens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    body = json.dumps({"prompt": [1, 2, 3], "n_predict": 3, "ignore_eos": True}).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        ["env", *shlex.split(command), "--host", "127.0.0.1", "--port", str(port)], cwd=folder
    ) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), opener.open(f"http://127.0.0.1:{port}/completion", body, timeout=30) as answer:
                    return json.load(answer)
                time.sleep(0.1)
        finally:
            server.kill()
    pytest.fail("llama-server ended without an answer")


def test_both_commands_of_the_page_work(run, tmp_path, page):
    write(tmp_path, {"sitegen.toml": '[[run.backend]]\nenv = { OMP_WAIT_POLICY = "passive" }'})
    run("--", *SMALL, "-d", "0,512", "-fa", "0", "-ctk", "q8_0", "-ub", "64", "-nkvo", "1", "--numa", "distribute")
    measured = exported(tmp_path / "logs")["results"][-1]
    assert measured["measurements"]["host_mib"] > 0 and measured["trained_context"] == 4096

    assert sitegen("build", "logs", cwd=tmp_path).returncode == 0
    reader = Reader(page)
    reader.open(tmp_path / "site", "view=planner&prompt=400&reply=50&memory-gib=8")
    reader.dialog("[data-answer=fits] td:last-child button")
    (server,) = reader.texts("dialog[open] .command code")
    page.keyboard.press("Escape")
    with reader.away("a.model-name"):
        bench = reader.texts("#commands code")[1]
    assert all(command.startswith("OMP_WAIT_POLICY=passive ") and "--numa" in command for command in (server, bench))

    again = subprocess.run(
        f"{bench} -r 1 -o jsonl", shell=True, cwd=tmp_path / "models", capture_output=True, check=True
    )
    (repeated,) = exported(write(tmp_path / "again", {"run.jsonl": again.stdout}))["results"]
    assert repeated["settings"].items() <= measured["settings"].items()
    assert repeated["test"] == "tg4"
    assert ask_server(server, tmp_path / "models")["tokens_predicted"] == 3


def test_an_invalid_combination_costs_only_itself_and_run_ends_with_the_answer(run, tmp_path):
    done = run("--", *SMALL, "-d", "0,512", "-fa", "0,1", "-ub", "32,128", "-ctv", "f16,q8_0")
    assert "Running 16 jobs" in done.stderr and "Of 16 in all, 12 finished and 4 failed" in done.stderr
    data = exported(tmp_path / "logs")
    assert len(data["results"]) == 24
    assert {(f["kind"], f["settings"]["type_v"], f["settings"]["flash_attn"]) for f in data["failures"]} == {
        ("context", "q8_0", 0)
    }
    answer = [line.strip() for line in done.stderr.partition("\ntiny-F32\n")[2].partition("\n\n")[0].splitlines()]
    assert answer[0].startswith("Prompts: ") and answer[1].startswith("Generation: ")
    assert ask_server(answer[-1], tmp_path / "models")["tokens_predicted"] == 3
    sitegen("build", "logs", cwd=tmp_path)
    page = html.unescape((tmp_path / "site/models/tiny.html").read_text("utf-8"))
    assert all(line.removesuffix(":") in page for line in answer)


def test_the_answer_says_what_an_older_build_takes_for_its_load_mode(run):
    assert "Your build has --no-mmap" in run("--", *SMALL, "-mmp", "0").stderr


def test_the_saved_files_name_no_folder_and_keep_what_was_allocated(run, tmp_path):
    run("--", *SMALL, "--hf-token", "invented-secret", "-ts", "1/1", "-ot", r"blk\.0\.ffn_.*=CPU", "--progress")
    saved = "".join(path.read_text() for path in (tmp_path / "logs").iterdir())
    assert not any(
        text in saved for text in ("invented-secret", tmp_path.name, str(llama_bench.PREFIX), "create_tensor")
    )
    for text in ("model buffer size", "KV buffer size", "output buffer size", "compute buffer size", "n_ctx_train"):
        assert text in saved
    assert "llama-bench: benchmark 2/2: generation run 2/2" in saved
    settings = exported(tmp_path / "logs")["results"][0]["settings"]
    assert (settings["tensor_split"], settings["tensor_buft_overrides"]) == ("1.00/1.00", r"blk\.0\.ffn_.*=CPU")


@pytest.mark.skipif(sys.platform != "linux", reason="only glibc's loader names the libraries")
def test_a_library_that_changes_behind_a_script_begins_a_campaign(run, tmp_path):
    library = Path(shutil.copy(llama_bench.PREFIX / "lib/libggml-cpu.so.0", tmp_path / "models"))
    script = f'#!/bin/sh\nLD_PRELOAD="{library}" exec llama-bench "$@"\n'
    write(tmp_path, {"bench.sh": script, "sitegen.toml": '[[run.backend]]\ncommand = ["./bench.sh"]'})
    (tmp_path / "bench.sh").chmod(0o755)
    run("--", *SMALL)
    assert "Ran 0 jobs" in run("--", *SMALL).stderr
    library.write_bytes(library.read_bytes() + b"rebuilt")
    assert "a library changed, so a new campaign begins" in run("--", *SMALL).stderr
    assert len({result["campaign"] for result in exported(tmp_path / "logs")["results"]}) == 2


def test_a_job_over_the_time_limit(run, tmp_path):
    write(tmp_path, {"sitegen.toml": "[run]\ntimeout_s = 0.5"})
    run("--", "-p", "0", "-n", "30000", "-t", "1")
    assert [failure["kind"] for failure in exported(tmp_path / "logs")["failures"]] == ["hang"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_job_that_runs_out_of_memory(run, tmp_path):
    limited = ["sh", "-c", 'ulimit -v 3000000 && exec "$@"', "sh", sys.executable, "-m", "sitegen", "run", "models"]
    subprocess.run([*limited, "--", *SMALL, "-d", "100000000,0"], cwd=tmp_path, check=True)
    data = exported(tmp_path / "logs")
    assert ([(f["kind"], f["depth"]) for f in data["failures"]], len(data["results"])) == ([("oom", 100000000)], 2)


def test_a_file_whose_header_shows_that_it_is_no_model_is_passed_over(run, tmp_path):
    llama_bench.write_model(tmp_path / "models/heron-draft.gguf", architecture="eagle3")
    llama_bench.write_model(tmp_path / "models/words.gguf", shapes={})
    (command,) = run("--dry-run").stdout.splitlines()
    assert "tiny-F32.gguf" in command


def test_switches_may_be_swept(run, tmp_path):
    run("--", *SMALL, "-nkvo", "0,1")
    assert {result["settings"]["no_kv_offload"] for result in exported(tmp_path / "logs")["results"]} == {0, 1}


@pytest.mark.parametrize(
    "options",
    ["-dev CUDA0", "-lm none", "-ctk q9", "-fa on", "-nkvo on", "--mmap true", "--no-host 0,yes", "-embd 0-1"],
)
def test_an_option_that_this_build_rejects_or_misreads_is_found_first(run, tmp_path, options):
    done = run("--", *options.split())
    assert done.returncode == 2 and options in done.stderr and "Nothing was run" in done.stderr
    assert not (tmp_path / "logs").exists()
