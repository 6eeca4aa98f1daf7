"""Calls to memscope-cli, and tables of repeated figures."""
import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

Measure = Callable[[], float]


class Memscope:
    def __init__(self, program: str) -> None:
        self.program = os.path.abspath(shutil.which(program) or program)

    def ask(self, words: str) -> Any:
        return json.loads(subprocess.check_output([self.program, *words.split(), "--format=json"]))

    def run(self, words: str) -> Any:
        return self.ask(f"run {words}")["runs"][0]

    def figure(self, words: str, key: str = "value") -> float:
        return float(self.run(words)["series"][0]["points"][0][key])

    def cpus(self, threads: str = "1") -> list[int]:
        """Cores differ in their way to L3, so a peer must run where Memscope does."""
        return list(self.run(f"cpu-bandwidth --sizes 1M --repeats 1 --threads {threads}")
                    ["resolved"]["cpus"])

    def sizes_inside_caches(self) -> dict[str, int]:
        """Half of L1 and L2. A shared host leaves little of L3, so that size stays near L2's."""
        marks = self.run("cpu-bandwidth --sizes 16K --repeats 1")["series"][0].get("marks", [])
        sizes = {mark["name"][:2]: int(mark["x"]) // 2 for mark in marks}
        if "L2" in sizes and "L3" in sizes:
            sizes["L3"] = min(sizes["L3"], max(8 << 20, 8 * sizes["L2"]))
        return sizes


def seconds_of(action: Callable[[], object]) -> float:
    began = time.monotonic()
    action()
    return time.monotonic() - began


def show(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):g}"


def spread(values: Sequence[float], digits: int = 3) -> str:
    middle, low, high = (show(value, digits)
                         for value in (statistics.median(values), min(values), max(values)))
    return f"{middle} ({low}–{high})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def compare(name: str, ours: Measure, peers: Mapping[str, Measure | None], rounds: int,
            lower_wins: bool = False) -> None:
    """
    Prints each one's median, and the ratio to the peer with the best median. All take turns, so
    that they meet the same noise. A peer that is None cannot measure this.
    """
    mine: list[float] = []
    theirs: dict[str, list[float]] = {peer: [] for peer, measure in peers.items() if measure}
    for _ in range(rounds):
        mine.append(ours())
        for peer, measure in peers.items():
            if measure:
                theirs[peer].append(measure())
    ratio = ""
    if theirs:
        best = (min if lower_wins else max)(theirs.values(), key=statistics.median)
        ratio = spread([b / a if lower_wins else a / b for a, b in zip(mine, best)])
    print_row(name, show(statistics.median(mine), 4),
              *(show(statistics.median(theirs[peer]), 4) if peer in theirs else ""
                for peer in peers), ratio)
