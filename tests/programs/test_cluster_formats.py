"""JUnit, Prometheus, tidy rows, and the manual's health check for Slurm."""
import csv
import io
import re
import socket
import subprocess
import urllib.request
import xml.etree.ElementTree as ElementTree

import pytest

from made_up import checkup, pick, save, scale
from manual import DOCS, blocks_of

LABEL = '=a "b" \\n <c> & {d="e"} é\n# HELP\x01'
AS_ONE_LINE = '=a "b" \\n <c> & {d="e"} é # HELP '


@pytest.fixture
def results(cli):
    for name in ("a", "b", "c", "slow"):
        runs = checkup(gpus=2)
        scale(pick(runs, "gpu-bandwidth", 1)["series"][0], 0.5 if name == "slow" else 1)
        for run in runs:
            run["suite"]["label"] = LABEL if name == "a" else ""
        save(cli.folder / f"results/{name}.json", runs)
    (cli.folder / "limits.ini").write_text("[at-least]\ngpu.memory.read = 700\n")
    (cli.folder / "nodes.txt").write_text("b c gone slow")
    cli("fleet results --limits limits.ini --nodes nodes.txt -o fleet.xml -o fleet.prom", code=1)
    cli("show results/a.json -o a.xml -o a.prom")
    return cli.folder


def outcomes(suite):
    return {case.get("name"): [child.tag for child in case if child.tag != "system-out"]
            for case in suite}


def test_junit_has_a_case_for_each_part_and_limit(results):
    root = ElementTree.parse(results / "fleet.xml").getroot()
    suites = {suite.get("name"): suite for suite in root}
    assert list(suites) == ["slow", "gone", AS_ONE_LINE, "b", "c"]
    assert outcomes(suites["slow"]) == {
        "fleet": ["failure"], "ram": [], "gpu [0]": [], "link [0]": [], "gpu [1]": ["failure"],
        "link [1]": [], "gpu.memory.read at-least 700 GB/s [0]": [],
        "gpu.memory.read at-least 700 GB/s [1]": ["failure"]}
    assert outcomes(suites["gone"]) == {"fleet": ["error"]}
    for element in (root, *root):
        assert [int(element.get(count)) for count in ("tests", "failures", "errors")] == [
            len(element.findall(f".//{tag}")) for tag in ("testcase", "failure", "error")]
    assert ElementTree.parse(results / "a.xml").find(".//testcase").get("classname") == AS_ONE_LINE


def test_junit_does_not_pass_a_fleet_that_could_not_be_judged(cli, results):
    cli("fleet results/b.json -o b.xml", code=2)
    assert outcomes(ElementTree.parse(results / "b.xml").find("testsuite"))["fleet"] == ["error"]


