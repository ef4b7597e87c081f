from tests.support import log


def test_leaders_ties_and_coverage_link_to_their_evidence(reader, small):
    reader.open(small)
    assert reader.verdict() == [
        "Prompts: tie of cuda, cuda-fast and 1 more 50.0%",
        "Generation: tie of cuda, cuda-fast 100.0%",
        "Both scores on 2 of 3 models",
        "1 run failed",
        "Recorded settings match",
    ]
    reader.click("#verdict > :nth-child(2) a")
    assert reader.state() == {"view": "overview", "depth": "0", "rank": "tg"}
    reader.back()
    reader.click("#verdict a:text('failed')")
    assert reader.state()["view"] == "failures"


def test_one_model_gets_speeds_and_the_winners_of_the_grid(reader, small):
    reader.open(small, "q=tiny")
    assert reader.verdict()[:2] == [
        "Prompts: cuda-fast 8000.00 t/s, 100% ahead of the next",
        "Generation: tie of cuda, cuda-fast up to 200.00 t/s",
    ]


def test_cut_off_cells_are_counted_and_listed(reader, demo):
    reader.open(demo, "depth=16384")
    assert "2 cells cut off" in reader.verdict()
    assert "No failed runs" not in reader.verdict()
    reader.dialog("[data-key=cut-off]")
    assert reader.rows("#details") == [
        ["llama-65B-synth-Q5_0", backend, "tg128 at depth 16,384"] for backend in ("vulkan", "vulkan-nocm2")
    ]


def test_settings_that_differ_are_named(reader, build):
    reader.open(build({"m__a.log": log(n_ubatch=2048), "m__b.log": log()}))
    assert reader.verdict()[-1] == "Runs differ: n_ubatch 512 vs 2048"
    reader.dialog("[data-key=differences]")
    assert reader.rows("#details") == [["n_ubatch", "2048", "a"], ["n_ubatch", "512 (default)", "b"]]
    assert "n_ubatch 2048; others in this row: 512" in reader.details(backend="a")


def test_no_model_in_common_means_no_ranking(reader, build):
    reader.open(build({"one__a.log": log(), "two__b.log": log()}))
    assert reader.verdict()[0] == "Prompts: no ranking, too few models in common"


def test_input_that_was_not_read_is_pointed_out(reader, build):
    damaged = log().replace("50.00 ± 0.10", "fifty ± 0.10")
    reader.open(build({"m__a.log": log(), "m__b.log": damaged, "notes.txt": "Nothing to see."}))
    assert "Some input was not read" in reader.verdict()
    reader.dialog("[data-key=unread]")
    assert [where for where, _ in reader.rows("#details")] == ["m__b.log:4"]
