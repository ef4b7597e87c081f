import gzip
import json
import tracemalloc

import pytest

from tests.support import CAPTURES, DEMO, FIXTURES, cuda_banner, dataset, exported, log, shared, write


def assert_round_trip(source, tmp_path):
    first = exported(source)
    assert first["results"]
    assert exported(write(tmp_path, {"results.json": json.dumps(first)}) / "results.json") == first


@pytest.mark.parametrize(
    "source", [FIXTURES / "logs", CAPTURES, DEMO / "h200", DEMO / "cpu"], ids=lambda path: path.name
)
def test_a_round_trip_loses_no_field(source, tmp_path):
    assert_round_trip(source, tmp_path)


@pytest.mark.parametrize("name", ["wild", "reference", "r9700/published-results.json"])
def test_a_round_trip_of_shared_logs_loses_no_field(name, tmp_path):
    assert_round_trip(shared(name), tmp_path)


@pytest.fixture
def document(tmp_path):
    return exported(write(tmp_path / "logs", {"a.log": log()}))


@pytest.mark.parametrize(
    "save",
    [
        lambda document: gzip.compress(json.dumps(document).encode()),
        lambda document: json.dumps(document, indent=2, sort_keys=True).encode("utf-16"),
    ],
)
def test_a_dataset_may_be_gzipped_or_reformatted(document, save, tmp_path):
    assert exported(write(tmp_path, {"saved": save(document)}) / "saved") == document


def test_a_folder_scan_names_a_dataset_but_does_not_read_it(document, tmp_path):
    records = dataset(write(tmp_path / "logs", {"results.json": json.dumps(document)})).records
    assert len(records.results) == 2
    assert "name the file itself" in records.skipped[0].reason


@pytest.mark.parametrize(
    "damage",
    [
        {"tps": "fast"},
        {"tps": -1},
        {"tps": True},
        {"test": "x"},
        {"settings": {"a": []}},
        {"settings": {"a": "\ud800"}},
    ],
)
def test_a_damaged_entry_is_reported_and_the_rest_is_read(document, damage, tmp_path):
    document["results"][0] |= damage
    records = dataset(write(tmp_path, {"r.json": json.dumps(document)}) / "r.json").records
    assert [result.tps for result in records.results] == [50]
    assert "entry 1 of results is damaged" in records.warnings[0].message
    again = write(tmp_path, {"again.json": json.dumps(exported(tmp_path / "r.json"))}) / "again.json"
    assert "entry 1 of results is damaged" in dataset(again).records.warnings[0].message


def test_a_newer_schema_is_refused(document, tmp_path):
    records = dataset(write(tmp_path, {"r.json": json.dumps(document | {"schema": 2})}) / "r.json").records
    assert not records.results
    assert "Upgrade sitegen" in records.warnings[0].message


def test_a_dataset_reads_back_with_its_signs(tmp_path):
    write(tmp_path, {"logs/a.log": cuda_banner("AMD Radeon™ AI PRO R9700") + log()})
    write(tmp_path, {"r.json": json.dumps(exported(tmp_path / "logs"), ensure_ascii=False)})
    assert exported(tmp_path / "r.json")["results"][0]["devices"] == ["AMD Radeon™ AI PRO R9700"]


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_dataset_past_the_limit_is_refused_before_it_fills_the_memory(tmp_path, is_packed):
    start, path = b'{"schema":1,"sources":[', tmp_path / "r.json"
    with path.open("wb") as file:
        if is_packed:
            file.write(gzip.compress(start) + gzip.compress(b" " * 2**20) * 1024)
        else:
            file.write(start)
            file.truncate(2**30 + 1)
    tracemalloc.start()
    (warning,) = dataset(path).records.warnings
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "limit of 1 GiB" in warning.message
    assert peak < 2**25
