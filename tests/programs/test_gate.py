"""`compare` as a gate: it fails broken runs and real losses, and passes an unchanged machine."""
import copy
import csv
import json
import shutil

import pytest

KIB, MIB = 1 << 10, 1 << 20
SIZES = [int(4 * KIB * 2 ** (step / 2)) for step in range(37)]
MARKS = [{"name": "L1", "x": 32 * KIB}, {"name": "L2", "x": MIB}, {"name": "L3", "x": 16 * MIB}]


def point(x, value, **more):
    return {"x": x, "value": value, "low": value * 0.99, "high": value * 1.01, "samples": 9, **more}


def series(points, key="only", **more):
    return {"key": key, "label": key, "x_unit": "B", "unit": "GB/s", "points": points, **more}


def run(*all_series, test="cpu-bandwidth", options=None, **more):
    return {"test": test, "method": 1, "label": "Run", "status": "complete",
            "options": {"seed": 1, **(options or {})}, "series": list(all_series), **more}


def sweep(l3=100, ram=40, l3_end=16 * MIB, scale=1, **more):
    steps = [(32 * KIB, 400), (MIB, 200), (l3_end, l3), (SIZES[-1], ram)]
    return run(series([point(x, scale * next(rate for end, rate in steps if x <= end))
                       for x in SIZES], marks=MARKS), **more)


def soak(verdict="pass", bad_bits=0, share=0.9, seconds=3600, **more):
    return run(test="gpu-errors", **more,
               errors={"verdict": verdict, "bytes_tested": int(share * 1000) * MIB, "share": share,
                       "bad_bits": bad_bits, "seconds": seconds})


def transfer(slow=(), keys=("up",)):
    return run(*(series([point(x, 5 if index in slow else 10) for index, x in enumerate(SIZES)],
                        key) for key in keys), test="transfer")


@pytest.fixture
def save(tmp_path):
    def write(name, *runs):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"format": "memscope", "version": 1, "runs": runs}))
    return write


@pytest.fixture
def gate(cli, save):
    def compare(baseline, new, flags="", *, code):
        save("base.json", baseline)
        save("new.json", new)
        return cli.json(f"compare base.json new.json {flags}", code=code)
    return compare


def failing_rows(cli, words):
    rows = csv.DictReader(cli(f"compare {words} --format csv", code=1).stdout.splitlines())
    return [row for row in rows if row["regression"] == "1"]


def failing_levels(report):
    return [level["name"] for pair in report["pairs"] for level in pair["levels"]
            if level["regression"]]


@pytest.mark.parametrize("baseline,new,broken", [
    (sweep(), sweep(status="failed"), "failed"),
    (sweep(), run(series([]), status="failed"), "failed"),
    (sweep(), run(series([])), "failed"),
    (sweep(), sweep(status="cancelled"), "cut-short"),
    (sweep(), sweep(status="failed", method=2), "failed"),
    (soak(), soak("not-tested"), "not-tested"),
    (soak(), run(series([point(1, 5)], x_unit="s"), test="gpu-errors"), "not-tested"),
    (soak(), soak(status="cancelled"), "cut-short"),
    (soak(options={"duration": 3600}), soak(seconds=2, options={"duration": 3600}), "cut-short"),
    (soak(), soak(share=0.001), "less-tested"),
    (soak(), soak(share=0.48), "less-tested"),
    (soak(share=0.4), soak(share=0.001), "less-tested"),
    (soak(), soak("errors", 3), "new-errors"),
    (sweep(), soak("errors", 3), "new-errors"),
    (soak(), soak("errors", 3, options={"patterns": "modulo"}), "new-errors"),
    (soak("errors", 3), soak("errors", 4), "more-errors")])
def test_a_broken_run_fails(cli, gate, baseline, new, broken):
    assert gate(baseline, new, code=1)["pairs"][0]["broken"] == broken
    assert [row["unit"] for row in failing_rows(cli, "base.json new.json")] == [broken]
    assert ": regression" in cli("compare base.json new.json --by points", code=1).stdout


