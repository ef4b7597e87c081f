"""The pictures that Python draws: the summary's chart, and a site's link preview."""

import html
import re
import struct
import subprocess
import sys
from xml.etree import ElementTree

import sitegen as api
from sitegen.config import Config
from sitegen.summary.lead import top_speed_sentence
from sitegen.summary.png import to_png
from sitegen.summary.request import Choice, choose_table
from tests.support import cuda_banner, dataset, lines, log, record, sitegen, write

URL = 'url = "https://example.org/bench"\n'


def chart_lines(folder, *options):
    svg = ElementTree.fromstring(sitegen("summary", folder, "--format", "svg", *options).stdout)
    return [element.text for element in svg.findall("{*}text")]


def size_of(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


def preview_tags(folder):
    page = (api.build(folder, output=folder / "site") / "index.html").read_text("utf-8")
    return {name: html.unescape(text) for name, text in re.findall(r'"og:([\w:]+)" content="([^"]*)"', page)}


def test_a_chart_names_the_hardware_and_the_build_and_date_of_the_runs_that_it_shows(tmp_path):
    runs = lines(record(), record(model="other-Q4_0", day=9, build_commit="def8000", build_number=8000))
    write(tmp_path, {"runs.jsonl": runs, "sitegen.toml": URL + 'title = "A <b> & C"'})
    assert chart_lines(tmp_path, "--model", "heron")[-2:] == [
        "RTX 3090 · llama.cpp build 7000 (abc7000) · Captured 1 Jan 2026",
        "A <b> & C · example.org/bench",
    ]


def test_a_chart_says_nothing_that_is_not_known(tmp_path):
    assert chart_lines(write(tmp_path, {"a.md": log({"tg128": 5}, build=None)}))[-2:] == ["5.00", "CUDA"]


def test_each_of_a_few_machines_has_its_own_facts(tmp_path):
    write(tmp_path, {"a.md": cuda_banner("NVIDIA L4") + log(build=1234), "b.md": cuda_banner() + log(build=None)})
    assert chart_lines(tmp_path)[-2:] == ["L4 · llama.cpp build 1234 (abc1234)", "RTX 3090"]


def test_each_of_many_machines_has_its_hardware_under_its_name(tmp_path):
    files = {f"box{number}/a.md": cuda_banner(f"NVIDIA A{number}0") + log() for number in range(1, 6)}
    write(tmp_path, {**files, "sitegen.toml": '[[source]]\npattern = "{machine}/*"'})
    assert "3. box3\nA30\n" in "\n".join(chart_lines(tmp_path, "--by", "machine"))


def test_long_text_wraps_and_stays_inside_the_chart(tmp_path, page):
    name = "WIDE-MODEL-" * 8 + "W" * 40
    config = f'hardware = "{"Many words about memory " * 12}"'
    write(tmp_path, {f"{name}__cuda.log": log(), "sitegen.toml": config})
    assert name in "".join(chart_lines(tmp_path))
    page.set_content(sitegen("summary", tmp_path, "--format", "svg").stdout)
    boxes = page.locator("text").evaluate_all("(all) => all.map((text) => text.getBoundingClientRect().toJSON())")
    bar = page.locator("rect.pp").bounding_box()
    assert max(box["right"] for box in boxes) < 900
    assert (
        max(box["right"] for box in boxes if box["left"] < bar["x"] - 1 and 0 < box["top"] - bar["y"] < 60) < bar["x"]
    )


def test_a_png_replaces_an_earlier_one_and_no_other_picture(tmp_path):
    write(tmp_path, {"a.md": log()})
    for _ in range(2):
        assert sitegen("summary", "-o", "speeds.png", cwd=tmp_path).returncode == 0
    png = (tmp_path / "speeds.png").read_bytes()
    assert size_of(png)[0] == 1800
    photo = png.replace(b"sitegen", b"Painter")
    write(tmp_path, {"rig.png": photo})
    assert sitegen("summary", "-o", "rig.png", cwd=tmp_path).returncode == 2
    assert (tmp_path / "rig.png").read_bytes() == photo


def test_letters_are_drawn_without_the_fonts_of_the_system():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 20"><text y="15" font-family="Inter">{}</text></svg>'
    assert len({to_png(svg.format(text), 80) for text in ("", "×", "Ж", "a")}) == 4


def test_a_site_with_a_url_has_a_picture_and_a_sentence(tmp_path):
    files = {"big__cuda.log": log({"tg128": 9}), "small__cuda.log": log({"tg128": 90}), "sitegen.toml": URL}
    tags = preview_tags(write(tmp_path, {**files, "big__vulkan.log": "main: error: failed to load model 'x'\n"}))
    wanted = "Of 2 models, small generates at up to 90.0 t/s (tg128)."
    assert tags["description"] == tags["image:alt"] == wanted
    image = tmp_path / "site" / tags["image"].removeprefix("https://example.org/bench/")
    assert size_of(image.read_bytes()) == (1200, 630)


def test_the_owners_description_stands_and_failures_alone_give_no_picture(tmp_path):
    write(tmp_path, {"m__cuda.log": log(), "sitegen.toml": URL + 'description = "Mine"'})
    assert preview_tags(tmp_path)["description"] == "Mine"
    write(tmp_path, {"m__cuda.log": "main: error: failed to load model 'x'\n"})
    assert "image" not in preview_tags(tmp_path)


def test_a_build_without_a_url_does_not_import_the_library(tmp_path):
    script = "import sys, sitegen; sitegen.build('.'); sys.exit('resvg_py' in sys.modules)"
    write(tmp_path, {"a.md": log()})
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == 0


def test_the_finding_on_one_model_keeps_its_doubt(tmp_path):
    write(tmp_path, {"m__cuda.log": log() + log({"tg128": 20})})
    assert top_speed_sentence(choose_table(dataset(tmp_path), Choice(), Config())) == (
        "At its best, m reads prompts at 1,000 t/s (pp512) "
        "and generates at 50.0 t/s (tg128; its runs range from 20.0 to 50.0)."
    )


def test_a_title_names_the_hardware_or_says_that_it_is_not_recorded(tmp_path):
    assert chart_lines(write(tmp_path, {"a.md": log()}))[0] == "Best speed of each model (hardware not recorded)"
    assert chart_lines(write(tmp_path, {"a.md": cuda_banner() + log()}))[0] == "Best speed of each model on RTX 3090"


def test_a_preview_states_the_finding_that_the_site_starts_on(tmp_path):
    files = {
        "m__cuda.log": log({"tg128": 30}),
        "m__cuda__fast.log": log({"tg128": 60}),
        "m__cpu.log": log({"tg128": 6}),
    }
    write(tmp_path, {**files, "sitegen.toml": URL})
    assert preview_tags(tmp_path)["description"].startswith("cuda-fast generates 2.0× as fast as cuda (60.0 against")
    write(tmp_path, {"sitegen.toml": URL + 'start = "#view=compare&by=backend&a=cpu&b=cuda"'})
    wanted = "cpu generates 0.2× as fast as cuda (6.00 against 30.0 t/s on m)."
    assert preview_tags(tmp_path)["description"] == wanted
    assert wanted in sitegen("summary", tmp_path).stdout


def test_the_preview_of_a_scoreboard_shows_its_first_ranks_with_their_numbers(tmp_path, monkeypatch):
    drawn = []
    monkeypatch.setattr("sitegen.render.link_preview.to_png", lambda svg, _: drawn.append(svg) or b"")
    files = {f"{number}.md": cuda_banner(f"NVIDIA A{number}0") + log({"tg128": number}) for number in range(1, 10)}
    preview_tags(write(tmp_path, {**files, "sitegen.toml": URL}))
    ranks = re.findall(r">(\d)\. (A\d0)<", drawn[0])
    assert ranks[:3] == [("1", "A90"), ("2", "A80"), ("3", "A70")]
    assert f"The {len(ranks)} fastest of 9" in drawn[0]
