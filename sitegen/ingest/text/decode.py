"""Bytes to plain text, however an editor, shell or terminal saved them."""

import re

from sitegen.errors import UsageError

_MAGIC = (b"GGUF", b"\x7fELF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"SQLite format 3")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"\xd0\xcf\x11\xe0")
_CONTROL_BYTES = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,400}(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>])?")
_QUOTING = re.compile(r"^ {0,3}>[> ]*+", re.MULTILINE)
_STAMP = re.compile(
    r"(?:\[[^\[\]|]{1,60}\] ++|\d{4}-\d\d-\d\d[T ][\d:.,]++(?:Z|[+-][\d:]++)? ++|\d++(?:\.\d++){3} [IWED] ){1,3}(?=\S)"
)
_LOG_WORDS = re.compile(rb"(?:t/s|avg_ts|[GM]iB|error|ggml_|build)[ -~\n\r]{8}")
# After a line of UTF-16, a stretch with no NUL. It ends at a line break of one byte, or with the file.
_APPENDED_BYTES = re.compile(rb"(?<=\n\0)[^\0]{8,}(?:\n(?!\0)|\Z)")
_SUBSTITUTES = {
    **dict.fromkeys(("\0", "\ufeff", "\u200b"), ""),
    **dict.fromkeys(("Â\xa0", "\xa0", "\u2007", "\u2009", "\u202f"), " "),
    **dict.fromkeys("│┃", "|"),
    " \ufffd ": " ± ",  # as Windows-1252 saved it
    "\n\ufffd\ufffd": "\n",  # the mark of UTF-16 that another shell appended
}


def is_archive(head: bytes) -> bool:
    return head.startswith(_ARCHIVES)


def is_binary(head: bytes) -> bool:
    """Judge a file by its first bytes. NULs alone prove nothing: UTF-16 and some Windows CPU names have them."""
    if head.startswith(_MAGIC):
        return True
    if b"\0" not in head or head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return False
    body = head.replace(b"\0", b"")
    controls = len(body) - len(body.translate(None, _CONTROL_BYTES))
    return not body or controls * 50 > len(body) or head[4:10] == b'\0\0\0\0{"'  # the last is safetensors


def decode(data: bytes) -> str:
    """Return a log's text with `\\n` line ends and no colour codes, NULs, odd spaces or `>` quoting."""
    if data.startswith(b"\xff\xfe"):
        data = _APPENDED_BYTES.sub(_as_utf_16, data)
    text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8", "replace")
    for odd in filter(text.__contains__, _SUBSTITUTES):
        text = text.replace(odd, _SUBSTITUTES[odd])
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _ESCAPES.sub("", text)
    if ">" in text:
        text = _QUOTING.sub("", text)
    return text


def _as_utf_16(stretch: re.Match[bytes]) -> bytes:
    """Convert the UTF-8 that another shell appended to PowerShell's file. Chinese in UTF-16 has no NULs either."""
    if not _LOG_WORDS.search(stretch[0]):
        return stretch[0]
    return stretch[0].decode("utf-8", "replace").encode("utf-16-le")


def is_garbled(line: str) -> bool:
    """Return whether this is a log's text read as UTF-16, which it was not."""
    return not line.isascii() and any(_LOG_WORDS.search(line.encode(order)) for order in ("utf-16-le", "utf-16-be"))


def decode_document(data: bytes, name: object) -> str:
    """Decode a configuration, a dataset, Markdown or CSS, whose characters must stay as they are."""
    from ftfy import guess_bytes  # slow to import, and many builds have no such file

    try:
        return guess_bytes(data)[0].removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise UsageError(f"{name}: not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.") from None


def without_stamp(line: str) -> str:
    """Return a line without the time that a logger put in front of it."""
    stamp = _STAMP.match(line)
    return line[stamp.end() :] if stamp else line
