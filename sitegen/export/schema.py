"""The published fields of each record, by the part of the record that they come from.

Parts are shared between many records, so exports convert each distinct part once.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from sitegen.records import Backend, Model, Origin, Setup, Test


class Part(NamedTuple):
    attribute: str
    fields: tuple[str, ...]
    values: Callable[[Any], tuple[object, ...]]


def _origin(origin: Origin) -> tuple[object, ...]:
    return origin.source, origin.file, origin.run_line, origin.machine, origin.campaign


def _model(model: Model) -> tuple[object, ...]:
    return model.name, model.quant, list(model.badges), model.type, model.params_b, model.size_gib


def _backend(backend: Backend) -> tuple[object, ...]:
    return backend.name, list(backend.tags)


def _test(test: Test) -> tuple[object, ...]:
    return test.name, test.n_prompt, test.n_gen, test.depth


def _setup(setup: Setup) -> tuple[object, ...]:
    names = [device.name for device in setup.devices]
    details = [{key: value for key, value in device._asdict().items() if key != "name"} for device in setup.devices]
    return dict(setup.settings), names, details, setup.cpu, *setup.build, list(setup.warnings)


def _planned(planned: tuple[Test, ...] | None) -> tuple[object, ...]:
    return (None if planned is None else [test.label for test in planned],)


_MODEL = Part("model", ("model", "quant", "badges", "model_type", "params_b", "size_gib"), _model)
_BACKEND = Part("backend", ("backend", "tags"), _backend)
_SETUP = Part(
    "setup", ("settings", "devices", "device_details", "cpu", "build_commit", "build_number", "warnings"), _setup
)
_ORIGIN = Part("origin", ("source", "file", "run_line", "machine", "campaign"), _origin)

# In the order of the published columns. A plain name is a field that is published as it is.
Layout = tuple[Part | str, ...]
RESULT: Layout = (
    _MODEL,
    _BACKEND,
    Part("test", ("test", "n_prompt", "n_gen", "depth"), _test),
    *("tps", "stddev", "repetitions", "time"),
    _SETUP,
    _ORIGIN,
    *("line", "format"),
)
FAILURE: Layout = (
    _MODEL,
    _BACKEND,
    *("depth", "kind", "message", "hint"),
    Part("planned", ("planned_tests",), _planned),
    _SETUP,
    _ORIGIN,
    "line",
)

INTEGERS = frozenset({"n_prompt", "n_gen", "depth", "repetitions", "build_number", "run_line", "line"})
FLOATS = frozenset({"tps", "stddev", "params_b", "size_gib"})
NESTED = frozenset({"badges", "tags", "settings", "devices", "device_details", "warnings", "planned_tests"})
