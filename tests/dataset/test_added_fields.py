import json

import pytest

from tests.support import dataset, exported, lines, log, record, row_detail, sitegen, write


def nights(scale=1, start=0):
    """Three models on four nights, each run with an id, a temperature and a note of its own."""
    runs = [(model, day) for model in ("a", "b", "c") for day in (1, 2, 3, 4)]
    return {
        f"{model}-{day}.jsonl": lines(
            *(
                record(scale * (tps + day / 10), model=model, test=test, day=start + day)
                | {"run_id": f"r{start + n}", "gpu_temp_c": 60 + n % 5, "mood": f"mood{start + n}"}
                for tps, test in ((1000, (512, 0)), (50, (0, 128)))
            )
        )
        for n, (model, day) in enumerate(runs)
    }


def test_fields_that_differ_in_every_run_split_no_row(tmp_path):
    (sheet,) = dataset(write(tmp_path, nights())).sheets
    assert [len(cell) for cells in sheet.rows.values() for cell in cells.values()] == [4] * 6
    assert {name for result in sheet.results for name, _ in result.measurements} == {"gpu_temp_c"}


def test_nor_do_they_stop_a_comparison(tmp_path):
    write(tmp_path / "old", nights())
    write(tmp_path / "new", nights(0.7, start=20))
    assert json.loads(sitegen("compare", "old", "new", "--format=json", cwd=tmp_path).stdout)["summary"]["slower"] == 6


@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        ({"power_limit_w": 200}, {"power_limit_w": 300}, ["power_limit_w=200", "power_limit_w=300"]),
        ({"governor": ""}, {"governor": "eco"}, ["governor=not set", "governor=eco"]),
        ({"fan": 1, "noise": "low"}, {"fan": 2, "noise": "high"}, ["fan=1", "fan=2"]),
        ({"flash": "no"}, {"flash": "yes", "flash_attn": 1}, ["flash_attn=0", "flash_attn=1"]),
        ({"note": "a"}, {"note": "b"}, [""]),
        ({"watts": 201.5}, {"watts": 199.2}, [""]),
        ({"vram_peak_mib": 4000}, {"vram_peak_mib": 4100}, [""]),
    ],
)
def test_what_an_added_field_is(tmp_path, first, second, rows):
    (sheet,) = dataset(write(tmp_path, {"a.jsonl": lines(record(50) | first, record(51, day=2) | second)})).sheets
    assert [row_detail(row) for row in sheet.rows] == rows


def test_a_column_that_the_author_added(tmp_path):
    text = log({"tg8": 5}, branch="main", watts=201.5) + log({"tg8": 6}, branch="pr", watts=190.5)
    found = exported(write(tmp_path, {"a.md": text}))["results"]
    assert [(r["variant"], r["measurements"], r["settings"]) for r in found] == [
        ("main", {"watts": 201.5}, {}),
        ("pr", {"watts": 190.5}, {}),
    ]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_wrapper_gives_its_fields_to_the_records_inside_and_counts_when_it_has_none(tmp_path, indent):
    runs = [{"label": "stock", "peak_w": 90, "bench": [record()]}, {"label": "fast", "peak_w": 20, "bench": None}]
    text = json.dumps({"governor": "eco", "runs": runs}, indent=indent)
    found = exported(write(tmp_path, {"a.json": text, "bare.jsonl": lines(record())}))
    (result,) = found["results"]
    assert (result["variant"], result["measurements"], result["settings"]["governor"]) == (
        "stock",
        {"peak_w": 90},
        "eco",
    )
    assert [entry["reason"] for entry in found["skipped"]] == ["1 of the wrapper's records hold no result."]


def test_the_owner_says_what_a_field_is(tmp_path):
    text = lines(record(50, fan=1, watts=1.5), record(51, day=2, fan=2, watts=2.5))
    config = '[[source]]\nsettings = ["watts"]\nmeasurements = ["fan"]'
    (sheet,) = dataset(write(tmp_path, {"a.jsonl": text, "sitegen.toml": config})).sheets
    assert [row_detail(row) for row in sheet.rows] == ["watts=1.5", "watts=2.5"]
    assert [result.measurements for result in sheet.results] == [(("fan", 1),), (("fan", 2),)]


def test_a_switch_that_is_one_or_empty_does_not_restate_the_test(tmp_path):
    results = exported(write(tmp_path, {"a.jsonl": lines(record(50, tuned="1"), record(40, tuned="", day=2))}))[
        "results"
    ]
    assert [result["settings"]["tuned"] for result in results] == [1, ""]
