"""A slow or broken disk, a wide selection or new hardware loses nothing and misleads nobody."""
import json
import os
import subprocess
import uuid

import pytest

from desktop import clipboard, wait_for, xdotool
from firmware import memory_table, module, replay
from saved import count_saved, fill_history, history, save_each_run, saved_runs


def ask_to_close(window):
    window.focus("Memscope")
    xdotool("key", "ctrl+w")


def measure(window):
    window.type_into("Sizes", "16K")
    window.press("Run")
    window.see("Done in")


def test_the_window_answers_and_writes_in_order_while_the_disk_hangs(open_window, tmp_path,
                                                                     fixtures):
    fill_history(tmp_path, fixtures / "v1-curves.json", 1)
    path = history(tmp_path) / "0.json"
    text = path.read_text()
    window = open_window(page="Results")
    window.see("Run no0.")
    path.unlink()
    os.mkfifo(path)
    window.act_on_result("Name and Comment")
    with path.open("w") as disk:  # the window is now reading it
        path.unlink()
        window.open_page("CPU latency")
        measure(window)
        ask_to_close(window)
        wait_for(lambda: window._find_window_id("Memscope") is None, "the window to go")
        assert window.process.poll() is None and count_saved(tmp_path) == 0
        disk.write(text)
    assert window.process.wait(timeout=60) == 0
    assert [run["status"] for run in saved_runs(tmp_path)] == ["complete"]
    assert "CRITICAL" not in window.log.read_text()


@pytest.fixture
def broken_disk(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/memscope").write_text("in the way")


@pytest.mark.slow
def test_closing_offers_to_export_what_could_not_be_saved(open_window, tmp_path, broken_disk):
    window = open_window()
    measure(window)
    window.press("OK")
    wait_for(lambda: not window.names("dialog"), "the dismissal")
    ask_to_close(window)
    window.see("1 run could not be saved")
    window.press("Cancel")
    wait_for(lambda: not window.names("dialog"), "the dismissal")
    ask_to_close(window)
    window.see("1 run could not be saved")
    window.press("Export and Close…")
    window.save_as(tmp_path / "kept.json")
    assert window.process.wait(timeout=60) == 0
    run, = json.loads((tmp_path / "kept.json").read_text())["runs"]
    assert (run["test"], run["status"]) == ("cpu-latency", "complete")


@pytest.mark.slow
def test_a_run_that_closing_stops_is_not_lost_unasked(open_window, broken_disk):
    window = open_window()
    window.choose("Effort", 3, "Thorough")
    window.press("Run")
    window.wait_for_points()
    ask_to_close(window)
    window.press("Stop and Close")
    window.see("1 run could not be saved")
    window.press("Discard")
    assert window.process.wait(timeout=60) == 0


def test_every_selected_result_is_compared_or_named(open_window, tmp_path, fixtures):
    chosen = [("cpu-tlb", "Lonely", 1), ("cpu-fetch", "Fetch", 1), ("cpu-latency", "Chase", 1),
              ("cpu-fetch", "Fetch", 0.5), ("cpu-latency", "Chase", 4)]
    for day, (test, label, factor) in enumerate(chosen, 1):
        result = json.loads((fixtures / f"releases/0.2.0/results/{test}.json").read_text())
        run, = result["runs"]
        run.update(id=str(uuid.uuid4()), label=label, started=f"2026-03-0{day}T12:00:00Z")
        for point in run["series"][0]["points"]:
            point.update({key: point[key] * factor for key in ("value", "low", "high")})
        save_each_run(tmp_path, result)
    window = open_window(page="Results")
    window.see("Lonely")
    window.click("Select All", "check box")
    window.see("5 selected")
    window.press("Compare")
    window.see("Not compared")
    window.press("Copy Report")
    report = wait_for(lambda: b"Not compared" in (text := clipboard("UTF8_STRING")) and text,
                      "the report").decode().replace("−", "-")
    assert "-50" in report and "+300" in report
    assert ["Lonely" in line for line in report.splitlines() if "Not compared" in line] == [True]
    window.close()


def save_check_up(build, home, change, **environment):
    result = json.loads(subprocess.check_output(
        [build / "src/memscope-cli", "run", "cpu-latency", "--sizes=16K", "--format=json"],
        env={**os.environ, **environment}))
    result["runs"][0]["suite"] = {"id": "1", "name": "check", "label": "old", "part": "overview"}
    change(result["runs"][0]["machine"])
    save_each_run(home, result)


def test_a_check_up_of_other_modules_is_not_current(open_window, tmp_path, build):
    machine = replay(memory_table([module("DIMM_A2"), module("DIMM_B2")]), tmp_path)
    save_check_up(build, tmp_path, lambda facts: facts["modules"].pop(), **machine)
    window = open_window(page=None, **machine)
    window.see("Module added, DIMM_B2: 8 GiB")
    assert "Measure Again" not in window.names()


@pytest.mark.parametrize("change, told", [
    ({"kernel": "0.1"}, None),
    ({"cpu": "Older <b>chip"}, "Processor: Older <b>chip → "),
    ({"ram": 1 << 29}, "Memory: 512 MiB → ")])
def test_a_check_up_of_other_hardware_is_not_current(open_window, tmp_path, build, change, told):
    save_check_up(build, tmp_path, lambda facts: facts.update(change))
    window = open_window(page=None)
    window.see(told or "Check-up: old")
    assert window.shows_page("Check-up")
    if told:
        assert "Check-up: old" not in window.names()
        window.see("check again")
        window.open_page("Results")
        window.act_on_result("Open")
        window.find("Measure Again", "push button")
    window.close()


@pytest.mark.slow
def test_a_run_that_was_exported_needs_no_question(open_window, tmp_path, broken_disk):
    window = open_window()
    measure(window)
    window.press("OK")
    window.press("Export…")
    window.press("Save As…")
    window.save_as(tmp_path / "kept.json")
    window.see_toast("Saved “kept.json”")
    window.close(apart_from="recently used")
