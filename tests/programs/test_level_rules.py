"""The rules for levels, held to modelled curves and to our own measurements."""
import json
from dataclasses import replace

import pytest

from curves import GCN, NVIDIA, RDNA, Curve, G, K, M

MEMORY = {"RAM", "Device memory"}
CPU_CACHES = ("L1", "L2", "L3")

# For each level: its size, ns, and GB/s of reading. Model-labelled, after published figures.
CPUS = {
    "zen2": [(32 * K, 1, 250), (512 * K, 3, 125), (16 * M, 10, 80), (78, 22)],
    "zen4": [(32 * K, 0.75, 340), (M, 2.7, 170), (32 * M, 9.5, 120), (72, 55)],
    "zen4-x3d": [(32 * K, 0.8, 310), (M, 2.9, 155), (96 * M, 12, 105), (76, 52)],
    "skylake": [(32 * K, 1, 240), (256 * K, 3, 115), (8 * M, 11, 65), (65, 25)],
    "golden-cove": [(48 * K, 1, 440), (1280 * K, 3, 200), (30 * M, 14, 80), (82, 33)],
    "sapphire-rapids": [(48 * K, 1.6, 330), (2 * M, 5, 140), (105 * M, 33, 27), (125, 11)],
    "apple-m1": [(128 * K, 0.95, 150), (12 * M, 5.5, 85), (100, 57)],
    "neoverse-v2": [(64 * K, 1.4, 130), (2 * M, 4, 85), (36 * M, 26, 45), (112, 28)],
    "cortex-a72": [(32 * K, 2.7, 22), (M, 14, 12), (150, 4.5)]}
GPUS = {
    "pascal": (NVIDIA, "L1 L2", [(48 * K, 48, 4000), (2 * M, 125, 1200), (260, 240)]),
    "ada": (NVIDIA, "L1 L2", [(96 * K, 14, 40000), (72 * M, 105, 5000), (240, 950)]),
    "vega": (GCN, "L1 L2", [(16 * K, 75, 5500), (4 * M, 150, 1500), (330, 400)]),
    "cdna3": ({**GCN, "compute_units": 304}, "L1 L2 Infinity_Cache",
              [(32 * K, 57, 60000), (4 * M, 110, 25000), (256 * M, 218, 12000), (350, 4500)]),
    "rdna1": (RDNA, "L0 L1 L2",
              [(16 * K, 40, 9000), (128 * K, 70, 3800), (4 * M, 115, 1700), (290, 420)]),
    "rdna2": (RDNA, "L0 L1 L2 Infinity_Cache",
              [(16 * K, 28, 20000), (128 * K, 48, 9000), (4 * M, 86, 4000), (128 * M, 150, 1800),
               (260, 480)]),
    "rdna4": (RDNA, "L0 L2 Infinity_Cache",
              [(32 * K, 25, 22000), (8 * M, 75, 6000), (64 * M, 150, 2500), (250, 620)])}


def model(levels, op, **more):
    column = -1 if op else -2
    return Curve([(level[0], level[column]) for level in levels[:-1]], levels[-1][column], op,
                 **more)


def machines():
    """Each curve, with the true figure under each level's name."""
    def case(name, curve, caches, memory):
        truth = {cache.replace("_", " "): figure
                 for cache, (_, figure) in zip(caches, curve.caches)}
        return pytest.param(curve, {**truth, memory: curve.memory},
                            id=f"{name}-{curve.op or 'latency'}")
    for op in ("", "read"):
        for name, levels in CPUS.items():
            sizes = [level[0] for level in levels[:-1]]
            yield case(name, model(levels, op, reported=sizes), CPU_CACHES, "RAM")
            yield case(f"{name}-imported", model(levels, op, imported=True), CPU_CACHES, "RAM")
        for name, (device, caches, levels) in GPUS.items():
            yield case(name, model(levels, op, device=device), caches.split(), "Device memory")


@pytest.fixture
def find_levels(cli, tmp_path):
    """The levels of each of some runs."""
    def find(runs):
        (tmp_path / "curves.json").write_text(
            json.dumps({"format": "memscope", "version": 1, "runs": list(runs)}))
        return [run["series"][0]["levels"] for run in cli.json("show curves.json")["runs"]]
    return find


def roughened(curve):
    return [replace(curve, edge=edge, noise=0.03, seed=seed, steps=steps,
                    page_walks=0 if curve.op else 0.03, walks_from=G)
            for seed, (edge, steps) in enumerate([(12, 4), (6, 8), (4, 4), (8, 2)])]


@pytest.mark.parametrize("curve,truth", machines())
def test_a_whole_curve_gives_every_level(find_levels, curve, truth):
    for levels in find_levels(each.as_run() for each in [curve, *roughened(curve)]):
        assert {level["name"]: level["value"] for level in levels} == pytest.approx(truth, rel=0.1)
        for level, (size, _) in zip(levels, curve.caches):
            assert 0.6 * size <= level["to"] <= (size if curve.reported else 1.5 * size)


