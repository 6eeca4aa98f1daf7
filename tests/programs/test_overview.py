"""Levels, the overview and the notes on trust."""
import json
import subprocess
import sys

import pytest

from processes import wait_for_point

KIB, MIB = 1 << 10, 1 << 20


@pytest.mark.parametrize("name,expected", [
    ("zen3-latency.csv", {"L1": (1.3, 1.5, 24 * KIB, 32 * KIB), "L2": (4, 6, 192 * KIB, 512 * KIB),
                          "L3": (18, 20, 8 * MIB, 10 * MIB), "RAM": (140, 165)}),
    ("zen3-noisy-latency.csv", {"L1": (1.4, 1.6), "L2": (4, 6), "L3": (18, 21, 2 * MIB, 4 * MIB),
                                "RAM": (160, 200)}),
    ("zen3-bandwidth.csv", {"L1": (160, 180), "L2": (70, 95), "L3": (55, 70), "RAM": (14, 16)}),
    ("h200-latency.txt", {"L1": (19, 20, 192 * KIB, 192 * KIB),
                          "L2": (140, 148, 24 * MIB, 30 * MIB), "Device memory": (340, 355)}),
    ("v100-latency.csv", {"L1": (20, 21, 100 * KIB, 120 * KIB), "L2": (153, 155, 5 * MIB, 7 * MIB),
                          "Device memory": (305, 315)}),
    ("mi210-latency.csv", {"L1": (75, 77, 16 * KIB, 16 * KIB), "L2": (146, 149, 4 * MIB, 6 * MIB),
                           "Device memory": (345, 410)}),
    ("h200-link.txt", {})])
def test_levels_of_real_curves(cli, samples, name, expected):
    levels = cli.json("show", samples / name)["runs"][0]["series"][0]["levels"]
    assert [level["name"] for level in levels] == list(expected)
    for level in levels:
        low, high, *end = expected[level["name"]]
        assert low <= level["value"] <= high
        assert not end or end[0] <= level["to"] <= end[1]


def test_a_curve_that_prefetching_has_flattened_has_no_sure_l2(cli, samples):
    levels = cli.json("show", samples / "tables/prefetched.csv")["runs"][0]["series"][0]["levels"]
    assert [level["name"] for level in levels if not level["uncertain"]] == ["L1"]


def test_references_name_their_levels_and_compare_by_them(cli, root):
    paths = sorted((root / "data/references").glob("*.json"))
    assert len(paths) >= 4
    for path in paths:
        levels = cli.json("show", path)["runs"][0]["series"][0]["levels"]
        names = [level["name"] for level in levels]
        assert names[:2] == ["L1", "L2"] and names[-1] in ("RAM", "Device memory")
    pair, = cli.json("compare", paths[0], paths[0])["pairs"]
    assert pair["levels"][0]["name"] == "L1" and pair["levels"][0]["percent"] == 0
    assert "up to" in cli("show", paths[0]).stdout


def test_overview_prints_a_grid_and_draws_a_picture(cli, tmp_path):
    text = cli("overview -o all.pdf").stdout
    row = next(line for line in text.splitlines() if line.startswith("RAM"))
    assert float(row.split()[1].rstrip("?")) > 20
    picture = subprocess.check_output(["pdftotext", tmp_path / "all.pdf", "-"], text=True)
    assert " ".join(row.split()[1:3]) in picture and "Latency (ns)" in picture


def test_a_stopped_overview_keeps_its_runs(cli):
    process = cli.start("overview --format jsonl")
    wait_for_point(process)
    process.terminate()
    end = json.loads(process.stdout.readlines()[-1])
    assert (process.wait(), end["run"]["test"], end["status"]) == (130, "cpu-latency", "cancelled")


@pytest.mark.alone
def test_a_run_beside_a_memory_hog_says_so(cli):
    hog = subprocess.Popen([sys.executable, "-c",
                            "block = bytearray(1 << 28)\nwhile True: block.reverse()"])
    try:
        run = cli.measure("cpu-bandwidth --sizes 64M")
    finally:
        hog.kill()
        hog.wait()
    assert "other-load" in [note["code"] for note in run["notes"]]


@pytest.mark.slow
def test_each_key_figure_is_measured_in_rounds_that_a_script_can_follow(cli, tmp_path):
    events = [json.loads(line)
              for line in cli("overview -o all.json --format jsonl").stdout.splitlines()]
    latest = {event["run"]["id"]: event["run"] for event in events
              if event["event"] in ("end", "round")}
    saved = json.loads((tmp_path / "all.json").read_text())
    assert [run["series"] for run in latest.values()] == [run["series"] for run in saved["runs"]]
    for run in saved["runs"]:
        assert max(point.get("rounds", 0) for point in run["series"][0]["points"]) >= 3
    assert all(figure["low"] < figure["value"] < figure["high"]
               for figure in saved["assessments"][0]["figures"])


def first_run(cli, words):
    process = cli.start(f"{words} --format jsonl")
    run = json.loads(process.stdout.readline())["run"]
    process.terminate()
    process.communicate()
    return run


def test_effort_reaches_a_suite_and_its_repeat(cli, tmp_path):
    (tmp_path / "mine.txt").write_text(
        "cpu-latency --sizes 4K\ncpu-latency --sizes 4K --effort quick")
    for words in "suite mine.txt --effort brief -o mine.json", "suite mine.json":
        assert [(run["options"]["effort"], run["suite"]["effort"])
                for run in cli.json(words)["runs"]] == [("brief", "brief"), ("quick", "brief")]
    for command in "overview", "check":
        assert first_run(cli, f"{command} --effort thorough")["suite"]["effort"] == "thorough"


def test_a_check_up_refuses_more_effort_than_its_time_has_room_for(cli):
    assert "at least 90s" in cli("check --effort thorough --duration 20s", code=2).stderr


def test_the_reviews_curves_are_not_brief(cli):
    assert first_run(cli, "suite review")["options"]["effort"] == "normal"


@pytest.mark.parametrize("threads,times", [(1, 6), (2, 24)])
def test_a_bandwidth_sweep_outruns_a_large_cache(cli, threads, times):
    size = 1200 * MIB // times
    run = cli.measure(f"cpu-bandwidth --threads {threads} --min-size 1G --effort brief",
                      HWLOC_SYNTHETIC=f"pack:1 l3:1(size={size}) core:2 pu:1")
    assert run["series"][0]["points"][-1]["x"] >= 1200 * MIB
