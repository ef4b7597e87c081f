"""Imports run down the layers of docs/architecture.md, never up."""

import ast
import re

from tests.support import ROOT

LAYERS = [
    ("__main__",),
    ("cli", "__init__"),
    ("preview", "scaffold", "publish", "run"),
    ("pipeline", "check"),
    ("render",),
    ("compare",),
    ("summary",),
    ("findings",),
    ("export",),
    ("dataset",),
    ("dataset.labels", "dataset.clean"),
    ("dataset.sheets", "dataset.gaps", "dataset.expected_tests", "dataset.sweeps", "dataset.cells", "dataset.gpus"),
    ("sources",),
    ("config",),
    ("ingest",),
    ("ingest.naming",),
    ("ingest.parse",),
    ("ingest.context", "ingest.streams"),
    ("ingest.runs", "ingest.draft", "ingest.run"),
    ("ingest.block_reader", "ingest.doubtful_tables"),
    ("ingest.lines",),
    ("ingest.blocks", "ingest.outline"),
    ("ingest.tools",),
    ("ingest.text.notebook", "ingest.text.repair"),
    ("ingest.messages",),
    ("ingest.formats",),
    ("ingest.text",),
    ("privacy",),
    ("report",),
    ("identity",),
    ("output", "parallel", "git", "github"),
    ("records", "errors", "resources"),
]
SCRIPT_LAYERS = ["open-grid.js", "open-summary.js", "main.js", "app.js", "views", "ui", "core"]


def depth(module):
    """A module belongs to the longest name that it starts with. One in no layer fails the test."""
    names = {name: index for index, layer in enumerate(LAYERS) for name in layer}
    return names[max((name for name in names if f"{module}.".startswith(f"{name}.")), key=len)]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: imports are absolute"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_python_imports_run_down():
    package = ROOT / "sitegen"
    pairs = [
        (".".join(path.relative_to(package).with_suffix("").parts), name.removeprefix("sitegen."))
        for path in package.rglob("*.py")
        for name in imports(path)
        if name.startswith("sitegen.")
    ]
    assert ("cli.inputs", "errors.UsageError") in pairs
    assert [(module, name) for module, name in pairs if depth(name) < depth(module)] == []


def test_script_imports_run_down():
    folder = ROOT / "assets/js"
    pairs = [
        (path.relative_to(folder).parts[0], (path.parent / name).resolve().relative_to(folder).parts[0])
        for path in folder.rglob("*.js")
        for name in re.findall(r'^(?:import .*|\}) from "(.+)";', path.read_text("utf-8"), re.MULTILINE)
    ]
    assert ("ui", "core") in pairs
    assert [pair for pair in pairs if SCRIPT_LAYERS.index(pair[1]) < SCRIPT_LAYERS.index(pair[0])] == []
