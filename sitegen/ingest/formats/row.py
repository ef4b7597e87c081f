"""What every reader returns, and the spellings of tests, numbers and settings that the formats share."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.settings import is_llama_bench_setting
from sitegen.records import NO_BUILD, Added, Build, Device, Measurements, Settings, Test, Value


class UnreadableError(ValueError):
    """Text that looks like a result but cannot be read. The message names the cause."""


class CutShortError(UnreadableError):
    """A record that stops before its end."""


class NoResultError(UnreadableError):
    """A row of a template or of somebody's summary. Nothing is lost by passing over it."""


class Facts(NamedTuple):
    """What a row says, apart from its measurement."""

    format: str
    test: Test
    model_type: str | None
    params_b: float | None
    size_gib: float | None
    backends: str | None
    settings: Settings
    model_file: str | None = None
    devices: tuple[Device, ...] | None = None  # empty when the row itself says that there were none
    cpu: str | None = None
    build: Build = NO_BUILD
    added: Added = ()
    omits_defaults: bool = False  # its table still has all the columns that llama-bench printed
    variant: str | None = None


class Row(NamedTuple):
    line: int
    facts: Facts
    tps: float
    stddev: float | None
    repetitions: int | None = None
    time: str | None = None
    measurements: Measurements = ()
    label: str | None = None  # what another tool calls its test


TEST_PATTERN = r"(?:pp ?\d{1,9}(?: ?\+ ?tg ?\d{1,9})?|tg ?\d{1,9}(?: ?@ ?pp\d{1,9})?)(?: {0,3}@ {0,3}d\d{1,9})?"
_TEST = re.compile(r"(?:pp(\d{1,9}))?\+?(?:tg(\d{1,9}))?(?:@(?:d|pp)(\d{1,9}))?")
_PLAIN_NUMBER = re.compile(r"[-+]?(?:\d{1,20}(?:\.\d{0,20})?|\.\d{1,20})(?:[eE][-+]?\d{1,3})?")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3}){0,6}(?:(?!\1)[.,](\d{1,20}))?")
_WORDS: dict[str, Value] = {"true": 1, "false": 0, "yes": 1, "no": 0, "wahr": 1, "falsch": 0, "vrai": 1, "faux": 0}
_FLASH_ATTENTION: dict[str, Value] = {"on": 1, "enabled": 1, "off": 0, "disabled": 0, "auto": -1}
_DEPTH_NAME = re.compile(r"(?:(?:n|ctx|context|kv|prefill|cache)[-_ ]?)?depth(?:[-_ ]\(?tokens\)?)?|-?d", re.IGNORECASE)
_TEXT_SETTINGS = frozenset({"cpu_mask", "tensor_split", "ser"})

# Markdown headers and fork spellings, to llama-bench's JSON field names.
SETTING_NAMES = {
    "ngl": "n_gpu_layers",
    "ncmoe": "n_cpu_moe",
    "threads": "n_threads",
    "sm": "split_mode",
    "mmq": "mul_mat_q",
    "nkvo": "no_kv_offload",
    "fa": "flash_attn",
    "dev": "devices",
    "ts": "tensor_split",
    "ot": "tensor_buft_overrides",
    "override_tensor": "tensor_buft_overrides",
    "mmap": "use_mmap",
    "dio": "use_direct_io",
    "lm": "load_mode",
    "embd": "embeddings",
    "nopo": "no_op_offload",
    "noh": "no_host",
    "rpk": "repack",
    "fitt": "fit_target",
    "fitc": "fit_min_ctx",
    "mla": "mla_attn",
    "amb": "attn_max_batch",
    "gr": "reuse",
    "rtr": "repack",
    "fmoe": "fused_moe",
    "ger": "grouped_er",
    "no-fug": "no_fused_up_gate",
    "no-ooae": "no_ooae",
    "thp": "use_thp",
    "defer": "defer_experts",
    "cuda": "cuda_params",
}


