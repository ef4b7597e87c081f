import gzip
import json
import re

import pytest
from plotly.graph_objects import layout

import sitegen as api
from sitegen.render import downloads
from sitegen.render.charts import templates
from sitegen.render.linker import link
from tests.benchmarks import growth
from tests.support import DEMO, ROOT, exported, log, sitegen, sitegen_process, write


def files(site):
    return {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def build(tmp_path, inputs):
    project = write(tmp_path / "project", {"m__a.log": log(), **inputs})
    return {
        name: data.decode("utf-8", "replace")
        for name, data in files(api.build(project, output=tmp_path / "site")).items()
    }


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    site = tmp_path_factory.mktemp("demo") / "site"
    sitegen_process("build", DEMO, "-o", site, "--strict", env={"PYTHONHASHSEED": "1"})
    return files(site)


def test_the_same_input_builds_the_same_bytes(demo, tmp_path):
    sitegen_process("build", "-o", tmp_path / "site", cwd=DEMO, env={"PYTHONHASHSEED": "2", "TZ": "Asia/Tokyo"})
    assert files(tmp_path / "site") == demo


def test_links_are_relative_and_lead_to_files_with_hashed_names(demo):
    for page in ("index.html", "method.html", "tables.html"):
        links = re.findall(r'(?:href|src)="([^"]+)"', demo[page].decode())
        assert {"results.json", "results.csv"} <= set(links) <= demo.keys()
    assert all(re.search(r"\.[0-9a-f]{10}\.", name) for name in demo if name.startswith(("assets/", "data/")))


def test_holds_no_local_path_and_nothing_of_the_preview(demo):
    assert [name for name, data in demo.items() if str(ROOT).encode() in data or b"__preview" in data] == []


def test_the_404_page_needs_no_other_file(demo):
    assert re.findall(r'(?:href|src)="([^"]+)"', demo["404.html"].decode()) == ["data:,"]


def test_the_sites_dataset_is_the_export(demo):
    assert json.loads(demo["results.json"]) == exported(DEMO)


def test_a_large_dataset_is_gzipped_and_can_be_read_back(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "GZIP_PAST_BYTES", 100)
    assert 'href="results.json.gz"' in build(tmp_path, {})["index.html"]
    packed = tmp_path / "site/results.json.gz"
    assert exported(packed) == json.loads(gzip.decompress(packed.read_bytes())) == exported(tmp_path / "project")


def test_markdown_pages_link_to_each_other_and_bring_their_images(tmp_path):
    config = '[[page]]\ntitle = "One"\nfile = "notes/Index.md"\n[[page]]\ntitle = "Two"\nfile = "two.md"'
    text = "[next](../two.md#x) ![a](rig.png) ![b](https://example.org/b.png) ![c](../../secret.png) <script>x</script>"
    write(tmp_path, {"secret.png": "outside"})
    site = build(tmp_path, {"sitegen.toml": config, "notes/Index.md": text, "notes/rig.png": "pixels", "two.md": "# 2"})
    page = site["index-3.html"]
    assert 'href="two.html#x"' in page
    assert "&lt;script&gt;x" in page
    assert [site[name] for name in re.findall(r'<img[^>]* src="([^"]+)"', page)] == ["pixels"]


def test_a_template_can_extend_the_built_in_one(tmp_path):
    template = '{% extends "default/base.html" %}{% block footer %}Run by {{ title }}{% endblock %}'
    config = 'title = "A&B"\ntemplates = "theme"\nstylesheet = "my.css"'
    site = build(tmp_path, {"sitegen.toml": config, "theme/base.html": template, "my.css": "a{}"})
    assert "Run by A&amp;B" in site["index.html"]
    assert site[re.findall(r'href="([^"]+\.css)"', site["index.html"])[-1]] == "a{}"


def test_a_broken_template_names_its_line(tmp_path):
    with pytest.raises(api.SitegenError, match=r"404\.html:2: UndefinedError: 'nothing' is undefined"):
        build(tmp_path, {"sitegen.toml": 'templates = "theme"', "theme/404.html": "\n{{ nothing }}"})


@pytest.mark.parametrize(
    ("modules", "message"),
    [
        ({"a.js": 'import { b } from "./b.js";', "b.js": 'import { a } from "./a.js";'}, "a.js → b.js → a.js"),
        ({"a.js": "const text = `one\n  two`;"}, "spans lines"),
        ({"a.js": "export default 1;"}, "cannot be linked"),
        ({"a.js": 'import { b as c } from "./b.js";', "b.js": ""}, "cannot be linked"),
    ],
)
def test_the_linker_refuses_what_it_cannot_link(modules, message):
    with pytest.raises(api.SitegenError, match=message):
        link("a.js", modules.__getitem__)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Steps:\n- one\n- two", "<p>Steps:</p><ul><li>one"),
        ("- outer\n  - inner", "<li>outer<ul><li>inner"),
        ("1. Run:\n   ```sh\n   ls\n   ```", '<code class="language-sh">ls</code></pre></li>'),
        ("> Note:\n> - one\n>   - two", "<blockquote><p>Note:</p><ul><li>one<ul><li>two"),
        ("> ```\n> x\n> - a\n> ```\n\n```\n>y\n>- b\n```", "x- a</code></pre></blockquote><pre><code>&gt;y&gt;- b"),
        ("```\nx\n- a\n```", "<code>x- a</code>"),
        ("~~old~~ https://example.org/page", '<del>old</del> <a href="https://example.org/page"'),
    ],
)
def test_markdown_looks_as_it_does_on_github(tmp_path, text, html):
    site = build(tmp_path, {"sitegen.toml": '[[page]]\ntitle = "A"\nfile = "a.md"', "a.md": text})
    assert html in site["a.html"].replace("\n", "")


def test_a_broken_image_or_link_is_a_warning(tmp_path):
    text = "[a](results.csv) [b](index.html) [c](#top)\n\n![P](plot.png) ![R](https://example.org/r.png) [s](run.sh)"
    write(tmp_path, {"sitegen.toml": '[[page]]\ntitle = "A"\nfile = "a.md"', "a.md": text, "m__a.log": log()})
    done = sitegen("build", "--strict", cwd=tmp_path)
    assert done.returncode == 1
    assert re.findall(r"a\.md:3: the (?:image|link to) (\S+)", done.stderr) == [
        "run.sh",
        "plot.png",
        "https://example.org/r.png",
    ]


def test_a_year_of_nightly_campaigns_is_hundreds_of_files_at_most(tmp_path):
    sitegen("build", write(tmp_path / "logs", growth.campaigns(365)), cwd=tmp_path)
    assert 10 < len([*(tmp_path / "site").rglob("*")]) < 1000


def test_an_appended_file_is_not_published_once_for_each_campaign(tmp_path):
    def weight(records):
        sitegen("build", write(tmp_path / "logs", growth.appended(records)), cwd=tmp_path)
        return sum(path.stat().st_size for path in (tmp_path / "site/data").iterdir())

    assert weight(2000) < 12 * weight(200)


def test_plotly_accepts_the_chart_templates():
    for template in templates().values():
        assert layout.Template(template).to_plotly_json() == template
