"""The -o file of a test for memory errors, when the test does not end in good order."""
import csv
import json
import re
import os
import signal
import threading

import pytest

from processes import children_of, wait_until_gone

BRIEF = "--size 1M --patterns inversions,own-address --format jsonl"
TESTS = ["gpu-errors", "ram-errors"]


@pytest.fixture
def soak(cli):
    processes = []

    def start(flags, test="gpu-errors", **settings):
        processes.append(cli.start(f"run {test} {BRIEF} --duration 3600s {flags}", **settings))
        return processes[-1]
    yield start
    for process in processes:
        process.kill()
        process.communicate()


def wait_for_tally(process, condition=lambda errors: True):
    """An event is printed only once the checkpoint that it caused is on disk."""
    next(event for event in map(json.loads, process.stdout)
         if event["event"] == "errors" and condition(event["errors"]))


def kill(process):
    workers = children_of(process.pid, "run")
    assert workers
    process.kill()
    process.wait()
    wait_until_gone(workers)


def saved(path):
    return json.loads(path.read_text())["runs"][0]


@pytest.mark.slow
def test_a_killed_soak_says_how_far_it_got_and_is_no_pass(cli, soak, tmp_path):
    process = soak("-o soak.json")
    wait_for_tally(process, lambda errors: errors["seconds"] > 10 and errors["verdict"] == "pass"
                   and saved(tmp_path / "soak.json")["errors"]["iterations"] > 0)
    kill(process)
    run = saved(tmp_path / "soak.json")
    assert (run["status"], run["errors"]["verdict"]) == ("running", "not-tested")
    assert open("/proc/sys/kernel/random/boot_id").read(6) == run["resolved"]["boot"]
    assert run["seconds"] > 5 and run["series"][0]["points"]
    shown = cli("show soak.json").stdout
    assert re.search(rf"cut off at \d\d:\d\d, after {int(run['errors']['seconds'])} s\n", shown)
    assert "Pass" not in shown and shown.count("saved in mid-test") == 1

    cli("show soak.json -o soak.csv")
    with (tmp_path / "soak.csv").open() as table:
        assert {(row["status"], row["verdict"]) for row in csv.DictReader(table)} == {
            ("running", "not-tested")}
    assert "The test was cut off" in cli("show soak.csv").stdout
    cli(f"run gpu-errors {BRIEF} -o good.json")
    cli("compare good.json soak.json", code=1)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("name", ["soak.json", "soak.csv"])
def test_the_first_error_is_saved_at_once(cli, soak, test, name):
    process = soak(f"--inject-fault flip:4K:3 -o {name}", test)
    wait_for_tally(process, lambda errors: errors["bad_bits"])
    kill(process)
    run = cli.json(f"show {name}")["runs"][0]
    assert (run["status"], run["errors"]["verdict"]) == ("running", "errors")
    headline = next(line for line in cli(f"show {name}").stdout.splitlines()
                    if line.startswith("Errors: "))
    assert "cut off" in headline


@pytest.mark.parametrize("test", TESTS)
def test_an_earlier_pass_stays_until_testing_begins(cli, soak, tmp_path, test):
    cli(f"run {test} {BRIEF} -o soak.json")
    earlier = saved(tmp_path / "soak.json")
    assert cli.start(f"run {test} --size 1000000G -o soak.json").wait() in (2, 3)
    assert saved(tmp_path / "soak.json") == earlier and earlier["errors"]["verdict"] == "pass"
    process = soak("-o soak.json", test)
    wait_for_tally(process)
    kill(process)
    run = saved(tmp_path / "soak.json")
    assert run["id"] != earlier["id"] and run["errors"]["verdict"] == "not-tested"


@pytest.mark.parametrize("test", TESTS)
def test_a_hang_up_ends_the_record_in_good_order(soak, tmp_path, test):
    process = soak("-o soak.json", test, prefix=["env", "--default-signal=HUP"])
    wait_for_tally(process, lambda errors: errors["iterations"])
    process.send_signal(signal.SIGHUP)
    process.communicate()
    run = saved(tmp_path / "soak.json")
    assert (process.returncode, run["status"]) == (130, "cancelled")
    assert "cut-off" not in [note["code"] for note in run["notes"]]


def test_a_failure_replaces_the_checkpoint(soak, tmp_path):
    process = soak("-o soak.json")
    wait_for_tally(process)
    os.kill(children_of(process.pid, "run")[0], signal.SIGKILL)
    process.communicate()
    assert (process.returncode, saved(tmp_path / "soak.json")["status"]) == (3, "failed")


@pytest.mark.slow
def test_a_checkpoint_that_cannot_be_written_stops_no_soak(soak, tmp_path):
    (tmp_path / "folder").mkdir()
    process = soak("-o folder/soak.json")
    wait_for_tally(process)
    (tmp_path / "folder").rename(tmp_path / "elsewhere")
    reader = threading.Thread(target=process.stdout.read)
    reader.start()
    assert "The test goes on" in process.stderr.readline()
    (tmp_path / "elsewhere").rename(tmp_path / "folder")
    process.terminate()
    reader.join()
    assert (process.wait(), saved(tmp_path / "folder/soak.json")["status"]) == (130, "cancelled")
