"""What the names of files and folders say: dates, counters, hardware, and words that describe nothing in the log."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.files import file_stem
from sitegen.identity.settings import effective_settings
from sitegen.records import Record

_MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
_YEAR, _MM, _DD = r"20[2-9]\d", r"0[1-9]|1[0-2]", r"0[1-9]|[12]\d|3[01]"
_TIME = r"(?:[T_ -]?[0-2]\d[-_:.h]?[0-5]\d(?:[-_:.m]?[0-5]\d)?Z?(?!\d))?"
_DATES = [
    re.compile(rf"(?<![0-9]){pattern}(?![0-9])", re.IGNORECASE)
    for pattern in (
        rf"(?P<year>{_YEAR})(?P<mark>[-_./]?)(?P<month>{_MM})(?P=mark)(?P<day>{_DD}){_TIME}",
        rf"(?P<year>{_YEAR})[-_./](?P<month>{_MM})",
        rf"(?P<dmy>)(?P<day>1[3-9]|[23]\d)[-_.](?P<month>{_MM})[-_.](?P<year>{_YEAR})",
        rf"(?P<mdy>)(?P<month>{_MM})[-_.](?P<day>1[3-9]|[23]\d)[-_.](?P<year>{_YEAR})",
        rf"(?:{_MM})[-_.](?:{_MM})[-_.](?P<year>{_YEAR})",  # day and month could be either way round
        rf"(?P<year>{_YEAR})[-_. ]?q(?P<quarter>[1-4])(?![a-z]|_[\dk])",
        rf"(?<![^/])(?P<year>2[3-9])(?P<month>{_MM})(?P<day>{_DD})(?=[-_/]|$)",
        rf"(?P<year>{_YEAR})[-_. /]?(?P<month>{_MONTH})(?![a-z])(?:[-_. ]?(?P<day>[0-3]?\d))?",
        rf"(?:(?P<day>[0-3]?\d)[-_. ]?)?(?<![a-z])(?P<month>{_MONTH})[-_. ]?(?P<year>{_YEAR})",
        rf"(?<![a-z])(?P<month>{_MONTH})[-_. ]?(?P<day>[0-3]?\d)(?![a-z])(?:,?[-_. ](?P<year>{_YEAR}))?",
        # `dec` in a longer name is more often decoding.
        rf"(?:(?<![a-z])(?=(?:{'|'.join(_MONTHS)})(?![a-z]))|(?<![^/])(?=[a-z]+(?:/|$)))(?P<month>{_MONTH})(?![a-z])",
    )
]
_WORD = re.compile(r"(?:[^\W_]|(?<=\d)\.(?=\d))+")
# After these, a number is a value and no counter.
_POWER = r"(?:(?:power[-_ ]?)?(?:mode|limit|cap|profile)|power|tdp|pl|nvpmodel|clock|freq)[-_ /=]\d+"
_VERSION = r"(?:driver|mesa|kernel|version)[-_ =]\d+|cuda[-_]1\d|rocm[-_][5-9]"
_WORD_OR_VALUE = re.compile(rf"(?i:{_POWER}|{_VERSION})(?![^\W_]|\.\d)|{_WORD.pattern}")
_COMPUTER = re.compile(
    r"(?:[^\W_]+[-_ ])*?(?:desktop|laptop|notebook|workstation|server|node|host|machine|pc|minipc|rig|nuc"
    r"|macbook|imac|thinkpad|steam[-_ ]?deck|jetson|(?:raspberry|orange)[-_ ]?pi|n(?:9[57]|1[05]0|30[05]))"
    r"(?:[-_ ]?\d{1,3}|[-_ ][a-z])?",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:(?:re)?runs?|rep|repeat|retry|trial|try|iter|iteration|take|pass|round|attempt|sample|copy|again|night|day"
    r"|logs?|results?|output|out|bench|benchmarks?|raw|data|std(?:out|err)|llama|cpp|gguf)\d*|(?:r|no|test)?\d+"
    r"|(?:pp|tg|depth)\d+k?|[pnd](?:\d|\d+k)"
)
_SIZE = re.compile(r"[pnd](\d{2,9})")  # a test's, unless it is hardware such as p40 or n100
_OPTIONS = {"ub": "n_ubatch", "ubatch": "n_ubatch", "b": "n_batch", "batch": "n_batch", "t": "n_threads"}
_OPTIONS |= {
    "threads": "n_threads",
    "ngl": "n_gpu_layers",
    "fa": "flash_attn",
    "ncmoe": "n_cpu_moe",
    "mmap": "use_mmap",
}
# Words that name a condition of the runs. They are never a round of the same work.
_CONDITION = re.compile(
    r"\d+(?:w|watts?|mhz|ghz)|on|off|maxn\w*|eco|turbo|performance|powersave|balanced|silent|battery|oc|overclock\w*"
    r"|undervolt\w*|stock|vanilla|upstream|mainline|master|patched"
    f"|{_POWER}"
)


class Date(NamedTuple):
    """A part that the name leaves open is 0."""

    year: int
    month: int
    day: int
    name: str  # for a campaign
    style: str = ""  # "dmy" or "mdy", where its spelling shows that

    def name_among(self, styles: Collection[str]) -> str:
        """03-02-2026 is read as the dates beside it are written."""
        if self.month or len(styles) != 1:
            return self.name
        first, second = self.name[:2], self.name[3:5]
        return f"{self.year}-{second}-{first}" if "dmy" in styles else f"{self.year}-{first}-{second}"


class Word(NamedTuple):
    text: str
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.text.casefold()


@lru_cache(maxsize=4096)
def date_in(text: str) -> Date | None:
    """The last date of the most exact kind."""
    for match in (found[-1] for pattern in _DATES if (found := list(pattern.finditer(text)))):
        parts = match.groupdict()
        year, day, month = int(parts.get("year") or 0), int(parts.get("day") or 0), (parts.get("month") or "0").lower()
        number = int(month) if month.isdigit() else [name[:3] for name in _MONTHS].index(month[:3]) + 1
        year += 2000 * (0 < year < 100)
        name = f"{year}-{number:02}" + f"-{day:02}" * bool(day) if month.isdigit() and number else match[0]
        style = "".join(parts.keys() & {"dmy", "mdy"})
        return Date(year, number or 3 * int(parts.get("quarter") or 0), day, name, style)
    return None


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[Word, ...]:
    """All but dates, counters, and words that any log could be called."""
    for pattern in _DATES:
        text = pattern.sub(lambda match: " " * len(match[0]), text)
    words = (Word(match[0], *match.span()) for match in _WORD_OR_VALUE.finditer(text))
    return tuple(word for word in words if not _is_filler(word.key))


def _is_filler(word: str) -> bool:
    size = _SIZE.fullmatch(word)
    return int(size[1]) % 16 == 0 or int(size[1]) % 500 == 0 if size else _FILLER.fullmatch(word) is not None


def names_computer(folder: str) -> bool:
    return len(folder) < 60 and _COMPUTER.fullmatch(folder) is not None


def free_stem(record: Record) -> str:
    """The file's name, unless every part of it is a label, as in `MODEL__BACKEND` and in the name of a job."""
    stem = file_stem(record.origin.file).rpartition("/")[2]
    return "" if record.origin.job or ("__" in stem and record.model.is_given and record.backend.is_given) else stem


