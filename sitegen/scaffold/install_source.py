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
    """Accept an address or a path. A bare name would be looked up on PyPI, and install a stranger's package."""
    if not re.fullmatch(r"(?:(?:git\+)?(?:https?|ssh|file)://|\.{1,2}/)[^\s$`\"'\\]+|[\w./+-]+\.whl", source):
        raise UsageError(
            f"--install-from {source}: give an address such as git+https://github.com/OWNER/REPO@TAG, "
            "or the path of a wheel in your repository. sitegen is not on PyPI."
        )
    return source


def installed_source() -> str | None:
    """From pip's record of the installation. A local clone stands for the repository that it was cloned from."""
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
        url = f"https://github.com/{found[0]}/{found[1]}"
    if not url or not url.startswith("https://"):
        return None
    return f"git+{without_credentials(url)}" + (f"@{commit}" if commit else "")
