import json
import re
import time
from html.parser import HTMLParser

import pytest

AWKWARD = "# <b>a</b> | `b` *c* _d_ [e](f) &amp; \\ \"g\"\n- h\x1b[2J"
AS_ONE_LINE = AWKWARD.replace("\n", " ").replace("\x1b", " ")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source = path.read_text()
        self.elements, self.texts = [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def find(self, wanted):
        return [attributes for tag, attributes in self.elements if tag == wanted]

    def section(self, name):
        return re.search(f'<section id="{name}">(.*?)</section>', self.source, re.S)[1]


@pytest.fixture
def released(fixtures):
    return fixtures / "releases/0.2.0/results"


@pytest.fixture
def load(released):
    return lambda name: json.loads((released / f"{name}.json").read_text())["runs"]


@pytest.fixture
def show(cli, tmp_path):
    """Gives the runs as the terminal, Markdown and HTML show them."""
    def three_ways(runs):
        (tmp_path / "in.json").write_text(
            json.dumps({"format": "memscope", "version": 1, "runs": runs}))
        text = cli("show in.json -o out.md -o out.html").stdout
        return text, (tmp_path / "out.md").read_text(), Page(tmp_path / "out.html")
    return three_ways


def as_suite(runs, **suite):
    return [{**run, "suite": {"id": "one", "name": "mine", "label": "", **suite}} for run in runs]


def test_each_output_is_written(cli, released, tmp_path):
    starts = {"a.json": b"{", "a.html": b"<!DOCTYPE html>", "a.MD": b"# ", "a.png": b"\x89PNG"}
    cli("show", released / "cpu-latency.json", *[f"--output={name}" for name in starts])
    for name, start in starts.items():
        assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("bad,cause", [("b.txt", ".html, .md"), ("missing/b.md", "missing")])
def test_every_path_is_checked_before_measuring(cli, tmp_path, bad, cause):
    outcome = cli("run cpu-latency -o a.json -o", bad, code=2)
    assert cause in outcome.stderr and outcome.stdout == ""
    assert not (tmp_path / "a.json").exists()


def test_a_later_output_does_not_replace_an_input(cli, tmp_path):
    (tmp_path / "theirs.csv").write_text("size,ns\n1024,1.5\n2048,1.6\n4096,1.7\n")
    assert "theirs.csv" in cli("show theirs.csv -o a.md -o theirs.csv", code=2).stderr
    assert (tmp_path / "theirs.csv").read_text().startswith("size,ns")


def test_a_file_that_fails_does_not_stop_the_next(cli, tmp_path):
    run = {"test": "cpu-latency", "label": "Empty", "series": []}
    (tmp_path / "in.json").write_text(
        json.dumps({"format": "memscope", "version": 1, "runs": [run]}))
    errors = cli("show in.json -o a.png -o b.md -o c.svg", code=2).stderr
    assert errors.count("nothing to plot") == 2
    assert "Empty" in (tmp_path / "b.md").read_text()


def test_a_saved_overview_has_its_grid(show, load):
    text, markdown, page = show(load("overview"))
    assert re.search("Latency +Read +Write +Copy", text) and "samples  " not in text
    assert "| Latency (ns, one core) |" in markdown and len(markdown) < 6000
    assert "all cores" in page.section("figures")
    assert text.count("virtual machine:") == markdown.count("virtual machine:") == 1


def test_a_page_stands_alone_and_its_ids_do_not_clash(show, load):
    page = show(load("overview") + load("core-to-core") + load("gpu-errors"))[2]
    ids = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    targets = re.findall(r'(?:href="|src="|url\()([^")]*)', page.source)
    assert len(ids) == len(set(ids))
    assert targets and set(targets) <= {"#" + name for name in ids}
    assert not page.find("script") and "@import" not in page.source
    plots = [svg for svg in page.find("svg") if svg.get("role") == "img"]
    assert len(plots) >= 8 and all(svg["aria-label"] for svg in plots)
    assert len(page.source) < 1_000_000


def test_plots_take_their_colours_from_the_page(show, load):
    page = show(load("cpu-latency"))[2]
    plots = page.section("plots")
    assert "var(--c0)" in plots and "var(--ink)" in plots
    assert not re.search(r'rgb\(|[":]#[0-9a-f]{6}\b', plots)


def test_the_verdict_opens_a_document_and_ends_the_terminal(show, load):
    run, = load("cpu-latency")
    run["findings"] = [{"code": "hot", "severity": "problem", "text": "Hot.", "advice": "Cool it."}]
    text, markdown, page = show(as_suite([run, {**run, "id": "other"}]))
    assert re.search("Problem: Hot. Cool it.\n\n.* faulty\n$", text) and text.count("Hot.") == 1
    assert markdown.index("**Problem:** Hot. Cool it.") < markdown.index("## Machine")
    assert [section["id"] for section in page.find("section")] == [
        "verdict", "machine", "figures", "plots", "notes", "method"]


def test_failed_and_skipped_runs_are_listed(show, load):
    failed = {"test": "cpu-tlb", "label": "TLB", "status": "failed", "series": [],
              "notes": [{"code": "failed", "text": "No memory"}]}
    text, markdown, page = show(as_suite(load("cpu-latency") + [failed],
                                         skipped=[{"test": "transfer", "reason": "No GPU"}]))
    for words in text, markdown.replace("**", ""), "".join(page.texts):
        assert "Failed: TLB: No memory" in words and "Skipped: transfer: No GPU" in words


def test_a_check_up_ends_with_its_answer(cli):
    errors = cli.measure("ram-errors --size 4M --iterations 1 --patterns inversions")
    document = {"format": "memscope", "version": 1, "runs": as_suite([errors], name="check")}
    (cli.folder / "check.json").write_text(json.dumps(document))
    text = cli("show check.json -o check.md").stdout
    assert text.endswith("\nThe RAM was not checked\n") and "inversions" not in text
    paragraphs = (cli.folder / "check.md").read_text().split("\n\n")
    assert paragraphs[2] == "**The RAM was not checked**" and paragraphs[4].startswith("**RAM")


def test_a_soak_reports_its_errors_in_every_file(cli, tmp_path):
    cli("run ram-errors --size 4M --iterations 1 --patterns inversions --inject-fault flip:4K:1 "
        "-o a.html -o a.md", code=1)
    assert 'class="remark bad"><strong>Errors: ' in Page(tmp_path / "a.html").section("verdict")
    assert "--size 4M" in (tmp_path / "a.md").read_text().split("## Method")[1]


def test_a_killed_soak_leaves_every_file_and_no_pass(cli, tmp_path):
    paths = [tmp_path / name for name in ("a.json", "a.html", "a.md")]
    with cli.start("run ram-errors --size 4M --duration forever",
                   *[f"--output={path}" for path in paths]) as soak:
        deadline = time.monotonic() + 120
        while soak.poll() is None and not paths[-1].exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        soak.kill()
    assert "The test was cut off" in cli("show a.json").stdout
    assert "The test was cut off" in Page(paths[1]).section("verdict")
    assert "The test was cut off" in paths[2].read_text()


def test_a_large_matrix_stays_small(show, load):
    run, = load("core-to-core")
    run["resolved"]["cpus"] = list(range(128))
    run["series"][0]["points"] = [{"x": x, "y": y, "value": 20 + x + y}
                                  for x in range(128) for y in range(128) if x != y]
    _, markdown, page = show([run])
    assert "All pairs" in markdown and "21–273 ns" in markdown
    assert len(markdown) < 3000 and len(page.source) < 300_000


def test_a_large_matrix_stays_small_as_a_picture(cli, tmp_path):
    (tmp_path / "map.csv").write_text("".join(
        ",".join(str(20 + a + b) if b < a else "" for b in range(96)) + "\n" for a in range(96)))
    cli(f"show {tmp_path}/map.csv -o {tmp_path}/map.svg")
    assert (tmp_path / "map.svg").stat().st_size < 300_000


def test_a_machine_is_described_once(show, load):
    markdown = show(load("cpu-latency") + load("cpu-tlb"))[1]
    assert markdown.count("**Processor:**") == 1 and "The same as in result 1." in markdown


@pytest.mark.parametrize("is_suite", [False, True])
def test_anyones_words_stay_text(show, load, is_suite):
    run, = load("cpu-latency")
    run.update(label=AWKWARD, comment=AWKWARD, notes=[{"code": "other", "text": AWKWARD}])
    run["machine"].update(cpu=AWKWARD, modules=[{"slot": AWKWARD, "size": 1 << 30}])
    text, markdown, page = show(as_suite([run], label=AWKWARD) if is_suite else [run])
    shown = "".join(page.texts)

    assert AS_ONE_LINE in text and "\x1b" not in text and "\n- h" not in text
    assert not page.find("b") and shown.count(AS_ONE_LINE) == shown.count("(f)") >= 5
    assert all(svg["aria-label"].endswith(AS_ONE_LINE)
               for svg in page.find("svg") if svg.get("role") == "img")
    escaped = re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", AS_ONE_LINE)
    assert markdown.count(escaped) == markdown.count("(f)") >= 5
    assert f"\n| {escaped} | 1 GiB |" in markdown


@pytest.mark.parametrize("comment,line", [
    ("- a", r"\- a"), ("12. a", r"12\. a"), ("===", r"\==="), ("     a", "a"), ("1.5 a", "1.5 a")])
def test_a_comment_starts_no_markdown_block(show, load, comment, line):
    assert line in show([{**load("cpu-latency")[0], "comment": comment}])[1].splitlines()


def test_a_pictures_title_carries_the_label(cli, load, tmp_path):
    def draw(label, *flags):
        runs = as_suite(load("overview"), name="overview", part="overview", label=label)
        (tmp_path / "in.json").write_text(
            json.dumps({"format": "memscope", "version": 1, "runs": runs}))
        cli("show in.json -o a.png", *flags)
        return (tmp_path / "a.png").read_bytes()

    assert draw("XMP on") == draw("", "--title", "Cache and memory overview: XMP on") != draw("")


def test_an_unmarked_overview_with_a_gap_is_still_one_grid(show, load):
    runs = load("overview")
    text, _, _ = show(runs[:2] + runs[3:])
    assert text.startswith("Overview") and "CPU bandwidth: " not in text


def test_a_run_without_its_table_keeps_its_figures(show, load):
    text, _, _ = show(as_suite(load("overview")[1:2], name="overview", part="overview"))
    assert "CPU bandwidth: " in text and "GB/s" in text
