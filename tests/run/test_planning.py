"""Which jobs a call makes, and what is refused before any of them runs."""

import json
import re
import shlex

import pytest

from tests.support import write

BACKENDS = """depths = [0, 4096]
args = ["-fa", 1, "-ub", "256"]
[[run.backend]]
name = "cuda"
[[run.backend]]
name = "cuda"
variant = "no graphs"
env = { SPEED = 40, NOTE = "two words" }
args = ["--ubatch-size", "1024"]
"""


def option(call, flag):
    return call[call.index(flag) + 1] if flag in call else None


def test_needs_no_configuration_and_says_how_to_see_the_site(bench):
    bench.models(heron="", wren="")
    said = bench.run("models/heron.gguf", "models/wren.gguf").stderr
    assert "[1/2] heron on llama-bench (2 jobs left, time left not known yet)" in said
    assert "[2/2] wren on llama-bench (1 job left, about 1 s)" in said
    assert said.partition("Ran 2 jobs")[0].count("t/s") == 4
    assert said.endswith("See the site with: sitegen serve logs --open\n")
    results = bench.data["results"]
    assert [(r["model"], r["backend"], r["test"], r["inferred"]) for r in results] == [
        (model, "CUDA", test, []) for model in ("heron", "wren") for test in ("pp512", "tg128")
    ]


def test_a_job_is_one_model_backend_and_depth(bench):
    bench.models(heron="")
    bench.configure(BACKENDS.replace("--ubatch-size", "-ub"))
    assert bench.run().stderr.endswith("sitegen serve --open\n")
    assert [(option(call, "-d"), option(call, "-ub"), call.count("-ub")) for call in bench.calls] == [
        (None, "256", 1),
        ("4096", "256", 1),
        (None, "1024", 1),
        ("4096", "1024", 1),
    ]
    replies = [r for r in bench.data["results"] if r["test"] == "tg128"]
    assert {(r["backend"], r["variant"], r["depth"], int(r["tps"]), *r["inferred"]) for r in replies} == {
        ("cuda", variant, depth, tps) for variant, tps in ((None, 50), ("no graphs", 40)) for depth in (0, 4096)
    }


def test_a_split_model_is_one_job_and_other_files_are_none(bench):
    names = ["big-00001-of-00002", "big-00002-of-00002", "mmproj-F16", "big.mmproj-Q8_0", "imatrix_unsloth", "._big"]
    bench.models(**dict.fromkeys([*names, "wren-imatrix-IQ2_M"], ""))
    write(bench.folder, {"models/README.md": "# Models", "models/half.gguf.part": "GGUF"})
    bench.run("models/big-00002-of-00002.gguf", "models/*", "models")
    assert [option(call, "-m").rpartition("/")[2] for call in bench.calls] == [
        "big-00001-of-00002.gguf",
        "wren-imatrix-IQ2_M.gguf",
    ]
    assert {result["model"] for result in bench.data["results"]} == {"big", "wren-imatrix-IQ2_M"}


def test_vocabularies_and_drafts_are_no_models(bench):
    names = ["ggml-vocab-phi-3", "mtp-heron", "dflash-heron", "EAGLE3-heron", "dspark-heron", "heron-MTP-Q4_0"]
    bench.models(**dict.fromkeys(names, ""))
    (command,) = bench.run("models", "--dry-run").stdout.splitlines()
    assert "heron-MTP-Q4_0.gguf" in command


def test_llama_bench_is_found_inside_llama(bench):
    bench.models(heron="")
    (bench.folder / ".bin/llama-bench").rename(bench.folder / ".bin/inner")
    bench.program("llama", '#!/bin/sh\n[ "$1" = bench ] && shift && exec inner "$@"\n')
    bench.env["PATH"] = str(bench.folder / ".bin")
    bench.run("models")
    assert len(bench.data["results"]) == 2


