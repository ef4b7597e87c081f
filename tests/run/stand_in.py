"""Behaves like llama-bench, as far as `sitegen run` can tell. The text of the model's file says what goes wrong."""

import json
import os
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

IS_FORK = "FORK" in os.environ  # like ik_llama.cpp, it then has neither -d nor JSONL
GPU = os.environ.get("GPU", "NVIDIA GeForce RTX 3090")
MENDED = Path(os.environ["CALLS"]).with_name("mended")  # once this file exists, nothing goes wrong
BUILD = int(os.environ.get("BUILD", 7000))
BANNER = f"ggml_cuda_init: found 1 CUDA devices:\n  Device 0: {GPU}, compute capability 8.6, VMM: yes"
VALUED = [
    "-m",
    "-p",
    "-n",
    "-fa",
    "-ub",
    "-r",
    "-o",
    "-oe",
    "--numa",
    "--prio",
    "--hf-token",
    "-rpc",
    "-t",
    *["-d"] * (not IS_FORK),
]
HELP = f"""usage: llama-bench [options]
  -p, --n-prompt <n>
  -fa, --flash-attn <0|1>
  -o, --output <csv|json|{"" if IS_FORK else "jsonl|"}md|sql>
  -oe, --output-err <csv|json|md|sql>
  -v, --verbose"""


def say(text):
    print(text, file=sys.stderr, flush=True)


def read_options():
    options, words = {}, iter(sys.argv[1:])
    for word in words:
        if word == "--help":
            print(HELP)
            sys.exit(0)
        if word != "-v" and word not in VALUED:
            print(HELP)
            sys.exit(f"error: invalid parameter for argument: {word}")
        options[word] = word in VALUED and next(words)
    return options


def hang():
    """With a child that ignores a polite request, and one that left the process group."""
    sleep = [sys.executable, "-c", "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(600)"]
    children = [subprocess.Popen(sleep).pid]
    if "LEAVE" in os.environ:
        children.append(subprocess.Popen(sleep, process_group=0).pid)
    Path(os.environ["CALLS"]).with_name("pids").write_text(json.dumps([os.getpid(), *children]))
    time.sleep(600)


def misbehave(fate, model):
    if fate == "hang":
        hang()
    if fate == "slow":
        time.sleep(1.5)
    while fate == "wait" and not MENDED.exists():
        time.sleep(0.02)
    while fate == "chatter":
        say("x" * 100_000)
    if fate == "oom":
        say("ggml_backend_cuda_buffer_type_alloc_buffer: allocating 9000 MiB: cudaMalloc failed: out of memory")
        sys.exit(f"main: error: failed to create context with model '{model}'")
    if fate.startswith("SIG"):
        os.kill(os.getpid(), getattr(signal, fate))
    if fate.isdigit():
        sys.exit(int(fate))


def main():
    options = read_options()
    if "--prio" in options:
        sys.exit("main: error: failed to set process priority")
    if "-m" not in options:
        say(BANNER)
        print(f"\nbuild: abc7000 ({BUILD})")
        return
    with open(os.environ["CALLS"], "a") as calls:
        print(json.dumps(sys.argv[1:]), file=calls)
    model, depth = Path(options["-m"]), int(options.get("-d", 0))
    fate, _, moment = ("" if MENDED.exists() else model.read_text()).partition(" ")
    if moment == "early":
        misbehave(fate, model)
    say(BANNER)
    say("| model | size | params | backend | test | t/s |\n| - | -: | -: | - | -: | -: |")
    print("[\n" * IS_FORK, end="")
    for prompt, reply, tps in ((512, 0, 1000.0), (0, 128, float(os.environ.get("SPEED", 50)))):
        if reply and (not moment or (moment == "deep" and depth)):
            misbehave(fate, model)
        record = {
            "build_commit": "abc7000",
            "build_number": BUILD,
            "backends": "CUDA",
            "gpu_info": GPU,
            "model_filename": str(model),
            "model_type": "llama 7B Q4_0",
            "model_size": 3825065984,
            "model_n_params": 6738415616,
            "n_ubatch": int(options.get("-ub", 512)),
            "n_prompt": prompt,
            "n_gen": reply,
            "n_depth": depth,
            "avg_ts": tps + time.time() % 0.5,
            "stddev_ts": 0.1,
            "test_time": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        }
        print(json.dumps(record, indent=2) + ("\n]" if reply else ",") if IS_FORK else json.dumps(record), flush=True)
        test = (f"pp{prompt}" if prompt else f"tg{reply}") + (f" @ d{depth}" if depth else "")
        say(f"| llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | {test} | {record['avg_ts']:.2f} ± 0.10 |")
    say(f"\nbuild: abc7000 ({BUILD})")
    if moment == "late":
        misbehave(fate, model)


if __name__ == "__main__":
    main()
