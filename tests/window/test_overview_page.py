import pytest

from desktop import wait_for, xdotool


@pytest.mark.slow
def test_a_figure_appears_and_leads_to_its_curve(open_window):
    window = open_window(page=None)
    window.see("No GPU")
    window.find("Check", "push button")
    window.press("Measure")
    wait_for(lambda: not window.see("RAM Latency: ").startswith("RAM Latency:  "), "a figure")
    window.press("Stop")
    window.find("Measure Again", "push button")
    window.press("Export…")
    window.press("Copy Table")
    window.see_toast("Table copied")
    window.press(window.see("RAM Latency: "))
    window.see("Plot of CPU latency")

    window.focus("Memscope")
    window.click("Add Curves")
    window.find("H200, latency", whole=False)
    xdotool("key", "Down", "Down", "Return")
    wait_for(lambda: ";" in window.see("Plot of "), "a second curve")
    window.close()

    window = open_window(page=None)
    window.see("RAM Latency: ")
    assert window.shows_page("Overview") and window.is_enabled("Compare With…")
    window.close()
