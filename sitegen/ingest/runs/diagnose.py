"""Why a run failed: a table of error texts, each with its kind and a next step."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sitegen.records import Device


class Pattern(NamedTuple):
    kind: str
    text: str
    hint: str
    is_fatal: bool = True  # False for a message that a run can survive


_SMALLER = "Lower the depth (-d), the micro-batch (-ub) or the offloaded layers (-ngl), or use a smaller quant."
_VERBOSE = "The log does not show why: run it again with -v."

# Causes stand before their consequences. Of the patterns that a run matches, the first one names its failure.
PATTERNS = (
    Pattern(
        "unsupported-gpu",
        r"invalid device function|no kernel image is available|has no device code compatible with|NoBinaryForGpu"
        r"|rocBLAS error: Cannot read .{0,300}for GPU arch",
        "The library was not built for {arch}. Use a build that targets it, or hide that GPU.{override}",
    ),
    Pattern(
        "unsupported-gpu",
        r"PTX was compiled with an unsupported toolchain",
        "The driver is older than the CUDA toolkit of this build. Update the driver.",
    ),
    Pattern(
        "oom",
        r"Requested buffer size exceeds",
        "One buffer is larger than the Vulkan driver allows, which can happen with memory to spare. "
        "Try a smaller -ub, another driver, or GGML_VK_FORCE_MAX_ALLOCATION_SIZE.",
        is_fatal=False,
    ),
    Pattern(
        "oom",
        r"Insufficient Memory|kIOGPUCommandBufferCallbackErrorOutOfMemory",
        "Metal's working set was exceeded. Use a smaller model or depth, or raise the wired memory limit.",
    ),
    Pattern(
        "oom",
        r"can't allocate \d+ Bytes of memory on device|UR_RESULT_ERROR_OUT_OF_(?:DEVICE|HOST)_MEMORY",
        "SYCL ran out of memory or met its 4 GiB limit per allocation. "
        "Lower the depth, or set UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS=1.",
        is_fatal=False,
    ),
    Pattern("oom", r"std::bad_alloc", "The program could not get more host memory. Free some, or use a smaller model."),
    Pattern(
        "oom",
        r"(?:CUDA|ROCm|Hip|HIP) error(?: \d+ at \S+)?: '?out of memory",
        f"The GPU ran out of memory. {_SMALLER}",
    ),
    Pattern(
        "oom",
        r"cudaMalloc failed: out of memory|(?:Device m|M)emory allocation of size \d+ failed"
        r"|ErrorOutOf(?:Device|Host)Memory"
        r"|unable to allocate \S+ buffer|failed to allocate (?:\S+ )?buffer|failed to allocate compute"
        r"|insufficient memory|failed to decode \w+ batch, res = -2|Out of memory: Killed process",
        f"An allocation failed. {_SMALLER}",
        is_fatal=False,
    ),
    Pattern(
        "device-lost",
        r"DeviceLostError|ErrorDeviceLost|device lost on|context is lost",
        "The driver reset the GPU, which is often a watchdog timeout at long depth. "
        "Try a smaller -ub; with amdgpu, a longer amdgpu.lockup_timeout.",
    ),
    Pattern(
        "hang",
        r"HW Exception by GPU|GPU Hang|Memory access fault by GPU|HSA_STATUS_ERROR_EXCEPTION",
        "The GPU hung or faulted. Update the kernel, the GPU firmware and ROCm, or try another backend.",
    ),
    Pattern(
        "crash",
        r"Producer: '?LLVM.{0,60}Reader: '?LLVM",
        "Device code from one LLVM version was read by another. Use a runtime and device libraries of one release.",
    ),
    Pattern(
        "context",
        r"V cache.{0,40}requires (?:flash_attn|Flash Attention)",
        "A quantized V cache needs flash attention. Pass -fa 1, and use one type for K and V.",
    ),
    Pattern(
        "load",
        r"unknown model architecture",
        "This build does not know the model's architecture. Use a newer build, or the fork that the file is for.",
    ),
    Pattern(
        "load",
        r"not within the file bounds|invalid magic",
        "The model file is cut short or is not a GGUF file. Download it again.",
    ),
    Pattern("load", r"failed to open GGUF file", "The model file could not be opened. Check its path."),
    Pattern(
        "load",
        r"invalid ggml type|missing tensor|wrong number of tensors",
        "The model file and this build disagree. Use a build that matches the file.",
    ),
    Pattern(
        "crash",
        r"Failed to connect to|Remote RPC server crashed|RPC server version mismatch",
        "The RPC server is down, has crashed or runs another version. Read its log, and match the builds.",
        is_fatal=False,
    ),
    Pattern(
        "crash",
        r"error: invalid parameter for argument",
        "This build rejected an option or its value. Compare the command with llama-bench --help.",
    ),
    Pattern(
        "assert",
        r'GGML_ASSERT(?:\(.{0,400}\) failed|: (?!.{0,300}!"CUDA error"))',
        "llama.cpp met a bug or an unsupported combination. Try another build, and report it with this log.",
    ),
    Pattern(
        "crash",
        r"(?:CUDA|ROCm|CANN|MUSA|SYCL) error(?: \d+ at \S+)?: \w",
        "The GPU runtime gave up. Try another build or driver.",
    ),
    Pattern(
        "crash",
        r':\d+: (?:!")?(?:CUDA|ROCm|CANN|MUSA|SYCL|fatal) error|command buffer \d+ failed with status',
        f"The backend aborted. {_VERBOSE}",
    ),
    Pattern(
        "context",
        r"error: failed to create context with model",
        f"The buffers may not fit, or two options may conflict. {_VERBOSE} A lower -d, -ub or -ngl often helps.",
    ),
    Pattern(
        "load",
        r"(?:main|llama_bench): error: failed to load model",
        f"The path or the file may be wrong, the build too old, or memory short. {_VERBOSE}",
    ),
    Pattern("load", r"error loading model", "Check the model file against the loader's message.", is_fatal=False),
    Pattern(
        "crash",
        r"failed to decode \w+ batch|error: failed to run (?:prompt|gen|depth)",
        f"A test could not be computed. {_VERBOSE}",
    ),
    Pattern(
        "crash",
        r"(?:^|: |\d ++)Illegal instruction",
        "The program used an instruction that this CPU lacks. Use a build made for this CPU.",
    ),
    Pattern(
        "crash",
        r"(?:^|: |\d +)[Kk]illed(?:$|  |: 9)",
        "Something outside the program killed it, often the kernel when memory runs out. Check the system log.",
    ),
    Pattern(
        "crash",
        r"(?:^|: |\d +)(?:[Ss]egmentation fault|Aborted|Abort trap|Bus error|Floating point exception)(?:$|  | \(|: \d)"
        r"|(?:segmentation fault|abort|IOT instruction)(?: \(core dumped\))?  |terminate called ",
        f"The program crashed. {_VERBOSE}",
    ),
    Pattern(
        "crash",
        r" failed \(exit \d+\)$",
        f"The script that ran it says that it failed, and the cause is unknown. {_VERBOSE}",
        is_fatal=False,
    ),
)
INCOMPLETE_HINT = "The log ends early and shows no error. The run may have been stopped, or may still be going."

_COMPILED = [re.compile(pattern.text) for pattern in PATTERNS]
_HARMLESS = re.compile(r"pinned memory|No hipBLASLt solution found|hipBlasLT failed|^rocblaslt", re.IGNORECASE)
_SENTENCE = re.compile(r"[A-Za-z][a-z]*+(?:,? [A-Za-z']++){5}")
_MODEL_FILE = re.compile(r"(?:main|llama_bench): error: failed to (load|create context with) model '(.+)'")
_NAMED_BACKEND = re.compile(r"(ROCm|Hip error|HSA_|rocBLAS)|(CUDA error)|(ggml_vulkan|vk::)|(ggml_metal)|(SYCL)")
_BACKEND_NAMES = ("ROCm", "CUDA", "Vulkan", "Metal", "SYCL")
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
    model_file: str | None  # from llama-bench's own last words, which also prove whose log this is
    while_loading: bool

    @property
    def pattern(self) -> Pattern:
        return PATTERNS[self.rank]


def find_symptom(line: str, *, is_output: bool) -> Symptom | None:
    """Match a line against the table. Unless it has the shape of program output, the error must start it."""
    if _HARMLESS.search(line) or (not is_output and _SENTENCE.match(line)):
        return None
    for rank, pattern in enumerate(_COMPILED):
        if pattern.search(line) if is_output else pattern.match(line):
            backend, model = _NAMED_BACKEND.search(line), _MODEL_FILE.search(line)
            name = _BACKEND_NAMES[backend.lastindex - 1] if backend and backend.lastindex and not model else None
            return Symptom(rank, line[:500], name, model and model[2], bool(model and model[1] == "load"))
    return None


def make_hint(symptom: Symptom, devices: Iterable[Device]) -> str:
    archs = sorted({device.arch_label for device in devices if device.arch_label})
    versions = {version for gfx, version in _GFX_OVERRIDES.items() for arch in archs if re.fullmatch(gfx, arch)}
    return symptom.pattern.hint.format(
        arch=" or ".join(archs) or "this GPU",
        override=f" Or try HSA_OVERRIDE_GFX_VERSION={versions.pop()}." if len(versions) == 1 else "",
    )
