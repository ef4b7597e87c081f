import errno
import http.client
import queue
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading

import pytest
from playwright.sync_api import expect

from sitegen.pipeline import read_dataset
from sitegen.preview.watcher import Watcher
from sitegen.sources.collect import ReadCache
from sitegen.sources.project import Request, open_project
from tests.support import FIXTURES, log, sitegen, write

expect.set_options(timeout=20_000)


class Preview:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "sitegen", "serve", *map(str, arguments), "--port", "0"]
        # A job in the background inherits an ignored SIGINT.
        restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", preexec_fn=restore)
        self.lines, self.said = queue.Queue(), []
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stderr], daemon=True).start()
        self.url, port = re.search(r"(http://127.0.0.1:(\d+)/)", self.wait_for("Serving at")).groups()
        self.port = int(port)

    def wait_for(self, text):
        while True:
            self.said.append(self.lines.get(timeout=30))
            if text in self.said[-1]:
                return self.said[-1]

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture
def serve():
    started = []
    yield lambda *arguments: started.append(Preview(*arguments)) or started[-1]
    for preview in started:
        preview.process.kill()
        preview.process.wait()


def cell(page, model):
    return page.locator(f'td[data-model="{model}"][data-test="pp512"]')


def test_starts_on_an_empty_folder_and_shows_the_first_log(serve, page, tmp_path):
    preview = serve(tmp_path)
    assert f"Waiting for llama-bench logs in {tmp_path}" in preview.said[0]
    page.goto(preview.url + "#view=grid")
    expect(page.locator("main")).to_contain_text("Waiting for llama-bench logs")
    write(tmp_path, {"new/folder/a__cuda.log": log({"pp512": 321})})
    expect(cell(page, "a")).to_contain_text("321.00")


def test_an_update_keeps_filters_and_scroll_position(serve, page, tmp_path):
    write(tmp_path, {f"m{number}__cuda.log": log() for number in range(40)} | {"other__cuda.log": log()})
    page.goto(serve(tmp_path).url + "#view=grid&depth=0&q=m")
    expect(cell(page, "m39")).to_be_attached()
    page.evaluate("() => document.getElementById('tables').scrollTo(0, 400)")
    write(tmp_path, {"m39__cuda.log": log({"pp512": 777})})
    expect(cell(page, "m39")).to_contain_text("777.00")
    page.wait_for_function("() => document.getElementById('tables').scrollTop === 400")
    expect(page.locator("#filter-search")).to_have_value("m")
    expect(cell(page, "other")).to_have_count(0)


def test_follows_growing_renamed_saved_and_deleted_logs(serve, page, tmp_path):
    logs = write(tmp_path / "logs", {"keep__cuda.log": log()})
    page.goto(serve(logs).url + "#view=grid")
    text = log({"pp512": 123.45})
    with (logs / "a__cuda.log").open("w", encoding="utf-8") as growing:
        middle = text.index("123") + 2
        growing.write(text[:middle])
        growing.flush()
        expect(cell(page, "a")).to_have_attribute("data-state", "incomplete")
        growing.write(text[middle:])
    expect(cell(page, "a")).to_contain_text("123.45")
    (logs / "a__cuda.log").rename(logs / "b__cuda.log")
    expect(cell(page, "b")).to_contain_text("123.45")
    expect(cell(page, "a")).to_have_count(0)
    write(logs, {".b.tmp": log({"pp512": 500})})
    (logs / ".b.tmp").replace(logs / "b__cuda.log")
    expect(cell(page, "b")).to_contain_text("500.00")
    (logs / "b__cuda.log").unlink()
    expect(cell(page, "b")).to_have_count(0)
    write(logs, {f"burst{number}__cuda.log": log() for number in range(60)})
    expect(page.locator('td[data-test="pp512"]')).to_have_count(61)


def test_follows_a_source_folder_that_is_replaced(serve, tmp_path):
    logs = write(tmp_path / "logs", {"a__cuda.log": log()})
    preview = serve(logs)
    shutil.rmtree(logs)
    write(logs, {"b__cuda.log": log({"pp512": 1})})
    preview.wait_for("Read 1 result")
    write(logs, {"c__cuda.log": log()})
    assert "2 models" in preview.wait_for("Read 3 results")


