"""Markdown as GitHub shows it, since that is where its authors write it. Raw HTML stays text."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from pymdownx.slugs import slugify

_EXTENSIONS = [
    *("tables", "sane_lists"),
    *(f"pymdownx.{name}" for name in ("highlight", "superfences", "tilde", "magiclink", "saneheaders", "tasklist")),
]
_SETTINGS = {
    "tables": {"use_align_attribute": True},
    "toc": {"slugify": slugify(case="lower"), "marker": ""},
    "pymdownx.highlight": {"use_pygments": False},
    "pymdownx.tilde": {"subscript": False},
}
_ITEM = re.compile(r"(?:[-+*]|(\d{1,9})[.)])( {1,4})(?=\S)")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_SEPARATOR = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
_QUOTE_LEVELS = 8
_RULE = re.compile(r"([-*])(?: *\1){2,} *")


def to_html(text: str, *, has_ids: bool, edit: Callable[[Element], None]) -> str:
    """`edit` may change the tree before it is written."""

    class Editor(Treeprocessor):
        def run(self, root: Element) -> None:
            edit(root)

    converter = Markdown(extensions=[*_EXTENSIONS, *["toc"] * has_ids], extension_configs=_SETTINGS)
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    converter.preprocessors.register(_Blocks(converter), "blocks", 29)
    converter.treeprocessors.register(Editor(converter), "edit", -1)
    return converter.convert(text)


class _Blocks(Preprocessor):
    """GitHub needs no empty line before a list, a fence or a table, and nests whatever lines up with an item's text.

    This package needs the empty line, and four spaces for each level. Code must come through untouched.
    """

    def run(self, lines: list[str]) -> list[str]:
        return [*self._with_quotes(lines, _QUOTE_LEVELS)]

    def _with_quotes(self, lines: list[str], levels: int) -> Iterator[str]:
        """A block quote holds blocks of its own."""
        for margin, group in groupby(self._spaced(lines), key=itemgetter(0)):
            texts = [text for _, text in group]
            if margin and levels:
                inside = [text.removeprefix(margin).removeprefix(" ") for text in texts]
                texts = [f"{margin} {text}" for text in self._with_quotes(inside, levels - 1)]
            yield from texts

    def _spaced(self, lines: list[str]) -> list[tuple[str, str]]:
        """Each line, after its margin if it is quoted."""
        out: list[tuple[str, str]] = []
        offsets, fence, block = [0], "", ""  # where each open item's text starts, and what the last lines began as
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            text = line.lstrip(" ")
            indent, item, opening = len(line) - len(text), _ITEM.match(text), _FENCE.match(text)
            while text and indent < offsets[-1] and not fence and (item or opening or not block or text[0] == "#"):
                offsets.pop()
            extra, depth, kind = max(0, indent - offsets[-1]), len(offsets) - 1, block or "text"
            if fence:
                fence = "" if text.startswith(fence) and not text.strip(fence[0] + " ") else fence
            elif (
                extra < 4
                and item
                and not _RULE.fullmatch(text)
                and (block != "text" or item[1] in (None, "1") or out[-1][1][:1] == " ")
            ):
                offsets.append(indent + item.end())
                text, extra, kind = f"{item[1]}. {text[item.end() :]}" if item[1] else text, 0, "list"
            elif extra < 4 and opening:
                fence, kind = opening[0], block if block == "list" else "fence"
            elif "|" in text and _SEPARATOR.fullmatch(following):
                kind = "table"
            elif extra < 4 and text[:1] == "#":
                kind = "heading"
            elif block in ("fence", "heading"):
                kind = "text"
            out += [("", "")] * bool(text and block and kind != block)
            margin = " " * (4 * depth * (indent >= offsets[depth]) + extra)
            out.append((f"{margin}>" * (text[:1] == ">" and extra < 4 and not fence), text and margin + text))
            block = kind if text or fence else ""
        return out
