"""What authors and their scripts write around llama-bench's output."""

import pytest

from tests.ingest.reading import PAIR_RATES, kinds, published, rates, read
from tests.ingest.test_pasted import BARE, HEADER, VULKAN, other, table
from tests.support import cuda_banner, dataset, log, write

MESA = "(Intel open-source Mesa driver)"
ERROR_RECORD = """\
.\\llama-bench.exe : ggml_cuda_init: found 1 CUDA devices:
At C:\\bench\\run.ps1:7 char:5
+     .\\llama-bench.exe -m {} 2>&1
+     ~~~~~~~~~~~~~~~~~~~~~~~~~~~~
    + CategoryInfo          : NotSpecified: (ggml_cuda_init: found 1 CUDA devices::String) [], RemoteException
    + FullyQualifiedErrorId : NativeCommandError

  Device 0: NVIDIA GeForce RTX 5070, compute capability 12.0, VMM: yes
"""


@pytest.mark.parametrize(
    ("name", "chips", "count"),
    [
        (f"Intel(R) Graphics ({{}}) {MESA}", ["RPL-S", "ADL GT2"], 2),
        (f"Intel(R) UHD Graphics ({{}}) {MESA}", ["TGL GT1", "ADL-S GT1", "TGL GT1"], 2),
        (f"Intel(R) Iris(R) Xe Graphics ({{}}) {MESA}", ["TGL GT2", "RPL-P"], 2),
        ("AMD Radeon Vega Graphics (RADV {}) (radv)", ["RAVEN", "RAVEN2"], 2),
        ("AMD Radeon 8060S Graphics (RADV {}) (radv)", ["GFX1151", "HALO"], 1),
    ],
)
def test_chips_tell_apart_the_devices_of_a_name_with_no_number(name, chips, count, tmp_path):
    runs = [VULKAN.format(name.format(chip)) + other(n, backend="Vulkan") for n, chip in enumerate(chips, 1)]
    results = dataset(write(tmp_path, {"a.log": "".join(runs)})).records.results
    assert len({result.origin.machine for result in results}) == count


@pytest.mark.parametrize(
    ("item", "build"),
    [
        ("- build: 7e20ac41 (6233)", ("7e20ac41", 6233)),
        ("* **Build**: `7e20ac41` (6233), with CUDA 12", ("7e20ac41", 6233)),
        ("2. llama.cpp build: b6233 (7e20ac41)", ("7e20ac41", 6233)),
        ("- **llama.cpp:** b6233", (None, 6233)),
        ("• Build: 7e20ac41", ("7e20ac41", None)),
        ("- Build: Release", (None, None)),
        ("- Build: 20260102", (None, None)),
        ("- llama.cpp: b6233 and b6300", (None, None)),
    ],
)
def test_a_build_in_a_list_holds_for_the_tables_below(item, build):
    results = read(f"- OS: Linux\n{item}\n- RAM: 64 GB\n\n## A\n{other(1)}\n## B\n{other(2)}").results
    assert {result.setup.build for result in results} == {build}


def test_a_build_in_a_list_is_not_that_of_the_table_above_or_of_one_with_its_own():
    sections = (f"- Build: b{number}\n{cuda_banner()}{other(number)}" for number in (6001, 6002))
    results = read("".join(sections) + other(3, build=7000)).results
    assert [result.setup.build.number for result in results[::2]] == [6001, 6002, 7000]


@pytest.mark.parametrize(
    "overview",
    [
        table("model|backend|test|t/s", "heron|CUDA|pp512|1000", "heron|CUDA|tg128|50"),
        table("Model|Test|t/s", "heron|pp512|1,000", "heron|tg128|~50"),
        table("Model|Size|Params|pp512|tg128", *["heron|3.56 GiB|6.74 B|1000.00 ± 0.10|50.00 ± 0.10"] * 2),
        table("Metric|Before|After", "pp512|1000|1100", "tg128|50|55"),
        "Model | Backend | Test | t/s\n--|--|--|--\nheron | CUDA | pp512 | 1000\nheron | CUDA | tg128 | 50\n",
    ],
)
@pytest.mark.parametrize("note", ["{overview}\n## Output\n{output}", "{output}\nIn short:\n\n{overview}"])
def test_an_authors_summary_is_skipped_once_and_quietly(overview, note):
    found = read(note.format(overview=overview, output=cuda_banner() + log()))
    assert (rates(found), found.failures, found.warnings, len(found.skipped)) == (PAIR_RATES, [], [], 1)
    assert "Device 0" in published(found)


def test_an_overview_in_words_is_no_run_that_was_cut_off():
    found = read(table("model|backend|test|t/s", "heron|CUDA|prompt|1000") + f"\n{log()}")
    assert (rates(found), found.failures, found.warnings) == (PAIR_RATES, [], [])


def test_a_printed_row_under_a_damaged_header_is_still_reported():
    assert len(read(BARE.replace("test", "tst").replace("50.00", "fifty")).warnings) == 1


def test_a_table_with_no_model_is_one_warning():
    assert len(read(table("test|t/s", "pp512|1.00 ± 0.10", "tg128|2.00 ± 0.10")).warnings) == 1


@pytest.mark.parametrize(
    ("typed", "repeated"),
    [
        ("", "heron.gguf"),
        ("PS C:\\bench> .\\run.ps1\n", "heron.gguf"),
        ("PS C:\\bench> .\\llama-bench.exe -m heron.gguf\n", "$model"),
    ],
)
def test_the_command_in_powershells_record_of_an_error_starts_no_run(typed, repeated):
    start = typed + ERROR_RECORD.format(repeated)
    found = read(start + log() + start + other(2, build=7000))
    assert [(r.model.name, len(r.setup.devices), r.inferred) for r in found.results] == [("heron", 1, ())] * 4
    assert not found.failures


@pytest.mark.parametrize(
    "line",
    [
        './run.sh: rad 4: 12345 Segmenteringsfel (minnesutskrift skapad) ./llama-bench -m "$m"',
        "./run.sh: 4. sor: 12346 Szegmentálási hiba    ./llama-bench -m $m",
        "./run.sh: 第 4 行： 12348 段错误               （核心已转储） ./llama-bench -m $m",
        "./run.sh : ligne 4 : 12350 Erreur de segmentation  (core dumped) ./llama-bench -m $m",
        'bash: satır 9:   812 Parçalama arızası      "$@"',
    ],
)
def test_a_scripts_crashes_are_known_by_their_shape(line):
    found = read(f"{HEADER}{line}\n{HEADER}{line}\n{BARE}{line}\n{other(2, build=7000)}")
    assert (kinds(found), len(found.results)) == (["crash"] * 3, 4)


def test_known_words_in_a_scripts_line_still_give_their_hint():
    (failure,) = read(f"{HEADER}./run.sh: linha 4: 12349 Morto                   ./llama-bench -m $m\n").failures
    assert "killed" in failure.hint


@pytest.mark.parametrize(
    "line", ["./run.sh: line 4: nvtop: command not found", "load_tensors: layer 4: 12345 MiB", "a.py: step 4: 12 left"]
)
def test_other_lines_with_numbers_are_no_crash(line):
    assert not read(f"{BARE}{line}\n").failures
