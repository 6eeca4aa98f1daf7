"""The check-up answers first, and the start page shows what is known without one."""
import json

import pytest

from desktop import PLACES, wait_for
from firmware import memory_table, module, replay, vacant
from saved import saved_runs

MOVED = {"code": "clock-moved", "text": "The clock drifted."}
BUSY = {"code": "other-load", "text": "Others were busy."}
LOW = {"code": "low-bandwidth", "severity": "warning", "text": "It is slow.", "advice": "Look."}


def test_the_start_page_shows_six_places_and_which_module_to_move(open_window, tmp_path):
    slots = [module("DIMM_A1"), module("DIMM_A2"), vacant("DIMM_B1"), vacant("DIMM_B2")]
    window = open_window(page=None, **replay(memory_table(slots), tmp_path))
    assert window.shows_page("Check-up") and window.names("page tab list") == ["Pages"]
    assert [tab.name for tab in window.find("Pages").children()] == list(PLACES)
    assert "Move to DIMM_B2" not in window.names()
    window.press("All memory is on one channel, half the bandwidth", role=None)
    window.see("move the module in DIMM_A1 to DIMM_B2")
    window.find("Channel A, DIMM_A1 8 GiB Move to DIMM_B2, DIMM_A2 8 GiB")
    window.find("Channel B, DIMM_B1 empty, DIMM_B2 empty Put it here")
    window.close()


def write_check_up(fixtures, path, **first_run):
    result = json.loads((fixtures / "releases/0.3.0/results/check.json").read_text())
    result["runs"][0].update(first_run)
    for run in result["runs"]:
        if "errors" in run:
            run["errors"]["share"] = 0.8
    path.write_text(json.dumps(result))
    return path


@pytest.mark.parametrize("findings, banners", [([], []), ([LOW], [BUSY])])
def test_a_banner_is_only_for_what_changes_the_answer(open_window, tmp_path, fixtures, findings,
                                                      banners):
    window = open_window(
        write_check_up(fixtures, tmp_path / "a.json", notes=[MOVED, BUSY], findings=findings))
    window.find("One thing holds your memory back" if findings else "No fault found")
    shown = " ".join(window.names("label"))
    assert [note for note in (MOVED, BUSY) if note["text"] in shown] == banners
    assert "RAM Latency: " not in " ".join(window.names())
    window.press("All Figures and Curves", role=None)
    window.see("RAM Latency: ")
    window.see(MOVED["text"])
    window.close()


@pytest.mark.alone
def test_the_next_step_is_one_press_away(open_window, tmp_path, fixtures):
    window = open_window(write_check_up(fixtures, tmp_path / "a.json"))
    window.press("Test for an Hour")
    window.find("of 1 h")
    assert window.shows_page("Stability")
    window.press("Stop")
    wait_for(lambda: "Stop" not in window.names(), "the test to end")
    window.close()
    assert [run["options"]["duration"] for run in saved_runs(tmp_path)
            if "suite" not in run] == [3600]
