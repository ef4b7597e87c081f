"""What exists in both languages. cases.test.js gives JavaScript the same cases."""

import json
from pathlib import Path

import pytest

from sitegen.compare.changes import compare_sheets
from sitegen.compare.typical import typical_changes
from sitegen.dataset.cells import natural
from sitegen.export.wording import format_speed, reading_speed, setting_words
from sitegen.export.writers import markdown_text
from sitegen.identity.models import has_same_weights
from sitegen.records import Model
from tests.support import dataset, log, write

CASES = json.loads((Path(__file__).parent / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize(("tps", "stddev", "text"), CASES["speeds"])
def test_speeds_as_text(tps, stddev, text):
    assert format_speed(tps, stddev) == text


@pytest.mark.parametrize(("tps", "text"), CASES["readings"])
def test_numbers_for_reading(tps, text):
    assert reading_speed(tps) == text


@pytest.mark.parametrize(("before", "after", "text"), CASES["typical"])
def test_the_typical_change_is_the_median(tmp_path, before, after, text):
    def sheets(name, speeds):
        files = {f"m{number}__cuda.log": log({"tg128": tps}) for number, tps in enumerate(speeds)}
        (machine,) = dataset(write(tmp_path / name, files)).machines
        return machine.sheets

    ((_, _, percent, _),) = typical_changes(compare_sheets(sheets("old", before), sheets("new", after)))
    assert f"{percent:+.1f}%".replace("-", "−") == text


@pytest.mark.parametrize(("one", "other", "is_same"), CASES["weights"])
def test_the_same_weights(one, other, is_same):
    models = [Model("named", type=kind, params_b=params_b, size_gib=size) for kind, params_b, size in (one, other)]
    assert has_same_weights(*models) is has_same_weights(*reversed(models)) is is_same


@pytest.mark.parametrize(("text", "escaped"), CASES["markdown"])
def test_text_stays_text_in_markdown(text, escaped):
    assert markdown_text(text) == escaped


@pytest.mark.parametrize(("key", "value", "text"), CASES["words"])
def test_settings_in_words(key, value, text):
    assert setting_words(key, value) == text


def test_names_are_ordered_by_the_numbers_in_them():
    assert sorted(set(CASES["order"]), key=natural) == CASES["order"]
