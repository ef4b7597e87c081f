"""Other repositories and folders that Git ignores are not the owner's results."""

import pytest

from tests.support import exported, git, log, sitegen, write

FILES = ["logs/mine.log", "logs/old/first.log", "logs/private/draft.log", "llama.cpp/tools/README.md"]


@pytest.fixture
def repository(tmp_path):
    write(tmp_path, {name: log({"tg128": 10 + at}) for at, name in enumerate(FILES)})
    git(tmp_path, "init")
    git(tmp_path / "llama.cpp", "init")
    return tmp_path


def files(path):
    return sorted(result["file"] for result in exported(path)["results"])


@pytest.mark.parametrize("pattern", ["private/", "logs/private/*", "logs/private/**"])
def test_they_are_passed_over_in_one_line_that_is_no_warning_and_is_not_published(repository, pattern):
    write(repository, {".gitignore": f"{pattern}\n*.log\n"})
    assert files(repository) == FILES[:2]
    done = sitegen("build", "--strict", cwd=repository)
    assert (done.returncode, done.stderr.count("llama.cpp/, logs/private/")) == (0, 1)
    assert "private" not in (repository / "site/results.json").read_text()


@pytest.mark.parametrize("pattern", ["logs/", "logs/*", "*"])
def test_a_path_that_names_one_reads_it_whole(repository, pattern):
    write(repository, {".gitignore": pattern})
    assert files(repository / "logs") == ["mine.log", "old/first.log", "private/draft.log"]
    assert files(repository / "llama.cpp") == ["tools/README.md"]


def test_an_ignored_folder_whose_logs_are_committed_is_read(repository):
    write(repository, {".gitignore": "logs/\n"})
    git(repository, "add", "--force", "logs/mine.log", "logs/old")
    assert files(repository) == FILES[:2]
