import csv
import json
import re
from xml.etree import ElementTree

import pytest

from processes import output_of

HOSTILE = '=HYPERLINK("x") <b>&amp;'


@pytest.mark.parametrize("shape,words", [
    ("curves", "L1"), ("matrix", "20.5"), ("verdict", "bad bits")])
def test_every_shape_becomes_every_picture(cli, tmp_path, fixtures, shape, words):
    for name in ("a.png", "a.SVG", "a.pdf"):
        cli("show", fixtures / f"v1-{shape}.json", "-o", name, "--picture-size", "900x500")
    facts = output_of("identify", "-format", "%w %h %k", tmp_path / "a.png")
    width, height, colours = facts.split()
    assert (width, height) == ("900", "500") and int(colours) > 100
    assert ElementTree.parse(tmp_path / "a.SVG").getroot().tag.endswith("svg")
    assert words in output_of("pdftotext", tmp_path / "a.pdf", "-")


def test_picture_options(cli, tmp_path, fixtures):
    def draw(name, flags):
        cli(f"show -o {name} {flags}", fixtures / "v1-curves.json")
        return tmp_path / name
    text = output_of("pdftotext", draw("a.pdf", "--title Mine --machine Desk --units cycles "
                                       "--no-legend --x-range 1K-64K --y-range 0-9"), "-")
    assert all(words in text for words in ("Mine", "Desk", "(cycles)", "32 KiB"))
    assert "CPU latency" not in text and "MiB" not in text
    light, dark = (float(output_of("identify", "-format", "%[fx:mean]", draw("a.png", flags)))
                   for flags in ("", "--dark"))
    assert dark < 0.3 and light > 0.7


@pytest.fixture
def words_of(cli, tmp_path):
    """The text in a picture of these files."""
    def draw(flags, *files):
        cli(f"show -o words.pdf {flags}", *files)
        return " ".join(output_of("pdftotext", "-raw", tmp_path / "words.pdf", "-").split())
    return draw


@pytest.fixture
def overlay(fixtures, tmp_path):
    """Two machines without labels of their own, and another tool's curve."""
    for name, curve in ("xeon", "emerald-rapids"), ("ice-lake", "ice-lake"):
        result = json.loads((fixtures / f"curves/{curve}-latency.json").read_text())
        result["runs"][0].update(label="CPU latency")
        result["runs"][0]["options"]["label"] = ""
        (tmp_path / f"{name}.json").write_text(json.dumps(result))
    (tmp_path / "theirs.csv").write_text("size (KiB),latency (ns)\n4,1.1\n64,3.2\n4096,14\n")
    return "xeon.json", "ice-lake.json", "theirs.csv"


def test_an_overlay_needs_no_repair(words_of, overlay):
    text = words_of("", *overlay)
    assert text.count("CPU latency") == 1 and ", Latency" not in text and "(2)" not in text
    for words in ("Intel Xeon @ 2.60GHz", "L2 · 1.25 MiB", "L2 · 2 MiB", "L2 · 4.8 ±0.7",
                  "L2 · 6.7 ±1.1", "19 repeats in 20",
                  "2026-12-2", "Memscope 0.1.0", "pages huge", "theirs: from another tool"):
        assert words in text


@pytest.mark.parametrize("flag,gone", [
    ("--no-labels", "4.8 ±0.7"), ("--no-marks", "1.25 MiB"), ("--no-footer", "Memscope")])
def test_a_part_can_be_left_out(words_of, overlay, flag, gone):
    text = words_of(flag, *overlay)
    assert [words for words in ("4.8 ±0.7", "1.25 MiB", "Memscope") if words not in text] == [gone]


def test_bands_can_be_left_out(cli, tmp_path, overlay):
    cli("show xeon.json -o with.svg")
    cli("show xeon.json -o without.svg --no-bands")
    band = re.compile(r'fill-opacity[=:]"?0\.16')
    assert band.search((tmp_path / "with.svg").read_text())
    assert not band.search((tmp_path / "without.svg").read_text())


