"""The options that repeat a run in current llama.cpp."""

import re
from types import SimpleNamespace

import pytest

from sitegen.export.commands import recipe_for
from sitegen.identity.settings import OPTIONS
from tests.ingest.reading import read
from tests.support import lines, log, record, shared

SERVER = "-np 1 -ngl 999"


def commands(text, conditions=()):
    result = read(text).results[0]
    job = SimpleNamespace(conditions=tuple(conditions))
    return recipe_for(result._replace(origin=result.origin._replace(job=job)))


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
