import subprocess
import sys

import pytest

from desktop import wait_for

SERVICES = """
from gi.repository import Gio, GLib
def serve(name, path, method, inputs):
    arguments = "".join(f"<arg type='{kind}' direction='in'/>" for kind in inputs)
    node = Gio.DBusNodeInfo.new_for_xml(
        f"<node><interface name='{name}'><method name='{method}'>{arguments}"
        "<arg type='u' direction='out'/></method></interface></node>")
    def answer(*call):
        print(method, call[5].unpack(), flush=True)
        call[6].return_value(GLib.Variant("(u)", (1,)))
    bus.register_object(path, node.interfaces[0], answer)
    Gio.bus_own_name_on_connection(bus, name, 0, lambda *_: print("ready", flush=True))
bus = Gio.bus_get_sync(Gio.BusType.SESSION)
serve("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "Notify",
      ["s", "u", "s", "s", "s", "as", "a{sv}", "i"])
GLib.MainLoop().run()
"""


@pytest.fixture
def notifications(tmp_path):
    """Stands in for the desktop's notification service, and logs what it is sent."""
    log = tmp_path / "notifications.log"
    with log.open("w") as output:
        service = subprocess.Popen([sys.executable, "-c", SERVICES], stdout=output)
    wait_for(log.read_text, "the service")
    yield log
    service.kill()
    service.wait()


def test_a_pass_an_injected_fault_and_a_soak(open_window, faulty, notifications):
    window = open_window(**faulty("small-buffers"))
    window.open_tab("Errors")
    window.type_into("Size", "2M")
    window.run_when_ready()
    window.see("Pass: no errors")
    wait_for(lambda: "Pass: no errors" in notifications.read_text(), "a notification")

    window.choose("Duration", 2, "Until stopped")
    window.click("More Options")
    window.type_into("Inject a fault", "flip:1M:7")
    window.press("Run")
    window.see("bad bits (fault injected)")
    wait_for(lambda: "0x0000100000" in window.table_cells(), "the failing offset")
    window.press("Stop")
    window.find("Run", "push button")
    window.see("bad bits (fault injected)")
    window.close()
