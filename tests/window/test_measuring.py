import re

import pytest

from desktop import wait_for
from stability import start_test


@pytest.mark.parametrize("in_german", [False, True])
@pytest.mark.slow
def test_run_stop_run_again_and_close_in_mid_run(open_window, german, in_german):
    window = open_window(**(german if in_german else {}))
    window.see("Shows how long one load takes")
    window.choose("Effort", 3, "Thorough")
    window.press("Run")
    window.wait_for_points()
    window.see("Plot of CPU latency")
    window.press("Stop")
    assert window.see("Stopped · ") != "Stopped · 0 points"
    window.press("Run")
    wait_for(lambda: re.fullmatch(r"Plot of CPU latency, [\d:]+; CPU latency, [\d:]+",
                                  window.see("Plot of")), "names that tell the runs apart")
    window.close()


@pytest.mark.slow
def test_edited_sizes_reach_the_table(open_window, german):
    window = open_window(page="CPU instruction fetch", **german)
    window.type_into("Sizes", "16K, 1.5M")
    window.press("Run")
    assert window.see("Done in").endswith("2 points")
    assert "1.5 MiB" in window.table_cells()
    window.close()


def test_bad_input_disables_run_and_says_why(open_window):
    window = open_window()
    window.type_into("Sizes", "<b>lots</b>")
    window.see("“<b>lots</b>” is not a size")
    assert not window.is_enabled("Run")
    window.type_into("Sizes", "900T")
    window.run_when_ready()
    window.see("choose at most")
    window.close()


def start_endless_run(open_window):
    window = open_window(page="Stability")
    start_test(window)
    window.open_page("CPU bandwidth")
    window.type_into("Sizes", "16K")
    window.press("Queue")
    window.find("1 Queued")
    return window


def test_a_run_is_stopped_from_another_page_and_the_next_takes_its_turn(open_window):
    window = start_endless_run(open_window)
    window.press("Stop")
    window.see("Done in")
    wait_for(lambda: "Stop" not in window.names(), "the bar to go")
    window.close()


@pytest.mark.slow
def test_a_queued_run_is_dropped_and_the_running_one_shown(open_window):
    window = start_endless_run(open_window)
    window.click("1 Queued")
    window.press("Remove From Queue")
    wait_for(lambda: "Queued" not in " ".join(window.names()), "an empty queue")
    window.press("Show")
    wait_for(lambda: window.shows_page("Stability"), "the running test")
    window.close()
