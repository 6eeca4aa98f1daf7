"""Several runs as one result: files of them, repeats, and the built-in ones."""
import json
import signal

import pytest

from processes import wait_for_point

LATENCY = "cpu-latency --sizes 16K --repeats 1"
BANDWIDTH = "cpu-bandwidth --op copy --sizes 16K --repeats 1"
TOO_LARGE = "cpu-latency --sizes 1000000G"
ERRORS = "ram-errors --size 1M --patterns inversions"


@pytest.fixture
def write(tmp_path):
    def write(*lines, name="mine.txt", end="\n"):
        (tmp_path / name).write_bytes(end.join(lines).encode())
        return name
    return write


def requests(runs):
    return [(run["test"], {**run["options"], "seed": 0}) for run in runs]


def test_a_file_is_one_named_result(cli, write):
    runs = cli.json("suite", write(LATENCY, BANDWIDTH), "--label", "XMP on")["runs"]
    assert [run["test"] for run in runs] == ["cpu-latency", "cpu-bandwidth"]
    assert runs[1]["options"]["op"] == "copy"
    assert runs[0]["suite"] == runs[1]["suite"]
    assert (runs[0]["suite"]["name"], runs[0]["suite"]["label"]) == ("mine.txt", "XMP on")
    assert cli.json("suite mine.txt")["runs"][0]["suite"]["id"] != runs[0]["suite"]["id"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_as_people_type_it(cli, write, end):
    name = write("\ufeff# Tom's \"suite", "", f"  {LATENCY} --label 'a # b'  # isn't long\t",
                 "\t", f'memscope-cli run {LATENCY.replace("cpu", "CPU")} --label "$HOME `x`"', "",
                 end=end)
    assert [run["label"] for run in cli.json("suite", name)["runs"]] == ["a # b", "$HOME `x`"]


@pytest.mark.parametrize("line, words", [
    ("cpu-latncy", "cpu-latency"), ("cpu-latency --colour red", "--colour"),
    ("cpu-latency --pages tiny", "huge"), ("cpu-latency --label 'open", "quotation mark"),
    ("cpu-latency 16K", "16K"), ("cpu-latency -o out.json", "-o"), ("cpu-latency --help", "--help"),
    ("cpu-latency --min-size 2M --max-size 1M", "swap them")])
def test_a_mistake_names_its_line_before_anything_runs(cli, write, line, words):
    result = cli("suite --format jsonl", write("# first", LATENCY, line), code=2)
    assert result.stdout == ""
    assert "“mine.txt”, line 3" in result.stderr and words in result.stderr


@pytest.mark.parametrize("lines, words", [
    (["# nothing", ""], "names no run"), ([LATENCY] * 1001, "at most 1000")])
def test_a_file_with_no_runs_or_too_many_is_refused(cli, write, lines, words):
    assert words in cli("suite", write(*lines), code=2).stderr


def test_an_unknown_name_gets_the_known_ones(cli):
    assert "overview, check, trial or review" in cli("suite everything", code=2).stderr


def test_the_suite_file_is_never_overwritten(cli, write, tmp_path):
    cli("suite -o first.json", write(LATENCY))
    before = (tmp_path / "first.json").read_text()
    cli("suite first.json -o first.json", code=2)
    assert (tmp_path / "first.json").read_text() == before


def test_what_cannot_run_here_is_skipped(cli, write, tmp_path):
    no_gpu = {"OCL_ICD_VENDORS": str(tmp_path)}
    text = cli("suite -o out.json", write("gpu-latency", LATENCY), **no_gpu).stdout
    (run,) = json.loads((tmp_path / "out.json").read_text())["runs"]
    (skip,) = run["suite"]["skipped"]
    assert skip["test"] == "gpu-latency" and "No OpenCL device" in skip["reason"]
    assert "skipped" in text.lower() and "No OpenCL device" in text
    assert "skipped" in cli("suite", write("gpu-latency"), code=3, **no_gpu).stderr


def test_a_failure_sets_the_exit_code_and_stops_nothing(cli, write):
    runs = cli.json("suite", write(TOO_LARGE, LATENCY), code=3)["runs"]
    assert [run["status"] for run in runs] == ["failed", "complete"]


def test_memory_errors_outrank_a_failure(cli, write):
    runs = cli.json("suite", write(TOO_LARGE, ERRORS + " --inject-fault flip:64:3"), code=1)["runs"]
    assert runs[1]["errors"]["verdict"] == "errors" and runs[1]["suite"] == runs[0]["suite"]


def test_a_result_is_repeated(cli, write):
    first = cli.json("suite -o first.json --label old", write(LATENCY, BANDWIDTH))["runs"]
    again = cli.json("suite first.json")["runs"]
    assert requests(again) == requests(first)
    assert (again[0]["suite"]["name"], again[0]["suite"]["label"]) == ("mine.txt", "")
    assert again[0]["suite"]["id"] != first[0]["suite"]["id"] and again[0]["id"] != first[0]["id"]


def test_a_repeat_tries_what_was_skipped(cli, write, tmp_path):
    cli("suite -o first.json", write(LATENCY, "gpu-latency --sizes 4K --repeats 1 --label 'a b'"),
        OCL_ICD_VENDORS=str(tmp_path))
    _, gpu = cli.json("suite first.json")["runs"]
    assert (gpu["test"], gpu["label"], gpu["options"]["sizes"]) == ("gpu-latency", "a b", [4096])


def test_a_suite_that_lacks_runs_does_not_pass_for_whole(cli, write, tmp_path):
    result = cli.json("suite", write(LATENCY, BANDWIDTH))
    (tmp_path / "part.json").write_text(json.dumps({**result, "runs": result["runs"][:1]}))
    assert "runs are missing" in cli("show part.json").stdout
    assert "lacks some of its runs" in cli("suite part.json").stdout
    assert cli.json("fleet part.json", code=3)["nodes"][0]["state"] == "unfinished"


def test_a_file_may_include_the_overview(cli, write):
    process = cli.start("suite --format jsonl", write("Overview", BANDWIDTH))
    suite = json.loads(process.stdout.readline())["run"]["suite"]
    process.kill()
    process.communicate()
    assert (suite["name"], suite["part"]) == ("mine.txt", "overview") and suite["planned"] >= 5
    assert "line 2" in cli("suite", write("overview", "check"), code=2).stderr


def test_a_killed_suite_leaves_its_finished_runs(cli, write, tmp_path):
    process = cli.start("suite --format jsonl -o out.json",
                        write(LATENCY, "cpu-latency --repeats 1000"))
    starts = (line for line in process.stdout if json.loads(line)["event"] == "start")
    next(starts), next(starts)
    process.kill()
    process.communicate()
    assert "runs are missing" in cli("show out.json").stdout


def test_a_lone_run_is_repeated_too(cli):
    first = cli.measure(BANDWIDTH, "-o", "one.json")
    assert requests(cli.json("suite one.json")["runs"]) == requests([first])
    cli("show one.json -o one.csv")
    assert "repeat a JSON result" in cli("suite one.csv", code=2).stderr


def test_progress_covers_the_whole_suite(cli, write):
    slow = "cpu-latency --sizes 16K --effort quick"
    lines = cli("suite --format jsonl", write(slow, slow, slow)).stdout.splitlines()
    steps = [event for event in map(json.loads, lines) if event["event"] == "progress"]
    fractions = [event["suite_fraction"] for event in steps]
    assert len(steps) >= 3 and fractions == sorted(fractions) and fractions[-1] <= 1
    assert steps[0]["suite_seconds_left"] > steps[0].get("seconds_left", 0)


def test_a_stopped_suite_keeps_the_runs_so_far(cli, write, tmp_path):
    process = cli.start("suite --format jsonl -o out.json", write("cpu-latency", LATENCY))
    wait_for_point(process)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    runs = json.loads((tmp_path / "out.json").read_text())["runs"]
    assert [run["status"] for run in runs] == ["cancelled"]


def test_a_killed_soak_leaves_the_runs_before_it(cli, write, tmp_path):
    process = cli.start("suite --format jsonl -o out.json",
                        write(LATENCY, ERRORS + " --duration forever"))
    next(line for line in process.stdout if json.loads(line)["event"] == "errors")
    process.kill()
    process.communicate()
    runs = json.loads((tmp_path / "out.json").read_text())["runs"]
    assert [(run["test"], run["status"]) for run in runs] == [
        ("cpu-latency", "complete"), ("ram-errors", "running")]


@pytest.mark.slow
@pytest.mark.alone
def test_the_review_covers_the_cpu(cli):
    runs = cli.json("suite review")["runs"]
    covered = {run["test"] for run in runs} | {skip["test"] for skip in runs[0]["suite"]["skipped"]}
    assert {"cpu-latency", "cpu-bandwidth", "core-to-core", "cpu-loaded-latency", "cpu-tlb",
            "gpu-bandwidth"} <= covered
    assert {run["status"] for run in runs} == {"complete"}
