"""What many tests need: the command line, the shared inputs, and small logs of our own."""

import gc
import json
import os
import subprocess
import sys
from contextlib import chdir, suppress
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from sitegen.check.account import describe_grouping
from sitegen.cli import main
from sitegen.config import Config, load_config
from sitegen.dataset.cells import setting_text
from sitegen.errors import SitegenError
from sitegen.export.writers import json_chunks
from sitegen.pipeline import read_dataset
from sitegen.records import BADGES
from sitegen.sources.git_source import fetch_source
from sitegen.sources.project import Request, open_project
from sitegen.summary.request import Choice, choose_table, to_json

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
CAPTURES = FIXTURES / "captures"
DEMO = ROOT / "data" / "demo"
REPOSITORIES = (
    *("strix-halo-testing", "strix-halo-llamacpp", "bonsai-community", "bc250-lab", "pi-quants", "cloud-servers"),
    *("two-7900xtx", "sparse-v-notes", "dgx-spark-depths", "upstream-benches"),
    *("four-gpus", "strix-halo-studies", "ornith-turbo", "b70-pair"),
)


def shared(name):
    """A path in ../shared, which holds other people's logs and is not part of the project."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}, which is not part of the repository")
    return path


def r9700_logs(source="latest"):
    """The logs of one source of `data/r9700`: from ../shared, else from their pinned commit."""
    folder = ROOT.parent / "shared" / "r9700" / {"earlier": "earlier-logs", "latest": "logs"}[source]
    if folder.exists():
        return folder
    return _fetched_r9700_logs(source) or pytest.skip("needs the R9700 logs, and Git cannot reach their repository")


@cache
def _fetched_r9700_logs(name):
    (source,) = (source for source in load_config(ROOT / "data/r9700/sitegen.toml").source if source.name == name)
    with patch.dict(os.environ, SITEGEN_CACHE_DIR=str(ROOT / ".pytest_cache" / "sources")), suppress(SitegenError):
        return fetch_source(name, source.git, source.rev, source.path)
    return None


def sitegen(*arguments, cwd=None, stdin=None):
    """Run the command in this process, which saves the second that starting Python takes."""
    words = list(map(str, arguments))
    with chdir(cwd or "."):
        done = CliRunner().invoke(main, words, stdin, catch_exceptions=False, prog_name="sitegen")
    gc.unfreeze()  # The command turns collection off, since it expects to exit.
    gc.enable()
    return subprocess.CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def sitegen_process(*arguments, cwd=None, env=None):
    """Run the command in a process of its own, for a test of its environment, its signals or its start."""
    done = subprocess.run(
        [sys.executable, "-m", "sitegen", *map(str, arguments)],
        cwd=cwd,
        input="",
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def dataset(*paths, config=None, **overrides):
    return read_dataset(open_project(Request(paths, config, overrides)))


def exported(*paths, config=None):
    """What `sitegen export` prints for these paths, parsed."""
    found = read_dataset(open_project(Request(paths, config)), keeps_stored=True)
    return json.loads("".join(json_chunks(found.records)))


def best_speeds(found, **choice):
    """What `sitegen summary --format json` prints for a dataset, parsed."""
    return json.loads(to_json(choose_table(found, Choice(**choice), Config())))


def suggested_lines(*paths, config=None, is_verbose=False):
    """The part of `sitegen check` that can be pasted into `sitegen.toml`."""
    project = open_project(Request(paths, config))
    return "".join(f"{line}\n" for line in describe_grouping(project, read_dataset(project), is_verbose=is_verbose))


def write(folder, files):
    """Write {relative name: text or bytes} into a folder, and return the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def cuda_banner(name="NVIDIA GeForce RTX 3090", arch="compute capability 8.6"):
    kind = "ROCm" if arch.startswith("gfx") else "CUDA"
    return f"ggml_cuda_init: found 1 {kind} devices:\n  Device 0: {name}, {arch}, VMM: no\n"


def log(rows=None, *, model="llama 7B Q4_0", size="3.56 GiB", params="6.74 B", backend="CUDA", build=7000, **settings):
    """A Markdown log. `rows` maps a test to its rate, or to (rate, deviation); `build=None` leaves out that line."""
    rows = {"pp512": 1000, "tg128": 50} if rows is None else rows
    columns = ["model", "size", "params", "backend", *settings, "test", "t/s"]
    lines = [columns, ["---"] * len(columns)]
    for test, rate in rows.items():
        tps, stddev = rate if isinstance(rate, tuple) else (rate, 0.1)
        lines.append([model, size, params, backend, *map(str, settings.values()), test, f"{tps:.2f} ± {stddev:.2f}"])
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
    return table + ("" if build is None else f"\nbuild: abc{build:04} ({build})\n")


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, check=True)
    return done.stdout.decode().strip()


def record(tps=50, *, model="heron-7B-Q4_0", test=(0, 128), day=1, **fields):
    """One of llama-bench's JSON records, as a dict."""
    return {
        "build_commit": "abc7000",
        "build_number": 7000,
        "cpu_info": "Example CPU 1",
        "gpu_info": "NVIDIA GeForce RTX 3090",
        "backends": "CUDA",
        "model_filename": f"models/{model}.gguf",
        "model_type": "llama 7B Q4_0",
        "model_size": 3825065984,
        "model_n_params": 6738415616,
        "flash_attn": 0,
        "n_prompt": test[0],
        "n_gen": test[1],
        "n_depth": 0,
        "test_time": f"2026-01-{day:02}T00:00:00Z",
        "avg_ts": tps,
        "stddev_ts": 0.1,
    } | fields


def lines(*objects):
    return "".join(json.dumps(entry) + "\n" for entry in objects)


def row_detail(row):
    """Return what tells a row from the others of its model, with settings by their keys."""
    settings = (f"{key}={setting_text(value)}" for key, value in row.sweep)
    return ", ".join([*(BADGES.get(badge, badge) for badge in row.badges), *settings])
