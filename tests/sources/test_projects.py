"""A PATH inside a project is read as the project reads it."""

import pytest

from tests.support import dataset, exported, log, sitegen, write

CONFIG = """
exclude = ["secret*", "cuda/drafts/**", "logs/vulkan/bank"]
[[source]]
path = "logs"
machine = "Desk"
pattern = "{backend}/**"
[rename.model]
m = "heron"
"""
LOGS = ["cuda/m__a", "cuda/secret__a", "cuda/drafts/draft__a", "vulkan/n__a", "vulkan/bank/bank__a"]


@pytest.fixture
def project(tmp_path):
    files = {f"logs/{name}.log": log({"tg128": 10 + number}) for number, name in enumerate(LOGS)}
    return write(tmp_path / "project", files | {"sitegen.toml": CONFIG})


def labels(*paths):
    return {(result["model"], result["backend"], result["machine"]) for result in exported(*paths)["results"]}


@pytest.mark.parametrize("paths", ["logs", "logs/*", "logs/*/*", "logs/**/*.log"])
def test_excludes_labels_patterns_and_renames_hold_however_the_logs_are_named(project, paths):
    assert labels(*project.glob(paths)) == {("heron", "cuda", "Desk"), ("n", "vulkan", "Desk")}


def test_a_part_is_not_warned_of_names_that_lie_elsewhere(project):
    assert sitegen("check", "--strict", cwd=project / "logs/vulkan").returncode == 0


def test_an_excluded_path_says_why_it_gives_nothing(project):
    done = sitegen("export", "logs/cuda/drafts", cwd=project)
    assert (done.returncode, "`exclude` in the configuration" in done.stderr) == (1, True)


def test_a_project_inside_a_folder_keeps_its_excludes(project):
    assert {model for model, _, _ in labels(project.parent)} == {"m", "n"}


def test_a_source_outside_the_project_is_the_projects_when_called_from_it(tmp_path):
    config = 'exclude = ["secret*"]\n[[source]]\npath = "../logs"'
    write(tmp_path, {"site/sitegen.toml": config, "logs/m__a.log": log(), "logs/secret__a.log": log({"tg8": 1})})
    done = sitegen("export", "../logs", cwd=tmp_path / "site")
    assert (done.returncode, "secret" in done.stdout) == (0, False)


@pytest.fixture
def two_sources(tmp_path):
    config = "".join(f'[[source]]\npath = "logs/{name}"\nvariant = "{name}"\n' for name in ("stock", "patched"))
    files = {f"logs/{name}/m__a.log": log({"tg8": tps}) for name, tps in {"stock": 9, "patched": 5, "other": 1}.items()}
    return write(tmp_path, files | {"sitegen.toml": config})


@pytest.mark.parametrize("paths", [["logs"], ["logs/patched", "logs/stock"], ["logs", "logs/stock"]])
def test_a_folder_stands_for_the_sources_in_it_in_their_order(two_sources, paths):
    sources = dataset(*(two_sources / path for path in paths)).records.sources
    assert [source.name for source in sources] == ["stock", "patched"]


def test_two_variants_of_a_project_can_be_compared(two_sources):
    assert "1 slower" in sitegen("compare", "logs/stock", "logs/patched", cwd=two_sources).stdout


def test_a_dataset_in_a_sources_folder_keeps_its_labels(project):
    sitegen("export", "-o", "logs/baseline.json", cwd=project)
    write(project, {"sitegen.toml": CONFIG.replace("Desk", "Laptop")})
    assert {machine for _, _, machine in labels(project / "logs/baseline.json")} == {"Desk"}
