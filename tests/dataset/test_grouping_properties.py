"""What holds for the grouping of any repository."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from sitegen.config import Config
from sitegen.dataset.assemble import assemble
from sitegen.dataset.labels.series import label_of
from sitegen.sources.collect import collect
from sitegen.sources.project import Request, open_project
from tests.support import cuda_banner, log, write

quick = settings(derandomize=True, database=None, deadline=None, max_examples=120)

LABELS = ("experiment", "machine", "campaign", "backend", "variant", "model")
FOLDERS = ["", "tiles/", "threads/", "november/", "december/", "desk/cuda/", "15w/", "rtx4090/"]
STEMS = ["stock", "tuned", "stock-q8", "run1", "run2", "heron__cuda", "2026-03-01"]
TOPS = [
    "",
    "",
    "",
    "# A report\n",
    cuda_banner(),
    cuda_banner("NVIDIA GeForce RTX 3060"),
    "$ llama-bench -m heron.gguf\n",
]
OPTIONS = [{}, {}, {"build": 7100}, {"fa": 1}, {"backend": "Vulkan"}, {"backend": "Metal"}, {"model": "otter 3B Q8_0"}]


@st.composite
def repositories(draw):
    names = st.builds("{}{}.md".format, st.sampled_from(FOLDERS), st.sampled_from(STEMS))
    files = draw(
        st.dictionaries(names, st.tuples(st.sampled_from(TOPS), st.sampled_from(OPTIONS)), min_size=2, max_size=9)
    )
    return {
        name: top + log({"pp512": 900 + n, "tg128": 40 + n}, **options)
        for n, (name, (top, options)) in enumerate(files.items())
    }


def group(files, reorder=list):
    with tempfile.TemporaryDirectory() as scratch:
        findings = collect(open_project(Request([write(Path(scratch, "repo"), files)])).places)
    runs = reorder([[r for r in findings.results if r.origin.run == saved.run] for saved in findings.logs])
    return assemble(findings._replace(results=[result for run in runs for result in run]), Config(), is_configured=True)


def labels(found):
    return {result.tps: [label_of(result, label) for label in LABELS] for result in found.records.results}


@quick
@given(repositories(), st.randoms())
def test_the_order_of_reading_changes_no_label(files, chance):
    assert labels(group(files, lambda runs: chance.sample(runs, len(runs)))) == labels(group(files))


@quick
@given(repositories(), st.sampled_from([*FOLDERS, "docs/"]), st.sampled_from(["# RTX 5090\nNotes.", "", "a,b\n1,2"]))
def test_a_file_with_no_run_changes_no_label(files, folder, text):
    assert labels(group(files | {f"{folder}README.md": text})) == labels(group(files))


@quick
@given(repositories(), st.sampled_from([*FOLDERS, "backup/"]), st.data())
def test_a_copy_adds_no_result(files, folder, data):
    name = data.draw(st.sampled_from(sorted(files)))
    copy = {f"{folder}old/{name.rpartition('/')[2]}": files[name]}
    assert len(group(files | copy).records.results) == 2 * len(files)


@quick
@given(repositories())
def test_every_result_is_in_one_cell_and_latest_hides_no_cell(files):
    found = group(files)
    cells = [cell for sheet in found.sheets for row in sheet.rows.values() for cell in row.values()]
    assert len({result.tps for cell in cells for result in cell}) == sum(map(len, cells)) == 2 * len(files)
    for machine in found.machines:
        places = [{(r.model.name, r.backend, r.test) for r in s.results} for s in (machine.current, *machine.sheets)]
        assert places[0] == set.union(*places)


@quick
@given(repositories(), st.sampled_from(LABELS))
def test_a_stated_label_never_changes(files, label):
    results = group(files | {"sitegen.toml": f'[[source]]\n{label} = "Stated"'}).records.results
    assert all(label_of(result, label).startswith("Stated") and label not in result.inferred for result in results)
