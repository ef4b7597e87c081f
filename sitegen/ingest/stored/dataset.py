"""Datasets that were exported before: our own `results.json`, and that of the Toolboxes benchmark pages."""

import gzip
import json
import re
import zlib
from collections.abc import Callable
from typing import IO, Any

from pydantic import ValidationError

from sitegen.ingest.formats.row import UnreadableError, make_settings
from sitegen.ingest.naming.labels import Naming, label_file
from sitegen.ingest.stored.entries import DeviceEntry, FailureEntry, RecordEntry, ResultEntry, SkippedEntry, SourceEntry
from sitegen.ingest.text.decode import decode, decode_document
from sitegen.records import (
    BADGES,
    LLAMA_BENCH,
    NO_DEVICE,
    SCHEMA_VERSION,
    UNRECORDED,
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
)

MAX_DATASET_BYTES = 2**30

_GZIP_MAGIC = b"\x1f\x8b"
_RUN_CAMPAIGN = re.compile(r"\d{4}-\d\d-\d\d|.* #\d+")
_JOB_FILE = re.compile(r"\.d\d+(?:\.campaign\d+)?(?:\.try\d+)?\.(?:jsonl?|stderr\.log|run\.json)$")
_SIGNS = re.compile(r'\s*\{\s*"(?:schema"\s*:\s*\d|meta"\s*:\s*\{|(?:sources|results|failures|skipped|runs)"\s*:\s*\[)')


def may_be_dataset(head: bytes) -> bool:
    if head.startswith(_GZIP_MAGIC):
        try:
            head = zlib.decompressobj(wbits=31).decompress(head, 4096)
        except zlib.error:
            return False
    return _SIGNS.match(decode(head)) is not None


def is_dataset_text(text: str) -> bool:
    """Tell a dataset without parsing it, since a folder scan names such files but does not read them."""
    return bool(_SIGNS.match(text)) and ('"tps_mean"' in text or ('"schema"' in text and '"skipped"' in text))


def read_dataset(stream: IO[bytes], file: str, naming: Naming) -> Findings | None:
    """Return the dataset's records, or None for JSON of another kind, which may still wrap llama-bench's records."""
    text = decode_document(_unpacked(stream), file)
    if not is_dataset_text(text) and not re.match(r'\s*\{\s*"schema"\s*:\s*\d+,\s*"sources"', text):
        return None
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"the dataset is not valid JSON ({error}). Export it again.") from None
    if "schema" in document and document["schema"] != SCHEMA_VERSION:
        raise UnreadableError(f"the dataset has schema {document['schema']!r}, not {SCHEMA_VERSION}. Upgrade sitegen.")
    readers = _SITEGEN_READERS if "schema" in document else _TOOLBOXES_READERS
    findings = []
    for key, read in readers.items():
        if not isinstance(document.get(key), list):
            raise UnreadableError(f"the dataset has no list of {key}. Export it again.")
        for index, entry in enumerate(document.pop(key)):
            try:
                findings.append(read(entry, naming))
            except (TypeError, ValueError, AttributeError, OverflowError) as error:
                reason = f"entry {index + 1} of {key} is damaged ({_cause(error)}); skipped. Export the dataset again."
                findings.append(Findings.lost(Skipped(naming.source, file, None, reason)))
    return Findings.join(findings)


def _unpacked(stream: IO[bytes]) -> bytes:
    """Return the whole content. Its size is tried first by seeking, which keeps nothing in memory."""
    stream.seek(0)
    is_packed = stream.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
    stream.seek(0)
    content = gzip.GzipFile(fileobj=stream, mode="rb") if is_packed else stream
    try:
        content.seek(MAX_DATASET_BYTES)
        if content.read(1):
            raise UnreadableError(f"larger than the limit of {MAX_DATASET_BYTES >> 30} GiB for a dataset.")
        content.seek(0)
        return content.read()
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UnreadableError("the gzip file is damaged. Download or export it again.") from None


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    value = "missing" if first["type"] == "missing" else ascii(first["input"])[:60]
    return f"{first['loc'][0] if first['loc'] else 'it'} is {value}"


