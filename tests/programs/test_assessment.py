"""A result is judged once, and every view and exit code agrees with that judgement."""
import csv
import io
import random
import re
import subprocess

import pytest

import made_up
from made_up import GIB, checkup, error_test, overview, pick

EXIT_CODES = {"faulty": 1, "not-checked": 3}
WORDS = {"faulty": r"[Ff]aulty|Errors: |Problem",
         "not-checked": r"not checked|Not tested|so far|Failed|Unfinished|Running|Warning"}


@pytest.fixture
def save(tmp_path):
    return lambda name, runs: made_up.save(tmp_path / name, runs)


@pytest.fixture
def assess(cli, save):
    def of(runs):
        assessment, = cli.json("show", save("assessed.json", runs))["assessments"]
        return assessment
    return of


def states(assessment):
    """Of the parts that are not fine."""
    return {(part["part"], part.get("device")): part["state"] for part in assessment["parts"]
            if part["state"] != "fine"}


def find(run, code, severity, **more):
    run["findings"] = [{"code": code, "severity": severity, "text": f"Seen {code}.", **more}]
    return run


def spoil(run, bad_bits=3):
    run["errors"].update(verdict="errors", bad_bits=bad_bits)
    return run


def fail(run):
    run.update(status="failed", notes=[{"code": "failed", "text": "The worker died"}])
    if "errors" in run:
        run["errors"]["verdict"] = "not-tested"
    return run


def picture_text(cli, *paths):
    cli("show --chart curves", *paths, "-o", "picture.pdf")
    return " ".join(subprocess.check_output(["pdftotext", "-layout", cli.folder / "picture.pdf",
                                             "-"], text=True).split())


def first_colour(cli, *paths):
    cli("show", *paths, "-o", "report.html")
    return re.search(r'class="remark (\w+)"', (cli.folder / "report.html").read_text())[1]


@pytest.mark.parametrize("name, expected", {
    "check-h100": {},
    "check-cut-short": {("ram", None): "not-checked", ("gpu", 0): "not-checked"},
    "check-driver-crashed": {("gpu", None): "not-checked"},
    "check-slow-upload": {("link", 0): "attention"},
    "ecc-corrected": {("ram", None): "attention"},
    "ecc-uncorrectable": {("ram", None): "faulty"},
    "eight-gpus": {},
    "eight-gpus-one-faulty": {("gpu", 6): "faulty"},
    "eight-gpus-one-narrow": {("link", 3): "attention"},
    "eight-gpus-slow-caches": {("gpu", 2): "attention"}}.items())
def test_each_sample_has_its_right_reading(cli, samples, name, expected):
    assessment, = cli.json("show", samples / f"verdicts/{name}.json")["assessments"]
    assert states(assessment) == {("ram", None): "in-part", **expected}
    assert "/etc/" not in cli("show", samples / f"verdicts/{name}.json").stdout


def test_a_healthy_check_up_has_its_parts_and_keyed_figures(assess):
    assessment = assess(checkup(gpus=2))
    assert assessment["state"] == "fine" and [
        (part["part"], part.get("device")) for part in assessment["parts"]] == [
        ("ram", None), ("gpu", 0), ("link", 0), ("gpu", 1), ("link", 1)]
    figures = {(each["key"], each.get("device")): each for each in assessment["figures"]}
    assert len(figures) == len(assessment["figures"])
    for key, device, value in [
            ("ram.latency", None, 90), ("l2.latency", None, 4), ("ram.read", None, 120),
            ("ram.write.one", None, 15), ("l1.copy", None, 1632), ("gpu.memory.read", 1, 900),
            ("gpu.l2.latency", 0, 140), ("link.to-host", 1, 25)]:
        figure = figures[key, device]
        assert figure["low"] < figure["value"] == value < figure["high"]


