"""Is my speed normal?"""

from playwright.sync_api import expect

from tests.support import lines, log, record

MID = {"size": "7.00 GiB", "params": "7.00 B"}


def test_yours_stands_among_the_matching_results_with_its_ratio_and_settings(reader, small):
    reader.open(small)
    reader.paste(log({"pp512": 1500, "tg64": 40}, n_ubatch=128, **MID))
    assert reader.texts("#yours .ladder li") == [
        "vulkan2,000",
        "Yours · CUDA1,500",
        "cuda1,000",
        "cuda-fast500",
    ]
    assert reader.text("#yours .figure") == "0.75× the best here, and number 2 of 4"
    assert reader.texts("#yours .apart li") == ["micro-batch (-ub): yours 128, the best not stated"]
    assert "no such test of this model" in reader.text("#yours .card:last-child")


def test_nothing_is_sent_or_stored(reader, small):
    reader.open(small)
    asked = []
    reader.page.on("request", lambda request: asked.append(request.url))
    assert "Yours" in reader.paste(log({"pp512": 1234.5}, **MID))
    kept = reader.page.evaluate("() => JSON.stringify([localStorage, sessionStorage, history.state, location.href])")
    assert "1234" not in kept
    assert [url for url in asked if not url.startswith(small.as_uri()) or "?" in url] == []


def test_with_no_matching_model_the_nearest_is_offered(reader, small):
    reader.open(small)
    assert "No model on this site matches" in reader.paste(lines(record(25)))
    assert reader.texts("#yours .offers a")[0] == "mid-Q8_0"
    reader.page.locator("#yours .offers button").first.click()
    expect(reader.page.locator("#yours-results")).to_contain_text("only a rough guide")
    expect(reader.page.locator("#yours .figure")).to_contain_text("0.50×")


def test_a_line_that_cannot_be_read_is_named_and_nothing_else_is_shown(reader, small):
    reader.open(small)
    assert (
        reader.paste(log(**MID).replace("50.00", "fifty"))
        == "Line 4: the t/s cell is not a rate such as 812.40 ± 3.15."
    )
    assert "over 2 MB" in reader.paste("x" * 2_000_001)


def test_a_file_can_be_chosen_or_dropped_and_output_pasted_anywhere(reader, small):
    reader.open(small)
    ladder = reader.page.locator("#yours .is-yours")
    reader.dialog("#yours-open")
    saved = {"name": "run.txt", "mimeType": "text/plain", "buffer": log({"tg128": 11}, **MID).encode("utf-16")}
    reader.page.set_input_files("#yours-file", saved)
    expect(ladder).to_contain_text("11.0")
    script = """([kind, text]) => {
        const data = new DataTransfer();
        data.items.add(...(kind === "drop" ? [new File([text], "run.md")] : [text, "text/plain"]));
        const Kind = kind === "drop" ? DragEvent : ClipboardEvent;
        document.dispatchEvent(new Kind(kind, { dataTransfer: data, clipboardData: data }));
    }"""
    for kind, tps in (("drop", 12), ("paste", 13)):
        reader.page.keyboard.press("Escape")
        reader.page.evaluate(script, [kind, log({"tg128": tps}, **MID)])
        expect(ladder).to_contain_text(f"{tps}.0")


def test_it_is_ranked_among_every_machine(reader, repository):
    reader.open(repository("bonsai-community"), "")
    reader.paste(log({"tg128": 64.96}, model="qwen35 27B Q2_0", size="6.66 GiB", params="26.90 B"))
    assert reader.text("#yours .figure") == "0.50× the best here, and number 4 of 11"
