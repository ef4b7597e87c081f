"""Hardware that a name, a title or a sentence mentions."""

import re
from functools import lru_cache

_PRODUCT = re.compile(
    r"(?<![a-z0-9])(?:(?:rtx|gtx|rx|arc|radeon)[-_ ]?(?:pro[-_ ]?)?[a-z]?\d{3,4}(?:[-_ ]?(?:ti|super|xtx|xt|gre)){0,2}"
    r"|[345]0[5-9]0[-_ ]?(?:ti|super)|[67]\d00[-_ ]?xtx?|[ahv]100|h200|l40s?|gb10|mi\d{2,3}x?"
    r"|(?:apple|mac|macbook|mbp|(?:mac(?:book)? )?(?:mini|studio|air))[-_ ]?m[1-9](?:[-_ ]?(?:pro|max|ultra))?"
    r"|m[1-9][-_ ]?(?:pro|max|ultra)"
    r"|(?:agx[-_ ]?)?(?:orin|xavier)(?:[-_ ]?(?:nano|nx|agx))?"
    r"|(?:raspberry[-_ ]?|r)pi[-_ ]?\d|strix[-_ ]?(?:halo|point)|dgx[-_ ]?spark"
    r")(?![a-z0-9])",
    re.IGNORECASE,
)
_MAKER_OR_SPACE = re.compile(
    r"[-_ ]|^(?:apple|(?:mac(?:book)? )?(?:mini|studio|air)|mac(?:book)?|mbp|rtx|gtx|rx|radeon)"
)
# In a sentence that introduces a table, less is enough.
_SHORT = re.compile(r"(?<![\w.-])(?:[2-5]0[5-9]0|P40|P100|Steam Deck|AMDVLK)(?![\w.-]| ?(?:t/s|tok|M))")


def hardware_in(text: str) -> str | None:
    """Return the product that a sentence mentions, even by a short name such as `3090`."""
    if product := product_in(text):
        return product
    match = _SHORT.search(text)
    return match[0].lower() if match else None


def products_in(text: str) -> list[str]:
    """Return every product that a text mentions, as it is spelled there."""
    return _PRODUCT.findall(text)


def product_name(text: str) -> str:
    """Return the last product that a text mentions, as it is spelled there, or "" if there is none."""
    products = products_in(text)
    return products[-1] if products else ""


@lru_cache(maxsize=4096)
def product_in(text: str) -> str | None:
    """Return the last product that a text mentions in one spelling: `RTX 3090 Ti` and `3090-ti` give `3090ti`."""
    return _MAKER_OR_SPACE.sub("", product_name(text).lower()) or None