@pytest.mark.parametrize("curve,truth", machines())
def test_no_part_of_a_curve_is_sure_of_a_falsehood(find_levels, curve, truth):
    parts = [replace(whole, **part) for whole in (curve, roughened(curve)[1]) for part in (
        *({"last": 2 ** power} for power in range(14, 32)),
        *({"first": 2 ** power} for power in range(13, 29, 2)))]
    assert [(part.first, part.last, level["name"], level["value"])
            for part, levels in zip(parts, find_levels(part.as_run() for part in parts))
            for level in levels if not level["uncertain"]
            and level["value"] != pytest.approx(truth.get(level["name"], 0), rel=0.2)] == []


def describe(levels):
    return " ".join(f"{level['name'].replace('Device memory', 'VRAM')}{'?' * level['uncertain']}"
                    f"={float(format(level['value'], '.2g')):g}" for level in levels)


def told(caches, memory, op="", **more):
    """On a CPU that reports caches of 32 KiB, 1 MiB and 32 MiB."""
    return Curve(caches, memory, op, **{"reported": [32 * K, M, 32 * M], **more})


def foreign(caches, memory, op="", **more):
    return Curve(caches, memory, op, imported=True, **more)


def gpu(caches, memory, op="", device=NVIDIA, **more):
    return Curve(caches, memory, op, device=device, **more)


L1, L2, L3 = (32 * K, 1), (M, 4), (32 * M, 12)
GPU_L1 = (128 * K, 20)
OLD_AMD = {"vendor": "Advanced Micro Devices, Inc."}

