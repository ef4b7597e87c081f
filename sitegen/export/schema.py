"""The published fields of each record, by the part of the record that they come from.

Parts are shared between many records, so exports convert each distinct part once.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from sitegen.records import Setup


class Part(NamedTuple):
    attribute: str
    fields: tuple[str, ...]
    values: Callable[[Any], tuple[object, ...]]


def _setup(setup: Setup) -> tuple[object, ...]:
    names = [device.name for device in setup.devices]
    details = [{key: value for key, value in device._asdict().items() if key != "name"} for device in setup.devices]
    return dict(setup.settings), names, details, setup.cpu, *setup.build, list(setup.warnings)


_MODEL = Part(
    "model",
    ("model", "quant", "badges", "model_type", "params_b", "size_gib"),
    lambda model: (model.name, model.quant, list(model.badges), model.type, model.params_b, model.size_gib),
)
_BACKEND = Part("backend", ("backend", "tags"), lambda backend: (backend.name, list(backend.tags)))
_SETUP = Part(
    "setup", ("settings", "devices", "device_details", "cpu", "build_commit", "build_number", "warnings"), _setup
)
_PLACE = ("source", "file", "run_line", "machine", "campaign")
_ORIGIN = Part("origin", _PLACE, attrgetter(*_PLACE))

_GROUPING = (
    Part("origin.experiment", ("experiment",), lambda name: (name,)),
    Part("backend.variant", ("variant",), lambda name: (name,)),
    Part("measurements", ("measurements",), lambda pairs: (dict(pairs),)),
    Part("inferred", ("inferred",), lambda names: (list(names),)),
)

# In the order of the published columns. A plain name is a field that is published as it is.
Layout = tuple[Part | str, ...]
RESULT: Layout = (
    _MODEL,
    _BACKEND,
    Part("test", ("test", "n_prompt", "n_gen", "depth"), attrgetter("name", "n_prompt", "n_gen", "depth")),
    *("tps", "stddev", "repetitions", "time"),
    _SETUP,
    _ORIGIN,
    *("line", "format"),
    *_GROUPING,
)
FAILURE: Layout = (
    _MODEL,
    _BACKEND,
    *("depth", "kind", "message", "hint"),
    Part("planned", ("planned_tests",), lambda tests: (None if tests is None else [test.label for test in tests],)),
    _SETUP,
    _ORIGIN,
    "line",
    *_GROUPING,
)

SOURCE = ("name", "machine", "campaign")

INTEGERS = frozenset({"n_prompt", "n_gen", "depth", "repetitions", "build_number", "run_line", "line"})
FLOATS = frozenset({"tps", "stddev", "params_b", "size_gib"})
NESTED = frozenset(
    {"badges", "tags", "settings", "devices", "device_details", "warnings", "planned_tests", "measurements", "inferred"}
)
