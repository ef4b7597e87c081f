"""A short pass in Firefox, and in WebKit, which is Safari's engine."""

from contextlib import ExitStack

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests import drivers
from tests.support import log

NEEDS = {"firefox": [("firefox-esr", "firefox"), ("geckodriver",)], "webkit": [("WebKitWebDriver",), ("Xvfb",)]}
VIEWS = {
    "summary": "tr[data-model] .speed",
    "scoreboard": "tr[data-machine] .speed",
    "overview": ".overview td button",
    "charts": ".plot .main-svg",
    "compare&by=backend": ".by-model .ratio",
    "planner": ".memory-bar",
    "changes": ".typical a",
    "failures&columns=machine": ".cause",
    "grid": "td[data-state=best]",
}


@pytest.fixture(params=list(NEEDS))
def driver(request):
    if missing := [names[0] for names in NEEDS[request.param] if not drivers.find(*names)]:
        pytest.skip(f"needs {' and '.join(missing)}, which `make test` installs on Debian with micromamba")
    with ExitStack() as cleanup:
        if request.param == "webkit":
            screen, display = drivers.start_screen()
            cleanup.enter_context(screen)
            cleanup.callback(screen.terminate)
        browser = cleanup.enter_context(drivers.webkit(display) if request.param == "webkit" else drivers.firefox())
        browser.set_window_size(1440, 900)
        yield browser


def test_every_view_a_filter_a_dialog_and_a_link(driver, demo_url):
    wait = WebDriverWait(driver, 60, 0.05)

    def shown(selector):
        script = "return [...document.querySelectorAll(arguments[0])].find((e) => e.getBoundingClientRect().width)"
        return wait.until(lambda _: driver.execute_script(script, selector), selector)

    driver.get(demo_url)
    shown("#tables:not([aria-busy]) .board")
    driver.execute_script("""
        window.problems = [];
        for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
            addEventListener(kind, (event) => problems.push(String(event.message ?? event.reason ?? event.blockedURI)));
    """)
    for view, selector in VIEWS.items():
        driver.execute_script("location.hash = arguments[0]", f"view={view}")
        shown(f"[data-view={view.partition('&')[0]}] {selector}")
    assert shown("td[data-state=best]").value_of_css_property("background-color") != "rgba(0, 0, 0, 0)"

    driver.find_element(By.ID, "filter-search").send_keys("30B")
    # "30" already leaves one row, so a click must wait until the last key has been drawn.
    wait.until(lambda _: "q=30B" in driver.current_url)
    shown("#tables:not([aria-busy]) tbody:not(:has(tr + tr)) td[data-model^=qwen3moe] button").click()
    assert "pp512" in shown("#details mark").get_attribute("textContent")
    driver.back()

    shown("body:not(:has(dialog[open])) #yours-open").click()
    script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
    driver.execute_script(script, shown("#yours-text"), log())
    shown("#yours .offers")
    assert driver.execute_script("return problems") == []

    driver.get(shown("a.model-name").get_attribute("href"))
    assert shown(".answer").text.startswith("qwen3moe-30B") and shown(".plots svg")
