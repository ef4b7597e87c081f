"""What the columns of a table are, however its author headed them."""

import re
from functools import lru_cache

from sitegen.ingest.formats.row import SETTING_NAMES, is_depth_name

# llama-bench's own headings, and: "t/s:NAME" and "±:NAME" for one of several speeds, RATIO,
# "depth", "gpu", "cpu" and "file".
Columns = tuple[str, ...]
RATIO = "%"
NOT_SETTINGS = frozenset(
    {"model", "size", "params", "backend", "test", "t/s", "±", "#", RATIO, "depth", "gpu", "cpu", "file"}
)

_ALIASES = {
    **dict.fromkeys(("+/-", "std", "stddev", "t/s stddev", "stddev t/s", "std dev"), "±"),
    **dict.fromkeys(("model name", "model type"), "model"),
    "backends": "backend",
    **dict.fromkeys(("parameters", "num. of parameters"), "params"),
    # Those of compare-llama-bench.py
    **dict.fromkeys(("gpu layers", "layers"), "ngl"),
    "model size [gib]": "size",
    "batch size": "n_batch",
    "microbatch size": "n_ubatch",
    "k type": "type_k",
    "v type": "type_v",
    "flashattention": "fa",
    "use mmap": "mmap",
    "split mode": "sm",
    "main gpu": "main_gpu",
    "tensor split": "ts",
}
_UNIT = re.compile(r"(?<![a-z])(?:(?:t|tks?|toks?|tokens?) ?(?:/|per) ?s(?:ec(?:ond)?)?|tps)(?![a-z/]| per )", re.I)
_RATIO = re.compile(
    r"[\W_]*+(?:rel\.? |relative |perf )?(?:[x∆δ]|diff(?:erence)?|delta|change|ratio|gain|improvement|uplift)[\W_]*+"
    r"|[%×±+/ -]*+%|×|.*(?<![\w/-])speed-? ?up(?![\w/-]).*|%? ?vs\b.*"
)
# With a unit, these may head a speed.
_LOOSE_RATIO = re.compile(r".*(?:%|\bvs\b).*|perf|regression|scaling|factor|faster|slower")
_QUOTIENT = re.compile(r"(.{1,80}?) *(?:[/÷−]| - ) *(.{1,80})")
_SIDE = re.compile(r"(?<![a-z])(?:before|after|master|main|pr|old|new|base|baseline|stock|patch(?:ed)?)(?![a-z])")
_OTHER_UNIT = re.compile(r"(?<![a-z])(?:m?s|sec|time|latency|w|watts?|power|[gm]i?b|mem(?:ory)?|vram|ppl)(?![a-z])")
_LABEL_NOISE = re.compile(r"(?i)^(?:avg|average|mean|speed|throughput)$|[()\[\]]")


def name_columns(cells: list[str]) -> Columns | None:
    """Return the columns under these headings, or None unless they head tests and their speeds."""
    if "test" not in map(str.lower, cells):
        return None
    lowered = [cell.lower() for cell in cells]
    test = lowered.index("test")
    names = [_name(cell, is_after_test=at > test) for at, cell in enumerate(lowered)]
    if "model" not in names:
        names = ["model" if name in ("quant", "quantization") else name for name in names]
    labels = {_label(name) for name in names}
    names = [RATIO if _is_made_of(name, labels) else name for name in names]
    speeds = _speed_places(names, test)
    if not speeds:
        return None
    is_paired = len(speeds) > 1 and all(names[at + 1 : at + 2] == ["±"] for at in speeds)
    for at in speeds:
        names[at] = f"t/s:{_label(cells[at])}" if len(speeds) > 1 else "t/s"
        if is_paired:
            names[at + 1] = f"±:{_label(cells[at])}"
    return tuple(names)


def _is_made_of(name: str, labels: set[str]) -> bool:
    """Return whether a heading joins two others, as `PR/master` and `new - old` do."""
    parts = _QUOTIENT.fullmatch(_label(name))
    return parts is not None and labels.issuperset(parts.groups())


def _speed_places(names: list[str], test: int) -> list[int]:
    """With no unit anywhere, `master | my-branch` are speeds because one of them names a side."""
    speeds = [at for at, name in enumerate(names) if name not in ("±", RATIO) and _UNIT.search(name)]
    unknown = [at for at in range(test + 1, len(names)) if names[at] and names[at] not in NOT_SETTINGS]
    later = [at for at in unknown if at not in speeds and not _OTHER_UNIT.search(names[at])]
    sides = [at for at in later if _SIDE.search(names[at])]
    if speeds:
        return speeds + sides
    return later if sides and len(later) > 1 else []


def _label(heading: str) -> str:
    return " ".join(_LABEL_NOISE.sub(" ", _UNIT.sub("", heading).strip(" ()[]")).split()).strip(" :,-_")


def _name(heading: str, *, is_after_test: bool) -> str:
    if heading in _ALIASES:
        return _ALIASES[heading]
    if is_depth_name(heading):
        return "depth"
    is_ratio = _RATIO.fullmatch(_UNIT.sub("", heading).strip(" ()[]"))
    may_be_ratio = is_after_test and _LOOSE_RATIO.fullmatch(heading) and not _UNIT.search(heading)
    return RATIO if is_ratio or may_be_ratio else heading


@lru_cache(maxsize=256)
def is_printed_header(columns: Columns) -> bool:
    """Return whether a header has the columns that llama-bench prints. Its first versions had no sizes."""
    names = set(columns)
    has_details = {"size", "params"} <= names or not names.isdisjoint({"n_gpu_layers", "n_threads"})
    return has_details and {"model", "backend", "test", "t/s"} <= names


def names_speed(heading: str) -> bool:
    return _UNIT.search(heading) is not None


def speed_columns(columns: Columns) -> list[str]:
    return [name for name in columns if name.partition(":")[0] == "t/s"]


def setting_names(columns: Columns) -> tuple[str, ...]:
    return tuple(SETTING_NAMES.get(name, name) for name in columns if name.partition(":")[0] not in NOT_SETTINGS)
