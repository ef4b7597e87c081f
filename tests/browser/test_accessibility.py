import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support import log

VIEWS = [
    "view=summary",
    "view=summary&baseline=vulkan&machine=H200",
    "view=scoreboard",
    "view=scoreboard&q=EPYC&model=llama-65B-synth-Q5_0",
    "view=model&model=llama-3B-synth-Q8_0",
    "view=model&model=llama-3B-synth-Q8_0&machine=EPYC, 2 cores",
    "view=grid&depth=16384",
    "view=grid&columns=machine",
    "view=grid&q=nothing",
    "view=overview&depth=16384",
    "view=overview&values=against",
    "view=charts&q=65B",
    "view=flags",
    "view=planner",
    "view=changes",
    "view=failures&columns=machine",
]
DIALOGS = [
    "td[data-state=best][data-test=tg128]",
    "td[data-state=incomplete]",
    "td[data-state=none]",
    "td.winner button",
    "[data-key=cut-off]",
    "[data-key=method]",
    ".pill:text('nographs')",
    ".pill:text('How to read this')",
]


@pytest.fixture(params=["light", "dark"], autouse=True)
def theme(request, page):
    page.emulate_media(color_scheme=request.param)


def violations(page):
    # Preloading makes axe fetch the stylesheet, which the policy forbids.
    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"]) for each in found]


def test_views(reader, demo):
    reader.open(demo)
    for fragment in VIEWS:
        reader.follow(fragment)
        if "charts" in fragment:
            reader.plot()
        assert violations(reader.page) == [], fragment


def test_dialogs(reader, demo, small, history):
    for site, fragment, openers in (
        (demo, "view=grid&depth=16384", DIALOGS),
        (small, "", ["td[data-state=failed]"]),
        (history, "", ["td[data-model=up]"]),
    ):
        reader.open(site, fragment)
        for opener in openers:
            reader.dialog(opener)
            assert violations(reader.page) == [], opener


def test_the_readers_own_results(reader, small):
    reader.open(small)
    for text in (log(size="7.00 GiB", params="7.00 B"), log(), "nonsense"):
        reader.paste(text)
        assert violations(reader.page) == [], text


def test_a_phone(phone, demo):
    phone.open(demo, "")
    for fragment in (
        "view=summary&baseline=cuda",
        "view=scoreboard",
        "view=model",
        "view=grid",
        "view=overview",
        "view=planner",
    ):
        phone.follow(fragment)
        assert violations(phone.page) == [], fragment


def test_plain_pages(page, demo):
    for name in ("method.html", "tables.html", "404.html"):
        page.goto((demo / name).as_uri())
        assert violations(page) == [], name
