import pytest

from tests.ingest.reading import Record, printed, read
from tests.support import cuda_banner, dataset, log, write

NONE_FOUND = "ggml_vulkan: No devices found.\n"


def vulkan(driver):
    return f"ggml_vulkan: Found 1 Vulkan devices:\nggml_vulkan: 0 = Card Z ({driver}) | uma: 0 | fp16: 1\n"


@pytest.mark.parametrize(
    ("text", "backend"),
    [
        (log(backend="CUDA,RPC"), "CUDA"),
        (log(backend="cuda"), "CUDA"),
        (log(backend="CUDA,Vulkan", dev="CUDA0/CUDA1"), "CUDA"),
        (log(backend="Metal,BLAS"), "Metal"),
        (log(backend="BLAS,MTL"), "Metal"),
        (vulkan("radv") + log(backend="Vulkan"), "Vulkan_radv"),
        (vulkan("AMD open-source driver") + log(backend="Vulkan"), "Vulkan_amdvlk"),
        (vulkan("NVIDIA") + log(backend="Vulkan"), "Vulkan"),
        (NONE_FOUND + log(backend="Vulkan,BLAS"), "BLAS"),
        (NONE_FOUND + log(backend="Vulkan"), "CPU"),
        ("stderr: " + NONE_FOUND + log(backend="Vulkan"), "CPU"),
        ("Before the fix it said " + NONE_FOUND + log(backend="Vulkan"), "Vulkan"),
        (log(backend="ROCm,Vulkan"), "ROCm+Vulkan"),
        (printed("csv", era=2024), "CUDA"),
    ],
)
def test_the_backend_from_the_log(text, backend):
    assert {result.backend.name for result in read(text).results} == {backend}


def test_with_no_rows_the_error_names_the_backend():
    text = cuda_banner("Radeon", "gfx1100") + vulkan("radv") + "ROCm error: invalid device function\n"
    assert read("$ llama-bench -m a.gguf\n" + text).failures[0].backend.name == "ROCm"


@pytest.mark.parametrize(
    ("path", "name", "quant"),
    [
        ("/m/Heron-7B-UD-Q4_K_XL-00001-of-00003.gguf", "Heron-7B-UD-Q4_K_XL", "Q4_K_XL"),
        ("C:\\Users\\Ann Lee\\heron.q8_0.gguf", "heron.q8_0", "Q8_0"),
        ("/m/heron:7b.gguf", "heron:7b", "Q4_0"),
        ("/m/blobs/sha256-0123abcd", "llama 7B Q4_0", "Q4_0"),
    ],
)
def test_the_model_from_its_file(path, name, quant):
    for text in (printed("jsonl", [Record(file=path)]), f'$ llama-bench -m "{path}"\n{log()}'):
        assert read(text).results[0].model[:2] == (name, quant)


@pytest.mark.parametrize(
    ("before", "name"),
    [
        ("$ llama-bench -hf org/Heron-7B-GGUF:Q4_0\n", "Heron-7B-Q4_0"),
        ("my_box:~$ ./llama-bench \\\n  -m heron.gguf\n", "heron"),
        ("PS C:\\bin> .\\llama-bench.exe -m .\\heron.gguf\n", "heron"),
        ("$ llama-bench -m $MODEL\n", "llama 7B Q4_0"),
        ("llama-bench -m a.gguf\nllama-bench -m b.gguf\n", "llama 7B Q4_0"),
        ("# one\nllama-bench -m a.gguf\n# two\nllama-bench -m b.gguf\n", "llama 7B Q4_0"),
        ("llama-bench -m Heron-7B-Q4_0.gguf\n\nThis gave:\n", "Heron-7B-Q4_0"),
        ("llama-bench -m Walrus-70B-Q8_0.gguf\n\nAnd here is a small one:\n", "llama 7B Q4_0"),
    ],
)
def test_the_model_from_a_command(before, name):
    assert read(before + log()).results[0].model.name == name


@pytest.mark.parametrize(
    ("ftype", "quant"),
    [
        ("Q2_K - Medium", "Q2_K"),
        ("Q3_K - Large", "Q3_K_L"),
        ("IQ3_S mix - 3.66 bpw", "IQ3_M"),
        ("IQ2_XSS - 2.0625 bpw", "IQ2_XXS"),
        ("MXFP4 MoE", "MXFP4_MOE"),
        ("all F32 (guessed)", "F32"),
        ("mostly Q5_1", "Q5_1"),
        ("unknown, may not work", None),
    ],
)
def test_the_quant_from_the_model_cell(ftype, quant):
    assert read(log(model=f"llama 7B {ftype}")).results[0].model.quant == quant


def test_tags_of_a_file_name():
    result = read(log(), "Heron-Q8_0__rocm-7.9__hblt0__fa1__longctx4096__curve-x__dual.log").results[0]
    assert result.model[:3] == ("Heron-Q8_0", "Q8_0", ("dual",))
    assert result.backend[:2] == ("rocm-7.9-hblt0", ("hblt0",))


def test_a_pattern_names_files_and_warns_about_others(tmp_path):
    config = 'exclude = ["old"]\n[[source]]\npath = "."\npattern = "{backend}/{model}.log"\n'
    files = {"sitegen.toml": config, "hip/heron.log": log(), "stray.log": log({"tg8": 1}), "old/heron.log": log()}
    records = dataset(write(tmp_path, files)).records
    assert {(r.model.name, r.backend.name) for r in records.results} == {("heron", "hip"), ("llama 7B Q4_0", "CUDA")}
    assert [warning.file for warning in records.warnings] == ["stray.log"]