def test_bars_compare_levels(words_of, overlay, tmp_path):
    result = json.loads((tmp_path / "xeon.json").read_text())
    result["runs"][0].update(id="flat", label="Flat", test="of-a-later-release")
    result["runs"][0]["series"][0].pop("levels", None)
    (tmp_path / "flat.json").write_text(json.dumps(result))
    text = words_of("--chart bars", *overlay, "flat.json")
    assert all(words in text for words in ("4.8 ±0.7", "6.7 ±1.1", "Lower is better"))
    assert re.search("no levels: [^:]*: Flat", text)
    assert "KiB" not in text


def test_cycles_leave_out_only_the_curve_that_lacks_them(words_of, overlay):
    text = words_of("--units cycles", *overlay)
    assert "(cycles)" in text and "no figures in cycles: theirs" in text


def test_a_picture_has_findings_but_no_advice(words_of, fixtures, tmp_path):
    result = json.loads((fixtures / "v1-verdict.json").read_text())
    result["runs"][0]["findings"] = [
        {"code": "hot", "severity": "warning", "text": "It ran hot.", "advice": "Add a fan."}]
    (tmp_path / "hot.json").write_text(json.dumps(result))
    text = words_of("", "hot.json")
    assert "It ran hot." in text and "fan" not in text


def test_each_run_gives_its_figures(words_of, fixtures, tmp_path):
    def curve(label, median):
        points = [{"x": x, "value": value} for x, value in ((50, median), (99, 400), (99.99, 900))]
        series = {"label": label, "x_unit": "percentile", "unit": "ns", "points": points}
        return {**result["runs"][0], "id": label, "label": label, "test": "ram-refresh",
                "options": {}, "series": [series]}
    result = json.loads((fixtures / "v1-curves.json").read_text())
    result["runs"] = [curve("old", 87.5), curve("new", 71.25)]
    (tmp_path / "two.json").write_text(json.dumps(result))
    text = words_of("", "two.json")
    assert "88 ±14 ns" in text and "71 ±11 ns" in text


def test_counts_have_whole_ticks(words_of, fixtures, tmp_path):
    result = json.loads((fixtures / "v1-curves.json").read_text())
    result["runs"] = [{**result["runs"][0], "test": "cpu-scaling", "options": {}, "series": [{
        "label": "Read", "x_unit": "threads", "unit": "GB/s",
        "points": [{"x": 1, "value": 100}, {"x": 2, "value": 200}]}]}]
    (tmp_path / "threads.json").write_text(json.dumps(result))
    assert re.search(r" 0 1 2 Threads", words_of("", "threads.json"))


def test_a_label_stays_text(cli, tmp_path):
    cli("run cpu-latency --sizes 16K --repeats 1 -o a.json --label", HOSTILE)
    for name in ("a.csv", "a.svg", "a.pdf"):
        cli("show a.json -o", name)
    assert next(csv.DictReader((tmp_path / "a.csv").open()))["series"] == "'" + HOSTILE
    assert cli.json("show a.csv")["runs"][0]["label"] == HOSTILE
    ElementTree.parse(tmp_path / "a.svg")
    assert "<b>&amp;" in output_of("pdftotext", tmp_path / "a.pdf", "-")


@pytest.mark.parametrize("path,cause",
                         [("nowhere/a.png", "No such file"), ("a.gif", ".json, .csv")])
def test_the_path_is_checked_before_measuring(cli, path, cause):
    result = cli("run cpu-latency --format jsonl -o", path, code=2)
    assert cause in result.stderr and result.stdout == ""


def test_a_full_disk_keeps_the_old_file_and_prints_the_result(cli, tmp_path):
    (tmp_path / "a.json").write_text("old")
    result = cli("run cpu-latency --sizes 16K --repeats 1 --format json -o a.json", code=2,
                 prefix=["prlimit", "--fsize=100"])
    assert "“a.json” cannot be written" in result.stderr
    assert json.loads(result.stdout)["runs"][0]["status"] == "complete"
    assert (tmp_path / "a.json").read_text() == "old"


def test_show_replays_events(cli, fixtures):
    lines = cli("show --format jsonl", fixtures / "v1-curves.json").stdout.splitlines()
    assert [json.loads(line)["event"] for line in lines] == ["start", *["point"] * 4, "end"]


