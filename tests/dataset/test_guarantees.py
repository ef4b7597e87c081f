"""The six guarantees, each over seeded repositories of invented runs whose true figures are known."""

import json
from collections import defaultdict
from posixpath import dirname
from random import Random
from typing import NamedTuple

import pytest

from sitegen.compare.changes import compare_sheets
from sitegen.config import Config
from sitegen.dataset.cells import crowded_cells
from sitegen.dataset.sheets import counted_sheets
from sitegen.export.writers import json_chunks, markdown_chunks
from sitegen.records import UNRECORDED
from sitegen.summary.request import Choice, choose_table
from tests.support import best_speeds, dataset, lines, log, record, write

pytestmark = pytest.mark.parametrize("seed", range(40))

FOLDERS = ["", "tiles/", "threads/", "2026-01-05/", "2026-02-09/", "15w/", "30w/", "tiles/run1/", "tiles/run2/"]
STEMS = ["stock", "tuned", "stock-again", "run1", "run2", "gcc-13", "gcc-14", "2026-03-01", "2026-03-02"]
MODELS = {"heron": ("llama 7B Q4_0", "3.56 GiB", "6.74 B"), "otter": ("qwen3 14B Q8_0", "14.61 GiB", "14.77 B")}
MODELS |= {"vole": ("gemma3 4B Q4_0", "2.35 GiB", "3.88 B")}
CARDS = ["NVIDIA GeForce RTX 3090", "NVIDIA RTX 6000 Ada Generation", "Quadro RTX 6000"]
TESTS = ["pp512", "tg128", "pp512 @ d4096", "tg128 @ d4096"]


class Run(NamedTuple):
    file: str
    model: str
    backend: str
    card: str | None
    cards: int  # that its banner lists
    build: int
    flash_attn: int
    speeds: dict[str, float]  # none if it failed

    @property
    def gpus(self):
        return 1 if "__single" in self.file or not self.card else self.cards

    @property
    def banner(self):
        if self.backend == "Vulkan":
            devices = [f"ggml_vulkan: {number} = {self.card} (NVIDIA) | uma: 0\n" for number in range(self.cards)]
            return f"ggml_vulkan: Found {self.cards} Vulkan devices:\n{''.join(devices)}"
        devices = [f"  Device {number}: {self.card}, compute capability 8.6, VMM: no\n" for number in range(self.cards)]
        return f"ggml_cuda_init: found {self.cards} CUDA devices:\n{''.join(devices)}"

    @property
    def text(self):
        cell, size, params = MODELS[self.model]
        options = {"model": cell, "size": size, "params": params, "backend": self.backend, "fa": self.flash_attn}
        table = log(self.speeds, build=self.build if self.speeds else None, **options)
        command = f"$ llama-bench -m {self.model}.gguf -d 0,4096 -fa {self.flash_attn}\n"
        return command + (self.banner if self.card else "") + table + ("" if self.speeds else "Segmentation fault\n")


def invent(chance, *, folders=FOLDERS, models=("heron", "otter"), cards=None):
    """Return a few runs that often share a cell. No speed occurs twice."""
    cards = cards or chance.choice([[None], CARDS[:1], CARDS[:2]])
    folders, stems = chance.sample(folders, min(len(folders), chance.randint(1, 3))), chance.sample(STEMS, 3)
    is_named = chance.random() < 0.4
    runs = {}
    for _ in range(chance.randint(3, 12)):
        model, backend = chance.choice(models), chance.choice(["CUDA", "CUDA", "Vulkan"])
        tag = chance.choice(["", "__single"])
        stem = f"{model}__{backend}{tag}" if is_named else f"{model}-{chance.choice(stems)}"
        file = f"{chance.choice(folders)}{stem}.log"
        setup = chance.choice([1, 1, 2]), chance.choice([7000, 7000, 7100]), chance.choice([0, 0, 0, 1])
        runs[file] = Run(file, model, backend, chance.choice(cards), *setup, {})
    return measure(chance, runs.values())


def measure(chance, runs):
    """Return the runs with new speeds, of which many are within 10% of each other and many are not."""
    runs = list(runs)
    speeds = iter(chance.sample(range(80_000, 110_000), len(runs) * len(TESTS)))
    return [run._replace(speeds={test: next(speeds) / 100 for test in TESTS}) for run in runs]


def read(folder, runs, **files):
    return dataset(write(folder / "logs", {run.file: run.text for run in runs} | files))


def export(found):
    return json.loads("".join(json_chunks(found.records)))


def summary(found, **choice):
    """Return the entries of `sitegen summary` at both depths."""
    return [entry for depth in (0, 4096) for entry in best_speeds(found, depth=depth, **choice)]


