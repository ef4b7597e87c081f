"""`make bench`: speed, memory and weight on collections of several sizes, and of another commit if asked."""

import argparse
import compileall
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from statistics import median

from packaging.requirements import Requirement
from playwright.sync_api import sync_playwright

from tests import chromium
from tests.benchmarks import build_time, page_time
from tests.benchmarks.corpus import make_corpus
from tests.benchmarks.growth import print_growth
from tests.benchmarks.run_time import print_overhead
from tests.support import ROOT

ROUNDS = 5
LARGEST_PREVIEW = 20_000


def in_turns(rounds, measure, subjects):
    """Return each subject's measurements. Taking turns keeps a busy moment from falling on one alone."""
    return list(zip(*([measure(*subject) for subject in subjects] for _ in range(rounds)), strict=True))


def measure(source, size, codes, scratch):
    """Yield the figures of each checkout."""
    logs = scratch / "logs"
    paths = make_corpus(source, logs, size)
    subjects = [(code, logs, scratch / f"site-{index}") for index, code in enumerate(codes)]
    floor = median(build_time.floor(logs) for _ in range(ROUNDS))
    imports = median(build_time.imports() for _ in range(ROUNDS))
    builds = in_turns(ROUNDS, build_time.build, subjects)
    peaks = [build_time.peak_megabytes(*subject) for subject in subjects]
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        loads = in_turns(5, page_time.first_numbers, [(browser, site) for *_, site in subjects])
        for (code, _, site), times, peak, load in zip(subjects, builds, peaks, loads, strict=True):
            sizes = [path.stat().st_size / 1e6 for path in site.rglob("*") if path.is_file()]
            seconds, weight = map(median, zip(*load, strict=True))
            figures = {
                "Floor": f"{floor:.2f} s",
                "Importing the dependencies": f"{imports:.2f} s",
                "Cold build": f"{median(times):.2f} s",
                "Peak memory": f"{peak:.0f} MB",
                "Site: files, size, largest file": f"{len(sizes)}, {sum(sizes):.0f} MB, {max(sizes):.1f} MB",
                "First numbers": f"{seconds:.2f} s",
                "Gzipped before the first numbers": f"{weight:.0f} KB",
            }
            if (site / "models").exists():
                opened = [page_time.model_page_numbers(browser, site) for _ in range(ROUNDS)]
                seconds, weight = map(median, zip(*opened, strict=True))
                figures["A model's page: numbers, gzipped"] = f"{seconds:.2f} s, {weight:.0f} KB"
            for name, (painted, work) in page_time.interactions(browser, site).items():
                figures[f"{name.capitalize()} (painted, all work)"] = f"{painted:.0f}, {work:.0f} ms"
            if size <= LARGEST_PREVIEW:
                seconds = page_time.preview_update(browser, code, logs, paths)
                figures["Preview: changed log on screen"] = f"{seconds:.2f} s"
            yield figures


def checkout(commit, folder):
    """Unpack a commit beside the packages that only it needs. Both commits run on the same versions of the others."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x"], cwd=folder, input=archive, check=True)
    if extra := dependencies(folder) - dependencies(ROOT):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *extra], check=True)
    return folder


def dependencies(code):
    project = tomllib.loads(Path(code, "pyproject.toml").read_text("utf-8"))["project"]
    return {Requirement(line).name for line in project["dependencies"]}


def print_table(columns):
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        print(f"| {name} | {' | '.join(figures.get(name, '') for figures in columns.values())} |")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("logs", type=Path)
    parser.add_argument("sizes", type=int, nargs="*", default=[810, 8100, 81000])
    parser.add_argument("--beside", help="a commit to measure in the same run")
    options = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as other:
        codes = {"": ROOT}
        if options.beside:
            codes[f", {options.beside}"] = checkout(options.beside, other)
        for code in codes.values():  # as pip does when it installs
            compileall.compile_dir(Path(code, "sitegen"), quiet=1)
        for size in options.sizes:
            print(f"Measuring {size:,} logs…", file=sys.stderr)
            with tempfile.TemporaryDirectory() as scratch:
                found = measure(options.logs, size, codes.values(), Path(scratch).resolve())
                columns |= {f"{size:,} logs{name}": figures for name, figures in zip(codes, found, strict=True)}
    print_table(columns)
    with tempfile.TemporaryDirectory() as scratch:
        print_growth(Path(scratch).resolve())
        print_overhead(Path(scratch).resolve())


main()
