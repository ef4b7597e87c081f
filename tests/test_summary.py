import json
from xml.etree import ElementTree

import pytest

from tests.support import log, sitegen, write

MARKERS = "<!-- sitegen:summary -->\n<!-- /sitegen:summary -->\n"


@pytest.fixture
def logs(tmp_path):
    runs = {"stock": {"pp512": 100, "pp512 @ d4096": 20}, "patched": {"pp512": 110, "pp512 @ d4096": 60}}
    return write(tmp_path, {f"{name}.log": log(rows, model="a<b> 7B Q4_0") for name, rows in runs.items()})


def test_json_gives_each_best_with_its_place_and_its_ratio(logs):
    (best,) = json.loads(sitegen("summary", logs, "--format", "json", "--depth", 4096).stdout)
    wanted = {"tps": 60, "variant": "patched", "file": "patched.log", "line": 4, "ratio": 3, "differs": []}
    assert {key: best[key] for key in wanted} == wanted


def test_the_chart_is_one_file_in_which_names_stay_text(logs):
    texts = list(ElementTree.fromstring(sitegen("summary", logs, "--format", "svg").stdout).itertext())
    assert {"a<b> 7B Q4_0", "110"} <= set(texts)


def test_a_readme_is_kept_current_and_is_not_read_as_a_log(logs):
    readme = write(logs, {"README.md": f"Before\n{MARKERS}After\n"}) / "README.md"
    assert sitegen("summary", logs, "--into", readme, "--check").returncode == 1
    assert "110" not in readme.read_text("utf-8")
    sitegen("summary", logs, "--into", readme)
    text = readme.read_text("utf-8")
    assert (text[:7], text[-6:], "3.00× at depth 4,096" in text) == ("Before\n", "After\n", True)
    done = sitegen("summary", logs, "--into", readme, "--check")
    assert (done.returncode, "warning" in done.stderr) == (0, False)


@pytest.mark.parametrize(("text", "message"), [("Nothing\n", "is missing"), (MARKERS * 2, "README.md:3: ")])
def test_missing_or_doubled_markers_change_nothing(logs, text, message):
    readme = write(logs, {"README.md": text}) / "README.md"
    done = sitegen("summary", logs, "--into", readme)
    assert (done.returncode, message in done.stderr, readme.read_text("utf-8")) == (2, True, text)
