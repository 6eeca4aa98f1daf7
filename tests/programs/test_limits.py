"""A limits file: reading it, judging by it, and drawing it from good results."""
import configparser
import json

import pytest

import made_up
from made_up import checkup, pick, save, scale

KEPT = "[expect]\ngpus = 2\nram = 64G\n[at-least]\nram.read = 80\n[at-most]\nram.latency = 150\n"


@pytest.fixture
def judge(cli):
    """The node that `fleet` makes of one result."""
    def hold(limits, code, runs=None):
        (cli.folder / "limits.ini").write_bytes(limits.encode())
        save(cli.folder / "node.json", runs or checkup(gpus=2))
        return cli.json("fleet node.json --limits limits.ini", code=code)["nodes"][0]
    return hold


def refusal(cli, limits, command="check"):
    (cli.folder / "limits.ini").write_text(limits)
    done = cli(f"{command} --limits limits.ini -o out.json", code=2)
    assert done.stdout == "" and not (cli.folder / "out.json").exists()
    return done.stderr


def failing(node):
    return [(each["key"], each.get("device"), each["state"]) for each in node["limits"]
            if each["state"] != "fine"]


def test_limits_judge_a_node_that_has_no_like(judge):
    node = judge(KEPT, 0)
    assert node["state"] == "fine" and len(node["limits"]) == 4 and failing(node) == []


def test_limits_alone_do_not_say_that_no_node_is_odd(cli, judge):
    judge("[expect]\ngpus = 2\n", 0)
    text = cli("fleet node.json --limits limits.ini").stdout
    assert "\nEvery limit is kept. Of 1" in text and "Too few like machines" in text


def test_a_batch_that_is_bad_throughout_fails(cli):
    for number in range(5):
        save(cli.folder / f"results/{number}.json", checkup())
    (cli.folder / "limits.ini").write_text("[at-least]\nram.read = 300\n")
    cli("fleet results")
    assert "Of 5: problem 5." in cli("fleet results --limits limits.ini", code=1).stdout


def test_a_broken_limit_names_the_card_the_figure_and_the_limit(cli, judge):
    runs = checkup(gpus=2)
    scale(pick(runs, "gpu-bandwidth", 1)["series"][0], 0.5)
    node = judge("[at-least]\ngpu.memory.read = 700\n", 1, runs)
    assert failing(node) == [("gpu.memory.read", 1, "faulty")]
    text = " ".join(cli("fleet node.json --limits limits.ini", code=1).stdout.split())
    assert "GPU 1 (Card, 0000:11:00.0): Device memory read bandwidth is 450" in text
    assert text.count("below the limit of 700 GB/s (gpu.memory.read).") == 1
    assert "Slower than like" not in text and "compare its clocks" in text


@pytest.mark.parametrize("section,end,factor,state,code", [
    ("at-most", "high", 1.001, "fine", 0), ("at-most", "high", 0.999, "undecided", 3),
    ("at-most", "low", 1.001, "undecided", 3), ("at-most", "low", 0.999, "problem", 1),
    ("at-least", "low", 0.999, "fine", 0), ("at-least", "value", 1, "undecided", 3),
    ("at-least", "high", 1.001, "problem", 1)])
def test_only_a_whole_margin_decides(judge, section, end, factor, state, code):
    figure, = (each for each in judge(KEPT, 0)["figures"] if each["key"] == "ram.latency")
    assert judge(f"[{section}]\nram.latency = {figure[end] * factor}\n", code)["state"] == state


@pytest.mark.parametrize("line,code", [
    ("gpus = 2", 0), ("gpus = 3", 1), ("gpus = 1", 1), ("ram = 65G", 0), ("ram = 66G", 1),
    ("ram = 32 GiB", 0), ("sockets = 2", 0), ("cores = 32", 1), ("link-lanes = x16", 0),
    ("link-lanes = 8", 0), ("link-generation = Gen5", 1), ("gpu-memory = 24G", 1),
    ("modules = 4", 2)])
def test_the_hardware_expected(judge, line, code):
    assert len(failing(judge(f"[expect]\n{line}\n", code))) >= (code > 0)


def test_modules_are_counted_and_the_slowest_speaks(judge):
    runs = checkup()
    runs[0]["machine"]["modules"] = [{"slot": "A", "speed": 4800}, {"slot": "B", "speed": 4400}]
    node = judge("[expect]\nmodules = 2\nmemory-speed = 4800 MT/s\n", 1, runs)
    assert failing(node) == [("memory-speed", None, "faulty")]


def test_an_idle_link_may_have_more_lanes_than_it_shows(judge):
    runs = checkup(gpus=2)
    for run in runs:
        if run["machine"].get("device", {}).get("index") == 1:
            run["machine"]["device"].update(link_width=4, link_under_load=False)
    assert failing(judge("[expect]\nlink-lanes = 16\n", 3, runs)) == [
        ("link-lanes", 1, "not-checked")]


