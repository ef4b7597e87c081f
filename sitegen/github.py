"""What a Git remote's address says about a repository on GitHub."""

import re

_ADDRESS = re.compile(r"(?:\w+://)?(?:[^@/]+@)?github\.com(?::\d+(?=/[^/]+/))?[:/]([\w.-]+)/([\w.-]+?)(?:\.git)?/?")


def github_repository(address: str) -> tuple[str, str] | None:
    """The owner and the name."""
    match = _ADDRESS.fullmatch(address)
    return (match[1], match[2]) if match else None


def pages_url(address: str) -> str | None:
    found = github_repository(address)
    if found is None:
        return None
    host = f"{found[0].lower()}.github.io"
    return f"https://{host}/" if found[1].lower() == host else f"https://{host}/{found[1]}/"
