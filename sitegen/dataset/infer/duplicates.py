"""One run written in two formats counts once, with all that either form knows."""

from collections import defaultdict
from collections.abc import Sequence

from sitegen.identity.models import has_same_weights, is_same_model
from sitegen.identity.runs import is_same_run
from sitegen.records import FORMATS, Result


def merge_duplicates(results: Sequence[Result]) -> Sequence[Result]:
    if len({result.format for result in results}) < 2:
        return results
    candidates = defaultdict(list)
    for index, result in enumerate(results):
        if result.format in FORMATS:
            origin = result.origin
            candidates[origin.machine, origin.campaign, result.model.type, result.test].append(index)
    merged: list[Result | None] = list(results)
    for indexes in candidates.values():
        # By the speed that Markdown would print: [position, formats merged into it].
        kept: dict[int, list[tuple[int, set[str | None]]]] = defaultdict(list)
        for index in sorted(indexes, key=lambda i: FORMATS.index(results[i].format or "")):
            result = results[index]
            cents = round(result.tps * 100)
            for position, formats in (entry for near in (cents, cents - 1, cents + 1) for entry in kept[near][-20:]):
                full = merged[position]
                if full and result.format not in formats and _is_duplicate(full, result):
                    merged[position], merged[index] = _merge(full, result), None
                    formats.add(result.format)
                    break
            else:
                kept[cents].append((index, {result.format}))
    return [result for result in merged if result]


def _is_duplicate(full: Result, other: Result) -> bool:
    if not is_same_run(full, other) or not has_same_weights(full.model, other.model):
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
    return not full.backend.is_given and (is_driver_unknown or is_fallback_unknown or bool(full.time and other.time))


def _merge(full: Result, other: Result) -> Result:
    # A banner says more about devices, and so about the backend, than a record's list of names.
    has_more_devices = _device_detail(other) > _device_detail(full)
    knows_backend = not full.backend.is_given and (other.backend.is_given or (has_more_devices and other.backend.name))
    setup = full.setup._replace(
        settings=tuple(sorted((dict(other.setup.settings) | dict(full.setup.settings)).items())),
        devices=other.setup.devices if has_more_devices else full.setup.devices,
        warnings=tuple(dict.fromkeys(full.setup.warnings + other.setup.warnings)),
    )
    return full._replace(
        model=other.model if other.model.is_given and not full.model.is_given else full.model,
        backend=other.backend if knows_backend else full.backend,
        setup=setup,
        repetitions=full.repetitions or other.repetitions,
    )


def _device_detail(result: Result) -> tuple[bool, bool]:
    return any(device.arch or device.driver for device in result.setup.devices), bool(result.setup.devices)