def test_other_options_give_other_keys(assess):
    def keys(**options):
        run = made_up.run("cpu-bandwidth", made_up.host_curve("GB/s", 320, 160, 60, 20), **options)
        return [figure["key"] for figure in assess([run])["figures"]][-1]
    assert keys(op="triad", threads="all") == "ram.triad"
    assert keys(threads=4, pages="small") == "ram.read.threads-4.pages-small"


def test_a_run_that_a_suite_repeats_gets_numbered_keys(assess):
    runs = made_up.as_suite("own.txt", [], [made_up.grid_runs(0)[0] for _ in range(3)])
    assert [each["key"] for each in assess(runs)["figures"] if each["value"] == 90] == [
        "ram.latency", "ram.latency.2", "ram.latency.3"]


def test_a_transfer_over_several_cards_gives_each_link_its_figure(assess):
    rates = {"0/to-host": 25, "1/to-host": 25.1, "2/to-host": 2, "total/to-host": 52}
    run = made_up.run("transfer", *(made_up.curve("GB/s", {GIB: rate}, key)
                                    for key, rate in rates.items()), gpu=4, direction="to-host")
    run["options"]["device"] = "4,6,5"
    assessment = assess([run])
    assert [(each["key"], each.get("device")) for each in assessment["figures"]] == [
        *(("link.to-host.together", index) for index in (4, 6, 5)), ("link.to-host.total", None)]
    assert states(assessment) == {("link", 5): "attention"}


@pytest.mark.parametrize("code", ["uncorrected-errors", "bus-error", "corrupted-copy"])
def test_lost_data_is_a_fault_whatever_its_severity(assess, code):
    assert assess([find(error_test(0), code, "info")])["state"] == "faulty"


@pytest.mark.parametrize("code", ["under-way", "no-errors", "of-a-later-release"])
def test_a_skip_with_any_code_is_not_checked(assess, code):
    runs = overview()
    for run in runs:
        run["suite"]["skipped"] = [{"test": "gpu-errors", "code": code}]
    assert assess(runs)["state"] == "not-checked"


def test_a_severity_of_a_later_release_is_not_harmless(assess):
    assert assess([find(error_test(), "new", "fatal")])["state"] == "attention"


@pytest.mark.parametrize("share, state", [(0.0005, "not-checked"), (0.06, "in-part"),
                                          (0.5, "fine")])
def test_a_check_up_is_as_good_as_its_reach(assess, share, state):
    assert assess(checkup(share=share))["state"] == state


def test_a_pass_over_a_sliver_is_grey_in_every_view(cli, save, assess):
    assert assess([error_test(share=0.01)])["state"] == "in-part"
    assert first_colour(cli, "assessed.json") == "quiet"


@pytest.mark.parametrize("direction", [0, 1])
def test_a_link_is_judged_by_its_worse_direction(assess, direction):
    runs = checkup(gpus=1)
    made_up.scale(pick(runs, "transfer")["series"][direction], 0.1)
    assert states(assess(runs)) == {("link", 0): "attention"}
    for run in runs[7:]:
        run["machine"].get("device", {}).update(link_under_load=False, link_peak=0)
    assert states(assess(runs)) == {("link", 0): "attention"}


def test_a_gpu_is_held_against_its_siblings(assess):
    runs = checkup(gpus=4)
    made_up.scale(pick(runs, "gpu-bandwidth", 2)["series"][0], 0.6, below=8 << 20)
    assessment = assess(runs)
    assert states(assessment) == {("gpu", 2): "attention"}
    assert assessment["remarks"][0]["code"] == "odd-sibling"


@pytest.mark.parametrize("command", ["show", "compare good.json", "fleet"])
def test_a_remark_about_a_gpu_names_it(cli, save, command):
    save("good.json", checkup(gpus=3))
    runs = checkup(gpus=3)
    find(pick(runs, "gpu-errors", 1), "hot", "warning")
    pick(runs, "gpu-errors", 1)["traces"] = []
    find(pick(runs, "transfer", 2), "corrupted-copy", "problem")
    text = " ".join(cli.start(command, save("bad.json", runs)).communicate()[0].split())
    assert re.search(r"GPU 2 \(0000:12:00.0\)[^()]*Seen corrupted-copy", text)
    assert "Seen hot" not in text or re.search(r"GPU 1 \(Card, 0000:11:00.0\)[^()]*Seen hot", text)


