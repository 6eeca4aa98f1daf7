"""Runs Memscope and its peers in turn, and prints medians and ranges as Markdown."""
import argparse

import bandwidth
import gpu
import sweeps
from harness import Memscope

PARTS = {"bandwidth": bandwidth.report, "sweeps": sweeps.report, "gpu": gpu.report}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="memscope-cli")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    arguments = parser.parse_args()
    memscope = Memscope(arguments.program)
    print(memscope.ask("devices")["machine"].get("cpu", ""))
    for part in arguments.only:
        PARTS[part](memscope, arguments.rounds)


if __name__ == "__main__":
    main()
