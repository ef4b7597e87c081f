"""An SVG chart as a PNG. It needs no browser and no font of the system, so a bare CI machine draws the same bytes."""

import re
import struct
import zlib

import fontpkg_inter
import resvg_py

_BEYOND_INTER = re.compile("[^\0-\u052f\u1e00-\u22ff]")  # it has Latin, Greek, Cyrillic, punctuation and signs
_HEADER_BYTES = 33
_SIGNATURE = b"tEXtSoftware\0sitegen"  # a chunk by which `summary -o` knows a file that it may replace


def to_png(svg: str, width: int) -> bytes:
    """Return the picture in its light colours. Only letters that Inter lacks are looked for in the system's fonts."""
    png = resvg_py.svg_to_bytes(
        svg_string=svg,
        width=width,
        background="#fff",
        font_dirs=[str(fontpkg_inter.ROOT)],
        skip_system_fonts=not _BEYOND_INTER.search(svg),
    )
    chunk = struct.pack(">I", len(_SIGNATURE) - 4) + _SIGNATURE + struct.pack(">I", zlib.crc32(_SIGNATURE))
    return png[:_HEADER_BYTES] + chunk + png[_HEADER_BYTES:]