@pytest.mark.parametrize(("file", "word"), [("ssh.EXE", "ssh.EXE"), ("ssh.exe", ".bin/ssh")])
def test_a_program_is_known_as_windows_spells_it(bench, file, word):
    bench.program(file, '#!/bin/sh\nshift\nexec sh -c "$*"\n')
    bench.models(**{"two words": ""})
    bench.configure(f'[[run.backend]]\ncommand = ["{word}", "far", "llama-bench"]')
    bench.run()
    assert len(bench.data["results"]) == 2


def test_a_model_that_is_named_for_its_imatrix_is_a_model(bench):
    bench.models(**{"a.Q4_0.imatrix": "GGUF general.architecture", "a.imatrix": "GGUF general.type"})
    (command,) = bench.run("models", "--dry-run").stdout.splitlines()
    assert "a.Q4_0.imatrix.gguf" in command


ODD_NAMES = ["two words", 'it\'s "q" $(touch x)', "-fa", "a__b", "[x]*", "模型", "n" * 240, "x.stderr", "X.stderr"]


@pytest.mark.parametrize("command", [["llama-bench"], ["ssh", "far", "llama-bench"]])
def test_an_odd_file_name_stays_one_argument_and_names_its_model(bench, command):
    bench.program("ssh", '#!/bin/sh\nshift\nexec sh -c "$*"\n')  # as ssh does at the other end
    write(bench.folder, {f"{name}.gguf": "" for name in ODD_NAMES})
    bench.configure(f"[[run.backend]]\ncommand = {json.dumps(command)}")
    bench.run(*(f"{name}.gguf" for name in ODD_NAMES))
    assert [option(call, "-m") for call in bench.calls] == [f"{bench.folder / name}.gguf" for name in ODD_NAMES]
    assert {result["model"] for result in bench.data["results"]} == set(ODD_NAMES)
    assert not (bench.folder / "x").exists()


def test_files_of_one_name_are_different_models_and_keep_their_names(bench):
    bench.models(**{"a/wren": "", "7B/model": ""})
    bench.run("models")
    bench.models(**{"b/wren": "", "c/owl": "", "d/owl": ""})
    assert "models/b/wren.gguf is called wren (" in bench.run("models").stderr
    bench.run("models/d", "models/b")
    assert len(bench.calls) == 5
    names = sorted(re.sub("[0-9a-f]{8}", "DIGEST", name) for name in {r["model"] for r in bench.data["results"]})
    assert names == ["model (7B)", "owl (DIGEST)", "owl (DIGEST)", "wren", "wren (DIGEST)"]


def test_dry_run_lists_commands_for_a_shell_and_runs_nothing(bench):
    bench.models(**{"it's": ""})
    bench.program("llama-bench", "#!/bin/sh\ntouch ran\n")
    bench.configure(BACKENDS)
    commands = [
        shlex.split(line) for line in bench.run("--dry-run", "--", "-d", "0-8+8", "-fa", "0").stdout.splitlines()
    ]
    assert len(commands) == 4
    assert commands[-1] == [
        *("SPEED=40", "NOTE=two words", str(bench.folder / ".bin/llama-bench")),
        *("-m", str(bench.folder / "models/it's.gguf"), "-d", "8", "--ubatch-size", "1024", "-fa", "0"),
        *("-o", "jsonl", "-oe", "md", "-v"),
    ]
    assert not bench.logs.exists() and not (bench.folder / "ran").exists()


@pytest.mark.parametrize(("pattern", "count"), [("HER*", 4), ("wren.gguf", 4), ("no graphs", 4), ("wren*.d0", 2)])
def test_only_chooses_by_model_variant_or_job(bench, pattern, count):
    bench.models(heron="", wren="")
    bench.configure(BACKENDS)
    assert len(bench.run("--dry-run", "--only", pattern).stdout.splitlines()) == count


