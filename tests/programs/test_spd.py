"""Modules' own EEPROMs, and the findings that rest on them."""
import json
import os
import threading
from pathlib import Path

import pytest

from eeproms import SAMSUNG, SERIAL, ddr4, ddr5, on_bus
from firmware import memory_table, pair, replay

FAST, SECOND = (6000, 30, 38, 38, 96, 1.35), (5600, 36, 36, 36, 89, 1.25)
KEYS = ("speed", "cl", "trcd", "trp", "tras", "volts")
SOAK = "ram-errors --size 1M --patterns inversions"


@pytest.fixture
def describe(cli):
    def describe(*dumps, slots=(), **bus):
        (cli.folder / "pc.umockdev").write_text(memory_table(slots) + on_bus(*dumps, **bus))
        return cli.json("devices", prefix=["umockdev-run", "--device", "pc.umockdev", "--"],
                        OCL_ICD_VENDORS=str(cli.folder))
    return describe


def offers(spd):
    return [(each["kind"], *(each[key] for key in KEYS)) for each in spd["profiles"]]


def damaged(dump, offset):
    return dump[:offset] + bytes([dump[offset] ^ 4]) + dump[offset + 1:]


def test_all_that_a_module_states_is_read(describe):
    old = [(3600, 16, 19, 19, 39, 1.35), (3466, 16, 18, 18, 36, 1.4)]
    third = (7200, 34, 45, 45, 115, 1.45)
    modules = describe(ddr4((2933, 21, 21, 21, 47), old, ranks=2),
                       ddr5(xmp=[FAST, SECOND], expo=[FAST, SECOND]),
                       ddr5(xmp=[FAST, SECOND, third], ranks=2))["machine"]["spd"]
    assert {**modules[0], "profiles": None} == {
        "address": "0-0050", "type": "DDR4", "part": "KIT-4", "maker": "G.Skill",
        "chip_maker": "Samsung", "ranks": 2, "profiles": None}
    assert [modules[2][key] for key in ("type", "part", "chip_maker", "ranks")] == [
        "DDR5", "KIT-5", "SK Hynix", 2]
    plain, both = ("jedec", 4800, 40, 39, 39, 77, 1.1), [("xmp", *FAST), ("xmp", *SECOND)]
    assert [offers(each) for each in modules] == [
        [("jedec", 2933, 21, 21, 21, 47, 1.2), ("xmp", *old[0]), ("xmp", *old[1])],
        [plain, *both, ("expo", *FAST), ("expo", *SECOND)],
        [plain, *both, ("xmp", *third)]]


def test_a_short_blank_or_corrupt_dump_is_left_out(describe):
    bad = [ddr4()[:256], ddr5()[:1000], ddr5()[:2], bytes(512), b"\xff" * 1024,
           bytes([0, 0, 0x12]) + bytes(1021), damaged(ddr4(), 24), damaged(ddr5(), 300)]
    assert [each["address"] for each in describe(*bad, ddr5())["machine"]["spd"]] == ["0-0058"]


def test_other_eeproms_are_not_read(describe):
    assert "spd" not in describe(ddr5(), driver="at24")["machine"]


def test_a_corrupt_profile_or_name_costs_only_itself(describe):
    kit = ddr5(xmp=[FAST, SECOND], expo=[FAST])
    modules = describe(damaged(kit, 717), damaged(kit, 848), ddr5(part=b"A\x1b[2J"),
                       damaged(ddr4(xmp=[(3200, 16, 18, 18, 38, 1.35)]), 396))["machine"]["spd"]
    assert [[offer[:2] for offer in offers(each)[1:]] for each in modules] == [
        [("xmp", 5600), ("expo", 6000)], [("xmp", 6000), ("xmp", 5600)], [], []]
    assert "part" not in modules[2]


def test_a_kernel_that_cannot_turn_the_page_gives_only_the_first(describe):
    (module,) = describe(ddr4(xmp=[(3200, 16, 18, 18, 38, 1.35)])[:256] * 2)["machine"]["spd"]
    assert set(module) == {"address", "type", "ranks", "profiles"} and len(offers(module)) == 1


