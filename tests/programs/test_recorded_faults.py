"""What a run records when data is wrong or lost, a GPU resets, or its driver is broken."""
import json
import signal
import time

import pytest

from processes import children_of, wait_until_gone

ONCE = "--sizes 16K,256K --repeats 2"
TINY_RAM_TEST = "ram-errors --size 1M --patterns inversions"
TINY_GPU_TEST = "gpu-errors --size 64K --patterns inversions"

UNUSABLE_CARD = """P: /devices/pci0000:00/0000:03:00.0
E: SUBSYSTEM=pci
A: class=0x030000
A: vendor=0x1002
"""


def outcome(cli, words, code=3, **settings):
    """The runs of a command that must not succeed."""
    process = cli.start(f"{words} --format jsonl", **settings)
    events = map(json.loads, process.communicate(timeout=600)[0].splitlines())
    assert process.returncode == code
    return [event["run"] for event in events if event["event"] == "end"]


def findings(run):
    return [(finding["code"], finding["severity"]) for finding in run.get("findings", [])]


def skips_of_each_run(cli, words, code=0, **settings):
    process = cli.start(f"{words} --format json", **settings)
    runs = json.loads(process.communicate(timeout=600)[0])["runs"]
    assert process.returncode == code
    return [run["suite"].get("skipped", []) for run in runs]


@pytest.mark.parametrize("place,expected", [("inside", [("bus-error", "problem")]),
                                            ("outside", [])])
def test_a_bus_error_is_a_finding_only_in_the_tested_memory(cli, build, place, expected):
    run, = outcome(cli, f"run {TINY_RAM_TEST}", 1 if expected else 3, BUS_ERROR=place,
                   LD_PRELOAD=str(build / "tests/libbus-error.so"))
    assert (run["status"], findings(run)) == ("failed", expected)


def test_a_bus_error_in_a_driver_is_only_a_failure(cli, faulty):
    run, = outcome(cli, f"run {TINY_GPU_TEST} --iterations 500", **faulty("bus-error"))
    assert "Bus error" in run["notes"][-1]["text"] and findings(run) == []


@pytest.mark.parametrize("words", [
    *(f"transfer {ONCE} --direction {direction}"
      for direction in ("to-host", "to-device", "on-device", "both-ways")),
    "round-trip --shape 2d --max-length 20 --repeats 1"])
def test_a_copy_that_comes_back_wrong_is_a_problem(cli, faulty, words):
    run, = outcome(cli, f"run {words}", 1, **faulty("corrupts"))
    assert findings(run) == [("corrupted-copy", "problem")]
    assert "slot" in run["findings"][0]["advice"]


def test_a_link_that_corrupts_its_first_copy_leaves_a_result(cli, faulty, tmp_path):
    (tmp_path / "link.json").write_text("an earlier result")
    cli(f"run transfer {ONCE} --direction to-host -o link.json", code=1, **faulty("corrupts"))
    assert json.loads((tmp_path / "link.json").read_text())["assessments"][0]["state"] == "faulty"


def test_a_corrupted_copy_says_which_of_several_devices_it_came_from(cli, faulty):
    run, = outcome(cli, f"run transfer {ONCE} --device 1,0", 1, **faulty("corrupts"),
                   POCL_DEVICES="pthread pthread")
    assert run["findings"][0]["text"].startswith(f"GPU {run['machine']['device']['index']} (")


@pytest.mark.parametrize("test", ["gpu-latency --sizes 16K", "gpu-bandwidth --sizes 16K",
                                  "gpu-atomics"])
def test_a_wrong_result_is_recorded(cli, faulty, test):
    run, = outcome(cli, f"run {test}", **faulty("runs-nothing"))
    assert findings(run) == [("wrong-result", "warning")]


def test_a_cleared_buffer_that_is_not_zero_is_recorded(cli, faulty):
    run, = outcome(cli, f"run {TINY_GPU_TEST}", **faulty("corrupts-first-byte"))
    assert findings(run) == [("wrong-result", "warning")]


@pytest.mark.parametrize("api,fault", [("opencl", "reset"), ("opencl", "loses-queue"),
                                       ("vulkan", "lost"), ("vulkan", "lost-silently")])
@pytest.mark.parametrize("test", [f"{TINY_GPU_TEST} --iterations 500",
                                  "gpu-latency --sizes 16K,32K --repeats 1000"])
def test_a_reset_is_told(cli, faulty, faulty_vulkan, test, api, fault):
    install = faulty if api == "opencl" else faulty_vulkan
    run, = outcome(cli, f"run {test} --api {api}", **install(fault))
    assert findings(run) == [("gpu-reset", "warning")]
    assert "reset" in run["findings"][0]["text"] and "journalctl" in run["findings"][0]["advice"]


@pytest.mark.parametrize("fault,words", [("crash-opening", ""), ("no-images", "--path texture")])
def test_a_run_that_fails_early_records_its_device(cli, faulty, fault, words):
    run, = outcome(cli, f"run gpu-latency {words}", **faulty(fault), POSE_ON_BUS="41")
    assert (run["status"], run["machine"]["device"]["pci"]) == ("failed", "0000:41:00.0")


@pytest.mark.slow
@pytest.mark.parametrize("suite", [
    "own.txt", "overview", pytest.param("check --duration 1s", marks=pytest.mark.slow)])
