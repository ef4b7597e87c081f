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
    values: Callable[[Any], tuple[object, ...]] | None = None  # None for one field that is published as it is


def _plain(*attributes: str) -> tuple[Part, ...]:
    return tuple(Part(attribute, (attribute.rpartition(".")[2],)) for attribute in attributes)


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
_ORIGIN = _plain("origin.source", "origin.file", "origin.run_line", "origin.machine", "origin.campaign")

_GROUPING = (
    *_plain("origin.experiment", "backend.variant"),
    Part("measurements", ("measurements",), lambda pairs: (dict(pairs),)),
    Part("inferred", ("inferred",), lambda names: (list(names),)),
)

# In the order of the published columns.
Layout = tuple[Part, ...]
RESULT: Layout = (
    _MODEL,
    _BACKEND,
    Part("test", ("test", "n_prompt", "n_gen", "depth"), attrgetter("name", "n_prompt", "n_gen", "depth")),
    *_plain("tps", "stddev", "repetitions", "time"),
    _SETUP,
    *_ORIGIN,
    *_plain("line", "format"),
    *_GROUPING,
)
FAILURE: Layout = (
    _MODEL,
    _BACKEND,
    *_plain("depth", "kind", "message", "hint"),
    Part("planned", ("planned_tests",), lambda tests: (None if tests is None else [test.label for test in tests],)),
    _SETUP,
    *_ORIGIN,
    *_plain("line"),
    *_GROUPING,
)

SOURCE = ("name", "machine", "campaign")

INTEGERS = frozenset({"n_prompt", "n_gen", "depth", "repetitions", "build_number", "run_line", "line"})
FLOATS = frozenset({"tps", "stddev", "params_b", "size_gib"})
NESTED = frozenset(
    {"badges", "tags", "settings", "devices", "device_details", "warnings", "planned_tests", "measurements", "inferred"}
)