def _shared_fields(entry: RecordEntry, naming: Naming) -> dict[str, Any]:
    """Return the fields that results and failures have in common. Labels of the configuration apply."""
    if naming.labels:
        entry = entry.model_copy(update=naming.labels)
    return {
        "origin": Origin(
            source=entry.source,
            file=entry.file,
            run_line=entry.run_line or 1,
            machine=entry.machine,
            campaign=entry.campaign,
            experiment=entry.experiment,
            gpus=label_file(entry.file, Naming(entry.source)).tags.gpus,
            tool=entry.tool,
            is_hardware_unknown=(entry.machine or "").startswith(UNRECORDED),
            is_run_campaign=_is_run_campaign(entry) and "campaign" not in naming.labels,
        ),
        "line": entry.line,
        "model": Model(
            name=entry.model,
            quant=entry.quant,
            badges=tuple(entry.badges or ()),
            type=entry.model_type,
            params_b=entry.params_b,
            size_gib=entry.size_gib,
            trained_context=entry.trained_context,
            is_given=True,
        ),
        "backend": Backend(entry.backend, tuple(entry.tags or ()), is_given=True, variant=entry.variant),
        "setup": _setup(entry),
        "inferred": tuple(field for field in entry.inferred or () if field not in naming.labels),
        "measurements": tuple((entry.measurements or {}).items()),
    }


def _is_run_campaign(entry: RecordEntry) -> bool:
    """`sitegen run` names a campaign for its first day, or numbers the owner's name for the one before it."""
    is_stated = "campaign" not in (entry.inferred or ())
    return is_stated and bool(_RUN_CAMPAIGN.fullmatch(entry.campaign or "") and _JOB_FILE.search(entry.file))


def _setup(entry: RecordEntry) -> Setup:
    names = entry.devices or []
    details = entry.device_details or [DeviceEntry()] * len(names)
    settings = entry.settings or {}
    is_table = isinstance(entry, ResultEntry) and entry.format == "markdown" and entry.tool == LLAMA_BENCH
    has_header = not any(key.startswith("column_") for key in settings)
    return Setup(
        settings=tuple(sorted(settings.items())),
        devices=tuple(Device(name, **vars(detail)) for name, detail in zip(names, details, strict=True)),
        cpu=entry.cpu,
        build=Build(entry.build_commit, entry.build_number),
        warnings=tuple(entry.warnings or ()),
        unread_columns=() if is_table and has_header else None,
        found_no_gpu=any(NO_DEVICE in warning for warning in entry.warnings or ()),
    )


def _read_source(fields: object, naming: Naming) -> Findings:
    entry = SourceEntry.model_validate(fields).model_copy(update=naming.labels)
    return Findings(
        sources=[Source(entry.name, entry.machine, entry.campaign, naming.rules._replace(stored_in=naming.source))]
    )


def _read_result(fields: object, naming: Naming) -> Findings:
    entry = ResultEntry.model_validate(fields)
    result = Result(
        test=entry.test._replace(depth=entry.test.depth or entry.depth, concurrency=entry.concurrency),
        tps=float(entry.tps),
        stddev=entry.stddev,
        repetitions=entry.repetitions,
        time=entry.time,
        format=entry.format,
        tool_label=entry.tool_label,
        **_shared_fields(entry, naming),
    )
    return Findings(results=[result])


def _read_failure(fields: object, naming: Naming) -> Findings:
    entry = FailureEntry.model_validate(fields)
    failure = Failure(
        depth=entry.depth,
        kind=entry.kind,
        message=entry.message or "",
        hint=entry.hint or "",
        planned=tuple(test._replace(concurrency=entry.concurrency) for test in entry.planned_tests or ()) or None,
        concurrency=entry.concurrency,
        **_shared_fields(entry, naming),
    )
    return Findings(failures=[failure])


def _read_skipped(fields: object, _: Naming) -> Findings:
    skipped = Skipped(**vars(SkippedEntry.model_validate(fields)))
    return Findings.lost(skipped) if skipped.lost else Findings(skipped=[skipped])


def _read_toolboxes_run(run: dict[str, Any], naming: Naming) -> Findings:
    """Translate one entry of the Toolboxes format into one of ours."""
    build, cause = run.get("build") or {}, run.get("error_type")
    printed = {key: str(run[key]) for key in ("ngl", "mmap", "fa") if run.get(key) is not None}
    fields = {
        "source": naming.source,
        "file": run.get("log") or "results.json",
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
    return _read_failure(fields, naming) if fields["tps"] is None else _read_result(fields, naming)


_Readers = dict[str, Callable[[Any, Naming], Findings]]  # by the key of the list that each reads
_TOOLBOXES_READERS: _Readers = {"runs": _read_toolboxes_run}
_SITEGEN_READERS: _Readers = {
    "sources": _read_source,
    "results": _read_result,
    "failures": _read_failure,
    "skipped": _read_skipped,
}
