"""A Jupyter notebook as the transcript that its reader sees. The file stores each cell's output before its command."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sitegen.ingest.formats.row import UnreadableError
from sitegen.ingest.messages.command import parse_command
from sitegen.ingest.text.decode import decode
from sitegen.ingest.text.repair import unwrap

_CELLS = re.compile(r'"cells"\s*+:\s*+\[\s*+\{')
_TEXT = re.compile(r'(?<!\\)"(?:text|text/plain)"\s*+:\s*+[\["]')


def is_notebook(text: str) -> bool:
    return text[:1] in "{ \n" and '"cell_type"' in text and text.lstrip()[0] == "{" and bool(_CELLS.search(text))


def transcript(text: str) -> str:
    """Output keeps its line numbers where the file has a line for each of its lines, as Jupyter saves it."""
    lines: list[str] = []
    starts = _output_lines(text)
    try:
        for cell in json.loads(text)["cells"]:
            source = _joined(cell.get("source", ""))
            if cell["cell_type"] != "code" and "outputs" not in cell:
                lines += ["$ cell", *source.split("\n")]
                continue
            texts = [out.get("text") or out.get("data", {}).get("text/plain") for out in cell.get("outputs", ())]
            _add_code_cell(lines, source, [(next(starts, 0), _joined(text)) for text in texts if text is not None])
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise UnreadableError("a damaged notebook. Open it in Jupyter, and save it again.") from None
    return "\n".join(lines)


def _add_code_cell(lines: list[str], source: str, outputs: list[tuple[int, str]]) -> None:
    """Append a cell's commands, and each of its outputs at its line number."""
    code = [line.strip().lstrip("!") for line in unwrap(source) if not line.lstrip().startswith("#")]
    heading = [command.text for line in code if (command := parse_command(line))] or ["$ cell"]
    waiting: list[str] = []
    # With a build line for each of several commands, it is clear where each one's output ends.
    if len(heading) == sum(len(re.findall(r"(?m)^build: ", output)) for _, output in outputs):
        heading, waiting = heading[:1], heading[1:]
    for start, output in outputs:
        lines += [""] * (start - len(lines) - len(heading)) + heading
        heading = []
        for line in output.removesuffix("\n").split("\n"):
            lines += [line, waiting.pop(0)] if waiting and line.startswith("build: ") else [line]


def _joined(text: Any) -> str:
    return decode("".join(text).encode(errors="replace"))


def _output_lines(text: str) -> Iterator[int]:
    line, position = 1, 0
    for match in _TEXT.finditer(text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        yield line