KIT = ddr5(xmp=[FAST], expo=[FAST, SECOND])
CASES = {
    "profile off": ([KIT] * 2, {"speed": 4800}, {"below-rated": "warning"}),
    "profile on": ([KIT] * 2, {"speed": 6000}, {}),
    "the second profile": ([KIT] * 2, {"speed": 5600}, {}),
    "set by hand": ([KIT] * 2, {"speed": 5200}, {"below-rated": "info"}),
    "a laptop": ([KIT] * 2, {"speed": 4800, "form_factor": "SODIMM"}, {}),
    "one of two unread": ([KIT], {"speed": 4800, "part_number": "KIT-5"},
                          {"below-rated": "warning"}),
    "profile off, though listed as on": (
        [KIT] * 2, {"speed": 4800, "speed_mts": 6000}, {"below-rated": "warning"}),
    "a corrupt profile, but a telling name": (
        [damaged(ddr5(expo=[FAST], part=b"UD5-6000"), 848)] * 2, {"speed": 4800},
        {"below-rated": "warning"}),
    "a plain module with such a name": ([ddr5(SECOND, part=b"UD5-5600")] * 2, {"speed": 4800}, {}),
    "only the first page": (
        [ddr4()[:256] * 2] * 2, {"type": "DDR4", "speed": 2133, "part_number": "F4-3600C16-8GTZ"},
        {"below-rated": "warning"}),
    "that speed needs no profile": ([ddr5(FAST, xmp=[FAST])] * 2, {"speed": 4800},
                                    {"below-rated": "info"}),
    "a plain module beside": ([KIT, ddr5(part=b"PLAIN")], {"speed": 4800}, {"mixed-kits": "info"}),
    "one name, other chips": ([KIT, ddr5(xmp=[FAST], chips=SAMSUNG)], {"speed": 6000},
                              {"mixed-kits": "info"}),
    "unlike plain modules": ([ddr5(), ddr5(part=b"OTHER")], {"speed": 4800}, {}),
}


@pytest.mark.parametrize("name", CASES)
def test_findings_go_by_the_eeproms(describe, name):
    dumps, facts, expected = CASES[name]
    found = describe(*dumps, slots=pair(**{"type": "DDR5", "size": 1 << 29, **facts}))["findings"]
    assert {each["code"]: each["severity"] for each in found} == expected


def test_mixed_kits_go_by_the_table_unless_every_eeprom_is_read(describe):
    slots = pair(type="DDR5", size=1 << 29, speed=6000, part_number="KIT-5")
    slots[1]["part_number"] = "UD5-6000"
    (finding,) = describe(KIT, slots=slots)["findings"]
    assert finding["text"] == "The modules are not of one kit: KIT-5; UD5-6000."


def test_they_are_shown_and_stored_without_the_serial_number(cli):
    pc = replay(memory_table(pair(type="DDR5", speed=4800)) + on_bus(KIT, KIT), cli.folder)
    text = cli("devices", **pc).stdout
    assert text.count("Module Data (SPD): 0-0050, 0-0051\n  These timings are on offer") == 1
    assert "6000 MT/s, CL30-38-38-96, 1.35 V" in text
    assert "The memory’s XMP/EXPO profile is 6000 MT/s CL30. It runs at 4800" in text
    cli(f"run {SOAK} -o soak.json", **pc)
    stored = cli.json("show soak.json")["runs"][0]["machine"]["spd"]
    assert stored == cli.json("devices", **pc)["machine"]["spd"]
    shown = (json.dumps(stored) + text).lower()
    assert SERIAL.hex() not in shown and SERIAL.decode().lower() not in shown


def test_reports_show_them_and_compare_tells_of_other_chips(cli):
    pc = {}
    for name, kit in (("old", KIT), ("new", ddr5(xmp=[FAST], chips=SAMSUNG))):
        (cli.folder / name).mkdir()
        pc[name] = replay(memory_table([]) + on_bus(kit, kit), cli.folder / name)
        cli(f"run {SOAK} -o {name}.json -o {name}.md -o {name}.html", **pc[name])
    for name in ("old.md", "old.html"):
        report = (cli.folder / name).read_text()
        assert report.count("CL36-36-36-89") == 1 and "on offer" in report
    (change,) = cli.json("compare old.json new.json")["machine_changes"]
    assert (change["fact"], change["value"]) == ("spd", "G.Skill KIT-5 with chips by Samsung")
    for name in "ab":
        cli(f"run {SOAK} -o {name}.json", **pc["old"])
    nodes = cli.json("fleet new.json old.json a.json b.json")["nodes"]
    assert [node["file"] for node in nodes if node["state"] == "differs"] == ["new.json"]


def test_a_suite_and_its_workers_read_each_once(cli):
    pc = replay(memory_table([]) + on_bus(KIT), cli.folder)
    pipe = Path(pc["UMOCKDEV_DIR"], "sys/devices/i2c-0/0-0050/eeprom")
    pipe.unlink()
    os.mkfifo(pipe)
    # A second reader would wait for ever.
    threading.Thread(target=pipe.write_bytes, args=[KIT], daemon=True).start()
    (cli.folder / "two.suite").write_text(f"{SOAK}\ncpu-latency --sizes 16K --effort quick\n")
    runs = cli.json("suite two.suite", **pc)["runs"]
    assert [len(run["machine"]["spd"]) for run in runs] == [1, 1]


def test_real_modules(cli, samples):
    described = cli.json("devices", prefix=[
        "umockdev-run", "--device", samples / "spd/ddr5-6000-at-4800.umockdev", "--"])
    for module in described["machine"]["spd"]:
        assert (module["part"], offers(module)[0][:2]) == ("UD5-6000", ("jedec", 4800))
        assert {(kind, 6000, 38, 38, 38, 78, 1.25) for kind in ("xmp", "expo")} < {*offers(module)}
    assert len(described["machine"]["spd"]) == 2 and "5ec12e70" not in json.dumps(described).lower()
    assert ("below-rated", "warning") in [(f["code"], f["severity"]) for f in described["findings"]]
