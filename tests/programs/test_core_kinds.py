"""Kinds of core, on replayed processors."""
import subprocess

import pytest

from topologies import KIB, MIB, cores, replay, replay_hybrid

QUICK = "--sizes 4K --repeats 1"
ATOM = {"l2": 2 * MIB, "type": "IntelAtom"}
FAVOURED = [cores(2, 48 * KIB, mhz=mhz, type="IntelCore") for mhz in (5400, 5800)]
STACKED = [(96 * MIB, cores(2, mhz=5250)), (32 * MIB, cores(2, mhz=5750))]

UNLIKE = {
    "intel-hybrid": ([(36 * MIB, *FAVOURED, cores(4, mhz=4300, **ATOM))],
                     {"performance": "0-3", "efficiency": "4-7"}),
    "intel-low-power": (
        [(24 * MIB, *FAVOURED, cores(2, mhz=3800, **ATOM)), (0, cores(2, mhz=2500, **ATOM))],
        {"performance": "0-3", "efficiency": "4-5", "low-power": "6-7"}),
    "intel-types-unstated": (
        [(24 * MIB, cores(2, mhz=4800), cores(2, mhz=3800)), (0, cores(2, mhz=2500))],
        {"performance": "0-1", "efficiency": "2-3", "low-power": "4-5"}),
    "intel-small-cores-outside-l3": ([(12 * MIB, *FAVOURED), (0, cores(4, mhz=3700, **ATOM))],
                                     {"performance": "0-3", "efficiency": "4-7"}),
    "stacked-cache": (STACKED, {"large-cache": "0-1", "small-cache": "2-3"}),
    "compact-cores": ([(16 * MIB, cores(2, mhz=5100, capacity=1024)),
                       (8 * MIB, cores(4, mhz=3300, capacity=1024))],
                      {"performance": "0-1", "efficiency": "2-5"}),
    "compact-cores-on-one-die": ([(16 * MIB, cores(2, mhz=4900), cores(4, mhz=3500))],
                                 {"performance": "0-1", "efficiency": "2-5"}),
    "arm-three-sizes": (
        [(0, cores(4, 0, 0, 2000, 300), cores(3, 0, 0, 2800, 820), cores(1, 0, 0, 3000, 1024))],
        {"performance": "7", "balanced": "4-6", "efficiency": "0-3"}),
    "arm-four-sizes": ([(0, *(cores(capacity=each) for each in (1024, 800, 600, 300)))],
                       {"performance": "0", "balanced": "1", "balanced-2": "2", "efficiency": "3"}),
    "arm-uneven-big-clusters": (
        [(3 * MIB, cores(4, mhz=1800, capacity=414), cores(2, mhz=2256, capacity=982),
          cores(2, mhz=2352, capacity=1024))], {"performance": "4-7", "efficiency": "0-3"}),
    "speeds-unknown": ([(8 * MIB, cores(2, 64 * KIB), cores(2))],
                       {"type-1": "0-1", "type-2": "2-3"}),
}

ALIKE = {
    "plain": [(32 * MIB, cores(4))],
    "favoured-cores": [(24 * MIB, cores(6, mhz=4800), cores(2, mhz=5300))],
    "favoured-without-small-cores": [(18 * MIB, *FAVOURED)],
    "preferred-cores-in-small-steps": [
        (32 * MIB, *(cores(mhz=mhz) for mhz in range(4500, 6000, 150)))],
    "one-die-binned-higher": [(32 * MIB, cores(4, mhz=5750)), (32 * MIB, cores(2, mhz=5450))],
    "raised-base-clocks": [
        (48 * MIB, cores(2, mhz=3900, base_mhz=2800), cores(4, mhz=3900, base_mhz=2100))],
    "uneven-capacities": [(64 * MIB, cores(2, capacity=1024), cores(2, capacity=990))],
    "clock-stated-for-some": [(32 * MIB, cores(2, mhz=4000), cores(2))],
    "caches-stated-for-some": [(32 * MIB, cores(2)), (0, cores(2, 0, 0))],
}


@pytest.mark.parametrize("processor", UNLIKE)
def test_unlike_cores_are_named(cli, tmp_path, processor):
    dies, expected = UNLIKE[processor]
    kinds = cli.json("devices", **replay(tmp_path, *dies))["machine"]["core_kinds"]
    assert [(kind["name"], kind["cpus"]) for kind in kinds] == list(expected.items())


