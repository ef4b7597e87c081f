from playwright.sync_api import expect

from tests.support import log

ALL = ["big-Q4_0", "mid-Q8_0", "tiny-Q4_0"]


def test_search_takes_all_words_in_any_order(reader, demo):
    reader.open(demo)
    reader.fill("#filter-search", "30B  qwen")
    assert reader.models() == ["qwen3moe-30B-A3B-synth-Q4_0"]
    assert reader.text("#stats-line") == "1 of 6 models, 4 backends"


def test_quant_and_context(reader, small):
    reader.open(small)
    reader.choose("#filter-quant", "Q8_0")
    reader.click("#context-chips [value='4096']")
    assert [cell["text"] for cell in reader.cells(test="pp512")] == ["1000.00 ± 0.10", "500.00 ± 0.10", "250.00 ± 0.10"]
    assert reader.state() == {"view": "grid", "depth": "4096", "quant": "Q8_0"}


def test_slider_steps_through_the_sizes_that_exist_and_its_thumbs_never_cross(reader, small):
    reader.open(small)
    assert reader.text("#size-values") == "135M – 70.0B"
    reader.page.focus("#sizeLo")
    reader.press("ArrowRight")
    assert reader.models() == ALL[:2]
    reader.page.focus("#sizeHi")
    reader.press("Home")
    assert reader.models() == ["mid-Q8_0"]
    assert (reader.state()["min-params"], reader.state()["max-params"]) == ("7", "7")


def test_both_thumbs_can_be_dragged(reader, small):
    reader.open(small)
    track, mouse = reader.box("#size-range"), reader.page.mouse
    for start, models in ((track["right"] - 8, ALL[1:]), (track["left"] + 8, ["mid-Q8_0"])):
        with reader.redrawing():
            mouse.move(start, track["top"] + 12)
            mouse.down()
            mouse.move(track["left"] + track["width"] / 2, track["top"] + 12, steps=3)
            mouse.up()
        assert reader.models() == models


def test_winners_are_among_the_backends_shown(reader, small):
    reader.open(small, "view=grid&q=mid")
    assert [cell["backend"] for cell in reader.cells(test="pp512", state="best")] == ["vulkan"]
    reader.click("#backend-list [value=vulkan]")
    assert [cell["backend"] for cell in reader.cells(test="pp512", state="best")] == ["cuda"]


def test_empty_states_say_why_and_lead_back(reader, small):
    reader.open(small)
    reader.click("#backend-none")
    assert "No backend is selected" in reader.text("#tables")
    reader.click("#backend-all")
    reader.fill("#filter-search", "nothing")
    assert "Nothing matches" in reader.text("#tables")
    reader.click(".empty button")
    assert reader.models() == ALL


def test_every_view_has_an_empty_state(reader, demo):
    reader.open(demo)
    for fragment in ("q=nothing", "machine=H200&hide=cuda&hide=cuda-nographs&hide=vulkan&hide=vulkan-nocm2"):
        for view in ("summary", "grid", "overview", "charts", "compare", "changes", "planner", "failures"):
            reader.follow(f"view={view}&{fragment}")
            assert reader.view() == view
            expect(reader.page.locator("#tables .empty button")).to_be_visible()


def test_reset_clears_filters_and_layout(reader, small):
    reader.open(
        small,
        "view=grid&depth=4096&q=i&quant=Q4_0&min-params=7&hide=cuda&order=vulkan&width.vulkan=90&sort-column=vulkan",
    )
    reader.click("#reset-layout")
    assert reader.state() == {"view": "grid"}
    assert (reader.models(), reader.columns()) == (ALL, ["cuda", "cuda-fast", "vulkan"])
    expect(reader.page.locator("#filter-search")).to_have_value("")


