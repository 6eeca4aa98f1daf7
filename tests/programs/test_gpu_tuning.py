"""gpu-tuning as a script or a terminal sees it. tests/unit/steps.c has the rules for steps."""
import json
import os
import pty
import re
import signal
import time

import pytest

from processes import children_of
from test_gpu_peaks import GDDR6, HEALTHY, Cards, radeon
from test_sensors import Soak, device, put

TUNING = "run gpu-tuning --size 1M"


@pytest.fixture
def cards(cli, faulty, build):
    put(cli.folder / "rate", 1)
    made = Cards(cli, {
        **faulty("none"), "POSE_AS_DISCRETE": "1", "POSE_ON_BUS": "09", "POSE_RATE": "rate",
        "LD_LIBRARY_PATH": str(build / "tests"), "MOCK_NVML": str(cli.folder / "nvml"),
        "LD_PRELOAD": str(build / "tests/libmock-amdgpu.so"), "MEMSCOPE_IGNORE_SENSORS": "0"})
    yield made
    for soak in made.soaks:
        soak.process.terminate()
        soak.process.communicate(timeout=300)
        soak.deadline.cancel()


def start(cards, *devices, test=TUNING, flags="", **environment):
    settings = cards.settings(devices, environment)
    settings["prefix"] += ["sh", "-c", 'echo "$UMOCKDEV_DIR" $$; exec "$@"', "sh"]
    cards.soaks.append(Soak(cards.cli.start(f"{test} --format jsonl {flags}", **settings)))
    return cards.soaks[-1]


def wait_for_step(soak, points=3, **wanted):
    def has_come(event):
        step = event["errors"]["steps"][-1] if event["event"] == "errors" else {"points": -1}
        return step["points"] >= points and wanted.items() <= step.items()
    soak.wait_for(has_come)


def stop(soak, code=0):
    os.kill(int(soak.pid), signal.SIGINT)
    assert soak.end() == code


def saved(cli):
    return json.loads((cli.folder / "out.json").read_text())


@pytest.mark.parametrize("api", ["opencl", "vulkan"])
def test_a_timed_run_has_one_curve_and_one_step(cli, lavapipe, api):
    result = cli.json(f"{TUNING} --duration 1200ms --api {api}", **lavapipe)
    run, = result["runs"]
    (series,), (step,) = run["series"], run["errors"]["steps"]
    assert (run["status"], run["errors"]["verdict"], step["bad_words"]) == ("complete", "pass", 0)
    assert step["points"] == len(series["points"]) and "clock" not in step
    assert [count["pattern"] for count in run["errors"]["by_pattern"]] == ["random-blocks"]


def test_the_default_size_leaves_room_for_the_desktop(cli, faulty):
    run = cli.measure("gpu-tuning --duration 1s", **faulty("none"), POSE_AS_DISCRETE="1",
                      POSE_MEMORY_MIB="64")
    assert run["resolved"]["size"] == 16 << 20


@pytest.mark.parametrize("fault", ["skips-kernels", "drops-writes", "reset"])
def test_work_that_was_not_done_gives_no_best_step(cli, faulty, fault):
    result = cli.json(TUNING, code=3, **faulty(fault))
    assert result["runs"][0]["errors"]["steps"][-1]["broke_off"]
    assert result["assessments"][0]["figures"] == []


def test_errors_do_not_end_it_and_a_signal_marks_a_step(cards, cli):
    soak = start(cards, flags="--inject-fault flip:4K:3 -o out.json")
    wait_for_step(soak, number=1)
    for process in int(soak.pid), *children_of(int(soak.pid)):
        os.kill(process, signal.SIGUSR1)
    wait_for_step(soak, number=2)
    stop(soak, code=1)
    errors = saved(cli)["runs"][0]["errors"]
    assert all(step["bad_words"] > 0 for step in errors["steps"])
    assert sum(step["bad_words"] for step in errors["steps"]) == errors["bad_bits"]


