"""Second inputs of the kinds in the reports: edited tables, commands, and what belongs to which table."""

import json

import pytest

from sitegen.identity.settings import effective_settings
from sitegen.ingest.messages.command import parse_command
from tests.ingest.reading import PAIR_RATES, kinds, published, rates, read
from tests.support import cuda_banner, dataset, lines, log, record, write

BARE = log(build=None)
HEADER = log({}, build=None)
VULKAN = "ggml_vulkan: 0 = {} | uma: 0 | fp16: 1\n"


def table(*rows):
    lines = [rows[0], "|".join(["---"] * len(rows[0].split("|"))), *rows[1:]]
    return "".join(f"| {line.replace('|', ' | ')} |\n" for line in lines)


def speeds(text):
    return [(result.backend.variant, result.tps) for result in read(text).results]


@pytest.mark.parametrize(
    ("headings", "cells", "wanted"),
    [
        ("master t/s|PR t/s|Speedup", "10.00 ± 0.10|12.00 ± 0.10|1.20x", [("master", 10), ("PR", 12)]),
        ("before|after|Δ%", "10.00 ± 0.10|**12.00 ± 0.10**|+20", [("before", 10), ("after", 12)]),
        ("master|tile-64|change", "10.00|12.00|+20%", [("master", 10), ("tile-64", 12)]),
        ("t/s|t/s (new)", "10.00 ± 0.10|12.00 ± 0.10 (+20%)", [(None, 10), ("new", 12)]),
        ("tok/s a|tok/s b|tok/s c|ratio", "10.00|n/a|12.00|", [("a", 10), ("c", 12)]),
        ("t/s a|t/s b|t/s diff", "-|12.00|2.00", [("b", 12)]),
        ("t/s a|t/s b|t/s c", "10.00||12.00", [("a", 10), ("c", 12)]),
        ("RADV|AMDVLK|Perf", "10.00 ± 0.10|12.00 ± 0.10|120%", [("RADV", 10), ("AMDVLK", 12)]),
        ("t/s a|stddev|t/s b|stddev", "10.00|0.10|12.00|0.20", [("a", 10), ("b", 12)]),
        ("Speed (tokens per second)", "10.00 ± 0.10", [(None, 10)]),
        ("t/s|t/s per W", "10.00 ± 0.10|0.05", [(None, 10)]),
    ],
)
def test_each_speed_column_is_a_variant(headings, cells, wanted):
    text = table(f"model|backend|test|{headings}", f"heron 8B Q4_0|CUDA|pp512|{cells}")
    assert speeds(text) == wanted
    assert not read(text).warnings


@pytest.mark.parametrize(
    "cell", ["OOM", "71.20-73.40", "71.20 – 73.40", "71 to 73", "~70", "71.20 73.40", "71.20…73.40"]
)
def test_a_cell_that_is_no_speed_is_reported(cell):
    one, two = (
        table(f"model|test|{h}", f"heron 8B Q4_0|tg128|{cell}{more}", f"heron 8B Q4_0|pp512|90.00 ± 0.10{more}")
        for h, more in (("t/s", ""), ("t/s a|t/s b", "|12.00"))
    )
    assert (speeds(one), speeds(two)) == ([(None, 90)], [("b", 12), ("a", 90), ("b", 12)])
    assert [warning.line for text in (one, two) for warning in read(text).warnings] == [3, 3]


def test_a_second_speed_under_no_header_is_reported():
    found = read("| heron 8B Q4_0 | 4.61 GiB | 8.07 B | CUDA | pp512 | 10.00 ± 0.10 | 12.00 ± 0.10 |")
    assert "more speeds than its header names" in found.warnings[0].message


def test_compare_llama_benchs_columns():
    text = table(
        "GPU|Model|Microbatch size|FlashAttention|Test|t/s a|t/s b", "RTX 4060|otter 3B|64|Yes|pp512@d64|1.00|2.00"
    )
    result = read(text).results[0]
    assert (result.setup.settings, result.test.depth) == ((("flash_attn", 1), ("n_ubatch", 64)), 64)
    assert result.setup.devices[0].name == "RTX 4060"


