"""The tests between cores. hwloc replays other machines, and its pinning then does nothing."""
import json
import os
import signal

import pytest

import made_up

CPUS = sorted(os.sched_getaffinity(0))
needs_two = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")
SMT = {"HWLOC_SYNTHETIC": "pack:1 l2:2(size=1048576) core:1 pu:2(indexes=0,2,1,3)"}


def points(run, series=0):
    return run["series"][series]["points"]


@needs_two
def test_scaling_marks_where_the_peak_is_reached(cli):
    run = cli.measure("cpu-scaling --size 64M --op copy --repeats 2")
    assert (points(run)[0]["x"], points(run)[-1]["x"]) == (1, len(CPUS))
    peak = max(point["value"] for point in points(run))
    first = next(point["x"] for point in points(run) if point["value"] >= 0.95 * peak)
    assert run["resolved"]["saturating_threads"] == run["series"][0]["marks"][0]["x"] == first


@needs_two
@pytest.mark.alone
def test_loaded_latency_is_plotted_against_delivered_bandwidth(cli):
    events = list(map(json.loads, cli("run cpu-loaded-latency --size 64M --repeats 3 "
                                      "--format jsonl").stdout.splitlines()))
    live = set()
    for event in events:
        if event["event"] in ("point", "withdraw"):
            (live.add if event["event"] == "point" else live.discard)(event["x"])
    final = points(events[-1]["run"])
    assert sorted(live) == [point["x"] for point in final] and len(final) >= 14
    assert final[0]["x"] < final[-1]["x"] < 200 * len(CPUS)


def test_the_load_keeps_off_the_chasing_core(cli):
    resolved = cli.measure("cpu-loaded-latency --size 1M --repeats 1", **SMT)["resolved"]
    assert (resolved["chasing_cpu"], resolved["cpus"]) == (0, [1, 3])
    assert "two cores" in cli("run cpu-loaded-latency --cpus 0,2", code=3, **SMT).stderr
    assert "leaves 2 CPUs" in cli("run cpu-loaded-latency --threads 3", code=3, **SMT).stderr


@needs_two
@pytest.mark.alone
def test_core_to_core_fills_both_halves(cli):
    first, second = CPUS[:2]
    there, back = points(cli.measure(f"core-to-core --cpus {first},{second} --repeats 1"))
    assert (there["x"], there["y"], back["x"], back["y"]) == (first, second, second, first)
    assert there["value"] == back["value"] > 1 and there["samples"] == 8


@needs_two
@pytest.mark.alone
def test_core_to_core_records_what_cpus_share(cli):
    run = cli.measure("core-to-core --repeats 1", **SMT)
    assert run["resolved"]["cpus"] == [0, 2, 1, 3]
    assert run["resolved"]["core_of_cpu"] == run["resolved"]["l2_of_cpu"] == [0, 0, 1, 1]
    assert run["resolved"]["socket_of_cpu"] == [0] * 4 and "l3_of_cpu" not in run["resolved"]
    assert len(points(run)) == 12 and run["summary"]["figures"]


def test_groups_in_an_imported_matrix(cli, tmp_path):
    def latency(a, b):
        return 7 if a % 8 == b % 8 else 18 if a % 8 // 4 == b % 8 // 4 else 80
    (tmp_path / "map.csv").write_text("".join(
        ",".join(str(latency(a, b)) if b < a else "" for b in range(16)) + "\n" for a in range(16)))
    run, = json.loads(cli(f"show {tmp_path}/map.csv --format json").stdout)["runs"]
    assert [(figure["title"], figure["value"]) for figure in run["summary"]["figures"]] == [
        ("Likely SMT siblings", 7), ("Same group", 18), ("Across groups", 80)]
    assert "0-3,8-11 | 4-7,12-15" in run["summary"]["remark"]


@pytest.mark.alone
def test_tlb_has_both_layouts(cli):
    run = cli.measure("cpu-tlb --sizes 32K,64M --repeats 5")
    spread, packed = points(run), points(run, 1)
    assert [point["x"] for point in spread] == [point["x"] for point in packed]
    assert spread[0]["x"] * run["resolved"]["page_size"] == 32 << 10
    assert spread[1]["low"] > packed[0]["low"]
    assert points(cli.measure("cpu-tlb --pages huge --sizes 8M --repeats 1"))[0]["x"] == 4


@pytest.mark.alone
def test_parallelism_reports_misses_in_flight(cli):
    run = cli.measure("cpu-parallelism --size 256M --repeats 3")
    assert [point["x"] for point in points(run)] == list(range(1, 65))
    withheld = "impossible-figure" in [note["code"] for note in run["notes"]]
    assert withheld != ("misses_in_flight" in run["resolved"])
    assert withheld or 1.5 < run["resolved"]["misses_in_flight"] <= 64


@pytest.mark.parametrize("test", ["numa", "cpu-parallelism"])
@pytest.mark.parametrize("size,noted", [("1M", True), ("8M", False)])
def test_a_size_that_fits_a_cache_is_noted(cli, test, size, noted):
    run = cli.measure(f"{test} --size {size} --repeats 1",
                      HWLOC_SYNTHETIC="pack:1 l2:1(size=2097152) core:1 pu:1")
    assert ("fits-cache" in [note["code"] for note in run["notes"]]) == noted


def test_a_run_without_a_point_has_failed(cli):
    result = cli("run numa --size 4M --repeats 1", code=3,
                 HWLOC_SYNTHETIC="pack:2 [numa(indexes=900,901)] core:1 pu:1")
    assert "No point could be measured. Only 0%" in result.stderr


