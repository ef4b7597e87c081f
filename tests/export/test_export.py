import csv
import io
import json
import re

import markdown
import pandas as pd
import pytest

import sitegen as api
from sitegen.export import writers
from tests.support import DEMO, FIXTURES, ROOT, dataset, exported, log, sitegen, write


def documented_fields():
    """The names in the first column of each of the manual's tables of fields."""
    tables = re.findall(r"\| Field \| Meaning \|\n((?:\|.*\n)+)", (ROOT / "docs/dataset.md").read_text("utf-8"))
    return [set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|([^|]*)", table)))) for table in tables]


def test_json_has_the_documented_fields():
    document = exported(DEMO)
    assert list(document) == ["schema", "sources", "results", "failures", "skipped"]
    assert (len(document["results"]), len(document["failures"]), document["skipped"]) == (283, 8, [])
    shared, of_results, of_failures = documented_fields()
    assert document["results"][0].keys() == shared | of_results
    assert document["failures"][0].keys() == shared | of_failures


def test_csv_and_the_python_api_hold_what_json_holds():
    results = exported(DEMO)["results"]
    rows = list(csv.DictReader(io.StringIO(sitegen("export", DEMO, "--format", "csv").stdout)))
    assert [(row["model"], float(row["tps"]), json.loads(row["settings"])) for row in rows] == [
        (result["model"], result["tps"], result["settings"]) for result in results
    ]
    tables = api.load(DEMO)
    assert tables.results.astype(object).where(tables.results.notna(), None).to_dict("records") == results
    assert tables.failures["kind"].value_counts().to_dict() == {"load": 2, "oom": 2, "hang": 2, "incomplete": 2}
    assert tables.failures["build_number"].dtype == pd.Int64Dtype()


def test_values_are_written_as_they_were_stored(tmp_path):
    exact = {
        "model": "模型 é/x;y",
        "tps": 0.1 + 0.2,
        "stddev": 0,
        "params_b": 7.0,
        "size_gib": 1e-20,
        "build_number": 2**53 - 1,
        "repetitions": None,
        "measurements": {"bytes": 2**70},
    }
    document = exported(write(tmp_path / "logs", {"a.log": log()}))
    document["results"][0] |= exact
    saved = write(tmp_path, {"results.json": json.dumps(document)}) / "results.json"
    assert repr(exported(saved)["results"]) == repr(document["results"])
    text = sitegen("export", saved, "--format", "csv").stdout
    assert '\n"模型 é/x;y",' in text
    row = next(csv.DictReader(io.StringIO(text)))
    assert [row[name] for name in exact] == [
        "模型 é/x;y",
        "0.30000000000000004",
        "0",
        "7.0",
        "1e-20",
        "9007199254740991",
        "",
        '{"bytes":1180591620717411303424}',
    ]


def test_slices_leave_no_seams(monkeypatch):
    records = dataset(DEMO).records
    whole = "".join(writers.json_chunks(records)), "".join(writers.csv_chunks(records))
    monkeypatch.setattr(writers, "_SLICE_ROWS", 7)
    assert ("".join(writers.json_chunks(records)), "".join(writers.csv_chunks(records))) == whole


def test_load_warns_about_what_it_could_not_read_and_raises_for_nothing(tmp_path):
    write(tmp_path, {"some/a.log": log().replace("1000.00", "1,000"), "none/a.txt": "hello"})
    with pytest.warns(UserWarning, match="a.log:3: looks like a result"):
        assert api.load(tmp_path / "some").failures.empty
    with pytest.raises(api.SitegenError, match="no llama-bench results"):
        api.load(tmp_path / "none")


def test_markdown_shows_repeats_gaps_and_failures(tmp_path):
    files = {"1/m__a.log": log({"tg8": (10, 0)}), "2/m__a.log": log({"tg8": 10.5}), "m__b.log": "Segmentation fault\n"}
    text = sitegen("export", write(tmp_path, files), "--format", "md").stdout
    assert "| m | 10.50 ± 0.10 (repeats: 10.00) | failed: Crash |" in text
    assert "Segmentation fault" in text


@pytest.mark.parametrize("name", ['=HYPERLINK("x")', "+1;=2", "-1", "@SUM(1)", "<img src=x> [a](b) *c* `d` a|b"])
def test_hostile_names_stay_text(tmp_path, name):
    write(tmp_path, {"a.log": log(), "sitegen.toml": f"[[source]]\nmodel = '{name}'"})
    (row, _) = csv.DictReader(io.StringIO(sitegen("export", tmp_path, "--format", "csv").stdout))
    assert row["model"] == (name if name[0] == "<" else f"'{name}")
    html = markdown.markdown(sitegen("export", tmp_path, "--format", "md").stdout, extensions=["tables"])
    assert html.count("<td>") == 4
    assert not any(tag in html for tag in ("<img", "<a ", "<em>", "<code>"))


def test_the_first_results_format_opens_whole():
    frozen = FIXTURES / "stored" / "results-schema-1.json"
    stored, read = json.loads(frozen.read_text("utf-8")), exported(frozen)
    for key in ("sources", "results", "failures", "skipped"):
        assert len(read[key]) == len(stored[key]) > 0
        assert all(now.items() >= then.items() for now, then in zip(read[key], stored[key], strict=True))
    assert not dataset(frozen).records.warnings