# A curve for each rule, and the levels that it gives. A ? marks one that is uncertain.
RULES = {
    # Finding plateaus
    "two points are too few": (told([L1], 4, first=4 * K, last=16 * K, steps=0.5), ""),
    "thousands of points are too many": (told([L1, L2, L3], 90, steps=200), ""),
    "a flat curve has nothing to be named by": (foreign([], 90), ""),
    "a spike is no level": (
        told([L1, L2, L3], 90, bends={256 * K: 20, 256 * M: 0.1}), "L1=1 L2=4 L3=12 RAM=90"),
    "a rate's first climb is no level": (
        told([(8 * K, 60), (32 * K, 300), (M, 150), (32 * M, 80)], 30, "read"),
        "L1=300 L2=150 L3=80 RAM=30"),
    "a low step is no level": (
        foreign([L1, (256 * K, 4), (M, 6), (32 * M, 20)], 90), "L1=1 L2=4 L3=20 RAM=90"),
    "a slow climb is no level": (
        foreign([L1, L2], 90, page_walks=0.1, walks_from=32 * M), "L1=1 L2=4 RAM=90"),
    "a narrow plateau is in doubt": (told([L1, L2, (1600 * K, 12)], 90), "L1=1 L2=4 L3?=12 RAM=90"),
    "lone sizes are levels in doubt": (
        foreign([L1, L2, (16 * M, 12)], 90, first=16 * K, steps=0.25), "L1?=1 L2?=4 L3?=12 RAM=90"),
    "a steady climb has no steps": (
        Curve([(64 * K, 400)], 220, "read", edge=4, page_walks=0.2, walks_from=256 * K),
        "L1=400 L2=220 RAM=78"),
    "a steady fall in a rate has no steps": (Curve([], 400, "read", first=M, page_walks=0.2), ""),
    "a flat rate that outruns every cache is the memory's": (Curve([], 30, "read"), "RAM=30"),
    "a flat rate that ends sooner has nothing to be named by": (
        Curve([], 30, "read", last=256 * M), ""),
    "nor has another tool's": (Curve([], 30, "read", imported=True), ""),
    "a GPU that writes no faster to its cache still has its memory": (
        gpu([], 3300, "write"), "VRAM=3300"),
    "non-temporal stores show no cache": (
        told([(32 * M, 340)], 110, "nt-copy"), "RAM=110"),
    "an L2 is not nearly as quick as the L1": (
        Curve([(32 * K, 1.5), (512 * K, 3.1)], 90), "L1=1.5 L2?=3.1 RAM=90"),
    "a large L2 is slower still": (
        Curve([(32 * K, 1.5), (8 * M, 4.2)], 90), "L1=1.5 L2?=4.2 RAM=90"),
    "of two treads of one level the inner counts": (
        Curve([(8 * K, 1.5), (32 * K, 2)], 12), "L1=1.5"),
    "treads that settle too close together are one": (
        Curve([(64 * K, 1.5), (M, 2.7), (4 * M, 4.9)], 8.8, edge=1), "Cache?=1.5"),
    "a plateau must reach far to be sure": (
        Curve([(128 * K, 1), (256 * K, 4)], 90), "L1=1 L2?=4 RAM=90"),
    "a plateau must be flat for long to be sure": (
        Curve([(192 * K, 400), (576 * K, 100), (4.5 * M, 25)], 8.3, "read", last=128 * M, edge=4),
        "L1=400 L2?=100 L3=25 RAM=8.3"),
    "a plateau must be level to be sure": (
        told([(32 * K, 1.5), (128 * K, 9), (8 * M, 27)], 110, reported=[32 * K, 128 * K, 8 * M],
             edge=1),
        "L1=1.5 L2?=6.6 L3=26 RAM=100"),
    "one size between near neighbours is no level": (
        Curve([(64 * K, 1), (192 * K, 4), (3 * M, 16)], 130, steps=1), "L1=1 L2?=16 RAM=130"),
    "a wide gap may hold a step": (
        Curve([(192 * K, 4), (3 * M, 48), (192 * M, 86)], 260, steps=0.5, edge=2),
        "L1=4 L3?=86 RAM?=250"),
    "a rate has no time to be judged by": (
        Curve([(128 * K, 33)], 8.3, "read", edge=1, page_walks=0.2, walks_from=256 * K),
        "L1=33 L3?=3.4 RAM?=2.2"),
    "a GPU's rate has bounds of its own": (
        gpu([], 6700, "read", device=RDNA, page_walks=0.4), "VRAM?=4600"),

    # Caches that are reported
    "a reported cache that does not show is guessed": (
        told([L1, L3], 90), "L1=1 L2?=12 L3=12 RAM=90"),
    "a shoulder is no further cache": (
        told([L1, L2, (8 * M, 12), (16 * M, 30)], 110), "L1=1 L2=4 L3=12 RAM=110"),
    "a plateau beyond the reported caches is a further one": (
        told([L1, L2, (8 * M, 12), (128 * M, 36)], 110, reported=[32 * K, M, 8 * M]),
        "L1=1 L2=4 L3=12 Cache?=36 RAM=110"),
    "a cache that is nearly memory is in doubt": (
        told([(32 * K, 300), (M, 150), (32 * M, 37.5)], 30, "read"), "L1=300 L2=150 L3?=38 RAM=30"),
    "Lion Cove's L1.5 is not its L2": (
        told([(48 * K, 0.8), (192 * K, 1.7), (3 * M, 3.4), (36 * M, 16)], 95,
             reported=[48 * K, 3 * M, 36 * M]),
        "L1=0.8 L1.5?=1.7 L2=3.4 L3=16 RAM=95"),
    "one rate serves two caches that it spans": (
        told([], 33, "read", last=M), "L1=33 L2=33"),
    "one rate for three caches is not theirs": (
        told([], 33, "read", last=16 * M), "L1?=33 L2?=33 L3?=33"),
    "one latency for two caches is in doubt": (
        told([(M, 4), (32 * M, 16)], 110), "L1?=4 L2?=4 L3=16 RAM=110"),
    "a sliver of a shared plateau is only a guess": (
        told([(48 * K, 400)], 310, "read", reported=[32 * K, M], edge=4),
        "L1?=400 L2?=380 RAM=310"),
    "a shared rate is followed down its slope": (
        told([(64 * K, 33), (128 * K, 25), (4 * M, 6.2), (8 * M, 3.3)], 0.29, "read",
             reported=[32 * K, M], last=512 * M, edge=1),
        "L1=33 L2=31 RAM?=0.31"),
    "no cache is read beyond its size": (told([], 12, reported=[32 * K, M], first=M), ""),
    "a slow cache needs a step after it": (
        told([L1, L2], 72, reported=[32 * K, M, 300 * M], last=256 * M), "L1=1 L2=4 L3?=72"),
    "a slow cache with a step after it is sure": (
        told([L1, L2, (24 * M, 80)], 200, reported=[32 * K, M, 300 * M]),
        "L1=1 L2=4 L3=80 RAM=200"),
    "a plateau that outlasts its cache is left behind": (
        told([(M, 1), (32 * M, 12)], 72, reported=[48 * K, 2 * M, 300 * M], last=256 * M),
        "L1?=1 L2?=12 L3?=72"),
    "a cache with the figure of memory has none": (
        told([(32 * K, 12), (M, 36)], 47, reported=[32 * K, M], edge=4), "L1=12 RAM=47"),
    "a guess that is too slow for a cache is dropped": (
        told([(M, 12), (8 * M, 72), (512 * M, 220)], 880, reported=[M, 8 * M, 512 * M], edge=1),
        "L1=12 L2=59 RAM?=650"),
    "a narrow plateau yields to a wide one": (
        told([(64 * K, 1.5), (128 * K, 6), (8 * M, 36)], 140), "L1=1.5 L2?=36 L3=36 RAM=140"),
    "a further cache must end in a step": (
        told([(M, 1)], 4, reported=[M], last=64 * M, edge=1), "L1=1"),
    "a further cache must be clear": (
        told([L1, L2, (4 * M, 12), (7 * M, 30)], 110, reported=[32 * K, M, 4 * M]),
        "L1=1 L2=4 L3=12 RAM=110"),
    "an L1.5 is passed over in a small L2": (
        told([(32 * K, 1), (192 * K, 2), (512 * K, 4), L3], 90, reported=[32 * K, 512 * K, 32 * M]),
        "L1=1 L1.5?=2 L2=4 L3=12 RAM=90"),
    "a flat chase leaves every cache in doubt": (told([], 4, reported=[32 * K, M]), "L1?=4 L2?=4"),
    "a shared latency is read only where it is flat": (
        told([(192 * K, 4), (12 * M, 5.2), (768 * M, 21)], 27, reported=[48 * K, 2 * M, 300 * M],
             steps=2, edge=4, page_walks=0.2),
        "L1?=4 L2?=4 L3=21"),

    # Caches that are not
    "an L1.5 is not counted": (
        foreign([(48 * K, 0.8), (192 * K, 1.7), (3 * M, 3.4), (36 * M, 16)], 95),
        "L1=0.8 L1.5?=1.7 L2=3.4 L3=16 RAM=95"),
    "an L2 with TLB misses is no L3": (
        foreign([L1, (256 * K, 2.6), (2 * M, 6), (32 * M, 20)], 90), "L1=1 L2=2.6 L3=20 RAM=90"),
    "a fourth cache has no number": (
        foreign([L1, (256 * K, 3), (6 * M, 10), (128 * M, 36)], 90),
        "L1=1 L2=3 L3=10 Cache?=36 RAM=90"),
    "a curve that starts late cannot be counted": (
        foreign([L1, L2, L3], 90, first=128 * K), "Cache?=4 Cache?=12 RAM=90"),
    "a far slower second cache may be an L3": (
        foreign([L1, (8 * M, 14)], 90), "L1=1 L2?=14 RAM=90"),
    "a large second rate may be L2 and L3": (
        foreign([(32 * K, 300), (16 * M, 100)], 30, "read"), "L1=300 L2?=100 RAM=30"),
    "a lone step in a rate may be a link's": (
        foreign([(64 * M, 25)], 20, "read", first=M, last=128 * M), ""),
    "our own rate is no link's": (
        Curve([(64 * M, 25)], 20, "read", first=M, last=128 * M), "Cache?=25 RAM?=20"),
    "an L1.5 is small": (
        Curve([L1, (512 * K, 2.2), (4 * M, 5), L3], 90), "L1=1 L2=2.2 L3=12 RAM=90"),
    "an L1.5 has a cache after it": (
        Curve([(16 * K, 1), (32 * K, 2.2)], 4, steps=8), "L1=1 L2?=2.2"),
    "an L1.5 lies close to the L2": (
        Curve([L1, (256 * K, 2.2), (8 * M, 12)], 90), "L1=1 L2=2.2 L3=12 RAM=90"),
    "an L1.5 never shows in a rate": (
        Curve([(32 * K, 400), (256 * K, 200), (8 * M, 100)], 30, "read"),
        "L1=400 L2=200 L3=100 RAM=30"),
    "a low step repeats a cache": (
        Curve([L1, (M, 4), (4 * M, 7.4), (32 * M, 30)], 110), "L1=1 L2=4 L3=30 RAM=110"),
    "a long climb may hide an L2": (
        Curve([(64 * K, 12), (512 * K, 22), (4 * M, 48)], 580, page_walks=0.2),
        "L1=12 L3?=48 RAM=580"),
    "a quick cache after a long climb is no L3": (
        Curve([(48 * K, 1.5), (384 * K, 3.3), (3 * M, 5.9), (192 * M, 18)], 32, edge=1),
        "L1=1.5 L2?=5.2 L3?=17"),
    "an early cache after a long climb is no L3": (
        foreign([(8 * K, 4), (64 * K, 7.2), (2 * M, 86)], 150, steps=1, page_walks=0.2),
        "L1=4 L2?=86 RAM?=150"),
    "an L1.5 hides nothing": (
        Curve([(32 * K, 1), (256 * K, 1.9), (M, 4)], 130, steps=2), "L1=1 L1.5?=1.9 L2=4 RAM=130"),
    "a large first cache is not counted": (Curve([(M, 4), L3], 90), "Cache?=4 Cache?=12 RAM=90"),
    "an L2 is not tiny": (Curve([(16 * K, 1), (64 * K, 4)], 90), "L1=1 L2?=4 RAM=90"),
    "an L2 is not huge": (Curve([L1, (48 * M, 5)], 90), "L1=1 L2?=5 RAM=90"),
    "a cache that the curve ends in may be any size": (
        Curve([L1, L2], 90, last=90 * K, steps=8), "L1=1 L2=4"),
    "an L3 needs a high step before it": (
        Curve([(32 * K, 400), (M, 200), (32 * M, 160)], 40, "read"),
        "L1=400 L2?=200 L3?=160 RAM=40"),
    "a small rate is a cache whatever follows": (
        Curve([(192 * K, 100), (3 * M, 77)], 59, "read"), "L1=100 L2?=77 RAM=59"),
    "a step in a rate must last": (
        Curve([(32 * K, 270), (M, 120), (8 * M, 60)], 20, "read", last=16 * M),
        "L1=270 L2=120 L3?=60 RAM?=20"),
    "a quick plateau with no end may be prefetched": (
        Curve([L1, L2], 9, last=64 * M), "L1=1 L2=4 L3?=9"),
    "a short, quick plateau is not prefetched": (Curve([L1, L2], 9, last=10 * M), "L1=1 L2=4 L3=9"),
    "a large L2 is sure by its latency": (
        Curve([(128 * K, 1), (12 * M, 5.5)], 110), "L1=1 L2=5.5 RAM=110"),
    "a small cache after a late start is no L1": (
        Curve([(256 * K, 3), (8 * M, 12)], 90, first=64 * K), "Cache?=3 Cache?=12 RAM=90"),
    "a late start has no L1.5": (
        Curve([(96 * K, 1), (256 * K, 2), (4 * M, 4)], 90, first=48 * K),
        "Cache?=1 Cache?=2 Cache?=4 RAM=90"),
    "a small, slow plateau may be memory": (
        Curve([(8 * K, 12), (16 * K, 26), (256 * K, 100)], 1200, last=512 * M, edge=4),
        "L1=12 L2?=100 RAM?=1200"),

    # GPUs
    "Hopper's L2 has a far half": (
        gpu([GPU_L1, (24 * M, 140), (64 * M, 250)], 420), "L1=20 L2=140 L2 far=250 VRAM=420"),
    "a low step may be TLB misses": (
        gpu([GPU_L1, (2 * M, 100), (32 * M, 135)], 360), "L1=20 L2=100 L3?=140 VRAM=360"),
    "a small second cache is no L2": (
        gpu([(8 * K, 20), (48 * K, 50), (4 * M, 120)], 360), "L1=20 Cache?=50 L2=120 VRAM=360"),
    "a large first cache is no L1": (gpu([(4 * M, 120)], 360), "Cache?=120 VRAM=360"),
    "stores start at the L2": (gpu([(32 * M, 3000)], 900, "write"), "L2=3000 VRAM=900"),
    "a slow first level is a GPU's": (
        foreign([GPU_L1, (4 * M, 120)], 360), "L1=20 L2=120 VRAM=360"),
    "a very fast memory is a GPU's": (
        foreign([(128 * K, 30000), (32 * M, 8000)], 3000, "read"), "L1=30000 L2=8000 VRAM=3000"),
    "a late start leaves the processor in doubt": (
        foreign([GPU_L1, (4 * M, 120)], 360, first=M), "Cache?=120 VRAM?=360"),
    "a CPU that runs kernels has a CPU's levels": (
        gpu([L1, L2, L3], 90, device={"type": "cpu"}), "L1=1 L2=4 L3=12 RAM=90"),
    "a small L2 has no far half": (
        gpu([GPU_L1, (2 * M, 100), (6 * M, 160)], 420), "L1=20 L2=100 L3=160 VRAM=420"),
    "a far half is not far larger": (
        gpu([GPU_L1, (8 * M, 100), (96 * M, 160)], 420), "L1=20 L2=100 L3=160 VRAM=420"),
    "an L2 has one far half at most": (
        gpu([GPU_L1, (12 * M, 60), (32 * M, 100), (80 * M, 160)], 420),
        "L1=20 L2=60 L2 far=100 Cache?=160 VRAM=420"),
    "an L3 has no far half": (
        gpu([GPU_L1, (2 * M, 60), (16 * M, 100), (48 * M, 160)], 420),
        "L1=20 L2=60 L3=100 L4=160 VRAM=420"),
    "stores that start late are not counted": (
        gpu([(32 * M, 3000)], 900, "write", first=M), "Cache?=3000 VRAM=900"),
    "an L1's rate may reach beyond its size": (
        gpu([(640 * K, 30000), (32 * M, 9000)], 3000, "read"), "L1=30000 L2=9000 VRAM=3000"),
    "an L1's latency may not reach so far": (
        gpu([(640 * K, 20), (32 * M, 120)], 360), "Cache?=20 Cache?=120 VRAM=360"),
    "a GPU's climb may hide a level too": (
        gpu([(48 * K, 60), (1.5 * M, 78), (96 * M, 110)], 180, last=256 * M, steps=0.5, noise=0.15),
        "L1=65 L2?=110 VRAM?=180"),
    "a fast cache is no GPU's memory": (
        foreign([(32 * K, 6700), (M, 3300)], 100, "read", last=512 * K), "L1=6700 L2?=3300"),
    "reported caches are a CPU's": (
        foreign([(32 * K, 12), (M, 40)], 250, reported=[32 * K, M]), "L1=12 L2=40 RAM=250"),
    "reported caches are a CPU's after a late start": (
        foreign([(32 * K, 4), (M, 14)], 250, reported=[32 * K, M], first=64 * K), "L2=14 RAM=250"),
    "a late start at an L1's size may be a GPU's": (
        foreign([(16 * M, 30)], 110, first=128 * K), "Cache?=30 RAM?=110"),
    "a later start is a CPU's if memory is quick": (
        foreign([(16 * M, 30)], 110, first=2 * M), "Cache?=30 RAM=110"),
    "a rate is never ambiguous": (
        foreign([(3 * M, 4800)], 2400, "read", first=256 * K), "Cache?=4800 VRAM=2400"),
    "a quick plateau before another is a cache": (
        gpu([GPU_L1, (48 * M, 130)], 175), "L1=20 L2=130 VRAM=180"),
    "a fast rate is a GPU's only if it lasts": (
        foreign([(256 * K, 6700)], 3300, "read", last=10 * M), ""),

    # AMD's GPUs
    "an L1 behind the first cache tells RDNA": (
        gpu([(16 * K, 28), (128 * K, 48), (4 * M, 86)], 330, device=OLD_AMD),
        "L0=28 L1=48 L2=86 VRAM=330"),
    "the device's name tells RDNA": (
        gpu([(32 * K, 25), (8 * M, 75)], 330, device={**OLD_AMD, "name": "Radeon RX 9070"}),
        "L0=25 L2=75 VRAM=330"),
    "any other of AMD's is GCN": (
        gpu([(16 * K, 75), (4 * M, 150)], 360, device=OLD_AMD), "L1=75 L2=150 VRAM=360"),
    "an L1 needs two caches around it to tell RDNA": (
        gpu([(16 * K, 75), (256 * K, 150)], 360, device=OLD_AMD), "L1=75 L2=150 VRAM=360"),
    "a large second cache does not tell RDNA": (
        gpu([(32 * K, 57), (4 * M, 110), (256 * M, 190)], 420,
            device={**OLD_AMD, "compute_units": 304}),
        "L1=57 L2=110 Infinity Cache=190 VRAM=420"),
    "the architecture counts without the maker": (
        gpu([(16 * K, 28), (4 * M, 86)], 330, device={"architecture": "rdna"}),
        "L0=28 L2=86 VRAM=330"),
    "a low step does not vouch for the order": (
        gpu([(192 * K, 25), (3 * M, 35), (128 * M, 70)], 330, device=RDNA, first=64 * K),
        "L1?=25 L2=35 Infinity Cache=70 VRAM=330"),
    "a narrow plateau does not vouch for the order": (
        gpu([(64 * K, 25), (128 * K, 40), (M, 80), (2 * M, 110), (8 * M, 150)], 240, device=RDNA,
            last=64 * M),
        "L1?=25 L2=80 Infinity Cache?=150 VRAM?=240"),
    "an L2 wins a tie": (gpu([(256 * K, 60)], 330, device=RDNA, first=64 * K), "L2?=60 VRAM=330"),
    "the cache of the nearer size wins": (
        gpu([(64 * K, 4000), (128 * K, 2900)], 1400, "read", device=RDNA, page_walks=0.1),
        "L0?=4000 L1?=2900 VRAM=1400"),
    "a slow cache is in doubt on RDNA only": (
        gpu([(16 * K, 90), (4 * M, 230)], 480, device=GCN), "L1=90 L2=230 VRAM=480"),
    "a cache starts within its size": (
        gpu([(64 * K, 25), (2 * M, 75), (6 * M, 120), (96 * M, 190)], 380, device=RDNA, last=G,
            steps=0.5, edge=2),
        "L0=25 L2=75 Infinity Cache?=150 Cache?=270 VRAM?=370"),
    "only RDNA's APUs seldom have an Infinity Cache": (
        gpu([(32 * K, 57), (4 * M, 110), (256 * M, 190)], 420,
            device={**GCN, "compute_units": 228, "shares_ram": True}),
        "L1=57 L2=110 Infinity Cache=190 VRAM=420"),
    "a small second cache does not tell RDNA": (
        gpu([(16 * K, 40), (40 * K, 75), (4 * M, 150)], 360, device=OLD_AMD),
        "L1=40 L2=150 VRAM=360"),
    "a cache that runs on from the first's sizes is in doubt": (
        gpu([(128 * K, 60)], 180, device=GCN, edge=1), "L2?=60 VRAM=170"),
    "a slow neighbour does not vouch for the order": (
        gpu([(64 * K, 60), (256 * K, 120), (M, 240)], 310, device=RDNA, last=G),
        "L1?=60 L2=120 VRAM=310"),

    # Memory
    "a prefetched chase shows no memory": (told([L1, L2, L3], 30), "L1=1 L2=4 L3=12"),
    "memory needs room beyond the caches": (
        told([L1, L2, L3], 90, last=80 * M), "L1=1 L2=4 L3=12 RAM?=90"),
    "memory that still rises is in doubt": (
        told([L1, L2, L3], 90, page_walks=0.2, walks_from=64 * M), "L1=1 L2=4 L3=12 RAM?=100"),
    "a step of page walks is not memory": (
        told([L1, L2, L3, (G, 110)], 240), "L1=1 L2=4 L3=12 RAM=110"),
    "two slow plateaus are rivals": (
        foreign([L1, L2, (32 * M, 85)], 200), "L1=1 L2=4 L3?=85 RAM?=200"),
    "memory that drifts far is in doubt": (
        Curve([(M, 100), (64 * M, 33), (256 * M, 2.9), (G, 1.6)], 0.4, "read"),
        "Cache?=100 Cache?=33 Cache?=2.9 RAM?=0.4"),
    "memory that is scattered is in doubt": (
        Curve([(48 * K, 33), (3 * M, 25), (48 * M, 14)], 11, "read", first=64 * K, noise=0.3),
        "Cache?=27 RAM?=12"),
    "memory is read once it has settled": (
        told([(32 * K, 400), (M, 67)], 17, "read", reported=[32 * K, M], first=64 * K, edge=1),
        "L2=71 RAM=17"),
    "a rate that lasts is likely memory": (
        Curve([(16 * K, 400), (64 * K, 100)], 56, "read", last=64 * M, edge=2),
        "L1=400 L2?=110 RAM?=56"),
    "a fourth plateau is surely memory": (
        Curve([(32 * K, 400), (M, 150), (8 * M, 60)], 20, "read", last=256 * M),
        "L1=400 L2=150 L3=60 RAM=20"),
    "a quick fourth plateau is in doubt": (
        Curve([L1, L2, (6 * M, 12)], 48, last=128 * M), "L1=1 L2=4 L3=12 RAM?=48"),
    "a GPU's fourth plateau may be a cache": (
        gpu([(48 * K, 20), (192 * K, 50), (M, 120)], 250, last=16 * M),
        "L1=20 L2=50 L3=120 L4?=250"),
    "a slow last plateau is memory, however short": (
        told([L1, L2], 90, last=48 * M), "L1=1 L2=4 RAM?=90"),
    "a plateau that outlasts the reported caches is memory": (
        told([L1, L2, (8 * M, 12)], 50, reported=[32 * K, M, 8 * M], last=256 * M),
        "L1=1 L2=4 L3=12 RAM=50"),
    "a very short sweep is never sure of memory": (Curve([L1], 140, last=10 * M), "L1=1 RAM?=140"),
    "a short, slow plateau has a rival in the next": (
        Curve([L1, (256 * K, 4), (2 * M, 190)], 340), "L1=1 L2=4 RAM?=190"),
    "a long, slow plateau has no rival": (
        Curve([L1, (256 * K, 4), (96 * M, 190)], 340), "L1=1 L2=4 RAM=190"),
    "a plateau that ends in page walks has no rival": (
        Curve([L1, L2, L3, (G, 65)], 120), "L1=1 L2=4 L3=12 RAM=65"),
    "a long rate can have a rival": (
        told([(32 * K, 400), (512 * K, 67), (32 * M, 36)], 12, "read", reported=[32 * K, M]),
        "L1=400 L2=67 RAM?=12"),
    "too little room leaves memory its own plateau": (
        Curve([(M, 1.5), (3 * M, 9), (6 * M, 110)], 240, last=G), "Cache?=1.5 Cache?=9 RAM?=110"),
    "a climb far beyond the reported caches ends in memory": (
        told([L1, L2], 130, reported=[32 * K, M], last=5 * M, edge=0.5), "L1=1 L2=3.1 RAM?=69"),
    "a climb with no reported caches must go much further": (
        Curve([(64 * K, 4), (128 * K, 16)], 21, last=256 * M, page_walks=0.4, walks_from=256 * K),
        "L1=4 L2=21 L3?=54"),
    "a plateau that the curve climbs far above is in doubt": (
        Curve([(8 * K, 12), (32 * K, 72)], 94, page_walks=0.1, walks_from=256 * K),
        "L1=12 L2?=95 RAM?=220"),
    "a plateau that is slow for a cache is surely memory": (
        gpu([GPU_L1, (2 * M, 120)], 380, last=64 * M), "L1=20 L2=120 VRAM=380"),
    "a climb with no plateau shows no memory": (
        told([(2 * K, 1)], 90, reported=[K], page_walks=9, walks_from=2 * K, last=64 * K, edge=0.1),
        ""),
}


