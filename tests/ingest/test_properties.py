"""Records are printed in each format and era, damaged as people damage them, and read back."""

import json
import re
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ingest.reading import ERAS, FORMATS, Record, printed, published, rates, read
from tests.ingest.test_tools import SWEEP, speeds, text_of
from tests.support import cuda_banner

quick = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def wrap(width):
    return each_line(lambda line: "\n".join(re.findall(f".{{1,{width}}}", line)))


def in_a_notebook(text):
    output = {"output_type": "stream", "text": text.splitlines(keepends=True)}
    return json.dumps({"cells": [{"cell_type": "code", "outputs": [output], "source": ["!./bench"]}]}, indent=1)


def with_dittos(mark):
    def change(text):
        lines = [line.split("|") for line in text.split("\n")]
        for above, cells in reversed(list(pairwise(lines[2:]))):
            if cells[1:2] == above[1:2]:
                cells[1:-2] = [mark if a == b else a for a, b in zip(cells[1:-2], above[1:-2], strict=True)]
        return "\n".join(map("|".join, lines))

    return change


ANY_FORMAT = {
    "notebook": in_a_notebook,
    "none": lambda text: text,
    "banner": lambda text: cuda_banner() + text,
    "fenced": lambda text: f"# Results\n\nOn my desk, at night:\n\n```\n{text}```\n\nThanks, all, and, bye!\n",
    "quoted": each_line(lambda line: f"> > {line}"),
    "indented": each_line(lambda line: f"    {line}"),
    "stamped": each_line(lambda line: f"2025-01-02T03:04:05.1234567Z {line}"),
    "coloured": each_line(lambda line: f"\x1b[32m{line}\x1b[0m"),
    "padded": each_line(lambda line: f"{line}  "),
    "double-spaced": each_line(lambda line: f"{line}\n"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "no last line end": lambda text: text.rstrip("\n"),
}
BY_FORMAT = {
    "md": {
        **{sign: lambda text, sign=sign: text.replace("±", sign) for sign in ("┬▒", "Â±", "?", "\ufffd", "+/-", "卤")},
        "tabs": each_line(lambda line: line.strip("|").replace("|", "\t")),
        "no pipes": each_line(lambda line: line.replace("|", " ")),
        "no outer pipes": each_line(lambda line: line.strip("|")),
        **{f"ditto {mark}": with_dittos(mark) for mark in ('"', " ", "〃")},
        "no header": lambda text: text.split("\n", 2)[2],
        "capitals": lambda text: text.replace("model", "Model").replace("test", "Test").replace("t/s", "T/S"),
        "prefixed": each_line(lambda line: f"run.log:{line}" if "|" in line else line),
        "progress": each_line(lambda line: f"{line}\nllama-bench: benchmark 1/2: starting"),
        "glued": each_line(lambda line: f"ggml_x: note{line}" if "±" in line else line),
        "one line": lambda text: text.replace("|\n|", "| |"),
        "spreadsheet": each_line(lambda line: ";".join(cell.strip() for cell in line.strip("|").split("|"))),
        "decimal commas": lambda text: re.sub(r"(\d)\.(\d)", r"\1,\2", text),
        **{f"wrapped at {width}": wrap(width) for width in (61, 72, 80)},
    },
    "csv": {
        "unquoted": lambda text: text.replace('"', ""),
        "tabs": lambda text: text.replace('"', "").replace(",", "\t"),
        "spreadsheet": lambda text: "Results;;;\n" + re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";")),
        "capitals": lambda text: text.split("\n", 1)[0].upper() + "\n" + text.split("\n", 1)[1],
        "added column": each_line(lambda line: f"host,{line}"),
    },
    "json": {
        "nested": lambda text: f'{{"host": {{"cpu_info": "x"}}, "runs": {text}}}',
        "compact": lambda text: re.sub(r"\n *", "", text),
        "glued": lambda text: text.replace("},", "}llama-bench: benchmark 2/2: starting\n,"),
    },
    "jsonl": {"one line": lambda text: text.replace("\n", "")},
    "sql": {"no table": lambda text: text[text.index("INSERT") :]},
}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")


@st.composite
def runs(draw):
    era = draw(st.sampled_from(ERAS))
    tests = [(512, 0), (0, 128), (8192, 0), *([(512, 128)] if era > 2023 else [])]
    record = st.builds(
        lambda test, depth, tps, stddev, model: Record(*test, depth, tps / 100, stddev / 100, model),
        st.sampled_from(tests),
        st.sampled_from([0, 4096, 131072] if era == 2026 else [0]),
        st.integers(1, 9_999_999),
        st.integers(0, 99_999),
        st.sampled_from(["llama 7B Q4_0", "qwen3moe 30B.A3B Q4_K - Medium", "llama4 17Bx16E (Scout) IQ2_M - 2.7 bpw"]),
    )
    return era, [r._replace(second=n) for n, r in enumerate(draw(st.lists(record, min_size=1, max_size=4)))]


