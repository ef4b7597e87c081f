"""Only the text of runs is published, and nothing in it that names a person or a network."""

import json

import pytest

from sitegen.ingest.text.redact import redact
from tests.ingest.reading import FORMATS, Record, printed, published, read
from tests.support import cuda_banner, exported, log, write


@pytest.mark.parametrize(
    "text",
    [
        "/home/alice/m.gguf",
        "/var/home/alice",
        "sk-aliceABCDEFGHIJKLMNOPQRSTUV",
        "/Users/alice/m.gguf",
        "C:\\Users\\Ann alice\\m.gguf",
        "c:\\\\users\\\\alice\\\\m.gguf",
        "/mnt/c/Users/alice/m.gguf",
        "/run/media/alice/disk/m.gguf",
        "\\\\alice-nas\\share\\m.gguf",
        "bob@alice:~$",
        "https://bob:pw@alice.example/m.gguf",
        "HF_TOKEN=alice",
        "--hf-token alice",
        "hf_aliceABCDEFGHIJKLMNOPQRSTUV",
        "--rpc alice:50052,alice2:50052",
        "RPC0[alice:50052]",
        "alice.lan:50052",
    ],
)
def test_private_text_is_redacted(text):
    assert "alice" not in redact(f"x {text} y")


@pytest.mark.parametrize("address", ["192.0.2.7", "192.0.2.7:50052", "2001:db8::7", "00:00:5e:00:53:07"])
def test_addresses_are_redacted(address):
    assert redact(f"at {address} now") == "at <address> now"


@pytest.mark.parametrize(
    "text",
    [
        "tg128@pp512 pp512@d4096 pp512+tg128@d64 TG128@PP512",
        "ggml-cuda.cu:1234: vk::Device::allocateMemory std::bad_alloc",
        "2025-01-02T03:04:05Z gfx90c:xnack+ 0000:03:00.0",
        "driver 1.2.3.4, 32.0.101.6078",
        "org/Heron-3.1-8B-GGUF:Q4_K_M heron@Q4.gguf",
        "per_layer_token=CPU token_embd=CPU",
        "/opt/homebrew/lib /models/root-7B.gguf sk-heron-3-8b-instruct.gguf",
    ],
)
def test_harmless_text_is_kept(text):
    assert redact(text) == text


@pytest.mark.parametrize("form", FORMATS)
def test_neither_log_nor_dataset_names_the_user(form, tmp_path):
    path = "/home/alice/heron-7B.gguf"
    text = f"alice@alicebox:~$ TOKEN=alice llama-bench -m {path} | tee alice.log\n{printed(form, [Record(file=path)])}"
    text += f"main: error: failed to load model '{path}'\n"
    assert "$ llama-bench -m ~/heron-7B.gguf\n" in published(read(text))
    assert "alice" not in published(read(text)) + json.dumps(exported(write(tmp_path, {"run.log": text})))


@pytest.mark.parametrize(
    "line",
    [
        "My private notes, on this, and that.",
        "user_name: private",
        "warning: private is not in the sudoers file",
        "/src/private/a.cpp:12: warning: unused variable",
        "bash: private: command not found",
        "My private box said ggml_vulkan: No devices found.",
        "missing tensor is what my private model says",
        "I ran llama-bench -m heron.gguf on my private box",
        "| private | table |",
    ],
)
@pytest.mark.parametrize("form", FORMATS)
def test_prose_and_other_commands_are_not_published(line, form):
    found = read(f"{line}\n{cuda_banner()}{printed(form)}{line}\n")
    assert len(found.results) == 2
    assert "private" not in published(found)


@pytest.mark.parametrize("prefix", ["[private] ", "Dec 25 07:00:00 private run[1]: ", "private-1  | "])
@pytest.mark.parametrize("form", ["md", "jsonl"])
def test_line_prefixes_are_not_published(prefix, form):
    text = cuda_banner() + printed(form).replace("\nbuild: abc7000 (7000)\n", "") + "CUDA error: out of memory"
    found = read("".join(f"{prefix}{line}\n" for line in text.splitlines()))
    assert (len(found.results), len(found.failures), len(found.results[0].setup.devices)) == (2, 1, 1)
    assert "private" not in published(found)


def test_a_clean_log_and_its_backtrace_are_published_whole():
    text = cuda_banner() + log(build=None) + "/src/ggml.c:12: GGML_ASSERT(n) failed\n#0  0x00007f in ggml_abort ()"
    assert published(read(text)) == text


def test_verbose_output_is_shortened_but_keeps_its_rows():
    text = published(read("".join(f"load_tensors: layer {n}\n" for n in range(5000)) + log()))
    assert len(list(filter(None, text.split("\n")))) < 500
    assert "lines left out" in text
    assert text.endswith(log().strip())


@pytest.mark.parametrize("end", ["t/s |", "0.10 |"])
def test_remarks_beside_a_table_are_not_published(end):
    assert published(read(log().replace(end, f"{end} <- private"))) == log().strip()
