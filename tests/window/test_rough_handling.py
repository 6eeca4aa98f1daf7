"""Long and careless use of the window."""
import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest

from desktop import PATIENCE_SECONDS, Window, poll, wait_for, xdotool
from processes import children_of, count_entries, mib, wait_until_gone
from saved import count_saved, fill_history, numbered_copies
from stability import start_test

RUN, STOP, NEXT_PAGE, PREVIOUS_PAGE = "ctrl+r", "ctrl+period", "ctrl+Next", "ctrl+Prior"
SOAK_SECONDS = int(os.environ.get("MEMSCOPE_SOAK_SECONDS", 30))
SOAK_GROWTH_MIB = 0.25
SOAK_STRETCHES = 5


def footprint(window):
    pid = window.process.pid
    return {"MiB": mib(pid, "RssAnon"), "files": count_entries(pid, "fd"),
            "threads": count_entries(pid, "task")}


def assert_flat(before, after, allowed_mib):
    print(f"from {before} to {after}")
    assert after["MiB"] - before["MiB"] < allowed_mib
    assert after["files"] <= before["files"] + 4 and after["threads"] <= before["threads"] + 4


def start_soak(window, memory="RAM"):
    start_test(window, "16M", memory=memory)
    window.see("No errors")
    return children_of(window.process.pid, "run")[0]


def open_300_runs(open_window, home, fixtures):
    results = list(numbered_copies(fixtures / "v1-curves.json", 300))
    (home / "many.json").write_text(
        json.dumps({**results[0], "runs": [result["runs"][0] for result in results]}))
    window = open_window(home / "many.json")
    wait_for(lambda: window.see("Plot of ").endswith("Run no299."), "the last run")
    return window


@pytest.mark.slow
def test_200_runs_and_stops_leave_memory_flat(open_window, tmp_path, fixtures):
    """GTK makes widgets for a list's first 200 rows and then recycles them, so start beyond."""
    window = open_300_runs(open_window, tmp_path, fixtures)
    window.type_into("Sizes", "4K, 8K, 16K, 32K, 64K, 128K, 256K, 1M, 4M")
    window.choose("Effort", 3, "Thorough")
    window.focus("Memscope")

    def cycle_until(count):
        """A run is saved only if it got a point, so on a busy machine runs get longer."""
        seconds = 0.1
        while (saved := count_saved(tmp_path)) < count:
            assert seconds < 100
            xdotool("key", RUN, "sleep", seconds, "key", STOP, "sleep", 0.1)
            seconds = 0.1 if count_saved(tmp_path) > saved else seconds * 2
        window.find("Run", "push button")
        return footprint(window)
    assert_flat(cycle_until(360), cycle_until(500), allowed_mib=6)
    window.close()


def least_mib(pids, probes, seconds):
    """The least heap and resident memory of each process, which leaves out passing buffers."""
    samples = []
    for _ in range(20):
        time.sleep(seconds / 20)
        samples.append([*(int((probes / str(pid)).read_text()) / 2**20 for pid in pids),
                        *(mib(pid, "RssAnon") for pid in pids)])
    return [min(column) for column in zip(*samples)]


@pytest.mark.slow
def test_a_soak_leaves_memory_flat(open_window, build, tmp_path):
    """A cache that fills spoils one stretch of the soak; a leak spoils every one."""
    window = open_window(page="Stability", LD_PRELOAD=str(build / "tests/libheap-probe.so"),
                         HEAP_PROBE_DIR=str(tmp_path), G_SLICE="always-malloc")
    pids = window.process.pid, start_soak(window, "GPUs")
    start, before = footprint(window), least_mib(pids, tmp_path, 5)
    growths = []
    while not growths or max(growths[-1]) >= SOAK_GROWTH_MIB:
        assert len(growths) < SOAK_STRETCHES, f"heaps and resident sizes grew by {growths} MiB"
        time.sleep(max(SOAK_SECONDS - 5, 0))
        after = least_mib(pids, tmp_path, 5)
        growths.append([now - then for now, then in zip(after, before)])
        before = after
    print(f"heaps and resident sizes grew by {growths} MiB")
    assert_flat(start, footprint(window), allowed_mib=6)
    window.press("Stop")
    window.close()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMSCOPE_RANDOM_ROUNDS", 4))))
def test_random_runs_stops_pages_and_a_close_under_asan(root, tmp_path, notifications, seed):
    """From no keys to 300, which open enough pages for GLib to outgrow its table of quarks."""
    dice = random.Random(seed)
    window = Window(root / "build/sanitize/src/memscope", tmp_path, G_SLICE="always-malloc",
                    UBSAN_OPTIONS="halt_on_error=1", ASAN_OPTIONS="detect_leaks=1",
                    LSAN_OPTIONS=f"suppressions={root}/tests/leaks.supp")
    try:
        for _ in range(100 * (seed % 4)):
            xdotool("key", dice.choice([RUN, RUN, STOP, NEXT_PAGE, NEXT_PAGE, PREVIOUS_PAGE]))
            time.sleep(dice.expovariate(6))
        xdotool("key", RUN)
        workers = children_of(window.process.pid)
        window.close()
        wait_until_gone(workers)
    finally:
        window.process.kill()
        print(window.log.read_text())


def test_the_window_outlives_a_killed_worker(open_window, notifications):
    window = open_window(page="Stability")
    os.kill(start_soak(window), signal.SIGKILL)
    window.press("A test could not run, no verdict", role=None)
    window.see("The worker process was killed")
    window.press("Start")
    window.see("No errors")
    window.close()


def test_no_worker_outlives_a_killed_window(open_window):
    window = open_window(page="Stability")
    worker = start_soak(window)
    window.process.kill()
    wait_until_gone([worker])


def test_logging_out_saves_the_run(open_window, tmp_path):
    window = open_window(page="Stability")
    worker = start_soak(window)
    window.process.terminate()
    assert window.process.wait(300) == 0
    assert count_saved(tmp_path) == 1
    wait_until_gone([worker])


@pytest.mark.slow
def test_10000_saved_runs_cost_little_memory(open_window, tmp_path, root):
    fill_history(tmp_path, root / "data/references/xeon-latency.json", 10000)
    window = open_window()
    before = footprint(window)
    window.open_page("Results")
    window.type_into("Search", "no-such-run")
    assert poll(lambda: "No Matches" in " ".join(window.names()), 10 * PATIENCE_SECONDS)
    # The list makes widgets for its first 200 rows; the rest must cost a line of text each.
    assert footprint(window)["MiB"] - before["MiB"] < 60
    window.type_into("Search", "no876.")
    wait_for(lambda: window.count_results() == 1, "one match")
    window.act_on_result("Open")
    assert "Run no876." in window.see("Plot of ")
    window.close()


def test_a_file_of_300_runs_fills_the_history_and_not_the_plot(open_window, tmp_path, fixtures):
    window = open_300_runs(open_window, tmp_path, fixtures)
    assert window.see("Plot of ").count("Run no") == 24
    assert count_saved(tmp_path) == 300
    window.close()


@pytest.mark.slow
def test_a_user_with_a_read_only_home(guest, root):
    """That user needs a desktop of their own, so the steps are in a script."""
    for file in ("scripts/on-virtual-desktop", "tests/window/desktop.py",
                 "tests/window/accessible.py", "tests/window/without_saving.py"):
        shutil.copy(root / file, guest.programs)
    subprocess.run([*guest.prefix, "./on-virtual-desktop", "/usr/bin/python3", "without_saving.py"],
                   cwd=guest.programs, env=guest.environment, check=True, timeout=900)
