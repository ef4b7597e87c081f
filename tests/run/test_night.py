"""Crashes, hangs, interruptions, and running again."""

import json
import signal
import subprocess
import sys
import urllib.request

import pytest

pytestmark = pytest.mark.slow


def failures(bench):
    return {f["model"]: (f["kind"], f["message"]) for f in bench.data["failures"]}


def test_each_way_to_fail_costs_one_job_and_is_named(bench):
    bench.models(a="SIGSEGV", b="oom", c="SIGKILL early", d="3 early", e="0", f="134", g="SIGABRT late", h="")
    bench.run("models")
    assert failures(bench) == {
        "a": ("crash", "exit status 139 (Segmentation fault)"),
        "b": (
            "oom",
            "ggml_backend_cuda_buffer_type_alloc_buffer: allocating 9000 MiB: cudaMalloc failed: out of memory",
        ),
        "c": ("crash", "exit status 137 (Killed)"),
        "d": ("crash", "exit status 3"),
        "e": ("incomplete", "it ended before its results were complete"),
        "f": ("crash", "exit status 134 (Aborted)"),
    }
    assert "".join(result["model"] for result in bench.data["results"]) == "abefgghh"
    assert {(f["backend"], *f["inferred"]) for f in bench.data["failures"]} == {("CUDA",)}


def test_a_failure_has_its_depth_and_settings(bench):
    bench.models(heron="oom deep")
    bench.run("models", "--", "-d", "0,8192", "-ub", "2048", "-fa", "1")
    (failure,) = bench.data["failures"]
    assert (failure["depth"], failure["settings"]) == (8192, {"flash_attn": 1, "n_ubatch": 2048})
    assert len(bench.data["results"]) == 3


@pytest.mark.parametrize("relay", [[], ["docker"]])
def test_a_timeout_ends_every_process_of_the_job(bench, relay):
    bench.program("docker", '#!/bin/sh\n"$@"\n')
    bench.models(a="hang", b="")
    bench.configure(f"timeout_s = 2\n[[run.backend]]\ncommand = {[*relay, 'llama-bench']}\nenv = {{ LEAVE = 1 }}")
    bench.run()
    bench.wait_for_end(bench.hanging())
    assert failures(bench) == {"a": ("hang", "stopped at the time limit of 2 s")}
    assert len(bench.data["results"]) == 3


def test_endless_output_is_stopped_and_can_still_be_read(bench):
    bench.models(a="chatter")
    bench.run("models")
    assert failures(bench) == {"a": ("crash", "stopped for printing more than a log may hold")}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_an_interrupted_job_leaves_nothing_and_is_what_is_left(bench, name):
    bench.models(a="", b="hang", c="")
    process = bench.start("run", "models")
    pids = bench.hanging()
    process.send_signal(number := getattr(signal, name))
    assert process.wait(60) == (-number if name == "SIGKILL" else 128 + number)
    bench.wait_for_end(pids)
    assert sorted(bench.files) == ["a.d0.jsonl", "a.d0.run.json", "a.d0.stderr.log"]
    bench.mend()
    assert "1 of 3 jobs ran earlier" in bench.run("models").stderr
    assert (len(bench.calls), len(bench.data["results"]), failures(bench)) == (4, 6, {})
    assert not list(bench.logs.glob(".*"))


