"""Traces and findings, on machines that umockdev and a mock of NVIDIA's library make up."""
import json
import os
import re
import signal
import threading
import time
from pathlib import Path

import pytest

from firmware import memory_table, pair, replay
from processes import children_of, mib

# Retention mostly sleeps, so these soaks leave the machine to other tests.
GPU_SOAK = "run gpu-errors --size 1M --patterns retention --retention 50ms"
RAM_SOAK = "run ram-errors --size 1M --threads 1 --patterns retention --retention 50ms"
CPUS = sorted(os.sched_getaffinity(0))
EDAC = "system/edac/mc/mc0"
NVIDIA = {"POSE_AS_VENDOR": "NVIDIA Corporation"}
IDLE, APPLICATION_CLOCKS, POWER_CAP, SLOWDOWN, THERMAL, POWER_BRAKE = 1, 2, 4, 8, 0x20, 0x80


def device(path, subsystem, attributes):
    lines = [f"A: {name}={value}" for name, value in attributes.items()]
    return "\n".join([f"P: /devices/{path}", f"E: SUBSYSTEM={subsystem}", *lines, "\n"])


def monitor(parent, number, name, bus="platform", beside=None, **attributes):
    return (device(f"{parent}/hwmon/hwmon{number}", "hwmon", {"name": name, **attributes})
            + device(parent, bus, beside or {}))


def processors(**attributes):
    named = {name.replace("__", "/"): value for name, value in attributes.items()}
    return "".join(device(f"system/cpu/cpu{cpu}", "cpu", named) for cpu in CPUS)


def coretemp(package=0, **more):
    return monitor(f"platform/coretemp.{package}", package, "coretemp", **{
        "temp1_label": f"Package id {package}", "temp1_input": 61000, "temp1_max": 80000,
        "temp1_crit": 100000, "temp2_label": "Core 0", "temp2_input": 70000, **more})


def module(slot, driver="spd5118", **more):
    return monitor(f"i2c-0/0-005{slot}", 20 - slot, driver, "i2c", **{
        "temp1_input": 41250, "temp1_max": 55000, "temp1_crit": 85000, "temp1_max_alarm": 0,
        **more})


def card(bus, driver, **attributes):
    return monitor(f"pci0000:00/0000:{bus}:00.0", 30 + int(bus), driver, "pci", **attributes)


def edac(**counts):
    modules = {f"dimm{number}/dimm_{name}": value
               for number, (label, count) in enumerate(counts.items())
               for name, value in (("label", label), ("ce_count", count))}
    return device(EDAC, "edac", {"ce_count": sum(counts.values()), "ue_count": 2, **modules})


