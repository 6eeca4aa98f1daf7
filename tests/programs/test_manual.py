"""The manual's examples run, its links lead somewhere, and the window's reader can show it.

An example is a use of memscope-cli in an `sh` block. It must exit with 0, or with the code that a
comment such as "# exits with 1" names. It may read what earlier examples on its page wrote, and
the files of lay_given_files().
"""
import json
import os
import re
import shlex
import shutil
import signal

import pytest

import made_up
import trials
from manual import DOCS, PAGES, ROOT, anchors_of, blocks_of, headings_of, links_of, name_of, \
    prose_of
from topologies import replay_hybrid

WITH_README = [ROOT / "README.md", *PAGES]
SUITES = {"overview", "check", "suite"}
# A suite cannot be made brief. Elsewhere than here, it is interrupted once it has a point.
WITH_WHOLE_SUITES = {"check-a-machine.md", "before-and-after.md"}

# A test gets each of these flags that it has, unless the example gives one of those that follow.
BRIEF = [("--repeats 1", ["--repeats"]),
         ("--max-size 4M", ["--max-size", "--sizes", "--mode"]),
         ("--size 8M", ["--size"]),
         ("--retention 10ms", [])]
PROGRAM = r"(?:memscope-cli|scripts/run|flatpak run --command=memscope-cli \S+)"

NOT_FOR_THE_READER = {
    "HTML": r"<[a-zA-Z/!]|&\w+;",
    "a block quote": r"^ *>",
    "italics": r"(?<!\*)\*(?!\*)|(?<!\w)_\w|\*\*\*",
    "struck-out text": r"~~",
    "a nested list or table": r"^ +(- |\d+\. |\|)",
    "another kind of list": r"^ *(\+|\d+\)) ",
    "indented code": r"\n\n {4}",
    "a rule or an underlined heading": r"^(-{3,}|={3,})$",
    "a link by reference": r"\]\[|^\[[^]]*\]:",
    "a list within a paragraph": r"\n\n(?!- |\d+\. )(.+\n)+(- |\d+\. )",
    "a heading or table within a paragraph": r"^[^|\n].*\n[#|]",
    "a row without its last pipe": r"^\|.*[^|\n]$",
    "a pipe outside a table": r"^(?!\|).* \| ",
}


def examples_of(page):
    """The words after the program's name, and the exit code, of each."""
    for line in "".join(blocks_of(page, "sh")).replace("\\\n", "").splitlines():
        # One for other machines stands in single quotes.
        found = re.search(rf"'{PROGRAM} ([^']*)'", line) or re.match(rf"{PROGRAM} (.*)", line)
        assert found or "memscope-cli " not in line.partition("#")[0], line
        if found:
            text = re.sub(r"~/| >/dev/null", "", found[1]).replace("$(hostname)", "this-node")
            words, code = shlex.split(text, comments=True), re.search(r"# exits with (\d+)", line)
            if words:
                yield words, int(code[1]) if code else 0


