"""Why runs fail: a table of error texts, each with its kind and a next step."""

from typing import NamedTuple

# batched-bench and sweep-bench fail to start in these words. So do other programs, but never llama-bench.
LOAD_ERROR, CONTEXT_ERROR = "error: unable to load model", "error: failed to create the llama_context"


class Pattern(NamedTuple):
    kind: str
    text: str
    hint: str
    is_fatal: bool = True  # False for a message that a run can survive


_SMALLER = "Lower the depth (-d), the micro-batch (-ub) or the offloaded layers (-ngl), or use a smaller quant."
_VERBOSE = "The log does not show why: run it again with -v."
_CORE_DUMPED = (
    "core dumped|Speicherabzug geschrieben|.core' generado|core dump creato|imagem do núcleo gravada|zrzut pamięci"
    "|geheugendump gemaakt|образ памяти сброшен на диск"
    "|стек памяти сброшен на диск|核心已转储|核心已傾印|コアダンプ|코어 덤프됨"
)

# In any language, bash reports a signal as `./run.sh: line 4: 12345 WORDS`, with the process number padded to five.
SCRIPT_REPORT = r"(?=\S{0,300}?(?:[./]|sh\b))[^\s:]++ ?: [^\d:]{0,12}\d++[^\d:：]{0,8}[:：] ?(?=[ \d]{5}) *+\d++ \w"


def _said_by_shell(words: str) -> str:
    """A shell reports a signal alone, or after its name or a process number, and before the command."""
    return rf"(?:^|: |\d ++)(?i:{words})(?:$|  | ?[(（]|: \d)"


def _reported(signals: str, statuses: str) -> str:
    """Return a pattern for a signal as fish, an editor or a container's manager reports it."""
    return (
        rf"fish: .{{0,600}} terminated by signal SIG(?:{signals})\b"
        rf"|(?:Process finished with exit code|\S{{1,80}} exited with code|[Ee]xit (?:code|status):?) (?:{statuses})\b"
    )


