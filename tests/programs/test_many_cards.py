"""Eight cards, played by PoCL behind tests/opencl/faulty-driver.c, and like cards in results."""
import json
import os
import re
import signal
from datetime import datetime, timedelta

import pytest

import made_up
from made_up import checkup, pick
from processes import children_of, wait_until_gone

CARDS = list(range(8))
ALL = "run gpu-errors --device all --size 64K --patterns inversions"


@pytest.fixture
def cards(faulty):
    def install(fault="", on=None, count=8, **more):
        return {**faulty(fault), "POCL_DEVICES": " ".join(["pthread"] * count),
                "POSE_AS_DISCRETE": "1", "POSE_MEMORY_MIB": "16",
                **({} if on is None else {"FAULT_ON_DEVICE": str(on)}), **more}
    return install


def verdicts(runs):
    return {run["machine"]["device"]["index"]: run["errors"]["verdict"]
            for run in runs if run["test"] == "gpu-errors"}


def all_pass_but(exceptions):
    return {**dict.fromkeys(CARDS, "pass"), **exceptions}


def overlap(runs):
    starts = [datetime.fromisoformat(run["started"]) for run in runs]
    return max(starts) < min(start + timedelta(seconds=run["seconds"])
                             for start, run in zip(starts, runs))


def test_every_card_is_testing_at_once_in_a_worker_of_its_own(cli, cards, tmp_path):
    process = cli.start(f"{ALL} --duration forever --format jsonl -o all.json", **cards())
    testing = set()
    for event in map(json.loads, process.stdout):
        if event["event"] == "errors":
            testing.add(event["device"])
        if len(testing) == len(CARDS):
            break
    workers = children_of(process.pid, "run")
    process.send_signal(signal.SIGKILL)
    process.communicate()
    wait_until_gone(workers)
    assert len(workers) == len(CARDS)
    assert verdicts(json.loads((tmp_path / "all.json").read_text())["runs"]) == dict.fromkeys(
        CARDS, "not-tested")


def test_a_bad_card_has_its_own_verdict_and_row(cli, cards, tmp_path):
    result = cli(f"{ALL} --label node -o all.json -o all.md -o all.csv", code=1,
                 **cards("stuck-high", on=5))
    saved = json.loads((tmp_path / "all.json").read_text())
    assert list(verdicts(saved["runs"]).items()) == list(all_pass_but({5: "errors"}).items())
    assert [run["label"] for run in saved["runs"]] == [f"node, GPU {index}" for index in CARDS]
    assessment, = saved["assessments"]
    assert [part["state"] == "faulty" for part in assessment["parts"]] == [
        index == 5 for index in CARDS]
    assert "of GPU 5 (" in result.stderr
    *rows, answer = list(filter(None, result.stdout.splitlines()))[-9:]
    assert [row.split()[1] for row in rows] == list(map(str, CARDS))
    assert "Errors" in rows[5] and re.fullmatch(r"GPU 5 \(.*\): faulty", answer)
    assert result.stdout.count("The first bad words") == 1
    assert "| GPU 7 (" in (tmp_path / "all.md").read_text()
    assert cli("show all.json").stdout == result.stdout
    assert re.findall(r"GPU (\d): Errors", cli("show all.csv").stdout) == ["5", "5"]
    # As pandas writes a column of whole numbers that has gaps.
    (tmp_path / "all.csv").write_text(
        re.sub(r"(,\d)$", r"\1.0", (tmp_path / "all.csv").read_text(), flags=re.M))
    assert re.findall(r"GPU (\d): Errors", cli("show all.csv").stdout) == ["5", "5"]
    (tmp_path / "all.json").write_text(json.dumps({**saved, "runs": saved["runs"][::-1]}))
    assert cli("show all.json").stdout == result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("fault, words", [
    ("crash-opening", "crashed"), ("crash-later", "crashed"),
    pytest.param("hang-later", "did not answer", marks=pytest.mark.slow)])
def test_a_crash_or_a_hang_leaves_the_rest_running(cli, cards, fault, words):
    result = cli(f"{ALL} --iterations 100 --format json", code=3,
                 **cards(fault, on=2, MEMSCOPE_DRIVER_TIMEOUT="25"))
    runs = json.loads(result.stdout)["runs"]
    assert verdicts(runs) == all_pass_but({2: "not-tested"})
    assert [run["errors"].get("iterations") for run in runs].count(100) == 7
    assert "GPU 2: " in result.stderr and words in result.stderr


def test_the_limit_on_errors_ends_them_all(cli, cards):
    runs = cli.json(f"{ALL} --duration forever --stop-after 1", code=1,
                    **cards("stuck-high", on=1, count=3))["runs"]
    assert [run["status"] for run in runs] == ["cancelled", "complete", "cancelled"]


@pytest.mark.parametrize("fault, code, exceptions",
                         [("", 0, {}), ("crash-opening", 3, {6: "not-tested"})])
@pytest.mark.slow
def test_the_ram_test_takes_every_card_along(cli, cards, fault, code, exceptions):
    ram, *gpus = cli.json("run ram-errors --with-gpu --size 4M --patterns own-address "
                          "--duration 1s", code=code, **cards(fault, on=6))["runs"]
    assert (ram["test"], ram["errors"]["verdict"]) == ("ram-errors", "pass")
    assert verdicts(gpus) == all_pass_but(exceptions)
    assert {run["ensemble"] for run in gpus} == {ram["ensemble"]}
    assert overlap([ram, *(run for run in gpus if run["status"] != "failed")])


def test_software_is_not_among_all_beside_a_card(cli, faulty_vulkan):
    runs = cli.json(ALL, **faulty_vulkan("", POSE_AS_DISCRETE="1"))["runs"]
    assert verdicts(runs) == {1: "pass"}


