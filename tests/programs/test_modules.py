"""Modules, their peak and the findings about them, on machines that umockdev makes up."""
import csv
import json

import pytest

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
    return {finding["code"]: finding["severity"] for finding in described.get("findings", [])}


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
        server(["P1-DIMMA1", "P2-DIMMA1"]) + [vacant("P1-DIMMB1"), vacant("P2-DIMMB1")], {}),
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
    "the processor's limit": (pair(configured_speed_mts=2666), {"below-rated": "info"}),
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
    described = cli.json("devices", **fit(slots))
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


def test_the_speed_of_a_kit_is_read_from_its_part_number(cli, fit):
    parts = {"F5-6000J3040F16G": 6000, "CMK16GX4M2B3200C16": 3200, "CMH32GX5M2E6000Z36": 6000,
             "KHX2666C16/8G": 2666, "HX426C16FB3/8": 2666, "KF556C40-32": 5600,
             "BL16G36C16U4B.M16FE1": 3600, "BLS8G4D240FSB": 2400, "TEAMGROUP-UD4-3200": 3200,
             "4400 C19 Series": 4400, "AX5U6000C3016G": 6000,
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
    settings = fit(server(f"DIMM{letter}1" for letter in "ABCDEFGHIJKL"))
    caches = cli.json("devices", **settings)["machine"]["caches"]
    size = 5 * sum(cache["size"] * cache["count"] for cache in caches) or 2 * GIB
    text = cli("run cpu-bandwidth --effort quick -o ram.json --sizes", size, **settings).stdout
    (point,) = json.loads((cli.folder / "ram.json").read_text())["runs"][0]["series"][0]["points"]
    assert f" {point['value'] / 3.072:.0f}% of 307.2 GB/s, the RAM’s peak." in text
    assert "One core cannot fill the bus" in text and "Warning" not in text
    assert "peak" not in cli("run " + SMALL, **settings).stdout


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
