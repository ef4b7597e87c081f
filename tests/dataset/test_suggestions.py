"""The lines of `sitegen.toml` that `check` ends with work as they are printed."""

import tomllib

import pytest

from tests.support import FIXTURES, cuda_banner, dataset, exported, lines, log, record, sitegen, suggested_lines, write

# One case is the two sides of a comparison.
CASES = sorted(f"{path.name}/new" if (path / "new").exists() else path.name for path in (FIXTURES / "cases").iterdir())
CASES.remove("shallow-clone-builds")  # It has words that are only offered.
UNREADABLE = log().replace("tg128", "?").replace("pp512", "?")
OTTER = {"model": "otter 3B Q8_0", "size": "3.00 GiB", "params": "3.00 B"}


def run(tps, **options):
    return log({"tg128": tps}, **options)


def paste(folder, printed=None):
    """Write the lines into the folder's configuration, and return its keys and the results. There is no warning."""
    printed = printed or suggested_lines(folder)
    write(folder, {"sitegen.toml": printed})
    assert dataset(folder).records.warnings == ()
    return tomllib.loads(printed), exported(folder)["results"]


def test_check_ends_with_them(tmp_path):
    write(tmp_path, {"stock.md": run(1), "tuned.md": run(2)})
    assert sitegen("check", tmp_path).stdout.endswith(suggested_lines(tmp_path))


@pytest.mark.parametrize("case", CASES)
def test_pasting_them_changes_no_label_of_a_case(tmp_path, case):
    source = FIXTURES / "cases" / case
    files = (path for path in source.rglob("*") if path.is_file() and path.name != "sitegen.toml")
    write(tmp_path, {path.relative_to(source): path.read_bytes() for path in files})
    before = exported(tmp_path)["results"]
    _, after = paste(tmp_path)
    assert [result | {"inferred": []} for result in after] == [result | {"inferred": []} for result in before]


def test_a_pattern_states_what_the_folders_are(tmp_path):
    files = {"tiles/15w/a.md": run(1), "tiles/30w/a.md": run(2)}
    files |= {"cache/15w/b.md": run(3, **OTTER), "cache/30w/b.md": run(4, **OTTER)}
    keys, results = paste(write(tmp_path, files))
    assert keys["source"] == [{"path": ".", "pattern": "{experiment}/{variant}/**"}]
    assert {f"{result['experiment']}/{result['variant']}" for result in results} == {file[:-5] for file in files}
    assert not any(result["inferred"] for result in results)


def test_renames_state_machines_and_variants_and_take_other_names(tmp_path):
    files = {"stock.md": cuda_banner() + run(1), "tuned.md": cuda_banner() + run(2)}
    write(tmp_path, files | {"stock-again.md": cuda_banner("NVIDIA L4") + run(3)})
    _, results = paste(tmp_path, suggested_lines(tmp_path).replace('= "NVIDIA L4"', '= "Server"'))
    assert {(result["machine"], result["variant"], *result["inferred"]) for result in results} == {
        ("NVIDIA GeForce RTX 3090", "stock"),
        ("NVIDIA GeForce RTX 3090", "tuned"),
        ("Server", "stock"),
    }


def test_offered_words_become_variants(tmp_path):
    write(tmp_path, {f"{word}.md": run(number + 1) for number, word in enumerate("abcefghij")})
    assert {result["variant"] for result in exported(tmp_path)["results"]} == {None}
    _, results = paste(tmp_path)
    assert [result["variant"] for result in results] == list("abcefghij")


def test_a_baseline_gives_ratios(tmp_path):
    keys, _ = paste(write(tmp_path, {"clang.md": run(10), "gcc.md": run(20)}))
    assert keys["baseline"] == "clang" and "| 2.0× |" in sitegen("summary", tmp_path).stdout


def test_a_narrower_path_leaves_out_what_could_not_be_read(tmp_path):
    files = {"results/cuda/tiles/stock.md": run(1), "results/cuda/tiles/tuned.md": run(2), "docs/draft.md": UNREADABLE}
    files |= {"results/cuda/cache/on.md": run(3, **OTTER), "results/cuda/cache/off.md": run(4, **OTTER)}
    assert dataset(write(tmp_path, files)).records.warnings
    keys, results = paste(tmp_path)
    assert keys["source"] == [{"path": "results/cuda", "pattern": "{experiment}/**"}]
    assert [result["experiment"] for result in results] == ["cache", "cache", "tiles", "tiles"]


@pytest.mark.parametrize("name", ["draft.md", "draft [2] {old}*.md"])
def test_an_exclude_leaves_out_what_could_not_be_read(tmp_path, name):
    assert dataset(write(tmp_path, {"a.md": run(1), name: UNREADABLE})).records.warnings
    _, results = paste(tmp_path, suggested_lines(tmp_path).replace("# exclude", "exclude"))
    assert len(results) == 1


def test_no_exclude_is_offered_that_would_lose_results(tmp_path):
    write(tmp_path, {"a.md": run(1), "README.md": UNREADABLE, "tiles/README.md": run(2)})
    assert "exclude" not in suggested_lines(tmp_path).replace(str(tmp_path), "")


def test_added_fields_stay_what_they_were_taken_for(tmp_path):
    write(tmp_path, {"a.jsonl": lines(record(50, fan=1, watts=1.5), record(51, day=2, fan=2, watts=2.5))})
    before = exported(tmp_path)["results"]
    keys, after = paste(tmp_path)
    assert (keys["source"], after) == ([{"path": ".", "settings": ["fan"], "measurements": ["watts"]}], before)


def test_they_can_be_added_to_the_end_of_a_configuration(tmp_path):
    config = '[[source]]\nmachine = "Desk"\n'
    write(tmp_path, {"clang.md": run(10), "gcc.md": run(20), "sitegen.toml": config})
    _, results = paste(tmp_path, config + suggested_lines(tmp_path))
    assert [(result["variant"], result["inferred"]) for result in results] == [("clang", []), ("gcc", [])]


def test_several_paths_stay_sources(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"a/a.jsonl": lines(record(50, fan=1)), "b/b.md": run(9, **OTTER)}))
    _, results = paste(tmp_path, suggested_lines("a", "b"))
    assert [result["tps"] for result in results] == [50, 9]


@pytest.mark.parametrize("label", ["model", "backend", "machine", "campaign", "experiment", "variant"])
def test_a_rename_that_matches_nothing_is_a_warning(tmp_path, label):
    write(tmp_path, {"a.md": run(1), "sitegen.toml": f'[rename.{label}]\ntypo = "Right"'})
    (warning,) = dataset(tmp_path).records.warnings
    assert warning.message.startswith(f"[rename.{label}] 'typo' matches nothing.")
