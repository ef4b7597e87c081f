"""What the lines above a table, and the tags of its file, say about it."""

import pytest

from tests.ingest.reading import read
from tests.support import cuda_banner, lines, log, record


def table(tps):
    return log({"tg128": tps}, build=None)


def origins(text, name="run.log"):
    return [result.origin for result in read(text, name).results]


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("## With this PR", "With this PR"),
        ("### GPU 0 ONLY ###", "GPU 0 ONLY"),
        ("=== Q8_0 (27B): WITH SPARSE V ===", "Q8_0 (27B): WITH SPARSE V"),
        ("Before:", "Before"),
        ("master (a1b2c3d):", "master (a1b2c3d)"),
        ("**170 W:**", "170 W"),
        ("<details><summary>After</summary>", "After"),
        ("I ran the same command at three power limits:", "Top"),
        ("```\n# a shell's comment", "Top"),
        ("==========", "Top"),
    ],
)
def test_the_nearest_heading_is_quoted(line, heading):
    assert [origin.heading for origin in origins(f"# Top\n{line}\n{table(1)}{table(2)}")] == [heading, heading]


def test_rows_with_no_header_under_another_heading_are_another_run():
    first, second = origins(f"=== on ===\n{table(1)}=== off ===\n{table(2).splitlines()[2]}\n")
    assert (first.heading, second.heading) == ("on", "off")
    assert first.run != second.run


@pytest.mark.parametrize(
    ("text", "hardware"),
    [
        ("Hardware: Apple M2 Pro 12-core CPU, 32GB\n## Results", "Apple M2 Pro 12-core CPU, 32GB"),
        ("# RTX 3090\n- **GPU:** NVIDIA GB10    Temp: 48C", "NVIDIA GB10"),
        ("# My NVIDIA RTX A5000 — CUDA\n## Results\n### 8B", "RTX A5000"),
        ("# Cards\n## GeForce RTX 4090\n### 8B", "RTX 4090"),
        ("# RTX 3090\n## Faster than an A100\n## Results", "RTX 3090"),
        ("# RTX 3090\n## Faster than an A100", None),
        ("# RTX 3090 against RTX 4090", None),
        ("# Compile llama.cpp", None),
        ("GPU: 0\nGPU: 97% busy\nGPU: Yes", None),
    ],
)
def test_hardware_is_what_a_line_or_a_title_above_names(text, hardware):
    assert origins(f"{text}\n{table(1)}GPU: Tesla P40\n")[0].hardware == hardware


@pytest.mark.parametrize(("tag", "gpus"), [("single", 1), ("dual", 2), ("quad", 4), ("fa1", None)])
def test_a_tag_states_the_number_of_gpus(tag, gpus):
    assert origins(table(1), f"m__cuda__{tag}.log")[0].gpus == gpus


@pytest.mark.parametrize("cpu", ["Intel Xeon Processor (Skylake, IBRS, no TSX)", "CPU"])
@pytest.mark.parametrize("prefix", ["", "OpenBLAS, ", "Accelerate, "])
def test_a_cpus_name_is_kept_whole(prefix, cpu):
    assert read(lines(record(cpu_info=prefix + cpu))).results[0].setup.cpu == cpu


UNNAMED = "llama 7B Q4_0"


def models(*pieces):
    """Return the model of each table. A number stands for a table of that speed."""
    text = "\n".join(table(piece) if isinstance(piece, int) else piece for piece in pieces)
    return [result.model.name for result in read(text).results]


@pytest.mark.parametrize(
    "line",
    [
        "heron.gguf",
        "Model: /home/alice/ggufs/heron.gguf",
        "- **Model file:** `heron.gguf`",
        "Testing: D:\\models\\heron-00001-of-00002.gguf",
        "=== heron.gguf ===",
        "**heron.gguf**:",
        "<details><summary>heron.gguf</summary>",
    ],
)
def test_a_line_that_holds_only_a_file_names_the_model(line):
    (result,) = read(f"{line}\n{table(1)}").results
    assert (result.model.name, result.inferred) == ("heron", ("model",))


