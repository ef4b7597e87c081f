"""Tools and concurrencies never meet, over seeded repositories that mix them with llama-bench."""

import json
from collections import defaultdict
from random import Random

import pytest

from sitegen.dataset.parts import split_parts
from sitegen.dataset.sheets import counted_sheets
from sitegen.summary.bests import best_speeds as best_of
from tests.dataset.test_guarantees import CARDS, FOLDERS, STEMS, export, invent, read
from tests.support import FIXTURES, best_speeds, dataset, exported, sitegen, write

seeded = pytest.mark.parametrize("seed", range(20))


def batched(model, speeds):
    rows = "".join(f"| 512 | 128 | {users} | 640 | {tps:.2f} |\n" for users, tps in speeds.items())
    return f"$ llama-batched-bench -m {model}.gguf\n| PP | TG | B | N_KV | S_TG t/s |\n{rows}"


def sweep(model, speeds):
    return (
        f"$ llama-sweep-bench -m {model}.gguf\n| PP | TG | N_KV | S_TG t/s |\n| 512 | 128 | 512 | {speeds[1]:.2f} |\n"
    )


def benchy(model, speeds):
    rows = (f"| {model} | {test} (c{users}) | {tps:.2f} ± 0.10 |\n" for users, tps in speeds.items() for test in TESTS)
    return f"| model | test | t/s (total) |\n{''.join(rows)}"


TESTS = ("pp512", "tg128")
PRINTERS = {"batched-bench": batched, "sweep-bench": sweep, "llama-benchy": benchy}


def invent_others(chance):
    """Return some files, and the fastest generation of each tool, concurrency and model in them."""
    files, fastest = {}, defaultdict(float)
    for number in range(chance.randint(2, 8)):
        tool, model = chance.choice(list(PRINTERS)), chance.choice(["heron", "otter"])
        speeds = {
            users: chance.randint(200_000, 300_000) / 100 for users in ((1,) if tool == "sweep-bench" else (1, 4))
        }
        files[f"{chance.choice(FOLDERS)}{chance.choice(STEMS)}-other{number}.log"] = PRINTERS[tool](model, speeds)
        for users, tps in speeds.items():
            fastest[tool, users, model] = max(fastest[tool, users, model], tps)
    return files, dict(fastest)


@seeded
def test_each_tool_and_concurrency_has_its_own_best(tmp_path, seed):
    files, fastest = invent_others(Random(seed))
    found = read(tmp_path, invent(Random(seed), cards=CARDS[:1]), **files)
    bests = {
        (part.tool, part.concurrency, best.line.model): best.result.tps
        for part in split_parts(found)
        for best in best_of(counted_sheets(part.dataset.machines), by="model")
        if part.tool != "llama-bench" and best.kind == "tg"
    }
    assert bests == fastest
    for entry in best_speeds(found, tool=min(fastest)[0]):
        assert (entry["tool"], entry["concurrency"]) == (min(fastest)[0], 1)


@seeded
def test_other_tools_change_nothing_of_llama_bench(tmp_path, seed):
    runs, (files, _) = invent(Random(seed)), invent_others(Random(seed))
    alone, mixed = read(tmp_path / "alone", runs), read(tmp_path / "mixed", runs, **files)
    assert [result for result in export(mixed)["results"] if result["tool"] == "llama-bench"] == export(alone)[
        "results"
    ]
    assert best_speeds(mixed) == best_speeds(alone)


def test_a_stored_dataset_keeps_its_tools(tmp_path):
    stored = exported(FIXTURES / "logs/tools")
    again = exported(write(tmp_path, {"results.json": json.dumps(stored)}) / "results.json")
    assert (again["results"], again["failures"]) == (stored["results"], stored["failures"])


def test_a_dataset_from_before_there_were_tools_is_llama_bench():
    results = dataset(FIXTURES / "stored/results-schema-1.json").records.results
    assert {(result.origin.tool, result.test.concurrency) for result in results} == {("llama-bench", 1)}


@pytest.mark.parametrize(
    ("new", "status", "said"),
    [
        ({"a.log": batched("heron", {1: 100, 4: 300}), "b.log": sweep("heron", {1: 90})}, 0, "3 unchanged"),
        (
            {"a.log": batched("heron", {1: 100, 4: 200}), "b.log": sweep("heron", {1: 90})},
            1,
            "tg128 @ d512 (batched-bench, total of 4 at once) | 300.00 | 200.00",
        ),
        ({"a.log": batched("heron", {1: 100, 4: 300})}, 1, "1 removed"),
    ],
)
def test_the_gate(tmp_path, new, status, said):
    old = write(tmp_path / "old", {"a.log": batched("heron", {1: 100, 4: 300}), "b.log": sweep("heron", {1: 90})})
    done = sitegen("compare", old, write(tmp_path / "new", new), "--fail-on-regression")
    assert done.returncode == status and said in done.stdout
