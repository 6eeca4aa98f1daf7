"""An error test on the command line holds off suspend, as a mock of logind sees it."""
import subprocess
import sys

import pytest

LOGIND = """
import os
from gi.repository import Gio, GLib

def inhibit(bus, sender, path, interface, method, arguments, call):
    print(*arguments.unpack(), flush=True)
    ours, theirs = os.pipe()
    files = Gio.UnixFDList()
    files.append(theirs)
    os.close(theirs)
    call.return_value_with_unix_fd_list(GLib.Variant("(h)", (0,)), files)
    GLib.io_add_watch(ours, GLib.IO_HUP, lambda *_: print("released", flush=True))

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
node = Gio.DBusNodeInfo.new_for_xml(
    "<node><interface name='org.freedesktop.login1.Manager'><method name='Inhibit'>"
    + "<arg type='s'/>" * 4 + "<arg type='h' direction='out'/></method></interface></node>")
bus.register_object("/org/freedesktop/login1", node.interfaces[0], inhibit)
Gio.bus_own_name_on_connection(
    bus, "org.freedesktop.login1", 0,
    lambda *_: print(os.environ["DBUS_SESSION_BUS_ADDRESS"], os.getpid(), flush=True))
GLib.MainLoop().run()
"""


@pytest.fixture
def logind():
    """Gives its output, and the environment in which its bus is the system's."""
    process = subprocess.Popen(["dbus-run-session", "--", sys.executable, "-c", LOGIND], text=True,
                               stdout=subprocess.PIPE)
    address, pid = process.stdout.readline().split()
    yield process.stdout, {"DBUS_SYSTEM_BUS_ADDRESS": address}
    subprocess.run(["sh", "-c", f"kill {pid}"], check=True)
    process.communicate()


@pytest.mark.parametrize("test", ["ram-errors", "gpu-errors"])
def test_a_soak_keeps_the_machine_awake_until_it_ends(cli, logind, test):
    said, environment = logind
    soak = cli.start(f"run {test} --size 1M --patterns inversions --duration 5m", **environment)
    assert said.readline() == "sleep Memscope Testing memory block\n"
    assert soak.poll() is None
    soak.terminate()
    soak.communicate()
    assert said.readline() == "released\n"