def parse_test(text: str) -> Test | None:
    """Read `pp512`, `tg 128`, `pp512+tg128 @ d4096`, or ik_llama.cpp's `tg128@pp512`, which is tg128 at depth 512."""
    match = _TEST.fullmatch(text.lower().replace(" ", ""))
    if not match:
        return None
    test = Test(*(int(group or 0) for group in match.groups()))
    return test if test.n_prompt or test.n_gen else None


def parse_number(text: str, *, decimal_comma: bool = False, whole: bool = False) -> float:
    """Read a number as llama-bench or a spreadsheet wrote it. `1,234` needs one of the hints to be readable."""
    text = text.strip()
    grouped = _GROUPED.fullmatch(text)
    if grouped:
        mark, fraction = grouped.groups()
        if fraction or whole or mark not in ".," or (mark == "," and text.count(mark) > 1):
            digits = text[: -len(fraction) - 1] if fraction else text
            return float(f"{digits.replace(mark, '')}.{fraction or 0}")
        if text.count(mark) > 1 or (mark == "," and not decimal_comma):
            raise UnreadableError(f"{text!r} is ambiguous: {mark!r} may mark decimals or thousands")
    plain = text.replace(",", ".")
    if not _PLAIN_NUMBER.fullmatch(plain) or not math.isfinite(float(plain)):
        raise UnreadableError(f"{text[:40]!r} is not a number")
    return float(plain)


def parse_count(text: str, what: str) -> int:
    try:
        number = parse_number(text, whole=True)
    except UnreadableError as error:
        raise UnreadableError(f"{what}: {error}") from None
    if not 0 <= number < 2**53 or not number.is_integer():
        raise UnreadableError(f"{what}: {text!r} is not a count")
    return int(number)


def is_depth_name(name: str) -> bool:
    return _DEPTH_NAME.fullmatch(name) is not None


def parse_rate(mean: str, stddev: str | None, *, decimal_comma: bool = False) -> tuple[float, float | None]:
    """A deviation that llama-bench could not compute (`nan`) is unknown; such a mean is no result."""
    tps = parse_number(mean, decimal_comma=decimal_comma)
    known = stddev and stddev.strip().lower().lstrip("-")[:3] not in ("", "nan", "inf", "n/a", "nul")
    spread = parse_number(stddev, decimal_comma=decimal_comma) if stddev and known else None
    if not 0 <= tps < 1e12 or not 0 <= (spread or 0) < 1e12:
        raise UnreadableError(f"{mean.strip()} ± {stddev} is not a possible rate")
    return tps, spread


def make_settings(printed: dict[str, str]) -> Settings:
    """Give settings their JSON names and one spelling per value. Empty cells say nothing."""
    named = {SETTING_NAMES.get(key, key): text.strip() for key, text in printed.items()}
    return tuple((key, _setting_value(key, text)) for key, text in sorted(named.items()) if key and text)


def split_fields(printed: dict[str, str]) -> tuple[Settings, dict[str, str]]:
    """Return llama-bench's settings, and the fields that somebody added."""
    known = {key: text for key, text in printed.items() if is_llama_bench_setting(SETTING_NAMES.get(key, key))}
    return make_settings(known), {key: text for key, text in printed.items() if key and key not in known}


@lru_cache(maxsize=4096)
def _setting_value(key: str, text: str) -> Value:
    lowered = text.lower()
    if key in _TEXT_SETTINGS:
        return "0.00" if key == "tensor_split" and not text.strip("0.,") else text
    if key == "flash_attn" and lowered in _FLASH_ATTENTION:
        return _FLASH_ATTENTION[lowered]
    if lowered in _WORDS:
        return _WORDS[lowered]
    try:
        number = parse_number(text, decimal_comma=True, whole=key.startswith("n_"))
    except UnreadableError:
        return text
    return int(number) if number.is_integer() else number


def gib(size_bytes: float) -> float:
    """Round a size as the Markdown table does, so that a model has one size in every format."""
    return round(size_bytes / 2**30, 2) if size_bytes >= 2**30 else round(round(size_bytes / 2**20, 2) / 1024, 5)


def billions(count: float) -> float:
    """Round a parameter count as the Markdown table does."""
    return round(count / 1e9, 2 if count >= 1e9 else 5)
