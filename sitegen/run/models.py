"""Which model files to run, and what each is called."""

import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sitegen.errors import UsageError
from sitegen.ingest.naming.model_names import name_from_path
from sitegen.ingest.stored.job_task import path_digest
from sitegen.run.fingerprints import Fingerprint, fingerprint
from sitegen.sources.discover import printable

_SHARD = re.compile(r"-\d{5}(?=-of-(\d{5})\.gguf$)", re.IGNORECASE)
_IMATRIX = re.compile(r"(?:^|[._])imatrix(?:[._][^-]*)?\.gguf$", re.IGNORECASE)
# Projectors, bare vocabularies, and the drafts that speed up another model. `Heron-MTP-Q4_0` is a whole model.
_COMPANION_NAME = re.compile(r"mmproj|^(?:ggml-vocab|mtp|dflash|eagle3|dspark)-", re.IGNORECASE)
_COMPANION_HEADER = re.compile(
    rb"general\.(?:type|architecture)\x08\0{3}.\0{7}(?:adapter|imatrix|mmproj|clip|controlvector|dflash|eagle3|dspark)",
    re.DOTALL,
)
_MODEL_SIZE = re.compile(r"(?<![a-z\d])\d{1,4}[bm](?![a-z\d])", re.IGNORECASE)
_NO_TENSORS = re.compile(rb"GGUF.\0{3}\0{8}")


def find_models(patterns: Sequence[str], base: Path, warn: Callable[[str], None]) -> list[Path]:
    """Return absolute paths, so that none looks like an option. A split model is its first shard."""
    found: dict[str, Path] = {}
    unmatched = []
    for pattern in patterns:
        models = [_first_shard(path) for path in _expand(pattern, base) if _is_model(path)]
        if not models and not (base / os.path.expanduser(pattern)).is_file():
            unmatched.append(pattern)
        for model in models:
            found.setdefault(os.path.realpath(model), model)
    if not found:
        raise UsageError(
            f"no model matches {', '.join(patterns[:3])}. A model is a GGUF file that can run by itself. "
            "Give files, folders, or patterns such as '~/models/**/*.gguf'."
        )
    for pattern in unmatched:
        warn(f"no model matches {pattern}.")
    for model in found.values():
        if "," in str(model) or printable(str(model)) != str(model):
            flaw = "llama-bench splits a path at each comma" if "," in str(model) else "its path is not valid UTF-8"
            raise UsageError(f"{printable(str(model))}: {flaw}. Rename it, or name a link to it that has a plain path.")
    return list(found.values())


def name_models(models: Sequence[Path], earlier: Mapping[str, str]) -> dict[Path, str]:
    """Return a name for each file that no other file has.

    `earlier` has the digest of the path that last had each name. Such a file keeps its name.
    """
    by_digest = {digest: name for name, digest in earlier.items()}
    names = {path: name for path in models if (name := by_digest.get(path_digest(str(path))))}
    for make_name in (_plain_name, _name_with_folder, _name_with_digest):
        tried = {path: make_name(path) for path in models if path not in names}
        counts = Counter([*tried.values(), *names.values()])
        names |= {path: name for path, name in tried.items() if name and counts[name] == 1}
    return {path: names[path] for path in models}


def content_of(model: Path) -> Fingerprint:
    return fingerprint(_shards(model), is_sampled=True)


def _plain_name(path: Path) -> str | None:
    return name_from_path(path.name)


def _name_with_folder(path: Path) -> str | None:
    """Add the file's folder if that is named for a model, as `Heron-7B` is. Any other may name a person or a client."""
    return f"{_plain_name(path) or path.stem} ({path.parent.name})" if _MODEL_SIZE.search(path.parent.name) else None


def _name_with_digest(path: Path) -> str:
    return f"{_plain_name(path) or path.stem} ({path_digest(str(path))})"


def _expand(pattern: str, base: Path) -> list[Path]:
    text = os.path.expanduser(pattern)
    if not (base / text).exists() and not glob.has_magic(text):
        raise UsageError(f"{base / text}: no such file or folder. A MODEL is a GGUF file, a folder or a pattern.")
    matches = [text] if (base / text).exists() else glob.glob(text, root_dir=base, recursive=True)
    paths = []
    for path in sorted(Path(os.path.abspath(base / match)) for match in matches):
        if path.is_dir():
            paths += sorted(path / name for name in glob.glob("**/*.[gG][gG][uU][fF]", root_dir=path, recursive=True))
        else:
            paths.append(path)
    return paths


def _is_model(path: Path) -> bool:
    # Model stores name a file by its hash, and an unfinished download has another ending.
    if path.suffix.lower() not in (".gguf", "") or _COMPANION_NAME.search(path.name) or not path.is_file():
        return False
    header = _header(path)
    if _COMPANION_HEADER.search(header):
        return False
    if _NO_TENSORS.match(header):
        return _SHARD.search(path.name) is not None  # a first shard may hold only the metadata
    if _IMATRIX.search(path.name):  # or a model that was quantized with one
        return b"general.architecture" in header
    return bool(path.suffix) or header.startswith(b"GGUF")


def _header(path: Path) -> bytes:
    """Return the start of a file. One that cannot be read has none, and its job will say why."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(4096)
    return b""


def _first_shard(path: Path) -> Path:
    first = _shards(path)[0]
    return first if first.is_file() else path


def _shards(path: Path) -> list[Path]:
    match = _SHARD.search(path.name)
    count = int(match[1]) if match else 0
    return [path.with_name(_SHARD.sub(f"-{number:05}", path.name)) for number in range(1, count + 1)] or [path]