def lay_given_files(folder, fixtures):
    """What the examples take for granted. The third node in results/ is odd."""
    overview = (fixtures / "releases/0.2.0/results/overview.json").read_text()
    slow = json.loads(overview)
    for run in slow["runs"]:
        for point in run["series"][0]["points"] if run["test"] == "cpu-bandwidth" else []:
            point.update({key: point[key] / 10 for key in ("value", "low", "high")})
    files = {
        **dict.fromkeys(["before.json", "after.json", "tonight.json", "good-runs/1.json",
                         "rack1/a.json", "rack2/b.json", "spare.json", "results/node01.json",
                         "results/node02.json", "results/node04.json"], overview),
        "results/node03.json": json.dumps(slow),
        "desktop.json": (ROOT / "data/references/xeon-latency.json").read_text(),
        "laptop.json": (ROOT / "data/references/zen5-latency.json").read_text(),
        "nodes.txt": "a\nb\n",
        "mine.txt": blocks_of(DOCS / "suites.md", "text")[0],
        "chase.txt": "size latency_ns\n4096 1.2\n65536 3.5\n1048576 12\n",
        "log.dat": "run,blocks,n,kernel time\n1,4,16,2.5\n2,8,32,3.5\n3,16,64,6.5\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    for name in ("4800.json", "trials/4800.json"):
        made_up.save(folder / name, trials.trial("4800", 1))
    shutil.copytree(ROOT / "data/references", folder / "data/references")


def make_brief(cli, words):
    words = ["1s" if before == "--duration" else word for before, word in zip(["", *words], words)]
    if {"check", "trial", "gpu-tuning"} & set(words[:2]) and "--duration" not in words:
        words = [*words, "--duration", "1s"]
    offered = cli("run", words[1], "--help").stdout.split() if words[0] == "run" else []
    return words + [word for flag, unless in BRIEF for word in flag.split()
                    if flag.split()[0] in offered and not set(unless) & set(words)]


def interrupt_at_first_point(cli, words):
    process = cli.start("", *words, "--format", "jsonl")
    if any(json.loads(line)["event"] == "point" for line in process.stdout):
        process.send_signal(signal.SIGINT)
    errors = process.communicate(timeout=600)[1]
    assert process.returncode == 130, errors


def machine_for(words, folder, faulty):
    """The environment of a machine that suits the example."""
    if any(before == "--cpus" and word.isalpha() for before, word in zip(words, words[1:])):
        return replay_hybrid(folder)
    # No flag sets the size of the GPU's test beside the RAM's. This driver offers only 64 MiB.
    return faulty("full-memory") if "--with-gpu" in words else {}


def run_example(cli, words, codes, environment):
    process = cli.start("", *words, **environment)
    out, errors = process.communicate(timeout=600)
    assert process.returncode in codes, out + errors
    assert out and "CRITICAL" not in errors and "WARNING" not in errors


@pytest.mark.slow
@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="some examples need two CPUs")
@pytest.mark.parametrize("page", [page for page in WITH_README if any(examples_of(page))],
                         ids=name_of)
def test_examples_run(cli, faulty, fixtures, page):
    lay_given_files(cli.folder, fixtures)
    measured = set()
    for words, code in examples_of(page):
        print("memscope-cli", shlex.join(words))
        outputs = [word for before, word in zip(words, words[1:]) if before == "-o"]
        for name in set(outputs) - {word for word in words if words.count(word) > 1}:
            (cli.folder / name).unlink(missing_ok=True)
        if words[0] in SUITES and page.name not in WITH_WHOLE_SUITES:
            interrupt_at_first_point(cli, words)
        else:
            # Fresh measurements on a busy machine may differ by any amount.
            may_regress = words[0] == "compare" and measured & set(words)
            # A check-up made this brief may reach too little of the RAM to count.
            codes = {code, 1} if may_regress else {code, 3} if words[0] == "check" else {code}
            run_example(cli, make_brief(cli, words), codes, machine_for(words, cli.folder, faulty))
        assert all((cli.folder / name).stat().st_size > 100 for name in outputs)
        measured.update(outputs)


def test_the_sample_table_needs_no_flags(cli):
    (cli.folder / "table.csv").write_text(blocks_of(DOCS / "importing.md", "csv")[0])
    assert cli.json("show table.csv")["runs"][0]["series"][0]["points"][0]["x"] == 16384


def test_the_sample_result_opens(cli):
    (cli.folder / "sample.json").write_text(blocks_of(DOCS / "file-format.md", "json")[0])
    assert "1.57" in cli("show sample.json").stdout


@pytest.mark.parametrize("page", WITH_README, ids=name_of)
def test_links_resolve(page):
    for target, anchor in links_of(page):
        assert target.exists()
        assert not anchor or anchor in anchors_of(target), f"{name_of(target)}#{anchor}"


def test_the_contents_list_every_page():
    listed = {target for target, _ in links_of(DOCS / "README.md")}
    assert set(PAGES) - listed == {DOCS / "README.md"}


def test_each_test_has_one_heading_for_f1(cli):
    headings = [heading for page in DOCS.glob("*.md") for heading in headings_of(page)]
    ids = [test["id"] for test in cli.json("list")["tests"]]
    assert ids and [each for each in ids if headings.count(each) != 1] == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_windows_reader_can_show_it(page):
    prose = prose_of(page)
    for what, pattern in NOT_FOR_THE_READER.items():
        found = re.search(pattern, prose, re.M)
        assert not found, f"{what}: {prose[max(found.start() - 40, 0):found.end() + 40]!r}"
    for table in re.findall(r"(?:^\|.*\n)+", prose, re.M):
        rows = table.splitlines()
        assert re.fullmatch(r"(\|---)+\|", rows[1]), rows[0]
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}) == 1, rows[0]
