"""A stored dataset opens with the labels that it stored. Before a comparison, it learns those that its logs get now."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import TypeVar

from sitegen.dataset.assemble import assemble
from sitegen.dataset.sheets import Dataset
from sitegen.identity.settings import differing_settings
from sitegen.records import Backend, Failure, Record, Result

_Record = TypeVar("_Record", Result, Failure)


def labelled_like(old: Dataset, new: Dataset) -> Dataset:
    """An export may have been made with fewer logs, or by a release that inferred less. Its files show what is what."""
    stored = {source.name for source in old.records.sources if source.rules.stored_in}
    if not stored:
        return old
    namesakes: dict[Hashable, dict[Hashable, Record]] = defaultdict(dict)
    everything: list[Record] = [*new.records.results, *new.records.failures]
    for record in everything:
        for key in _keys(record):
            namesakes[key][record.origin.experiment, record.origin.machine, record.backend, record.model] = record

    def relabelled(record: _Record) -> _Record:
        found = (namesakes.get(key, {}) for key in _keys(record) if record.origin.source in stored)
        namesake = next((other for own in found if len(own) == 1 for other in own.values()), None)
        return _with_labels_of(record, namesake) if namesake else record

    kept = defaultdict(list)
    for result in new.records.results:
        kept[_measurement(result)].append(result)

    def updated(result: Result) -> Result:
        same = kept.get(_measurement(result), []) if result.origin.source in stored else []
        is_kept = len(same) == 1 and not differing_settings(result.setup, same[0].setup)
        return _as_read_now(result, same[0]) if is_kept else relabelled(result)

    results = tuple(dict.fromkeys(map(updated, old.records.results)))
    failures = tuple(map(relabelled, old.records.failures))
    if (results, failures) == (tuple(old.records.results), tuple(old.records.failures)):
        return old
    return assemble(old.records._replace(results=results, failures=failures), (), is_configured=False)


def _measurement(result: Result) -> Hashable:
    """Equal for a result that both sides hold, and for its copies."""
    return result.time or result.origin.file, result.model.type, result.test, result.tps, result.stddev


def _as_read_now(result: Result, now: Result) -> Result:
    campaign = now.origin.campaign if "campaign" in now.inferred else result.origin.campaign
    return now._replace(origin=now.origin._replace(source=result.origin.source, campaign=campaign, job=None))


def _keys(record: Record) -> Iterator[Hashable]:
    """From the surest to the loosest."""
    model, (source, file) = record.model, record.origin.file_key
    cells = model.type, model.params_b, model.size_gib
    yield source, file, cells, record.line
    yield file, cells, record.line
    yield file, cells
    yield file


def _with_labels_of(record: _Record, other: Record) -> _Record:
    origin, model, backend = record.origin, record.model, record.backend
    labels = {name: getattr(other.origin, name) for name in ("experiment", "machine") if name in other.inferred}
    with_badges = "-".join((other.backend.name or "", *other.model.badges[-1:]))
    if other.model.badges and backend.name == with_badges:  # `quad` once extended a backend's name
        model, backend = model._replace(badges=other.model.badges), Backend(other.backend.name, (), True)
    elif "backend" in other.inferred and (other.backend.name or "").startswith(backend.name or ""):
        backend = backend._replace(name=other.backend.name)
    if model.type == other.model.type and ("model" in other.inferred or model.name == model.type):
        model = model._replace(name=other.model.name)
    if not backend.variant:
        backend = backend._replace(variant=other.backend.variant)
    return record._replace(origin=origin._replace(**labels), model=model, backend=backend)
