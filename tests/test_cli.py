import json
import re

import pytest

from sitegen.cli import main
from tests.support import ROOT, log, sitegen, sitegen_process, write


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], *([name, "--help"] for name in main.commands)])
def test_help_gives_examples_without_importing_pandas(arguments):
    done = sitegen_process(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0
    assert ("version 0." if arguments == ["--version"] else "Example") in done.stdout
    assert ("click" in done.stderr, "pandas" in done.stderr) == (True, False)


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    manual = (ROOT / "docs/commands.md").read_text("utf-8")
    synopsis = re.search(rf"^sitegen {name} .*(?:\n +.*)*", manual, re.MULTILINE)[0]
    shared = manual.partition("## Choosing the input")[2].partition("\n## ")[0]
    entry = re.search(rf"^\| `{name}` .*", manual, re.MULTILINE)[0]
    documented = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", synopsis + shared + entry))
    assert {flag for option in main.commands[name].params for flag in option.opts if flag[0] == "-"} <= documented


def test_links_between_docs_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_links_to_sections_lead_to_headings():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, *link) for page in pages for link in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [link for page, *link in links if link[1] not in anchors(page.parent / (link[0] or page.name))] == []


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["build", "good"], 0),
        (["build", "crashed"], 0),
        (["build", "damaged"], 0),
        (["build", "damaged", "--strict"], 1),
        (["check", "damaged", "--strict"], 1),
        (["check", "prose"], 1),
        (["export", "prose"], 1),
        (["build", "missing"], 2),
        (["build", "good", "-c", "missing.toml"], 2),
        (["build", "good", "-o", "prose"], 2),
        (["build", "good", "--source", "x"], 2),
        (["export", "good", "-o", "prose"], 2),
        (["compare", "good", "good", "--threshold", "nan"], 2),
        (["serve", "-"], 2),
    ],
)
def test_exit_status(tmp_path, arguments, status):
    damaged = log().replace("50.00", "fifty")
    write(
        tmp_path, {"good/a.log": log(), "crashed/m__a.log": "Killed\n", "damaged/a.log": damaged, "prose/a.txt": "hi"}
    )
    done = sitegen(*arguments, cwd=tmp_path)
    assert (done.returncode, "error: " in done.stderr) == (status, status > 0)
    assert (tmp_path / "site").exists() == (arguments[0] == "build" and status == 0)


def test_reads_standard_input_and_prints_only_data():
    assert [result["tps"] for result in json.loads(sitegen("export", "-", stdin=log()).stdout)["results"]] == [1000, 50]


def test_building_in_place_twice_does_not_read_the_site(tmp_path):
    write(tmp_path, {"a.log": log()})
    first, second = sitegen("build", cwd=tmp_path), sitegen("build", cwd=tmp_path)
    assert (first.returncode, second.returncode, first.stderr) == (0, 0, second.stderr)


def test_an_export_never_overwrites_a_log(tmp_path):
    write(tmp_path, {"a.md": log()})
    assert sitegen("export", "-o", "a.md", cwd=tmp_path).returncode == 2
    assert (tmp_path / "a.md").read_text("utf-8") == log()


def test_an_exported_csv_among_the_logs_is_not_read_again(tmp_path):
    write(tmp_path, {"a.log": log()})
    for name in ("results.csv", "results.json", "results.md"):
        assert sitegen("export", "-o", name, cwd=tmp_path).returncode == 0
    assert "2 results (1 model, 1 backend), 0 failed runs, 3 skipped." in sitegen("check", cwd=tmp_path).stdout


def test_works_in_an_ascii_locale(tmp_path):
    write(tmp_path, {"modèle__a.log": log(), "sitegen.toml": 'title = "速度"'})
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert (
        "| modèle | 1000.00 ± 0.10 |" in sitegen_process("export", "--format=md", cwd=tmp_path, env=ascii_only).stdout
    )
    assert sitegen_process("build", cwd=tmp_path, env=ascii_only).returncode == 0
    assert "速度" in (tmp_path / "site/index.html").read_text("utf-8")


def test_a_built_site_stands_for_its_dataset(tmp_path):
    write(tmp_path, {"logs/m__a.log": log(), "logs/n__a.log": log()})
    sitegen("build", "logs", cwd=tmp_path)
    assert sitegen("export", "site", cwd=tmp_path).stdout == sitegen("export", "logs", cwd=tmp_path).stdout


def test_overlapping_paths_are_read_once(tmp_path):
    write(tmp_path, {"all/some/m__a.log": log(), "all/n__a.log": log()})
    assert "4 results (2 models" in sitegen("check", "all", "all/some", "./all", "all/n__a.log", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        ("summary", "README.md", "# Mine\n"),
        ("export", "README.md", "# Mine\n"),
        ("export", "package.json", '{"name": "mine"}'),
        ("summary", "logo.svg", '<svg role="img"><title>Mine</title></svg>'),
        ("export", "sitegen.toml", 'title = "Mine"'),
    ],
)
def test_a_file_that_the_command_did_not_write_is_left_alone(tmp_path, command, name, text):
    write(tmp_path, {"logs/a.log": log(), name: text})
    done = sitegen(command, "logs", "--format", "json", "-o", name, cwd=tmp_path)
    assert (done.returncode, (tmp_path / name).read_text("utf-8")) == (2, text)


@pytest.mark.parametrize(
    "name", ["export.json", "export.csv", "export.md", "summary.md", "summary.json", "summary.svg"]
)
def test_a_command_replaces_its_earlier_output_unless_prose_was_added(tmp_path, name):
    write(tmp_path, {"logs/a.log": log(), "logs/m__a.log": "Killed\n", name: ""})
    command, file = (name.partition(".")[0], "logs", "-o", name), tmp_path / name
    assert sitegen(*command, cwd=tmp_path).returncode == 0
    written = file.read_bytes()
    file.write_bytes(written.replace(b"\n", b"\r\n"))
    assert (sitegen(*command, cwd=tmp_path).returncode, file.read_bytes()) == (0, written)
    if name.endswith(".md"):
        file.write_bytes(written + b"\nMy conclusions.\n")
        assert sitegen(*command, cwd=tmp_path).returncode == 2


@pytest.mark.parametrize(("command", "name"), [("summary", "post.jpg"), ("summary", "a.csv"), ("export", "a.xlsx")])
def test_an_ending_that_names_no_format_is_an_error(tmp_path, command, name):
    done = sitegen(command, "-o", name, cwd=write(tmp_path, {"a.log": log()}))
    assert (done.returncode, "names no format" in done.stderr, (tmp_path / name).exists()) == (2, True, False)
