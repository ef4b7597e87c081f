"""Collections that grow in other ways than by more models."""

import re
import subprocess
import sys
import time
from datetime import date, timedelta
from statistics import median
from urllib.request import urlopen

from tests.benchmarks import build_time
from tests.support import ROOT, cuda_banner, lines, log, record, write

ROUNDS = 3


def day(number):
    return date(2026, 1, 1) + timedelta(number)


def appended(records):
    """Return one JSONL file: 20 records a night, and each night a new build."""

    def one(number):
        night, model = divmod(number, 20)
        build = {"build_commit": f"{night:07x}", "build_number": 7000 + night, "test_time": f"{day(night)}T01:00:00Z"}
        return record(50 + number / 1000, model=f"m{model}-Q4_0", **build)

    return {"all.jsonl": lines(*map(one, range(records)))}


def sweep(runs):
    """Return a log of one model for each -ub. Every fourth ran out of memory."""
    failed = log({}, build=None, n_ubatch=0) + "CUDA error: out of memory\n"
    return {
        f"m__cuda__ub{n}.log": cuda_banner() + (log({"pp512": 99 + n}, n_ubatch=n) if n % 4 else failed)
        for n in range(1, runs + 1)
    }


def telemetry(files):
    rows = (
        f"2026/01/02 03:04:{n % 60:02}.000, 0, NVIDIA GeForce RTX 3090, {n % 24000}, 24576, 250.{n % 99}, 61\n"
        for n in range(32_000)
    )
    text = "timestamp,index,name,memory_used_mib,memory_total_mib,power_w,temp_c\n" + "".join(rows)
    return {"a.log": log()} | {f"smi-{number}.csv": text for number in range(files)}


def campaigns(count):
    """Return 1,460 logs in dated folders."""
    return {
        f"{day(n % count)}/m{n // count}__cuda.log": log(
            {"pp512": 1000 + n, "tg128": 50 + n / 100}, build=7000 + n % count
        )
        for n in range(1460)
    }


def machines(count):
    """Return one log for each of `count` different GPUs."""
    return {f"run{n}.log": cuda_banner(f"NVIDIA Card {1000 + n}") + log({"pp512": 1000 + n}) for n in range(count)}


SHAPES = {
    "One appended JSONL file, records": (appended, (20, 730, 7300)),
    "A sweep with failures, runs": (sweep, (4, 200, 2000)),
    "Telemetry beside one log, files of 2.3 MB": (telemetry, (0, 10, 100)),
    "1,460 logs, campaigns": (campaigns, (4, 365)),
    "One log for each GPU, GPUs": (machines, (5, 500, 2000)),
}


def served_after(logs, paths):
    """Return the median seconds from adding a log until the preview serves a page that has it."""
    command = [sys.executable, "-m", "sitegen", "serve", str(logs), "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(match[0] for line in server.stderr if (match := re.search(r"http://\S+", line)))
            times = []
            for number in range(ROUNDS):
                time.sleep(1)
                started = time.perf_counter()
                write(logs / max(paths).partition("/")[0], {f"added{number}__cuda.log": log({"tg128": 7 + number})})
                while f"added{number}".encode() not in urlopen(url).read():
                    time.sleep(0.02)
                times.append(time.perf_counter() - started)
        finally:
            server.kill()
    return median(times)


def print_growth(scratch):
    print("\n| Shape | Size | Build | Files | Preview of a new log |\n| --- | ---: | ---: | ---: | ---: |")
    for name, (make, sizes) in SHAPES.items():
        for size in sizes:
            files, site = make(size), scratch / "site"
            logs = write(scratch / f"{make.__name__}-{size}", files)
            seconds = median(build_time.build(ROOT, logs, site) for _ in range(ROUNDS))
            count = sum(path.is_file() for path in site.rglob("*"))
            preview = f"{served_after(logs, files):.2f} s" if make is campaigns else ""
            shape = name if size == sizes[0] else ""
            print(f"| {shape} | {size:,} | {seconds:.2f} s | {count} | {preview} |", flush=True)
