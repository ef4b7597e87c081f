"""What an author's own lines say about the tables below them: a heading, the hardware and the model's file."""

import re
from functools import lru_cache
from typing import NamedTuple

from sitegen.identity.products import product_in, products_in

_LONGEST_LINE = 200  # characters
_INNERMOST = 7  # the level of a heading that has no `#` marks to count
_HASHES = re.compile(r"(#{1,6}) ++(.*?[^\s#])( ++#++)?")
_OTHER_HEADINGS = (
    re.compile(r"[=-]{2,}+ *+(\w.*?) *[=-]{2,}+"),  # === X ===
    re.compile(r"(?:<details[^<>]*+>)?<summary>(?:<\w++>)*+([^<>]++)(?:</\w++>)++"),
    re.compile(r"(?:\*\*|__)([^*]+?):?(?:\*\*|__):?"),
    re.compile(r"(\w[^\s:]*+(?: [^\s:]++){0,4}) ?:"),  # Before:
)
_HARDWARE_LINE = re.compile(
    r"[-*#\s]*+(?i:hardware|gpu)[* ]*+:[*\s`]*+((?:\d ?[x×] ?)?(?:[A-Z]|[a-z]++[A-Z\d])(?:[^\s*`]| (?! ))++)"
)
# Marks, perhaps a label, and a file with its folders: `- **Model:** models/heron.gguf`, or `=== heron.gguf ===`.
_MODEL_LINE = re.compile(
    r"(?:[-=#*_\s]|<\w++>)*+(?:\w[\w ]{0,30}+\**+:[*\s]++)?[`'\"]?(?:[^\s=]*[/\\])?"
    r"(\w[\w.+-]*\.gguf)(?:[-=#*_:`'\"\s]|</\w++>)*+"
)
_REPOSITORY_LINE = re.compile(r"[-*\s]*+(?i:model)[*:\s<]++https://huggingface\.co/[\w.-]++/([\w.-]++)[/>\s]*+")
_NAME_START = re.compile(r"(?:[A-Z\d]\S*+ ){0,3}")  # such as `2x NVIDIA GeForce `


class Above(NamedTuple):
    """The nearest of each kind of statement above some line, as it was written."""

    heading: str | None = None
    hardware: str | None = None
    title: str | None = None  # that of its file, where it names some hardware
    model_file: str | None = None  # or its repository on Hugging Face, which names only tables with no model


class Outline:
    """Follows the lines of a text that no program printed. `above` is what holds after the last of them."""

    def __init__(self) -> None:
        self.above = Above()
        self._is_in_fence = False
        self._hardware: list[tuple[int, str | None]] = []  # each with the level of its heading, outermost first
        self._level = 0  # of the last heading with `#` marks
        self._model_level = 0  # of the section in which the model's file was named
        self._listed_files: set[str] = set()  # those named since the last table or `#` heading

    def read(self, line: str) -> None:
        if line.startswith(("```", "~~~")) and line.count("```") < 2:
            self._is_in_fence = not self._is_in_fence
        elif len(line) > _LONGEST_LINE:
            return
        elif hardware := _hardware_on(line):
            self._hardware = [(0, hardware)]
            self.above = self.above._replace(hardware=hardware)
        elif heading := _heading_on(line, self._is_in_fence):
            self._enter_section(*heading)
        if match := _model_on(line):
            self._name_model(match[1])

    @property
    def awaits_table(self) -> bool:
        """Return whether a model's file was named, and no table has followed."""
        return bool(self._listed_files)

    def pass_table(self) -> None:
        self._listed_files.clear()

    def forget_model(self) -> None:
        self._listed_files.clear()
        self.above = self.above._replace(model_file=None)

    def _name_model(self, file: str) -> None:
        """Of a list of files, nothing shows which one a table is about."""
        self._listed_files.add(file)
        self._model_level = self._level
        self.above = self.above._replace(model_file=file if len(self._listed_files) == 1 else None)

    def _enter_section(self, level: int, heading: str) -> None:
        """The hardware that a heading names holds until the end of its section, and so does a model's file."""
        if level <= self._model_level:
            self.forget_model()
        if level < _INNERMOST:
            self._level = level
            self._listed_files.clear()
        self._hardware = [(outer, name) for outer, name in self._hardware if outer < level]
        products = products_in(heading)
        if any(product_in(product) != product_in(self._innermost_hardware() or "") for product in products):
            self._hardware.append((level, _subject(heading, products, is_title=level == 1)))
        self.above = self.above._replace(heading=heading, hardware=self._innermost_hardware())
        if level == 1:
            self.above = self.above._replace(title=heading if products else None)

    def _innermost_hardware(self) -> str | None:
        return self._hardware[-1][1] if self._hardware else None


def _subject(heading: str, products: list[str], *, is_title: bool) -> str | None:
    """Return the product that a heading is about. There is none in `3090 Ti or A100` or `Faster than an A100`."""
    if len(set(map(product_in, products))) > 1:
        return None
    words_before = heading.partition(products[0])[0]
    return products[0] if is_title or _NAME_START.fullmatch(words_before) else None


def _model_on(line: str) -> re.Match[str] | None:
    if ".gguf" in line:
        return _MODEL_LINE.fullmatch(line)
    return _REPOSITORY_LINE.fullmatch(line) if "huggingface" in line else None


def _hardware_on(line: str) -> str | None:
    """Return what a `Hardware:` or `GPU:` line names. A name has a digit or several words, unlike `GPU: Yes`."""
    match = _HARDWARE_LINE.match(line)
    return match[1].strip() if match and re.search(r"[\d ]", match[1].strip()) else None


@lru_cache(maxsize=1024)
def _heading_on(line: str, is_in_fence: bool) -> tuple[int, str] | None:
    """Return the level and the words of a heading. In a code fence, `# words` is a shell's comment."""
    if match := _HASHES.fullmatch(line):
        return None if is_in_fence and not match[3] else (len(match[1]), match[2])
    for pattern in _OTHER_HEADINGS:
        if match := pattern.fullmatch(line):
            return _INNERMOST, match[1]
    return None
