"""Sources that live in a Git repository: fetch one folder of one revision, and keep it for offline use."""

import hashlib
import os
import re
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from sitegen.errors import SitegenError
from sitegen.git import GitError, git, without_credentials
from sitegen.records import Notice

# A stalled connection gives up instead of hanging, and nothing asks for a password.
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "30"}


def cache_folder() -> Path:
    chosen = os.environ.get("SITEGEN_CACHE_DIR")
    return Path(chosen).resolve() if chosen else user_cache_path("sitegen", appauthor=False, opinion=False)


def fetch_source(name: str, url: str, rev: str | None, path: str) -> tuple[Path, Notice | None]:
    """Return the local copy of `path`, and a warning if that copy may be out of date."""
    path = path.replace("\\", "/").removeprefix("./").strip("/") or "."
    entry = cache_folder() / "git" / hashlib.sha256(f"{url}\n{rev}\n{path}".encode()).hexdigest()[:20]
    pointer = entry / "current"
    cached = entry / pointer.read_text("ascii") / path if pointer.is_file() else None
    if cached and cached.exists() and re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", rev or ""):
        return cached, None
    place = f"{without_credentials(url)} at {rev or 'HEAD'}"
    try:
        commit = _fetch(entry, url, rev or "HEAD", path)
    except GitError as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        if cached and cached.exists():
            return cached, Notice(f"source {name!r}: cannot fetch {place}, so the cached copy is used ({cause}).")
        short = " A commit must be written in full." if re.fullmatch(r"[0-9a-f]{6,39}", rev or "") else ""
        raise SitegenError(
            f"source {name!r}: cannot fetch {place}: {cause}.{short}\n"
            f"To use a local copy of {path!r}, add --source {name}=PATH, or give its PATH in place of all sources."
        ) from None
    if not (entry / commit / path).exists():
        raise SitegenError(f"source {name!r}: {place} has no {path!r}. Check the source's path.")
    pointer.write_text(commit, "ascii")
    return entry / commit / path, None


def _fetch(entry: Path, url: str, rev: str, path: str) -> str:
    """Check `path` out into a folder named for its commit. The folder appears whole or not at all."""
    entry.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry, ignore_cleanup_errors=True) as scratch:
        work = Path(scratch) / "work"
        git(entry, "init", "--quiet", "--template=", str(work))
        git(work, "remote", "add", "--", "origin", url)
        git(work, "fetch", "--quiet", "--depth=1", "--no-tags", "--filter=blob:none", "origin", rev, env=_UNATTENDED)
        commit = git(work, "rev-parse", "FETCH_HEAD^{commit}")
        if not (entry / commit).exists():
            (work / ".git/info").mkdir(exist_ok=True)
            literal = "*" if path == "." else re.sub(r"([*?\[\]! #])", r"\\\1", path)
            (work / ".git/info/sparse-checkout").write_text(f"/{literal}\n", "utf-8")
            options = ("-c", "core.sparseCheckout=true", "-c", "core.symlinks=false", "-c", "core.autocrlf=false")
            git(work, *options, "checkout", "--quiet", "--detach", commit, env=_UNATTENDED)
            work.rename(entry / commit)
    return commit
