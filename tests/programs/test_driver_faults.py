"""Faults that real OpenCL drivers have, played by tests/opencl/faulty-driver.c."""
import json
import signal

import pytest

from processes import children_of, wait_for_point, wait_until_gone, wait_until_hung

ONCE = "--sizes 16K,256K --repeats 2"
ENDLESS = "gpu-bandwidth --sizes 16K,32K --repeats 1000"
IMPATIENT = {"MEMSCOPE_DRIVER_TIMEOUT": "8"}


def codes(run):
    return [note["code"] for note in run["notes"]]


@pytest.mark.parametrize("fault,words", [("crash-listing", "crashed"),
                                         ("hang-listing", "did not answer")])
@pytest.mark.slow
def test_a_broken_driver_is_named_and_hides_no_other(cli, faulty, fault, words):
    found = cli.json("devices", **faulty(fault, beside_healthy=True), **IMPATIENT)
    broken, = found["broken_drivers"]
    assert "faulty.icd" in broken["text"] and words in broken["text"]
    assert len(found["devices"]) == 1


def test_tests_run_beside_a_broken_driver(cli, faulty):
    environment = faulty("crash-listing", beside_healthy=True)
    for test in ("gpu-latency --device 0", "cpu-latency"):
        run = cli.measure(f"{test} {ONCE}", **environment)
        assert run["status"] == "complete"
        assert "faulty.icd" not in json.dumps(run["machine"])


def test_with_no_working_driver_the_cause_is_given(cli, faulty, tmp_path):
    assert "faulty.icd” crashed" in cli("run transfer", code=3, **faulty("crash-listing")).stderr
    tests = cli.json("list", OCL_ICD_VENDORS=str(tmp_path))["tests"]
    assert all(test["available"] for test in tests if test["id"] == "cpu-latency")
    assert sum("No OpenCL device" in test.get("unavailable", "") for test in tests) == 8


@pytest.mark.parametrize("fault,words", [
    ("crash-later", "crashed (Segmentation fault)"), ("hang-later", "did not answer"),
    ("skips-kernels", "wrong result")])
def test_points_survive_a_failure_in_mid_run(cli, faulty, fault, words):
    run = cli.measure(ENDLESS, code=3, **faulty(fault), **IMPATIENT)
    assert run["status"] == "failed"
    assert words in run["notes"][-1]["text"]
    assert len(run["series"][0]["points"]) == 2


def test_a_triad_that_did_not_run_is_no_number(cli, faulty):
    assert "wrong result" in cli("run gpu-bandwidth --op triad --sizes 48K", code=3,
                                 **faulty("drops-launch"), FAULT_KERNEL="stream",
                                 FAULT_AT="1").stderr


def test_a_chase_that_did_not_run_is_no_number(cli, faulty):
    result = cli("run gpu-latency --sizes 12K --repeats 1000", code=3, **faulty("skips-kernels"))
    assert "wrong node" in result.stderr


@pytest.mark.parametrize("seed", range(4))
def test_a_short_cycle_cannot_end_right_by_chance(cli, faulty, seed):
    result = cli(f"run gpu-latency --sizes 256 --seed {seed}", code=3, **faulty("runs-nothing"))
    assert result.stdout == "" and "wrong node" in result.stderr


def wait_for_hang(process):
    """Returns the worker."""
    wait_for_point(process)
    worker, = children_of(process.pid)
    wait_until_hung(worker)
    return worker


def test_stop_does_not_wait_for_a_hung_driver(cli, faulty):
    process = cli.start(f"run {ENDLESS} --format jsonl", **faulty("hang-later"),
                        MEMSCOPE_DRIVER_TIMEOUT="3600")
    wait_for_hang(process)
    process.send_signal(signal.SIGINT)
    end = json.loads(process.communicate(timeout=300)[0].splitlines()[-1])
    assert (process.returncode, end["status"]) == (130, "cancelled")
    assert end["run"]["series"][0]["points"]