@pytest.mark.parametrize("faulty", [0, 5, 7])
def test_a_picture_of_many_error_tests_leads_with_the_worst(cli, save, faulty):
    runs = [error_test(gpu) for gpu in range(8)]
    spoil(runs[faulty])
    text = picture_text(cli, save("all.json", runs))
    assert text.index(f"GPU {faulty} (") < text.index("Pass") > text.index("Errors: 3 bad bits")
    assert first_colour(cli, "all.json") == "bad"


def test_a_check_ups_picture_gives_its_verdicts(cli, save):
    runs = checkup(gpus=1)
    find(runs[0], "one-channel", "warning")
    text = picture_text(cli, save("check.json", runs))
    assert "RAM: look at this. Seen one-channel." in text and "Pass" not in text


def test_an_overviews_picture_has_its_curves_beside_a_gpu(cli, save):
    assert "Latency (ns)" in picture_text(cli, save("overview.json", overview(gpus=1)))


def corrected(count, seconds=20):
    run = find(error_test(), "corrected-errors", "warning", count=count)
    run["errors"]["seconds"] = seconds
    return [run]


@pytest.mark.parametrize("before, after, code, broken", [
    ([spoil(error_test())], [spoil(error_test())], 1, "faulty"),
    ([spoil(error_test(), 9)], [spoil(error_test(), 1)], 1, "faulty"),
    (corrected(1), [find(error_test(), "uncorrected-errors", "problem")], 1, "new-ecc-errors"),
    (corrected(1), corrected(500_000), 1, "more-ecc-errors"),
    (corrected(2), corrected(5), 0, None),
    (corrected(100), corrected(9000, seconds=2000), 0, None),
    (checkup(1), checkup(1)[:-2], 3, None),
    (checkup(share=0.58), checkup(share=0.2), 0, None)])
def test_compare_takes_its_exit_code_from_the_later_result(cli, save, before, after, code, broken):
    report = cli.json("compare", save("a.json", before), save("b.json", after), code=code)
    assert {pair.get("broken") for pair in report["pairs"]} == {broken} | (
        {None} if len(after) > 1 else set())


def test_compare_ends_with_lost_hardware(cli, save):
    later = on_machine(overview(1), ram=32 * GIB)
    text = cli("compare", save("a.json", overview(3)), save("b.json", later)).stdout
    line = text.splitlines()[-1]
    assert line.count(" is missing") == 3 and "GPU 1 (Card, 0000:11:00.0) is missing" in line


def test_a_fault_without_a_curve_has_a_picture(cli, save):
    run = {**find(fail(error_test()), "bus-error", "problem"), "series": []}
    assert "Faulty: bus error" in picture_text(cli, save("bus.json", [run]))


def test_a_comparisons_picture_tells_of_a_failure_beside_the_overview(cli, save):
    save("b.json", overview() + [fail(error_test(0))])
    cli("compare", save("a.json", overview()), "b.json", "-o", "change.pdf", code=3)
    assert b"The worker died" in subprocess.check_output(
        ["pdftotext", cli.folder / "change.pdf", "-"])


@pytest.fixture
def screen(cli, save):
    """The state of one node among four healthy ones."""
    def with_node(runs, code, make=lambda: checkup(gpus=2)):
        for number in range(4):
            save(f"nodes/good{number}.json", make())
        save("nodes/it.json", runs)
        nodes = {node["file"]: node for node in cli.json("fleet nodes", code=code)["nodes"]}
        it = nodes.pop("nodes/it.json")
        assert {node["state"] for node in nodes.values()} == {"fine"}
        return it
    return with_node


def on_machine(runs, **facts):
    for run in runs:
        run["machine"].update(facts)
    return runs


