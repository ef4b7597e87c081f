"""The gate where logs pile up night after night, and where the baseline is an older release's."""

import json
import shutil

import pytest

from tests.support import FIXTURES, cuda_banner, lines, log, record, sitegen, write

BASELINES = FIXTURES / "stored" / "baselines"
NO_GPU = "ggml_cuda_init: failed to initialize CUDA: no CUDA-capable device is detected\n"


def run(tps, build=7000, **model):
    return cuda_banner() + log({"tg128": tps}, build=build, **model)


def night(day, **speeds):
    return {f"2026-01-{day:02}/{model}__cuda.log": run(tps) for model, tps in speeds.items()}


def gate(folder, first, later, *options):
    """Export the first files as the baseline, add the later ones, and return the status, the counts and the error."""
    sitegen("export", write(folder / "logs", first), "-o", folder / "baseline.json")
    return compare(folder / "baseline.json", write(folder / "logs", later), *options)


def compare(old, new, *options):
    done = sitegen("compare", old, new, "--fail-on-regression", "--format=json", *options)
    counts = {status: count for status, count in json.loads(done.stdout)["summary"].items() if count}
    return done.returncode, counts, done.stderr


@pytest.mark.parametrize(
    ("later", "status", "counts"),
    [
        ({}, 0, {"unchanged": 2}),
        (night(2, heron=101, ibis=81), 0, {"unchanged": 2}),
        (night(2, heron=101), 1, {"unchanged": 1, "removed": 1}),
        (night(2, heron=101, ibis=81) | night(3, heron=102), 1, {"unchanged": 1, "removed": 1}),
        (night(2, heron=101, ibis=40) | night(3, heron=102, ibis=82), 0, {"unchanged": 2}),
        (night(2, egret=50), 1, {"added": 1, "removed": 2}),
        ({"egret__cuda.log": run(50)}, 0, {"added": 1, "unchanged": 2}),
        ({"heron__cuda.log": run(50)}, 1, {"slower": 1, "removed": 1}),
    ],
)
def test_only_the_newest_night_is_held_against_the_baseline(tmp_path, later, status, counts):
    assert gate(tmp_path, night(1, heron=100, ibis=80), later)[:2] == (status, counts)


def test_a_baseline_whose_last_night_was_partial_passes_its_own_logs(tmp_path):
    assert gate(tmp_path, night(1, heron=100, ibis=80) | night(2, heron=101), {})[:2] == (0, {"unchanged": 2})


@pytest.mark.parametrize("name", ["2026-01-02/heron.log", "heron-again.log"])
def test_a_fall_to_the_cpu_fails_beside_the_baselines_own_log(tmp_path, name):
    later = {name: NO_GPU + log({"tg128": 10}, build=7100)}
    status, _, error = gate(tmp_path, {"2026-01-01/heron.log": run(100)}, later, "--allow-missing")
    assert (status, "ran on the CPU" in error) == (1, True)


def test_backends_with_builds_of_their_own_are_all_compared(tmp_path):
    first = {"cuda/7000/heron__cuda.log": run(100, 7000), "vulkan/6990/ibis__vulkan.log": run(80, 6990)}
    later = {"cuda/7100/heron__cuda.log": run(101, 7100), "vulkan/7090/ibis__vulkan.log": run(81, 7090)}
    assert gate(tmp_path, first, later)[:2] == (0, {"unchanged": 2})


def test_logs_that_are_only_numbered_differently_are_compared():
    case = FIXTURES / "cases" / "nights-4-to-7"
    assert compare(case / "old", case / "new")[:2] == (1, {"slower": 6})


def test_the_next_numbered_night_is_no_new_variant(tmp_path):
    first = {f"night-{number}.log": run(100 + number) for number in (14, 15, 16)}
    status, counts, _ = gate(tmp_path, first, {"night-17.log": run(50)})
    assert (status, counts["slower"]) == (1, 1)


def hosts(speeds):
    return {"a.jsonl": lines(*(record(tps, rpc_servers=f"10.0.0.{host}:50052") for host, tps in speeds.items()))}


@pytest.mark.parametrize(
    ("later", "status"),
    [({7: 50.4}, 1), ({7: 70.4}, 0), ({5: 50.4, 7: 70.4}, 0), ({5: 70.4, 7: 50.4}, 1), ({1: 71, 5: 50.4, 7: 50.3}, 1)],
)
def test_hidden_hosts_are_not_paired_by_their_numbers(tmp_path, later, status):
    assert gate(tmp_path, hosts({5: 50.5, 7: 70.5}), hosts(later), "--allow-missing")[0] == status


