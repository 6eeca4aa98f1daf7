"""Makes up the table of memory slots that udev publishes, as umockdev describes it."""
import subprocess


def vacant(locator, bank="Not Specified"):
    return {"locator": locator, "bank_locator": bank, "present": 0, "type": "Unknown"}


def module(locator, bank="Not Specified", speed=3200, **more):
    return {"locator": locator, "bank_locator": bank, "size": 8 << 30, "type": "DDR4",
            "form_factor": "DIMM", "data_width": 64, "speed_mts": speed,
            "configured_speed_mts": speed, "serial_number": "SECRET", "asset_tag": "SECRET",
            **more}


def pair(**more):
    return [module(f"Channel{letter}-DIMM0", **more) for letter in "AB"]


def memory_table(slots):
    lines = [f"E: MEMORY_DEVICE_{index}_{key.upper()}={value}"
             for index, slot in enumerate(slots) for key, value in slot.items()
             if value is not None]
    return "\n".join(["P: /devices/virtual/dmi/id", "E: SUBSYSTEM=dmi", *lines, ""])


def replay(description, folder, files=None):
    """The environment in which a program sees that machine and its `files`, with no wrapper."""
    (folder / "machine.umockdev").write_text(description)
    subprocess.run(["umockdev-run", "--device", "machine.umockdev", "--", "sh", "-c",
                    'cp -a "$UMOCKDEV_DIR" testbed'], cwd=folder, check=True)
    for name, content in (files or {}).items():
        (folder / "testbed" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "testbed" / name).write_text(str(content))
    return {"LD_PRELOAD": "libumockdev-preload.so.0", "UMOCKDEV_DIR": str(folder / "testbed"),
            "MEMSCOPE_IGNORE_SENSORS": "0"}
