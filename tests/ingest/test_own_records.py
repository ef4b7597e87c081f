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


def test_records_that_differ_in_a_setting_are_not_averaged_though_it_is_not_published(tmp_path):
    rows = "model,mode,threads,speed\nheron,plain,4,10\nheron,plain,16,20\nheron,plain,4,12\n"
    results = exported(project(tmp_path, {"a.csv": rows}))["results"]
    assert sorted((result["tps"], result["repetitions"]) for result in results) == [(11, 2), (20, 1)]
    assert [result["settings"] for result in results] == [{}, {}]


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
        (1778841612345, "2026-05-15T10:40:12Z"),
        ("2026-05-15_10-40-12", "2026-05-15T10:40:12"),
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


def test_nothing_is_read_without_a_mapping(tmp_path):
    done = sitegen("check", write(tmp_path, {"a.json": json.dumps(RECORDS), "b.log": log()}))
    assert done.stdout.startswith("2 results") and 'gen_tps = "speed"' in done.stdout


def test_speculative_decoding(tmp_path):
    config = f"""[[source]]\npath = {json.dumps(str(shared("other-tools/public/mtp")))}\ntool = "llama-server"
        records = "results"\nmeasurements = ["accept_rate"]\n[source.fields]\nmodel = "model"\nbackend = "toolbox"
        variant = "mode"\nn_gen = "predicted_n"\ngen_tps = "predicted_per_second"\n"""
    found = dataset(write(tmp_path, {"sitegen.toml": config}))
    assert [result.repetitions for result in found.records.results] == [9] * 12
    dense, experts = best_speeds(found)
    assert (round(dense["tps"], 2), round(dense["ratio"], 2), dense["variant"]) == (13.54, 2.09, "mtp-3")
    assert (round(experts["tps"], 2), experts["backend"]) == (74.56, "vulkan-radv-mtp")


COUNTED = 'model = "model"\nn_gen = "tokens"\ngen_tps = "speed"\n'


def test_replies_of_about_one_length_are_one_test_in_all_files(tmp_path):
    files = {
        "a.csv": "heron,base,212,50\nheron,base,301,51\nheron,base,4,300",
        "b.csv": "heron,mtp,256,80\nheron,mtp,340,82",
    }
    files = {name: f"model,mode,tokens,speed\n{rows}\n" for name, rows in files.items()}
    (best,) = best_speeds(dataset(project(tmp_path, files, COUNTED + 'variant = "mode"')))
    assert (best["variant"], best["test"], best["tps"]) == ("mtp", "tg256", 81)
    assert [result["tool_label"] for result in exported(tmp_path)["results"]] == [
        "212 to 301 tokens",
        None,
        "256 to 340 tokens",
    ]


def test_lengths_that_somebody_chose_stay_apart(tmp_path):
    found = exported(project(tmp_path, {"a.csv": "model,tokens,speed\nheron,128,50\nheron,192,51\n"}, COUNTED))
    assert [result["test"] for result in found["results"]] == ["tg128", "tg192"]


@pytest.mark.parametrize(("today", "status"), [("101,50.0", 1), ("0,0", 1), ("97,100.3", 0)])
def test_each_day_is_a_run_of_its_own_so_the_gate_sees_the_last(tmp_path, today, status):
    history = "model,tokens,speed,day\n" + "".join(
        f"heron,{80 + day},100.{day % 3},2026-01-{day}\n" for day in range(10, 30)
    )
    project(tmp_path, {"a.csv": history}, COUNTED + 'time = "day"')
    sitegen("export", "-o", ".baseline.json", cwd=tmp_path)
    write(tmp_path, {"runs/a.csv": f"{history}heron,{today},2026-02-01\n"})
    assert sitegen("compare", ".baseline.json", ".", "--fail-on-regression", cwd=tmp_path).returncode == status


def test_a_speed_of_zero_is_a_failed_request(tmp_path):
    text = "model,tokens,speed\nheron,128,50\nheron,0,0\nheron,128,52\nibis,128,0\n"
    found = exported(project(tmp_path, {"a.csv": text}, COUNTED))
    assert [(result["tps"], result["repetitions"]) for result in found["results"]] == [(51, 2)]
    assert [(failure["model"], failure["kind"], failure["line"]) for failure in found["failures"]] == [
        ("ibis", "request", 5)
    ]
    assert [skipped["line"] for skipped in found["skipped"]] == [3]


@pytest.mark.parametrize(
    ("delimiter", "column", "speeds"),
    [
        ("\t", ["1,234", "12,345.6"], [1234, 12345.6]),
        (";", ["1.234", "987,5"], [1234, 987.5]),
        (";", ["1,234", "987,5"], [1.234, 987.5]),
        ("\t", ["1.234", "987"], [1.234, 987]),
        (",", ['"1,234"', "987.5"], [1234, 987.5]),
        (";", ["1,234", "987"], [987]),
    ],
)
def test_a_numbers_separators_are_judged_by_its_column(tmp_path, delimiter, column, speeds):
    rows = [("model", "tokens", "speed"), *((f"m{at}", "128", text) for at, text in enumerate(column))]
    found = exported(project(tmp_path, {"a.csv": "".join(delimiter.join(row) + "\n" for row in rows)}, COUNTED))
    assert [result["tps"] for result in found["results"]] == speeds
    assert ["ambiguous" in skipped["reason"] for skipped in found["skipped"]] == [True] * (len(column) - len(speeds))


def test_mapped_fields_are_redacted_and_stay_apart_unless_renamed(tmp_path):
    rows = ["/home/zelda/bin/llama-server,10.1.2.3", "http://box.lan:8080,10.1.2.4", "vllm,zelda@box", "vllm,10.1.2.5"]
    text = "binary,host,model,tokens,speed\n" + "".join(f"{row},heron,128,50\n" for row in rows)
    fields = COUNTED + 'backend = "binary"\nmachine = "host"\n[rename.machine]\n"10.1.2.5" = "Desk"'
    assert [
        (result["backend"], result["machine"])
        for result in exported(project(tmp_path, {"a.csv": text}, fields))["results"]
    ] == [
        (".../llama-server", "<address>"),
        ("http://<address>", "<address> #2"),
        ("vllm", "<user>@<host>"),
        ("vllm", "Desk"),
    ]
