"""Hide what is private in the values of records. Values that differ stay different, so no results merge."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sitegen.identity.settings import is_llama_bench_setting
from sitegen.ingest.tools.known import KNOWN_TOOLS
from sitegen.privacy.findings import without_names
from sitegen.privacy.names import local_names, name_hider
from sitegen.privacy.paths import is_rooted
from sitegen.privacy.redact import is_version_name, placeholder_for, redact, redact_name
from sitegen.records import (
    Backend,
    Failure,
    Findings,
    Model,
    Origin,
    Record,
    Result,
    Setup,
    Source,
    distinct,
)

_Record = TypeVar("_Record", Result, Failure)
_Rule = Callable[[str], str]
_Hide = Callable[[Any, _Rule], Any]  # takes a value, and the rule for it
_HOST_NAME = re.compile(r"(?:[\w-]++\.)++[A-Za-z]{2,}")


def redact_stored(findings: Findings, stored: Collection[str]) -> Findings:
    """Return the findings with the files and the free text of the `stored` sources redacted, as a log's are."""

    def with_file_cut(record: _Record) -> _Record:
        origin = record.origin
        if origin.source not in stored or (file := _cut_file(origin.file)) == origin.file:
            return record
        return record._replace(origin=origin._replace(file=file))

    def redacted(failure: Failure) -> Failure:
        if failure.origin.source not in stored:
            return failure
        return with_file_cut(failure._replace(message=redact(failure.message), hint=redact(failure.hint)))

    skipped = [
        entry._replace(file=_cut_file(entry.file), reason=redact(entry.reason)) if entry.source in stored else entry
        for entry in findings.skipped
    ]
    results, failures = list(map(with_file_cut, findings.results)), list(map(redacted, findings.failures))
    return without_names(findings._replace(results=results, failures=failures, skipped=skipped), local_names())


def _cut_file(file: str) -> str:
    """A path inside a source is the owner's choice, and any other says where the source lay."""
    return redact(file) if is_rooted(file) else file


def hide_private(
    records: Sequence[Record], whole: Collection[str], known: Mapping[str, str], sources: Sequence[Source]
) -> tuple[Sequence[Record], dict[str, str]]:
    """Return the records, and what stands for each hidden value. `known` is that of a dataset to compare with.

    Records of the `whole` sources stay as they are, and so do the names that a configuration gives or renames.
    """
    chosen = [record for record in records if record.origin.source not in whole] if whole else records
    own = [record for record in chosen if record.origin.tool not in KNOWN_TOOLS]
    headed = [record for record in chosen if record.origin.heading or record.origin.hardware]
    parts = {
        hider: distinct(own if hider.is_for_own else headed if hider.part == "origin" else chosen, hider.part)
        for hider in _HIDERS
    }
    private, public = _sorted_texts(parts)
    for source in sources:
        for name in (
            source.machine,
            *source.rules.renames.get("machine", ()),
            *source.rules.renames.get("backend", ()),
        ):
            private.pop(name or "", None)
    hidden = _numbered(private, public, known)
    if not private:
        return records, hidden

    def hide(text: Any, rule: _Rule) -> Any:
        return hidden[text] if text in private and rule(text) != text else text

    new = {hider: {value: hider.apply(value, hide) for value in values} for hider, values in parts.items()}

    def shown(record: Record) -> Record:
        hiders = [hider for hider in _HIDERS if not hider.is_for_own or record.origin.tool not in KNOWN_TOOLS]
        values = ((hider, getattr(record, hider.part)) for hider in hiders)
        return record._replace(**{hider.part: new[hider][value] for hider, value in values if value in new[hider]})

    return [record if record.origin.source in whole else shown(record) for record in records], hidden


def _sorted_texts(parts: Mapping["_Hider", Collection[Any]]) -> tuple[dict[str, str], set[str]]:
    """Return the texts that redaction changes, with their new forms, and the others."""
    private: dict[str, str] = {}
    public = set()

    def note(text: Any, rule: _Rule) -> Any:
        if isinstance(text, str) and (redacted := rule(text)) != text:
            private[text] = min(redacted, private.get(text, redacted))
        else:
            public.add(text)
        return text

    for hider, values in parts.items():
        for value in values:
            hider.apply(value, note)
    return private, public


def _numbered(private: Mapping[str, str], public: Collection[str], known: Mapping[str, str]) -> dict[str, str]:
    """Return a different placeholder for each text: `<address>`, then `<address> #2`. The `known` ones stay."""
    hidden = dict(known)
    taken = {*public, *known.values()}
    uses: Counter[str] = Counter()
    for text in sorted(private.keys() - known.keys()):
        redacted = placeholder = private[text]
        while placeholder in taken:
            uses[redacted] += 1
            placeholder = f"{redacted} #{uses[redacted] + 1}"
        hidden[text] = placeholder
        taken.add(placeholder)
    return hidden


def _model(model: Model, hide: _Hide) -> Model:
    name = hide(model.name, _cut_file if model.is_given else redact_name)
    return model._replace(name=name, type=hide(model.type, redact_name))


def _backend(backend: Backend, hide: _Hide) -> Backend:
    name = backend.name if backend.is_given else hide(backend.name, redact)
    return backend._replace(name=name, variant=hide(backend.variant, redact))


def _origin(origin: Origin, hide: _Hide) -> Origin:
    heading, hardware, title = (hide(text, redact) for text in (origin.heading, origin.hardware, origin.title))
    return origin._replace(heading=heading, hardware=hardware, title=title)


def _own_model(model: Model, hide: _Hide) -> Model:
    return model._replace(name=hide(model.name, redact_name))


def _own_backend(backend: Backend, hide: _Hide) -> Backend:
    return backend._replace(name=hide(backend.name, redact), variant=hide(backend.variant, redact))


def _own_origin(origin: Origin, hide: _Hide) -> Origin:
    return origin._replace(machine=hide(origin.machine, _redact_host))


def _redact_host(name: str) -> str:
    return "<address>" if _HOST_NAME.fullmatch(name) else redact(name)


def _setup(setup: Setup, hide: _Hide) -> Setup:
    return setup._replace(
        settings=tuple((key, hide(value, partial(_redact_setting, key))) for key, value in setup.settings),
        devices=tuple(device._replace(name=hide(device.name, redact)) for device in setup.devices),
        cpu=hide(setup.cpu, redact),
        warnings=tuple(hide(warning, redact) for warning in setup.warnings),
    )


def _redact_setting(key: str, value: str) -> str:
    if placeholder := placeholder_for(key, value):
        return placeholder
    redacted = redact_name(value) if is_version_name(key) else redact(value)
    return redacted if is_llama_bench_setting(key) else name_hider(local_names())(redacted)


class _Hider(NamedTuple):
    part: str  # of a record
    apply: Callable[[Any, _Hide], Any]
    is_for_own: bool = False  # The labels of an owner's own records come from fields, which may hold anything.


_HIDERS = (
    _Hider("model", _model),
    _Hider("backend", _backend),
    _Hider("setup", _setup),
    _Hider("origin", _origin),
    _Hider("model", _own_model, is_for_own=True),
    _Hider("backend", _own_backend, is_for_own=True),
    _Hider("origin", _own_origin, is_for_own=True),
)
