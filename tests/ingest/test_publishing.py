"""Only the text of runs is published, and nothing in it that names a person or a network."""

import csv
import io
import json
import re
import time

import pytest

import sitegen
from sitegen.privacy.redact import is_secret_name, redact
from tests import support
from tests.ingest.reading import FORMATS, Record, fields, printed, published, read
from tests.support import cuda_banner, dataset, exported, lines, log, record, write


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
        "/home/users/alice/notes",
        "\\\\wsl$\\Ubuntu\\home\\alice\\notes",
        "C:\\Users\\Ann Marie van der alice (work)\\notes",
        "//alice/share/notes",
        "\\\\?\\UNC\\alice\\share\\notes",
        "--api_key alice",
        "--hf-token  alice",
        "--password 'two alice'",
        'OPENAI_API_KEY="one alice"',
        '["--api-key", "alice"]',
        "-hft alice",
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
        "-m models/heron.gguf ./heron.gguf sk-heron-3-8b-instruct.gguf ./build/bin/llama-bench ggml/src/ggml.c:1",
        "12 t/s, 3 /24 layers, CUDA0/CUDA1/CUDA2 0.5/0.5 w/ Radeon n/a +/- ggml-org/llama.cpp /dev/kfd",
        r'-ot "blk\.(1|2)\.ffn_.*=CUDA_Host" "\\.ffn_(up|down)\\.=CPU" --no-host 1 "no_host": false, "node": 0',
        "https://huggingface.co/org/heron/resolve/main/heron.gguf",
    ],
)
def test_harmless_text_is_kept(text):
    assert redact(text) == text


@pytest.mark.parametrize("form", FORMATS)
def test_neither_log_nor_dataset_names_the_user(form, tmp_path):
    path = "/home/alice/heron-7B.gguf"
    text = f"alice@alicebox:~$ TOKEN=alice llama-bench -m {path} | tee alice.log\n{printed(form, [Record(file=path)])}"
    text += f"main: error: failed to load model '{path}'\n"
    assert "$ llama-bench -m .../heron-7B.gguf\n" in published(read(text))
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
    text = cuda_banner() + log(build=None) + "ggml/src/ggml.c:12: GGML_ASSERT(n) failed\n#0  0x00007f in ggml_abort ()"
    assert published(read(text)) == text


def test_verbose_output_is_shortened_but_keeps_its_rows():
    text = published(read("".join(f"load_tensors: layer {n}\n" for n in range(5000)) + log()))
    assert len(list(filter(None, text.split("\n")))) < 500
    assert "lines left out" in text
    assert text.endswith(log().strip())


@pytest.mark.parametrize("end", ["t/s |", "0.10 |"])
def test_remarks_beside_a_table_are_not_published(end):
    assert published(read(log().replace(end, f"{end} <- private"))) == log().strip()


PATHS = [
    r"\\wsl$\Ubuntu\home\alice\m.gguf",
    r"\\wsl.localhost\Ubuntu\home\alice\m.gguf",
    "/home/users/alice/m.gguf",
    r"C:\Users\Ann Marie van der alice\m.gguf",
    r"C:\Users\alice, Ann (work)\m.gguf",
    "//alice/share/m.gguf",
    r"\\?\UNC\alice\share\m.gguf",
    "/scratch/alice/My Models/m.gguf",
    "../alice/m.gguf",
    "alice/my models/m.gguf",
    "/data/alice/.ollama/blobs/sha256-0123456789abcdef",
]


def site_text(tmp_path, files):
    return all_text(sitegen.build(write(tmp_path / "logs", files), output=tmp_path / "site"))


def all_text(site):
    files = [path for path in site.rglob("*") if path.is_file() and "plotly" not in path.name]
    return "\n".join(path.read_text("utf-8") for path in files)


@pytest.mark.parametrize("path", PATHS)
def test_of_a_models_path_only_the_file_name_is_published(path, tmp_path):
    files = {f"{form}.log": printed(form, [Record(file=path, tps=10 + n)]) for n, form in enumerate(FORMATS)}
    files["pasted.txt"] = f'$ llama-bench -m "{path}"\n{log()}'
    files["failed.txt"] = (
        f"llama_model_loader: loaded meta data with 9 key-value pairs from {path} (version GGUF V3)\n"
        f"gguf_init_from_file: failed to open GGUF file '{path}'\nmain: error: failed to load model '{path}'\n"
    )
    text = site_text(tmp_path, files)
    assert "alice" not in text
    assert path[-6:] in text


def test_a_list_of_models_hides_each_path():
    assert redact(r"-m a.gguf,\\alice\share\m.gguf,/srv/alice/b.gguf -p 8") == "-m a.gguf,.../m.gguf,.../b.gguf -p 8"


