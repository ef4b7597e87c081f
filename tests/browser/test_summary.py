import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from sitegen.export.wording import reading_speed, times
from tests.support import DEMO, REPOSITORIES, best_speeds, cuda_banner, dataset, lines, log, record, shared

CODER = "Qwen3-Coder-30B-A3B-Instruct-UD-Q6_K_XL"
_FIGURES = """(rows) => rows.flatMap((row) => [...row.querySelectorAll("td:has(.speed)")].map((td) => ({
    name: row.dataset.model ?? row.dataset.machine, test: td.dataset.test,
    speed: td.querySelector(".speed strong").textContent, hasDoubt: td.querySelector(".doubt") !== null,
    column: td.querySelector(".column")?.textContent, how: td.querySelector(".how")?.textContent ?? "",
    ratios: [...td.querySelectorAll(".ratio")].map((ratio) => ratio.textContent),
})))"""


def rows_on_screen(reader):
    script = "(all) => all.filter((row) => row.getBoundingClientRect().bottom <= innerHeight).length"
    return reader.page.locator(".board tbody tr").evaluate_all(script)


def test_each_model_has_its_best_speeds_and_how_in_words(reader, repository):
    reader.open(repository("strix-halo-testing"), "")
    reader.choose("#filter-experiment", "llm-bench")
    assert (len(reader.names("model")), len(set(reader.names("model")))) == (20, 15)
    assert reader.speeds("[data-model='llama-2-7b.Q4_0']") == [
        "1,294 Vulkan (llama.cpp-vulkan_amdvlk) · flash attention on",
        "52.0 Vulkan_radv (llama.cpp-vulkan_radv) · flash attention off",
    ]
    assert "hipblaslt 1, build 5863 · tied with 1 more" in reader.speeds("[data-model^=gemma-3-27b]")[0]
    assert "results.jsonl, line" in reader.dialog("tr[data-model^=gemma-3-27b] .speed")


def test_the_headline_of_a_patch_is_on_the_first_screen(reader, repository):
    reader.open(repository("strix-halo-llamacpp"), "")
    reader.choose("#filter-experiment", "glance-20260818")
    assert reader.verdict()[0].startswith(
        f"v064 reads prompts up to 3.26× as fast as stock ({CODER}, pp512 at depth 65,536)"
    )
    reader.click("#context-chips [value='65536']")
    assert reader.texts(f"[data-model={CODER}] .ratio") == ["3.26×", "1.41×"]
    assert reader.text(f"[data-model={CODER}] .is-remark") == "Against stock (other K cache and V cache)"
    assert "234" in reader.dialog(f"tr[data-model={CODER}] .ratio")


def ratios_of(best, baseline):
    is_baseline = baseline in (best["backend"], best["variant"])
    return [times(best["ratio"])] if best["ratio"] and not is_baseline else []


@pytest.mark.parametrize(
    ("source", "options"),
    [
        *((name, {}) for name in REPOSITORIES),
        ("strix-halo-testing", {"experiment": "llama-cpp-fix-wmma", "depth": 4096}),
        ("strix-halo-llamacpp", {"experiment": "glance-20260818"}),
        ("bonsai-community", {"by": "machine"}),
        ("cloud-servers", {"by": "machine"}),
        (None, {"baseline": "vulkan"}),
        (None, {"by": "machine"}),
    ],
)
def test_the_page_and_the_command_give_the_same_figures(reader, repository, demo, source, options):
    path, site = (shared(f"repositories/{source}"), repository(source)) if source else (DEMO, demo)
    bests = best_speeds(dataset(path), **options)
    baseline = options.get("baseline") or ("stock" if source == "ornith-turbo" else None)
    view, name = ("scoreboard", "machine") if "by" in options else ("summary", "model")
    reader.open(site, urlencode({"view": view, "limit": 9999, **options}))
    folded = reader.page.locator(".family[aria-expanded=false]")
    if folded.count():
        with reader.redrawing():
            folded.evaluate_all("(all) => all.forEach((button) => button.click())")
    shown = reader.page.locator(f".board tr[data-{name}]").evaluate_all(_FIGURES)
    assert len(shown) == len(bests) > 1
    for best in bests:
        wanted = {"name": best[name], "test": best["test"], "speed": reading_speed(best["tps"])}
        column = best["backend"] + (f" ({best['variant']})" if best["variant"] else "")
        ties = [str(best["ties"])] if best["ties"] else []
        assert [
            figure
            for figure in shown
            if wanted.items() <= figure.items()
            and figure["column"] in (column, None)
            and figure["hasDoubt"] == bool(best["doubt"])
            and re.findall(r"tied with (\d+) more", figure["how"]) == ties
            and (not baseline or figure["ratios"] in (ratios_of(best, baseline), ["level"]))
        ], (best, [figure for figure in shown if figure["name"] == best[name]])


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
    assert reader.speeds("[data-model]") == ["1,000 vulkan", "12.5 vulkan"]
    reader.follow("view=summary&hide=cuda&hide=cuda-fast")
    assert reader.speeds("[data-model=big-Q4_0]") == ["Failed: Out of memory"] * 2
    reader.follow("view=summary&model=mid-Q8_0")
    assert reader.names("model") == ["mid-Q8_0"]


