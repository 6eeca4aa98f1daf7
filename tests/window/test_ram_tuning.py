"""Tuning the RAM in the window: trials, and their log."""
import csv
import os
import resource

import pytest

import trials
from desktop import wait_for, xdotool
from saved import fill_history, history, save_each_run, saved_runs

NAMES = ["6200", "6800", "6600", "6400", "Tight, again", "Tight", "EXPO", "Stock"]


@pytest.fixture
def tuner(open_window, tmp_path):
    """A window that opens on a log of eight trials."""
    for runs in trials.eight_settings():
        save_each_run(tmp_path, {"format": "memscope", "version": 1, "runs": runs})
    window = open_window(page="Tuning")
    window.find("Export Log…")
    return window


def in_log(window, role="label"):
    return wait_for(lambda: [each for each in window.find("Side by side").descendants()
                             if each.role == role], "the log")


def cells(window):
    return wait_for(lambda: [label.name for label in in_log(window)], "the cells")


def order(window):
    return [name for name in cells(window) if name in NAMES and not name.isdigit()]


def click_in_log(window, name, role="label"):
    window.focus("Memscope")
    window.point_at(next(each for each in in_log(window, role) if each.name.startswith(name)))
    xdotool("click", 1)


def act_on(window, name, item, key):
    window.focus("Memscope")
    button = wait_for(lambda: [each for each in window.find("Side by side").descendants()
                               if each.name == f"Actions for {name}"], "the menu")[0]
    window.point_at(button)
    xdotool("click", 1)
    wait_for(lambda: any(item in each.name for each in button.descendants()), item)
    xdotool("key", key)


@pytest.mark.slow
def test_the_log_tells_each_trial_sorts_and_exports(tuner, tmp_path):
    assert order(tuner) == NAMES[4:]
    said = cells(tuner)
    assert [said.count(words) for words in ("best stable", "machine froze", "stopped early",
                                            "memory errors")] == [1, 2, 1, 1]
    assert any(cell.startswith("≈66.3") for cell in said)
    assert tuner.text_of("Your note") == "CL30\nVDD 1.40"

    tuner.click("Sort By")
    tuner.find("Number", "menu item", whole=False)
    xdotool("key", "Down", "Down", "Return")
    wait_for(lambda: order(tuner)[0] == "Tight", "the order by result")
    click_in_log(tuner, "Latency")
    wait_for(lambda: order(tuner) == ["Tight", "Tight, again", "EXPO", "Stock"], "the new order")
    tuner.press("Export Log…")
    tuner.focus("Export")
    tuner.choose("Format", 6, "CSV")
    tuner.press("Save As…")
    tuner.save_as(tmp_path / "log.csv")
    wait_for((tmp_path / "log.csv").exists, "the file")
    rows = list(csv.DictReader((tmp_path / "log.csv").open()))
    assert [row["name"] for row in rows][::7] == ["6800", "Stock"]
    tuner.close()


@pytest.mark.slow
def test_a_row_can_be_edited_deleted_shared_and_opened(tuner, tmp_path):
    act_on(tuner, "6400", "Name and Note", "n")
    tuner.type_into("Name", "Too fast")
    [each for each in tuner.widgets() if each.name == "Your note"][-1].set_text("CL30\nVDD 1.45")
    tuner.press("Save")
    wait_for(lambda: {"Too fast", "CL30 · VDD 1.45"} <= set(cells(tuner)), "the new words")

    act_on(tuner, "Too fast", "Delete", "d")
    wait_for(lambda: "Too fast" not in cells(tuner), "the row to go")
    assert "Too fast" not in {run["suite"]["label"] for run in saved_runs(tmp_path)}

    act_on(tuner, "6200", "Share", "s")
    tuner.focus("Share")
    xdotool("key", "Escape")
    wait_for(lambda: not tuner._find_window_id("Share"), "the card to close")
    click_in_log(tuner, "Tight, again")
    tuner.see("Trial: Tight, again")
    tuner.close()


@pytest.mark.slow
def test_old_trials_are_found_and_the_results_around_them_are_still_listed(open_window, tmp_path,
                                                                           fixtures):
    fill_history(tmp_path, fixtures / "releases/0.2.0/results/cpu-latency.json", 400)
    for runs in trials.eight_settings():
        save_each_run(tmp_path, {"format": "memscope", "version": 1, "runs": runs})
    for path in history(tmp_path).glob("*-*.json"):
        os.utime(path, (0, 0))
    window = open_window(page="Tuning")
    window.find("Export Log…")
    assert order(window) == NAMES[4:]
    window.open_page("Results")
    window.type_into("Search", "run no0.")
    window.see("Run no0.")
    window.close()


def test_a_new_setting_costs_a_name_and_enter(open_window, tmp_path):
    window = open_window(page="Tuning")
    # The error test takes all that it may.
    resource.prlimit(window.process.pid, resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    window.find("No Trials Yet")
    window.type_into("Duration", "soon")
    wait_for(lambda: not window.is_enabled("Run Trial"), "the refusal")
    window.type_into("Duration", "1h")
    window.type_into("Your note", "CL30\nVDD 1.35")
    window.click("Name of the setting")
    xdotool("type", "EXPO")
    xdotool("key", "Return")
    window.find("Measuring latency and bandwidth")
    wait_for(lambda: saved_runs(tmp_path), "the first record")
    window.press("Stop")
    wait_for(lambda: {"EXPO", "stopped early", "CL30 · VDD 1.35"} <= set(cells(window)), "the row")
    assert window.text_of("Name of the setting") == ""
    window.close()

    window = open_window(page=None)
    assert "EXPO" in cells(window)
    assert (window.text_of("Your note"), window.text_of("Duration")) == ("CL30\nVDD 1.35", "1h")
    window.close()
