"""The answer at a glance: its headline, what each finding costs, and which module to move."""
import json
import re

import pytest

from firmware import memory_table, module, replay, vacant
from test_checkup import HEALTHY, finding, passed

SLOTS = ["DIMM_A1", "DIMM_A2", "DIMM_B1", "DIMM_B2"]


@pytest.fixture
def show(cli):
    def show(runs, *more, **settings):
        (cli.folder / "a.json").write_text(
            json.dumps({"format": "memscope", "version": 1, "runs": runs}))
        return cli("show a.json", *more, **settings).stdout
    return show


def check_up(**changes):
    return [{**run, **changes.get(name.replace("-", "_"), {})} for name, run in HEALTHY.items()]


def found(*codes, severity="warning"):
    return {"findings": [finding(code, severity) for code in codes]}


@pytest.mark.parametrize("changes, lines", [
    ({}, ["No fault found"]),
    ({"latency": found("below-rated", severity="info")}, ["No fault found"]),
    ({"ram_errors": {"errors": {**passed("ram"), "share": 0.3}}},
     ["No fault found in what was tested"]),
    ({"latency": found("one-channel", "below-rated")},
     ["Two things hold your memory back", "All memory is on one channel: half the bandwidth",
      "The memory profile is off: less bandwidth"]),
    ({"latency": found("one-channel"), "ram_errors": found("hot")},
     ["Two things need a look", "All memory is on one channel: half the bandwidth",
      "A part is too hot"]),
    ({"gpu_errors": {"errors": {**passed("device"), "verdict": "errors", "bad_bits": 1}}},
     ["Card is faulty", "Card: The test found errors: data is not safe"]),
    ({"ram_errors": {"errors": {**passed("ram"), "share": 0.01}}},
     ["The RAM was not checked", "Too little could be tested: no verdict"]),
])
def test_a_check_up_ends_with_the_answer(show, changes, lines):
    shown = [re.sub("  +", ": ", line.strip()) for line in show(check_up(**changes)).splitlines()]
    shown = list(filter(None, shown))
    assert shown[-len(lines):] == [*lines[1:], lines[0]]


def describe(cli, filled, **more):
    slots = [module(name, **more) if name in filled else vacant(name) for name in SLOTS]
    return cli.json("devices", **replay(memory_table(slots), cli.folder),
                    OCL_ICD_VENDORS=str(cli.folder))


@pytest.mark.parametrize("filled, moves, target", [
    (SLOTS[:2], {"DIMM_A1": "DIMM_B2"}, "DIMM_B2"), (SLOTS[2:], {"DIMM_B1": "DIMM_A2"}, "DIMM_A2"),
    (["DIMM_A2"], {}, "DIMM_B2"), (["DIMM_B1"], {}, "DIMM_A1"),
    (["DIMM_A2", "DIMM_B2"], {}, None), (SLOTS, {}, None)])
def test_the_module_to_move_and_the_slot_to_fill_are_named(cli, filled, moves, target):
    described = describe(cli, filled)
    machine = described["machine"]
    assert {each["slot"]: each["move_to"] for each in machine["modules"]
            if "move_to" in each} == moves
    assert [each["slot"] for each in machine.get("empty_slots", [])
            if each.get("wants_module")] == ([target] if target else [])
    advice = [each["advice"] for each in described["findings"] if each["code"] == "one-channel"]
    assert len(advice) == bool(target) and all(target in text for text in advice)


def test_a_finding_carries_its_cost(cli):
    described = describe(cli, ["DIMM_A2", "DIMM_B2"], speed=2133, part_number="F4-3600C16-8GTZNC")
    assert [each["cost"] for each in described["findings"]
            if each["code"] == "below-rated"] == ["2133 of 3600 MT/s"]


def trace(key, *values):
    return {"key": key, "label": key, "unit": "°C",
            "points": [{"x": x, "value": value} for x, value in enumerate(values)]}


@pytest.mark.parametrize("boot, headline", [
    ("before", "The machine stopped at 03:12, 4 h 10 min into the test"),
    (open("/proc/sys/kernel/random/boot_id").read(6),
     "The test was cut off at 03:12, after 4 h 10 min"),
    ("", "The test was cut off at 03:12, after 4 h 10 min")], ids=["restart", "kill", "unknown"])
def test_only_a_restart_is_blamed_on_the_machine(show, boot, headline):
    shown = show([{
        "test": "ram-errors", "status": "running", "started": "2027-01-02T23:02:00Z",
        "seconds": 15010, "resolved": {"boot": boot},
        "errors": {**passed("ram"), "verdict": "not-tested", "seconds": 15005},
        "notes": [{"code": "cut-off", "text": "Saved in mid-test."}],
        "traces": [trace("module-1-temperature", 70, 55), trace("module-2-temperature", 50, 61)]}],
        TZ="UTC")
    assert headline in shown.splitlines()
    assert "last readings: module-2-temperature 61 °C\n" in shown


def test_a_pair_on_one_channel_is_told_of_its_profile_too(cli):
    described = describe(cli, SLOTS[:2], type="DDR5", speed=4800, part_number="F5-6000J3038F16G")
    assert {each["code"] for each in described["findings"] if each["severity"] == "warning"} >= {
        "one-channel", "below-rated"}
