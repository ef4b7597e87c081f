"""Label a run that does not show its build by the runs that were saved beside it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from sitegen.records import Record

_Label = TypeVar("_Label", bound=Hashable)


def label_by_neighbours(
    known: Sequence[tuple[Record, _Label | None]], fits: Callable[[Record, _Label], bool]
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
            ranked = sorted(votes[circle].items(), key=lambda vote: (-vote[1], str(vote[0])))
            if label := next((label for label, _ in ranked if fits(record, label)), None):
                return label
        return None

    return [guess(record) if label is None else label for record, label in known]


def _circles(record: Record) -> tuple[tuple[str | None, ...], ...]:
    source, file, folder = record.origin.source, record.origin.file, record.origin.folder
    return (source, "file", file), (source, "backend", folder, record.backend.name), (source, "folder", folder)
