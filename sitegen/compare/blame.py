"""Whether a side tried and failed to repeat a run of the other side. A run that was not repeated did not fail."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from sitegen.compare.sides import Side, backend_family
from sitegen.dataset.cells import RowKey
from sitegen.dataset.cut_off import lacks_end
from sitegen.dataset.labels.path_words import words_of
from sitegen.identity.files import file_stem
from sitegen.identity.settings import effective_settings
from sitegen.records import Failure, Record, Result

LogName = tuple[tuple[str, ...], str]  # the words of the folders, and the stem of the file


def log_name_of(record: Record) -> LogName:
    """Return what a log has in common with that of the same run in another round."""
    return _path(record.origin.file)


@lru_cache(maxsize=1 << 14)
def _path(file: str) -> LogName:
    folder, _, stem = file_stem(file).rpartition("/")
    return tuple(word.key for word in words_of(folder)), stem


class Blame:
    """Looks on one side for the reason why a result of the other side has no partner."""

    def __init__(self, side: Side, other: Side) -> None:
        self.side, self.other = side, other
        self.failed_at: dict[LogName, list[Failure]] = defaultdict(list)
        self.failed_in: dict[RowKey, list[Failure]] = defaultdict(list)
        for failure in side.failures:
            self.failed_at[log_name_of(failure)].append(failure)
            self.failed_in[side.row_of(failure)].append(failure)
        self.cut_off_at = {log_name_of(result): result for result in _results(side) if lacks_end(result)}

    def in_place(self, result: Result) -> str | None:
        """Return the kind of failure in this side's log of the same name, which lost its deeper tests too."""
        if not self.failed_at and not self.cut_off_at:
            return None
        place = log_name_of(result)
        is_old_news = place in self._failed_on_other and place in self._measured
        for failure in () if is_old_news else self.failed_at.get(place, ()):
            is_elsewhere = failure.origin.file != result.origin.file and failure.origin.file in self._other_logs
            if not is_elsewhere and (failure.depth or 0) <= result.test.depth and self._was_after(failure, result):
                return failure.kind
        last = self.cut_off_at.get(place)
        return "incomplete" if last and not lacks_end(result) and self._is_same_job(last, result) else None

    def by_name(self, result: Result) -> str | None:
        """Return the kind of a failure that names the result's model and backend, in a log that is new."""
        for failure in self.failed_in.get(self.other.row_of(result), ()):
            is_at_depth = failure.planned or failure.depth in (None, result.test.depth)
            is_named = failure.model.name and failure.backend.name and is_at_depth
            if is_named and log_name_of(failure) not in self._known_to_other and self._was_after(failure, result):
                return failure.kind
        return None

    def _was_after(self, failure: Failure, result: Result) -> bool:
        """Say whether nothing that is known of a failed run speaks against its being a repeat of this result."""
        settings = effective_settings(result.setup)
        return (
            self._is_same_job(failure, result)
            and (failure.planned is None or result.test in failure.planned)
            and all(settings.get(key, value) == value for key, value in failure.setup.settings)
        )

    def _is_same_job(self, record: Record, result: Result) -> bool:
        facts = [
            (self.side.machine_of(record), self.other.machine_of(result)),
            (record.model.name and self.side.row_of(record), self.other.row_of(result)),
            (backend_family(record), backend_family(result)),
            (_stated_variant(record), _stated_variant(result)),
        ]
        return all(ours == theirs for ours, theirs in facts if ours and theirs)

    @cached_property
    def _measured(self) -> set[LogName]:
        return set(map(log_name_of, _results(self.side)))

    @cached_property
    def _other_logs(self) -> set[str]:
        return {result.origin.file for result in _results(self.other)}

    @cached_property
    def _failed_on_other(self) -> set[LogName]:
        return set(map(log_name_of, self.other.failures))

    @cached_property
    def _known_to_other(self) -> set[LogName]:
        return self._failed_on_other.union(map(log_name_of, _results(self.other)))


def _stated_variant(record: Record) -> str | None:
    return None if "variant" in record.inferred else record.backend.variant


def _results(side: Side) -> Iterator[Result]:
    return (result for sheet in side.sheets for result in sheet.results)
