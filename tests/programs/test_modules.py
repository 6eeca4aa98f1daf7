"""Modules, their peak and the findings about them, on machines that umockdev makes up."""
import csv
import json
import os

import pytest

import firmware
from firmware import memory_table, module, pair, vacant
from topologies import cores, replay

GIB = 1 << 30
PREFIX = ["umockdev-run", "--device", "machine.umockdev", "--"]
SMALL = "cpu-bandwidth --sizes 16K --effort quick"
FOUR = ["ChannelA-DIMM0", "ChannelA-DIMM1", "ChannelB-DIMM0", "ChannelB-DIMM1"]


@pytest.fixture
def fit(cli):
    def fit(slots):
        (cli.folder / "machine.umockdev").write_text(memory_table(slots))
        return {"prefix": PREFIX, "OCL_ICD_VENDORS": str(cli.folder)}
    return fit


def severities(described):
    """Whether memory is missing depends on how much this machine has."""
    return {finding["code"]: finding["severity"] for finding in described.get("findings", [])
            if finding["code"] != "missing-memory"}


def soldered(count, bits, kind="LPDDR5", speed=6400):
    return [module("Motherboard", type=kind, form_factor="Row Of Chips", data_width=bits,
                   speed=speed) for _ in range(count)]


def server(names, **more):
    return [module(name, type_detail="Synchronous Registered (Buffered)", **more)
            for name in names]


PEAKS = {
    "named channels": (pair(), 2, 51.2),
    "two modules on each": ([module(name) for name in FOUR], 2, 51.2),
    "channels in the bank": (
        [module("DIMM 0", f"P0 CHANNEL {letter}") for letter in "AB"], 2, 51.2),
    "controllers": ([module(f"Controller{n}-DIMM{m}", type="DDR5", speed=6000)
                     for n in "01" for m in "01"], 2, 96),
    "letters": ([module(name) for name in ("DIMM_A2", "DIMM_B2")], 2, 51.2),
    "banks of a laptop": ([module("Left", "BANK 0"), module("Right", "BANK 2")], 2, 51.2),
    "two sockets": (server(f"P{n}-DIMM{letter}1" for n in "12" for letter in "ABC"), 6, 153.6),
    "ECC bits counted": (pair(data_width=72), 2, 51.2),
    "a lone module": ([module("DIMM1"), vacant("DIMM2")], 1, 25.6),
    "a profile above the rated speed": (pair(speed=3600, speed_mts=2133), 2, 57.6),
    "surely the clock": (pair(speed=2666, configured_speed_mts=1333), 2, 42.7),
    "DDR5 under an old udev": (pair(type="<OUT OF SPEC>", speed=4800), 2, 76.8),
    "a flash chip among them": (pair() + [module("ROM", type="Flash", data_width=8)], 2, 51.2),
    "low-power channels": (soldered(8, 16), 8, 102.4),

    "perhaps the clock": (pair(configured_speed_mts=1600), 2, None),
    "the clock twice": (pair(speed=1200), 2, None),
    "no running speed": (pair(configured_speed_mts=None), 2, None),
    "an absurd speed": (pair(configured_speed_mts=32768), 2, None),
    "unlike speeds": ([module(FOUR[0]), module(FOUR[2], speed=2400)], 2, None),
    "unnamed slots": ([module("DIMM1"), module("DIMM2")], None, None),
    "letters that are sockets": (server(["A1", "A2", "B1", "B2"]), None, None),
    "the same, with a prefix": (
        server(f"DIMM_{letter}{n}" for letter in "AB" for n in "12")
        + [vacant(f"DIMM_{letter}{n}") for letter in "AB" for n in "3456"], None, None),
    "every slot on one channel": ([module(name) for name in FOUR[:2]], None, None),
    "one name twice": ([module(name) for name in FOUR[::2] * 2], None, None),
    "a narrow module": (pair(data_width=32), None, None),
    "too many channels for a controller": (
        [module(f"Controller{n}-Channel{letter}") for n in "01" for letter in "AB"], None, None),
    "low-power, too wide": (soldered(8, 64), None, None),
    "low-power, perhaps half": (soldered(2, 32), None, None),
    "persistent memory": (
        pair() + [module("ChannelC-DIMM0", type_detail="Non-Volatile")], None, None),
    "a guest's only module": ([module("Not Specified")], None, None),
}


