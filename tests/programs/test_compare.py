import json

import pytest


@pytest.fixture
def write(tmp_path):
    def result(name, values, test="cpu-bandwidth", spread=0.01, method=1, kernel="6.1", **options):
        points = [{"x": x, "value": value, "low": value * (1 - spread),
                   "high": value * (1 + spread), "samples": 9} for x, value in values.items()]
        run = {"test": test, "method": method, "label": "Run", "options": {"seed": 1, **options},
               "machine": {"kernel": kernel},
               "series": [{"label": "Run", "x_unit": "B", "points": points,
                           "unit": "ns" if "latency" in test else "GB/s"}]}
        document = {"format": "memscope", "version": 1, "runs": [run]}
        (tmp_path / name).write_text(json.dumps(document))
    result("base.json", {1024: 100, 4096: 100})
    return result


@pytest.mark.parametrize("value,spread,flags,code", [
    (100, 0.01, "", 0), (96, 0.01, "", 0), (90, 0.01, "", 1), (150, 0.01, "", 0),
    (90, 0.2, "", 0), (90, 0.01, "--tolerance 12.5", 0), (97, 0.01, "--tolerance 2", 0),
    (90, 0.01, "--tolerance 9", 1), (97, 0.01, "--tolerance 2 --by points", 1)])
def test_a_regression_is_beyond_both_tolerance_and_margins(cli, write, value, spread, flags, code):
    write("new.json", {1024: 100, 4096: value}, spread=spread)
    pair, = cli.json(f"compare base.json new.json {flags}", code=code)["pairs"]
    assert pair["points"][1]["percent"] == pytest.approx(value - 100)
    assert pair["regression"] == bool(code)


def test_for_latency_higher_is_worse(cli, write):
    write("fast.json", {1024: 1}, test="cpu-latency")
    write("slow.json", {1024: 2}, test="cpu-latency")
    assert "+100.0%" in cli("compare fast.json slow.json", code=1).stdout
    cli("compare slow.json fast.json")


def test_other_sizes_seed_and_effort_pair_over_the_shared_range(cli, write):
    write("new.json", {2048: 50, 8192: 50}, seed=2, effort="quick", sizes=[2048, 8192],
          kernel="6.9", op="read")
    pair, = cli.json("compare base.json new.json", code=1)["pairs"]
    assert [point["x"] for point in pair["points"]] == [2048, 4096]
    assert pair["differences"] == ["sizes: auto → 2K,8K", "effort: normal → quick",
                                   "kernel: 6.1 → 6.9"]


def test_a_step_between_two_points_is_no_regression(cli, write):
    write("coarse.json", {1024: 100, 4096: 10})
    write("fine.json", {1024: 100, 1536: 10, 4096: 10})
    cli("compare coarse.json fine.json")


def test_another_method_is_reported_but_no_regression(cli, write):
    write("new.json", {1024: 50}, method=2)
    assert "method: 1 → 2" in cli("compare base.json new.json").stdout


@pytest.mark.parametrize("values,options", [({1024: 100}, {"op": "write"}), ({8192: 100}, {})])
def test_nothing_to_pair(cli, write, values, options):
    write("new.json", values, **options)
    assert "nothing pairs" in cli("compare base.json new.json", code=2).stderr


def test_a_fleet(cli, write, tmp_path):
    write("good.json", {1024: 101})
    write("slow.json", {1024: 50})
    report = cli.json("compare base.json good.json missing.json slow.json -o all.png", code=1)
    assert [(pair["file"], pair["regression"]) for pair in report["pairs"]] == [
        ("good.json", False), ("slow.json", True)]
    assert (tmp_path / "all.png").exists()
    assert "≈ +1.0%" in cli("compare base.json good.json missing.json", code=2).stdout
    assert cli("compare base.json slow.json --format csv",
               code=1).stdout.endswith(",50,-50,0,1,1\n")


def test_csv_pairs_with_the_json_it_came_from(cli, write):
    cli("show base.json -o base.csv")
    assert cli.json("compare base.csv base.json")["pairs"][0]["median_percent"] == 0


def test_new_memory_errors_are_a_regression(cli, fixtures, tmp_path):
    failing = fixtures / "v1-verdict.json"
    sound = json.loads(failing.read_text())
    sound["runs"][0]["errors"] = {"verdict": "pass", "bytes_tested": 1 << 30}
    (tmp_path / "sound.json").write_text(json.dumps(sound))
    assert "→ Errors: 103 bad bits" in cli("compare sound.json", failing, code=1).stdout
    cli("compare", failing, "sound.json")
