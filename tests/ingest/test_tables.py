"""Markdown tables as people keep them."""

import json

import pytest

from tests.ingest.reading import PAIR_RATES, kinds, rates, read
from tests.support import log

ROW = "| llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | pp512 | 812.40 ± 3.15 |\n"


@pytest.mark.parametrize("cell", ["1.2e3", "812-815", "812.40 → 900.10", "812.40 / 900.10", "1 234.56", "1,234 ± 5"])
def test_a_cell_that_is_no_rate_is_reported_not_guessed(cell):
    found = read(log().replace("1000.00 ± 0.10", cell))
    assert rates(found) == PAIR_RATES[1:]
    assert [warning.line for warning in found.warnings] == [3]


@pytest.mark.parametrize(
    "cell", ["1,000.00 ± 0.10", "1.000,00 ± 0,10", "**1000.00 ± 0.10**", "1000±0.1", "1000.00 0.10"]
)
def test_other_spellings_of_a_rate(cell):
    assert rates(read(log().replace("1000.00 ± 0.10", cell))) == PAIR_RATES


@pytest.mark.parametrize("prefix", ["| ", "", "[job] | "])
@pytest.mark.parametrize("rate", ["81", "812.4", "812.40 ± 3", "812.40 ± 3.1"])
def test_a_row_cut_inside_its_rate_gives_no_number(prefix, rate):
    found = read(f"{prefix}llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | pp512 | {rate}")
    assert not found.results
    assert kinds(found) == ["incomplete"]


def test_an_unknown_deviation_is_none():
    assert rates(read(ROW.replace("3.15", "-nan"))) == [("pp512", 812.4, None)]


def test_two_rate_columns_are_ambiguous():
    found = read("| model | test | t/s | t/s |\n| llama 7B Q4_0 | pp512 | 1.00 ± 0.10 | 2.00 ± 0.10 |\n")
    assert not found.results
    assert "more than one t/s column" in found.warnings[0].message


def test_cells_of_a_row_with_no_header_are_kept_by_position():
    (result,) = read(ROW.replace("CUDA |", "CUDA | 99 | 1 |")).results
    assert result.setup.settings == (("column_5", 99), ("column_6", 1))


def test_a_pipe_inside_an_override_stays_in_its_cell():
    found = read(log(ot=r"blk\.(0|1)\.ffn_(up|down)=CPU", mmap=0))
    assert dict(found.results[0].setup.settings) == {
        "tensor_buft_overrides": r"blk\.(0|1)\.ffn_(up|down)=CPU",
        "use_mmap": 0,
    }


def test_a_forks_columns_and_test_names():
    (result,) = read(log({"tg128@pp512": 40}, mla=3, rtr=1, ser="6,1", novel="x")).results
    assert result.test.label == "tg128 @ d512"
    assert dict(result.setup.settings) == {"mla_attn": 3, "repack": 1, "ser": "6,1", "novel": "x"}


def test_a_depth_with_no_spaces_is_not_an_address():
    assert rates(read(log({"pp512@d4096": 9}))) == [("pp512 @ d4096", 9, 0.1)]


def test_build_lines_above_their_tables():
    text = "".join(f"build: abc{build} ({build})\n\n{log(build=None)}\n" for build in (7001, 7002, 7003))
    assert [result.setup.build.number for result in read(text).results] == [7001, 7001, 7002, 7002, 7003, 7003]


def test_build_lines_below_their_tables_beat_one_above():
    text = f"build: abc1 (1)\n{log(build=7001)}{log(build=7002)}"
    assert [result.setup.build.number for result in read(text).results] == [7001, 7001, 7002, 7002]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "| Model | Backend | Test | Old t/s | New t/s | Change |\n| a | b | pp512 | 10.00 | 12.00 | 20% |\n",
            "compare",
        ),
        ("model,backend,depth,avg_ts\nx,rocm,0,12.5\n", "summary"),
    ],
)
def test_lookalikes_are_named_and_hide_nothing(text, name):
    found = read(log(build=None) + "\n" + text + "\n" + ROW)
    assert rates(found) == [*PAIR_RATES, ("pp512", 812.4, 3.15)]
    assert [name in skipped.reason for skipped in found.skipped] == [True]
    assert not found.warnings


def test_prose_that_names_a_lookalikes_column_is_prose():
    assert not read(f"The peak t/s was good.\n{log()}").skipped


@pytest.mark.parametrize(
    "line",
    [
        "<td>pp512</td><td>812.40 ± 3.15</td>",
        "| llama 7B Q4_0 | 3.56 GiB | 6.74 B | CUDA | pp512 | failed |",
        "x pp512 8.40 ? 3.15",
    ],
)
def test_a_line_that_looks_like_a_result_is_always_reported(line):
    assert "looks like a result" in read(line).warnings[0].message


@pytest.mark.parametrize(
    "text",
    [
        "| model | t/s | test |\n| llama 7B Q4_0 | 1000.00 ± 0.10 | pp512 |",
        "test\tmodel\tt/s\npp512\tllama 7B Q4_0\t1000.00 ± 0.10",
        "| model | test | t/s | stddev |\n| llama 7B Q4_0 | pp512 | 1000.00 | 0.10 |",
    ],
)
def test_rearranged_columns(text):
    assert rates(read(text)) == PAIR_RATES[:1]


@pytest.mark.parametrize("ensure_ascii", [True, False])
def test_a_table_inside_a_json_string(ensure_ascii):
    assert rates(read(json.dumps({"stdout": log()}, ensure_ascii=ensure_ascii))) == PAIR_RATES


def test_a_table_cut_anywhere_with_the_next_appended_gives_no_speed_that_was_not_printed():
    first, second = log({"pp512": (1234.56, 17.25), "tg128": (123.45, 12.75)}), log({"tg64": 77})
    whole = [("pp512", 1234.56, 17.25), ("tg128", 123.45, 12.75)]
    for end in range(first.index("1234"), first.index("build")):
        *before, last = rates(read(first[:end] + second))
        assert (before, last) == (whole[: len(before)], ("tg64", 77, 0.1))


@pytest.mark.parametrize(
    ("cut", "kept", "line"), [("1000.00", ("tg128", 50, 0.1), 3), ("50.00", ("pp512", 1000, 0.1), 4)]
)
def test_among_rows_with_a_spread_one_without_is_reported(cut, kept, line):
    found = read(log().replace(f"{cut} ± 0.10", "12"))
    assert (rates(found), [warning.line for warning in found.warnings]) == ([kept], [line])
