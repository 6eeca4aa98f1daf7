"""The RAM error test beside stressapptest -W, with equal memory and threads."""
import re
import statistics
from functools import partial
from pathlib import Path
from typing import Any

import peers
from harness import Measure, Memscope, compare, print_heading, seconds_of
from stuck_bit import LONGEST_SECONDS, seconds_to_first_error

SECONDS = 6
SPEED_BYTES = 8 << 30
START_BYTES = 32 << 30
STUCK_BYTES = 4 << 30


def within_free_memory(size: int) -> int:
    """Whole GiB, and two thirds of what is free at most."""
    free_kib = re.findall(r"MemAvailable:\s+(\d+)", Path("/proc/meminfo").read_text())[0]
    return min(size, max(int(free_kib) * 2 // 3 >> 20, 1) << 30)


def soak(memscope: Memscope, size: int, patterns: str) -> list[Any]:
    """A whole iteration, as a duration would leave the later patterns out."""
    return list(memscope.run(f"ram-errors --size {size} --patterns {patterns} "
                             "--retention 0.01s")["series"])


def median_point(memscope: Memscope, size: int, patterns: str, key: str | None = None) -> float:
    return float(statistics.median(point["value"] for series in soak(memscope, size, patterns)
                                   if key in (None, series["key"]) for point in series["points"]))


def whole_mix(memscope: Memscope, size: int) -> float:
    """Each point counts for the time since the one before it, so slow patterns weigh fully."""
    points = sorted((point["x"], point["value"]) for series in soak(memscope, size, "all")
                    for point in series["points"])
    moved = sum((end - start) * rate for (start, _), (end, rate) in zip(points, points[1:]))
    return float(moved / (points[-1][0] - points[0][0]))


def unchecked_copy(memscope: Memscope, size: int) -> float:
    run = memscope.run(f"cpu-bandwidth --op nt-copy --threads all --sizes {size}")
    return float(run["series"][0]["points"][0]["value"])


def second_try(measure: Measure) -> float:
    """A hypervisor takes idle pages back, and whoever touches them first pays for their return."""
    measure()
    return measure()


def report_start(memscope: Memscope, threads: int, rounds: int) -> None:
    """Memscope's time also includes checking all of it once, and giving it back."""
    size = within_free_memory(START_BYTES)
    ours = partial(seconds_of, partial(memscope.run,
                                       f"ram-errors --size {size} --patterns random-blocks"))
    theirs = partial(peers.stressapptest_set_up_seconds, size, threads)
    compare(f"{size >> 30} GiB under test after, s", partial(second_try, ours),
            {"stressapptest": partial(second_try, theirs) if peers.find("stressapptest") else None},
            rounds, lower_wins=True)


def report_stuck_bit(memscope: Memscope, threads: int, rounds: int) -> None:
    """The bit's place decides much, so this takes more rounds."""
    size = within_free_memory(STUCK_BYTES)
    ours = partial(
        seconds_to_first_error,
        lambda _: [memscope.program, "run", "ram-errors", "--size", str(size)],
        size, "Memory error")
    theirs = partial(
        seconds_to_first_error,
        lambda log: [peers.find("stressapptest") or "",
                     *f"-W -M {size >> 20} -m {threads} -s {LONGEST_SECONDS} -l".split(), log],
        size, "Hardware Error")
    compare(f"a stuck bit in {size >> 30} GiB is reported after, s", ours,
            {"stressapptest": theirs if peers.find("stressapptest") else None}, 3 * rounds,
            lower_wins=True)


def report(memscope: Memscope, rounds: int) -> None:
    threads = len(memscope.cpus("all"))
    size = within_free_memory(SPEED_BYTES)
    present = peers.find("stressapptest")
    speed = {"stressapptest": partial(peers.stressapptest_gb_per_s, size, threads, SECONDS)
             if present else None}
    print_heading(f"ram-errors, {size >> 30} GiB, {threads} threads", "Memscope",
                  "stressapptest -W", "Ratio")
    compare("verified copy, GB/s", partial(median_point, memscope, size, "copy", "copy"), speed,
            rounds)
    compare("the ceiling: `nt-copy`, which checks nothing, GB/s",
            partial(unchecked_copy, memscope, size), speed, rounds)
    compare("default mix, GB/s", partial(whole_mix, memscope, size), speed, rounds)
    compare("median of its points, GB/s", partial(median_point, memscope, size, "all"), speed,
            rounds)
    report_start(memscope, threads, rounds)
    report_stuck_bit(memscope, threads, rounds)
