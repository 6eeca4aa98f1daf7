"""
Runs Memscope and its peers in turn, and prints medians and ranges as Markdown. A peer takes part
if it is on PATH: likwid-bench, clpeak, multichase, memtestCL, stressapptest, nvbandwidth, and Chips
and Cheese's MemoryLatency, MemoryBandwidth and GpuMemLatency.
"""
import argparse
import subprocess
import sys

import bandwidth
import closer_looks
import gpu
import gpu_apis
import growth
import latency
import peers
import ram_errors
import repeatability
import sweeps
from harness import Memscope

PARTS = {"bandwidth": bandwidth.report, "latency": latency.report,
         "latency-sweep": latency.report_sweep, "sweeps": sweeps.report, "gpu": gpu.report,
         "gpu-alone": gpu.report_alone, "ram-errors": ram_errors.report,
         "growth": growth.report_measuring, "files": growth.report_reading,
         "gpu-apis": gpu_apis.report,
         "closer-looks": closer_looks.report, "repeatability": repeatability.report}
PEERS = ["likwid-bench", "clpeak", "multichase", "memtestCL", "MemoryLatency", "MemoryBandwidth",
         "GpuMemLatency", "stressapptest", "nvbandwidth"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--program", default="memscope-cli")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    memscope = Memscope(arguments.program)
    print(memscope.ask("devices")["machine"].get("cpu", ""))
    if absent := [peer for peer in PEERS if not peers.find(peer)]:
        print("\nNot on PATH:", ", ".join(absent))
    status = 0
    for part in arguments.only:
        try:
            PARTS[part](memscope, arguments.rounds)
        except (peers.PeerError, subprocess.CalledProcessError) as error:
            print(f"The part “{part}” stopped. {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
