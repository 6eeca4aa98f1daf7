"""`table`: results side by side."""
import csv
import io
import subprocess

import pytest

import made_up
import trials


@pytest.fixture
def log(tmp_path):
    """Saved under names whose order is not that of the trials."""
    for number, runs in enumerate(reversed(trials.eight_settings())):
        made_up.save(tmp_path / f"log/{number}.json", runs)


def rows_of(cli, words):
    return {row["name"]: {**row, **{figure["key"]: figure for figure in row["figures"]}}
            for row in cli.json("table " + words)["rows"]}


def line_of(text, name):
    return next(line for line in text.splitlines() if line.startswith(name + "  "))


def test_trials_stand_in_their_order_and_say_how_they_ended(cli, log):
    rows = rows_of(cli, "log")
    assert [(name, row["stability"]) for name, row in rows.items()] == [
        ("Stock", "stable"), ("EXPO", "stable"), ("Tight", "stable"), ("Tight, again", "stable"),
        ("6400", "errors"), ("6600", "froze"), ("6800", "froze"), ("6200", "stopped")]
    assert [rows["6400"][key]["value"] for key in ("speed", "errors", "tested", "temperature")] == [
        6400, 3, 20, 58]
    assert "12 s into the test" in rows["6600"]["mishap"]
    assert "before the error test" in rows["6800"]["mishap"] and "errors" not in rows["6800"]


def test_the_best_is_the_fastest_that_has_proved_stable(cli, log):
    rows = rows_of(cli, "log")
    assert [name for name, row in rows.items() if row["best"]] == ["Tight"]
    assert [name for name, row in rows.items() if row["ram.latency"]["within_margins"]] == [
        "Tight, again"]


@pytest.mark.parametrize("spoil, stability", [
    (lambda runs: runs[-1]["errors"].update(share=0.1), "in-part"),
    (lambda runs: runs[1].update(status="failed"), "failed"),
    (lambda runs: runs[-1].update(findings=[{"code": "corrected-errors", "severity": "warning",
                                             "text": "ECC"}]), "corrected"),
    (lambda runs: runs.pop(), "cut-off")])
def test_stability_needs_proof(cli, tmp_path, spoil, stability):
    runs = trials.trial("Only", 1)
    spoil(runs)
    made_up.save(tmp_path / "only.json", runs)
    row = rows_of(cli, "only.json")["Only"]
    assert (row["stability"], row["best"]) == (stability, False)
    assert "No trial has proved stable" in cli("table only.json").stdout


def test_the_text_marks_without_colour(cli, log):
    text = cli("table log").stdout
    assert text.split()[:11] == "Name Result Speed Latency Read Write Copy Errors Tested Hottest " \
                                "module".split()
    assert "best stable" in line_of(text, "Tight") and "≈" not in line_of(text, "Tight")
    assert line_of(text, "Tight, again").count("≈") == 4 and "≈" not in line_of(text, "EXPO")
    assert "machine froze" in line_of(text, "6800") and "stopped early" in line_of(text, "6200")
    assert "CL28-36-36 · tRFC 500" in text


def test_a_column_that_nobody_has_is_left_out(cli, tmp_path):
    runs = trials.trial("Only", 1)
    del runs[0]["machine"]["modules"], runs[-1]["traces"]
    made_up.save(tmp_path / "only.json", runs)
    assert cli("table only.json").stdout.splitlines()[0].split() == (
        "Name Result Latency Read Write Copy Errors Tested".split())


def test_sorting_puts_the_best_first_and_gaps_last(cli, log):
    assert list(rows_of(cli, "log --sort latency"))[:2] == ["6800", "6600"]
    assert list(rows_of(cli, "log --sort ram.copy"))[::7] == ["6600", "6800"]
    assert list(rows_of(cli, "log --sort result"))[::7] == ["Tight", "6400"]
    assert list(rows_of(cli, "log --sort name"))[0] == "6200"
    assert "ram.latency" in cli("table log --sort colour", code=2).stderr


@pytest.fixture
def machines(tmp_path):
    for name, factor in (("slow", 0.5), ("quick", 1)):
        runs = made_up.checkup(gpus=2)
        made_up.scale(made_up.pick(runs, "gpu-bandwidth", 0)["series"][0], factor)
        for run in runs:
            run["machine"]["cpu"] = f"CPU of {name}"
        made_up.save(tmp_path / f"{name}.json", runs)


def test_machines_show_their_memories_and_data_has_all(cli, machines):
    text = cli("table slow.json quick.json").stdout
    assert max(map(len, text.splitlines())) <= 110 and "L1" not in text
    assert "GPU read" in text and "CPU of slow" in text and "stable" not in text
    rows = list(csv.DictReader(io.StringIO(cli("table slow.json quick.json --format csv").stdout)))
    assert [(row["name"], row["gpu.memory.read"], row["gpu.memory.read@2"]) for row in rows] == [
        ("slow", "450", "900"), ("quick", "900", "900")]
    low, value, high = (float(rows[0]["l1.read" + end]) for end in (".low", "", ".high"))
    assert low < value < high


