"""Lines for `sitegen.toml`."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from sitegen.config import BLANK


class Suggestion(NamedTuple):
    effect: str  # how the site would change
    lines: list[str]
    needs_judgement: bool = False  # It is right only if the owner knows it to be.

    @property
    def is_table(self) -> bool:
        return self.lines[0].startswith("[")

    @property
    def has_blank(self) -> bool:
        return any(toml(BLANK) in line for line in self.lines)


def toml(value: str | int) -> str:
    """A JSON string or number is one in TOML too."""
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def toml_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(toml, texts))}]"