@pytest.mark.parametrize("name", PEAKS)
def test_the_peak_is_right_or_withheld(cli, fit, name):
    slots, channels, peak = PEAKS[name]
    machine = cli.json("devices", **fit(slots))["machine"]
    assert machine["modules"]
    assert (machine.get("memory_channels"), machine.get("memory_peak")) == (channels, peak)


def eight_channels(filled):
    return [(module if letter in filled else vacant)(f"DIMM_{letter}1") for letter in "ABCDEFGH"]


KIT = "F4-3600C16-8GTZ"
FINDINGS = {
    "healthy": (pair(), {}),
    "both in one channel": (
        [module(FOUR[0]), module(FOUR[1]), vacant(FOUR[2]), vacant(FOUR[3])],
        {"one-channel": "warning"}),
    "one module, unnamed slots": ([module("DIMM1"), vacant("DIMM2")], {"one-channel": "info"}),
    "one module in a laptop": (
        [module(FOUR[0], form_factor="SODIMM"), vacant(FOUR[2])], {"one-channel": "info"}),
    "only soldered memory": ([module(FOUR[0], form_factor="Row Of Chips")], {}),
    "one module for each socket": (
        server(["P1-DIMMA1", "P2-DIMMA1"]) + [vacant("P1-DIMMB1"), vacant("P2-DIMMB1")],
        {"empty-channels": "warning"}),
    "two of eight channels": (eight_channels("AE"), {"empty-channels": "warning"}),
    "six of eight channels": (eight_channels("ABCEFG"), {"empty-channels": "info"}),
    "eight of eight": (eight_channels("ABCDEFGH"), {}),
    "a socket without a processor": (
        server(["P1-DIMMA1", "P1-DIMMB1"]) + [vacant("P2-DIMMA1"), vacant("P2-DIMMB1")], {}),
    "two of a server's numbered slots": (
        server(["A1", "A2"]) + [vacant(f"A{n}") for n in range(3, 13)],
        {"empty-channels": "warning"}),
    "four of them": (
        server(f"A{n}" for n in range(1, 5)) + [vacant(f"A{n}") for n in range(5, 13)], {}),
    "halves of a desktop's channels": (
        [slot(f"Controller{n}-Channel{letter}") for n in "01"
         for slot, letter in ((module, "A"), (vacant, "B"))], {}),
    "a lone module of unknown type": (
        [module(FOUR[0], type="Unknown"), *map(vacant, FOUR[1:])], {"one-channel": "warning"}),
    "a guest's made-up slots": (
        [module("DIMM #0", type="DRAM", speed=667), *(vacant(f"DIMM #{n}") for n in "1234567")],
        {}),
    "a lone module of unknown type and speed": (
        [module("DIMM0", type="Other", speed=None), *(vacant(f"DIMM{n}") for n in "123")],
        {"one-channel": "warning"}),
    "uneven": ([module(FOUR[0]), module(FOUR[2], size=2 * GIB)], {"uneven-channels": "warning"}),
    "three modules": ([module(name) for name in FOUR[:3]], {"uneven-channels": "warning"}),
    "uneven beside soldered memory": (
        [module(FOUR[0], form_factor="Row Of Chips"), module(FOUR[2], size=16 * GIB)],
        {"uneven-channels": "info"}),
    "two small modules beside a large one": (
        [module(FOUR[0]), module(FOUR[1]), module(FOUR[2], size=16 * GIB)], {}),
    "sockets that differ": (
        server(["P1-DIMMA1", "P1-DIMMB1"]) + server(["P2-DIMMA1", "P2-DIMMB1"], size=GIB), {}),
    "profile off": (pair(speed=2133, part_number=KIT), {"below-rated": "warning"}),
    "profile on": (pair(speed=3600, speed_mts=2133, part_number=KIT), {}),
    "set by hand": (pair(speed=3200, speed_mts=2133, part_number=KIT), {"below-rated": "info"}),
    "the processor's limit": (pair(configured_speed_mts=2666), {}),
    "a server's limit": (server(["DIMM_A1", "DIMM_B1"], configured_speed_mts=2400), {}),
    "a kit in a laptop": (pair(speed=2400, form_factor="SODIMM", part_number="KF3200C20S4"), {}),
    "profile off at 2666": (pair(speed=2667, part_number=KIT), {"below-rated": "warning"}),
    "DDR5's profile off at 5600": (
        pair(type="DDR5", speed=5600, part_number="F5-7200J3445G16G"), {"below-rated": "warning"}),
    "four DDR5 modules": (
        [module(name, type="DDR5", speed=3600, part_number="KF552C40-32") for name in FOUR],
        {"below-rated": "info"}),
    "two kits": (
        [module(FOUR[0], part_number="F4-3200C16-8GVK"), module(FOUR[2], part_number=KIT)],
        {"mixed-kits": "info"}),
    "a kit at a limit of the processor": (
        pair(speed=3600, configured_speed_mts=2933, part_number=KIT), {"below-rated": "info"}),
    "a kit just above that limit": (
        pair(speed=2400, part_number="KHX2666C16/8G"), {"below-rated": "info"}),
    "rounding": (pair(speed_mts=2667, configured_speed_mts=2666), {}),
    "a slower module beside": (
        [module(FOUR[0], speed=2133, part_number=KIT), module(FOUR[2], speed=2133)], {}),
    "perhaps the clock": (pair(configured_speed_mts=1600), {}),
}


