"""Which columns of an owner's table or records are likely to be what. This only suggests, and never reads."""

import re
from collections.abc import Sequence

from sitegen.config import BLANK
from sitegen.ingest.own_numbers import split_speed
from sitegen.ingest.own_records import OwnRecord, setting_fields

_TEST = re.compile(r"(?<![a-z])(?:pp|tg) ?(\d+)")
_RATE = re.compile(
    r"(?<![a-z])(?:(?:t|tk|toks?|tokens?)(?:/|[ _]per[ _]|_)s(?:ec(?:ond)?)?|tps|per_second|speed)(?![a-z])"
)
_OF_PROMPTS = re.compile(r"(?<![a-z])(?:pp|prompt|prefill)(?![a-z])")
_NO_SPEED = re.compile(
    r"%|\(s(?:ec|econds)?\)|(?<![a-z\d])(?:std|stddev|stdev|ratio|speedup|ms|time|latency|k)(?![a-z])"
)
_AT_DEPTH = re.compile(r"@ ?d(\d+)(?![a-z\d])|@|depth|context|ctx")
_COLUMNS = {
    "model": r"model(?:[ _](?:name|file))?",
    "quant": r"quant\w*",
    "backend": r"backend|toolbox",
    "variant": r"variant|mode|config\w*",
    "machine": r"machine|hardware|gpu|device",
    "depth": r"(?:n_)?depth",
    "concurrency": r"concurrency",
    "time": r"date|timestamp",
}
_CONTEXT = r"context(?:[ _](?:size|length))?|(?:n_)?ctx"  # It may be the size of the cache, and so is no depth.
_SIZES = {
    "n_prompt": r"n_prompt|prompt_(?:n|tokens)",
    "n_gen": r"n_gen|predicted_n|(?:completion|output|gen)_tokens",
}


def speed_columns(records: Sequence[OwnRecord], heading: str | None) -> list[str]:
    """Under a heading such as `Speeds (tok/s)`, a table may have a column for each machine, and name no unit."""
    numeric = [name for name in _columns(records) if speeds_in(records, name)]
    named = [name for name in numeric if _is_speed(name.lower())]
    is_of_speeds = heading and _RATE.search(heading.lower())
    return named or (numeric if is_of_speeds and _first(_columns(records), _COLUMNS["model"]) else [])


def likely_fields(records: Sequence[OwnRecord], speeds: Sequence[str]) -> dict[str, str | int]:
    """Return the `[source.fields]` that would read these records. Among several columns, only the owner can choose."""
    columns = _columns(records)
    fields: dict[str, str | int] = {key: name for key, words in _COLUMNS.items() if (name := _first(columns, words))}
    fields = {"model": BLANK} | fields
    for key, size_key, is_prompt in (("prompt_tps", "n_prompt", True), ("gen_tps", "n_gen", False)):
        if alike := [name for name in speeds if bool(_OF_PROMPTS.search(name.lower())) == is_prompt]:
            sizes = {int(size[1]) if (size := _TEST.search(name.lower())) else None for name in alike}
            fields[key] = alike[0] if len(alike) == 1 else BLANK
            fields[size_key] = (sizes.pop() if len(sizes) == 1 else None) or _first(columns, _SIZES[size_key]) or BLANK
            if len(alike) == 1 and "(backend)" in alike[0].lower():
                fields.setdefault("backend", alike[0])
    depths = {_depth_in(name) for name in speeds}
    if depths - {0}:
        fields.setdefault("depth", depths.pop() if len(depths) == 1 else BLANK)
    return fields


def _depth_in(heading: str) -> str | int:
    """Only llama-bench's own `@ d4096` is sure. `32k` may be 32,000 or 32,768, and a context may have been empty."""
    found = _AT_DEPTH.search(heading.lower())
    return 0 if not found else int(found[1]) if found[1] else BLANK


def likely_settings(records: Sequence[OwnRecord]) -> list[str]:
    """Return the columns of settings in which the records differ."""
    columns = _columns(records)
    named = [*setting_fields(columns), *filter(None, [_first(columns, _CONTEXT)])]
    return [name for name in named if len({str(record.fields.get(name)) for record in records}) > 1]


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