def test_controls_with_one_choice_exist_but_are_hidden(reader, build):
    reader.open(build({"run.log": log()}))
    for name in ("filter-quant", "context-chips", "sizeLo", "sizeHi", "backend-list", "backend-all", "backend-none"):
        expect(reader.page.locator(f"#{name}")).to_be_attached()
        expect(reader.page.locator(f"#{name}")).to_be_hidden()
    assert reader.offered() == []
    expect(reader.page.locator("#more-filters")).to_be_hidden()
    assert reader.text("#stats-line") == "1 model on CUDA"
    assert reader.views() == ["Summary", "Grid", "Plan"]
    assert reader.verdict() == reader.caveats() == []


def test_a_size_is_not_found_inside_a_larger_one(reader, r9700):
    for query, model in (("20b", "gpt-oss-20b-mxfp4"), ("4b", "gemma-3-4b-it-Q3_K_S")):
        reader.open(r9700, f"view=grid&q={query}")
        assert reader.models() == [model]


def test_a_sweep_filter_is_cleared_for_another_machine_and_shown_in_a_link(reader, case):
    reader.open(case("sweep-filter"))
    reader.choose("#set-n_ubatch", "2048")
    reader.choose("#filter-machine", "Laptop")
    assert "set.n_ubatch" not in reader.state()
    assert reader.columns() == ["128", "512"]
    reader.follow("view=grid&machine=Laptop&set.n_ubatch=2048")
    expect(reader.page.locator("#set-n_ubatch")).to_have_value("2048")


def test_a_cell_that_a_setting_hides_does_not_read_as_no_result(reader, build):
    swept = log(n_ubatch=512) + log({"pp512": 900}, n_ubatch=2048)
    reader.open(
        build({"m__a.log": swept, "n__a.log": log(n_ubatch=2048), "n__b.log": log()}), "view=grid&set.n_ubatch=2048"
    )
    (cell,) = reader.cells(model="n", backend="b", test="pp512")
    assert (cell["state"], cell["text"]) == ("hidden", "hidden")
    assert "the filters leave out" in reader.details(state="hidden")


def test_what_is_set_behind_more_filters_shows_as_chips_that_remove_it(reader, small):
    reader.open(small, "view=summary")
    expect(reader.page.locator("#filter-quant")).to_be_hidden()
    assert reader.chips() == []
    reader.choose("#filter-quant", "Q4_0")
    reader.click("#backend-list [value=vulkan]")
    reader.choose("#option-baseline", "cuda")
    assert reader.chips() == ["Q4_0", "Without vulkan", "Baseline: cuda"]
    reader.click(".chip:text('Q4_0')")
    assert (reader.chips(), reader.names("model")) == (["Without vulkan", "Baseline: cuda"], ALL)
    for _ in range(2):
        reader.page.focus(".chip")
        reader.press("Enter")
    assert reader.state() == {"view": "summary", "depth": "0"}
    assert reader.page.evaluate("() => document.activeElement !== document.body")


def test_a_filter_that_is_in_sight_has_no_chip(reader, small, sweep):
    reader.open(small, "view=grid&q=i&quant=Q4_0&min-params=7&hide=cuda&hide=vulkan")
    assert reader.chips() == []
    reader.visit("Summary")
    assert reader.chips() == ["Q4_0", "7.0B – 70.0B", "2 columns hidden"]
    reader.open(sweep, "view=grid&columns=n_batch&set.n_ubatch=256")
    assert reader.chips() == ["Columns: batch", "Micro-batch: 256"]


def test_more_filters_stays_open_while_it_is_used(reader, small):
    reader.open(small, "view=summary")
    reader.page.click("#more-filters summary")
    reader.click("#backend-list [value=vulkan]")
    reader.page.focus("#option-baseline")
    reader.press("ArrowDown")
    expect(reader.page.locator("#option-baseline")).to_be_focused()
    reader.page.keyboard.press("Escape")
    expect(reader.page.locator("#more-filters:not([open]) summary")).to_be_focused()


def test_the_count_is_of_the_rows_that_are_left(reader, demo):
    reader.open(demo, "view=grid&columns=machine&hide=cuda&hide=cuda-nographs")
    assert len(reader.models()) == 10
    assert reader.text("#stats-line").startswith("10 of 13 models")
