"""The published fields of results and failures. `export`, a site's downloads and `sitegen.load` all have these."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from sitegen.records import Device, Test


class Field(NamedTuple):
    dtype: str  # in a DataFrame
    attribute: str  # of a record, such as `model.name`
    convert: Callable[[Any], object] | None = None  # makes a list or a dict of what was read

    @property
    def part(self) -> str:
        return self.attribute.partition(".")[0]

    @property
    def read(self) -> Callable[[Any], object]:
        return attrgetter(self.attribute)


def _text(attribute: str) -> Field:
    return Field("string", attribute)


def _integer(attribute: str) -> Field:
    return Field("Int64", attribute)  # one unknown value would turn plain integers into floats


def _number(attribute: str) -> Field:
    return Field("float64", attribute)


def _nested(attribute: str, convert: Callable[[Any], object]) -> Field:
    return Field("object", attribute, convert)


def _device_names(devices: Sequence[Device]) -> list[str]:
    return [device.name for device in devices]


def _device_details(devices: Sequence[Device]) -> list[dict[str, object]]:
    return [{key: value for key, value in device._asdict().items() if key != "name"} for device in devices]


def _test_labels(tests: Sequence[Test] | None) -> list[str] | None:
    return None if tests is None else [test.label for test in tests]


_SUBJECT = {
    "model": _text("model.name"),
    "quant": _text("model.quant"),
    "badges": _nested("model.badges", list),
    "model_type": _text("model.type"),
    "params_b": _number("model.params_b"),
    "size_gib": _number("model.size_gib"),
    "backend": _text("backend.name"),
    "tags": _nested("backend.tags", list),
}
_RUN = {
    "settings": _nested("setup.settings", dict),
    "devices": _nested("setup.devices", _device_names),
    "device_details": _nested("setup.devices", _device_details),
    "cpu": _text("setup.cpu"),
    "build_commit": _text("setup.build.commit"),
    "build_number": _integer("setup.build.number"),
    "warnings": _nested("setup.warnings", list),
    "source": _text("origin.source"),
    "file": _text("origin.file"),
    "run_line": _integer("origin.run_line"),
    "machine": _text("origin.machine"),
    "campaign": _text("origin.campaign"),
    "line": _integer("line"),
}
_GROUPING = {
    "experiment": _text("origin.experiment"),
    "variant": _text("backend.variant"),
    "measurements": _nested("measurements", dict),
    "inferred": _nested("inferred", list),
    "trained_context": _integer("model.trained_context"),
    "tool": _text("origin.tool"),
}

# The published fields, in their order.
RESULT_FIELDS = {
    **_SUBJECT,
    "test": _text("test.name"),
    "n_prompt": _integer("test.n_prompt"),
    "n_gen": _integer("test.n_gen"),
    "depth": _integer("test.depth"),
    "tps": _number("tps"),
    "stddev": _number("stddev"),
    "repetitions": _integer("repetitions"),
    "time": _text("time"),
    **_RUN,
    "format": _text("format"),
    **_GROUPING,
    "concurrency": _integer("test.concurrency"),
    "tool_label": _text("tool_label"),
}
FAILURE_FIELDS = {
    **_SUBJECT,
    "depth": _integer("depth"),
    "kind": _text("kind"),
    "message": _text("message"),
    "hint": _text("hint"),
    "planned_tests": _nested("planned", _test_labels),
    **_RUN,
    **_GROUPING,
    "concurrency": _integer("concurrency"),
}
