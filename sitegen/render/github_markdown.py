"""Markdown as GitHub shows it, since that is where its authors write it. Raw HTML stays text, but comments go."""

import re
import string
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.inlinepatterns import SimpleTextInlineProcessor, SubstituteTagInlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from pymdownx.slugs import slugify

_EXTENSIONS = [
    "tables",
    "sane_lists",
    *(f"pymdownx.{name}" for name in ("highlight", "superfences", "tilde", "magiclink", "saneheaders", "tasklist")),
]
_SETTINGS = {
    "tables": {"use_align_attribute": True},
    "footnotes": {"USE_DEFINITION_ORDER": False},
    "toc": {"slugify": slugify(case="lower"), "marker": ""},
    "pymdownx.highlight": {"use_pygments": False},
    "pymdownx.tilde": {"subscript": False},
}
_ITEM = re.compile(r"(?:[-+*]|(\d{1,9})[.)])( {1,4})(?=\S)")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_SEPARATOR = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
_BLOCK_COMMENT = re.compile(r"^ {0,3}<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_INLINE_COMMENT = r"()<!--(?:(?!<!--).)*?-->"
_QUOTE_LEVELS = 8
_RULE = re.compile(r"([-*])(?: *\1){2,} *")


def to_html(text: str, *, has_ids: bool, edit: Callable[[Element], None]) -> str:
    """Return the text as HTML. `edit` may change the tree before it is written."""

    class Editor(Treeprocessor):
        def run(self, root: Element) -> None:
            for code in root.iterfind(".//table//code"):
                code.text = (code.text or "").replace("\\|", "|")
            edit(root)

    extensions = [*_EXTENSIONS, "toc", "footnotes"] if has_ids else _EXTENSIONS
    converter = Markdown(extensions=extensions, extension_configs=_SETTINGS)
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    converter.preprocessors.register(_Blocks(converter), "blocks", 29)
    converter.preprocessors.register(_Comments(converter), "comments", 20)  # once fenced code is put aside
    converter.ESCAPED_CHARS = list(string.punctuation)
    converter.inlinePatterns.register(SimpleTextInlineProcessor(_INLINE_COMMENT), "comment", 179)
    converter.inlinePatterns.register(SubstituteTagInlineProcessor(r"\\\n", "br"), "backslash_break", 178)
    converter.treeprocessors.register(Editor(converter), "edit", -1)
    return converter.convert(text)


class _Comments(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return _BLOCK_COMMENT.sub("", "\n".join(lines)).split("\n")


class _Blocks(Preprocessor):
    """GitHub needs no empty line before a list, a fence or a table, and nests whatever lines up with an item's text.

    This package needs the empty line, and four spaces for each level. Code must come through untouched.
    """

    def run(self, lines: list[str]) -> list[str]:
        return list(_respaced(lines, _QUOTE_LEVELS))


class _SpacedLine(NamedTuple):
    text: str
    quote_margin: str = ""  # up to its first `>`, if it is quoted


def _respaced(lines: list[str], quote_levels: int) -> Iterator[str]:
    """Yield the lines as this package needs them. A block quote holds blocks too, which get the same treatment."""
    spacer = _Spacer()
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        spacer.add(line, following)
    for margin, group in groupby(spacer.lines, key=attrgetter("quote_margin")):
        texts = [line.text for line in group]
        if margin and quote_levels:
            inside = [text.removeprefix(margin).removeprefix(" ") for text in texts]
            texts = [f"{margin} {text}" for text in _respaced(inside, quote_levels - 1)]
        yield from texts


class _Spacer:
    """Takes lines one by one, indents each by four spaces for a level, and puts an empty one between blocks."""

    def __init__(self) -> None:
        self.lines: list[_SpacedLine] = []
        self.item_columns = [0]  # where the text of each open list item starts
        self.fence = ""  # the marks that opened the code that has not ended yet
        self.block = ""  # the kind of block that the last line is in; "" after an empty line

    def add(self, line: str, following: str) -> None:
        text = line.lstrip(" ")
        indent = len(line) - len(text)
        self._close_items(text, indent)
        depth = len(self.item_columns) - 1
        margin = " " * 4 * depth if indent >= self.item_columns[-1] else ""
        extra = max(0, indent - self.item_columns[-1])
        is_shallow = extra < 4  # four more spaces make code
        if self.fence:
            kind = self._continue_fence(text)
        elif is_shallow and (item := self._item(text)):
            self.item_columns.append(indent + item.end())
            kind, extra = "list", 0
            if item[1]:
                text = f"{item[1]}. {text[item.end() :]}"
        else:
            kind = self._start_block(text, following, is_shallow=is_shallow)
        self._write(margin + " " * extra, text, kind, is_shallow=is_shallow)

    def _close_items(self, text: str, indent: int) -> None:
        """Close the items whose text starts right of this line, unless the line only goes on with a paragraph."""
        if not text or self.fence:
            return
        if not self.block or _ITEM.match(text) or _FENCE.match(text) or text.startswith("#"):
            while indent < self.item_columns[-1]:
                self.item_columns.pop()

    def _continue_fence(self, text: str) -> str:
        if text.startswith(self.fence) and not text.strip(self.fence[0] + " "):
            self.fence = ""
        return self.block

    def _item(self, text: str) -> re.Match[str] | None:
        """Return the marker of a list item. Outside a list, only a bullet or the number 1 can interrupt text."""
        item = _ITEM.match(text)
        if not item or _RULE.fullmatch(text):
            return None
        if self.block == "text" and item[1] not in (None, "1") and not self.lines[-1].text.startswith(" "):
            return None
        return item

    def _start_block(self, text: str, following: str, *, is_shallow: bool) -> str:
        """Return the kind of block that a line is in, where it is no list item and no code."""
        if is_shallow and (opening := _FENCE.match(text)):
            self.fence = opening[0]
            return "list" if self.block == "list" else "fence"
        if "|" in text and _SEPARATOR.fullmatch(following):
            return "table"
        if is_shallow and text.startswith("#"):
            return "heading"
        return self.block if self.block in ("list", "table") else "text"

    def _write(self, margin: str, text: str, kind: str, *, is_shallow: bool) -> None:
        if text and self.block and kind != self.block:
            self.lines.append(_SpacedLine(""))
        if text.startswith(">") and is_shallow and not self.fence:
            self.lines.append(_SpacedLine(margin + text, quote_margin=f"{margin}>"))
        else:
            self.lines.append(_SpacedLine(margin + text if text else ""))
        self.block = kind if text or self.fence else ""
