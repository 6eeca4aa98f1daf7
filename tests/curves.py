"""Modelled curves: staircases with the rounded edges, page walks and noise that real ones have."""
import math
import random
from dataclasses import dataclass, field

K, M, G = 1 << 10, 1 << 20, 1 << 30
NVIDIA = {"vendor": "NVIDIA Corporation"}
RDNA = {"vendor": "AMD", "architecture": "rdna"}
GCN = {"vendor": "AMD", "architecture": "gcn", "compute_units": 104}


@dataclass(frozen=True)
class Curve:
    """`caches` holds each (size, figure), innermost first. A figure is ns, or GB/s with `op`."""
    caches: list
    memory: float
    op: str = ""
    reported: list = field(default_factory=list)  # the sizes of L1, L2...
    device: dict | None = None
    imported: bool = False
    first: float = 2 * K
    last: float = 4 * G
    steps: float = 4  # sizes for each doubling
    edge: float = math.inf  # beyond a cache, its hits fall as the size to this power
    page_walks: float = 0  # the share that each doubling beyond `walks_from` adds
    walks_from: float = 256 * M
    noise: float = 0
    seed: int = 0
    bends: dict = field(default_factory=dict)  # how many times as slow single sizes are

    def figure_at(self, size):
        figures = [figure for _, figure in self.caches] + [self.memory]
        times = [1 / figure if self.op else figure for figure in figures]
        time = times[0]
        for (end, _), inner, outer in zip(self.caches, times, times[1:]):
            time += (outer - inner) * (1 - min(end / size, 1) ** self.edge)
        time *= 1 + self.page_walks * max(math.log2(size / self.walks_from), 0)
        time *= self.bends.get(size, 1)
        return 1 / time if self.op else time

    def as_run(self):
        dice = random.Random(self.seed)
        sizes = [round(self.first * 2 ** (step / self.steps))
                 for step in range(int(self.steps * math.log2(self.last / self.first) + 1.001))]
        kind = "bandwidth" if self.op else "latency"
        device = {"name": "Modelled", "type": "gpu", **(self.device or {})}
        return {
            "test": "imported" if self.imported else f"{'gpu' if self.device else 'cpu'}-{kind}",
            "status": "complete", "options": {"op": self.op} if self.op else {},
            "machine": {"device": device} if self.device and not self.imported else {},
            "series": [{
                "x_unit": "B", "unit": "GB/s" if self.op else "ns",
                "marks": [{"name": f"L{number}", "x": size}
                          for number, size in enumerate(self.reported, 1)],
                "points": [{"x": size, "value": round(
                    self.figure_at(size) * (1 + self.noise * (2 * dice.random() - 1)), 4)}
                    for size in sizes]}]}
