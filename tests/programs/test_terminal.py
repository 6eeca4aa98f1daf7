"""What the commands print on a terminal: its width, its colours, and the verdict at the end."""
import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata
from collections import Counter

import pytest

import made_up
import trials

COLOUR = re.compile(r"\033\[[\d;]*m")
ERASE = "\r\033[K"
RED, GREEN, AMBER, GREY = "31", "32", "33", "90"
LABEL = "Übertaktet, 超频之后的内存设置与很长很长的名字" * 2
FAULT = "run ram-errors --size 1M --patterns inversions --inject-fault flip:4K:7"
READING = [
    "show check.json", "show faulty.json", "show overview.json --card", "show faulty.json --card",
    "show old/core-to-core.json old/cpu-forwarding.json old/cpu-latency.json old/ram-errors.json",
    "compare overview.json slower.json", "compare old/cpu-latency.json old/cpu-latency.json",
    "table trials", "table nodes", "fleet nodes --all", "fleet nodes --card", "limits nodes"]
LISTING = ["--help", "run --help", "run cpu-bandwidth --help", "fleet --help", "list", "devices",
           "run cpu-latency --unknown"]


@pytest.fixture(autouse=True)
def results(cli, tmp_path, fixtures):
    for name in ("COLUMNS", "NO_COLOR"):
        cli.environment.pop(name, None)
    cli.environment["TERM"] = "xterm"
    faulty, slower = made_up.checkup(gpus=2), made_up.overview(gpus=1)
    trials.with_errors(faulty)
    made_up.scale(made_up.pick(slower, "cpu-latency")["series"][0], 2)
    made_up.scale(made_up.pick(slower, "gpu-latency")["series"][0], 0.5)
    files = {"check": made_up.checkup(gpus=1, share=0.3), "faulty": faulty, "slower": slower,
             "overview": made_up.overview(gpus=1), "cut": made_up.checkup()[:-1],
             "nodes/a-node-whose-file-has-rather-a-long-name": faulty,
             **{f"nodes/{number}": made_up.checkup(gpus=2) for number in range(3)},
             "trials/a": trials.trial(LABEL, 1), "trials/b": trials.trial("6400", 2, latency=90)}
    for name, runs in files.items():
        made_up.save(tmp_path / f"{name}.json", runs)
    (tmp_path / "old").symlink_to(fixtures / "releases/0.3.0/results")


