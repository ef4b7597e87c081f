"""Which files are worth parsing. A folder's other files should cost about as much as reading their bytes."""

import re

_SOURCE_ENDINGS = re.compile(
    r"\.(?:py[iwx]?|c|cc|cpp|cxx|h|hh|hpp|inc|cu|cuh|cl|comp|glsl|wgsl|m|mm|rs|go|java|kt|swift|cs|rb|pl|php|lua|r|jl"
    r"|[cm]?[jt]sx?|vue|svelte|s?css|svg|(?:ba|z|fi)?sh|ps1|bat|cmake|mk|nix|jinja2?|j2|patch|diff)$"
    r"|(?:^|/)(?:makefile|dockerfile|cmakelists\.txt)$"
)
# A word starts after a sign that base64 does not use, a colour code, or a notebook's `\n` or `\t`.
_WORD = rb"%b(?:(?<![a-z0-9+/]%b)|(?<=[\d[]m%b)|(?<=\\[nt]%b))"
# Each starts with fixed bytes, which are searched for many times faster than a choice of several.
_RUN_MARKERS = [
    re.compile(marker)
    for marker in (
        _WORD % ((rb"t/s",) * 4) + rb"(?![a-z0-9+/])",
        _WORD % ((rb"pp",) * 4) + rb"[ \xc2\xa0]{0,2}\d",
        _WORD % ((rb"tg",) * 4) + rb"[ \xc2\xa0]{0,2}\d",
        rb"avg[_ ]ts",
        rb"build[_ ]commit",
        rb'\.gguf"?[,;\t].{0,200}?[,;\t]"?\d{6}',  # a CSV row without its header
        rb'bench(?:(?<=llama[-_ ]bench)|[\w}"]{0,40}+ ++-)',
        rb"ggml_(?:cuda_init|init_cublas|vulkan|metal_\w*init|opencl|sycl_init): ",
        rb"error: (?:failed to (?:load|create context with) model|invalid parameter for argument)",
        rb"failed to parse cpu-mask",
        rb'_(?:pp|throughput|s_mean)"',  # other tools' results, which are skipped by name
    )
]
_OPEN_ARRAY = re.compile(rb'(?:\xff\xfe|\xef\xbb\xbf)?\[ *+(?:\Z|[\r\n]\s*+(?![-\d{"[\]]))')
_STDERR_MARKERS = (b"ggml", b"llama_", b"error:")
_SMALL_BYTES = 20_000


def is_source_code(name: str) -> bool:
    return _SOURCE_ENDINGS.search(name.lower()) is not None


def may_hold_run(data: bytes) -> bool:
    """Return whether anything in a file could be llama-bench's output, its command or its own error."""
    letters = _letters(data)
    return any(marker.search(letters) for marker in _RUN_MARKERS) or _OPEN_ARRAY.match(letters) is not None


def may_be_stderr(data: bytes) -> bool:
    """Return whether a file that bears a run's name could say how it ended. Large telemetry cannot."""
    return len(data) < _SMALL_BYTES or any(map(_letters(data).__contains__, _STDERR_MARKERS))


def _letters(data: bytes) -> bytes:
    """Without its NULs, UTF-16 can be searched like any other encoding."""
    return data.replace(b"\0", b"").lower()
