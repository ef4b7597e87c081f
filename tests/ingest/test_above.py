"""What the lines above a table, and the tags of its file, say about it."""

import pytest

from tests.ingest.reading import read
from tests.support import lines, log, record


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
        ("## From /home/alice/runs", "From <path>"),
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
