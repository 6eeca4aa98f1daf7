"""The figures that sum up refresh, forwarding and loaded latency, measured and from files."""
import json

import pytest


def figures(run):
    return {figure["key"]: figure["value"] for figure in run["summary"]["figures"]}


def write_run(path, test, points, x_unit, unit, y_unit=None, **keys):
    series = {"label": "Made up", "x_unit": x_unit, "unit": unit, "points": points}
    if y_unit:
        series["y_unit"] = y_unit
    path.write_text(json.dumps({"format": "memscope", "version": 1, "runs": [
        {"test": test, "status": "complete", "method": 2, "series": [series], **keys}]}))
    return path


def reopen(cli, path):
    return cli.json(f"show {path}")["runs"][0]


def test_refresh_gives_a_rising_distribution_of_real_misses(cli):
    run = cli.measure("ram-refresh --repeats 1")
    points = run["series"][0]["points"]
    values = [point["value"] for point in points]
    assert points[-1]["x"] == 99.99 and values == sorted(values)
    assert figures(run)["median"] > 20 and run["resolved"]["timer_ns"] > 0
    assert ("refresh_interval_ns" in run["resolved"]) == ("refresh-interval" in figures(run))


def write_refresh(path, tail_ns=400, **resolved):
    points = [{"x": 50, "value": 80}, {"x": 99, "value": 350}, {"x": 99.99, "value": tail_ns}]
    return write_run(path, "ram-refresh", points, "percentile", "ns", resolved=resolved)


def test_refresh_says_only_what_was_found(cli, tmp_path):
    path = tmp_path / "refresh.json"
    found = reopen(cli, write_refresh(path, traces=9, refresh_interval_ns=7800,
                                      refresh_stall_ns=351))
    assert figures(found)["time-lost"] == 4.5 and "remark" not in found["summary"]
    none = reopen(cli, write_refresh(path, tail_ns=9000, traces=9))
    assert set(figures(none)) == {"median", "p99", "p99.99"}
    assert "no clear rhythm" in none["summary"]["remark"]
    assert "interrupts" in none["summary"]["remark"]
    assert "points alone" in reopen(cli, write_refresh(path))["summary"]["remark"]
    lone = reopen(cli, write_refresh(path, traces=1, refresh_interval_ns=7800))
    assert "Only one trace" in lone["summary"]["remark"]


def compare(cli, arguments, code):
    pair, = json.loads(cli(f"compare {arguments} --format json", code=code).stdout)["pairs"]
    return {figure["key"]: figure for figure in pair["summary"]}


def regressed(changes):
    return [key for key, figure in changes.items() if figure["regression"]]


def test_a_longer_refresh_interval_is_better(cli, tmp_path):
    write_refresh(tmp_path / "a.json", traces=9, refresh_interval_ns=3900)
    write_refresh(tmp_path / "b.json", traces=9, refresh_interval_ns=7800)
    text = cli("compare a.json b.json").stdout
    assert (text.index("3.900 ±0.008 µs → 7.800 ±0.016 µs") < text.index("+100.0% better")
            < text.index("Median change"))
    assert regressed(compare(cli, "b.json a.json", 1)) == ["refresh-interval"]
    assert ",summary,,,,,,0,1" in cli("compare b.json a.json --format csv", code=1).stdout
    cli("compare b.json a.json --by points")
    cli("compare b.json a.json --tolerance 60")


def test_interrupts_are_no_regression(cli, tmp_path):
    for name, factor in ("a", 1), ("b", 3):
        points = [{"x": 99, "value": 350}] + [
            {"x": x, "value": 4000 * factor} for x in (99.9, 99.95, 99.98, 99.99)]
        write_run(tmp_path / f"{name}.json", "ram-refresh", points, "percentile", "ns")
    changes = compare(cli, "a.json b.json", 0)
    assert changes["p99"]["judged"] and not changes["p99.99"]["judged"]
    cli("compare a.json b.json --by points", code=1)


