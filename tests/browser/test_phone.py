import re

import pytest
from playwright.sync_api import expect

from tests.browser.reader import PHONE, Reader


@pytest.mark.parametrize("name", ["demo", "small", "sweep", "r9700"])
def test_no_view_scrolls_the_page_sideways(request, phone, name):
    phone.open(request.getfixturevalue(name))
    first = phone.box("td[data-state]")
    assert first["right"] <= 390
    assert first["bottom"] <= 500
    phone.page.click("#more-filters summary")
    assert phone.overflow()[0] == 0
    for view in phone.tour():
        if view == "charts":
            phone.plot()
        assert phone.overflow()[0] == 0, view


def test_a_site_that_opens_on_the_grid_shows_a_phone_both_speeds_of_each_model(phone, small):
    phone.open(small, "")
    assert phone.view() == "summary"
    assert [speed.split()[0] for speed in phone.speeds("[data-model=mid-Q8_0]")] == ["2,000", "50.0"]


def test_filters_fold_away_and_say_when_they_are_in_use(phone, demo):
    phone.open(demo)
    expect(phone.page.locator("#filter-search")).to_be_in_viewport()
    expect(phone.page.locator("#filter-quant")).to_be_hidden()
    phone.page.click("#more-filters summary")
    before = phone.box("#filter-quant")
    phone.choose("#filter-quant", "Q4_0")
    assert phone.chips() == ["Q4_0"]
    assert phone.box("#filter-quant") == before
    phone.details(backend="cuda")
    assert phone.page.locator("#details-body").evaluate("(body) => body.scrollWidth <= body.clientWidth")


@pytest.mark.parametrize("view", ["planner", "changes"])
def test_lists_hide_nothing_off_the_side(phone, demo, view):
    phone.open(demo, f"view={view}")
    assert phone.page.locator("#tables .scroll").evaluate_all(
        "(all) => all.every((e) => e.scrollWidth <= e.clientWidth)"
    )


def test_names_facts_and_badges_are_not_clipped(phone, r9700):
    phone.open(r9700)
    parts = phone.page.locator(".grid tbody th :is(div, .model-name, .model-facts > *)")
    script = "(all) => all.filter((e) => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight + 1)"
    assert parts.evaluate_all(f"{script}.map((e) => e.textContent)") == []


def test_legends_that_do_not_fit_fade_out_and_can_be_reached(phone, demo):
    phone.open(demo, "")
    legend = phone.page.locator(".legend")
    assert legend.evaluate("(row) => row.scrollWidth > row.clientWidth")
    expect(legend).to_have_css("mask-image", re.compile("linear-gradient"))
    phone.page.focus("#yours-open")
    assert phone.box("#yours-open")["right"] <= phone.box(".legend")["right"] - 40  # clear of the fade


def test_a_swipe_from_a_headings_edge_scrolls_and_does_not_resize(browser, r9700):
    with browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context:
        phone = Reader(context.new_page())
        phone.open(r9700)
        edge = phone.box("th[data-column]")
        session = context.new_cdp_session(phone.page)
        for kind, moved in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60), ("touchMove", 90)):
            point = {"x": edge["right"] - 3 - moved, "y": edge["top"] + 20}
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        phone.page.wait_for_function("() => document.getElementById('tables').scrollLeft > 0")
        assert phone.box("th[data-column]")["width"] == edge["width"]
