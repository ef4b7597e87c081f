"""Label a run that does not show its build or its hardware by the runs that were saved beside it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from sitegen.records import Record

_Label = TypeVar("_Label", bound=Hashable)


def label_by_neighbours(
    known: Sequence[tuple[Record, _Label | None]], fits: Callable[[Record, _Label], bool], *, must_agree: bool
) -> list[_Label | None]:
    """Return a label for every record, in order.

    A record with none takes one that fits it from its file, else from its backend's runs in its folder, else from
    its folder.
    """
    votes: dict[tuple[str | None, ...], Counter[_Label]] = defaultdict(Counter)
    if any(label is None for _, label in known):
        for record, label in known:
            if label is not None:
                for circle in _circles(record):
                    votes[circle][label] += 1

    def guess(record: Record) -> _Label | None:
        for circle in _circles(record):
            if labels := [label for label, _ in votes[circle].most_common() if fits(record, label)]:
                return labels[0] if len(labels) == 1 or not must_agree else None
        return None

    return [guess(record) if label is None else label for record, label in known]


def _circles(record: Record) -> tuple[tuple[str | None, ...], ...]:
    source, file, folder = record.origin.source, record.origin.file, record.origin.folder
    return (source, "file", file), (source, "backend", folder, record.backend.name), (source, "folder", folder)
