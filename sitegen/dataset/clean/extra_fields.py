"""What the fields are that a wrapper script or an author added: a variant, settings, measurements, or none of them."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitegen.dataset.sheets import AddedField
from sitegen.ingest.formats.row import SETTING_NAMES
from sitegen.privacy.redact import is_secret_name, redact
from sitegen.records import Notice, Result, Rules, Setup, Value

_MOST_VALUES = 8  # of a whole number that is a setting
_LONGEST_SETTING = 60  # characters
_VARIANT_NAMES = ("variant", "label", "branch", "build")
_MEASURED_WORDS = frozenset({"peak", "avg", "max", "temp", "duration"})
_BOOKKEEPING_WORDS = frozenset({"run", "rep", "note", "notes"})
_STAMP = re.compile(r"\d{4}-?\d\d-?\d\d[T ]\d\d.*|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|1\d{9}(?:\d{3}|\.\d+)?")
_PATH = re.compile(r"^(?:[~.]{0,2}|[A-Za-z]:)[/\\]|[/\\].*\.[A-Za-z]\w*$")
_TEST_WORD = re.compile(r"(?i)(?:pp|tg|pg|prompt|prefill|gen|generation|decode)(?![a-z]).*")
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d{1,20})?(?:[eE][-+]?\d{1,2})?")
_BLANK = frozenset({"", "nan", "null", "none", "n/a", "-", "–"})


class _FieldValue(NamedTuple):
    """One field of one result."""

    result: Result
    text: str
    is_quoted: bool


_Column = list[_FieldValue]


def sort_added(
    results: Sequence[Result], rules: Mapping[str, Rules]
) -> tuple[list[Result], list[AddedField], list[Notice]]:
    """Return the results with their added fields put in place, what each field was taken for, and any warnings."""
    columns: dict[str, dict[str, _Column]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        for name, text, is_quoted in result.added:
            columns[result.origin.source][name].append(_FieldValue(result, text, is_quoted))
    fields = [field for source in rules for field in _fields(source, columns[source], rules[source])]
    warnings = [
        warning
        for source, stated in rules.items()
        for warning in (
            _unmet(source, results, stated) if stated.field_map else _warnings(source, columns[source], stated)
        )
    ]
    kinds = {(field.source, field.name): field.kind for field in fields}
    texts = {key for key in kinds if any(entry.is_quoted for entry in columns[key[0]][key[1]])}
    return (
        [_with_fields_in_place(result, kinds, texts) if result.added else result for result in results],
        fields,
        warnings,
    )


def _fields(source: str, columns: Mapping[str, _Column], rules: Rules) -> Iterator[AddedField]:
    stated = {name.lower(): "setting" for name in rules.settings or ()}
    stated |= {name.lower(): "measurement" for name in rules.measurements}
    named = {name.lower() for name, column in columns.items() if _can_be_variant(column)} - stated.keys()
    variant = next((name for name in _VARIANT_NAMES if name in named), None)
    for name, column in columns.items():
        if is_secret_name(name):
            yield AddedField(source, name, "left out", "a secret")
        elif name.lower() in stated:
            yield AddedField(source, name, stated[name.lower()], is_stated=True)
        elif name.lower() == variant:
            yield AddedField(source, name, "variant")
        elif reason := _reason_to_ignore(name, column):
            yield AddedField(source, name, "left out", reason)
        elif _is_measured(name, column):
            yield AddedField(source, name, "measurement")
        elif reason := _reason_for_no_setting(column, rules):
            yield AddedField(source, name, "left out", reason)
        else:
            yield AddedField(source, name, "setting")


def _warnings(source: str, columns: Mapping[str, _Column], rules: Rules) -> Iterator[Notice]:
    by_name = {name.lower(): column for name, column in columns.items()}
    for name in (*(rules.settings or ()), *rules.measurements):
        if name.lower() not in by_name and not rules.stored_in and not rules.is_part:
            yield Notice(f"source {source!r} has no added field {name!r}. It has: {', '.join(columns) or 'none'}.")
    for name in rules.measurements:
        if odd := next((entry for entry in _filled(by_name.get(name.lower(), [])) if not _is_number(entry.text)), None):
            message = f"{name} is {odd.text!r}, which is no number, so it is left out. List it under settings."
            yield Notice(message, source, odd.result.origin.file, odd.result.line)


def _unmet(source: str, results: Sequence[Result], rules: Rules) -> Iterator[Notice]:
    """The owner's own records have their settings and measurements already. Only some files need have each."""
    own = [result for result in results if result.origin.source == source]
    met = {name for result in own for name, _ in (*result.measurements, *result.setup.settings)}
    for name in (*(rules.settings or ()), *rules.measurements):
        if name not in met and SETTING_NAMES.get(name) not in met and not rules.is_part:
            yield Notice(f"no record of source {source!r} has a value for {name!r}. Check its spelling.")


def _can_be_variant(column: _Column) -> bool:
    texts = {entry.text for entry in _filled(column)}
    return not all(_is_number(text) or _STAMP.fullmatch(text) or _TEST_WORD.fullmatch(text) for text in texts)


