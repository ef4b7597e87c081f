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
    reader.visit("Plan")
    assert len(reader.rows()) == 1
    reader.back()
    assert reader.models() == ["tiny-Q4_0"]
    reader.back()
    assert len(reader.models()) == 3
    expect(reader.page.locator("#filter-search")).to_have_value("")


def test_back_closes_a_dialog_and_does_nothing_else(reader, small):
    reader.open(small)
    for depth in ("0", "4096"):  # with no earlier step, and with one
        reader.details(backend="cuda")
        reader.page.go_back()
        expect(reader.page.locator("dialog[open]")).to_have_count(0)
        expect(reader.page.locator("#context-chips [aria-pressed=true]")).to_have_attribute("value", depth)
        reader.click("#context-chips [value='4096']")


def test_a_closed_dialog_costs_no_extra_step_back(reader, small):
    reader.open(small)
    reader.fill("#filter-search", "tiny")
    reader.details(backend="cuda")
    reader.page.keyboard.press("Escape")
    reader.back()
    assert len(reader.models()) == 3


def test_a_dialog_does_not_destroy_forward(reader, small):
    reader.open(small)
    reader.fill("#filter-search", "tiny")
    reader.back()
    reader.details(backend="cuda")
    reader.page.keyboard.press("Escape")
    with reader.redrawing():
        reader.page.go_forward()
    assert reader.models() == ["tiny-Q4_0"]


def test_back_from_a_results_details_leaves_the_pasted_run_open(reader, small):
    reader.open(small)
    reader.paste(log(size="7.00 GiB", params="7.00 B"))
    reader.page.locator("#yours .ladder button").first.click()
    dialogs = reader.page.locator("dialog[open]")
    expect(dialogs).to_have_count(2)
    reader.page.go_back()
    expect(dialogs).to_have_count(1)
    expect(dialogs).to_contain_text("Yours")


def test_a_long_gesture_writes_few_addresses_and_is_drawn_though_writes_fail(reader, small):
    reader.open(small)
    count = """async () => {
        let writes = 0;
        for (const name of ["pushState", "replaceState"]) {
            const write = history[name].bind(history);
            history[name] = (...all) => { writes += 1; write(...all); };
        }
        const field = document.getElementById("filter-search");
        for (let at = 0; at < 300; at += 1) {
            field.value = at < 299 ? `x${at}` : "tiny";
            field.dispatchEvent(new Event("input"));
        }
        return writes;
    }"""
    with reader.redrawing():
        assert reader.page.evaluate(count) < 40
    expect(reader.page).to_have_url(re.compile("q=tiny$"))
    reader.page.evaluate("() => { history.pushState = history.replaceState = () => { throw new Error('refused'); }; }")
    reader.click("#backend-list [value=vulkan]")
    assert (reader.models(), len(reader.columns())) == (["tiny-Q4_0"], 2)


def test_a_link_that_names_no_view_opens_the_first_screen_with_its_filters(reader, demo, r9700):
    reader.open(demo, "q=14B")
    assert (reader.view(), reader.names("model")) == ("summary", ["qwen3-14B-synth-Q4_0"])
    reader.open(r9700, "q=20b")
    assert (reader.view(), reader.models()) == ("grid", ["gpt-oss-20b-mxfp4"])


def test_the_configured_start_stands_for_an_empty_fragment(reader, build):
    reader.open(build({"a__x.log": log(), "b__x.log": log(), "sitegen.toml": 'start = "#view=summary&q=b"'}), "")
    assert reader.names("model") == ["b"]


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
        "view:Plan": "Enter",
    }
    for key, press in presses.items():
        if key == "filter-campaign":
            reader.page.press("#more-filters summary", "Enter")
        reader.page.focus(f'[data-key="{key}"]')
        reader.press(press)
        assert reader.focused() == key


def test_the_default_view_is_configurable(reader, build):
    reader.open(build({"run.log": log(), "sitegen.toml": 'default_view = "planner"'}), "")
    assert reader.text("#views [aria-current]") == "Plan"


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
    options = set(re.findall(r'(?:options\.get\(|(?:Option|Segments|Menu)\(context, |option: )"([\w-]+)"', scripts))
    documented = set(re.findall(r"`([\w-]+)`", (ROOT / "docs/reading.md").read_text("utf-8")))
    assert len(options) > 12
    assert options <= documented
