"""The right answers for the R9700 logs, which were computed independently of this project."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.support import exported, r9700_logs, shared

DEPTHS = (0, 16384, 32768)


def all_cells(reader, site):
    reader.open(site)
    cells = []
    for depth in DEPTHS:
        reader.click(f"#context-chips [value='{depth}']")
        cells += [{**cell, "depth": depth} for cell in reader.cells()]
    return cells


def test_all_published_numbers_are_in_the_grid(reader, r9700):
    runs = json.loads(shared("r9700/published-results.json").read_text("utf-8"))["runs"]
    published = Counter(
        (run["model_clean"], run["env"], run["test"].split()[0], run["context_tokens"] or 0,
         f"{run['tps_mean']:.2f} " + (f"± {run['tps_std']:.2f}" if run["tps_std"] else ""))
        for run in runs
        if run["tps_mean"] is not None
    )  # fmt: skip
    cells = [cell for cell in all_cells(reader, r9700) if cell["state"] in ("ok", "best")]
    assert Counter((c["model"], c["backend"], c["test"], c["depth"], c["text"]) for c in cells) == published
    assert published.total() == 1536
    winners = Counter(cell["test"] for cell in cells if cell["state"] == "best")
    assert (winners["pp512"], winners["tg128"]) == (36, 69)
    assert sum("±" not in cell["text"] for cell in cells if cell["depth"]) == 998


def test_every_failure_marks_both_tables(reader, r9700):
    failures = exported(r9700_logs())["failures"]
    gaps = [cell for cell in all_cells(reader, r9700) if cell["state"] not in ("ok", "best")]
    expected = [
        (f["model"], f["backend"], f["depth"], kind, "incomplete" if f["kind"] == "incomplete" else "failed")
        for f in failures
        for kind in ("pp", "tg")
    ]
    assert Counter((c["model"], c["backend"], c["depth"], c["test"][:2], c["state"]) for c in gaps) == Counter(expected)
    assert Counter(cell["depth"] for cell in gaps) == {0: 2 * 1, 16384: 2 * 2, 32768: 2 * 39}

    reader.click("#views a:text('Failures')")
    counts = Counter()
    for cause in reader.page.locator(".cause").all():
        counts[cause.get_attribute("data-kind")] += cause.locator(".logs button").count()
    assert counts == {"context": 32, "crash": 6, "oom": 3, "incomplete": 1}


def test_header_and_filters(reader, r9700):
    reader.open(r9700)
    assert "build 7423 (2aa45ef)" in reader.text("#facts")
    assert reader.text("#stats-line") == "15 models, 18 backends"
    assert len(reader.texts("#filter-quant option")) == 1 + 7
    assert "The runs compared differ in how many devices they could see" in reader.caveats()
    reader.fill("#filter-search", "qwen 30b")
    assert len(reader.models()) == 3


def test_the_verdict_names_the_best_all_round_only_where_no_rival_is_ahead(reader, r9700):
    reader.open(r9700, "")
    prompts, generation = reader.verdict()
    assert prompts == "rocm6_4_4 is the best all-round backend for prompts, typically within 4% of the fastest."
    assert generation.startswith("No clear winner for generation. vulkan_amdvlk generates from 0.31× to 1.61× as fast")


def test_the_verdict_at_depth_says_what_it_rests_on(reader, r9700):
    reader.open(r9700, "view=grid&depth=32768")
    assert all("at depth 32,768" in sentence for sentence in reader.verdict())
    assert reader.caveats() == [
        "The runs compared differ in micro-batch (512 or 2048) and how many devices they could see",
        "42 runs failed (39 at this depth)",
    ]
    reader.click(".finding .evidence")
    assert "11 of 15 for prompts" in reader.text("#tables")


def test_it_opens_on_the_grid_with_the_five_filters_in_sight(reader, r9700):
    reader.open(r9700, "")
    assert reader.view() == "grid"
    assert reader.views() == ["Summary", "Grid", "Charts", "Compare", "Plan", "Failures"]
    for name in ("filter-search", "filter-quant", "size-range", "context-chips", "backend-list", "reset-layout"):
        expect(reader.page.locator(f"#{name}")).to_be_in_viewport(ratio=1)


def test_every_view_that_compares_runs_says_where_they_differ(reader, r9700):
    reader.open(r9700)
    charts = [f"charts&chart={name}" for name in ("depth", "backends", "size")]
    for view in ("summary", "overview", "planner", "compare", *charts):
        reader.follow(f"depth=16384&view={view}")
        assert "The runs compared differ in micro-batch (512 or 2048)" in reader.text("main"), view


@pytest.mark.parametrize("depth", DEPTHS)
def test_numbers_start_high_and_the_overview_fits_the_screen(reader, r9700, depth):
    reader.open(r9700, f"view=grid&depth={depth}")
    assert reader.box("td[data-state]")["top"] <= 340
    assert reader.overflow() == [0, 0]
    reader.visit("Grid", "Compact")
    expect(reader.page.locator(".overview td button")).to_have_count(15 * 18)
    assert reader.overflow() == [0, 0]
    assert reader.box(".overview")["right"] <= 1440 - 24


@pytest.mark.parametrize(
    ("depth", "kind", "common", "expected"),
    [
        (0, "pp", 14, "rocm6_4_4 96.4%, rocm7.1.1 95.2%, rocm-7-nightly-hblt0 46.4%"),
        (0, "tg", 14, "rocm6_4_4 90.5%, rocm6_4_4-rocwmma 90.3%, rocm-7-nightly 68.9%"),
        (32768, "pp", 11, "rocm6_4_4 91.3%, rocm7.1.1 82.6%, vulkan_amdvlk 33.9%"),
        (32768, "tg", 11, "rocm6_4_4 99.0%, rocm6_4_4-hblt0 98.2%, rocm-7-nightly-rocwmma 64.7%"),
    ],
)
def test_rankings(reader, r9700, depth, kind, common, expected):
    reader.open(r9700, f"view=overview&depth={depth}&rank={kind}")
    script = "(all, half) => all.map((td) => `${td.dataset.column} ${td.children[half].textContent}`)"
    scores = reader.page.locator(".overall td").evaluate_all(script, int(kind == "tg"))
    assert ", ".join([*scores[:2], scores[-1]]) == expected
    assert reader.text(".overall th").count(f"on {common} of 15 models") == 2


@pytest.mark.parametrize(
    ("tag", "kind", "figures", "bf16"),
    [
        ("hblt0", "pp", ["pp512", "120", "0.985×", "0.111× to 25.87×"], "0.139×"),
        ("hblt0", "tg", ["tg128", "120", "1.000×", "0.879× to 42.85×"], "0.999×"),
        ("rocwmma", "pp", ["pp512", "120", "0.996×", "0.952× to 1.074×"], "0.996×"),
        ("rocwmma", "tg", ["tg32 at depth 32,768", "100", "0.980×", "0.720× to 1.002×"], "0.984×"),
    ],
)
def test_flags(reader, r9700, tag, kind, figures, bf16):
    reader.open(r9700, "view=flags")
    tests = [row[:3] + row[4:] for row in reader.rows(f"[data-by={tag}] div[data-kind={kind}]")]
    assert figures in tests
    reader.click(f"[data-by={tag}] .evidence")
    (of_bf16,) = (row for row in reader.rows(f".card[data-kind={kind}] .by-model") if row[0].startswith("BF16, "))
    assert of_bf16[1 + tests.index(figures)].startswith(bf16)


def test_the_sentences_on_flags_hide_no_loss(reader, r9700):
    reader.open(r9700, "view=compare")
    assert reader.text("[data-by=hblt0] .advice").startswith("For speed, usually leave hblt0 off")
    assert "from 0.11× to" in reader.text("[data-by=hblt0] .sentence")
    assert "from 0.72× to" in reader.texts("[data-by=rocwmma] .sentence")[1]


def test_its_own_vulkan_log_is_normal(reader, r9700):
    reader.open(r9700)
    reader.paste((r9700_logs() / "gpt-oss-20b-mxfp4__vulkan_radv__fa1__single.log").read_text("utf-8"))
    assert reader.texts("#yours .answer strong") == ["Normal."] * 2
    assert reader.text("#yours .figure").endswith("R9700 with vulkan_radv")


@pytest.mark.parametrize(
    ("tokens", "model", "expected"),
    [
        ((100, 2000), "gpt-oss-20b", ["14.7 s", "0.04 s", "rocm-7-nightly-rocwmma-hblt0"]),
        ((30000, 1000), "gpt-oss-20b", ["23.2 s", "14.4 s", "rocm6_4_4-hblt0"]),
        ((30000, 1000), "gpt-oss-120b", ["57.8 s", "38.8 s", "vulkan_amdvlk"]),
        ((30000, 1000), "llama-2-7b", ["60.9 s", "25.6 s", "rocm6_4_4"]),
        ((30000, 1000), "Devstral", ["12.8 min", "7.5 min", "vulkan_radv"]),
    ],
)
def test_planner(reader, r9700, tokens, model, expected):
    reader.open(r9700, f"view=planner&q={model}&prompt={tokens[0]}&reply={tokens[1]}")
    assert [row[1:4] for row in reader.rows()] == [expected]


def test_changes(reader, r9700):
    reader.open(r9700, "view=changes")
    assert {"288 faster", "65 slower", "611 unchanged"} <= set(reader.texts("#option-status button"))
    reader.click("#option-status [value=slower]")
    model, *worst, _ = reader.rows()[0]
    assert model.startswith("gpt-oss-120b-mxfp4")
    assert worst == ["−63.3%", "vulkan_radv", "tg32 at depth 32,768", "24.3", "8.91"]


def test_depth_charts_start_from_lines_that_differ_and_say_that_the_test_changes(reader, r9700):
    reader.open(r9700, "view=charts")
    names = reader.texts(".chart-legend button")
    assert 2 <= len(names) <= 4
    assert not {"rocm6_4_4✕", "rocm7.1.1✕"} <= set(names)
    assert any(name.startswith("vulkan") for name in names)
    assert "tg128 at 0, tg32 from 16,384" in reader.text("figcaption")