def test_a_broken_edit_keeps_the_last_site_and_recovers(serve, page, tmp_path):
    write(tmp_path, {"logs/a__cuda.log": log(), "sitegen.toml": 'title = "One"\n[[source]]\npath = "logs"'})
    preview = serve(tmp_path)
    page.goto(preview.url)
    write(tmp_path, {"sitegen.toml": 'title = "Two"\n[[source]]\npath = "logs"\n[[legend]]\nlabel="L"\nfile="x/l.md"'})
    expect(page.locator("#preview-error")).to_contain_text("legend[1].file: no such file")
    assert preview.wait_for("legend[1].file")
    expect(page.locator("h1.site-title")).to_have_text("One")
    write(tmp_path, {"x/l.md": "first words"})
    expect(page.locator("h1.site-title")).to_have_text("Two")
    expect(page.locator("#preview-error")).to_have_count(0)
    write(tmp_path, {"x/l.md": "second words"})
    expect(page.locator("#legend-0")).to_contain_text("second words")


def test_follows_templates_and_the_stylesheet(serve, page, tmp_path):
    config = 'templates = "theme"\nstylesheet = "my.css"\n[[source]]\npath = "logs"'
    write(tmp_path, {"logs/a__cuda.log": log(), "sitegen.toml": config, "theme/notes.html": "", "my.css": ""})
    page.goto(serve(tmp_path).url)
    write(tmp_path, {"theme/notes.html": "{% if %}"})
    expect(page.locator("#preview-error")).to_contain_text("notes.html:1")
    write(tmp_path, {"theme/notes.html": "<p id=mine>Mine</p>", "my.css": "#mine { color: rgb(1, 2, 3) }"})
    expect(page.locator("#mine")).to_have_css("color", "rgb(1, 2, 3)")


def test_serves_the_site_alone_and_to_its_own_host_alone(serve, tmp_path):
    write(tmp_path, {"logs/a__cuda.log": log(), "private.txt": "not for readers"})
    preview = serve(tmp_path / "logs")
    for path in ("/../private.txt", "/%2e%2e/private.txt", f"/{tmp_path}/private.txt", "/a__cuda.log", "/assets/"):
        assert preview.get(path)[0] == 404
    assert preview.get("/", Host="other.example")[0] == 403
    assert preview.get("/", Host=f"localhost:{preview.port}")[0] == 200
    for path in ("/results.json", "/results.csv", "/tables.html"):
        assert "1000.0" in preview.get(path)[1]


def test_stops_cleanly_and_leaves_nothing_behind(serve, tmp_path):
    preview = serve(write(tmp_path, {"a__cuda.log": log()}))
    preview.process.send_signal(signal.SIGINT)
    assert preview.process.wait(timeout=30) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a__cuda.log"]


def test_explains_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = sitegen("serve", tmp_path, "--port", busy.getsockname()[1])
    assert done.returncode == 1
    assert "already in use. Choose another with --port" in done.stderr


def test_reading_files_is_not_a_change(tmp_path):
    logs = write(tmp_path / "logs", {"a__cuda.log": log()})
    watcher, seen = Watcher(), queue.Queue()
    watcher.on_any_event = seen.put
    watcher.watch([logs])
    read_dataset(open_project(Request([logs])))
    (logs / "last").touch()
    first = seen.get(timeout=30)
    watcher.stop()
    assert first.src_path == str(logs / "last")