def test_the_worker_dies_with_its_parent(cli, faulty):
    process = cli.start(f"run {ENDLESS} --format jsonl", **faulty("hang-later"))
    worker = wait_for_hang(process)
    process.kill()
    process.wait()
    wait_until_gone([worker])


@pytest.mark.parametrize("test", ["gpu-latency", "gpu-bandwidth", "transfer --direction to-host"])
def test_a_late_allocation_failure_shortens_a_default_sweep(cli, faulty, test):
    run = cli.measure(f"{test} --min-size 2M --repeats 1", **faulty("late-allocation"))
    assert run["series"][0]["points"][-1]["x"] == 4 << 20
    assert codes(run).count("sizes-cut") == 1
    assert "out of memory" in cli(f"run {test} --sizes 8M", code=3,
                                  **faulty("late-allocation")).stderr


def test_the_buffer_cap_is_heeded(cli, faulty):
    run = cli.measure("gpu-bandwidth --min-size 512K --repeats 1", **faulty("small-buffers"))
    assert run["series"][0]["points"][-1]["x"] == 1 << 20


@pytest.mark.parametrize("fault", ["no-profiling", "wrong-times"])
def test_a_bad_timer_gives_way_to_the_host_clock(cli, faulty, fault):
    run = cli.measure(f"gpu-bandwidth {ONCE}", **faulty(fault))
    assert run["resolved"]["timer"] == "host" and "host-timer" in codes(run)
    assert run["series"][0]["points"][0]["value"] < 2000 * run["machine"]["device"]["compute_units"]


def test_no_images(cli, faulty):
    for test in ("gpu-latency", "gpu-bandwidth"):
        assert "no images" in cli(f"run {test} --path texture", code=3,
                                  **faulty("no-images")).stderr


def test_a_failed_build_shows_its_log(cli, faulty):
    assert "this compiler is broken" in cli("run gpu-latency", code=3, **faulty("bad-build")).stderr


def test_pointers_that_fail_their_check_give_way_to_indices(cli, faulty):
    run = cli.measure(f"gpu-latency {ONCE}", **faulty("moves-buffers"))
    assert run["resolved"]["addressing"] == "index" and "index-addressing" in codes(run)


@pytest.mark.parametrize("words", [
    f"transfer {ONCE} --direction to-host", f"transfer {ONCE} --direction to-device",
    "round-trip --shape 2d --max-length 20 --repeats 1"])
def test_corrupted_data_is_caught_unless_checks_are_off(cli, faulty, words):
    assert "arrived changed" in cli(f"run {words}", code=1, **faulty("corrupts")).stderr
    assert "not-verified" in codes(cli.measure(f"{words} --no-verify", **faulty("corrupts")))


@pytest.mark.parametrize("fault,words", [
    ("spins", "gpu-bandwidth"), ("spins", "gpu-latency"), ("chatters", "gpu-latency"),
    ("picky", "transfer --memory pageable")])
def test_pitfalls_are_avoided(cli, faulty, fault, words):
    """No blocking wait for a kernel; only aligned buffers and incompressible data."""
    assert len(cli.measure(f"{words} {ONCE}", **faulty(fault))["series"][0]["points"]) == 2


@pytest.mark.parametrize("path", ["vector", "scalar", "texture"])
def test_a_chase_warms_the_l2_within_its_own_launch(cli, faulty, path):
    run = cli.measure(f"gpu-latency --path {path} --sizes 16K,6M --repeats 1",
                      **faulty("empties-l2"))
    assert len(run["series"][0]["points"]) == 2


@pytest.mark.parametrize("addressing", ["pointer", "index"])
def test_nvidias_constant_chase_is_compiled_in(cli, faulty, addressing):
    run = cli.measure(f"gpu-latency --path constant --addressing {addressing} --sizes 2K,16K "
                      "--repeats 2", POSE_AS_NVIDIA="1", **faulty("hides-constant-cache"))
    assert (run["resolved"]["addressing"], len(run["series"][0]["points"])) == (addressing, 2)
