"""Find Chromium for the browser tests. Run as a module, this installs it and the page's font where they are missing."""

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


def has_font():
    """Say whether Inter is installed. The tests of what fits a screen measure text in it."""
    return (
        bool(shutil.which("fc-list")) and subprocess.run(["fc-list", "--quiet", "Inter"], check=False).returncode == 0
    )


if __name__ == "__main__":
    if not find() and not apt("chromium"):
        subprocess.run([sys.executable, "-m", "playwright", "install", "--with-deps", "chromium"], check=True)
    if not has_font() and not apt("fonts-inter"):
        print("Install the font Inter. In a wider font, the tests of what fits a screen fail.")
