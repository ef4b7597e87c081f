from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import lines, record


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
    reader.click("#option-scale [value=share]")
    assert by_name(reader.plot())["vulkan"]["y"] == [100, 50]


def test_gaps_are_marked_and_named(reader, demo):
    reader.open(demo, "view=charts&q=65B")
    crosses = by_name(reader.plot())["no result"]
    assert (crosses["x"], crosses["text"]) == ([16384], ["vulkan: Cut off<br>vulkan-nocm2: Cut off"])
    assert "No result: vulkan, vulkan-nocm2" in reader.text("figcaption")


def test_the_legend_picks_lines_and_colours_stay(reader, small):
    reader.open(small, "view=charts&q=mid")
    colour = by_name(reader.plot())["vulkan"]["line"]["color"]
    reader.click("[data-key='plot:cuda']")
    reader.click("[data-key='plot:cuda-fast']")
    assert [(trace["name"], trace["line"]["color"]) for trace in reader.plot()] == [("vulkan", colour)]
    reader.choose("#option-plot", "cuda")
    assert set(by_name(reader.plot())) == {"cuda", "vulkan"}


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
    assert "pp512 at 0, pp2048 from 16,384. n_ubatch 512 changes to 2048 at 16,384" in reader.text("figcaption")


def test_lines_of_different_test_sizes_are_all_drawn_and_said_to_differ(reader, case):
    reader.open(case("depth-sizes"), "view=charts&chart=depth&kind=pp")
    assert set(by_name(reader.plot())) == {"cuda", "vulkan"}
    assert "pp512 on cuda; pp1024 on vulkan" in reader.text("figcaption")


def test_a_crowded_sweep_has_a_few_lines_and_all_layers_come_last(reader, case):
    reader.open(case("sweep-chart"), "view=charts&setting=n_gpu_layers")
    traces = reader.plot()
    assert (len(traces), traces[0]["x"]) == (6, ["0", "16", "all layers"])
    assert "24 more lines" in reader.text("figcaption")
    reader.follow("view=grid&columns=n_gpu_layers")
    assert reader.columns() == ["0", "16", "-1"]
    assert "all layers" in reader.text("th[data-column='-1']")


def test_each_chart_downloads_under_a_name_of_its_own(reader, small):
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
