"""Compare: every finding, and one of them with its pairs."""

from tests.support import cuda_banner, log, write

PROMPTS = ".card[data-kind=pp]"


def test_with_nothing_picked_it_lists_the_findings_and_says_whether_to_use_a_flag(reader, small):
    reader.open(small, "view=compare")
    assert reader.texts(".comparison h2") == ["Backends", "fast"]
    assert reader.text("[data-by=fast] .advice") == (
        "It depends on the model and the test: "
        "fast is clearly over 5% faster in 2 of 12 pairs, and over 5% slower in 2."
    )
    reader.click("[data-by=fast] .evidence")
    assert (reader.state()["by"], reader.text(".board-title").strip()) == ("fast", "fast against runs without it")


def test_a_finding_is_shown_by_test_and_by_model_and_each_pair_opens_its_logs(reader, small):
    reader.open(small, "view=compare&by=variant&a=fast")
    assert [row[:3] + row[4:] for row in reader.rows(f"{PROMPTS} .by-test")] == [
        ["pp512", "3", "1.000×", "0.500× to 2.000×"],
        ["pp512 at depth 4,096", "3", "1.000×", "0.500× to 2.000×"],
    ]
    assert {row[0]: row[1] for row in reader.rows(f"{PROMPTS} .by-model")} == {
        "Q4_0, 2 models": "1.500× 2 pairs",
        "tiny-Q4_0": "2.000× 8,000 / 4,000",
        "big-Q4_0": "1.000× 100 / 100",
        "mid-Q8_0": "0.500× 500 / 1,000",
    }
    assert "tiny-Q4_0 at depth 4,096: 2.0×" in reader.page.get_attribute(f"{PROMPTS} svg", "aria-label")
    for place, file in ((0, "mid-Q8_0__cuda__fast.log"), (1, "mid-Q8_0__cuda.log")):
        reader.dialog(f"{PROMPTS} .by-model tr:has-text('mid-Q8_0') button")
        reader.page.locator(".pair-list button").nth(place).click()
        reader.page.wait_for_selector(f"#details:has-text('{file}')")
    reader.page.keyboard.press("Escape")
    reader.choose("#filter-quant", "Q8_0")
    assert reader.verdict()[0] == "fast reads prompts 0.5× as fast as runs without it (on mid-Q8_0)."


def test_any_two_backends_compare_and_failures_are_not_hidden(reader, small):
    reader.open(small, "view=compare&by=backend")
    reader.choose("#option-a", "vulkan")
    reader.choose("#option-b", "cuda-fast")
    assert reader.verdict()[0].startswith("vulkan reads prompts from 0.25× to 4.0× as fast as cuda-fast")
    assert "Not counted: 4 tests that only cuda-fast finished" in reader.caveats()
    assert [row[0] for row in reader.rows(".rivals")] == ["cuda", "cuda-fast", "vulkan"]
    pairs = [(row["model"], row["a_tps"], row["b_tps"]) for row in reader.records() if row["depth"] == "0"]
    assert ("mid-Q8_0", "2000", "500") in pairs


def test_a_tag_links_to_its_legend(reader, demo):
    reader.open(demo, "view=compare")
    assert "GGML_VK_DISABLE_COOPMAT2" in reader.dialog("text=What is nocm2?")


def test_it_says_which_side_is_older(reader, case, history):
    reader.open(case("old-and-new"), "view=compare&by=variant")
    assert any(note.startswith("old ran the older build (7") for note in reader.caveats())
    reader.open(history, "view=compare&by=campaign&a=May&b=July")
    assert "campaign May is the older" in reader.caveats()


def test_builds_are_compared_newest_against_the_one_before(reader, build):
    reader.open(
        build({"all.md": log({"tg128": 60}, build=7001) + log({"tg128": 30}, build=7400)}), "view=compare&by=build"
    )
    assert reader.texts(".sentence")[0].startswith("Build 7400 (abc7400) generates 0.5× as fast as build 7001")
    reader.follow("view=compare&by=build&a=7001&b=abc7400")
    assert reader.verdict()[0].startswith("Build 7001 (abc7001) generates 2.0× as fast as build 7400")


def test_the_two_cache_types_are_one_setting(reader, build):
    runs = log({"tg128": 50}) + log({"tg128": 75}, type_k="q8_0", type_v="q8_0")
    reader.open(build({"all.md": runs}), "view=compare&by=type_k")
    assert reader.verdict()[0].startswith("KV cache q8_0 generates 1.5× as fast as KV cache f16")


