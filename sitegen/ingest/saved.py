"""Datasets that were exported before: our own `results.json`, and that of the Toolboxes benchmark pages."""

import gzip
import io
import json
import math
import re
import zlib
from typing import Any

from sitegen.ingest.formats.row import UnreadableError, make_settings, parse_test
from sitegen.ingest.naming.labels import Naming
from sitegen.ingest.text.decode import decode_document
from sitegen.ingest.text.redact import redact
from sitegen.records import (
    FAILURE_KINDS,
    SCHEMA_VERSION,
    Backend,
    Build,
    Device,
    Failure,
    Findings,
    Model,
    Origin,
    Result,
    Setup,
    Skipped,
    Source,
    Test,
)

MAX_DATASET_BYTES = 2**30

_SIGNS = re.compile(r'\s*\{\s*"(?:schema"\s*:\s*\d|meta"\s*:\s*\{|(?:sources|results|failures|skipped|runs)"\s*:\s*\[)')
_ORIGINAL_KINDS = {"load": "load", "hang": "hang"}
_NUMBER = (int, float)


def may_be_dataset(head: bytes) -> bool:
    if head.startswith(b"\x1f\x8b"):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, 4096)
        except zlib.error:
            return False
    return _SIGNS.match(decode_document(head)) is not None


def is_dataset_text(text: str) -> bool:
    """A quick look, for folder scans, which name such files but do not read them."""
    return bool(_SIGNS.match(text)) and ('"tps_mean"' in text or ('"schema"' in text and '"skipped"' in text))


