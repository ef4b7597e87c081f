"""`sitegen check` fits a screen or two, and each line that it suggests changes the site as it says."""

import json
import re
import shutil
import tomllib

import pytest

from tests.support import (
    FIXTURES,
    REPOSITORIES,
    cuda_banner,
    dataset,
    exported,
    lines,
    log,
    record,
    shared,
    sitegen,
    suggested_lines,
    write,
)

UNREADABLE = log().replace("tg128", "?").replace("pp512", "?")
OTTER = {"model": "otter 3B Q8_0", "size": "3.00 GiB", "params": "3.00 B"}
_COMMENTED = re.compile(r'# (?=\[|[\w"]\S* = |"[^"]*" = )')


def run(tps, **options):
    return log({"tg128": tps}, **options)


def copied(source, tmp_path):
    copy = shutil.copytree(source, tmp_path / source.name)
    copy.chmod(0o755)
    return copy


def accept(folder, start, *answers):
    """Paste the suggestion that has these words as an owner would, with its blanks filled. Return the results."""
    (block,) = (block for block in suggested_lines(folder).split("\n\n") if start in block)
    text = "\n".join(_COMMENTED.sub("", line, count=1) for line in block.splitlines())
    for answer in answers:
        text = text.replace('"___"', json.dumps(answer), 1)
    write(folder, {"sitegen.toml": text})
    assert dataset(folder).records.warnings == ()
    return exported(folder)["results"]


def test_a_folder_gets_its_problems_by_kind_and_verbose_gets_each_file(tmp_path):
    files = {f"m{number}__cuda.log": run(number + 1) for number in range(200)}
    files |= {f"big{number}__cuda.log": "CUDA error: out of memory\n" for number in range(50)}
    files |= {f"torn{number}.md": UNREADABLE for number in range(50)} | {f"{n}.txt": "notes" for n in range(50)}
    done = sitegen("check", write(tmp_path, files))
    assert len(done.stdout.splitlines()) < 40 and len(done.stderr.splitlines()) == 1
    assert "Out of memory: 50 runs, as in big0__cuda.log:1\n  CUDA error: out of memory" in done.stdout
    assert "Skipped 0.txt and 49 more: no llama-bench output" in done.stdout and "torn0.md:3 and 99 more" in done.stderr
    assert done.stdout.endswith(suggested_lines(tmp_path))
    assert "m199__cuda.log: 1 result" in sitegen("check", tmp_path, "--verbose").stdout
    assert "m199__cuda.log: 1 result" in sitegen("check", tmp_path / "m199__cuda.log").stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", REPOSITORIES)
def test_a_whole_repository_fits_two_screens_and_each_line_opens_its_finding(name, tmp_path):
    folder = copied(shared(f"repositories/{name}"), tmp_path)
    done = sitegen("check", folder)
    assert len((done.stdout + done.stderr).splitlines()) <= 60
    assert not re.search(r'^(?:# )?(".*") = \1', done.stdout, re.MULTILINE)
    for sentence, line in re.findall(r"^  (.+)\n    (start = .+)", done.stdout, re.MULTILINE)[:3]:
        write(folder, {"sitegen.toml": line})
        opening = sitegen("check", folder).stdout.partition("The first screen ")[2].partition("\n\n")[0]
        assert sentence.rpartition(": ")[2] in opening


@pytest.mark.parametrize("case", sorted(path.name for path in (FIXTURES / "cases").iterdir()))
def test_pasting_all_that_it_ends_with_loses_no_result_and_no_label(tmp_path, case):
    folder = copied(FIXTURES / "cases" / case, tmp_path)
    config = folder / "sitegen.toml"
    before, printed = exported(folder)["results"], suggested_lines(folder, is_verbose=True)
    write(folder, {"sitegen.toml": (config.read_text("utf-8") if config.exists() else "") + printed})
    tools = {result["tool"] for result in before}
    assert [result for result in exported(folder)["results"] if result["tool"] in tools] == before


def test_each_finding_has_the_line_that_puts_it_first(tmp_path):
    files = {"tiles/stock.md": run(10), "tiles/tuned.md": run(20)}
    files |= {"cache/on.md": run(30, **OTTER), "cache/off.md": run(20, **OTTER)}
    printed = sitegen("check", write(tmp_path, files)).stdout
    line = 'start = "view=compare&by=variant&a=on&b=off&experiment=cache"'
    assert f"  cache: on generates 1.5× as fast as off (30.0 against 20.0 t/s on otter 3B Q8_0).\n    {line}" in printed
    assert "on generates 1.5× as fast as off" in sitegen("summary", write(tmp_path, {"sitegen.toml": line})).stdout


