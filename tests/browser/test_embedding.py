import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import log

FRAME = {"width": 720, "height": 480}


def test_the_copied_frame_shows_the_view_in_another_page_and_leads_back(reader, demo_url):
    reader.open(demo_url, "view=grid&depth=16384&q=65B")
    code, page = reader.copied("#copy-embed"), reader.page
    page.goto(f"{demo_url}.nojekyll/")  # a page of the same server that has no policy against frames
    page.set_content(code)
    frame = page.frame_locator("iframe")
    expect(frame.locator("#embed-view")).to_have_text("Grid, exact · H200 · 65B · Depth: 16,384")
    expect(frame.locator("#facts")).to_contain_text("H200")
    expect(frame.locator(".controls")).to_be_hidden()
    steps = page.evaluate("() => history.length")
    frame.locator("td[data-state=best]").first.click()
    expect(frame.locator("#details")).to_be_visible()
    page.keyboard.press("Escape")
    assert page.evaluate("() => history.length") == steps
    for link, view in (("#embed-link", "#view=grid&depth=16384&q=65B"), (".model-name", "models/llama-65b")):
        with page.expect_popup() as opened:
            frame.locator(link).first.click()
        expect(opened.value.locator(".masthead")).to_be_visible()
        assert opened.value.url.startswith(demo_url + view)


@pytest.mark.parametrize(
    "view",
    ["summary", "scoreboard", "grid", "overview", "charts", "compare", "changes", "planner", "failures"],
)
def test_a_view_has_most_of_a_small_frame(reader, demo, view):
    reader.page.set_viewport_size(FRAME)
    reader.open(demo, f"view={view}&embed=1")
    assert (reader.view(), reader.overflow()) == (view, [0, 0])
    assert reader.box("main")["height"] > 0.78 * FRAME["height"]
    assert reader.box("#tables")["top"] < 0.4 * FRAME["height"]


@pytest.mark.parametrize("chart", ["depth", "size"])
def test_a_chart_fits_the_frame_with_its_keys(reader, demo, chart):
    reader.page.set_viewport_size(FRAME)
    reader.open(demo, f"view=charts&chart={chart}&embed=1")
    assert reader.box(".chart-keys")["bottom"] <= reader.box("main")["bottom"]


def test_clearing_the_filters_stays_in_the_frame(reader, small):
    reader.open(small, "view=grid&q=nothing&embed=1")
    reader.click(".empty button")
    assert reader.state()["embed"] == "1"


def test_a_site_on_disk_offers_a_frame_only_of_its_published_address(reader, small, build):
    reader.open(small)
    reader.page.click("#share summary")
    expect(reader.page.locator("#copy-embed")).to_be_hidden()
    reader.open(build({"m.md": log(), "sitegen.toml": 'url = "https://example.org/b"\ntitle = \'A "B"\''}))
    code = reader.copied("#copy-embed")
    assert 'src="https://example.org/b/#view=grid&amp;embed=1" title="A &quot;B&quot;"' in code


def test_a_frame_passes_the_accessibility_rules(reader, demo):
    reader.page.set_viewport_size(FRAME)
    reader.open(demo, "view=summary&embed=1")
    assert Axe().run(reader.page, options={"preload": False}).response["violations"] == []