def test_one_cards_figure_does_not_pass_for_another(judge):
    runs = checkup(gpus=2)
    del pick(runs, "transfer", 1)["series"][1]
    assert failing(judge("[at-least]\nlink.to-host = 5\n", 3, runs)) == [
        ("link.to-host", 1, "not-checked")]


def test_a_limit_may_find_its_figure_in_any_result_of_a_file(judge):
    runs = made_up.grid_runs(0)
    assert failing(judge("[at-most]\nram.latency = 200\n[at-least]\nram.read = 9\n", 0, runs)) == []


def test_a_key_that_no_result_gives_is_an_error(cli, judge):
    judge("[at-least]\nram.read = 9\n\ngpu.memory.copy = 5\n", 2)
    assert "line 4: no result gives “gpu.memory.copy”" in cli(
        "fleet node.json --limits limits.ini", code=2).stderr


def test_gpus_that_are_missing_are_no_mistake_in_the_file(cli, judge):
    judge("[expect]\ngpus = 2\n[at-least]\ngpu.memory.read = 5\n", 1, checkup())
    done = cli("fleet node.json --limits limits.ini -o a.md", code=1)
    assert done.stderr == "" and "gpu.memory.read" not in done.stdout
    assert "**gpu.memory.read:** at least 5 GB/s" in (cli.folder / "a.md").read_text()


def test_a_broken_limit_in_csv_is_no_memory_error(cli):
    runs = checkup()
    runs[0]["suite"]["limits"] = [
        {"bound": "at-most", "key": "ram.latency", "value": 9, "unit": "ns", "part": "ram"}]
    cli("show -o a.csv", save(cli.folder / "a.json", runs))
    node, = cli.json("fleet a.csv", code=1)["nodes"]
    assert node["state"] == "problem" and "Pass" in node["outcomes"][0]["text"]


@pytest.mark.parametrize("typed", [
    "\ufeff" + KEPT.replace("\n", "\r\n"), KEPT.upper(), KEPT.replace(" 80", '\xa0"80" ; why'),
    "Rack 3, as ordered\n\n" + KEPT,
    KEPT.replace("at-", "At_").replace(" = ", "\t=\t"), KEPT.replace("\n", "  # why\n\n"),
    KEPT.replace("150", "0,15 µs"), KEPT.replace("80", "80000 MB/s").replace("64G", "64 GiB"),
    KEPT.replace("80", "0.08TB/s"), KEPT.replace("[expect]", "; ordered\n [ expect ] ")])
def test_a_file_as_people_type_it(judge, typed):
    assert judge(typed, 0)["limits"] == judge(KEPT, 0)["limits"]


@pytest.mark.parametrize("text,words", [
    ("[at-most]\nram.latncy = 1", "line 2: no test gives a figure “ram.latncy”"),
    ("[at-most]\n\nram.latency = 1 GB/s", "line 3: “GB/s” is not a unit of “ram.latency”"),
    ("[at-least]\nram.read = 1 GB", "line 2: “GB” is not a unit"),
    ("[at-least]\nram.read = fast", "line 2: “fast” is no limit"),
    ("[at-least]\nram.read = -1", "line 2: “-1” is no limit"),
    ("[at-least]\nram.read = nan", "line 2: “nan” is no limit"),
    ("[at-least]\nram.read =", "line 2"), ("[at-least]\nram.read 5", "line 2"),
    ("[at-least]\nram.read = 3,000", "“3,000” in line 2 may be a fraction or thousands"),
    ("[at-least]\nram.read = 1\nRAM.read = 2", "line 3: line 2 has already set"),
    ("[at-least]\nram.read = 9\n[at-most]\nram.read = 2", "line 4: this ceiling lies below"),
    ("[atleast]\nram.read = 1", "line 1: there is no section [atleast]"),
    ("ram.read = 1", "line 1: “ram.read” stands in no section"),
    ("expect\ngpus: 8\n[at-most]\nram.latency = 9", "line 1: this is neither"),
    ("gpus: 8\n[at-most]\nram.latency = 9", "line 1: this is neither"),
    ("[at-most]\nram.latency = 150; ram.read = 3", "line 2"),
    ("[expect]\ngpu = 1", "line 2: [expect] has no key “gpu”"),
    ("[expect]\nram = 1000", "line 2: “ram” needs its unit"),
    ("[expect]\ngpus = 1.5", "line 2: “gpus” is a count"), ("# none\n[expect]", "no limit is set"),
    ("[at-most]\nram-refresh.p99 = 1", "line 2: this suite does not measure"),
    ("[at-most]\nram.latency.pages-small = 1", "line 2: this suite does not measure")])
def test_a_mistake_names_its_line_before_anything_runs(cli, text, words):
    assert words in refusal(cli, text)


def test_the_limits_file_is_not_written_over(cli):
    (cli.folder / "limits.md").write_text(KEPT)
    assert "is an input" in cli("check --limits limits.md -o limits.md", code=2).stderr


