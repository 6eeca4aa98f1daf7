"""A GPU's peaks and the findings about its link, on cards that umockdev and mocks make up."""
import os
import signal

import pytest

from test_sensors import Bench, Soak, device

TRANSFER = "run transfer --sizes 1M --direction to-device"
NVIDIA, AMD_GRAPHICS, AMD, INTEL, QEMU, VMWARE, BROADCOM = (
    "0x10de", "0x1002", "0x1022", "0x8086", "0x1b36", "0x15ad", "0x1000")
SPEEDS = {0: "Unknown", 1: "2.5 GT/s PCIe", 2: "5.0 GT/s PCIe", 3: "8.0 GT/s PCIe",
          4: "16.0 GT/s PCIe", 5: "32.0 GT/s PCIe", 6: "64.0 GT/s PCIe"}
GDDR5, HBM, DDR4, GDDR6 = 5, 6, 8, 9
GPU = "0000:09:00.0"
H100 = {"bits_0": 5120, "best_clock_2": 2619, "mig_0": 0, "virtualization_0": 1, "c2c_0": 0,
        "generation_0": 5, "lanes_0": 16, "best_generation_0": 5, "best_lanes_0": 16,
        "replays_0": 12}


def end(vendor, best, now=None, **more):
    """One end of a link. A mode is a generation and a number of lanes."""
    now = now or best
    return {"vendor": vendor, "max_link_speed": SPEEDS[best[0]], "max_link_width": best[1],
            "current_link_speed": SPEEDS[now[0]], "current_link_width": now[1], **more}


def tree(*ends):
    """From the root port down to the GPU, which has a render node."""
    addresses = [f"0000:0{bus}:00.0" for bus in range(len(ends) - 1)] + [GPU]
    paths = ["/".join(["pci0000:00", *addresses[:depth + 1]]) for depth in range(len(ends))]
    parts = [device(path, "pci", attributes) for path, attributes in zip(paths, ends)]
    driver = "amdgpu" if ends[-1]["vendor"] == AMD_GRAPHICS else "other"
    parts[-1] = parts[-1].rstrip() + f"\nL: driver=../../bus/pci/drivers/{driver}\n\n"
    node = (f"P: /devices/{paths[-1]}/drm/renderD128\nN: dri/renderD128\nE: SUBSYSTEM=drm\n"
            "E: DEVNAME=/dev/dri/renderD128\n\n")
    return node + "".join(reversed(parts))


def slot(port, card, now, **more):
    return tree(end(INTEL, port, now), end(NVIDIA, card, now, **more))


def radeon(port=(4, 16), card=(4, 16), now=(4, 16), **more):
    inner = end(AMD_GRAPHICS, (4, 16))
    return tree(end(AMD, port, now), end(AMD_GRAPHICS, card, now), inner, {**inner, **more})


def arc(port, now):
    return tree(end(INTEL, port, now), end(INTEL, (4, 16), now), *[end(INTEL, (1, 1))] * 2)


def switched(uplink, card, maker=BROADCOM):
    return tree(end(INTEL, uplink), end(maker, uplink), end(maker, card), end(NVIDIA, card))


def firmware(**attributes):
    return device("virtual/dmi/id", "dmi", attributes)


HEALTHY = slot((5, 16), (5, 16), (5, 16))


class Cards(Bench):
    def nvidia(self, **answers):
        self.nvml(name="card", address=GPU, **answers)
        self.environment["POSE_AS_VENDOR"] = "NVIDIA Corporation"

    def listed(self, *devices, **environment):
        (found,) = self.cli.json("devices", **self.settings(devices, environment))["devices"]
        return found

    def transfer(self, *devices, more="", **environment):
        return self.run(*devices, test=f"{TRANSFER} {more}", **environment)

    def endless_transfer(self, *devices):
        """Returns once the link has been loaded and the first figure is in."""
        settings = self.settings(devices, {})
        settings["prefix"] += ["sh", "-c", 'echo "$UMOCKDEV_DIR" $$; exec "$@"', "sh"]
        self.soaks.append(Soak(self.cli.start(
            "run transfer --mode range --start 1M --end 5M --increment 4K --repeats 50 "
            "--format jsonl", **settings)))
        self.soaks[-1].wait_for(lambda event: event["event"] == "point")
        return self.soaks[-1]


