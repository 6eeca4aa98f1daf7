"""Each key figure has a margin, and only a change beyond the margins is reported."""
import copy
import itertools
import json
import math
import random
import re
import statistics

import pytest

import made_up

KIB, MIB = 1 << 10, 1 << 20
GUEST = {"hypervisor": "KVM", "logical_cpus": 2}
BUSY = [{"code": "other-load", "text": "Busy."}]


def overview(gpus=0, spread=0.0005, rounds=11, machine=None, notes=()):
    runs = made_up.overview(gpus)
    for run in runs:
        run["machine"].update(machine or {})
        run["notes"] = list(notes)
        run["resolved"] = {"cpus": [0, 1] if run["options"].get("threads") == "all" else [0]}
        for point in (point for series in run["series"] for point in series["points"]):
            point.update(low=point["value"] * (1 - spread), high=point["value"] * (1 + spread),
                         samples=3 * rounds or 6, rounds=rounds)
    return runs


def scaled(runs, test, factor, above=16 * MIB, below=2 << 30):
    runs = copy.deepcopy(runs)
    for series in (series for run in runs if run["test"] == test for series in run["series"]):
        made_up.scale(series, factor, below, above)
    return runs


@pytest.fixture
def margins(cli, tmp_path):
    """In percent, by key."""
    def read(runs):
        result = runs if not isinstance(runs, list) else made_up.save(tmp_path / "one.json", runs)
        return {figure["key"]: 100 * math.log(figure["high"] / figure["low"]) / 2
                for figure in cli.json("show", result)["assessments"][0]["figures"]}
    return read


@pytest.fixture
def compare(cli, tmp_path):
    def text(before, after, flags="", code=0):
        made_up.save(tmp_path / "a.json", before)
        made_up.save(tmp_path / "b.json", after)
        return cli(f"compare a.json b.json {flags}", code=code).stdout
    return text


def changes(cli, *paths):
    process = cli.start("compare --format json", *paths)
    return [pair["series"] for pair in json.loads(process.communicate()[0])["pairs"]
            if pair.get("changed") or pair["regression"]]


def test_only_a_shared_or_busy_machine_pays_for_drift(margins):
    quiet, guest = margins(overview(1)), margins(overview(1, machine=GUEST))
    busy = margins(overview(1, notes=BUSY))
    assert max(quiet[key] for key in ("ram.latency", "ram.read", "ram.copy.one")) < 0.6
    assert all(5 < each[key] < 60 for each in (guest, busy) for key in ("ram.latency", "ram.read"))
    assert guest["gpu.memory.read"] == quiet["gpu.memory.read"] < 0.5


def test_scatter_widens_a_margin_and_rounds_narrow_it(margins):
    widths = [margins(overview(spread=0.02, rounds=rounds))["ram.latency"]
              for rounds in (4, 11, 60)]
    assert widths == sorted(widths, reverse=True) and widths[0] > 6 and widths[2] < 1.5
    assert (margins(overview(rounds=60, machine=GUEST))["ram.latency"]
            < 0.8 * margins(overview(machine=GUEST))["ram.latency"])


def test_a_result_without_rounds_gets_a_cautious_margin(margins):
    assert margins(overview(rounds=0))["ram.latency"] >= 2


def test_a_csv_file_from_before_margins_is_not_taken_for_a_quiet_machines(cli, margins, tmp_path):
    widths = []
    for spread in 0.001, 0.02:
        text = cli("show --format csv", made_up.save(tmp_path / "a.json",
                                                     overview(spread=spread, rounds=0)[1:2])).stdout
        (tmp_path / "old.csv").write_text(re.sub(r"(,[^,\n]*){10}$", "", text, flags=re.M))
        widths.append(margins(tmp_path / "old.csv")["cpu-bandwidth.ram"])
    assert 8 < widths[0] < 12 and widths[1] > 30


def test_the_size_with_rounds_gives_the_figure_in_every_format(cli, tmp_path):
    runs = overview(rounds=0, machine=GUEST)
    runs[0]["series"][0]["points"][-3].update(value=95, low=94, high=96, rounds=9)
    made_up.save(tmp_path / "a.json", runs[:1])
    cli("show a.json -o a.csv")
    cli("show a.csv -o b.json")
    figures = [cli.json("show", name)["assessments"][0]["figures"][-1]
               for name in ("a.json", "a.csv", "b.json")]
    for figure in figures:
        assert (figure["value"], figure["high"]) == (95, pytest.approx(figures[0]["high"], 1e-4))


