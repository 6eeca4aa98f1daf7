"""memscope-cli in surroundings that are against it: it works, or says why it cannot."""
import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from processes import available_mib, children_of, wait_for_point, wait_until_gone

BRIEF = {
    "cpu-latency": "--max-size 64K", "cpu-bandwidth": "--max-size 128K --threads all",
    "cpu-fetch": "--max-size 64K --threads all", "cpu-tlb": "--max-size 1M",
    "cpu-parallelism": "--size 1M", "cpu-scaling": "--size 1M", "cpu-loaded-latency": "--size 1M",
    "core-to-core": "", "numa": "--size 1M", "gpu-latency": "--sizes 16K",
    "gpu-tlb": "--max-size 16M", "gpu-bandwidth": "--sizes 16K", "transfer": "--sizes 64K",
    "round-trip": "--max-length 16", "gpu-errors": "--size 64K --patterns inversions",
    "gpu-atomics": "--max-groups 2", "ram-refresh": "", "cpu-forwarding": "",
    "gpu-tuning": "--size 64K --duration 300ms",
    "ram-errors": "--size 1M --patterns inversions"}
NEED_TWO_CPUS = {"cpu-scaling", "cpu-loaded-latency", "core-to-core"}
USE_A_DRIVER = {"gpu-latency", "gpu-tlb", "gpu-bandwidth", "transfer", "round-trip", "gpu-errors",
                "gpu-atomics", "gpu-tuning"}
NEED_LITTLE_MEMORY = {"core-to-core", "cpu-forwarding", "gpu-atomics", "ram-refresh", "round-trip"}
ULIMIT = {"as": "ulimit -v", "data": "ulimit -d"}
TIGHT_MIB = {"as": [70, 110, 180], "data": [12, 45]}
ENOUGH_MIB = {"as": 330, "data": 90}
ENOUGH_FOR_A_DRIVER_MIB = {"as": 800, "data": 300}
# These save time, and leave the end of each sweep to the test.
COARSE = {
    **dict.fromkeys(["cpu-latency", "cpu-bandwidth", "cpu-fetch", "cpu-tlb", "gpu-latency",
                     "gpu-tlb", "gpu-bandwidth", "transfer"], "--steps 1"),
    **dict.fromkeys(["gpu-errors", "ram-errors"], "--patterns inversions"),
    "round-trip": "--max-length 64", "gpu-tuning": "--duration 300ms"}
# On small pages these sweeps would end below the limit.
LARGE_PAGES = {"cpu-tlb": "--pages huge", "gpu-tlb": "--page-size 2M"}
ENDLESS = {"cpu": "cpu-latency --sizes 16K --repeats 1000",
           "gpu": "gpu-errors --size 64K --patterns inversions --duration forever"}


def once(test):
    return test if test.endswith(("-errors", "-tuning")) else f"{test} --repeats 1"


def finish(process):
    out, err = process.communicate(timeout=600)
    return process.returncode, out, err


def test_every_test_is_listed_here(cli):
    assert {test["id"] for test in cli.json("list")["tests"]} == set(BRIEF)


@pytest.mark.mostly_slow(3)
@pytest.mark.parametrize("test", BRIEF)
def test_one_cpu(cli, test):
    cpu = max(os.sched_getaffinity(0))
    words, prefix = f"{once(test)} {BRIEF[test]}", ["taskset", "-c", str(cpu)]
    if test in NEED_TWO_CPUS:
        assert "needs two" in cli(f"run {words}", code=3, prefix=prefix).stderr
    else:
        run = cli.measure(words, prefix=prefix)
        assert run["series"][0]["points"] and run["resolved"].get("cpus", [cpu]) == [cpu]


def run_within(cli, test, limit, mib, flags=""):
    """Every thread takes address space, so the machine is made to look as if it had two CPUs."""
    cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    if test in NEED_TWO_CPUS and "," not in cpus:
        pytest.skip("needs two CPUs")
    code, out, err = finish(cli.start(
        f"run {once(test)} {COARSE.get(test, '')} {flags} --format jsonl",
        prefix=["taskset", "-c", cpus, "prlimit", f"--{limit}={mib << 20}"],
        POCL_MAX_PTHREAD_COUNT="2"))
    assert code in (0, 3), err
    events = [json.loads(line) for line in out.splitlines()]
    # A driver may die of having no room to load. Nothing may die once measuring has begun.
    if test not in USE_A_DRIVER or "start" in [event["event"] for event in events]:
        assert not re.search("crashed|ended its process|killed", err)
    return (events[-1]["run"] if code == 0 else None), err


@pytest.mark.parametrize("limit", ULIMIT)
@pytest.mark.parametrize("test", BRIEF)
@pytest.mark.slow
def test_a_memory_limit_that_leaves_room_shortens_a_run(cli, test, limit):
    mib = (ENOUGH_FOR_A_DRIVER_MIB if test in USE_A_DRIVER else ENOUGH_MIB)[limit]
    run, err = run_within(cli, test, limit, mib, LARGE_PAGES.get(test, ""))
    assert run and run["status"] == "complete", err
    # Whether two work-groups run at once is up to the scheduler.
    assert all(series["points"] for series in run["series"] if series["key"] != "hand-over")
    if "errors" in run:
        assert 0 < run["errors"]["bytes_tested"] < mib << 20
    elif test == "gpu-tlb":  # its default end is whatever fits, so there is no note
        assert run["series"][0]["points"][-1]["x"] * run["resolved"]["page_size"] < mib << 20
    elif test not in NEED_LITTLE_MEMORY:
        assert "sizes-cut" in [note["code"] for note in run["notes"]]


