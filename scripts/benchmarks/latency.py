"""CPU latency beside multichase, and the default sweep's time beside Chips and Cheese's."""
from collections.abc import Callable
from functools import cache, partial

import peers
from harness import Memscope, compare, print_heading, seconds_of

STRIDE_BYTES = 64
RAM_BYTES = 1 << 30


def report(memscope: Memscope, rounds: int) -> None:
    huge = peers.huge_pages_are_ready()
    pages = "huge" if huge else "small"
    cpu = memscope.cpus()[0]
    caches = memscope.sizes_inside_caches()
    # A shared L3 changes from moment to moment, which says nothing of either tool.
    caches.pop("L3", None)
    # So does the half of L2 that a busy SMT sibling may take.
    caches = {level: size // 2 if level == "L2" else size for level, size in caches.items()}
    print_heading(f"ns, {pages} pages", "Memscope", "multichase", "Ratio")
    for level, size in {**caches, "RAM": RAM_BYTES}.items():
        compare(f"latency, {level}",
                partial(memscope.figure, f"cpu-latency --sizes {size} --stride {STRIDE_BYTES} "
                                         f"--pages {pages}"),
                {"multichase": partial(peers.multichase_ns, size, STRIDE_BYTES, huge, cpu)
                 if peers.find("multichase") else None}, rounds)


def compare_sweep(memscope: Memscope, test: str, peer: str, peer_sweep: Callable[[], None],
                  rounds: int) -> None:
    """The peer takes minutes, so it runs once."""
    print_heading("Seconds", "Memscope", peers.CHIPS_AND_CHEESE, "Times as fast")
    compare("default latency sweep", partial(seconds_of, partial(memscope.run, test)),
            {"chips": cache(partial(seconds_of, peer_sweep)) if peers.find(peer) else None},
            rounds, lower_wins=True)


def report_sweep(memscope: Memscope, rounds: int) -> None:
    compare_sweep(memscope, "cpu-latency", "MemoryLatency", peers.chips_and_cheese_latency_sweep,
                  rounds)
