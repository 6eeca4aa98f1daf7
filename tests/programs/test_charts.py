"""Picking runs, naming machines, and a picture for each chart."""
import csv
import json
import re

import pytest

import made_up
from processes import output_of

BLUE, VERMILION = "#0072B2", "#D55E00"


def rename(runs, cpu):
    for run in runs:
        run["machine"]["cpu"] = cpu
    return runs


@pytest.fixture(autouse=True)
def machines(tmp_path):
    """Only the second has a GPU. The third is the first again."""
    for name, cpu, gpus in ("a", "Alpha", 0), ("b", "Beta", 1), ("again", "Alpha", 0):
        made_up.save(tmp_path / f"{name}.json", rename(made_up.overview(gpus), cpu))


def text_of(path):
    return " ".join(output_of("pdftotext", "-raw", path, "-").split())


def colours_of(path):
    found = output_of("convert", path, "-unique-colors", "txt:")
    return [colour for colour in (BLUE, VERMILION) if colour in found]


def picked(cli, file, *requests):
    words = [word for request in requests for word in ("--only", request)]
    return cli.json("show", file, *words)


def test_only_the_given_options_must_match(cli):
    def options(*requests):
        return [(run["options"].get("op"), run["options"].get("threads"))
                for run in picked(cli, "a.json", *requests)["runs"]]
    assert len(options("cpu-bandwidth")) == 6
    assert options("cpu-bandwidth --op read") == [("read", 1), ("read", "all")]
    assert options("CPU-bandwidth --op=copy --threads all", "cpu-latency") == [
        (None, None), ("copy", "all")]


def test_options_match_by_what_they_came_to(cli, tmp_path):
    run = made_up.run("cpu-bandwidth", made_up.host_curve("GB/s", 90, 60, 30, 10), threads="all")
    run["resolved"] = {"threads": 3, "cpus": [0, 1, 2], "isa": "avx"}
    counted = {**run, "id": "counted", "options": {"threads": 3}}
    run["machine"]["allowed_cpus"] = "0-2"
    made_up.save(tmp_path / "c.json", [run, counted])
    for options in "--threads 3", "--threads all", "--cpus 0-2 --isa avx":
        assert len(picked(cli, "c.json", f"cpu-bandwidth {options}")["runs"]) == 2
    cli("show c.json --only", "cpu-bandwidth --threads 2", code=2)


def test_csv_can_be_picked_from_and_named(cli):
    cli("show a.json -o a.csv")
    assert len(picked(cli, "a.csv", "cpu-bandwidth --op write")["runs"]) == 2
    assert ",Desk," in cli("show a.csv --names Desk --format csv").stdout


@pytest.mark.parametrize("request_,words", [
    ("numa", "cpu-bandwidth --op copy --threads all"),
    ("cpu-latency --pages small", "give one of these"), ("cpu-latency --pages big", "huge, small"),
    ("cpu-latency --op read", "--pages"), ("cpu-latency '", "quotation")])