# Causes stand before their consequences. Of the patterns that a run matches, the first one names its failure.
PATTERNS = (
    Pattern(
        "usage",
        r"error: (?:invalid device: |invalid range format|unrecognized buffer type)",
        "llama-bench rejected this value. Compare the command with llama-bench --help and --list-devices.",
    ),
    Pattern(
        "usage",
        r"error: invalid parameter for argument: (?:-mmp|--mmap|-dio|--direct-io)$",
        "Newer builds have -lm in place of this option: -lm none turns mmap off, and -lm dio reads directly.",
    ),
    Pattern(
        "usage",
        r"error: invalid parameter for argument",
        "This build rejected an option or its value. Compare the command with llama-bench --help.",
    ),
    Pattern("usage", r"failed to parse cpu-mask", "Give -C a hexadecimal mask, such as 0xFF for the first 8 cores."),
    Pattern("usage", r"error: failed to set process priority", "--prio needs privileges. Leave it out, or use sudo."),
    Pattern(
        "unsupported-gpu",
        r"does not support 16-bit storage|Shared memory size too small for matrix multiplication",
        "The GPU or its driver lacks a feature that is needed. Try another driver or backend, or hide that GPU.",
    ),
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
        r"Requested buffer size exceeds device buffer size limit",
        "One buffer is larger than the Vulkan driver allows, which can happen with memory to spare. "
        "Try a smaller -ub, another driver, or GGML_VK_FORCE_MAX_BUFFER_SIZE.",
        is_fatal=False,
    ),
    Pattern(
        "oom",
        r"Requested preallocation size is too large",
        "One work buffer is larger than the Vulkan driver allows. Try a smaller -ub or depth, or another driver.",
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
        r"can't allocate \d+ Bytes of memory on device|(?:UR|ZE|PI)_(?:RESULT_)?ERROR_OUT_OF_(?:DEVICE|HOST)_MEMORY"
        r"|(?:UR_RESULT|PI)_ERROR_OUT_OF_RESOURCES",
        "SYCL ran out of memory or met its 4 GiB limit per allocation. "
        "Lower the depth, or set UR_L0_ENABLE_RELAXED_ALLOCATION_LIMITS=1.",
        is_fatal=False,
    ),
    Pattern(
        "oom",
        r"std::bad_alloc|ggml_(?:aligned_)?[mc]alloc: (?:failed to allocate|insufficient)"
        r"|mmap failed: Cannot allocate memory|ggml_opencl: .{0,400} error -6 at ",
        "The program could not get more host memory. Free some, or use a smaller model.",
    ),
    Pattern(
        "oom",
        r"(?:CUDA|ROCm|Hip|HIP|MUSA) error(?: \d+ at \S+)?: '?out of memory|ggml_opencl: .{0,400} error -4 at "
        r"|CUDA error: (?:the resource allocation failed|CUBLAS_STATUS_ALLOC_FAILED)"
        r"|CANN error: .{0,200}Failed to allocate memory",
        f"The GPU ran out of memory. {_SMALLER}",
    ),
    Pattern(
        "oom",
        r"cudaMalloc failed: out of memory|(?:Device m|M)emory allocation of size \d+ failed"
        r"|ErrorOutOf(?:Device|Host)Memory"
        r"|unable to allocate \S+ buffer|failed to allocate (?:\S+ )?buffer|failed to allocate compute"
        r"|insufficient memory|failed to decode \w+ batch, res = -2|Out of memory: Killed process"
        r"|Not enough memory for command submission|NvMapMem\w++.{0,40} error 12$",
        f"An allocation failed. {_SMALLER}",
        is_fatal=False,
    ),
    Pattern(
        "oom",
        r"slurmstepd\S*: error: Detected \d+ oom[-_]kill|srun: error: .{0,200}: Out Of Memory$",
        "The job went over its memory limit. Ask the scheduler for more, or use a smaller model or depth.",
    ),
    Pattern(
        "device-lost",
        r"DeviceLostError|ErrorDeviceLost|device lost on|context is lost|_ERROR_DEVICE_LOST",
        "The driver reset the GPU, which is often a watchdog timeout at long depth. "
        "Try a smaller -ub; with amdgpu, a longer amdgpu.lockup_timeout.",
    ),
    Pattern(
        "hang",
        r"HW Exception by GPU|GPU Hang|Memory access fault by GPU"
        r"|HSA_STATUS_ERROR_(?:EXCEPTION|MEMORY_APERTURE_VIOLATION|MEMORY_FAULT)",
        "The GPU hung or faulted. Update the kernel, the GPU firmware and ROCm, or try another backend.",
    ),
    Pattern(
        "hang",
        r"Caused GPU Timeout Error|(?:CUDA|ROCm) error: the launch timed out",
        "The system's watchdog ended a computation that took too long. Try a smaller -ub or depth.",
    ),
    Pattern(
        "crash",
        r"Producer: '?LLVM.{0,60}Reader: '?LLVM",
        "Device code from one LLVM version was read by another. Use a runtime and device libraries of one release.",
    ),
    Pattern(
        "context",
        r"V cache.{0,40}requires (?:flash_attn|Flash Attention)",
        "A quantized V cache needs flash attention. Pass -fa 1. On a GPU, use one type for K and V.",
    ),
    Pattern(
        "context",
        r"llama_(?:init_from_model|new_context_with_model): (?!.*forcing off)"
        r".*(?:does not (?:divide|support)|requires flash_attn|not (?:supported|implemented|compatible))",
        "The options do not suit this model. Change -ctk, -ctv, -fa or -sm.",
        is_fatal=False,
    ),
    Pattern(
        "load",
        r"illegal split file idx|failed to load GGUF split|invalid split file",
        "Name the first shard of a split model, and keep all its shards in one folder.",
    ),
    Pattern(
        "load",
        r"architecture: 'clip'|CLIP cannot be used as main model",
        "This is a vision projector (mmproj). Name the text model instead.",
    ),
    Pattern("load", r"SPLIT_MODE_\w+ not implemented", "This model cannot be split that way. Change -sm."),
    Pattern(
        "load",
        r"error: failed to download model",
        "Check the name of the repository and its quant, the network, and HF_TOKEN for a gated model.",
    ),
    Pattern(
        "load",
        r"unknown model architecture|unknown pre-tokenizer type",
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
        r"error: CPU backend is not loaded",
        "The program cannot find its ggml-cpu library. Keep the libraries of the build beside it.",
    ),
    Pattern(
        "crash",
        r"\S{1,300}: error while loading shared libraries: |dyld\[\d+\]: Library not loaded",
        "The program cannot find a library. Install it, or add its folder to the loader's path.",
    ),
    Pattern("crash", r"ggml_opencl: .{0,400} error -\d+ at ", "OpenCL gave up. Try a smaller -ub, or another driver."),
    Pattern(
        "assert",
        r'GGML_ASSERT(?:\(.{0,400}\) failed|: (?!.{0,300}!"(?:CUDA|SYCL) error"))',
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
        "assert",
        r"^(?:\S*[/\\])?(?:(?:ggml|llama)[\w-]*|ggml-\w+[/\\][\w/\\-]+)\.(?:c|cpp|cu|cuh|h|hpp|m):\d+: "
        r"(?!warning|note|error:)\S",
        "llama.cpp met a bug or an unsupported combination. Try another build or cache type, and report it.",
    ),
    Pattern(
        "context",
        r"failed to initialize the context: \S",
        "The message gives the reason. A lower -d, -ub or -ngl often helps.",
        is_fatal=False,
    ),
    Pattern(
        "load",
        r"llama_prepare_model_devices: (?:invalid value for main_gpu|LLAMA_SPLIT_MODE_TENSOR needs)",
        "This split mode (-sm) or main GPU (-mg) needs a GPU that llama.cpp did not find.",
    ),
    Pattern("load", r"error loading model: \S", "The message gives the reason. A newer build may read this file."),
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
    Pattern("context", CONTEXT_ERROR, "The buffers may not fit, or two options may conflict. Try a lower -c."),
    Pattern("load", LOAD_ERROR, "The path or the file may be wrong, the build too old, or memory short."),
    Pattern(
        "crash",
        r"main: llama_decode\(\) failed|llama_batched_bench: llama_decode\(\) failed",
        "A batch could not be computed. One cause is a sequence longer than its share of the context: raise -c.",
    ),
    Pattern("load", r"error loading model", "Check the model file against the loader's message.", is_fatal=False),
    Pattern(
        "crash",
        r"failed to decode \w+ batch|error: failed to run (?:prompt|gen|depth)",
        f"A test could not be computed. {_VERBOSE}",
    ),
    Pattern(
        "crash",
        _said_by_shell("Illegal instruction|Ungültiger Maschinenbefehl|Instruction non permise|非法指令"),
        "The program used an instruction that this CPU lacks. Use a build made for this CPU.",
    ),
    Pattern(
        "crash",
        _said_by_shell(
            "Killed|Getötet|Processus arrêté|Terminado \\(killed\\)|Ucciso|Morto|Убито|已杀死|強制終了|죽었음"
        )
        + f"|{_reported('KILL', '137')}",
        "Something outside the program killed it, often the kernel when memory runs out. Check the system log.",
    ),
    Pattern(
        "crash",
        _said_by_shell("Terminated|Hangup|Beendet|Complété|Terminado|Terminato|Завершено|已终止")
        + rf"|{_reported('TERM|HUP', '143|129')}|slurmstepd\S*: error: \*\*\* .{{0,200}} CANCELLED ",
        "Something outside the program ended it, such as a time limit, a job scheduler or a closed terminal.",
    ),
    Pattern(
        "crash",
        _said_by_shell(
            "Segmentation fault|Aborted|Abort trap|abort|IOT instruction|Bus error|Floating point exception"
            "|Speicherzugriffsfehler|Abgebrochen|Erreur de segmentation|Abandon|Violación de segmento|Abortado"
            "|Errore di segmentazione|Annullato|Falha de segmentação|Naruszenie ochrony pamięci|Przerwane"
            "|Segmentatiefout|Afgebroken|Ошибка сегментирования|Аварийный останов|段错误|已放弃|已中止|中止"
            "|セグメンテーション違反|세그멘테이션 오류|Trace/BPT trap|Trace/breakpoint trap|trace trap"
        )
        + rf"|^[^():]{{2,40}}[(（](?:{_CORE_DUMPED})[)）]$|terminate called |^{SCRIPT_REPORT}"
        + f"|{_reported('SEGV|ABRT|BUS|FPE|ILL|TRAP', '13[2-69]|-107374[0-9]{4}|322122[0-9]{4}')}",
        f"The program crashed. {_VERBOSE}",
    ),
    Pattern(
        "crash",
        r"^[^\s(]++\(ggml_print_backtrace\+|^#\d++ ++(?:0x\w++ in )?ggml_print_backtrace\b",
        f"The program crashed, and printed where. {_VERBOSE}",
    ),
    Pattern(
        "crash",
        r" failed \(exit \d+\)$",
        f"The script that ran it says that it failed, and the cause is unknown. {_VERBOSE}",
        is_fatal=False,
    ),
)
