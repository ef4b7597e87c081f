import re

import pytest

from sitegen.config import Config, load_config
from sitegen.errors import UsageError
from tests.support import FIXTURES, ROOT, dataset, exported, log, sitegen, write


def mistakes(tmp_path, text):
    with pytest.raises(UsageError) as caught:
        load_config(write(tmp_path, {"sitegen.toml": text}) / "sitegen.toml")
    return str(caught.value)


def test_all_mistakes_are_reported_at_once(tmp_path):
    message = mistakes(
        tmp_path,
        """
        titel = "x"
        default_view = "table"
        [[source]]
        name = "a"
        pattern = "{gpu}/*.log"
        title = "misplaced"
        [[source]]
        name = "a"
        rev = "v1"
        [[link]]
        label = "x"
        url = "javascript:alert(1)"
        [[legend]]
        label = 3
        file = "missing.md"
        [page]
        title = "x"
        """,
    )
    for expected in (
        "10 mistakes",
        "titel: unknown key. Did you mean title? Allowed: backend, baseline, captured,",
        "default_view: should be 'grid', 'overview',",
        "source[1].pattern: {gpu} is unknown or repeated; allowed, once each: {model}",
        "source[1].title: unknown key. Top-level keys must stand above",
        "source[2].name: 'a' is used twice",
        "source[2]: rev needs git",
        "link[1].url: must start with https://",
        "legend[1].label: should be a valid string, not 3",
        "legend[1].file: no such file",
        "page: write [[page]], with double brackets",
    ):
        assert expected in message


def test_broken_toml_names_its_line(tmp_path):
    assert "line 2" in mistakes(tmp_path, 'title = "x"\nsystem = Linux')


@pytest.mark.parametrize("title", ["Café", "AMD Radeon™ AI PRO R9700", "2× RTX® – 5 €"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_reads_the_encodings_of_windows_editors(tmp_path, encoding, title):
    write(tmp_path, {"sitegen.toml": f'title = "{title}"\r\n'.encode(encoding)})
    assert load_config(tmp_path / "sitegen.toml").title == title


def test_a_configuration_that_is_no_text_is_named(tmp_path):
    assert "sitegen.toml: not text in UTF-8" in mistakes(tmp_path, "title".encode("utf-16")[:-1])


def test_paths_replace_the_sources_and_keep_the_rest(tmp_path):
    config = '[[source]]\npath = "gone"\nmachine = "M"\n[rename.backend]\na = "b"'
    write(tmp_path, {"site/sitegen.toml": config, "logs/m__a.log": log()})
    document = exported(tmp_path / "logs", config=tmp_path / "site/sitegen.toml")
    assert document["sources"] == [{"name": "logs", "machine": None, "campaign": None}]
    assert document["results"][0]["backend"] == "b"


def test_source_option_points_one_source_elsewhere_and_keeps_its_labels(tmp_path):
    write(tmp_path, {"sitegen.toml": '[[source]]\nname = "s"\npath = "gone"\nmachine = "M"', "copy/m__a.log": log()})
    assert '"machine":"M"' in sitegen("export", "--source", "s=copy", cwd=tmp_path).stdout
    wrong = sitegen("export", "--source", "t=copy", cwd=tmp_path)
    assert (wrong.returncode, "The sources are: s." in wrong.stderr) == (2, True)
    assert sitegen("export", cwd=tmp_path).returncode == 2


def test_source_names_are_made_unique(tmp_path):
    write(tmp_path, {"a/logs/m__a.log": log(), "b/logs/m__b.log": log()})
    assert [source["name"] for source in exported(tmp_path / "a/logs", tmp_path / "b/logs")["sources"]] == [
        "logs",
        "logs-2",
    ]


def test_a_machine_entry_that_matches_no_machine_gives_a_warning(tmp_path):
    write(tmp_path, {"m__a.log": log(), "sitegen.toml": '[[source]]\nmachine = "Desk"\n[[machine]]\nname = "desk"'})
    (warning,) = dataset(tmp_path).records.warnings
    assert "[[machine]] 'desk' matches no machine. The machines are: Desk." in warning.message


def test_the_first_configuration_format_opens_whole(tmp_path):
    frozen = FIXTURES / "stored"
    done = sitegen("build", frozen, "--source", f"remote={frozen / 'logs'}", "--strict", cwd=tmp_path)
    assert "12 results (1 model, 1 backend)" in done.stderr
    page = (tmp_path / "site/index.html").read_text("utf-8")
    for text in ("Frozen sample", "Every key", "One card", "Debian", "2026-12-25", "Its own note", "About these runs"):
        assert text in page


def test_every_key_is_documented():
    manual = (ROOT / "docs/configuration.md").read_text("utf-8")
    schema = Config.model_json_schema()
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    assert [key for key in keys if not re.search(rf"`\[*{key}\b|\.{key}\]", manual)] == []


def test_each_project_folder_keeps_its_own_excludes_and_renames(tmp_path):
    config = 'exclude = ["private*"]\n[rename.model]\nn = "renamed"'
    write(
        tmp_path,
        {
            "a/sitegen.toml": "",
            "a/m__a.log": log(),
            "b/sitegen.toml": config,
            "b/n__a.log": log(),
            "b/private__a.log": log(),
        },
    )
    assert {result["model"] for result in exported(tmp_path / "a", tmp_path / "b")["results"]} == {"m", "renamed"}


def test_mistakes_in_the_keys_that_group_runs(tmp_path):
    text = """
        start = "overview"
        [[source]]
        varient = "a"
        [[source]]
        settings = ["x"]
        measurements = ["x"]
        [rename.machines]
        a = "b"
    """
    message = mistakes(tmp_path, text)
    for expected in (
        "4 mistakes",
        "start: must be the part of a link after its #",
        "source[1].varient: unknown key. Did you mean variant?",
        "source[2]: 'x' is in both settings and measurements",
        "rename.machines: unknown key. Did you mean machine?",
    ):
        assert expected in message


def test_a_baseline_or_an_added_field_that_is_not_there_gives_a_warning(tmp_path):
    write(tmp_path, {"m__a.log": log(), "sitegen.toml": 'baseline = "stock"\n[[source]]\nsettings = ["watts"]'})
    field, baseline = (warning.message for warning in dataset(tmp_path).records.warnings)
    assert "has no added field 'watts'" in field
    assert "baseline 'stock' is no variant or backend. Those are: a." in baseline


def test_an_explanation_of_an_experiment_that_is_not_there_gives_a_warning(tmp_path):
    files = {f"{name}.md": log({"tg128": tps}) for tps, name in enumerate(["a/old", "a/new", "d/cold", "d/warm"], 1)}
    write(tmp_path, {**files, "sitegen.toml": '[[experiment]]\nname = "x"\ntext = "![plot](gone.png)"'})
    unmatched, broken = (warning.message for warning in dataset(tmp_path).records.warnings)
    assert unmatched == "[[experiment]] 'x' matches no experiment. The experiments are: a, d."
    assert "gone.png does not exist" in broken
