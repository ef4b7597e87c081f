"""The dataset as pandas tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import pandas as pd

from sitegen.export import schema
from sitegen.records import Failure, Findings, Result


@dataclass(frozen=True)
class Tables:
    """One row per result and per failed run, with the fields of `results.json`. Unknown values are missing."""

    results: pd.DataFrame
    failures: pd.DataFrame


def make_tables(records: Findings) -> Tables:
    return Tables(_frame(records.results, schema.RESULT), _frame(records.failures, schema.FAILURE))


def _frame(records: Sequence[Result | Failure], layout: schema.Layout) -> pd.DataFrame:
    columns: dict[str, list[Any]] = {}
    for part in layout:
        if part.values is None:
            columns[part.fields[0]] = list(map(attrgetter(part.attribute), records))
        else:
            values = [part.values(own) for own in map(attrgetter(part.attribute), records)]
            columns |= {name: [row[index] for row in values] for index, name in enumerate(part.fields)}
    return pd.DataFrame({name: pd.Series(values, dtype=_dtype(name)) for name, values in columns.items()})


def _dtype(name: str) -> str:
    # Nullable integers, because one gap would turn a plain integer column into floats.
    if name in schema.INTEGERS:
        return "Int64"
    return "float64" if name in schema.FLOATS else "object" if name in schema.NESTED else "string"
