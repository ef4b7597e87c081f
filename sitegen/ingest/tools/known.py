"""The tools that are read, and their pieces in a text."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sitegen.ingest.text.decode import without_stamp
from sitegen.ingest.text.repair import Lines
from sitegen.ingest.tools.batched import read_batched
from sitegen.ingest.tools.benchy import read_benchy
from sitegen.ingest.tools.piece import Piece
from sitegen.ingest.tools.sweep import read_sweep
from sitegen.records import LLAMA_BENCH


class Tool(NamedTuple):
    name: str
    signs: tuple[str, ...]  # in lower case. Its output holds at least one of them
    read: Callable[[Sequence[str]], Iterable[Piece]]


TOOLS = (
    Tool("batched-bench", ("s_pp", "s_tg", '"speed_pp"', "llama_batched_bench: "), read_batched),
    Tool("sweep-bench", ("s_pp", "s_tg", '"speed_pp"'), read_sweep),
    Tool("llama-benchy", ("ttfr", "est_ppt", "peak t/s", "t/s (total)", "t_s_mean", "llama-benchy ("), read_benchy),
)
KNOWN_TOOLS = frozenset({LLAMA_BENCH, *(tool.name for tool in TOOLS)})  # any other name is that of an owner's records
SIGNS = tuple(dict.fromkeys(sign for tool in TOOLS for sign in tool.signs))


def find_pieces(lines: Lines) -> dict[int, tuple[str, Piece]]:
    """Return each piece with its tool, by the position of its first line among the lines."""
    present = {tool for line in lines.texts if "±" not in line for tool in _tools_in(line)}
    if not present:
        return {}
    plain = [without_stamp(line).strip(" ") for line in lines.texts]
    found = {}
    for tool in filter(present.__contains__, TOOLS):
        for piece in tool.read(plain):
            rows = [row._replace(line=lines.numbers[row.line - 1]) for row in piece.rows]
            found[piece.line - 1] = tool.name, piece._replace(rows=rows)
    return found


@lru_cache(maxsize=1024)
def _tools_in(line: str) -> tuple[Tool, ...]:
    """Most lines that hold no speeds recur from log to log."""
    lowered = line.lower()
    return tuple(tool for tool in TOOLS if any(map(lowered.__contains__, tool.signs)))
