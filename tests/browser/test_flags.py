from tests.support import log


def test_a_tag_gets_its_median_range_quants_and_outliers(reader, small):
    reader.open(small, "view=flags")
    card = "[data-flag=fast] [data-test=pp512]"
    assert reader.text(f"{card} .figure") == "1.000× median of 3 pairs, from 0.500× to 2.000×"
    assert [row[:3] for row in reader.rows(card)] == [["Q4_0", "2", "1.500×"], ["Q8_0", "1", "0.500×"]]
    assert reader.texts(f"{card} .outliers li") == ["2.000×tiny-Q4_0", "0.500×mid-Q8_0"]
    reader.choose("#filter-quant", "Q8_0")
    assert reader.text(f"{card} .figure").startswith("0.500× median of 1 pair")


def test_any_two_backends_compare_and_failures_are_not_hidden(reader, small):
    reader.open(small, "view=flags")
    reader.choose("#option-backend", "vulkan")
    reader.choose("#option-over", "cuda-fast")
    card = reader.text("[data-flag^=Any] [data-test=pp512]")
    assert "median of 2 pairs, from 0.250× to 4.000×" in card
    assert "1 cell failed only on vulkan" in card


def test_a_tag_links_to_its_legend(reader, demo):
    reader.open(demo, "view=flags")
    assert "GGML_VK_DISABLE_COOPMAT2" in reader.dialog("text=What is nocm2?")


def test_a_quoted_variant_is_a_column_with_no_box_and_is_paired_with_the_baseline(reader, build):
    runs = {f"{name}.log": log({"pp512": tps}) for name, tps in (("patched", 150), ("stock", 100))}
    reader.open(build(runs))
    assert [(cell["backend"], cell["variant"]) for cell in reader.cells()] == [("CUDA", "patched"), ("CUDA", "stock")]
    assert reader.texts("#backend-list label") == ["CUDA"]
    reader.visit("Compare")
    assert reader.text("[data-flag=patched] .figure").startswith("1.500× median of 1 pair")
    reader.follow("view=grid&hide=CUDA (patched)")
    assert reader.columns() == ["CUDA (stock)"]
    reader.follow("view=grid&hide=CUDA")
    assert "No backend is selected" in reader.text("#tables")
    reader.click("#backend-list [value=CUDA]")
    assert reader.columns() == ["CUDA (patched)", "CUDA (stock)"]
