"""Readers' submissions take the names that the site already has, so that they rank against its results."""

from collections.abc import Sequence
from functools import cache

from sitegen.identity.hardware import signature
from sitegen.identity.models import has_same_weights, is_nameless
from sitegen.records import Model, Record, distinct, marked


def with_known_names(records: Sequence[Record]) -> Sequence[Record]:
    """Return the records with one spelling for the model, the backend and the hardware of each submission.

    A table that names no file is taken for the one model of its type and size, since the site asked for that model.
    """
    if not any(origin.is_submitted for origin in distinct(records, "origin")):
        return records
    named = [model for model in distinct(records, "model") if model.type and not is_nameless(model)]
    given = sorted(backend.name for backend in distinct(records, "backend") if backend.is_given and backend.name)
    backends = {name.casefold(): name for name in given}
    typed = sorted(distinct(records, "origin.hardware") - {None}, key=lambda name: (-len(name), name))
    hardware = {signature(name) or name: name for name in typed}  # the shortest of each

    @cache
    def known_model(model: Model) -> Model:
        fits = {other.name: other for other in named if is_nameless(model) and has_same_weights(other, model)}
        if len(fits) != 1:
            return model
        (only,) = fits.values()
        return model._replace(name=only.name, quant=only.quant)

    def respelled(record: Record) -> Record:
        model, backend, origin = known_model(record.model), record.backend, record.origin
        return record._replace(
            model=model,
            inferred=record.inferred if model == record.model else marked(record.inferred, "model", True),
            backend=backend._replace(name=backend.name and backends.get(backend.name.casefold(), backend.name)),
            origin=origin._replace(
                hardware=origin.hardware and hardware[signature(origin.hardware) or origin.hardware]
            ),
        )

    return [respelled(record) if record.origin.is_submitted else record for record in records]
