"""What a Git remote's address says about a repository on GitHub."""

import re

_ADDRESS = re.compile(r"(?:\w+://)?(?:[^@/]+@)?github\.com(?::\d+(?=/[^/]+/))?[:/]([\w.-]+)/([\w.-]+?)(?:\.git)?/?")


def github_repository(address: str) -> tuple[str, str] | None:
    """Return the repository's owner and name, or None for an address that is not on GitHub."""
    match = _ADDRESS.fullmatch(address)
    return (match[1], match[2]) if match else None


def pages_url(address: str) -> str | None:
    found = github_repository(address)
    if found is None:
        return None
    owner, name = found
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/"
