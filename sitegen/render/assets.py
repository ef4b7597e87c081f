"""The site's scripts, styles and icon."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from sitegen.ingest.text.decode import decode_document
from sitegen.render.hashed import HashedFiles
from sitegen.render.linker import link
from sitegen.resources import ASSETS

_STYLES = ("base", "controls", "verdict", "grid", "views", "plan", "overview", "board", "compare", "dialogs", "embed")
_COMMENT_OR_INDENT = re.compile(r"(?ms)/\*.*?\*/|^\s+")


class Assets(NamedTuple):
    script: str
    theme_script: str
    stylesheets: list[str]
    page_stylesheets: list[str]  # for the pages of models and machines
    later_script: str
    icon: str


def add_assets(hashed: HashedFiles, custom_stylesheet: Path | None, view: str) -> Assets:
    """`view` is the one that the site opens on."""
    custom, later = [], []
    if custom_stylesheet:
        custom_css = decode_document(custom_stylesheet.read_bytes(), custom_stylesheet)
        custom.append(hashed.add("assets/custom.css", custom_css.encode()))

    def add_later_script(code: str) -> str:
        later.append(hashed.add("assets/later.js", code.encode()))
        return later[0]

    entry = "open-summary.js" if view in ("summary", "scoreboard") else "open-grid.js"
    return Assets(
        script=hashed.add("assets/site.js", linked_script(entry, add_later_script)),
        theme_script=hashed.add("assets/theme.js", linked_script("theme.js")),
        stylesheets=[hashed.add("assets/site.css", _joined_styles(_STYLES)), *custom],
        page_stylesheets=[hashed.add("assets/pages.css", _joined_styles(("base", "pages"))), *custom],
        later_script=later[0],
        icon=hashed.add("assets/icon.svg", (ASSETS / "icon.svg").read_text("utf-8").encode()),
    )


def _joined_styles(names: Iterable[str]) -> bytes:
    css = "".join((ASSETS / "css" / f"{name}.css").read_text("utf-8") for name in names)
    return _COMMENT_OR_INDENT.sub("", css).encode()


def linked_script(entry: str, store: Callable[[str], str] | None = None) -> bytes:
    return link(entry, lambda path: (ASSETS / "js" / path).read_text("utf-8"), store).encode()
