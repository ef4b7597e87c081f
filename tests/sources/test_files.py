"""Finding files, limits, and what `sitegen check` says."""

import gzip

import pytest

from sitegen.sources.files import MAX_FILE_BYTES
from tests.ingest.reading import LATER_PAIR, LATER_RATES, PAIR, PAIR_RATES, printed, rates, read
from tests.support import dataset, log, sitegen, sitegen_process, write


def reasons(records):
    return {skipped.file: skipped.reason for skipped in records.skipped}


def test_a_scan_passes_over_binaries_and_hidden_folders(tmp_path):
    files = {"a.bin": log(), "m.gguf": b"GGUF" + log().encode(), ".git/b.log": log(), "c.gz": gzip.compress(b"x")}
    records = dataset(write(tmp_path, files)).records
    assert {result.origin.file for result in records.results} == {"a.bin"}
    assert list(reasons(records)) == ["c.gz"]


def test_links_are_not_followed_and_say_so_when_their_target_is_not_read(tmp_path):
    write(tmp_path, {"outside.log": log(), "logs/a.log": log(), "logs/.store/b": log()})
    for name, target in {"out": "../outside.log", "same": "a.log", "stored": ".store/b", "loop": "."}.items():
        (tmp_path / "logs" / name).symlink_to(target)
    records = dataset(tmp_path / "logs").records
    assert len(records.results) == 2
    assert list(reasons(records)) == ["out", "stored"]


def test_a_file_past_the_limit_does_not_stop_the_others(tmp_path):
    write(tmp_path, {"a.log": log(), "big.log": "text\n" * 2000 + log(), "corpus.txt": "text\n" * 2000})
    for name in ("big.log", "corpus.txt"):
        with (tmp_path / name).open("r+b") as stream:
            stream.truncate(MAX_FILE_BYTES + 1)
    records = dataset(tmp_path).records
    assert len(records.results) == 2
    assert "64 MiB" in reasons(records)["big.log"]
    assert [warning.file for warning in records.warnings] == ["big.log"]


def test_deep_nesting_is_refused():
    assert "nested more than 100" in read('{"a":' * 5000 + printed("jsonl")).warnings[0].message


def test_a_long_line_that_may_hold_results_is_reported():
    assert "longer than" in read("x" * 9000 + " 1.00 ± 0.10").warnings[0].message


@pytest.mark.parametrize("junk", ["a", "(", "| ", "1.", "a@", "pp1 ", "'", "\\", "./", " ", "\x1b["])
def test_long_junk_lines_hide_no_result(junk):
    assert rates(read(f"{junk * 200_000}\n{junk * 2000}\n{log()}")) == PAIR_RATES


def test_a_flood_of_unreadable_lines_is_summed_up():
    found = read("| pp512 | 1 |\n" * 1000)
    assert len(found.skipped) == 201
    assert "800 more lines" in found.skipped[-1].reason


@pytest.mark.parametrize("form", ["md", "csv"])
@pytest.mark.parametrize(
    "encodings",
    [("utf-8", "utf-16"), ("utf-16", "utf-16"), ("cp1252", "cp1252"), ("utf-16", "utf-8"), ("utf-16", "cp1252")],
)
def test_runs_appended_by_different_shells(form, encodings):
    found = read(
        b"".join(printed(form, pair).encode(codec) for pair, codec in zip((PAIR, LATER_PAIR), encodings, strict=True))
    )
    assert rates(found) == PAIR_RATES + LATER_RATES
    assert {result.setup.build.commit for result in found.results} == {"abc7000"}


@pytest.mark.parametrize("form", ["md", "csv", "jsonl"])
@pytest.mark.parametrize("padding", ["", "\n"])
def test_utf_8_between_two_stretches_of_utf_16(form, padding):
    texts = printed(form), printed(form, LATER_PAIR) + padding, log({"tg8": 7})
    found = read(texts[0].encode("utf-16") + texts[1].encode() + texts[2].encode("utf-16-le"))
    assert rates(found) == rates(read("".join(texts)))
    assert len(found.results) == 5


@pytest.mark.parametrize("form", ["md", "csv", "jsonl"])
def test_utf_8_appended_to_big_endian_utf_16_is_reported(form):
    found = read(f"\ufeff{printed(form)}".encode("utf-16-be") + printed(form).encode())
    assert rates(found) == PAIR_RATES
    assert "mixed encodings" in found.warnings[0].message


def test_prose_in_other_scripts_is_not_garbled():
    assert not read(
        f"{'═' * 60}\n这是在我的台式机上运行的基准测试结果，速度比笔记本电脑快很多。\n{log()}".encode("utf-16")
    ).warnings


def test_check_says_what_each_file_held(tmp_path):
    files = {"good.log": log(), "dead.log": log({}, build=None) + "Killed\n", "notes.txt": "Hello", "e\x1b[2J": ""}
    done = sitegen("check", write(tmp_path, files), "--verbose")
    assert done.returncode == 0
    assert "good.log: 2 results, llama 7B Q4_0 on CUDA" in done.stdout
    assert "dead.log: no results\n  line 3: failed (crash): Killed" in done.stdout
    assert "notes.txt: no results\n  skipped: no llama-bench output in it." in done.stdout
    assert "\n2 results (1 model, 1 backend), 1 failed run (1 crash), 2 skipped.\n" in done.stdout
    assert "\x1b" not in done.stdout


def test_strict_makes_a_lost_row_on_standard_input_fatal():
    text = log().replace("50.00", "fifty")
    assert sitegen("check", "-", stdin=text).returncode == 0
    done = sitegen("check", "-", "--strict", stdin=text)
    assert done.returncode == 1
    assert "stdin:4" in done.stderr


def test_check_works_in_an_ascii_locale(tmp_path):
    write(tmp_path, {"a.log": log(model="héron 7B Q4_0")})
    done = sitegen_process("check", tmp_path, env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert "2 results" in done.stdout