@pytest.mark.parametrize("spread,shown", [(0, "90.0 ±0.5"), (0.009, "90.0 ±1.5"), (0.03, "90 ±5"),
                                          (0.2, "90 ±33"), (0.4, "90 +99/-47")])
def test_no_more_digits_are_shown_than_the_margin_supports(cli, tmp_path, spread, shown):
    made_up.save(tmp_path / "a.json", overview(spread=spread))
    text = cli("show a.json -o a.html -o a.md").stdout
    assert re.search(rf"^RAM +{re.escape(shown)} ", text, re.M)
    assert all(shown in (tmp_path / name).read_text() for name in ("a.html", "a.md"))


def test_a_small_change_is_reported_and_the_tolerance_decides_only_the_gate(compare):
    before = overview(1)
    after = scaled(overview(1), "gpu-bandwidth", 0.98)
    for flags, code in ("", 0), ("--tolerance 50", 0), ("--tolerance 1", 1):
        assert re.search(r"Device memory read bandwidth of GPU 0 \(.*\) fell 2%; nothing else",
                         compare(before, after, flags, code))
    assert "RAM latency fell 1%" not in compare(before, scaled(before, "cpu-latency", 0.995))
    assert "RAM latency fell 2%" in compare(before, scaled(before, "cpu-latency", 0.98))


def test_a_link_measured_in_rounds_needs_no_neighbours(compare):
    after = scaled(overview(1), "transfer", 0.9, above=900 * MIB)
    assert "Link to device of GPU 0" in compare(overview(1), after, code=1)
    compare(overview(1, rounds=0), after)


def test_a_guests_unsteady_link_may_move_further_than_a_steady_one(compare):
    for spread, code in (0.0005, 1), (0.015, 0):
        before = overview(1, spread=spread, machine=GUEST)
        compare(before, scaled(before, "transfer", 0.91, above=0), code=code)


def test_wide_margins_are_not_called_nothing(compare):
    assert "Nothing changed beyond noise." in compare(overview(), overview())
    assert "No change larger than 60% is visible." in compare(overview(machine=GUEST),
                                                              overview(machine=GUEST))
    lone = [{**overview(machine=GUEST)[0], "suite": None}]
    assert "No change larger than 45% is visible." in compare(lone, lone)


def shrunk(runs, end, former_end):
    """The latency's sizes between the two are as slow as those after them."""
    points = runs[0]["series"][0]["points"]
    slow = next(point for point in points if point["x"] > former_end)
    for point in points:
        if end < point["x"] <= former_end:
            point.update({key: slow[key] for key in ("value", "low", "high")})
    return runs


@pytest.mark.parametrize("settings,end,former_end,code", [
    ({}, 256 * KIB, MIB, 1), ({}, 4 * MIB, 16 * MIB, 1), ({}, 12 * MIB, 16 * MIB, 0),
    ({"machine": GUEST}, 256 * KIB, MIB, 1), ({"machine": GUEST}, 512 * KIB, MIB, 0),
    ({"machine": GUEST}, 4 * MIB, 16 * MIB, 0), ({"notes": BUSY}, 4 * MIB, 16 * MIB, 0)])
def test_a_shrunken_cache_regresses_unless_neighbours_explain_it(compare, settings, end, former_end,
                                                                 code):
    smaller = shrunk(overview(**settings), end, former_end)
    text = compare(overview(**settings), smaller, code=code)
    assert ("fell 75%" in text) == bool(code)
    assert ("neighbours or chance can explain" in text) == bool(settings and not code)
    assert ("rose 300%" in compare(smaller, overview(**settings))) == bool(code)


def test_lost_huge_pages_are_told_whatever_the_figures_do(compare):
    def granted(share):
        return [{**run, "resolved": {"huge_page_share": share}} for run in overview()]
    assert "huge_page_share: 100% → 0%" in compare(granted(1), granted(0))
    assert "huge_page_share" not in compare(granted(1), granted(0.95))


