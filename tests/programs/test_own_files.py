"""Memscope's own JSON and CSV say no more and no less than was found."""
import csv
import io
import json
import re

import pytest

import made_up

CONTROLS = "\x1b]0;x\x07\x9b2J\x7f\r\u202e\u2066"
ANY_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@pytest.fixture
def result(fixtures, tmp_path):
    """Saves a result of release 0.2.0 as a.json, with changes to its run, and returns the run."""
    def save(test, errors=(), **changes):
        whole = json.loads((fixtures / f"releases/0.2.0/results/{test}.json").read_text())
        whole["runs"][0].update(changes)
        whole["runs"][0].get("errors", {}).update(errors)
        (tmp_path / "a.json").write_text(json.dumps(whole))
        return whole["runs"][0]
    return save


PASS = {"verdict": "pass", "bad_bits": 0, "first": [], "by_pattern": [], "by_bit": [], "map": []}
ERRORS = {"verdict": "errors", "bad_bits": 103, "injected": True}


@pytest.mark.parametrize("rest", ["{0}", "\n{0}\n", " and a remark", "]"])
def test_nothing_may_follow_a_result(cli, tmp_path, result, rest):
    result("gpu-errors", PASS)
    text = (tmp_path / "a.json").read_text()
    (tmp_path / "a.json").write_text(text + rest.format(text))
    shown = cli("show a.json", code=2)
    assert "more follows the end" in shown.stderr and shown.stdout == ""


def test_json_may_not_follow_a_table(cli, tmp_path, result):
    result("gpu-errors", PASS)
    (tmp_path / "both").write_text(cli("show a.json --format csv").stdout
                                   + cli("show a.json --format json").stdout)
    assert "JSON follows" in cli("show both", code=2).stderr


def test_a_key_may_not_hide_another(cli, tmp_path, result):
    result("gpu-errors", PASS)
    path = tmp_path / "a.json"
    path.write_text(path.read_text().replace('"verdict"', '"verdict": "errors", "verdict"'))
    assert "same key twice" in cli("show a.json", code=2).stderr


@pytest.mark.parametrize("evidence", [
    {"bad_bits": 3}, {"bad_bits": "3"}, {"bad_bits": -3}, {"first": [{"offset": 4}]},
    {"by_pattern": [{"bad_words": 1}]}, {"by_bit": [0, 1]}, {"map": [0, 1]}], ids=str)
def test_a_pass_beside_errors_is_refused(cli, result, evidence):
    result("gpu-errors", {**PASS, **evidence})
    assert "says “pass”, but its counts" in cli("show a.json", code=2).stderr


@pytest.mark.parametrize("status,cause", [
    ("failed", "also that it failed"), ("crashed", "unknown status “crashed”"),
    (3, "unknown status “3”"), ("complete", ""), ("cancelled", ""), ("running", "")])
def test_the_status_beside_a_pass(cli, result, status, cause):
    result("gpu-errors", PASS, status=status)
    assert cause in cli("show a.json", code=2 if cause else 0).stderr


@pytest.mark.parametrize("test,changes", [
    ("gpu-errors", {"errors": ERRORS}), ("gpu-errors", {"errors": PASS, "status": "cancelled"}),
    ("gpu-errors", {"errors": ERRORS, "series": []}), ("gpu-latency", {}), ("numa", {}),
    ("cpu-latency", {"status": "failed", "notes": [{"code": "failed", "text": "It broke, badly"}]}),
    ("cpu-latency", {"status": "failed", "series": []})])
def test_csv_keeps_what_a_run_came_to(cli, result, test, changes):
    def outcome(run):
        counts = ("verdict", "bad_bits", "bytes_tested", "share", "iterations", "injected")
        return (run["status"], run["label"], run["machine"].get("device", {}).get("type"),
                [run.get("errors", {}).get(key) or 0 for key in counts],
                [note for note in run["notes"] if note["code"] == "failed"],
                {(series["x_unit"], series.get("y_unit")) for series in run["series"]})
    saved = result(test, **changes)
    cli("show a.json -o a.csv")
    assert outcome(cli.json("show a.csv")["runs"][0]) == outcome(saved)


@pytest.mark.parametrize("old,new,count,cause", [
    (",errors,103,", ",pass,103,", -1, "says “pass”"), (",errors,103,", ",pass,0,", 1, "differs"),
    (",complete,", ",crashed,", -1, "unknown status"), (",errors,", ",ok,", -1, "unknown verdict")])
def test_a_csv_that_contradicts_itself_is_refused(cli, tmp_path, result, old, new, count, cause):
    result("gpu-errors", ERRORS)
    table = cli("show a.json --format csv").stdout
    (tmp_path / "a.csv").write_text(table.replace(old, new, count))
    assert cause in cli("show a.csv", code=2).stderr


@pytest.fixture
def through_first_columns(cli, tmp_path):
    """Reads a.json through a CSV that has only the columns of release 0.2.0."""
    def read():
        rows = csv.reader(io.StringIO(cli("show a.json --format csv").stdout))
        with (tmp_path / "a.csv").open("w") as file:
            csv.writer(file).writerows(row[:11] for row in rows)
        return cli.json("show a.csv")["runs"][0]
    return read


