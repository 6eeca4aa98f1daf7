"""Time and memory when a job grows tenfold. Neither should grow more than that."""
import json
import os
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from harness import Memscope, print_heading, print_row, show


def cost(memscope: Memscope, arguments: list[str], folder: str | None = None) -> list[float]:
    """Seconds, and peak MiB."""
    began = time.monotonic()
    process = subprocess.Popen([memscope.program, *arguments], stdout=subprocess.DEVNULL,
                               cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), arguments[:4])
    return [time.monotonic() - began, usage.ru_maxrss / 1024]


def print_costs(name: str, small: list[float], large: list[float]) -> None:
    print_row(name, *(f"{show(a, 3)} → {show(b, 3)}" for a, b in zip(small, large)))


def report(memscope: Memscope, _rounds: int) -> None:
    print_heading("Ten times the job", "Seconds", "Peak MiB")
    for test in ("cpu-latency", "cpu-bandwidth"):
        print_costs(f"{test} to 1 → 10 GiB", *(cost(memscope, ["run", test, "--max-size", size])
                                               for size in ("1G", "10G")))
    result = memscope.ask("run cpu-latency --repeats 1")
    names = [f"{number}.json" for number in range(10000)]
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            result["runs"][0]["id"] = str(uuid.uuid4())
            Path(folder, name).write_text(json.dumps(result))
        print_costs("show, 1,000 → 10,000 saved runs",
                    *(cost(memscope, ["show", *names[:count]], folder) for count in (1000, 10000)))
