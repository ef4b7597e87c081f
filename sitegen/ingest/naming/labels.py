"""Names that come from outside a log: the configuration, the path pattern and the `model__backend__tag` form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.formats.row import make_settings
from sitegen.records import BADGES, Backend, Model, Settings

PATTERN_FIELDS = ("model", "backend", "machine", "campaign")

_EXTENSIONS = frozenset({"log", "txt", "md", "json", "jsonl", "ndjson", "csv", "tsv", "sql", "out", "err", "output"})
_STREAM = re.compile(r"(?:^|[._-])std(?:err|out)$")
_MODEL_SUFFIXES = re.compile(r"(?:-\d{5}-of-\d{5}|\.gguf|[-_.]GGUF){1,4}$", re.IGNORECASE)
_SETTING_TAG = re.compile(r"(fa|ub|longctx)([0-9]{1,9})")
_TAG_SETTINGS = {"fa": "flash_attn", "ub": "n_ubatch"}


@dataclass(frozen=True)
class Naming:
    """How the configuration names the files of one source."""

    source: str
    machine: str | None = None
    campaign: str | None = None
    model: str | None = None
    backend: str | None = None
    pattern: str | None = None
    model_renames: Mapping[str, str] = field(default_factory=dict)
    backend_renames: Mapping[str, str] = field(default_factory=dict)

    def renamed(self, model: Model, backend: Backend) -> tuple[Model, Backend]:
        if not (self.model_renames or self.backend_renames):
            return model, backend
        if name := self.model_renames.get(model.name or ""):
            model = model._replace(name=name)
        if name := self.backend_renames.get(backend.name or ""):
            backend = backend._replace(name=name, tags=tuple(tag for tag in backend.tags if f"-{tag}" in name))
        return model, backend


class Tags(NamedTuple):
    extending: tuple[str, ...] = ()
    badges: tuple[str, ...] = ()
    depth: int | None = None
    settings: Settings = ()


_NO_TAGS = Tags()


class Labels(NamedTuple):
    model: str | None
    backend: str | None
    tags: Tags
    machine: str | None
    campaign: str | None
    misses_pattern: bool


def file_stem(path: str) -> str:
    """The path without its extensions and without `.stderr`. Files of one stem can be one run."""
    while True:
        stem, dot, extension = path.rpartition(".")
        if not dot or extension.lower() not in _EXTENSIONS:
            break
        path = stem
    if not path.endswith(("stderr", "stdout")):
        return path
    folder, slash, name = path.rpartition("/")
    return folder + slash + _STREAM.sub("", name)


@lru_cache(maxsize=4096)
def clean_model_name(name: str) -> str:
    return _MODEL_SUFFIXES.sub("", name) or name


def label_file(path: str, naming: Naming) -> Labels:
    parts = file_stem(path).rpartition("/")[2].split("__")
    model, backend, tags = None, None, _NO_TAGS
    if len(parts) > 1 and all(parts):
        tags = _read_tags(tuple(parts[2:]))
        model, backend = clean_model_name(parts[0]), "-".join((parts[1], *tags.extending))
    if not (naming.pattern or naming.backend):
        return Labels(naming.model or model, backend, tags, naming.machine, naming.campaign, False)
    match = compile_pattern(naming.pattern).fullmatch(path) if naming.pattern else None
    found = match.groupdict() if match else {}
    fixed_backend = naming.backend or found.get("backend")
    return Labels(
        model=naming.model or (clean_model_name(found["model"]) if "model" in found else model),
        backend=fixed_backend or backend,
        tags=tags._replace(extending=()) if fixed_backend else tags,
        machine=naming.machine or found.get("machine"),
        campaign=naming.campaign or found.get("campaign"),
        misses_pattern=bool(naming.pattern) and not match,
    )


@lru_cache(maxsize=1024)
def _read_tags(words: tuple[str, ...]) -> Tags:
    numbered = {match[1]: match[2] for word in words if (match := _SETTING_TAG.fullmatch(word))}
    silent = [word for word in words if word == "single" or word.startswith("curve-") or _SETTING_TAG.fullmatch(word)]
    return Tags(
        extending=tuple(word for word in words if word not in silent and word not in BADGES),
        badges=tuple(badge for badge in BADGES if badge in words),
        depth=int(numbered["longctx"]) if "longctx" in numbered else None,
        settings=make_settings({name: numbered[tag] for tag, name in _TAG_SETTINGS.items() if tag in numbered}),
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
