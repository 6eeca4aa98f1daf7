"""The CPU tests through memscope-cli. Bounds are physical ones, which no load can break."""
import csv
import json
import os
import signal
import sys
from pathlib import Path

import pytest

from processes import wait_for_point

QUICK = "--sizes 16K,256K --repeats 2"


def points(run):
    return run["series"][0]["points"]


@pytest.mark.alone
def test_latency_rises_from_l1_to_ram(cli):
    inner, outer = points(cli.measure("cpu-latency --sizes 8K,512M --repeats 3"))
    assert inner["cycles"] > 1
    assert outer["value"] > 30
    assert outer["low"] > 3 * inner["low"]


def test_every_kernel_on_offer_stays_within_physics(cli):
    listed = next(test for test in cli.json("list")["tests"] if test["id"] == "cpu-bandwidth")
    ops = next(option for option in listed["options"] if option["name"] == "op")["choices"]
    usable = [choice["value"] for choice in ops if "unavailable" not in choice]
    assert {"read", "write", "copy", "add", "flip", "triad"} <= set(usable)
    for op in usable:
        for point in points(cli.measure(f"cpu-bandwidth --op {op} {QUICK}")):
            assert 0 < point["value"] < 2000


def test_the_order_that_won_is_recorded_for_each_size(cli):
    orders = cli.measure("cpu-bandwidth --sizes 16K,1M,64M --repeats 1")["resolved"]["orders"]
    assert len(orders) == 3 and orders[0] == "linear" and all(orders)


def test_fetch_reports_instructions_per_cycle(cli):
    point = points(cli.measure(f"cpu-fetch --pattern nop4 {QUICK}"))[0]
    assert point["instructions_per_cycle"] == pytest.approx(point["bytes_per_cycle"] / 4, rel=1e-4)


def test_code_is_never_writable_and_executable(cli):
    process = cli.start("run cpu-fetch --sizes 16K,8M --repeats 20 --format jsonl")
    seen = set()
    for _ in process.stdout:
        maps = Path(f"/proc/{process.pid}/maps").read_text().splitlines()
        seen |= {line.split()[1] for line in maps if len(line.split()) == 5}
    assert process.wait() == 0
    assert "r-xp" in seen and "rwxp" not in seen


def test_result_records_request_and_resolution(cli):
    run = cli.measure(f"cpu-bandwidth {QUICK} --threads all --pages small --seed 7 --label Mine")
    assert (run["status"], run["label"], run["method"]) == ("complete", "Mine", 2)
    assert [run["options"][name] for name in ("threads", "isa", "seed")] == ["all", "auto", 7]
    assert sorted(run["resolved"]["cpus"]) == sorted(os.sched_getaffinity(0))
    assert run["resolved"]["huge_page_share"] == 0
    assert os.uname().nodename not in run["machine"].values()


@pytest.mark.parametrize("setting,advice", [
    ("always madvise [never]", "Set transparent"), ("always [madvise] never", "fragmented"),
    ("[always] madvise never", "fragmented"), (None, "Check that")])
def test_advice_on_huge_pages_fits_the_setting(cli, tmp_path, setting, advice):
    folder = tmp_path / "testbed/sys/kernel/mm/transparent_hugepage"
    folder.mkdir(parents=True)
    if setting:
        (folder / "enabled").write_text(setting + "\n")
    # 41 is PR_SET_THP_DISABLE, which outlasts exec.
    deny = ("import ctypes, os, sys; ctypes.CDLL(None).prctl(41, 1, 0, 0, 0); "
            "os.execvp('env', ['env', *sys.argv[1:]])")
    run = cli.measure(f"cpu-latency {QUICK}", prefix=[
        sys.executable, "-c", deny, "LD_PRELOAD=libumockdev-preload.so.0",
        f"UMOCKDEV_DIR={tmp_path}/testbed"])
    if run["resolved"]["huge_page_share"] > 0:
        pytest.skip("this machine has a pool of huge pages")
    text = next(note["advice"] for note in run["notes"] if note["code"] == "no-huge-pages")
    assert advice in text
    assert ("madvise" in text) == (advice == "Set transparent")