def samples_of(text):
    lines = re.findall(r"^memscope_(\w+)\{(.*)\} (\S+)$", text, re.M)
    return [(name, {key: re.sub(r"\\(.)", r"\1", value)
                    for key, value in re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', labels) if value},
             float(number)) for name, labels, number in lines]


def values(text, name, **labels):
    return [number for own, all_labels, number in samples_of(text)
            if own == name and labels.items() <= all_labels.items()]


def test_metrics_have_base_units_states_and_the_time(results):
    text = (results / "a.prom").read_text()
    assert values(text, "figure_seconds", key="ram.latency", machine=AS_ONE_LINE) == [90e-9]
    assert values(text, "figure_bytes_per_second", key="gpu.memory.read", device="1") == [900e9]
    assert values(text, "result_timestamp_seconds", suite="check") == [1767348000]
    assert values(text, "result_state", state="fine") == [1] == [sum(values(text, "result_state"))]
    fleet = (results / "fleet.prom").read_text()
    assert values(fleet, "node_state", machine="gone", state="missing") == [1]
    assert values(fleet, "limit_kept", machine="slow") == [1, 0]
    assert values(fleet, "part_state", machine="slow", part="gpu", state="faulty") == [0, 1]


def test_a_failed_run_replaces_the_last_good_state(cli, faulty, results):
    before = (results / "a.prom").stat().st_ino
    (results / "suite.txt").write_text("gpu-latency --sizes 16K\ncpu-latency --sizes 16K\n")
    cli("suite suite.txt -o a.prom -o a.xml", code=3, **faulty("crash-opening"))
    assert values((results / "a.prom").read_text(), "result_state", state="not-checked") == [1]
    assert (results / "a.prom").stat().st_ino != before
    assert ElementTree.parse(results / "a.xml").getroot().get("errors") != "0"


@pytest.mark.slow
def test_prometheus_own_tools_take_every_metric(cli, fixtures, results, root):
    tools = root / "build/tools/usr/bin"
    every_test = sorted(fixtures.glob("releases/*/results/*.json"))
    cli("show -o every.prom", *every_test)
    written = []
    for path in results.glob("*.prom"):
        subprocess.run([tools / "promtool", "check", "metrics"], input=path.read_bytes(),
                       check=True)
        written += samples_of(path.read_text())
    assert len(values((results / "every.prom").read_text(), "margin_ratio")) == len(
        cli("show --rows figures", *every_test).stdout.splitlines()) - 1
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with subprocess.Popen([tools / "prometheus-node-exporter", f"--web.listen-address={address}",
                           "--collector.disable-defaults", "--collector.textfile",
                           f"--collector.textfile.directory={results}"],
                          stderr=subprocess.PIPE, text=True) as exporter:
        try:
            assert any("Listening on" in line for line in exporter.stderr)
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            served = direct.open(f"http://{address}/metrics").read().decode()
        finally:
            exporter.kill()
    assert "node_textfile_scrape_error 0" in served

    def ordered(samples):
        return sorted((name, sorted(labels.items()), number) for name, labels, number in samples)
    assert ordered(samples_of(served)) == ordered(written)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_each_key_figure_has_one_tidy_row(cli, results):
    rows = rows_of(cli("show results/b.json --rows figures").stdout)
    assert list(rows[0]) == "machine key device value low high unit".split()
    assert [(row["machine"], row["key"], row["device"], float(row["value"]), float(row["high"]))
            for row in rows] == [
        ("b", each["key"], str(each.get("device", "")), each["value"], each["high"])
        for each in cli.json("show results/b.json")["assessments"][0]["figures"]]
    cli("fleet results --rows figures -o results/rows.csv", code=1)
    of_fleet = rows_of((results / "results/rows.csv").read_text())
    assert [row for row in of_fleet if row["machine"] == "b"] == rows
    assert {row["machine"] for row in of_fleet} == {"'" + AS_ONE_LINE, "b", "c", "slow"}
    assert cli.json("fleet results", code=1)["nodes"][-1]["state"] == "left-out"
    assert "only key figures" in cli("show results/rows.csv", code=2).stderr


def test_points_say_where_they_came_from_and_keep_it(cli, results):
    cli("show results/b.json results/c.json -o points.csv")
    text = (results / "points.csv").read_text()
    assert {(row["machine"], row["processor"], row["device_name"], row["options"])
            for row in rows_of(text) if row["test"] == "gpu-latency" and row["device"] == "1"} == {
        (name, "Example 16", "Card", "gpu-latency --device 1 --seed 1") for name in "bc"}
    assert [row["options"] for row in rows_of(cli("show points.csv --format csv").stdout)] == [
        row["options"] for row in rows_of(text)]
    assert "is an input" in cli("show points.csv --rows figures -o points.csv", code=2).stderr


@pytest.mark.parametrize("floor,code", [(0, 0), (100000, 1)])
def test_the_health_check_drains_only_a_bad_node(cli, floor, code):
    script, = blocks_of(DOCS / "monitoring.md", "bash")
    # A busy machine must not run into the recipe's time limit.
    script = script.replace("/etc/memscope", ".").replace(" 18 ", " 600 ").replace(
        "PATH=", f"PATH={cli.folder}:{cli.program.parent}:")
    (cli.folder / "scontrol").write_text('#!/bin/sh\nprintf "%s\\n" "$@" >told\n')
    (cli.folder / "scontrol").chmod(0o755)
    (cli.folder / "quick.txt").write_text("cpu-latency --sizes 16K --repeats 1\n")
    (cli.folder / "limits.ini").write_text(f"[at-least]\nat-16k.latency = {floor}\n")
    assert subprocess.run(["bash", "-c", script], cwd=cli.folder, env={
        **cli.environment, "SLURMD_NODENAME": "n1"}).returncode == code
    told = (cli.folder / "told").read_text() if (cli.folder / "told").exists() else ""
    drained = re.match(r"update\nNodeName=n1\nState=DRAIN\nReason=.*below the limit", told)
    assert drained if code else not told