def on_terminal(cli, words, *more, width=80, **environment):
    """Standard output and standard error, as the terminal gets them."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    shown = b""
    with subprocess.Popen([cli.program, *words.split(), *more], cwd=cli.folder, stdout=theirs,
                          stderr=theirs, stdin=subprocess.DEVNULL,
                          env={**cli.environment, **environment}):
        os.close(theirs)
        try:
            while more_bytes := os.read(ours, 1 << 16):
                shown += more_bytes
        except OSError:  # how a terminal says that its other side is closed
            pass
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def in_pipe(cli, words, *more, **environment):
    out, err = cli.start(words, *more, **environment).communicate(timeout=600)
    return err + out


def lines_of(text):
    return re.split("\n|" + re.escape(ERASE), COLOUR.sub("", text))


def cells(line):
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in line
               if not unicodedata.combining(each))


def too_wide(text, width):
    return [line for line in lines_of(text) if cells(line) > width]


def figures(text):
    """Each with its margin and its unit, if those are on its line."""
    return Counter(re.findall(r"\d[\d.]*\??(?: ±[\d.]+)?(?: (?:[KMG]iB|GB/s|ns|cycles)\b)?", text))


def coloured(text, colour):
    return re.findall(rf"\033\[(?:1;)?{colour}m(.*?)\033\[0m", text)


@pytest.mark.parametrize("command", READING + LISTING)
def test_everything_fits_and_nothing_is_lost(cli, command):
    piped = in_pipe(cli, command)
    assert "\033" not in piped and len(piped) > 200
    for width in (60, 80, 100, 200) if command in READING else (60, 80):
        shown = COLOUR.sub("", on_terminal(cli, command, width=width))
        assert too_wide(shown, width) == []
        assert figures(piped) - figures(shown) == Counter()
        assert Counter("".join(piped.split())) - Counter("".join(shown.split())) == Counter()


def test_german_fits_too(cli, german):
    for command in ("show faulty.json", "fleet nodes", "run ram-errors --help"):
        shown = on_terminal(cli, command, width=60, **{**german, "LANGUAGE": "de"})
        assert re.search("[äöü]", shown) and too_wide(shown, 60) == []


def test_wide_characters_keep_columns_in_line(cli):
    rows = lines_of(on_terminal(cli, "table trials", width=200))
    assert len({cells(row[:re.search("Result|(best )?stable", row).start()])
                for row in rows if row.startswith(("Name", "Über", "6400"))}) == 1


def test_a_wide_grid_goes_on_in_a_block_with_the_same_names(cli):
    for width, count in ((60, 2), (200, 1)):
        lines = lines_of(on_terminal(cli, "show overview.json", width=width))
        assert sum(line.startswith("RAM ") for line in lines) == count


def test_a_pipe_is_wrapped_only_if_columns_says_so(cli):
    assert too_wide(in_pipe(cli, "show check.json"), 150)
    assert in_pipe(cli, "show check.json", COLUMNS="wide") == in_pipe(cli, "show check.json")
    assert (in_pipe(cli, "show check.json", COLUMNS="70")
            == on_terminal(cli, "show check.json", width=70, NO_COLOR="1")
            == on_terminal(cli, "show check.json", width=200, NO_COLOR="1", COLUMNS="70"))


def test_the_narrowest_terminal_loses_no_figure(cli):
    command = "compare overview.json slower.json"
    digits = [Counter(re.findall(r"\d", text))
              for text in (in_pipe(cli, command), in_pipe(cli, command, COLUMNS="1"))]
    assert digits[0] - digits[1] == Counter()


@pytest.mark.parametrize("kind", ["json", "csv", "jsonl"])
def test_data_is_neither_wrapped_nor_coloured(cli, kind):
    command = f"fleet nodes --format {kind}"
    assert on_terminal(cli, command, width=40) == in_pipe(cli, command)


def test_files_are_neither_wrapped_nor_coloured(cli, tmp_path):
    for command, ending in (("show faulty.json", "md"), ("limits nodes", "ini")):
        on_terminal(cli, f"{command} -o shown.{ending}", width=40)
        in_pipe(cli, f"{command} -o piped.{ending}")
        assert len({path.read_text() for path in tmp_path.glob(f"*.{ending}")}) == 1


def test_a_path_is_never_broken(cli):
    path = "/no such folder/" + "very-long/" * 8 + "my result.json"
    assert f"“{path}”" in on_terminal(cli, "show", path, width=40)


def test_states_have_their_colours(cli):
    check = on_terminal(cli, "show check.json")
    assert "RAM: tested in part." in coloured(check, GREY)
    assert "GPU 0 (Card, 0000:10:00.0): fine." in coloured(check, GREEN)
    assert "RAM: not checked." in coloured(on_terminal(cli, "show cut.json"), AMBER)
    assert "GPU 1 is faulty" in coloured(on_terminal(cli, "show faulty.json"), RED)
    change = on_terminal(cli, "compare overview.json slower.json")
    assert any("+100%" in each for each in coloured(change, RED))
    assert any("-50%" in each for each in coloured(change, GREEN))
    fleet = on_terminal(cli, "fleet nodes --all")
    assert "errors" in coloured(fleet, RED) and coloured(fleet, GREEN).count("fine") == 3


@pytest.mark.parametrize("environment,has_colour", [
    ({"NO_COLOR": "1"}, False), ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)])
def test_colour_can_be_turned_off(cli, environment, has_colour):
    assert ("\033" in on_terminal(cli, "show faulty.json", **environment)) == has_colour


def test_a_label_has_no_colour_of_its_own_and_sends_no_escape(cli, tmp_path):
    label = "faulty\033[35m\033]0;title\007\u009b2J"
    made_up.save(tmp_path / "trials/a.json", trials.trial(label, 1, note=label))
    for command in ("table trials", "show trials/a.json", "fleet trials --all", "show " + label):
        shown = on_terminal(cli, command)
        assert "faulty" in shown and coloured(shown, RED) == [] and "\033[35m" not in shown
        assert not re.search("[\033\007\u009b]", COLOUR.sub("", shown))


@pytest.mark.parametrize("command,verdict", [
    ("show check.json", "No fault found in what was tested"),
    ("show faulty.json", "GPU 1 is faulty"),
    ("show overview.json", "Measured, but not tested for errors"),
    ("show faulty.json cut.json check.json", "Check-up · .*: GPU 1 .*: faulty"),
    ("show trials/b.json", "ram-errors: Pass"),
    ("compare overview.json slower.json", "overview.json → slower.json: "),
    ("compare old/cpu-latency.json old/cpu-latency.json", ".*Regressions: 0 of 1"),
    ("fleet nodes", "Some nodes need attention"),
    ("table trials", "Best stable: Übertaktet"),
    ("table nodes", "a-node-whose.*: faulty"),
    (FAULT, "Errors: ")])
def test_the_verdict_comes_last(cli, command, verdict):
    assert re.match(verdict, in_pipe(cli, command).splitlines()[-1])


def test_progress_and_news_fit_while_a_test_runs(cli):
    shown = on_terminal(cli, FAULT + " --duration 1s", width=30)
    assert ERASE + "ram-errors " in shown and coloured(shown, RED)[0].startswith("Memory error")
    assert [line for line in too_wide(shown, 30) if "=" not in line] == []


def test_a_long_flag_stands_above_its_description(cli):
    lines = on_terminal(cli, "check --help", width=60, NO_COLOR="1").splitlines()
    assert "  --effort brief|quick|normal|thorough" in lines
    assert next(line for line in lines if "--duration" in line).index("Duration") <= 30


def test_no_row_has_a_part_of_its_name_below_its_figures(cli, tmp_path):
    for number in range(3):
        runs = made_up.checkup()
        for run in runs:
            run["suite"]["label"] = f"rack twelve, shelf {number} from top"
        made_up.save(tmp_path / f"rack/{number}.json", runs)
    for command in "fleet rack --all", "table rack":
        text = on_terminal(cli, command, width=60, NO_COLOR="1")
        assert text.count("rack twelve") == len(re.findall(r"rack twelve, shelf \d from top", text))
        assert "rack twelve" in text
