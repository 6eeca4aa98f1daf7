"""The check-up: one real run, and its verdicts on results that are made up from it."""
import copy
import json
import re

import pytest

from firmware import memory_table, module, replay

GIB = 1 << 30
DEVICE = {"index": 0, "name": "Card", "type": "gpu", "memory": 8 * GIB, "link_generation": 4,
          "link_width": 16, "link_peak": 31.5, "link_under_load": True}


def run(test, part=None, device=None, **more):
    suite = {"id": "s", "name": "check", **({"part": part} if part else {})}
    return {"test": test, "suite": suite, "options": {"device": "0"} if device else {},
            "machine": {"device": device} if device else {}, **more}


def passed(memory):
    return {"verdict": "pass", "memory": memory, "bytes_tested": 6 * GIB, "share": 0.75,
            "iterations": 1, "seconds": 20, "bad_bits": 0}


def finding(code, severity):
    return {"code": code, "severity": severity, "text": f"Seen {code}.", "advice": "Do this."}


LINK = [{"key": "to-device", "label": "To device", "x_unit": "B", "unit": "GB/s",
         "points": [{"x": 1 << 28, "value": 25.2, "low": 25, "high": 26}]}]
HEALTHY = {
    "latency": run("cpu-latency", "overview"),
    "gpu": run("gpu-latency", "overview", DEVICE),
    "link": run("transfer", "overview", DEVICE, series=LINK),
    "ram-errors": run("ram-errors", errors=passed("ram")),
    "gpu-errors": run("gpu-errors", device=DEVICE, errors=passed("device")),
}
FAILED = {"status": "failed", "notes": [{"code": "failed", "text": "The worker died"}]}


@pytest.fixture
def verdicts(cli, tmp_path):
    def show(**changes):
        runs = copy.deepcopy(HEALTHY)
        for name, change in changes.items():
            name = name.replace("_", "-")
            runs[name] = change and {**runs[name], **change}
        (tmp_path / "check.json").write_text(json.dumps(
            {"format": "memscope", "version": 1, "runs": list(filter(None, runs.values()))}))
        return [line for line in cli("show check.json").stdout.splitlines()
                if re.match(r"(RAM|GPU|Link)[^:]*: [a-z ]+\. ", line)]
    return show


def states(lines):
    return [line.split(": ", 1)[1].split(".")[0] for line in lines]


def test_healthy_parts_are_fine_with_their_proof(verdicts):
    assert verdicts() == [
        "RAM: fine. No errors in 6 GiB, 75% of the memory, in 20 s.",
        "GPU 0 (Card): fine. No errors in 6 GiB, 75% of the memory, in 20 s.",
        "Link of GPU 0: fine. PCIe 4 × 16 under load; copies reach 80% of 31.5 GB/s, the link’s "
        "peak."]


@pytest.mark.parametrize("changes, expected, words", [
    ({"ram_errors": {"errors": {**passed("ram"), "verdict": "errors", "bad_bits": 3}}},
     ["faulty", "fine", "fine"], "3 bad bits"),
    ({"gpu_errors": {"errors": {**passed("device"), "verdict": "errors", "bad_bits": 1}}},
     ["fine", "faulty", "fine"], "overclock"),
    ({"ram_errors": {"findings": [finding("uncorrected-errors", "problem")]}},
     ["faulty", "fine", "fine"], "Do this."),
    ({"latency": {"findings": [finding("one-channel", "warning")]}},
     ["look at this", "fine", "fine"], "Seen one-channel."),
    ({"link": {"findings": [finding("narrow-link", "warning")]}},
     ["fine", "fine", "look at this"], "Do this."),
    ({"latency": {"findings": [finding("below-rated", "info")]}}, ["fine"] * 3, "No errors"),
    ({"gpu_errors": {**FAILED, "errors": {"verdict": "not-tested"}}},
     ["fine", "not checked", "fine"], "The worker died"),
    ({"gpu": FAILED}, ["fine", "not checked", "fine"], "The worker died"),
    ({"ram_errors": None, "gpu_errors": None},
     ["not checked", "not checked", "fine"], "Run it again"),
    ({"link": {"machine": {"device": {**DEVICE, "link_under_load": False}}}},
     ["fine", "fine", "tested in part"], "cannot be seen"),
    ({"ram_errors": {"errors": {**passed("ram"), "share": 0.1}}},
     ["tested in part", "fine", "fine"], "not tested"),
    ({"ram_errors": {"errors": {**passed("ram"), "share": 6 / 32, "reserved": 24 * GIB}}},
     ["fine"] * 3, "19% of the memory, in 20 s; 24 GiB is reserved for the GPU"),
    ({"ram_errors": {"errors": {**passed("ram"), "iterations": 0, "patterns_done": 2,
                                "patterns": 3}}},
     ["fine"] * 3, "in 20 s, with 2 of 3 patterns."),
])
def test_a_part_is_as_bad_as_the_worst_that_is_known(verdicts, changes, expected, words):
    lines = verdicts(**changes)
    assert states(lines) == expected and words in " ".join(lines)


@pytest.mark.slow
@pytest.mark.alone
def test_a_check_up_from_start_to_end(cli, tmp_path):
    # So many channels that no real machine beats their peak.
    slots = [module(f"P{socket}-DIMM{letter}1", type="DDR5", speed=5600, size=size * GIB)
             for socket in "1234" for size, letter in enumerate("ABCDEFGH", 1)]
    machine = replay(memory_table(slots), tmp_path)
    process = cli.start("check --duration 1s --label used -o check.json", **machine)
    text = process.communicate(timeout=600)[0]
    answer = text[text.index("cannot prove"):]
    ram, gpu = answer.splitlines()[2:4]
    assert "The channels hold unequal amounts  part of the RAM is slower" in answer
    assert gpu.startswith("GPU: not found. ")
    assert "Skipped" not in text and "The channels hold" in ram
    # How much so short a test reaches depends on the machine.
    share = json.loads((tmp_path / "check.json").read_text())["runs"][-1]["errors"]["share"]
    assert (process.returncode, ram.split(".")[0]) == (
        (3, "RAM: not checked") if share < 0.05 else (0, "RAM: look at this"))
    runs = json.loads((tmp_path / "check.json").read_text())["runs"]
    assert {(run["suite"]["name"], run["suite"]["label"]) for run in runs} == {("check", "used")}
    assert runs[-1]["errors"]["verdict"] == "pass"
    assert cli("show check.json").stdout == text
