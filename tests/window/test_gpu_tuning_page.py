"""Tuning a GPU in the window, with a mock of NVIDIA's library for its clock."""
import time

import pytest

from desktop import poll, wait_for
from saved import saved_runs


def open_tuning(open_window, **environment):
    window = open_window(page="Tuning", **environment)
    window.press("GPU Tuning", role=None)
    return window


def start(window):
    wait_for(lambda: window.is_enabled("Start"), "the devices")
    window.press("Start")


@pytest.fixture
def card(faulty, build, tmp_path):
    (tmp_path / "nvml/0").mkdir(parents=True)
    (tmp_path / "nvml/0/name").write_text("card")
    (tmp_path / "nvml/0/address").write_text("0000:09:00.0")
    (tmp_path / "nvml/0/clock-2").write_text("7000")
    return {**faulty("none"), "POSE_AS_DISCRETE": "1", "POSE_MEMORY_MIB": "16", "POSE_ON_BUS": "09",
            "POSE_AS_VENDOR": "NVIDIA Corporation", "LD_LIBRARY_PATH": str(build / "tests"),
            "MOCK_NVML": str(tmp_path / "nvml"), "MEMSCOPE_IGNORE_SENSORS": "0"}


@pytest.mark.slow
def test_a_mark_and_a_new_clock_make_steps_that_a_restart_shows(open_window, card, tmp_path):
    window = open_tuning(open_window, **card)
    window.see("Memscope never sets one")
    start(window)
    window.see("Step 1, MHz 7000")

    def is_marked():
        time.sleep(3)
        window.press("Mark Step")
        return poll(lambda: any(name.startswith("Step 2,") for name in window.names()), 3)
    wait_for(is_marked, "the mark")
    (tmp_path / "nvml/0/clock-2").write_text("7500")
    window.see("Clock in MHz: 7500")
    window.see("MHz 7500, GB/s")
    window.press("Stop")
    window.find("Share…", "push button")
    window.close()
    run, = saved_runs(tmp_path)
    assert (run["status"], run["errors"]["steps"][-1]["clock"]) == ("complete", 7500)

    window = open_tuning(open_window, **card)
    window.see("MHz 7500, GB/s")
    window.close()


def test_a_reset_is_told_and_the_test_can_start_again(open_window, card, notifications):
    window = open_tuning(open_window, **{**card, "FAULT": "reset"})
    start(window)
    window.see("broke off")
    window.see("was reset")
    assert window.is_enabled("Start")
    window.close()


def test_without_a_device_there_is_nothing_to_start(open_window, tmp_path):
    window = open_tuning(open_window, OCL_ICD_VENDORS=str(tmp_path / "none"))
    window.see("No GPU")
    assert "Start" not in window.names("push button")
    window.close()
