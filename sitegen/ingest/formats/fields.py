"""The named fields that CSV, JSON, JSONL and SQL output share, turned into a row."""

import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from difflib import get_close_matches
from functools import lru_cache

from sitegen.ingest.formats.banners import devices_from_names
from sitegen.ingest.formats.row import (
    Facts,
    Row,
    UnreadableError,
    billions,
    gib,
    is_depth_name,
    parse_count,
    parse_rate,
    parse_test,
    split_fields,
)
from sitegen.records import Added, Build, Test

# Before the `backends` field, each backend had a flag. The first that is set names the build.
_BACKEND_FLAGS = {
    "cuda": "CUDA",
    "vulkan": "Vulkan",
    "kompute": "Kompute",
    "metal": "Metal",
    "sycl": "SYCL",
    "opencl": "OpenCL",
    "gpu_blas": "GPU BLAS",
    "blas": "BLAS",
}
# `cpu_info` lists the libraries that speed up the CPU before the CPU itself, whose name may hold commas.
_ACCELERATORS = re.compile(r"^(?:(?:\w*BLAS|Accelerate|MKL|BLIS|NVPL|AMX|ZenDNN|zDNN|IBM Z[^,]*), )+")
_MEASURED = frozenset({"avg_ts", "stddev_ts", "avg_ns", "stddev_ns", "samples_ns", "samples_ts", "test_time"})
_DESCRIBING = frozenset(
    {"build_commit", "build_number", "cpu_info", "gpu_info", "backends", "rpc", "test", "n_prompt", "n_gen", "n_depth"}
    | {"model_filename", "model_type", "model_size", "model_n_params", *_BACKEND_FLAGS}
)


class Number(str):
    """A number in JSON, as it was written. Any other text there was quoted, and `"25.10"` is no number."""


def is_result(keys: Collection[str]) -> bool:
    """Return whether these are llama-bench's own fields, and not those of somebody's summary of them."""
    return "avg_ts" in keys and ("model_type" in keys or "model_filename" in keys)


def make_row(
    fields: Mapping[str, str], line: int, form: str, *, repetitions: int | None = None, decimal_comma: bool = False
) -> Row:
    if "n_depth" not in fields and (alias := next(filter(is_depth_name, fields), None)):
        fields = {"n_depth" if key == alias else key: text for key, text in fields.items()}
    tps, stddev = parse_rate(fields["avg_ts"], fields.get("stddev_ts"), decimal_comma=decimal_comma)
    printed, added = _sort_keys(tuple(fields))
    facts = _facts(printed, tuple(map(fields.__getitem__, printed)), form)
    if added:
        facts = facts._replace(added=added_fields({key: fields[key] for key in added}, is_json=form.startswith("json")))
    return Row(line, facts, tps, stddev, repetitions, utc_time(fields.get("test_time", "")))


def added_fields(fields: Mapping[str, str], *, is_json: bool) -> Added:
    return tuple((key, text.strip(), is_json and not isinstance(text, Number)) for key, text in fields.items())


@lru_cache(maxsize=256)
def _sort_keys(keys: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the keys that say what was run, and those that somebody added."""
    added = split_fields({key: "" for key in keys if key not in _MEASURED | _DESCRIBING})[1]
    for key in ("n_prompt", "n_gen", "n_depth"):
        if key not in keys and (near := _misspelling(key, keys)):
            added.pop(near, None)
    return tuple(key for key in keys if key not in _MEASURED and key not in added), tuple(added)


def utc_time(text: str) -> str | None:
    """Return the time as llama-bench spells it, or None for a spelling that a spreadsheet made ambiguous."""
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-"))
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


@lru_cache(maxsize=4096)
def _facts(keys: tuple[str, ...], values: tuple[str, ...], form: str) -> Facts:
    fields = {key: value.strip() for key, value in zip(keys, values, strict=True)}
    if not fields.get("model_type") and not fields.get("model_filename"):
        raise UnreadableError("the record names no model")
    size, params, gpus = _count(fields, "model_size"), _count(fields, "model_n_params"), fields.get("gpu_info")
    # Older builds left gpu_info empty for Vulkan and Metal, so only newer ones can say "no device" with it.
    knows_devices = gpus or (gpus is not None and "backends" in fields)
    return Facts(
        format=form,
        test=_test(fields),
        model_type=fields.get("model_type") or None,
        params_b=billions(params) if params else None,
        size_gib=gib(size) if size else None,
        backends=fields.get("backends") or _flagged_backend(fields),
        settings=split_fields({key: value for key, value in fields.items() if key not in _DESCRIBING})[0],
        model_file=fields.get("model_filename") or None,
        devices=devices_from_names(gpus or "", old_style="backends" not in fields) if knows_devices else None,
        cpu=_ACCELERATORS.sub("", fields.get("cpu_info", "")) or None,
        build=Build(fields.get("build_commit") or None, _count(fields, "build_number")),
    )


def _test(fields: Mapping[str, str]) -> Test:
    # Only ik_llama.cpp's `test` field tells tg128@pp512 from pp512+tg128.
    named = parse_test(fields.get("test", ""))
    if named and named.depth:
        return named
    counts = {key: _count(fields, key) for key in ("n_prompt", "n_gen", "n_depth")}
    for key, count in counts.items():
        if key in fields and count is None:
            raise UnreadableError(f"{key} is empty, so the test is unknown")
        if key not in fields and (near := _misspelling(key, tuple(fields))) and fields[near] not in ("", "0"):
            raise UnreadableError(f"it has {near!r} in place of {key}, so the test is unknown")
    test = Test(*(count or 0 for count in counts.values()))
    if test.n_prompt or test.n_gen:
        return test
    if named is None:
        raise UnreadableError("neither n_prompt nor n_gen says which test this is")
    return named._replace(depth=test.depth)


@lru_cache(maxsize=64)
def _misspelling(key: str, keys: tuple[str, ...]) -> str | None:
    """An absent count is read as 0, which would put a result in the wrong cell if its field was only renamed."""
    return next(iter(get_close_matches(key, keys, n=1, cutoff=0.8)), None)


def _count(fields: Mapping[str, str], key: str) -> int | None:
    return parse_count(fields[key], key) if fields.get(key) else None


def _flagged_backend(fields: Mapping[str, str]) -> str | None:
    if not fields.keys() & _BACKEND_FLAGS.keys():
        return None
    name = next((name for flag, name in _BACKEND_FLAGS.items() if fields.get(flag, "").lower() in ("1", "true")), "CPU")
    is_amd = re.search("AMD|Radeon|Instinct", fields.get("gpu_info", ""))
    return "ROCm" if name == "CUDA" and is_amd else name  # ROCm builds set the cuda flag
