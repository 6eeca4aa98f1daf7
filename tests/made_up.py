"""Results of a made-up machine, for tests that need more hardware or worse luck than there is."""
import copy
import json
import uuid

GIB = 1 << 30
CACHES = [{"name": name, "size": size, "line": 64, "count": count} for name, size, count in (
    ("L1", 32 << 10, 16), ("L2", 1 << 20, 16), ("L3", 16 << 20, 2))]
MACHINE = {"cpu": "Example 16", "architecture": "x86_64", "packages": 2, "cores": 16,
           "ram": 64 * GIB, "caches": CACHES}


def card(index):
    return {"index": index, "name": "Card", "type": "gpu", "pci": f"0000:{index + 16:02x}:00.0",
            "memory": 16 * GIB, "link_generation": 4, "link_width": 16, "link_peak": 31.5,
            "link_under_load": True}


def curve(unit, plateaus, key="main"):
    """`plateaus` gives a figure for each size at which one ends."""
    points = []
    for step in range(24, 61):
        size = int(2 ** (step / 2))
        value = next(figure for end, figure in plateaus.items() if size <= end)
        points.append({"x": size, "value": value, "low": value * 0.99, "high": value * 1.01})
    return {"key": key, "label": key, "x_unit": "B", "unit": unit, "points": points}


def host_curve(unit, *figures):
    ends = [cache["size"] for cache in CACHES]
    return {**curve(unit, dict(zip([*ends, GIB], figures))),
            "marks": [{"name": cache["name"], "x": cache["size"]} for cache in CACHES]}


def gpu_curve(unit, *figures):
    return curve(unit, dict(zip([64 << 10, 8 << 20, GIB], figures)))


def run(test, *series, gpu=None, **options):
    device = {} if gpu is None else {"device": card(gpu)}
    return {"id": str(uuid.uuid4()), "test": test, "method": 1, "label": test, "status": "complete",
            "app_version": "0.3.0", "started": "2026-01-02T10:00:00Z", "seconds": 20,
            "options": {"seed": 1, **options, **{key: str(gpu) for key in device}},
            "machine": copy.deepcopy({**MACHINE, **device}), "series": list(series)}


def error_test(gpu=None, share=0.9):
    memory = (MACHINE["ram"], "ram") if gpu is None else (16 * GIB, "device")
    rate = {"key": "plain", "label": "Check", "x_unit": "s", "unit": "GB/s",
            "points": [{"x": second, "value": 40} for second in range(1, 20)]}
    return {**run("ram-errors" if gpu is None else "gpu-errors", rate, gpu=gpu),
            "errors": {"verdict": "pass", "bad_bits": 0, "bytes_tested": int(memory[0] * share),
                       "share": share, "iterations": 1, "seconds": 20, "memory": memory[1]}}


def grid_runs(gpus):
    runs = [run("cpu-latency", host_curve("ns", 1, 4, 12, 90))]
    for threads, scale in ((1, 1), ("all", 6)):
        for op, rate in (("read", 20), ("write", 15), ("copy", 17)):
            runs.append(run("cpu-bandwidth", host_curve(
                "GB/s", *(scale * rate * factor for factor in (16, 8, 3, 1))), op=op,
                threads=threads))
    for gpu in range(gpus):
        runs += [run("gpu-latency", gpu_curve("ns", 20, 140, 350), gpu=gpu),
                 run("gpu-bandwidth", gpu_curve("GB/s", 9000, 3000, 900), gpu=gpu),
                 run("transfer", *(curve("GB/s", {GIB: 25}, key)
                                   for key in ("to-device", "to-host")), gpu=gpu)]
    return runs


def as_suite(name, grid, others=()):
    runs, identity = [*grid, *others], str(uuid.uuid4())
    for each in runs:
        each["suite"] = {"id": identity, "name": name, "planned": len(runs),
                         **({"part": "overview"} if each in grid else {})}
    return runs


def overview(gpus=0):
    return as_suite("overview", grid_runs(gpus))


def checkup(gpus=0, share=0.9):
    return as_suite("check", grid_runs(gpus),
                    [error_test(share=share), *map(error_test, range(gpus))])


def pick(runs, test, gpu=None):
    return next(each for each in runs if each["test"] == test
                and gpu in (None, each["machine"].get("device", {}).get("index")))


def scale(series, factor, below=2 * GIB, above=0):
    for point in series["points"]:
        if above < point["x"] <= below:
            point.update({key: point[key] * factor for key in ("value", "low", "high")})


def save(path, runs):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"format": "memscope", "version": 1, "runs": runs}))
    return path
