"""Link ES modules into classic scripts, because browsers refuse modules on `file://` pages.

Only `import { a, b } from "./file.js";` and `export` before `function`, `const` or `class` are allowed. Comments on
lines of their own and indentation are dropped, so no template literal may span lines. The entry may have one
`import("./file.js")`. What only that reaches becomes a second script, which the entry's `load` fetches.
"""

import re
from collections.abc import Callable
from posixpath import dirname, join, normpath

from sitegen.errors import SitegenError

_IMPORT = re.compile(r'^import \{([\w\s,]+)\} from "(\.[^"]+)";$', re.MULTILINE)
_LATER_IMPORT = re.compile(r'\bimport\("(\.[^"]+)"\)')
_EXPORT = re.compile(r"^export ((?:async )?function|const|class) (\w+)", re.MULTILINE)
_OTHER_SYNTAX = re.compile(r"^(?:import|export)\b.*|^const \{[^}]* as .*", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*(?:/\*(?:[^*]|\*(?!/))*+\*/|//.*)[ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r'\(/.*?/[a-z]*[,)]|"`+"')  # a regular expression or a string may hold a lone backtick
_TYPE_CAST = re.compile(r"/\*\* @type \{.*?\} \*/ ")
_INDENT = re.compile(r"^\s+", re.MULTILINE)


def link(entry: str, read: Callable[[str], str], store: Callable[[str], str] | None = None) -> str:
    """Return the entry and all that it imports as one script.

    `read` returns a module's source, given its path from the entry's folder. `store` saves the second script, and
    returns its path.
    """
    numbers: dict[str, int] = {}
    parts: list[str] = []

    def visit(path: str, importers: tuple[str, ...]) -> int:
        if path in importers:
            raise SitegenError(f"{path}: modules import each other: {' → '.join((*importers, path))}")
        if path not in numbers:

            def bind(match: re.Match[str]) -> str:
                return f"const {{{match[1]}}} = m{visit(normpath(join(dirname(path), match[2])), (*importers, path))};"

            source = _IMPORT.sub(bind, _COMMENT.sub("", read(path)))
            numbers[path] = len(numbers)
            parts.append(f"const m{numbers[path]} = (() => {{\n{_body(path, source)}\n}})();")
        return numbers[path]

    visit(entry, ())
    first = "\n".join(parts)
    shared = "{" + ", ".join(f"m{number}" for number in numbers.values()) + "}"
    if store and (later := _LATER_IMPORT.search(first)):
        parts.clear()
        last = visit(normpath(later[1]), ())
        made = f"(({shared}) => {{\n" + "\n".join(parts) + f"\nreturn m{last};\n}})(shared)"
        path = store(_script(f"let made;\nsitegenData((shared) => made ??= {made});"))
        first = first.replace(later[0], f'load("{path}").then((make) => make(shared))') + f"\nconst shared = {shared};"
    return _script(first)


def _body(path: str, source: str) -> str:
    if open_line := next((line for line in source.split("\n") if _LITERAL.sub("", line).count("`") % 2), None):
        raise SitegenError(f"{path}: a template literal that spans lines cannot be linked: {open_line}")
    names = ", ".join(name for _, name in _EXPORT.findall(source))
    source = _EXPORT.sub(r"\1 \2", source)
    if other := _OTHER_SYNTAX.search(source):
        raise SitegenError(f"{path}: module syntax that cannot be linked: {other[0]}")
    return f"{source}\nreturn {{ {names} }};"


def _script(code: str) -> str:
    code = _TYPE_CAST.sub("", code)
    return _INDENT.sub("", f'(() => {{\n"use strict";\n{code}\n}})();\n')