def read_dataset(data: bytes, file: str, naming: Naming) -> Findings | None:
    """Return None for JSON of another kind, which may still wrap llama-bench's records."""
    if data.startswith(b"\x1f\x8b"):
        try:
            with gzip.open(io.BytesIO(data)) as stream:
                data = stream.read(MAX_DATASET_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise UnreadableError("the gzip file is damaged. Download or export it again.") from None
    if len(data) > MAX_DATASET_BYTES:
        raise UnreadableError(f"larger than the limit of {MAX_DATASET_BYTES >> 30} GiB for a dataset.")
    text = decode_document(data)
    if not is_dataset_text(text) and not re.match(r'\s*\{\s*"schema"\s*:\s*\d+,\s*"sources"', text):
        return None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the dataset is not valid JSON ({error}). Export it again.") from None
    findings = Findings()
    if "schema" in document and document["schema"] != SCHEMA_VERSION:
        raise UnreadableError(f"the dataset has schema {document['schema']!r}, not {SCHEMA_VERSION}. Upgrade sitegen.")
    readers = _OWN_READERS if "schema" in document else {"runs": _read_original}
    for key, read in readers.items():
        records = document.get(key)
        if not isinstance(records, list):
            raise UnreadableError(f"the dataset has no list of {key}. Export it again.")
        for index, record in enumerate(records):
            try:
                read(record, naming, findings)
            except (TypeError, ValueError, AttributeError, OverflowError) as error:
                reason = f"entry {index + 1} of {key} is damaged ({error}); skipped. Export the dataset again."
                findings.lose(Skipped(naming.source, file, None, reason))
    return findings


def _get(record: dict[str, Any], key: str, kind: type | tuple[type, ...], *, required: bool = False) -> Any:
    value = record.get(key)
    if value is None and not required:
        return None
    is_kind = isinstance(value, kind) and (kind is bool or not isinstance(value, bool))
    if not is_kind or (isinstance(value, _NUMBER) and not 0 <= value < 2**53):
        raise ValueError(f"{key} is {value!r}")
    if isinstance(value, str):
        value.encode()  # lone surrogates cannot be written again
    return value


def _texts(record: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(_get({key: item}, key, str, required=True) for item in _get(record, key, list) or ())


def _test(label: object, depth: int = 0) -> Test:
    test = parse_test(label) if isinstance(label, str) else None
    if test is None:
        raise ValueError(f"test is {label!r}")
    return test._replace(depth=test.depth or depth)


def _shared(record: dict[str, Any], naming: Naming) -> tuple[Origin, int | None, Model, Backend, Setup]:
    """The fields that results and failures have in common. Labels and renames of the configuration apply."""
    line, names = _get(record, "line", int), _texts(record, "devices")
    details = _get(record, "device_details", list) or [{}] * len(names)
    settings = _get(record, "settings", dict) or {}
    if not all(isinstance(value, str | int) or math.isfinite(value) for value in settings.values()):
        raise ValueError("a setting is not finite")
    "".join(f"{key}{value}" for key, value in settings.items()).encode()  # as in _get
    origin = Origin(
        _get(record, "source", str, required=True),
        _get(record, "file", str, required=True),
        _get(record, "run_line", int) or 1,
        naming.machine or _get(record, "machine", str),
        naming.campaign or _get(record, "campaign", str),
    )
    model, backend = naming.model or _get(record, "model", str), naming.backend or _get(record, "backend", str)
    kinds = {"arch": str, "driver": str, "memory_mib": int, "integrated": bool}
    return (
        origin,
        line,
        Model(
            naming.model_renames.get(model, model),
            _get(record, "quant", str),
            _texts(record, "badges"),
            _get(record, "model_type", str),
            _get(record, "params_b", _NUMBER),
            _get(record, "size_gib", _NUMBER),
        ),
        Backend(naming.backend_renames.get(backend, backend), _texts(record, "tags")),
        Setup(
            tuple(sorted(settings.items())),
            tuple(
                Device(name, *(_get(detail, key, kind) for key, kind in kinds.items()))
                for name, detail in zip(names, details, strict=True)
            ),
            _get(record, "cpu", str),
            Build(_get(record, "build_commit", str), _get(record, "build_number", int)),
            _texts(record, "warnings"),
        ),
    )


def _read_source(record: dict[str, Any], naming: Naming, findings: Findings) -> None:
    labels = naming.machine or _get(record, "machine", str), naming.campaign or _get(record, "campaign", str)
    findings.sources.append(Source(_get(record, "name", str, required=True), *labels))


def _read_result(record: dict[str, Any], naming: Naming, findings: Findings) -> None:
    _get(record, "model", str, required=True)
    findings.results.append(
        Result(
            *_shared(record, naming),
            _test(record.get("test"), _get(record, "depth", int, required=True)),
            float(_get(record, "tps", _NUMBER, required=True)),
            _get(record, "stddev", _NUMBER),
            _get(record, "repetitions", int),
            _get(record, "time", str),
            _get(record, "format", str),
        )
    )


def _read_failure(record: dict[str, Any], naming: Naming, findings: Findings) -> None:
    if record.get("kind") not in FAILURE_KINDS:
        raise ValueError(f"kind is {record.get('kind')!r}")
    planned = tuple(map(_test, _texts(record, "planned_tests"))) or None
    kind, message, hint = (_get(record, key, str) or "" for key in ("kind", "message", "hint"))
    findings.failures.append(
        Failure(*_shared(record, naming), _get(record, "depth", int), kind, message, hint, planned)
    )


def _read_skipped(record: dict[str, Any], _: Naming, findings: Findings) -> None:
    source, file, reason = (_get(record, key, str, required=True) for key in ("source", "file", "reason"))
    findings.skipped.append(Skipped(source, file, _get(record, "line", int), reason))


def _read_original(run: dict[str, Any], naming: Naming, findings: Findings) -> None:
    """Translate one entry of the Toolboxes format into one of ours."""
    build, fa = _get(run, "build", dict) or {}, run.get("fa")
    printed = {"ngl": run.get("ngl"), "mmap": run.get("mmap"), "fa": fa}
    record = {
        "source": naming.source,
        "file": redact(_get(run, "log", str) or "results.json"),
        "model": run.get("model_clean") or run.get("model"),
        "backend": run.get("env"),
        "badges": ["dual"] * (run.get("gpu_config") == "dual") + ["rpc"] * bool(run.get("rpc")),
        "depth": run.get("context_tokens") or 0,
        "build_commit": build.get("hash"),
        "build_number": None if build.get("number") is None else int(build["number"]),
        "settings": dict(make_settings({key: str(value) for key, value in printed.items() if value is not None})),
        "size_gib": run.get("file_size_gib"),
        "tps": run.get("tps_mean"),
        "stddev": run.get("tps_std"),
    } | {key: run.get(key) for key in ("quant", "params_b", "test")}
    if record["tps"] is not None:
        _read_result(record, naming, findings)
        return
    cause = _get(run, "error_type", str)
    failure = {
        "kind": _ORIGINAL_KINDS.get(cause, "crash") if run.get("error") else "incomplete",
        "message": f"recorded as a {cause} error" if cause else "recorded with no result",
        "hint": "The imported dataset does not keep the error text. Build from the logs to see the cause.",
    }
    _read_failure(record | failure, naming, findings)


_OWN_READERS = {"sources": _read_source, "results": _read_result, "failures": _read_failure, "skipped": _read_skipped}
