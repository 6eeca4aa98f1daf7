"""How overviews of an unchanged machine scatter, and whether the margins and `compare` say so."""
import itertools
import json
import math
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from harness import Memscope, print_heading, print_row, seconds_of, show, spread

OVERVIEWS_PER_ROUND = 2
LOSSES = (0.02, 0.1, 0.25, 0.5)


def percent(share: float) -> str:
    return f"{show(100 * share, 2) if share < 0.995 else round(100 * share)}%"


def read_figures(memscope: Memscope, paths: Sequence[Path]) -> dict[str, list[Any]]:
    figures = defaultdict(list)
    for path in paths:
        for figure in memscope.ask(f"show {path}")["assessments"][0]["figures"]:
            device = f" of GPU {figure['device']}" if "device" in figure else ""
            figures[f"`{figure['key']}`{device}"].append(figure)
    return {name: repeats for name, repeats in figures.items() if len(repeats) > 1}


def report_figures(memscope: Memscope, paths: Sequence[Path]) -> None:
    print_heading("Figure", "Median (range)", "Standard deviation", "Margin", "Repeats within it")
    everything = []
    for name, repeats in read_figures(memscope, paths).items():
        within = [first["low"] <= second["value"] <= first["high"]
                  for first, second in itertools.permutations(repeats, 2)]
        everything += within
        print_row(name, spread([each["value"] for each in repeats], 4),
                  percent(statistics.stdev(math.log(each["value"]) for each in repeats)),
                  "±" + percent(statistics.median((each["high"] - each["low"]) / 2 / each["value"]
                                                  for each in repeats)),
                  percent(statistics.mean(within)))
    print_row("All", "", "", "", percent(statistics.mean(everything)))


def compare(memscope: Memscope, baseline: Path, later: Path) -> list[Any]:
    """The pairs of curves that changed, or that failed the gate in another way."""
    output = subprocess.run([memscope.program, "compare", baseline, later, "--format=json"],
                            stdout=subprocess.PIPE, check=False).stdout
    return [pair for pair in json.loads(output)["pairs"]
            if pair.get("changed") or pair["regression"]]


def slow_memory(path: Path, test: str, loss: float, slowed: Path) -> bool:
    """Writes the result as if that test's memory had lost bandwidth. False if it has none."""
    result = json.loads(path.read_text())
    curves = [curve for run in result["runs"] if run["test"] == test for curve in run["series"]
              if curve["levels"]]
    for curve in curves:
        for point in curve["points"]:
            if point["x"] >= curve["levels"][-1]["from"]:
                point.update({key: point[key] * (1 - loss) for key in ("value", "low", "high")})
    slowed.write_text(json.dumps(result))
    return bool(curves)


def report_changes(memscope: Memscope, paths: Sequence[Path], folder: Path) -> None:
    pairs = list(itertools.permutations(paths, 2))
    alarms = [changed for pair in pairs if (changed := compare(memscope, *pair))]
    print_heading("From one baseline", "Pairs in which `compare` reports a change")
    print_row("Nothing changed", f"{len(alarms)} of {len(pairs)}")
    for name, count in Counter(pair["series"] for changed in alarms for pair in changed).items():
        print_row(f"Of those, in {name}", str(count))
    for (test, memory), loss in itertools.product(
            (("cpu-bandwidth", "RAM"), ("gpu-bandwidth", "GPU memory")), LOSSES):
        found = [any(pair["test"] == test for pair in compare(memscope, baseline, folder / "slow"))
                 for baseline, later in zip(paths, [*paths[1:], paths[0]])
                 if slow_memory(later, test, loss, folder / "slow")]
        if found:
            print_row(f"{memory} edited to be {percent(loss)} slower",
                      f"{sum(found)} of {len(found)}")


def report(memscope: Memscope, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.json") for number in range(OVERVIEWS_PER_ROUND * rounds)]
        seconds = [seconds_of(lambda: path.write_text(json.dumps(memscope.ask("overview"))))
                   for path in paths]
        print(f"\n{len(paths)} overviews, of {spread(seconds)} s each")
        report_figures(memscope, paths)
        report_changes(memscope, paths, Path(folder))
