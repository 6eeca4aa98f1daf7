"""Help offers what a command takes, and nothing else."""
import json
import re

import pytest

import made_up
import topologies
import trials
from releases import RELEASES, help_offer

PICTURE_VALUES = {"--title": "T", "--machine": "M", "--picture-size": "500x400",
                  "--x-range": "1-3", "--y-range": "0-3"}
RESULTS = RELEASES[-1] / "results"
OPERANDS = {"suite": "overview", "show": "a.json", "table": "a.json b.json",
            "compare": "a.json b.json", "fleet": "a.json b.json c.json", "limits": "a.json"}


@pytest.fixture(autouse=True)
def results(tmp_path):
    for name in "abc":
        made_up.save(tmp_path / f"{name}.json", trials.trial(name, 1))


def read_help(cli, command):
    """Each flag's ways to be given: with each value that is named, or else with a fitting one."""
    text = cli(f"{command} --help").stdout
    flags = {}
    for flag, words in help_offer(text).items():
        values = sorted(word for word in words if re.fullmatch(r"[a-z0-9][\w-]*", word))
        if "takes no value" in words:
            flags[flag] = [flag]
        elif flag != "commands":
            flags[flag] = [f"{flag}={value}" for value in
                           ([PICTURE_VALUES[flag]] if flag in PICTURE_VALUES else values)]
    endings = re.search(r"Also write a file \((.*)\)", text)
    return flags, endings[1].split(", ") if endings else []


def picture_flags(cli, command):
    """They stand last, from the title on."""
    flags = list(read_help(cli, command)[0].items())
    return dict(flags[[flag for flag, _ in flags].index("--title"):])


def left_out(every, offered):
    return [way for flag, ways in every.items() for way in ways if way not in offered.get(flag, [])]


def draw(cli, command, *flags):
    cli(command, *flags, "-o", "drawn.svg")
    return (cli.folder / "drawn.svg").read_bytes()


def test_all_that_help_offers_is_accepted(cli):
    """A file's name is checked after the flags, and before anything is measured."""
    commands = help_offer(cli("--help").stdout)["commands"] - {"run", "list", "devices"}
    for command in [*commands, *(f"run {test['id']}" for test in cli.json("list")["tests"])]:
        flags, endings = read_help(cli, command)
        ways = [each for each in flags.values() if each]
        assert endings
        for turn in range(max(map(len, ways), default=1)):
            given = [each[min(turn, len(each) - 1)] for each in ways]
            refusal = cli(f"{command} {OPERANDS.get(command, '')}", *given,
                          *(f"--output=x{ending}" for ending in endings), "-o", "x.unknown", code=2)
            assert "“x.unknown” gives no format" in refusal.stderr


@pytest.mark.parametrize("command", ["list", "devices", "show", "table", "compare", "fleet",
                                     "limits"])
def test_every_form_of_output_that_is_offered_is_written(cli, tmp_path, command):
    flags, endings = read_help(cli, command)
    words = f"{command} {OPERANDS.get(command, '')}"
    ways = [way for flag in ("--format", "--card") for way in flags.get(flag, [])]
    ways += [f"--format=csv {way}" for way in flags.get("--rows", []) if "figures" in way]
    printed = {cli(f"{words} {way}").stdout for way in ways}
    assert len(printed) == len(ways) and "" not in printed
    cli(words, *(f"--output=x{ending}" for ending in endings))
    assert all((tmp_path / f"x{ending}").stat().st_size > 0 for ending in endings)
    assert ("--dark" in flags) == (".png" in endings)


def test_a_table_offers_the_flags_that_change_its_picture(cli):
    offered, plain = picture_flags(cli, "table"), draw(cli, "table a.json b.json")
    assert len(offered) >= 5
    for ways in offered.values():
        assert draw(cli, "table a.json b.json", ways[-1]) != plain, ways
    idle = left_out(picture_flags(cli, "overview"), offered)
    assert idle and draw(cli, "table a.json b.json", *idle) == plain


def test_a_test_leaves_out_only_flags_that_would_not_change_its_picture(cli):
    every, counts = picture_flags(cli, "overview"), set()
    for test in cli.json("list")["tests"]:
        path, offered = RESULTS / f"{test['id']}.json", read_help(cli, f"run {test['id']}")[0]
        idle = [way for way in left_out(every, offered) if way != "--units=time"]
        counts.add(len(idle))
        if not path.exists():
            continue
        points = json.loads(path.read_text())["runs"][0]["series"][0]["points"]
        assert ("--units" in offered) == bool({"cycles", "bytes_per_cycle"} & points[0].keys())
        assert not idle or draw(cli, "show", path, *idle) == draw(cli, "show", path), test["id"]
    assert 0 in counts and len(counts) > 3


def test_devices_gives_the_lines_and_ways_of_caches_where_they_are_known(cli, tmp_path):
    machine = topologies.replay(tmp_path, (8 << 20, topologies.cores(2)))
    path = tmp_path / "topology.xml"
    path.write_text(path.read_text()
                    .replace('depth="1"', 'depth="1" cache_associativity="-1"')
                    .replace('depth="2"', 'depth="2" cache_associativity="16"')
                    .replace('depth="3" cache_linesize="64"', 'depth="3" cache_linesize="0"'))
    assert cli.json("devices", **machine)["machine"]["caches"] == [
        {"name": "L1d", "size": 32 << 10, "line": 64, "ways": 512, "count": 2},
        {"name": "L2", "size": 1 << 20, "line": 64, "ways": 16, "count": 2},
        {"name": "L3", "size": 8 << 20, "count": 1}]
    assert re.search(r"L2 cache +2 × 1 MiB · lines of 64 B · 16 ways\n +L3 cache +1 × 8 MiB\n",
                     cli("devices", **machine).stdout)
