"""CPU bandwidth beside likwid-bench, which counts bytes as Memscope does."""
import re
import subprocess
from functools import partial

from harness import Memscope, compare, print_heading

LIKWID_KERNELS = {"read": "load", "write": "store", "copy": "copy", "nt-write": "store_mem"}
BYTES_PER_RUN = 4 << 30
# likwid-bench holds a size in 32 bits.
RAM_BYTES = 1920 << 20


def likwid(kernel: str, size: int, threads: int) -> float:
    laps = max(BYTES_PER_RUN * threads // size, 3)
    output = subprocess.run(
        ["likwid-bench", "-t", kernel, "-W", f"N:{size}B:{threads}", "-i", str(laps)],
        check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"MByte/s:\s+(\S+)", output)[0]) / 1000


def report(memscope: Memscope, rounds: int) -> None:
    probe = memscope.run("cpu-bandwidth --sizes 16K --repeats 1")
    first, second = (mark["x"] for mark in probe["series"][0]["marks"][:2])
    all_threads = memscope.run("cpu-bandwidth --sizes 1M --repeats 1 --threads all")["resolved"]
    cases = [("L1", first // 2, 1), ("L2", second // 2, 1), ("L3", 8 << 20, 1),
             ("RAM", RAM_BYTES, 1), ("RAM, all threads", RAM_BYTES, all_threads["threads"])]
    print_heading(f"GB/s, {probe['resolved']['isa']}", "Memscope", "likwid-bench", "Ratio")
    for op, kernel in LIKWID_KERNELS.items():
        for level, size, threads in cases:
            compare(f"{op}, {level}",
                    partial(memscope.figure, f"cpu-bandwidth --op {op} --sizes {size} "
                                             f"--threads {threads} --effort quick"),
                    partial(likwid, f"{kernel}_{probe['resolved']['isa']}", size, threads), rounds)
