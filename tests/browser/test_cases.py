"""The small inputs of tests/fixtures/cases, as the page shows them."""

from tests.support import cuda_banner, log

RTX = "NVIDIA GeForce RTX"


def test_numbered_builds_are_variants_and_counted_files_are_repeats(reader, case):
    reader.open(case("numbered-builds"), "view=summary")
    assert reader.speeds("[data-model]") == ["1,080 CUDA (gcc-13)", "54.0 CUDA (gcc-13)"]
    reader.open(case("counted-repeats"))
    assert [cell["text"] for cell in reader.cells(test="tg128")] == ["50.40 ± 0.28 · ×3"]


def test_runs_that_disagree_are_a_range_and_their_row_has_no_winner(reader, case):
    reader.open(case("disagreeing-repeats"))
    cells = {cell["backend"]: (cell["text"], cell["state"]) for cell in reader.cells(test="tg128")}
    assert cells == {"cuda": ("!86.00 8.00 to 86.0 · ×2", "ok"), "vulkan": ("45.00 ± 0.36", "ok")}
    assert reader.texts("td.winner") == ["–", "–"]
    assert reader.verdict()[1].endswith("between cuda and vulkan: the runs of cuda range from 8.00 to 86.0 t/s.")
    reader.details(backend="cuda", test="tg128")
    assert [row[0] for row in reader.rows("#details")] == ["run1/alpha__cuda.log:4", "run2/alpha__cuda.log:4"]
    reader.page.keyboard.press("Escape")
    reader.visit("Summary")
    assert reader.text("td[data-test=tg128] .speed") == "!86.0"


def test_cards_with_one_number_in_their_names_are_five_machines(reader, case):
    reader.open(case("same-number-other-card"), "")
    speeds = dict(zip(reader.names("machine"), reader.texts("td[data-test=tg128] .speed"), strict=True))
    assert len(set(speeds.values())) == 5
    assert [name for name, tps in speeds.items() if tps == "280"] == [
        "NVIDIA RTX PRO 6000 Blackwell Workstation Edition"
    ]


def test_with_and_without_a_desktop_is_one_machine_with_two_variants(reader, case):
    reader.open(case("with-and-without-desktop"))
    assert {cell["variant"] for cell in reader.cells()} == {"no-desktop", "with-desktop"}
    assert "filter-machine" not in reader.offered()


def test_source_code_beside_logs_leaves_no_trace(reader, case):
    reader.open(case("source-beside-logs"))
    assert (len(reader.cells()), reader.caveats()) == (2, [])
    assert "Failures" not in reader.views()


def test_one_card_and_eight_are_two_lines_everywhere(reader, case):
    reader.open(case("gpu-counts"), "")
    speeds = dict(zip(reader.names("machine"), reader.texts("td[data-test=tg128] .speed strong"), strict=True))
    assert speeds == {
        f"{RTX} 4090": "130",
        f"{RTX} 4090 (8 GPUs)": "118",
        f"{RTX} 3090": "115",
        f"{RTX} 3080 Ti": "108",
    }
    assert reader.text("#stats-line") == "3 machines"
    assert "3 machines" in reader.text("#facts")
    text = reader.dialog("tr[data-machine$='(8 GPUs)'] td[data-test=tg128] .speed")
    assert ("118.00" in text, "8 GPUs" in text, "eight-cards.log" in text) == (True, True, True)

    pasted = log({"pp512": 5000}, model="llama 8B Q4_0", size="4.33 GiB", params="8.03 B")
    reader.paste(cuda_banner(f"{RTX} 4070") + pasted)
    first, second, *_ = reader.texts("#yours .ladder li")
    assert ("8 GPUs" in first, "15,000" in first, "GPUs" in second, "5,200" in second) == (True, True, False, True)
    reader.page.keyboard.press("Escape")

    with reader.away(".board-title a.model-name"):
        lines = reader.texts("#speeds tbody tr:has(th:has-text('4090'))")
    assert sorted(("8 GPUs" in line, "15,000" in line, "5,200" in line) for line in lines) == [
        (False, False, True),
        (True, True, False),
    ]
    reader.follow(f"view=summary&machine={RTX} 4090")
    assert {"8 GPUs" in line: "15,000" in line for line in reader.texts("tr[data-model]")} == {True: True, False: False}
    reader.visit("Grid")
    speeds = dict(zip(reader.columns(), reader.texts("td[data-test=pp512]"), strict=True))
    assert speeds == {f"8 × {RTX} 4090": "15000.00 ± 0.81", f"{RTX} 4090": "5200.00 ± 0.79"}


def test_a_wrappers_paths_are_no_settings_and_a_tiny_deviation_is_known(reader, case):
    reader.open(case("wrapper-dump"))
    assert [cell["text"] for cell in reader.cells(test="tg128")] == ["60.50 ± <0.01 · ×2"]
    assert "manifest_path" not in reader.text("#filters") + reader.text("#tables")
    assert "unknown" not in reader.details(test="tg128")


def test_a_log_that_exists_is_never_silent(reader, case):
    reader.open(case("log-with-only-an-error"))
    states = {(cell["model"], cell["backend"]): cell["state"] for cell in reader.cells(test="pp512")}
    assert [states[place] for place in (("beta", "vulkan"), ("alpha", "sycl"), ("beta", "sycl"))] == [
        "failed",
        "incomplete",
        "none",
    ]
    assert "2 runs failed" in reader.caveats()
    assert reader.verdict()[1].startswith("cuda generates 1.11× as fast as vulkan (50.0 against 45.0 t/s on alpha).")
    assert "its log has no such test" in reader.details(model="beta", backend="sycl", test="pp512")
    assert "beta__vulkan.log, line 1" in reader.details(model="beta", backend="vulkan")
    assert "failed to start container" in reader.text("#details mark")


def test_where_all_are_tied_nobody_wins(reader, case):
    reader.open(case("all-tied"), "")
    assert reader.verdict() == [
        f"cuda-nographs is level with cuda for {kind}, so that choice hardly matters (within 1% on 3 models)."
        for kind in ("prompts", "generation")
    ]


def test_the_winner_of_most_models_is_named_with_its_worst_loss(reader, case):
    reader.open(case("wins-against-all-round"), "")
    assert reader.verdict()[0] == (
        "vulkan reads prompts from 0.4× to 1.12× as fast as rocm (median 1.09× of 4 pairs)."
        " It does worst on delta, pp512."
    )


def test_a_tie_in_a_short_test_does_not_decide_a_sweep(reader, case):
    reader.open(case("sweep-tied-at-512"), "")
    assert reader.verdict() == [
        "Micro-batch 2048 reads prompts 1.04× as fast as micro-batch 1024 (1.0× to 1.07× on 2 models)."
        " It leads the 3 values compared."
    ]


def test_a_best_speed_that_no_longer_holds_has_the_newest_beside_it(reader, case):
    reader.open(case("slower-since"), "view=summary")
    assert "its newest run gives 60.0, with build 7400" in reader.text("td[data-test=tg128]")


def test_a_machine_that_its_banner_names_is_not_called_unstated(reader, case):
    reader.open(case("two-makers"), "view=summary")
    texts = [reader.dialog("tr:has-text('Intel') td[data-test=pp512] .speed")]
    reader.page.keyboard.press("Escape")
    texts.append(reader.dialog("tr:has-text('Tesla') td[data-test=pp512] .speed"))
    assert ["not stated for this run" in text for text in texts] == [True, False]
