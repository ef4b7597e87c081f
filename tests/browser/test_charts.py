from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import lines, log, record


def by_name(traces):
    return {trace["name"]: trace for trace in traces}


def test_depth_charts_show_speed_or_the_share_kept(reader, small):
    reader.open(small, "view=charts&q=mid")
    assert {name: trace["y"] for name, trace in by_name(reader.plot()).items()} == {
        "cuda": [50, 25],
        "cuda-fast": [50, 25],
        "vulkan": [25, 12.5],
    }
    reader.click("#option-kind [value=pp]")
    assert by_name(reader.plot())["vulkan"]["y"] == [2000, 1000]
    reader.choose("#option-scale", "Share kept")
    assert by_name(reader.plot())["vulkan"]["y"] == [100, 50]


def test_gaps_are_marked_and_named(reader, demo):
    reader.open(demo, "view=charts&q=65B")
    crosses = reader.plot()[-1]
    assert (crosses["x"], crosses["text"]) == ([16384], ["vulkan: Cut off<br>vulkan-nocm2: Cut off"])
    assert reader.texts(".chart-keys li")[-1] == "No result: vulkan and vulkan-nocm2"


def test_the_reader_picks_lines_and_colours_stay(reader, small):
    reader.open(small, "view=charts&q=mid&plot=cuda&plot=vulkan")
    colour = by_name(reader.plot())["vulkan"]["line"]["color"]
    reader.click("[data-key='plot:cuda']")
    assert [(trace["name"], trace["line"]["color"]) for trace in reader.plot()] == [("vulkan", colour)]
    reader.choose("#option-plot", "cuda-fast")
    assert set(by_name(reader.plot())) == {"cuda-fast", "vulkan"}


def at_depths(speeds, **settings):
    return log({f"tg128 @ d{depth}" if depth else "tg128": tps for depth, tps in speeds.items()}, **settings)


def test_a_line_breaks_at_a_depth_that_only_its_rival_has(reader, build):
    files = {"m__a.log": at_depths({0: 90, 65536: 9}), "m__b.log": at_depths({0: 80, 16384: 40, 65536: 20})}
    reader.open(build(files), "view=charts")
    assert by_name(reader.plot())["a"]["y"] == [90, None, 9]
    assert "Gaps were not measured" in reader.text("figcaption")


def test_a_line_breaks_at_a_size_that_only_its_rival_has(reader, build):
    files = {"m__a.log": log({"pp16": 1, "pp1024": 9}), "m__b.log": log({f"pp{n}": n for n in (16, 64, 256, 1024)})}
    reader.open(build(files), "view=charts")
    assert by_name(reader.plot())["a"]["y"] == [1, None, None, 9]


def test_a_chart_starts_with_the_fastest_point_and_the_lines_that_have_the_depths(reader, build):
    shallow = {f"m__shallow{n}.log": at_depths({0: 100 + 10 * n}) for n in range(5)}
    deep = {f"m__deep{n}.log": at_depths({0: 50 + n, 4096: 20 + n}) for n in range(3)}
    reader.open(build(shallow | deep), "view=charts")
    assert set(by_name(reader.plot())) == {"shallow4", "deep0", "deep1", "deep2"}


def test_a_crowded_sweep_keeps_its_fastest_point(reader, build):
    runs = [log({"pp512": 100 + threads}, n_ubatch=n, threads=threads) for n in (128, 256) for threads in range(1, 9)]
    site = build({"sweep.md": "\n".join([*runs, log({"pp512": 900}, n_ubatch=256, threads=16)])})
    reader.open(site, "view=charts&setting=n_ubatch")
    assert by_name(reader.plot())["threads 16"]["y"] == [None, 900]


def test_the_keys_list_only_the_lines_that_are_drawn(reader, build):
    files = {"m__a.log": at_depths({0: 90, 4096: 45}), "m__b.log": at_depths({4096: 40}), "m__c.log": log({"pp512": 9})}
    reader.open(build(files), "view=charts")
    assert reader.texts(".chart-keys li") == ["a", "b"]
    reader.follow("view=charts&scale=share")
    assert reader.texts(".chart-keys li") == ["a"]
    assert "Not drawn, for lack of a result at 0: b" in reader.text("figcaption")


def test_a_tooltip_has_a_number_for_reading_and_the_doubt(reader, build):
    debug = "warning: debug build, performance may be affected\n"
    reader.open(build({"m__a.log": debug + log({"pp512": 42951.37}), "m__b.log": log({"pp512": 9})}), "view=charts")
    (bars,) = reader.plot()
    assert bars["text"][-1].startswith("42,950 t/s<br>! ")
    assert reader.texts(".plot .annotation") == ["9.00", "! 42,950"]


def test_bars_of_many_sizes_open_on_one_test_of_each_kind(reader, repository):
    reader.open(repository("strix-halo-testing"), "view=charts&chart=backends&model=llama-2-7b.Q4_0")
    assert reader.texts("figcaption small") == [f"{test} · Each at its fastest settings" for test in ("pp512", "tg128")]
    reader.choose("#set-n_prompt", "64")
    assert reader.text("figcaption small").startswith("pp64")


def test_the_size_chart_opens_at_a_depth_with_generation(reader, repository):
    reader.open(repository("dgx-spark-depths"), "view=charts&chart=size")
    assert sum(speed is not None for speed in reader.plot()[0]["y"]) == 7


