"""Machines, campaigns and the changes between them."""

from playwright.sync_api import expect

from tests.support import log


def test_every_result_of_the_demo_is_on_the_page(reader, demo):
    reader.open(demo)
    count = 0
    for place in ("", "campaign=Release b9222", "machine=EPYC, 2 cores"):
        reader.follow(f"view=grid&{place}")
        for chip in reader.page.locator("#context-chips button").evaluate_all("(all) => all.map((b) => b.value)"):
            reader.follow(f"{place}&depth={chip}")
            count += len(reader.cells(state="ok") + reader.cells(state="best"))
    assert count == 170


def test_each_machine_and_campaign_has_its_own_header(reader, demo):
    reader.open(demo, "hide=cuda&quant=Q5_0")
    reader.choose("#filter-machine", "EPYC, 2 cores")
    assert "Debian 12" in reader.text("#facts")
    assert (reader.columns(), len(reader.models())) == (["cpu", "openblas"], 7)
    expect(reader.page.locator("#filter-campaign")).to_have_count(0)
    reader.choose("#filter-machine", "H200")
    assert "f5e6915c2" in reader.text("#facts")
    reader.choose("#filter-campaign", "Release b9222")
    assert "f5e6915c2" not in reader.text("#facts")
    assert "Changes" not in reader.views()


def test_machines_side_by_side_name_their_best_backend(reader, demo):
    def speeds():
        return [cell["text"] for cell in reader.cells(model="llama-1B-synth-Q4_0", test="pp512")]

    reader.open(demo)
    reader.choose("#filter-machine", "All, side by side")
    assert speeds() == ["42951.61 ± 1272.56 · cuda-nographs", "66.59 ± 2.25 · openblas"]
    reader.click("#backend-list [value=cuda-nographs]")
    assert speeds()[0] == "40307.53 ± 1336.05 · vulkan"
    reader.click("#reset-layout")
    assert reader.columns() == ["H200", "EPYC, 2 cores"]


def test_changes_are_counted_and_listed_biggest_first(reader, history):
    reader.open(history, "view=changes")
    counts = ["1 slower", "1 faster", "1 newly failing", "1 fixed", "1 unchanged", "1 added", "1 removed"]
    assert reader.texts("#option-status button")[1:] == counts
    assert [row[1] for row in reader.rows()] == ["Newly failing", "−50.0%", "+20.0%"]
    assert reader.rows()[1][4:] == ["100.00 ± 0.10", "50.00 ± 0.10", "n_threads 8 → 16"]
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
        f"{commit}.log": log({"tg128": tps}, build=None) + f"\nbuild: {commit} (0)\n"
        for commit, tps in (("aaaaaaa", 50), ("bbbbbbb", 100))
    }
    reader.open(build(runs), "view=changes")
    assert "Which campaign is newer is unknown" in reader.text("#facts")
    assert "no direction is claimed" in reader.text(".lead")
    assert not any(word in reader.text("#toolbar") for word in ("faster", "slower"))
    expect(reader.page.locator(".gain, .loss")).to_have_count(0)
