"""The arithmetic's unit tests, and the syntax of the linked scripts. Both need Node."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen.render.assets import linked_script

NODE = shutil.which("node", path=Path(sys.executable).parent) or shutil.which("node")
IS_RECENT = NODE and subprocess.run([NODE, "-e", "Map.groupBy.name"], capture_output=True).returncode == 0
pytestmark = pytest.mark.skipif(not IS_RECENT, reason="needs Node 22 or newer, which `make test` sets up")


def node(*arguments, stdin=""):
    done = subprocess.run(
        [NODE, *arguments], input=stdin, capture_output=True, encoding="utf-8", timeout=60, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_arithmetic_and_linked_scripts(tmp_path):
    node("--test", *sorted(Path(__file__).parent.glob("*.test.js")))
    later = []
    linked = [
        linked_script(entry, lambda code: later.append(code.encode()) or "")
        for entry in ("open-grid.js", "open-summary.js", "theme.js", "preview.js")
    ]
    assert len(later) == 2
    for code in linked + later:
        script = tmp_path / "script.cjs"  # not a module, so that a leftover import is an error
        script.write_bytes(code)
        node("--check", script)
