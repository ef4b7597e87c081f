"""The site's scripts, styles and icon."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sitegen.ingest.text.decode import decode_document
from sitegen.render.hashed import HashedFiles
from sitegen.render.linker import link
from sitegen.resources import ASSETS

_STYLES = ("base", "controls", "grid", "views", "overview", "board", "dialogs")


class Assets(NamedTuple):
    script: str
    theme_script: str
    stylesheets: list[str]
    icon: str


def add_assets(hashed: HashedFiles, own_stylesheet: Path | None) -> Assets:
    css = "".join((ASSETS / "css" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    stylesheets = [hashed.add("assets/site.css", re.sub(r"(?ms)/\*.*?\*/|^\s+", "", css).encode())]
    if own_stylesheet:
        own = decode_document(own_stylesheet.read_bytes(), own_stylesheet)
        stylesheets.append(hashed.add("assets/custom.css", own.encode()))
    return Assets(
        script=hashed.add(
            "assets/site.js", linked_script("main.js", lambda code: hashed.add("assets/later.js", code.encode()))
        ),
        theme_script=hashed.add("assets/theme.js", linked_script("theme.js")),
        stylesheets=stylesheets,
        icon=hashed.add("assets/icon.svg", (ASSETS / "icon.svg").read_text("utf-8").encode()),
    )


def linked_script(entry: str, store: Callable[[str], str] | None = None) -> bytes:
    return link(entry, lambda path: (ASSETS / "js" / path).read_text("utf-8"), store).encode()
