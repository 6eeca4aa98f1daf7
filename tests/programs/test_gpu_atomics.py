"""gpu-atomics on PoCL and lavapipe. test_vulkan.py runs it under the validation layers."""
import csv
import json
import os

import pytest

BRIEF = "gpu-atomics --max-groups 2 --repeats 1"
ONE_THREAD = {"POCL_MAX_PTHREAD_COUNT": "1", "POCL_MAX_CPU_CU_COUNT": "1", "LP_NUM_THREADS": "1"}
# No core finishes an atomic add in under a cycle, unless a compiler has merged several.
MOST_GOPS_PER_CPU = 8


def by_key(run):
    return {series["key"]: series for series in run["series"]}


def notes(run):
    return {note["code"]: note["text"] for note in run["notes"]}


@pytest.mark.parametrize("path", ["global", "local"])
def test_adds_are_measured_at_doubling_counts(cli, path):
    run = cli.measure(f"gpu-atomics --path {path} --max-groups 9 --repeats 1")
    assert f"{path} atomics" in run["label"]
    for key in "uncontended", "contended":
        series = by_key(run)[key]
        assert (series["x_unit"], series["unit"]) == ("work-groups", "Gop/s")
        assert [point["x"] for point in series["points"]] == [1, 2, 4, 9]
        assert all(point["value"] < MOST_GOPS_PER_CPU * point["x"] for point in series["points"])


@pytest.mark.parametrize("api", ["opencl", "vulkan"])
@pytest.mark.parametrize("path", ["global", "local"])
def test_sides_that_run_in_turn_neither_hang_nor_give_a_figure(cli, lavapipe, api, path):
    run = cli.measure(f"{BRIEF} --api {api} --path {path}", **lavapipe, **ONE_THREAD)
    assert run["status"] == "complete" and list(by_key(run)) == ["uncontended", "contended"]
    assert "never ran at the same time" in notes(run)["not-together"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize("api", ["opencl", "vulkan"])
@pytest.mark.slow
@pytest.mark.alone
def test_sides_that_run_at_once_give_a_figure(cli, lavapipe, api):
    was_busy = False
    for _ in range(15):
        run = cli.measure(f"gpu-atomics --max-groups 2 --repeats 25 --api {api}", **lavapipe)
        was_busy |= "other-load" in notes(run)
        if "not-together" not in notes(run):
            break
    if was_busy and "not-together" in notes(run):
        pytest.skip("other programs kept the two sides apart")
    series = by_key(run)["hand-over"]
    point, = series["points"]
    assert (series["unit"], point["x"]) == ("ns", 2) and point["value"] > 1


@pytest.mark.parametrize("path", ["global", "local"])
@pytest.mark.parametrize("fault,kernel,launch", [
    ("drops-launch", "add_up", 1), ("drops-group", "add_up", 0), ("drops-launch", "hand_over", 0),
    ("corrupts", "", 0)])
def test_a_wrong_count_fails_the_run(cli, faulty, path, fault, kernel, launch):
    result = cli(f"run {BRIEF} --path {path}", code=3, **faulty(fault), FAULT_KERNEL=kernel,
                 FAULT_AT=str(launch))
    assert "wrong count" in result.stderr


def test_a_wrong_count_fails_the_run_under_vulkan(cli, faulty_vulkan):
    assert "wrong count" in cli("run gpu-atomics --api vulkan --max-groups 2 --repeats 1000",
                                code=3, **faulty_vulkan("skips-kernels")).stderr


def test_the_summary_takes_the_last_adds_and_the_first_hand_over(cli, tmp_path):
    result = cli.json(f"run {BRIEF}")
    result["runs"][0]["series"] = [
        {"key": key, "label": key, "x_unit": "work-groups", "unit": unit,
         "points": [{"x": 2, "value": value}, {"x": 4, "value": value + 1}]}
        for key, unit, value in [("uncontended", "Gop/s", 20), ("contended", "Gop/s", 2),
                                 ("hand-over", "ns", 200)]]
    (tmp_path / "made.json").write_text(json.dumps(result))
    figures = cli.json("show made.json")["runs"][0]["summary"]["figures"]
    assert [(figure["key"], figure["value"], figure["detail"]) for figure in figures] == [
        ("uncontended", 21, "4 work-groups"), ("contended", 3, "4 work-groups"),
        ("hand-over", 200, "2 work-groups")]


def test_it_is_exported_and_fewer_adds_are_a_regression(cli, tmp_path):
    cli(f"run {BRIEF} -o old.json -o old.csv -o old.png")
    assert (tmp_path / "old.png").stat().st_size > 0
    with open(tmp_path / "old.csv") as file:
        assert [row["unit"] for row in csv.DictReader(file)].count("Gop/s") == 4
    read_back = cli.json("show old.csv")["runs"][0]["summary"]["figures"]
    assert [figure["key"] for figure in read_back][:2] == ["uncontended", "contended"]
    result = json.loads((tmp_path / "old.json").read_text())
    for name, value in ("fast", 10), ("slow", 1):
        by_key(result["runs"][0])["contended"]["points"] = [{"x": 2, "value": value}]
        (tmp_path / f"{name}.json").write_text(json.dumps(result))
    cli("compare slow.json fast.json")
    cli("compare fast.json slow.json", code=1)


@pytest.mark.parametrize("path", ["global", "local"])
@pytest.mark.slow
def test_oclgrind_finds_no_race_or_stray_access(oclgrind, path):
    assert oclgrind(f"{BRIEF} --path {path}")["series"][0]["points"]
