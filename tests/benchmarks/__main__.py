"""`make bench LOGS=folder SIZES="810 8100"`: speed, memory and weight on collections of several sizes."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests import chromium
from tests.benchmarks import build_time, page_time
from tests.benchmarks.corpus import make_corpus

ROUNDS = 3
LARGEST_PREVIEW = 20_000


def measure(source, size, scratch):
    logs, site = scratch / "logs", scratch / "site"
    paths = make_corpus(source, logs, size)
    # In turns, so that a busy moment of the machine does not fall on one of them alone.
    rounds = [(build_time.floor(logs), build_time.imports(), build_time.build(logs, site)) for _ in range(ROUNDS)]
    floor, imports, build = map(median, zip(*rounds, strict=True))
    sizes = [path.stat().st_size / 1e6 for path in site.rglob("*") if path.is_file()]
    figures = {
        "Floor": f"{floor:.2f} s",
        "Importing the dependencies": f"{imports:.2f} s",
        "Cold build": f"{build:.2f} s ({build / floor:.1f} × floor)",
        "Peak memory": f"{build_time.peak_megabytes(logs, site):.0f} MB",
        "Site: files, size, largest file": f"{len(sizes)}, {sum(sizes):.0f} MB, {max(sizes):.1f} MB",
    }
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        seconds, weight = map(median, zip(*(page_time.first_numbers(browser, site) for _ in range(5)), strict=True))
        figures |= {"First numbers": f"{seconds:.2f} s", "Gzipped before the first numbers": f"{weight:.0f} KB"}
        figures |= {name.capitalize(): f"{ms:.0f} ms" for name, ms in page_time.interactions(browser, site).items()}
        if size <= LARGEST_PREVIEW:
            figures["Preview: changed log on screen"] = f"{page_time.preview_update(browser, logs, paths):.2f} s"
    return figures


def main(source, *sizes):
    columns = {}
    for size in map(int, sizes or (810, 8100, 81000)):
        print(f"Measuring {size:,} logs…", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            columns[f"{size:,} logs"] = measure(Path(source), size, Path(scratch).resolve())
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        print(f"| {name} | {' | '.join(figures.get(name, '') for figures in columns.values())} |")


main(*sys.argv[1:])
