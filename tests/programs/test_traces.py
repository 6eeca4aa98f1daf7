"""Traces and findings in files, in text and in pictures."""
import json

import pytest

from test_unknown_keys import add_everywhere

TRACES = [
    {"key": "cpu", "label": "CPU", "unit": "°C",
     "points": [{"x": 0, "value": -4.5}, {"x": 0.5, "value": 0}, {"x": 1, "value": 71.25}]},
    {"label": "GPU\x1b[2J", "unit": "W", "points": [{"x": 1, "value": 300}]},
    {"key": "silent", "label": "Silent", "unit": "MHz", "points": []},
]
FINDINGS = [
    {"code": "throttled", "severity": "info", "text": "It slowed.", "advice": ""},
    {"code": "hot", "severity": "warning", "text": "It is <b>hot</b>.", "advice": "Add a fan."},
    {"code": "corrected-errors", "severity": "problem", "text": "ECC\nhelped."},
]


@pytest.fixture
def save(cli, fixtures, tmp_path):
    """Saves a soak with further keys, and returns what it saved."""
    def save_as(name, **keys):
        result = cli.json("show", fixtures / "v1-verdict.json")
        result["runs"][0].update(json.loads(json.dumps(keys)))
        (tmp_path / name).write_text(json.dumps(result))
        return result
    return save_as


def test_they_survive_a_save_with_unknown_keys_at_every_depth(cli, save, tmp_path):
    result = save("soak.json", traces=TRACES, findings=FINDINGS + [{"severity": "fatal"}])
    del result["assessments"]
    add_everywhere(result, 0)
    (tmp_path / "soak.json").write_text(json.dumps(result))
    assert {**cli.json("show soak.json"), "assessments": None} == {**result, "assessments": None}
    empty = save("empty.json", traces=[], findings=[])
    assert cli.json("show empty.json")["runs"] == empty["runs"]


def test_the_text_gives_each_range_and_the_gravest_finding_first(cli, save):
    save("soak.json", traces=TRACES, findings=FINDINGS)
    text = cli("show soak.json").stdout
    assert "CPU -4.5 °C 71.25 °C" in " ".join(text.split())
    assert "Silent" not in text and "\x1b" not in text
    gpu = "GPU 0 (NVIDIA H200, 0000:00:06.0)"
    assert (f"Problem: {gpu}: ECC helped.\nWarning: {gpu}: It is <b>hot</b>. Add a fan.\n"
            f"Finding: {gpu}: It slowed.\n" in text)


def test_traces_are_never_compared(cli, save):
    save("cool.json", traces=TRACES)
    save("hot.json", traces=[{**TRACES[0], "points": [{"x": 1, "value": 110}]}])
    save("bare.json")
    for name in ("hot.json", "bare.json"):
        comparison = cli.json("compare cool.json --strict", name, code=1)
        assert [pair["broken"] for pair in comparison["pairs"]] == ["faulty"]
        assert not comparison["missing"]
        assert "°C" not in [pair.get("unit") for pair in comparison["pairs"]]


@pytest.mark.parametrize("point", [{"x": 1}, {"x": -1, "value": 1}, {"x": 1, "value": 1e300}])
def test_an_impossible_point_is_refused(cli, save, point):
    save("bad.json", traces=[{**TRACES[0], "points": [point]}])
    assert "a point of a trace" in cli("show bad.json", code=2).stderr


def test_traces_findings_and_times_of_errors_each_show_in_a_picture(cli, save, tmp_path):
    errors = save("bare.json")["runs"][0]["errors"]
    errors["first"][0]["seconds"] = 0.001
    save("traces.json", traces=TRACES)
    save("findings.json", findings=FINDINGS)
    save("errors.json", errors=errors)
    pictures = set()
    for name in ("bare", "traces", "findings", "errors"):
        cli(f"show {name}.json -o {name}.png")
        pictures.add((tmp_path / f"{name}.png").read_bytes())
    assert len(pictures) == 4


def test_what_a_worker_reported_outlives_its_crash(cli, build, tmp_path):
    cli.program = build / "tests/extended/memscope-cli"
    result = cli("run extra --sensor --crash -o crashed.json", code=3)
    run = json.loads((tmp_path / "crashed.json").read_text())["runs"][0]
    assert run["traces"] == cli.measure("extra --sensor")["traces"]
    assert len(run["traces"][0]["points"]) <= 300
    assert {"x": 77, "value": 90} in run["traces"][0]["points"]
    assert run["findings"] == [{"code": "hot", "severity": "warning",
                                "text": "It reached 90 °C.", "advice": "Add a fan."}]
    assert result.stderr.count("Warning: It reached") == 1
