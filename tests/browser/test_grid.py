import pytest
from playwright.sync_api import expect

from tests.browser.reader import PHONE
from tests.support import log

BACKENDS = ["cuda", "cuda-fast", "vulkan"]
BY_NAME = "view=grid&column-order=name"


@pytest.fixture(scope="module")
def wide(build):
    return build({f"m{m}__b{b}.log": log({"pp512": 99 - b, "tg128": m + 1}) for m in range(30) for b in range(12)})


def test_failed_cut_off_and_no_result_look_different(reader, demo, small):
    def look(state):
        script = "(td) => [td.textContent, getComputedStyle(td).backgroundColor]"
        return reader.page.locator(f"td[data-state={state}]").first.evaluate(script)

    reader.open(small)
    assert [(c["model"], c["test"]) for c in reader.cells(state="failed")] == [
        ("big-Q4_0", "pp512"),
        ("big-Q4_0", "tg128"),
    ]
    looks = [look("failed")]
    reader.open(demo, "view=grid&depth=16384")
    looks += map(look, ("incomplete", "none", "ok", "best"))
    assert [text for text, _ in looks[:3]] == ["Failed Out of memory", "Cut off", "no result"]
    assert len({colour for _, colour in looks}) == 4  # only a plain result and an empty cell share one


def test_a_heading_sorts_rows_with_gaps_last(reader, small):
    reader.open(small, "view=grid&depth=4096&hide=cuda")
    for models in (["tiny", "mid", "big"], ["big", "mid", "tiny"]):
        reader.click("th[data-column=cuda-fast] button")
        assert [model.split("-")[0] for model in reader.models()] == models
    expect(reader.page.locator("th[aria-sort=ascending]")).to_have_count(2)
    reader.click("th[data-column=cuda-fast] button")
    assert "sort-column" not in reader.state()
    reader.open(small, "view=grid&sort-column=vulkan&sort-column-dir=asc")
    assert reader.models()[-1] == "big-Q4_0"


def test_the_best_column_comes_first_and_the_alphabet_is_one_click_away(reader, r9700):
    reader.open(r9700, "")
    ranked = reader.columns()
    assert (ranked[:2], ranked[-1]) == (["rocm6_4_4", "rocm7.1.1"], "rocm-7-nightly-hblt0")
    reader.choose("#option-column-order", "A–Z")
    assert reader.columns()[:2] == ["rocm-7-nightly", "rocm-7-nightly-hblt0"]
    assert [cell["backend"] for cell in reader.cells()[:18]] == reader.columns()


def test_the_browsers_find_reaches_cells_off_the_screen(reader, r9700):
    reader.open(r9700)
    last = reader.cells(state="ok")[-1]["text"].split()[0]
    assert reader.page.evaluate("(text) => window.find(text)", last)
    reader.page.locator("td[data-state=ok]").last.click()
    expect(reader.page.locator("#details .figure")).to_contain_text(last)


def test_a_row_sorts_columns_and_cells_go_with_them(reader, small):
    reader.open(small, BY_NAME)
    before = {(c["model"], c["backend"], c["test"], c["text"], c["state"]) for c in reader.cells()}
    for columns in (["vulkan", "cuda", "cuda-fast"], ["cuda-fast", "cuda", "vulkan"], BACKENDS):
        reader.click("[data-key='across:pp512:mid-Q8_0']")
        assert reader.columns() == columns == [cell["backend"] for cell in reader.cells(test="pp512")[:3]]
        assert {(c["model"], c["backend"], c["test"], c["text"], c["state"]) for c in reader.cells()} == before


def test_columns_move_by_dragging_and_by_keyboard(reader, small):
    reader.open(small, BY_NAME)
    with reader.redrawing():
        reader.page.drag_and_drop("th[data-column=vulkan] button", "th[data-column=cuda]")
    assert reader.columns() == reader.state()["order"] == ["vulkan", "cuda", "cuda-fast"]
    reader.page.focus("th[data-column=vulkan] button")
    reader.press("Shift+ArrowRight")
    reader.press("Shift+ArrowRight")
    assert reader.columns() == BACKENDS