def relabel(source, path, label):
    result = json.loads(source.read_text())
    result["runs"][0].update(label=label, comment=label)
    result["runs"][0]["series"][0]["label"] = label
    path.write_text(json.dumps(result))


@pytest.mark.parametrize("command,code", [
    ("show {0}", 0), ("compare {0} {0}", 0), ("fleet {0}", 2)])
def test_no_control_character_reaches_csv(cli, tmp_path, fixtures, command, code):
    name = "\x07=a\x1b.json"
    relabel(fixtures / "v1-curves.json", tmp_path / name, "\x01\t=1+1\x1b[2J\r\nb\x85\u202e\x7f")
    cli(command.format(name), "-o", "a.csv", code=code)
    lines = (tmp_path / "a.csv").read_bytes().decode().split("\n")
    assert all(line.isprintable() for line in lines)
    cells = [cell for row in csv.reader(lines) for cell in row if "=" in cell]
    assert cells and not any(cell.lstrip().startswith("=") for cell in cells)


@pytest.mark.parametrize("command", ["show a.json", "compare a.json a.json"])
def test_noncharacters_stop_no_format(cli, tmp_path, fixtures, command):
    label = "Before\uffff\ufffe\ufdd0\U0001ffff\U0010ffff\x01after"
    relabel(fixtures / "v1-curves.json", tmp_path / "a.json", label)
    cli(command, "--title", label, "--machine", label,
        *(f"--output=b.{ending}" for ending in ("pdf", "svg", "png", "html", "md")))
    assert "Before" in output_of("pdftotext", tmp_path / "b.pdf", "-")
    assert ElementTree.parse(tmp_path / "b.svg").getroot().tag.endswith("svg")
    assert "Before" + "\ufffd" * 5 + " after" in (tmp_path / "b.html").read_text()
    assert cli.json("show a.json")["runs"][0]["label"] == label


def test_a_picture_does_not_name_a_home(cli, tmp_path):
    tables = [tmp_path / folder / "theirs.csv" for folder in ("home/ann", "home/ann/desk")]
    for table in tables:
        table.parent.mkdir(parents=True)
        table.write_text("size (KiB),latency (ns)\n4,1.1\n64,3.2\n4096,14\n")
    cli("show -o a.pdf", *tables)
    words = output_of("pdftotext", tmp_path / "a.pdf", "-")
    assert "desk" in words and "ann" not in words


def test_help_offers_the_formats_that_work(cli, tmp_path, fixtures):
    result = fixtures / "v1-curves.json"
    for command, code, count in (("show", 0, 9), ("fleet", 2, 6)):
        endings = re.search(r"Also write a file \((.*)\)", cli(f"{command} --help").stdout)[1]
        cli(command, result, *(f"--output={command}{ending}" for ending in endings.split(", ")),
            code=code)
        assert len(list(tmp_path.glob(f"{command}.*"))) == count


def test_no_document_names_a_folder(cli, tmp_path, fixtures):
    nodes = tmp_path / "Ann Lee"
    nodes.mkdir()
    result = json.loads((fixtures / "v1-curves.json").read_text())
    result["runs"][0].update(status="failed", notes=[{
        "code": "failed", "text": "The driver “/home/Ann Lee/my.icd” crashed; see /dev/dri/card0"}])
    (nodes / "failed.json").write_text(json.dumps(result))
    (nodes / "cut.json").write_text('{"format": "memscope", "ver')
    shown = cli("show -o show.html -o show.md -o show.pdf", nodes / "failed.json").stdout
    cli("compare -o compare.html -o compare.md", fixtures / "v1-curves.json", nodes / "failed.json",
        code=1)
    cli("fleet -o fleet.html -o fleet.md", nodes, code=3)
    texts = [path.read_text() for path in (*tmp_path.glob("*.html"), *tmp_path.glob("*.md"))]
    texts += [shown, output_of("pdftotext", tmp_path / "show.pdf", "-")]
    assert len(texts) == 8 and not any("Ann" in text for text in texts)
    assert "“my.icd” crashed; see /dev/dri/card0" in (tmp_path / "show.md").read_text()
