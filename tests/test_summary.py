import json
from xml.etree import ElementTree

import pytest

from sitegen.config import Config
from sitegen.errors import UsageError
from sitegen.summary.readme import with_summary
from sitegen.summary.request import Choice, choose_table, to_markdown
from tests.support import best_speeds, cuda_banner, dataset, log, sitegen, write

MARKERS = "<!-- sitegen:summary -->\n<!-- /sitegen:summary -->\n"


@pytest.fixture
def logs(tmp_path):
    runs = {"stock": {"pp512": 100, "pp512 @ d4096": 20}, "patched": {"pp512": 110, "pp512 @ d4096": 60}}
    return write(tmp_path, {f"{name}.log": log(rows, model="a<b> 7B Q4_0") for name, rows in runs.items()})


def test_json_gives_each_best_with_its_place_and_its_ratio(logs):
    (best,) = json.loads(sitegen("summary", logs, "--format", "json", "--depth", 4096).stdout)
    wanted = {"tps": 60, "variant": "patched", "file": "patched.log", "line": 4, "ratio": 3, "differs": []}
    assert {key: best[key] for key in wanted} == wanted


def test_the_chart_is_one_file_in_which_names_stay_text(logs):
    texts = list(ElementTree.fromstring(sitegen("summary", logs, "--format", "svg").stdout).itertext())
    assert {"a<b> 7B Q4_0", "110"} <= set(texts)


def test_a_readme_is_kept_current_and_is_not_read_as_a_log(logs):
    readme = write(logs, {"README.md": f"Before\n{MARKERS}After\n"}) / "README.md"
    assert sitegen("summary", logs, "--into", readme, "--check").returncode == 1
    assert "110" not in readme.read_text("utf-8")
    sitegen("summary", logs, "--into", readme)
    text = readme.read_text("utf-8")
    assert (text[:7], text[-6:], "| 1.1× |" in text) == ("Before\n", "After\n", True)
    done = sitegen("summary", logs, "--into", readme, "--check")
    assert (done.returncode, "warning" in done.stderr) == (0, False)


@pytest.mark.parametrize(("text", "message"), [("Nothing\n", "is missing"), (MARKERS * 2, "README.md:3: ")])
def test_missing_or_doubled_markers_change_nothing(logs, text, message):
    readme = write(logs, {"README.md": text}) / "README.md"
    done = sitegen("summary", logs, "--into", readme)
    assert (done.returncode, message in done.stderr, readme.read_text("utf-8")) == (2, True, text)


@pytest.mark.parametrize(
    "quoted",
    [
        "Put `<!-- sitegen:summary -->` first, then my prose, then ``<!-- /sitegen:summary -->``.\n",
        f"```markdown\n{MARKERS}```\n",
        f"~~~\n{MARKERS}~~~\n",
        "Like this:\n\n    <!-- sitegen:summary -->\n    prose\n    <!-- /sitegen:summary -->\n",
    ],
)
def test_markers_that_are_quoted_as_code_are_none(tmp_path, quoted):
    readme = write(tmp_path, {"README.md": quoted}) / "README.md"
    with pytest.raises(UsageError, match="is missing"):
        with_summary(readme, "Table\n")
    write(tmp_path, {"README.md": f"{quoted}A lone ` sign\n{MARKERS}{quoted}"})
    filled = MARKERS.replace("\n", "\n\nTable\n\n", 1)
    assert with_summary(readme, "Table\n")[1].decode() == f"{quoted}A lone ` sign\n{filled}{quoted}"


def test_it_covers_every_experiment_until_one_is_picked(tmp_path):
    files = {"tiles/stock.md": 10, "tiles/tuned.md": 20, "cache/cold.md": 30, "cache/warm.md": 40}
    found = dataset(write(tmp_path, {name: log({"tg128": tps}) for name, tps in files.items()}))
    assert [(best["tps"], best["ratio"]) for best in best_speeds(found)] == [(40, None)]
    assert [(best["tps"], best["ratio"]) for best in best_speeds(found, experiment="tiles")] == [(20, 2)]
    with pytest.raises(UsageError, match="Choose from: cache, tiles"):
        best_speeds(found, experiment="threads")


