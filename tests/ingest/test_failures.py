import pytest

from tests.ingest.reading import PAIR_RATES, kinds, printed, rates, read
from tests.support import cuda_banner, log

HEADER, ROWS = log({}, build=None), log(build=None)
LOAD = "main: error: failed to load model 'models/heron-7B-Q4_0.gguf'\n"
CONTEXT = "main: error: failed to create context with model 'models/heron-7B-Q4_0.gguf'\n"
ABORT = "/src/ggml-cuda.cu:90: CUDA error\nAborted (core dumped)\n"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (LOAD, "load"),
        (CONTEXT, "context"),
        ("llama_model_load: error loading model: unknown model architecture: 'x'\n" + LOAD, "load"),
        ("ggml_backend_cuda_buffer_type_alloc_buffer: cudaMalloc failed: out of memory\n" + LOAD, "oom"),
        ("ggml_vulkan: Device memory allocation of size 99 failed.\n" + CONTEXT, "oom"),
        ("terminate called after throwing an instance of 'std::bad_alloc'\n", "oom"),
        ("Hip error: 'out of memory'(2) at /src/hipblaslt.cpp:147\n", "oom"),
        ("CUDA error 2 at ggml-cuda.cu:6878: out of memory\n", "oom"),
        ("error: Insufficient Memory (00000008:kIOGPUCommandBufferCallbackErrorOutOfMemory)\n", "oom"),
        ("terminate called after throwing an instance of 'vk::DeviceLostError'\n", "device-lost"),
        ("Memory access fault by GPU node-1 (Agent handle: 0x1) on address 0x2.\n", "hang"),
        ("CUDA error: the provided PTX was compiled with an unsupported toolchain.\n" + ABORT, "unsupported-gpu"),
        ("/src/ggml.c:12: GGML_ASSERT(n > 0) failed\nAborted\n", "assert"),
        ("GGML_ASSERT: ggml.c:12: n > 0\n", "assert"),
        ("error: Invalid record (Producer: 'LLVM21.0.0' Reader: 'LLVM 19.1.7')\n", "crash"),
        ("Remote RPC server crashed or returned malformed response\n", "crash"),
        (ABORT, "crash"),
        ("Killed\n", "crash"),
        ("./bench.sh: line 4:  1234 Illegal instruction     (core dumped) $BENCH -m x\n", "crash"),
        ("[1]  + 1234 segmentation fault  ./llama-bench -m x\n", "crash"),
        ("", "incomplete"),
    ],
)
def test_a_failure_is_named_for_its_cause(text, kind):
    (failure,) = read(cuda_banner() + HEADER + text).failures
    assert (failure.kind, failure.depth) == (kind, None)
    assert failure.hint


@pytest.mark.parametrize(
    "prefix", ["bench-1  | ", "Dec 25 07:00:00 box run[12]: ", "[12:00:01] ", "......", "llama-bench.exe : "]
)
def test_a_prefix_does_not_hide_an_error(prefix):
    assert [failure.message for failure in read(HEADER + prefix + LOAD).failures] == [LOAD.strip()]


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS + "rocBLAS error: No hipBLASLt solution found\n",
        ROWS + "insufficient memory is what stops the larger one for me\n",
        ROWS + "With more depth I get CUDA error: out of memory\n",
        log() + "Segmentation fault\n",
        printed("json") + "Segmentation fault\n",
        "ggml_vulkan: Device memory allocation of size 99 failed.\n" + ROWS,
        "CUDA error: out of memory\n\nwent away after a reboot:\n\n" + log(),
        cuda_banner() + "  + CategoryInfo : NotSpecified: (ggml_cuda_init: found 1 CUDA devices::String) []\n" + ROWS,
        "$ llama-cli -m x.gguf\n" + cuda_banner() + ABORT + "$ llama-bench -m x.gguf\n" + ROWS,
        "$ llama-bench --list-devices\n" + cuda_banner() + "$ llama-bench -m x.gguf\n" + ROWS,
    ],
)
def test_what_is_no_failure(text):
    found = read(text)
    assert rates(found) == PAIR_RATES
    assert not found.failures


def test_a_banner_alone_is_incomplete_only_under_a_stated_name():
    assert kinds(read(cuda_banner(), "m__cuda.log")) == ["incomplete"]
    assert kinds(read(cuda_banner(), "run.log")) == []


def test_rows_before_a_crash_stand_and_share_its_model():
    found = read(ROWS + CONTEXT)
    assert rates(found) == PAIR_RATES
    assert {record.model.name for record in found.results + found.failures} == {"heron-7B-Q4_0"}
    assert found.failures[0].depth is None


def test_each_run_of_a_loop_has_its_own_failure():
    found = read(LOAD + HEADER + CONTEXT.replace("heron", "otter") + HEADER + log())
    assert [(f.kind, f.model.name) for f in found.failures] == [("load", "heron-7B-Q4_0"), ("context", "otter-7B-Q4_0")]
    assert rates(found) == PAIR_RATES


def test_the_depth_comes_from_a_tag_or_the_command():
    assert read(HEADER + ABORT, "m__cuda__longctx16384.log").failures[0].depth == 16384
    assert read("$ llama-bench -m x.gguf -d 0,8192\n" + ROWS + ABORT).failures[0].depth == 8192


def test_a_file_name_shows_that_a_bare_crash_was_a_run():
    assert kinds(read("Segmentation fault\n", "m__cuda.log")) == ["crash"]
    assert kinds(read("Segmentation fault\n", "notes.txt")) == []


def test_a_debug_build_warns_for_its_own_run_only():
    found = read(
        HEADER + "warning: debug build, performance may be affected\n" + log() + log({"pp512": 2000, "tg128": 60})
    )
    assert [bool(result.setup.warnings) for result in found.results] == [True, True, False, False]
    assert "debug build" in found.warnings[0].message


def test_a_gpu_backend_with_no_device_warns():
    found = read("ggml_cuda_init: failed to initialize CUDA: no CUDA-capable device is detected\n" + log())
    assert found.results[0].backend.name == "CPU"
    assert "ran on the CPU" in found.warnings[0].message


@pytest.mark.parametrize(("options", "model"), [("", "b"), ("-p 512,1024", "a"), ("-fa 0,1", "a")])
def test_a_crash_after_a_models_last_test_is_the_next_models(options, model):
    found = read(f"$ llama-bench -m a.gguf -m b.gguf {options}\n{ROWS}Segmentation fault\n")
    assert [record.model.name for record in found.results + found.failures] == ["a", "a", model]


@pytest.mark.parametrize(
    "cause", ["invalid value for main_gpu: 0 (available devices: 0)", "LLAMA_SPLIT_MODE_TENSOR needs >= 1 devices"]
)
def test_a_split_mode_that_lacks_its_gpu_is_the_cause(cause):
    (failure,) = read(f"{HEADER}llama_prepare_model_devices: {cause}\n{LOAD}").failures
    assert (failure.kind, cause in failure.message, "-sm" in failure.hint) == ("load", True, True)
