import csv
import io
import re

from playwright.sync_api import expect


def test_the_link_and_markdown_carry_the_view(reader, demo_url):
    reader.open(demo_url, "view=grid&depth=16384&q=65B")
    assert reader.copied("#copy-link") == f"{demo_url}#view=grid&depth=16384&q=65B"
    markdown = reader.markdown()
    assert "| llama-65B-synth-Q5_0 | cuda | 33.16 ± 0.05 | 32.40 ± 0.03 | cut off | cut off |" in markdown
    assert "NVIDIA H200" in markdown
    assert markdown.endswith("q=65B>\n")


def test_markdown_from_a_file_does_not_show_the_readers_folders(reader, small):
    reader.open(small)
    assert "file:" not in reader.markdown()


def test_the_grid_downloads_one_line_for_each_cell(reader, small):
    reader.open(small, "view=grid&q=big&hide=cuda-fast")
    rows = [(r["backend"], r["test"], r["tps"], r["state"]) for r in csv.DictReader(io.StringIO(reader.csv()))]
    assert rows == [
        ("cuda", "pp512", "100", "ok"),
        ("vulkan", "pp512", "", "failed"),
        ("cuda", "tg128", "10", "ok"),
        ("vulkan", "tg128", "", "failed"),
    ]


def test_every_view_exports_a_whole_table(reader, demo):
    reader.open(demo)
    for fragment in [
        *(
            f"view={view}"
            for view in ("summary", "scoreboard", "model", "overview", "charts", "flags", "planner", "changes")
        ),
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
    assert len(list(csv.DictReader(io.StringIO(reader.csv())))) == len(reader.cells()) == 48
    reader.open(r9700, "view=grid&campaign=7+Dec+2025&depth=32768")
    rows = list(csv.DictReader(io.StringIO(reader.csv())))
    assert {(row["stddev"], row["campaign"]) for row in rows} == {("", "7 Dec 2025")}
    assert sum(row["winner"] == "true" for row in rows) == len(reader.cells(state="best")) > 0
    assert {row["cause"] for row in rows if row["state"] == "failed"} >= {"context", "oom"}