def _reason_to_ignore(name: str, column: _Column) -> str | None:
    """Say why a field is neither a setting nor a measurement."""
    filled = _filled(column)
    if not filled:
        return None
    is_numeric = all(_is_number(entry.text) for entry in filled)
    if is_numeric and all(abs(_number(entry.text) - entry.result.tps) < 0.051 for entry in filled):
        return "it restates the speed"
    if is_numeric and _words(name) & _MEASURED_WORDS:
        return None
    if _words(name) & _BOOKKEEPING_WORDS or all(_STAMP.fullmatch(entry.text) for entry in filled):
        return "an id, a time or a note"
    if _restates_size(filled) if is_numeric else all(_TEST_WORD.fullmatch(entry.text) for entry in filled):
        return "it restates the test"
    return None


def _restates_size(filled: _Column) -> bool:
    """Say whether a number always equals one and the same size of the test."""
    tests = [(entry.result.test, _number(entry.text)) for entry in filled]
    agreements = [
        [size == number for size in (test.n_prompt, test.n_gen, test.depth, test.n_prompt + test.n_gen)]
        for test, number in tests
    ]
    return any(number for _, number in tests) and any(map(all, zip(*agreements, strict=True)))


def _is_measured(name: str, column: _Column) -> bool:
    """A number is measured if its name says so, or if it is not one of a few whole ones."""
    texts = {entry.text for entry in _filled(column)}
    if not texts or not all(map(_is_number, texts)):
        return False
    is_few = len(texts) <= _MOST_VALUES and all(text.lstrip("+-").isdigit() for text in texts)
    return bool(_words(name) & _MEASURED_WORDS) or not (is_few or any(entry.is_quoted for entry in column))


def _reason_for_no_setting(column: _Column, rules: Rules) -> str | None:
    texts = {entry.text for entry in column}
    if rules.settings is not None:
        return "not among the source's settings"
    if any(len(text) > _LONGEST_SETTING or "\n" in text or _PATH.search(text) for text in texts):
        return "a path, or long text"
    if len(texts) > 1 and (twin := _twin_setting(column)):
        return f"it restates {twin}"
    is_address = all("<address>" in redact(text) for text in texts)  # An RPC server is chosen, however many there are.
    if not is_address and not all(map(_is_number, texts)) and _differs_in_every_run(column, texts):
        return "text that differs in every run"
    return None


def _twin_setting(column: _Column) -> str | None:
    """Return the model, or the setting of llama-bench, with which this field always varies."""
    seen = {(entry.text, entry.result.setup.settings, entry.result.model.name) for entry in column}
    rows: list[tuple[str, dict[str, Hashable]]] = [
        (text, {**dict(settings), "the model": model}) for text, settings, model in seen
    ]
    count = len({text for text, _ in rows})
    for key in sorted({key for _, settings in rows for key in settings}):
        pairs = {(text, settings.get(key)) for text, settings in rows}
        if len(pairs) == count == len({value for _, value in pairs}):
            return key
    return None


def _differs_in_every_run(column: _Column, texts: set[str]) -> bool:
    """Two runs cannot show it. A value that returns, in another run of a test or for another model, was chosen."""
    models = {(entry.text, entry.result.model.name) for entry in column}
    tests = {(entry.text, entry.result.test) for entry in column}
    return len(texts) > 2 and len(models) == len(texts) and len(tests) == len(column)


def _with_fields_in_place(result: Result, kinds: Mapping[tuple[str, str], str], texts: set[tuple[str, str]]) -> Result:
    """Return the result with its fields in place. `texts` are the fields that some record has in quotes."""
    settings, measurements, backend = [], [], result.backend
    for name, text, _ in result.added:
        field = result.origin.source, name
        if kinds[field] == "measurement" and _is_number(text):
            measurements.append((name, _number(text)))
        elif kinds[field] == "setting":
            settings.append((name, _setting(text, field in texts)))
        elif kinds[field] == "variant" and text and not backend.variant:
            backend = backend._replace(variant=text)
    setup = _with_settings(result.setup, tuple(settings)) if settings else result.setup
    return result._replace(backend=backend, setup=setup, measurements=(*result.measurements, *measurements), added=())


@lru_cache(maxsize=4096)
def _with_settings(setup: Setup, added: tuple[tuple[str, Value], ...]) -> Setup:
    return setup._replace(settings=tuple(sorted((dict(added) | dict(setup.settings)).items())))


def _setting(text: str, is_quoted: bool) -> Value:
    """Return a number only where that loses nothing of the text: `25.10` and `007` stay as they were written."""
    if not is_quoted and text.lower() in ("true", "false"):
        return int(text.lower() == "true")
    if not _is_number(text):
        return text
    number = _number(text)
    return number if str(number) == text and (isinstance(number, int) or not is_quoted) else text


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}


def _filled(column: _Column) -> _Column:
    return [entry for entry in column if entry.text.lower() not in _BLANK]


def _is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