def test_threads_stay_inside_taskset(cli):
    last = max(os.sched_getaffinity(0))
    prefix = ["taskset", "-c", str(last)]
    run = cli.measure(f"cpu-bandwidth {QUICK} --threads all", prefix=prefix)
    assert run["resolved"]["cpus"] == [last]
    assert "is 1" in cli("run cpu-bandwidth --threads 2", code=3, prefix=prefix).stderr


def test_default_sizes_are_four_to_the_octave(cli):
    run = cli.measure("cpu-latency --max-size 8K --repeats 1")
    assert [point["x"] // 512 for point in points(run)] == [4, 5, 6, 7, 8, 10, 12, 14, 16]


def test_formats_ignore_the_locale(cli, german):
    rows = list(csv.DictReader(cli(f"run cpu-latency {QUICK} --format csv", **german)
                               .stdout.splitlines()))
    assert ",".join(rows[0]).startswith("run,test,series,x,x_unit,y,value,unit,low,high,samples,")
    assert [row["x"] for row in rows] == ["16384", "262144"]
    assert all(float(row["low"]) <= float(row["value"]) for row in rows)
    assert points(cli.measure("cpu-latency --sizes 1.5K --repeats 1", **german))[0]["x"] == 1536


def test_json_lines_run_from_start_to_end(cli):
    events = [json.loads(line)["event"]
              for line in cli(f"run cpu-latency {QUICK} --format jsonl").stdout.splitlines()]
    assert (events[0], events[-1], events.count("point")) == ("start", "end", 4)


def test_interrupt_keeps_the_points_so_far(cli, tmp_path):
    process = cli.start("run cpu-latency --effort thorough --format jsonl -o kept.json")
    wait_for_point(process)
    process.send_signal(signal.SIGINT)
    process.communicate()
    run = json.loads((tmp_path / "kept.json").read_text())["runs"][0]
    assert (process.returncode, run["status"]) == (130, "cancelled")
    assert points(run)


def test_default_sweep_is_cut_to_the_address_space(cli):
    run = cli.measure("cpu-bandwidth --min-size 32M --repeats 1",
                      prefix=["prlimit", f"--as={600 << 20}"])
    assert 32 << 20 <= points(run)[-1]["x"] < 600 << 20
    assert "ulimit -v" in next(n["text"] for n in run["notes"] if n["code"] == "sizes-cut")


@pytest.mark.parametrize("words,code,message", [
    ("run cpu-latency --sizes 0", 2, "the least is 256 B"),
    ("run cpu-latency --sizes 99999999999999999999G", 2, "too large"),
    ("run cpu-latency --sizes 900T", 3, "choose at most"),
    ("run cpu-latency --min-size 1M --max-size 4K", 2, "swap them"),
    ("run cpu-latency --stride 12", 2, "multiple of 8"),
    ("run cpu-latency --cpus 9999", 3, "choose from"),
    ("run cpu-latency --pages medium", 2, "huge, small"),
    ("run cpu-latency --colour", 2, "--sizes"),
    ("run cpu-bandwidth --threads 9999", 3, "at most"),
    ("run cpu-bandwidth --op write --sharing shared", 2, "only be read"),
    ("run cpu-bandwidth --op nt-read --isa scalar", 2, "Scalar has no nt-read"),
    ("run cpu-speed", 2, "cpu-latency"),
    ("run", 2, "Name a test"),
    ("measure", 2, "list, devices, run"),
])
def test_bad_input_names_cause_and_remedy(cli, words, code, message):
    result = cli(words, code=code)
    assert message in result.stderr
    assert result.stdout == ""


def test_listings(cli):
    assert "--addressing pointer|index" in cli("list").stdout
    assert "L1d cache" in cli("devices").stdout
    assert cli.json("devices")["machine"]["logical_cpus"] >= len(os.sched_getaffinity(0))
