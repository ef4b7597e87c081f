"""What the fields are that a wrapper script or an author added: a variant, settings, measurements, or none of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from sitegen.dataset.sheets import Guess
from sitegen.ingest.text.redact import is_secret_name
from sitegen.records import Notice, Result, Rules, Setup, Value

_MOST_VALUES = 8  # of a whole number that is a setting
_VARIANT_NAMES = ("variant", "label", "branch", "build")
_NAMES = {  # what a field's own name says it is; the first that matches decides
    kind: re.compile(rf"(?:^|_)(?:{words})(?:_|$)")
    for kind, words in {
        "version": "version|ver|driver|mesa|kernel|firmware|commit|hash|sha",
        "id": "id|uuid|guid|pid|seed|index|idx|timestamp|date|datetime|epoch|notes?|comments?|remarks?|description"
        "|^(?:run|rep|repeat|iteration|iter|trial|attempt|no|cmd|command|argv|args|file|path|log)$"
        "|(?:run|rep|trial)_(?:no|num|number|name)|^time$|(?:start|end|started|finished|created)_(?:time|at)",
        "limit": "limit|cap|target|budget",
        "measured": "peak|avg|mean|median|delta|temp|temperature|used|usage|util|utilization|duration|elapsed|energy"
        "|latency|rss|(?:max|min|start|end)_.*_?(?:[mg]i?b|w|c)",
    }.items()
}
_OWN_ID = re.compile(r"(?:gpu|device|card|model)_(?:id|index)$")  # these choose something
_STAMP = re.compile(r"\d{4}-?\d\d-?\d\d[T ]\d\d.*|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|1\d{9}(?:\d{3}|\.\d+)?")
_TEST_WORD = re.compile(r"(?i)(?:pp|tg|pg|prompt|prefill|gen|generation|decode)(?![a-z]).*")
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d{1,20})?(?:[eE][-+]?\d{1,2})?")
_BLANK = frozenset({"", "nan", "null", "none", "n/a", "-", "–"})
_EVIDENCE = {
    "variant": "text that names what was run",
    "setting": "text, or a few whole numbers",
    "measurement": "a number that moves from run to run",
}

_Column = list[tuple[Result, str]]  # one field's text in each result that has it


def sort_added(results: Sequence[Result], rules: Mapping[str, Rules]) -> tuple[list[Result], list[Guess], list[Notice]]:
    columns: dict[str, dict[str, _Column]] = defaultdict(lambda: defaultdict(list))
    quoted = set()
    for result in results:
        for key, text, is_quoted in result.added:
            columns[result.origin.source][key].append((result, text))
            if is_quoted:
                quoted.add((result.origin.source, key))
    kinds: dict[tuple[str, str], str] = {}
    guesses, notices = [], []
    for source, own in rules.items():
        stated = dict.fromkeys(own.settings, "setting") | dict.fromkeys(own.measurements, "measurement")
        stated = {key: stated[name] for key in columns[source] for name in stated if name.lower() == key.lower()}
        named = {key.lower(): key for key, column in columns[source].items() if _can_be_variant(column)}
        variant = next((named[name] for name in _VARIANT_NAMES if name in named and named[name] not in stated), None)
        for key, column in columns[source].items():
            kind = stated.get(key) or ("variant" if key == variant else _kind(key, column, (source, key) in quoted))
            kind = "a secret" if is_secret_name(key) else kind
            if kind == "measurement" and (odd := next((pair for pair in column if not _is_numeric(pair[1])), None)):
                message = f"{key} is {odd[1]!r}, which is no number, so it is left out. List it under settings."
                notices.append(Notice(message, source, odd[0].origin.file, odd[0].line))
            if (source, key) in quoted and kind == "setting":
                kind = "text"
            kinds[source, key] = kind
            if key not in stated:
                label = "setting" if kind == "text" else kind if kind in _EVIDENCE else "left out"
                guesses.append(Guess(f"field {label}", key, _EVIDENCE.get(label, kind), source))
        known = {key.lower() for key in columns[source]}
        notices += [
            Notice(f"source {source!r} has no added field {name!r}. It has: {', '.join(columns[source]) or 'none'}.")
            for name in (*own.settings, *own.measurements)
            if name.lower() not in known and not own.stored_in
        ]
    return [_settled(result, kinds) if result.added else result for result in results], guesses, notices


def _can_be_variant(column: _Column) -> bool:
    return not all(_is_numeric(text) or _STAMP.fullmatch(text) or _TEST_WORD.fullmatch(text) for _, text in column)


def _kind(key: str, column: _Column, is_quoted: bool) -> str:
    """A setting, a measurement, or why the field is left out of comparisons."""
    name = re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", "_", key)).strip("_").lower()
    says = next((kind for kind, pattern in _NAMES.items() if pattern.search(name)), None)
    values = {text for _, text in column}
    filled = {text for text in values if text.lower() not in _BLANK}
    is_numeric = says != "version" and bool(filled) and all(map(_is_numeric, filled))
    if is_numeric and _restates(column, lambda result, text: abs(_number(text) - result.tps) < 0.051):
        return "it restates the speed"
    if is_numeric and says == "measured":
        return "measurement"
    if (says == "id" and not _OWN_ID.search(name)) or (filled and all(map(_STAMP.fullmatch, filled))):
        return "an id, a time or a note"
    if (filled and all(map(_TEST_WORD.fullmatch, filled))) or (is_numeric and _restates_test(column)):
        return "it restates the test"
    if is_numeric and not is_quoted and says != "limit":
        is_few = len(filled) <= _MOST_VALUES and all(text.lstrip("+-").isdigit() for text in filled)
        if not is_few:
            return "measurement"
    if len(values) > 1 and (own := _twin_setting(column)):
        return f"it restates {own}"
    if not is_numeric and says != "version" and _differs_in_every_run(column, values):
        return "text that differs in every run"
    return "setting"


def _restates(column: _Column, agrees: Callable[[Result, str], bool]) -> bool:
    return all(agrees(result, text) for result, text in column if text.lower() not in _BLANK)


def _restates_test(column: _Column) -> bool:
    sizes: tuple[Callable[[Result], int], ...] = (
        lambda result: result.test.n_prompt + result.test.n_gen,
        lambda result: result.test.n_prompt,
        lambda result: result.test.n_gen,
        lambda result: result.test.depth,
    )
    pairs = [(result, _number(text)) for result, text in column if text.lower() not in _BLANK]
    return any(number for _, number in pairs) and any(all(size(r) == number for r, number in pairs) for size in sizes)


def _twin_setting(column: _Column) -> str | None:
    """The model, or llama-bench's own setting, with which this field always varies."""
    seen = {(text, result.setup.settings, result.model.name) for result, text in column}
    rows: list[tuple[str, dict[str, Hashable]]] = [(text, {**dict(own), "the model": name}) for text, own, name in seen]
    count = len({text for text, _ in rows})
    for key in sorted({key for _, settings in rows for key in settings}):
        pairs = {(text, settings.get(key)) for text, settings in rows}
        if len(pairs) == count == len({value for _, value in pairs}):
            return key
    return None


