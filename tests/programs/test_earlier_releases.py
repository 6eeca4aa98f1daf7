"""Two promises: scripts written for any release keep working, and its files open whole."""
import csv
import json
import os
import re
import shutil
from pathlib import Path

import pytest

from releases import RELEASES, json_offer, offer_of, ranges_of, settings_of

NEEDS_TWO_CPUS = re.compile(r"run (cpu-scaling|cpu-loaded-latency|core-to-core) (?!--help)")
# Whether these arrays have anything in them depends on the machine and its load.
MAY_BE_EMPTY = re.compile(
    r"\.runs?(\[\])?\.(notes|series\[\]\.(levels|marks))\[\]|\[(note|progress)\]"
    r"|\.assessments\[\]\.figures\[\]")
# So do these keys. Where the machine is known to have the fact, the key is required.
MAY_BE_ABSENT = {
    "hypervisor": " hypervisor" not in Path("/proc/cpuinfo").read_text(),
    "transparent_huge_pages": not Path("/sys/kernel/mm/transparent_hugepage").exists(),
    "misses_in_flight": True,  # withheld, with a note, if its point was disturbed
    "physical": True,  # only for root, and only where the kernel tells it
    "ways": True, "advice": True, "noise": True,
    "unavailable": True, "seconds_left": True, "reported": True,
    "suite_seconds_left": True, "refresh_interval_ns": True, "refresh_stall_ns": True,
    'verdict="not-tested"': True}  # in an event that comes before the first check
# What the summaries of these tests hold depends on the curves. core-to-core pins their keys.
SUMMARY_VARIES = re.compile(
    r"run (ram-refresh|cpu-loaded-latency|cpu-forwarding|gpu-(atomics|tuning)) ")
DRAWN_FROM_CURVES = re.compile(r"\.summary|\.figures|\.steps")
PLANS_ITS_RUNS = re.compile(r"(overview|check|trial) (?!--help)")


def interface(release):
    return json.loads((release / "interface.json").read_text())


def commands():
    for release in RELEASES:
        for command, promise in interface(release)["commands"].items():
            yield pytest.param(release, command, promise, id=f"{release.name} {command}",
                               marks=[pytest.mark.slow] * bool(PLANS_ITS_RUNS.match(command)))


def files(*patterns):
    return [pytest.param(path, id=f"{release.name} {path.name}") for release in RELEASES
            for pattern in patterns for path in sorted(release.glob(pattern))]


def each_release(test):
    return pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)(test)


def output_of(cli, command, codes):
    process = cli.start(command)
    out, err = process.communicate(timeout=600)
    assert process.returncode in codes, out + err
    assert "CRITICAL" not in err and "WARNING" not in err
    return out


def is_still_accepted(cli, command, flag, word):
    """Help leaves out a picture's flag where it would do nothing. Files are checked after flags."""
    if word not in offer_of("--help", cli("show --help").stdout).get(flag, ()):
        return False
    value = [] if word == "takes no value" else [word if word.isalpha() else "auto"]
    refusal = cli(command.replace("--help", "-o name.unknown"), flag, *value, code=2).stderr
    return "gives no format" in refusal


@pytest.mark.mostly_slow(3)
@pytest.mark.parametrize("release,command,promise", commands())
def test_a_command_still_offers_all_that_it_did(cli, tmp_path, release, command, promise):
    if NEEDS_TWO_CPUS.match(command) and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs")
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    # A check-up or a trial has no code on record: whether it covers enough depends on the machine.
    codes = [promise["exit code"]] if "exit code" in promise else [0, 3]
    # CHANGELOG.md has this change: errors fail a comparison even if the baseline has them too.
    if command.startswith("compare results/gpu-errors.json results/gpu-errors.json"):
        codes = [1]
        promise = json.loads(json.dumps(promise).replace("regression=false", "regression=true"))
    offer = offer_of(command, output_of(cli, command, codes))
    lost = [f"{subject} {word}" for subject, words in promise["offer"].items()
            if subject in offer or not MAY_BE_EMPTY.search(subject)
            if not (DRAWN_FROM_CURVES.search(subject) and SUMMARY_VARIES.match(command))
            # Which remarks a fresh run gets depends on the machine. Saved results pin their keys.
            if not (".assessments[].remarks" in subject and command.startswith("run "))
            for word in words
            if word not in offer.get(subject, ()) and not MAY_BE_ABSENT.get(word.split(":")[0])]
    if "--help" in command:
        lost = [each for each in lost if not is_still_accepted(cli, command, *each.split(" ", 1))]
    assert lost == []


@each_release
def test_options_still_take_every_number_that_they_did(cli, release):
    today = ranges_of(cli.json("list"))
    assert [option for option, (least, most) in interface(release)["ranges"].items()
            if today[option][0] > least or today[option][1] < most] == []


@each_release
def test_settings_keep_their_keys_and_types(build, release):
    assert interface(release)["settings"].items() <= settings_of(build / "src").items()


def losses(stored, read, path=""):
    """Where `read` lacks something that `stored` has. Levels and assessments are found afresh."""
    if path.endswith(".levels"):
        keys = [{key for level in levels for key in level} - {"reported"}
                for levels in (stored, read)]
        yield from (f"{path}[].{key}" for key in keys[0] - keys[1])
    elif path == ".assessments":
        yield from json_offer(stored[0]).keys() - json_offer(read[0]).keys()
    elif isinstance(stored, dict) and isinstance(read, dict):
        for key in stored:
            yield from (losses(stored[key], read[key], f"{path}.{key}") if key in read
                        else [f"{path}.{key}"])
    elif isinstance(stored, list) and isinstance(read, list) and len(stored) == len(read):
        for index, pair in enumerate(zip(stored, read)):
            yield from losses(*pair, f"{path}[{index}]")
    elif stored != read or isinstance(stored, bool) != isinstance(read, bool):
        yield f"{path}: {stored!r} became {read!r}"


@pytest.mark.parametrize("path", files("results/*.json", "home/data/memscope/history/*.json"))
def test_a_result_opens_whole(cli, tmp_path, path):
    read = cli.json("show", path, "-o", "plot.svg")
    assert list(losses(json.loads(path.read_text()), read)) == []
    assert (tmp_path / "plot.svg").stat().st_size > 0
    assert cli("show", path).stdout
    # The exit code also says what an error test found, which test_compare.py checks.
    tests_memory = any("errors" in run for run in read["runs"])
    shutil.copy(path, tmp_path / "result.json")
    assert json.loads(output_of(cli, "compare result.json result.json --format json",
                                [0, 1, 3] if tests_memory else [0]))["pairs"]


@pytest.mark.parametrize("path", files("results/*.csv"))
def test_a_table_opens_whole(cli, path):
    stored, read = (list(csv.DictReader(text.splitlines()))
                    for text in (path.read_text(), cli("show --format csv", path).stdout))
    assert list(losses(stored, read)) == []
