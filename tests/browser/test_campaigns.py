"""Machines, campaigns and the changes between them."""

import re

from playwright.sync_api import expect

from tests.support import DEMO, log, r9700_logs


def test_every_result_of_the_demo_is_on_the_page(reader, demo):
    reader.open(demo)
    count = 0
    for place in ("", "campaign=Release b9222", "machine=EPYC, 2 cores"):
        reader.follow(f"view=grid&{place}")
        for chip in reader.page.locator("#context-chips button").evaluate_all("(all) => all.map((b) => b.value)"):
            reader.follow(f"view=grid&{place}&depth={chip}")
            count += len(reader.cells(state="ok") + reader.cells(state="best"))
    assert count == 170


def test_each_machine_and_campaign_has_its_own_header(reader, demo):
    reader.open(demo, "view=grid&hide=cuda&quant=Q5_0")
    reader.choose("#filter-machine", "EPYC, 2 cores")
    assert "Debian 12" in reader.text("#facts")
    assert (reader.columns(), len(reader.models())) == (["cpu", "openblas"], 7)
    assert "filter-campaign" not in reader.offered()
    reader.choose("#filter-machine", "H200")
    assert "build f5e6915" in reader.text("#facts")
    reader.choose("#filter-campaign", "Release b9222")
    assert "f5e6915c2" not in reader.text("#facts")
    assert "changes" not in reader.tour()


def test_machines_side_by_side_name_their_best_backend(reader, demo):
    def speeds():
        return [cell["text"] for cell in reader.cells(model="llama-1B-synth-Q4_0", test="pp512")]

    reader.open(demo)
    reader.choose("#filter-machine", "All, side by side")
    assert speeds() == ["42951.61 ± 1272.56 · cuda-nographs", "no result", "66.59 ± 2.25 · openblas"]
    reader.click("#backend-list [value=cuda-nographs]")
    assert speeds()[0] == "40307.53 ± 1336.05 · vulkan"
    reader.click("#reset-layout")
    assert reader.columns() == ["H200", "H100", "EPYC, 2 cores"]


def test_changes_are_counted_and_listed_biggest_first(reader, history):
    reader.open(history, "view=changes")
    counts = ["1 slower", "1 faster", "1 newly failing", "1 fixed", "1 unchanged", "1 added", "1 removed"]
    assert reader.texts("#option-status button")[1:] == counts
    assert [row[1] for row in reader.rows("[aria-label=Changes]")] == ["Newly failing", "−50.0%", "+20.0%"]
    assert reader.rows("[aria-label=Changes]")[1][4:] == ["100", "50.0", "threads 8 → 16"]
    assert reader.verdict()[0] == "Campaign July generates 1.1× as fast as campaign June (1.01× to 1.2× on 2 models)."
    assert reader.rows("[aria-label='Typical changes']") == [
        ["cuda", "+1.0% 1 faster, 1 slower, 1 unchanged, 1 newly failing, 1 fixed"]
    ]
    reader.click(".typical a")
    assert len(reader.rows()) == 7
    for count, model in zip(counts, ["down", "up", "broken", "mended", "same", "new", "gone"], strict=True):
        reader.click(f"#option-status button:text('{count}')")
        assert reader.texts(".model-name") == [model]
    reader.choose("#filter-campaign", "June")
    assert reader.text(".lead").startswith("June against May")


def test_three_campaigns_give_a_cell_its_history(reader, history, demo):
    reader.open(history)
    reader.details(model="up")
    label = "May: 50.00 ± 0.10; June: 100.00 ± 0.10; July: 120.00 ± 0.10"
    expect(reader.page.locator("svg.history")).to_have_attribute("aria-label", label)
    reader.open(demo)
    assert "History" not in reader.details(backend="vulkan")


def test_an_unknown_order_claims_no_direction(reader, build):
    runs = {
        f"{commit}/m.log": log({"tg128": tps}, build=None) + f"\nbuild: {commit} (0)\n"
        for commit, tps in (("aaaaaaa", 50), ("bbbbbbb", 100))
    }
    config = '[[source]]\npattern = "{campaign}/{model}.log"'
    reader.open(build({**runs, "sitegen.toml": config}), "view=changes")
    assert "Which campaign is newer is unknown" in reader.text("#facts")
    assert "no direction is claimed" in reader.text(".lead")
    assert not any(word in reader.text("#toolbar") for word in ("faster", "slower"))
    expect(reader.page.locator(".gain, .loss")).to_have_count(0)


