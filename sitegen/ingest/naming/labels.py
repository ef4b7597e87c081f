"""Names that come from outside a log: the configuration, the path pattern and the `model__backend__tag` form."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from sitegen.identity.files import base_name, file_stem
from sitegen.ingest.formats.row import make_settings
from sitegen.records import BADGES, Job, Rules, Settings

PATTERN_FIELDS = ("model", "backend", "machine", "campaign", "experiment", "variant")

_MODEL_SUFFIXES = re.compile(r"(?:-\d{5}-of-\d{5}|\.gguf|[-_.]GGUF){1,4}$", re.IGNORECASE)
_SETTING_TAG = re.compile(r"(fa|ub|longctx)([0-9]{1,9})")
_GPU_COUNTS = {"single": 1, "dual": 2, "triple": 3, "quad": 4}
_TAG_SETTINGS = {"fa": "flash_attn", "ub": "n_ubatch"}


class Naming(NamedTuple):
    """How the configuration names the files of one source."""

    source: str
    labels: Mapping[str, str] = {}  # for all its runs
    pattern: str | None = None
    rules: Rules = Rules()
    folder: str = ""  # such as `cuda/`, where only that part of the source is read; the pattern covers it too


class Tags(NamedTuple):
    extending: tuple[str, ...] = ()
    badges: tuple[str, ...] = ()
    depth: int | None = None
    settings: Settings = ()
    gpus: int | None = None


_NO_TAGS = Tags()


class Labels(NamedTuple):
    model: str | None = None
    backend: str | None = None
    tags: Tags = _NO_TAGS
    misses_pattern: bool = False
    machine: str | None = None
    campaign: str | None = None
    experiment: str | None = None
    variant: str | None = None
    job: Job | None = None
    names_run: bool = False  # the path states what was run, so the file is meant to be a log


@lru_cache(maxsize=4096)
def clean_model_name(name: str) -> str:
    return _MODEL_SUFFIXES.sub("", name) or name


def label_file(path: str, naming: Naming) -> Labels:
    parts = base_name(file_stem(path)).split("__")
    model, backend, tags = None, None, _NO_TAGS
    if len(parts) > 1 and all(parts):
        tags = _read_tags(tuple(parts[2:]))
        model, backend = clean_model_name(parts[0]), "-".join((parts[1], *tags.extending))
    if not (naming.pattern or naming.labels):
        return Labels(model, backend, tags, names_run=bool(model))
    match = compile_pattern(naming.pattern).fullmatch(naming.folder + path) if naming.pattern else None
    found = {
        key: clean_model_name(text) if key == "model" else text
        for key, text in (match.groupdict() if match else {}).items()
    }
    stated: dict[str, Any] = {**found, **naming.labels}
    tags = tags._replace(extending=()) if "backend" in stated else tags
    names_run = bool(model) or "model" in found or ("backend" in found and "model" in stated)
    return Labels(model, backend, tags, bool(naming.pattern) and not match, names_run=names_run)._replace(**stated)


@lru_cache(maxsize=1024)
def _read_tags(words: tuple[str, ...]) -> Tags:
    numbered = {match[1]: match[2] for word in words if (match := _SETTING_TAG.fullmatch(word))}
    silent = [word for word in words if word == "single" or word.startswith("curve-") or _SETTING_TAG.fullmatch(word)]
    return Tags(
        extending=tuple(word for word in words if word not in silent and word not in BADGES),
        badges=tuple(badge for badge in BADGES if badge in words),
        depth=int(numbered["longctx"]) if "longctx" in numbered else None,
        settings=make_settings({name: numbered[tag] for tag, name in _TAG_SETTINGS.items() if tag in numbered}),
        gpus=next((_GPU_COUNTS[word] for word in words if word in _GPU_COUNTS), None),
    )


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Compile `{backend}/*/{model}.log`. Raises ValueError for a field that is unknown or repeated."""
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    seen: list[str] = []
    parts = []
    for piece in re.split(r"(\{[^{}]*\}|\*\*/?|\*|\?)", pattern):
        if piece.startswith("{") and piece.endswith("}"):
            if piece[1:-1] not in PATTERN_FIELDS or piece in seen:
                allowed = ", ".join(f"{{{name}}}" for name in PATTERN_FIELDS)
                raise ValueError(f"{piece} is unknown or repeated; allowed, once each: {allowed}")
            seen.append(piece)
            parts.append(f"(?P<{piece[1:-1]}>[^/]+?)")
        else:
            parts.append(wildcards.get(piece) or re.escape(piece))
    return re.compile("".join(parts))
