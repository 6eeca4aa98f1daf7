"""Holds one bit of another program's memory at 1, and times how soon that program says so."""
import os
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from peers import PeerError

LONGEST_SECONDS = 120


def find_memory(pid: int, size: int) -> tuple[int, int] | None:
    """The process, which may be a child, and the start of its mapping of about that size."""
    children = [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children")
                for child in path.read_text().split()]
    for process in (pid, *children):
        for start, end in re.findall(r"^(\w+)-(\w+) rw-", Path(f"/proc/{process}/maps").read_text(),
                                     re.M):
            if int(end, 16) - int(start, 16) >= size:
                return process, int(start, 16)
    return None


def hold(pid: int, address: int, goes_on: Callable[[], bool]) -> None:
    with open(f"/proc/{pid}/mem", "r+b", buffering=0) as memory:
        while goes_on():
            byte = os.pread(memory.fileno(), 1, address)
            if byte and not byte[0] & 1:
                os.pwrite(memory.fileno(), bytes([byte[0] | 1]), address)


def seconds_to_first_error(command: Callable[[str], list[str]], size: int, sign: str) -> float:
    """From its start. `command` is given a file, where it or its standard error must put `sign`."""
    with tempfile.NamedTemporaryFile("a+") as log:
        began = time.monotonic()
        process = subprocess.Popen(command(log.name), stdout=subprocess.DEVNULL, stderr=log)

        def goes_on() -> bool:
            time.sleep(0.0005)
            if sign in Path(log.name).read_text():
                return False
            if process.poll() is not None or time.monotonic() - began > LONGEST_SECONDS:
                raise PeerError(f"{command(log.name)[0]} did not report a stuck bit")
            return True

        try:
            while not (found := find_memory(process.pid, size)):
                goes_on()
            hold(found[0], found[1] + random.randrange(size), goes_on)
            return time.monotonic() - began
        finally:
            process.kill()
            process.wait()
