"""Time and memory when a job grows tenfold. Neither should grow more than that."""
import json
import os
import re
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from harness import Memscope, print_heading, print_row, show

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The words of a command, where * stands for the results, and the smaller number of those.
READING = [
    ("show *", 100), ("show * --format json", 100), ("show * --format csv", 100),
    ("show * -o out.html", 10), ("show * -o out.png", 10), ("show * --charts out", 10),
    ("show * --only cpu-latency -o out.svg", 10), ("show * --card -o out.png", 100),
    ("table *", 100), ("compare *", 100), ("compare * -o out.html", 10),
    ("fleet * -o out.html -o out.json", 1000), ("limits *", 100)]


def cost(memscope: Memscope, arguments: list[str], folder: Path | None = None) -> list[float]:
    """Seconds, and peak MiB."""
    began = time.monotonic()
    process = subprocess.Popen([memscope.program, *arguments], stdout=subprocess.DEVNULL,
                               cwd=folder)
    _, status, usage = os.wait4(process.pid, 0)
    # A finding about this machine makes the exit code 1.
    if (code := os.waitstatus_to_exitcode(status)) not in (0, 1):
        raise subprocess.CalledProcessError(code, arguments[:4])
    return [time.monotonic() - began, usage.ru_maxrss / 1024]


def print_costs(name: str, small: list[float], large: list[float]) -> None:
    print_row(name, *(f"{show(a, 2)} → {show(b, 2)}" for a, b in zip(small, large)))


def report_measuring(memscope: Memscope, _rounds: int) -> None:
    print_heading("Ten times the job", "Seconds", "Peak MiB")
    for words in ("run cpu-latency --max-size", "run cpu-bandwidth --max-size",
                  "run ram-errors --retention 10ms --size"):
        print_costs(f"`{words}` 1G → 10G", *(cost(memscope, [*words.split(), size])
                                             for size in ("1G", "10G")))


def with_new_ids(result: str) -> str:
    space = uuid.uuid4()
    return UUID.sub(lambda old: str(uuid.uuid5(space, old[0])), result)


def report_reading(memscope: Memscope, _rounds: int) -> None:
    """Each result is a copy of this machine's check-up. All of them take about 2 GB."""
    checkup = json.dumps(memscope.ask("check --label NAME"))
    print_heading("Ten times the results", "Seconds", "Peak MiB")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [f"{number}.json" for number in range(10 * max(few for _, few in READING))]
        for number, file in enumerate(files):
            (folder / file).write_text(with_new_ids(checkup.replace('"NAME"', f'"node{number}"')))
        for words, few in READING:
            before, after = (part.split() for part in words.split("*"))
            print_costs(f"`{words.replace(' *', '')}`, {few:,} → {10 * few:,}",
                        *(cost(memscope, [*before, *files[:count], *after], folder)
                          for count in (few, 10 * few)))
        for count in (10_000, 100_000):
            (folder / f"{count}.csv").write_text("Size (KiB),Latency (ns)\n" + "".join(
                f"{size},{1 + size / 1000}\n" for size in range(1, count + 1)))
        print_costs("`show` of a plain table, 10,000 → 100,000 rows",
                    *(cost(memscope, ["show", file], folder)
                      for file in ("10000.csv", "100000.csv")))