def test_numa_with_cpus_and_memory_on_different_nodes(cli, tmp_path):
    def tag(kind, index, mask):
        sets = " ".join(f'{name}="{mask}" complete_{name}="{mask}"'
                        for name in ("cpuset", "nodeset"))
        return f'<object type="{kind}" os_index="{index}" {sets}'
    packages = "".join(f'{tag("Package", i, mask)}>{tag("NUMANode", i, mask)}/>'
                       f'{tag("PU", i, mask)}/></object>' for i, mask in enumerate(["0x1", "0x2"]))
    machine = tmp_path / "machine.xml"
    machine.write_text(f'<topology version="2.0">{tag("Machine", 0, "0x3")} allowed_cpuset="0x1" '
                       f'allowed_nodeset="0x2">{packages}</object></topology>')
    assert "allowed memory node" in cli("run numa --size 4M", code=3,
                                        HWLOC_XMLFILE=str(machine)).stderr


def test_numa_leaves_out_memory_that_did_not_land(cli):
    run = cli.measure("numa --size 4M --repeats 1",
                      HWLOC_SYNTHETIC="pack:2 [numa(indexes=0,900)] core:1 pu:1")
    assert [series["unit"] for series in run["series"]] == ["ns", "GB/s"]
    assert [(point["x"], point["y"]) for point in points(run, 1)] == [(0, 0), (0, 900)]
    assert "node 900" in next(n["text"] for n in run["notes"] if n["code"] == "not-placed")


@pytest.mark.parametrize("test", ["cpu-scaling", "cpu-loaded-latency", "core-to-core"])
def test_one_cpu_is_too_few(cli, test):
    result = cli(f"run {test}", code=3, prefix=["taskset", "-c", str(CPUS[0])])
    assert "needs two CPUs" in result.stderr


@needs_two
@pytest.mark.parametrize("test", ["cpu-scaling", "cpu-loaded-latency", "core-to-core", "cpu-tlb",
                                  "cpu-parallelism", "numa"])
def test_stopping_while_it_sets_up(cli, test):
    process = cli.start(f"run {test} --repeats 1000 --format jsonl")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    end = json.loads(process.stdout.readlines()[-1])
    assert (process.wait(), end["status"]) == (130, "cancelled")


def test_a_size_that_does_not_fit(cli):
    assert "choose at most" in cli("run cpu-parallelism --size 900T", code=3).stderr


def two_nodes(latencies=(90, 90), reads=(200, 200), cpus_nodes=(0, 0, 1, 1), remote=False):
    def matrix(key, unit, values, factor):
        cells = {(x, y): value * (1 if x == y else factor)
                 for x, value in enumerate(values) for y in range(2) if remote or x == y}
        return {"key": key, "label": key, "x_unit": "memory node", "y_unit": "CPU node",
                "unit": unit, "points": [
                    {"x": x, "y": y, "value": value, "low": value * 0.99, "high": value * 1.01,
                     "samples": 21} for (x, y), value in cells.items()]}
    run = made_up.run("numa", matrix("latency", "ns", latencies, 1.6),
                      matrix("read", "GB/s", reads, 0.4))
    return made_up.as_suite("check", made_up.grid_runs(0), [
        {**run, "resolved": {"cpus_nodes": cpus_nodes}}, made_up.error_test()])


@pytest.mark.parametrize("machine,words", [
    ({}, None), ({"remote": True}, None), ({"reads": (200, 185)}, None),
    ({"reads": (200, 100)}, "NUMA node 1 read bandwidth: 100"),
    ({"reads": (200, 100), "cpus_nodes": (0, 0, 1)}, None),
    ({"latencies": (150, 90), "cpus_nodes": (0, 0, 1), "remote": True}, "NUMA node 0 latency")])
def test_a_numa_node_is_held_against_its_like(cli, machine, words):
    result, = cli.json("show", made_up.save(cli.folder / "a.json", two_nodes(**machine)))[
        "assessments"]
    odd = [(each["part"], words in each["text"])
           for each in result["remarks"] if each["code"] == "odd-sibling"]
    assert (odd, result["state"]) == (([("ram", True)], "attention") if words else ([], "fine"))
    keys = {figure["key"] for figure in result["figures"]}
    assert {"ram.latency.node-0", "ram.read.node-1"} <= keys
    assert ("numa.latency" in keys) == ("remote" in machine)


@pytest.mark.slow
@pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="it needs CPUs 0 and 1")
def test_the_checkup_of_two_sockets_measures_each_nodes_own_memory(cli):
    process = cli.start("check --duration 1s --effort brief --format json",
                        HWLOC_SYNTHETIC="pack:2 [numa(indexes=0,900)] core:1 pu:1")
    run, = (run for run in json.loads(process.communicate()[0])["runs"] if run["test"] == "numa")
    assert run["resolved"]["cpus_nodes"] == [0, 900]
    assert [(point["x"], point["y"]) for point in run["series"][0]["points"]] == [(0, 0)]


@pytest.mark.parametrize("latency,code", [(90, 0), (150, 0), (300, 1)])
def test_a_slow_second_socket_breaks_the_limit_on_latency(cli, latency, code):
    made_up.save(cli.folder / "a.json", two_nodes(latencies=(90, latency)))
    (cli.folder / "a.ini").write_text("[at-most]\nram.latency = 150\n")
    text = cli("fleet a.json --limits a.ini", code=code).stdout
    assert ("NUMA node 1 latency is 300" in text) == (code == 1)
