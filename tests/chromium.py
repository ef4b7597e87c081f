"""Find Chromium for the browser tests. Run as a module, this installs it where it is missing."""

import os
import shutil
import subprocess
import sys

from tests.installing import apt

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


def find():
    """The browser named by CHROMIUM or found on the PATH. None leaves the choice to Playwright."""
    names = filter(None, [os.environ.get("CHROMIUM"), "chromium", "google-chrome", "chromium-browser"])
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find(), args=_QUIET)


if __name__ == "__main__" and not find() and not apt("chromium", "fonts-inter"):
    subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
