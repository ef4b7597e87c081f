"""The package as users get it: built, installed into an environment of its own, and run away from the checkout."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import urllib.request
import venv
from pathlib import Path

import pytest

from tests.support import ROOT, git, log, write

pytestmark = pytest.mark.slow


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_dependencies_resolve_for_the_oldest_python_that_is_claimed():
    claimed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    oldest = claimed.removeprefix(">=") + ".0"
    chosen = run(sys.executable, "-m", "uv", "pip", "compile", "--python-version", oldest, "pyproject.toml", cwd=ROOT)
    assert "pandas==" in chosen


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_builds_and_serves_once_installed(tmp_path, origin):
    source = tmp_path / "source"
    for name in ("sitegen", "site_template", "assets"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", cwd=source)  # by way of the sdist
        (requirement,) = source.glob("dist/*.whl")
    else:
        for step in (["init"], ["add", "."], ["commit", "-m", "Source"]):
            git(source, *step)
        requirement = f"git+{source.as_uri()}"
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths("venv", vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    # Dependencies are borrowed from this environment. That does not bring the checkout, whose .pth file is not read.
    write(Path(paths["purelib"]), {"borrowed.pth": sysconfig.get_path("purelib")})
    python, command = Path(paths["scripts"], "python"), Path(paths["scripts"], "sitegen")
    run(
        python,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--ignore-installed",
        requirement,
        cwd=tmp_path,
    )
    shutil.rmtree(source)

    project = write(tmp_path / "project", {"logs/m__a.log": log()})
    assert str(tmp_path / "env") in run(python, "-c", "import sitegen.resources as r; print(r.ASSETS)", cwd=project)
    run(command, "init", cwd=project)
    run(command, "build", cwd=project)
    assert "My llama.cpp benchmarks" in (project / "site/index.html").read_text("utf-8")
    with subprocess.Popen([command, "serve", "--port", "0"], cwd=project, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(match[0] for line in server.stderr if (match := re.search(r"http://\S+", line)))
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"location.reload" in direct.open(f"{url}__preview/preview.js").read()
            assert b"filter-search" in direct.open(url).read()
        finally:
            server.kill()
