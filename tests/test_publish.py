import functools
import http.server
import threading

import pytest
from playwright.sync_api import expect

from sitegen.github import pages_url
from tests.support import git, log, sitegen, write


@pytest.fixture
def remote(tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def repository(tmp_path, remote):
    folder = write(tmp_path / "work", {"logs/a__cuda.log": log(), ".gitignore": "*.json\n"})
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Logs")
    git(folder, "remote", "add", "origin", remote)
    git(folder, "push", "origin", "main")
    return folder


def push_files(tmp_path, remote, files):
    """Commit to gh-pages from another clone."""
    folder = tmp_path / "elsewhere"
    git(tmp_path, "init", folder)
    if git(remote, "branch", "--list", "gh-pages"):
        git(folder, "pull", remote, "gh-pages")
    git(write(folder, files), "add", ".")
    git(folder, "commit", "-m", "By somebody else")
    git(folder, "push", remote, "HEAD:refs/heads/gh-pages")


def published(remote):
    return git(remote, "ls-tree", "-r", "--name-only", "gh-pages").splitlines()


def test_publishes_without_touching_the_working_tree_or_index(repository, remote):
    write(repository, {"staged.txt": "x", "logs/b__cuda.log": log()})
    git(repository, "add", "staged.txt")
    before = git(repository, "status", "--porcelain", "--ignored", "--branch"), git(repository, "branch")
    assert sitegen("publish", "logs", cwd=repository).returncode == 0
    assert (git(repository, "status", "--porcelain", "--ignored", "--branch"), git(repository, "branch")) == before
    assert {".nojekyll", "index.html", "404.html", "results.json", "results.csv"} <= set(published(remote))


def test_keeps_cname_and_history_and_commits_only_changes(tmp_path, repository, remote):
    push_files(tmp_path, remote, {"CNAME": "bench.example.org\n"})
    assert "Site: https://bench.example.org/" in sitegen("publish", "logs", cwd=repository).stderr
    assert "Nothing changed" in sitegen("publish", "logs", cwd=repository).stderr
    stale = [name for name in published(remote) if name.startswith("data/logs")]
    push_files(tmp_path, remote, {"robots.txt": ""})
    write(repository, {"logs/a__cuda.log": log({"pp512": 5})})
    assert sitegen("publish", "logs", cwd=repository).returncode == 0
    assert git(remote, "rev-list", "--count", "gh-pages") == "4"
    assert {"CNAME", "robots.txt"} <= set(published(remote))
    assert stale[0] not in published(remote)


def test_a_dry_run_lists_changes_and_pushes_nothing(repository, remote):
    done = sitegen("publish", "logs", "--dry-run", cwd=repository)
    assert "add    index.html" in done.stdout
    assert git(remote, "branch", "--list", "gh-pages") == ""


@pytest.mark.parametrize("files", [{"README.md": "x"}, {"index.html": "x", "build.py": "x"}])
def test_refuses_a_branch_that_holds_source(tmp_path, repository, remote, files):
    push_files(tmp_path, remote, files)
    done = sitegen("publish", "logs", "--replace", cwd=repository)
    assert (done.returncode, published(remote)) == (1, sorted(files))
    assert "holds source, not a site" in done.stderr


def test_refuses_the_main_branch(repository, remote):
    assert "holds source" in sitegen("publish", "logs", "--branch", "main", cwd=repository).stderr
    assert git(remote, "rev-list", "--count", "main") == "1"


def test_replaces_another_site_only_when_told_to(tmp_path, repository, remote):
    push_files(tmp_path, remote, {"index.html": "mine", "thesis.html": "mine"})
    done = sitegen("publish", "logs", cwd=repository)
    assert (done.returncode, "--replace" in done.stderr, published(remote)) == (1, True, ["index.html", "thesis.html"])
    assert sitegen("publish", "logs", "--replace", cwd=repository).returncode == 0
    assert "thesis.html" not in published(remote)


def test_explains_what_is_missing(tmp_path, repository):
    outside = write(tmp_path / "outside", {"a__cuda.log": log()})
    assert "not a Git repository" in sitegen("publish", cwd=outside).stderr
    assert (
        "no remote named 'other'. Its remotes are: origin"
        in sitegen("publish", "--remote=other", cwd=repository).stderr
    )
    assert "not a valid branch name" in sitegen("publish", "--branch=--force", cwd=repository).stderr
    git(repository, "remote", "set-url", "origin", tmp_path / "gone.git")
    assert "cannot reach origin" in sitegen("publish", cwd=repository).stderr


def test_explains_a_rejected_push(repository, remote):
    write(remote, {"hooks/pre-receive": "#!/bin/sh\necho protected branch >&2\nexit 1\n"})
    (remote / "hooks/pre-receive").chmod(0o755)
    done = sitegen("publish", "logs", cwd=repository)
    assert done.returncode == 1
    assert "rejected the push" in done.stderr
    assert "protected branch" in done.stderr


def test_the_published_site_works_under_a_sub_path(tmp_path, repository, remote, page):
    sitegen("publish", "logs", cwd=repository)
    git(tmp_path, "clone", "--branch", "gh-pages", remote, "www/project")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/project/")
        page.locator('td[data-test="tg128"]').click()
        expect(page.locator("#details pre")).to_contain_text("50.00 ± 0.10")
        server.shutdown()


@pytest.mark.parametrize(
    ("address", "url"),
    [
        ("git@github.com:Owner/Repo.git", "https://owner.github.io/Repo/"),
        ("https://token@github.com/owner/repo", "https://owner.github.io/repo/"),
        ("ssh://git@github.com:22/owner/owner.github.io.git", "https://owner.github.io/"),
        ("https://example.org/github.com/owner/repo", None),
    ],
)
def test_derives_the_pages_address(address, url):
    assert pages_url(address) == url


def test_refuses_another_site_on_the_default_branch(tmp_path, repository, remote):
    push_files(tmp_path, remote, {"index.html": "mine"})
    git(remote, "symbolic-ref", "HEAD", "refs/heads/gh-pages")
    done = sitegen("publish", "logs", "--replace", cwd=repository)
    assert (done.returncode, published(remote)) == (1, ["index.html"])


@pytest.mark.parametrize(("folder", "paths"), [(".", ["logs"]), ("logs", [])])
def test_the_configuration_above_is_used(repository, remote, folder, paths):
    config = 'title = "From the top"\nexclude = ["secret*"]\n[[source]]\npath = "logs"'
    write(repository, {"sitegen.toml": config, "logs/secret__cuda.log": log({"tg8": 1})})
    assert sitegen("publish", *paths, cwd=repository / folder).returncode == 0
    assert "From the top" in git(remote, "show", "gh-pages:index.html")
    assert "secret" not in git(remote, "show", "gh-pages:results.json")
