"""The normalized dataset as typed DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from sitegen.dataset.fields import FAILURE_FIELDS, RESULT_FIELDS, Field
from sitegen.records import Findings, Record


@dataclass(frozen=True)
class Tables:
    """One row per result and per failed run, with the fields of `results.json`. Unknown values are missing."""

    results: pd.DataFrame
    failures: pd.DataFrame


def make_tables(records: Findings) -> Tables:
    return Tables(make_frame(records.results, RESULT_FIELDS), make_frame(records.failures, FAILURE_FIELDS))


def make_frame(records: Sequence[Record], fields: Mapping[str, Field]) -> pd.DataFrame:
    """Return a row for each record. Each has lists and dicts of its own, so that editing one changes no other."""
    columns = {}
    for name, field in fields.items():
        values = map(field.read, records)
        columns[name] = pd.Series(list(map(field.convert, values) if field.convert else values), dtype=field.dtype)
    return pd.DataFrame(columns)
