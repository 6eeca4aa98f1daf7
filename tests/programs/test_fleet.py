import csv
import io
import itertools
import json
import os
import random

import pytest

MACHINE = {"cpu": "Example 9", "cores": 8, "ram": 64 << 30, "kernel": "6.8",
           "caches": [{"name": "L2", "size": 1 << 20, "line": 64, "count": 8}]}
GPU = {"index": 0, "name": "Example GPU", "type": "gpu", "driver": "550"}
SLOTS = ["A1", "B1", "C1", "D1"]


def point(x, value, noise):
    return {"x": x, "value": value, "low": value * (1 - noise), "high": value * (1 + noise),
            "samples": 9}


def sweep(test, unit, in_cache, in_memory, noise=0.01, method=1, machine=None, step=1, **options):
    points = [point(1 << power, in_cache if power < 20 else in_memory, noise)
              for power in range(12, 31, step)]
    return {"test": test, "method": method, "status": "complete", "options": {"seed": 1, **options},
            "machine": {**MACHINE, **(machine or {})},
            "series": [{"label": "Run", "x_unit": "B", "unit": unit, "points": points,
                        "marks": [{"name": "L2", "x": 1 << 20}]}]}


def bandwidth(value=100, **settings):
    return sweep("cpu-bandwidth", "GB/s", 800, value, **settings)


def latency(value=90, **settings):
    return sweep("cpu-latency", "ns", 3, value, **settings)


def link(value=50, **device):
    series = {"key": "to-device", "label": "To device", "x_unit": "B", "unit": "GB/s",
              "points": [point(1 << 20, 10, 0.01), point(1 << 28, value, 0.01)]}
    return {"test": "transfer", "method": 1, "status": "complete", "options": {"seed": 1},
            "machine": {**MACHINE, "device": {**GPU, **device}}, "series": [series]}


def error_test(verdict="pass", status="complete"):
    errors = {"verdict": verdict, "bad_bits": 3 * (verdict == "errors"), "share": 0.9,
              "bytes_tested": 1 << 30, "iterations": 1, "memory": "ram"}
    return {"test": "ram-errors", "method": 1, "status": status, "machine": MACHINE,
            "errors": errors, "series": []}


def finding(severity):
    return {"findings": [{"code": "hot", "severity": severity, "text": f"A {severity} of heat."}]}


def modules(slots, speed=4800):
    return [{"slot": slot, "size": 16 << 30, "type": "DDR5", "speed": speed} for slot in slots]


@pytest.fixture
def save(tmp_path):
    (tmp_path / "results").mkdir()

    def result(name, *runs, label=""):
        suite = {"id": name, "name": "overview", "label": label, "part": "overview"}
        document = {"format": "memscope", "version": 1,
                    "runs": [{**run, "suite": suite} for run in runs]}
        (tmp_path / "results" / f"{name}.json").write_text(json.dumps(document))
    return result


@pytest.fixture
def healthy(save):
    for number, factor in enumerate([1, 1.01, 0.99, 1.005, 0.995]):
        save(f"good{number}", latency(90 * factor), bandwidth(100 * factor))


def judge(cli, code, *flags):
    """The nodes in their order, by the names of their files."""
    return {os.path.basename(node["file"]).removesuffix(".json"): node
            for node in cli.json("fleet results", *flags, code=code)["nodes"]}


def unusual(nodes):
    return {name: node["state"] for name, node in nodes.items() if node["state"] != "fine"}


@pytest.mark.parametrize("run,flags,state", [
    (bandwidth(50), [], "odd"), (bandwidth(85), [], "odd"), (bandwidth(97), [], "fine"),
    (bandwidth(85), ["--tolerance", "20"], "fine"), (bandwidth(85, noise=0.2), [], "in-doubt"),
    (bandwidth(50, step=2), [], "odd"), (bandwidth(150), [], "fine"),
    (latency(120), [], "odd"), (latency(60), [], "fine")])
