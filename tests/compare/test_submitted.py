"""The check of a pull request that adds results, and speeds that are not possible."""

import json

import pytest

from tests.support import FIXTURES, best_speeds, cuda_banner, dataset, exported, log, sitegen, write

CONFIG = 'repository = "https://github.com/OWNER/REPO"\nsubmissions = "results"\nmemory_bandwidth_gbs = 1000\n'
KEPT = {"sitegen.toml": CONFIG, "results/3090.md": cuda_banner() + log({"tg128": 150})}
CPUS = {8: "Ryzen 5 5600X", 9: "AMD Ryzen 5 5600X"}
RTX_4090 = cuda_banner("NVIDIA GeForce RTX 4090")


def check(tmp_path, files):
    return sitegen("compare", write(tmp_path / "old", KEPT), write(tmp_path / "new", KEPT | files))


def test_first_place_and_what_looks_private_are_said_plainly(tmp_path):
    done = check(tmp_path, {"results/a.md": "cd /home/zelda/llama.cpp\n" + RTX_4090 + log({"tg128": 190})})
    assert done.returncode == 0 and "%" not in done.stdout
    assert "**It would take first place** for llama 7B Q4_0, tg128: 190 t/s, against 150 on RTX 3090." in done.stdout
    assert "Line 1 looks private" in done.stdout and "zelda" not in done.stdout


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("a.md", "It was really fast.", "gives no new result"),
        ("a.py", "print(1)", "gives no new result"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "gives no new result"),
        ("0-copy.md", KEPT["results/3090.md"], "gives no new result"),
        ("a.md", RTX_4090 + log({"tg128": 1900}), "has a speed that is not possible"),
    ],
)
def test_it_fails_for_a_file_that_gives_nothing_or_an_impossible_speed(tmp_path, name, text, fault):
    done = check(tmp_path, {f"results/{name}": text})
    assert done.returncode == 1 and f"results/{name} {fault}." in done.stderr
    assert f"### results/{name}" in done.stdout and "first place" not in done.stdout


def test_a_submission_that_names_no_hardware_borrows_none(tmp_path):
    done = check(tmp_path, {"results/mine.md": log({"tg128": 160})})
    assert "names no hardware" in done.stdout and "not ranked" in done.stdout and "first place" not in done.stdout


def test_submitted_text_stays_text_and_a_changed_file_is_pointed_out(tmp_path):
    changed = {"results/3090.md": cuda_banner() + log({"tg128": 140})}
    done = check(tmp_path, {"results/<b>[x](y).md": RTX_4090 + log(model="<img src=x> @keeper"), **changed})
    assert "<" not in done.stdout and "[x](y)" not in done.stdout and "@keeper" not in done.stdout
    assert "This changes a file that was there before" in done.stdout


def test_without_submissions_what_was_added_is_not_buried_under_unchanged_rows(tmp_path):
    old = {f"{model}__cuda.log": log({"tg128": len(model)}) for model in ("a", "bb", "ccc")}
    done = sitegen("compare", write(tmp_path / "old", old), write(tmp_path / "new", old | {"d__cuda.log": log()}))
    assert "+0.0%" not in done.stdout and "### Added (2)" in done.stdout


@pytest.mark.parametrize(
    ("config", "mistake"),
    [
        ('submissions = "results"', "submissions needs repository"),
        ('repository = "example.org/x"', "must be the address of a repository on GitHub"),
        (CONFIG.replace('"results"', '"../up"'), "must be a folder below"),
        (CONFIG + '[[source]]\npath = "logs"', "no source reads submissions"),
    ],
)
def test_a_configuration_that_cannot_work_says_why(tmp_path, config, mistake):
    done = sitegen("check", write(tmp_path, {"sitegen.toml": config, "logs/a.md": log()}), "--strict")
    assert done.returncode != 0 and mistake in done.stderr


def test_a_slipped_decimal_is_a_warning_and_no_best_speed_and_stays_so_in_an_export(tmp_path):
    case = FIXTURES / "cases/slipped-decimal"
    done = sitegen("check", case, "--strict")
    assert done.returncode == 1 and "3060.md:6: this speed is not possible: it needs 2,695 GB/s" in done.stderr
    stored = write(tmp_path, {"results.json": json.dumps(exported(case))}) / "results.json"
    for source in (case, stored):
        assert sorted(best["tps"] for best in best_speeds(dataset(source))) == [150, 1900, 4800]


@pytest.mark.parametrize(
    "text",
    [
        log({"tg128": 280}),
        log({"pp512": 9000}),
        log({"tg128": 900}, model="qwen3moe 30B.A3B Q4_0", params="30.53 B"),
        cuda_banner().replace("found 1", "found 2")
        + cuda_banner().splitlines()[1].replace(" 0:", " 1:")
        + "\n"
        + log({"tg128": 500}),
    ],
)
def test_what_a_memory_could_give_is_never_doubted(tmp_path, text):
    assert (
        dataset(write(tmp_path, {"a.md": text, "sitegen.toml": "memory_bandwidth_gbs = 1000"})).records.warnings == ()
    )


def test_submissions_of_one_card_are_no_variants_and_no_campaigns(tmp_path):
    files = {
        "results/alice.md": cuda_banner() + log({"tg128": 120}, build=8000),
        "results/bob.md": cuda_banner() + log(),
    }
    found = dataset(write(tmp_path, KEPT | files))
    assert {(result.backend.variant, result.origin.campaign) for result in found.records.results} == {(None, None)}
    assert "newest run" not in str(best_speeds(found))


def test_a_submission_takes_the_names_that_the_site_has(tmp_path):
    files = {"sitegen.toml": CONFIG, "heron-Q4_0__cuda.log": cuda_banner() + log({"tg128": 150})}
    files |= {"results/a.md": cuda_banner() + log({"tg128": 140})}
    files |= {
        f"results/{tps}.md": f"Hardware: {cpu}\n" + log({"tg128": tps}, backend="CPU") for tps, cpu in CPUS.items()
    }
    results = exported(write(tmp_path, files))["results"]
    assert {(result["model"], result["backend"], result["machine"]) for result in results} == {
        ("heron-Q4_0", "cuda", "NVIDIA GeForce RTX 3090"),
        ("heron-Q4_0", "CPU", "Ryzen 5 5600X"),
    }


def test_a_repeated_result_takes_no_first_place_and_a_surprising_one_is_pointed_out(tmp_path):
    wren = log({"tg128": 9}, model="wren 1B Q4_0", size="1.00 GiB", params="1.00 B")
    done = check(tmp_path / "copy", {"results/0.md": KEPT["results/3090.md"] + wren})
    assert "first place" not in done.stdout and "It repeats 1 result of another file" in done.stdout
    done = check(tmp_path / "fast", {"results/a.md": cuda_banner() + log({"tg128": 310})})
    assert "**Its tg128 is 2.07× the best of the same hardware.**" in done.stdout


def test_a_range_of_submissions_does_not_seem_to_hold_the_owners_faster_speed(tmp_path):
    readers = {f"results/{tps}.md": cuda_banner() + log({"tg128": tps}) for tps in (14, 60)}
    write(tmp_path, {"sitegen.toml": CONFIG, "own.log": cuda_banner() + log({"tg128": 150}), **readers})
    sitegen("build", cwd=tmp_path)
    assert "2 slower submissions, 14.0 to 60.0" in (tmp_path / "site/models/llama-7b.html").read_text("utf-8")
