"""Write the files of a new project, overwriting nothing, and say what to do next."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from sitegen.errors import UsageError
from sitegen.git import try_git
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
        "@BRANCH@": json.dumps(_default_branch(folder)),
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
    yield "\nNext:" if folder == Path() else f"\nNext, in {folder}:"
    steps = _next_steps(must_move=is_new_workflow and bool(inside), needs_source=is_new_workflow and not source)
    for number, step in enumerate(steps, 1):
        yield f"  {number}. {step}"


def _next_steps(*, must_move: bool, needs_source: bool) -> list[str]:
    """Return what the user does next. Both arguments are about the workflow."""
    steps = [
        "Save some runs:  llama-bench -m MODEL.gguf > logs/MODEL__BACKEND.log 2>&1",
        "Look at them:    sitegen serve --open",
    ]
    if must_move:
        steps.append(f"Move {_WORKFLOW} to the same path at the top of the repository, where GitHub looks for it.")
    if needs_source:
        steps.append(
            "This copy of sitegen came from a local path, which GitHub cannot reach. Set the repository variable\n"
            "     SITEGEN_SOURCE to its git+https address, or delete the workflow and run init with --install-from."
        )
    steps.append("On GitHub, choose Settings > Pages > Source: GitHub Actions. Then commit and push.")
    steps.append(
        "For a table of best speeds in your README, put the lines <!-- sitegen:summary --> and\n"
        "     <!-- /sitegen:summary --> there, and run:  sitegen summary --into README.md"
    )
    return steps


def _default_branch(folder: Path) -> str:
    """Return the remote's default branch, which others are merged into, or else the current branch."""
    for remote in sorted((try_git(folder, "remote") or "").split(), key=lambda name: name != "origin"):
        prefix = f"refs/remotes/{remote}/"
        if head := try_git(folder, "symbolic-ref", "--quiet", f"{prefix}HEAD"):
            return head.removeprefix(prefix)
        for name in ("main", "master"):
            if try_git(folder, "rev-parse", "--verify", "--quiet", prefix + name):
                return name
    return try_git(folder, "symbolic-ref", "--short", "HEAD") or "main"
