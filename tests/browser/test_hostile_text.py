"""Names and legends from other people stay text, wherever they end up."""

import csv
import io
import json

import markdown
import pytest
from playwright.sync_api import expect

from tests.support import log

TAG = "<img src=x onerror=hacked=1>"
MODEL = f"=1+1 {TAG}</script><a href='x'>a</a> [l](x) *b* a|b %{{y}} &amp;"
BACKEND = f"@b{TAG}<b>"
LEGEND = f"{TAG}<script>hacked=1</script> [link](javascript:hacked=1) **bold**"


@pytest.fixture(scope="module")
def hostile(build):
    rows = {"pp512": 100, "tg128": 10, "tg128 @ d512": 5}
    sources = "".join(
        f"[[source]]\npath = '{folder}'\nmodel = {json.dumps(MODEL)}\n"
        f"backend = {json.dumps(backend)}\ncampaign = '{campaign}{TAG}'\n"
        for folder, backend, campaign in (
            ("old", BACKEND, "old"),
            ("a", BACKEND, "new"),
            ("b", "constructor", "new"),
            ("c", "__proto__", "new"),
        )
    )
    return build(
        {
            f"a/{TAG}.log": log(rows, note=TAG),
            "b/run.log": log(rows),
            "c/run.log": f"main: error: failed to load model '{TAG}'\n",
            "old/run.log": log({"pp512": 50}),
            "sitegen.toml": f"title = '{TAG}'\n{sources}[[legend]]\nlabel = '{TAG}'\ntext = '{LEGEND}'\n",
        }
    )


def assert_harmless(page):
    assert page.evaluate("() => window.hacked") is None
    expect(page.locator("[onerror], main img, main b, a[href=x], a[href^=javascript], .plot a")).to_have_count(0)


@pytest.mark.parametrize(
    "view",
    [
        "summary&baseline=constructor",
        "grid",
        "overview",
        "charts",
        "charts&chart=backends",
        "compare",
        "compare&by=backend",
        "planner",
        "changes",
        "failures",
    ],
)
def test_in_every_view_and_its_exports(reader, hostile, view):
    reader.open(hostile, f"view={view}")
    if view.startswith("charts"):
        reader.plot()
    if "backends" in view:
        assert BACKEND in reader.texts(".ytick")
    assert (BACKEND if view == "compare" else MODEL) in reader.text("main")
    assert_harmless(reader.page)

    fields = [field for row in csv.reader(io.StringIO(reader.csv())) for field in row]
    assert not [field for field in fields if field.startswith(("=", "@", "+"))]
    html = markdown.markdown(reader.markdown(), extensions=["tables"])
    assert "<table>" in html
    assert not [tag for tag in ("<img", "<a", "<b>", "<em", "</script") if tag in html]


def test_on_a_models_page(reader, hostile):
    reader.open(hostile)
    with reader.away("a.model-name"):
        assert reader.text("h1") == MODEL and reader.page.title().startswith(MODEL)
        assert BACKEND in reader.text("#setups")
        assert_harmless(reader.page)


def test_in_dialogs_links_and_plain_tables(reader, hostile):
    reader.open(hostile)
    assert reader.page.title() == TAG
    assert f"{TAG}.log" in reader.dialog("td[data-backend^='@']")
    assert "bold" in reader.dialog(".pill")
    assert_harmless(reader.page)
    reader.page.keyboard.press("Escape")
    reader.click("#backend-list [value^='@']")
    reader.click(".across")
    reader.reload()
    assert reader.columns() == ["constructor", "__proto__"]
    reader.page.click("text=plain tables >> visible=true")
    expect(reader.page.locator("tbody th").first).to_have_text(MODEL)
    assert_harmless(reader.page)