def test_odd_is_beyond_tolerance_and_noise(cli, save, healthy, run, flags, state):
    save("new", run)
    nodes = judge(cli, int(state == "odd"), *flags)
    assert nodes["new"]["state"] == state
    assert [name for name, node in nodes.items() if node["odd"]] == ["new"] * (state == "odd")


def test_it_says_what_is_odd_and_what_is_faster(cli, save, healthy):
    save("slow", latency(), bandwidth(50), label="rack 7")
    save("fast", latency(), bandwidth(150))
    first = next(iter(judge(cli, 1).values()))
    figure, = first["odd_figures"]
    assert (first["file"], first["label"]) == ("results/slow.json", "rack 7")
    assert (figure["topic"], figure["median"], figure["percent"]) == ("ram_bandwidth", 100, -50)
    text = cli("fleet results", code=1).stdout
    assert text.endswith("\nSome nodes need attention. Of 7: odd 1, fine 6.\n")
    assert "fast.json: Faster than like machines." in text


def test_a_wide_fleet_excuses_what_a_tight_one_does_not(cli, save):
    for value in range(85, 116, 3):
        save(f"node{value}", bandwidth(value))
    assert unusual(judge(cli, 0)) == {}


def test_several_bad_nodes_do_not_hide_each_other(cli, save, healthy):
    for name, value in [("a", 60), ("b", 50), ("c", 55), ("d", 52)]:
        save(name, bandwidth(value))
    assert list(unusual(judge(cli, 1))) == ["b", "d", "c", "a"]


def test_a_fleet_split_in_half_is_no_pass(cli, save):
    for number, value in enumerate([50, 50, 100, 100]):
        save(f"node{number}", latency(), bandwidth(value))
    assert {node["state"] for node in judge(cli, 0).values()} == {"not-judged"}
    assert "vary so widely" in cli("fleet results").stdout


def test_one_among_a_thousand_is_found_and_no_other(cli, save):
    chance = random.Random(1)
    for number in range(1000):
        save(f"node{number}", latency(90 * chance.lognormvariate(0, 0.03)),
             bandwidth((50 if number == 617 else 100) * chance.lognormvariate(0, 0.06)))
    assert unusual(judge(cli, 1)) == {"node617": "odd"}


def test_a_curve_without_its_level_is_held_to_a_wider_limit(cli, save, healthy):
    for name, value in [("little", 85), ("much", 50)]:
        run = bandwidth(value)
        del run["series"][0]["points"][:-1]
        save(name, run)
    assert unusual(judge(cli, 1)) == {"much": "odd", "little": "in-doubt"}


@pytest.mark.parametrize("settings", [
    {"machine": {"cpu": "Example 3"}}, {"machine": {"cores": 4}}, {"method": 7}, {"op": "write"},
    {"threads": 4}])
def test_unlike_figures_are_not_mixed(cli, save, healthy, settings):
    save("other", bandwidth(30, **settings))
    assert unusual(judge(cli, 0)) == {"other": "not-judged"}
    assert "not all could be judged" in cli("fleet results").stdout.splitlines()[-1]


def test_two_machines_are_too_few_however_often_they_are_named(cli, save):
    save("a", bandwidth(100))
    save("b", bandwidth(50))
    text = cli("fleet results results/a.json ./results/a.json", code=2).stdout
    assert "\nNo node could be judged. Of 2:" in text and "Too few like machines" in text


def test_csv_does_not_say_which_machines_are_alike(cli, healthy):
    for number in range(3):
        cli(f"show results/good{number}.json -o {number}.csv")
    assert "which machine" in cli("fleet 0.csv 1.csv 2.csv", code=2).stdout


