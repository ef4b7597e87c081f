"""Run Git. Arguments are passed as a list, never through a shell."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sitegen.errors import SitegenError

# Set inside hooks, where they would point every command at the hook's repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(SitegenError):
    """Git refused. The message is Git's own, with credentials in addresses removed."""


def git(folder: Path, *arguments: str, env: Mapping[str, str] | None = None, stdin: bytes = b"") -> str:
    """Return what Git prints, without the last line break. Raise `GitError` if it fails."""
    environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    try:
        done = subprocess.run(
            ["git", "-c", "protocol.ext.allow=never", *arguments],
            cwd=folder,
            env={**environment, "LC_ALL": "C", **(env or {})},
            input=stdin,
            capture_output=True,
            check=False,
        )
    except FileNotFoundError:
        raise GitError("Git is not installed, or is not on the PATH") from None
    if done.returncode:
        raise GitError(without_credentials(done.stderr.decode("utf-8", "replace").strip()))
    return done.stdout.decode("utf-8", "replace").removesuffix("\n")


def without_credentials(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "", text)


def try_git(folder: Path, *arguments: str, stdin: bytes = b"") -> str | None:
    """Return what Git prints, or None if it fails, which is how it answers "no" to many questions."""
    try:
        return git(folder, *arguments, stdin=stdin)
    except GitError:
        return None


def default_branch(folder: Path) -> str:
    """Return the remote's default branch, which others are merged into, or else the current branch."""
    for remote in sorted((try_git(folder, "remote") or "").split(), key=lambda name: name != "origin"):
        prefix = f"refs/remotes/{remote}/"
        if head := try_git(folder, "symbolic-ref", "--quiet", f"{prefix}HEAD"):
            return head.removeprefix(prefix)
        for name in ("main", "master"):
            if try_git(folder, "rev-parse", "--verify", "--quiet", prefix + name):
                return name
    return try_git(folder, "symbolic-ref", "--short", "HEAD") or "main"
