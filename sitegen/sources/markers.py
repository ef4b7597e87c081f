"""Which files are worth parsing. A folder's other files should cost about as much as reading their bytes."""

import re

from sitegen.ingest.messages.causes import CONTEXT_ERROR, LOAD_ERROR
from sitegen.ingest.tools.known import SIGNS

_SOURCE_ENDINGS = re.compile(
    r"\.(?:py[iwx]?|c|cc|cpp|cxx|h|hh|hpp|inc|cu|cuh|cl|comp|glsl|wgsl|m|mm|rs|go|java|kt|swift|cs|rb|pl|php|lua|r|jl"
    r"|[cm]?[jt]sx?|vue|svelte|s?css|svg|(?:ba|z|fi)?sh|ps1|bat|cmake|mk|nix|jinja2?|j2|patch|diff)$"
    r"|(?:^|/)(?:makefile|dockerfile|cmakelists\.txt)$"
)
_SIZE = rb"[ \xc2\xa0]{0,2}\d++"
_RATE = rb"[^\n]{1,80}?\d[.,]\d"


def _word(letters: bytes) -> bytes:
    """Return a pattern for letters after a sign that base64 does not use, a colour code, or an escape in JSON."""
    return rb"%b(?:(?<![a-z0-9+/]%b)|(?<=[\d[]m%b)|(?<=\\[nt]%b))" % (letters, letters, letters, letters)


# Each starts with fixed bytes, which are searched for many times faster than a choice of several.
_SIGNS = [
    re.compile(marker)
    for marker in (
        rb"t/s[^\n|]{0,20}+\|",
        _word(b"pp") + _SIZE + _RATE,
        _word(b"tg") + _SIZE + _RATE,
        rb"avg[_ ]ts(?! [a-z])",
        rb"build[_ ]commit",
        rb'\.gguf"?[,;\t].{0,200}?[,;\t]"?\d{6}',  # a CSV row without its header
        rb"""bench[\w.}"'-]{0,40}+ ++(?:--?[a-z]|[\\`^]\s)""",
        rb"error: (?:failed to (?:load|create context with) model|invalid parameter for argument)",
        rb"failed to parse cpu-mask",
        *(re.escape(sign).encode() for sign in (*SIGNS, LOAD_ERROR, CONTEXT_ERROR)),
    )
]
_BANNER = re.compile(rb"ggml_(?:cuda_init|init_cublas|vulkan|metal_\w*init|opencl|sycl_init): ")
_OTHER_PROGRAM = re.compile(rb"\n(?:system_info: |(?:srv|slot) ++\w++:)")
# These may be all that is left of a damaged run, but any notes and data about benchmarks have them too.
_MENTIONS = [
    re.compile(marker)
    for marker in (
        _word(b"t/s") + rb"(?![a-z0-9+/])",
        _word(b"pp") + _SIZE,
        _word(b"tg") + _SIZE,
        rb"avg[_ ]ts",
        rb"llama[-_ ]bench",
    )
]
_OPEN_ARRAY = re.compile(rb'(?:\xff\xfe|\xef\xbb\xbf)?\[ *+(?:\Z|[\r\n]\s*+(?![-\d{"[\]]))')
_STDERR_MARKERS = (b"ggml", b"llama_", b"error:")
_SMALL_BYTES = 20_000


def is_source_code(name: str) -> bool:
    return _SOURCE_ENDINGS.search(name.lower()) is not None


def may_hold_run(data: bytes) -> bool:
    """Return whether a file could hold llama-bench's output, its command or its error.

    A small file is cheap to parse, so there a mention is enough.
    """
    letters = _letters(data)
    markers = _SIGNS + _MENTIONS if len(data) < _SMALL_BYTES else _SIGNS
    if any(marker.search(letters) for marker in markers) or _OPEN_ARRAY.match(letters):
        return True
    return _BANNER.search(letters) is not None and not _OTHER_PROGRAM.search(letters)


def may_be_stderr(data: bytes) -> bool:
    """Return whether a file that bears a run's name could say how it ended. Large telemetry cannot."""
    return len(data) < _SMALL_BYTES or any(map(_letters(data).__contains__, _STDERR_MARKERS))


def _letters(data: bytes) -> bytes:
    """Without its NULs, UTF-16 can be searched like any other encoding."""
    return data.replace(b"\0", b"").lower()
