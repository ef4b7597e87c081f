import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.reader import PHONE
from tests.support import REPOSITORIES, log

VIEWS = [
    "view=summary",
    "view=summary&baseline=vulkan&machine=H200",
    "view=scoreboard",
    "view=scoreboard&q=EPYC&model=llama-65B-synth-Q5_0",
    "view=grid&depth=16384",
    "view=grid&columns=machine",
    "view=grid&q=nothing",
    "view=overview&depth=16384",
    "view=overview&values=against",
    "view=charts&q=65B",
    "view=compare",
    "view=compare&by=machine",
    "view=compare&by=nographs",
    "view=planner",
    "view=changes",
    "view=failures&columns=machine",
]
DIALOGS = [
    "td[data-state=best][data-test=tg128]",
    "td[data-state=incomplete]",
    "td[data-state=none]",
    "td.winner button",
    ".pill:text('nographs')",
    ".pill:text('How to read this')",
]


# Preloading makes axe fetch the stylesheet, which the policy forbids.
_VIOLATIONS = """async (options) => {
    const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], ...options });
    return violations.map(({ id, nodes: [node] }) => [id, node.html, node.failureSummary]);
}"""
_OF_COLOUR = {"runOnly": ["color-contrast", "link-in-text-block"]}


def violations(reader):
    """Check the page in both themes. They differ only in colour, so the second needs only those rules."""
    page = reader.page
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = page.evaluate(_VIOLATIONS, {})
    other = "light" if page.evaluate("() => matchMedia('(prefers-color-scheme: dark)').matches") else "dark"
    if reader.view() == "charts":
        with reader.redrawing():
            page.emulate_media(color_scheme=other)
        reader.plot()
    else:
        page.emulate_media(color_scheme=other)
    page.wait_for_selector(f"html:is([data-theme={other}], :not([data-theme]))")  # the 404 page has no script
    return found + page.evaluate(_VIOLATIONS, _OF_COLOUR)


@pytest.mark.parametrize("name", [*REPOSITORIES, "demo", "r9700"])
def test_first_screens_at_both_sizes(request, reader, repository, name):
    reader.open(repository(name) if name in REPOSITORIES else request.getfixturevalue(name), "")
    assert violations(reader) == []
    with reader.redrawing():
        reader.page.set_viewport_size(PHONE)
    assert violations(reader) == []
    assert reader.overflow()[0] == 0


@pytest.mark.parametrize("name", [*REPOSITORIES, "demo", "r9700"])
def test_the_fullest_model_and_machine_pages_at_both_sizes(request, reader, repository, name):
    site = repository(name) if name in REPOSITORIES else request.getfixturevalue(name)
    for folder in site.glob("m*/"):
        reader.page.goto(max(folder.iterdir(), key=lambda path: path.stat().st_size).as_uri())
        for size in ({"width": 1440, "height": 900}, PHONE):
            reader.page.set_viewport_size(size)
            assert (violations(reader), reader.overflow()[0]) == ([], 0), folder.name


def test_more_filters_and_chips(reader, demo):
    reader.open(demo, "view=summary&quant=Q4_0&hide=cuda")
    reader.page.click("#more-filters summary")
    assert violations(reader) == []


def test_views(reader, demo):
    reader.open(demo)
    for fragment in VIEWS:
        reader.follow(fragment)
        if "charts" in fragment:
            reader.plot()
        assert violations(reader) == [], fragment


def test_dialogs(reader, demo, small, history):
    for site, fragment, openers in (
        (demo, "view=grid&depth=16384", DIALOGS),
        (small, "view=grid", ["td[data-state=failed]"]),
        (small, "view=compare&by=fast", ["[data-key='pairs:pp']"]),
        (history, "view=grid", ["td[data-model=up]"]),
    ):
        reader.open(site, fragment)
        for opener in openers:
            reader.dialog(opener)
            assert violations(reader) == [], opener


def test_pasted_results(reader, small):
    reader.open(small)
    for text in (log(size="7.00 GiB", params="7.00 B"), log(), "nonsense"):
        reader.paste(text)
        assert violations(reader) == [], text


def test_a_phone(phone, demo):
    phone.open(demo, "")
    for fragment in (
        "view=summary&baseline=cuda",
        "view=scoreboard",
        "view=grid",
        "view=overview",
        "view=planner",
    ):
        phone.follow(fragment)
        assert violations(phone) == [], fragment


def test_plain_pages(reader, demo):
    for name in ("method.html", "tables.html", "404.html", "models/index.html"):
        reader.page.goto((demo / name).as_uri())
        assert violations(reader) == [], name