@pytest.mark.parametrize("name", ["password", "api_key", "hf_token", "HF-Token", "clientSecret"])
def test_a_field_with_a_secrets_name_is_hidden_and_the_result_kept(name, tmp_path):
    plain = fields(Record())
    files = {
        "a.jsonl": lines(plain | {name: "hunter two", "env": {"API_KEY": "hunter3", name: ["hunter4"]}}),
        "b.jsonl": lines({name: "hunter5", "result": plain | {"avg_ts": 1001}}),
        "c.csv": f"{','.join(plain)},{name}\n{','.join(map(str, (plain | {'avg_ts': 1002}).values()))},hunter6\n",
        "d.md": log({"pp512": 1003}, **{name: "hunter7"}),
    }
    assert "hunter" not in site_text(tmp_path, files)
    assert len(exported(tmp_path / "logs")["results"]) == 4


@pytest.mark.parametrize("name", ["tokens", "n_tokens", "joules_per_token", "time_to_first_token", "pass", "key"])
def test_other_names_are_no_secrets(name):
    assert not is_secret_name(name)


@pytest.mark.parametrize(
    ("name", "written", "shown"),
    [
        ("rocm_version", ["6.4.3.1", "6.4.3.2"], None),
        ("mesa", ["25.10", "25.1"], None),
        ("driver_commit", ["1234e56", "0012345"], None),
        ("server", ["192.168.7.31", "192.168.7.32"], ["<address>", "<address> #2"]),
        ("login", ["alice@box.lan", "bob@box.lan"], ["<user>", "<user> #2"]),
        ("hostname", ["gpubox", "labbox"], ["<address>", "<address> #2"]),
    ],
)
def test_values_that_differ_stay_a_sweep(name, written, shown, tmp_path):
    text = lines(*(record(50 + n, **{name: value}) for n, value in enumerate(written)))
    found = dataset(write(tmp_path, {"a.jsonl": text}))
    assert [row.sweep for row in found.sheets[0].rows] == [((name, value),) for value in shown or written]
    assert (written[0] in published(found.records)) == (shown is None)


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize("names", [("qwen3@q4", "qwen3@q8"), ("devstral:2507", "magistral:2506"), ("a:7b", "a:latest")])
def test_a_models_name_may_look_like_an_address(names, form, tmp_path):
    text = printed(form, [Record(file=name, tps=10 + n) for n, name in enumerate(names)])
    found = dataset(write(tmp_path, {"a.log": text})).records
    assert tuple(result.model.name for result in found.results) == names
    assert all(name in published(found) for name in names)


def test_compare_matches_hidden_values_by_what_they_hide(tmp_path):
    servers = {"old": {"192.0.2.1": 10, "192.0.2.2": 50}, "new": {"192.0.2.2": 50, "192.0.2.3": 90}}
    write(
        tmp_path,
        {
            f"{side}/a.jsonl": lines(*(record(tps, server=server) for server, tps in runs.items()))
            for side, runs in servers.items()
        },
    )
    done = support.sitegen("compare", tmp_path / "old", tmp_path / "new")
    assert "0 faster, 0 slower, 1 unchanged, 1 added, 1 removed" in done.stdout
    assert "192.0" not in done.stdout


def test_check_lists_the_chosen_names_that_look_private(tmp_path):
    names = ["ann@example.org.log", "zelda/b.log", "c.log"]
    write(tmp_path, {name: log({"tg8": 1 + number}) for number, name in enumerate(names)})
    listed = support.sitegen_process("check", tmp_path, env={"LOGNAME": "zelda"}).stdout.partition("look private")[2]
    assert [name for name in names if name in listed.partition("\n\n")[0]] == names[:2]
    assert "look private" not in support.sitegen("check", tmp_path / "c.log").stdout


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("cmd", 'x --password "two PRIVATE"'),
        ("config", '{"password": "PRIVATE"}'),
        ("headers", "Authorization: Basic PRIVATE"),
        ("note", "password: PRIVATE"),
        ("cuda_server", "192.168.7.31"),
        *((name, "PRIVATE") for name in ("WANDB_KEY", "db_pass", "hf_token_2", "slack_webhook")),
    ],
)
def test_a_secret_inside_a_value_or_under_another_name(name, value, form):
    fields, text = record(**{name: value}), io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([fields, fields.values()])
    found = read(lines(fields) if form == "jsonl" else text.getvalue())
    assert len(found.results) == 1 and not re.search(r"PRIVATE|192\.168", published(found))


