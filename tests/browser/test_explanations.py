import pytest

from tests.support import log

CONFIG = """
[[experiment]]
name = "tiles"
file = "tiles/README.md"

[[experiment]]
name = "cache"
text = "A **warm** cache. <img src=x>"
"""


@pytest.fixture(scope="module")
def explained(build):
    speeds = {"tiles/stock.md": 10, "tiles/tuned.md": 20, "cache/cold.md": 30, "cache/warm.md": 40}
    readme = "# Larger tiles\n\n" + "A paragraph.\n\n" * 50 + log({"tg128": 999})
    logs = {name: log({"tg128": tps}) for name, tps in speeds.items()}
    return build({**logs, "sitegen.toml": CONFIG, "tiles/README.md": readme})


def test_an_explanation_stands_above_its_experiment_alone(reader, explained):
    reader.open(explained, "view=summary")
    assert reader.texts(".explanation:visible") == []
    reader.choose("#filter-experiment", "cache")
    assert reader.texts(".explanation:visible .prose") == ["A warm cache. <img src=x>"]
    assert "<strong>warm</strong>" in (explained / "tables.html").read_text("utf-8")


def test_a_long_one_leaves_room_for_the_figures_and_its_results_count(phone, explained):
    phone.open(explained, "view=grid&experiment=tiles")
    assert phone.texts(".explanation:visible h1") == ["Larger tiles"]
    assert phone.box(".explanation:visible")["bottom"] <= phone.box("td[data-state]")["top"] < 700
    assert sorted(row["tps"] for row in phone.records()) == ["10", "20", "999"]


def test_a_backend_is_explained_once_and_its_launcher_goes_into_every_command(reader, build):
    config = (
        '[[backend]]\nname = "rocm-x"\ntext = "ROCm in a **toolbox**."\nlauncher = ["box", "--"]\nenv = { A = "0" }'
    )
    reader.open(build({"m__rocm-x.log": log(), "m__vulkan.log": log({"tg128": 5}), "sitegen.toml": config}))
    assert "ROCm in a toolbox." in reader.dialog(".pill:text('Backends')")
    assert "ROCm in a toolbox." in reader.details(backend="rocm-x")
    assert "toolbox" not in reader.details(backend="vulkan", test="tg128")
    reader.page.keyboard.press("Escape")
    with reader.away("a.model-name"):
        assert "ROCm in a toolbox." in reader.text("#backends")
        assert [command.partition("llama")[0] for command in reader.texts("#commands code")] == ["box -- env A=0 "] * 3
    reader.follow("view=planner")
    assert "box -- env A=0 llama-server" in reader.dialog("tbody td:last-child button")


def test_a_link_with_a_fragment_opens_that_view_from_every_page(reader, build):
    config = '[[link]]\nlabel = "Study"\nurl = "#view=compare&by=backend"'
    reader.open(build({"m__a.log": log(), "m__b.log": log({"tg128": 5}), "sitegen.toml": config}))
    reader.click(".site-links a")
    assert reader.view() == "compare"
    reader.page.locator("a.model-name").first.click()
    reader.page.wait_for_selector("body.subject")
    reader.page.click(".site-links a")
    reader.page.wait_for_selector("body[data-view=compare] .finding")