def test_a_fleet_tells_of_a_small_loss_without_failing(cli, tmp_path):
    for number in range(6):
        made_up.save(tmp_path / f"nodes/{number}.json",
                     scaled(overview(1), "gpu-bandwidth", 1 if number else 0.98))
    slower = [(node["file"], figure["key"]) for node in cli.json("fleet nodes")["nodes"]
              for figure in node["figures"] if figure["standing"] == "slower"]
    assert slower == [("nodes/0.json", "gpu.memory.read")]
    assert "A little slower" in cli("fleet nodes").stdout


def test_a_fleet_finds_a_shrunken_cache(cli, tmp_path):
    for number in range(5):
        made_up.save(tmp_path / f"nodes/{number}.json",
                     overview() if number else shrunk(overview(), 256 * KIB, MIB))
    assert "Usable L2: 256 KiB against 1 MiB (-75%)" in " ".join(
        cli("fleet nodes", code=1).stdout.split())


def test_a_shared_cache_that_was_empty_in_most_rounds_is_not_judged(compare):
    before, after = overview(machine=GUEST), overview(machine=GUEST)
    after[0]["series"][0]["points"][20].update(value=80, low=13, high=90, rounds=12)
    text = compare(before, after)
    assert "No change larger than 60% is visible" in text and re.search(r"12\.0 → \S+\?", text)


def test_a_fleet_does_not_hold_a_far_sweep_against_near_ones(cli, tmp_path):
    for number in range(5):
        runs = scaled(overview(), "cpu-bandwidth", 1 if number else 0.8)
        for series in (run["series"][0] for run in runs[1:] if number):
            series["points"] = [point for point in series["points"] if point["x"] <= 128 * MIB]
        made_up.save(tmp_path / f"nodes/{number}.json", runs)
    assert [node["state"] for node in cli.json("fleet nodes")["nodes"]] == (
        ["not-judged"] + ["fine"] * 4)


def simulate(generator, rounds, deviation):
    """A quiet machine whose rounds scatter normally, and far more than it drifts."""
    runs = overview(rounds=0)
    for points in (run["series"][0]["points"] for run in runs):
        for point in (points[3], points[11], points[20], points[-1]):
            low, value, high = statistics.quantiles(
                [point["value"] * generator.lognormvariate(0, deviation) for _ in range(rounds)],
                method="inclusive")
            point.update(value=value, low=low, high=high, rounds=rounds)
    return runs


@pytest.mark.slow
@pytest.mark.parametrize("rounds", [4, 11])
def test_margins_cover_normal_scatter_and_raise_few_alarms(cli, tmp_path, rounds):
    generator = random.Random(rounds)
    paths = [made_up.save(tmp_path / f"{number}.json", simulate(generator, rounds, 0.02))
             for number in range(12)]
    figures = [cli.json("show", path)["assessments"][0]["figures"] for path in paths]
    assert 0.93 < statistics.mean(
        first["low"] <= second["value"] <= first["high"]
        for both in itertools.permutations(figures, 2) for first, second in zip(*both)) < 0.999
    assert statistics.mean(bool(changes(cli, *pair))
                           for pair in itertools.combinations(paths, 2)) <= 0.05


@pytest.mark.parametrize("name,loss", [("overview", 0.5), ("h100-host", 0.25)])
def test_old_overviews_of_one_machine_differ_only_where_edited(cli, samples, tmp_path, name, loss):
    paths = sorted(samples.glob(f"gate/{name}-*.json"))
    assert len(paths) >= 5
    assert [changes(cli, *pair) for pair in itertools.permutations(paths, 2)
            if changes(cli, *pair)] == []
    for baseline, later in zip(paths, paths[1:]):
        runs = json.loads(later.read_text())["runs"]
        made_up.save(tmp_path / "slow.json", scaled(runs, "cpu-bandwidth", 1 - loss, 48 * MIB))
        cli("compare", baseline, "slow.json", code=1)
        if name == "h100-host":
            made_up.save(tmp_path / "slow.json", scaled(runs, "gpu-bandwidth", 0.98, 48 * MIB))
            assert changes(cli, baseline, "slow.json") == ["H100 80GB HBM3, Read"]


def test_the_sample_with_a_quarter_of_its_l2_regresses(cli, samples):
    assert "Usable L2 fell 75%" in cli("compare", samples / "gate/l2-whole.json",
                                       samples / "gate/l2-quarter.json", code=1).stdout
