from playwright.sync_api import expect

from tests.support import log


def row(reader, model):
    return reader.texts(f"tr[data-model={model}] td")


def test_values_switch_between_speed_share_and_a_baseline(reader, small):
    reader.open(small, "view=overview&rank=tg")
    assert row(reader, "mid-Q8_0") == ["1,000 50.0", "500 50.0", "2,000 25.0"]
    assert row(reader, "big-Q4_0")[2] == "failed failed"
    reader.click("#option-values [value=best]")
    assert row(reader, "mid-Q8_0") == ["50% 100%", "25% 100%", "100% 50%"]
    reader.click("#option-values [value=against]")
    reader.choose("#option-against", "vulkan")
    assert row(reader, "mid-Q8_0") == ["−50% +100%", "−75% +100%", "0% 0%"]
    assert row(reader, "big-Q4_0")[0] == "n/a n/a"


def test_the_overall_row_gives_scores_coverage_and_failures(reader, small):
    reader.open(small, "view=overview&rank=tg")
    assert reader.texts(".overall td") == ["50.0%100.0%", "50.0%100.0%", "50.0%50.0%"]
    assert "Prompts on 2 of 3 models" in reader.text(".overall th")
    assert "1 run failed" in reader.caveats()


def test_columns_are_in_rank_order_of_the_chosen_test(reader, demo):
    reader.open(demo, "view=overview")
    first = reader.page.locator(".overall td").first
    expect(first).to_have_attribute("data-column", "cuda-nographs")
    reader.choose("#option-rank", "Generation")
    expect(first).to_have_attribute("data-column", "cuda")


def test_both_halves_of_a_cell_open_by_pointer_and_keyboard(reader, small):
    reader.open(small, "view=overview")
    cell = "tr[data-model=mid-Q8_0] [data-column=vulkan]"
    assert "25.00 ± 0.10" in reader.dialog(f"{cell} [data-half='1']")
    for key, figure in (("Enter", "2000.00"), ("Shift+Enter", "25.00")):
        reader.page.keyboard.press("Escape")
        reader.page.press(f"{cell} button", key)
        expect(reader.page.locator("dialog[open] .figure")).to_contain_text(figure)


def test_a_second_test_size_can_be_chosen(reader, build):
    reader.open(
        build({f"m__{name}.log": log({"pp512": 100, "pp2048": tps}) for name, tps in (("a", 200), ("b", 300))}),
        "view=overview",
    )
    reader.choose("#option-pp", "pp2048")
    assert row(reader, "m") == ["300", "200"]


def test_each_column_says_how_many_models_it_won_outright(reader, small):
    reader.open(small, "view=overview&rank=tg")
    assert reader.texts(".wins td") == ["0 / 0", "1 / 0", "1 / 0"]  # cuda and cuda-fast tie on generation


def test_a_figure_that_stands_alone_names_its_test(reader, build):
    sizes = {f"pp{2**n}": n for n in range(7, 11)}
    reader.open(
        build({f"m__{name}.log": log(sizes | {"tg128": tps}) for name, tps in (("a", 5), ("b", 6))}), "view=overview"
    )
    assert reader.texts("tr[data-model] th") == [f"m {test}" for test in (*sizes, "tg128")]


def test_the_csv_says_what_each_figure_is(reader, small):
    reader.open(small, "view=overview&values=against&against=vulkan&q=mid&depth=4096")
    (row,) = (row for row in reader.records() if (row["backend"], row["test"]) == ("cuda", "pp512"))
    assert (row["depth"], row["tps"], row["percent against vulkan"]) == ("4096", "500", "-50")
    assert "pp512 at depth 4,096, percent against vulkan" in reader.markdown()