def is_condition(word: str) -> bool:
    return _CONDITION.fullmatch(word) is not None


class Described:
    """The words that only repeat what some records say: their model, build and settings, and perhaps their backend."""

    def __init__(self, records: Iterable[Record]) -> None:
        kinds = {(record.model, record.backend, record.setup) for record in records}
        self.models = {model for model, _, _ in kinds}
        self.names = {_squeezed(name) for model in self.models for name in (model.name, model.type) if name}
        self.parts = {part.casefold() for m in self.models for part in _WORD.findall(f"{m.name or ''} {m.type or ''}")}
        self.backends = {part.casefold() for _, backend, _ in kinds for part in _WORD.findall(backend.name or "")}
        self.backends |= {"hip"} if "rocm" in self.backends else set()
        self.builds = {setup.build for *_, setup in kinds}
        self.settings = {pair for *_, setup in kinds for pair in effective_settings(setup).items()}

    def is_model(self, word: str) -> bool:
        if word in self.parts or (len(word) > 3 and any(_squeezed(word) in name for name in self.names)):
            return True
        size = re.search(r"(\d+(?:\.\d+)?)([bm])$", word)  # coder30b
        billions = size and float(size[1]) / (1 if size[2] == "b" else 1000)
        return bool(billions and any(0.7 < billions / model.params_b < 1.4 for model in self.models if model.params_b))

    def is_build(self, word: str) -> bool:
        is_hash = len(word) > 5 and any((commit or "")[:7] == word[:7] for commit, _ in self.builds)
        return is_hash or any(word in (f"b{number}", f"build{number}") for _, number in self.builds) or word == "build"

    def is_setting(self, word: str) -> bool:
        option = _OPTIONS.get(word.rstrip("0123456789"))
        values = (value.casefold() for _, value in self.settings if isinstance(value, str))
        is_option = word[-1].isdigit() and any(key == option for key, _ in self.settings)
        return is_option or (not word.isalpha() and any(word == value.partition("_")[0] for value in values))

    def __contains__(self, word: str) -> bool:
        return self.is_model(word) or self.is_build(word) or self.is_setting(word)

    def covers(self, name: str) -> bool:
        """Whether a folder's name says nothing new about the records in it."""
        words = [word.key for word in words_of(name)]
        is_one_model = len({model.params_b for model in self.models}) == 1 and any(map(self.is_model, words))
        return is_one_model or all(word in self or word in self.backends for word in words)


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
