"""What the names of files and folders say: dates, and the words that repeat nothing that the run says itself."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from sitegen.dataset.labels.series import Series
from sitegen.identity.settings import OPTIONS, effective_settings
from sitegen.records import Backend, Model, Setup

Day = tuple[int, int, int]  # year, month and day
_Key = TypeVar("_Key", bound=Hashable)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_SHORT_MONTHS = [name[:3] for name in _MONTHS]
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_YEAR, _MM, _DD = r"20[2-9]\d", r"0[1-9]|1[0-2]", r"0[1-9]|[12]\d|3[01]"
_TIME = r"(?:[T_ -]?[0-2]\d[-_:.h]?[0-5]\d(?:[-_:.m]?[0-5]\d)?Z?(?!\d))?"
_DATES = [
    re.compile(rf"(?<![0-9]){pattern}(?![0-9])", re.IGNORECASE)
    for pattern in (
        rf"(?P<year>{_YEAR})(?P<mark>[-_./]?)(?P<month>{_MM})(?P=mark)(?P<day>{_DD}){_TIME}",
        rf"(?P<month>{_DD})(?P<mark>[-_.])(?P<day>{_DD})(?P=mark)(?P<last_year>{_YEAR})",
        rf"(?P<year>{_YEAR})[-_./](?P<month>{_MM})",
        rf"(?P<year>{_YEAR})[-_. /]?(?P<month>{_MONTH})(?![a-z])(?:[-_. ]?(?P<day>[0-3]?\d))?",
        rf"(?:(?P<day>[0-3]?\d)[-_. ]?)?(?<![a-z])(?P<month>{_MONTH})[-_. ]?(?P<year>{_YEAR})",
        rf"(?<![a-z])(?P<month>{_MONTH})[-_. ]?(?P<day>[0-3]?\d)(?![a-z])(?:,?[-_. ](?P<year>{_YEAR}))?",
        rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})(?![a-z])",
        rf"(?<![^/])(?P<month>{_MONTH})(?=/|$)",  # `dec` in a longer name is more often decoding
    )
]
_WORD = re.compile(r"(?:[^\W_]|(?<=\d)\.(?=\d))+")
# What any log could be called, a counter such as `run-2`, a test, and a number that is long enough to be an id.
_FILLER = re.compile(
    r"(?<![^\W_])(?:(?:(?:re)?runs?|rep|repeat|retry|trial|try|iter|iteration|pass|round|attempt|test)(?:[-_ #]*\d+)?"
    r"|night[-_ #]*\d+"
    r"|logs?|results?|output|out|bench|benchmarks?|raw|data|llama|cpp|r\d\d?|(?:pp|tg|d|depth)\d+k?|\d{5,})"
    r"(?![^\W_]|\.\d)",
    re.IGNORECASE,
)


class Date(NamedTuple):
    """A part that the name leaves open is 0."""

    year: int
    month: int
    day: int
    name: str  # for a campaign
    has_year_last: bool = False  # As in 01-02-2026, so that its `month` may be the day.


class Word(NamedTuple):
    key: str  # in lower case
    start: int
    end: int


@lru_cache(maxsize=4096)
def date_in(text: str) -> Date | None:
    """Return the last date of the most exact kind."""
    for pattern in _DATES:
        if matches := list(pattern.finditer(text)):
            return _date(matches[-1])
    return None


def _date(match: re.Match[str]) -> Date:
    parts = match.groupdict()
    year, month, day = int(parts.get("year") or 0), parts["month"].lower(), int(parts.get("day") or 0)
    if last_year := parts.get("last_year"):
        return Date(int(last_year), int(month), day, match[0], has_year_last=True)
    if not month.isdigit():
        return Date(year, _SHORT_MONTHS.index(month[:3]) + 1, day, match[0])
    return Date(year, int(month), day, f"{year}-{month}-{day:02}" if day else f"{year}-{month}")


def days_of(dates: Mapping[_Key, Date]) -> dict[_Key, Day] | None:
    """Return the day of each date, or None where their order depends on whether the month or the day comes first."""
    month_first = {key: date[:3] for key, date in dates.items()}
    day_first = month_first | {key: (d.year, d.day, d.month) for key, d in dates.items() if d.has_year_last}
    readings = [
        days for days in (month_first, day_first) if all(month <= len(_MONTHS) for _, month, _ in days.values())
    ]
    orders = {tuple(sorted(days, key=days.__getitem__)) for days in readings}
    return readings[0] if len(orders) == 1 else None


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[Word, ...]:
    """Return all words but dates and those that any log could be called."""
    for pattern in (*_DATES, _FILLER):
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    return tuple(Word(match[0].casefold(), *match.span()) for match in _WORD.finditer(text))


def free_stem(run: Series) -> str:
    """Return the file's name, unless every part of it is a label, as in `MODEL__BACKEND` and in the name of a job."""
    is_labelled = "__" in run.stem and run.model.is_given and run.backend.is_given
    return "" if is_labelled or run.origin.job else run.stem


def free_words(text: str, run: Series) -> list[Word]:
    """Return the words of a name that say something new about a run."""
    return [word for word in words_of(text) if not restates(word.key, run)]


def restates(word: str, run: Series) -> bool:
    """Say whether a word only repeats the run's model, backend, settings or build."""
    commit = run.setup.build.commit or ""
    is_commit = len(word) > 6 and word[:7] == commit[:7]
    return is_commit or word in _stated_words(run.backend, run.setup) or names_model(word, run.model)


def names_model(word: str, model: Model) -> bool:
    words, squeezed = _model_words(model)
    return word in words or (len(word) > 3 and _squeezed(word) in squeezed)


def counters(words: Iterable[str]) -> Collection[str]:
    """Return the numbers among these words if they count up from the start: `1, 2, 3`, but not `13, 14`."""
    numbers = {word for word in words if word.isdecimal()}
    values = set(map(int, numbers))
    return numbers if values and min(values) <= 2 and max(values) - min(values) < len(values) else ()


@lru_cache(maxsize=4096)
def _model_words(model: Model) -> tuple[frozenset[str], str]:
    names = (model.name or "", model.type or "")
    return frozenset(_WORD.findall(" ".join(names).casefold())), " ".join(map(_squeezed, names))


@lru_cache(maxsize=4096)
def _stated_words(backend: Backend, setup: Setup) -> frozenset[str]:
    """A setting is written as its option and value, as in `ub512`, or as the start of its value, as in `q8`."""
    words = {*_WORD.findall((backend.name or "").casefold()), "build", f"b{setup.build.number}"}
    for key, value in effective_settings(setup).items():
        if key in OPTIONS:
            words.add(f"{OPTIONS[key][0].lstrip('-')}{value}")
        if key in ("type_k", "type_v"):
            words.add(str(value).partition("_")[0])
    return frozenset(words)


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