@pytest.fixture
def cards(cli, faulty, build):
    made = Cards(cli, {
        **faulty("none"), "POSE_AS_DISCRETE": "1", "POSE_ON_BUS": "09",
        "LD_LIBRARY_PATH": str(build / "tests"), "MOCK_NVML": str(cli.folder / "nvml"),
        "LD_PRELOAD": str(build / "tests/libmock-amdgpu.so")})
    yield made
    for soak in made.soaks:
        soak.deadline.cancel()
        soak.process.terminate()
        soak.process.communicate(timeout=300)


def peaks(found):
    return found.get("memory_peak"), found.get("link_peak")


def severities(run):
    return {finding["code"]: finding["severity"] for finding in run.get("findings", [])
            if "link" in finding["code"]}


def stop(soak):
    os.kill(int(soak.pid), signal.SIGINT)
    return soak.wait_for(lambda event: event["event"] == "end")["run"]


@pytest.mark.parametrize("bits,megahertz,published", [
    (192, 4004, 192), (256, 5005, 320), (192, 7501, 360), (384, 10501, 1008), (512, 14001, 1792),
    (5120, 1215, 1555)], ids="GDDR5 GDDR5X GDDR6 GDDR6X GDDR7 HBM2".split())
def test_nvidias_memory_peak_is_the_published_one(cards, bits, megahertz, published):
    cards.nvidia(bits_0=bits, best_clock_2=megahertz, clock_2=405)
    assert cards.listed(HEALTHY)["memory_peak"] == pytest.approx(published, abs=0.5)


@pytest.mark.parametrize("answers,expected", [
    ({"mig_0": 1}, (None, 63)), ({"virtualization_0": 2}, (None, None)),
    ({"c2c_0": 1}, (3352, None)), ({"bits_0": 0}, (None, 63))],
    ids=["MIG", "vGPU", "C2C", "no-width"])
def test_a_peak_that_is_not_the_devices_own_is_withheld(cards, answers, expected):
    cards.nvidia(**{**H100, **answers})
    assert peaks(cards.listed(HEALTHY)) == expected


def test_a_gpu_that_shares_ram_has_no_peaks(cards):
    cards.nvidia(**H100)
    del cards.environment["POSE_AS_DISCRETE"]
    assert peaks(cards.listed(HEALTHY)) == (None, None)


def test_a_library_that_hangs_costs_only_the_peaks(cards):
    cards.nvidia(**H100, hang=1)
    assert peaks(cards.listed(HEALTHY)) == (None, None)


@pytest.mark.parametrize("answer,expected", [
    (f"{GDDR5} 256 2000 0", (256, 31.5)), (f"{GDDR6} 384 1250 0", (960, 31.5)),
    (f"{HBM} 4096 1000 0", (1024, 31.5)), (f"{HBM} 8192 1300 0", (None, 31.5)),
    (f"{GDDR6} 256 96 0", (None, 31.5)), (f"{GDDR6} 256 2000 0", (None, 31.5)),
    ("99 256 1000 0", (None, 31.5)), (f"{DDR4} 128 1600 0x1", (None, None)),
    (f"{GDDR6} 256 1000 0x100", (None, None))],
    ids="GDDR5 GDDR6 HBM2 HBM3 idle-clock doubled-clock unknown integrated virtual".split())
def test_amds_memory_peak_is_given_only_where_the_factor_is_sure(cards, answer, expected):
    assert peaks(cards.listed(radeon(), MOCK_AMDGPU=answer)) == expected


def test_no_other_driver_is_asked_as_if_it_were_amdgpu(cards):
    assert peaks(cards.listed(HEALTHY, MOCK_AMDGPU=f"{GDDR6} 384 1250 0")) == (None, 63)


