"""A launcher stands between `run` and the benchmark, which may outlive it."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from sitegen.errors import InterruptedRunError
from sitegen.run.call import _stopping
from sitegen.run.process import Launcher

pytestmark = pytest.mark.slow

DETACHING = f"""#!{sys.executable} -S
import os, sys, time
if not os.fork():
    os.setsid()
    if not os.fork():
        os.execvp(sys.argv[1], sys.argv[1:])
    os._exit(0)
time.sleep(float(os.environ["LINGER"]) if "-m" in sys.argv else 0.3)
"""
# Like a container's manager, this starts the benchmark with none of the job's variables.
UNREACHABLE = DETACHING.replace("os.setsid()", 'os.setsid(); os.environ.pop("SITEGEN_JOB", "")')
# Nothing of the benchmark of model `a` shows on this computer.
REMOTE = '#!/bin/sh\ncase "$*" in *a.gguf*) echo "ggml_cuda_init: found 1 CUDA devices:" >&2; {};; esac\n'
REMOTE += 'for word; do [ "$word" = llama-bench ] && exec "$@"; shift; done\n'


def kinds(bench):
    return {failure["model"]: failure["kind"] for failure in bench.data["failures"]}


def launch_with(bench, script, *, linger):
    bench.program("launch", script)
    bench.configure(
        f'timeout_s = 3\n[[run.backend]]\ncommand = ["launch", "llama-bench"]\nenv = {{ LINGER = {linger} }}'
    )


@pytest.mark.parametrize("linger", [0, 600])
def test_a_benchmark_that_left_its_launcher_is_ended_at_the_limit(bench, linger):
    bench.models(a="wait", b="")
    launch_with(bench, DETACHING.replace('"-m" in sys.argv', '"a.gguf" in str(sys.argv)'), linger=linger)
    bench.run()
    assert (kinds(bench), len(bench.data["results"]), bench.benchmarks) == ({"a": "hang"}, 3, [])


def test_a_benchmark_that_outlives_its_launcher_is_followed_to_its_end(bench):
    bench.models(a="slow", b="")
    launch_with(bench, DETACHING, linger=0)
    bench.run()
    assert (kinds(bench), len(bench.data["results"])) == ({}, 4)


def test_no_job_starts_beside_a_benchmark_that_is_out_of_reach(bench):
    bench.models(a="wait", b="")
    launch_with(bench, UNREACHABLE, linger=0)
    try:
        assert "a benchmark is still running as process" in bench.run(status=1).stderr
        assert (kinds(bench), len(bench.calls)) == ({"a": "hang"}, 1)
    finally:
        bench.mend()


def test_a_benchmark_that_an_earlier_run_left_is_awaited(bench):
    bench.models(a="wait")
    command = ["llama-bench", "-m", bench.folder / "models/a.gguf", "-o", "jsonl"]
    bench.started.append(subprocess.Popen(command, env=bench.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
    bench.wait_for(lambda: bench.calls)
    running = bench.start("run", "models")
    assert running.stderr.readline().startswith("Running 1 job")
    assert "Waiting for a benchmark" in running.stderr.readline() and len(bench.calls) == 1
    bench.started[0].terminate()
    bench.wait_for(lambda: len(bench.calls) == 2)


@pytest.mark.parametrize(
    ("words", "ending", "goes_on"),
    [
        ([], "exec sleep 600", False),
        ([], "exit 255", False),
        ([], "exit 0", False),
        (["timeout", "1", "hop"], "exit 124", False),
        (["timeout", "-k", "5", "1"], "exit 124", True),
        ([], "exit 139", True),
        ([], "echo 'main: error: failed to load model' >&2; exit 1", True),
    ],
)
def test_jobs_behind_a_launcher_go_on_only_if_the_benchmark_is_known_to_be_over(bench, words, ending, goes_on):
    bench.program("launch", REMOTE.format(ending))
    bench.models(a="", b="")
    command = json.dumps(["launch", *words, "llama-bench"])
    bench.configure(
        f'timeout_s = 2\n[[run.backend]]\nname = "far"\ncommand = {command}\n[[run.backend]]\nname = "near"'
    )
    said = bench.run(status=0 if goes_on else 1).stderr
    assert ("may live on behind launch" in said) != goes_on
    measured = {(result["model"], result["backend"]) for result in bench.data["results"]}
    assert measured == {("a", "near"), ("b", "near"), *[("b", "far")] * goes_on}


def test_variables_reach_the_far_side_of_a_relay(bench):
    bench.program("ssh", '#!/bin/sh\nshift\nunset SPEED GPU\nexec sh -c "$*"\n')
    bench.models(heron="")
    variables = 'env = { SPEED = 40, GPU = "NVIDIA L4" }'
    bench.configure(f'[[run.backend]]\ncommand = ["ssh", "far", "llama-bench"]\n{variables}')
    bench.run()
    assert [int(result["tps"]) for result in bench.data["results"]] == [1000, 40]
    assert b"NVIDIA L4" in bench.files["heron.d0.jsonl"]
    bench.configure(f'[[run.backend]]\ncommand = ["ssh", "far", "./bench.sh"]\n{variables}')
    assert "ssh would not pass SPEED on" in bench.run(status=2).stderr


def test_a_signal_whose_exception_was_dropped_still_ends_the_job(tmp_path):
    with _stopping() as stop_if_asked, Launcher(tmp_path, stop_if_asked) as launcher:
        with suppress(InterruptedRunError):
            signal.raise_signal(signal.SIGTERM)
        with pytest.raises(InterruptedRunError):
            launcher.run([sys.executable, "-c", "import time; time.sleep(30)"], (), 60)
