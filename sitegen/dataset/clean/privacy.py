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
    private: dict[str, str] = {}

    def note(value: Any, rule: Callable[[str], str]) -> Any:
        if isinstance(value, str) and (shown := rule(value)) != value:
            private[value] = shown
        return value

    for part, values in parts.items():
        for value in values:
            _HIDERS[part](value, note)
    hidden, uses = dict(known), Counter(map(_unnumbered, known.values()))
    for value in sorted(private.keys() - known.keys()):
        uses[private[value]] += 1
        hidden[value] = private[value] + (f" #{count}" if (count := uses[private[value]]) > 1 else "")
    if not private:
        return records, hidden
    new = {
        part: {value: _HIDERS[part](value, lambda own, _: hidden.get(own, own)) for value in values}
        for part, values in parts.items()
    }

    def shown(record: Record) -> Record:
        return record._replace(**{part: new[part][getattr(record, part)] for part in new})

    return [record if record.origin.source in stored else shown(record) for record in records], hidden


def _unnumbered(placeholder: str) -> str:
    text, _, number = placeholder.rpartition(" #")
    return text if text and number.isdigit() else placeholder


def _model(model: Model, hide: _Hide) -> Model:
    name = model.name if model.is_given else hide(model.name, redact_name)
    return Model(name, model.quant, model.badges, hide(model.type, redact_name), *model[4:])


def _backend(backend: Backend, hide: _Hide) -> Backend:
    name = backend.name if backend.is_given else hide(backend.name, redact)
    return backend._replace(name=name, variant=hide(backend.variant, redact))


def _setup(setup: Setup, hide: _Hide) -> Setup:
    return setup._replace(
        settings=tuple((key, hide(v, redact_name if is_version_name(key) else redact)) for key, v in setup.settings),
        devices=tuple(device._replace(name=hide(device.name, redact)) for device in setup.devices),
        cpu=hide(setup.cpu, redact),
    )


_HIDERS: dict[str, Callable[[Any, _Hide], Any]] = {"model": _model, "backend": _backend, "setup": _setup}