def test_columns_resize_by_dragging_and_by_keyboard(reader, small):
    def width():
        return reader.box("th[data-column=cuda]")["width"]

    reader.open(small)
    before, grip, mouse = width(), reader.box("th[data-column=cuda] .grip"), reader.page.mouse
    with reader.redrawing():
        mouse.move(grip["x"] + 3, grip["y"] + 20)
        mouse.down()
        mouse.move(grip["x"] - 57, grip["y"] + 20, steps=2)
        mouse.up()
    assert width() == pytest.approx(before - 60, abs=1)
    assert "sort-column" not in reader.state()
    reader.page.focus("th[data-column=cuda] button")
    for key in "++-":
        reader.press(key)
    reader.reload()
    assert width() == pytest.approx(before - 44, abs=1)


def test_arrow_keys_reach_a_cell_and_focus_returns_from_its_details(reader, small):
    reader.open(small, BY_NAME)
    keyboard = reader.page.keyboard
    reader.page.focus("#tables")
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        keyboard.press(key)
    expect(reader.page.locator("#details .figure")).to_contain_text("500.00")
    keyboard.press("Escape")
    expect(reader.page.locator("td[data-model=mid-Q8_0][data-backend=cuda-fast] button").first).to_be_focused()
    keyboard.press("Tab")
    assert reader.focused() == "heading:tg128:cuda"


def test_a_tie_opens_all_its_winners_and_keeps_its_row_short(reader, build):
    reader.open(build({f"m__backend{n}.log": log({"tg128": (50 + n / 100, 1)}) for n in range(8)}))
    assert reader.text("td.winner") == "backend7 50.1 · tied with 7 more"
    assert reader.box(".grid tbody tr")["height"] == 44
    reader.dialog("td.winner button")
    assert [row[0] for row in reader.rows("#details")] == [f"backend{n}" for n in reversed(range(8))]


@pytest.mark.parametrize("fragment", ["view=grid", "view=grid&hide=cuda", "view=grid&hide=cuda&hide=vulkan"])
def test_tables_fill_the_page_width(reader, small, fragment):
    reader.open(small, fragment)
    assert reader.box(".table-block:last-child table")["right"] == pytest.approx(reader.box("#tables")["right"], abs=1)


def test_headings_and_models_stay_in_view(reader, wide):
    reader.open(wide)
    reader.page.locator("#tables").evaluate("(tables) => tables.scrollTo(400, 400)")
    frame = reader.box("#tables")
    assert reader.box("th[data-column=b9]")["top"] == pytest.approx(frame["top"], abs=1)
    assert reader.box("tr[data-line='15'] th")["left"] == pytest.approx(frame["left"], abs=1)
    assert reader.box("td[data-state]")["left"] < frame["left"] + 336
    assert reader.overflow() == [0, 0]


def test_a_column_that_the_keyboard_moves_stays_on_the_screen(reader, wide):
    reader.open(wide)
    reader.page.focus("th[data-column=b0] button")
    for key in ("Shift+ArrowRight", "Shift+ArrowLeft"):
        for _ in range(11):
            reader.press(key)
        heading, frame = reader.box("th[data-column=b0]"), reader.box("#tables")
        assert reader.box("th.model")["right"] - 1 <= heading["left"] < heading["right"] <= frame["right"] + 1


def test_a_scrolled_grid_still_says_which_speed_it_shows(reader, wide):
    reader.open(wide)
    for top, words in ((600, "Prompts, pp512"), (2000, "Generation, tg128")):
        reader.page.locator("#tables").evaluate("(tables, top) => tables.scrollTo(400, top)", top)
        expect(reader.page.locator("th.model", has_text=words)).to_be_in_viewport(ratio=0.9)


def test_back_from_a_models_page_returns_to_the_same_place_in_the_grid(reader, wide):
    reader.open(wide)
    tables = reader.page.locator("#tables")
    tables.evaluate("(tables) => tables.scrollTo(400, 300)")
    name = reader.box("tr[data-line='12'] .model-name")
    reader.page.mouse.click(name["x"] + 5, name["y"] + 5)  # a locator would scroll to it first
    reader.page.wait_for_selector("body.subject")
    reader.page.go_back()
    expect(tables).to_have_js_property("scrollLeft", 400)
    expect(tables).to_have_js_property("scrollTop", 300)


def test_the_plain_tables_keep_their_model_names_in_view(page, wide):
    page.set_viewport_size(PHONE)
    page.goto((wide / "tables.html").as_uri())
    assert page.locator(".scroll").first.evaluate("(table) => { table.scrollLeft = 600; return table.scrollLeft; }")
    expect(page.locator("tbody th").first).to_be_in_viewport(ratio=0.9)