def test_a_depth_column_is_the_depth():
    text = table(
        "model|ctx_depth|test|t/s", "m|0|tg128|50.00 ± 0.10", "m|8192|tg128|40.00 ± 0.10", "m|8k|tg128|4.00 ± 0.10"
    )
    assert [rate[0] for rate in rates(read(text))] == ["tg128", "tg128 @ d8192"]
    assert read(text).warnings[0].line == 5


def test_a_ditto_mark_may_stand_for_the_test_or_a_setting():
    text = table(
        "model|fa|ngl|test|t/s", "m|0|99|pp512|1.00 ± 0.10", "〃|1|〃|〃|2.00 ± 0.10", "n||99|pp512|3.00 ± 0.10"
    )
    assert [(r.model.name, dict(r.setup.settings).get("flash_attn"), r.test.name) for r in read(text).results] == [
        ("m", 0, "pp512"),
        ("m", 1, "pp512"),
        ("n", None, "pp512"),
    ]


def test_a_table_with_no_model_is_named_by_its_size_or_reported():
    assert (
        read(table("size|test|t/s", "4.61 GiB|pp512|1.00 ± 0.10")).results[0].model.name == "unnamed model of 4.61 GiB"
    )
    assert "nothing names its model" in read(table("test|t/s", "pp512|1.00 ± 0.10")).warnings[0].message
    assert read("$ llama-bench -m a.gguf\n" + table("test|t/s", "pp512|1.00 ± 0.10")).results[0].model.name == "a"


@pytest.mark.parametrize(
    "command",
    [
        "$ ./llama-bench.vulkan -m heron.gguf",
        "$ build/bin/llama_bench_new --model heron.gguf",
        "$ ./ik-llama-bench -m heron.gguf",
        "$ ./bench-cuda -p 512 -m heron.gguf",
        "PS C:\\> .\\llama.exe bench -m heron.gguf",
        "$ llama-bench -r 5 \\  \n    -m heron.gguf | tee out.txt",
        "$ llama-bench \\ -r 5 \\ -m heron.gguf",
        "$ docker run --entrypoint /app/llama-bench some/image:cuda -m heron.gguf",
        "$ docker run ghcr.io/ggml-org/llama.cpp:full-vulkan-b7000 \\\n  -b -m heron.gguf -b 512",
        "$ podman run ghcr.io/ggml-org/llama.cpp:full --bench -m heron.gguf",
        "me@box:~$ llama-bench -m heron.gguf ggml_vulkan: Found 1 Vulkan devices:",
        "llama-bench -m heron.gguf -fa 0\nllama-bench -m heron.gguf -fa 1\nllama-bench -m heron.gguf -t 4",
        "$ llama-bench -r 5\n    -m heron.gguf",
        '$ llama-bench -ot "a|b=CPU" \\\n  -ot "(c|d|e)=CPU" -m heron.gguf',
    ],
)
def test_a_command_names_the_model(command):
    assert {result.model.name for result in read(f"{command}\n{log()}").results} == {"heron"}


def test_somebodys_script_is_no_proof_of_a_failed_benchmark():
    assert not read("Notes\n```\n$ ./bench.sh -m heron.gguf\nSegmentation fault\n```\n").failures


@pytest.mark.parametrize(
    ("values", "depths"),
    [
        ("1-3", [1, 2, 3]),
        ("128-1024*2", [128, 256, 512, 1024]),
        ("0,8-20+8", [0, 8, 16]),
        ("0-999999999", None),
        ("0-8*2", None),
    ],
)
def test_ranges(values, depths):
    planned = parse_command(f"llama-bench -n 0 -d {values}").planned
    assert (planned and [test.depth for test in planned]) == depths


