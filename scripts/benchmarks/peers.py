"""Finds other tools on PATH, runs them at Memscope's settings, and reads their figures."""
import os
import platform
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CHIPS_AND_CHEESE = "Chips and Cheese"
ARCHITECTURE = {"x86_64": "amd64"}.get(platform.machine(), platform.machine())
HUGE_PAGE_SETTINGS = Path("/sys/kernel/mm/transparent_hugepage")


class PeerError(Exception):
    pass


@dataclass
class Device:
    name: str
    platform: int
    index: int  # within the platform


def find(name: str) -> str | None:
    """Chips and Cheese's tools may have the architecture in their names."""
    return shutil.which(name) or shutil.which(f"{name}_{ARCHITECTURE}")


def run(name: str, words: str, folder: str | None = None, cpu: int | None = None) -> str:
    """The tunable gives a peer's malloc the huge pages that Memscope asks for."""
    pinned = [] if cpu is None else ["taskset", "-c", str(cpu)]
    result = subprocess.run(
        [*pinned, os.path.abspath(find(name) or name), *words.split()], cwd=folder, text=True,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        env={**os.environ, "LC_ALL": "C", "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"})
    if result.returncode != 0:
        raise PeerError(f"{name} {words} ended with status {result.returncode}:\n{result.stdout}")
    return result.stdout


def figures(pattern: str, output: str, at_least: int = 1) -> list[float]:
    found = [float(text) for text in re.findall(pattern, output, re.M)]
    if len(found) < at_least:
        raise PeerError(f"Expected {at_least} figures, and found {len(found)} in:\n{output}")
    return found


def expect_device(device: Device, output: str) -> str:
    if device.name not in output:
        raise PeerError(f"The peer did not use {device.name}:\n{output}")
    return output


def likwid_gb_per_s(kernel: str, size: int, cpus: list[int], seconds_at_10_gb: float) -> float:
    laps = max(int(seconds_at_10_gb * 1e10 * len(cpus) / size), 3)
    output = run("likwid-bench", f"-t {kernel} -W N:{size}B:{len(cpus)} -i {laps}",
                 cpu=cpus[0] if len(cpus) == 1 else None)
    return figures(r"MByte/s:\s+(\S+)", output)[0] / 1000


def chips_and_cheese_gb_per_s(method: str, size: int, cpu: int) -> float:
    """It times in whole milliseconds, so it is given enough data for a few hundred."""
    output = run("MemoryBandwidth", f"-method {method} -sizekb {size >> 10} -data 128", cpu=cpu)
    return figures(r"^\d+,([\d.]+)", output)[0]


def huge_pages_are_ready() -> bool:
    """If not, multichase -H would change the system's settings."""
    return all(re.search(r"\[(always|.*madvise)\]", setting.read_text()) if setting.exists()
               else False for setting in (HUGE_PAGE_SETTINGS / "enabled",
                                          HUGE_PAGE_SETTINGS / "defrag"))


def multichase_ns(size: int, stride: int, huge_pages: bool, cpu: int) -> float:
    """-T makes the walk random over the whole size."""
    output = run("multichase", f"-m {size} -T {size} -s {stride} -n 3 {'-H' if huge_pages else ''}",
                 cpu=cpu)
    return figures(r"^\s*([\d.]+)$", output)[-1]


def chips_and_cheese_latency_sweep() -> None:
    figures(r"^\d+,([\d.]+)$", run("MemoryLatency", ""), at_least=20)


def chips_and_cheese_gpu_latency_sweep(device: Device) -> None:
    """It looks for its OpenCL sources in the working folder; they must lie near the program."""
    home = Path(find("GpuMemLatency") or "").resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        for source in {path.name: path for path in [*home.glob("kernels/*.cl"),
                                                    *home.glob("*.cl")]}.values():
            shutil.copy(source, folder)
        output = run("GpuMemLatency", f"-platform {device.platform} -device {device.index}", folder)
    figures(r"^\d+,([\d.]+)$", expect_device(device, output), at_least=20)


def clpeak_gb_per_s(device: Device) -> float:
    output = run("clpeak", f"-p {device.platform} -d {device.index} --global-bandwidth")
    return max(figures(r"float\d*\s+: (\S+)", expect_device(device, output)))


def memtestcl_seconds(device: Device, size: int) -> float:
    """The sum of its patterns' times, without set-up."""
    output = run("memtestCL", f"-p {device.platform} -g {device.index} {size >> 20} 1")
    # It rounds up to its next unit of 2 MiB.
    if figures(r"over (\d+) MB", output)[0] - (size >> 20) not in (0, 2):
        raise PeerError(f"memtestCL tested another size:\n{output}")
    return sum(figures(r"errors \((\d+) ms\)", expect_device(device, output), at_least=13)) / 1000


def stressapptest_gb_per_s(size: int, threads: int, seconds: int) -> float:
    """It counts bytes read and written, in units of 2**20."""
    output = run("stressapptest", f"-W -M {size >> 20} -m {threads} -s {seconds}")
    return figures(r"Memory Copy: \S+ at ([\d.]+)MB/s", output)[0] * 2**20 / 1e9


def stressapptest_set_up_seconds(size: int, threads: int) -> float:
    """Until it starts to count its time. Its output is buffered unless it goes to a log."""
    with tempfile.NamedTemporaryFile("r") as log:
        began = time.monotonic()
        words = f"-W -M {size >> 20} -m {threads} -s 1 -v 20 -l {log.name}"
        with subprocess.Popen([find("stressapptest") or "", *words.split()],
                              stdout=subprocess.DEVNULL) as process:
            while "Starting countdown" not in Path(log.name).read_text():
                if process.poll() is not None:
                    raise PeerError(f"stressapptest {words} never began to test")
                time.sleep(0.02)
            seconds = time.monotonic() - began
            process.kill()
    return seconds


def nvbandwidth_sum(tests: list[str], card: str) -> float:
    """Of its first card's figures, in GB/s or ns."""
    distinct = list(dict.fromkeys(tests))
    output = expect_device(Device(card, 0, 0),
                           run("nvbandwidth", f"-i 1 -b 256 -t {' '.join(distinct)}"))
    found = dict(zip(distinct, figures(r"^ ?0 +([\d.]+)", output, len(distinct))))
    return sum(found[test] for test in tests)