def test_a_csv_without_a_verdict_claims_none(cli, result, through_first_columns):
    result("gpu-errors", ERRORS)
    run = through_first_columns()
    assert "errors" not in run
    assert {note["code"] for note in run["notes"]} == {"status-unknown", "verdict-unknown"}
    assert ",complete," not in cli("show a.csv --format csv").stdout


def test_a_csv_without_y_unit_takes_it_from_the_test(result, through_first_columns):
    result("numa")
    series = through_first_columns()["series"][0]
    assert (series["x_unit"], series["y_unit"]) == ("memory node", "CPU node")


def test_a_csv_without_a_device_has_no_sure_level(result, through_first_columns):
    points = [{"x": 1024 << power, "value": 20 if power < 8 else 150 if power < 14 else 450}
              for power in range(22)]
    result("gpu-latency", series=[{"x_unit": "B", "unit": "ns", "points": points}])
    levels = through_first_columns()["series"][0]["levels"]
    assert levels and all(level["uncertain"] for level in levels)


def output_as_it_is(cli, *words):
    """Text mode would turn a carriage return into a line break."""
    process = cli.start("", *words)
    return (process.stdout.buffer.read() + process.stderr.buffer.read()).decode(), process.wait()


@pytest.mark.parametrize("words", [
    ["show", f"x{CONTROLS}\ny"], [CONTROLS], ["run", "cpu-latency", f"--x{CONTROLS}"],
    ["run", "cpu-latency", "--sizes", f"{CONTROLS}\ny"], ["show", "cells.csv"]], ids=range(5))
def test_no_control_character_comes_out_in_a_message(cli, tmp_path, words):
    (tmp_path / "cells.csv").write_text(f'Size (KB),Latency (ns)\n2,1\n4,"{CONTROLS}\ny"\n')
    output, code = output_as_it_is(cli, *words)
    assert code == 2 and not ANY_CONTROL.search(output) and output.count("\n") == 1


@pytest.mark.parametrize("form", ["table", "json", "jsonl", "csv"])
def test_no_control_character_comes_out_in_a_result(cli, result, form):
    result("cpu-latency", label=CONTROLS, comment=CONTROLS)
    for command in (["show"], ["compare", "a.json"]):
        output, code = output_as_it_is(cli, *command, "a.json", "--format", form)
        assert code == 0 and not ANY_CONTROL.search(output)
    assert cli.json("show a.json")["runs"][0]["label"] == CONTROLS


@pytest.mark.parametrize("verdict", ["not-tested", "FAIL"])
def test_no_verdict_may_hide_bad_bits(cli, result, verdict):
    result("gpu-errors", errors={"verdict": verdict, "bad_bits": 50})
    assert "counts bad bits" in cli("show a.json", code=2).stderr


@pytest.mark.parametrize("name", ["changes.json", "changes.csv"])
def test_a_comparison_is_not_taken_for_a_result(cli, result, name):
    result("cpu-latency")
    cli("compare a.json a.json -o", name)
    assert "is a comparison" in cli("show", name, code=2).stderr


def test_someones_own_points_stay_as_they_are(cli):
    theirs = {"points": [{"x": 2, "value": 1, "low": 1}, {"x": 1, "value": 3, "low": 2}]}
    made_up.save(cli.folder / "a.json", [{**made_up.grid_runs(0)[0], "theirs": theirs}])
    run, = cli.json("show a.json")["runs"]
    assert run["theirs"] == theirs and len(run["series"][0]["points"]) == 37


def test_broken_json_is_told_by_its_line(cli):
    text = json.dumps({"format": "memscope", "version": 1, "runs": made_up.grid_runs(0)}, indent=1)
    (cli.folder / "a.json").write_text(text[:-1] + "?}")
    assert f"line {len(text.splitlines())}" in cli("show a.json", code=2).stderr


def test_a_raw_control_character_of_an_earlier_release_opens(cli):
    path = made_up.save(cli.folder / "a.json", [{**made_up.grid_runs(0)[0], "comment": "a\x1fb"}])
    path.write_text(path.read_text().replace("\\u001f", "\x1f"))
    assert cli.json("show a.json")["runs"][0]["comment"] == "a\x1fb"


@pytest.mark.slow
def test_the_largest_matrix_fits_in_500_mb(cli):
    point = '{"x":%d,"y":%d,"value":%d.1234,"low":20.1234,"high":120.1234,"samples":21}'
    points = ",".join(point % (x, y, 30 if x // 64 == y // 64 else 110)
                      for x in range(1024) for y in range(1024) if x != y)
    series = {"x_unit": "CPU", "y_unit": "CPU", "unit": "ns", "points": ["here"]}
    path = made_up.save(cli.folder / "a.json", [made_up.run("core-to-core", series)])
    path.write_text(path.read_text().replace('"here"', points))
    cli("show a.json -o a.json", prefix=["prlimit", "--as=2000000000"])
    for words in ("a.json -o b.json -o b.csv", "b.csv"):
        used = cli(f"show {words}", prefix=["time", "--format=%M"])
        assert "1047552 points" in used.stdout and int(used.stderr) * 1024 < 500e6
