"""Where the page of a model or a machine is. An address follows from that name alone, so other logs never move it."""

import hashlib
import re
from functools import lru_cache

from sitegen.dataset.sheets import Dataset
from sitegen.identity.models import family
from sitegen.records import Model, distinct

DIRECTORY = "models/index.html"
_LONGEST_NAME = 80
_ADDED_SIZE = re.compile(r" \((?:\S+, )?(?:[\d.]+ [BM], )?[\d.]+ (?:[GM]iB|[BM])\)$")  # parts two models of one name
_RESERVED = re.compile(r"(?:index|con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")  # by the site, and by Windows


@lru_cache(maxsize=1 << 14)
def page_name(model: Model) -> str:
    """Return the name that a model shares with its other quants."""
    return family(model._replace(name=_ADDED_SIZE.sub("", model.name or "")))


@lru_cache(maxsize=1 << 14)
def model_page(model: Model) -> str:
    """Names that differ only in letter case, or in a space for a hyphen, share a page."""
    return f"models/{_file_name(page_name(model).lower().replace(' ', '-'))}.html"


def machine_page(name: str | None) -> str:
    """Two machines never share a page."""
    return f"machines/{_file_name(name or '')}.html"


def model_pages(dataset: Dataset) -> dict[str, Model]:
    """Return a model of each page. One that only failed, or that only a replaced campaign ran, has a page too."""
    models = distinct(dataset.records.failures, "model") | distinct(dataset.records.results, "model")
    fullest_last = sorted(models, key=lambda model: (bool(model.params_b), str(model)))
    return dict(sorted({model_page(model): model for model in fullest_last if model.name}.items()))


def machine_pages(dataset: Dataset) -> dict[str, str | None]:
    """Return the machine of each page. A site's only machine has none."""
    return {machine_page(name): name for name in dataset.names} if len(dataset.names) > 1 else {}


def page_addresses(dataset: Dataset) -> list[str]:
    return [DIRECTORY, *model_pages(dataset), *machine_pages(dataset)]


def _file_name(name: str) -> str:
    """Return a name that any file system takes. Where that is not the name itself, a digest keeps it apart."""
    safe = re.sub(r"[^a-z0-9._+-]+", "-", name.lower()).strip("-._")[:_LONGEST_NAME]
    if safe and safe == name and not _RESERVED.fullmatch(safe):
        return safe
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:6]
    return f"{safe.replace('.', '-')}-{digest}".lstrip("-")
