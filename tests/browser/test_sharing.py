import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.support import log


def test_the_link_and_markdown_carry_the_view(reader, demo_url):
    reader.open(demo_url, "view=grid&depth=16384&q=65B")
    assert reader.copied("#copy-link") == f"{demo_url}#view=grid&depth=16384&q=65B"
    markdown = reader.markdown()
    assert "| llama-65B-synth-Q5_0 | cuda | 33.16 ± 0.05 | 32.40 ± 0.03 | cut off | cut off |" in markdown
    assert "H200" in markdown
    assert markdown.endswith("q=65B>\n")


def test_markdown_from_a_file_does_not_show_the_readers_folders(reader, small):
    reader.open(small)
    assert "file:" not in reader.markdown()


def test_the_grid_downloads_one_line_for_each_cell(reader, small):
    reader.open(small, "view=grid&q=big&hide=cuda-fast")
    rows = [(r["backend"], r["test"], r["tps"], r["state"]) for r in reader.records()]
    assert rows == [
        ("cuda", "pp512", "100", "ok"),
        ("vulkan", "pp512", "", "failed"),
        ("cuda", "tg128", "10", "ok"),
        ("vulkan", "tg128", "", "failed"),
    ]


def test_every_view_exports_a_whole_table(reader, demo):
    reader.open(demo)
    for fragment in [
        *(f"view={view}" for view in ("summary", "scoreboard", "overview", "charts", "compare", "planner", "changes")),
        "view=failures&columns=machine",
    ]:
        reader.follow(fragment)
        rows = list(csv.reader(io.StringIO(reader.csv())))
        assert len(rows) > 2
        assert len(set(map(len, rows))) == 1
        assert not re.search("undefined|NaN|null", reader.markdown())


def test_text_is_shown_when_copying_is_refused(reader, small):
    reader.open(small, "view=grid")
    reader.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject(new Error('refused')); }")
    reader.page.click("#share summary")
    reader.page.click("#copy-link")
    expect(reader.page.locator("#details pre")).to_have_text(reader.page.url)


def test_the_menu_closes_on_escape_and_on_a_click_elsewhere(reader, small):
    reader.open(small)
    for close in (lambda: reader.page.keyboard.press("Escape"), lambda: reader.page.click("h1")):
        reader.page.click("#share summary")
        close()
        expect(reader.page.locator("#copy-link")).to_be_hidden()


def test_the_csv_says_all_that_the_grid_does(reader, demo, r9700):
    reader.open(demo)
    assert len(reader.records()) == len(reader.cells()) == 48
    reader.open(r9700, "view=grid&campaign=7+Dec+2025&depth=32768")
    rows = reader.records()
    assert {(row["stddev"], row["campaign"]) for row in rows} == {("", "7 Dec 2025")}
    assert sum(row["winner"] == "true" for row in rows) == len(reader.cells(state="best")) > 0
    assert {row["cause"] for row in rows if row["state"] == "failed"} >= {"Context not created", "Out of memory"}


def test_the_menu_closes_when_the_focus_leaves_it(reader, small):
    reader.open(small)
    keyboard = reader.page.keyboard
    reader.page.press("#share summary", "Enter")
    keyboard.press("Tab")
    keyboard.press("Escape")
    expect(reader.page.locator("#share:not([open]) summary")).to_be_focused()
    for key in ("Enter", "Tab", "Tab", "Tab"):
        keyboard.press(key)
    expect(reader.page.locator("#download-csv")).to_be_focused()
    keyboard.press("Tab")
    expect(reader.page.locator("#download-csv")).to_be_hidden()


@pytest.mark.parametrize("doubt", ["range from 8.00 to 86.0", "debug build"])
def test_a_doubt_is_kept_in_every_export(reader, build, doubt):
    if doubt == "debug build":
        runs = {"a/m__cuda.log": "warning: debug build, performance may be affected\n" + log({"tg128": 86})}
    else:
        runs = {"a/m__cuda.log": log({"tg128": 86}) + log({"tg128": 8})}
    others = {"a/m__vulkan.log": log({"tg128": 5}), "b/m__cuda.log": log({"tg128": 4})}
    reader.open(build({**runs, **others, "sitegen.toml": '[[source]]\npattern = "{machine}/{model}__{backend}.log"'}))
    for view in ("summary", "scoreboard", "grid", "overview"):
        reader.follow(f"view={view}")
        assert re.search(rf"86\.0[^|]*\(! [^|]*{doubt}", reader.markdown()), view
        assert doubt in reader.csv(), view
    with reader.away("a.model-name"):
        assert doubt in reader.text("#speeds")
