"""A reader of the explorer: opens it, acts, waits for the redraw, and reports what the page shows."""

import csv
import io
from contextlib import contextmanager
from urllib.parse import parse_qs, urldefrag, urlsplit

PHONE = {"width": 390, "height": 844}

_CELLS = """() => [...document.querySelectorAll("td[data-state]")].map((td) => ({
    ...td.dataset, text: td.textContent, row: td.parentElement.cells[0].textContent,
}))"""


class Reader:
    def __init__(self, page):
        self.page = page
        page.set_default_timeout(15_000)
        page.add_init_script("window.drawings = 0; addEventListener('drawn', () => { window.drawings += 1; })")

    def open(self, site, fragment="view=grid"):
        """`site` is a built folder, or the address of one. An empty fragment gives its first screen."""
        address = site if isinstance(site, str) else (site / "index.html").as_uri()
        if urldefrag(self.page.url).url == address:
            self.page.goto("about:blank")  # else a change of fragment alone would not load the page
        self.page.goto(f"{address}#{fragment}" if fragment else address)
        self._wait_for_drawing(after=0)

    def follow(self, fragment):
        """Go to another state of the open page, which is quicker than loading it again."""
        with self.redrawing():
            self.page.evaluate("(fragment) => { location.hash = fragment; }", fragment)

    def reload(self):
        self.page.reload()
        self._wait_for_drawing(after=0)

    @contextmanager
    def redrawing(self):
        before = self.page.evaluate("() => window.drawings")
        yield
        self._wait_for_drawing(after=before)

    @contextmanager
    def away(self, link):
        """Follow a link to the page of a model or a machine, and then come back."""
        self.page.locator(link).first.click()
        self.page.wait_for_selector("body.subject")
        yield
        self.page.go_back()
        self._wait_for_drawing(after=0)

    def _wait_for_drawing(self, after):
        self.page.wait_for_function("(after) => window.drawings > after", arg=after)

    @contextmanager
    def using(self, selector):
        """Yield a control and wait for its redraw. Where it is behind More filters, that is open meanwhile."""
        control = self.page.locator(selector).first
        is_folded = control.evaluate("(control) => control.matches('#more-filters:not([open]) #more-panel *')")
        if is_folded:
            self.page.click("#more-filters > summary")
        with self.redrawing():
            yield control
        if is_folded:
            self.page.evaluate("() => document.getElementById('more-filters').removeAttribute('open')")

    def click(self, selector):
        with self.using(selector) as control:
            control.click()

    def fill(self, selector, text):
        with self.using(selector) as control:
            control.fill(text)

    def choose(self, selector, label):
        with self.using(selector) as control:
            control.select_option(label=label)

    def visit(self, tab, mode=None):
        """Click a tab, and then one of its modes."""
        self.click(f"#views a:text-is('{tab}')")
        if mode and self.text("#modes [aria-current]") != mode:
            self.click(f"#modes a:text-is('{mode}')")

    def tour(self, *tabs):
        """Visit every mode of these tabs, or of all, and yield the name of each view."""
        for tab in tabs or self.views():
            self.visit(tab)
            for mode in self.texts("#modes a") or [None]:
                if mode and self.text("#modes [aria-current]") != mode:
                    self.click(f"#modes a:text-is('{mode}')")
                yield self.view()

    def press(self, key):
        with self.redrawing():
            self.page.keyboard.press(key)

    def back(self):
        with self.redrawing():
            self.page.go_back()

    def text(self, selector):
        return self.page.locator(selector).first.text_content()

    def texts(self, selector):
        return [text.strip() for text in self.page.locator(selector).all_text_contents()]

    def rows(self, selector="#tables"):
        """The text of each cell of each row of the list tables in an element."""
        script = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim()))"
        return self.page.locator(f"{selector} tbody tr").evaluate_all(script)

    def cells(self, **wanted):
        """The grid's cells that have these data attributes."""
        return [cell for cell in self.page.evaluate(_CELLS) if wanted.items() <= cell.items()]

    def models(self):
        return self.texts(".table-block:first-child .model-name")

    def columns(self):
        headings = self.page.locator(".table-block:first-child th[data-column]")
        return headings.evaluate_all("(all) => all.map((th) => th.dataset.column)")

    def speeds(self, row):
        """The text of both speeds in a row of the summary, the scoreboard or a model's page."""
        return [" ".join(text.split()) for text in self.page.locator(f"tr{row} td[data-test]").all_inner_texts()]

    def names(self, attribute):
        rows = self.page.locator(f".board tr[data-{attribute}]")
        return rows.evaluate_all("(all, name) => all.map((row) => row.dataset[name])", attribute)

    def views(self):
        return self.texts("#views a")

    def view(self):
        return self.page.locator("body").get_attribute("data-view")

    def offered(self):
        """The ids of the menus that the reader can use, in sight or behind More filters."""
        menus = self.page.locator(".controls .field:not([hidden]) select")
        return menus.evaluate_all("(all) => all.map((menu) => menu.id)")

    def chips(self):
        return self.texts("#chips .chip")

    def verdict(self):
        """The sentences above the view, one entry for each kind of test."""
        return [" ".join(text.split()) for text in self.texts("#verdict .sentence")]

    def caveats(self):
        """The notes in the quiet line under the verdict."""
        return self.texts(":is(#verdict, main) > .caveats > span:not(:has([data-key=comparisons]))")

    def state(self):
        """The URL fragment, with a list for each key that repeats."""
        found = parse_qs(urlsplit(self.page.evaluate("() => location.href")).fragment)
        return {key: values if len(values) > 1 else values[0] for key, values in found.items()}

    def focused(self):
        return self.page.evaluate("() => document.activeElement.dataset.key ?? document.activeElement.id")

    def dialog(self, selector):
        """Open a dialog, and return its text once all of it has loaded."""
        self.page.keyboard.press("Escape")
        self.page.locator(selector).first.click()
        self.page.wait_for_selector("dialog[open]:not(:has([aria-busy]))")
        return self.text("dialog[open]")

    def details(self, **data):
        return self.dialog("td" + "".join(f'[data-{key}="{value}"]' for key, value in data.items()))

    def paste(self, text):
        """Ask whether a speed is normal, and return the answer."""
        self.dialog("#yours-open")
        self.page.fill("#yours-text", text)
        self.page.wait_for_selector("#yours-results:not(:empty, :has([aria-busy]))")
        return self.text("#yours-results")

    def plot(self, index=0):
        """The traces of a chart, once it is drawn."""
        plot = self.page.locator(".plot").nth(index)
        plot.scroll_into_view_if_needed()
        plot.locator(".main-svg").first.wait_for()
        return plot.evaluate("(plot) => plot.data")

    def markdown(self):
        return self.copied("#copy-markdown")

    def copied(self, item):
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page.evaluate("() => document.getElementById('toast').replaceChildren()")
        self.page.click("#share summary")
        self.page.click(item)
        self.page.wait_for_selector("#toast span")
        return self.page.evaluate("() => navigator.clipboard.readText()")

    def csv(self):
        self.page.click("#share summary")
        with self.page.expect_download() as download:
            self.page.click("#download-csv")
        return download.value.path().read_text("utf-8")

    def records(self):
        return list(csv.DictReader(io.StringIO(self.csv())))

    def box(self, selector):
        return self.page.locator(selector).first.evaluate("(element) => element.getBoundingClientRect().toJSON()")

    def overflow(self):
        """How far the page itself scrolls, sideways and down."""
        script = "(root) => [root.scrollWidth - root.clientWidth, root.scrollHeight - root.clientHeight]"
        return self.page.locator("html").evaluate(script)
