"""Bytes to plain text, however an editor, shell or terminal saved them."""

import codecs
import re

_MAGIC = (b"GGUF", b"\x7fELF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF", b"SQLite format 3")
_ARCHIVES = (b"\x1f\x8b", b"PK\x03\x04", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"\xd0\xcf\x11\xe0")
_WIDE = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WIDE_MARKS = tuple(mark for mark, _ in _WIDE)
_CONTROL_BYTES = bytes([*range(1, 7), *range(14, 27), *range(28, 32)])
_ESCAPES = re.compile(r"\x1b(?:\[[0-9;?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,400}(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>])?")
_QUOTING = re.compile(r"^ {0,3}>[> ]*+", re.MULTILINE)
_SUBSTITUTES = {
    "\0": "",
    "\ufeff": "",
    "\u200b": "",
    "Â\xa0": " ",
    "\xa0": " ",
    "\u2007": " ",
    "\u2009": " ",
    "\u202f": " ",
    "│": "|",
    "┃": "|",
}


def is_archive(head: bytes) -> bool:
    return head.startswith(_ARCHIVES)


def is_binary(head: bytes) -> bool:
    """Judge a file by its first bytes. NULs alone prove nothing: UTF-16 and some Windows CPU names have them."""
    if head.startswith(_MAGIC):
        return True
    if b"\0" not in head or head.startswith(_WIDE_MARKS):
        return False
    body = head.replace(b"\0", b"")
    controls = len(body) - len(body.translate(None, _CONTROL_BYTES))
    return not body or controls * 50 > len(body) or head[4:10] == b'\0\0\0\0{"'  # the last is safetensors


def decode(data: bytes) -> str:
    """Return text with `\\n` line ends and no colour codes, NULs, odd spaces or `>` quoting."""
    text = _characters(data)
    for odd, plain in _SUBSTITUTES.items():
        if odd in text:
            text = text.replace(odd, plain)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _ESCAPES.sub("", text)
    if ">" in text:
        text = _QUOTING.sub("", text)
    return text


def decode_document(data: bytes) -> str:
    """Decode configuration, Markdown or CSS, whose characters must stay as they are."""
    return _characters(data).removeprefix("\ufeff")


def _characters(data: bytes) -> str:
    if data.startswith(_WIDE_MARKS):
        # Appending from another shell mixes encodings. Such a file is read bytewise, and loses its NULs later.
        mark, encoding = next(pair for pair in _WIDE if data.startswith(pair[0]))
        if b" t/s" not in data and b"avg_ts" not in data:
            return data.decode(encoding, "replace")
        data = data[len(mark) :]
    try:
        return data.decode()
    except UnicodeDecodeError:
        data = data.replace(codecs.BOM_UTF16_LE, b"").replace(codecs.BOM_UTF8, b"")
        return data.decode("utf-8" if "±".encode() in data else "cp1252", "replace")
