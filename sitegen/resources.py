"""Where the built-in templates and assets are: inside the wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

TEMPLATES = _ROOT / "site_template"
ASSETS = _ROOT / "assets"

# Every built site holds this file. It lists what sitegen wrote, and tells folder scans to pass the site over.
SITE_MARKER = ".sitegen"