def test_the_only_one_of_all_pairs_with_the_default(cli, cards):
    cli(f"{ALL} -o all.json", **cards(count=1))
    cli(ALL.replace("--device all", "-o default.json"), **cards(count=1))
    assert "nothing pairs" not in cli("compare default.json all.json --strict").stdout


def test_a_repeat_tests_them_at_once_again(cli, cards):
    cli(f"{ALL} -o all.json", **cards(count=3))
    runs = cli.json("suite all.json", **cards(count=3))["runs"]
    assert list(verdicts(runs)) == [0, 1, 2] and len({run["ensemble"] for run in runs}) == 1
    assert {run["suite"]["planned"] for run in runs} == {3}


@pytest.mark.parametrize("has_software", [False, True])
def test_a_repeat_misses_a_card_that_has_dropped_out(cli, cards, lavapipe, has_software):
    cli(f"{ALL} -o all.json", **cards(count=3))
    result = cli.json("suite all.json", code=3, **cards(count=2),
                      **(lavapipe if has_software else {}))
    assert verdicts(result["runs"]) == {0: "pass", 1: "pass"}
    assert result["assessments"][0]["state"] == "not-checked"


@pytest.mark.slow
@pytest.mark.skipif(os.cpu_count() < 2, reason="needs two CPUs")
def test_a_check_up_measures_one_by_one_and_tests_all_at_once(cli, cards):
    process = cli.start("check --duration 1s --effort brief --format json", **cards(count=2))
    runs = json.loads(process.communicate(timeout=600)[0])["runs"]
    assert not overlap([run for run in runs if run["test"] == "gpu-bandwidth"])
    assert overlap(runs[-2:]) and verdicts(runs[-2:]) == {0: "pass", 1: "pass"}
    assert runs[-1]["suite"]["planned"] == len(runs)


@pytest.fixture
def odd_parts(cli, tmp_path):
    def find(runs):
        assessment, = cli.json("show", made_up.save(tmp_path / "cards.json", runs))["assessments"]
        return [(part["part"], part["device"]) for part in assessment["parts"]
                if "odd-sibling" in part["remarks"]]
    return find


@pytest.mark.parametrize("count, slow", [(2, [1]), (3, [0]), (4, [1, 2]), (8, [4, 5, 6, 7]),
                                         (2, []), (8, [])])
def test_slower_cards_are_odd_even_if_they_are_half(odd_parts, count, slow):
    runs = checkup(gpus=count)
    for index in range(count):
        made_up.scale(pick(runs, "gpu-bandwidth", index)["series"][0],
                      0.7 if index in slow else 1 - index / 100)
    assert odd_parts(runs) == [("gpu", index) for index in slow]


@pytest.mark.parametrize("rates, slow", [
    ([1, 0.94, 0.7], [2]), ([1, 0.8, 0.3], [1, 2]), ([1, 0.5, 0.5], [1, 2]),
    ([1, 0.92, 0.92, 0.68], [3]), ([1, 0.9, 0.88], [])])
def test_scatter_among_the_healthy_hides_no_slow_card(odd_parts, rates, slow):
    runs = checkup(gpus=len(rates))
    for index, rate in enumerate(rates):
        made_up.scale(pick(runs, "gpu-bandwidth", index)["series"][0], rate)
    assert odd_parts(runs) == [("gpu", index) for index in slow]


def test_one_name_with_less_memory_is_another_model(odd_parts):
    runs = checkup(gpus=2)
    made_up.scale(pick(runs, "gpu-bandwidth", 1)["series"][0], 0.67)
    for run in runs:
        if run["options"].get("device") == "1":
            run["machine"]["device"]["memory"] = 8 * made_up.GIB
    assert odd_parts(runs) == []


@pytest.mark.parametrize("change, is_odd", [
    ({}, True), ({"link_under_load": False}, False), ({"name": "Another card"}, False)])
def test_fewer_lanes_are_odd_at_any_speed(odd_parts, change, is_odd):
    runs = checkup(gpus=2)
    pick(runs, "transfer", 1)["machine"]["device"].update(link_width=8, **change)
    assert odd_parts(runs) == [("link", 1)] * is_odd


def test_unlike_cards_in_one_transfer_are_not_held_against_each_other(odd_parts):
    rates = {"Card": 25, "Card #2": 12, "Another card": 6}
    series = [{**made_up.curve("GB/s", {made_up.GIB: rate}, f"{place}/to-device"),
               "label": f"{name}: To device"} for place, (name, rate) in enumerate(rates.items())]
    run = made_up.run("transfer", *series, gpu=0)
    run["options"]["device"] = "all"
    assert odd_parts([run]) == [("link", 1)]


@pytest.mark.parametrize("name, part", [("one-narrow", ("link", 3)), ("slow-caches", ("gpu", 2))])
def test_the_samples_have_one_odd_sibling(odd_parts, samples, name, part):
    runs = json.loads((samples / f"verdicts/eight-gpus-{name}.json").read_text())["runs"]
    assert odd_parts(runs) == [part]


def test_like_cards_share_a_table(cli, tmp_path):
    runs = checkup(gpus=4)
    made_up.scale(pick(runs, "gpu-bandwidth", 1)["series"][0], 0.5, below=64 << 10)
    for run in runs:
        if run["options"].get("device") == "2":
            run["machine"]["device"]["name"] = "Another card"
    text = cli("show", made_up.save(tmp_path / "cards.json", runs)).stdout
    shared = text.split("3 × Card\n")[1].split("\n\n")[0]
    assert [line.split()[1] for line in shared.splitlines() if line.startswith("GPU")] == [
        "0", "1", "3"]
    assert shared.count("50% worse") == 1 and "GPU 2 (Another card, 0000:12:00.0)\n" in text