@pytest.mark.parametrize("both,code", [
    (soak(status="cancelled"), 0), (soak(share=0.001), 0), (sweep(status="cancelled"), 3),
    (soak(seconds=2, options={"duration": 3600}), 0)])
def test_what_was_as_short_before_is_no_regression(gate, both, code):
    assert gate(both, both, code=code)["regressions"] == 0


def test_a_cliff_that_moved_a_little_fails_only_by_points(gate):
    assert gate(sweep(), sweep(l3_end=8 * MIB), code=0)["pairs"][0]["by"] == "levels"
    gate(sweep(), sweep(l3_end=8 * MIB), "--by points", code=1)


@pytest.mark.parametrize("new,levels", [
    (sweep(ram=20), ["RAM"]), (sweep(l3=80), ["L3"]), (sweep(l3=40), ["L3"]),
    (sweep(scale=0.9), ["L1", "L2", "L3", "RAM"])])
def test_a_slower_level_fails_even_if_it_has_vanished(cli, gate, new, levels):
    assert failing_levels(gate(sweep(), new, code=1)) == levels
    assert failing_rows(cli, "base.json new.json")


def test_sizes_beyond_the_last_level_are_judged(gate):
    def endless(scale):
        result = sweep(test="cpu-latency")
        result["series"][0].update(unit="ns", points=[
            point(x, 1 if x <= 32 * KIB else 4 if x <= MIB else 12 * (scale if x > 64 * MIB else 1))
            for x in SIZES])
        return result
    assert gate(endless(1), endless(1.06), code=0)["pairs"][0]["by"] == "levels"
    gate(endless(1), endless(1.5), code=1)


def test_a_few_sizes_are_judged_against_a_sweep(gate):
    gate(sweep(), run(series([point(16 * KIB, 400), point(SIZES[-1], 40)])), code=0)
    gate(sweep(), run(series([point(16 * KIB, 400), point(SIZES[-1], 20)])), code=1)


@pytest.mark.parametrize("slow,code", [([20], 0), ([36], 0), ([5, 6, 20], 0), ([34, 35, 36], 1)])
def test_without_levels_neighbours_must_agree(gate, slow, code):
    assert gate(transfer(), transfer(slow), code=code)["pairs"][0]["by"] == "neighbours"


def test_by_levels_does_not_pass_what_it_cannot_judge(gate):
    assert gate(transfer(), transfer(range(37)), "--by levels", code=2)["regressions"] == 0


@pytest.mark.parametrize("slow,code", [([(1, 2)], 0), ([(1, 0), (1, 2), (1, 3)], 1)])
def test_in_a_matrix_a_line_must_agree(gate, slow, code):
    def matrix(cells):
        return run(series([point(x, 90 if (x, y) in cells else 30, y=y) for x in range(4)
                           for y in range(4) if x != y], x_unit="CPU", y_unit="CPU", unit="ns"),
                   test="core-to-core")
    gate(matrix([]), matrix(slow), code=code)


def test_a_folder_gives_the_spread_between_runs(cli, save, tmp_path):
    for index, scale in enumerate([1, 1.08, 0.94, 1.03]):
        save(f"good/{index}.json", sweep(scale=scale, id=f"run-{index}"))
    shutil.copy(tmp_path / "good/0.json", tmp_path / "good/copy.json")
    save("good/broken.json", sweep(scale=0.1, status="failed"))
    (tmp_path / "good/notes.txt").write_text("Taken before the move.\n")
    save("usual.json", sweep(scale=0.88))
    save("halved.json", sweep(ram=20))
    assert cli.json("compare good usual.json")["pairs"][0]["baseline_runs"] == 4
    assert failing_levels(cli.json("compare good halved.json", code=1)) == ["RAM"]
    assert "notes.txt" in cli("compare good usual.json").stderr
    cli("compare good/0.json usual.json", code=1)


def test_steady_runs_make_a_tight_gate_that_a_file_cannot_widen_for_itself(cli, save):
    for index, scale in enumerate([1, 1.005, 0.995, 0.88]):
        save(f"good/{index}.json", sweep(scale=scale, id=f"run-{index}"))
    cli("compare good good/3.json", code=1)