@pytest.mark.parametrize("machine,expected", [
    pytest.param(slot((5, 16), (4, 16), (1, 16)), 31.5, id="idle"),
    pytest.param(slot((2, 16), (4, 16), (1, 16)), 8, id="old-board"),
    pytest.param(slot((6, 16), (6, 16), (6, 16)), 121, id="generation-6"),
    pytest.param(slot((4, 16), (4, 16), (4, 8)), 15.8, id="awake-on-half"),
    pytest.param(radeon(now=(1, 1)), None, id="lanes-may-sleep"),
    pytest.param(radeon(port=(3, 4), now=(1, 4)), 3.94, id="behind-amds-bridge"),
    pytest.param(arc((4, 16), (4, 16)), 31.5, id="behind-intels-bridge"),
    pytest.param(slot((4, 16), (4, 16), (0, 63)), None, id="powered-down"),
    pytest.param(tree(end(INTEL, (1, 1))), None, id="intel-in-a-guest"),
    pytest.param(tree(end(AMD_GRAPHICS, (4, 16))), None, id="amd-in-a-guest")])
def test_devices_gives_the_link_that_load_would_bring(cards, machine, expected):
    assert cards.listed(machine).get("link_peak") == expected


def link(found):
    return found.get("link_generation"), found.get("link_width"), found.get("link_under_load")


def test_a_links_mode_is_recorded_only_as_it_was_seen(cards):
    slowed = slot((4, 16), (4, 16), (1, 16))
    assert link(cards.listed(slowed)) == (None, None, None)
    assert link(cards.listed(HEALTHY)) == (5, 16, None)
    assert link(cards.transfer(slowed)["machine"]["device"]) == (1, 16, True)
    text = cards.cli("devices", **cards.settings([slowed], {})).stdout
    assert "Link peak (GB/s, at most)" in text and "PCIe generation" not in text


@pytest.mark.parametrize("machine", [
    tree(end(NVIDIA, (5, 16))), tree(end(QEMU, (1, 1)), end(NVIDIA, (1, 1))), ""],
    ids=["root-bus", "made-up-port", "no-sysfs"])
def test_a_healthy_card_in_a_guest_has_both_peaks_and_no_finding(cards, machine):
    cards.nvidia(**H100)
    assert peaks(cards.listed(machine)) == (3352, 63)
    run = cards.transfer(machine)
    assert (peaks(run["machine"]["device"]), severities(run)) == ((3352, 63), {})


def test_other_tests_have_the_peaks_and_do_not_judge_an_idle_link(cards):
    cards.nvidia(**H100)
    run = cards.run(slot((5, 16), (5, 16), (1, 16)), test="run gpu-latency --sizes 4K")
    assert (peaks(run["machine"]["device"]), severities(run)) == ((3352, 63), {})


NARROW, SLOW = {"narrow-link": "warning"}, {"slow-link": "warning"}
NARROW_INFO, SLOW_INFO = {"narrow-link": "info"}, {"slow-link": "info"}
LAPTOP = firmware(chassis_type=10)


@pytest.mark.parametrize("machine,peak,expected", [
    pytest.param(HEALTHY, 63, {}, id="healthy"),
    pytest.param(slot((5, 16), (4, 8), (4, 8)), 15.8, {}, id="8-lane-card"),
    pytest.param(radeon(card=(4, 8), now=(4, 8)), 15.8, {}, id="8-lane-radeon"),
    pytest.param(arc((5, 16), (4, 16)), 31.5, {}, id="healthy-arc"),
    pytest.param(tree(end(AMD, (3, 16)), end(AMD, (3, 16), device="0x1470"), end(AMD, (4, 16)),
                      end(AMD_GRAPHICS, (4, 16))), 15.8, {}, id="healthy-vega"),
    pytest.param(switched((4, 8), (3, 16)), 15.8, {}, id="uplink-that-keeps-up"),
    pytest.param(switched((1, 4), (4, 4), INTEL), None, {}, id="tunnel"),
    pytest.param(slot((3, 4), (4, 16), (3, 4), removable="removable"), None, {}, id="external"),
    pytest.param(slot((4, 4), (4, 16), (4, 4)), 7.88, NARROW, id="narrow-slot"),
    pytest.param(radeon(now=(4, 2)), 3.94, NARROW, id="badly-seated-radeon"),
    pytest.param(arc((4, 4), (4, 4)), 7.88, NARROW, id="arc-in-narrow-slot"),
    pytest.param(switched((4, 4), (4, 16)), 7.88, NARROW, id="narrow-uplink"),
    pytest.param(slot((4, 16), (4, 16), (4, 8)), 15.8, NARROW_INFO, id="shared-lanes"),
    pytest.param(slot((4, 4), (4, 16), (4, 4)) + LAPTOP, 7.88, NARROW_INFO, id="laptop"),
    pytest.param(tree(end(NVIDIA, (4, 16), (4, 4))), 7.88, NARROW_INFO, id="guest"),
    pytest.param(switched((2, 4), (4, 16)) + firmware(sys_vendor="Google"), 31.5, {},
                 id="made-up-switch"),
    pytest.param(tree(end(VMWARE, (1, 4)), end(NVIDIA, (4, 16))), 31.5, {}, id="made-up-port"),
    pytest.param(slot((4, 16), (4, 16), (1, 16)), 4, SLOW, id="stuck"),
    pytest.param(slot((3, 16), (5, 16), (3, 16)), 15.8, SLOW_INFO, id="old-board"),
    pytest.param(slot((5, 16), (5, 16), (4, 16)), 31.5, SLOW_INFO, id="board-below-processor"),
    pytest.param(radeon(port=(3, 4), now=(3, 4)), 3.94, NARROW | SLOW_INFO, id="chipset-slot")])
