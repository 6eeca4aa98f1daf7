from pathlib import Path

from desktop import box_of, wait_for
from eeproms import ddr5, on_bus
from firmware import memory_table, module, pair, replay, vacant
from processes import children_of

THERMOMETER = """P: /devices/platform/coretemp.0/hwmon/hwmon0
E: SUBSYSTEM=hwmon
A: name=coretemp
A: temp1_label=Package id 0
A: temp1_input=61000

P: /devices/platform/coretemp.0
E: SUBSYSTEM=platform
"""


def test_modules_and_findings_are_shown_as_text(open_window, tmp_path):
    slots = [module("ChannelA <b>&", part_number="<i>part&"), vacant("ChannelB")]
    window = open_window(page="Hardware", **replay(memory_table(slots), tmp_path))
    window.click("All memory is on one channel", "label")
    window.see("All memory is on one channel: ChannelA <b>& (8 GiB).")
    window.see("<i>part&")


def test_the_modules_own_data_is_shown(open_window, tmp_path):
    kit = ddr5(expo=[(6000, 30, 38, 38, 96, 1.35)], part=b"<b>kit&")
    machine = memory_table(pair(type="DDR5", speed=4800)) + on_bus(kit, kit)
    window = open_window(page="Hardware", **replay(machine, tmp_path))
    window.see("4800 of 6000 MT/s")
    window.click("Module Data (SPD): 0-0050, 0-0051", "label")
    window.see("EXPO: 6000 MT/s, CL30-38-38-96, 1.35 V")
    window.see("<b>kit&")


def test_the_memory_leads_and_a_devices_limits_are_folded(open_window, tmp_path):
    window = open_window(page="Hardware", **replay(memory_table(pair()), tmp_path))
    window.see("Versions and Limits of Device 0")
    tops = [box_of(window.find(name, "label", whole=False)).y
            for name in ("16 GiB DDR4 at ", "Channel A", "Memory Modules", "This Machine")]
    assert tops == sorted(tops)
    assert "Largest buffer" not in window.names("label")
    window.close()


def test_sensors_are_followed_only_while_they_are_shown(open_window, tmp_path):
    machine = replay(THERMOMETER, tmp_path)
    window = open_window(page="Hardware", **machine)
    window.see("61 °C")
    sensor = Path(machine["UMOCKDEV_DIR"], "sys/class/hwmon/hwmon0/temp1_input")
    sensor.write_text("74000")
    window.see("74 °C")
    assert children_of(window.process.pid, "sensors")
    window.open_page("Results")
    wait_for(lambda: not children_of(window.process.pid, "sensors"), "the worker to end")