def test_an_inferred_variant_is_a_column_with_no_box_and_is_paired_with_the_baseline(reader, build):
    runs = {f"{name}.log": log({"pp512": tps}) for name, tps in (("patched", 150), ("stock", 100))}
    reader.open(build(runs))
    assert [(cell["backend"], cell["variant"]) for cell in reader.cells()] == [("CUDA", "patched"), ("CUDA", "stock")]
    assert reader.texts("#backend-list label") == ["CUDA"]
    reader.follow("view=flags&backend=CUDA (stock)&over=CUDA (patched)")
    assert reader.verdict()[0].startswith("stock reads prompts 0.67× as fast as patched")
    assert reader.texts(".advice") == []
    reader.follow("view=grid&hide=CUDA (patched)")
    assert reader.columns() == ["CUDA (stock)"]
    reader.follow("view=grid&hide=CUDA")
    assert "No backend is selected" in reader.text("#tables")
    reader.click("#backend-list [value=CUDA]")
    assert reader.columns() == ["CUDA (patched)", "CUDA (stock)"]


def test_several_machines_open_on_the_models_that_they_share_with_ratios_and_depth(reader, build):
    files = {"t4/alone.log": cuda_banner("NVIDIA T4") + log(model="alone 1B Q8_0", size="1.00 GiB")}
    for card, tps in (("L4", 40), ("A10", 80), ("T4", 20)):
        files[f"{card.lower()}/shared.log"] = cuda_banner(f"NVIDIA {card}") + log(
            {"tg128": tps, "tg128 @ d4096": tps / 2}
        )
    reader.open(build(files), "view=summary")
    assert reader.names("model") == ["llama 7B Q4_0"] * 3 + ["alone 1B Q8_0"]
    reader.choose("#option-against", "T4")
    assert [row[:2] for row in reader.rows(".rivals")] == [
        ["A10", "4.0× on 1 model"],
        ["L4", "2.0× on 1 model"],
        ["T4", "1×"],
    ]
    assert reader.texts(".board .ratio") == ["4.0×", "2.0×"]
    assert [row["ratio to T4"] for row in reader.records()][:3] == ["4", "2", ""]
    assert reader.texts(".machine-cards .key") == ["A10", "L4", "T4"]
    reader.click("text=Every model")
    assert [(trace["name"], trace["y"]) for trace in reader.plot()] == [
        ("A10", [80, 40]),
        ("L4", [40, 20]),
        ("T4", [20, 10]),
    ]
    reader.follow("view=scoreboard&against=NVIDIA L4")
    assert reader.texts(".board .ratio") == ["2.0×", "0.5×"]


def test_no_sentence_is_hidden_on_a_phone_or_in_a_frame(phone, build):
    files = {
        f"{study}/{name}.log": log({"pp512": tps, "tg128": 9}, size=f"{size}.00 GiB", model=f"{study} 7B Q4_0")
        for size, study in enumerate(("tiles", "cache"), 1)
        for name, tps in (("stock", 100), ("patched", 300))
    }
    site = build(files | {"sitegen.toml": '[[source]]\npattern = "{experiment}/{variant}.log"'})
    for fragment in ("view=summary", "view=summary&embed=1"):
        phone.open(site, fragment)
        assert phone.page.locator(".finding:visible").count() == 4


def test_a_flag_that_trades_generation_for_prompts_is_not_advised(reader, build, tmp_path):
    prompts = ("pp512", "pp1024", "pp2048")
    off, on = dict.fromkeys(prompts, 1000) | {"tg128": 150}, dict.fromkeys(prompts, 1100) | {"tg128": 50}
    reader.open(build(write(tmp_path, {"a.log": log(off, fa=0) + log(on, fa=1)})), "view=compare")
    assert reader.text(".advice").startswith("It depends on the model and the test")


def test_no_value_is_advised_while_a_third_has_no_pair(reader, build, tmp_path):
    runs = [log({"tg128": 60}, n_batch=256), log({"tg128": 50}, n_batch=2048), log({"tg128": 90}, n_batch=512, fa=1)]
    reader.open(build(write(tmp_path, {"a.log": "".join(runs)})), "view=compare")
    assert "generates 1.2× as fast as batch 2048" in reader.text("[data-by=n_batch]")
    assert reader.page.locator("[data-by=n_batch] .advice").count() == 0