@pytest.mark.slow
def test_the_link_is_judged_at_its_narrowest_hop(cards, machine, peak, expected):
    run = cards.transfer(machine)
    assert (run["machine"]["device"].get("link_peak"), severities(run)) == (peak, expected)


def test_a_finding_says_what_was_seen_what_it_costs_and_what_to_do(cards):
    narrow, slow = cards.transfer(slot((4, 4), (4, 16), (2, 4)))["findings"]
    assert "used 4 of the GPU’s 16 lanes" in narrow["text"] and "move the card" in narrow["advice"]
    assert "generation 2; the GPU can do generation 4" in slow["text"] and "BIOS" in slow["advice"]
    assert "to 2 GB/s instead of 8;" in narrow["text"]
    assert "to 2 GB/s instead of 7.88;" in slow["text"]


@pytest.mark.parametrize("options", ["--direction on-device", "--sizes 4K"])
def test_a_link_without_load_is_not_judged(cards, options):
    run = cards.transfer(slot((4, 16), (4, 16), (1, 16)), more=options)
    assert (run["machine"]["device"]["link_peak"], severities(run)) == (31.5, {})


def test_a_link_that_copies_outrun_is_not_believed(cards, build):
    """By this clock the uploads reach 2.7 GB/s on any machine, and the link claims 0.25."""
    run = cards.transfer(slot((1, 1), (4, 16), (1, 1)),
                         LD_PRELOAD=str(build / "tests/libcounting-clock.so"))
    assert (run["status"], link(run["machine"]["device"])) == ("complete", (None, None, None))
    assert (run["machine"]["device"].get("link_peak"), severities(run)) == (None, {})


@pytest.mark.parametrize("first,later", [(1, 4), (4, 1)], ids=["wakes-late", "dozes-off"])
def test_the_best_speed_that_was_seen_counts(cards, first, later):
    soak = cards.endless_transfer(slot((4, 16), (4, 16), (first, 16)))
    soak.set(f"bus/pci/devices/{GPU}/current_link_speed", SPEEDS[later])
    run = stop(soak)
    assert (run["machine"]["device"]["link_peak"], severities(run)) == (31.5, {})


@pytest.mark.parametrize("count,expected", [
    (5000, {}), (0, {}), (5003, {"link-replays": "info"}), (905000, {"link-replays": "warning"})],
    ids=["old", "reset", "few", "many"])
def test_only_replays_during_the_test_count(cards, count, expected):
    cards.nvidia(replays_0=5000)
    soak = cards.endless_transfer(HEALTHY)
    cards.nvml(replays_0=count)
    assert severities(stop(soak)) == expected


def test_amds_replays_are_counted_too(cards):
    soak = cards.endless_transfer(radeon(pcie_replay_count=7))
    soak.set(f"bus/pci/devices/{GPU}/pcie_replay_count", 900007)
    (finding,) = stop(soak)["findings"]
    assert "again 900000 times" in finding["text"] and "riser" in finding["advice"]


def test_one_finding_names_every_card(cards):
    run = cards.transfer(slot((4, 4), (4, 16), (4, 4)), more="--device all",
                         POCL_DEVICES="pthread pthread")
    (finding,) = run["findings"]
    assert finding["text"].count("4 of the GPU’s 16 lanes") == 2
    assert "GPU 1 (0000:" in finding["text"]
