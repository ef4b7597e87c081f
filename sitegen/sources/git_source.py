"""Sources that live in a Git repository: fetch one folder of one revision, and keep it in a cache."""

import hashlib
import os
import re
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from sitegen.errors import SitegenError
from sitegen.git import GitError, git, try_git, without_credentials

# A stalled connection gives up instead of hanging, and nothing asks for a password.
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "30"}
_CHECKOUT = ("-c", "core.sparseCheckout=true", "-c", "core.symlinks=false", "-c", "core.autocrlf=false")
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def cache_folder() -> Path:
    chosen = os.environ.get("SITEGEN_CACHE_DIR")
    return Path(chosen).resolve() if chosen else user_cache_path("sitegen", appauthor=False, opinion=False)


def fetch_source(name: str, url: str, rev: str | None, path: str) -> Path:
    """Return the local copy of `path`. A tag or a branch may have moved, so its cached copy is only offered."""
    path = path.replace("\\", "/").removeprefix("./").strip("/") or "."
    entry = cache_folder() / "git" / hashlib.sha256(f"{url}\n{rev}\n{path}".encode()).hexdigest()[:20]
    entry.mkdir(parents=True, exist_ok=True)
    with FileLock(entry / "lock"):
        pointer = entry / "current"
        known = pointer.read_bytes().decode("ascii", "replace") if pointer.is_file() else ""
        cached = entry / known / path if _is_intact(entry, known) and (entry / known / path).exists() else None
        if cached and _COMMIT.fullmatch(rev or ""):
            return cached
        place = f"{without_credentials(url)} at {rev or 'HEAD'}"
        try:
            commit = _fetch(entry, url, rev or "HEAD", path)
        except GitError as error:
            cause = " ".join(line for line in str(error).split("\n") if not line.startswith("warning:")).rstrip(". ")
            if cached:
                raise SitegenError(
                    f"source {name!r}: cannot fetch {place}: {cause}.\n"
                    f'To use the copy of the last fetch, which may be out of date, add --source "{name}={cached}"'
                ) from None
            short = " A commit must be written in full." if re.fullmatch(r"[0-9a-f]{6,39}", rev or "") else ""
            damaged = f" Its copy in the cache, {entry}, was changed and is not used." if known else ""
            raise SitegenError(
                f"source {name!r}: cannot fetch {place}: {cause}.{short}{damaged}\n"
                f"To use a local copy of {path!r}, add --source {name}=PATH, or give its PATH in place of all sources."
            ) from None
        if not (entry / commit / path).exists():
            raise SitegenError(f"source {name!r}: {place} has no {path!r}. Check the source's path.")
        pointer.write_text(commit, "ascii")
    return entry / commit / path


def _is_intact(entry: Path, commit: str) -> bool:
    """Return whether the cache holds that commit's files as they were checked out, and no others."""
    if not _COMMIT.fullmatch(commit) or not (entry / commit / ".git").is_dir():
        return False
    options = (*_CHECKOUT, "--git-dir=.git", "--work-tree=.")
    status = try_git(entry / commit, *options, "status", "--porcelain", "--ignored", "--untracked-files=all")
    return status == "" and try_git(entry / commit, *options, "rev-parse", "HEAD") == commit


def _fetch(entry: Path, url: str, rev: str, path: str) -> str:
    """Check `path` out into a folder named for its commit. The folder appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=entry, ignore_cleanup_errors=True) as scratch:
        work = Path(scratch) / "work"
        git(entry, "init", "--quiet", "--template=", str(work))
        git(work, "remote", "add", "--", "origin", url)
        git(work, "fetch", "--quiet", "--depth=1", "--no-tags", "--filter=blob:none", "origin", rev, env=_UNATTENDED)
        commit = git(work, "rev-parse", "FETCH_HEAD^{commit}")
        if not _is_intact(entry, commit):
            (work / ".git/info").mkdir(exist_ok=True)
            literal = "*" if path == "." else re.sub(r"([*?\[\]! #])", r"\\\1", path)
            (work / ".git/info/sparse-checkout").write_text(f"/{literal}\n", "utf-8")
            git(work, *_CHECKOUT, "checkout", "--quiet", "--detach", commit, env=_UNATTENDED)
            if os.path.lexists(entry / commit):
                (entry / commit).rename(Path(scratch) / "damaged")
            work.rename(entry / commit)
    return commit