@pytest.mark.slow
def test_bandwidth_that_falls_as_the_clock_rises(cards, cli):
    cards.nvidia(bits_0=256, best_clock_2=7000, clock_2=7000)
    soak = start(cards, HEALTHY, flags="-o out.json")
    if soak.wait_for(lambda event: event["event"] == "start")["run"]["resolved"]["timer"] == "host":
        pytest.skip("the machine is too busy for the made-up timer to be trusted")
    for clock, rate in (7000, 1), (7500, 1.07), (8000, 1.02):
        put(cli.folder / "rate", rate)
        cards.nvml(clock_2=clock)
        wait_for_step(soak, points=10, clock=clock, bandwidth=rate)
    stop(soak)
    run, = saved(cli)["runs"]
    assert run["status"] == "complete"
    assert [step["peak"] for step in run["errors"]["steps"]] == [448, 480, 512]
    assessment, = saved(cli)["assessments"]
    assert assessment["state"] == "attention"
    assert [(figure["key"], figure["value"]) for figure in assessment["figures"]] == [
        ("gpu-tuning.best", 1.07)]
    table = cli("show out.json -o out.md -o out.html").stdout
    for text in table, (cli.folder / "out.md").read_text(), (cli.folder / "out.html").read_text():
        assert "1.070 GB/s at 7500 MHz, but only 1.020 at 8000 MHz" in text
        assert re.search(r"(?s)7500.*1\.070.*\+7\.0%.*best", text) and "slower than step 2" in text


def test_a_radeons_new_clock_is_saved_before_it_can_freeze(cards, cli):
    monitor = "pci0000:00/0000:00:00.0/0000:01:00.0/0000:02:00.0/0000:09:00.0/hwmon/hwmon0"
    sensors = device(monitor, "hwmon", {"name": "amdgpu", "freq2_input": 1250_000_000})
    soak = start(cards, sensors, radeon(), flags="-o out.json",
                 MOCK_AMDGPU=f"{GDDR6} 256 1250 0")
    wait_for_step(soak, points=8, clock=1250)
    soak.set(f"devices/{monitor}/freq2_input", 1300_000_000)
    wait_for_step(soak, points=0, clock=1300)
    os.kill(int(soak.pid), signal.SIGKILL)
    steps = saved(cli)["runs"][0]["errors"]["steps"]
    assert [(step["clock"], step["peak"], "broke_off" in step) for step in steps] == [
        (1250, 640, False), (1300, 665.6, True)]
    assert "broke off" in cli("show out.json").stdout


def test_gpu_bandwidth_follows_an_overclock_since_the_devices_were_listed(cards):
    cards.nvidia(bits_0=8, best_clock_2=1, clock_2=1)
    soak = start(cards, HEALTHY, test="run gpu-bandwidth --sizes 512M --repeats 2")
    listed = soak.wait_for(lambda event: event["event"] == "start")["run"]["machine"]["device"]
    cards.nvml(bits_0=8192, clock_2=10000)
    run = soak.wait_for(lambda event: event["event"] == "end")["run"]
    assert (listed["memory_peak"], run["machine"]["device"]["memory_peak"]) == (0.002, 20480)
    assert "peak-withdrawn" not in [note["code"] for note in run["notes"]]


def test_a_terminal_has_live_figures_and_enter_marks_a_step(cli):
    process, terminal = pty.fork()
    if process == 0:
        os.execve(cli.program, [cli.program, *TUNING.split(), "--duration", "5m"], cli.environment)
    screen = b""

    def see(pattern, typing=b""):
        """A mark needs some points before it, so the pauses between the keys grow."""
        nonlocal screen
        pause, typed = 2, time.monotonic()
        while not re.search(pattern, screen.decode(errors="replace")):
            screen += os.read(terminal, 4096)
            if time.monotonic() > typed + pause:
                os.write(terminal, typing)
                pause, typed = 2 * pause, time.monotonic()
    try:
        see(r"(?s)Enter marks a step.*Step 1: [\d.]+ GB/s now, [\d.]+ at best, no errors")
        see(r"Step 1: [\d.]+ GB/s, \d+ s, no errors", typing=b"\n")
        os.write(terminal, b"\x03")
        see(r"Step +GB/s +Over step 1 +Errors +Time")
    finally:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
        os.close(terminal)