def test_every_run_of_a_suite_records_a_broken_driver(cli, faulty, tmp_path, suite):
    (tmp_path / "own.txt").write_text(f"{TINY_RAM_TEST}\n{TINY_GPU_TEST}\n")
    command = f"suite {suite}" if suite.endswith(".txt") else suite
    each = skips_of_each_run(cli, command, 3, **faulty("crash-listing"))
    broken, = (skip for skip in each[0] if skip.get("code") == "broken-driver")
    assert "“faulty.icd” crashed" in broken["reason"]
    assert str(tmp_path) not in json.dumps(each) and each == each[:1] * len(each)


def test_each_broken_driver_is_recorded_beside_a_working_gpu_until_it_is_mended(
        cli, faulty_vulkan, tmp_path):
    (tmp_path / "own.txt").write_text(TINY_GPU_TEST)
    card = faulty_vulkan("none", POSE_AS_DISCRETE="1")
    for name in ("one", "two"):
        (tmp_path / f"{name}.icd").write_text(f"{tmp_path}/a folder/lib{name}.so\n")
    skips, = skips_of_each_run(cli, "suite own.txt -o was.json", 3, **card,
                               OCL_ICD_VENDORS=str(tmp_path))
    assert [skip["code"] for skip in skips] == ["broken-driver"] * 2
    assert "“one.icd” cannot be loaded (libone.so: " in json.dumps(skips, ensure_ascii=False)
    assert skips_of_each_run(cli, "suite was.json", **card) == [[]]


def test_a_suite_that_wants_no_gpu_asks_no_driver(cli, faulty, tmp_path):
    (tmp_path / "own.txt").write_text(TINY_RAM_TEST)
    assert skips_of_each_run(cli, "suite own.txt", **faulty("crash-listing")) == [[]]


def test_without_a_gpu_a_suite_still_tests_the_ram(cli, tmp_path):
    (tmp_path / "own.txt").write_text(f"{TINY_RAM_TEST} --with-gpu")
    for source in ("own.txt -o was.json", "was.json"):
        run, = cli.json(f"suite {source}", OCL_ICD_VENDORS=str(tmp_path))["runs"]
        assert (run["test"], run["errors"]["verdict"]) == ("ram-errors", "pass")
        skip, = run["suite"]["skipped"]
        assert skip["test"] == "gpu-errors" and "code" not in skip


@pytest.mark.parametrize("words", [TINY_GPU_TEST, f"{TINY_RAM_TEST} --with-gpu", "gpu-latency",
                                   "transfer --device all"])
def test_software_does_not_stand_in_for_a_broken_driver(cli, faulty, words):
    refusal = cli(f"run {words}", code=3, **faulty("crash-listing", beside_healthy=True)).stderr
    assert "“faulty.icd” crashed" in refusal and "choose device 0" in refusal


def test_software_does_not_stand_in_for_a_card_on_the_bus(cli, tmp_path):
    (tmp_path / "card.umockdev").write_text(UNUSABLE_CARD)
    machine = {"prefix": ["umockdev-run", "-d", "card.umockdev", "--"],
               "MEMSCOPE_IGNORE_UNUSABLE_GPUS": "0"}
    assert "AMD GPU" in cli(f"run {TINY_GPU_TEST}", code=3, **machine).stderr
    assert cli.measure(f"{TINY_GPU_TEST} --device 0", **machine)["errors"]["verdict"] == "pass"
    (tmp_path / "card.umockdev").write_text(UNUSABLE_CARD.replace("0x030000", "0x060100"))
    assert cli.measure(TINY_GPU_TEST, **machine)["errors"]["verdict"] == "pass"


def test_software_does_not_stand_in_for_a_card_of_another_api(cli, faulty_vulkan):
    assert "No GPU offers OpenCL" in cli(f"run {TINY_GPU_TEST} --api opencl", code=3,
                                         **faulty_vulkan("none", POSE_AS_DISCRETE="1")).stderr


@pytest.mark.parametrize("test", ["ram-errors", "gpu-errors"])
def test_a_small_size_needs_a_unit(cli, test):
    assert "write 6006M" in cli(f"run {test} --size 6006", code=2).stderr
    cli(f"run {test} --size 1048575", code=2)
    for size, size_bytes in (("1048576", 1 << 20), ("131076B", 131076)):
        cli(f"run {test} --size {size} --patterns inversions -o was.json")
        again, = cli.json("suite was.json")["runs"]
        assert (again["options"]["size"], again["status"]) == (size_bytes, "complete")


@pytest.mark.parametrize("words", ["run gpu-errors", "run ram-errors --with-gpu", "check"])
def test_stop_does_not_wait_for_a_probe(cli, faulty, words):
    process = cli.start(words, **faulty("hang-listing"), MEMSCOPE_DRIVER_TIMEOUT="3600")
    while not (probes := children_of(process.pid, "probe")):
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=300)
    assert process.returncode in (130, -signal.SIGINT)
    wait_until_gone(probes)


def test_a_note_keeps_its_remedy_apart(cli):
    note, = (note for note in cli.measure("cpu-parallelism --size 64K --repeats 1")["notes"]
             if note["code"] == "fits-cache")
    assert "auto" in note["advice"] and "auto" not in note["text"]