def test_hidden_settings_follow_llama_benchs_order_and_not_the_commands():
    rows = [log({"pp512": 10 + n}, backend="BLAS,Metal", build=None, fa=n % 2).split("\n") for n in range(4)]
    text = "$ llama-bench -n 0 -fa 0,1 -ngl 10-20+10\n" + "\n".join([*rows[0][:2], *(row[2] for row in rows)])
    assert [dict(result.setup.settings)["n_gpu_layers"] for result in read(text).results] == [10, 10, 20, 20]
    assert all("n_gpu_layers" not in dict(r.setup.settings) for r in read(text.replace("-n 0", "")).results)


def test_a_command_that_its_table_contradicts_states_no_settings():
    assert read(f"llama-bench -ngl 10 -t 4\n{log(ngl=99)}").results[0].setup.settings == (("n_gpu_layers", 99),)


def devices(text):
    return [([d.name for d in r.setup.devices], "devices" in r.inferred) for r in read(text).results[::2]]


def other(tps, **options):
    return log({"pp512": tps, "tg128": 1}, **{"build": None} | options)


def test_a_device_carries_over_to_its_own_backend_until_other_hardware_is_named():
    card = ["NVIDIA GeForce RTX 3090"]
    text = f"{cuda_banner()}{BARE}\n{other(1, backend='Metal')}\nRTX 3090 again:\n{other(2)}\n"
    text += f"## RTX 4090\n{other(3)}\n{other(4)}"
    assert devices(text) == [(card, False), ([], False), (card, True), ([], False), ([], False)]


def test_a_device_line_between_rows_stays_with_its_table():
    head, first, second = HEADER, *BARE.split("\n")[2:4]
    line = "ggml_metal_init: picking default device: Apple M2\n"
    found = read(f"{head}{line}{first}\n{line}{second}\n")
    assert (len(found.logs), rates(found)) == (1, PAIR_RATES)
    assert devices(f"{line}{BARE}{line}{other(1)}") == [(["Apple M2"], False)] * 2


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (f"build: abc7001 (7001)\n$ llama-bench -m a.gguf\n{BARE}$ llama-bench -m b.gguf\n{other(1)}", [7001, 7001]),
        (f"Mine:\n```\n{BARE}```\n```\n{other(1, build=7002)}```\n", [None, 7002]),
        (
            f"build: abc7001 (7001)\n{BARE}{other(1)}**Build:** abc7002 (7002)\n{other(2)}{other(3)}",
            [7001, 7001, 7002, 7002],
        ),
        (log() + other(1), [7000, None]),
        (f"build: abc7001 (7001)\n{BARE}{other(1, backend='Vulkan')}", [7001, None]),
    ],
)
def test_a_build_that_is_given_once(text, numbers):
    assert [result.setup.build.number for result in read(text).results[::2]] == numbers


def test_a_build_with_a_branch_keeps_its_commit():
    assert read(f"{BARE}\nbuild: 62061f9 (branch main)\n").results[0].setup.build == ("62061f9", None)


