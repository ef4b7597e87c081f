"""Find Chromium for the browser tests. Run as a module, this installs it where it is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def find():
    """The browser named by CHROMIUM or found on the PATH. None leaves the choice to Playwright."""
    names = filter(None, [os.environ.get("CHROMIUM"), "chromium", "google-chrome", "chromium-browser"])
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find(), args=_QUIET)


def install():
    release = Path("/etc/os-release")
    if release.exists() and "ID=debian" in release.read_text().splitlines():
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        packages = ["chromium", "fonts-inter"]
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages], check=True, env=environment)
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)


if __name__ == "__main__" and not find():
    install()