def test_paths_are_relative_to_the_configuration(bench):
    bench.models(heron="")
    text = '[run]\nmodels = ["../models/*.gguf"]\n[[run.backend]]\ncommand = ["../.bin/llama-bench"]\n'
    write(bench.folder, {"project/sitegen.toml": text})
    assert bench.run("-c", "project").stderr.endswith("sitegen serve -c project/sitegen.toml --open\n")
    assert (bench.folder / "project/logs/heron.d0.jsonl").exists()
    assert bench.run("-c", "project", "-o", "my logs").stderr.endswith("'my logs' -c project/sitegen.toml --open\n")


def test_a_build_without_jsonl_or_depths_is_asked_for_what_it_has(bench):
    bench.models(heron="", wren="SIGSEGV")
    bench.configure("[[run.backend]]\nenv = { FORK = 1 }")
    assert bench.run().stderr.partition("Ran 2 jobs")[0].count("t/s") == 3
    assert (len(bench.data["results"]), [failure["kind"] for failure in bench.data["failures"]]) == (3, ["crash"])
    assert "invalid parameter for argument: -d" in bench.run("--", "-d", "512", status=2).stderr


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        ('[[run.backend]]\n[[run.backend]]\nname = "b"\ncommand = ["nothing"]', [], "b: nothing is not on the PATH"),
        ('[[run.backend]]\ncommand = ["build/llama-bench"]', [], "build/llama-bench does not exist"),
        ('[[run.backend]]\ncommand = ["models/heron.gguf"]', [], "is not a program"),
        ('[[run.backend]]\ncommand = ["sh", "-c", "echo no container >&2; exit 1"]', [], "no container"),
        ('[[run.backend]]\n[[run.backend]]\nname = "b"\nargs = ["-lm", "none"]', [], "b: this build rejects -lm none"),
        ("", ["--", "-fa", "on"], "takes -fa on for off"),
        ("", ["--", "-p", "0", "-n", "0"], "leaves no test"),
        ("", ["--", "-m", "x.gguf"], "Name the models before the --"),
        ("", ["--", "-o", "csv"], "cannot pass -o"),
        ("", ["--", "-d", "4k"], "give depths as numbers"),
        ("", ["-fa", "1"], "go after --"),
        ("", ["models/*.bin"], "no model matches models/*.bin"),
        ("", ["models", "herron.gguf"], "herron.gguf: no such file"),
        ("", ["odd"], "splits a path at each comma"),
        ("", ["--only", "her"], "matches no model"),
        ("", ["-o", "sitegen.toml"], "is a file"),
        ("timeout = 5", [], "run.timeout: unknown key. Did you mean timeout_s?"),
        ("depths = [-1]", [], "run.depths[1]: should be greater than or equal to 0"),
        ('[run.backend]\nname = "a"', [], "write [[run.backend]]"),
        ('[[run.backend]]\nenviron = ""', [], "run.backend[1].environ: unknown key."),
        ('[[run.backend]]\ncommand = "ssh far"', [], 'write a list of words: ["ssh", "far"]'),
        ('[[run.backend]]\nenv = { "A B" = "1" }', [], "run.backend[1].env.A B: is no name of an environment"),
        ('[[run.backend]]\nname = "a"\n[[run.backend]]\nname = "a"', [], "the same name and variant"),
    ],
)
def test_a_mistake_is_one_error_before_any_job(bench, config, arguments, message):
    bench.models(heron="")
    write(bench.folder, {"odd/a,b.gguf": ""})
    bench.configure(config)
    assert message in bench.run(*arguments, status=2).stderr
    assert bench.calls == [] and not bench.logs.exists()


def test_an_option_that_fails_only_in_a_job_costs_its_backend_and_saves_nothing(bench):
    bench.models(heron="", wren="")
    bench.configure('[[run.backend]]\nname = "a"\nargs = ["--prio", "2"]\n[[run.backend]]\nname = "b"')
    assert bench.run(status=2).stderr.count("failed to set process priority") == 1
    assert ({result["backend"] for result in bench.data["results"]}, bench.data["failures"]) == ({"b"}, [])