@pytest.mark.parametrize(
    "after",
    [
        "\nThen llama-server died:\nCUDA error: out of memory\n",
        f"$ ./test-backend-ops\n{cuda_banner()}CUDA error: out of memory\n",
        "\nThe server dies:\n```\nAborted (core dumped)\n```\n",
        "\n### Log\n```\nCUDA error: out of memory\nsrv  load_model: failed\n```\n",
        "srv  load_model: loading\nCUDA error: out of memory\n",
        "\n| what | gain\n| --- | ---\n| prompts | 12%\n",
    ],
)
def test_what_follows_a_trimmed_table_is_not_its_failure(after):
    found = read(BARE + after)
    assert (rates(found), found.failures, found.warnings) == (PAIR_RATES, [], [])


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Ошибка сегментирования (образ памяти сброшен на диск)", "crash"),
        ("Violación de segmento (`core' generado)", "crash"),
        ("Muistialueen ylitys (core dumped)", "crash"),
        ("./run.sh: Zeile 4: 1234 Getötet                 llama-bench -m a.gguf", "crash"),
        ("zsh: terminated  llama-bench -m a.gguf", "crash"),
        ("Terminated: 15", "crash"),
        ("[1]+  Terminated              ./llama-bench -m a.gguf", "crash"),
        ("CUDA error: the resource allocation failed", "oom"),
        ("CUDA error: the launch timed out and was terminated", "hang"),
        ("Trace/BPT trap: 5", "crash"),
        ("fish: Job 1, './llama-bench -m a.gguf' terminated by signal SIGSEGV (Address boundary error)", "crash"),
        ("bench-1 exited with code 137", "crash"),
        ("./llama-bench: error while loading shared libraries: libcudart.so.12: cannot open it", "crash"),
        ("slurmstepd: error: Detected 1 oom_kill event in StepId=12.0.", "oom"),
        ("Native API failed. Native API returns: 20 (UR_RESULT_ERROR_DEVICE_LOST)", "device-lost"),
        ("level_zero backend failed with error: 38 (UR_RESULT_ERROR_OUT_OF_HOST_MEMORY)", "oom"),
        ("/src/ggml/src/ggml-cuda/cpy.cu:574: ggml_cuda_cpy: unsupported type combination (q6_K to f32)", "assert"),
        ("D:\\a\\llama.cpp\\src\\llama-model.cpp:99: bad layer", "assert"),
        ("ggml_opencl: clFlush(q) error -6 at a.cpp:1", "oom"),
        (
            "llama_model_load: error loading model: error loading model hyperparameters: key not found in model: x",
            "load",
        ),
    ],
)
def test_causes(line, kind):
    (failure,) = read(HEADER + line).failures
    assert failure.kind == kind


def test_a_compilers_warning_is_no_abort():
    assert kinds(read(f"{BARE}/src/ggml/src/ggml.c:12: warning: unused variable\n")) == []


def test_a_card_that_two_backends_list_is_one_in_json_too():
    names = "RTX 4070, RTX 4070, RTX 4070, RTX 4070, Radeon RX 6700 XT"
    (result,) = read(lines(record(backends="CUDA,Vulkan", gpu_info=names))).results
    assert [device.name for device in result.setup.devices] == ["RTX 4070", "RTX 4070", "Radeon RX 6700 XT"]


def test_chips_that_the_table_of_names_lacks_still_differ(tmp_path):
    text = "".join(
        VULKAN.format(f"AMD Radeon Graphics (RADV {chip}) (radv)") + other(n, backend="Vulkan")
        for n, chip in enumerate(["AB1", "CD2"])
    )
    assert len(dataset(write(tmp_path, {"a.log": text})).machines) == 2


@pytest.mark.parametrize(
    ("beside", "attention"),
    [
        ("", None),
        (other(1, build=4410, ngl=999, fa=1), 0),
        (other(1, build=4410, ngl=999, model="llama 7B IQ4_KS - 4.25 bpw"), 1),
        (log({"tg128@pp512": 5}, build=4410, ngl=999), 1),
        (other(1, build=4411, ngl=999, fmoe=0), None),
    ],
)
def test_a_forks_default_is_known_only_where_its_build_shows_a_sign(beside, attention, tmp_path):
    results = dataset(write(tmp_path, {"a.log": log(build=4410, ngl=999), "b.log": beside})).records.results
    assert effective_settings(results[0].setup).get("flash_attn") == attention


def notebook(*cells, indent=1):
    def cell(source, *outputs):
        streams = [{"output_type": "stream", "text": text.splitlines(keepends=True)} for text in outputs]
        return {"cell_type": "code", "outputs": streams, "source": source.splitlines(keepends=True)}

    return json.dumps({"cells": [cell(*parts) for parts in cells], "nbformat": 4}, indent=indent)


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebooks_cells(indent):
    text = notebook(
        ("%%bash\ncd private\nllama-bench -m a.gguf\nllama-bench \\\n -m b.gguf", log() + other(1, build=7000)),
        ("!cat results.txt", other(2)),
        ("!llama-bench -m c.gguf", HEADER, f"\x1b[0m{cuda_banner()}CUDA error: out of memory\n"),
        indent=indent,
    )
    found = read(text, "a.ipynb")
    assert [result.model.name for result in found.results[::2]] == ["a", "b", "llama 7B Q4_0"]
    assert [(failure.kind, failure.model.name) for failure in found.failures] == [("oom", "c")]
    assert "private" not in published(found)
    assert "damaged notebook" in read(text[:-9], "a.ipynb").warnings[0].message