def test_polls_when_the_system_has_no_more_watches(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    logs, watcher = write(tmp_path / "logs", {"a__cuda.log": log()}), Watcher()
    monkeypatch.setattr(watcher.observer, "schedule", refuse)
    watcher.watch([logs])
    watcher.wait(0)
    write(logs, {"b__cuda.log": log()})
    is_seen = watcher.wait(30)
    watcher.stop()
    assert is_seen


def test_only_changed_logs_are_read_again(tmp_path):
    project, cache = open_project(Request([write(tmp_path, {"a__x.log": log(), "b__x.log": log()})])), ReadCache()
    before = read_dataset(project, cache=cache).records.results
    write(tmp_path, {"b__x.log": log({"pp512": 7})})
    after = read_dataset(project, cache=cache).records.results
    assert after[0] is before[0]
    assert [result.tps for result in after] == [1000, 50, 7]


def test_an_image_a_new_page_and_an_open_dialog(serve, page, tmp_path):
    project = shutil.copytree(FIXTURES / "cases/page-image", tmp_path / "project")
    preview = serve(project)
    page.goto(preview.url + "about.html")
    before = page.get_attribute("main img", "src")
    write(project, {"rig.svg": (project / "rig.svg").read_text().replace("red", "blue")})
    expect(page.locator("main img")).not_to_have_attribute("src", before)

    page.goto(preview.url + "more.html")
    config = (project / "sitegen.toml").read_text() + '\n[[page]]\ntitle = "More"\nfile = "more.md"\n'
    write(project, {"more.md": "Here now.", "sitegen.toml": config})
    expect(page.locator("main")).to_contain_text("Here now.")

    page.goto(preview.url + "#view=grid")
    page.locator("td[data-state] button").first.click()
    write(project, {"logs/beta__cuda.log": log({"pp512": 321})})
    preview.wait_for("2 models")
    expect(page.locator("#details")).to_be_visible()
    page.keyboard.press("Escape")
    expect(cell(page, "beta")).to_contain_text("321.00")


def test_typing_goes_on_after_an_update(serve, page, tmp_path):
    page.goto(serve(write(tmp_path, {"alpha__cuda.log": log()})).url + "#view=grid")
    page.locator("#filter-search").press_sequentially("al")
    write(tmp_path, {"also__cuda.log": log({"pp512": 321})})
    expect(cell(page, "also")).to_contain_text("321.00")
    expect(page.locator("#filter-search")).to_be_focused()
    page.keyboard.type("p")
    expect(page.locator("#filter-search")).to_have_value("alp")


def test_an_image_appears_when_its_folder_is_made_later(serve, page, tmp_path):
    project = shutil.copytree(FIXTURES / "cases/page-image", tmp_path / "project")
    write(project, {"about.md": "![The rig](pictures/2026/rig.svg)"})
    page.goto(serve(project).url + "about.html")
    expect(page.locator("main")).to_contain_text("The rig")
    write(project, {"pictures/2026/rig.svg": (project / "rig.svg").read_text()})
    expect(page.locator("main img")).to_be_visible()


def test_a_folder_on_the_way_to_an_input_is_a_change(tmp_path):
    watcher = Watcher()
    watcher.watch([tmp_path / "pictures/2026/rig.svg"])
    watcher.wait(0)
    (tmp_path / "pictures").mkdir()
    is_seen = watcher.wait(10)
    watcher.stop()
    assert is_seen


@pytest.mark.parametrize("view", ["grid", "summary"])
def test_the_focus_stays_on_its_cell_after_an_update(serve, page, tmp_path, view):
    write(tmp_path, {f"m{number}__{backend}.log": log() for number in range(3) for backend in ("cuda", "vulkan")})
    page.goto(serve(tmp_path).url + f"#view={view}")
    button = page.locator("tr", has_text="m1").locator("td[data-test=tg128] button").last
    button.focus()
    write(tmp_path, {"added__cuda.log": log()})
    expect(page.locator("#tables")).to_contain_text("added")
    expect(button).to_be_focused()


def test_the_focus_stays_far_down_a_long_grid(serve, page, tmp_path):
    write(tmp_path, {f"m{number}__cuda.log": log() for number in range(800)})
    page.goto(serve(tmp_path).url + "#view=grid")
    expect(cell(page, "m0")).to_be_attached()
    page.evaluate("() => document.getElementById('tables').scrollTo(0, 6000)")
    expect(cell(page, "m0")).to_have_count(0)
    model = page.locator("td[data-test=pp512]").nth(10).get_attribute("data-model")
    cell(page, model).locator("button").focus()
    write(tmp_path, {f"{model}__cuda.log": log({"pp512": 777, "tg128": 50})})
    expect(cell(page, model)).to_contain_text("777.00")
    expect(cell(page, model).locator("button")).to_be_focused()


def test_a_models_page_is_made_when_it_is_asked_for(serve, tmp_path):
    preview = serve(write(tmp_path, {"heron__cuda.log": log()}))
    status, page = preview.get("/models/heron.html")
    assert status == 200 and "heron generates up to 50.0 t/s" in page
    assert preview.get("/models/wren.html")[0] == 404
