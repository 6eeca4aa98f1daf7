"""Works the Stability page."""
from desktop import wait_for


def start_test(window, size="2M", duration="forever", memory="RAM", fault=None):
    window.press(memory, role=None)
    if "Size" not in window.names():
        window.press("Options", role=None)
    window.type_into("Size", size)
    window.type_into("Duration", duration)
    if fault:
        window.click("More Options")
        window.type_into("Inject a fault", fault)
    wait_for(lambda: window.is_enabled("Start"), "Start")
    window.press("Start")
