"""The window while a driver hangs or crashes in listing its devices."""
import json

import pytest

from desktop import wait_for


def test_stop_does_not_wait_for_the_windows_own_probe(open_window, faulty):
    window = open_window(page=None, **faulty("hang-listing"), MEMSCOPE_DRIVER_TIMEOUT="3600")
    window.press("Check")
    window.press("Stop")
    wait_for(lambda: "Stop" not in window.names("push button"), "the check-up to end")
    window.close()


@pytest.mark.slow
def test_an_overview_that_began_first_keeps_the_broken_driver_in_every_run(
        open_window, faulty, tmp_path):
    def saved_skips():
        return [[skip.get("code") for skip in run["suite"].get("skipped", [])]
                for path in tmp_path.glob("**/memscope/**/*.json")
                for run in json.loads(path.read_text())["runs"]]

    window = open_window(page=None, **faulty("hang-listing"), MEMSCOPE_DRIVER_TIMEOUT="15")
    window.press("Measure")
    window.find("Measure Again", "push button")
    wait_for(lambda: len(skips := saved_skips()) >= 4 and skips == [["broken-driver"]] * len(skips),
             "the skip in every saved run")
