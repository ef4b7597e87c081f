"""Past 800 cells only the rows near the screen are in the document. Everything else still covers them all."""

import pytest
from playwright.sync_api import expect

from tests.support import log

MODELS = 400


@pytest.fixture(scope="module")
def long(build):
    def run(n, backend):
        # The first rows alone would give the ranking to "early".
        speed = 100 + n if backend == "late" else 150
        return log({"pp512": speed, "tg128": speed / 10})

    names = [f"model{n}{'-with-a-very-long-name' * (n % 4)}" for n in range(MODELS)]
    files = {
        f"{name}__{backend}{'__dual' * (n % 3 == 0)}.log": run(n, backend)
        for n, name in enumerate(names)
        for backend in ("early", "late")
    }
    return build(files)


def scroll_to(reader, top):
    reader.page.locator("#tables").evaluate("(tables, top) => tables.scrollTo(0, top)", top)


def test_sorting_ranking_and_exports_cover_every_row(reader, long):
    reader.open(long)
    assert len(reader.cells()) < 200
    assert reader.verdict()[0].startswith(
        "late reads prompts from 0.67× to 3.33× as fast as early (median 2.0× of 400 pairs)"
    )
    reader.click("th[data-column=late] button")
    assert reader.models()[0].startswith("model399")
    assert len(reader.csv().splitlines()) == 1 + 4 * MODELS
    assert reader.markdown().count("| model") == 2 * MODELS


@pytest.mark.parametrize("device", ["reader", "phone"])
def test_rows_have_one_height_so_scrolling_finds_each(request, device, long):
    reader = request.getfixturevalue(device)
    reader.open(long)
    rows = reader.page.locator("tr[data-line]")
    (height,) = set(rows.evaluate_all("(rows) => rows.map((row) => row.getBoundingClientRect().height)"))
    for line in (200, MODELS - 1):
        scroll_to(reader, (line - 1) * height)
        expect(reader.page.locator(f".table-block:first-child tr[data-line='{line}']")).to_be_in_viewport()
    scroll_to(reader, 1e6)
    expect(reader.page.locator("td[data-test=tg128][data-model^=model399][data-backend=late]")).to_contain_text("49.90")


def test_the_keyboard_walks_past_the_rows_that_are_drawn(reader, long):
    reader.open(long)
    reader.page.focus("th[data-column=late] button")
    for _ in range(61):
        reader.page.keyboard.press("ArrowDown")
    expect(reader.page.locator("td[data-model=model60][data-backend=late] button")).to_be_focused()
    scroll_to(reader, 9000)
    expect(reader.page.locator("#tables")).to_be_focused()
    reader.page.keyboard.press("Tab")
    assert reader.focused() == "heading:pp512:late"


def test_long_lists_grow_on_request(reader, long):
    reader.open(long, "view=planner")
    assert reader.text(".more").startswith("50 of 400")
    reader.click(".more button")
    assert len(reader.rows()) == 100
    assert len(reader.csv().splitlines()) == 1 + MODELS
