"""The pages of models and machines in a browser: how readers reach them, and where they lead."""

import re
import shlex

import pytest
from playwright.sync_api import expect

from tests.support import lines, log, record


def open_page(reader, site, address):
    reader.page.goto((site / address).as_uri())


@pytest.mark.parametrize(
    "view", ["summary", "scoreboard", "grid", "overview", "compare&by=backend", "planner", "changes", "failures"]
)
def test_a_models_name_leads_to_its_page_from_every_view(reader, demo, view):
    reader.open(demo, f"view={view}{'&columns=machine' * (view == 'failures')}")
    model = reader.page.locator("a.model-name").first.get_attribute("title")
    reader.page.locator("a.model-name").first.click()
    reader.page.wait_for_url(re.compile(r"/models/[^/]+\.html$"))
    assert model.startswith(reader.text("h1"))


@pytest.mark.parametrize(
    ("fragment", "page_name"),
    [
        ("view=model&model=mid-Q8_0&sort=pp", "mid.html"),
        ("view=model&model=mid-Q8_0|dual", "mid.html"),
        ("view=model&model=nothing", "index.html"),
    ],
)
def test_a_link_to_the_model_view_goes_to_the_page(page, small, fragment, page_name):
    page.goto(f"{(small / 'index.html').as_uri()}#{fragment}")
    expect(page).to_have_url((small / "models" / page_name).as_uri())


def test_the_page_answers_first_and_has_every_quant_backend_and_failure(reader, r9700):
    open_page(reader, r9700, "models/qwen3-coder-30b-a3b-instruct.html")
    assert reader.text(".answer") == (
        "Qwen3-Coder-30B-A3B-Instruct generates up to 113 t/s on the Radeon AI PRO R9700 (Q4_K_M, vulkan_amdvlk)."
    )
    assert [row[0].split()[0] for row in reader.rows("#speeds")] == ["Q4_K_M", "Q8_K_XL", "BF16"]
    assert len(reader.rows("#setups details[open]")) == 18
    assert "with vulkan_amdvlk" in reader.text("#commands .card")


@pytest.mark.parametrize("address", ["models/llama-8b-synth.html", "models/smollm2-135m-instruct.html"])
def test_every_number_opens_its_own_log(reader, demo, address):
    open_page(reader, demo, address)
    links = reader.page.locator("a[href*='result=']").evaluate_all("(all) => all.map((link) => link.hash)")
    assert len(links) > 8
    for link in dict.fromkeys(links):
        reader.open(demo, link[1:])
        speed = float(link.rpartition("%7C")[2])
        expect(reader.page.locator("dialog[open]")).to_contain_text(f"{speed:.2f}")


def test_each_command_repeats_the_run_above_it_and_keeps_a_name_one_argument(reader, build):
    runs = [record(50 + fa, model="it's $(x)", flash_attn=fa, n_ubatch=512, type_k="q8_0", n_depth=64) for fa in (0, 1)]
    (page,) = build({"run.jsonl": lines(*runs)}).glob("models/it*.html")
    reader.page.goto(page.as_uri())
    assert reader.texts("#commands h3 a") == ["51.0 t/s"] * 2
    assert shlex.split(reader.texts("#commands code")[-1]) == [
        *["llama-bench", "-m", "it's $(x).gguf"],
        *["-p", "0", "-n", "128", "-d", "64", "-ctk", "q8_0", "-fa", "1"],
    ]


def test_a_run_of_the_fork_is_repeated_without_a_depth_option(reader, build):
    open_page(reader, build({"a__cuda.log": log({"tg128@pp4096": 20}, build=3900, rtr=1)}), "models/a.html")
    (command,) = reader.texts("#commands code")
    assert "-gp 4096,128" in command and " -d " not in command


@pytest.mark.parametrize(
    ("name", "fragment", "found"),
    [
        ("bonsai-community", "view=scoreboard&q=DGX Spark", "DGX Spark"),
        ("bonsai-community", "view=scoreboard&q=RTX 5060 Ti 16 GB", "RTX 5060 Ti"),
        ("bonsai-community", "view=scoreboard&q=AMD", "Strix Halo"),
        ("cloud-servers", "view=scoreboard&q=genoa", "cpx62"),
        ("r9700", "view=summary&q=qwen3-30b", "Qwen3-Coder-30B"),
        ("r9700", "view=summary&q=qwen3 30b r9700", "Qwen3-Coder-30B"),
        ("r9700", "view=summary&q=dual", "Devstral"),
    ],
)
def test_the_search_finds_what_people_type(request, reader, repository, name, fragment, found):
    reader.open(request.getfixturevalue(name) if name == "r9700" else repository(name), fragment)
    assert found in reader.text("#tables") and "gemma-3-4b" not in reader.text("#tables")


def test_the_search_finds_a_machine_by_its_hardware_and_a_model_by_its_parts(reader, build):
    files = {
        "attic/a.jsonl": lines(record(model="Heron3-Coder-30B-Q4_0", gpu_info="AMD Radeon RX 7900 XTX")),
        "shed/a.jsonl": lines(record(model="Heron3-Coder-30B-Q4_0"), record(model="wren-1B-Q4_0")),
        "sitegen.toml": '[[source]]\npattern = "{machine}/*.jsonl"',
    }
    reader.open(build(files), "view=scoreboard&q=amd 7900")
    assert reader.names("machine") == ["attic"]
    reader.follow("view=summary&q=heron3-30b")
    assert "Heron3" in reader.text("#tables") and "wren" not in reader.text("#tables")
