from playwright.sync_api import expect

from tests.support import log


def plans(reader):
    return [(row[0].split("-")[0], *row[1:4]) for row in reader.rows()]


def test_the_best_backend_depends_on_the_request(reader, small):
    # A token takes twice as long at depth 4096, so 2048 of them take 1.25 times what they would at depth 0.
    reader.open(small, "view=planner&prompt=2048&reply=2048")
    assert plans(reader)[:2] == [("tiny", "18.24 s", "0.32 s", "cuda-fast"), ("mid", "74.24 s", "2.56 s", "cuda")]
    assert reader.rows()[1][5] == "pp512 1000 at 0, 500 at 4,096 tg128 50.0 at 0, 25.0 at 4,096"
    assert "1000.00 ± 0.10" in reader.dialog("tbody tr:nth-child(2) .rates button")
    reader.page.keyboard.press("Escape")
    reader.fill("#option-reply", "0")
    assert plans(reader)[1] == ("mid", "1.28 s", "1.28 s", "vulkan")


def test_past_the_deepest_measurement_a_time_is_a_lower_bound(reader, small):
    reader.open(small, "view=planner&depth=4096&prompt=2000&reply=25")
    assert plans(reader)[1] == ("mid", "at least 4.00 s", "at least 2.00 s", "vulkan")


def test_one_measured_depth_is_said_once(reader, build):
    reader.open(build({"a__x.log": log(), "b__x.log": log()}), "view=planner")
    assert [plan[1] for plan in plans(reader)] == ["12.00 s", "12.00 s"]
    assert "Only depth 0 was measured" in reader.text(".lead")


def test_the_size_limit_leaves_out_larger_models(reader, small):
    reader.open(small, "view=planner")
    reader.fill("#option-max-gib", "7")
    assert [plan[0] for plan in plans(reader)] == ["tiny", "mid"]
    reader.fill("#option-max-gib", "0.01")
    assert "raise the size limit" in reader.text("#tables")


def test_typing_keeps_its_place_and_back_restores_the_field(reader, small):
    reader.open(small, "view=planner&reply=0")
    field = reader.page.locator("#option-prompt")
    field.select_text()
    field.press_sequentially("4096")
    assert plans(reader)[0] == ("tiny", "0.77 s", "0.77 s", "cuda-fast")
    reader.back()
    expect(field).to_have_value("2000")


def test_a_model_without_an_estimate_is_named_with_the_reason(reader, small, build):
    reader.open(small, "view=planner&hide=cuda&hide=cuda-fast")
    assert reader.text(".lead.warning").endswith("as runs failed at a depth that this request reaches: big-Q4_0.")
    reader.open(build({"a__x.log": log(), "b__x.log": log({"pp512": 9}) + log({"pp512": 8})}), "view=planner")
    assert reader.text(".lead.warning") == "No estimate for 1 model, for lack of a measured rate: b."
