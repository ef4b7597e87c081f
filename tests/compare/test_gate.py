"""`--fail-on-regression`, where a cell's status alone would let a broken run pass."""

import pytest

from tests.support import cuda_banner, log, sitegen, write

GOOD = cuda_banner() + log()
OTHER = {"a.log": cuda_banner() + log(model="otter 7B Q4_0", size="4.00 GiB")}
ON_CPU = "ggml_cuda_init: failed to initialize CUDA: no CUDA-capable device is detected\n" + log({"tg128": 2})
NOT_A_NUMBER = cuda_banner() + log({"pp512": 1001, "tg128": float("nan")})
CRASHED = cuda_banner() + log({"pp512": 1001}, build=None) + "CUDA error: out of memory\n"


def gate(tmp_path, old, new):
    sitegen("export", write(tmp_path / "old", OTHER | old), "-o", tmp_path / "baseline.json")
    write(tmp_path / "new", OTHER | new)
    return sitegen("compare", "baseline.json", "new", "--fail-on-regression", "--allow-missing", cwd=tmp_path)


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ({"run1.log": ON_CPU}, "1 cell ran on the CPU"),
        ({"run1.log": NOT_A_NUMBER}, "a result could not be read in run1.log"),
        ({"run1.log": GOOD + NOT_A_NUMBER}, "a result could not be read in run1.log"),
        ({"run1.log": GOOD + CRASHED}, "a run failed in run1.log"),
        ({"run1.log": GOOD, "run2.log": CRASHED}, "a run failed in run2.log"),
    ],
)
def test_a_run_that_went_wrong_is_neither_missing_nor_unchanged(tmp_path, new, reason):
    done = gate(tmp_path, {"run1.log": GOOD}, new)
    assert done.returncode == 1
    assert f"regression: {reason}" in done.stderr


def test_a_failure_that_a_later_repeat_mended_passes(tmp_path):
    assert gate(tmp_path, {"run1.log": GOOD}, {"run0.log": CRASHED, "run1.log": GOOD}).returncode == 0


def test_what_was_already_wrong_in_the_baseline_passes(tmp_path):
    files = {"run1.log": GOOD + NOT_A_NUMBER, "run2.log": CRASHED, "run3.log": ON_CPU}
    assert gate(tmp_path, files, files).returncode == 0
