"""Match a line against the causes of failure, and word the next step."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sitegen.ingest.messages.causes import PATTERNS, Pattern
from sitegen.privacy.redact import hide_folders, redact
from sitegen.records import Device

INCOMPLETE_HINT = "The log ends early and shows no error. The run may have been stopped, or may still be going."

_COMPILED = [re.compile(pattern.text) for pattern in PATTERNS]
_HARMLESS = re.compile(r"pinned memory|No hipBLASLt solution found|hipBlasLT failed|^rocblaslt", re.IGNORECASE)
_SENTENCE = re.compile(r"[A-Za-z][a-z]*+(?:,? [A-Za-z']++){5}")
_MODEL_FILE = re.compile(r"(?:main|llama_bench): error: failed to (load|create context with) model '(.+)'")
_BENCH_ERROR = re.compile(r"llama_bench: |error: invalid parameter for argument|main: failed to parse cpu-mask")
_NAMED_BACKEND = re.compile(
    r"(ROCm|Hip error|HSA_|rocBLAS)|(CUDA error)|(ggml[-_]vulkan|vk::)|(ggml[-_]metal)|(SYCL|level_zero|UR_RESULT)"
    r"|(ggml[-_]opencl)|(MUSA error)|(CANN error)"
)
_BACKEND_NAMES = ("ROCm", "CUDA", "Vulkan", "Metal", "SYCL", "OpenCL", "MUSA", "CANN")
_SIGNALS = {
    1: "Hangup",
    4: "Illegal instruction",
    5: "Trace/breakpoint trap",
    6: "Aborted",
    8: "Floating point exception",
    9: "Killed",
    11: "Segmentation fault",
    15: "Terminated",
}
# A supported target whose code usually runs on its relatives.
_GFX_OVERRIDES = {
    "gfx90[29c]": "9.0.0",
    "gfx101[12]": "10.1.0",
    "gfx103[1-7]": "10.3.0",
    "gfx11(?:0[1-3]|5.)": "11.0.0",
}


class Symptom(NamedTuple):
    rank: int  # index into PATTERNS
    message: str
    backend: str | None
    model_file: str | None
    while_loading: bool
    is_llama_bench: bool  # only llama-bench prints it, so it proves whose log this is

    @property
    def pattern(self) -> Pattern:
        return PATTERNS[self.rank]


def find_symptom(line: str, *, anywhere: bool) -> Symptom | None:
    """Return the first cause that starts a line, or that stands `anywhere` in one which a program printed.

    A known harmless message has none, and nor has a line that starts like a sentence of prose.
    """
    if _HARMLESS.search(line) or (not anywhere and _SENTENCE.match(line)):
        return None
    for rank, pattern in enumerate(_COMPILED):
        if pattern.search(line) if anywhere else pattern.match(line):
            backend, model = _NAMED_BACKEND.search(line), _MODEL_FILE.search(line)
            name = _BACKEND_NAMES[backend.lastindex - 1] if backend and backend.lastindex and not model else None
            is_loading = bool(model and model[1] == "load")
            message = redact(hide_folders(line, [model[2]] if model else ()))[:500]
            return Symptom(rank, message, name, model and model[2], is_loading, bool(model or _BENCH_ERROR.match(line)))
    return None


def symptom_of_signal(number: int) -> Symptom | None:
    """Return the cause that a shell would have printed for a program that a signal ended."""
    return find_symptom(_SIGNALS[number], anywhere=True) if number in _SIGNALS else None


def make_hint(symptom: Symptom, devices: Iterable[Device]) -> str:
    archs = sorted({device.arch_label for device in devices if device.arch_label})
    versions = {version for gfx, version in _GFX_OVERRIDES.items() for arch in archs if re.fullmatch(gfx, arch)}
    return symptom.pattern.hint.format(
        arch=" or ".join(archs) or "this GPU",
        override=f" Or try HSA_OVERRIDE_GFX_VERSION={versions.pop()}." if len(versions) == 1 else "",
    )
