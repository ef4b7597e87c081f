"""Hardware as people say it, in one style: `RTX 4070 Ti SUPER` for `NVIDIA GeForce RTX 4070 Ti SUPER`."""

import re
from functools import lru_cache

from sitegen.identity.products import product_name

_MARKS = re.compile(r"\((?:R|TM)\)|[®™]", re.IGNORECASE)
_FILLER = re.compile(
    r" (?:\d+-Cores?\b(?! [CG]PU)|Processor\b|CPU @ [\d.]+ ?GHz|(?:w/|with) Radeon[^,+]*)|(?<=Eng Sample):[^,+]*"
)
# With a model's number, the maker and the kind of device go without saying.
_NEEDLESS_WITH_NUMBER = re.compile(
    r"\b(?:NVIDIA |GeForce |AMD (?=Radeon|Ryzen|EPYC|Instinct)|Intel (?=Core|Xeon|Arc)|Qualcomm (?=Adreno))"
    r"| (?:Graphics|GPU)$",
    re.IGNORECASE,
)
_WORDS_OF_PRODUCTS = re.compile(
    r"rtx|gtx|rx|arc|radeon|pro|max|ultra|ti|super|xtx|xt|gre|apple|macbook|mac|mbp|mini|studio|air|agx|orin|xavier"
    r"|nano|nx|raspberry|rpi|pi|strix|halo|point|dgx|spark|[a-z]{0,2}\d+(?:[sx](?![a-z]))?"
)
_IN_CAPITALS = {"rtx", "gtx", "rx", "pro", "super", "xtx", "xt", "gre", "mbp", "agx", "nx", "dgx"}


@lru_cache(maxsize=4096)
def spoken_name(name: str) -> str:
    """Return a logged name without its marks and filler, or a product from a path in its usual letter case."""
    if name.islower() and product_name(name) and _is_all_product(name):
        return _respelled(name)
    parts = re.split(r"(, (?![^()]*\))| \+ )", _FILLER.sub("", _MARKS.sub("", name)))
    shortened = (
        _NEEDLESS_WITH_NUMBER.sub("", part) if re.search(r"\d", part.partition("(")[0]) else part for part in parts
    )
    return " ".join("".join(shortened).replace("RYZEN", "Ryzen").replace("MAX+", "Max+").split()) or name


def _is_all_product(name: str) -> bool:
    return not re.sub(r"[-_ ]", "", _WORDS_OF_PRODUCTS.sub("", name))


def _respelled(name: str) -> str:
    words = _WORDS_OF_PRODUCTS.findall(name)
    is_card = words[0] in ("rtx", "radeon")

    def is_in_capitals(word: str) -> bool:
        return not word.isalpha() or (word in _IN_CAPITALS and (word != "pro" or is_card))

    return " ".join(word.upper() if is_in_capitals(word) else word.capitalize() for word in words)
