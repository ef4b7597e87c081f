"""Copies count once, with all that any of them knows: a run in two formats, or saved or pasted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from sitegen.dataset.clean.restated import without_restated
from sitegen.identity.models import has_same_weights, is_nameless, is_same_model
from sitegen.identity.runs import is_same_run, is_same_table
from sitegen.records import FORMATS, Failure, Origin, Result, distinct

_MOST_ALIKE = 20  # results of one speed that are tried as the original


@dataclass
class _Original:
    """A result that is kept, with all that its copies added."""

    index: int
    result: Result
    formats: dict[str | None, int]  # the index of the first result of each format that it stands for


def merge_duplicates(results: Sequence[Result], stored: Mapping[str, str] = {}) -> Sequence[Result]:
    """Return the results without their copies.

    `stored` names the exported dataset of each source that has one. Two results of one dataset are both kept.
    """
    runs = _Runs(results)
    merged: list[Result | None] = list(results)
    for indexes in _candidates(results):
        for index in indexes:
            merged[index] = None
        for original in _originals(indexes, runs, stored):
            merged[original.index] = original.result
    return without_restated(list(filter(None, merged)), stored)


def without_copied(failures: Sequence[Failure], before: Sequence[Result], after: Sequence[Result]) -> Sequence[Failure]:
    """Return the failures without those of copied runs: the copy of a run that failed did not fail a second time."""
    if len(before) == len(after) or not failures:
        return failures
    copies = {result.origin for result in before} - {result.origin for result in after}
    told = {(failure.kind, failure.message) for failure in failures if failure.origin not in copies}
    return [
        failure for failure in failures if failure.origin not in copies or (failure.kind, failure.message) not in told
    ]


def _candidates(results: Sequence[Result]) -> Iterable[list[int]]:
    """Return groups of indexes, so that a result and its copies are always in one group."""
    groups = defaultdict(list)
    for index, figures in _repeated_figures(results):
        result = results[index]
        if result.format in FORMATS:
            groups[result.origin.tool, result.origin.labels, result.model.type, result.test, figures].append(index)
    return (group for group in groups.values() if len(group) > 1)


def _repeated_figures(results: Sequence[Result]) -> Iterable[tuple[int, object]]:
    """Return the index of each result that may have a copy, with the figures that the copy would share.

    In one format, copies have the very same figures, and few results do. Different formats round differently.
    """
    if len(set(map(attrgetter("format"), results))) > 1:
        return ((index, None) for index in range(len(results)))
    fields = ["tps", "stddev"]
    if all(model.size_gib for model in distinct(results, "model")):
        fields.append("model.size_gib")
    all_figures = list(map(attrgetter(*fields), results))
    counts = Counter(all_figures)
    return [(index, figures) for index, figures in enumerate(all_figures) if counts[figures] > 1]


def _originals(indexes: list[int], runs: "_Runs", stored: Mapping[str, str]) -> list[_Original]:
    """Merge each of these results into the first that it copies, and return those that copy none."""
    by_cents: dict[int, list[_Original]] = defaultdict(list)  # by the speed that Markdown would print
    for index in sorted(indexes, key=runs.preference):
        result = runs.results[index]
        cents, dataset = round(result.tps * 100), stored.get(result.origin.source)
        alike = (original for near in (cents, cents - 1, cents + 1) for original in by_cents[near][-_MOST_ALIKE:])
        for original in alike:
            is_same_dataset = dataset is not None and dataset == stored.get(original.result.origin.source)
            if is_same_dataset or not _may_be_one(original.result, result):
                continue
            if result.format not in original.formats or runs.is_copy(original.formats[result.format], index):
                original.result = _merge(original.result, result)
                original.formats.setdefault(result.format, index)
                break
        else:
            by_cents[cents].append(_Original(index, result, {result.format: index}))
    return [original for originals in by_cents.values() for original in originals]


class _Runs:
    """The results of a run stand together, so its table is found by looking to both sides of one."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        self.tables: dict[Origin, Sequence[Result]] = {}
        self.digests: dict[Origin, bool] = {}
        self.verdicts: dict[tuple[Origin, Origin], bool] = {}

    def table(self, index: int) -> Sequence[Result]:
        results, origin = self.results, self.results[index].origin
        if origin not in self.tables:
            start = next((i + 1 for i in range(index, -1, -1) if results[i].origin != origin), 0)
            end = next((i for i in range(index, len(results)) if results[i].origin != origin), len(results))
            self.tables[origin] = results[start:end]
        return self.tables[origin]

    def repeats_cells(self, index: int) -> bool:
        """Say whether a table holds one test twice, as a list of the rows of several runs does."""
        origin = self.results[index].origin
        if origin not in self.digests:
            table = self.table(index)
            self.digests[origin] = len({(r.model, r.backend, r.setup, r.test, r.added) for r in table}) < len(table)
        return self.digests[origin]

    def preference(self, index: int) -> tuple[object, ...]:
        """Return a sort key that puts first the result that knows most, whatever the order of reading."""
        result = self.results[index]
        file, size = result.origin.file, len(self.table(index))
        is_digest = self.repeats_cells(index)
        form = FORMATS.index(result.format or "")
        return (
            form,
            result.time or "",
            not result.added,
            is_digest,
            -size,
            "readme" in file.lower(),
            len(file),
            result.origin.run,
        )

    def is_copy(self, one: int, other: int) -> bool:
        """Return whether two results in one format are copies, by their times or else by their whole tables."""
        first, second = self.results[one], self.results[other]
        if first.time and second.time:
            return abs(first.tps - second.tps) < 1e-6
        pair = first.origin, second.origin
        if pair not in self.verdicts:
            self.verdicts[pair] = pair[0] != pair[1] and is_same_table(self.table(one), self.table(other))
        return self.verdicts[pair]