@pytest.mark.parametrize("name", FINDINGS)
def test_findings_fire_only_where_they_should(cli, fit, name):
    slots, expected = FINDINGS[name]
    described = cli.json("devices", **fit(slots), **replay(cli.folder, (GIB // 256, cores(2))))
    assert severities(described) == expected
    assert all(finding["text"] and finding["advice"] for finding in described["findings"])


@pytest.mark.parametrize("name, has_one", [
    ("Intel(R) N100", True), ("Intel(R) Core(TM) i3-N305", True),
    ("AMD A9-9425 RADEON R5, 5 COMPUTE CORES 2C+3G", True), ("AMD Ryzen 5 7520U", True),
    ("Intel(R) Celeron(R) N5105 @ 2.00GHz", False), ("AMD Ryzen 5 7530U", False),
    ("AMD A8-9600 RADEON R7, 10 COMPUTE CORES 4C+6G", False)])
def test_a_processor_with_one_channel_is_not_told_to_fill_two(cli, fit, name, has_one):
    processor = replay(cli.folder, (GIB // 256, cores(2)), name=name)
    described = cli.json("devices", **fit([module(FOUR[0]), vacant(FOUR[2])]), **processor)
    assert ("one-channel" in severities(described)) != has_one
    assert ("memory_peak" in cli.json("devices", **fit(pair()), **processor)["machine"]) != has_one


@pytest.mark.parametrize("name, channels", [
    ("AMD Ryzen 7 5800X 8-Core Processor", 2), ("Intel(R) Core(TM) i9-9900K CPU", 2),
    ("Intel(R) Xeon(R) CPU E3-1230 v5", 2), ("Intel(R) Core(TM) i9-9900X CPU", 4),
    ("AMD Ryzen Threadripper 7960X", 4), ("AMD Ryzen Threadripper PRO 5975WX", 8)])
def test_only_the_processors_own_channels_count_as_empty(cli, fit, name, channels):
    processor = replay(cli.folder, (GIB // 256, cores(2)), name=name)
    described = cli.json("devices", **fit(eight_channels("AB")), **processor)
    assert [each["text"][:12] for each in described["findings"] if each["code"] == "empty-channels"
            ] == [f"Only 2 of {channels} "] * (channels > 2)


@pytest.mark.parametrize("processor, maker, board, severity", [
    ("Intel", "MSI", "B460M PRO (MS-7C88)", "info"), ("Intel", "ASUS", "PRIME H310M-K", "info"),
    ("Intel", "ASUS", "PRIME B560M-A", "warning"), ("Intel", "ASUS", "PRIME Z390-A", "warning"),
    ("AMD", "MSI", "B450 TOMAHAWK", "warning"), ("AMD", "Dell Inc.", "0NW6H5", "info")])
def test_a_board_without_profiles_is_not_told_to_load_one(cli, processor, maker, board, severity):
    table = memory_table(pair(speed=2666, part_number=KIT))
    pc = firmware.replay(f"{table}A: board_vendor={maker}\nA: board_name={board}\n", cli.folder)
    described = cli.json("devices", **pc, **replay(cli.folder, (0, cores(2)), name=processor))
    assert severities(described) == {"below-rated": severity}


def test_a_laptop_that_calls_its_module_a_dimm_is_still_a_laptop(cli):
    table = memory_table([module(FOUR[0], speed=2400, part_number=KIT), vacant(FOUR[2])])
    pc = firmware.replay(table + "A: chassis_type=10\\n\n", cli.folder)
    assert severities(cli.json("devices", **pc)) == {"one-channel": "info"}


def test_a_wide_low_power_bus_counts_on_its_own_processor(cli, fit):
    processor = replay(cli.folder, (0, cores(2)), name="AMD RYZEN AI MAX+ 395 w/ Radeon 8060S")
    described = cli.json("devices", **fit(soldered(8, 32, speed=8000)), **processor)
    assert (described["machine"]["memory_peak"], described["findings"]) == (256, [])


USABLE = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
SOUND, HALF_DEAD = pair(size=int(USABLE * 0.515)), pair(size=int(USABLE * 1.03))
RADEON = "sys/bus/pci/devices/0000:03:00.0/"
MISSING = {
    "sound": (SOUND, {}, False),
    "one of two is dead": (HALF_DEAD, {}, True),
    "one of four is dead": ([module(name, size=int(USABLE * 0.345)) for name in FOUR], {}, True),
    "mem=": (HALF_DEAD, {"proc/cmdline": f"ro mem={(USABLE >> 20) + 2048}M quiet"}, False),
    "mem= beyond it": (HALF_DEAD, {"proc/cmdline": f"mem={(USABLE >> 30) + 8}g"}, True),
    "memmap=": (HALF_DEAD, {"proc/cmdline": f"memmap=4K$0x1000,{USABLE:#x}!4G"}, False),
    "one masked page": (HALF_DEAD, {"proc/cmdline": "memmap=4K$0x12345000"}, True),
    "another argument": (HALF_DEAD, {"proc/cmdline": "iomem=1 mem_encrypt=on"}, True),
    "integrated graphics": (HALF_DEAD, {RADEON + "mem_info_vram_total": USABLE}, False),
    "a card of that size": (
        HALF_DEAD, {RADEON + "mem_info_vram_total": USABLE, RADEON + "mem_busy_percent": 0}, True),
    "a crash kernel": (HALF_DEAD, {"sys/kernel/kexec_crash_size": USABLE // 2}, False),
    "soldered": (pair(size=USABLE, form_factor="Row Of Chips"), {}, False),
    "persistent memory": (
        SOUND + [module("ChannelC-DIMM0", size=USABLE, type_detail="Non-Volatile")], {}, False),
}


@pytest.mark.parametrize("name", MISSING)
def test_memory_is_missing_only_if_nothing_explains_it(cli, name):
    slots, files, is_missing = MISSING[name]
    pc = firmware.replay(memory_table(slots), cli.folder, {"proc/cmdline": "ro", **files})
    pc.update(replay(cli.folder, (0, cores(2))))
    for found in (cli.json("devices", **pc),
                  cli.measure("ram-errors --size 1M --patterns inversions --threads 1", **pc)):
        assert ("missing-memory" in [f["code"] for f in found.get("findings", [])]) == is_missing


def test_the_speed_of_a_kit_is_read_from_its_part_number(cli, fit):
    parts = {"F5-6000J3040F16G": 6000, "CMK16GX4M2B3200C16": 3200, "CMH32GX5M2E6000Z36": 6000,
             "KHX2666C16/8G": 2666, "HX426C16FB3/8": 2666, "KF556C40-32": 5600,
             "BL16G36C16U4B.M16FE1": 3600, "BLS8G4D240FSB": 2400, "TEAMGROUP-UD4-3200": 3200,
             "4400 C19 Series": 4400, "AX5U6000C3016G": 6000, "6400 Series": 6400,
             "CL18-22-22 D4-3600": 3600, "CMK5X16G1B60Z40A2": 6000, "CM4X16GC3200C16K2E": 3200,
             "IRX3200D464L16S/8G": 3200, "KD48GU880-36A180U": 3600, "PVV532G600C30K": 6000,
             "GAOG416GB3600C18BDC": 3600,
             "M471A5244CB0-CTD": None, "9905702-136.A00G": None, "CT8G4SFS824A": None}
    slots = [module(f"DIMM{n}", part_number=part) for n, part in enumerate(parts)]
    modules = cli.json("devices", **fit(slots))["machine"]["modules"]
    assert {each["part"]: each.get("kit_speed") for each in modules} == parts


def test_a_result_holds_the_modules_but_nothing_that_identifies_them(cli, fit):
    settings = fit([module("DIMM 0", "P0 CHANNEL A", rank=2, manufacturer="80CE000080CE",
                           part_number=KIT, speed=2133), vacant("DIMM 0", "P0 CHANNEL B")])
    run = cli.measure(SMALL, **settings)
    assert run["machine"]["modules"] == [{
        "slot": "P0 CHANNEL A DIMM 0", "size": 8 * GIB, "type": "DDR4", "speed": 2133,
        "rated_speed": 2133, "kit_speed": 3600, "channel": "A", "rank": 2, "maker": "Samsung",
        "part": KIT}]
    assert severities(run) == {"one-channel": "warning", "below-rated": "warning"}
    text = cli("devices", **settings).stdout
    assert "Warning: All memory is on one channel: P0 CHANNEL A DIMM 0 (8 GiB)." in text
    assert "SECRET" not in json.dumps(run) + text


def test_a_serial_number_in_place_of_a_part_is_dropped(cli, fit):
    assert "ABCD" not in cli("devices", **fit(pair(part_number="CFXY1-2 0ABCD12345"))).stdout


@pytest.mark.parametrize("slots", [[], [module("DIMM 0", type="RAM", speed=None)]])
def test_a_machine_without_a_real_table_says_so(cli, fit, slots):
    described = cli.json("devices", **fit(slots))
    assert "modules" not in described["machine"] and described["findings"] == []
    assert "Memory Modules\n  Not known here" in cli("devices", **fit(slots)).stdout


def test_a_share_of_the_peak_stands_beside_a_figure_from_ram(cli, fit):
    settings = fit(server((f"DIMM{letter}1" for letter in "ABCDEFGHIJKL"), size=GIB // 8))
    caches = cli.json("devices", **settings)["machine"]["caches"]
    size = 5 * sum(cache["size"] * cache["count"] for cache in caches) or 2 * GIB
    text = cli("run cpu-bandwidth --effort quick -o ram.json --sizes", size, **settings).stdout
    (point,) = json.loads((cli.folder / "ram.json").read_text())["runs"][0]["series"][0]["points"]
    assert f" {point['value'] / 3.072:.0f}% of 307.2 GB/s, the RAM’s peak." in text
    assert "One core cannot fill the bus" in text and "Warning" not in text
    assert "peak" not in cli("run " + SMALL, **settings).stdout


@pytest.mark.parametrize("name, expected", [
    ("two-of-eight-channels", {"empty-channels": "warning"}), ("lpddr5x-256-bit", {}),
    ("four-ddr5-at-3600", {"below-rated": "info"}),
    *((name, {"below-rated": "warning"})
      for name in ("profile-off-at-2666", "kit-patriot-ddr5", "kit-geil"))])
def test_machines_that_people_have_reported(cli, samples, name, expected):
    prefix = ["umockdev-run", "--device", samples / f"machines/{name}.umockdev", "--"]
    processor = replay(cli.folder, (0, cores(2)))
    assert severities(cli.json("devices", prefix=prefix, **processor)) == expected


def test_real_machines(cli, samples):
    with (samples / "modules/expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        path = samples / "modules" / (row["name"] + ".umockdev")
        described = cli.json("devices", prefix=["umockdev-run", "--device", path, "--"],
                             OCL_ICD_VENDORS=str(cli.folder))
        peak = described["machine"].get("memory_peak")
        if peak is None:
            assert row["peak_must"] != "give", row
        else:
            assert row["peak_must"] != "withhold" and peak == float(row["peak_gb_per_s"]), row
        expected, found = set(filter(None, row["findings_at_least"].split(","))), severities(
            described)
        assert expected <= set(found), row
        assert ("one-channel" in found) == ("one-channel" in expected), row
