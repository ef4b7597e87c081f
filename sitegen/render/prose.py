"""Markdown from the configuration, as safe HTML: raw HTML stays text, and no image comes from another host."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

import markdown
import nh3
from markupsafe import Markup

from sitegen.ingest.text.decode import decode_document
from sitegen.render.hashed import HashedFiles

_IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg"})
_ATTRIBUTES = {**nh3.ALLOWED_ATTRIBUTES, "code": {"class"}, **{f"h{level}": {"id"} for level in range(1, 7)}}


class Prose:
    def __init__(self, hashed: HashedFiles, folder: Path, pages: Mapping[Path, str]) -> None:
        """`folder` holds the configuration. `pages` maps Markdown files to their pages, for links between them."""
        self.hashed, self.folder, self.pages = hashed, folder.resolve(), pages

    def file(self, path: Path, *, is_page: bool = False) -> Markup:
        return self.text(decode_document(path.read_bytes(), path), path.parent, is_page=is_page)

    def line(self, text: str) -> Markup:
        return Markup(str(self.text(" ".join(text.split()))).removeprefix("<p>").removesuffix("</p>"))

    def text(self, text: str, base: Path | None = None, *, is_page: bool = False) -> Markup:
        # Only a page's headings get ids: in a dialog they could take those of the controls.
        converter = markdown.Markdown(
            extensions=["tables", "fenced_code", *(["toc"] if is_page else [])],
            extension_configs={"tables": {"use_align_attribute": True}},
        )
        converter.preprocessors.deregister("html_block")
        converter.inlinePatterns.deregister("html")

        def place(_: str, attribute: str, value: str) -> str | None:
            return self._address(attribute, value, base or self.folder) if attribute in ("src", "href") else value

        return Markup(nh3.clean(converter.convert(text), attributes=_ATTRIBUTES, attribute_filter=place))

    def _address(self, attribute: str, value: str, base: Path) -> str | None:
        """Copy local images into the site, and point links to Markdown files at their pages."""
        try:
            parts = urlsplit(value)
            target = None if parts.scheme or parts.netloc else (base / unquote(parts.path)).resolve()
        except (ValueError, OSError):
            return None
        if attribute == "href":
            page = self.pages.get(target) if target else None
            return page + (parts.fragment and f"#{parts.fragment}") if page else value
        if target and target.suffix.lower() in _IMAGES and target.is_relative_to(self.folder) and target.is_file():
            return self.hashed.add(f"assets/image{target.suffix.lower()}", target.read_bytes())
        return None