def outcomes(old, new):
    """Return the status of each file's test on either side."""
    changes = compare_sheets(*([machine.current for machine in side.machines] for side in (old, new)))
    return {
        (change.old and change.old.origin.file, change.new and change.new.origin.file, change.test.label): change.status
        for change in changes
        if change.old or change.new
    }


def fastest_runs(runs):
    """Return the file of the highest speed for each card, number of GPUs, model and test."""
    speeds = defaultdict(list)
    for run in runs:
        for test, speed in run.speeds.items():
            speeds[run.card, run.gpus, run.model, test].append((speed, run.file, run.gpus))
    return sorted(map(max, speeds.values()))


def test_the_best_speed_is_the_highest_in_the_input_and_names_its_file(tmp_path, seed):
    runs = invent(Random(seed))
    found = read(tmp_path, runs)
    assert sorted((entry["tps"], entry["file"], entry["gpus"]) for entry in summary(found)) == fastest_runs(runs)
    by_file = {run.file: run for run in runs}
    for row in choose_table(found, Choice(), Config()).rows:
        for best in row.bests.values():
            run = by_file[best.result.origin.file]
            newest = max(other.build for other in runs if other.card == run.card)
            assert best.older_build == (None if run.build == newest else str(run.build))


def test_only_a_stated_campaign_replaces_an_older_one(tmp_path, seed):
    chance = Random(seed)
    old, new = (invent(chance, folders=[f"{name}/", f"{name}/tiles/"], cards=CARDS[:1]) for name in ("old", "new"))
    config = "".join(f'[[source]]\npath = "{name}"\ncampaign = "{name}"\n' for name in ("old", "new"))
    found = read(tmp_path, old + new, **{"sitegen.toml": config})
    assert sorted(entry["tps"] for entry in summary(found)) == [speed for speed, *_ in fastest_runs(new)]


def test_erasing_every_quote_changes_no_best_speed_of_a_model_or_of_a_backend(tmp_path, seed):
    def bests(found):
        by_backend = defaultdict(list)
        for result in (result for sheet in counted_sheets(found.machines) for result in sheet.results):
            by_backend[result.origin.machine, result.model.name, result.backend.name, result.test].append(result.tps)
        entries = [(entry["machine"], entry["gpus"], entry["tps"], entry["file"]) for entry in summary(found)]
        return entries, {key: max(speeds) for key, speeds in by_backend.items()}

    found = read(tmp_path, invent(Random(seed)))
    stored = export(found)
    for result in stored["results"]:
        quoted = {"experiment", "variant"}.intersection(result["inferred"])
        assert all(result[label] is None for label in {"experiment", "variant"} - quoted)
        result |= dict.fromkeys(quoted) | {"inferred": sorted({*result["inferred"]} - quoted)}
    assert bests(dataset(write(tmp_path, {"results.json": json.dumps(stored)}) / "results.json")) == bests(found)


def test_a_plain_ratio_between_variants_rests_on_runs_with_the_same_settings(tmp_path, seed):
    chance = Random(seed)
    files = {f"{name}-fa{fa}.log": fa for name in ("stock", "tuned") for fa in (0, 1)}
    del files[chance.choice(["stock-fa1.log", "tuned-fa1.log"])]
    runs = measure(chance, (Run(file, "heron", "CUDA", None, 1, 7000, fa, {}) for file, fa in files.items()))
    settings = {speed: run.flash_attn for run in runs for speed in run.speeds.values()}
    for entry in summary(read(tmp_path, runs), baseline="stock"):
        is_alike = settings[entry["tps"]] == settings[entry["baseline_tps"]]
        assert entry["differs"] == ([] if is_alike else ["flash_attn"])


def test_no_run_hides_and_runs_that_disagree_are_a_range_with_their_files(tmp_path, seed):
    runs = invent(Random(seed))
    found = read(tmp_path, runs)
    speeds = sorted(speed for run in runs for speed in run.speeds.values())
    assert sorted(result["tps"] for result in export(found)["results"]) == speeds
    text = "".join(markdown_chunks(found)).replace("\\", "")
    assert all(f"{speed:.2f}" in text for speed in speeds)
    in_range = set()
    for cell in (cell for sheet in found.sheets for cell in crowded_cells(sheet.rows)):
        disagrees = max(result.tps for result in cell) > 1.1 * min(result.tps for result in cell)
        assert all((f"{result.tps:.2f} in {result.origin.file}" in text) == disagrees for result in cell)
        in_range |= {result.tps for result in cell if disagrees}
    assert all(("range" in (entry["doubt"] or "")) == (entry["tps"] in in_range) for entry in summary(found))


