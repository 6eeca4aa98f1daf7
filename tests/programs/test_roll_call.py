"""Which nodes of a fleet are missing or stale, and how its report is laid out."""
import re
from datetime import datetime, timedelta, timezone

import pytest

from made_up import checkup, pick, save, scale


def states(cli, flags, code):
    return {node["name"]: node["state"]
            for node in cli.json(f"fleet results {flags}", code=code)["nodes"]}


@pytest.fixture
def three(cli):
    for name in ("n01", "n02", "n04"):
        save(cli.folder / f"results/{name}.json", checkup())


@pytest.mark.parametrize("text", [
    "n01\nn02\nn03\nn04\n", "n[01-04]", "n0[1-2,4],n03", "n01 n02 n03 n04", "n01;n02;n03;n04",
    "\ufeffn01\r\n\r\nn02 # spare\r\nn03\r\nn04\r\nN04", "NODELIST\nn[01-04]\n",
    "NODELIST\nn01,n02,n[03-04]", "Nodes: n03 n04\nn01\nn02", "n01\nn02\nNodeName=n[03-04] CPUs=8",
    "Rack 3 as delivered\n\nRack;Host name\nA 1;n01\nA 1;n02\n;n03\nB;n04",
    "PARTITION NODES STATE NODELIST\ncpu* 2 idle n01,n02\ngpu  2 idle n[03-04]",
    'Hostname,Rack\n"n01",a\nn02,a\nn03,b\nn04,b',
    "n01 slots=8\nn02:8\nn03\nn04"])
def test_a_node_without_a_file_does_not_pass(cli, three, text):
    (cli.folder / "nodes.txt").write_bytes(text.encode())
    assert states(cli, "--nodes nodes.txt", 3) == {
        "n03": "missing", "n01": "fine", "n02": "fine", "n04": "fine"}


def test_a_result_answers_to_its_label_its_file_or_its_host(cli, three):
    labelled = checkup()
    for run in labelled:
        run["suite"]["label"] = "N03.example.org"
    save(cli.folder / "results/check.json", labelled)
    save(cli.folder / "results/check.json.n05", checkup())
    (cli.folder / "results/n06.log").write_text("no result\n")
    (cli.folder / "nodes.txt").write_text("n01.example.org\nn[03-06]\n")
    found = states(cli, "--nodes nodes.txt", 3)
    assert [found[name] for name in ("n01.example.org", "n03", "n05")] == ["fine"] * 3
    text = cli("fleet results --nodes nodes.txt", code=3).stdout
    assert re.search(r"^n06 +missing", text, re.M)
    assert "n02.json: The list of nodes does not have it." in text


@pytest.mark.parametrize("text,words", [
    ("", "no node is named"), ("a\nn[1-", "line 2: “[1-” is no range"),
    ("\nRack 3 as delivered\nn01\nn02", "line 2: this may be a title or names"),
    ("login gpu01\nn01\nn02", "line 1: this may be a title or names"),
    ("n[9-1]", "line 1: “9-1” is no range"), ("n[1-99999][1-99999]", "at most 100000 names")])
def test_a_bad_list_is_refused(cli, three, text, words):
    (cli.folder / "nodes.txt").write_text(text)
    assert words in cli("fleet results --nodes nodes.txt", code=2).stderr


@pytest.mark.parametrize("hours_ago,state", [
    (1, "fine"), (47, "fine"), (49, "stale"), (-2, "fine"), (-72, "stale"), (None, "stale")])
def test_an_old_result_does_not_pass(cli, hours_ago, state):
    for name, hours in (("a", 1), ("b", 1), ("c", hours_ago)):
        runs = checkup()
        for run in runs:
            run["started"] = "" if hours is None else (
                datetime.now(timezone.utc) - timedelta(hours=hours)).isoformat()
        save(cli.folder / f"results/{name}.json", runs)
    assert states(cli, "--max-age 2d", 3 * (state == "stale")) == {
        "a": "fine", "b": "fine", "c": state}


@pytest.fixture
def mixed(cli, three):
    slow = checkup()
    scale(pick(slow, "cpu-latency")["series"][0], 2, above=16 << 20)
    save(cli.folder / "results/slow.json", slow)
    for number in range(3):
        other = checkup()
        for run in other:
            run["machine"]["cpu"] = "Other <8>"
        save(cli.folder / f"results/other{number}.json", other)


def test_reasons_follow_their_row_and_the_healthy_are_counted(cli, mixed):
    text = cli("fleet results -o a.md", code=1).stdout
    assert re.search(r"^slow.json +odd .*\n  Slower than like machines. RAM latency", text, re.M)
    assert text.count("Slower than") == 1 and "n01" not in text and "6 nodes show no fault" in text
    assert re.search(r"^\| slow.json .*Slower than", (cli.folder / "a.md").read_text(), re.M)
    assert re.search(r"^n01.json +fine", cli("fleet results --all", code=1).stdout, re.M)


def test_html_plots_each_figure_for_each_kind(cli, mixed):
    cli("fleet results -o a.html", code=1)
    _, first, second = (cli.folder / "a.html").read_text().split("<h3>")
    assert first.startswith("Example 16, 16 cores (4 nodes)")
    assert second.startswith("Other &lt;8&gt;, 16 cores (3 nodes)")
    assert first.count("<figure>") == second.count("<figure>") == 28
    assert "RAM latency, ns. Median: 90.00. Odd or beyond a limit: 1 of 4." in first
    assert "var(--bad)" in first and "var(--bad)" not in second
