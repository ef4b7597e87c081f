"""What people paste and what llama.cpp prints, against answers that were worked out without this program."""

import json

import pytest

from sitegen.identity.settings import effective_settings
from tests.support import FIXTURES, dataset, exported

REPORTS = FIXTURES / "logs" / "reports"
ANSWERS = {
    name: answer
    for kind in ("more", "source", "third", "fourth")
    for name, answer in json.loads((REPORTS / f"expected-{kind}.json").read_text(encoding="utf-8")).items()
}


def report(number):
    (path,) = REPORTS.glob(f"{number}-*")
    return dataset(path)


def as_answered(record, answer):
    """The fields that an answer names. It gives a part of each device's name, and some settings and measurements."""
    found = {key: record[key] for key in answer}
    if answer.get("settings") == {}:
        found["settings"] = {}
    for part in filter(answer.get, ("settings", "measurements")):
        found[part] = {key: record[part].get(key) for key in answer[part]}
    if "devices" in answer:
        found["devices"] = [next((p for p in answer["devices"] if p in name), name) for name in record["devices"]]
    return found


@pytest.mark.parametrize("name", ANSWERS)
def test_answers(name):
    found, answer = exported(REPORTS / name), ANSWERS[name]
    for kind in ("results", "failures"):
        assert len(found[kind]) == len(answer[kind])
        assert list(map(as_answered, found[kind], answer[kind])) == answer[kind]
    assert len({result["machine"] for result in found["results"]}) == answer.get("machines", bool(answer["results"]))
    assert not any(skipped.get("lost") for skipped in found["skipped"])


@pytest.mark.parametrize(
    ("number", "key", "values"),
    [
        (53, "flash_attn", [1, 0]),
        (54, "flash_attn", [1, 0]),
        (55, "repack", [0, 1]),
        (56, "repack", [1, 0]),
        (63, "n_gpu_layers", [99, 0]),
        (64, "n_gpu_layers", [0, 99]),
    ],
)
def test_runs_with_other_settings_are_other_rows(number, key, values):
    (sheet,) = report(number).sheets
    assert [row.sweep for row in sheet.rows] == [((key, value),) for value in values]


@pytest.mark.parametrize(
    ("number", "backend"), [(57, "OpenCL"), (58, "OpenCL"), (59, "OpenCL"), (60, "MUSA"), (61, "CANN")]
)
def test_a_run_that_fell_back_to_the_cpu_says_so(number, backend):
    records = report(number).records
    assert f"{backend} found no device, so this ran on the CPU" in records.warnings[0].message
    assert records.results[0].setup.devices == ()


@pytest.mark.parametrize(
    ("number", "message", "hint"),
    [
        (50, "-mmp", "-lm none"),
        (51, "invalid device: Vulkan1", "--list-devices"),
        (80, "error -4", "out of memory"),
        (88, "illegal split file idx", "first shard"),
        (89, "K cache type q8_0", "-ctk"),
        (90, "device buffer size limit", "GGML_VK_FORCE_MAX_BUFFER_SIZE"),
    ],
)
def test_a_failure_gives_its_cause_and_a_next_step(number, message, hint):
    (failure,) = report(number).records.failures
    assert message in failure.message
    assert hint in failure.hint


@pytest.mark.parametrize(
    ("number", "key", "value"), [(69, "flash_attn", 1), (70, "flash_attn", None), (78, "type_k", "iq4_nl")]
)
def test_a_failure_has_the_settings_that_its_command_proves(number, key, value):
    assert effective_settings(report(number).records.failures[0].setup).get(key) == value


def test_sycl_memory_is_decimal():
    assert report(76).records.results[0].setup.devices[0].memory_mib == pytest.approx(16 * 1024, abs=2)


@pytest.mark.parametrize(
    ("number", "inferred"),
    [
        (23, [("variant",), ("model", "variant"), ("model", "variant")]),
        (30, [(), *[("build_commit", "build_number")] * 2]),
        (37, [("devices",)]),
        (41, [("devices",)]),
        (29, [()] * 3),
    ],
)
def test_what_is_carried_over_is_marked(number, inferred):
    assert [result.inferred for result in report(number).records.results[::2]] == inferred


def test_a_notebooks_log_is_its_cells_text_at_the_files_lines():
    records = report(29).records
    assert records.logs[1].text.startswith("$ llama-bench -m ./models/heron-8b-Q4_K_M.gguf\nggml_cuda_init: found 1")
    lines = (REPORTS / "29-notebook.ipynb").read_text(encoding="utf-8").split("\n")
    assert all(f"{result.tps:.2f}" in lines[result.line - 1] for result in records.results)