@pytest.mark.parametrize(
    "above",
    [
        "wget https://example.org/heron.gguf",
        "It is slower than heron.gguf",
        "  -md heron.gguf",
        "otter.gguf\nheron.gguf",
        "Model: otter.gguf\nDraft: heron.gguf",
        "Model: heron-70B-Q4_0.gguf",
        "Model: heron-7B-Q8_0.gguf",
        "## heron.gguf\nIt did not fit.\n## Another",
    ],
)
def test_a_file_that_may_be_another_models_names_nothing(above):
    assert models(above, 1) == [UNNAMED]


def test_a_file_holds_for_the_same_model_until_its_section_ends():
    larger = log({"tg128": 9}, model="llama 13B Q4_0", size="6.86 GiB")
    found = models("## a.gguf", "### Before", 1, larger, "### After", 2, "## Another fine-tune", 3)
    assert found == ["a", "llama 13B Q4_0", "a", UNNAMED]


def test_of_a_file_and_a_command_the_nearer_names_the_model():
    found = models("Model: a.gguf", "$ llama-bench -m b.gguf", 1, 2, "Model: c.gguf", "$ llama-bench -m $FILE", 3)
    assert found == ["b", "b", "c"]
    assert models("llama-bench -m a.gguf", "## b.gguf", 1, "$ ./other.sh", 2) == ["b", UNNAMED]


def test_files_that_stand_below_their_tables_name_none():
    assert models(1, "Model: a.gguf", 2, "Model: b.gguf") == [UNNAMED, UNNAMED]


def test_a_file_names_a_run_that_failed():
    header = log({}, build=None)
    found = read(f"Model: a.gguf\n{header}Segmentation fault\nModel: b.gguf\n{table(1)}")
    assert [record.model.name for record in (*found.failures, *found.results)] == ["a", "b"]


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("export GGML_X=1", "export CUDA_Y= GGML_X='0' # off", ["1", "0"]),
        ("me@box:~$ export GGML_X=1", "me@box:~$ unset GGML_X", ["1", ""]),
        ("", 'PS C:\\> $env:GGML_X = "1"', ["", "1"]),
        ("C:\\>set GGML_X=1", "C:\\>set GGML_X=", ["1", ""]),
        ("$ export GGML_X=1", "", [None, None]),
        ("", "You could export GGML_X=1 too.", [None, None]),
    ],
)
def test_an_exported_variable_that_sets_two_runs_apart_is_a_setting(first, second, values):
    command = "$ llama-bench -m a.gguf"
    results = read("\n".join([first, command, table(1), second, command, table(2)])).results
    assert [dict(result.setup.settings) for result in results] == [{} if v is None else {"GGML_X": v} for v in values]


def test_a_table_with_no_backend_takes_none_from_a_banner_of_two():
    bare = "| model | size | test | t/s |\n|-|-|-|-|\n| m | 1.00 GiB | tg128 | 1.00 ± 0.10 |\n"
    vulkan = "ggml_vulkan: 0 = AMD Radeon RX 6800 (RADV NAVI21) (radv) | uma: 0\n"
    banners = (vulkan, cuda_banner() + vulkan)
    assert [read(banner + bare).results[0].backend.name for banner in banners] == ["Vulkan_radv", None]


@pytest.mark.parametrize(
    ("between", "logged", "count"),
    [
        ("It dies with:\n", "CUDA error: out of memory", 1),
        ("It dies with:\n", "Segmentation fault", 2),
        ("", "CUDA error: out of memory", 2),
    ],
)
def test_an_error_counts_once_only_where_prose_quotes_it_above_its_log(between, logged, count):
    command = "$ llama-bench -m a.gguf\n"
    text = f"{command}{between}CUDA error: out of memory\n{command}{cuda_banner()}{table(1)}{logged}\n"
    assert len(read(text).failures) == count
