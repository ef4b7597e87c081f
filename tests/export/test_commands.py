"""The options that repeat a run in current llama.cpp."""

import re
from types import SimpleNamespace

import pytest

from sitegen.config import Config, ExplainedBackend
from sitegen.export.commands import recipe_for
from sitegen.export.explanations import explained_backends
from sitegen.identity.settings import OPTIONS
from sitegen.records import Backend
from tests.ingest.reading import read
from tests.support import lines, log, record, shared

SERVER = "-np 1 -ngl 999"


def commands(text, conditions=(), backend=None, explained=()):
    result = read(text).results[0]
    job = SimpleNamespace(conditions=tuple(conditions))
    result = result._replace(origin=result.origin._replace(job=job), backend=backend or result.backend)
    return recipe_for(result, explained_backends(Config(backend=[ExplainedBackend(**entry) for entry in explained])))


@pytest.mark.parametrize(
    ("text", "bench", "server"),
    [
        (log(build=10400, ngl=-1), "", SERVER),
        (log(ngl=99), "-fa 0", f"{SERVER} -fa off"),
        (log(fa=1, mmap=0), "-fa 1 -lm none", f"{SERVER} -fa on -lm none"),
        (log(build=7730, fa=1), "-fa 1 -lm dio", f"{SERVER} -fa on -lm dio"),
        (log(build=10400, ngl=20, type_k="q8_0"), "-ngl 20 -ctk q8_0", "-np 1 -ngl 20 -ctk q8_0"),
        (log(build=10400, nkvo=1), "-nkvo 1", f"{SERVER} --no-kv-offload"),
        (log(build=11469, rpk=0), "--repack 0", f"{SERVER} --no-repack"),
        (log(build=10400, ts="3.00/1.00"), "-ts 3.00/1.00", f"{SERVER} -ts 3.00,1.00"),
        (log(build=10400, fitc=8192, ngl=20, ncmoe=4, ot="exps=CPU"), "-fitc 8192", "-np 1 -fitc 8192"),
        (log(build=10400, fitt=512, ncmoe=4), "-fitt 512", "-np 1 -fitt 512"),
        (log(build=11469, lazy_mode="on"), "-lzm on", f"{SERVER} -lzm on"),
        (log(build=10400, backend="CPU", threads=4), "-t 4", "-np 1 -t 4 -cram 0"),
    ],
)
def test_every_setting_that_is_not_the_current_default_is_stated(text, bench, server):
    def options(words):
        return sorted(re.split(r" (?=-)", words))

    found = commands(text)
    assert options(found.bench) == options(bench)
    assert options(found.server) == options(server)


def test_a_job_keeps_its_variables_and_options_but_no_path():
    conditions = [("GGML_CUDA_DISABLE_GRAPHS", "1"), ("LD_PRELOAD", "/opt/lib/fast.so"), ("numa", "distribute")]
    found = commands(log(build=10400), conditions)
    assert found.start == "GGML_CUDA_DISABLE_GRAPHS=1 "
    assert "The run also had LD_PRELOAD, which the command cannot set." in found.notes
    assert (found.bench, found.server) == ("--numa distribute", f"{SERVER} --numa distribute")


def test_the_fork_has_its_own_options_and_no_server_command():
    found = commands(log(build=3900, mmap=0, rtr=1))
    assert found.server is None and "ik_llama.cpp" in found.notes[0]
    assert "-mmp 0" in found.bench and "-rtr 1" in found.bench


def test_a_setting_with_no_option_is_said():
    assert "defrag_thold 0.5, which" in commands(lines(record(defrag_thold=0.5, build_number=6000))).notes[-1]


def test_the_option_that_no_installed_build_has_is_as_documented():
    facts = shared("llama-bench-formats.md").read_text(encoding="utf-8")
    modes = re.search(r"\| `lm` \| `load_mode` \|.*?`(auto none[^`]+)`", facts)[1].split()
    assert OPTIONS["load_mode"][0] == "-lm" and "`-mmp` and `-dio` gave way to `-lm`" in facts
    for text in (log(fa=1, mmap=0), log(fa=1, dio=1)):
        bench = commands(text).bench.split()
        assert bench[bench.index("-lm") + 1] in modes


def test_the_forks_own_settings_have_their_options():
    found = commands(log(build=4000, fmoe=1, n_cpu_moe=8, muge=1, thp=1, ger=1, ser="6,1"))
    assert found.bench == "--n-cpu-moe 8 -ser 6,1 -ger 1 -thp 1 -muge 1"
    assert not any("cannot set" in note for note in found.notes)


@pytest.mark.parametrize("overrides", ["-ot a=CPU,b=CUDA0", "-ot a=CPU -ot b=CUDA0"])
def test_the_fork_applies_all_its_overrides_at_once(overrides):
    assert "-ot a=CPU,b=CUDA0" in commands(f"$ llama-bench -m a.gguf {overrides}\n" + log(build=4000, rtr=1)).bench


@pytest.mark.parametrize(("variant", "is_said"), [("q8-cache", False), ("ctk-q8_0", False), ("q8-patched", True)])
def test_a_variant_that_the_command_already_has_needs_no_warning(variant, is_said):
    found = commands(log(build=10400, type_k="q8_0"), backend=Backend("cuda", variant=variant))
    assert ("It is labelled" in found.notes[-1]) == is_said


def test_an_explained_backend_gives_its_launcher_and_variables_but_no_secret():
    backend = Backend("rocm-hblt0", ("hblt0",))
    entry = {"name": "rocm-hblt0", "env": {"ROCBLAS_USE_HIPBLASLT": "0", "HF_TOKEN": "hidden"}}
    assert commands(log(), backend=backend, explained=[entry]).start == "ROCBLAS_USE_HIPBLASLT=0 HF_TOKEN='…' "
    entry = {"name": "rocm-hblt0", "launcher": ["toolbox", "run", "-c", "my box", "--"], "env": {"A": "$(x)"}}
    found = commands(log(), backend=backend, explained=[entry])
    assert found.start == "toolbox run -c 'my box' -- env A='$(x)' "
    assert not any("labelled" in note for note in found.notes)
