"""A community's scoreboard: from a reader's pasted output, through a checked pull request, to the rebuilt site."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.browser.test_accessibility import violations
from tests.support import cuda_banner, git, lines, log, record, sitegen, write

CONFIG = """
repository = "https://github.com/OWNER/REPO"
submissions = "results"
[[machine]]
name = "NVIDIA GeForce RTX 3060"
memory_bandwidth_gbs = 360
"""
RTX_3060 = cuda_banner("NVIDIA GeForce RTX 3060")
KEPT = {
    "sitegen.toml": CONFIG,
    "results/3060.md": RTX_3060 + log({"pp512": 1900, "tg128": 70}),
    "results/3090.md": cuda_banner() + log({"pp512": 4800, "tg128": 150}),
    "results/4070.md": cuda_banner("NVIDIA GeForce RTX 4070") + log({"pp512": 3500, "tg128": 95}),
}
OPTIONS = '-m "/home/zelda/my models/llama-2-7b.Q4_0.gguf" -hft hf_x -r 5'
PASTED = f"""zelda@attic:~/llama.cpp$ ./build/bin/llama-bench {OPTIONS} | tee /home/zelda/a
load_backend: loaded CUDA backend from /home/zelda/llama.cpp/libggml-cuda.so
{RTX_3060}{log({"pp512": 1850, "tg128": 66})}
My cat sat on the fan. $(touch hacked)
"""


def workflow_step(folder, name, cwd, **variables):
    """Run a step of the project's workflow as GitHub would."""
    workflow = (folder / ".github/workflows/sitegen.yml").read_text("utf-8")
    script = re.search(rf"- name: {name}\n +run: (\|\n(?: {{10}}.*\n)+|.*)", workflow)[1].removeprefix("|")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "PROJECT": ".", **{name: str(value) for name, value in variables.items()}}
    return subprocess.run(["bash", "-ec", textwrap.dedent(script)], cwd=cwd, env=env, capture_output=True, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="the workflow's commands are for Linux")
def test_from_pasted_text_to_the_rebuilt_scoreboard(reader, tmp_path):
    git(tmp_path, "init", "--bare", "origin.git")
    git(tmp_path, "clone", "origin.git", "current")
    keeper = write(tmp_path / "current", KEPT)
    sitegen("init", keeper)
    for step in (("add", "."), ("commit", "-m", "Start"), ("push", "origin", "main")):
        git(keeper, *step)
    assert workflow_step(keeper, "Build the site", keeper, RUNNER_TEMP=tmp_path).returncode == 0

    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    reader.open(tmp_path / "site", "")
    assert "llama-bench -m MODEL.gguf -p 512 -n 128" in reader.dialog("#submit-open")
    assert "Normal." in reader.paste(PASTED) and violations(reader) == []
    link = urlsplit(reader.page.get_attribute("#submit a", "href"))
    (name,), (text,) = (parse_qs(link.query)[key] for key in ("filename", "value"))
    assert link[:3] == ("https", "github.com", "/OWNER/REPO/new/main") and text == reader.text("#submit pre")
    assert text.startswith('```\n$ llama-bench -m "llama-2-7b.Q4_0.gguf" -r 5\nggml_cuda_init')
    assert not re.search("zelda|attic|cat|hf_x", text) and all(url.startswith("file:") for url in asked)

    git(tmp_path, "clone", "origin.git", "proposed")
    proposed = write(tmp_path / "proposed", {name: text})
    for step in (("add", "."), ("commit", "-m", "Mine"), ("push", "origin", "HEAD:refs/pull/1/head")):
        git(proposed, *step)
    write(proposed, {"sitegen.toml": "this is never read"})
    summary = tmp_path / "summary.md"
    assert workflow_step(keeper, "Check the results", tmp_path, GITHUB_STEP_SUMMARY=summary).returncode == 0
    assert "It holds 2 results, on RTX 3060." in summary.read_text("utf-8")
    assert "| tg128 | CUDA | 66.0 | 3 of 3 | 1 result, 70.0. This is 0.94× the best |" in summary.read_text("utf-8")

    git(keeper, "pull", "origin", "refs/pull/1/head")
    workflow_step(keeper, "Build the site", keeper, RUNNER_TEMP=tmp_path)
    reader.open(tmp_path / "site", "")
    assert reader.speeds("[data-machine$='3060']")[1] == "70.0 2 submissions, 66.0 to 70.0"
    reader.dialog("tr[data-machine$='3060'] td[data-test=tg128] .speed")
    credit = reader.page.get_attribute("#details a:text('on GitHub')", "href")
    assert credit == "https://github.com/OWNER/REPO/blob/HEAD/results/3060.md?plain=1#L6"


def test_output_that_names_no_hardware_needs_a_line_for_it(reader, build):
    reader.open(build(KEPT), "")
    reader.paste(log(backend="Metal"))
    assert reader.page.locator("#submit a").count() == 0
    reader.page.fill("#submit-hardware", "apple M3 Pro")
    assert reader.text("#submit pre").startswith("Hardware: Apple M3 Pro\n")
    assert "results%2Fapple-m3-pro-" in reader.page.get_attribute("#submit a", "href")
    assert "Only llama-bench's table" in reader.paste(lines(record()))


def test_a_site_without_submissions_offers_none(reader, small):
    reader.open(small)
    assert "Add my result" not in reader.paste(log()) + reader.text("header")


def test_an_impossible_speed_leads_nothing(reader, case):
    reader.open(case("slipped-decimal"), "view=scoreboard")
    assert reader.names("machine")[0].endswith("3090") and "705" not in reader.text("main")
    reader.follow("view=summary")
    assert "705" not in reader.text("main")
    reader.follow("view=grid&columns=machine")
    (slipped,) = (cell for cell in reader.cells(test="tg128") if "705" in cell["text"])
    assert (slipped["state"], slipped["text"][0]) == ("ok", "!")
