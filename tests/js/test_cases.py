"""What exists in both languages. cases.test.js gives JavaScript the same cases."""

import json
from pathlib import Path

import pytest

from sitegen.dataset.cells import natural
from sitegen.export.wording import format_speed, setting_words
from sitegen.export.writers import markdown_text

CASES = json.loads((Path(__file__).parent / "cases.json").read_text("utf-8"))


@pytest.mark.parametrize(("tps", "stddev", "text"), CASES["speeds"])
def test_speeds_as_text(tps, stddev, text):
    assert format_speed(tps, stddev) == text


@pytest.mark.parametrize(("text", "escaped"), CASES["markdown"])
def test_text_stays_text_in_markdown(text, escaped):
    assert markdown_text(text) == escaped


@pytest.mark.parametrize(("key", "value", "text"), CASES["words"])
def test_settings_in_words(key, value, text):
    assert setting_words(key, value) == text


def test_names_are_ordered_by_the_numbers_in_them():
    assert sorted(set(CASES["order"]), key=natural) == CASES["order"]
