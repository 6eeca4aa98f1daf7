import pytest

from desktop import wait_for


@pytest.mark.slow
def test_a_pass_an_injected_fault_and_a_soak(open_window, faulty, notifications):
    window = open_window(page="GPU memory errors", **faulty("small-buffers"))
    window.type_into("Size", "2M")
    window.run_when_ready()
    window.see("Pass: no errors")
    wait_for(lambda: "Pass: no errors" in notifications.read_text(), "a notification")

    window.choose("Duration", 3, "Until stopped")
    window.click("More Options")
    window.type_into("Inject a fault", "flip:1M:7")
    window.press("Run")
    window.see("one bit fails repeatedly (fault injected)")
    wait_for(lambda: "0x0000100000" in window.table_cells(), "the failing offset")
    window.press("Stop")
    window.find("Run", "push button")
    window.see("one bit fails repeatedly (fault injected)")
    window.close()
