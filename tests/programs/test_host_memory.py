"""Kernels on the host's memory, and where on the host the tests of the link work."""
import os

import pytest

from firmware import replay

CPUS = sorted(os.sched_getaffinity(0))
TWO_NODES = {"HWLOC_SYNTHETIC": "pack:2 [numa(memory=8GB)] core:2 pu:1"}
CARD = """P: /devices/pci0000:00/0000:04:00.0
E: SUBSYSTEM=pci
A: numa_node={node}
"""
UPLOAD = "transfer --direction to-device --sizes 64K --repeats 1"


@pytest.mark.parametrize("api", ["opencl", "vulkan"])
@pytest.mark.parametrize("words, key", [("gpu-latency", "link.latency"),
                                        ("gpu-bandwidth", "link.read"),
                                        ("gpu-bandwidth --op write", "link.write")])
def test_its_figure_is_the_links(cli, faulty, faulty_vulkan, api, words, key):
    result = cli.json(f"run {words} --memory host --sizes 16M --repeats 2 --api {api}",
                      **{**faulty(""), **faulty_vulkan("", POSE_AS_DISCRETE="1")})
    (run,), (assessment,) = result["runs"], result["assessments"]
    assert "host memory" in run["label"] and not run["series"][0].get("levels")
    assert [part["part"] for part in assessment["parts"]] == ["link"]
    assert [figure["key"] for figure in assessment["figures"]] == [f"{key}.api-{api}"]


def test_no_launch_meets_a_node_twice(cli, faulty):
    """That driver aborts if one does."""
    card = {**faulty("caches-host"), "POSE_AS_DISCRETE": "1"}
    run = cli.measure("gpu-latency --memory host --max-size 1M --repeats 1", **card)
    assert run["series"][0]["points"][-1]["x"] == 1 << 20
    cli("run gpu-latency --sizes 1M --repeats 1", code=3, **card)


@pytest.mark.parametrize("test", ["gpu-latency", "gpu-bandwidth"])
def test_memory_that_the_driver_moves_gives_no_figure(cli, faulty, test):
    assert "a copy of the host’s memory" in cli(
        f"run {test} --memory host --sizes 1M", code=3, POSE_AS_DISCRETE="1",
        **faulty("moves-host-memory")).stderr


@pytest.mark.parametrize("test", ["gpu-latency", "gpu-bandwidth"])
def test_other_paths_are_refused(cli, test):
    assert "default path" in cli(f"run {test} --memory host --path local", code=2).stderr


def place(run):
    return run["resolved"].get("host_cpus"), run["resolved"].get("host_nodes")


@pytest.mark.parametrize("words, node, expected", [
    (UPLOAD, 1, ("2-3", "1")), (UPLOAD, 0, ("0-1", "0")), (UPLOAD, -1, (None, None)),
    (f"{UPLOAD} --cpus 0", 1, ("0", "0")),
    ("gpu-bandwidth --memory host --sizes 1M --repeats 1", 1, ("2-3", "1")),
    ("gpu-bandwidth --sizes 1M --repeats 1", 1, (None, None))])
def test_the_host_side_is_the_cards_node_unless_cpus_are_named(cli, faulty, tmp_path, words, node,
                                                               expected):
    machine = {**replay(CARD.format(node=node), tmp_path), **TWO_NODES}
    assert place(cli.measure(words, POSE_ON_BUS="4", **{**faulty(""), **machine})) == expected


def test_copies_are_made_from_the_named_cpu(cli, faulty):
    """That driver aborts in a thread that may run on any other."""
    run = cli.measure(f"transfer --direction both-ways --sizes 64K --repeats 1 --cpus {CPUS[-1]}",
                      FAULT_CPU=str(CPUS[-1]), **faulty("wants-one-cpu"))
    assert place(run)[0] == str(CPUS[-1]) and f"CPU {CPUS[-1]}" in run["label"]


def test_a_cpu_that_is_not_there_is_refused(cli):
    assert "9999" in cli(f"run {UPLOAD} --cpus 9999", code=3).stderr


@pytest.mark.parametrize("test, title", [("gpu-latency", "Link latency"),
                                         ("gpu-bandwidth", "Link read bandwidth")])
def test_the_answer_is_given_unless_the_caches_may_have_given_it(cli, faulty, test, title):
    large, small = (cli(f"run {test} --memory host --sizes {size} --repeats 2", **faulty(""),
                        POSE_AS_DISCRETE="1").stdout for size in ("16M", "64K"))
    assert f"{title}: " in large and "not those of the link" not in large
    assert f"{title}: " not in small and "not those of the link" in small
