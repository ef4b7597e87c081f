"""An owner's own JSON, JSONL and CSV, read through `[source.fields]`."""

import json

import pytest

from sitegen.errors import UsageError
from tests.support import best_speeds, dataset, exported, lines, log, shared, sitegen, write

FIELDS = 'model = "model"\nvariant = "mode"\nn_gen = 128\ngen_tps = "speed"\n'
RECORDS = [{"model": "heron", "mode": "plain", "speed": speed} for speed in (10, 12, 14)]


def project(folder, files, fields=FIELDS, source=""):
    config = f'[[source]]\npath = "runs"\ntool = "llama-server"\n{source}\n[source.fields]\n{fields}'
    return write(folder, {"sitegen.toml": config, **{f"runs/{name}": text for name, text in files.items()}})


@pytest.mark.parametrize(
    ("name", "text", "source"),
    [
        ("a.json", json.dumps(RECORDS), ""),
        ("a.json", json.dumps(RECORDS, indent=2), ""),
        ("a.jsonl", lines(*RECORDS), ""),
        ("a.json", json.dumps({"model": "heron", "runs": [{"mode": "plain", "all": RECORDS}]}), 'records = "runs.all"'),
        ("a.csv", "model,mode,speed\nheron,plain,10\nheron,plain,12\nheron,plain,14\n", ""),
        ("a.csv", "My runs\n\nModel;Mode;Speed\nheron;plain;10,0\n;;\nheron;plain;12,0\nheron;plain;14,0\n", ""),
    ],
)
def test_records_that_share_a_cell_are_its_samples(tmp_path, name, text, source):
    found = exported(project(tmp_path, {name: text}, source=source))
    (result,) = found["results"]
    keys = "tool", "model", "variant", "test", "depth", "concurrency", "tps", "stddev", "repetitions"
    assert [result[key] for key in keys] == ["llama-server", "heron", "plain", "tg128", 0, 1, 12, 2, 3]
    assert found["skipped"] == []


def test_every_field(tmp_path):
    timings = {"prompt_n": 40, "prompt_per_second": 400, "predicted_n": 8, "predicted_per_second": 9}
    record = {"file": "/models/heron-Q4_0.gguf", "rig": "desk", "at": "2026-05-15T12:00:00+02:00", "users": 4}
    record |= {"timings": timings, "cached": 100, "build": "vulkan", "draft": 3, "accepted": 0.5}
    fields = """model = "file"\nmachine = "rig"\ntime = "at"\nconcurrency = "users"\ndepth = "cached"
        backend = "build"\nn_prompt = "timings.prompt_n"\nprompt_tps = "timings.prompt_per_second"
        n_gen = "timings.predicted_n"\ngen_tps = "timings.predicted_per_second"\n"""
    source = 'settings = ["draft"]\nmeasurements = ["accepted"]'
    prompt, reply = exported(project(tmp_path, {"a.json": json.dumps(record)}, fields, source))["results"]
    assert (prompt["test"], prompt["tps"], reply["test"], reply["tps"]) == ("pp40", 400, "tg8", 9)
    keys = "model", "quant", "machine", "backend", "time", "concurrency", "depth", "settings", "measurements"
    expected = ["heron-Q4_0", "Q4_0", "desk", "vulkan", "2026-05-15T10:00:00Z", 4, 100, {"draft": 3}, {"accepted": 0.5}]
    assert [reply[key] for key in keys] == expected


@pytest.mark.parametrize(
    ("written", "time"),
    [
        *((day, "2026-05-15T00:00:00") for day in ("15/05/2026", "5/15/2026", "15.05.2026", "15 May 2026")),
        ("2026/05/06 10:40", "2026-05-06T10:40:00"),
        (1778841612, "2026-05-15T10:40:12Z"),
        *((unclear, None) for unclear in ("05/06/2026", "10:40", "now")),
    ],
)
def test_a_time_is_read_or_else_left_out_with_a_warning(tmp_path, written, time):
    found = dataset(project(tmp_path, {"a.json": json.dumps(RECORDS[0] | {"at": written})}, f'{FIELDS}time = "at"'))
    assert (found.records.results[0].time, len(found.records.warnings)) == (time, time is None)


def test_a_record_that_cannot_be_read_is_reported_and_the_others_stand(tmp_path):
    text = lines(RECORDS[0], RECORDS[1] | {"speed": "fast"}, RECORDS[1] | {"speed": None}) + '{"model": "her\n[1]\n'
    found = exported(project(tmp_path, {"a.jsonl": text + lines(RECORDS[2]), "b.log": log()}))
    assert (found["results"][0]["tool"], found["results"][0]["tps"]) == ("llama-server", 12)
    assert [skipped["line"] for skipped in found["skipped"]] == [2, 3, 4, 5] and len(found["results"]) == 3


@pytest.mark.parametrize(
    ("fields", "source", "message"),
    [
        (
            FIELDS.replace('"speed"', '"tps"'),
            'records = "all"',
            "it has no field 'tps'. Its fields are: rig, model, mode",
        ),
        (FIELDS, 'records = "results"', "it has no records at 'results'. Its fields are: rig, all."),
        ('model = "model"', "", "needs gen_tps or prompt_tps"),
        ('gen_tps = "speed"', "", "gen_tps needs n_gen"),
        ('gen_tps = "speed"\nn_gen = 1.5', "", "must be the name of a field, or a whole number"),
        (FIELDS + 'modle = "x"', "", "modle"),
    ],
)
def test_a_wrong_mapping_is_a_clear_error(tmp_path, fields, source, message):
    with pytest.raises(UsageError) as error:
        dataset(project(tmp_path, {"a.json": json.dumps({"rig": "desk", "all": RECORDS})}, fields, source))
    assert message in str(error.value)


def test_one_file_of_another_shape_and_an_unmet_measurement_are_warnings(tmp_path):
    files = {"a.json": json.dumps(RECORDS), "index.json": '{"count": 3}'}
    warnings = dataset(project(tmp_path, files, source='measurements = ["watts"]')).records.warnings
    assert "Its fields are: count." in warnings[0].message and "'watts'" in warnings[1].message


def test_nothing_is_read_without_a_mapping_and_check_points_to_it(tmp_path):
    done = sitegen("check", write(tmp_path, {"a.json": json.dumps(RECORDS), "b.log": log()}))
    assert "1 JSON or CSV file gave no result" in done.stdout and "[source.fields]" in done.stdout


def test_speculative_decoding(tmp_path):
    config = f"""[[source]]\npath = {json.dumps(str(shared("other-tools/public/mtp")))}\ntool = "llama-server"
        records = "results"\nmeasurements = ["accept_rate"]\n[source.fields]\nmodel = "model"\nbackend = "toolbox"
        variant = "mode"\nn_gen = "predicted_n"\ngen_tps = "predicted_per_second"\n"""
    found = dataset(write(tmp_path, {"sitegen.toml": config}))
    assert [result.repetitions for result in found.records.results] == [9] * 12
    dense, experts = best_speeds(found)
    assert (round(dense["tps"], 2), round(dense["ratio"], 2), dense["variant"]) == (13.54, 2.09, "mtp-3")
    assert (round(experts["tps"], 2), experts["backend"]) == (74.56, "vulkan-radv-mtp")