def test_a_node_with_other_hardware_stays_among_its_peers(cli, save):
    for number in range(4):
        save(f"good{number}", bandwidth(machine={"modules": modules(SLOTS), "governor": "fast",
                                                 "ram": (64 << 30) - 4096 * number}))
    save("a-pulled", bandwidth(70, machine={"modules": modules(SLOTS[1:], 4000), "ram": 48 << 30}))
    save("patched", bandwidth(machine={"kernel": "6.9"}))
    save("silent", bandwidth())
    nodes = judge(cli, 1)
    assert unusual(nodes) == {"a-pulled": "odd", "patched": "differs"}
    assert [each["key"] for each in nodes["a-pulled"]["differences"]] == [
        "module", "memory_speed", "ram"]
    assert nodes["patched"]["differences"] == [{"key": "kernel", "usual": "6.8", "value": "6.9"}]


def test_each_gpu_is_held_against_those_of_its_name(cli, save):
    wide = {"link_width": 16, "link_under_load": True}
    for number in range(3):
        save(f"good{number}", link(**wide), link(index=1, **wide))
    save("a-idle", link(link_width=1), link(index=1))
    save("narrow", link(**wide), link(25, index=1, driver="560", **{**wide, "link_width": 8}))
    save("lost", link())
    save("other", link(10, name="Small GPU"), link(10, index=1, name="Small GPU"))
    nodes = judge(cli, 1)
    assert unusual(nodes) == {"narrow": "odd", "other": "not-judged", "lost": "odd"}
    assert [(each["topic"], each["device"]) for each in nodes["narrow"]["odd_figures"]] == [
        ("link", 1)]
    assert {each["key"] for each in nodes["narrow"]["differences"]} == {"driver", "link_width"}
    assert nodes["lost"]["differences"] == [{"key": "gpus", "usual": "2", "value": "1"}]


@pytest.mark.parametrize("run,state,code", [
    (error_test("errors"), "errors", 1), ({**bandwidth(), **finding("problem")}, "problem", 1),
    (error_test(status="running"), "unfinished", 3),
    ({**bandwidth(10), "status": "failed"}, "unfinished", 3),
    ({**bandwidth(), **finding("warning")}, "warning", 0), (error_test(), "fine", 0)])
def test_verdicts_and_findings_need_no_peers(cli, save, run, state, code):
    save("passed", error_test())
    save("new", run)
    assert judge(cli, code)["new"]["state"] == state


def test_the_worst_come_first(cli, save, healthy, tmp_path):
    save("v", bandwidth(), {**latency(), **finding("warning")})
    save("w", bandwidth(50))
    save("x", error_test(status="running"))
    save("y", {**bandwidth(), **finding("problem")})
    save("z", error_test("errors"))
    (tmp_path / "results/empty.json").touch()
    assert list(judge(cli, 1))[:7] == ["z", "y", "x", "w", "empty", "v", "good0"]


def test_an_unreadable_file_is_a_row(cli, healthy, tmp_path):
    results = tmp_path / "results"
    (results / "empty.json").touch()
    (results / "half.json").write_text((results / "good0.json").read_text()[:500])
    (results / "lost.json").symlink_to("nowhere")
    os.mkfifo(results / "pipe.json")
    (tmp_path / "bare").mkdir()
    nodes = judge(cli, 2, "absent.json", "bare")
    names = ["empty", "half", "lost", "pipe", "absent", "bare"]
    assert unusual(nodes) == dict.fromkeys(names, "unreadable")
    assert "cut short" in nodes["half"]["error"] and len(nodes) == 11


def test_what_is_not_meant_as_a_result_is_left_out(cli, healthy, tmp_path):
    names = ["fleet.json", "fleet.csv", "fleet.html", "fleet.md"]
    cli("fleet results", *(f"--output=results/{name}" for name in names))
    (tmp_path / "results/slurm-1.out").write_text("4 1.5\n8 1.6\n16 2.5\n")
    os.mkfifo(tmp_path / "results/pipe")
    (tmp_path / "results/older").mkdir()
    assert list(unusual(judge(cli, 0)).values()) == ["left-out"] * 7
    assert "is an input" in cli("fleet results -o results/good0.json", code=2).stderr


