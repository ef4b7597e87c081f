"""Copies count once, with all that any of them knows: a run in two formats, or saved or pasted twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter

from sitegen.identity.models import has_same_weights, is_nameless, is_same_model
from sitegen.identity.runs import is_same_run, is_same_table
from sitegen.records import FORMATS, Failure, Origin, Result, distinct

_MOST_ALIKE = 20  # results of one speed that are tried as the original


def merge_duplicates(results: Sequence[Result], stored: Mapping[str, str] = {}) -> Sequence[Result]:
    """`stored` names the exported dataset of each source that has one. Two results of one dataset are both kept."""
    runs = _Runs(results)
    merged: list[Result | None] = list(results)
    for indexes in _candidates(results):
        # By the speed that Markdown would print: a position, and the first result of each format that it stands for.
        kept: dict[int, list[tuple[int, dict[str | None, int]]]] = defaultdict(list)
        for index in sorted(indexes, key=runs.preference):
            result = results[index]
            cents = round(result.tps * 100)
            for position, forms in (e for near in (cents, cents - 1, cents + 1) for e in kept[near][-_MOST_ALIKE:]):
                full = merged[position]
                if (
                    not full
                    or stored.get(full.origin.source, 0) == stored.get(result.origin.source)
                    or not _may_be_one(full, result)
                ):
                    continue
                if result.format not in forms or runs.is_copy(forms[result.format], index):
                    merged[position], merged[index] = _merge(full, result), None
                    forms.setdefault(result.format, index)
                    break
            else:
                kept[cents].append((index, {result.format: index}))
    return list(filter(None, merged))


def without_copied(failures: Sequence[Failure], before: Sequence[Result], after: Sequence[Result]) -> Sequence[Failure]:
    """The copy of a run that failed part of the way did not fail a second time."""
    if len(before) == len(after) or not failures:
        return failures
    copies = {result.origin for result in before} - {result.origin for result in after}
    told = {(failure.kind, failure.message) for failure in failures if failure.origin not in copies}
    return [f for f in failures if f.origin not in copies or (f.kind, f.message) not in told]


def _candidates(results: Sequence[Result]) -> Iterable[list[int]]:
    figures: Iterable[tuple[int, object]] = ((index, None) for index in range(len(results)))
    if len(set(map(attrgetter("format"), results))) < 2:  # then copies have the very same figures, and few results do
        has_sizes = all(model.size_gib for model in distinct(results, "model"))
        pairs = list(map(attrgetter("tps", "stddev", *["model.size_gib"] * has_sizes), results))
        counts = Counter(pairs)
        figures = [(index, own) for index, own in enumerate(pairs) if counts[own] > 1]
    groups = defaultdict(list)
    for index, own in figures:
        result = results[index]
        if result.format in FORMATS:
            groups[result.origin.labels, result.model.type, result.test, own].append(index)
    return (group for group in groups.values() if len(group) > 1)


class _Runs:
    """The results of a run stand together, so its table is found by looking to both sides of one."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        self.tables: dict[Origin, Sequence[Result]] = {}
        self.verdicts: dict[tuple[Origin, Origin], bool] = {}

    def table(self, index: int) -> Sequence[Result]:
        results, origin = self.results, self.results[index].origin
        if origin not in self.tables:
            start = next((i + 1 for i in range(index, -1, -1) if results[i].origin != origin), 0)
            end = next((i for i in range(index, len(results)) if results[i].origin != origin), len(results))
            self.tables[origin] = results[start:end]
        return self.tables[origin]

    def preference(self, index: int) -> tuple[object, ...]:
        """The one that knows most is kept. Among equals, it does not depend on the order of reading."""
        result = self.results[index]
        file, size = result.origin.file, len(self.table(index))
        form = FORMATS.index(result.format or "")
        return form, result.time or "", not result.added, -size, "readme" in file.lower(), len(file), result.origin.run

    def is_copy(self, one: int, other: int) -> bool:
        """For two results in one format."""
        first, second = self.results[one], self.results[other]
        if first.time and second.time:
            return abs(first.tps - second.tps) < 1e-6
        pair = first.origin, second.origin
        if pair not in self.verdicts:
            self.verdicts[pair] = pair[0] != pair[1] and is_same_table(self.table(one), self.table(other))
        return self.verdicts[pair]


def _may_be_one(full: Result, other: Result) -> bool:
    if full.model.is_given and other.model.is_given and full.model.name != other.model.name:
        return False
    if not is_same_run(full, other) or not has_same_weights(full.model, other.model):
        return False
    added = {key: text for key, text, _ in full.added}
    if len({full.backend.variant, other.backend.variant} - {None}) > 1 or any(
        added.get(k, t) != t for k, t, _ in other.added
    ):
        return False
    if (full.model.is_given, full.backend.is_given) != (other.model.is_given, other.backend.is_given):
        return bool(other.stddev or other.time)  # a name that was given and one from a log cannot be compared
    if not is_same_model(full.model, other.model) or full.model.badges != other.model.badges:
        return False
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
    knows_model = (other.model.is_given, not is_nameless(other.model)) > (
        full.model.is_given,
        not is_nameless(full.model),
    )
    setup = full.setup
    if other.setup != setup:
        setup = setup._replace(
            settings=tuple(sorted((dict(other.setup.settings) | dict(setup.settings)).items())),
            devices=other.setup.devices if has_more_devices else setup.devices,
            build=max(setup.build, other.setup.build, key=any),
            warnings=tuple(dict.fromkeys(setup.warnings + other.setup.warnings)),
        )
    backend = other.backend if knows_backend else full.backend
    return full._replace(
        model=other.model if knows_model else full.model,
        backend=backend._replace(variant=full.backend.variant or other.backend.variant),
        setup=setup,
        repetitions=full.repetitions or other.repetitions,
        added=tuple(dict.fromkeys(full.added + other.added)),
    )


def _device_detail(result: Result) -> tuple[bool, bool]:
    return any(device.arch or device.driver for device in result.setup.devices), bool(result.setup.devices)
