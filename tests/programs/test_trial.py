"""`trial`: one setting of the RAM, measured and tested."""
import json
import signal

import pytest

# The error test takes all that it may.
LITTLE_MEMORY = ["prlimit", f"--as={3 << 30}"]
TESTS = ["cpu-latency", *["cpu-bandwidth"] * 3, "ram-refresh", "ram-errors"]


def stability(cli, name):
    return cli.json("table", name)["rows"][0]["stability"]


@pytest.mark.slow
def test_a_trial_measures_the_ram_tests_it_and_can_be_repeated(cli, tmp_path):
    text = cli("trial --duration 2s --effort brief -o a.json", "--label", "6000 CL30", "--note",
               "tRFC 500\nVDD 1.35", prefix=LITTLE_MEMORY).stdout
    assert text.startswith("Trial: 6000 CL30\ntRFC 500\nVDD 1.35\n") and "\nL1" not in text
    result = json.loads((tmp_path / "a.json").read_text())
    runs, keys = result["runs"], {each["key"] for each in result["assessments"][0]["figures"]}
    assert [run["test"] for run in runs] == TESTS and runs[-1]["options"]["duration"] == 2
    assert keys >= {"ram.latency", "ram.read", "ram.write", "ram.copy"} and "l1.read" not in keys
    # On a busy machine, the size that stands for the RAM may move from one round to the next.
    assert all(sum(point.get("rounds", 1) - 1 for point in run["series"][0]["points"]) >= 2
               for run in runs[:4])
    assert not any(run["resolved"].get("boot") for run in runs)

    runs[-1]["options"].update({"size": 16 << 20, "inject-fault": "stuck-1:1M:7"})
    (tmp_path / "a.json").write_text(json.dumps(result))
    again = cli.json("suite a.json -o b.json", code=1, prefix=LITTLE_MEMORY)["runs"]
    assert [run["test"] for run in again] == TESTS and again[0]["suite"]["name"] == "trial"
    assert stability(cli, "b.json") == "errors"


@pytest.mark.mostly_slow(3)
@pytest.mark.parametrize("event", ["start", "round"])
@pytest.mark.parametrize("how, ending", [(signal.SIGINT, "stopped"), (signal.SIGKILL, "cut-off")])
def test_a_trial_that_ends_among_its_figures_says_how(cli, event, how, ending):
    with cli.start("suite trial --format jsonl -o a.json", prefix=LITTLE_MEMORY) as process:
        next(line for line in process.stdout if json.loads(line)["event"] == event)
        process.send_signal(how)
        process.communicate(timeout=600)
    assert stability(cli, "a.json") == ending


def test_a_bad_duration_is_refused(cli):
    assert "soon" in cli("trial --duration soon", code=2).stderr