def test_a_summary_is_held_against_the_median_of_repeats(cli, tmp_path):
    (tmp_path / "good").mkdir()
    for name, stall in [("good/a", 300), ("good/b", 310), ("good/c", 340), ("near", 345),
                        ("far", 550)]:
        write_refresh(tmp_path / f"{name}.json", traces=9, refresh_interval_ns=7800,
                      refresh_stall_ns=stall)
    assert compare(cli, "good near.json", 0)["refresh-stall"]["baseline"] == 310
    assert regressed(compare(cli, "good far.json", 1)) == ["refresh-stall"]


def test_forwarding_fills_the_map(cli):
    run = cli.measure("cpu-forwarding --store-bytes 16 --load-bytes 8 --across page --repeats 1")
    assert len(run["series"][0]["points"]) == 64 * 64
    assert {"independent", "across"} <= set(figures(run))
    assert len({"forwarded", "within-store"} & set(figures(run))) == 1
    assert figures(run)["independent"] > 0.1


def test_forwarding_refuses_widths_that_no_instruction_has(cli):
    assert "4, 8 or 16" in cli("run cpu-forwarding --store-bytes 16 --load-bytes 1", code=2).stderr


def write_map(path, within, options=None, **keys):
    def cycles(store, load):
        if load + 4 <= store or store + 8 <= load:
            return 1
        if store <= load <= store + 4:
            return 12 if store > 56 else within(load - store)
        return 19
    points = [{"x": x, "y": y, "value": cycles(x, y)} for x in range(64) for y in range(64)]
    return write_run(path, "cpu-forwarding", points, "store offset", "cycles", "load offset",
                     options={"store-bytes": "8", "load-bytes": "4"} if options is None
                     else options,
                     **keys)


@pytest.mark.parametrize("within,expected,words", [
    (lambda offset: 5, {"forwarded": 5, "failed": 19}, "3.8 times as long"),
    (lambda offset: 5 if offset % 4 == 0 else 19, {"forwarded": 5, "failed": 19},
     "Of 228 loads within the store, 57 are"),
    (lambda offset: 18 if offset else 5, {"same-address": 5, "within-store": 18, "failed": 19},
     "Only a load that starts where"),
    (lambda offset: 18, {"within-store": 18, "partial-overlap": 19}, "both or neither")],
    ids=["all", "halves", "same-address", "none"])
def test_forwarding_is_claimed_only_where_it_shows(cli, tmp_path, within, expected, words):
    run = reopen(cli, write_map(tmp_path / "map.json", within))
    assert figures(run).items() >= {**expected, "independent": 1, "across": 12}.items()
    assert words in run["summary"]["remark"]


def test_a_load_of_one_byte_shows_no_forwarding(cli, tmp_path):
    run = reopen(cli, write_map(tmp_path / "map.json", lambda _: 5,
                                options={"store-bytes": "8", "load-bytes": "1"}))
    assert "forwarded" not in figures(run) and "one byte" in run["summary"]["remark"]


def test_forwarding_from_csv_needs_the_widths_in_its_label(cli, tmp_path):
    for name, label in ("named", "8-byte store, 4-byte load, across a page"), ("renamed", "Mine"):
        write_map(tmp_path / "map.json", lambda _: 5, label=label)
        cli(f"show map.json -o {name}.csv")
    assert figures(reopen(cli, "named.csv"))["forwarded"] == 5
    assert "Across a page" in cli("show named.csv").stdout
    renamed = reopen(cli, "renamed.csv")
    assert not figures(renamed) and "widths" in renamed["summary"]["remark"]


def test_lost_forwarding_is_a_regression_in_few_lines(cli, tmp_path):
    write_map(tmp_path / "a.json", lambda _: 5)
    write_map(tmp_path / "b.json", lambda _: 18)
    assert regressed(compare(cli, "a.json b.json", 1)) == ["same-address", "within-store"]
    assert len(cli("compare a.json b.json", code=1).stdout.splitlines()) < 40
    assert len(cli("compare a.json a.json --format csv").stdout.splitlines()) == 1 + 64 * 64


def test_what_does_not_pair_is_named(cli, tmp_path):
    write_map(tmp_path / "a.json", lambda _: 5, label="Old")
    write_map(tmp_path / "b.json", lambda _: 5, options={"store-bytes": "16"}, label="New")
    assert "store-bytes: 8 → 16" in cli("compare a.json b.json", code=2).stderr
    cli("show a.json -o a.csv -o a.html")
    assert "pairs by label" in cli("compare a.csv b.json", code=2).stderr
    assert "reports cannot be read back" in cli("show a.html", code=2).stderr