def test_a_study_of_one_machine_can_open_on_that_machine(tmp_path):
    models = [{"model": f"m{size} 7B Q4_0", "size": f"{size}.00 GiB"} for size in range(1, 6)]
    files = {f"pi/{at}.md": log({"tg128": 10 + at}, **model) for at, model in enumerate(models)}
    files |= {"laptop/0.md": log({"tg128": 90}, **models[0])}
    source = '[[source]]\npattern = "{machine}/*.md"'
    printed = sitegen("check", write(tmp_path, files | {"sitegen.toml": source})).stdout
    sentence, line = "Of 5 models, m5 7B Q4_0 generates at up to 14.0 t/s (tg128).", 'start = "view=summary&machine=pi"'
    assert f"  All models on pi alone: {sentence}\n    {line}" in printed
    printed = sitegen("check", write(tmp_path, {"sitegen.toml": f"{line}\n{source}"})).stdout
    assert f"shows the best speeds:\n  {sentence}" in printed
    assert line not in printed


def test_it_prints_the_source_that_reads_a_table_and_never_reads_one_unasked(tmp_path):
    folder = copied(FIXTURES / "cases/table-by-hand", tmp_path)
    assert [result["tps"] for result in exported(folder)["results"]] == [800, 30]
    write(folder, {"sitegen.toml": suggested_lines(folder)})
    results = exported(folder)["results"]
    assert sorted(result["tps"] for result in results) == [30, 66, 71.5, 190.2, 800, 1600, 1900, 9000]
    assert {result["tps"] for result in results if result["tool"] == "llama-bench"} == {30, 800}
    assert "[[source]]" not in suggested_lines(folder)


def test_what_a_table_does_not_say_is_a_blank(tmp_path):
    table = "| Model | t/s (backend) |\n|---|---|\n| **heron** | **150.9** (SYCL) |\n"
    write(tmp_path, {"a.log": cuda_banner() + run(1), "board.md": table})
    assert "source" not in tomllib.loads(suggested_lines(tmp_path))
    *_, typed = accept(tmp_path, "board.md", "Attic", "128")
    assert [typed[key] for key in ("machine", "model", "backend", "test", "tps")] == [
        *("Attic", "heron", "SYCL", "tg128", 150.9)
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "| Model | tg128 tok/s |\n|--|--|\n| heron | 14.5 |\n"},
        {"speeds.csv": "My speeds\nmodel;n_gen;decode_tps\nheron;128;14,5\n"},
        {"speeds.csv": "My speeds,\nModel,tg128 t/s\nheron,14.5\n"},
        {"README.md": "| Model | pp512 (s) | pp512 (k t/s) | tg128 |\n|-|-|-|-|\n| heron | 0.1 | 5.1 | 14.5 |\n"},
        {"out/a.json": '{"model": "heron", "runs": [{"timings": {"predicted_n": 128, "predicted_per_second": 14.5}}]}'},
    ],
)
def test_a_repository_with_no_log_gets_a_site_from_the_printed_lines(tmp_path, files):
    done = sitegen("check", write(tmp_path, files))
    assert done.returncode == 1
    (result,) = accept(tmp_path, "The site lacks")
    assert (result["model"], result["test"], result["tps"]) == ("heron", "tg128", 14.5)
    assert sitegen("build", "--strict", cwd=tmp_path).returncode == 0


def test_both_speeds_are_found_and_among_several_columns_the_owner_chooses(tmp_path):
    table = "| Model | Prompt eval (tok/s) | Generation (tok/s) |\n|--|--|--|\n| heron | 900 | 50 |\n"
    results = accept(write(tmp_path / "both", {"a.md": table}), "The site lacks", 512, 128)
    assert [result["tps"] for result in results] == [900, 50]
    table = "## Speeds (tok/s)\n| Model | RTX 4090 | Pi 5 |\n|--|--|--|\n| heron | 150 | 3 |\n"
    assert "'RTX 4090', 'Pi 5'" in suggested_lines(write(tmp_path / "wide", {"a.md": table}))
    assert [result["tps"] for result in accept(tmp_path / "wide", "The site lacks", "Pi 5", 128)] == [3]


