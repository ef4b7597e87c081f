"""Datasets that were exported before: our own `results.json`, and that of the Toolboxes benchmark pages."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import IO, Any

from pydantic import ValidationError

from sitegen.ingest.formats.row import UnreadableError, make_settings
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.stored.entries import DeviceEntry, FailureEntry, RecordEntry, ResultEntry, SkippedEntry, SourceEntry
from sitegen.ingest.text.decode import decode, decode_document
from sitegen.ingest.text.redact import redact
from sitegen.records import (
    BADGES,
    SCHEMA_VERSION,
    Backend,
    Build,
    Device,
    Failure,
    Findings,
    Measurements,
    Model,
    Origin,
    Result,
    Setup,
    Skipped,
    Source,
)

MAX_DATASET_BYTES = 2**30

_SIGNS = re.compile(r'\s*\{\s*"(?:schema"\s*:\s*\d|meta"\s*:\s*\{|(?:sources|results|failures|skipped|runs)"\s*:\s*\[)')


def read_most(stream: IO[bytes] | gzip.GzipFile, limit: int) -> bytes:
    """A little over `limit` at most. One read of that size would ask for all of the memory at once."""
    return b"".join(islice(iter(partial(stream.read, 2**20), b""), (limit >> 20) + 1))


def may_be_dataset(head: bytes) -> bool:
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, 4096)
        except zlib.error:
            return False
    return _SIGNS.match(decode(head)) is not None


def is_dataset_text(text: str) -> bool:
    """A quick look, for folder scans, which name such files but do not read them."""
    return bool(_SIGNS.match(text)) and ('"tps_mean"' in text or ('"schema"' in text and '"skipped"' in text))


def read_dataset(data: bytes, file: str, naming: Naming) -> Findings | None:
    """Return None for JSON of another kind, which may still wrap llama-bench's records."""
    if data.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(io.BytesIO(data)) as stream:
                data = read_most(stream, MAX_DATASET_BYTES)
        except (OSError, EOFError, zlib.error):
            raise UnreadableError("the gzip file is damaged. Download or export it again.") from None
    if len(data) > MAX_DATASET_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_DATASET_BYTES >> 30} GiB for a dataset.")
    text = decode_document(data, file)
    if not is_dataset_text(text) and not re.match(r'\s*\{\s*"schema"\s*:\s*\d+,\s*"sources"', text):
        return None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the dataset is not valid JSON ({error}). Export it again.") from None
    if "schema" in document and document["schema"] != SCHEMA_VERSION:
        raise UnreadableError(f"the dataset has schema {document['schema']!r}, not {SCHEMA_VERSION}. Upgrade sitegen.")
    findings = []
    for key, read in (_OWN_READERS if "schema" in document else {"runs": _read_original}).items():
        if not isinstance(document.get(key), list):
            raise UnreadableError(f"the dataset has no list of {key}. Export it again.")
        for index, entry in enumerate(document.pop(key)):
            try:
                findings.append(read(entry, naming))
            except (TypeError, ValueError, AttributeError, OverflowError) as error:
                reason = f"entry {index + 1} of {key} is damaged ({_cause(error)}); skipped. Export the dataset again."
                findings.append(Findings.lost(Skipped(naming.source, file, None, reason)))
    return Findings.join(findings)


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    value = "missing" if first["type"] == "missing" else ascii(first["input"])[:60]
    return f"{first['loc'][0] if first['loc'] else 'it'} is {value}"