@pytest.mark.parametrize(("names", "baseline"), [(["baseline", "stock"], "stock"), (["main", "master"], None)])
def test_a_baseline_is_chosen_only_when_one_name_has_the_best_claim(tmp_path, names, baseline):
    write(tmp_path, {f"{name}.md": log({"tg128": 10 + number}) for number, name in enumerate(names)})
    assert choose_table(dataset(tmp_path), Choice(), Config()).baseline == baseline


def test_a_ratio_says_when_more_than_the_variant_differs(tmp_path):
    files = {"stock.md": log({"tg128": 10}), "tuned.md": log({"tg128": 11}) + log({"tg128": 20}, fa=1)}
    text = to_markdown(choose_table(dataset(write(tmp_path, files)), Choice(), Config()))
    assert "tuned generates 1.1× as fast as stock (11.0 against 10.0 t/s on llama 7B Q4_0)." in text
    assert "| 20.0 | CUDA (tuned), flash attention on | 2.0× (other flash attention) |" in text


def test_a_setting_that_one_table_leaves_at_an_unknown_default_makes_no_pair(tmp_path):
    files = {"stock.md": log(build=None), "tuned.md": log({"tg128": 80}, fa=1, build=None)}
    write(tmp_path, {**files, "sitegen.toml": '[[source]]\npattern = "{variant}.md"'})
    assert choose_table(dataset(tmp_path), Choice(), Config()).sentences == []


def test_a_ratio_inside_the_range_of_repeats_is_level(tmp_path):
    files = {"stock.md": log({"tg128": 320}), "tuned.md": log({"tg128": 302}) + log({"tg128": 675})}
    text = sitegen("summary", write(tmp_path, files)).stdout
    assert ("| level (the runs vary) |" in text, "×" in text) == (True, False)


@pytest.mark.parametrize(("options", "ratio"), [((), "1.1×"), (("--depth", 4096), "3.0×")])
def test_markdown_has_one_ratio_in_a_cell_and_it_is_of_the_depth_asked_for(logs, options, ratio):
    text = sitegen("summary", logs, *options).stdout
    assert (text.count("× |"), f"| {ratio} |" in text) == (1, True)


def test_where_the_baseline_is_fastest_the_sentence_gives_the_ratio(tmp_path):
    write(tmp_path, {"stock.md": log({"pp512": 100, "tg128": 10}), "tuned.md": log({"tg128": 8})})
    text = sitegen("summary", tmp_path).stdout
    assert "stock generates 1.25× as fast as tuned" in text
    assert "| 100 | CUDA (stock) | – | 10.0 | CUDA (stock) | – |" in text


def test_hardware_that_is_not_recorded_is_listed_last_however_fast_it_is(tmp_path):
    banners = {"a.md": "", "b.md": cuda_banner("NVIDIA L4"), "c.md": cuda_banner()}
    write(tmp_path, {name: banner + log({"tg128": 90 - at}) for at, (name, banner) in enumerate(banners.items())})
    assert [best["file"] for best in best_speeds(dataset(tmp_path), by="machine")] == ["b.md", "c.md", "a.md"]


def test_a_name_without_a_quant_chooses_all_its_quants(tmp_path):
    names = ("heron-Q4_0", "heron-Q8_0", "heron-large-Q4_0")
    found = dataset(write(tmp_path, {f"{name}__cpu.log": log() for name in names}))
    assert {entry["model"] for entry in best_speeds(found, model="heron")} == set(names[:2])


def test_a_model_that_lacks_the_lowest_concurrency_has_its_own_lowest(tmp_path):
    def batched(*counts):
        rows = (f"| 512 | 128 | {count} | {640 * count} | {5000 * count}.00 | {100 * count}.00 |\n" for count in counts)
        return "| PP | TG | B | N_KV | S_PP t/s | S_TG t/s |\n|---|---|---|---|---|---|\n" + "".join(rows)

    text = sitegen(
        "summary", write(tmp_path, {"heron__cuda.log": batched(1, 4), "ibis__cuda.log": batched(4, 8)})
    ).stdout
    assert "| heron | 5,000 | cuda | 100 | cuda |" in text
    assert "| ibis | 20,000 (pp512, total of 4 at once) | cuda | 400 (tg128 at depth 512, total of 4 at once) |" in text
