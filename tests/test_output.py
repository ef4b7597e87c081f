import pytest

from sitegen.errors import UsageError
from sitegen.output import write_site
from tests.support import write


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
