"""Every figure through Vulkan beside the same through OpenCL, and both beside nvbandwidth."""
import statistics
import subprocess
from collections import defaultdict
from typing import Any

import peers
from harness import Memscope, print_heading, print_row, show, spread

APIS = ("vulkan", "opencl")
MOST_APART = 1.15
MIB = 1 << 20
# Memscope's words, and the tests of nvbandwidth whose figures add up to the same.
LIKE_NVBANDWIDTH = [
    ("transfer --direction to-device", ["host_to_device_memcpy_ce"]),
    ("transfer --direction to-host", ["device_to_host_memcpy_ce"]),
    ("transfer --direction both-ways", ["host_to_device_bidirectional_memcpy_ce",
                                        "device_to_host_bidirectional_memcpy_ce"]),
    ("transfer --direction on-device", ["device_local_copy"] * 2),
    ("gpu-bandwidth --memory host --op read", ["host_to_device_memcpy_sm"]),
    ("gpu-bandwidth --memory host --op write", ["device_to_host_memcpy_sm"]),
    ("gpu-latency --memory host", ["host_device_latency_sm"]),
]


def plan(memory: int) -> list[tuple[str, str]]:
    """What each run measures, and at which sizes."""
    def share(parts: int, most_mib: int) -> str:
        return f"{min(1 << (memory // parts // MIB).bit_length() - 1, most_mib)}M"
    large = share(8, 1024)
    return [
        ("gpu-latency", f"--sizes 16K,4M,{large}"),
        ("gpu-latency --addressing index", "--sizes 16K"),
        ("gpu-latency --path scalar", "--sizes 16K,4M"),
        ("gpu-latency --path constant", "--sizes 2K,16K"),
        ("gpu-latency --path texture", "--sizes 16K,4M"),
        ("gpu-latency --path local", "--sizes 16K"),
        ("gpu-tlb", f"--sizes 32M,{share(5, 12288)}"),
        *((f"gpu-bandwidth --op {op}", f"--sizes 96K,12M,{large}")
          for op in ("read", "write", "copy", "triad")),
        ("gpu-bandwidth --path local", "--sizes 16K"),
        ("gpu-bandwidth --path texture", "--sizes 96K,12M"),
        ("gpu-atomics", ""), ("gpu-atomics --path local", ""),
        ("transfer", "--sizes 4K"),
        ("transfer --memory pageable", "--sizes 32M"), ("transfer --access mapped", "--sizes 32M"),
        *((words, "--sizes 32M" if "latency" in words else f"--sizes {share(8, 256)}")
          for words, _ in LIKE_NVBANDWIDTH),
        ("round-trip", "--max-length 1"), ("round-trip --shape 2d", "--max-length 512"),
        ("gpu-errors", f"--size {share(2, 32768)} --retention 10ms --patterns classic,march,copy"),
    ]


def read_figures(run: Any) -> dict[str, float]:
    if "errors" in run:
        return {"testing time, s": run["errors"]["seconds"]}
    if summary := run.get("summary", {}).get("figures"):
        return {f"{each['key']}, {each['unit']}": each["value"] for each in summary}
    found = {}
    for series in run["series"]:
        name = f"{series['key']} " if len(run["series"]) > 1 else ""
        for point in series["points"][-1 if run["test"] == "round-trip" else 0:]:
            size, unit = point["x"], series["x_unit"]
            if unit == "B" and size >= 1024:
                size, unit = (size / MIB, "MiB") if size >= MIB else (size / 1024, "KiB")
            found[f"{name}at {size:.4g} {unit}, {series['unit']}"] = point["value"]
    return found


def measure(memscope: Memscope, words: str) -> dict[str, float]:
    """Nothing where the API refuses, which it then says on standard error."""
    try:
        return read_figures(memscope.run(words))
    except subprocess.CalledProcessError as error:
        if error.returncode != 3:
            raise
        return {}


def ratios(ours: list[float], theirs: list[float]) -> list[float]:
    return [one / other for one, other in zip(ours, theirs)]


def print_pair(name: str, vulkan: list[float], opencl: list[float], peer: list[float]) -> None:
    between = ratios(vulkan, opencl)
    is_apart = between and not 1 / MOST_APART <= statistics.median(between) <= MOST_APART
    print_row(name, *(show(statistics.median(each), 4) if each else "none"
                      for each in (vulkan, opencl)),
              (spread(between) if between else "") + (" **apart**" if is_apart else ""),
              *([show(statistics.median(peer), 4),
                 " / ".join(show(statistics.median(ratios(each, peer)), 3) if each else "none"
                            for each in (vulkan, opencl))] if peer else ["", ""]))


def report(memscope: Memscope, rounds: int) -> None:
    cards = [device for device in memscope.ask("devices")["devices"]
             if device["type"] == "gpu" and len(device["apis"]) == 2]
    if not cards:
        print("\nNo GPU offers both APIs.")
        return
    card = min(cards, key=lambda device: bool(device.get("shares_ram")))
    peer_tests = dict(LIKE_NVBANDWIDTH) if peers.find("nvbandwidth") else {}
    print_heading(card["name"], "Vulkan", "OpenCL", "Vulkan over OpenCL", "nvbandwidth",
                  "Each over it")
    for words, sizes in plan(card["memory"]):
        effort = "" if words == "gpu-errors" else "--effort quick"
        found: dict[str, dict[str, list[float]]] = defaultdict(lambda: {api: [] for api in APIS})
        peer = []
        for _ in range(rounds):
            for api in APIS:
                request = f"{words} {sizes} {effort} --device {card['index']} --api {api}"
                for name, value in measure(memscope, request).items():
                    found[name][api].append(value)
            if words in peer_tests:
                peer.append(peers.nvbandwidth_sum(peer_tests[words], card["name"]))
        for name, figures in found.items():
            print_pair(f"`{words}` {name}", figures["vulkan"], figures["opencl"], peer)
