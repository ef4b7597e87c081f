"""One run written in two formats counts once, with all that either form knows."""

from collections import defaultdict

from sitegen.records import NO_BUILD, Result

# The form that prints more stands first, and is the one that is kept.
_DETAIL = {"json": 0, "jsonl": 1, "csv": 2, "sql": 3, "markdown": 4}


def merge_twins(results: list[Result]) -> list[Result]:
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
    if full.time and other.time:
        return full.time == other.time
    settings = dict(full.setup.settings)
    builds = {full.setup.build, other.setup.build} - {NO_BUILD}
    if len(builds) > 1 or any(settings.get(key, value) != value for key, value in other.setup.settings):
        return False
    # With one repetition, two backends can agree to two decimals by chance. Then the names must agree too.
    return bool(other.stddev) or (other.backend.name or "").startswith(full.backend.name or "")


def _merge(full: Result, other: Result) -> Result:
    # A banner says more about devices, and so about the backend, than a record's list of names.
    has_banner = any(device.arch or device.driver for device in other.setup.devices)
    knows_more = has_banner and not any(device.arch or device.driver for device in full.setup.devices)
    is_labelled = "__" in other.origin.file and "__" not in full.origin.file
    setup = full.setup._replace(
        settings=tuple(sorted((dict(other.setup.settings) | dict(full.setup.settings)).items())),
        devices=other.setup.devices if knows_more else full.setup.devices,
        warnings=tuple(dict.fromkeys(full.setup.warnings + other.setup.warnings)),
    )
    return full._replace(
        model=other.model if is_labelled else full.model,
        backend=other.backend if knows_more or is_labelled else full.backend,
        setup=setup,
        repetitions=full.repetitions or other.repetitions,
    )
