"""The three files of a job are fit to commit, and still say all that was measured."""

import json
import re

from sitegen.ingest.stored.job_task import Task
from sitegen.run.saved_output import OutputCleaner
from tests.support import exported, shared, write

TALKATIVE = """#!/bin/sh
echo "+ $0 $* $HF_TOKEN" >&2
echo "Connection to $2 closed. Is $HF_TOKEN right? See /home/PRIVATE/relay.txt" >&2
shift 3
exec "$@"
"""
KEPT = re.compile(r"(?i)buffer size|n_ctx|offload|warn|error|fail|alloc|Device \d|^\.+$|^\||^build|ggml_cuda_init")


def clean(text, model_file="/opt/bench/job/models/heron.gguf"):
    task = Task(
        backend=None, variant=None, launcher=["llama-bench"], environment={}, model_file=model_file, depth=0, args=[]
    )
    return OutputCleaner(task).clean(text.encode())


def test_no_saved_file_holds_a_secret_an_address_or_a_folder(bench):
    bench.program("relay", TALKATIVE)
    bench.models(**{"PRIVATE folder/heron": "oom", "PRIVATE folder/wren": ""})
    command = '["relay", "-p", "PRIVATE-host", "API_KEY=PRIVATE-key", "llama-bench"]'
    variables = 'HF_TOKEN = "PRIVATE one", CACHE = "/home/PRIVATE/c", ROCBLAS_USE_HIPBLASLT = "0"'
    bench.configure(f"[[run.backend]]\ncommand = {command}\nenv = {{ {variables} }}")
    bench.run("--", "--hf-token", "PRIVATE two", "-rpc", "192.0.2.7:50052,PRIVATE.example:1")
    saved = b"".join(bench.files.values()).decode()
    assert [text for text in ("PRIVATE", "192.0.2", bench.folder.name) if text in saved] == []
    record = json.loads(bench.files["wren.d0.run.json"])
    assert record["args"] == ["--hf-token", "<token>", "-rpc", "<address>"]
    assert record["environment"]["ROCBLAS_USE_HIPBLASLT"] == "0"
    assert (len(bench.data["results"]), [failure["kind"] for failure in bench.data["failures"]]) == (3, ["oom"])


def test_another_hidden_address_is_another_job_and_another_token_is_not(bench):
    bench.models(heron="")
    for token, server in (("first", "192.0.2.7"), ("second", "192.0.2.7"), ("second", "192.0.2.8")):
        bench.run("models", "--", "--hf-token", token, "-rpc", f"{server}:50052")
    assert len(bench.calls) == 2
    assert {result["settings"]["launcher"] for result in bench.data["results"]} == {"#1", "#2"}


def test_a_record_stays_json_and_its_hidden_values_stay_apart():
    devices = ["RPC[192.0.2.7:50052]", "RPC[192.0.2.8:50052]", "RPC[192.0.2.7:50052]"]
    fields = {"model_filename": 'C:\\Users\\PRIVATE\\"a".gguf', "driver_version": "32.0.15.66", "avg_ts": 1.5}
    text = "".join(json.dumps({"devices": device, **fields}) + "\n" for device in devices)
    records = [json.loads(line) for line in clean(text, fields["model_filename"]).splitlines()]
    assert [record.pop("devices") for record in records] == ["RPC[<address>]", "RPC[<address>] #2", "RPC[<address>]"]
    assert records == [fields | {"model_filename": '"a".gguf'}] * 3


def test_a_gpu_log_loses_its_debug_lines_and_nothing_that_was_measured_or_allocated(tmp_path):
    folder = shared("h100/logs")
    for file in folder.iterdir():
        text = file.read_text()
        saved = text if file.name.endswith(".run.json") else clean(text)
        write(tmp_path, {file.name: saved})
        if file.suffix == ".log":
            assert len(saved) < 15_000 and "/opt/bench" not in saved
            wanted = [line for line in text.splitlines() if KEPT.search(line) and "/opt/bench" not in line]
            assert [line for line in saved.splitlines() if line in wanted] == wanted

    def facts(data):
        failures = [(failure["model"], failure["depth"], failure["kind"]) for failure in data["failures"]]
        return failures, [result | {"source": None} for result in data["results"]]

    assert facts(exported(tmp_path)) == facts(exported(folder))
