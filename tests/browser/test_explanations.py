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
