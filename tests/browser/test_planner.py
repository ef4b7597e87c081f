import pytest
from playwright.sync_api import expect

from tests.support import log


def plans(reader):
    return [(row[0].split("-")[0], *row[1:4]) for row in reader.rows()]


def test_the_best_backend_depends_on_the_request(reader, small):
    # A token takes twice as long at depth 4096, so 2048 of them take 1.25 times what they would at depth 0.
    reader.open(small, "view=planner&prompt=2048&reply=2048")
    assert plans(reader)[:2] == [("tiny", "18.24 s", "0.32 s", "cuda-fast"), ("mid", "74.24 s", "2.56 s", "cuda")]
    assert reader.rows()[1][5] == "pp512 1,000 at 0, 500 at 4,096 tg128 50.0 at 0, 25.0 at 4,096"
    assert "1000.00 ± 0.10" in reader.dialog("tbody tr:nth-child(2) .rates button")
    reader.page.keyboard.press("Escape")
    reader.fill("#option-reply", "0")
    assert plans(reader)[1] == ("mid", "1.28 s", "1.28 s", "vulkan")


def test_past_the_deepest_measurement_a_time_is_a_lower_bound(reader, small):
    reader.open(small, "view=planner&depth=4096&prompt=2000&reply=25")
    assert plans(reader)[1] == ("mid", "at least 4.00 s", "at least 2.00 s", "vulkan")


def test_with_one_measured_depth_every_time_is_a_lower_bound(reader, build):
    reader.open(build({"a__x.log": log()}), "view=planner")
    assert plans(reader)[0][1:3] == ("at least 12.00 s", "at least 2.00 s")


@pytest.mark.parametrize(
    ("fragment", "reason"),
    [
        ("prompt=-5", "“Prompt tokens” must be a number, 0 or more."),
        ("reply=many", "“Reply tokens” must be a number, 0 or more."),
        ("prompt=0&reply=0", "Ask for at least one token"),
        ("q=absent", "Try fewer search words"),
    ],
)
def test_an_empty_list_gives_its_reason(reader, small, fragment, reason):
    reader.open(small, f"view=planner&{fragment}")
    assert reason in reader.text("#tables")
    assert "measured" not in reader.text("#tables")


def test_a_model_has_one_line_over_all_experiments(reader, repository):
    reader.open(repository("bc250-lab"), "view=planner&q=qwen2+1.5B")
    assert [row[3] for row in reader.rows()] == ["Vulkan_radv"]
    assert reader.texts(".lead.warning") == []


def test_the_quiet_line_says_where_the_compared_runs_differ(reader, build):
    reader.open(build({"a__x.log": log(n_ubatch=512), "a__y.log": log(n_ubatch=2048)}), "view=planner")
    assert "differ in micro-batch (512 or 2048)" in reader.text(".caveats")


def test_a_doubtful_rate_keeps_its_mark(reader, case):
    reader.open(case("disagreeing-repeats"), "view=planner")
    assert reader.texts(".rates .doubt")
    assert "(! its runs range from" in reader.csv()


def test_the_size_limit_leaves_out_larger_models(reader, small):
    reader.open(small, "view=planner")
    reader.fill("#option-max-gib", "7")
    assert [plan[0] for plan in plans(reader)] == ["tiny", "mid"]
    reader.fill("#option-max-gib", "0.01")
    assert "Raise the size limit" in reader.text("#tables")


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
    assert reader.text(".lead.warning").startswith("No estimate for 1 model, for lack of a prompt or generation speed")