def test_an_empty_folder_is_refused(cli, save, tmp_path):
    (tmp_path / "good").mkdir()
    save("new.json", sweep())
    assert "holds no results" in cli("compare good new.json", code=2).stderr


def test_what_is_missing_is_listed_once_and_fails_when_strict(cli, save):
    for name in ("good/a.json", "good/b.json"):
        save(name, transfer(keys=("up", "down")), sweep(), soak())
    save("new.json", transfer(), soak())
    assert [(entry["test"], entry["whole_run"])
            for entry in cli.json("compare good new.json")["missing"]] == [
        ("transfer", False), ("cpu-bandwidth", True)]
    assert "new.json: transfer: Run: down" in cli("compare good new.json").stdout
    assert [row["unit"] for row in failing_rows(cli, "good new.json --strict")] == ["missing"] * 2


def test_another_method_fails_when_strict(cli, gate):
    gate(sweep(), sweep(method=2), code=0)
    assert [row["unit"] for row in failing_rows(cli, "base.json new.json --strict")] == [
        "other-method"]


def on_device(asked, index):
    return sweep(test="gpu-bandwidth", options={"device": asked},
                 machine={"device": {"index": index, "name": f"Card {index}"}})


def threaded(asked, count, **options):
    return sweep(options={"threads": asked, **options}, resolved={"threads": count, "isa": "avx"})


@pytest.mark.parametrize("baseline,new,pairs", [
    (on_device("auto", 0), on_device("0", 0), True),
    (on_device("auto", 0), on_device("auto", 1), True),
    (on_device("auto", 1), on_device("0", 0), False),
    (threaded("all", 2), threaded(2, 2, isa="avx"), True),
    (threaded("all", 2), threaded("all", 16), True),
    (threaded("all", 2), threaded(1, 1), False),
    (threaded(1, 1), threaded(1, 1, op="copy"), False)])
def test_runs_pair_by_what_their_options_came_to(cli, save, baseline, new, pairs):
    save("base.json", baseline)
    save("new.json", new)
    assert ("nothing pairs" not in cli("compare base.json new.json",
                                       code=0 if pairs else 2).stderr) == pairs


@pytest.mark.parametrize("old,new", [(0.9, 0.6), (0.1, 0.08)])
def test_a_pass_over_a_little_less_memory_passes(gate, old, new):
    gate(soak(share=old), soak(share=new), "--strict", code=0)


def test_a_pass_meant_to_run_forever_is_not_headed_cut_short(cli, save):
    save("stopped.json", soak(status="cancelled", options={"duration": "forever"}))
    assert "Pass: no errors\n" in cli("show stopped.json").stdout


def test_a_stopped_pass_is_headed_cut_short_without_its_options(cli, save):
    save("stopped.json", soak(status="cancelled", options={"duration": 7200}))
    cli("show stopped.json -o stopped.csv")
    assert "Pass: no errors, cut short\n" in cli("show stopped.csv").stdout


@pytest.mark.parametrize("baseline,asked,code", [
    (on_device("auto", 0), {"device": "0"}, 1), (on_device("0", 0), {"device": "auto"}, 1),
    (threaded("all", 2), {"threads": 2}, 1), (threaded(2, 2), {"threads": "all"}, 1),
    (threaded(1, 1), {"threads": 1, "cpus": "0"}, 1),
    (soak(resolved={"size": MIB}), {"size": MIB}, 1),
    (on_device("1", 1), {"device": "0"}, 3), (threaded(1, 1), {"threads": 1, "op": "copy"}, 3)])
def test_a_run_that_failed_before_it_chose_still_pairs(cli, save, baseline, asked, code):
    save("base.json", transfer(), baseline)
    save("new.json", transfer(), run(test=baseline["test"], options=asked, status="failed"))
    report = cli.json("compare base.json new.json", code=code)
    assert [pair["broken"] for pair in report["pairs"] if "broken" in pair] == ["failed"] * (
        code == 1)


@pytest.mark.parametrize("first,last,levels", [
    (0, MIB, ["L3", "RAM"]), (64 * KIB, SIZES[-1], ["L1"]), (8 * KIB, 256 * MIB, [])])