def test_a_pick_that_fails_says_why(cli, tmp_path, request_, words):
    assert words in cli("show a.json --charts out --only cpu-latency --only", request_,
                        code=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_picked_part_is_not_cut_off(cli, tmp_path):
    made_up.save(tmp_path / "check.json", made_up.checkup(1))
    cli("show check.json --only cpu-bandwidth -o part.json")
    assert {each["state"] for each in cli.json("show part.json")["assessments"]} == {"fine"}


@pytest.mark.parametrize("flags", ["--only cpu-latency", "--names A"])
def test_no_input_is_replaced(cli, tmp_path, flags):
    cli("show a.json -o a.json")
    before = (tmp_path / "a.json").read_text()
    assert "is an input" in cli(f"show a.json -o ./a.json {flags}", code=2).stderr
    assert (tmp_path / "a.json").read_text() == before


def test_names_reach_every_output(cli, tmp_path):
    printed = cli("show a.json b.json --only cpu-latency -o x.csv -o x.md -o x.html -o x.pdf "
                  "-o x.json --names", r"Desk\, old, Lab").stdout
    for text in (printed, text_of(tmp_path / "x.pdf"), cli("table x.json").stdout,
                 (tmp_path / "x.md").read_text(), (tmp_path / "x.html").read_text()):
        assert 0 <= text.index("Desk, old") < text.index("Lab")
    with open(tmp_path / "x.csv") as file:
        assert {row["machine"] for row in csv.DictReader(file)} == {"Desk, old", "Lab"}


def test_the_card_of_picked_runs_has_a_row_for_each_machine(cli):
    card = cli("show a.json b.json --names Desk,Lab --only cpu-bandwidth --card").stdout
    assert card.count("Desk") == card.count("Lab") == 1


@pytest.mark.parametrize("names", ["", "--names Desk,Lab"])
def test_a_saved_pick_gives_the_same_card(cli, names):
    card = cli(f"show a.json b.json {names} --only cpu-latency --only cpu-bandwidth --card "
               "-o pick.json").stdout
    assert cli("show pick.json --card").stdout == card and "(2)" not in card


@pytest.mark.parametrize("files,names", [
    ("a.json b.json", "A"), ("a.json again.json", "A"), ("a.json b.json", "A,B,C"),
    ("a.json b.json", "A,"), ("both.json", "A"), ("a.json gone.json b.json", "A,B")])
def test_names_that_do_not_fit(cli, files, names):
    cli("show a.json b.json -o both.json")
    refusal = cli(f"show {files} --names {names}", code=2)
    assert not refusal.stdout and re.search("--names|gone.json", refusal.stderr)


def rows_of(cli, tmp_path, words):
    cli(f"show {words} -o x.md")
    table = (tmp_path / "x.md").read_text().split("\n## ")[1]
    assert table.startswith("Side by side")
    return [line.split(" | ")[0][2:] for line in table.splitlines() if line.startswith("| ")][1:]


def test_which_files_are_one_machine(cli, tmp_path):
    for name, cpu in ("a", "Alpha"), ("b", "Beta"):
        for number, run in enumerate(rename(made_up.grid_runs(0)[:2], cpu)):
            run["label"] = run["series"][0]["label"]
            made_up.save(tmp_path / f"{name}{number}.json", [run])
    parts = "a0.json b0.json a1.json b1.json"
    assert rows_of(cli, tmp_path, parts) == ["Alpha", "Beta"]
    assert rows_of(cli, tmp_path, f"{parts} --names X,Y") == ["X", "Y"]
    assert rows_of(cli, tmp_path, f"{parts} --names X,Y,X,Y") == ["X", "Y"]
    assert rows_of(cli, tmp_path, "a.json again.json") == ["a", "again"]
    assert rows_of(cli, tmp_path, "a.json again.json b.json --names X,X,Y") == ["X", "Y"]


def test_a_picture_for_each_chart(cli, tmp_path):
    paths = cli("show a.json b.json --names Desk,Lab --charts new/out --chart-format pdf").stdout
    folder = tmp_path / "new/out"
    assert sorted(tmp_path / path for path in paths.split()) == sorted(folder.iterdir())
    assert {"cpu-latency", "cpu-bandwidth-copy-one-core", "gpu-latency", "transfer-to-host"} < {
        path.stem for path in folder.iterdir()}
    text = text_of(folder / "cpu-bandwidth-read-all-cores.pdf")
    assert text.count("CPU bandwidth: Read, all cores") == 1 and " Desk Lab " in text


def test_a_machine_keeps_its_colour(cli, tmp_path):
    cli("show a.json b.json --only cpu-latency --only gpu-latency --charts . -o x.html")
    assert colours_of(tmp_path / "cpu-latency.png") == [BLUE, VERMILION]
    assert colours_of(tmp_path / "gpu-latency.png") == [VERMILION]
    figures = (tmp_path / "x.html").read_text().split("<figure>")[1:]
    assert [sorted(set(re.findall(r"var\(--c(\d)\)", figure))) for figure in figures] == [
        ["0", "1"], ["1"]]
    cli("show a.json b.json --only gpu-latency -o alone.png")
    assert colours_of(tmp_path / "alone.png") == [VERMILION]


def test_picture_options_apply_to_charts(cli, tmp_path):
    cli("show a.json --only cpu-latency --only cpu-bandwidth --charts . --chart-format pdf "
        "--title Mine --no-footer")
    text = text_of(tmp_path / "cpu-latency.pdf")
    assert "Mine – CPU latency" in text and "Memscope" not in text
    cli("show a.json --charts . --chart card", code=2)
    assert "cannot be made" in cli("show a.json --charts b.json", code=2).stderr


def test_heat_maps_name_their_machine_and_stay_in_the_folder(cli, tmp_path, fixtures):
    file = fixtures / "releases/0.3.0/results/core-to-core.json"
    printed = cli.json("show --charts out --chart-format pdf --names ../../up,UP/", file, file)
    assert len(printed["runs"]) == 2
    assert sorted(path.name for path in tmp_path.rglob("*.pdf")) == [
        "core-to-core-up-2.pdf", "core-to-core-up.pdf"]
    assert "UP/" in text_of(tmp_path / "out/core-to-core-up-2.pdf")
    cli("show -o x.pdf --machine=", file)
    cpu = json.loads(file.read_text())["runs"][0]["machine"]["cpu"]
    assert f"{cpu}: Core to core" in text_of(tmp_path / "x.pdf")


def test_cpu_and_gpu_share_a_plot_only_when_both_are_chosen(cli, tmp_path):
    def count_plots(flags):
        cli(f"show b.json -o x.pdf {flags}")
        return text_of(tmp_path / "x.pdf").count("Latency (ns)")
    assert count_plots("") == 2
    assert count_plots("--only cpu-latency --only gpu-latency") == 1


def test_a_summary_stands_with_its_series(cli, tmp_path, samples):
    file = samples / "foreign/mlc-full.txt"
    printed = cli("show -o x.md", file).stdout
    for text in printed, (tmp_path / "x.md").read_text():
        assert text.rindex("CPU node") < text.index("Loaded latency") < text.index("Knee")
    cli("show --charts out --chart-format pdf", file)
    texts = [text_of(path) for path in (tmp_path / "out").iterdir()]
    assert sorted(("Knee" in text, "CPU node" in text) for text in texts) == [
        (False, True), (False, True), (True, False)]
    assert sorted(path.stem for path in (tmp_path / "out").iterdir()) == [
        "bandwidth", "latency", "loaded-latency"]
    assert "Latency by CPU node and memory node" in text_of(tmp_path / "out/latency.pdf")


def test_gpus_have_the_numbers_of_the_verdict(cli, tmp_path):
    runs = rename(made_up.overview(3), "Gamma")
    made_up.scale(made_up.pick(runs, "gpu-latency", 2)["series"][0], 2)
    made_up.save(tmp_path / "c.json", runs)
    cli("show c.json b.json --names C,B --only gpu-latency --charts . --chart-format pdf")
    assert "C, GPU 0 (Card) B (Card)" in text_of(tmp_path / "gpu-latency.pdf")
    slow = text_of(tmp_path / "gpu-latency-gpu-2.pdf")
    assert "GPU latency: GPU 2" in slow and "Device memory · 700" in slow


def test_marks_merge_only_if_name_and_size_agree(cli, tmp_path):
    runs = rename(made_up.overview(), "Gamma")
    marks = made_up.pick(runs, "cpu-latency")["series"][0]["marks"]
    marks[-1]["name"] = "L4"
    made_up.save(tmp_path / "c.json", runs)
    cli("show a.json c.json --only cpu-latency --no-labels -o x.pdf")
    assert re.findall(r"L[234]", text_of(tmp_path / "x.pdf")) == ["L2", "L3", "L4"]


def test_machines_with_one_name_have_one_colour(cli, tmp_path):
    cli("show a.json b.json --names A,A --only cpu-latency -o x.png --charts . --chart-format pdf")
    assert colours_of(tmp_path / "x.png") == [BLUE]
    assert "A, Alpha A, Beta" in text_of(tmp_path / "cpu-latency.pdf")


def test_names_do_not_depend_on_picking(cli, tmp_path):
    for name in "Alpha", "Beta":
        runs = [{**run, "label": "main"} for run in made_up.grid_runs(0)[1:3]]
        made_up.save(tmp_path / f"{name}.json", rename(runs, name))
    cli("show Alpha.json Beta.json -o all.pdf")
    cli("show Alpha.json Beta.json --only cpu-bandwidth -o picked.pdf")
    text = text_of(tmp_path / "all.pdf")
    assert "Alpha: Read Alpha: Write Beta: Read" in text == text_of(tmp_path / "picked.pdf")


def test_each_machine_has_its_peak(cli, tmp_path):
    for name, peak in ("slow", 900), ("fast", 1000):
        run = made_up.run("gpu-bandwidth", made_up.gpu_curve("GB/s", 9000, 3000, 810), gpu=0)
        run["machine"]["device"]["memory_peak"] = peak
        made_up.save(tmp_path / f"{name}.json", [run])
    cli("show slow.json fast.json --names Slow,Fast -o x.pdf")
    assert re.findall(r"Peak of the bus: (\d+) GB/s · (\w+) \(Card\): (\d+)%",
                      text_of(tmp_path / "x.pdf")) == [
        ("900", "Slow", "90"), ("1000", "Fast", "81")]
