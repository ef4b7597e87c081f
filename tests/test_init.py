import json
import subprocess

import pytest

from tests import drivers
from tests.support import ROOT, git, log, sitegen, sitegen_process, write

SOURCE = "git+https://github.com/OWNER/REPO@v1"
WORKFLOW = ".github/workflows/sitegen.yml"


def test_a_new_project_builds_once_it_has_a_log(tmp_path):
    done = sitegen("init", "new", "--install-from", SOURCE, cwd=tmp_path)
    assert "sitegen serve" in done.stderr
    assert f'SITEGEN_SOURCE: "{SOURCE}"' in (tmp_path / "new" / WORKFLOW).read_text()
    write(tmp_path / "new", {"logs/a__cuda.log": log()})
    assert sitegen("build", "--strict", cwd=tmp_path / "new").returncode == 0


def test_the_commented_keys_are_valid(tmp_path):
    sitegen("init", tmp_path)
    lines = (tmp_path / "sitegen.toml").read_text().splitlines()
    enabled = [line[2:] if line.startswith("# ") and (" = " in line or line[2] == "[") else line for line in lines]
    write(tmp_path, {"sitegen.toml": "\n".join(enabled), "logs/a__cuda.log": log()})
    assert json.loads(sitegen("export", tmp_path).stdout)["sources"][0]["machine"] == "Desktop"


def test_overwrites_nothing(tmp_path):
    write(tmp_path, {"sitegen.toml": "# mine", WORKFLOW: "# mine too"})
    assert sitegen("init", tmp_path).stderr.count("Kept") == 2
    assert [(tmp_path / name).read_text() for name in ("sitegen.toml", WORKFLOW)] == ["# mine", "# mine too"]


def test_refuses_a_name_that_pip_would_look_up(tmp_path):
    done = sitegen("init", tmp_path, "--install-from", "sitegen")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        (
            {"url": "https://x:secret@example.org/r.git", "vcs_info": {"commit_id": "abc"}},
            '"git+https://example.org/r.git@abc"',
        ),
        ({"url": "ssh://git@github.com/o/r.git", "vcs_info": {"commit_id": "abc"}}, '"git+https://github.com/o/r@abc"'),
        ({"url": "https://example.org/s.whl", "archive_info": {}}, '"https://example.org/s.whl"'),
        ({"url": "CLONE", "dir_info": {}}, '"git+https://github.com/o/cloned"'),
        ({"url": "file:///nowhere/s.whl", "archive_info": {}}, "${{ vars.SITEGEN_SOURCE }}"),
    ],
)
def test_the_workflow_installs_from_where_this_copy_came_from(tmp_path, record, expected):
    git(tmp_path, "init", "clone")
    git(tmp_path / "clone", "remote", "add", "origin", "git@github.com:o/cloned.git")
    text = json.dumps(record).replace("CLONE", (tmp_path / "clone").as_uri())
    write(
        tmp_path / "lib/llama_bench_sitegen-1.dist-info",
        {"direct_url.json": text, "METADATA": "Name: llama-bench-sitegen"},
    )
    done = sitegen_process("init", tmp_path / "new", env={"PYTHONPATH": str(tmp_path / "lib")})
    assert f"SITEGEN_SOURCE: {expected}\n" in (tmp_path / "new" / WORKFLOW).read_text()
    assert ("--install-from" in done.stderr) == ("vars." in expected)


@pytest.mark.skipif(
    not drivers.find("actionlint"), reason="needs actionlint, which `make test` installs with micromamba"
)
def test_workflows_pass_actionlint(tmp_path):
    sitegen("init", tmp_path / "a")
    sitegen("init", tmp_path / "b", "--install-from", SOURCE)
    files = [*tmp_path.glob(f"*/{WORKFLOW}"), *ROOT.glob(".github/workflows/*.yml")]
    done = subprocess.run([drivers.find("actionlint"), *files], capture_output=True, text=True, check=False)
    assert (len(files), done.returncode, done.stdout) == (4, 0, "")


def test_on_a_feature_branch_the_workflow_follows_the_default_branch(tmp_path):
    git(tmp_path, "init", "-b", "trunk", "origin")
    git(tmp_path / "origin", "commit", "--allow-empty", "-m", "Start")
    git(tmp_path, "clone", "origin", "clone")
    git(tmp_path / "clone", "switch", "-c", "feature")
    assert "sitegen summary --into" in sitegen("init", tmp_path / "clone").stderr
    assert 'branches: ["trunk"]' in (tmp_path / "clone" / WORKFLOW).read_text()


@pytest.mark.parametrize(
    ("old", "new"),
    [(None, b"/site/\n"), (b"*.gguf", b"*.gguf\n/site/\n"), (b"a\r\n", b"a\r\n/site/\r\n"), (b"site/\n", b"site/\n")],
)
def test_the_built_site_stays_out_of_git(tmp_path, old, new):
    git(tmp_path, "init")
    write(tmp_path, {"site/.sitegen": "", **({".gitignore": old} if old else {})})
    for _ in range(2):
        sitegen("init", tmp_path)
    assert (tmp_path / ".gitignore").read_bytes() == new
    assert "site/" not in git(tmp_path, "status", "--porcelain")


def test_a_folder_named_site_that_is_the_owners_is_not_ignored(tmp_path):
    sitegen("init", write(tmp_path, {"site/index.html": "mine"}))
    assert not (tmp_path / ".gitignore").exists()