def _shared(entry: RecordEntry, naming: Naming) -> tuple[Origin, int | None, Model, Backend, Setup]:
    """The fields that results and failures have in common. Labels of the configuration apply."""
    entry = entry.model_copy(update=naming.labels) if naming.labels else entry
    names = entry.devices or []
    details = entry.device_details or [DeviceEntry()] * len(names)
    settings = tuple(sorted((entry.settings or {}).items()))
    is_table = getattr(entry, "format", None) == "markdown" and not any(
        key.startswith("column_") for key, _ in settings
    )
    return (
        Origin(
            *(entry.source, entry.file, entry.run_line or 1, entry.machine, entry.campaign, entry.experiment),
            gpus=label_file(entry.file, Naming(entry.source)).tags.gpus,
        ),
        entry.line,
        Model(
            entry.model, entry.quant, tuple(entry.badges or ()), entry.model_type, entry.params_b, entry.size_gib, True
        ),
        Backend(entry.backend, tuple(entry.tags or ()), True, entry.variant),
        Setup(
            settings,
            tuple(Device(name, **vars(detail)) for name, detail in zip(names, details, strict=True)),
            entry.cpu,
            Build(entry.build_commit, entry.build_number),
            tuple(entry.warnings or ()),
            () if is_table else None,
        ),
    )


def _extras(entry: RecordEntry, naming: Naming) -> tuple[tuple[str, ...], Measurements]:
    inferred = tuple(field for field in entry.inferred or () if field not in naming.labels)
    return inferred, tuple((entry.measurements or {}).items())


def _read_source(fields: object, naming: Naming) -> Findings:
    entry = SourceEntry.model_validate(fields).model_copy(update=naming.labels)
    return Findings(
        sources=[Source(entry.name, entry.machine, entry.campaign, naming.rules._replace(stored_in=naming.source))]
    )


def _read_result(fields: object, naming: Naming) -> Findings:
    entry = ResultEntry.model_validate(fields)
    test = entry.test._replace(depth=entry.test.depth or entry.depth)
    measured = float(entry.tps), entry.stddev, entry.repetitions, entry.time, entry.format
    return Findings(results=[Result(*_shared(entry, naming), test, *measured, *_extras(entry, naming))])


def _read_failure(fields: object, naming: Naming) -> Findings:
    entry = FailureEntry.model_validate(fields)
    cause = entry.kind, entry.message or "", entry.hint or "", tuple(entry.planned_tests or ()) or None
    return Findings(failures=[Failure(*_shared(entry, naming), entry.depth, *cause, *_extras(entry, naming))])


def _read_skipped(fields: object, _: Naming) -> Findings:
    skipped = Skipped(**vars(SkippedEntry.model_validate(fields)))
    return Findings.lost(skipped) if skipped.lost else Findings(skipped=[skipped])


def _read_original(run: dict[str, Any], naming: Naming) -> Findings:
    """Translate one entry of the Toolboxes format into one of ours."""
    build, cause = run.get("build") or {}, run.get("error_type")
    printed = {key: str(run[key]) for key in ("ngl", "mmap", "fa") if run.get(key) is not None}
    fields = {
        "source": naming.source,
        "file": redact(run.get("log") or "results.json"),
        "model": run.get("model_clean") or run.get("model"),
        "backend": run.get("env"),
        "badges": [badge for badge in BADGES if badge == run.get("gpu_config") or run.get(badge)],
        "depth": run.get("context_tokens") or 0,
        "build_commit": build.get("hash"),
        "build_number": None if build.get("number") is None else int(build["number"]),
        "settings": dict(make_settings(printed)),
        "size_gib": run.get("file_size_gib"),
        "tps": run.get("tps_mean"),
        "stddev": run.get("tps_std"),
        "kind": (cause if cause in ("load", "hang") else "crash") if run.get("error") else "incomplete",
        "message": f"recorded as a {cause} error" if cause else "recorded with no result",
        "hint": "The imported dataset does not keep the error text. Build from the logs to see the cause.",
    } | {key: run.get(key) for key in ("quant", "params_b", "test")}
    return (_read_failure if fields["tps"] is None else _read_result)(fields, naming)


_OWN_READERS: dict[str, Callable[[Any, Naming], Findings]] = {
    "sources": _read_source,
    "results": _read_result,
    "failures": _read_failure,
    "skipped": _read_skipped,
}