CUT_TEXTS = """(card) => {
    const frame = card.getBoundingClientRect();
    return [...card.querySelectorAll("svg text, .chart-keys li")].filter((text) => {
        const { left, right, width } = text.getBoundingClientRect();
        return width > 0 && (left < frame.left || right > frame.right);
    }).map((text) => text.textContent);
}"""


@pytest.mark.parametrize("chart", ["sweep", "backends", "size"])
def test_nothing_in_a_chart_is_cut_on_a_phone(phone, repository, chart):
    phone.open(repository("strix-halo-testing"), f"view=charts&chart={chart}&measure=avg_power_w")
    phone.plot()
    card = phone.page.locator(".chart").first
    points = card.locator(".point").all()[:12]
    assert points
    for point in points:
        point.hover(force=True)
        card.locator(".hovertext").wait_for()
        assert card.evaluate(CUT_TEXTS) == []


@pytest.mark.parametrize("name", ["strix-halo-testing", "strix-halo-llamacpp"])
def test_charts_keep_to_one_row_of_controls(reader, repository, name):
    reader.page.set_viewport_size({"width": 1440, "height": 900})
    reader.open(repository(name))
    for chart in ("sweep", "depth", "backends", "size"):
        reader.follow(f"view=charts&chart={chart}")
        assert reader.box(".filters")["height"] < 50


def test_bars_compare_the_backends_of_one_model(reader, small):
    reader.open(small, "view=charts")
    reader.click("#option-chart [value=backends]")
    reader.plot()
    assert "Out of memory" in reader.texts(".plot .annotation")
    reader.choose("#option-model", "mid-Q8_0")
    (bars,) = reader.plot()
    assert (bars["y"], bars["x"], bars["error_x"]["array"]) == (
        ["cuda-fast", "cuda", "vulkan"],
        [500, 1000, 2000],
        [0.1] * 3,
    )


def test_the_size_chart_joins_the_quants_of_a_family(reader, demo):
    reader.open(demo, "view=charts&chart=size&machine=EPYC, 2 cores&q=smol")
    assert [size is None for size in reader.plot()[0]["x"]] == [False, False, True] * 2
    assert len(reader.texts(".plot .annotation")) == 2


def test_charts_follow_the_theme_and_download_as_png(reader, small):
    reader.open(small, "view=charts&q=mid")
    reader.plot()
    with reader.redrawing():
        reader.page.click("#theme-toggle")
    expect(reader.page.locator(".main-svg").first).to_have_css("background-color", "rgb(23, 27, 34)")
    with reader.page.expect_download() as download:
        reader.page.click(".chart button")
    assert download.value.suggested_filename == "mid-Q8_0-depth-tg128.png"
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    expect(reader.page.locator(".modebar-btn")).to_have_count(0)


@pytest.mark.parametrize("width", [1440, 390])
def test_names_in_the_size_chart_do_not_collide(reader, r9700, width):
    reader.page.set_viewport_size({"width": width, "height": 900})
    reader.open(r9700, "view=charts&chart=size")
    reader.plot()
    boxes = reader.page.locator(".annotation-text").evaluate_all(
        "(all) => all.map((a) => a.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) >= (12 if width == 1440 else 5)
    for a, b in combinations(boxes, 2):
        assert (
            a["right"] <= b["left"]
            or b["right"] <= a["left"]
            or a["bottom"] <= b["top"] + 1
            or b["bottom"] <= a["top"] + 1
        )


def test_the_depth_chart_names_every_change_along_a_line(reader, r9700):
    reader.open(r9700, "view=charts&chart=depth&kind=pp&scale=share&q=Nemotron+Q8&plot=rocm-7-nightly-rocwmma")
    assert "pp512 at 0, pp2048 from 16,384 · micro-batch 512 changes to 2048 at 16,384" in reader.text("figcaption")


def test_lines_of_different_test_sizes_are_all_drawn_and_said_to_differ(reader, case):
    reader.open(case("depth-sizes"), "view=charts&chart=depth&kind=pp")
    assert set(by_name(reader.plot())) == {"cuda, pp512", "vulkan, pp1024"}
    assert "The lines are of different tests" in reader.text("figcaption")


def test_a_crowded_sweep_has_a_few_lines_and_all_layers_come_last(reader, case):
    reader.open(case("sweep-chart"), "view=charts&setting=n_gpu_layers")
    traces = reader.plot()
    assert (len(traces), traces[0]["x"]) == (6, ["0", "16", "all"])
    assert "6 of 30 lines" in reader.text("figcaption")
    reader.follow("view=grid&columns=n_gpu_layers")
    assert reader.columns() == ["0", "16", "-1"]
    assert reader.text("th[data-column='-1']") == "GPU layers all"


def test_each_chart_downloads_under_a_different_name(reader, small):
    reader.open(small)
    names = set()
    for chart in ("depth", "depth&kind=pp&scale=share", "backends", "backends&depth=4096", "size", "size&depth=4096"):
        reader.follow(f"view=charts&hide=cuda-fast&chart={chart}")
        with reader.page.expect_download() as download:
            reader.page.locator(".chart button").first.click()
        names.add(download.value.suggested_filename)
    assert len(names) == 6


def test_a_measurement_can_be_the_vertical_axis(reader, build):
    runs = [record(50 - n, n_depth=1024 * n, avg_power_w=200.5 + n) for n in range(3)]
    reader.open(build({"run.jsonl": lines(*runs)}), "view=charts")
    reader.choose("#option-measure", "avg_power_w")
    assert reader.plot()[0]["y"] == [200.5, 201.5, 202.5]
    assert reader.csv().splitlines()[1].endswith(",200.5")