def write_dies(path, siblings_ns, die_ns):
    def latency(a, b):
        return siblings_ns if a // 2 == b // 2 else die_ns if a // 8 == b // 8 else 120
    path.write_text("".join(
        ",".join(str(latency(a, b)) if b < a else "" for b in range(16)) + "\n" for a in range(16)))


def test_tiers_pair_by_their_groups_and_not_their_names(cli, tmp_path):
    write_dies(tmp_path / "a.csv", 7, 18)
    write_dies(tmp_path / "b.csv", 14, 36)
    changes = compare(cli, "a.csv b.csv", 1)
    assert [(key, figure["baseline"], figure["value"]) for key, figure in changes.items()] == [
        ("same-group", 7, 14), ("same-larger-group", 18, 36), ("across-groups", 120, 120)]
    assert regressed(changes) == ["same-group", "same-larger-group"]
    assert len(cli("show a.csv").stdout.splitlines()) < 20


@pytest.mark.parametrize("name,tiers", [
    ("c2c-7950x.csv", [("siblings", 5, "16 groups of 2 CPUs"),
                       ("same-group", 16, "2 groups of 16 CPUs"),
                       ("across-groups", 73, "256 pairs")]),
    ("c2c-6700k.csv", [("siblings", 7, "4 groups of 2 CPUs"), ("between-cores", 20, "24 pairs")])])
def test_the_groups_of_real_processors(cli, samples, name, tiers):
    found = reopen(cli, samples / "foreign" / name)["summary"]["figures"]
    assert [(figure["key"], round(figure["value"]), figure["detail"].split(", ")[-1])
            for figure in found] == tiers


def test_an_import_of_several_series_gets_its_knee(cli, samples):
    run = reopen(cli, samples / "foreign" / "mlc-full.txt")
    assert figures(run)["knee"] == pytest.approx(188.4, abs=0.1)
    assert [len(series["marks"]) for series in run["series"]] == [0, 0, 1]


def write_loaded(path, latencies, step=10, scatter=0, **keys):
    points = [{"x": step * (i + 1), "value": value, "low": value - scatter, "high": value + scatter}
              for i, value in enumerate(latencies)]
    return write_run(path, "cpu-loaded-latency", points, "GB/s", "ns", **keys)


@pytest.mark.parametrize("latencies,knee,words", [
    ([90, 91, 92, 94, 97, 102, 110, 135, 190, 280], 70, ""),
    ([90, 91, 92, 90, 93, 95, 94, 96, 97, 99], None, "too light"),
    ([90, 100, 110, 120, 130, 140, 150, 160, 170, 180], None, "no clear knee"),
    ([90, 100, 110, 120, 130, 140, 120, 160, 170, 180], None, "no clear knee")],
    ids=["bent", "flat", "straight", "one-low-point"])
def test_a_knee_needs_a_bend(cli, tmp_path, latencies, knee, words):
    run = reopen(cli, write_loaded(tmp_path / "a.json", latencies))
    assert figures(run).get("knee") == knee and figures(run)["flat-out"] == 100
    assert [mark["x"] for mark in run["series"][0]["marks"]] == ([knee] if knee else [])
    assert words in run["summary"].get("remark", "")


def test_a_noisy_rise_is_not_called_a_light_load(cli, tmp_path):
    run = reopen(cli, write_loaded(tmp_path / "a.json", range(100, 200, 10), scatter=50))
    assert "scatters too much" in run["summary"]["remark"]


def test_the_first_method_never_reached_flat_out(cli, tmp_path):
    run = reopen(cli, write_loaded(tmp_path / "a.json", [90] * 10, method=1))
    assert set(figures(run)) == {"idle-latency"} and "stopped short" in run["summary"]["remark"]


def test_less_bandwidth_flat_out_is_a_regression(cli, tmp_path):
    write_loaded(tmp_path / "a.json", [90] * 10)
    write_loaded(tmp_path / "b.json", [90] * 10, step=6)
    assert regressed(compare(cli, "a.json b.json", 1)) == ["flat-out"]
