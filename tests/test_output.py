import json
import os
import subprocess
import sys
import threading

import pytest

from sitegen.errors import UsageError
from sitegen.output import write_site
from tests.support import exported, log, sitegen, write


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("stop", [KeyboardInterrupt, RuntimeError])
def test_a_failed_build_leaves_the_last_site_whole(tmp_path, stop):
    write_site(lambda put: put("index.html", b"old"), tmp_path / "site")
    before = contents(tmp_path)

    def render(put):
        put("index.html", b"new")
        raise stop

    with pytest.raises(stop):
        write_site(render, tmp_path / "site")
    assert contents(tmp_path) == before


def test_old_files_go_and_other_peoples_stay(tmp_path):
    site = write_site(lambda put: put("data/old.js", b""), tmp_path / "site")
    write(site, {"CNAME": "example.org", ".git/HEAD": "ref"})
    write_site(lambda put: put("data/new.js", b""), site)
    assert sorted(contents(site)) == [".git/HEAD", ".sitegen", "CNAME", "data/new.js"]


@pytest.mark.parametrize(("target", "message"), [("mine", "sitegen did not make it"), ("mine/notes.txt", "is a file")])
def test_refuses_what_it_did_not_make(tmp_path, target, message):
    write(tmp_path, {"mine/notes.txt": "keep"})
    with pytest.raises(UsageError, match=message):
        write_site(lambda put: put("index.html", b""), tmp_path / target)
    assert contents(tmp_path) == {"mine/notes.txt": "keep"}


def test_a_link_to_the_site_stays_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "site").symlink_to("real")
    write_site(lambda put: put("index.html", b"x"), tmp_path / "site")
    assert ((tmp_path / "site").is_symlink(), (tmp_path / "real/index.html").read_text()) == (True, "x")


def test_a_second_writer_waits_for_the_first(tmp_path):
    site = tmp_path / "site"
    second = threading.Thread(target=write_site, args=(lambda put: put("second.js", b""), site))

    def render(put):
        put("first.js", b"")
        second.start()
        second.join(0.3)

    write_site(render, site)
    second.join()
    assert sorted(contents(tmp_path)) == ["site/.sitegen", "site/second.js"]


def test_what_a_killed_build_left_is_put_back_and_removed(tmp_path):
    write(tmp_path, {".site-abcd1234/old/.sitegen": "", ".site-abcd1234/old/CNAME": "x", ".site-abcd1234/new/a": ""})
    write_site(lambda put: put("index.html", b""), tmp_path / "site")
    assert sorted(contents(tmp_path)) == ["site/.sitegen", "site/CNAME", "site/index.html"]


def test_the_folders_mode_is_kept(tmp_path):
    site = write_site(lambda put: put("index.html", b""), tmp_path / "site")
    site.chmod(0o750)
    assert write_site(lambda put: put("index.html", b""), site).stat().st_mode & 0o777 == 0o750


def test_a_mount_point_is_filled_in_place(tmp_path, monkeypatch):
    site = write(tmp_path / "site", {"lost+found/x": ""})
    monkeypatch.setattr(os.path, "ismount", lambda path: path == site)
    number = site.stat().st_ino
    write_site(lambda put: put("data/old.js", b""), site)
    write_site(lambda put: put("data/new.js", b""), site)
    assert (sorted(contents(site)), site.stat().st_ino) == ([".sitegen", "data/new.js", "lost+found/x"], number)


@pytest.mark.parametrize("command", ["build", "export"])
def test_a_loop_of_links_is_an_error_in_words(tmp_path, command):
    (write(tmp_path, {"logs/a__b.log": log()}) / "loop").symlink_to("loop")
    assert "loop of symbolic links" in sitegen(command, "logs", "-o", "loop", cwd=tmp_path).stderr


def test_a_site_is_not_its_own_input_and_does_not_name_other_files(tmp_path):
    sitegen("build", "logs", cwd=write(tmp_path, {"logs/a__b.log": log(), "logs/tax-return.txt": "Private."}))
    assert "tax-return" not in (tmp_path / "site/results.json").read_text("utf-8")
    assert "both an input and the output" in sitegen("build", "site", cwd=tmp_path).stderr
    assert "count twice" in sitegen("build", "logs", "site", "-o", "other", cwd=tmp_path).stderr


def test_a_loss_still_warns_once_it_is_exported(tmp_path):
    write(tmp_path, {"logs/a__b.log": log().replace("1000.00", "2,664"), "logs/notes.txt": "Hello."})
    sitegen("export", "logs", "-o", "all.json", cwd=tmp_path)
    done = sitegen("check", "all.json", "--strict", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("warning: ")) == (1, 1)


def limited(limit, value, *arguments, cwd):
    if sys.platform != "linux":
        pytest.skip("needs Linux's resource limits")
    start = f"import resource as r, sitegen.cli as c; r.setrlimit(r.{limit}, ({value}, {value})); c.main()"
    command = [sys.executable, "-B", "-c", start, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120, check=False)


def test_an_export_that_cannot_be_written_leaves_the_old_file(tmp_path):
    before = contents(write(tmp_path, {"logs/a__b.log": log(), "old.json": '{"schema":1,"sources":[]}'}))
    done = limited("RLIMIT_FSIZE", 512, "export", "logs", "-o", "old.json", cwd=tmp_path)
    assert (done.returncode, "File too large" in done.stderr, contents(tmp_path)) == (2, True, before)


@pytest.mark.parametrize(("copies", "megabytes", "said"), [(1, 900, "2 results"), (60_000, 300, "memory ran out")])
def test_a_dataset_is_read_in_little_memory_or_the_lack_is_named(tmp_path, copies, megabytes, said):
    data = exported(write(tmp_path, {"a__b.log": log()}))
    write(tmp_path, {"results.json": json.dumps(data | {"results": data["results"] * copies})})
    done = limited("RLIMIT_AS", megabytes << 20, "check", "results.json", cwd=tmp_path)
    assert said in done.stdout + done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_build_that_is_ended_while_it_writes_leaves_nothing_after_the_next(tmp_path, name):
    site = write_site(lambda put: put("index.html", b"old"), tmp_path / "site")
    ended = f"lambda put: (put('index.html', b'new'), os.kill(os.getpid(), signal.{name}))"
    script = f"import os, pathlib, signal, sitegen.output as o; o.write_site({ended}, pathlib.Path('site'))"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode
    assert (site / "index.html").read_text() == "old"
    write_site(lambda put: put("index.html", b""), site)
    assert sorted(contents(tmp_path)) == ["site/.sitegen", "site/index.html"]


def test_a_site_stands_beside_the_owners_pages_and_changes_none(tmp_path):
    theirs = {"index.html": "Old grid", "guide.md": "# Guide", "assets/style.css": "a{}", "CNAME": "example.org"}
    docs = write(tmp_path / "docs", theirs)
    write(tmp_path, {"logs/m__cuda.log": log()})
    refused = sitegen("build", "-o", "docs", cwd=tmp_path)
    assert (refused.returncode, "such as docs/benchmarks" in refused.stderr) == (2, True)
    for _ in range(2):
        assert "Read 2 results" in sitegen("build", "-o", "docs/benchmarks", "--strict", cwd=tmp_path).stderr
    assert {name: (docs / name).read_text() for name in theirs} == theirs
    assert {path.name for path in docs.iterdir()} == {"index.html", "guide.md", "assets", "CNAME", "benchmarks"}
