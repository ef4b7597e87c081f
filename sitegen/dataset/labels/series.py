"""Labels are given to series: the records of one run that share their model, backend and setup."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from sitegen.identity.files import file_stem, is_piece
from sitegen.records import Backend, Model, Origin, Record, Result, Setup, marked

Path = tuple[str, ...]
Names = Mapping[int, str]  # a label's new values, by the number of the series


class Series(NamedTuple):
    number: int
    origin: Origin
    model: Model
    backend: Backend
    setup: Setup
    inferred: tuple[str, ...]
    records: list[Record]  # as they were read; all results, or all failures
    folder: Path  # its source, and the folders below that
    stem: str  # of its file

    @property
    def is_measured(self) -> bool:
        return isinstance(self.records[0], Result)


_SHARED = attrgetter("origin", "model", "backend", "setup", "inferred", "__class__")
_LABELLED = attrgetter("origin", "backend", "inferred")


def series_of(records: Iterable[Record]) -> list[Series]:
    found = []
    for number, ((origin, model, backend, setup, inferred, _), group) in enumerate(groupby(records, _SHARED)):
        found.append(Series(number, origin, model, backend, setup, inferred, list(group), *_place(origin)))
    return found


def records_of(series: Iterable[Series]) -> list[Record]:
    """Return the records with the labels that their series have now."""
    records: list[Record] = []
    for run in series:
        if _LABELLED(run) == _LABELLED(run.records[0]):
            records += run.records
        else:
            records += [
                record._replace(origin=run.origin, backend=run.backend, inferred=run.inferred) for record in run.records
            ]
    return records


def _place(origin: Origin) -> tuple[Path, str]:
    """A folder that holds one run's pieces, such as `stdout.log`, counts as that run's file."""
    stem = file_stem(origin.file)
    path = (origin.source, *stem.split("/"))
    if is_piece(stem):
        path = path[:-1]
    return path[:-1], path[-1]


def label_of(run: Series | Record, label: str) -> str | None:
    if label == "model":
        return run.model.name
    if label == "backend":
        return run.backend.name
    if label == "variant":
        return run.backend.variant
    name: str | None = getattr(run.origin, label)
    return name


def with_label(series: Sequence[Series], label: str, names: Names, *, is_inferred: bool) -> Sequence[Series]:
    """Return the series with these new names. An empty name takes the label away."""
    if not names:
        return series
    return [_labelled(run, label, names[run.number], is_inferred) if run.number in names else run for run in series]


def _labelled(run: Series, label: str, name: str, is_inferred: bool) -> Series:
    run = run._replace(inferred=marked(run.inferred, label, is_inferred))
    if label == "backend":
        tags = tuple(tag for tag in run.backend.tags if f"-{tag}" in name)
        return run._replace(backend=run.backend._replace(name=name, tags=tags))
    if label == "variant":
        return run._replace(backend=run.backend._replace(variant=name or None))
    if label == "machine" and not is_inferred:
        return run._replace(origin=run.origin._replace(machine=name or None, is_hardware_unknown=False))
    return run._replace(origin=run.origin._replace(**{label: name or None}))  # type: ignore[arg-type]
