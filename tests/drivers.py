"""Firefox and WebKit for Selenium, and actionlint. Run as a module, this installs them where it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.installing import apt, conda

GECKO = Path(sys.prefix, "gecko")
ACTIONLINT = Path(sys.prefix, "actionlint")


def find(*names):
    path = os.pathsep.join([os.environ.get("PATH", ""), str(GECKO / "bin"), str(ACTIONLINT / "bin")])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def firefox():
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = find("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(find("geckodriver")))


def webkit(display):
    from selenium import webdriver

    options = webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    environment = {**os.environ, "DISPLAY": display, "LIBGL_ALWAYS_SOFTWARE": "1"}
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(find("WebKitWebDriver"), env=environment))


def start_screen():
    """A virtual screen, which WebKit needs, and its name."""
    screen = subprocess.Popen(
        [find("Xvfb"), "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        text=True,
    )
    return screen, f":{screen.stdout.readline().strip()}"


if __name__ == "__main__":
    programs = {"firefox-esr": ("firefox-esr", "firefox"), "webkit2gtk-driver": ("WebKitWebDriver",), "xvfb": ("Xvfb",)}
    if missing := [package for package, names in programs.items() if not find(*names)]:
        apt(*missing)
    if not find("geckodriver"):
        conda(GECKO, "geckodriver")
    if not find("actionlint"):
        conda(ACTIONLINT, "actionlint")
