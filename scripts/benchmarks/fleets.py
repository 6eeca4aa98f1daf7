"""What `fleet` costs for 1,000 and for 10,000 copies of this machine's check-up."""
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Memscope, print_heading, print_row, show


def cost(memscope: Memscope, arguments: list[str]) -> list[float]:
    """Seconds by the clock and of CPU time, and peak MiB."""
    began = time.monotonic()
    process = subprocess.Popen([memscope.program, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    # A finding about this machine makes the exit code 1.
    if (code := os.waitstatus_to_exitcode(status)) not in (0, 1):
        raise subprocess.CalledProcessError(code, arguments)
    return [time.monotonic() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]


def report(memscope: Memscope, _rounds: int) -> None:
    checkup = json.dumps(memscope.ask("check"))
    print_heading("Fleet, with HTML and JSON", "Seconds", "CPU seconds", "Peak MiB")
    for count in (1000, 10000):
        with tempfile.TemporaryDirectory() as folder:
            results = Path(folder, "results")
            results.mkdir()
            # Links, because so many copies would take gigabytes.
            (results / "0.json").write_text(checkup)
            for number in range(1, count):
                os.link(results / "0.json", results / f"{number}.json")
            figures = cost(memscope, ["fleet", str(results), "-o", f"{folder}/fleet.html",
                                      "-o", f"{folder}/fleet.json"])
        print_row(f"{count:,} check-ups", *(show(figure, 3) for figure in figures))
