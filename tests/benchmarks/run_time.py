"""What `sitegen run` adds to a job of the real llama-bench."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from tests import llama_bench

JOBS = 50


def seconds_of(command, **options):
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - started


def print_overhead(scratch):
    if not (program := llama_bench.find()):
        print("\n`sitegen run` is not measured: it needs the llama-bench that `make test` installs.")
        return
    for number in range(JOBS):
        llama_bench.write_model(scratch / f"models/m{number}.gguf")
    environment = os.environ | {"PATH": f"{Path(program).parent}{os.pathsep}{os.environ['PATH']}"}
    call = [sys.executable, "-m", "sitegen", "run", "models"]
    options = ["--", "-p", "16", "-n", "4", "-r", "2", "-t", "1"]
    commands = subprocess.check_output(
        [*call, "--dry-run", *options], cwd=scratch, env=environment, stderr=subprocess.DEVNULL, text=True
    )
    whole = seconds_of([*call, *options], cwd=scratch, env=environment)
    bare = sum(seconds_of(shlex.split(command)) for command in commands.splitlines())
    print(f"\n{JOBS} jobs: {whole:.2f} s by `sitegen run`, {bare:.2f} s alone; {(whole - bare) / JOBS:.3f} s more each")