def test_telemetry_is_skipped_whole_but_a_result_inside_it_is_found():
    rows = "timestamp,index,name,memory_used_mib,ecc.errors\n" + "2026/01/02 03:04:05,0,NVIDIA RTX 3090,100,0\n" * 2000
    assert [skipped.reason for skipped in read(rows).skipped] == ["no llama-bench output in it."]
    assert rates(read(rows + log())) == PAIR_RATES


@pytest.mark.parametrize(
    "heading", ["PR/master", "t/s PR / t/s master", "t/s (PR - master)", "PR vs. master", "% of master"]
)
def test_a_column_made_of_two_others_is_no_speed(heading):
    text = table(f"model|test|t/s master|t/s PR|t/s fa-speedup|{heading}", "m|pp512|10.00|12.00|13.00|1.20")
    assert speeds(text) == [("master", 10), ("PR", 12), ("fa-speedup", 13)]


def test_a_table_with_a_column_for_each_test_is_named_as_skipped():
    found = read(log() + table("model|pp512 t/s|tg128 t/s", "m|20.00 ± 0.10|5.00 ± 0.10"))
    assert (rates(found), [skipped.line for skipped in found.skipped]) == (PAIR_RATES, [7])


def test_a_blank_model_does_not_reach_past_a_heading_and_a_dash_is_a_ditto():
    found = read(table("model|test|t/s", "m|pp512|1.00 ± 0.10", "-|tg128|2.00 ± 0.10", "**n**||", "|pp512|3.00 ± 0.10"))
    assert ([result.model.name for result in found.results], [w.line for w in found.warnings]) == (["m", "m"], [6])


def test_banners_and_commands_that_stand_below_their_tables_go_to_no_other_table():
    text = "".join(other(n, build=7000) + cuda_banner(card) for n, card in enumerate(["RTX 4090", "RTX 3050"]))
    assert devices(text) == [([], False)] * 2
    text = "".join(f"{other(n, build=7000)}\nCommand: `llama-bench -m {name}.gguf`\n" for n, name in enumerate("ab"))
    assert {result.model.name for result in read(text).results} == {"llama 7B Q4_0"}


def test_a_notebooks_command_that_is_commented_out_names_no_model():
    text = notebook(("!llama-bench -m a.gguf", log()), ("# !llama-bench -m b.gguf\nrun()", other(1)))
    assert [result.model.name for result in read(text).results[::2]] == ["a", "llama 7B Q4_0"]


def test_a_stopped_command_names_no_later_table():
    assert read(f"$ llama-bench -m a.gguf\n^C\n$ ./go.sh\n{log()}").results[0].model.name == "llama 7B Q4_0"


def test_two_models_with_the_same_cells_are_told_apart_by_their_order():
    text = "$ llama-bench -m a.gguf,b.gguf\n" + BARE + other(1).split("\n", 2)[2]
    assert "".join(result.model.name for result in read(text).results) == "aabb"


def test_commands_that_differ_in_their_environment_are_a_sweep_and_share_no_device():
    command = "$ CUDA_VISIBLE_DEVICES={} llama-bench -m a.gguf\n".format
    text = command(0) + cuda_banner() + log() + command(1) + other(1)
    assert [dict(result.setup.settings) for result in read(text).results[::2]] == [
        {"CUDA_VISIBLE_DEVICES": value} for value in "01"
    ]
    assert devices(text)[1] == ([], False)


