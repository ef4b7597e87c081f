"""Labels come back from inference by position, and are applied here. So are the owner's renames."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sitegen.dataset.sheets import Guess
from sitegen.records import Record, Rules

LABELS = ("model", "backend", "machine", "campaign", "experiment", "variant")


class Inference(NamedTuple):
    names: Sequence[str | None] = ()  # one for each record, or none at all; None leaves a record as it is
    guesses: Sequence[Guess] = ()


def label_of(record: Record, label: str) -> str | None:
    if label in ("model", "backend"):
        return record.model.name if label == "model" else record.backend.name
    name: str | None = record.backend.variant if label == "variant" else getattr(record.origin, label)
    return name


def infer(records: Sequence[Record], label: str, names: Sequence[str | None]) -> Sequence[Record]:
    if not any(names):
        return records
    relabel = _relabeller(label, is_inferred=True)
    return [relabel(record, name) if name else record for record, name in zip(records, names, strict=True)]


def rename(records: Sequence[Record], label: str, rules: Mapping[str, Rules]) -> Sequence[Record]:
    """A name that the owner gave is stated, whatever it replaces."""
    tables = {source: own.renames[label] for source, own in rules.items() if own.renames.get(label)}
    if not tables:
        return records
    relabel = _relabeller(label, is_inferred=False)
    names = (_new_name(record, label, tables.get(record.origin.source, {})) for record in records)
    return [record if name is None else relabel(record, name) for record, name in zip(records, names, strict=True)]


def _new_name(record: Record, label: str, table: Mapping[str, str]) -> str | None:
    """A backend may also be named with a badge, as in `cuda-quad`."""
    name = label_of(record, label) or ""
    badges = record.model.badges if label == "backend" else ()
    return next((table[key] for badge in badges if (key := f"{name}-{badge}") in table), table.get(name))


@cache
def marked(inferred: tuple[str, ...], field: str, is_inferred: bool = True) -> tuple[str, ...]:
    return tuple(sorted({*inferred, field} if is_inferred else {*inferred} - {field}))


def _relabeller(label: str, *, is_inferred: bool) -> Callable[[Record, str], Record]:
    attribute = {"model": "model", "backend": "backend", "variant": "backend"}.get(label, "origin")

    @cache  # so that records go on sharing their parts
    def changed(part: Any, name: str) -> Any:
        if label == "backend":
            return part._replace(name=name, tags=tuple(tag for tag in part.tags if f"-{tag}" in name))
        return part._replace(**{"name" if label == "model" else label: name or None})

    def relabel(record: Record, name: str) -> Record:
        change = {attribute: changed(getattr(record, attribute), name)}
        return record._replace(**change, inferred=marked(record.inferred, label, is_inferred))

    return relabel
