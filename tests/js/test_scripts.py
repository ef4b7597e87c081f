"""The arithmetic's unit tests, the syntax of the linked scripts, and the reader of pasted output. All need Node."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sitegen.ingest.formats.row import SETTING_NAMES
from sitegen.ingest.runs.splitter import split_runs
from sitegen.ingest.text.decode import decode
from sitegen.render.assets import linked_script
from tests.support import DEMO, FIXTURES, ROOT, lines, log, record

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
        for entry in ("main.js", "theme.js", "preview.js")
    ]
    assert len(later) == 1
    for code in linked + later:
        script = tmp_path / "script.cjs"  # not a module, so that a leftover import is an error
        script.write_bytes(code)
        node("--check", script)


def read_pasted(texts):
    """What the page's reader makes of each text: its results, or its message."""
    script = f"""
        import {{ readPasted }} from {json.dumps((ROOT / "assets/js/core/paste.js").as_uri())};
        import {{ readFileSync }} from "node:fs";
        const [texts, headings] = JSON.parse(readFileSync(0, "utf8"));
        const read = (text) => {{ try {{ return readPasted(text, headings); }} catch (e) {{ return e.message; }} }};
        console.log(JSON.stringify(texts.map(read), (_, v) => (v instanceof Map ? Object.fromEntries(v) : v)));
    """
    return json.loads(node("--input-type=module", "-e", script, stdin=json.dumps([texts, SETTING_NAMES])))


def test_the_pages_reader_agrees_with_ours_or_refuses_by_line():
    paths = [path for folder in (FIXTURES, DEMO) for path in sorted(folder.rglob("*")) if path.is_file()]
    texts, agreed = [decode(path.read_bytes()) for path in paths], set()
    for path, text, theirs in zip(paths, texts, read_pasted(texts), strict=True):
        if isinstance(theirs, str):
            assert re.match(r"Line \d+: ", theirs)
            continue
        ours = [row for run in split_runs(text).runs for row in run.rows]
        assert len(theirs) == len(ours), path
        for pasted, (line, facts, tps, stddev, *_) in zip(theirs, ours, strict=True):
            found = [pasted[key] for key in ("line", "type", "params", "size", "tps", "sd")]
            assert found == [line, facts.model_type, facts.params_b, facts.size_gib, tps, stddev], path
            assert (pasted["test"]["name"], pasted["test"]["depth"]) == (facts.test.name, facts.test.depth), path
            assert {key: pasted["settings"][key] for key, _ in facts.settings} == dict(facts.settings), path
            agreed.add((facts.format, path))
    assert len(agreed) > 60
    assert {form for form, _ in agreed} == {"markdown", "json", "jsonl"}


def test_the_pages_reader_names_the_line_that_it_cannot_read():
    table, one = log(), lines(record())
    texts = [
        table.replace("50.00", "50,00"),
        table[: table.index("tg128")],
        table.split("\n", 2)[2],
        one + one[:90],
        "\nhello",
    ]
    assert [message.split(":")[0] for message in read_pasted(texts)] == [f"Line {n}" for n in (4, 4, 1, 2, 2)]