def _differs_in_every_run(column: _Column, values: set[str]) -> bool:
    """Two runs cannot show it. A value that returns, in another run of a test or for another model, was chosen."""
    is_prose = all(text.count(" ") > 1 for text in values)
    models = {(text, result.model.name) for result, text in column}
    tests = {(text, result.test) for result, text in column}
    return len(values) > 2 - is_prose and len(models) == len(values) and len(tests) == len(column)


def _settled(result: Result, kinds: Mapping[tuple[str, str], str]) -> Result:
    settings, measurements, backend = [], [], result.backend
    for key, text, _ in result.added:
        kind = kinds[result.origin.source, key]
        if kind == "measurement" and _NUMBER.fullmatch(text):
            measurements.append((key, _number(text)))
        elif kind in ("setting", "text"):
            settings.append((key, _setting(text, kind == "text")))
        elif kind == "variant" and text and not backend.variant:
            backend = backend._replace(variant=text)
    setup = _with_settings(result.setup, tuple(settings)) if settings else result.setup
    return result._replace(backend=backend, setup=setup, measurements=tuple(measurements), added=())


@lru_cache(maxsize=4096)
def _with_settings(setup: Setup, added: tuple[tuple[str, Value], ...]) -> Setup:
    return setup._replace(settings=tuple(sorted((dict(added) | dict(setup.settings)).items())))


def _setting(text: str, is_quoted: bool) -> Value:
    """A number only where that loses nothing of the text: `25.10` and `007` stay as they were written."""
    if not is_quoted and text.lower() in ("true", "false"):
        return int(text.lower() == "true")
    with suppress(ValueError):
        number = _number(text)
        if str(number) == text and (isinstance(number, int) or not is_quoted):
            return number
    return text


def _is_numeric(text: str) -> bool:
    return text.lower() in _BLANK or _NUMBER.fullmatch(text) is not None


def _number(text: str) -> int | float:
    if not _NUMBER.fullmatch(text):
        raise ValueError(text)
    return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
