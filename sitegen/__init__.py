"""Turn llama-bench logs into a static benchmark explorer.

The public API is `load`, `build` and `SitegenError`. Every module below this package is internal.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sitegen.errors import SitegenError

if TYPE_CHECKING:
    from sitegen.dataset.frame import Tables

__all__ = ["SitegenError", "build", "load"]


def load(*paths: str | os.PathLike[str], config: str | os.PathLike[str] | None = None) -> "Tables":
    """Read logs into `.results` and `.failures`, two pandas DataFrames with the fields of `results.json`.

    Input that may hold numbers but could not be read gives a `UserWarning`. Raises `SitegenError` for a wrong path
    or configuration, and when nothing usable is found.
    """
    from sitegen.dataset.frame import make_tables
    from sitegen.pipeline import read_quietly
    from sitegen.sources.project import Request

    return make_tables(read_quietly(Request(paths, config), keeps_stored=True)[1].records)


def build(
    *paths: str | os.PathLike[str],
    config: str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] = "site",
    strict: bool = False,
) -> Path:
    """Build the site, as `sitegen build` does, and return its folder."""
    from sitegen.output import write_site
    from sitegen.pipeline import read_quietly, refuse_output_as_input
    from sitegen.render.site import render_site
    from sitegen.sources.project import Request

    project, dataset = read_quietly(Request(paths, config), strict=strict)
    refuse_output_as_input(project, Path(output))
    return write_site(lambda put: render_site(project, dataset, put), Path(output))