def test_a_machine_holds_one_logged_card_and_lends_it_only_to_the_runs_in_its_folder(tmp_path, seed):
    runs = invent(Random(seed), cards=[None, *CARDS])
    found, cards = read(tmp_path, runs), {run.file: run.card for run in runs}
    is_one_card = len({*cards.values()} - {None}) < 2
    for entry in export(found)["results"] + summary(found):
        card = cards[entry["file"]]
        assert entry.get("devices", [card])[:1] == [card] or not card
        beside = {other for file, other in cards.items() if dirname(file) == dirname(entry["file"])} - {None}
        if not card and not is_one_card:
            assert entry["machine"] == min(beside) if len(beside) == 1 else entry["machine"].startswith(UNRECORDED)
    machines = {
        (result["machine"], cards[result["file"]]) for result in export(found)["results"] if cards[result["file"]]
    }
    assert len(machines) == len(dict(machines))


def test_different_cpus_are_different_machines_whatever_they_ran(tmp_path, seed):
    chance = Random(seed)
    cpus = ["CPU", "AMD EPYC 7763", "AMD EPYC 7702", "Example CPU, 4 cores"]
    runs = [(chance.choice(cpus), chance.choice(["", CARDS[0]])) for _ in range(6)]
    files = {
        f"{chance.choice(FOLDERS)}{number}.jsonl": lines(
            record(50 + number, model=f"m{number}", cpu_info=cpu, gpu_info=card)
        )
        for number, (cpu, card) in enumerate(runs)
    }
    results = export(dataset(write(tmp_path, files)))["results"]
    machines = {(result["machine"], runs[int(result["tps"]) - 50][0]) for result in results}
    assert len(machines) == len(dict(machines))


def test_only_a_log_that_failed_is_newly_failing(tmp_path, seed):
    chance = Random(seed)
    old = invent(chance)
    again = measure(chance, chance.sample(old, chance.randint(1, len(old))))
    failed = {run.file for run in again if chance.random() < 0.3}
    new = [run._replace(speeds={}) if run.file in failed else run for run in again]
    after = read(tmp_path / "new", new)
    assert {failure["file"] for failure in export(after)["failures"]} == failed
    assert {
        gap.origin.file for sheet in after.sheets for gaps in sheet.gaps.values() for gap in gaps.values()
    } <= failed
    statuses = {(file, status) for (file, _, _), status in outcomes(read(tmp_path / "old", old), after).items()}
    assert not any((file, "removed") in statuses for file in failed)
    # A log of an older campaign is not compared, so its failure stands against the run that replaced it.
    replaced = {(run.model, run.backend) for run in old if run.file in failed - dict(statuses).keys()}
    for run in old:
        if (run.file, "newly_failing") in statuses:
            assert run.file in failed or (run.model, run.backend) in replaced


def unrelated(chance, runs):
    """Return runs of another model in a folder of their own, on the same cards."""
    cards = sorted({run.card for run in runs}, key=str)
    return invent(chance, folders=[chance.choice(["cache/", "2026-04-01/", "45w/"])], models=["vole"], cards=cards)


def test_a_new_folder_leaves_the_other_runs_grouped_as_they_were(tmp_path, seed):
    def groups(found):
        """Return the files of each experiment, machine and variant, each file's campaigns, and the current cells."""
        files = defaultdict(set)
        for result in (result for result in found.records.results if result.model.name != "vole"):
            files[result.origin.experiment, result.origin.machine, result.backend.variant].add(result.origin.file)
            files[result.origin.file].add(str(result.origin.campaign))
        rows = [row for machine in found.machines for row in machine.current.rows.items()]
        cells = [cell for row, cells in rows if row.model != "vole" for cell in cells.values()]
        return sorted(map(sorted, files.values())), sorted(sorted(result.tps for result in cell) for cell in cells)

    chance = Random(seed)
    runs = invent(chance)
    assert groups(read(tmp_path / "more", runs + unrelated(chance, runs))) == groups(read(tmp_path / "alone", runs))


def test_a_new_folder_changes_no_outcome_of_a_comparison_for_the_other_runs(tmp_path, seed):
    chance = Random(seed)
    runs = invent(chance)
    old, again, added = read(tmp_path / "old", runs), measure(chance, runs), unrelated(chance, runs)
    alone = outcomes(old, read(tmp_path / "alone", again))
    beside = outcomes(old, read(tmp_path / "more", again + added))
    assert {key: status for key, status in beside.items() if "vole" not in (key[1] or "")} == alone
    assert all(old_file == new_file for old_file, new_file, _ in alone)
