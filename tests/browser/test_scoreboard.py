import re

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
    speeds = reader.texts("td[data-test=tg128] .speed")
    assert speeds == ["130", "70.1", "69.6", "63.0", "48.2", "44.4", "26.5", "20.5", "19.0", "12.6"]
    assert re.search(r"RTX PRO 6000 generates 1.85× as fast as L40S \(130 against 70.1", reader.verdict()[1])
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
    assert "has no result for this model" in reader.text("#tables")
    reader.click(".empty a")
    assert reader.names("machine") == ["card390"]
    reader.click("#views a:text('Grid')")
    assert "q" not in reader.state()


def test_another_number_of_gpus_is_another_row(reader, build):
    runs = {"a/m__cuda": ("RTX 3090", 50), "a/m__cuda__dual": ("RTX 3090", 70), "b/m__cuda": ("RTX 4090", 60)}
    site = build({f"{name}.log": cuda_banner(card) + log({"tg128": tps}) for name, (card, tps) in runs.items()})
    reader.open(site, "view=scoreboard")
    assert reader.names("machine") == ["RTX 3090 (2 GPUs)", "RTX 4090", "RTX 3090"]


def test_a_card_is_found_however_its_name_is_typed(reader, case, repository):
    for site in (case("gpu-counts"), repository("bonsai-community")):
        reader.open(site, "")
        for query in ("3080ti", "rtx3080ti", "3080 TI", "NVIDIA GeForce RTX 3080 Ti"):
            reader.fill("#filter-search", query)
            (name,) = reader.names("machine")
            assert "RTX 3080 Ti" in name