@pytest.mark.parametrize("curve,levels", RULES.values(), ids=RULES)
def test_a_rule(find_levels, curve, levels):
    assert describe(find_levels([curve.as_run()])[0]) == levels


REFERENCES, MEASURED = "data/references", "tests/fixtures/curves"
# The EPYC is a busy virtual machine, whose neighbours leave a chase almost nothing of the L3.
MEASUREMENTS = {
    f"{REFERENCES}/h100-latency": "L1=16 L2=140 L2 far?=260 VRAM=340",
    f"{REFERENCES}/h100-read": "L1=33000 L2=8100 VRAM=3200",
    f"{REFERENCES}/h200-latency": "L1=16 L2=140 L2 far?=260 VRAM=330",
    f"{REFERENCES}/h200-read": "L1=33000 L2=9500 VRAM=4600",
    f"{REFERENCES}/xeon-latency": "L1=2.3 L2=7.3 L3?=53 RAM=150",
    f"{REFERENCES}/xeon-read": "L1=270 L2=110 L3=21 RAM=14",
    f"{REFERENCES}/zen5-latency": "L1=1.1 L2=3.9 L3=14 RAM=170",
    f"{REFERENCES}/zen5-read": "L1=420 L2=170 L3=100 RAM=35",
    f"{MEASURED}/ice-lake-latency": "L1=1.7 L2=4.8 L3=33 RAM?=160",
    f"{MEASURED}/ice-lake-read": "L1=230 L2=160 L3=37 RAM=19",
    f"{MEASURED}/emerald-rapids-latency": "L1=2 L2=6.7 L3=38 RAM=190",
    f"{MEASURED}/emerald-rapids-read": "L1=200 L2=86 L3=20 RAM=12",
    f"{MEASURED}/epyc-latency": "L1=1 L2=3.5 RAM=160",
    f"{MEASURED}/epyc-latency-small-pages": "L1=0.99 L2=3.5 L3?=35 RAM=180",
    f"{MEASURED}/epyc-read": "L1=520 L2=200 L3=130 RAM=39",
    f"{MEASURED}/epyc-read-sse": "L1=130 L2=130 L3=120 RAM=39",
    f"{MEASURED}/epyc-write": "L1=260 L2=250 L3=120 RAM?=29",
    f"{MEASURED}/h100-write": "VRAM=3300",
    f"{MEASURED}/epyc-nt-write": "RAM?=32"}


