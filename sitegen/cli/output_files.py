"""The file that `-o` names: its format, and whether it may be replaced."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

from sitegen.errors import UsageError

_MOST_BYTES = 2**26
_TABLE = r"(?:\|.*+\s*+)++"

# What each command writes, in this release and in earlier ones. The first format is the default. Markdown is matched
# to its end, since somebody may have written on below it.
EXPORT_FORMATS = {
    "json": r'\{\s*"schema":\s*\d+,\s*"sources":',
    "csv": r"model,quant,badges,model_type,",
    "md": rf"(?:# .*+\s*+|## (?:.*, tokens per second|Failed runs)\s++{_TABLE})++(?<=\|\n)\Z",
}
SUMMARY_FORMATS = {
    "md": rf"\*\*.*\*\*\s++(?=.*\| How +\|){_TABLE}(?:<details><summary>Where .*+\s++(?:- .*+\s++)*+</details>\s*+)?\Z",
    "json": r'\[\s*\{\s*"experiment":[^{}]*"tps":',
    "svg": r'<svg [^>]*role="img"[^>]*>\s*<title>[^<]*</title><style>text\{font:13px ',
    "png": r"(?s)\x89PNG.{33}tEXtSoftware\x00sitegen",
}


def choose_format(output: str, asked: str | None, formats: Mapping[str, str]) -> str:
    """Return the format that `--format` or the file's ending names. Refuse a file that holds anything else."""
    path = Path(output)
    form = asked or path.suffix[1:].lower() or next(iter(formats))
    if form not in formats:
        endings = ", ".join(f".{name}" for name in formats)
        raise UsageError(f"{output}: its ending names no format. End it in one of {endings}, or give --format.")
    if form == "png" and output == "-" and sys.stdout.isatty():
        raise UsageError("a PNG cannot be shown in a terminal. Give -o a file, such as speeds.png.")
    if output != "-" and _holds_other_text(path, formats):
        advice = "Give -o another file, or delete this one first."
        if formats is SUMMARY_FORMATS:
            advice += " To put the table inside it, use --into."
        raise UsageError(f"{output} holds something that this command did not write, so it is left alone. {advice}")
    return form


def _holds_other_text(path: Path, formats: Mapping[str, str]) -> bool:
    from sitegen.ingest.text.decode import decode

    if not path.is_file():
        return False
    with path.open("rb") as file:
        content = file.read(_MOST_BYTES)
    text = content.decode("latin-1") if content.startswith(b"\x89PNG") else decode(content).strip()
    return bool(text) and not any(re.match(pattern, f"{text}\n") for pattern in formats.values())
