from tests.support import log


def test_leaders_ties_and_coverage_link_to_their_evidence(reader, small):
    reader.open(small)
    assert reader.verdict() == [
        "Prompts: cuda-fast is fastest on 1 of 2 models, and overall ties with vulkan and 1 more (score 50.0%)",
        "Generation: cuda is fastest on 2 of 2 models (2 tied), and overall ties with cuda-fast (score 100.0%)",
        "Ranked on 2 of 3 models",
        "1 run failed",
        "Recorded settings match",
        "Ranking method",
    ]
    assert "geometric mean" in reader.dialog("[data-key=method]")
    reader.page.keyboard.press("Escape")
    reader.click("#verdict > :nth-child(2) a")
    assert reader.state() == {"view": "overview", "depth": "0", "rank": "tg"}
    reader.back()
    reader.click("#verdict a:text('failed')")
    assert reader.state()["view"] == "failures"


def test_one_model_gets_speeds_and_the_winners_of_the_grid(reader, small):
    reader.open(small, "view=grid&q=tiny")
    assert reader.verdict()[:2] == [
        "Prompts: cuda-fast 8000.00 t/s, 100% ahead of the next",
        "Generation: tie of cuda, cuda-fast up to 200.00 t/s",
    ]


def test_cut_off_cells_are_counted_and_listed(reader, demo):
    reader.open(demo, "view=grid&depth=16384")
    assert "2 cells cut off" in reader.verdict()
    assert "No failed runs" not in reader.verdict()
    reader.dialog("[data-key=cut-off]")
    assert reader.rows("#details") == [
        ["llama-65B-synth-Q5_0", backend, "tg128 at depth 16,384"] for backend in ("vulkan", "vulkan-nocm2")
    ]


def test_settings_that_differ_are_named(reader, build):
    reader.open(build({"m__a.log": log(n_ubatch=2048), "m__b.log": log()}))
    assert reader.verdict()[-2] == "Runs differ: n_ubatch 512 vs 2048"
    reader.dialog("[data-key=differences]")
    assert reader.rows("#details") == [["n_ubatch", "2048", "a"], ["n_ubatch", "512 (default)", "b"]]
    assert "n_ubatch 2048; others in this row: 512" in reader.details(backend="a")


def test_no_model_in_common_means_no_ranking(reader, build):
    reader.open(build({"one__a.log": log(), "two__b.log": log()}))
    assert reader.verdict()[0] == "Prompts: No ranking, too few models in common"


def test_input_that_was_not_read_is_pointed_out(reader, build):
    damaged = log().replace("50.00 ± 0.10", "fifty ± 0.10")
    reader.open(build({"m__a.log": log(), "m__b.log": damaged, "notes.txt": "Nothing to see."}))
    assert "Some input was not read" in reader.verdict()
    reader.dialog("[data-key=unread]")
    assert [where for where, _ in reader.rows("#details")] == ["m__b.log:4"]


def test_a_sweep_is_judged_at_its_best_combination(reader, case):
    reader.open(case("sweep-verdict"))
    assert reader.verdict()[0].startswith(
        "Prompts: n_ubatch 2048 with flash_attn 1 is fastest on 2 of 2 models, and overall 30%"
    )
    reader.fill("#filter-search", "alpha")
    assert reader.verdict()[0] == "Prompts: n_ubatch 2048 with flash_attn 1 1300.00 t/s, 30% ahead of the next"


def test_no_contest_means_no_winner(reader, demo, case):
    reader.open(demo, "view=grid&q=14B")
    assert (reader.cells(state="best"), reader.texts("td.winner")) == ([], ["–", "–"])
    assert "match" not in reader.text("#verdict")
    for site, fragment in ((demo, "view=grid&q=14B"), (case("lone-leader"), "")):
        reader.open(site, f"view=overview&{fragment}")
        assert "%" not in reader.text(".overall")
    assert "where there was a contest, cuda is fastest on 1 of 1 model" in reader.text("#verdict")


def test_a_half_rounds_the_same_on_the_page_and_in_the_plain_tables(reader, case):
    reader.open(case("half-rounding"))
    assert reader.cells()[0]["text"] == "50.13 ± 0.13"
    assert "50.13 ± 0.13" in (case("half-rounding") / "tables.html").read_text("utf-8")
