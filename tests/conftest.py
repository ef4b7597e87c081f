import pytest
from playwright.sync_api import sync_playwright

from tests import chromium


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames or item.path.parent.name == "browser":
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def separate_cache(tmp_path_factory, monkeypatch):
    """No test touches the user's cache of Git sources."""
    monkeypatch.setenv("SITEGEN_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield chromium.launch(playwright)


@pytest.fixture
def page(browser):
    """A 1440x900 page. A script error or a breach of the Content-Security-Policy fails the test."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    page = context.new_page()
    problems = []
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda message: "Content Security Policy" in message.text and problems.append(message.text))
    yield page
    context.close()
    assert problems == []
