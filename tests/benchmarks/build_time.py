"""Time and memory of whole processes: the floor, the import of the dependencies, and a cold build."""

import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

_FLOOR = """
import os, re, sys
rate = re.compile(r"(\\d+\\.\\d+) ± (\\d+\\.\\d+)")
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(folder, name), encoding="utf-8") as log:
            rate.findall(log.read())
"""
_IMPORTS = "import click, jinja2, markdown, nh3, pandas, plotly.graph_objects, pydantic, watchdog.observers"


def seconds(*arguments, cwd=None):
    started = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], cwd=cwd, check=True, capture_output=True)
    return time.perf_counter() - started


def floor(logs):
    return seconds("-c", _FLOOR, logs)


def imports():
    return seconds("-c", _IMPORTS)


def build(code, logs, site):
    """Return the seconds of a build by the checkout `code`. Python looks in the current folder first."""
    shutil.rmtree(site, ignore_errors=True)
    return seconds("-m", "sitegen", "build", logs, "-o", site, cwd=code)


def peak_megabytes(code, logs, site):
    """Return the peak of a build and its child processes together. It is not timed, because sampling takes time."""
    peak, done = 0, threading.Event()

    def sample():
        nonlocal peak
        while not done.wait(0.02):
            with suppress(psutil.Error):
                sizes = [child.memory_full_info() for child in psutil.Process().children(recursive=True)]
                # PSS counts a page that processes share once. Only Linux has it.
                peak = max(peak, sum(getattr(size, "pss", size.rss) for size in sizes))

    sampler = threading.Thread(target=sample)
    sampler.start()
    build(code, logs, site)
    done.set()
    sampler.join()
    return peak / 1e6