def test_cards_share_a_column_whatever_their_index(cli, tmp_path):
    made_up.save(tmp_path / "cards.json", [
        made_up.run("gpu-bandwidth", made_up.gpu_curve("GB/s", 9000, 3000, rate), gpu=gpu)
        for gpu, rate in ((0, 900), (3, 500))])
    assert {name: row["gpu.memory.read"]["value"]
            for name, row in rows_of(cli, "cards.json").items()} == {"cards": 900, "cards (2)": 500}


def test_results_of_earlier_releases_have_rows(cli, fixtures):
    folder = fixtures / "releases/0.3.0/results"
    assert len(cli.json("table", folder)["rows"]) >= len(list(folder.iterdir()))
    cli("table", folder, "-o", "all.png", "-o", "all.html")


def test_the_picture_ranks_and_flags_what_does_not_hold(cli, log):
    cli("table log -o log.pdf -o log.png -o log.svg --dark")
    text = subprocess.check_output(["pdftotext", "-raw", cli.folder / "log.pdf", "-"], text=True)
    latency = text[text.index("Latency"):]
    places = [latency.index(name) for name in ("6800", "6400", "Tight", "EXPO", "Stock")]
    assert places == sorted(places)
    assert all(words in latency for words in ("machine froze", "memory errors", "best stable", "±"))


def test_a_users_text_stays_text(cli, tmp_path):
    made_up.save(tmp_path / "a.json", trials.trial("=1+<b>|", 1, note="<script>\n\x1b[2J*x*"))
    assert "\x1b" not in cli("table a.json -o t.html -o t.md -o t.csv").stdout
    assert "<script>" not in (tmp_path / "t.html").read_text()
    assert "=1+\\<b\\>\\|" in (tmp_path / "t.md").read_text()
    assert (tmp_path / "t.csv").read_text().splitlines()[1].lstrip('"').startswith("'=1+")


def test_a_saved_table_is_not_taken_for_a_result(cli, log, tmp_path):
    cli("table log -o table.csv -o table.json")
    for name in ("table.csv", "table.json"):
        (tmp_path / name).rename(tmp_path / "log" / name)
    assert cli("table log").stderr == ""


def test_a_bad_file_leaves_the_others_their_rows(cli, log):
    assert "Tight" in cli("table log missing.json", code=2).stdout
    assert "Name results" in cli("table", code=2).stderr


@pytest.mark.parametrize("weaken, words", [
    (lambda run: run["errors"].update(iterations=0, patterns=18, patterns_done=1),
     "with 1 of 18 patterns"),
    (lambda run: run.update(findings=[{"code": "hot", "severity": "warning", "text": "Hot."}]),
     "but a part is too hot")])
def test_a_weak_proof_says_so_and_beats_no_whole_one(cli, tmp_path, weaken, words):
    fast = trials.trial("Fast", 2, 60, 70)
    weaken(fast[-1])
    made_up.save(tmp_path / "fast.json", fast)
    made_up.save(tmp_path / "slow.json", trials.trial("Slow", 1, 70, 60))
    alone = cli("table fast.json").stdout
    assert words in alone and "Best so far: Fast" in alone and "stable" not in alone
    assert "Best stable: Slow" in cli("table slow.json fast.json").stdout


def test_another_machines_trial_is_not_the_best(cli, tmp_path):
    other = trials.trial("Other", 1, 50, 90)
    for run in other:
        run["machine"]["cpu"] = "Another processor"
    made_up.save(tmp_path / "other.json", other)
    made_up.save(tmp_path / "own.json", trials.trial("Own", 2, 70, 60))
    assert "Best stable: Own" in cli("table other.json own.json").stdout


def test_the_table_and_the_card_tell_of_one_freeze(cli, tmp_path):
    made_up.save(tmp_path / "a.json", trials.frozen(trials.trial("6800", 7)[:2]))
    mishap = rows_of(cli, "a.json")["6800"]["mishap"]
    card = cli("show a.json --card").stdout
    assert card.splitlines()[1] == mishap and card.count("no verdict") == 1


def test_a_trial_that_was_too_short_is_told_so_and_a_frozen_one_is_no_yardstick(cli, tmp_path):
    short = trials.trial("Short", 1, 70, 60)
    short[-1]["errors"].update(share=0.1)
    made_up.save(tmp_path / "short.json", short)
    made_up.save(tmp_path / "frozen.json", trials.frozen(trials.trial("Frozen", 2, 69.9, 60.1)))
    text = cli("table short.json frozen.json").stdout
    assert "must test half of the RAM" in text
    assert "≈" not in line_of(text, "Short") and "≈" in line_of(text, "Frozen")