def expected(records):
    return [(record.label, record.tps, record.stddev) for record in records]


@settings(quick, max_examples=600)
@given(runs(), st.sampled_from((*FORMATS, "md", "md")), st.sampled_from(ENCODINGS), st.booleans(), st.data())
def test_damaged_output_reads_as_the_clean_output(run, form, encoding, is_crlf, data):
    era, records = run
    damages = ANY_FORMAT | BY_FORMAT[form]
    text = damages[data.draw(st.sampled_from(list(damages)))](printed(form, records, era))
    if encoding == "utf-16-be":
        text = "\ufeff" + text
    found = read((text.replace("\n", "\r\n") if is_crlf else text).encode(encoding))
    assert rates(found) == expected(records)
    assert not found.failures
    assert not found.warnings


@quick
@given(runs(), st.sampled_from(["t/s {}", "{} tok/s", "t/s ({})"]), st.integers(2, 4), st.booleans())
def test_a_table_split_into_columns_reads_as_its_tables(run, heading, count, has_ratio):
    era, records = run
    sides = {f"v{n}": [r._replace(tps=round(r.tps + n, 2)) for r in records] for n in range(count)}
    tables = [printed("md", side, era).split("\n")[: 2 + len(side)] for side in sides.values()]
    ends = [[*map(heading.format, sides), "speedup"], ["---"] * (count + 1)]
    ends += [[*(line.split("|")[-2] for line in lines), "1.05"] for lines in list(zip(*tables, strict=True))[2:]]
    pairs = zip(tables[0], ends, strict=True)
    found = read(
        "".join(f"{line.rsplit('|', 2)[0]}| {' | '.join(end[: count + has_ratio])} |\n" for line, end in pairs)
    )
    for variant, side in sides.items():
        assert rates(found._replace(results=[r for r in found.results if r.backend.variant == variant])) == expected(
            side
        )
    assert (len(found.results), found.warnings) == (count * len(records), [])


@quick
@given(runs(), st.sampled_from(FORMATS), st.data())
def test_a_cut_never_changes_a_number(run, form, data):
    era, records = run
    text = printed(form, records, era)
    found = rates(read(text[: data.draw(st.integers(0, len(text)))]))
    assert found == expected(records)[: len(found)]


@quick
@given(runs(), st.lists(st.sampled_from(FORMATS), min_size=2, max_size=2, unique=True))
def test_a_run_in_two_formats_counts_once(run, forms):
    era, records = run
    found = read(printed(forms[0], records, era), "a.out", ("a.err", printed(forms[1], records, era)))
    assert sorted(rates(found)) == sorted(expected(records))


@quick
@given(st.lists(st.tuples(runs(), st.sampled_from(FORMATS)), min_size=2, max_size=4))
def test_appended_runs_all_count(parts):
    text, wanted = "", []
    for index, ((era, records), form) in enumerate(parts):
        records = [record._replace(tps=index * 100_000 + record.tps) for record in records]
        text += printed(form, records, era)
        wanted += [(label, round(tps, 2), stddev) for label, tps, stddev in expected(records)]
    found = read(text)
    assert rates(found) == wanted
    assert not found.failures


@quick
@given(st.sampled_from(FORMATS), st.lists(st.tuples(st.integers(0, 2000), st.binary(max_size=30)), max_size=5))
def test_arbitrary_bytes_in_a_log_never_crash(form, insertions):
    data = printed(form).encode()
    for position, junk in insertions:
        data = data[:position] + junk + data[position:]
    found = read(data)
    assert found.results or found.failures or found.skipped
    assert "\0" not in published(found)


@quick
@given(st.binary(max_size=300))
def test_arbitrary_bytes_are_skipped_with_a_reason(data):
    found = read(data)
    assert not found.results
    assert found.skipped or found.failures


TOOL_OUTPUTS = [
    *("batched/Q8_0.log", "batched/Q8_0-jsonl.log", "batched/older-build.log"),
    *("benchy/Q8_0-concurrency-prefix-caching.md.log", "benchy/Q8_0.csv.log", "benchy/Q8_0-prefix-caching.json.log"),
]
tool_texts = st.sampled_from([SWEEP, *map(text_of, TOOL_OUTPUTS)])


@quick
@given(tool_texts, st.sampled_from(sorted(ANY_FORMAT)))
def test_other_tools_give_the_same_speeds_however_they_were_saved(text, damage):
    assert speeds(read(ANY_FORMAT[damage](text))) == speeds(read(text)) != []


@quick
@given(tool_texts, st.integers(1, 900))
def test_a_cut_log_of_another_tool_gives_no_other_speed(text, lost):
    whole = {tps for *_, tps in speeds(read(text))}
    assert {tps for *_, tps in speeds(read(text[:-lost]))} <= whole
