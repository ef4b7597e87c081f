"""Which columns of an owner's table or records are likely to be what. This only suggests, and never reads."""

import re
from collections.abc import Sequence

from sitegen.config import BLANK
from sitegen.ingest.own_numbers import split_speed
from sitegen.ingest.own_records import OwnRecord

_TEST = re.compile(r"(?<![a-z])(?:pp|tg) ?(\d+)")
_RATE = re.compile(
    r"(?<![a-z])(?:(?:t|tk|toks?|tokens?)(?:/|[ _]per[ _]|_)s(?:ec(?:ond)?)?|tps|per_second|speed)(?![a-z])"
)
_OF_PROMPTS = re.compile(r"(?<![a-z])(?:pp|prompt|prefill)(?![a-z])")
_NO_SPEED = re.compile(r"std|dev|%|ratio|speedup|(?<![a-z])ms(?![a-z])")
_COLUMNS = {
    "model": r"model(?:[ _](?:name|file))?",
    "quant": r"quant\w*",
    "backend": r"backend|toolbox",
    "variant": r"variant|mode|config\w*",
    "machine": r"machine|hardware|gpu|device",
    "depth": r"(?:n_)?depth",
    "concurrency": r"concurrency",
}
_SIZES = {
    "n_prompt": r"n_prompt|prompt_(?:n|tokens)",
    "n_gen": r"n_gen|predicted_n|(?:completion|output|gen)_tokens",
}


def speed_columns(records: Sequence[OwnRecord]) -> list[str]:
    return [name for name in _columns(records) if _is_speed(name.lower()) and speeds_in(records, name)]


def likely_fields(records: Sequence[OwnRecord]) -> dict[str, str | int]:
    """Return the `[source.fields]` that would read these records."""
    columns, speeds = _columns(records), speed_columns(records)
    fields: dict[str, str | int] = {key: name for key, words in _COLUMNS.items() if (name := _first(columns, words))}
    for key, size_key, is_prompt in (("prompt_tps", "n_prompt", True), ("gen_tps", "n_gen", False)):
        if column := next((name for name in speeds if bool(_OF_PROMPTS.search(name.lower())) == is_prompt), None):
            size = _TEST.search(column.lower())
            fields |= {key: column, size_key: int(size[1]) if size else _first(columns, _SIZES[size_key]) or BLANK}
            if "(backend)" in column.lower():
                fields.setdefault("backend", column)
    return fields


def speeds_in(records: Sequence[OwnRecord], column: str) -> list[str]:
    """Return the numbers of a column as they were typed."""
    cells = (split_speed(str(record.fields.get(column) or "").strip()) for record in records)
    return [cell.mean for cell in cells if cell and re.fullmatch(r"\d[\d.,]*", cell.mean)]


def _columns(records: Sequence[OwnRecord]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record.fields))


def _is_speed(heading: str) -> bool:
    return bool(_RATE.search(heading) or _TEST.search(heading)) and not _NO_SPEED.search(heading)


def _first(columns: Sequence[str], words: str) -> str | None:
    """A field of a nested object goes by its last name."""
    return next((name for name in columns if re.fullmatch(words, name.lower().rpartition(".")[2])), None)
