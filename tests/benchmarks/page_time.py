"""What a reader waits for, measured in Chromium."""

import gzip
import re
import subprocess
import sys
import time
from statistics import median

from tests.benchmarks.corpus import RATE

_VIEWPORT = {"width": 1440, "height": 900}
# A message posted from an animation frame arrives once that frame has been laid out and painted.
_FIRST_NUMBERS = """
window.painted = () => new Promise((resolve) => requestAnimationFrame(() => {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => resolve(performance.now());
  channel.port2.postMessage(0);
}));
window.firstNumbers = new Promise((resolve) => addEventListener("drawn", () => resolve(painted()), { once: true }));
"""
# The wait at the end lets anything that the page put off happen while its work is still counted.
_TIME_ACTION = """async ([selector, text]) => {
  const control = selector && document.querySelector(selector);
  const drawn = new Promise((resolve) => addEventListener("drawn", () => resolve(painted()), { once: true }));
  const started = performance.now();
  if (!control) location.hash = text;
  else if (text === null) control.click();
  else control.dispatchEvent(new Event("input", Object.assign(control, { value: text }) && { bubbles: true }));
  const elapsed = (await drawn) - started;
  await new Promise((resolve) => setTimeout(resolve, 750));
  return elapsed;
}"""
_VIEWS = (
    "summary",
    "overview",
    "compare",
    "compare&by=backend",
    "compare&by=variant",
    "planner",
    "failures",
    "grid",
)


def first_numbers(browser, site):
    """Return the seconds until the explorer's numbers are painted, and the gzipped kilobytes loaded until then."""
    return _open(browser, site, site / "index.html", _FIRST_NUMBERS)


def model_page_numbers(browser, site):
    """Return the same for the largest page of a model."""
    paths = (path for path in site.glob("models/*.html") if path.stem != "index")
    largest = max(paths, key=lambda path: path.stat().st_size)
    return _open(browser, site, largest, _FIRST_NUMBERS.replace('"drawn"', '"DOMContentLoaded"'))


def _open(browser, site, path, script):
    page, loaded = browser.new_page(viewport=_VIEWPORT), []
    page.on("request", lambda request: loaded.append(request.url.removeprefix(site.as_uri() + "/")))
    page.add_init_script(script)
    page.goto(path.as_uri())
    elapsed = page.evaluate("() => firstNumbers")
    page.close()
    return elapsed / 1000, sum(len(gzip.compress((site / name).read_bytes(), 6)) for name in set(loaded)) / 1000


def interactions(browser, site, rounds=5):
    """Return the median milliseconds from each action until its result is painted, and of all the page's work on it."""
    page = browser.new_page(viewport=_VIEWPORT)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def work():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    page.add_init_script(_FIRST_NUMBERS)
    page.goto((site / "index.html").as_uri() + "#view=grid")
    word = page.locator("td[data-model]").first.get_attribute("data-model")[-4:]
    actions = {
        "filter: untick a backend": ("#backend-list input", None),
        "filter: tick it again": ("#backend-list input", None),
        "filter: search": ("#filter-search", word),
        "filter: clear the search": ("#filter-search", ""),
    }
    if page.locator("#context-chips button").count() > 1:
        actions["filter: greatest depth"] = ("#context-chips button:last-child", None)
        actions["filter: first depth"] = ("#context-chips button", None)
    actions |= {f"view: {view}": (None, f"view={view}") for view in _VIEWS}
    times = {name: [] for name in actions}
    for _ in range(rounds):
        for name, action in actions.items():
            before = work()
            times[name].append((page.evaluate(_TIME_ACTION, action), work() - before))
    page.close()
    return {name: [median(part) for part in zip(*values, strict=True)] for name, values in times.items()}


def preview_update(browser, code, logs, paths, rounds=5):
    """Return the median seconds from saving one log until an open preview has painted its new number."""
    command = [sys.executable, "-m", "sitegen", "serve", str(logs), "--port", "0"]
    with subprocess.Popen(command, cwd=code, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            url = next(match[0] for line in server.stderr if (match := re.search(r"http://\S+", line)))
            page = browser.new_page(viewport=_VIEWPORT)
            page.add_init_script(_FIRST_NUMBERS)
            page.goto(f"{url}#view=grid")
            shown = page.locator("td[data-state=ok], td[data-state=best]").first.inner_text().split()[0]
            path = next(path for path in paths if f" {shown} ± " in path.read_text("utf-8"))
            original, times = path.read_text("utf-8"), []
            for number in range(rounds):
                time.sleep(0.5)
                started = time.perf_counter()
                path.write_text(RATE.sub(f"98765{number}.00 ± 1.00", original), "utf-8")
                page.wait_for_function(
                    "(text) => document.getElementById('tables')?.textContent.includes(text)", arg=f"98765{number}.00"
                )
                page.evaluate("() => firstNumbers")
                times.append(time.perf_counter() - started)
            path.write_text(original, "utf-8")
            page.close()
        finally:
            server.kill()
    return median(times)
