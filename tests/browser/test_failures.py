from tests.support import cuda_banner, log

NAMELESS = "terminate called after throwing an instance of 'std::bad_alloc'\n  what():  std::bad_alloc\n"


def test_failures_are_grouped_by_cause_with_their_logs(reader, demo):
    reader.open(demo, "view=failures&machine=EPYC, 2 cores")
    assert reader.texts(".cause h2") == ["Model did not load 2 runs", "Out of memory 1 run"]
    assert "bad_alloc" in reader.text("[data-kind=oom] code")
    assert "llama-3B-synth-Q8_0__openblas.log" in reader.dialog("[data-kind=oom] .logs button")
    reader.page.keyboard.press("Escape")
    reader.fill("#filter-search", "8B")
    assert reader.texts(".cause h2") == ["Model did not load 2 runs"]


def test_a_failure_with_no_model_or_backend_is_not_lost(reader, build):
    reader.open(build({"m__cuda.log": log(), "crash.txt": "$ llama-bench\n" + NAMELESS}))
    assert "1 run failed (1 not in the grid)" in reader.caveats()
    reader.click(".caveats a:text('failed')")
    assert "Model not named" in reader.text(".cause")
    assert "crash.txt" in reader.dialog(".logs button")


def test_a_site_of_only_failures(reader, build):
    reader.open(build({"m__cuda.log": NAMELESS}))
    assert [cell["state"] for cell in reader.cells()] == ["failed", "failed"]
    assert (reader.verdict(), reader.caveats()) == ([], ["1 run failed"])
    assert reader.views() == ["Grid", "Failures"]

    reader.open(build({"crash.txt": "$ llama-bench\n" + NAMELESS}))
    assert reader.views() == ["Failures"]
    assert "bad_alloc" in reader.text(".cause")


def test_logs_that_fail_alike_are_told_apart_by_file_and_claim_no_depth(reader, build):
    crashes = {f"{name}.txt": f"{cuda_banner()}{NAMELESS}{name}\n" for name in ("monday", "tuesday")}
    reader.open(build({"m__cuda.log": log(), **crashes}), "view=failures")
    assert [name.partition(":")[0] for name in reader.texts(".logs button")] == ["monday.txt", "tuesday.txt"]
    assert "depth" not in reader.text(".cause li")
    assert [row["Depth"] for row in reader.records()] == ["", ""]
    assert "depth 0" not in reader.dialog(".logs button")


def test_a_failure_that_was_since_fixed_stands_apart_and_last(reader, build):
    failed = "ggml_vulkan: Device memory allocation of size 1073741824 failed.\nmain: error: failed to load model 'x'\n"
    files = {f"2026-0{month}/wren__a.log": log({"tg128": month}) for month in (1, 2)}
    files |= {"2026-01/heron__a.log": failed, "2026-02/heron__a.log": log(), "2026-02/ibis__a.log": failed}
    reader.open(build(files), "view=failures")
    assert reader.texts(".cause h2") == ["Out of memory 1 run", "Since fixed: Out of memory 1 run"]
    assert reader.text("#stats-line").startswith("2 failed runs (1 since fixed)")


def test_a_sweep_that_was_cut_short_is_a_failed_run_in_every_view(reader, case):
    reader.open(case("sweep-cut-short"), "view=summary")
    assert "1 run failed" in reader.text("main")
    reader.visit("Failures")
    assert reader.texts(".cause h2") == ["Cut off 1 run"]
