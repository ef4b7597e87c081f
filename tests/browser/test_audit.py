"""Every sentence that compares is worked out again from the results, and `summary` says the same."""

import random
import re
import shutil
import warnings

import pytest

import sitegen
from sitegen.config import Config
from sitegen.summary.request import Choice, choose_table
from tests.browser.audit import audit, prepare
from tests.support import DEMO, REPOSITORIES, cuda_banner, dataset, log, shared, write

VIEWS = ("", "view=summary", "view=compare&limit=999", "view=scoreboard")
SEEDS = range(14)
DEBUG = "warning: debug build, performance may be affected\n"


def seeded_tree(seed):
    """Speeds lie level, close or far apart. Some runs are repeated with other luck, and some are debug builds."""
    chance = random.Random(seed)
    files = {}
    machines = chance.sample(["NVIDIA L4", "NVIDIA A10", "NVIDIA T4"], chance.choice([1, 1, 2, 3]))
    variants = [[""], [""], ["stock", "patched"], ["red", "green", "blue"]][seed % 4]
    backends = chance.sample(["CUDA", "Vulkan", "SYCL"], chance.choice([1, 2, 3, 3]))
    batches, step = [[512], [512], [512, 2048]][seed % 3], chance.choice([0.002, 0.1, 0.4])
    for machine in machines:
        for variant in variants:
            runs = []
            for number in range(chance.randint(1, 4)):
                for backend, batch in ((backend, batch) for backend in backends for batch in batches):
                    for _ in range(chance.choice([0, 1, 1, 1, 1, 2])):
                        tests = {"pp512": 900, "tg128": 50, "pp512 @ d4096": 600, "tg128 @ d4096": 30}
                        rows = {
                            test: (tps * (1 + step * chance.randrange(5)) + chance.random(), chance.choice([0.1, 2]))
                            for test, tps in tests.items()
                        }
                        model = {"model": f"m{number} 7B Q4_0", "size": f"{number + 2}.00 GiB"}
                        table = log(rows, backend=backend, n_ubatch=batch, **model)
                        runs.append(chance.choice([DEBUG, *[""] * 9]) + cuda_banner(machine) + table)
            files[f"{machine[7:]}/{variant or 'all'}.md"] = "\n".join(runs)
    return files | {"sitegen.toml": '[[source]]\npattern = "{machine}/{variant}.md"'}


def audit_site(reader, site, path):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        frame = prepare(sitegen.load(path).results)
    said, faults = {}, []
    for view in VIEWS:
        reader.open(site, view)
        said[view], found = audit(reader, frame)
        faults += found
    return said, faults


def check(reader, site, path):
    """Audit a site, and return its sentences."""
    said, faults = audit_site(reader, site, path)
    assert faults == []
    found = dataset(path)
    assert list(choose_table(found, Choice(), Config()).sentences) == said["view=summary"]
    if len(found.names) > 1:
        assert list(choose_table(found, Choice(by="machine"), Config()).sentences) == said["view=scoreboard"]
    return [sentence for sentences in said.values() for sentence in sentences]


@pytest.mark.parametrize("name", REPOSITORIES)
def test_the_sentences_of_a_collection(reader, repository, name):
    sentences = check(reader, repository(name), shared(f"repositories/{name}"))
    assert sentences or name == "dgx-spark-depths"


def test_the_sentences_of_the_demo(reader, demo):
    assert len(check(reader, demo, DEMO)) > 10


def test_of_two_studies_the_one_with_the_best_speeds_leads(reader, build, tmp_path):
    """The two slots were far apart at first. With another batch size and new headings, both beat those runs."""
    runs = {"slot a": (90, 128), "slot b": (20, 128), "slot a, fixed": (100, 256), "slot b, fixed": (120, 256)}
    files = {f"{name}.md": log({"tg128": tps}, n_batch=batch) for name, (tps, batch) in runs.items()}
    folder = write(tmp_path, files | {"sitegen.toml": '[[source]]\npattern = "{variant}.md"'})
    site = build(folder)
    assert "slot a generates 4.5× as fast as slot b" in " ".join(check(reader, site, folder))
    reader.open(site, "view=summary")
    (sentence,) = reader.verdict()
    assert sentence.startswith("slot b, fixed generates 1.2× as fast as slot a, fixed")


@pytest.mark.parametrize(
    ("cuda", "sentence"),
    [
        (
            (100.5, 20),
            "cuda is level with vulkan for generation at depth 0 (within 1% on heron). "
            "At depth 32,768, vulkan is 4.0× as fast (on heron).",
        ),
        (
            (120, 20),
            "cuda generates 1.2× as fast as vulkan (120 against 100 t/s on heron). "
            "At depth 32,768, vulkan is 4.0× as fast (on heron).",
        ),
        ((120, 160), "cuda generates 1.2× as fast as vulkan (120 against 100 t/s on heron)."),
        (
            (100.5, 81),
            "cuda is level with vulkan for generation, so that choice hardly matters (within 1% on heron).",
        ),
    ],
)
def test_a_lead_that_shows_only_at_depth_is_said(reader, build, tmp_path, cuda, sentence):
    runs = {"cuda": cuda, "vulkan": (100, 80)}
    files = {f"heron__{name}.log": log({"tg128": near, "tg128 @ d32768": far}) for name, (near, far) in runs.items()}
    site = build(write(tmp_path, files))
    assert set(check(reader, site, tmp_path)) == {sentence}
    reader.open(site, "view=compare&by=backend&a=cuda&b=vulkan")
    assert reader.verdict() == [sentence]


@pytest.fixture(scope="module")
def trees(tmp_path_factory, build):
    folders = [write(tmp_path_factory.mktemp("tree"), seeded_tree(seed)) for seed in SEEDS]
    return [(build(folder), folder) for folder in folders]


def test_the_sentences_of_seeded_trees(reader, trees):
    text = " ".join(sentence for tree in trees for sentence in check(reader, *tree))
    kinds = (
        "against",
        "does worst",
        "on \\d models",
        "hardly matters",
        "No clear winner",
        "It leads",
        "vary too much",
        "At depth",
    )
    assert [kind for kind in kinds if not re.search(kind, text)] == []


@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ("tps > 0 && !setup.warnings.length", "tps > 0"),
        ("overlaps(a, b) || overlaps(b, a)", "false"),
        ("own ? withEqualSettings(group, own) : [group]", "[group]"),
    ],
)
def test_the_audit_fails_when_a_rule_is_broken(reader, trees, tmp_path, rule, broken):
    def has_faults(number, site, folder):
        copy = shutil.copytree(site, tmp_path / str(number))
        (script,) = copy.glob("assets/site.*.js")
        assert rule in script.read_text("utf-8")
        script.write_text(script.read_text("utf-8").replace(rule, broken), "utf-8")
        return audit_site(reader, copy, folder)[1]

    assert any(has_faults(number, *tree) for number, tree in enumerate(trees))
