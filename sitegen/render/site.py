"""Put a site together from its templates."""

import traceback
from collections.abc import Iterable, Iterator
from typing import Any

import jinja2
from markupsafe import Markup, escape

from sitegen.dataset.parts import Part, names_tools, split_parts
from sitegen.dataset.sheets import Dataset, counted_sheets
from sitegen.errors import UsageError
from sitegen.export.text_tables import TextSection, text_sections
from sitegen.output import Put
from sitegen.parallel import in_background
from sitegen.render.addresses import model_page, page_addresses
from sitegen.render.assets import add_assets
from sitegen.render.downloads import csv_download, json_download
from sitegen.render.hashed import HashedFiles, script_json
from sitegen.render.header import default_title
from sitegen.render.page_data import Scored, opening_facts, page_data
from sitegen.render.pages.writer import PageWriter
from sitegen.render.prose import Prose
from sitegen.report import plural
from sitegen.resources import TEMPLATES
from sitegen.sources.project import Project
from sitegen.summary.bests import best_speeds
from sitegen.summary.opening import default_baseline, first_view
from sitegen.summary.submissions import comparable_run
from sitegen.summary.tables import summary_table
from sitegen.summary.text import headline_sections, text_table

_PARALLEL_FROM = 4000  # results
_MOST_PLAIN_LINES = 200
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'none'"
)


def render_site(project: Project, dataset: Dataset, put: Put) -> None:
    """Hand every file of the site to `put`. The same input gives the same bytes."""
    records, pages = dataset.records, Pages(project, dataset, put)

    def second_half() -> Iterator[tuple[str, bytes]]:
        yield from pages.subjects.files()
        yield csv_download(records)

    with in_background(second_half, is_large=len(records.results) > _PARALLEL_FROM) as wait_for_second_half:
        if project.config.url:
            pages.add_link_preview()
        data, sections, json_file = pages.explorer_data(), list(pages.sections()), json_download(records)
        *subject_files, csv_file = wait_for_second_half()
    pages.finish(data, [json_file[0], csv_file[0]])
    tables = "tables.html", pages.plain_tables(sections)
    for name, content in [*subject_files, json_file, csv_file, tables, (".nojekyll", b"")]:
        put(name, content)


