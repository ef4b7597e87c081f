"""One run written in two formats counts once, with all that either form knows."""

from collections import defaultdict
from collections.abc import Sequence

from sitegen.identity.hardware import is_disjoint
from sitegen.records import NO_BUILD, Result

# The form that prints more stands first, and is the one that is kept.
_DETAIL = {"json": 0, "jsonl": 1, "csv": 2, "sql": 3, "markdown": 4}


def merge_duplicates(results: Sequence[Result]) -> Sequence[Result]:
    if len({result.format for result in results}) < 2:
        return results
    candidates = defaultdict(list)
    for index, result in enumerate(results):
        if result.format in _DETAIL:
            origin = result.origin
            candidates[origin.machine, origin.campaign, result.model.type, result.test].append(index)
    merged: list[Result | None] = list(results)
    for indexes in candidates.values():
        # By the speed that Markdown would print: [position, formats merged into it].
        kept: dict[int, list[tuple[int, set[str | None]]]] = defaultdict(list)
        for index in sorted(indexes, key=lambda i: _DETAIL[results[i].format or ""]):
            result = results[index]
            cents = round(result.tps * 100)
            for position, formats in (entry for near in (cents, cents - 1, cents + 1) for entry in kept[near][-20:]):
                twin = merged[position]
                if twin and result.format not in formats and _is_twin(twin, result):
                    merged[position], merged[index] = _merge(twin, result), None
                    formats.add(result.format)
                    break
            else:
                kept[cents].append((index, {result.format}))
    return [result for result in merged if result]


def _is_twin(full: Result, other: Result) -> bool:
    if abs(full.tps - other.tps) > 0.00501 or abs((full.stddev or 0) - (other.stddev or 0)) > 0.00501:
        return False
    if full.time and other.time and full.time != other.time:
        return False
    settings = dict(full.setup.settings)
    builds = {full.setup.build.short, other.setup.build.short} - {NO_BUILD}
    if len(builds) > 1 or any(settings.get(key, value) != value for key, value in other.setup.settings):
        return False
    return not is_disjoint(full.setup, other.setup) and _may_be_one_run(full, other)


def _may_be_one_run(full: Result, other: Result) -> bool:
    """Slow tests agree to two decimals by chance, so nothing else about the two may disagree."""
    sizes = full.model.size_gib, other.model.size_gib
    if sizes[0] and sizes[1] and abs(sizes[0] - sizes[1]) > 0.011 * max(1, sizes[0]):
        return False
    if _is_labelled(full) != _is_labelled(other):  # names from a file name and from a log cannot be compared
        return bool(other.stddev or other.time)
    is_named = full.model.name != full.model.type and other.model.name != other.model.type
    if (is_named and full.model.name != other.model.name) or full.model.badges != other.model.badges:
        return False
    names = {full.backend.name, other.backend.name} - {None}
    if len(names) < 2:
        return True
    # Without its banner, a table shows neither the Vulkan driver nor that a GPU backend found no device.
    is_driver_unknown = "Vulkan" in names and any(str(name).startswith("Vulkan_") for name in names)
    is_fallback_unknown = bool(full.setup.warnings) and not other.setup.devices
    return not _is_labelled(full) and (is_driver_unknown or is_fallback_unknown or bool(full.time and other.time))


def _is_labelled(result: Result) -> bool:
    return "__" in result.origin.file.rpartition("/")[2]


def _merge(full: Result, other: Result) -> Result:
    # A banner says more about devices, and so about the backend, than a record's list of names.
    has_more_devices = _device_detail(other) > _device_detail(full)
    has_label = _is_labelled(other) and not _is_labelled(full)
    knows_backend = has_label or (has_more_devices and other.backend.name and not _is_labelled(full))
    setup = full.setup._replace(
        settings=tuple(sorted((dict(other.setup.settings) | dict(full.setup.settings)).items())),
        devices=other.setup.devices if has_more_devices else full.setup.devices,
        warnings=tuple(dict.fromkeys(full.setup.warnings + other.setup.warnings)),
    )
    return full._replace(
        model=other.model if has_label else full.model,
        backend=other.backend if knows_backend else full.backend,
        setup=setup,
        repetitions=full.repetitions or other.repetitions,
    )


def _device_detail(result: Result) -> tuple[bool, bool]:
    devices = result.setup.devices
    return any(device.arch or device.driver for device in devices), bool(devices)
