"""Hardware that a name, a title or a sentence mentions."""

import re
from functools import lru_cache

_PRODUCT = re.compile(
    r"(?<![a-z0-9])(?:(?:rtx|gtx|rx|arc|radeon)[-_ ]?(?:pro[-_ ]?)?[a-z]?\d{3,4}(?:[-_ ]?(?:ti|super|xtx|xt|gre)){0,2}"
    r"|[345]0[5-9]0[-_ ]?(?:ti|super)|[67]\d00[-_ ]?xtx?|[ahv]100|h200|l40s?|gb10|mi\d{2,3}x?"
    r"|(?:apple|mac|macbook|mbp|mini|studio|air)[-_ ]?m[1-9](?:[-_ ]?(?:pro|max|ultra))?|m[1-9][-_ ]?(?:pro|max|ultra)"
    r"|(?:agx[-_ ]?)?(?:orin|xavier)(?:[-_ ]?(?:nano|nx|agx))?"
    r"|(?:raspberry[-_ ]?|r)pi[-_ ]?\d|strix[-_ ]?(?:halo|point)|dgx[-_ ]?spark"
    r")(?![a-z0-9])",
    re.IGNORECASE,
)
# In a sentence that introduces a table, less is enough.
_SHORT = re.compile(r"(?<![\w.-])(?:[2-5]0[5-9]0|P40|P100|Steam Deck|AMDVLK)(?![\w.-]| ?(?:t/s|tok|M))")


def hardware_in(text: str) -> str | None:
    return product_in(text) or (match[0].lower() if (match := _SHORT.search(text)) else None)


def products_in(text: str) -> list[str]:
    """Return every product that a text mentions, as it is spelled there."""
    return _PRODUCT.findall(text)


def product_name(text: str) -> str:
    """The hardware that a name or a title mentions, as it is spelled there."""
    return str(["", *_PRODUCT.findall(text)][-1])


@lru_cache(maxsize=4096)
def product_in(text: str) -> str | None:
    """That hardware, in one spelling."""
    return (
        re.sub(r"[-_ ]|^(?:apple|mac(?:book)?|mbp|mini|studio|air|rtx|gtx|rx|radeon)", "", product_name(text).lower())
        or None
    )
