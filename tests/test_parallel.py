"""These run in processes of their own, because a process with threads, as pytest's can be, is never forked."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import exported, log, sitegen, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def test_a_large_build_holds_every_result_in_order(tmp_path):
    logs = write(tmp_path / "logs", {f"m{n:04}__a.log": log({"pp512": n + 1, "tg128": 1}) for n in range(2100)})
    sitegen("build", logs, "-o", tmp_path / "site")
    results = json.loads((tmp_path / "site/results.json").read_text("utf-8"))["results"]
    assert [result["tps"] for result in results[::2]] == list(range(1, 2101))
    assert results == exported(logs)["results"]


def in_background(work):
    """For each of two rounds, whether the values are the parent's process id."""
    script = f"""
import os
from sitegen.parallel import in_background
parent = os.getpid()
for _ in range(2):
    with in_background(lambda: {work}, is_large=True) as wait:
        print([value == parent for value in wait()])
"""
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()


@pytest.mark.skipif(len(getattr(os, "sched_getaffinity", lambda _: ())(0)) < 2, reason="needs two cores")
def test_large_work_is_done_by_another_process_each_time():
    assert in_background("[os.getpid()]") == ["[False]"] * 2


def test_work_that_dies_in_the_child_is_done_again():
    assert in_background("[os.getpid()] if os.getpid() == parent else os._exit(1)") == ["[True]"] * 2
