import pytest
from playwright.sync_api import expect

from tests.support import cuda_banner, log

MACHINES = 400


@pytest.fixture(scope="module")
def crowd(build):
    files = {f"card{n}/m__cuda.log": log({"pp512": 5000 - n, "tg128": 10 + n}) for n in range(MACHINES)}
    config = '[[source]]\npattern = "{machine}/{model}__{backend}.log"'
    return build({**files, "card7/rare__cuda.log": log(), "sitegen.toml": config})


def test_a_community_opens_on_the_model_that_most_machines_ran(reader, repository):
    reader.open(repository("bonsai-community"), "")
    speeds = [float(text.split()[0]) for text in reader.texts("td[data-test=tg128]")]
    assert speeds == [129.92, 70.11, 69.59, 62.98, 48.20, 44.44, 26.53, 20.54, 19.01, 12.61]
    assert "RTX PRO 6000 Blackwell is the fastest of 10 at 129.92 t/s, 85% ahead of" in reader.verdict()[2]
    assert "69.59" in reader.dialog("tr[data-machine*='4070'] td[data-test=tg128] .speed")
    expect(reader.page.locator("#details mark")).to_contain_text("69.59")


def test_many_machines_come_from_one_small_file(reader, crowd):
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url.rpartition("/")[2].partition(".")[0]))
    reader.open(crowd, "")
    assert (len(reader.names("machine")), reader.names("machine")[0]) == (MACHINES, "card399")
    assert [name for name in asked if name not in ("index", "site", "theme", "icon")] == ["scoreboard"]
    reader.click("[data-key='sort:pp']")
    assert reader.names("machine")[0] == "card0"


def test_the_search_finds_a_card_keeps_its_rank_and_leads_to_its_other_models(reader, crowd):
    reader.open(crowd, "")
    reader.fill("#filter-search", "CARD390")
    expect(reader.page.locator("tr[data-machine] th")).to_have_attribute("data-rank", "10")
    reader.choose("#option-model", "rare (1 machine)")
    assert "did not run this model" in reader.text("#tables")
    reader.click(".empty a")
    assert reader.names("machine") == ["card390"]
    reader.click("#views a:text('Grid')")
    assert "q" not in reader.state()


def test_another_number_of_gpus_is_another_row(reader, build):
    runs = {"a/m__cuda": ("RTX 3090", 50), "a/m__cuda__dual": ("RTX 3090", 70), "b/m__cuda": ("RTX 4090", 60)}
    site = build({f"{name}.log": cuda_banner(card) + log({"tg128": tps}) for name, (card, tps) in runs.items()})
    reader.open(site, "view=scoreboard")
    assert reader.names("machine") == ["RTX 3090 (Dual GPU)", "RTX 4090", "RTX 3090"]
