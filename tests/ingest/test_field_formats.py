"""CSV, JSON, JSONL and SQL."""

import json

import pytest

from tests.ingest.reading import LATER_PAIR, LATER_RATES, PAIR, PAIR_RATES, Record, fields, kinds, printed, rates, read

TEMPLATE = "llama_model_loader: - kv  30: tokenizer.chat_template str = {% for m in messages %}{% if {{ lo...\n"


def test_unclosed_and_appended_arrays_keep_their_records():
    found = read(printed("json").rstrip("]\n") + printed("json", LATER_PAIR))
    assert rates(found) == PAIR_RATES + LATER_RATES
    assert kinds(found) == ["incomplete"]


def test_a_wrapper_with_a_rate_of_its_own_hides_no_record():
    assert rates(read(json.dumps({"avg_ts": 5, "raw": [fields(record) for record in PAIR]}))) == PAIR_RATES


def test_chat_templates_in_verbose_output_are_not_nesting():
    assert rates(read(TEMPLATE * 300 + printed("jsonl"))) == PAIR_RATES


def test_a_bare_nan_deviation_is_unknown():
    assert rates(read(printed("jsonl", PAIR[:1]).replace("0.1,", "-nan,"))) == [("pp512", 1000, None)]


def test_a_rate_that_is_not_finite_is_reported():
    found = read(printed("jsonl").replace('"avg_ts": 1000.0', '"avg_ts": inf'))
    assert rates(found) == PAIR_RATES[1:]
    assert "'inf' is not a number" in found.warnings[0].message


def test_settings_have_one_spelling():
    record = fields(Record()) | {"flash_attn": True, "use_mmap": False}
    settings = dict(read(json.dumps(record)).results[0].setup.settings)
    assert settings == {"flash_attn": 1, "use_mmap": 0, "n_gpu_layers": 99, "tensor_split": "0.00"}


def test_a_forks_test_field_tells_depth_from_a_mixed_test():
    record = fields(Record(512, 128), era=2024) | {"test": "tg128@pp512"}
    assert read(json.dumps(record)).results[0].test.label == "tg128 @ d512"


def test_an_apostrophe_in_a_path_does_not_break_sql():
    found = read(printed("sql", [Record(file="m/o'clock-Q4_0.gguf")]))
    assert [result.model.name for result in found.results] == ["o'clock-Q4_0"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"1000.000000"', '"1,000"', "ambiguous"),
        ('"1000.000000"', '"1.000.000.000"', "ambiguous"),
        ('"1000.000000"', '"1000","000000"', "fields but its header has"),
        ("avg_ns", "avg_ts", "more than one avg_ts"),
    ],
)
def test_an_ambiguous_csv_row_names_the_cause(old, new, cause):
    found = read(printed("csv", PAIR[:1]).replace(old, new))
    assert not found.results
    assert cause in found.warnings[0].message


def test_csv_rows_with_no_header_are_reported():
    found = read(printed("csv").split("\n", 1)[1])
    assert ["no CSV header" in warning.message for warning in found.warnings] == [True, True]


def test_prose_with_commas_under_a_narrow_csv_is_no_record():
    found = read("model_type,n_prompt,n_gen,avg_ts,stddev_ts\nllama,512,0,1000,0.1\nWell, so, there, then.\n")
    assert rates(found) == PAIR_RATES[:1]
    assert not found.failures


@pytest.mark.parametrize("width", range(40, 130, 7))
def test_jsonl_that_a_terminal_wrapped(width):
    lines = printed("jsonl").splitlines()
    text = "\n".join(line[start : start + width] for line in lines for start in range(0, len(line), width))
    assert rates(read(text)) == PAIR_RATES


def test_a_line_break_anywhere_in_a_record_never_changes_it_silently():
    text = printed("jsonl", [Record(depth=4096, tps=1234.56)])
    for at in range(len(text)):
        found = read(f"{text[:at]}\n{text[at:]}")
        assert rates(found) == [("pp512 @ d4096", 1234.56, 0.1)] or (found.skipped and not found.results), at


def test_sql_for_a_renamed_table():
    assert rates(read(printed("sql").replace("llama_bench", "results"))) == PAIR_RATES


@pytest.mark.parametrize(
    "text", [printed("jsonl").replace('"', "”"), "INSERT INTO test VALUES('abc',1,12.3);", json.dumps(printed("json"))]
)
def test_records_in_a_form_that_is_not_read_are_reported(text):
    assert "looks like a result" in read(text).warnings[0].message


@pytest.mark.parametrize(
    ("form", "old", "new"),
    [
        ("json", '"avg_ts"', '"avg_s"'),
        ("jsonl", '"n_depth"', '"n_depth'),
        ("sql", "INSERT INTO", "INSERT\nINTO"),
        ("csv", "stddev_ts\n", "stddev_ts"),
    ],
)
def test_a_record_with_broken_syntax_is_reported(form, old, new):
    found = read(printed(form).replace(old, new, 1))
    assert PAIR_RATES[0] not in rates(found)
    assert "looks like a result" in found.warnings[0].message


def test_colour_codes_inside_a_json_string_are_dropped():
    assert (
        read(json.dumps(fields(Record()) | {"cpu_info": "\x1b[1mSome CPU\x1b[0m"})).results[0].setup.cpu == "Some CPU"
    )


@pytest.mark.parametrize("form", ["csv", "json", "jsonl", "sql"])
@pytest.mark.parametrize("name", ["depth", "ctx_depth", "context_depth"])
def test_a_depth_under_another_name_is_the_depth(form, name):
    found = read(printed(form, [Record(), Record(depth=4096, tps=700.0)]).replace("n_depth", name))
    assert rates(found) == [("pp512", 1000, 0.1), ("pp512 @ d4096", 700, 0.1)]


@pytest.mark.parametrize("form", ["csv", "json", "jsonl", "sql"])
@pytest.mark.parametrize("name", ["n_dpeth", "n_dept"])
def test_a_misspelt_depth_is_reported_and_never_read_as_depth_zero(form, name):
    found = read(printed(form, [Record(), Record(depth=4096, tps=700.0)]).replace("n_depth", name))
    assert rates(found) == [("pp512", 1000, 0.1)]
    (skipped,) = found.skipped
    assert f"{name!r} in place of n_depth" in skipped.reason
