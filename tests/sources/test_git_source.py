import json
import shutil

import pytest

from sitegen.errors import SitegenError
from sitegen.sources.git_source import cache_folder
from tests.support import ROOT, dataset, git, log, r9700_logs, sitegen, write


@pytest.fixture
def upstream(tmp_path):
    """A repository whose log says 1 t/s at the tag `old`, and 2 t/s on main."""
    folder = tmp_path / "upstream"
    git(tmp_path, "init", folder)
    git(folder, "config", "uploadpack.allowFilter", "true")
    for speed in (1, 2):
        write(folder, {"bench [x]/m__a.log": log({"tg8": speed}), "other/n__a.log": log()})
        git(folder, "add", ".")
        git(folder, "commit", "-m", "Logs")
    git(folder, "tag", "old", "HEAD~")
    return folder


def read(upstream, rev, path="bench [x]"):
    config = f"[[source]]\nname = 's'\ngit = '{upstream.as_uri()}'\npath = '{path}'\n" + (
        f"rev = '{rev}'" if rev else ""
    )
    records = dataset(write(upstream.parent / "site", {"sitegen.toml": config})).records
    return [result.tps for result in records.results], [warning.message for warning in records.warnings]


@pytest.mark.parametrize(("rev", "speed"), [("old", 1), ("main", 2), (None, 2)])
def test_fetches_only_the_folder_of_one_revision(upstream, rev, speed):
    assert read(upstream, rev) == ([speed], [])
    assert [path.name for path in cache_folder().rglob("*.log")] == ["m__a.log"]


def test_a_pinned_commit_is_reused_offline(upstream):
    commit = git(upstream, "rev-parse", "HEAD~")
    assert read(upstream, commit) == ([1], [])
    shutil.rmtree(upstream)
    assert read(upstream, commit) == ([1], [])


def test_a_branch_is_fetched_again_and_its_cached_copy_is_only_offered(upstream):
    read(upstream, "main")
    git(write(upstream, {"bench [x]/m__a.log": log({"tg8": 3})}), "commit", "-am", "More")
    assert read(upstream, "main") == ([3], [])
    shutil.rmtree(upstream)
    refused = sitegen("export", upstream.parent / "site")
    assert (refused.returncode, refused.stdout) == (1, "")
    offered = refused.stderr.split('"')[-2]
    results = json.loads(sitegen("export", upstream.parent / "site", "--source", offered).stdout)["results"]
    assert [result["tps"] for result in results] == [3]


@pytest.mark.parametrize(
    ("rev", "path", "message"),
    [
        ("nowhere", "other", "add --source s=PATH"),
        ("abc1234", "other", "A commit must be written in full"),
        ("main", "missing", "has no 'missing'"),
        ("--upload-pack=x", "other", "does not start with '-'"),
        ("main", "../outside", "must lie inside the repository"),
    ],
)
def test_explains_what_cannot_be_fetched(upstream, rev, path, message):
    with pytest.raises(SitegenError, match=message):
        read(upstream, rev, path)


def test_the_r9700_site_builds_from_local_copies(tmp_path):
    sources = [f"--source=earlier={r9700_logs('earlier')}", f"--source=latest={r9700_logs()}"]
    assert "2,626 results" in sitegen("build", ROOT / "data/r9700", *sources, "--strict", cwd=tmp_path).stderr
    assert not any(cache_folder().iterdir())


def test_a_cached_copy_that_was_changed_is_not_trusted(upstream):
    commit = git(upstream, "rev-parse", "HEAD~")
    read(upstream, commit)
    next(cache_folder().rglob("*.log")).write_text(log({"tg8": 99}), "utf-8")
    assert read(upstream, commit) == ([1], [])
    next(cache_folder().rglob("current")).write_bytes(b"\xff")
    assert read(upstream, commit) == ([1], [])
    next(cache_folder().rglob("*.log")).unlink()
    assert read(upstream, commit) == ([1], [])
    shutil.rmtree(next(cache_folder().rglob("*.log")).parent)
    assert read(upstream, commit) == ([1], [])


def test_a_damaged_repository_is_reported_by_its_cause(upstream):
    git(upstream, "config", "uploadpack.allowFilter", "false")
    tree = git(upstream, "rev-parse", "HEAD:other")
    (upstream / ".git/objects" / tree[:2] / tree[2:]).unlink()
    with pytest.raises(SitegenError, match="fatal: bad tree object"):
        read(upstream, "main")