@pytest.mark.parametrize("release", ["6573b51", "fcdf479"])
@pytest.mark.parametrize(
    ("speed", "status", "counts"),
    [("6.5", 0, {"unchanged": 11}), ("6.4", 0, {"unchanged": 11}), ("3.0", 1, {"unchanged": 10, "slower": 1})],
)
def test_an_older_releases_baseline_pairs_with_the_same_logs(tmp_path, release, speed, status, counts):
    logs = shutil.copytree(BASELINES / "logs", tmp_path / "logs")
    changed = logs / "cx23" / "llm" / "stdout"
    changed.write_text(changed.read_text().replace("6.5", speed))
    assert compare(BASELINES / f"{release}.json", logs)[:2] == (status, counts)


def test_a_night_whose_log_holds_nothing_is_missing(tmp_path):
    later = {"2026-01-02/heron.log": "llama-bench: command not found\n"}
    assert gate(tmp_path, {"2026-01-01/heron.log": run(100)}, later)[:2] == (1, {"removed": 1})


@pytest.mark.parametrize(("first", "second"), [("mon", "tue"), ("2026-W01", "2026-W02"), ("a1b2c3d", "e4f5a6b")])
def test_a_log_of_the_same_name_in_a_new_folder_is_a_later_run(tmp_path, first, second):
    status, counts, _ = gate(tmp_path, {f"{first}/heron.log": run(100)}, {f"{second}/heron.log": run(50)})
    assert (status, counts["slower"]) == (1, 1)


def test_a_build_without_gpu_support_fails(tmp_path):
    history = lines(record(100))
    later = history + lines(record(10, day=2, backends="CPU", gpu_info=""))
    status, _, error = gate(tmp_path, {"a.jsonl": history}, {"a.jsonl": later}, "--allow-missing")
    assert (status, "ran on the CPU" in error) == (1, True)


def test_a_night_that_goes_past_midnight_is_one(tmp_path):
    def logs(first, second, tps):
        other = run(tps, model="otter 14B Q8_0", size="14.61 GiB")
        return {f"heron-{first}.log": run(tps), f"otter-{second}.log": other}

    later = logs("20260102-235500", "20260103-000500", 101)
    assert gate(tmp_path, logs("20260101-220000", "20260101-221000", 100), later)[:2] == (0, {"unchanged": 2})


NIGHTS = [
    ("2026-01-30", "2026-01-31", "2026-02-01"),
    ("12-30-2025", "12-31-2025", "01-01-2026"),
    ("01-30-2026", "01-31-2026", "02-01-2026"),
    ("30.01.2026", "31.01.2026", "01.02.2026"),
    ("260130", "260131", "260201"),
    ("1772330400", "1772416800", "1772503200"),
    ("night8", "night9", "night10"),
    ("night-8", "night-9", "night-10"),
]
DEAD = "./llama-bench: error while loading shared libraries: libcudart.so.12: cannot open shared object file\n"
OTTER = {"model": "otter 14B Q8_0", "size": "14.61 GiB"}


def folder(name, heron=100, otter=80):
    return {f"{name}/heron.md": run(heron), f"{name}/otter.md": run(otter, **OTTER)}


@pytest.mark.parametrize("names", NIGHTS, ids=str)
@pytest.mark.parametrize(
    ("newest", "status", "counts"),
    [
        ({"heron.md": run(102), "otter.md": run(82, **OTTER)}, 0, {"unchanged": 2}),
        ({"heron.md": run(70), "otter.md": run(82, **OTTER)}, 1, {"slower": 1, "unchanged": 1}),
        ({"heron.md": run(102)}, 1, {"unchanged": 1, "removed": 1}),
        ({"heron.md": DEAD, "otter.md": ""}, 1, {"removed": 2}),
    ],
    ids=["level", "slower", "missing", "dead"],
)
def test_the_newest_of_several_new_nights_counts(tmp_path, names, newest, status, counts):
    later = folder(names[1], 101, 81) | {f"{names[2]}/{name}": text for name, text in newest.items()}
    assert gate(tmp_path, folder(names[0]), later)[:2] == (status, counts)


@pytest.mark.parametrize("names", NIGHTS, ids=str)
def test_a_dead_night_before_the_newest_does_not_count(tmp_path, names):
    later = {f"{names[1]}/heron.md": DEAD} | folder(names[2], 101, 81)
    assert gate(tmp_path, folder(names[0]), later)[:2] == (0, {"unchanged": 2})


def test_dates_that_can_be_read_either_way_do_not_pass(tmp_path):
    status, _, error = gate(tmp_path, folder("01-01-2026"), folder("02-03-2026", 70) | folder("03-02-2026", 101, 81))
    assert (status, "name them with the year first" in error) == (1, True)


def test_numbered_backends_of_one_night_are_no_nights(tmp_path):
    def logs(night, tps):
        return folder(f"night{night}/rocm6", tps, tps - 20) | folder(f"night{night}/rocm7", 2 * tps, 2 * tps - 20)

    assert gate(tmp_path, logs(8, 100), logs(9, 101))[:2] == (0, {"unchanged": 4})
