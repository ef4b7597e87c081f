"""What is recorded beside a job's output, and what of it is published."""

import json
import shutil

import pytest

from sitegen.ingest.stored.job_task import Task
from tests.support import FIXTURES, dataset, exported, sitegen, write

STORED = FIXTURES / "stored" / "run-1"


def test_the_record_holds_what_no_log_does(bench):
    bench.program("plain", '#!/bin/sh\nprintf "caf\\351\\r\\n" >&2\nexec llama-bench "$@"\n')
    bench.models(heron="SIGABRT")
    bench.env["NOT_CONFIGURED"] = "unrecorded"
    bench.configure('[[run.backend]]\ncommand = ["plain"]\nenv = { SPEED = 40 }')
    bench.run()
    record = json.loads(bench.files["heron.d0.run.json"])
    assert record["command"] == ["plain", "-m", "heron.gguf", *bench.calls[0][2:]]
    assert (record["environment"], record["exit_status"], record["signal"]) == ({"SPEED": "40"}, 134, "SIGABRT")
    assert record["started"] < record["ended"] and record["seconds"] > 0
    assert record["host"]["os"] and record["host"]["cpu"] and record["host"]["memory_bytes"] > 2**28
    assert bench.files["heron.d0.stderr.log"].startswith("caf\ufffd\nggml_cuda_init".encode())
    assert not any(b"unrecorded" in content for content in bench.files.values())


def test_nothing_private_is_published(bench):
    bench.program("relay", '#!/bin/sh\nshift\nexec "$@"\n')
    bench.models(**{"PRIVATE folder/heron": "oom", "PRIVATE folder/wren": ""})
    for round_ in (1, 2):
        env = f'HF_TOKEN = "PRIVATE{round_}", CACHE = "/home/PRIVATE{round_}/c", ROCBLAS_USE_HIPBLASLT = "0"'
        bench.configure(f'[[run.backend]]\ncommand = ["relay", "PRIVATE{round_}", "llama-bench"]\nenv = {{ {env} }}')
        bench.run()
    assert sitegen("build", "--strict", cwd=bench.folder).returncode == 0
    site = b"".join(
        path.read_bytes() for path in (bench.folder / "site").rglob("*") if "plotly" not in path.name and path.is_file()
    )
    assert b"PRIVATE" not in site and str(bench.folder).encode() not in site
    assert b"ROCBLAS_USE_HIPBLASLT=0" in site
    assert b"GiB of memory" not in site  # the benchmark may have run elsewhere


def test_no_other_command_executes_what_a_configuration_names(bench):
    bench.models(heron="")
    bench.run("models")
    bench.configure('[[run.backend]]\ncommand = ["touch", "ran", "--"]')
    for command in (["build"], ["check"], ["export"], ["summary"], ["compare", ".", "."], ["run", "--dry-run"]):
        assert sitegen(*command, cwd=bench.folder).returncode == 0
    assert not (bench.folder / "ran").exists()


def test_the_second_format_of_records_opens_whole():
    data = exported(STORED.with_name("run-2"))
    first, second = sorted({result["campaign"] for result in data["results"]})
    assert second == f"{first} #2"
    assert sorted((r["campaign"], r["model"], r["backend"], r["variant"], r["test"]) for r in data["results"]) == [
        (campaign, model, "cpu", "one thread", "tg4")
        for campaign, model in ((first, "tiny-F32"), (first, "tiny-F32 (earlier file 1)"), (second, "tiny-F32"))
    ]
    assert [(f["model"], f["kind"], f["campaign"]) for f in data["failures"]] == [("cut", "load", second)]
    assert data["skipped"] == []


def test_the_digests_of_the_second_format_stay_as_they_are():
    """Otherwise every saved job would run again."""
    task = Task(
        backend=None,
        variant=None,
        launcher=["/usr/bin/ssh", "far", "llama-bench"],
        environment={"OMP_NUM_THREADS": "1", "HF_TOKEN": "invented"},
        model_file="/srv/bench/models/tiny-F32.gguf",
        depth=0,
        args=["-rpc", "192.0.2.7:50052"],
    )
    assert (task.make_digests().command, task.make_digests().model_path) == ("ae5ec14d", "287527bc")


