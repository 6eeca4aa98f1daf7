"""The first GPU beside clpeak, memtestCL and Chips and Cheese's, and its plateaus."""
from functools import partial
from typing import Any

import peers
from harness import Memscope, compare, print_heading, print_row, spread
from latency import compare_sweep
from sweeps import report_sweeps

FIGURES = [
    ("L1 read, GB/s", "gpu-bandwidth --sizes 64K"),
    ("L2 read, GB/s", "gpu-bandwidth --sizes 16M"),
    ("memory write, GB/s", "gpu-bandwidth --op write --sizes 2G"),
    ("memory copy, GB/s", "gpu-bandwidth --op copy --sizes 2G"),
    ("memory triad, GB/s", "gpu-bandwidth --op triad --sizes 3G"),
    ("L1 latency, ns", "gpu-latency --sizes 16K"),
    ("L2 latency, ns", "gpu-latency --sizes 8M"),
    ("memory latency, ns", "gpu-latency --sizes 1G"),
    ("pinned to device, GB/s", "transfer --direction to-device --sizes 256M"),
    ("pinned to host, GB/s", "transfer --direction to-host --sizes 256M"),
]
# Over 32 GiB, memtestCL reports errors on healthy cards, and fails.
MOST_TESTED_BYTES = 16000 << 20


def locate(device: Any, devices: list[Any]) -> peers.Device:
    platforms = list(dict.fromkeys(other["platform"] for other in devices))
    siblings = [other for other in devices if other["platform"] == device["platform"]]
    return peers.Device(device["name"], platforms.index(device["platform"]), siblings.index(device))


def first_gpu(memscope: Memscope) -> tuple[Any, peers.Device] | None:
    devices = memscope.ask("devices")["devices"]
    for device in devices:
        if device["type"] == "gpu":
            return device, locate(device, devices)
    print("\nThere is no GPU to measure.")
    return None


def testing_seconds(memscope: Memscope, size: int) -> float:
    run = memscope.run(f"gpu-errors --size {size} --patterns classic")
    return float(max(series["points"][-1]["x"] for series in run["series"]))


def report(memscope: Memscope, rounds: int) -> None:
    if not (gpu := first_gpu(memscope)):
        return
    facts, device = gpu
    tested = min(1 << (facts["memory"] // 2).bit_length() - 1, MOST_TESTED_BYTES)

    print_heading(f"GB/s, {device.name}", "Memscope", "clpeak", "Ratio")
    compare("memory read", partial(memscope.figure, "gpu-bandwidth --sizes 2G --effort quick"),
            {"clpeak": partial(peers.clpeak_gb_per_s, device) if peers.find("clpeak") else None},
            rounds)
    print_heading("Seconds", "Memscope", "memtestCL", "Times as fast")
    compare(f"13 error patterns over {tested >> 20} MiB",
            partial(testing_seconds, memscope, tested),
            {"memtestCL": partial(peers.memtestcl_seconds, device, tested)
             if peers.find("memtestCL") else None}, rounds, lower_wins=True)
    compare_sweep(memscope, "gpu-latency", "GpuMemLatency",
                  partial(peers.chips_and_cheese_gpu_latency_sweep, device), rounds)


def report_alone(memscope: Memscope, rounds: int) -> None:
    if not (gpu := first_gpu(memscope)):
        return
    print_heading(gpu[1].name, "Figure")
    for name, words in FIGURES:
        print_row(name, spread([memscope.figure(f"{words} --effort quick")
                                for _ in range(rounds)], 4))
    report_sweeps(memscope, ["gpu-latency", "gpu-bandwidth", "transfer"], rounds)