def test_the_reader_can_pick_a_baseline_and_add_a_measurement(reader, build):
    runs = {f"m__{name}.jsonl": lines(record(tps, avg_power_w=tps + 0.5)) for name, tps in (("a", 50), ("b", 75))}
    reader.open(build(runs), "view=summary")
    reader.choose("#option-baseline", "a")
    reader.choose("#option-measure", "avg_power_w")
    assert reader.speeds("[data-model]") == ["75.0 b 1.5×"]
    assert reader.text("td[data-measure]") == "Generation 75.5"
    assert reader.state()["baseline"] == "a"


def test_another_test_size_is_named_and_a_model_at_another_depth_is_not_lost(reader, build):
    runs = {"a": {"pp512": 9}, "b": {"pp512": 8}, "c": {"pp2048": 7}, "deep": {"pp512 @ d4096": 6}}
    reader.open(build({f"{name}__x.log": log(rows) for name, rows in runs.items()}), "view=summary")
    assert reader.speeds("[data-model=c]") == ["7.00 pp2048"]
    assert reader.speeds("[data-model=deep]") == ["6.00 pp512 at depth 4,096"]
    reader.click("#context-chips [value='4096']")
    expect(reader.page.locator("#tables")).to_contain_text("3 models ran only at another depth: a, b and c.")


def test_a_folded_model_shows_its_fastest_quant_in_a_test_of_its_own(reader, build):
    usual = {f"m{number}-Q4_0__cpu.log": log() for number in range(41)}
    odd = {f"odd-{quant}__cpu.log": log({"pp256": tps}) for quant, tps in (("Q3_K_M", 112), ("Q4_K_S", 149))}
    reader.open(build(usual | odd), "view=summary")
    assert reader.rows()[-1][1] == "149 pp256 best with Q4_K_S"


def test_no_spread_hides_a_large_fall_from_the_baseline(reader, build):
    stock = log({"pp512": 1000, "pp512 @ d4096": (4720, 2047)}, ngl=99, fa=1)
    patched = log({"pp512": 1070, "pp512 @ d4096": (2857, 873)}, ngl=-1, fa=1, build=9500)
    reader.open(build({"stock.log": stock, "patched.log": patched}), "view=summary")
    assert reader.verdict() == ["patched reads prompts 0.84× as fast as stock (0.61× to 1.07× on llama 7B Q4_0)."]
    assert "GPU layers" not in reader.text("#tables")


@pytest.mark.parametrize("view", ["summary", "scoreboard"])
def test_a_speed_with_few_gpu_layers_says_so(reader, build, view):
    files = {
        "a.log": cuda_banner("NVIDIA L4") + log({"tg128": 9}, ngl=10),
        "b.log": cuda_banner("NVIDIA T4") + log({"tg128": 40}, ngl=99),
    }
    reader.open(build(files), f"view={view}")
    whole, partial = reader.texts("td[data-test=tg128]")
    assert "GPU layers" not in whole and partial.startswith("9.00 GPU layers 10")