def read_run(root, name):
    return json.loads((root / f"{name}.json").read_text())["runs"][0]


def with_series(run, **changes):
    return {**run, "series": [{**run["series"][0], "levels": [], **changes}]}


@pytest.mark.parametrize("name,levels", MEASUREMENTS.items(), ids=MEASUREMENTS)
def test_a_measured_curve(find_levels, root, name, levels):
    assert describe(find_levels([read_run(root, name)])[0]) == levels


@pytest.mark.parametrize("name", [name for name in MEASUREMENTS if "nt-write" not in name])
def test_a_measured_curve_that_is_cut_short_is_sure_of_nothing_new(find_levels, root, name):
    run = read_run(root, name)
    points = run["series"][0]["points"]
    whole, *parts = find_levels(with_series(run, points=points[:count])
                                for count in range(len(points), 0, -1))
    truth = {level["name"]: level["value"] for level in whole}
    assert [(level["name"], level["value"], level["to"]) for levels in parts for level in levels
            if not level["uncertain"]
            and level["value"] != pytest.approx(truth.get(level["name"], 0), rel=0.25)] == []


def test_a_rate_is_read_where_a_large_cache_has_stopped_helping(find_levels):
    def helped(last):
        run = told([(32 * K, 5000), (2 * M, 2000)], 340, "read", last=last,
                   reported=[32 * K, 2 * M, 1152 * M]).as_run()
        for point in run["series"][0]["points"]:
            if (hits := 1152 * M / point["x"]) < 1:
                rate = 1 / (hits / 340 + (1 - hits) / 135)
                point.update(value=rate, low=rate, high=rate)
        return run
    far, near = (levels[-1] for levels in find_levels([helped(32 * G), helped(5 * G)]))
    assert far["value"] == pytest.approx(135, rel=0.04) and not far["uncertain"]
    assert near["name"] == "RAM" and near["uncertain"]


