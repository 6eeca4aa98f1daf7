"""A pass of gpu-errors needs proof that the work was done, and says how far it goes."""
import json
import os
import signal
import time

import pytest

from processes import children_of

FEW = "gpu-errors --size 4M --patterns inversions,modulo,logic-1 --modulus 2"


def assert_not_tested(run):
    assert run["status"] == "failed"
    assert (run["errors"]["verdict"], run["errors"]["bad_bits"]) == ("not-tested", 0)
    assert "did not run them all" in run["notes"][-1]["text"]


@pytest.mark.parametrize("flags", ["", "--inject-fault flip:0:0"])
def test_a_driver_that_runs_nothing_tests_nothing(cli, faulty, flags):
    run = cli.measure(f"{FEW} {flags}", code=3, **faulty("runs-nothing"))
    assert_not_tested(run)
    assert run["errors"]["bytes_tested"] == 0
    assert not any(series["points"] for series in run["series"])


@pytest.mark.parametrize("fault", ["skips-kernels", "drops-writes", "stale-arguments"])
def test_dropping_may_start_at_any_time(cli, faulty, fault):
    assert_not_tested(cli.measure(f"{FEW} --iterations 20", code=3, **faulty(fault)))


@pytest.mark.parametrize("fault", ["drops-launch", "drops-group"])
@pytest.mark.parametrize("kernel", ["write_words", "check_words", "overwrite_rest", "run_logic"])
def test_one_launch_or_group_is_missed(cli, faulty, fault, kernel):
    assert_not_tested(cli.measure(f"{FEW} --iterations 2", code=3, **faulty(fault),
                                  FAULT_KERNEL=kernel, FAULT_AT="1"))


@pytest.mark.parametrize("fault", ["drops-launch", "drops-group"])
@pytest.mark.parametrize("kernel", ["invert_words", "exchange_blocks"])
def test_a_missed_march_or_copy_is_no_fault_of_the_memory(cli, faulty, fault, kernel):
    assert_not_tested(cli.measure("gpu-errors --size 4M --patterns march,copy", code=3,
                                  **faulty(fault), FAULT_KERNEL=kernel, FAULT_AT="2"))


@pytest.mark.parametrize("kernel", ["inject_fault", "audit", "evict"])
def test_the_lesser_kernels_need_proof_too(cli, faulty, kernel):
    assert_not_tested(cli.measure(f"{FEW} --size 64K --inject-fault flip:0:0", code=3,
                                  **faulty("drops-launch"), FAULT_KERNEL=kernel, FAULT_AT="0"))


def test_errors_from_before_a_dropped_write_stand_alone(cli, faulty):
    run = cli.measure("gpu-errors --size 64K --patterns walking-8 --inject-fault flip:0:0", code=1,
                      **faulty("drops-launch"), FAULT_KERNEL="write_words", FAULT_AT="5")
    assert (run["status"], run["errors"]["bad_bits"]) == ("failed", 5)


@pytest.mark.parametrize("who", ["parent", "worker"])
@pytest.mark.parametrize("flags", ["--patterns inversions --duration 2s",
                                   "--patterns retention --retention 2s"])
@pytest.mark.slow
def test_time_spent_stopped_does_not_count(cli, who, flags):
    process = cli.start(f"run gpu-errors --size 1M {flags} --format jsonl")
    next(event for event in map(json.loads, process.stdout) if event["event"] == "start")
    stopped = process.pid if who == "parent" else children_of(process.pid)[0]
    os.kill(stopped, signal.SIGSTOP)
    time.sleep(3)
    os.kill(stopped, signal.SIGCONT)
    run = json.loads(process.stdout.readlines()[-1])["run"]
    assert (process.wait(), run["errors"]["verdict"]) == (0, "pass")
    assert 2 <= run["errors"]["seconds"] <= run["seconds"] - 2


def test_a_pass_over_a_sliver_says_so(cli, tmp_path):
    saved = tmp_path / "sliver.json"
    cli("run gpu-errors --size 6006B --patterns inversions -o", saved)
    shown = cli("show", saved).stdout
    assert "Pass: no errors in only 5.86" in shown and "<0.01% of" in shown


@pytest.mark.parametrize("flags,ending", [("--duration 0.01s", "no errors\n"),
                                          ("--duration 1h --iterations 1", " of 1 h")])
def test_a_pass_that_was_cut_short_says_so(cli, tmp_path, flags, ending):
    saved = tmp_path / "soak.json"
    result = cli.json(f"run gpu-errors --size 1M --patterns inversions {flags}")
    result["runs"][0]["errors"]["share"] = 0.9
    saved.write_text(json.dumps(result))
    assert ending in cli("show", saved).stdout


def test_a_round_trip_under_a_coarse_clock_fails(cli, build):
    result = cli("run round-trip --max-length 2 --repeats 1", code=3,
                 LD_PRELOAD=str(build / "tests/libcoarse-clock.so"))
    assert "too short for the timer" in result.stderr
