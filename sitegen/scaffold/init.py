"""Write the files of a new project, overwriting nothing, and say what to do next."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from sitegen.errors import UsageError
from sitegen.git import default_branch, try_git
from sitegen.resources import SITE_MARKER
from sitegen.scaffold.install_source import check_source, installed_source

_WORKFLOW = ".github/workflows/sitegen.yml"
_HERE = Path(__file__).parent


def init_project(folder: Path, install_from: str | None) -> Iterator[str]:
    """Yield a line of the report as each step is done."""
    source = check_source(install_from) if install_from else installed_source()
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give init a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    inside = (try_git(folder, "rev-parse", "--show-prefix") or "").rstrip("/")
    values = {
        "@BRANCH@": json.dumps(default_branch(folder)),
        "@SOURCE@": json.dumps(source) if source else "${{ vars.SITEGEN_SOURCE }}",
        "@PROJECT@": json.dumps(f"./{inside}" if inside else "."),
    }
    workflow = (_HERE / "workflow.yml").read_text("utf-8")
    for mark, value in values.items():
        workflow = workflow.replace(mark, value)
    is_new_workflow = not os.path.lexists(folder / _WORKFLOW)
    files = {"sitegen.toml": (_HERE / "config.toml").read_text("utf-8"), "logs/.gitkeep": "", _WORKFLOW: workflow}
    for name, text in files.items():
        if os.path.lexists(folder / name):
            yield f"Kept {folder / name}, which already exists."
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())
            yield f"Wrote {folder / name}"
    yield from _ignore_site(folder)
    yield "\nNext:" if folder == Path() else f"\nNext, in {folder}:"
    steps = _next_steps(must_move=is_new_workflow and bool(inside), needs_source=is_new_workflow and not source)
    for number, step in enumerate(steps, 1):
        yield f"  {number}. {step}"


def _ignore_site(folder: Path) -> Iterator[str]:
    """Add the built site to `.gitignore`, unless that names it already, or a folder of that name is the owner's."""
    path, site = folder / ".gitignore", folder / "site"
    if site.is_dir() and any(site.iterdir()) and not (site / SITE_MARKER).is_file():
        return
    if path.is_symlink() or path.is_dir():
        yield f"Kept {path}, which is no plain file. Add /site/ to what Git ignores."
        return
    old = path.read_bytes() if path.exists() else b""
    if any(line.strip().strip(b"!/") == b"site" for line in old.splitlines()):
        return
    line_end = b"\r\n" if b"\r\n" in old else b"\n"
    with path.open("ab") as file:
        if old and not old.endswith(b"\n"):
            file.write(line_end)
        file.write(b"/site/" + line_end)
    yield f"Added /site/ to {path}" if old else f"Wrote {path}"


def _next_steps(*, must_move: bool, needs_source: bool) -> list[str]:
    """Return what the user does next. Both arguments are about the workflow."""
    steps = [
        "Save some runs:  llama-bench -m MODEL.gguf -v > logs/MODEL__BACKEND.log 2>&1",
        "Look at them:    sitegen serve --open",
    ]
    if must_move:
        steps.append(f"Move {_WORKFLOW} to the same path at the top of the repository, where GitHub looks for it.")
    if needs_source:
        steps.append(
            "This copy of sitegen came from a local path, which GitHub cannot reach. Set the repository variable\n"
            "     SITEGEN_SOURCE to its git+https address. Or commit its wheel, delete the workflow, and run:\n"
            "     sitegen init --install-from ./NAME.whl"
        )
    steps.append("On GitHub, choose Settings > Pages > Source: GitHub Actions. Then commit and push.")
    steps.append("To let readers add their results, fill in repository and submissions in sitegen.toml.")
    steps.append(
        "For a table of best speeds in your README, put the lines <!-- sitegen:summary --> and\n"
        "     <!-- /sitegen:summary --> there, and run:  sitegen summary --into README.md"
    )
    return steps