def test_a_gpus_writes_are_held_against_its_peak_without_a_word_on_reading(cli, root):
    text = cli("show", root / MEASURED / "h100-write.json").stdout
    assert "98% of 3352 GB/s" in text and "reads" not in text


def test_only_a_time_or_a_rate_over_sizes_has_levels(find_levels):
    run = foreign([L1, L2, L3], 90).as_run()
    from_zero = [{"x": 0, "value": 1}, *run["series"][0]["points"]]
    assert [bool(levels) for levels in find_levels([
        run, with_series(run, x_unit="s"), with_series(run, unit="cycles"),
        with_series(run, y_unit="B"), with_series(run, points=from_zero),
        {**run, "test": "transfer"}, {**run, "test": "from-a-later-release"}])
    ] == [True] + [False] * 6


def test_local_memory_has_no_levels_even_on_a_cpu(find_levels):
    run = gpu([L1, L2, L3], 90, device={"type": "cpu"}).as_run()
    assert find_levels([{**run, "options": {"path": "local"}}]) == [[]]


def test_a_cache_whose_name_could_be_cut_within_a_character_gets_none(find_levels):
    run = with_series(told([L1], 130).as_run(), marks=[{"name": "é" * 40, "x": 32 * K}])
    assert describe(find_levels([run])[0]) == "Cache=1 RAM=130"
