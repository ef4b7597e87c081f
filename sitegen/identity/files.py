"""Which files are pieces of one run, as far as their names tell."""

import re
from functools import lru_cache

_EXTENSIONS = frozenset(
    {"log", "txt", "md", "json", "jsonl", "ndjson", "csv", "tsv", "sql", "out", "err", "output", "ipynb"}
    | {"meta", "raw", "cmd", "command", "env", "info", "run"}
)
_STREAM = re.compile(r"(?:^|[._-])std(?:err|out)$")
_PIECES = frozenset({"", "command", "cmd", "cmdline", "argv", "invocation"})


@lru_cache(maxsize=256)
def file_stem(path: str) -> str:
    """Return the path without its extensions and without `.stderr`. Files of one stem can be one run."""
    while True:
        stem, dot, extension = path.rpartition(".")
        if not dot or extension.lower() not in _EXTENSIONS:
            break
        path = stem
    if not path.endswith(("stderr", "stdout")):
        return path
    folder, slash, name = path.rpartition("/")
    return folder + slash + _STREAM.sub("", name)


def base_name(file: str) -> str:
    """Return a log's name without its folders."""
    return file.rpartition("/")[2]


def is_piece(stem: str) -> bool:
    """Return whether a file is named like `stdout.log` or `command.txt`, so that its folder names its run."""
    return base_name(stem) in _PIECES
