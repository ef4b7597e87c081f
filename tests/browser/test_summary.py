import json
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from sitegen.export.wording import fixed, format_speed
from tests.support import DEMO, lines, log, record, shared, sitegen

CODER = "Qwen3-Coder-30B-A3B-Instruct-UD-Q6_K_XL"
_FIGURES = """(rows) => rows.flatMap((row) => [...row.querySelectorAll("td:has(.speed)")].map((td) => ({
    test: td.dataset.test, speed: td.querySelector(".speed").textContent, how: td.querySelector(".how").textContent,
    ratios: [...td.querySelectorAll(".ratio")].map((ratio) => [+ratio.dataset.depth, ratio.textContent.trim()]),
})))"""


def rows_on_screen(reader):
    script = "(all) => all.filter((row) => row.getBoundingClientRect().bottom <= innerHeight).length"
    return reader.page.locator(".board tbody tr").evaluate_all(script)


def test_each_model_has_its_best_speeds_and_how_in_words(reader, repository):
    reader.open(repository("strix-halo-testing"), "")
    assert (len(reader.names("model")), len(set(reader.names("model")))) == (20, 15)
    assert reader.speeds("[data-model='llama-2-7b.Q4_0']") == [
        "1294.08 ± 1.81 Vulkan (llama.cpp-vulkan_amdvlk) flash attention on",
        "52.03 ± 0.03 Vulkan_radv (llama.cpp-vulkan_radv) flash attention off",
    ]
    assert "hipblaslt 1; tied with 1 more" in reader.speeds("[data-model^=gemma-3-27b]")[0]
    assert "results.jsonl, line" in reader.dialog("tr[data-model^=gemma-3-27b] .speed")


def test_the_headline_of_a_patch_is_on_the_first_screen(reader, repository):
    reader.open(repository("strix-halo-llamacpp"), "")
    reader.choose("#filter-experiment", "glance-20260818")
    assert "v064 runs at 1.07× to 3.26× the speed of stock, highest at depth 65,536" in reader.verdict()[0]
    prompt, generation = reader.speeds(f"[data-model={CODER}]")
    assert prompt.endswith("0 1.07× 65,536 3.26×")
    assert generation.endswith("65,536 1.41×* * other K cache and V cache")
    assert "1.41" not in reader.verdict()[1]
    assert "234.48" in reader.dialog(f"tr[data-model={CODER}] [data-depth='65536']")


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("strix-halo-testing", {}),
        ("strix-halo-testing", {"experiment": "llama-cpp-fix-wmma", "depth": 4096}),
        ("strix-halo-llamacpp", {}),
        ("strix-halo-llamacpp", {"experiment": "glance-20260818"}),
        ("bonsai-community", {"by": "machine"}),
        (None, {"baseline": "vulkan"}),
        (None, {"by": "machine"}),
    ],
)
def test_the_page_and_the_command_give_the_same_figures(reader, repository, demo, source, options):
    path, site = (shared(f"repositories/{source}"), repository(source)) if source else (DEMO, demo)
    bests = json.loads(sitegen("summary", path, "--format=json", *(f"--{k}={v}" for k, v in options.items())).stdout)
    view = "scoreboard" if "by" in options else "summary"
    reader.open(site, "&".join([f"view={view}", *(f"{key}={quote(str(value))}" for key, value in options.items())]))
    shown = reader.page.locator(".board tbody tr").evaluate_all(_FIGURES)
    assert len(shown) == len(bests) > 1
    for best in bests:
        speed = format_speed(best["tps"], best["stddev"])
        (own,) = [own for own in shown if own["test"] == best["test"] and own["speed"].lstrip("!").startswith(speed)]
        assert own["how"].startswith(best["backend"] + (f" ({best['variant']})" if best["variant"] else ""))
        assert (f"tied with {best['ties']} more" in own["how"]) if best["ties"] else "tied" not in own["how"]
        ratios = [(step["depth"], f"{fixed(step['ratio'])}×{'*' * bool(step['differs'])}") for step in best["ratios"]]
        assert [(depth, text.split()[-1]) for depth, text in own["ratios"]] == ratios


@pytest.mark.parametrize(("device", "least"), [("reader", 8), ("phone", 3)])
@pytest.mark.parametrize("name", ["strix-halo-testing", "bonsai-community", None])
def test_the_first_screen_holds_enough_rows(request, repository, demo, name, device, least):
    reader = request.getfixturevalue(device)
    reader.open(repository(name) if name else demo, "")
    assert rows_on_screen(reader) >= least
    assert reader.overflow()[0] == 0


def test_a_phone_holds_three_rows_with_their_ratios(phone, repository):
    phone.open(repository("strix-halo-llamacpp"), "experiment=glance-20260818")
    assert (rows_on_screen(phone), phone.overflow()[0]) == (3, 0)


def test_it_follows_the_filters_and_sorts(reader, small):
    reader.open(small, "view=summary")
    reader.click("[data-key='sort:tg']")
    assert reader.names("model") == ["tiny-Q4_0", "mid-Q8_0", "big-Q4_0"]
    reader.click("[data-key='sort:tg']")
    assert reader.names("model")[0] == "big-Q4_0"
    reader.follow("view=summary&hide=cuda&hide=cuda-fast&depth=4096&q=mid")
    assert reader.speeds("[data-model]") == ["1000.00 ± 0.10 vulkan", "12.50 ± 0.10 vulkan"]
    reader.follow("view=summary&hide=cuda&hide=cuda-fast")
    assert reader.speeds("[data-model=big-Q4_0]") == ["Failed: Out of memory"] * 2
    reader.follow("view=summary&model=mid-Q8_0")
    assert reader.names("model") == ["mid-Q8_0"]


def test_the_reader_can_pick_a_baseline_and_add_a_measurement(reader, build):
    runs = {f"m__{name}.jsonl": lines(record(tps, avg_power_w=tps + 0.5)) for name, tps in (("a", 50), ("b", 75))}
    reader.open(build(runs), "view=summary")
    reader.choose("#option-baseline", "a")
    reader.choose("#option-measure", "avg_power_w")
    assert reader.speeds("[data-model]") == ["75.00 ± 0.10 b Against a 1.50×"]
    assert reader.text("td[data-measure]") == "Generation 75.5"
    assert reader.state()["baseline"] == "a"


def test_another_test_size_is_named_and_a_model_at_another_depth_is_not_lost(reader, build):
    runs = {"a": {"pp512": 9}, "b": {"pp512": 8}, "c": {"pp2048": 7}, "deep": {"pp512 @ d4096": 6}}
    reader.open(build({f"{name}__x.log": log(rows) for name, rows in runs.items()}), "view=summary")
    assert reader.speeds("[data-model=c]") == ["7.00 ± 0.10 pp2048 x"]
    expect(reader.page.locator("#tables")).to_contain_text("1 model ran only at another context: deep.")