@pytest.mark.parametrize("gpus, state, code", [(1, "odd", 1), (0, "odd", 1), (3, "differs", 0)])
def test_a_node_that_lost_a_gpu_is_odd(screen, gpus, state, code):
    assert screen(checkup(gpus), code)["state"] == state


def test_a_node_that_lost_a_socket_is_held_against_its_own_processor(screen, save):
    for number in range(6):
        save(f"nodes/other{number}.json", on_machine(checkup(2), cpu="Other 8", cores=8,
                                                     packages=1, ram=32 * GIB))
    node = screen(on_machine(checkup(2), cores=8, packages=1, ram=32 * GIB), 1)
    assert node["state"] == "odd"
    assert {each["key"] for each in node["differences"]} == {"cores", "ram"}


@pytest.mark.parametrize("order", [(1, 1, 2, 2), (2, 2, 1, 1), (2, 1, 2, 1)])
@pytest.mark.parametrize("make", [checkup, lambda size: on_machine(checkup(), ram=size * 32 * GIB)])
def test_the_names_of_files_decide_no_tie(cli, save, order, make):
    for number, size in enumerate(order):
        save(f"nodes/{number}.json", make(size))
    nodes = sorted(cli.json("fleet nodes", code=1)["nodes"], key=lambda node: node["file"])
    assert [node["odd"] for node in nodes] == [size == 1 for size in order]


@pytest.mark.parametrize("counts, odd", [({0: 10, 2: 5, 1: 1}, [1]), ({2: 10, 0: 8}, []),
                                         ({2: 10, 0: 3}, [0] * 3)])
def test_a_common_amount_of_hardware_is_no_loss(cli, save, counts, odd):
    for gpus, count in counts.items():
        for number in range(count):
            save(f"nodes/{gpus}-{number}.json", overview(gpus))
    nodes = cli.json("fleet nodes", code=int(bool(odd)))["nodes"]
    assert [int(node["file"][len("nodes/")]) for node in nodes if node["odd"]] == odd


def test_every_gpu_needs_the_test_that_the_others_have(screen):
    runs = made_up.as_suite("own.txt", made_up.grid_runs(2), [error_test(), error_test(0)])
    assert screen(runs, 3)["state"] == "unfinished"


def test_several_nodes_that_lost_a_socket_make_no_class_of_their_own(cli, save):
    for number in range(11):
        lost = {"cores": 8, "packages": 1, "ram": 32 * GIB} if number < 3 else {}
        save(f"nodes/{number}.json", on_machine(checkup(), **lost))
    assert [node["state"] for node in cli.json("fleet nodes", code=1)["nodes"]] == (
        ["odd"] * 3 + ["fine"] * 8)


def test_a_node_without_the_error_test_that_the_others_have_is_unfinished(screen):
    assert screen(overview(2), 3)["state"] == "unfinished"


def test_one_name_with_other_caches_is_another_processor(screen):
    runs = on_machine(checkup(2), caches=[{**cache, "size": cache["size"] * 2}
                                          for cache in made_up.CACHES])
    made_up.scale(runs[0]["series"][0], 2)
    assert screen(runs, 0)["state"] == "not-judged"


def test_a_fleet_judges_caches(screen):
    runs = checkup(2)
    made_up.scale(runs[0]["series"][0], 1.6, above=32 << 10, below=1 << 20)
    assert [each["key"] for each in screen(runs, 1)["odd_figures"]] == ["l2.latency"]


def test_a_fleet_judges_summaries(screen):
    def matrix(latency):
        points = [{"x": x, "y": y, "value": latency} for x in range(4) for y in range(4) if x != y]
        return [made_up.run("core-to-core", {"key": "main", "label": "Pairs", "x_unit": "CPU",
                                             "y_unit": "CPU", "unit": "ns", "points": points})]
    odd, = screen(matrix(80), 1, lambda: matrix(40))["odd_figures"]
    assert odd["key"].startswith("core-to-core.") and odd["key"] != "core-to-core.main"


