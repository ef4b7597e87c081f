from tests.support import cuda_banner, log


def test_a_sentence_opens_its_pairs_and_the_scores(reader, small):
    reader.open(small)
    assert (
        reader.verdict()[1]
        == "cuda is level with cuda-fast for generation, so that choice hardly matters (within 1% on 3 models)."
    )
    assert reader.caveats() == ["1 run failed"]
    sentence = reader.verdict()[0]
    reader.click(".finding .evidence")
    finding = sentence.removeprefix("No clear winner for prompts. ")
    assert (reader.view(), reader.verdict()[0]) == ("compare", f"{finding} It does worst on tiny-Q4_0, pp512.")
    assert [row[3] for row in reader.rows(".rivals")] == ["50.0% / 100.0%", "50.0% / 100.0%", "50.0% / 50.0%"]
    reader.back()
    reader.click(".caveats a:text('failed')")
    assert reader.state()["view"] == "failures"


def test_every_view_and_its_markdown_give_one_verdict(reader, small):
    reader.open(small)
    sentences = reader.verdict()
    for view in ("summary", "overview", "grid"):
        reader.follow(f"view={view}")
        assert reader.verdict() == sentences
        assert "\n\n".join(sentences) in reader.markdown()


def test_machines_that_share_no_model_lead_with_the_backends_of_one_under_its_name(reader, build):
    files = {
        f"l4/a__{name}.log": cuda_banner("NVIDIA L4") + log({"tg128": tps})
        for name, tps in (("cuda", 6), ("vulkan", 3))
    }
    reader.open(build({**files, "t4/b__cuda.log": cuda_banner("NVIDIA T4") + log(size="1.00 GiB")}), "view=summary")
    assert reader.verdict() == ["L4: cuda generates 2.0× as fast as vulkan (6.00 against 3.00 t/s on a)."]


def test_one_model_gets_both_speeds(reader, small):
    reader.open(small, "view=grid&q=tiny")
    assert reader.verdict()[0] == (
        "cuda-fast reads prompts 2.0× as fast as cuda (8,000 against 4,000 t/s on tiny-Q4_0)."
        " It leads the 3 backends compared."
    )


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
    assert "micro-batch 2048; others in this row: 512" in reader.details(backend="a")


def test_no_model_in_common_means_no_sentence(reader, build):
    reader.open(build({"one__a.log": log(), "two__b.log": log()}))
    assert reader.verdict() == []


def test_input_that_was_not_read_is_pointed_out(reader, build):
    damaged = log().replace("50.00 ± 0.10", "fifty ± 0.10")
    reader.open(build({"m__a.log": log(), "m__b.log": damaged, "notes.txt": "Nothing to see."}))
    assert "Some input was not read" in reader.caveats()
    reader.dialog("[data-key=unread]")
    assert [where for where, _ in reader.rows("#details")] == ["m__b.log:4"]


def test_a_sweep_is_judged_on_runs_whose_other_settings_are_equal(reader, sweep):
    reader.open(sweep)
    assert reader.verdict()[0].startswith("Micro-batch 512 reads prompts 1.99× as fast as micro-batch 256")
    reader.follow("view=grid&columns=n_batch")
    assert reader.verdict()[0].startswith("Batch 8192 reads prompts 1.02× as fast as batch 4096")


def test_no_contest_means_no_winner(reader, demo, case):
    reader.open(demo, "view=grid&q=14B")
    assert reader.cells(state="best") == reader.verdict() == []
    assert reader.texts("td.winner") == ["–", "–"]
    reader.visit("Grid", "Compact")
    assert reader.texts(".overall") == []
    reader.open(case("lone-leader"), "view=overview")
    assert reader.verdict() == ["cuda generates 2.5× as fast as vulkan (50.0 against 20.0 t/s on alpha)."]
    assert "Generation on 1 of 3 models" in reader.text(".overall th")


def test_a_half_rounds_the_same_on_the_page_and_in_the_plain_tables(reader, case):
    reader.open(case("half-rounding"))
    assert reader.cells()[0]["text"] == "50.13 ± 0.13"
    assert "50.13 ± 0.13" in (case("half-rounding") / "tables.html").read_text("utf-8")


def test_an_inferred_variant_hides_no_slow_run_from_the_verdict(reader, build):
    """44 and 41 agree, but 48 and 41 do not, and that range reaches below the rival's 42."""
    runs = {"gcc-13.md": [(48, "CUDA"), (42, "Vulkan")], "gcc-14.md": [(44, "CUDA"), (41, "CUDA"), (42, "Vulkan")]}
    files = {name: "\n".join(log({"tg128": tps}, backend=backend) for tps, backend in runs[name]) for name in runs}
    reader.open(build(files))
    assert {cell["variant"] for cell in reader.cells()} == {"gcc-13", "gcc-14"}
    reader.follow("view=compare&by=backend")
    assert reader.verdict()[0].endswith("between CUDA and Vulkan: the runs of CUDA range from 41.0 to 48.0 t/s.")
