"""Hide what is private in the values of records. Values that differ stay different, so no results merge."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from sitegen.ingest.text.redact import is_version_name, redact, redact_name
from sitegen.records import Backend, Model, Record, Setup, distinct

_Hide = Callable[[Any, Callable[[str], str]], Any]  # takes a value, and the rule for it


def hide_private(
    records: Sequence[Record], stored: Collection[str], known: Mapping[str, str]
) -> tuple[Sequence[Record], dict[str, str]]:
    """Return the records, and what stands for each hidden value. `known` is that of a dataset to compare with.

    Records of the `stored` sources were published before, and open as they are.
    """
    fresh = [record for record in records if record.origin.source not in stored] if stored else records
    parts = {part: distinct(fresh, part) for part in _HIDERS}
    private = _private_texts(parts)
    hidden = _numbered(private, known)
    if not private:
        return records, hidden

    def hide(text: Any, _: object) -> Any:
        return hidden.get(text, text)

    new = {part: {value: _HIDERS[part](value, hide) for value in values} for part, values in parts.items()}

    def shown(record: Record) -> Record:
        return record._replace(**{part: new[part][getattr(record, part)] for part in new})

    return [record if record.origin.source in stored else shown(record) for record in records], hidden


def _private_texts(parts: Mapping[str, Collection[Any]]) -> dict[str, str]:
    """Return each text in these models, backends and setups that redaction changes, with its redacted form."""
    private = {}

    def note(text: Any, rule: Callable[[str], str]) -> Any:
        if isinstance(text, str) and (redacted := rule(text)) != text:
            private[text] = redacted
        return text

    for part, values in parts.items():
        for value in values:
            _HIDERS[part](value, note)
    return private


def _numbered(private: Mapping[str, str], known: Mapping[str, str]) -> dict[str, str]:
    """Return a different placeholder for each text: `<address>`, then `<address> #2`. The `known` ones stay."""
    hidden = dict(known)
    uses = Counter(map(_unnumbered, known.values()))
    for text in sorted(private.keys() - known.keys()):
        redacted = private[text]
        uses[redacted] += 1
        hidden[text] = redacted if uses[redacted] == 1 else f"{redacted} #{uses[redacted]}"
    return hidden


def _unnumbered(placeholder: str) -> str:
    text, _, number = placeholder.rpartition(" #")
    return text if text and number.isdigit() else placeholder


def _model(model: Model, hide: _Hide) -> Model:
    name = model.name if model.is_given else hide(model.name, redact_name)
    return model._replace(name=name, type=hide(model.type, redact_name))


def _backend(backend: Backend, hide: _Hide) -> Backend:
    name = backend.name if backend.is_given else hide(backend.name, redact)
    return backend._replace(name=name, variant=hide(backend.variant, redact))


def _setup(setup: Setup, hide: _Hide) -> Setup:
    settings = [(key, hide(value, redact_name if is_version_name(key) else redact)) for key, value in setup.settings]
    return setup._replace(
        settings=tuple(settings),
        devices=tuple(device._replace(name=hide(device.name, redact)) for device in setup.devices),
        cpu=hide(setup.cpu, redact),
    )


_HIDERS: dict[str, Callable[[Any, _Hide], Any]] = {"model": _model, "backend": _backend, "setup": _setup}
