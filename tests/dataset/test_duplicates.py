"""One run in two formats counts once; two runs that agree by chance do not."""

import pytest

from tests.ingest.reading import PAIR, PAIR_RATES, kinds, printed, rates, read
from tests.support import cuda_banner, dataset, log, write

SURVIVED = "ggml_vulkan: Device memory allocation of size 1024 failed.\n"


@pytest.mark.parametrize("form", ["csv", "jsonl", "sql"])
def test_merged_streams(form):
    table, other = printed("md").splitlines(), printed(form).splitlines()
    lines = [*table[:2], *other[:-2], table[2], other[-2], table[3], other[-1], *table[4:]]
    found = read(cuda_banner() + "\n".join(lines))
    assert rates(found) == PAIR_RATES
    assert {(r.model.name, r.setup.devices[0].arch) for r in found.results} == {("heron-7B-Q4_0", "cc 8.6")}
    assert not found.failures


def test_merged_markdown_and_json():
    table = printed("md").splitlines(keepends=True)
    first, second = printed("json").removeprefix("[\n").removesuffix("\n]\n").split("},\n")
    found = read("".join([*table[:2], "[\n", table[2], first, "}", table[3], ",\n", second, *table[4:], "\n]\n"]))
    assert rates(found) == PAIR_RATES
    assert not found.failures


def test_the_forms_need_not_share_a_stem(tmp_path):
    files = {"table.md": cuda_banner() + printed("md"), "all.json": printed("json")}
    results = dataset(write(tmp_path, files)).records.results
    assert [(r.repetitions, r.setup.devices[0].arch) for r in results] == [(3, "cc 8.6")] * 2


@pytest.mark.parametrize(
    ("one", "other", "backend"),
    [
        ("a.json", "b.md", "Vulkan"),
        ("m__rocm.json", "m__rocm__hblt0.md", "CUDA"),
        ("m__cuda__single.json", "m__cuda__dual.md", "CUDA"),
        ("base__cuda.json", "tuned__cuda.md", "CUDA"),
    ],
)
def test_different_runs_with_equal_numbers_both_count(one, other, backend, tmp_path):
    files = {one: printed("json"), other: printed("md", [record._replace(backend=backend) for record in PAIR])}
    assert len(dataset(write(tmp_path, files)).records.results) == 4


def test_a_banner_in_the_other_stream_is_no_failure():
    found = read(printed("jsonl"), "a.jsonl", ("a.stderr.log", cuda_banner()))
    assert found.results[0].setup.devices[0].name == "NVIDIA GeForce RTX 3090"
    assert not found.failures


@pytest.mark.parametrize("banner", ["", cuda_banner()])
def test_an_error_in_the_other_stream_fails_the_run_once(banner):
    found = read(printed("jsonl"), "a.jsonl", ("a.err", banner + "CUDA error: out of memory\n"))
    assert [(failure.kind, failure.model.name) for failure in found.failures] == [("oom", "heron-7B-Q4_0")]


@pytest.mark.parametrize("form", ["md", "jsonl"])
def test_a_survived_error_in_the_other_stream_is_no_failure(form):
    assert kinds(read(printed(form), "a.out", ("a.err", cuda_banner() + SURVIVED))) == []


def test_two_streams_warn_once():
    found = read(printed("md"), "a.md", ("a.stderr.jsonl", "warning: debug build\n" + printed("jsonl")))
    assert len(found.warnings) == 1


def test_files_of_one_stem_with_other_hardware_are_two_runs(tmp_path):
    other = printed("jsonl").replace("7000", "7100")
    files = {"x.log": cuda_banner("NVIDIA H200", "compute capability 9.0") + printed("md"), "x.jsonl": other}
    results = dataset(write(tmp_path, files)).records.results
    assert {(r.format, r.setup.devices[0].name) for r in results} == {
        ("markdown", "NVIDIA H200"),
        ("jsonl", "NVIDIA GeForce RTX 3090"),
    }


def test_a_table_named_by_a_pattern_and_its_records_count_once(tmp_path):
    files = {"hip/m.log": printed("md"), "all.jsonl": printed("jsonl")}
    write(tmp_path, files | {"sitegen.toml": '[[source]]\npattern = "{backend}/{model}.log"'})
    assert [(r.model.name, r.backend.name) for r in dataset(tmp_path).records.results] == [("m", "hip")] * 2


@pytest.mark.parametrize("form", ["md", "csv", "jsonl"])
def test_a_copy_counts_once_wherever_it_lies(tmp_path, form):
    files = {"logs/a.txt": printed(form), "backup/b.txt": cuda_banner() + printed(form), "README.md": printed(form) * 2}
    assert [r.setup.devices[0].arch for r in dataset(write(tmp_path, files)).records.results] == ["cc 8.6"] * 2


def test_equal_tables_with_no_deviation_or_one_equal_row_are_two_runs(tmp_path):
    flat = log({"pp512": (9, 0), "tg128": (5, 0)})
    assert len(dataset(write(tmp_path / "a", {"1.md": flat, "2.md": flat})).records.results) == 4
    files = {"1.md": log(), "2.md": log({"pp512": 999, "tg128": 50})}
    assert len(dataset(write(tmp_path / "b", files)).records.results) == 4


def test_the_copy_of_a_failed_run_did_not_fail_again(tmp_path):
    text = log(build=None) + "CUDA error: out of memory\n"
    assert len(dataset(write(tmp_path, {"1.md": text, "2.md": text})).records.failures) == 1
