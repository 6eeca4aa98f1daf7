"""The first GPU beside clpeak, and its plateaus."""
import re
import subprocess
from functools import partial

from harness import Memscope, compare, print_heading, print_row, spread
from sweeps import report_sweeps

FIGURES = [
    ("L1 read, GB/s", "gpu-bandwidth --sizes 64K"),
    ("L2 read, GB/s", "gpu-bandwidth --sizes 16M"),
    ("memory write, GB/s", "gpu-bandwidth --op write --sizes 2G"),
    ("memory copy, GB/s", "gpu-bandwidth --op copy --sizes 2G"),
    ("L1 latency, ns", "gpu-latency --sizes 16K"),
    ("L2 latency, ns", "gpu-latency --sizes 8M"),
    ("memory latency, ns", "gpu-latency --sizes 1G"),
    ("pinned to device, GB/s", "transfer --direction to-device --sizes 256M"),
    ("pinned to host, GB/s", "transfer --direction to-host --sizes 256M"),
]


def clpeak(device: str) -> float:
    output = subprocess.check_output(["clpeak", "--global-bandwidth"], text=True)
    section = output.partition(f"Device: {device}")[2].partition("Device:")[0]
    return max(map(float, re.findall(r"float\d*\s+: (\S+)", section)))


def report(memscope: Memscope, rounds: int) -> None:
    gpus = [device for device in memscope.ask("devices")["devices"] if device["type"] == "gpu"]
    if not gpus:
        print("\nThere is no GPU to measure.")
        return
    print_heading(gpus[0]["name"], "Memscope", "clpeak", "Ratio")
    compare("memory read, GB/s",
            partial(memscope.figure, "gpu-bandwidth --sizes 2G --effort quick"),
            partial(clpeak, gpus[0]["name"]), rounds)
    for name, words in FIGURES:
        print_row(name, spread([memscope.figure(f"{words} --effort quick")
                                for _ in range(rounds)], 4), "", "")
    if gpus[0]["memory"] > 40 << 30:
        runs = [memscope.run("gpu-errors --size 32G --patterns classic") for _ in range(rounds)]
        testing = [max(series["points"][-1]["x"] for series in run["series"]) for run in runs]
        print_row("13 error patterns over 32 GiB, s", spread(testing), "", "")
        print_row("the same with set-up, s", spread([run["seconds"] for run in runs]), "", "")
    report_sweeps(memscope, ["gpu-latency", "gpu-bandwidth", "transfer"], rounds)