@pytest.mark.mostly_slow(5)
@pytest.mark.parametrize("test,limit,mib", [
    (test, limit, mib) for test in BRIEF for limit in ULIMIT
    for mib in TIGHT_MIB[limit] + [ENOUGH_MIB[limit]] * (test in USE_A_DRIVER)])
def test_a_tight_memory_limit_shortens_a_run_or_is_named(cli, test, limit, mib):
    run, err = run_within(cli, test, limit, mib)
    if run:
        assert run["series"][0]["points"]
    else:
        assert ULIMIT[limit] in err
    assert not re.search("CRITICAL|WARNING|ERROR", err)


@pytest.mark.parametrize("mib", range(60, 320, 20))
def test_a_picture_with_no_room_does_not_lose_the_figures(cli, tmp_path, mib):
    code, out, err = finish(cli.start("run cpu-latency --sizes 16K --repeats 1 -o plot.png",
                                      "--picture-size", "4000x3000",
                                      prefix=["prlimit", f"--as={mib << 20}"]))
    assert (tmp_path / "plot.png").exists() if code == 0 else code == 3 and "ulimit -v" in err
    assert "16 KiB" in out or "picture" not in err


@pytest.mark.parametrize("kind", ENDLESS)
def test_a_closed_pipe_stops_the_run_and_the_file_is_kept(cli, tmp_path, kind):
    process = cli.start(f"run {ENDLESS[kind]} --format jsonl -o kept.json")
    wait_for_point(process)
    workers = children_of(process.pid)
    process.stdout.close()
    assert process.wait(600) == 2
    assert process.stderr.read() == "memscope-cli: Standard output cannot be written: Broken pipe\n"
    assert json.loads((tmp_path / "kept.json").read_text())["runs"][0]["series"][0]["points"]
    wait_until_gone(workers)


@pytest.mark.parametrize("words", [
    "--help", "list", "devices", "overview --format jsonl", "show {file}",
    "show {file} --format jsonl", "compare {file} {file}", "run cpu-latency --help",
    "run cpu-latency --sizes 16K --repeats 1"])
def test_every_command_reports_a_closed_pipe_once(cli, fixtures, words):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [word.format(file=fixtures / "v1-curves.json") for word in words.split()]
    result = subprocess.run([cli.program, *arguments], stdout=writer, stderr=subprocess.PIPE,
                            text=True, env=cli.environment, timeout=600)
    os.close(writer)
    assert (result.returncode, result.stderr.count("Broken pipe")) == (2, 1)


@pytest.mark.parametrize("test", ["cpu-latency", "gpu-latency"])
@pytest.mark.parametrize("closing,code", [("<&- 2>&-", 0), (">&-", 2), ("<&- >&- 2>&-", 2)])
def test_closed_standard_streams(cli, tmp_path, test, closing, code):
    cli(f"run {test} --sizes 16K --repeats 1 -o kept.json", code=code,
        prefix=["sh", "-c", f'exec "$@" {closing}', "sh"])
    assert json.loads((tmp_path / "kept.json").read_text())["runs"][0]["status"] == "complete"


@pytest.mark.parametrize("how,words", [(signal.SIGKILL, "out of memory"),
                                       (signal.SIGTERM, "Another program")])
def test_a_killed_worker_fails_the_run_and_its_points_stay(cli, how, words):
    process = cli.start(f"run {ENDLESS['gpu']} --format jsonl")
    wait_for_point(process)
    worker, = children_of(process.pid)
    os.kill(worker, how)
    last_line = process.stdout.readlines()[-1]
    code, _, err = finish(process)
    run = json.loads(last_line)["run"]
    assert (code, run["status"], run["errors"]["verdict"]) == (3, "failed", "not-tested")
    assert words in err and "driver" not in err
    assert run["series"][0]["points"]


@pytest.mark.parametrize("fault,words", [("hang-listing", "devices"),
                                         ("", f"run {ENDLESS['gpu']}")])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_no_worker_outlives_its_parent(cli, faulty, fault, words, how):
    """Under nohup the program would inherit, and rightly keep, an ignored SIGHUP."""
    process = cli.start(words, prefix=["env", "--default-signal"], **faulty(fault))
    deadline = time.monotonic() + 300
    task = "run" if words.startswith("run") else "probe"
    while not (workers := children_of(process.pid, task)):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    process.send_signal(how)
    finish(process)
    wait_until_gone(workers)


@pytest.mark.parametrize("words", ["cpu-latency --sizes 16K", "gpu-latency --sizes 16K"])
def test_a_user_with_a_read_only_home(cli, guest, words):
    cli.program, cli.folder = guest.programs / "memscope-cli", guest.home
    cli.environment = guest.environment
    assert cli.measure(f"{words} --repeats 1", prefix=guest.prefix)["status"] == "complete"
    refusal = cli(f"run {words} -o result.png", code=2, prefix=guest.prefix)
    assert "Permission denied" in refusal.stderr and refusal.stdout == ""
    assert list(Path(guest.home).iterdir()) == []


@pytest.mark.slow
@pytest.mark.alone
@pytest.mark.parametrize("words", ["cpu-latency", "cpu-bandwidth --op copy --threads all"])
def test_a_10_gib_sweep_takes_little_more_than_10_gib(cli, words):
    if available_mib() < 13 << 10:
        pytest.skip("needs 13 GiB of free memory")
    process = cli.start(f"run {words} --min-size 4G --max-size 10G --repeats 1 --format json")
    run = json.load(process.stdout)["runs"][0]
    assert run["series"][0]["points"][-1]["x"] == 10 << 30
    assert os.wait4(process.pid, 0)[2].ru_maxrss / 1024 < (10 << 10) + 64 + 4 * os.cpu_count()