@pytest.mark.parametrize("processor", ALIKE)
def test_like_cores_are_not_split(cli, tmp_path, processor):
    run = cli.measure(f"cpu-latency {QUICK}", **replay(tmp_path, *ALIKE[processor]))
    assert run["machine"]["cpu"] == "Made-up CPU" and run["label"] == "CPU latency"
    assert "core_kinds" not in run["machine"] and "core_kind" not in run["resolved"]


def test_only_allowed_cpus_count(cli, tmp_path):
    environment = replay(tmp_path, *UNLIKE["intel-low-power"][0], allowed=[5, 6, 7])
    assert cli.json("devices", **environment)["machine"]["core_kinds"] == [
        {"name": "efficiency", "cpus": "5"}, {"name": "low-power", "cpus": "6-7"}]
    environment = replay(tmp_path, *STACKED, allowed=[2, 3])
    assert "core_kinds" not in cli.json("devices", **environment)["machine"]


@pytest.mark.parametrize("name,cpu,l3", [("Large-Cache", 0, 96), ("small-cache", 2, 32)])
def test_a_kind_runs_with_its_own_caches(cli, tmp_path, name, cpu, l3):
    run = cli.measure(f"cpu-latency {QUICK} --cpus {name}", **replay(tmp_path, *STACKED))
    assert (run["resolved"]["cpus"], run["resolved"]["core_kind"]) == ([cpu], name.lower())
    assert run["label"] == f"CPU latency, CPU {cpu} ({name.lower()})"
    assert run["series"][0]["marks"][-1] == {"name": "L3", "x": l3 * MIB}


def test_several_threads_take_the_cpus_of_a_kind(cli, tmp_path):
    words, environment = "cpu-bandwidth --sizes 64K --threads all", replay(tmp_path, *STACKED)
    assert cli.measure(words, "--cpus", "small-cache", **environment)["resolved"]["cpus"] == [2, 3]
    mixed = cli.measure(words, "--cpus", "1-2", **environment)["resolved"]
    assert mixed["cpus"] in ([1, 2], [2, 1]) and "core_kind" not in mixed
    assert cli.measure(words, **environment)["label"].endswith(", large-cache + small-cache")


@pytest.mark.parametrize("processor,expected", [
    ([(32 * MIB, cores(mhz=5000, type="IntelCore"), cores(mhz=3800, **ATOM))],
     "P-core 0, E-core 1"),
    ([(0, cores(mhz=2000), cores(mhz=3000))], "fast core 1, slower core 0"),
    ([(32 * MIB, cores(2))], None)], ids=["typed", "untyped", "plain"])
def test_resolved_kinds_keep_the_spelling_that_scripts_know(cli, tmp_path, processor, expected):
    run = cli.measure("cpu-bandwidth --sizes 64K --threads all", **replay(tmp_path, *processor))
    assert run["resolved"].get("core_kinds") == expected


@pytest.mark.parametrize("test", ["cpu-latency", "cpu-bandwidth", "cpu-fetch", "cpu-tlb",
                                  "cpu-parallelism", "cpu-scaling", "ram-errors"])
def test_an_unknown_name_gets_the_known_ones(cli, tmp_path, test):
    refusal = cli(f"run {test} --cpus turbo", code=2, **replay_hybrid(tmp_path)).stderr
    assert "“turbo”" in refusal and "performance, efficiency" in refusal


def test_like_cores_have_no_names(cli, tmp_path):
    environment = replay(tmp_path, *ALIKE["plain"])
    assert "all cores are alike" in cli("run cpu-tlb --cpus big", code=2, **environment).stderr


@pytest.mark.slow
def test_the_overview_measures_each_kind(cli, tmp_path):
    # PoCL reads the replayed topology too, and crashes on it.
    runs = cli.json("overview -o all.pdf", **replay_hybrid(tmp_path),
                    OCL_ICD_VENDORS=str(tmp_path))["runs"]
    assert [run["resolved"].get("core_kind") for run in runs] == (
        4 * ["performance"] + 4 * ["efficiency"] + 3 * [None])
    picture = subprocess.check_output(["pdftotext", tmp_path / "all.pdf", "-"], text=True)
    assert all(name in picture for name in ("Performance cores", "Efficiency cores", "All cores"))
