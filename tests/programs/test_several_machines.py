"""What reports and tables say of several machines, and what `show` does when a part fails."""
import pytest

import made_up
import trials


@pytest.fixture(autouse=True)
def machines(tmp_path):
    faulty = made_up.checkup()
    trials.with_errors(faulty)
    for name, runs in (("faulty", faulty), ("sound", made_up.checkup()),
                       ("a", made_up.overview()), ("b", made_up.overview())):
        for run in runs:
            run["machine"]["cpu"] = f"Chip {name}"
        made_up.save(tmp_path / f"{name}.json", runs)


def report(cli, words):
    cli(f"show {words} -o report.md")
    return (cli.folder / "report.md").read_text()


def test_only_an_error_test_makes_a_result_fine(cli):
    text = report(cli, "faulty.json sound.json --names F,S --only cpu-latency")
    assert "| F | measured |" in text and "| S | measured |" in text
    text = report(cli, "faulty.json sound.json a.json --names F,S,A")
    assert "| S | fine |" in text and "| A | measured |" in text
    for words in "table a.json b.json", "table a.json b.json --card", "show a.json b.json --card":
        text = cli(words).stdout
        assert "measured" in text and "fine" not in text
    assert [row["state"] for row in cli.json("table a.json b.json")["rows"]] == ["fine"] * 2


def test_a_report_is_titled_by_its_machines(cli):
    title, _, subtitle = report(cli, "a.json b.json --names A,B --only cpu-latency").split("\n")[:3]
    assert title == "# A and B"
    assert subtitle.startswith("A: Chip a") and " · B: Chip b" in subtitle
    assert report(cli, "a.json b.json sound.json faulty.json").startswith("# 4 machines\n")


def test_charts_that_fail_do_not_cancel_the_report(cli, tmp_path):
    failed = cli("show a.json --charts b.json -o keep.html", code=2)
    assert "b.json" in failed.stderr and (tmp_path / "keep.html").exists()


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_a_format_of_charts_needs_charts(cli, kind):
    assert "--charts" in cli(f"show a.json --chart-format {kind}", code=2).stderr


def test_each_pick_that_a_refusal_offers_gives_one_run(cli):
    refusal = cli("show a.json --only cpu-bandwidth-read-all-cores", code=2).stderr
    offers = [line.strip() for line in refusal.splitlines()[1:]]
    assert len(offers) == 6 and "cpu-bandwidth --threads all --op read" in offers
    for offer in offers:
        assert len(cli.json("show a.json --only", offer)["runs"]) == 1