def test_levels_outside_the_new_curve_are_missing(cli, save, first, last, levels):
    short = sweep()
    curve = short["series"][0]
    curve["points"] = [one for one in curve["points"] if first <= one["x"] <= last]
    save("good/a.json", sweep())
    save("good/b.json", sweep(scale=1.01))
    save("new.json", short)
    assert [entry["level"] for entry in cli.json("compare good new.json")["missing"]] == levels
    shown = cli("compare good new.json --strict", code=1 if levels else 0).stdout
    assert all(f"cpu-bandwidth: Run: {level}\n" in shown for level in levels)


@pytest.mark.parametrize("spoil", [lambda path: path.write_text('{"format": "mems'),
                                   lambda path: path.symlink_to("gone.json")])
def test_an_unreadable_baseline_file_fails_when_strict(cli, save, tmp_path, spoil):
    save("good/a.json", sweep())
    save("new.json", sweep())
    cli("compare good new.json --strict")
    spoil(tmp_path / "good/b.json")
    assert "b.json" in cli("compare good new.json").stderr
    assert "needs every file" in cli("compare good new.json --strict", code=2).stderr


def test_a_label_that_read_and_copy_share_pairs_neither(cli, save):
    save("read.json", sweep(id="first"))
    save("both.json", sweep(id="first"), sweep(scale=0.5, options={"op": "copy"}))
    cli("show read.json -o read.csv")
    for words in ("read.csv both.json", "both.json read.csv"):
        assert [pair["median_percent"] for pair in cli.json(f"compare {words}")["pairs"]] == [0]


@pytest.mark.parametrize("old,new,paired", [
    (["Read"], ["Copy"], 0), (["Read"], ["Read", "Copy"], 1), (["Read", "Copy"], ["Copy"], 1),
    (["Read", "Write"], ["Copy", "Write"], 1), (["Read", "Copy"], ["Copy", "Read"], 2)])
def test_another_tools_read_never_pairs_with_copy(cli, tmp_path, old, new, paired):
    rates = {"Read": 40, "Write": 30, "Copy": 20}
    for name, columns in (("old.csv", old), ("new.csv", new)):
        rows = [["Size (KB)", *(f"{column} (GB/s)" for column in columns)],
                *([str(size), *(str(rates[column]) for column in columns)] for size in (4, 8, 16))]
        (tmp_path / name).write_text("".join(",".join(row) + "\n" for row in rows))
    if paired:
        assert [pair["median_percent"]
                for pair in cli.json("compare old.csv new.csv")["pairs"]] == [0] * paired
    else:
        cli("compare old.csv new.csv", code=2)


@pytest.mark.parametrize("baseline,new,code", [
    ("same-a", "same-b", 0), ("same-b", "same-a", 0), ("errors-pass", "errors-worker-killed", 1),
    ("bandwidth-whole", "bandwidth-worker-killed", 1)])
def test_sample_pairs(cli, samples, baseline, new, code):
    cli("compare", samples / f"gate/{baseline}.json", samples / f"gate/{new}.json", code=code)


def halve_ram_bandwidth(runs):
    halved = copy.deepcopy(runs)
    for curve in (one for each in halved for one in each["series"] if one["unit"] == "GB/s"):
        for far in (one for one in curve["points"] if one["x"] > 32 * MIB):
            far.update({key: far[key] / 2 for key in ("value", "low", "high")})
    return halved


def test_four_sample_overviews_gate_the_fifth(cli, samples, save, tmp_path):
    paths = sorted(samples.glob("gate/overview-*.json"))
    codes = []
    for fifth in paths:
        (tmp_path / fifth.stem).mkdir()
        for other in set(paths) - {fifth}:
            shutil.copy(other, tmp_path / fifth.stem)
        process = cli.start("compare", fifth.stem, fifth)
        process.communicate()
        codes.append(process.returncode)
        save("halved.json", *halve_ram_bandwidth(json.loads(fifth.read_text())["runs"]))
        assert "RAM" in failing_levels(cli.json("compare", fifth.stem, "halved.json", code=1))
    assert sorted(codes) in ([0] * 5, [0] * 4 + [1])
