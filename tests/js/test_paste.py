"""The page's reader of pasted output, against the Python one."""

import json

import pytest

from sitegen.identity.settings import SETTING_RULES, meant_settings
from sitegen.ingest.formats.row import SETTING_NAMES
from sitegen.ingest.parse import parse_text
from sitegen.ingest.text.decode import decode
from tests.js.test_scripts import node, pytestmark  # noqa: F401
from tests.support import CAPTURES, DEMO, FIXTURES, ROOT, cuda_banner, dataset, lines, log, record, shared, write

SCRIPT = f"""
    import {{ readPasted }} from {json.dumps((ROOT / "assets/js/core/paste.js").as_uri())};
    import {{ meantSettings }} from {json.dumps((ROOT / "assets/js/core/matching.js").as_uri())};
    import {{ readFileSync }} from "node:fs";
    const [texts, headings, rules] = JSON.parse(readFileSync(0, "utf8"));
    const found = texts.map((text) => readPasted(text, headings));
    for (const {{ results }} of found) for (const result of results) result.meant = meantSettings(rules, result);
    console.log(JSON.stringify(found, (key, value) => (key === "settings" ? undefined : value)));
"""
NVIDIA_SMI = """\
+-----------------------------------------------------------------------------+
| NVIDIA-SMI 550.54       Driver Version: 550.54       CUDA Version: 12.4     |
| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |
|   0  NVIDIA GeForce RTX 3090 Off | 00000000:01:00.0  On |                  N/A |
"""
SYCL_DEVICES = """\
|  |                   |                                       |       |Max    |        |Max  |Global |
|ID|        Device Type|                                   Name|Version|units  |group   |group|size   |
|--|-------------------|---------------------------------------|-------|-------|--------|-----|-------|
| 0| [level_zero:gpu:0]|                Intel Arc A770 Graphics|  12.55|    512|    1024|   32| 16225M|
"""
PRETTY = json.dumps([record(1000, test=(512, 0)), record(50)], indent=2)


def read_pasted(texts):
    stdin = json.dumps([texts, SETTING_NAMES, SETTING_RULES])
    return json.loads(node("--input-type=module", "-e", SCRIPT, stdin=stdin))


def logs_in(*folders):
    paths = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    return {path: decode(path.read_bytes()) for path in paths if path.suffix != ".sql" and ".sql." not in path.name}


def speeds_of_both(logs):
    """Yield each log with the speeds that the page reads, and those that Python reads."""
    for (path, text), pasted in zip(logs.items(), read_pasted(list(logs.values())), strict=True):
        rows = [row for run in parse_text(text).runs if run.tool == "llama-bench" for row in run.rows]
        ours = [(row.facts.test.name, row.facts.test.depth, row.tps, row.stddev) for row in rows]
        theirs = [(r["test"]["name"], r["test"]["depth"], r["tps"], r["sd"]) for r in pasted["results"]]
        yield path, theirs, ours


def untouched_logs():
    return logs_in(DEMO, CAPTURES, FIXTURES / "logs" / "captures")


def public_logs():
    repositories = ("strix-halo-testing", "strix-halo-llamacpp", "bc250-lab", "pi-quants", "cloud-servers")
    others = ("two-7900xtx", "dgx-spark-depths", "upstream-benches")
    folders = [f"repositories/{name}" for name in (*repositories, *others)]
    logs = logs_in(*map(shared, ["captures", "h100/logs", "r9700/logs", *folders]))
    digests = ("campaign.log", "hot.log")  # rows that a script copied without their headers
    return {path: text for path, text in logs.items() if path.name not in digests}


@pytest.mark.parametrize("find_logs", [untouched_logs, public_logs])
def test_untouched_logs_give_the_same_speeds(find_logs):
    found = list(speeds_of_both(find_logs()))
    assert [path for path, theirs, ours in found if theirs != ours] == []
    assert sum(len(ours) for _, _, ours in found) > 100


def test_a_damaged_log_gives_no_speed_that_python_does_not():
    for path, theirs, ours in speeds_of_both(logs_in(FIXTURES)):
        assert set(theirs) <= set(ours), path


@pytest.mark.parametrize(
    "text",
    [
        NVIDIA_SMI + log(),
        "ggml.c:12:5: warning: unused variable\n   12 |     int x;\n      |         ^\n" + log(),
        "The CPU governor is set to powersave" + log(),
        SYCL_DEVICES + log(),
        log(ot="blk\\.(1|2|3)\\.ffn=CPU"),
        "I get pp512 of 990 ± 3 on the other card.\n" + log(),
        PRETTY.replace('    "n_gen"', "llama-bench: benchmark 1/2: prompt run 1/5\n" + '    "n_gen"'),
        PRETTY.replace("  },", "  }llama_model_loader: - kv 9: template str = {% if x %}{{ y }}\n,"),
    ],
)
def test_what_is_no_result_is_skipped(text):
    (pasted,) = read_pasted([text])
    assert ([result["tps"] for result in pasted["results"]], pasted["refused"]) == ([1000, 50], [])


@pytest.mark.parametrize(
    ("text", "line", "read"),
    [
        (log().replace("50.00", "50,00"), 4, [1000]),
        (log()[: log().index("50.00") + 1], 4, [1000]),
        (log({"tg128": 50}).split("\n", 2)[2], 1, []),
        (lines(record()) + lines(record(75)).partition("5, ")[0], 2, [50]),
    ],
)
def test_a_result_that_cannot_be_read_is_quoted_and_the_others_stand(text, line, read):
    (pasted,) = read_pasted([text])
    assert [(refused["line"], refused["text"]) for refused in pasted["refused"]] == [(line, text.split("\n")[line - 1])]
    assert [result["tps"] for result in pasted["results"]] == read


@pytest.mark.parametrize(
    "text",
    [
        log(ngl=99, mmap=0, build=7000),
        log(ngl=-1, lm="none", build=10400),
        log(ngl=999, rpk=0, build=11500),
        log(ngl=20, build=11500),
        log(ngl=20, build=None),
        cuda_banner() + log(ngl=99, fa=1, n_ubatch=2048, build=7800),
    ],
)
def test_settings_mean_what_they_mean_in_python(tmp_path, text):
    (pasted,) = read_pasted([text])
    ours = meant_settings(dataset(write(tmp_path, {"m.log": text})).records.results[0].setup)
    assert {key: pasted["results"][0]["meant"].get(key) for key in ours} == ours


def test_a_table_that_was_copied_with_tabs_is_read():
    (path,) = (FIXTURES / "logs" / "reports").glob("03-*")
    (pasted,) = read_pasted([path.read_text("utf-8")])
    assert ([result["tps"] for result in pasted["results"]], pasted["refused"]) == ([412.58, 21.74, 377.1], [])


def test_a_table_with_no_model_column_is_told_so():
    (path,) = (FIXTURES / "logs" / "reports").glob("35-*")
    (pasted,) = read_pasted([path.read_text("utf-8")])
    assert ["no model column" in refused["cause"] for refused in pasted["refused"]] == [True, True]


def test_csv_needs_only_the_columns_that_python_needs():
    (pasted,) = read_pasted(["avg_ts,model_type,n_gen,n_threads\n50.5,llama 7B Q4_0,128,8\n"])
    assert [(result["test"]["name"], result["tps"], result["sd"]) for result in pasted["results"]] == [
        ("tg128", 50.5, None)
    ]