def test_a_write_that_fails_leaves_no_file_of_that_job(bench):
    bench.models(heron="")
    limited = "import resource as r, sitegen.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (700, 700)); c.main()"
    command = [sys.executable, "-B", "-c", limited, "run", "models"]
    done = subprocess.run(command, cwd=bench.folder, env=bench.env, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "cannot write to logs: File too large. This job is not saved" in done.stderr
    assert bench.files == {}


def test_a_record_without_its_output_is_no_run_and_is_done_again(bench):
    bench.models(heron="", wren="")
    bench.run("models")
    (bench.logs / "wren.d0.jsonl").unlink()
    assert ({result["model"] for result in bench.data["results"]}, failures(bench)) == ({"heron"}, {})
    bench.run("models")
    assert len(bench.calls) == 3 and "wren.d0.try2.jsonl" in bench.files


def test_a_second_run_is_refused_and_a_preview_shows_only_what_has_ended(bench):
    bench.models(a="", b="wait")
    running = bench.start("run", "models")
    lines = iter(running.stderr)
    next(line for line in lines if line.startswith("[2/2]"))
    assert "pp512" in next(lines)  # while its job goes on
    assert "another `sitegen run` is writing to logs" in bench.run("models", status=1).stderr
    said = next(line for line in bench.start("serve", "logs", "--port", "0").stderr if "http://" in line)
    address = next(word for word in said.split() if word.startswith("http://")).rstrip("/.")

    def shown():
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/results.json") as answer:
            data = json.load(answer)
        assert data["failures"] == []
        return "".join(result["model"] for result in data["results"])

    assert shown() == "aa"
    bench.mend()
    bench.wait_for(lambda: shown() == "aabb")


def test_only_retry_failed_does_a_failure_again_and_nothing_is_overwritten(bench):
    bench.models(a="", b="SIGSEGV")
    bench.run("models")
    before = bench.files
    assert "Ran 0 jobs into logs. Of 2 in all, 1 finished and 1 failed." in bench.run("models").stderr
    bench.run("models", "--retry-failed")
    assert len(bench.data["failures"]) == 1
    bench.mend()
    bench.run("models", "--retry-failed")
    bench.run("models", "--retry-failed")
    assert (len(bench.calls), failures(bench)) == (4, {})
    assert before.items() < bench.files.items()
    assert "".join(result["model"] for result in bench.data["results"]) == "aabbbb"
    assert not any(result["inferred"] or result["variant"] for result in bench.data["results"])


@pytest.mark.parametrize(
    ("change", "setting", "values"),
    [
        ("env = { SPEED = 40 }", "SPEED", ["", "40"]),
        ('args = ["-ub", "64"]', "n_ubatch", [512, 64]),
        ('args = ["--numa", "isolate"]', "numa", ["", "isolate"]),
        ('command = ["nice", "llama-bench"]', "launcher", ["#1", "#2"]),
        ('command = ["env", "GGML_CUDA_GRAPHS=0", "llama-bench"]', "GGML_CUDA_GRAPHS", ["", "0"]),
    ],
)
def test_a_changed_job_runs_again_and_is_no_repeat(bench, change, setting, values):
    bench.models(heron="")
    for extra in ("", change, "", change):
        bench.configure(f'[[run.backend]]\nname = "cuda"\n{extra}')
        bench.run()
    replies = [result for result in bench.data["results"] if result["test"] == "tg128"]
    assert [(result["settings"][setting], result["inferred"]) for result in replies] == [
        (value, []) for value in values
    ]


def test_a_timeout_inside_the_command_is_a_hang_too(bench):
    bench.models(a="124 early")
    bench.configure('[[run.backend]]\ncommand = ["timeout", "60", "llama-bench"]')
    bench.run()
    assert failures(bench)["a"][0] == "hang"


def test_a_lost_connection_is_no_failure_of_a_model(bench):
    lost = 'echo "ssh: connect to host far port 22: No route to host" >&2; exit 255'
    bench.program("ssh", f'#!/bin/sh\nshift\ncase "$*" in *b.gguf*) {lost};; esac\nexec sh -c "$*"\n')
    bench.models(a="", b="", c="")
    bench.configure('[[run.backend]]\ncommand = ["ssh", "far", "llama-bench"]')
    assert "No route to host" in bench.run(status=1).stderr
    assert (failures(bench), len(bench.data["results"])) == ({}, 2)
    assert len(bench.run("--dry-run").stdout.splitlines()) == 2


def test_what_run_printed_is_no_lost_result(bench):
    bench.models(a="", b="oom")
    (bench.logs / "nohup.out").write_text(bench.run("models").stderr, "utf-8")
    assert [skipped.get("lost") for skipped in bench.data["skipped"]] == [None]
    assert list(failures(bench)) == ["b"]