def test_a_command_inside_quotes():
    assert parse_command('adb shell "cd /data; ./llama-bench -m a.gguf -t 4"').settings == (("n_threads", 4),)


def test_an_instruction_is_no_failure():
    assert not read("Run:\n```\n./llama-bench -m a.gguf\n```\nIf you get\n```\nCUDA error: out of memory\n```").failures


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("<details><summary>Before</summary>", "<details><summary>After</summary>", ["Before", "After"]),
        ("master (a1b2c3d):", "PR (e4f5a6b):", ["master (a1b2c3d)", "PR (e4f5a6b)"]),
        ("Without this patch:", "With this patch:", ["Without this patch", "With this patch"]),
    ],
)
def test_tables_that_would_share_a_cell_take_their_headings_as_variants(first, second, names, tmp_path):
    text = f"{first}\n{other(1)}{other(2)}{second}\n{other(3)}{other(4)}"
    results = dataset(write(tmp_path, {"a.md": text})).records.results
    assert [result.backend.variant for result in results[::2]] == [names[0], names[0], names[1], names[1]]


@pytest.mark.parametrize("models", ["ab", "abb", "aab", "aba"])
def test_commands_in_a_row_that_differ_in_their_model_name_no_table(models):
    text = "".join(f"llama-bench -m {model}.gguf -t {n}\n" for n, model in enumerate(models)) + other(1) + other(2)
    assert {result.model.name for result in read(text).results} == {"llama 7B Q4_0"}


@pytest.mark.parametrize("between", ["And the 4090:", "On the P40:", "$ export CUDA_VISIBLE_DEVICES=1"])
def test_a_device_does_not_carry_past_a_sign_of_another(between):
    assert devices(f"{cuda_banner()}{log()}{between}\n{other(1)}")[1] == ([], False)


def test_a_device_in_backticks_or_in_the_list_of_devices():
    assert devices(f"`Device 0: Tesla P40, compute capability 6.1, VMM: yes`\n{log()}") == [(["Tesla P40"], False)]
    listing = "$ llama-bench --list-devices\nAvailable devices:\n  CUDA0: Tesla P40 (24438 MiB, 24200 MiB free)\n"
    assert devices(f"{listing}$ llama-bench -m a.gguf\n{log()}") == [(["Tesla P40"], True)]


def test_a_quant_column_stands_for_the_model_and_a_blank_gpu_for_the_one_above():
    text = "$ llama-bench -m a-Q4_0.gguf\n"
    text += table("GPU|quant|test|t/s", "RTX 3090|Q4_0|pp512|2.00 ± 0.10", "|Q8_0|pp512|1.00 ± 0.10")
    found = [(result.model.quant, result.setup.devices[0].name) for result in read(text).results]
    assert found == [("Q4_0", "RTX 3090"), ("Q8_0", "RTX 3090")]


@pytest.mark.parametrize(
    ("file", "cell", "quant"),
    [
        ("wren-7b-ptq1_0", "wren 7B TQ1_0 - 1.69 bpw ternary", "PTQ1_0"),
        ("Wren-7B.STQ2_0", "wren 7B unknown, may not work", "STQ2_0"),
        ("Wren-7B-PQ2_0_g64", "wren 7B Q2_0", "PQ2_0_G64"),
        ("Wren-7B-TQ3_1S", "wren 7B F16", "TQ3_1S"),
        ("Wren-7B", "wren 7B PTQ2_0 - 2.06 bpw ternary", "PTQ2_0"),
        ("Wren-7B-Seq2Seq", "wren 7B Q3_K — Large", "Q3_K_L"),
    ],
)
def test_a_quant_is_known_by_its_shape(file, cell, quant):
    assert read(f"$ llama-bench -m {file}.gguf\n{log(model=cell)}").results[0].model.quant == quant


def test_a_typeset_dash_makes_no_other_model():
    found = read(other(1, model="llama 7B Q4_K – Medium") + other(2, model="llama 7B Q4_K - Medium"))
    assert len({result.model for result in found.results}) == 1
