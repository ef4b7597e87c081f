"""The findings that a site and `sitegen summary` lead with."""

import pytest

from sitegen.config import Config
from sitegen.identity.spoken import spoken_name
from sitegen.summary.request import Choice, choose_table
from tests.support import FIXTURES, dataset, exported, log, shared, write


def sentences(path, **choice):
    return list(choose_table(dataset(path), Choice(**choice), Config()).sentences)


@pytest.mark.parametrize(
    ("case", "choice", "sentence"),
    [
        ("fastest-ran-few", {}, "RTX 3090 reads prompts 2.0× as fast as RTX A4000 (on 2 models)"),
        ("three-sibling-files", {}, "f16 generates 1.2× as fast as tuned"),
        ("kernel-on-off", {}, "kernel-off reads prompts 2.22× as fast as kernel-on"),
        ("kernel-on-off", {"baseline": "kernel-on"}, "kernel-off reads prompts 2.22× as fast as kernel-on"),
        ("kernel-on-off", {"baseline": "kernel-off"}, "kernel-off reads prompts 2.22× as fast as kernel-on"),
        ("old-and-new", {}, "new generates 1.5× as fast as old"),
    ],
)
def test_a_case_gets_its_sentence(case, choice, sentence):
    assert sentence in " ".join(sentences(FIXTURES / "cases" / case, **choice))


@pytest.mark.parametrize(
    ("folder", "choice", "sentence"),
    [
        ("four-gpus", {}, "Radeon AI PRO R9700 reads prompts 2.25× as fast as Intel B70 (1.87× to 5.13× on 5 models)."),
        ("four-gpus", {}, "Radeon AI PRO R9700 generates 1.16× as fast as Intel B70 (1.13× to 2.93× on 5 models)."),
        ("strix-halo-llamacpp", {}, "glance-20260818: v064 reads prompts up to 3.26× as fast as stock"),
        (
            "strix-halo-studies",
            {"experiment": "rocwmma-fattn-sweep"},
            "fattn-off reads prompts up to 2.45× as fast as fattn-on (qwen35moe 35B.A3B Q4_K - Medium, pp2048 at",
        ),
        ("two-7900xtx", {}, "GPU 1 ONLY (pciBus 15 - top slot, compute) generates 1.14× as fast as GPU 0 ONLY (pciBus"),
        ("bc250-lab", {}, "Vulkan_radv generates 1.59× as fast as ROCm (1.0× to 2.52× on 5 models, tg64)."),
    ],
)
def test_a_collection_gets_its_owners_finding(folder, choice, sentence):
    assert sentence in " ".join(sentences(shared(f"repositories/{folder}"), **choice))


def test_two_folders_with_the_same_hardware_are_not_ranked_against_each_other():
    found = dataset(FIXTURES / "cases/one-mac-two-folders")
    assert [found.names[name].hardware for name in ("mac", "mac_newbuild")] == ["Apple M2"] * 2
    assert sentences(FIXTURES / "cases/one-mac-two-folders", by="machine") == [
        "mac_newbuild generates 2.44× as fast as tower (22.0 against 9.00 t/s on heron-7b-Q4_0)."
    ]


def test_siblings_of_colliding_files_are_named_unless_their_word_is_their_setting(tmp_path):
    files = {
        "a_f16.md": log(n_ubatch=64),
        "a_tuned.md": log({"tg128": 7}, n_ubatch=64),
        "a_stock.md": log({"tg128": 9}),
    }
    variants = {result["file"]: result["variant"] for result in exported(write(tmp_path, files))["results"]}
    assert variants == {"a_f16.md": "f16", "a_tuned.md": "tuned", "a_stock.md": "stock"}
    write(tmp_path, {"a_ub128.md": log({"tg128": 8}, n_ubatch=128)})
    assert "ub128" not in {result["variant"] for result in exported(tmp_path)["results"]}


@pytest.mark.parametrize(
    ("logged", "spoken"),
    [
        ("NVIDIA GeForce RTX 4070 Ti SUPER", "RTX 4070 Ti SUPER"),
        ("Intel(R) Core(TM) Ultra 7 155H", "Core Ultra 7 155H"),
        ("Intel(R) Arc(TM) Pro B70 Graphics", "Arc Pro B70"),
        ("AMD RYZEN AI MAX+ 395 w/ Radeon 8060S", "Ryzen AI Max+ 395"),
        ("AMD Ryzen 7 5800X3D 8-Core Processor", "Ryzen 7 5800X3D"),
        ("AMD Radeon RX 6700 XT + NVIDIA GeForce RTX 4070", "Radeon RX 6700 XT + RTX 4070"),
        ("AMD Radeon Graphics (gfx1150)", "AMD Radeon Graphics (gfx1150)"),
        ("AMD EPYC Processor", "AMD EPYC"),
        ("rtx3090ti", "RTX 3090 Ti"),
        ("mac-m2-ultra", "Mac M2 Ultra"),
        ("cpx62", "cpx62"),
    ],
)
def test_hardware_is_named_as_people_say_it(logged, spoken):
    assert spoken_name(logged) == spoken