def test_names_and_labels_stay_text(cli, save, healthy, tmp_path):
    label = '=1+1,"<script>x</script>|\x1b[2J\n[a](b)'
    save("<img src=x>", bandwidth(50), label=label)
    results = os.fsencode(tmp_path / "results")
    os.rename(results + b"/good0.json", results + b"/\xff\n.json")
    text = cli("fleet results -o f.json -o f.csv -o f.html -o f.md", code=1).stdout
    rows = list(csv.DictReader(io.StringIO((tmp_path / "f.csv").read_text())))
    assert "\x1b" not in text
    assert json.loads((tmp_path / "f.json").read_text())["nodes"][0]["label"] == label
    assert len(rows) == 6
    assert rows[0]["label"] == "'" + label.replace("\x1b", " ").replace("\n", " ")
    assert (rows[0]["odd"], rows[0]["ram_bandwidth"]) == ("true", "50")
    page, markdown = ((tmp_path / name).read_text() for name in ("f.html", "f.md"))
    assert "&lt;img src=x&gt;" in page and "<script" not in page and "<img" not in page
    assert "[a](b)" not in markdown


def test_the_table_fits_a_terminal(cli, save):
    gpu = sweep("gpu-bandwidth", "GB/s", 30000, 4000, machine={"device": GPU})
    for number in range(4):
        save(f"{'long-' * 20}{number}", latency(), bandwidth(100 if number else 50), gpu, link(),
             error_test(), label="a label")
    lines = cli("fleet results", code=1, COLUMNS="110").stdout.splitlines()
    assert lines[0].split("  ")[-1].strip() == "To device" and "GPU read" in lines[0]
    assert f"{'long-' * 20}0.json" in [line.split(" ")[0] for line in lines]
    assert max(map(len, lines)) <= 110


def test_numbers_keep_their_point_in_any_locale(cli, healthy, german):
    for format_name in ("table", "json", "csv"):
        words = f"fleet results --tolerance 2.5 --format {format_name}"
        assert cli(words, **german).stdout == cli(words).stdout


@pytest.mark.parametrize("words", ["", "results --tolerance much", "results -o fleet.png"])
def test_a_bad_request_judges_nothing(cli, healthy, words):
    assert cli(f"fleet {words}", code=2).stdout == ""


def test_no_subset_of_an_unchanged_machines_overviews_has_an_odd_one(cli, samples):
    paths = sorted(samples.glob("gate/overview-*.json"))
    for subset in (each for count in (3, 4, 5) for each in itertools.combinations(paths, count)):
        states = [node["state"] for node in cli.json("fleet", *subset)["nodes"]]
        assert set(states) <= {"fine", "in-doubt"} and states.count("fine") >= len(subset) - 1


@pytest.mark.parametrize("bad", range(5))
def test_a_real_overview_with_half_the_bandwidth_is_found(cli, samples, tmp_path, bad):
    (tmp_path / "results").mkdir()
    for number, path in enumerate(sorted(samples.glob("gate/overview-*.json"))):
        document = json.loads(path.read_text())
        for run in document["runs"]:
            for each in run["series"][0]["points"]:
                if number == bad and run["test"] == "cpu-bandwidth" and each["x"] >= 32 << 20:
                    each.update({key: each[key] / 2 for key in ("value", "low", "high")})
        (tmp_path / f"results/{number}.json").write_text(json.dumps(document))
    assert unusual(judge(cli, 1)) == {str(bad): "odd"}


def test_a_node_that_lost_cores_says_so(cli, save):
    for number in range(3):
        save(f"good{number}", bandwidth(machine={"cores": 8}))
    save("halved", bandwidth(machine={"cores": 4}))
    assert judge(cli, 0)["halved"]["differences"] == [{"key": "cores", "usual": "8", "value": "4"}]