@pytest.mark.parametrize(
    ("column", "values"), [("fa", (0, 1)), ("Context", ("8k", "32k")), ("date", ("2026-03-01", "2026-03-02"))]
)
def test_the_printed_lines_keep_runs_of_other_settings_or_days_apart(tmp_path, column, values):
    rows = f"model,{column},tg128\nheron,{values[0]},100\nheron,{values[1]},150\n"
    results = accept(write(tmp_path, {"a.csv": rows}), "The site lacks")
    assert sorted(result["tps"] for result in results) == [100, 150]
    assert len({(str(result["settings"]), result["time"]) for result in results}) == 2


@pytest.mark.parametrize(("heading", "blanks"), [("tg128 @ d16384", ()), ("tg128 t/s at 16k context", (16384,))])
def test_a_speed_at_depth_is_not_offered_as_one_at_depth_0(tmp_path, heading, blanks):
    table = f"| Model | {heading} |\n|--|--|\n| heron | 60 |\n"
    (result,) = accept(write(tmp_path, {"a.md": table}), "The site lacks", *blanks)
    assert (result["tps"], result["depth"]) == (60, 16384)


def test_two_pasted_sources_read_the_logs_once_and_are_not_offered_again(tmp_path, monkeypatch):
    tables = {f"{size}.md": f"# RTX 3090\n| Model | tg{size} |\n|--|--|\n| heron | {size} |\n" for size in (32, 64)}
    monkeypatch.chdir(write(tmp_path, {"a.log": run(1), **tables}))
    write(tmp_path, {"sitegen.toml": suggested_lines(tmp_path)})
    assert (len(exported()["results"]), dataset().copies) == (3, 0) and "lacks" not in suggested_lines()


def test_a_table_that_restates_the_logs_is_not_suggested(tmp_path):
    table = "| Model | pp512 | tg128 |\n|--|--|--|\n| heron | 1,234 | 56.8 |\n"
    write(tmp_path, {"a.log": log({"pp512": 1234.21, "tg128": 56.78}), "README.md": table})
    assert "[[source]]" not in suggested_lines(tmp_path)


def test_a_blank_that_is_left_is_refused(tmp_path):
    done = sitegen("build", write(tmp_path, {"a.md": run(1), "sitegen.toml": 'title = "___"'}), cwd=tmp_path)
    assert done.returncode == 2 and "title: is still a blank" in done.stderr


def test_it_offers_to_merge_machines_with_the_same_hardware(tmp_path):
    results = accept(copied(FIXTURES / "cases/one-mac-two-folders", tmp_path), "same hardware")
    assert {result["machine"] for result in results} == {"mac", "tower"}


def test_only_the_owner_knows_the_baseline(tmp_path):
    folder = copied(FIXTURES / "cases/old-and-new", tmp_path)
    assert "baseline" not in tomllib.loads(suggested_lines(folder))
    accept(folder, "baseline", "old")
    assert "| 1.5× |" in sitegen("summary", folder).stdout


def test_offered_words_become_variants(tmp_path):
    write(tmp_path, {f"{word}.md": run(number + 1) for number, word in enumerate("abcefghij")})
    results = accept(tmp_path, "[rename.variant]", "one", "two", "three")
    assert [result["variant"] for result in results[:4]] == ["one", "two", "three", None]


@pytest.mark.parametrize("name", ["draft.md", "draft [2] {old}*.md"])
def test_an_exclude_leaves_out_what_could_not_be_read(tmp_path, name):
    assert dataset(write(tmp_path, {"a.md": run(1), name: UNREADABLE})).records.warnings
    assert len(accept(tmp_path, "exclude =")) == 1


def test_no_exclude_is_offered_that_would_lose_results(tmp_path):
    write(tmp_path, {"a.md": run(1), "README.md": UNREADABLE, "tiles/README.md": run(2)})
    assert "exclude =" not in suggested_lines(tmp_path)


def test_verbose_says_what_added_fields_and_names_were_taken_for(tmp_path):
    write(tmp_path, {"a.jsonl": lines(record(50, fan=1, watts=1.5), record(51, day=2, fan=2, watts=2.5))})
    printed = suggested_lines(tmp_path, is_verbose=True)
    assert "taken for a setting: 'fan'" in printed and "taken for a measurement: 'watts'" in printed


@pytest.mark.parametrize("label", ["model", "backend", "machine", "campaign", "experiment", "variant"])
def test_a_rename_that_matches_nothing_is_a_warning(tmp_path, label):
    write(tmp_path, {"a.md": run(1), "sitegen.toml": f'[rename.{label}]\ntypo = "Right"'})
    (warning,) = dataset(tmp_path).records.warnings
    assert warning.message.startswith(f"[rename.{label}] 'typo' matches nothing.")
