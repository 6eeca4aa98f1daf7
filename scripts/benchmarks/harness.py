"""Calls to memscope-cli, and tables of repeated figures."""
import json
import statistics
import subprocess
from collections.abc import Callable, Sequence
from typing import Any


class Memscope:
    def __init__(self, program: str) -> None:
        self.program = program

    def ask(self, words: str) -> Any:
        return json.loads(subprocess.check_output([self.program, *words.split(), "--format=json"]))

    def run(self, words: str) -> Any:
        return self.ask(f"run {words}")["runs"][0]

    def figure(self, words: str, key: str = "value") -> float:
        return float(self.run(words)["series"][0]["points"][0][key])


def spread(values: Sequence[float], digits: int = 3) -> str:
    middle, low, high = (f"{float(f'{value:.{digits}g}'):g}"
                         for value in (statistics.median(values), min(values), max(values)))
    return f"{middle} ({low}–{high})"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def compare(name: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    """Alternates the two, so that both meet the same noise."""
    pairs = [(ours(), theirs()) for _ in range(rounds)]
    print_row(name, *(f"{statistics.median(side):.4g}" for side in zip(*pairs)),
              spread([mine / peer for mine, peer in pairs]))