def test_a_fleets_column_holds_one_figure(cli, screen):
    runs = checkup(2)
    made_up.scale(runs[5]["series"][0], 0.5, above=16 << 20)
    assert [each["key"] for each in screen(runs, 1)["odd_figures"]] == ["ram.write"]
    rows = csv.DictReader(io.StringIO(cli("fleet nodes --format csv", code=1).stdout))
    assert {row["ram_bandwidth"] for row in rows} == {"120"}


def plant_bad_bits(runs, chance):
    spoil(chance.choice([run for run in runs if "errors" in run]), chance.randint(1, 1 << 40))
    return "faulty"


def plant_problem(runs, chance):
    find(chance.choice(runs), chance.choice(
        ["uncorrected-errors", "hot", "throttled", "of-a-later-release"]), "problem")
    return "faulty"


def plant_lost_data(runs, chance):
    run = fail(chance.choice(runs))
    find(run, "corrupted-copy" if "device" in run["machine"] else "bus-error", "problem")
    return "faulty"


def plant_failure(runs, chance):
    fail(chance.choice(runs))
    return "not-checked"


def plant_kill(runs, chance):
    last = chance.randrange(len(runs))
    del runs[last + 1:]
    runs[last]["status"] = "running"
    return "not-checked"


def plant_gap(runs, chance):
    if "suite" not in runs[0]:
        return plant_failure(runs, chance)
    del runs[chance.randrange(len(runs))]
    return "not-checked"


def plant_broken_driver(runs, chance):
    if "suite" not in runs[0]:
        return plant_kill(runs, chance)
    for run in runs:
        run["suite"]["skipped"] = [{"test": "gpu-errors", "code": "broken-driver",
                                    "reason": "A driver crashed"}]
    return "not-checked"


PLANTS = [plant_bad_bits, plant_problem, plant_lost_data, plant_failure, plant_kill, plant_gap,
          plant_broken_driver]
SHAPES = [
    checkup,
    lambda gpus: made_up.as_suite("own.txt", made_up.grid_runs(gpus), [error_test()]),
    lambda gpus: made_up.as_suite("soaks.txt", [], list(map(error_test, [None, 0, 1][:gpus + 2]))),
    lambda gpus: [error_test(), *map(error_test, range(gpus))],
    lambda gpus: [error_test(gpus or None)]]


@pytest.mark.mostly_slow(3)
@pytest.mark.parametrize("seed", range(len(PLANTS) * len(SHAPES) * 2))
def test_no_view_and_no_exit_code_calls_a_planted_fault_well(cli, save, seed):
    chance = random.Random(seed)
    shape, gpus = SHAPES[seed % len(SHAPES)], chance.choice([0, 1, 2, 4, 8])
    for number in range(3):
        save(f"nodes/good{number}.json", shape(gpus))
    cli("compare nodes/good0.json nodes/good1.json")
    runs = shape(gpus)
    state = PLANTS[seed % len(PLANTS)](runs, chance)
    bad = save("nodes/bad.json", runs)

    assert state in [each["state"] for each in cli.json("show", bad)["assessments"]]
    assert re.search(WORDS[state], cli("show", bad, "-o", "report.md").stdout)
    assert re.search(WORDS[state], (cli.folder / "report.md").read_text())
    assert re.search(WORDS[state], picture_text(cli, bad))
    cli("show", bad, "-o", "bad.csv")
    assert state in [each["state"] for each in cli.json("show bad.csv")["assessments"]]
    assert first_colour(cli, bad) == ("bad" if state == "faulty" else "warning")
    for words in ("compare nodes/good0.json nodes/bad.json", "fleet nodes",
                  "compare nodes/bad.json nodes/bad.json"):
        process = cli.start(words, "-o", "judged.html")
        text = process.communicate(timeout=600)[0]
        # Against a sound baseline, what broke is also a regression; and nothing may pair at all.
        assert process.returncode in (EXIT_CODES[state], 1, *[2] * (not text)), words
        assert not text or 'class="remark good"' not in (cli.folder / "judged.html").read_text()
