"""Links are permanent. Each key that a release documented has a link here, with what that link opens."""

import re

import pytest

from tests.support import ROOT, lines, record

_MODELS, _COLUMNS = ".table-block:first-child .model-name", ".table-block:first-child th[data-column]@data-column"
_BOARD = ".board tr[data-model]@data-model"
BIG, MID, TINY = "big-Q4_0", "mid-Q8_0", "tiny-Q4_0"

# For each site: a link, a selector with perhaps an attribute after its @, and what the elements hold.
LINKS = {
    "small": [
        ("view=grid&depth=4096&q=tiny&hide=cuda&hide=cuda-fast", "td[data-state]", ["1000.00 ± 0.10", "50.00 ± 0.10"]),
        ("view=grid&q=q4_0+big", _MODELS, [BIG]),
        ("view=grid&embed=1&q=big", "#embed-view:visible", ["Grid, exact · big"]),
        ("view=grid&quant=Q4_0", _MODELS, [BIG, TINY]),
        ("view=grid&min-params=1&max-params=10", _MODELS, [MID]),
        ("view=grid&column-order=name", _COLUMNS, ["cuda", "cuda-fast", "vulkan"]),
        ("view=grid&order=vulkan&order=cuda", _COLUMNS, ["vulkan", "cuda", "cuda-fast"]),
        ("view=grid&sort-column=cuda", _MODELS, [TINY, MID, BIG]),
        ("view=grid&sort-column=cuda-fast&sort-column-dir=asc", _MODELS, [BIG, MID, TINY]),
        ("view=grid&sort-row=mid-Q8_0", _COLUMNS, ["vulkan", "cuda", "cuda-fast"]),
        ("view=grid&sort-row=mid-Q8_0&sort-row-dir=asc", _COLUMNS, ["cuda-fast", "cuda", "vulkan"]),
        ("view=grid&width.cuda=90", "th[data-column=cuda]@style", ["width: 90px"] * 2),
        ("view=summary&sort=tg", _BOARD, [TINY, MID, BIG]),
        ("view=summary&sort=name&sort-dir=reverse", _BOARD, [TINY, MID, BIG]),
        ("view=summary&model=mid-Q8_0", _BOARD, [MID]),
        ("view=summary&baseline=vulkan&q=tiny&depth=4096", ".ratio", ["4.0×", "2.0×"]),
        ("view=summary&baseline=-", ".ratio", []),
        ("view=overview&rank=tg", ".overall td:last-child@data-column", ["vulkan"]),
        ("view=overview&values=best&q=mid", "tr[data-model] [data-column=cuda]", ["50% 100%"]),
        ("view=overview&values=against&against=vulkan&q=mid", "tr[data-model] [data-column=cuda]", ["−50% +100%"]),
        ("view=flags&backend=vulkan&over=cuda", "#option-a :checked, #option-b :checked", ["vulkan", "cuda"]),
        ("view=compare&by=backend&a=cuda&b=vulkan", ".board-title", ["cuda against vulkan"]),
        ("view=planner&prompt=300&reply=7", "#option-prompt, #option-reply@value", ["300", "7"]),
        ("view=planner&max-gib=1", "#tables a.model-name", [TINY]),
        ("view=planner&memory-gib=32", "[data-answer=over] a.model-name", [BIG]),
        ("view=failures", ".cause@data-kind", ["oom"]),
        ("view=charts&chart=depth&kind=pp", "#option-kind [aria-pressed=true]@value", ["pp"]),
        ("view=charts&chart=depth&scale=share", "#option-scale :checked@value", ["share"]),
        ("view=charts&chart=depth&plot=vulkan", "[data-key^='plot:']@data-key", ["plot:vulkan"]),
        ("view=charts&chart=backends&model=mid-Q8_0", "#option-model :checked", [MID]),
        ("view=summary&model=mid-Q8_0&result=cuda|tg128|0|50", "dialog[open]@id", ["details"]),
    ],
    "sweep": [
        ("view=grid&columns=n_batch", _COLUMNS, ["1024", "2048", "4096", "8192"]),
        ("view=grid&set.n_batch=1024&set.n_ubatch=256", "td[data-test=pp512]", ["257.00 ± 0.10"]),
        ("view=charts&chart=sweep&setting=n_batch", "#option-setting :checked@value", ["n_batch"]),
    ],
    "history": [
        ("view=grid&campaign=May", _MODELS, ["down", "up"]),
        ("view=changes&status=newly_failing", ".model-name", ["broken"]),
        ("view=changes&backend=cuda&test=tg128&q=same", ".model-name", ["same"]),
    ],
    "demo": [
        ("view=grid&machine=EPYC, 2 cores", _COLUMNS, ["cpu", "openblas"]),
        ("view=grid&columns=machine", _COLUMNS, ["H200", "H100", "EPYC, 2 cores"]),
        (
            "view=summary&tool=batched-bench&concurrency=4",
            "#filter-tool, #filter-concurrency@value",
            ["batched-bench", "4"],
        ),
        ("view=scoreboard&model=llama-65B-synth-Q5_0", "tr[data-machine]@data-machine", ["H200"]),
        ("view=scoreboard&against=H200", "#option-against :checked", ["H200"]),
        ("view=scoreboard&q=epyc", "tr[data-machine]@data-machine", ["EPYC, 2 cores"]),
    ],
    "experiments": [
        ("view=summary&experiment=two", _BOARD, ["other"]),
        ("view=summary&experiment=two&measure=avg_power_w", "td[data-measure]", ["Generation 7"]),
        ("view=overview&experiment=one&pp=pp2048&tg=tg32", "tr[data-model=m1] [data-column=a]", ["204 3.00"]),
        ("view=summary&experiment=one&limit=102", "tr[data-model=m102], tr[data-model=m103]@data-model", ["m102"]),
    ],
}
_HELD = """(all, name) => all.map((e) => (name === "value" ? e.value : name ? e.getAttribute(name) : e.textContent))"""


@pytest.fixture(scope="module")
def experiments(build):
    tests = ((512, 0), (2048, 0), (0, 128), (0, 32))
    runs = [record(sum(test) // 10, model="m1", test=test) for test in tests]
    many = [record(model=f"m{number}") for number in range(2, 111)]
    files = {"one/a.jsonl": lines(*runs, *many), "one/b.jsonl": lines(*({**run, "avg_ts": 1} for run in runs))}
    config = '[[source]]\npattern = "{experiment}/{backend}.jsonl"'
    return build({**files, "two/a.jsonl": lines(record(model="other", avg_power_w=7)), "sitegen.toml": config})


@pytest.mark.parametrize("site", LINKS)
def test_each_link_opens_what_it_always_did(request, reader, site):
    reader.open(request.getfixturevalue(site), "")
    found = []
    for link, place, _ in LINKS[site]:
        reader.follow(link)
        selector, _, attribute = place.partition("@")
        held = reader.page.locator(selector).evaluate_all(_HELD, attribute)
        found.append((link, place, [" ".join(text.split()) for text in held]))
        assert link.replace("flags", "compare").startswith(f"view={reader.view()}")
    assert [entry for entry in found if entry not in LINKS[site]] == []


def test_every_documented_key_has_a_link():
    table = (ROOT / "docs/reading.md").read_text("utf-8").partition("| Key | Applies to |")[2].partition("\n\n")[0]
    documented = {key for row in table.splitlines()[2:] for key in re.findall(r"`([\w-]+)", row.split("|")[1])}
    linked = {key for links in LINKS.values() for link, *_ in links for key in re.findall(r"(?:^|&)([\w-]+)", link)}
    assert len(documented) > 30
    assert documented <= linked
