"""The URL holds the whole view, and redrawing never loses the reader's place."""

import re

from playwright.sync_api import expect

from tests.support import ROOT, log


def test_reload_restores_the_view(reader, small):
    reader.open(small)
    reader.click("#context-chips [value='4096']")
    reader.fill("#filter-search", "q4")
    reader.click("#backend-list [value=vulkan]")
    reader.click("th[data-column=cuda] button")
    assert "#view=grid&depth=4096&q=q4&" in reader.page.url
    before = reader.cells()
    reader.reload()
    assert reader.cells() == before
    expect(reader.page.locator("#filter-search")).to_have_value("q4")
    expect(reader.page.locator("#backend-list [value=vulkan]")).not_to_be_checked()


def test_back_undoes_one_gesture_at_a_time(reader, small):
    reader.open(small)
    reader.page.locator("#filter-search").press_sequentially("tiny")
    reader.click("#views a:text('Planner')")
    assert len(reader.rows()) == 1
    reader.back()
    assert reader.models() == ["tiny-Q4_0"]
    reader.back()
    assert len(reader.models()) == 3
    expect(reader.page.locator("#filter-search")).to_have_value("")


def test_back_closes_a_dialog(reader, small):
    reader.open(small)
    reader.fill("#filter-search", "tiny")
    reader.details(backend="cuda")
    reader.back()
    expect(reader.page.locator("dialog[open]")).to_have_count(0)


def test_nonsense_in_a_link_falls_back_to_the_defaults(reader, small):
    nonsense = "depth=7&min-params=x&machine=%&campaign=no&columns=no&order=no&width.cuda=-1&limit=x&plot=no&chart=no"
    for view, shown in (
        ("constructor", ".grid"),
        ("overview&values=against&against=no", ".overview"),
        ("flags&backend=no", ".card"),
    ):
        reader.open(small, f"view={view}&{nonsense}")
        expect(reader.page.locator(shown).first).to_be_visible()


def test_focus_survives_redraws(reader, demo):
    reader.open(demo)
    presses = {
        "depth:4096": "Enter",
        "backend:vulkan": "Space",
        "heading:pp512:cuda": "Enter",
        "across:tg128:llama-3B-synth-Q8_0": "Enter",
        "filter-campaign": "ArrowDown",
        "filter-machine": "ArrowDown",
        "view:planner": "Enter",
    }
    for key, press in presses.items():
        reader.page.focus(f'[data-key="{key}"]')
        reader.press(press)
        assert reader.focused() == key


def test_the_default_view_is_configurable(reader, build):
    reader.open(build({"run.log": log(), "sitegen.toml": 'default_view = "planner"'}))
    assert reader.text("#views [aria-current]") == "Planner"


def test_the_theme_follows_the_system_until_it_is_chosen(reader, demo_url):
    root = reader.page.locator("html")
    reader.page.emulate_media(color_scheme="dark")
    reader.open(demo_url)
    expect(root).to_have_attribute("data-theme", "dark")
    reader.page.click("#theme-toggle")
    reader.page.click(".site-links a:text('Method')")
    expect(reader.page).to_have_url(re.compile("method.html"))
    expect(root).to_have_attribute("data-theme", "light")


def test_the_docs_list_every_option_of_the_views():
    scripts = "".join(path.read_text("utf-8") for path in (ROOT / "assets/js").rglob("*.js"))
    options = set(re.findall(r'(?:options\.get\(|(?:Option|Segments|Select)\(context, |option: )"([\w-]+)"', scripts))
    documented = set(re.findall(r"`([\w-]+)`", (ROOT / "docs/reading.md").read_text("utf-8")))
    assert len(options) > 12
    assert options <= documented
