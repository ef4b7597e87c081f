"""The Markdown of a configuration as safe HTML, with its images copied and its links checked."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

import nh3
from markupsafe import Markup

from sitegen.config import ExperimentConfig, LegendConfig
from sitegen.ingest.text.decode import decode_document
from sitegen.render.github_markdown import to_html
from sitegen.render.hashed import HashedFiles
from sitegen.sources.project import Project

_IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg"})
_BUILT_IN_PAGES = ("index.html", "tables.html", "404.html")
_DOWNLOAD = re.compile(r"results\.(?:json|csv)(?:\.gz)?")
_CLEANER = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"input"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        **{f"h{level}": {"id"} for level in range(1, 7)},
        "sup": {"id"},
        "li": {"id"},
        "code": {"class"},
        "input": {"checked"},
    },
    set_tag_attribute_values={"input": {"type": "checkbox", "disabled": "", "aria-label": "Done"}},
)


class Prose:
    def __init__(self, project: Project, other_pages: Iterable[str], hashed: HashedFiles | None = None) -> None:
        """Convert all the Markdown. With no `hashed`, this stores nothing, and only finds problems and images."""
        config = project.config
        self.hashed = hashed or HashedFiles(lambda *_: None)
        self.config_path = project.config_path or Path("sitegen.toml")
        self.folder = self.config_path.parent.resolve()
        self.problems: list[str] = []
        self.images: list[Path] = []
        names = _page_names([page.file for page in config.page])
        self._names = {page.file: name for page, name in zip(config.page, names, strict=True)}
        self._site_pages = {".", *_BUILT_IN_PAGES, *names, *other_pages}
        self.pages = [
            {"title": page.title, "href": name, "html": self._file(page.file, is_page=True)}
            for page, name in zip(config.page, names, strict=True)
        ]
        self.legends = [{"label": entry.label, "html": self._explanation(entry)} for entry in config.legend]
        self.experiments = {entry.name: self._explanation(entry) for entry in config.experiment}
        self.backends = {entry.name: self._line(entry.text) for entry in config.backend if entry.text}
        self.notes = list(map(self._line, config.notes))
        self.machine_notes = {
            machine.name: list(map(self._line, machine.notes)) for machine in reversed(config.machine)
        }

    def _explanation(self, entry: LegendConfig | ExperimentConfig) -> Markup:
        return self._file(entry.file) if entry.file else self._text(entry.text or "")

    def _file(self, path: Path, *, is_page: bool = False) -> Markup:
        return self._text(decode_document(path.read_bytes(), path), path, is_page=is_page)

    def _line(self, text: str) -> Markup:
        return Markup(str(self._text(" ".join(text.split()))).removeprefix("<p>").removesuffix("</p>"))

    def _text(self, text: str, file: Path | None = None, *, is_page: bool = False) -> Markup:
        base = file.parent if file else self.folder

        def edit(root: Element) -> None:
            linked = {image for link in root.iter("a") for image in link.iter("img")}
            for element in [*root.iter("a"), *root.iter("img")]:
                address = element.get("href") or element.get("src") or ""
                if element.tag == "a":
                    what, problem = "link to", self._link(element, base)
                else:
                    what, problem = "image", self._image(element, base, element in linked)
                if problem:
                    self.problems.append(f"{self._place(address, text, file)}: the {what} {address} {problem}")

        # Only a page gets the ids of headings and footnotes: in a dialog they could take those of the controls.
        return Markup(_CLEANER.clean(to_html(text, has_ids=is_page, edit=edit)))

    def _place(self, address: str, text: str, file: Path | None) -> str:
        """Return where an address stands, such as `about.md:12`."""
        if not file:
            return self.config_path.name
        name = os.path.relpath(file, self.folder)
        if address not in text:
            return name
        line = text.count("\n", 0, text.find(address)) + 1
        return f"{name}:{line}"

    def _link(self, element: Element, base: Path) -> str | None:
        """Point a link to a Markdown file at its page. Return what is wrong with any other link to a file."""
        path, _, fragment = element.get("href", "").partition("#")
        target, name = _local(path, base), os.path.normpath(path.partition("?")[0])
        if target and (page := self._names.get(target)):
            element.set("href", f"{page}#{fragment}" if fragment else page)
        elif target and not path.startswith("/") and name not in self._site_pages:
            if target.suffix.lower() in _IMAGES and (copied := self._copy(target)):
                element.set("href", copied)
            elif not _DOWNLOAD.fullmatch(name):
                return "leads to no file of the site. Give its full address, or add a [[page]] for a Markdown file."
        return None

    def _image(self, element: Element, base: Path, is_linked: bool) -> str | None:
        """Copy an image into the site. One that cannot be shown gives way to its description."""
        address = element.get("src", "")
        target = _local(address, base)
        if target and target.suffix.lower() in _IMAGES and (copied := self._copy(target)):
            element.set("src", copied)
            return None
        element.tag = "span" if target or is_linked else "a"
        element.text = element.get("alt") or address
        element.attrib = {"href": address}
        if not target:
            return "is on another host, which the site never asks for anything. Save it beside the page."
        if not target.is_relative_to(self.folder):
            return "lies outside the configuration's folder, so it is not published. Move it there."
        if not target.is_file():
            return "does not exist. Check its path."
        return f"is not one of: {', '.join(sorted(_IMAGES))}."

    def _copy(self, image: Path) -> str | None:
        if not image.is_relative_to(self.folder):
            return None
        self.images.append(image)
        return self.hashed.add(f"assets/image{image.suffix.lower()}", image.read_bytes()) if image.is_file() else None


def _local(address: str, base: Path) -> Path | None:
    try:
        parts = urlsplit(address)
        is_local = parts.path and not parts.scheme and not parts.netloc and "\x02" not in address  # a masked mailto:
        return Path(os.path.realpath(base / unquote(parts.path))) if is_local else None
    except ValueError:
        return None


def _page_names(files: list[Path]) -> list[str]:
    names = list(_BUILT_IN_PAGES)
    for file in files:
        stem = re.sub(r"[^a-z0-9]+", "-", file.stem.lower()).strip("-") or "page"
        names.append(f"{stem}-{len(names)}.html" if f"{stem}.html" in names else f"{stem}.html")
    return names[len(_BUILT_IN_PAGES) :]
