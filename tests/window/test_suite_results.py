"""A suite is one result: run, named, listed, repeated, deleted, compared and reported as one."""
import copy
import json
import uuid

import pytest

from desktop import clipboard, wait_for, xdotool
from saved import contents, count_saved, history, save_each_run, saved_runs

TINY_SUITE = """
cpu-latency --sizes 16K --effort quick --label first
cpu-latency --sizes 32K --effort quick --label second
gpu-latency --device 99
"""


@pytest.fixture
def overview(fixtures):
    """From 0.2.0, so its runs do not say that they belong together."""
    return json.loads((fixtures / "releases/0.2.0/results/overview.json").read_text())


def with_slower_reads(result):
    slower = copy.deepcopy(result)
    for run in slower["runs"]:
        if run["test"] == "cpu-bandwidth" and run["options"]["op"] == "read":
            for point in run["series"][0]["points"]:
                point.update({key: point[key] / 2 for key in ("value", "low", "high")})
    return slower


def wait_for_rows(window, count):
    wait_for(lambda: window.count_results() == count, f"{count} rows")


def enter_name(window, name):
    window.type_into("Name", name)
    window.press("Save")


@pytest.mark.slow
def test_a_suite_file_is_run_named_and_repeated(open_window, tmp_path):
    (tmp_path / "bad.txt").write_text("cpu-latency\ncpu-latency --sizes many\n")
    (tmp_path / "tiny.txt").write_text(TINY_SUITE)
    window = open_window(page="Suites")
    window.press("Choose…")
    window.pick_path("Run a Suite File", tmp_path / "bad.txt")
    window.see("line 2")
    window.press("OK")
    window.press("Choose…")
    window.pick_path("Run a Suite File", tmp_path / "tiny.txt")
    window.find("Measure Again", "push button")
    window.see("Skipped: ")
    window.press("Name Result")
    enter_name(window, "<b>XMP & co")
    window.see(": <b>XMP & co")
    window.press("Show on Plot")
    window.see("Plot of first")

    window.open_page("Results")
    window.see("first: 16 KiB ")
    window.see("2 runs")
    wait_for_rows(window, 1)
    window.act_on_result("Run Again")
    wait_for(lambda: count_saved(tmp_path) == 4, "the repeat")
    window.open_page("Results")
    wait_for_rows(window, 2)
    window.close()
    assert sorted(run["suite"]["label"] for run in saved_runs(tmp_path)) == [
        "", "", "<b>XMP & co", "<b>XMP & co"]


@pytest.mark.slow
def test_an_unmarked_overview_in_the_history_is_one_result(open_window, tmp_path, overview):
    save_each_run(tmp_path, overview)
    saved = contents(history(tmp_path))
    window = open_window(page="Results")
    window.see("RAM latency ")
    window.see(f"{len(saved)} runs")
    wait_for_rows(window, 1)
    window.act_on_result("Delete")
    window.see("No Results Yet")
    assert count_saved(tmp_path) == 0
    window.press("Undo")
    window.see("RAM latency ")
    window.act_on_result("Open")
    window.see("RAM Latency: ")
    assert contents(history(tmp_path)) == saved

    window.open_page("Results")
    window.see("RAM latency ")
    window.act_on_result("Name and Comment")
    enter_name(window, "stock")
    window.see("Overview: stock")
    wait_for_rows(window, 1)
    window.open_page("Overview")
    window.see("Overview: stock")
    window.close()
    assert len({(run["suite"]["id"], run["suite"]["label"]) for run in saved_runs(tmp_path)}) == 1


@pytest.mark.slow
def test_an_opened_overview_is_compared_and_reported(open_window, tmp_path, overview):
    save_each_run(tmp_path, overview)
    # It has the ids of the saved one, and must not mix with that.
    (tmp_path / "slower.json").write_text(json.dumps(with_slower_reads(overview)))
    window = open_window(tmp_path / "slower.json")
    window.see("RAM Latency: ")
    assert count_saved(tmp_path) == 2 * len(overview["runs"])
    window.open_page("CPU bandwidth")
    assert not any(name.startswith("Plot of") for name in window.names())

    window.open_page("Overview")
    window.press("Compare With…")
    window.see("RAM latency ")
    window.pick_results("Compare With", "Compare", "Overview")
    window.see("fell 50%")
    window.press("Copy Report")
    wait_for(lambda: b"fell 50%" in clipboard("UTF8_STRING"), "the report")
    window.focus("Comparison")
    xdotool("key", "ctrl+e")
    window.press("Save As…")
    window.save_as(tmp_path / "change.html")
    wait_for(lambda: (tmp_path / "change.html").exists(), "the page")
    assert "fell 50%" in (tmp_path / "change.html").read_text()
    window.close()


def test_a_fleet_shows_its_odd_node(open_window, tmp_path, overview):
    (tmp_path / "nodes").mkdir()
    for number in range(6):
        result = with_slower_reads(overview) if number == 4 else copy.deepcopy(overview)
        for run in result["runs"]:
            run["id"] = str(uuid.uuid4())
        (tmp_path / f"nodes/<i>{number}.json").write_text(json.dumps(result))
    window = open_window(page="Results")
    window.press("Screen a Fleet…")
    window.pick_path("Folder of Results", tmp_path / "nodes")
    window.see("5 nodes show no fault")
    window.press("Limits and Nodes")
    window.press("Every Node", "check box")
    window.see("<i>0.json")
    rows = [name for name in window.names("list item") if ".json" in name]
    assert "<i>4.json" in rows[0]
    window.close()
