"""The normalized dataset as DataFrames: what `export`, `sitegen.load` and a site's downloads hand out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import attrgetter, is_
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from sitegen.records import Device, Findings, Record, Test

_Converted = TypeVar("_Converted")


@dataclass(frozen=True)
class Tables:
    """One row per result and per failed run, with the fields of `results.json`. Unknown values are missing."""

    results: pd.DataFrame
    failures: pd.DataFrame


class Field(NamedTuple):
    dtype: str  # in `Tables`
    read: Callable[[Any], object]  # takes a record
    convert: Callable[[Any], object] | None = None  # makes a list or a dict of what was read


def _text(attribute: str) -> Field:
    return Field("string", attrgetter(attribute))


def _integer(attribute: str) -> Field:
    return Field("Int64", attrgetter(attribute))  # one unknown value would turn plain integers into floats


def _number(attribute: str) -> Field:
    return Field("float64", attrgetter(attribute))


def _nested(attribute: str, convert: Callable[[Any], object]) -> Field:
    return Field("object", attrgetter(attribute), convert)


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


def make_frame(records: Sequence[Record], fields: Mapping[str, Field]) -> pd.DataFrame:
    """Return a row for each record, with every value exactly as the record has it.

    The columns hold Python objects, because a column of floats would write a stored `0` back as `0.0`. Records that
    share a part share its list or dict too.
    """
    columns = {}
    for name, field in fields.items():
        values = list(map(field.read, records))
        columns[name] = map_shared(field.convert, values) if field.convert else values
    return pd.DataFrame(columns, dtype=object)


def map_shared(convert: Callable[[Any], _Converted], values: Sequence[object]) -> list[_Converted]:
    """Convert each value, and one that many rows share only once. Equal is not enough for that: `0` equals `0.0`."""
    if values and all(map(is_, values, repeat(values[0]))):
        return [convert(values[0])] * len(values)
    identities = list(map(id, values))
    shared = dict(zip(identities, values, strict=True))
    converted = dict(zip(shared, map(convert, shared.values()), strict=True))
    return list(map(converted.__getitem__, identities))


def make_tables(records: Findings) -> Tables:
    """Return the results and the failures with typed columns, to calculate with."""
    return Tables(_typed_frame(records.results, RESULT_FIELDS), _typed_frame(records.failures, FAILURE_FIELDS))


def _typed_frame(records: Sequence[Record], fields: Mapping[str, Field]) -> pd.DataFrame:
    frame = make_frame(records, fields).astype({name: field.dtype for name, field in fields.items()})
    for name, field in fields.items():
        if field.convert:  # a user who edits one row's list must not change the others
            frame[name] = pd.Series([field.convert(field.read(record)) for record in records], dtype=object)
    return frame
