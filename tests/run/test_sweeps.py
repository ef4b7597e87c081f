"""A sweep: one job for each combination of settings, and the answer at the end."""

import json
import shlex

import pytest

from sitegen.run.answers import describe_answers
from sitegen.run.sweeps import swept_options
from tests.support import DEMO, lines, record, sitegen, write


def dry_run(folder, *options):
    write(folder, {"models/heron.gguf": "weights"})
    printed = sitegen("run", "models", "--dry-run", "--", *options, cwd=folder).stdout.splitlines()
    return [" ".join(shlex.split(line)[3:-5]) for line in printed]


def test_a_job_holds_one_value_of_each_setting_and_all_test_sizes(tmp_path):
    assert dry_run(tmp_path, "-p", "64,512", "--flash-attn", "0,1", "-ub", "32", "-ub", "64", "-t", "2") == [
        f"-p 64,512 --flash-attn {attention} -ub {batch} -t 2" for attention in (0, 1) for batch in (32, 64)
    ]


@pytest.mark.parametrize(
    ("options", "swept"),
    [
        ("-ub 128-512*2 -ngl -1,0", {"-ub": ["128", "256", "512"], "-ngl": ["-1", "0"]}),
        ("-ts 1/1,2/1 -ot a=CPU,b=CPU -ser 6,1 -n 1-4", {"-ts": ["1/1", "2/1"]}),
    ],
)
def test_ranges_are_spelled_out_and_a_value_with_commas_stays_whole(options, swept):
    assert swept_options(options.split()) == swept


def test_too_many_combinations_are_refused_at_once(tmp_path):
    write(tmp_path, {"models/heron.gguf": "weights"})
    done = sitegen("run", "models", "--dry-run", "--", "-t", "1-999", "-ub", "1-999", "-b", "1-999", cwd=tmp_path)
    assert done.returncode == 2 and "the limit is 100,000" in done.stderr


def test_a_job_that_finished_with_whole_lists_is_not_run_again(bench, monkeypatch):
    bench.models(heron="")
    with monkeypatch.context() as patched:  # as an earlier release saved it
        patched.setenv("PATH", bench.env["PATH"])
        patched.setenv("CALLS", bench.env["CALLS"])
        patched.setattr("sitegen.run.jobs.swept_options", lambda _: {})
        sitegen("run", "models", "--", "-fa", "0,1", cwd=bench.folder)
    assert len(bench.calls) == 1
    assert "2 of 2 jobs ran earlier" in bench.run("models", "--", "-fa", "0,1").stderr and len(bench.calls) == 1


def test_a_setting_that_ran_out_of_memory_is_not_tried_deeper(bench):
    bench.models(heron="oom")
    done = bench.run("models", "--", "-d", "0,512,4096")
    assert "Running 3 jobs: 1 model, 1 backend, 3 depths." in done.stderr
    assert "at depth 4096 is not tried, since it ran out of memory at depth 0" in done.stderr
    assert json.loads(bench.files["heron.d0.run.json"])["depths_not_tried"] == [512, 4096]
    (failure,) = bench.data["failures"]
    assert failure["hint"].endswith("did not try it deeper, at 512, 4,096.")
    bench.run("models", "--", "-d", "0,512,4096")
    assert len(bench.calls) == 1
    bench.mend()
    bench.run("models", "--retry-failed", "--", "-d", "0,512,4096")
    assert len(bench.calls) == 4 and bench.data["failures"] == []


def answer(folder, *runs):
    return [
        line.strip() for line in describe_answers(write(folder, {"a.jsonl": lines(*runs)}), {"heron-7B-Q4_0"}) if line
    ]


def swept(pp, tg, **settings):
    return [record(pp, test=(512, 0), **settings), record(tg, **settings)]


def test_the_answer_of_a_real_sweep(tmp_path):
    write(tmp_path, {path.name: path.read_bytes() for path in (DEMO / "h100/serve").glob("*.sweep.*")})
    _, _, prompts, *_, command, _ = describe_answers(tmp_path, {"qwen3moe-30B-A3B-synth-Q4_0"})
    assert prompts.strip().startswith(
        "Prompts: 14,820 t/s (pp4096) with flash attention on, micro-batch 2048. "
        "That is 1.41× the 10,500 of the defaults, for 1.0 GiB more memory."
    )
    assert "-ub 2048 -fa on" in command


def test_the_default_wins_a_tie_and_one_line_serves_both(tmp_path):
    _, prompts, generation, purpose, command = answer(
        tmp_path, *swept(1000, 50, n_ubatch=512), *swept(2000, 50.5, n_ubatch=1024), *swept(1990, 50, n_ubatch=2048)
    )
    assert prompts == (
        "Prompts: 2,000 t/s (pp512) with micro-batch 1024. That is 2.0× the 1,000 of the defaults. "
        "Level with it: “micro-batch 2048”."
    )
    assert generation == "Generation: 50.0 t/s (tg128) with the defaults. Every setup tried is level."
    assert purpose == "To serve it at its best for both:" and "-ub 1024" in command


def test_no_gain_is_claimed_where_the_defaults_were_not_run_and_a_request_settles_a_conflict(tmp_path):
    found = answer(tmp_path, *swept(1000, 50, n_ubatch=128), *swept(2000, 40, n_ubatch=256))
    assert "defaults" not in " ".join(found)
    assert found[-2] == "To serve it with the best compromise between these two tests:" and "-ub 128" in found[-1]
