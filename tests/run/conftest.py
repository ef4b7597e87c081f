import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.support import exported, sitegen_process, write


class Bench:
    """A folder in which `llama-bench` is the stand-in."""

    def __init__(self, folder):
        self.folder, self.logs = folder, folder / "logs"
        self.program("llama-bench", f"#!{sys.executable} -S\n" + Path(__file__).with_name("stand_in.py").read_text())
        self.env = {"PATH": f"{folder / '.bin'}{os.pathsep}{os.environ['PATH']}", "CALLS": str(folder / ".bin/calls")}
        self.started = []

    def program(self, name, text):
        (write(self.folder, {f".bin/{name}": text}) / ".bin" / name).chmod(0o755)

    def models(self, **fates):
        write(self.folder, {f"models/{name}.gguf": fate for name, fate in fates.items()})

    def mend(self):
        """Let every job succeed from now on, with the same model files."""
        write(self.folder, {".bin/mended": ""})

    def configure(self, text):
        write(self.folder, {"sitegen.toml": f'[[source]]\npath = "logs"\n[run]\nmodels = ["models"]\n{text}'})

    def run(self, *arguments, status=0):
        done = sitegen_process("run", *arguments, cwd=self.folder, env=self.env)
        assert done.returncode == status, done.stderr
        return done

    def start(self, *arguments):
        command, env = [sys.executable, "-m", "sitegen", *arguments], {**os.environ, **self.env}
        self.started.append(subprocess.Popen(command, cwd=self.folder, env=env, stderr=subprocess.PIPE, text=True))
        return self.started[-1]

    @property
    def calls(self):
        """The arguments of each job so far."""
        file = Path(self.env["CALLS"])
        return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []

    @property
    def data(self):
        return exported(self.logs)

    @property
    def files(self):
        return {path.name: path.read_bytes() for path in self.logs.glob("[!.]*")}

    @property
    def benchmarks(self):
        """The processes that were given a model of this folder."""
        models = str(self.folder / "models")
        return [process for process in psutil.process_iter(["cmdline"]) if models in str(process.info["cmdline"])]

    def hanging(self):
        """The processes of a job that hangs, once it does."""
        file = self.folder / ".bin/pids"
        self.wait_for(lambda: file.exists() and file.read_text())
        return json.loads(file.read_text())

    def wait_for_end(self, pids):
        def is_alive(pid):
            try:
                return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
            except psutil.NoSuchProcess:
                return False

        self.wait_for(lambda: not any(map(is_alive, pids)))

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.02)


@pytest.fixture
def bench(tmp_path):
    if os.name != "posix":
        pytest.skip("the stand-in needs POSIX signals")
    bench = Bench(tmp_path)
    yield bench
    for process in bench.started:
        process.terminate()
        process.communicate()
