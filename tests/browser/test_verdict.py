from tests.support import log


def test_ties_and_coverage_link_to_their_evidence(reader, small):
    reader.open(small)
    assert reader.verdict() == [
        "No clear winner for prompts: cuda-fast, vulkan and cuda are level overall.",
        "No clear winner for generation: cuda and cuda-fast are level on all 3 models.",
    ]
    assert reader.caveats() == ["Ranked on 2 of 3 models", "1 run failed"]
    assert "geometric mean" in reader.dialog("[data-key=method]")
    assert reader.rows("[aria-label='Prompt processing']") == [
        ["cuda-fast", "50.0%", "1 of 3", "3 of 3"],
        ["vulkan", "50.0%", "1 of 3", "2 of 3"],
        ["cuda", "50.0%", "0 of 3", "3 of 3"],
    ]
    assert reader.rows("[aria-label='Prompt processing, not scored']") == [["big-Q4_0", "cuda and cuda-fast"]]
    reader.page.keyboard.press("Escape")
    reader.click("#verdict a:text('failed')")
    assert reader.state()["view"] == "failures"


def test_every_view_and_its_markdown_give_one_verdict(reader, small):
    reader.open(small)
    sentences = reader.verdict()
    for view in ("summary", "overview", "grid"):
        reader.follow(f"view={view}")
        assert reader.verdict() == sentences
        assert "\n\n".join(sentences) in reader.markdown()


def test_each_machine_has_a_verdict_under_its_name(reader, demo):
    reader.open(demo, "")
    assert [sentence.partition(": ")[0] for sentence in reader.verdict()] == ["H200"] * 2 + ["EPYC, 2 cores"] * 2
    assert "H200: No clear winner for prompts: cuda-nographs and cuda are level on all 5 models" in reader.markdown()


def test_one_model_gets_speeds_and_the_winners_of_the_grid(reader, small):
    reader.open(small, "view=grid&q=tiny")
    assert reader.verdict() == [
        "cuda-fast is fastest for prompts at 8,000 t/s, 2.0× as fast as cuda.",
        "No clear winner for generation: cuda and cuda-fast are level, at up to 200 t/s.",
    ]


def test_runs_that_were_cut_off_are_counted_and_listed_as_failures(reader, demo):
    reader.open(demo, "view=grid&depth=16384")
    assert "2 runs failed" in reader.caveats()
    reader.click("a:text('2 runs failed')")
    assert reader.texts("[data-kind=incomplete] .logs button") == ["vulkan", "vulkan-nocm2"]


def test_settings_that_differ_are_named(reader, build):
    reader.open(build({"m__a.log": log(n_ubatch=2048), "m__b.log": log()}))
    assert reader.caveats()[-1] == "The runs compared differ in micro-batch (512 or 2048)"
    reader.dialog("[data-key=differences]")
    assert reader.rows("#details") == [["micro-batch", "2048", "a"], ["micro-batch", "512", "b"]]
    assert "n_ubatch 2048; others in this row: 512" in reader.details(backend="a")


def test_no_model_in_common_means_no_sentence(reader, build):
    reader.open(build({"one__a.log": log(), "two__b.log": log()}))
    assert reader.verdict() == []


def test_input_that_was_not_read_is_pointed_out(reader, build):
    damaged = log().replace("50.00 ± 0.10", "fifty ± 0.10")
    reader.open(build({"m__a.log": log(), "m__b.log": damaged, "notes.txt": "Nothing to see."}))
    assert "Some input was not read" in reader.caveats()
    reader.dialog("[data-key=unread]")
    assert [where for where, _ in reader.rows("#details")] == ["m__b.log:4"]


def test_a_sweep_is_judged_at_its_best_combination(reader, case):
    reader.open(case("sweep-verdict"))
    assert reader.verdict()[0] == (
        "n_ubatch 2048 with flash_attn 1 is fastest for prompts on both models, typically 30% ahead of n_ubatch 512."
    )
    reader.fill("#filter-search", "alpha")
    assert reader.verdict()[0] == (
        "n_ubatch 2048 with flash_attn 1 is fastest for prompts at 1,300 t/s, 30% ahead of n_ubatch 512."
    )


def test_no_contest_means_no_winner(reader, demo, case):
    reader.open(demo, "view=grid&q=14B")
    assert reader.cells(state="best") == reader.verdict() == []
    assert reader.texts("td.winner") == ["–", "–"]
    reader.visit("Grid", "Compact")
    assert reader.texts(".overall") == []
    reader.open(case("lone-leader"), "view=overview")
    assert reader.verdict() == ["cuda is fastest for generation on alpha at 50.0 t/s, 2.5× as fast as vulkan."]
    assert "Generation on 1 of 3 models" in reader.text(".overall th")


def test_a_half_rounds_the_same_on_the_page_and_in_the_plain_tables(reader, case):
    reader.open(case("half-rounding"))
    assert reader.cells()[0]["text"] == "50.13 ± 0.13"
    assert "50.13 ± 0.13" in (case("half-rounding") / "tables.html").read_text("utf-8")


def test_a_quoted_variant_hides_no_slow_run_from_the_verdict(reader, build):
    """44 and 41 agree, but 48 and 41 do not, and that range reaches below the rival's 42."""
    runs = {"gcc-13.md": [(48, "CUDA"), (42, "Vulkan")], "gcc-14.md": [(44, "CUDA"), (41, "CUDA"), (42, "Vulkan")]}
    files = {name: "\n".join(log({"tg128": tps}, backend=backend) for tps, backend in runs[name]) for name in runs}
    reader.open(build(files))
    assert {cell["variant"] for cell in reader.cells()} == {"gcc-13", "gcc-14"}
    assert reader.verdict() == ["No clear winner for generation: the runs of CUDA range from 41.0 to 48.0 t/s."]
