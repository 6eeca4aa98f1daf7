"""Times each page of the window with a small history, and with one ten times as large.

scripts/on-virtual-desktop /usr/bin/python3 tests/window/measure_pages.py PROGRAM [RESULTS]
"""
import json
import os
import re
import sys
import tempfile
import time
import uuid
from datetime import date, timedelta
from pathlib import Path

from desktop import PLACES, Window
from saved import history

RELEASE = max((Path(__file__).parents[1] / "fixtures/releases").iterdir())
KINDS = ("check", "overview", "trial", "pass", "cpu-latency")
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
IDLE_SECONDS = 0.3


def fill(folder, count):
    """A result for each day, and a file for each run."""
    folder.mkdir(parents=True)
    texts = [(RELEASE / f"results/{kind}.json").read_text() for kind in KINDS]
    for number in range(count):
        space = uuid.uuid4()
        text = re.sub(r"\d{4}-\d\d-\d\d(?=T)", str(date.today() - timedelta(number)),
                      texts[number % len(texts)])
        result = json.loads(UUID.sub(lambda old: str(uuid.uuid5(space, old[0])), text))
        for run in result["runs"]:
            (folder / f"{run['id']}.json").write_text(
                json.dumps({"format": "memscope", "version": 1, "runs": [run]}))


def seconds_of_work(window):
    """The CPU time so far, once it has stopped growing. A page of sensors never quite stops."""
    def read():
        fields = Path(f"/proc/{window.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    before, now = -1, read()
    while now - before > IDLE_SECONDS / 10:
        time.sleep(IDLE_SECONDS)
        before, now = now, read()
    return now


def time_pages(program, home):
    window = Window(program, home)
    seconds = {"Start": seconds_of_work(window)}
    for page in (*PLACES[1:], "CPU latency", "Core to core"):
        tab = window.find_tab(page)
        before = seconds_of_work(window)
        tab.activate()
        seconds[page] = seconds_of_work(window) - before
    window.close()
    return seconds


def time_with_history(program, count):
    with tempfile.TemporaryDirectory() as name:
        fill(history(Path(name)), count)
        return time_pages(program, Path(name))


if __name__ == "__main__":
    few = int(sys.argv[2]) if len(sys.argv) > 2 else 100
    small, large = (time_with_history(Path(sys.argv[1]).resolve(), count)
                    for count in (few, 10 * few))
    print(f"| CPU seconds | {few:,} results | {10 * few:,} |\n|---|---|---|")
    for step in small:
        print(f"| {step} | {small[step]:.2f} | {large[step]:.2f} |")