def put(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name("new").write_text(str(value))
    path.with_name("new").replace(path)


class Soak:
    """An error test that goes on until it is stopped, on a machine that can change under it."""

    def __init__(self, process):
        self.process = process
        self.deadline = threading.Timer(300, process.terminate)
        self.deadline.start()
        testbed, self.pid = process.stdout.readline().split()
        self.sys = Path(testbed) / "sys"
        self.findings = {}

    def wait_for(self, wanted):
        for line in self.process.stdout:
            event = json.loads(line)
            if event["event"] == "finding":
                self.findings[event["finding"]["code"]] = event["finding"]
            if wanted(event):
                return event
        pytest.fail("the soak ended first: " + self.process.stderr.read())

    def reading(self, key, value=None):
        return self.wait_for(lambda event: event["event"] == "trace" and event["key"] == key
                             and value in (None, event["value"]))

    def finding(self, code, words):
        self.wait_for(lambda _: words in self.findings.get(code, {}).get("text", ""))
        return self.findings[code]

    def set(self, path, value):
        put(self.sys / path, value)

    def end(self):
        """Waits until it ends by itself, and returns its exit code."""
        self.wait_for(lambda event: event["event"] == "end" and not event.get("companion"))
        return self.process.wait()

    def stop(self):
        """Returns the codes of all findings."""
        os.kill(int(self.pid), signal.SIGINT)
        assert self.wait_for(lambda event: event["event"] == "end")["status"] == "cancelled"
        return set(self.findings)


class Bench:
    def __init__(self, cli, environment):
        self.cli, self.environment, self.soaks = cli, environment, []

    def settings(self, devices, more):
        description = self.cli.folder / "machine.umockdev"
        description.write_text("".join(devices) or device("platform/none", "platform", {}))
        return {"prefix": ["umockdev-run", "--device", description, "--"],
                **self.environment, **more}

    def nvml(self, index=0, **answers):
        for name, value in answers.items():
            put(self.cli.folder / f"nvml/{index}" / name.replace("_", "-"), value)

    def run(self, *devices, test=GPU_SOAK, **environment):
        return self.cli.json(test, **self.settings(devices, environment))["runs"][0]

    def start(self, *devices, test=GPU_SOAK, **environment):
        settings = self.settings(devices, environment)
        settings["prefix"] += ["sh", "-c", 'echo "$UMOCKDEV_DIR" $$; exec "$@"', "sh"]
        self.soaks.append(Soak(self.cli.start(f"{test} --duration 1h --format jsonl", **settings)))
        return self.soaks[-1]


@pytest.fixture
def bench(cli, faulty, build):
    made = Bench(cli, {**faulty("none"), "LD_LIBRARY_PATH": str(build / "tests"),
                       "MOCK_NVML": str(cli.folder / "nvml"), "MEMSCOPE_IGNORE_SENSORS": "0"})
    yield made
    for soak in made.soaks:
        soak.deadline.cancel()
        soak.process.terminate()
        soak.process.communicate(timeout=300)


def values(run):
    return {trace["key"]: trace["points"][-1]["value"] for trace in run.get("traces", [])}


def findings(run):
    return {finding["code"]: finding["text"] for finding in run.get("findings", [])}


def test_a_machine_without_sensors_gets_no_word_about_them(bench):
    run = bench.run(**NVIDIA)
    assert (values(run), findings(run), run["errors"]["verdict"]) == ({}, {}, "pass")


def test_a_healthy_desktop_gives_traces_and_no_finding(bench):
    run = bench.run(
        coretemp(temp1_input=88000), module(1, temp1_input=56000, temp1_max_alarm=1),
        module(3, "jc42", temp1_input=39000),
        processors(cpufreq__scaling_cur_freq=4200000, thermal_throttle__core_throttle_count=7),
        edac(DIMM_A1=12), monitor("nvme0", 9, "nvme", temp1_input=90000, temp1_max=80000),
        card("02", "amdgpu", temp1_input=99000, temp1_crit=90000),
        card("03", "amdgpu", temp1_label="edge", temp1_input=60000, temp1_crit=100000,
             temp2_label="junction", temp2_input=75000, temp3_label="mem", temp3_input=70000,
             power1_average=212000000, freq1_input=2400000000, freq2_input=0),
        POSE_ON_BUS="03")
    assert values(run) == {
        "cpu-temperature": 88, "cpu-clock": 4200, "module-1-temperature": 56,
        "module-2-temperature": 39, "gpu-temperature": 60, "gpu-hotspot-temperature": 75,
        "gpu-memory-temperature": 70, "gpu-power": 212, "gpu-clock": 2400, "gpu-memory-clock": 0}
    assert {trace["unit"] for trace in run["traces"]} == {"°C", "W", "MHz"}
    assert findings(run) == {}


@pytest.mark.parametrize("devices,expected", [
    ([coretemp(0), coretemp(1, temp1_input=64000)],
     {"cpu-0-temperature": 61, "cpu-1-temperature": 64}),
    ([monitor("smn", 0, "k10temp", temp1_label="Tctl", temp1_input=99000, temp1_max=70000,
              temp2_label="Tdie", temp2_input=72000, temp2_max=70000)], {"cpu-temperature": 72}),
    ([monitor(f"virtual/thermal/zone{number}", number, name, temp1_input=value)
      for number, (name, value) in enumerate(
          [("cpu0_thermal", 50000), ("bigcore0_thermal", 58000), ("gpu_thermal", 66000)])],
     {"cpu-temperature": 58}),
    ([device(f"system/cpu/cpu{n}", "cpu", {"topology/physical_package_id": n})
      + monitor(f"smn{n}", n, "k10temp", temp1_input=50000) for n in range(2)],
     {"cpu-0-temperature": 50, "cpu-1-temperature": 50}),
    ([monitor(f"pci0000:00/0000:00:{0x18 + die:x}.3", die, "k10temp", "pci", temp1_label="Tdie",
              temp1_input=41000 + 1000 * die) for die in range(4)],
     {f"cpu-die-{die}-temperature": 41 + die for die in range(4)})],
    ids=["two-packages", "ryzen", "arm", "two-epycs", "threadripper"])
def test_each_kind_of_cpu_gives_the_temperature_of_the_whole(bench, devices, expected):
    run = bench.run(*devices)
    assert (values(run), findings(run)) == (expected, {})


def test_absurd_values_and_limits_are_left_out(bench):
    run = bench.run(
        coretemp(temp1_input=255000), module(0, temp1_input=0), module(1, temp1_input="N/A"),
        module(2, temp1_input=-128000), processors(cpufreq__scaling_cur_freq="<unknown>"),
        module(3, "jc42", temp1_max=0, temp1_crit=0, temp1_max_alarm=1),
        card("03", "amdgpu", temp1_input=511000, temp1_crit=90000, power1_input=2 ** 62),
        POSE_ON_BUS="03")
    assert (values(run), findings(run)) == ({"module-4-temperature": 41.3}, {})


def states(cli, name="soak.json"):
    (assessment,) = cli.json("show", name)["assessments"]
    return {part["part"]: part["state"] for part in assessment["parts"]}


def test_one_finding_names_all_that_is_hot(bench):
    soak = bench.start(coretemp(temp1_input=100000), module(0), module(1, temp1_input=85000))
    assert soak.end() == 1
    finding = soak.findings["hot"]
    assert (finding["severity"], finding["part"]) == ("problem", "ram")
    assert "CPU temperature reached 100 °C; the critical limit is 100 °C." in finding["text"]
    assert "Module 2 temperature reached 85 °C; the critical limit is 85 °C." in finding["text"]
    assert "Module 1" not in finding["text"]
    assert "cooler" in finding["advice"] and "airflow" in finding["advice"]


@pytest.mark.parametrize("limit, more", [(85000, ""), (0, ""), (85000, "--with-gpu")])
def test_a_module_that_gets_too_hot_stops_the_test_and_the_record_stays(bench, cli, limit, more):
    soak = bench.start(module(0, temp1_crit=limit), test=f"{RAM_SOAK} {more} -o soak.json")
    soak.wait_for(lambda event: event["event"] == "errors" and not event.get("companion")
                  and event["errors"]["iterations"])
    soak.set("class/hwmon/hwmon20/temp1_input", 120000)
    assert soak.end() == 1
    run = cli.json("show soak.json")["runs"][0]
    assert run["errors"]["iterations"] > 0 and run["errors"]["seconds"] < 3600
    assert "Faulty: a part is too hot" in cli("show soak.json").stdout
    assert "Stopped by heat" in cli("show soak.json").stdout


@pytest.mark.parametrize("celsius, code, cpu", [(100, 3, "attention"), (106, 1, "faulty")])
def test_a_processor_that_stays_too_hot_stops_the_test_but_is_no_fault_of_the_ram(
        bench, cli, celsius, code, cpu):
    soak = bench.start(coretemp(), test=f"{RAM_SOAK} -o soak.json")
    soak.reading("cpu-temperature", 61)
    soak.set("class/hwmon/hwmon0/temp1_input", celsius * 1000)
    assert soak.end() == code
    assert states(cli) == {"ram": "not-checked", "cpu": cpu}
    assert "No verdict: stopped by heat\n" in cli("show soak.json").stdout


def test_a_processor_that_states_no_limit_has_one_all_the_same(bench):
    soak = bench.start(monitor("smn", 0, "k10temp", temp1_input=115000))
    assert soak.end() == 1 and soak.findings["hot"]["part"] == "cpu"


def test_a_suite_ends_with_the_test_that_the_heat_stopped(bench, cli):
    (cli.folder / "two.suite").write_text("ram-errors --size 1M --duration 1h\ncpu-bandwidth\n")
    result = cli.json("suite two.suite", code=1,
                      **bench.settings([module(0, temp1_input=120000)], {}))
    assert [run["test"] for run in result["runs"]] == ["ram-errors"]


def test_an_alarm_between_readings_is_a_touch_of_the_limit_and_the_test_goes_on(bench):
    soak = bench.start(coretemp(temp1_crit_alarm=0), module(0, temp1_crit_alarm=1))
    soak.reading("cpu-temperature")
    soak.set("class/hwmon/hwmon0/temp1_crit_alarm", 1)
    first = soak.finding("hot", "CPU temperature reached 100 °C")
    for celsius in (62, 63, 64):
        soak.set("class/hwmon/hwmon0/temp1_input", celsius * 1000)
        soak.reading("cpu-temperature", celsius)
    soak.stop()
    assert soak.findings["hot"] == first and first["severity"] == "info"
    assert "Module" not in first["text"]


@pytest.mark.parametrize("counter", ["core", "package"])
def test_throttling_is_judged_by_its_time_and_is_the_cpus(bench, cli, counter):
    def set_all(name, value):
        for cpu in CPUS:
            soak.set(f"devices/system/cpu/cpu{cpu}/{name}", value)

    name = f"thermal_throttle/{counter}_throttle"
    soak = bench.start(processors(cpufreq__scaling_cur_freq=3000000, **{
        f"{name}_count": 5, f"{name}_total_time_ms": 900}), test=f"{RAM_SOAK} -o soak.json")
    soak.reading("cpu-clock")
    set_all(f"{name}_count", 60)
    set_all(f"{name}_total_time_ms", 950)
    for megahertz in (3100, 3200):
        set_all("cpufreq/scaling_cur_freq", megahertz * 1000)
        soak.reading("cpu-clock", megahertz)
    assert not soak.findings
    set_all(f"{name}_total_time_ms", 10 ** 6)
    assert "cooler" in soak.finding("throttled", "for 100% of the time")["advice"]
    soak.stop()
    soak.process.wait()
    assert states(cli) == {"ram": "in-part", "cpu": "attention"}
    assert "but" not in next(line for line in cli("show soak.json").stdout.splitlines()
                             if line.startswith("Pass"))


def controller(corrected=0, lost=0):
    return device(EDAC, "edac", {"ce_count": corrected, "ue_count": lost,
                                 "dimm0/dimm_label": "DIMM_E1", "dimm0/dimm_ce_count": corrected})


def past(described):
    return {each["code"]: (each["severity"], each.get("count"))
            for each in described.get("findings", [])}


@pytest.mark.parametrize("counts, retired_kib, expected, code", [
    ({}, 0, {}, 0),
    ({"corrected": 2}, 0, {"earlier-errors": ("info", 2)}, 0),
    ({"corrected": 5000}, 0, {"earlier-errors": ("warning", 5000)}, 0),
    ({"lost": 1}, 0, {"uncorrectable-errors": ("problem", 1)}, 1),
    ({}, 64, {"retired-pages": ("warning", 65536 // os.sysconf("SC_PAGE_SIZE"))}, 0)])
def test_the_past_of_the_ram_is_told(cli, counts, retired_kib, expected, code):
    pc = replay(controller(**counts), cli.folder, {
        "proc/meminfo": f"MemAvailable: 2000000 kB\nHardwareCorrupted: {retired_kib:5} kB\n"})
    described = cli.json("devices", **pc)
    assert past(described) == past(cli.json(RAM_SOAK, code=code, **pc)["runs"][0]) == expected
    assert ("DIMM_E1: " in str(described["findings"])) == ("corrected" in counts)


def test_a_page_that_is_retired_during_the_test_is_told(bench):
    soak = bench.start(coretemp(), test=RAM_SOAK)
    soak.reading("cpu-temperature")
    soak.set("../proc/meminfo", "HardwareCorrupted:     4 kB\n")
    assert soak.finding("retired-pages", "4 KiB")["part"] == "ram"


ECC_TABLE = memory_table(pair(size=1 << 29, total_width=72))


@pytest.mark.parametrize("machine, words", [
    (controller(), "every five minutes"), (ECC_TABLE, None),
    (ECC_TABLE + "E: MEMORY_ARRAY_EC_TYPE=Multi-bit ECC\n", "no driver here counts them")])
def test_no_count_of_ecc_errors_is_no_evidence(cli, machine, words):
    pc = replay(machine, cli.folder)
    notes = {note["code"]: note["text"] for note in cli.json(RAM_SOAK, **pc)["runs"][0]["notes"]}
    assert words in notes["ecc"] if words else "ecc" not in notes


@pytest.mark.mostly_slow(2)
@pytest.mark.parametrize("answers, expected, code", [
    ({"corrected": 31, "uncorrected": 0, "lifetime": 0, "rows_0": 0}, {}, 0),
    ({"uncorrected": 0, "lifetime": 3}, {"uncorrectable-errors": ("warning", 3)}, 0),
    ({"uncorrected": 2, "lifetime": 3}, {"uncorrectable-errors": ("problem", 2)}, 1),
    ({"rows_0": 1, "rows_1": 4}, {"retired-pages": ("warning", 5)}, 0),
    ({"rows_0": 0, "pending_0": 1}, {"retired-pages": ("warning", None)}, 0),
    ({"rows_0": 0, "rows_1": 8, "failed_0": 1}, {"retired-pages": ("problem", 8)}, 1),
    ({"pages_0": 2, "pages_1": 1}, {"retired-pages": ("warning", 3)}, 0)])
def test_the_past_of_an_nvidia_card_is_told(bench, cli, answers, expected, code):
    bench.nvml(name="H100", **answers)
    settings = bench.settings([], {**NVIDIA, "POSE_AS_DISCRETE": "1"})
    described = cli.json("devices", **settings)
    assert past(described) == past(cli.json(GPU_SOAK, code=code, **settings)["runs"][0]) == expected
    assert all(each["text"].startswith("GPU 0 (") for each in described["findings"])


def test_a_remap_that_fails_during_the_test_is_told(bench):
    bench.nvml(name="H100", temperature_0=40, rows_0=0)
    soak = bench.start(**NVIDIA, POSE_AS_DISCRETE="1")
    soak.reading("gpu-temperature")
    bench.nvml(rows_1=2, failed_0=1)
    assert soak.stop() == {"retired-pages"}
    assert soak.findings["retired-pages"]["severity"] == "problem"


def test_the_past_of_an_amd_card_is_told(bench, cli):
    pages = "".join(f"0x0000000{n} : 0x00001000 : {flag}\\n" for n, flag in enumerate("RRP"))
    radeon = card("03", "amdgpu", beside={"ras/umc_err_count": "ue: 1\\nce: 7\\n",
                                          "ras/gpu_vram_bad_pages": pages})
    settings = bench.settings([radeon], {"POSE_ON_BUS": "03", "POSE_AS_DISCRETE": "1"})
    run = cli.json(GPU_SOAK, code=1, **settings)["runs"][0]
    assert past(run) == {"uncorrectable-errors": ("problem", 1), "retired-pages": ("warning", 2)}
    assert "waiting to be replaced" in findings(run)["retired-pages"]


def test_errors_count_while_the_memory_is_being_filled(bench):
    soak = bench.start(edac(DIMM_A1=0),
                       test="run ram-errors --size 1G --threads 1 --fill-within 1h")
    while not any(mib(worker, "VmRSS") > 100 for worker in children_of(soak.pid)):
        assert soak.process.poll() is None
        time.sleep(0.002)
    soak.set(f"devices/{EDAC}/ue_count", 4)
    assert soak.finding("uncorrected-errors", "could not repair")["count"] == 2


def test_memory_that_was_filled_beforehand_needs_no_more_room(bench):
    soak = bench.start(coretemp(), test="run ram-errors --size 1G --threads 1 --fill-within 1h")
    while not any(mib(worker, "VmRSS") > 900 for worker in children_of(soak.pid)):
        assert soak.process.poll() is None
        time.sleep(0.001)
    soak.set("../proc/meminfo", "MemAvailable: 300000 kB\n")
    soak.wait_for(lambda event: event["event"] == "point")
    soak.stop()


def test_the_ram_test_makes_room_and_goes_on_with_less(bench):
    soak = bench.start(coretemp(), test="run ram-errors --size 256M --threads 1 --patterns copy")
    soak.wait_for(lambda event: event["event"] == "errors" and event["errors"]["iterations"])
    soak.set("../proc/meminfo", "MemAvailable: 150000 kB\n")
    soak.wait_for(lambda event: event["event"] == "note" and "needed memory" in str(event))
    soak.set("../proc/meminfo", "MemAvailable: 8000000 kB\n")
    then = soak.wait_for(lambda event: event["event"] == "errors")["errors"]
    later = soak.wait_for(lambda event: event["event"] == "errors"
                          and event["errors"]["iterations"] > then["iterations"] + 1)["errors"]
    assert later["verdict"] == "pass" and 0 < later["bytes_tested"] < 224 << 20
    assert mib(children_of(soak.pid)[0], "VmRSS") < 250
    soak.stop()


def apu(reserved):
    return card("03", "amdgpu", beside={"mem_info_vram_total": reserved, "mem_info_vram_used": 0})


def test_memory_that_is_reserved_for_graphics_counts_as_untested_ram(bench, cli):
    run = bench.run(apu(96 << 30), test=RAM_SOAK + " -o apu.json")
    assert run["errors"]["share"] == pytest.approx(
        2**20 / (run["machine"]["ram"] + (96 << 30)), rel=1e-3)
    assert "96 GiB reserved for the GPU" in cli("show apu.json").stdout


def test_an_integrated_gpu_tests_its_reserved_memory(bench, cli):
    """Of the 400 MB that the system has free, it would take an eighth."""
    soak = "run gpu-errors --patterns random-blocks"
    meminfo = re.sub(r"MemAvailable:.*", "MemAvailable: 400000 kB",
                     Path("/proc/meminfo").read_text())
    short = replay(apu(640 << 20), cli.folder, {"proc/meminfo": meminfo})
    run = cli.json(soak, **{**bench.environment, **short, "POSE_ON_BUS": "03"})["runs"][0]
    assert run["errors"]["bytes_tested"] == 128 << 20


def test_the_ram_test_gives_way_before_anything_is_killed(bench):
    soak = bench.start(coretemp(), test="run ram-errors --size 64M --threads 1 --patterns copy")
    soak.reading("cpu-temperature")
    soak.set("../proc/pressure/memory", "some avg10=36.65 avg60=9.00 avg300=2.00 total=1\n")
    for celsius in (62, 63):
        soak.set("class/hwmon/hwmon0/temp1_input", celsius * 1000)
        soak.reading("cpu-temperature", celsius)
    soak.set("../proc/meminfo", "MemAvailable: 12000 kB\n")
    assert soak.end() == 3 and "needed the memory" in soak.process.stderr.read()


def test_corrected_errors_are_counted_from_the_start_and_located(bench):
    soak = bench.start(edac(DIMM_A1=100, DIMM_B1=0, DIMM_C1=9), coretemp(),
                       test="run ram-errors --size 16M --threads 1")
    soak.reading("cpu-temperature")
    soak.set(f"devices/{EDAC}/dimm0/dimm_ce_count", 101)
    soak.set(f"devices/{EDAC}/dimm1/dimm_ce_count", 3)
    soak.set(f"devices/{EDAC}/dimm2/dimm_ce_count", 0)
    soak.set(f"devices/{EDAC}/ce_count", 113)
    found = soak.finding("corrected-errors", "4 errors during the test (DIMM_B1: 3, DIMM_A1: 1)")
    assert "default speed" in found["advice"] and "uncorrected-errors" not in soak.findings
    assert (found["count"], found["part"]) == (4, "ram")
    soak.set(f"devices/{EDAC}/ue_count", 3)
    first = soak.finding("uncorrected-errors", "could not repair")
    soak.set(f"devices/{EDAC}/ue_count", 8)
    later = soak.finding("uncorrected-errors", f"had {first['count'] + 5} errors")
    assert (later["severity"], later["count"]) == ("problem", first["count"] + 5)


def test_errors_in_the_ram_are_not_laid_at_the_door_of_the_gpu_under_test(bench):
    bench.nvml(name="H100", temperature_0=40, corrected=31, uncorrected=2)
    soak = bench.start(edac(DIMM_A1=0), **NVIDIA)
    soak.reading("gpu-temperature")
    soak.set(f"devices/{EDAC}/ce_count", 3)
    assert soak.finding("corrected-errors", "The RAM’s")["part"] == "ram"
    bench.nvml(corrected=33, uncorrected=3)
    both = soak.finding("corrected-errors", "The GPU’s")
    assert both["count"] == 5 and "The RAM’s" in both["text"] and "part" not in both
    lost = soak.finding("uncorrected-errors", "The GPU had 1 error")
    assert (lost["severity"], lost["count"], lost["part"]) == ("problem", 1, "gpu")


@pytest.mark.parametrize("driver,folder,clock,flag,temperature", [
    ("i915", "drm/card1", "gt_act_freq_mhz", "gt/gt0/throttle_reason_thermal",
     {"temp1_input": 55000}),
    ("xe", "tile0/gt0/freq0", "act_freq", "throttle/reason_thermal",
     {"temp2_label": "pkg", "temp2_input": 55000})], ids=["i915", "xe"])
def test_an_intel_gpu_gives_power_from_energy_and_tells_of_throttling(
        bench, driver, folder, clock, flag, temperature):
    soak = bench.start(card("03", driver, energy1_input=10 ** 12, **temperature,
                            beside={f"{folder}/{clock}": 2050, f"{folder}/{flag}": 0}),
                       POSE_ON_BUS="03")
    soak.reading("gpu-temperature", 55)
    soak.reading("gpu-clock", 2050)
    assert not soak.findings
    soak.set("class/hwmon/hwmon33/energy1_input", 10 ** 12 + 150 * 10 ** 6)
    soak.set(f"bus/pci/devices/0000:03:00.0/{folder}/{flag}", 1)
    watts = soak.wait_for(lambda event: event.get("key") == "gpu-power" and event["value"] > 0)
    assert 1 < watts["value"] <= 150 / 0.25
    soak.finding("throttled", "The GPU slowed")


def test_nvidia_cards_are_told_apart_by_their_address(bench):
    bench.nvml(0, name="H100", address="0000:02:00.0", temperature_0=99, threshold_1=89)
    bench.nvml(1, name="H100", address="0000:03:00.0", temperature_0=61, threshold_1=89,
               field_82=70, threshold_2=95, power_0=412345, clock_0=1980, clock_2=2619,
               corrected=31, reasons=POWER_CAP | APPLICATION_CLOCKS)
    run = bench.run(**NVIDIA, POSE_ON_BUS="03")
    assert values(run) == {"gpu-temperature": 61, "gpu-memory-temperature": 70, "gpu-power": 412.3,
                           "gpu-clock": 1980, "gpu-memory-clock": 2619}
    assert findings(run) == {}
    assert values(bench.run(**NVIDIA)) == {}


def test_the_only_nvidia_card_needs_no_address_but_must_be_under_test(bench):
    bench.nvml(name="H100", temperature_0=70, threshold_1=89, field_82=96, threshold_2=95)
    soak = bench.start(**NVIDIA)
    assert soak.end() == 3
    assert soak.findings["hot"]["text"] == (
        "GPU memory temperature reached 96 °C; the critical limit is 95 °C.")
    assert values(bench.run()) == {}


@pytest.mark.parametrize("reasons,words", [
    (THERMAL | POWER_CAP, "heat"), (SLOWDOWN | POWER_BRAKE, "power brake"),
    (SLOWDOWN, "protection")])
def test_nvidia_reasons_that_mean_trouble(bench, reasons, words):
    bench.nvml(name="H100", reasons=reasons)
    finding = bench.start(**NVIDIA).finding("throttled", words)
    assert (finding["severity"], finding["part"]) == ("warning", "gpu")


def test_an_idle_nvidia_card_is_not_throttled_but_its_errors_count(bench):
    bench.nvml(name="H100", temperature_0=40, corrected=31, reasons=IDLE | THERMAL)
    soak = bench.start(**NVIDIA)
    soak.reading("gpu-temperature")
    bench.nvml(corrected=32)
    soak.finding("corrected-errors", "The GPU’s error correction repaired 1 error during")
    assert soak.stop() == {"corrected-errors"}


def test_a_hung_sensor_holds_up_neither_the_others_nor_stop(bench):
    bench.nvml(name="H100", temperature_0=40)
    soak = bench.start(coretemp(), **NVIDIA)
    soak.reading("gpu-temperature")
    bench.nvml(hang=1)
    for celsius in (62, 63):
        soak.set("class/hwmon/hwmon0/temp1_input", celsius * 1000)
        soak.reading("cpu-temperature", celsius)
    assert soak.stop() == set()
