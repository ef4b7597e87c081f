"""An address from which a CI runner can install this copy of sitegen."""

import json
import re
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from sitegen.errors import UsageError
from sitegen.git import try_git, without_credentials
from sitegen.github import github_repository


def check_source(source: str) -> str:
    """Return an address or a path as it is. Refuse a bare name, which would install a stranger's package from PyPI."""
    if not re.fullmatch(r"(?:(?:git\+)?(?:https?|ssh|file)://|\.{1,2}/)[^\s$`\"'\\]+|[\w./+-]+\.whl", source):
        raise UsageError(
            f"--install-from {source}: give an address such as git+https://github.com/OWNER/REPO@TAG, "
            "or the path of a wheel in your repository. sitegen is not on PyPI."
        )
    return source


def installed_source() -> str | None:
    """Return the address that pip recorded for this installation, or None if a runner could not reach it.

    A local clone stands for the repository that it was cloned from.
    """
    try:
        record = json.loads(distribution("llama-bench-sitegen").read_text("direct_url.json") or "{}")
    except PackageNotFoundError:
        return None
    url, commit = record.get("url", ""), record.get("vcs_info", {}).get("commit_id")
    if url.startswith("file:"):
        clone = Path(url2pathname(urlsplit(url).path))
        url = (clone / ".git").exists() and try_git(clone, "config", "remote.origin.url")
        commit = url and try_git(clone, "merge-base", commit or "HEAD", "@{upstream}")  # the latest that was pushed
    elif not commit:
        return without_credentials(url) or None
    if url and (found := github_repository(url)):
        owner, name = found
        url = f"https://github.com/{owner}/{name}"
    if not url or not url.startswith("https://"):
        return None
    return f"git+{without_credentials(url)}" + (f"@{commit}" if commit else "")