def test_every_figure_of_every_recorded_test_can_have_a_limit(cli, fixtures):
    files = sorted(fixtures.glob("releases/0.3.0/results/*.json"))
    units = {figure["key"]: figure["unit"] for result in cli.json("show", *files)["assessments"]
             for figure in result["figures"] if not figure["key"].startswith("imported")}
    assert len({key.split(".")[0] for key in units}) > 15
    (cli.folder / "limits.ini").write_text(
        "[at-least]\n" + "".join(f"{key} = 0 {unit}\n" for key, unit in units.items()))
    save(cli.folder / "all.json", [run for run in cli.json("show", *files)["runs"]
                                   if "errors" not in run and run["status"] == "complete"])
    process = cli.start("fleet all.json --limits limits.ini --format json")
    node, = json.loads(process.communicate()[0])["nodes"]
    assert {each["key"] for each in node["limits"] if each["state"] == "fine"} == {
        key.lower() for key in units}


@pytest.fixture
def measure(cli):
    def run(limits, *more, code, **environment):
        (cli.folder / "suite.txt").write_text("cpu-latency --sizes 16K --repeats 1\n")
        (cli.folder / "limits.ini").write_text(limits)
        return cli.json("suite suite.txt --limits limits.ini", *more, code=code, **environment)
    return run


def test_a_suite_keeps_its_limits_for_every_view(cli, measure):
    result = measure("[at-most]\nat-16k.latency = 0.0001\n", "-o", "a.json", "-o", "a.csv", code=1)
    part, = result["assessments"][0]["parts"]
    assert (part["state"], part["remarks"][0]) == ("faulty", "limit-broken")
    assert "above the limit of 0.0001 ns" in cli("show a.json").stdout
    assert cli.json("show a.csv")["assessments"][0]["state"] == "faulty"
    cli("fleet a.json", code=1)
    (cli.folder / "limits.ini").write_text("[at-most]\nat-16k.latency = 1 s\n")
    cli("fleet a.json --limits limits.ini")


def test_a_suite_without_gpus_can_count_them(measure, faulty):
    measure("[expect]\ngpus = 8\n", code=3, **faulty("crash-listing"))
    measure("[expect]\ngpus = 0\n", code=0)
    assert "not the expected 8" in json.dumps(measure("[expect]\ngpus = 8\n", code=1))


def test_a_close_call_is_measured_again(cli):
    (cli.folder / "suite.txt").write_text("cpu-latency --sizes 16K --repeats 1\n")

    def rounds(floor):
        (cli.folder / "limits.ini").write_text(f"[at-least]\nat-16k.latency = {floor}\n")
        process = cli.start("suite suite.txt --limits limits.ini --format jsonl -o a.json")
        events = [json.loads(line) for line in process.communicate()[0].splitlines()]
        result = json.loads((cli.folder / "a.json").read_text())["assessments"][0]
        return [event["event"] for event in events].count("round"), result

    count, result = rounds(0)
    assert count == 0 and result["state"] == "fine"
    for _ in range(20):
        count, result = rounds(result["figures"][0]["value"])
        assert count == 4 or result["limits"][0]["state"] != "not-checked"
        if count > 0:
            return
    pytest.fail("no figure that lay at its limit was measured again")


def test_drawn_limits_pass_their_results_and_fail_a_slow_machine(cli):
    for number, factor in enumerate([1, 1.02, 0.97, 1.01, 0.5]):
        runs = checkup(gpus=2)
        scale(pick(runs, "gpu-bandwidth", 1)["series"][0], factor)
        save(cli.folder / f"results/{number}.json", runs)
    done = cli("limits results -o results/limits.ini")
    assert "Left out: results/4.json" in done.stderr
    assert cli("limits results -o results/limits.ini").stdout == done.stdout
    drawn = configparser.ConfigParser()
    drawn.read(cli.folder / "results/limits.ini")
    assert drawn["expect"]["gpus"] == "2" and drawn["expect"]["ram"] == "64G"
    assert 700 < float(drawn["at-least"]["gpu.memory.read"]) < 873
    assert "l1.latency" not in drawn["at-most"] and "\n#l1.latency = " in done.stdout
    nodes = cli.json("fleet results --limits results/limits.ini", code=1)["nodes"]
    assert [node["state"] for node in nodes] == ["problem", *["fine"] * 4, "left-out"]


def test_limits_are_drawn_only_from_good_results_of_one_kind(cli):
    save(cli.folder / "a.json", checkup())
    save(cli.folder / "b.json", checkup(gpus=1))
    save(cli.folder / "cut.json", checkup()[:3])
    assert "unlike machines" in cli("limits a.json b.json", code=2).stderr
    assert "No result here" in cli("limits cut.json", code=2).stderr
    assert "gone.json" in cli("limits a.json gone.json", code=2).stderr