def test_the_first_format_of_records_opens_whole():
    data = exported(STORED)
    assert [(r["model"], r["backend"], r["variant"], r["depth"], r["test"]) for r in data["results"]] == [
        ("tiny-F32", "cpu", "one thread", depth, test) for depth in (0, 32) for test in ("pp16", "tg4")
    ]
    assert [(f["model"], f["kind"], f["depth"]) for f in data["failures"]] == [("cut", "load", 0)]
    assert data["skipped"] == []


def test_the_owner_may_still_give_other_labels(tmp_path):
    shutil.copytree(STORED, tmp_path / "logs")
    write(
        tmp_path, {"sitegen.toml": '[[source]]\npath = "logs"\nbackend = "blas"\n[rename.variant]\n"one thread" = ""'}
    )
    assert {(r["backend"], r["variant"]) for r in exported(tmp_path)["results"]} == {("blas", None)}


def test_results_do_not_depend_on_stderr_which_repositories_often_ignore(tmp_path):
    shutil.copytree(STORED, tmp_path / "logs", ignore=shutil.ignore_patterns("*.log"))
    data = exported(tmp_path / "logs")
    assert (len(data["results"]), [f["message"] for f in data["failures"]]) == (4, ["exit status 1"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sitegen_run": 1', '"sitegen_run": 3', "newer sitegen"),
        ('"depth": 0', '"depth": "deep"', "damaged (depth: "),
        ('"depth": 0', '"depth": 0,,', "damaged (Invalid JSON"),
    ],
)
def test_a_record_that_cannot_be_read_warns_and_its_results_stay(tmp_path, old, new, message):
    record = shutil.copytree(STORED, tmp_path / "logs") / "tiny-F32.cpu.one-thread.d0.run.json"
    record.write_text(record.read_text().replace(old, new))
    records = dataset(tmp_path / "logs").records
    assert len(records.results) == 4
    assert [(warning.file, message in warning.message) for warning in records.warnings] == [(record.name, True)]


def test_the_first_configuration_with_a_run_table_opens_whole(bench):
    bench.models(heron="")
    write(bench.folder, {"sitegen.toml": STORED.with_suffix(".toml").read_bytes()})
    said = bench.run("--dry-run")
    first, second = said.stdout.splitlines()
    assert first.startswith("OMP_NUM_THREADS=1 ") and "nice llama-bench -m " in first and "run-1" in said.stderr
    assert "heron.gguf -d 32 -p 16 -n 4 -t 1 " in second


@pytest.mark.parametrize("command", ['["llama-bench"]', '["ssh", "{}", "llama-bench"]'])
def test_an_early_failure_is_on_the_hardware_that_its_command_showed_in_other_jobs(bench, command):
    bench.program("ssh", '#!/bin/sh\nshift\nexec sh -c "$*"\n')
    bench.models(heron="", wren="SIGSEGV early")
    backend = '[[run.backend]]\nname = "{0}"\nenv = {{ GPU = "NVIDIA {0}" }}\ncommand = {1}\n'
    bench.configure("".join(backend.format(name, command.format(name)) for name in ("L4", "A10")))
    bench.run()
    for records in (bench.data["results"], bench.data["failures"]):
        machines = {(record["backend"], record["machine"]) for record in records}
        assert machines == {("L4", "NVIDIA L4"), ("A10", "NVIDIA A10")}


def test_check_gives_a_job_one_line():
    listed = [
        line.partition(":")[0] for line in sitegen("check", STORED, "--verbose").stdout.splitlines() if ".cpu." in line
    ]
    assert [name.partition("thread.")[2] for name in listed] == ["d0.stderr.log", "d0.jsonl", "d32.jsonl"]
