"""Markdown tables that were made by hand, and that a source says how to read."""

import json

import pytest

from sitegen.errors import UsageError
from tests.support import dataset, exported, log, write

SOURCE = '[[source]]\ntool = "{tool}"\nfields = {{ model = "Model", gen_tps = "Speed", n_gen = 128{more} }}\n'


def table(*rows, header="Model | Speed"):
    return "".join(f"| {row} |\n" for row in (header, "|".join(["---"] * len(header.split("|"))), *rows))


def read(folder, text, more="", tool="my script"):
    found = dataset(write(folder, {"README.md": text, "sitegen.toml": SOURCE.format(tool=tool, more=more)})).records
    return found.results, [(warning.line, warning.message) for warning in found.warnings]


@pytest.mark.parametrize(
    "cell",
    [
        *("71.5", "**71.5**", "__71.5__", "*71.5*", "`71.5`", "<b>71.5</b>", "[71.5](runs/a_(1).log)", "71,5"),
        *("71.5 t/s", "71.5tok/s", "**71.5 tokens/sec** 🥇", "71.5 (warm, 2 runs)", "71.5 with flash attention"),
        *("71.5*", "71.5[^1]", "71.5<sup>2</sup>", "~~60.1~~ 71.5", "71.5&nbsp;t/s", "71.5<br>(warm)", "71.50 ± 0.30"),
    ],
)
def test_a_speed_is_found_in_a_cell_as_people_type_it(tmp_path, cell):
    (result,), warnings = read(tmp_path, table(f"[**heron**](https://example.org/heron) | {cell}"))
    assert (result.model.name, result.tps, result.line, result.origin.tool) == ("heron", 71.5, 3, "my script")
    assert (result.stddev, warnings) == (0.3 if "±" in cell else None, [])


@pytest.mark.parametrize(
    "cell", ["87-103", "45 / 50", "30 → 45", "35 ms", "1.2k", "2x", "12%", "<5", "OOM", "0", "1,234"]
)
def test_a_cell_that_is_not_one_speed_is_reported_and_never_guessed(tmp_path, cell):
    results, ((line, message),) = read(tmp_path, table("wren | 9", f"heron | {cell}"))
    assert ([result.tps for result in results], line) == ([9], 4) and "this row cannot be read" in message


def test_an_approximate_speed_is_shown_as_one_and_makes_no_claim(tmp_path):
    (result,), _ = read(tmp_path, table("heron | ~107 (1.42x, code)"))
    assert (result.tps, result.tool_label) == (107, "~107 (1.42x, code)")
    assert result.setup.warnings == ("its table gives it as approximate",)


def test_one_bad_speed_does_not_cost_the_other_and_a_dash_is_no_fault(tmp_path):
    text = table("heron | OOM | 900", "wren | 9 | –", "owl | 5", header="Model | Speed | Prompt")
    results, warnings = read(tmp_path, text, ', prompt_tps = "Prompt", n_prompt = 512')
    assert [(result.model.name, result.test.name) for result in results] == [("heron", "pp512"), ("wren", "tg128")]
    assert [line for line, _ in warnings] == [3, 5] and "2 cells, and the header 3" in warnings[1][1]


@pytest.mark.parametrize("name", ["Total", "**Average**", "mean:", "Average (3 models)"])
def test_a_total_is_no_model(tmp_path, name):
    results, warnings = read(tmp_path, table("Mean-7B | 9", f"{name} | 9"))
    assert ([result.model.name for result in results], warnings) == (["Mean-7B"], [])


def test_rows_are_never_averaged_and_a_quant_tells_them_apart(tmp_path):
    text = table("heron | 70 | Q4_0", "heron | 40 | Q8_0", header="Model | Speed | Quant")
    assert [result.tps for result in read(tmp_path, text)[0]] == [70, 40]
    models = [result.model[:2] for result in read(tmp_path, text, ', quant = "quant"')[0]]
    assert models == [("heron Q4_0", "Q4_0"), ("heron Q8_0", "Q8_0")]


def test_every_table_with_the_columns_is_read_on_the_hardware_of_its_heading(tmp_path):
    other = table("RAM | 64", header="Part | Size")
    hidden = f"<!--\n{table('draft | 1')}-->"
    text = f"## RTX 3060\n{table('heron | 70')}\n{other}\n{hidden}\n## RTX 4090\n{table('heron | 150')}"
    results, warnings = read(tmp_path, text)
    assert [(result.origin.machine, result.tps) for result in results] == [("RTX 3060", 70), ("RTX 4090", 150)]
    assert warnings == []


def test_typed_figures_never_pass_for_llama_benchs_and_a_log_beside_them_is_still_read(tmp_path):
    results, _ = read(tmp_path, table("heron | 70") + "\n" + log({"tg128": 30}), tool="llama-bench")
    assert {result.origin.tool: result.tps for result in results} == {
        "llama-bench (typed by hand)": 70,
        "llama-bench": 30,
    }
    assert exported(tmp_path) == exported(
        write(tmp_path / ".out", {"a.json": json.dumps(exported(tmp_path))}) / "a.json"
    )


def test_a_column_that_is_missing_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"README.md: it has no column 'Model'. Its fields are: Name, Speed"):
        read(tmp_path, table("heron | 70", header="Name | Speed"))
    _, ((_, message),) = read(tmp_path, table("heron | 70", header="Model | Sped") + "\n" + log())
    assert "no file or table gives a result by its [source.fields]" in message


def test_an_empty_model_cell_means_the_one_above_and_hundreds_show_what_a_comma_is(tmp_path):
    results, warnings = read(tmp_path, table("heron | 5,001", " | 662", "wren | 90"))
    assert [(result.model.name, result.tps) for result in results] == [("heron", 5001), ("heron", 662), ("wren", 90)]
    assert warnings == []


def test_a_cell_that_cannot_be_read_is_quoted_without_its_address(tmp_path):
    read(tmp_path, table("wren | 9", "heron | failed on dana@gpubox"))
    (skipped,) = exported(tmp_path)["skipped"]
    assert "failed on <user>@<host>" in skipped["reason"]


def test_a_row_of_ratios_is_no_model(tmp_path):
    results, warnings = read(tmp_path, table("wren | 9", "heron | 18", "Speedup | 2.0"))
    assert ([result.tps for result in results], warnings) == ([9, 18], [])
