from collections import Counter
from urllib.parse import quote

import pytest

from tests.support import FIXTURES, exported, log, shared

LENGTHS = [2**n for n in range(4, 16)]


def test_the_setting_that_moves_speed_is_the_columns(reader, sweep):
    reader.open(sweep)
    assert reader.columns() == ["128", "256", "512"]
    reader.visit("Summary")
    reader.dialog("td[data-test=tg128] .how button")
    assert len(reader.rows("#details")) == 12


def test_a_setting_can_be_filtered_or_made_the_columns(reader, sweep):
    reader.open(sweep)
    reader.choose("#filter-columns", "batch")
    reader.choose("#set-n_ubatch", "256")
    assert [cell["text"].split()[0] for cell in reader.cells(test="pp512")] == ["257.00", "258.00", "260.00", "264.00"]
    reader.choose("#filter-columns", "backend")
    assert reader.columns() == ["CUDA"]
    assert "batch 1024 micro-batch 256" in reader.cells()[0]["row"]


def test_speed_is_charted_against_a_setting(reader, sweep):
    reader.open(sweep, "view=charts")
    first = reader.plot()[0]
    assert (first["name"], first["x"], first["y"]) == ("batch 1024", ["128", "256", "512"], [129, 257, 513])
    reader.choose("#option-setting", "batch")
    assert reader.plot()[0]["y"] == [129, 130, 132, 136]


def test_twelve_prompt_lengths_share_one_table(reader, build):
    reader.open(build({"run.log": log({**{f"pp{n}": n for n in LENGTHS}, "tg128": 50})}))
    assert len(reader.texts(".table-block")) == 2
    assert reader.columns() == list(map(str, LENGTHS))
    assert [cell["test"] for cell in reader.cells()] == [*(f"pp{n}" for n in LENGTHS), "tg128"]
    assert reader.verdict() == reader.cells(state="best") == reader.texts(".winner") == []  # a size wins nothing
    reader.visit("Plan")
    reader.dialog("tbody td:last-child button")
    assert reader.text(".rates").startswith("pp2048")


def test_prompt_lengths_on_two_backends_become_rows(reader, build):
    reader.open(
        build({f"m__{name}.log": log({f"pp{n}": n * factor for n in LENGTHS}) for name, factor in (("a", 1), ("b", 2))})
    )
    assert (reader.columns(), len(reader.models())) == (["b", "a"], 12)
    assert reader.verdict()[0].startswith("b reads prompts 2.0× as fast as a (1,024 against 512 t/s")


@pytest.mark.parametrize("device", ["reader", "phone"])
def test_every_swept_setting_of_a_row_can_be_read(request, device, build):
    reader = request.getfixturevalue(device)
    runs = [
        log(n_batch=n, n_ubatch=n, threads=n, type_k=kind, type_v=kind) for n, kind in ((1024, "q8_0"), (2048, "f16"))
    ]
    reader.open(build({"sweep.md": "\n".join(runs)}), "view=grid&columns=backend")
    assert len(reader.texts("tr[data-line='0'] strong")) == 2 * 5
    assert reader.page.locator("tbody th > div").first.evaluate("(div) => div.scrollHeight <= div.clientHeight")


@pytest.mark.parametrize(
    "name",
    [
        "captures/h200/sweep.md",
        "wild/hotschmoe__specula",
        "wild/kyuz0__depth-curves",
        "wild/lhl__strix-halo-testing",
        "wild/mixa3607__ML-gfx906",
    ],
)
def test_no_choice_of_columns_loses_a_result(reader, build, name):
    path = shared(name) if name.startswith("wild") else FIXTURES / name
    site, results = build(path), exported(path)["results"]
    speeds = {f"{result['tps']:.2f}" for result in results}
    places = {(r["machine"] or "", r["campaign"] or "", r["depth"]) for r in results}
    counts = Counter()
    reader.open(site)
    for machine, campaign, depth in places:
        reader.follow(f"view=grid&machine={quote(machine)}&campaign={quote(campaign)}&depth={depth}")
        seen = set()
        for axis in reader.texts("#filter-columns option") if "filter-columns" in reader.offered() else [None]:
            if axis:
                reader.choose("#filter-columns", axis)
            texts = [cell["text"].lstrip("!") for cell in reader.cells() if cell["state"] in ("ok", "best")]
            assert {text.split()[0] for text in texts} <= speeds
            seen.add(sum(int(text.partition("×")[2] or 1) for text in texts))
        (counts[machine, campaign, depth],) = seen
    assert counts.total() == len(results)


def test_long_depth_curves_are_charted_whole(reader, build):
    reader.open(build(shared("wild/kyuz0__depth-curves")), "view=charts")
    assert len(reader.texts(".chart")) == 5
    assert reader.plot()[0]["x"] == list(range(0, 65537, 8192))


def test_the_chart_names_its_best_setting(reader, demo):
    reader.open(demo, "view=charts&chart=sweep&machine=H100&setting=n_ubatch&kind=pp&q=30B")
    assert "micro-batch 2048" in reader.text("figcaption").partition("Fastest in pp4096: ")[2]
