"""Quant names: from a model's file name, or from the file type that ends the model cell."""

import re
from functools import lru_cache

_FAMILY = r"[A-Z]{0,2}Q\d"  # Q4, IQ4 or TQ1, and whatever letters a fork puts in front, as in PTQ1
_IN_FILE_NAME = re.compile(
    rf"(?<![A-Za-z0-9])({_FAMILY}(?:_(?:K[STL]?|KSS|KV|XXS|XS|XL|NL|BN|[SML]|[0-8][SML]?|R\d\d?|G\d\d\d?)){{1,3}}"
    r"|I2_S|BF16(?:_R\d{1,2})?|FP?16|FP?32|FP8|F8_E4M3|MXFP4(?:_MOE)?|NVFP4)(?![A-Za-z0-9])",
    re.IGNORECASE,
)
_SPELLINGS = {"FP16": "F16", "FP32": "F32", "IQ2_XSS": "IQ2_XXS", "IQ3_XSS": "IQ3_XXS"}
# File types whose quant is not simply their first word.
_FILE_TYPES = {
    "Q2_K - Medium": "Q2_K",
    "IQ3_S mix": "IQ3_M",
    "MXFP4 MoE": "MXFP4_MOE",
    "Q4_1, some F16": "Q4_1_SOME_F16",
}
_GRADES = {"Extra small": "_XS", "Small": "_S", "Medium": "_M", "Large": "_L"}
_IN_CELL = re.compile(
    rf"(?:^| )((?:{_FAMILY}|I\d)_\w+|B?F16\w*|F32|F8_E4M3|MXFP4\w*|NVFP4)(?: - ({'|'.join(_GRADES)}))?(?!\w)"
)


@lru_cache(maxsize=4096)
def quant_in_name(name: str, cell: str | None = None) -> str | None:
    """A name may also hold the type of its source, or of a few tensors. The one most like the model cell's counts.

    With no cell, nothing says which of two is the quant.
    """
    found = [_SPELLINGS.get(word.upper(), word.upper()) for word in _IN_FILE_NAME.findall(name)]
    if not cell and len(set(found)) > 1:
        return None
    printed = quant_in_cell(cell) or "" if cell and len(found) > 1 else ""
    return max(reversed(found), key=lambda word: (word == printed, word[:2] == printed[:2]), default=None)


def quant_in_cell(cell: str) -> str | None:
    for printed, quant in _FILE_TYPES.items():
        if printed in cell:
            return quant
    match = _IN_CELL.search(cell)
    return _SPELLINGS.get(match[1], match[1]) + _GRADES.get(match[2], "") if match else None