class Pages:
    """The explorer, the Markdown pages and all they load. The plain tables are slower, and are made on request."""

    def __init__(self, project: Project, dataset: Dataset, put: Put) -> None:
        """This hands over the scripts, styles and images, and `finish` the pages."""
        config, hashed = project.config, HashedFiles(put)
        self.project, self.dataset, self.hashed, self.put = project, dataset, hashed, put
        self.environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader(
                [
                    jinja2.FileSystemLoader([*filter(None, [config.templates]), TEMPLATES], encoding="utf-8-sig"),
                    jinja2.PrefixLoader({"default": jinja2.FileSystemLoader(TEMPLATES)}),
                ]
            ),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self.environment.filters["cells"] = _cells
        self.parts = [_scored(part, config.baseline) for part in split_parts(dataset)]
        self.subjects = PageWriter(project, dataset, [(part, bests) for part, bests, _ in self.parts], self._render)
        self.prose = prose = Prose(project, page_addresses(dataset), hashed)
        tools = list(dict.fromkeys(machine.tool for machine in dataset.machines))
        speeds = plural(len(dataset.records.results), "speed")
        self.context: dict[str, Any] = {
            "title": config.title or default_title(dataset),
            "description": config.description or f"{speeds}, measured with {' and '.join(tools)}.",
            "tools": tools,
            "preview": None,
            "url": config.url and config.url.rstrip("/") + "/",
            "links": config.link,
            "pages": prose.pages,
            "assets": add_assets(hashed, config.stylesheet, first_view(config, dataset)),
            "policy": Markup(POLICY),
            "notes": prose.notes,
            "backends": prose.backends,
            "experiments": {name: html for name, html in prose.experiments.items() if name in dataset.experiments},
            "notes_by_machine": prose.machine_notes,
            "machine_notes": [prose.machine_notes.get(machine.name or "", []) for machine in dataset.machines],
        }

    def add_link_preview(self) -> None:
        """Give the pages a picture and a description of the headline. No other step imports the PNG library."""
        from sitegen.render.link_preview import link_preview

        if preview := link_preview(self.project, self.dataset, self.context["title"]):
            self.context["description"] = self.project.config.description or preview.finding
            if preview.png:
                path = self.hashed.add("assets/preview.png", preview.png)
                self.context["preview"] = {"url": self.context["url"] + path, "text": preview.finding}

    def explorer_data(self) -> dict[str, object]:
        """Hand over the data that the explorer loads, and return what `index.html` holds of it."""
        data = page_data(self.project, self.dataset, self.parts, self.hashed)
        return {
            "data": Markup(script_json(data).decode()),
            "facts": opening_facts(data),
            "narrow_view_is_later": data["narrowView"] != data["defaultView"] and not data["start"],
        }

    def finish(self, data: dict[str, object], downloads: Iterable[str]) -> None:
        """`data` is that of `explorer_data`, and `downloads` are the names of the dataset files."""
        self.context["downloads"] = list(downloads)
        asked = self.project.config.submissions and comparable_run(self.parts[0].bests, self.dataset.labels)
        values = {"legends": self.prose.legends, "asked_run": asked, **data, **self._best_speeds()}
        self.put("index.html", self._render("index.html", **values))
        if self.context["url"]:
            addresses = ["", *(page["href"] for page in self.prose.pages), *page_addresses(self.dataset)]
            self.put("sitemap.xml", self._render("sitemap.xml", addresses=addresses))
        self.put("404.html", self._render("404.html"))
        for page in self.prose.pages:
            self.put(page["href"], self._render("page.html", page=page))

    def _best_speeds(self) -> dict[str, object]:
        """Return what the front page shows without a script: the start of the summary, with each line's page."""
        table = summary_table(self.parts[0].bests, self.dataset.labels)
        first = table._replace(rows=table.rows[:_MOST_PLAIN_LINES])
        pages = [model_page(next(iter(row.bests.values())).result.model) for row in first.rows]
        return {"best_speeds": text_table(first), "best_pages": pages, "best_count": len(table.rows)}

    def sections(self) -> Iterator[TextSection]:
        has_tools = names_tools(self.dataset)
        for part, bests, scores in self.parts:
            for section in headline_sections(part.dataset, self.project.config.baseline, bests, scores):
                yield section._replace(title=f"{section.title} ({part.words})") if has_tools else section
        yield from text_sections(self.dataset)

    def plain_tables(self, sections: Iterable[TextSection] = ()) -> bytes:
        return self._render("tables.html", sections=sections or self.sections())

    def _render(self, template: str, **values: object) -> bytes:
        try:
            return self.environment.get_template(template).render(self.context | values).encode()
        except jinja2.TemplateSyntaxError as error:
            raise UsageError(f"{error.filename}:{error.lineno}: {error.message} Fix the template.") from None
        except Exception as error:  # a user's template can raise anything
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".html")]
            place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else template
            raise UsageError(f"{place}: {type(error).__name__}: {error}. Fix the template.") from error


def _scored(part: Part, configured_baseline: str | None) -> Scored:
    machines = part.dataset.machines
    sheets, has_machines = counted_sheets(machines), len({machine.name for machine in machines}) > 1
    bests = best_speeds(sheets, by="model", baseline=default_baseline(machines, configured_baseline))
    return Scored(part, bests, best_speeds(sheets, by="machine") if has_machines else [])


def _cells(texts: list[str]) -> Markup:
    """Most rows have nothing to escape, which is much faster to see for a whole row than for each cell."""
    plain = "".join(texts)
    return Markup("<td>".join(texts)) if escape(plain) == plain else Markup("<td>").join(texts)
