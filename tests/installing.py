"""Install the programs that tests need. Each function says whether it could."""

import os
import shutil
import subprocess
from pathlib import Path


def apt(*packages):
    release = Path("/etc/os-release")
    if not release.exists() or "ID=debian" not in release.read_text().splitlines():
        return False
    command = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    steps = (["update"], ["install", "-y", "--no-install-recommends", *packages])
    return all(subprocess.run([*command, *step], env=environment, check=False).returncode == 0 for step in steps)


def conda(prefix, *packages):
    """From conda-forge, into a folder of its own."""
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    command = [program, "create", "-y", "-q", "-p", str(prefix), "--override-channels", "-c", "conda-forge", *packages]
    return bool(program) and subprocess.run(command, check=False).returncode == 0
