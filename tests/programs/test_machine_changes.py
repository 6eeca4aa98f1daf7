"""What a comparison says about the machine."""
import json

import pytest

GIB = 1 << 30
HOT = {"code": "hot", "severity": "warning", "text": "It ran hot.", "advice": "Cool it."}
CORRECTED = {"code": "corrected-errors", "severity": "warning", "text": "ECC stepped in."}
TRACE = {"key": "cpu", "label": "CPU", "unit": "°C", "points": [{"x": 0, "value": 50}]}


def module(slot, **changes):
    return {"slot": slot, "size": 16 * GIB, "type": "DDR5", "speed": 6000, "part": "K1", **changes}


@pytest.fixture
def write(tmp_path):
    """A file of two runs that differ only in their operation."""
    def result(name, findings=(), traces=(), **machine):
        series = {"label": "Run", "x_unit": "B", "unit": "GB/s",
                  "points": [{"x": 1024, "value": 100}]}
        runs = [{"test": "cpu-bandwidth", "label": op, "options": {"op": op}, "machine": machine,
                 "findings": findings, "traces": traces, "series": [series]}
                for op in ("read", "write")]
        (tmp_path / name).write_text(json.dumps({"format": "memscope", "version": 1, "runs": runs}))
    return result


def list_changes(cli):
    changes = cli.json("compare old.json new.json")["machine_changes"]
    return [(change["fact"], change.get("slot"), change.get("baseline"), change.get("value"))
            for change in changes]


def test_changes_stand_once_above_each_file(cli, write):
    write("old.json", kernel="6.1", governor="performance", device={"name": "G", "driver": "550"})
    write("new.json", kernel="6.9", governor="performance", device={"name": "G", "driver": "560"})
    write("third.json", kernel="6.1", governor="powersave")
    text = cli("compare old.json new.json third.json").stdout
    assert text.startswith("new.json: what changed in the machine\n"
                           "Kernel: 6.1 → 6.9\nDriver (G): 550 → 560\n\n")
    assert text.count("6.9") == text.count("powersave") == 1
    assert (text.rindex("new.json") < text.index("Governor: performance → powersave")
            < text.index("third.json: cpu-bandwidth"))


def test_modules_speed_and_channels(cli, write):
    write("old.json", modules=[module("A1"), module("A2"), module("C1")], memory_channels=2)
    write("new.json", modules=[module("B2"), module("A2", part="K2", speed=4800), module("C1")],
          memory_channels=3)
    assert list_changes(cli) == [
        ("module", "A1", "16 GiB DDR5 K1", None),
        ("module", "A2", "16 GiB DDR5 K1", "16 GiB DDR5 K2"),
        ("module", "B2", None, "16 GiB DDR5 K1"),
        ("memory_speed", None, "6000", "4800"), ("memory_channels", None, "2", "3")]
    text = cli("compare old.json new.json").stdout
    assert "\nModule removed (A1): 16 GiB DDR5 K1\n" in text and "Module added (B2)" in text
    lines = cli("compare old.json new.json --format jsonl").stdout.splitlines()
    assert [json.loads(line)["event"] for line in lines] == 2 * ["pair"] + 5 * ["machine-change"]


@pytest.mark.parametrize("old,new", [(None, "KVM"), ("KVM", None)])
def test_a_move_between_bare_metal_and_a_guest(cli, write, old, new):
    for name, hypervisor in ("old.json", old), ("new.json", new):
        write(name, kernel="6.1", **({"hypervisor": hypervisor} if hypervisor else {}))
    shown = f"{old or '–'} → {new or '–'}"
    assert list_changes(cli) == [("hypervisor", None, old, new)]
    assert cli.json("compare old.json new.json")["pairs"][0]["differences"] == [
        f"hypervisor: {shown}"]
    assert f"\nHypervisor: {shown}\n" in cli("compare old.json new.json").stdout


@pytest.mark.parametrize("old,new", [(True, True), (True, False), (False, True), (False, False)])
def test_a_link_changes_only_between_loads(cli, write, old, new):
    write("old.json", device={"link_generation": 1, "link_width": 8, "link_under_load": old})
    write("new.json", device={"link_generation": 4, "link_width": 16, "link_under_load": new})
    assert list_changes(cli) == (
        [("link_generation", None, "1", "4"), ("link_width", None, "8", "16")] * (old and new))


def test_slots_of_one_name_are_counted(cli, write):
    write("old.json", modules=3 * [module("DIMM 0")])
    write("new.json", modules=[module("DIMM 0")])
    assert list_changes(cli) == 2 * [("module", "DIMM 0", "16 GiB DDR5 K1", None)]


@pytest.mark.parametrize("old,new", [
    ({"kernel": "6.1"}, {"kernel": "6.1", "modules": [module("A1")], "memory_channels": 1}),
    ({"governor": "powersave", "modules": [module("A1")]}, {"kernel": "6.1"}),
    ({"modules": [module("A1"), module("B1")]}, {"modules": [module("B1"), module("A1")]}),
    ({"modules": [{"slot": "A1"}]}, {"modules": [module("A1")]}),
    ({}, {"hypervisor": "KVM"}),
    ({"device": {"type": "gpu"}}, {"hypervisor": "KVM"}),
    ({"ram": 32 * GIB}, {"ram": 32 * GIB - 40960})],
    ids=["new-facts", "lost-facts", "order", "fuller-module", "no-machine", "only-a-device",
         "reserved-memory"])
def test_what_is_no_change(cli, write, old, new):
    write("old.json", **old)
    write("new.json", **new)
    comparison = cli.json("compare old.json new.json")
    assert comparison["machine_changes"] == comparison["pairs"][0]["differences"] == []
    assert "machine" not in cli("compare old.json new.json").stdout


@pytest.mark.parametrize("old,new,is_news", [
    ([], [HOT], True), ([{**HOT, "severity": "info"}], [HOT], True), ([HOT], [HOT], False),
    ([], [{**HOT, "severity": "info"}], False), ([HOT], [], False)])
def test_new_findings_are_mentioned_but_fail_nothing(cli, write, old, new, is_news):
    write("old.json", old, [TRACE])
    write("new.json", new)
    assert cli.json("compare old.json new.json")["new_findings"] == (
        [{**new[0], "file": "new.json"}] if is_news else [])
    assert cli("compare old.json new.json").stdout.count("It ran hot.") == is_news


@pytest.mark.parametrize("code,knowledge", [
    ("one-channel", {"modules": [module("A1")]}), ("below-rated", {"modules": [module("A1")]}),
    ("low-bandwidth", {"memory_peak": 200}), ("hot", {"traces": [TRACE]}),
    ("slow-link", {"device": {"link_under_load": True}}),
    ("link-replays", {"device": {"link_peak": 63}})])
def test_a_finding_is_new_only_if_the_baseline_could_have_raised_it(cli, write, code, knowledge):
    write("blind.json", kernel="6.1")
    write("old.json", **knowledge)
    write("new.json", [{**HOT, "code": code}], **knowledge)
    assert cli.json("compare blind.json new.json")["new_findings"] == []
    assert len(cli.json("compare old.json new.json")["new_findings"]) == 1


def test_new_ecc_errors_are_a_regression(cli, write):
    write("old.json")
    write("new.json", [CORRECTED])
    assert cli.json("compare old.json new.json", code=1)["pairs"][0]["broken"] == "new-ecc-errors"
    assert "New ECC errors: regression" in cli("compare old.json new.json", code=1).stdout
    assert ",new-ecc-errors," in cli("compare old.json new.json --format csv", code=1).stdout
    cli("compare new.json new.json")
    cli("compare new.json old.json")
