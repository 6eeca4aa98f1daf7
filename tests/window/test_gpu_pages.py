import pytest

from desktop import wait_for


@pytest.mark.slow
def test_cpu_and_opencl_curves_share_a_plot(open_window):
    window = open_window()
    window.type_into("Sizes", "16K")
    window.press("Run")
    window.see("Done in")
    window.open_page("GPU latency")
    window.type_into("Sizes", "16K")
    window.run_when_ready()
    window.see("Done in")
    window.add_curves("CPU latency")
    window.see("Plot of CPU device, latency; CPU latency")
    window.close()


@pytest.mark.slow
def test_a_round_trip_shows_time_or_rate(open_window):
    window = open_window(page="Round trip")
    window.run_when_ready()
    window.see("Plot of CPU device, 1-D: Round trip")
    window.press("GB/s")
    window.see("Plot of CPU device, 1-D: Rate")
    window.close()


@pytest.mark.slow
def test_atomics_are_plotted(open_window):
    window = open_window(page="GPU atomics")
    window.run_when_ready()
    window.see("Plot of CPU device, global atomics: Uncontended")
    window.see("Done in")
    window.close()


@pytest.mark.slow
def test_the_window_outlives_a_crashing_driver(open_window, faulty):
    window = open_window(**faulty("crash-later"))
    window.open_page("GPU latency")
    window.run_when_ready()
    assert window.see("Failed · ") != "Failed · 0 points"
    window.open_page("CPU latency")
    window.type_into("Sizes", "16K")
    window.press("Run")
    window.see("Done in")
    window.close()


@pytest.mark.slow
def test_the_window_works_while_a_driver_hangs(open_window, faulty):
    window = open_window(**faulty("hang-listing"), MEMSCOPE_DRIVER_TIMEOUT="3600")
    window.type_into("Sizes", "16K")
    window.press("Run")
    window.see("Done in")
    window.open_page("Transfer")
    window.see("Looking for GPUs")
    assert not window.is_enabled("Run")
    window.close()


@pytest.mark.slow
@pytest.mark.parametrize("fault, headline", [("stuck-high", "Errors: "),
                                             ("crash-opening", "Not tested")])
def test_the_worst_of_all_cards_has_the_headline(open_window, faulty, notifications, fault,
                                                 headline):
    cards = {**faulty(fault), "POCL_DEVICES": "pthread pthread pthread", "POSE_AS_DISCRETE": "1",
             "POSE_MEMORY_MIB": "8", "FAULT_ON_DEVICE": "1"}
    window = open_window(page="Stability", **cards)
    window.press("GPUs", role=None)
    window.press("Options", role=None)
    wait_for(lambda: window.shows_choice("Device", "All at once"), "the cards")
    window.press("Start")
    window.find("GPU 0, GPU 2, no errors")
    window.see(f"GPU 1 · {headline}")
    wait_for(lambda: headline in notifications.read_text(), "the notification")
    window.close()
    if fault == "stuck-high":
        window = open_window(page=None, **cards)
        window.see(f"GPU 1 · {headline}")
        window.close()