def test_side_by_side_a_swept_machine_meets_one_that_ran_the_default(reader, case):
    reader.open(case("sweep-side-by-side"), "view=grid&columns=machine")
    cells = [(c["text"].split()[0], c["state"]) for c in reader.cells(test="pp512") if "micro-batch 512" in c["row"]]
    assert (cells, len(reader.models())) == ([("1000.00", "best"), ("300.00", "ok")], 2)
    reader.visit("Grid", "Compact")
    assert "unranked" not in reader.text(".overall")


def test_side_by_side_what_is_hidden_never_reads_as_no_result(reader, demo):
    reader.open(demo, "view=grid&columns=machine&hide=cpu&hide=openblas")
    assert reader.columns() == ["H200", "H100"]
    reader.follow("view=grid&columns=machine&hide=cuda&q=14B")
    assert reader.cells(state="none", backend="cuda") == []


def test_only_one_backend_stays_so_in_another_campaign(reader, r9700):
    reader.open(r9700)
    reader.click("#backend-none")
    reader.click("#backend-list [value=vulkan_radv]")
    reader.choose("#filter-campaign", "7 Dec 2025")
    assert reader.columns() == ["vulkan_radv"]


def test_changes_has_a_box_for_every_backend_that_it_lists(reader, r9700):
    reader.open(r9700, "view=changes")
    assert reader.page.locator("#backend-list input").count() == 24
    reader.click("#backend-none")
    assert reader.text("#stats-line").startswith("0 cells")


def test_the_count_of_backends_follows_the_depth(reader, r9700):
    reader.open(r9700, "view=grid&campaign=7+Dec+2025&depth=16384")
    assert reader.text("#stats-line") == "12 models, 18 of 24 backends"


def test_a_change_is_rounded_once(reader, r9700):
    reader.open(r9700, "view=changes&status=slower&q=Qwen3-Coder+BF16")
    assert ["−35.3%", "rocm-7-nightly-rocwmma-hblt0", "pp512"] in [row[1:4] for row in reader.rows()]


def test_inferred_campaigns_open_on_the_latest_and_keep_the_rest_as_history(reader, case):
    reader.open(case("month-folders"), "")
    assert reader.texts("#filter-campaign option") == ["Latest", "december", "november"]
    assert reader.cells(test="tg128")[0]["text"] == "54.00 ± 0.10"
    reader.details(test="tg128")
    expect(reader.page.locator("svg.history")).to_have_attribute("aria-label", re.compile("november: 50.00.*54.00"))
    reader.page.keyboard.press("Escape")
    reader.visit("Compare", "Changes")
    assert reader.text(".lead").startswith("december against november")


def test_a_folder_of_another_machine_leaves_two_rounds_their_changes(reader, build):
    files = {
        f"{folder}{path.name}": path.read_bytes()
        for folder, source in (("", "earlier"), ("2025-12-27/", "latest"))
        for path in r9700_logs(source).iterdir()
        if re.fullmatch(r"(gpt-oss-20b|llama-2-7b).*__(rocm6_4_4|vulkan_radv)__fa1(__single)?\.log", path.name)
    }
    assert len(files) == 8
    for backend in ("cuda", "vulkan"):
        name = f"llama-1B-synth-Q4_0__{backend}.log"
        files[f"workstation/{name}"] = (DEMO / f"h200/f5e6915c2/{name}").read_bytes()
    reader.open(build(files), "view=changes")
    reader.choose("#filter-machine", next(name for name in reader.texts("#filter-machine option") if "R9700" in name))
    reader.visit("Compare", "Changes")
    assert "filter-experiment" not in reader.offered()
    assert reader.text(".lead").startswith("2aa45ef9e (7423) against 6016d0bd4 (7285)")
    assert reader.text("#stats-line").startswith("8 cells")


def test_the_csv_of_latest_names_the_campaign_that_measured_each_number(reader, build):
    runs = {"2026-01/a__x.log": 10, "2026-01/b__x.log": 20, "2026-02/a__x.log": 30}
    reader.open(build({name: log({"tg128": tps}) for name, tps in runs.items()}))
    assert reader.text("#filter-campaign :checked") == "Latest"
    assert [(row["tps"], row["campaign"]) for row in reader.records()] == [("30", "2026-02"), ("20", "2026-01")]
