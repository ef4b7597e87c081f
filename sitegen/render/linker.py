"""Link ES modules into one classic script, because browsers refuse modules on `file://` pages.

Only `import { a, b } from "./file.js";` and `export` before `function`, `const` or `class` are allowed. Comments on
lines of their own and indentation are dropped, so no template literal may span lines.
"""

import re
from collections.abc import Callable
from posixpath import dirname, join, normpath

from sitegen.errors import SitegenError

_IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.MULTILINE)
_OTHER_SYNTAX = re.compile(r"^(?:import|export)\b.*|^const \{[^}]* as .*", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*(?:/\*(?:[^*]|\*(?!/))*+\*/|//.*)[ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r'\(/.*?/[a-z]*[,)]|"`+"')  # a regular expression or a string may hold a lone backtick
_INDENT = re.compile(r"^\s+", re.MULTILINE)


def link(entry: str, read: Callable[[str], str]) -> str:
    """`read` returns the source of a module, given its path relative to the entry's folder."""
    numbers: dict[str, int] = {}
    parts: list[str] = []

    def visit(path: str, importers: tuple[str, ...]) -> int:
        if path in importers:
            raise SitegenError(f"{path}: modules import each other: {' → '.join((*importers, path))}")
        if path not in numbers:

            def bind(match: re.Match[str]) -> str:
                return f"const {{{match[1]}}} = m{visit(normpath(join(dirname(path), match[2])), (*importers, path))};"

            source = _IMPORT.sub(bind, _COMMENT.sub("", read(path)))
            if open_line := next((line for line in source.split("\n") if _LITERAL.sub("", line).count("`") % 2), None):
                raise SitegenError(f"{path}: a template literal that spans lines cannot be linked: {open_line}")
            names = ", ".join(name for _, name in _EXPORT.findall(source))
            source = _EXPORT.sub(r"\1 \2", source)
            if other := _OTHER_SYNTAX.search(source):
                raise SitegenError(f"{path}: module syntax that cannot be linked: {other[0]}")
            numbers[path] = len(numbers)
            parts.append(f"const m{numbers[path]} = (() => {{\n{source}\nreturn {{ {names} }};\n}})();")
        return numbers[path]

    visit(entry, ())
    return _INDENT.sub("", '(() => {\n"use strict";\n' + "\n".join(parts) + "\n})();\n")
