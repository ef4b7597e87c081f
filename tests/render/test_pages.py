"""The pages of models and machines, as the files that a search engine reads."""

import gzip
import html
import re
from urllib.parse import unquote, urldefrag

import pytest

import sitegen
from tests.support import DEMO, REPOSITORIES, best_speeds, dataset, lines, log, record, shared, write

URL = 'url = "https://example.org/bench"\n'


def build(folder, files):
    return sitegen.build(write(folder / "logs", files), output=folder / "site")


def pages(site):
    return {path.relative_to(site).as_posix(): path.read_text("utf-8") for path in sorted(site.glob("*/*.html"))}


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ["demo", *(pytest.param(name, marks=pytest.mark.slow) for name in REPOSITORIES)])
def test_pages_have_their_own_titles_no_broken_link_and_at_most_40_kb(tmp_path, name):
    site = sitegen.build(DEMO if name == "demo" else shared(f"repositories/{name}"), output=tmp_path / "site")
    found = {address: page for address, page in pages(site).items() if 'http-equiv="refresh"' not in page}
    assert len({re.search("<title>(.*)</title>", page)[1] for page in found.values()}) == len(found) > 1
    for address, page in found.items():
        path = site / address
        for link in map(html.unescape, re.findall(r' (?:href|src)="(?!https?:)([^"]*)"', page)):
            file, fragment = urldefrag(link)
            target = path.parent / unquote(file) if file else path
            assert target.is_file(), (address, link)
            assert "=" in fragment or not fragment or f'id="{fragment}"' in target.read_text("utf-8"), (address, link)
        loaded = [path, *(path.parent / file for file in re.findall(r'"([^"]+\.(?:css|js))"', page))]
        assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in loaded) <= 40_000, address
        assert not re.search(r"\b(None|nan|(?<!is )unknown|column_\d)\b", words(page)), address


def test_a_page_has_the_best_speeds_of_the_summary(tmp_path):
    runs = {"heron-Q4_0__cuda.log": (900, 40), "heron-Q4_0__vulkan.log": (700, 55), "heron-Q8_0__cuda.log": (950, 30)}
    site = build(tmp_path, {name: log({"pp512": pp, "tg128": tg}) for name, (pp, tg) in runs.items()})
    page = pages(site)["models/heron.html"]
    assert "heron generates up to 55.0 t/s (Q4_0, vulkan)." in words(page)
    shown = re.findall(r'class="speed"[^>]*>([^<]+)', page.partition('id="speeds"')[2].partition("</section>")[0])
    assert sorted(map(float, shown)) == sorted(best["tps"] for best in best_speeds(dataset(tmp_path / "logs")))
    assert "machines" not in {path.name for path in site.iterdir()}


def test_an_address_survives_new_logs_odd_names_and_a_file_system_that_ignores_case(tmp_path):
    def addresses(folder, names):
        runs = {f"{number}.jsonl": lines(record(model=name, gpu_info=name)) for number, name in enumerate(names)}
        return set(pages(build(folder, runs)))

    first = addresses(tmp_path / "first", ["heron", "a<b", "模型"])
    later = addresses(tmp_path / "later", ["heron", "a<b", "模型", "HERON", "a>b", "index", "con", "..", "x" * 300])
    assert first < later and len({address.lower() for address in later}) == len(later)
    assert all(re.fullmatch(r"(models|machines)/[a-z0-9][a-z0-9._+-]{0,90}\.html", address) for address in later)
    assert len([address for address in later if address.startswith("models/a-b")]) == 2


def test_with_a_url_each_page_has_a_canonical_link_a_picture_and_a_line_in_the_sitemap(tmp_path):
    runs = lines(record(), record(model="wren-Q4_0"), record(gpu_info="NVIDIA L4"))
    site = build(tmp_path, {"runs.jsonl": runs, "sitegen.toml": URL})
    listed = re.findall(r"<loc>https://example.org/bench/(.*?)</loc>", (site / "sitemap.xml").read_text("utf-8"))
    assert set(listed) == {"", *pages(site)} and len(listed) == 6
    pictures = set()
    for address, page in pages(site).items():
        assert f'<link rel="canonical" href="https://example.org/bench/{address}">' in page
        pictures.update(re.findall(r'"og:image" content="https://example.org/bench/(.*?)"', page))
    assert len(pictures) >= 4 and all((site / picture).is_file() for picture in pictures)


def test_a_model_that_only_failed_has_a_page_that_says_why(tmp_path):
    error = "CUDA error: out of memory\nmain: error: failed to load model 'x.gguf'\n"
    page = pages(build(tmp_path, {"wren__cuda.log": log(), "heron__cuda.log": error}))["models/heron.html"]
    assert "has no prompt or generation speed here" in words(page) and "Out of memory 1 run" in words(page)


def test_the_front_page_names_each_model_without_a_script(tmp_path):
    front = (build(tmp_path, {"heron-Q4_0__cuda.log": log()}) / "index.html").read_text("utf-8")
    assert re.search(r'<noscript>.*<a href="models/heron.html">heron-Q4_0</a><td>1,?000', front, re.DOTALL)


def test_the_owners_text_may_link_to_a_page(tmp_path):
    notes = 'notes = ["See [heron](models/heron.html) and [wren](models/wren.html)."]'
    with pytest.warns(UserWarning, match="models/wren.html leads to no file") as warned:
        build(tmp_path, {"heron__cuda.log": log(), "sitegen.toml": notes})
    assert len(warned) == 1
