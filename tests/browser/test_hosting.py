import gzip
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.reader import Reader


@pytest.mark.parametrize("over_http", [False, True])
def test_the_site_asks_only_for_its_files_and_for_plotly_only_on_demand(reader, demo, demo_url, over_http):
    home, asked, missing = demo_url if over_http else f"{demo.as_uri()}/", [], []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.page.on("response", lambda response: response.ok or missing.append(response.url))
    reader.open(f"{home}index.html")
    assert "ggml_cuda_init" in reader.details(backend="cuda")
    reader.page.keyboard.press("Escape")
    for place in (("Grid", "Compact"), ("Compare", "Findings"), ("Compare", "Changes"), ("Plan",), ("Summary",)):
        reader.visit(*place)
    assert not [url for url in asked if "plotly" in url]
    reader.click("#views a:text('Charts')")
    reader.plot()
    assert len([url for url in asked if "plotly" in url]) == 1
    assert [url for url in asked if not url.startswith(home)] == missing == []


def test_a_models_page_works_from_a_sub_path(reader, demo_url):
    answers = []
    reader.page.on("response", lambda response: answers.append((response.url.startswith(demo_url), response.ok)))
    reader.page.goto(f"{demo_url}models/llama-8b-synth.html")
    reader.page.click(".tops a")
    expect(reader.page.locator("dialog[open]")).to_contain_text("ggml_cuda_init")
    assert set(answers) == {(True, True)}


def test_without_javascript_a_link_leads_to_the_same_numbers(browser, demo):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((demo / "index.html").as_uri())
        expect(page.locator("#filter-search")).to_be_hidden()
        page.click("noscript tbody a")
        expect(page.locator(".answer")).to_contain_text("generates up to")
        page.go_back()
        page.click("noscript a:text('plain tables')")
        assert "42951.61 ± 1272.56" in page.inner_text("main")


def test_a_missing_file_asks_for_a_reload(reader, demo, tmp_path):
    site = shutil.copytree(demo, tmp_path / "site", ignore=shutil.ignore_patterns("logs.*"))
    reader.open(site)
    assert "reload the page" in reader.details(backend="cuda")


def test_the_first_numbers_need_at_most_80_kb(reader, r9700):
    asked = []
    reader.page.on("request", lambda request: asked.append(Path(unquote(urlsplit(request.url).path))))
    reader.open(r9700)
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in set(asked)) <= 80_000


def test_a_failed_load_leaves_no_old_figure_under_the_new_choice(browser, demo, tmp_path):
    site = shutil.copytree(demo, tmp_path / "site", ignore=shutil.ignore_patterns("sheet.*"))
    with browser.new_page() as page:  # the error is reported to the console too, which the usual page forbids
        reader = Reader(page)
        reader.open(site)
        page.click("#more-filters summary")
        page.select_option("#filter-campaign", "Release b9222")
        expect(page.locator("#tables")).to_contain_text("did not load")
        assert reader.texts("#verdict, #stats-line, #facts") == ["", "", ""]
        reader.choose("#filter-campaign", "November 2026")
        assert len(reader.cells()) == 48


def test_plain_tables_give_each_machine_its_own_notes(page, case):
    page.goto((case("machine-notes") / "tables.html").as_uri())
    notes = page.locator("h2 + .notes").evaluate_all(
        "(all) => all.map((p) => p.previousElementSibling.innerText + p.innerText)"
    )
    assert notes == ["DeskOverclocked to 3 GHz.", "LaptopRun on battery."]
    assert "Overclocked" not in page.inner_text("header")