@pytest.mark.parametrize(
    "path", ["D:\\OneDrive - PRIVATE Corp\\m.gguf", "/nfs/PRIVATE/m.GGUF", "/data/PRIVATE/blobs/ab12"]
)
def test_a_models_folders_are_hidden_whatever_its_ending(path):
    errors = f"gguf_init_from_file: failed to open GGUF file '{path}'\nmain: error: failed to load model '{path}'"
    found = read(f'$ llama-bench -m "{path}"\n{errors}')
    assert "PRIVATE" not in published(found) + found.failures[0].message


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("/scratch/alice/llama.cpp/ggml/src/ggml-cuda/mmq.cu:9: error", ".../ggml/src/ggml-cuda/mmq.cu:9: error"),
        ("/tmp/carol/fork/src/llama-model.cpp:9: error", ".../src/llama-model.cpp:9: error"),
        ("~/clients/bigbank/libggml.so.0(+0x12)[0x7f]", ".../libggml.so.0(+0x12)[0x7f]"),
        ("/a/llama.cpp/bigbank/build/bin/llama-bench -p 8", ".../build/bin/llama-bench -p 8"),
        (r"from D:\Big Bank (2)\ggml-cuda.dll", "from .../ggml-cuda.dll"),
        ("at clients/bigbank/run.sh: line 3", "at .../run.sh: line 3"),
        ("in /scratch/john.doe now", "in <path> now"),
        ("in $HOME/clients/bigbank and ../bigbank", "in <path> and <path>"),
        ("LD_LIBRARY_PATH=/opt/alice:/srv/bob/lib", "LD_LIBRARY_PATH=<path>:<path>"),
        ("-I/scratch/alice file:///scratch/alice/a.txt", "-I<path> file:.../a.txt"),
        ("open '/mnt/big bank': denied", "open '<path>': denied"),
        (r'{"cmd": "x \"C:\\alice\\out\" y"}', r'{"cmd": "x \"<path>\" y"}'),
        ("USER=alice --host gpubox cwd=bigbank", "USER=<user> --host <address> cwd=<path>"),
        ("no route to gpubox.lan", "no route to <address>"),
        ("rejected " + "aB3" * 12, "rejected <token>"),
    ],
)
def test_what_is_left_of_a_path_or_a_name(text, shown):
    assert (redact(text), redact(shown)) == (shown, shown)


@pytest.mark.parametrize(
    "piece", ["/a", "a/", "/a b", "'a", "a=", " /", "\\\\ab", '"a b/', "~", "a.c/", "user=", "a.lan."]
)
def test_redaction_takes_linear_time(piece):
    started = time.process_time()
    redact(f"/ {piece * 30_000}")
    assert time.process_time() - started < 3


def test_no_file_of_a_site_holds_a_field_that_names_a_host_a_user_or_a_folder(tmp_path):
    private = {"hostname": "PRIVATEbox", "user": "PRIVATEann", "cwd": "PRIVATEbank"}
    plain = fields(Record())
    row = plain | private | {"avg_ts": 1002}
    files = {
        "a.jsonl": lines(plain | private | {"env": {"USER": "PRIVATEbob"}}),
        "b.jsonl": lines(private | {"result": plain | {"avg_ts": 1001}}),
        "c.csv": f"{','.join(row)}\n{','.join(map(str, row.values()))}\n",
        "d.md": log({"pp512": 1003}, **private),
    }
    assert "PRIVATE" not in site_text(tmp_path, files)
    assert len(exported(tmp_path / "logs")["results"]) == 4


def test_names_of_the_builder_and_of_a_prompt_are_hidden_but_not_in_hardware(tmp_path):
    text = f"yorick@r9700:~$ llama-bench\n{cuda_banner('AMD Radeon R9700')}{log(build=None, tag='zelda-1')}"
    write(tmp_path, {"logs/a.log": text + "CUDA error: out of memory for Zelda and yorick on r9700\n"})
    support.sitegen_process("build", "logs", cwd=tmp_path, env={"LOGNAME": "zelda"})
    site = all_text(tmp_path / "site")
    assert not re.search("(?i:zelda|yorick)|r9700", site)
    assert "Device 0: AMD Radeon R9700" in site
    assert "for <user> and <user> on <host>" in site


def test_an_imported_dataset_is_redacted_on_a_site_and_whole_in_an_export(tmp_path):
    document = exported(write(tmp_path / "logs", {"a.log": log(), "m__a.log": "Killed\n"}))
    first, second = document["results"]
    first |= {"file": "/scratch/PRIVATE/a.log", "settings": {"hostname": "PRIVATE", "api_key": "PRIVATE1"}}
    second |= {"settings": {"hostname": "<address>", "out": "~/PRIVATE/x"}}
    document["failures"][0]["message"] = "/tmp/PRIVATE/ggml.c:1: fatal error"
    saved = write(tmp_path, {"saved.json": json.dumps(document)}) / "saved.json"
    site = sitegen.build(saved, output=tmp_path / "site")
    assert "PRIVATE" not in all_text(site)
    assert [result["settings"]["hostname"] for result in exported(site)["results"]] == ["<address> #2", "<address>"]
    assert json.loads(support.sitegen("export", saved).stdout) == document
