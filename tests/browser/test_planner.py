from playwright.sync_api import expect


def plans(reader):
    return [(row[0].split("-")[0], *row[1:4]) for row in reader.rows()]


def test_the_best_backend_depends_on_the_request(reader, small):
    reader.open(small, "view=planner")
    assert plans(reader)[:2] == [("tiny", "2.75 s", "0.25 s", "cuda-fast"), ("mid", "12.00 s", "2.00 s", "cuda")]
    reader.fill("#option-reply", "25")
    assert plans(reader)[1] == ("mid", "2.00 s", "1.00 s", "vulkan")
    reader.click("#context-chips [value='4096']")
    assert plans(reader)[1] == ("mid", "4.00 s", "2.00 s", "vulkan")
    assert reader.rows()[1][5] == "pp512 1000 t/s, tg128 12.5 t/s"
    assert "estimates" in reader.text(".lead")


def test_the_size_limit_leaves_out_larger_models(reader, small):
    reader.open(small, "view=planner")
    reader.fill("#option-max-gib", "7")
    assert [plan[0] for plan in plans(reader)] == ["tiny", "mid"]
    reader.fill("#option-max-gib", "0.01")
    assert "raise the size limit" in reader.text("#tables")


def test_typing_keeps_its_place_and_back_restores_the_field(reader, small):
    reader.open(small, "view=planner")
    field = reader.page.locator("#option-prompt")
    field.select_text()
    field.press_sequentially("8000")
    assert plans(reader)[0] == ("tiny", "3.50 s", "1.00 s", "cuda-fast")
    reader.back()
    expect(field).to_have_value("2000")


def test_a_model_without_a_rate_is_named(reader, small):
    reader.open(small, "view=planner&hide=cuda&hide=cuda-fast")
    assert reader.text(".lead.warning") == "No estimate for 1 model, for lack of a measured rate: big-Q4_0."