def _may_be_one(full: Result, other: Result) -> bool:
    """Return whether nothing that two results state keeps them from being one measurement."""
    if full.model.is_given and other.model.is_given and full.model.name != other.model.name:
        return False
    if not is_same_run(full, other) or not has_same_weights(full.model, other.model):
        return False
    if len({full.backend.variant, other.backend.variant} - {None}) > 1 or _added_fields_differ(full, other):
        return False
    if (full.model.is_given, full.backend.is_given) != (other.model.is_given, other.backend.is_given):
        return bool(other.stddev or other.time)  # a name that was given and one from a log cannot be compared
    if not is_same_model(full.model, other.model) or full.model.badges != other.model.badges:
        return False
    return _may_be_one_backend(full, other)


def _added_fields_differ(full: Result, other: Result) -> bool:
    texts = {key: text for key, text, _ in full.added}
    return any(texts.get(key, text) != text for key, text, _ in other.added)


def _may_be_one_backend(full: Result, other: Result) -> bool:
    names = {full.backend.name, other.backend.name} - {None}
    if len(names) < 2:
        return True
    # Without its banner, a table shows neither the Vulkan driver nor that a GPU backend found no device.
    is_driver_unknown = "Vulkan" in names and any(str(name).startswith("Vulkan_") for name in names)
    is_fallback_unknown = bool(full.setup.warnings) and not other.setup.devices
    is_one_record = bool(full.time and other.time) and full.format != other.format
    return not full.backend.is_given and (is_driver_unknown or is_fallback_unknown or is_one_record)


def _merge(full: Result, other: Result) -> Result:
    # A banner says more about devices, and so about the backend, than a record's list of names.
    has_more_devices = _device_detail(other) > _device_detail(full)
    knows_backend = not full.backend.is_given and (other.backend.is_given or (has_more_devices and other.backend.name))
    knows_model = _name_detail(other) > _name_detail(full)
    setup = full.setup
    if other.setup != setup:
        setup = setup._replace(
            settings=tuple(sorted((dict(other.setup.settings) | dict(setup.settings)).items())),
            devices=other.setup.devices if has_more_devices else setup.devices,
            build=max(setup.build, other.setup.build, key=any),
            found_no_gpu=setup.found_no_gpu or other.setup.found_no_gpu,
            warnings=tuple(dict.fromkeys(setup.warnings + other.setup.warnings)),
        )
    backend = other.backend if knows_backend else full.backend
    model = other.model if knows_model else full.model
    return full._replace(
        model=model._replace(trained_context=full.model.trained_context or other.model.trained_context),
        measurements=full.measurements or other.measurements,
        backend=backend._replace(variant=full.backend.variant or other.backend.variant),
        setup=setup,
        repetitions=full.repetitions or other.repetitions,
        added=tuple(dict.fromkeys(full.added + other.added)),
    )


def _name_detail(result: Result) -> tuple[bool, bool]:
    return result.model.is_given, not is_nameless(result.model)


def _device_detail(result: Result) -> tuple[bool, bool]:
    return any(device.arch or device.driver for device in result.setup.devices), bool(result.setup.devices)
