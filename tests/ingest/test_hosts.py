"""Hosts in the lines of schedulers and shells, and words that only look like addresses."""

import pytest

from sitegen.privacy.redact import redact
from tests.support import cuda_banner, dataset, exported, log, write


@pytest.mark.parametrize(
    "line",
    [
        "slurmstepd: error: *** JOB 123 ON PRIVATE18 CANCELLED AT 2026-05-01T10:00:00 DUE TO TIME LIMIT ***",
        "slurmstepd-PRIVATE19: error: *** STEP 1.0 ON PRIVATE19 CANCELLED AT 2026-05-01T10:00:00 ***",
        "slurmstepd-PRIVATE19: error: Detected 1 oom_kill event in StepId=1.0.",
        "srun: error: PRIVATE[01-02]: tasks 0-1: Out Of Memory",
        "./all.sh: line 3: 12345 Segmentation fault      (core dumped) ssh PRIVATE llama-bench -m heron.gguf",
        "./all.sh: line 3: 12345 Segmentation fault      ssh -p 22 PRIVATE ./bench.sh",
        "./all.sh: line 3: 12345 Aborted                 (core dumped) timeout 60 srun -w PRIVATE llama-bench",
        "./all.sh: line 3: 12345 Killed                  kubectl exec PRIVATE -- llama-bench",
        "[1]+  Segmentation fault      (core dumped) ssh PRIVATE llama-bench",
        "[1]    12345 segmentation fault (core dumped)  ssh PRIVATE llama-bench",
        "./all.sh: line 3: 12345 Segmentation fault      sshpass -p PRIVATE ssh box llama-bench",
        "./all.sh: Zeile 3: 12345 Speicherzugriffsfehler  ssh PRIVATE llama-bench",
        "fish: Job 1, 'ssh PRIVATE llama-bench' terminated by signal SIGSEGV (Address boundary error)",
        "zsh: segmentation fault  ssh PRIVATE llama-bench",
    ],
)
def test_a_failure_names_no_host(tmp_path, line):
    records = dataset(write(tmp_path, {"m__cuda.log": f"{cuda_banner()}{log({}, build=None)}{line}\n"})).records
    (failure,) = records.failures
    assert failure.kind != "incomplete"
    assert "PRIVATE" not in failure.message + "".join(entry.text for entry in records.logs)


@pytest.mark.parametrize("command", ['"ssh PRIVATE sync"', "'curl PRIVATE'", "PRIVATE.sh"])
def test_benchys_command_after_each_run_is_left_out(command):
    assert (
        redact(f"$ llama-benchy --post-run-cmd {command} --pp 512")
        == "$ llama-benchy --post-run-cmd <command> --pp 512"
    )


@pytest.mark.parametrize("text", ["OC@450W", "boost@2.7GHz", "PR:17485", "ub:1024", "ctx:32768", "build:7001"])
def test_a_label_with_a_number_is_no_address(text):
    assert redact(text) == text


@pytest.mark.parametrize("text", ["pi:50052", "gpubox:8080", "box2:8192", "zelda@3090ti"])
def test_a_short_host_is_still_hidden(text):
    assert redact(text) in ("<address>", "<user>@<host>")


@pytest.mark.parametrize(
    ("headings", "variants"),
    [
        (("RPC to 192.168.1.10", "RPC to 192.168.1.11"), ["RPC to <address>", "RPC to <address> #2"]),
        (("Host: alpha", "Host: beta"), ["Host: <address>", "Host: <address> #2"]),
        (("From /home/zelda/a", "From /home/zelda/b"), ["From <path>", "From <path> #2"]),
        (("ub:1024", "ub:2048"), ["ub:1024", "ub:2048"]),
    ],
)
def test_headings_that_differ_in_a_hidden_value_stay_apart(tmp_path, headings, variants):
    text = "".join(f"## {heading}\n{log({'tg128': 10 + at})}" for at, heading in enumerate(headings))
    assert [result["variant"] for result in exported(write(tmp_path, {"m__cuda.md": text}))["results"]] == variants
