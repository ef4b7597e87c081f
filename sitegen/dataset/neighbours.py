"""Label a run that shows neither its build nor its hardware by the runs that were saved beside it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sitegen.records import Failure, Result


def label_by_neighbours(
    known: Sequence[tuple[Result | Failure, str | None]], fallback: str, *, must_agree: bool
) -> list[str]:
    """Return a label for every record, in order.

    A record with none takes that of its file, else of its backend's runs in its folder, else of its folder.
    """
    votes: dict[tuple[str | None, ...], Counter[str]] = defaultdict(Counter)
    if any(label is None for _, label in known):
        for record, label in known:
            if label:
                for circle in _circles(record):
                    votes[circle][label] += 1
    labels = []
    for record, label in known:
        if label is None:
            nearest = next((votes[circle] for circle in _circles(record) if circle in votes), None)
            label = nearest.most_common(1)[0][0] if nearest and (len(nearest) == 1 or not must_agree) else fallback
        labels.append(label)
    return labels


def _circles(record: Result | Failure) -> tuple[tuple[str | None, ...], ...]:
    source, file = record.origin.source, record.origin.file
    folder = file.rpartition("/")[0]
    return (source, "file", file), (source, "backend", folder, record.backend.name), (source, "folder", folder)
