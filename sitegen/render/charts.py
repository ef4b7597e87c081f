"""What the Charts view loads on demand: plotly.js from the plotly package, and a template for each theme."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sitegen.errors import SitegenError
from sitegen.render.hashed import HashedFiles

_FONTS = "Inter, -apple-system, BlinkMacSystemFont, Segoe UI, Roboto, Arial, sans-serif"
# Text, grid, paper, and series colours that stay apart under colour blindness (after Okabe and Ito).
_THEMES = {
    "light": ("#3d4654", "#e4e7ec", "#ffffff", "#0072b2 #d55e00 #009e73 #b8569a #b98300 #5b4bb7 #3fa4dc #667085"),
    "dark": ("#c3cad5", "#2b323d", "#171b22", "#56b4e9 #f0894a #35c99e #e191c4 #e9c04a #a79bf5 #a5d8f7 #98a2b3"),
}


@cache
def chart_files() -> tuple[dict[str, str], dict[str, bytes]]:
    """Return the paths of the library and of the themes, and the files."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise SitegenError("the plotly package is missing. Install sitegen again.")
    files: dict[str, bytes] = {}
    hashed = HashedFiles(files.__setitem__)
    library = (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_bytes()
    paths = {
        "library": hashed.add("assets/plotly.js", library),
        "themes": hashed.add_data("chart-themes", templates()),
    }
    return paths, files


def templates() -> dict[str, Any]:
    """Return Plotly's template for each theme. A test has Plotly validate them, which would slow every build."""
    return {name: _template(*colours) for name, colours in _THEMES.items()}


def _template(text: str, grid: str, paper: str, series: str) -> dict[str, Any]:
    font = {"family": _FONTS, "size": 12, "color": text}
    title = {"standoff": 8, "font": {"size": 12}}
    axis = {"gridcolor": grid, "linecolor": grid, "zerolinecolor": grid, "automargin": True, "title": title}
    axis |= {"exponentformat": "none", "separatethousands": True, "ticklabelstandoff": 4}
    return {
        "layout": {
            "font": font,
            "paper_bgcolor": paper,
            "plot_bgcolor": paper,
            "colorway": series.split(),
            "xaxis": axis,
            "yaxis": axis,
            "hoverlabel": {"bgcolor": paper, "bordercolor": grid, "font": font, "align": "left"},
            "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        }
    }
