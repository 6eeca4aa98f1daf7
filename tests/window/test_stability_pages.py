"""One page tests the RAM, the GPUs or both, and says how it stands in a few large figures."""
import json

import pytest

from desktop import wait_for
from firmware import replay
from saved import history, saved_runs
from stability import start_test
from test_hardware_page import THERMOMETER


@pytest.mark.slow
def test_a_pass_an_injected_fault_and_a_soak(open_window, faulty, notifications):
    window = open_window(page="Stability", **faulty("small-buffers"))
    start_test(window, duration="", memory="GPUs")
    window.see("Pass: no errors")
    wait_for(lambda: "Pass: no errors" in notifications.read_text(), "a notification")

    start_test(window, memory="GPUs", fault="flip:1M:7")
    window.see("one bit fails repeatedly (fault injected)")
    window.press("Stop")
    window.find("Start", "push button")
    window.see("one bit fails repeatedly (fault injected)")
    window.press("Details", role=None)
    window.see("0x0000100000")
    window.close()


@pytest.mark.slow
def test_a_typed_duration_runs_and_a_name_given_meanwhile_is_kept(open_window, tmp_path):
    window = open_window(page="Stability", **replay(THERMOMETER, tmp_path))
    window.type_into("Duration", "a while")
    window.see("“a while” is not a duration")
    assert not window.is_enabled("Start")
    start_test(window, duration="1 h 7 min")
    for figure in ("Errors: 0", "CPU temperature: 61 °C", "of 1 h 7 min"):
        window.find(figure)
    window.press("Name and Comment")
    window.type_into("Name", "6200 CL30")
    window.press("Save")
    wait_for(lambda: [run["label"] for run in saved_runs(tmp_path)] == ["6200 CL30"], "the name")
    named_at = saved_runs(tmp_path)[0]["seconds"]
    wait_for(lambda: saved_runs(tmp_path)[0]["seconds"] > named_at, "the next record")
    assert saved_runs(tmp_path)[0]["label"] == "6200 CL30"
    window.press("Stop")
    window.find("Share…", "push button")
    window.close()
    assert [(run["label"], run["status"], run["options"]["duration"])
            for run in saved_runs(tmp_path)] == [("6200 CL30", "cancelled", 4020)]


def test_the_start_after_a_freeze_says_when_and_how_hot(open_window, tmp_path, fixtures):
    result = json.loads((fixtures / "releases/0.3.0/results/pass.json").read_text())
    run = result["runs"][0]
    run.update(status="running", started="2027-01-02T23:02:00Z", seconds=15010,
               notes=[{"code": "cut-off", "text": "Saved in mid-test."}],
               traces=[{"key": "cpu-temperature", "label": "CPU temperature", "unit": "°C",
                        "points": [{"x": 1, "value": 90}, {"x": 15000, "value": 84}]}])
    run["resolved"]["boot"] = "before"
    run["errors"].update(verdict="not-tested", seconds=15005)
    history(tmp_path).mkdir(parents=True)
    (history(tmp_path) / "frozen.json").write_text(json.dumps(result))
    window = open_window(page=None, TZ="UTC")
    window.find("The machine stopped at 03:12, 4 h 10 min into the test")
    window.find("CPU temperature: 84 °C")
    assert window.shows_page("Stability")
    window.close()
