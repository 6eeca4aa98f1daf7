"""gpu-errors on PoCL. The small-buffers driver makes chunks of 1 MiB."""
import json
import signal

import pytest

CHUNK = 1 << 20
ODD_SIZE = 2 * CHUNK + 1003
LAST_WORD = ODD_SIZE // 4 * 4 - 4
CHECKS = {
    "own-address": 3, "march": 9, "copy": 9, "load-steps": 6, "retention": 3,
    "inversions": 2, "inversions-random": 2, "walking-8": 16, "walking-zeros-8": 8,
    "walking-ones-8": 8, "walking-zeros-32": 32, "walking-ones-32": 32, "random-blocks": 1,
    "modulo": 40, "logic-1": 1, "logic-4": 1, "logic-local-1": 1, "logic-local-4": 1}
SMALL = f"gpu-errors --size {ODD_SIZE} --retention 10ms"


@pytest.fixture
def errors(cli, faulty):
    def run(flags, code=1):
        return cli.measure(f"{SMALL} {flags}", code=code, **faulty("small-buffers"))["errors"]
    return run


def by_pattern(found, key="bad_bits"):
    return {entry["pattern"]: entry[key] for entry in found["by_pattern"]}


def test_sound_memory_passes_every_check(errors):
    found = errors("--iterations 2", code=0)
    assert (found["verdict"], found["bad_bits"], found["first"]) == ("pass", 0, [])
    assert (found["bytes_tested"], found["iterations"]) == (LAST_WORD + 4, 2)
    assert by_pattern(found, "checks") == {name: 2 * count for name, count in CHECKS.items()}


@pytest.mark.parametrize("offset,bit", [(0, 0), (CHUNK - 4, 31), (CHUNK, 13), (LAST_WORD, 22)])
def test_every_pattern_finds_a_flipped_bit(errors, offset, bit):
    found = errors(f"--inject-fault flip:{offset}:{bit}")
    assert (found["verdict"], found["injected"]) == ("errors", True)
    assert [(first["pattern"], first["offset"], first["expected"] ^ first["actual"])
            for first in found["first"]] == [(name, offset, 1 << bit) for name in CHECKS]
    assert by_pattern(found) == {**CHECKS, "modulo": 2}
    assert found["by_bit"][bit] == found["bad_bits"] == sum(by_pattern(found).values())
    assert found["map"][offset // found["map_cell_bytes"]] == sum(found["map"]) == found["bad_bits"]


def test_a_stuck_bit_shows_whenever_the_other_value_is_written(errors):
    """The counts are how often each pattern sets the bit, which pins the patterns down."""
    low, high = (by_pattern(errors(f"--seed 1 --inject-fault stuck-{level}:{CHUNK + 8}:19"))
                 for level in (0, 1))
    sets = {"inversions": 1, "inversions-random": 1, "walking-8": 8, "walking-zeros-8": 7,
            "walking-ones-8": 1, "walking-zeros-32": 31, "walking-ones-32": 1, "modulo": 1}
    assert {name: low[name] for name in sets} == sets
    assert sorted([low["own-address"], high["own-address"]]) == [1, 2]
    assert {name: low[name] + high[name] for name in CHECKS} == {**CHECKS, "modulo": 2}


@pytest.mark.parametrize("pattern,words", [
    ("walking-8", [0x01010101] * 2), ("walking-ones-8", [0x08040201, 0x80402010]),
    ("walking-zeros-32", [0xfffffffe, 0xfffffffd])])
def test_walks_start_as_described(errors, pattern, words):
    assert [errors(f"--patterns {pattern} --inject-fault flip:{offset}:0")["first"][0]["expected"]
            for offset in (0, 4)] == words


@pytest.mark.parametrize("offset,bit", [(0, 2), (64, 12), (16, 20), (LAST_WORD, 21)])
def test_an_aliased_address_line_needs_distinct_words_to_show(errors, offset, bit):
    found = errors(f"--inject-fault alias:{offset}:{bit}")
    assert {first["offset"] for first in found["first"]} == {offset}
    words = by_pattern(found, "bad_words")
    assert (words["own-address"], words["random-blocks"], words["inversions"]) == (3, 1, 0)


@pytest.mark.parametrize("modulus", [2, 3, 7])
@pytest.mark.slow
def test_any_modulus_guards_every_word_once_each_way(errors, modulus):
    found = errors(f"--patterns modulo --modulus {modulus} --overwrites 1 "
                   f"--inject-fault flip:{LAST_WORD}:0")
    assert (found["bad_bits"], by_pattern(found, "checks")) == (2, {"modulo": 2 * modulus})


@pytest.mark.parametrize("period", [2, 65536])
def test_the_generator_comes_back_at_any_period(errors, period):
    assert errors(f"--patterns logic-1,LOGIC-LOCAL-4 --lcg-period {period}", code=0)["iterations"]


def test_memory_that_is_wrong_throughout_is_counted_exactly(cli, faulty):
    found = cli.measure("gpu-errors --size 1M --patterns inversions", code=1,
                        **faulty("stuck-high"))["errors"]
    assert (found["bad_bits"], len(found["first"])) == (8 * CHUNK, 64)
    assert f"Errors: {8 * CHUNK} bad bits\n" in cli(
        "run gpu-errors --size 1M --patterns inversions", code=1, **faulty("stuck-high")).stdout
    assert found["by_bit"] == [CHUNK // 4] * 32


def stop_when(cli, flags, condition):
    process = cli.start(f"run gpu-errors --size 1M --format jsonl {flags}")
    next(event for event in map(json.loads, process.stdout) if condition(event))
    process.send_signal(signal.SIGINT)
    found = json.loads(process.stdout.readlines()[-1])["run"]["errors"]
    return process.wait(), found["verdict"], found.get("iterations", 0) > 0


def test_stopping(cli):
    def reports(key):
        return lambda event: event["event"] == "errors" and event["errors"][key]
    assert stop_when(cli, "--patterns retention --retention 1h",
                     lambda event: event["event"] == "start") == (130, "not-tested", False)
    assert stop_when(cli, "--patterns inversions --duration forever",
                     reports("iterations")) == (130, "pass", True)
    assert stop_when(cli, "--retention 1h --inject-fault flip:0:0",
                     reports("bad_bits")) == (1, "errors", False)


def test_a_crash_keeps_errors_and_is_never_a_pass(cli, faulty):
    words = "gpu-errors --size 64K --patterns inversions --duration forever"
    crashing = faulty("crash-later")
    run = cli.measure(f"{words} --inject-fault flip:0:0", code=1, **crashing)
    assert (run["status"], run["errors"]["verdict"]) == ("failed", "errors")
    assert cli.measure(words, code=3, **crashing)["errors"]["verdict"] == "not-tested"


def test_with_no_device_nothing_is_tested(cli, tmp_path):
    found = cli.measure("gpu-errors", code=3, OCL_ICD_VENDORS=str(tmp_path))["errors"]
    assert found == {"verdict": "not-tested", "bytes_tested": 0, "bad_bits": 0, "first": []}


def test_only_what_could_be_allocated_counts(cli, faulty):
    words = "gpu-errors --patterns inversions"
    run = cli.measure(words, **faulty("full-memory"))
    assert run["errors"]["bytes_tested"] == 2 << 20
    assert run["errors"]["share"] == pytest.approx(2 / 64)
    assert "sizes-cut" in [note["code"] for note in run["notes"]]
    assert "out of memory" in cli(f"run {words} --size 16M", code=3, **faulty("full-memory")).stderr


def test_a_soak_lasts_its_time_and_plots_throughput(cli, faulty):
    run = cli.measure("gpu-errors --size 1M --patterns inversions --duration 1s", **faulty("spins"))
    assert run["seconds"] >= 1 and run["errors"]["verdict"] == "pass"
    assert run["series"][0]["x_unit"] == "s" and run["series"][0]["points"]


def test_a_duration_is_kept_and_the_verdict_says_how_deep_it_got(cli):
    cli("run gpu-errors --size 64K --patterns own-address,retention,inversions --retention 1h "
        "--duration 2s -o short.json")
    for command in ("show short.json -o short.csv", "show short.csv"):
        assert "Pass: no errors in only 64 KiB, with 2 of 3 patterns\n" in cli(command).stdout


def test_copies_bring_other_words_to_a_place(errors):
    """A word that stayed would have its bit set in all nine checks, or in none."""
    counts = {errors(f"--seed 1 --patterns copy,inversions --inject-fault stuck-1:8:{bit}")
              ["by_pattern"][0]["bad_bits"] for bit in range(3)}
    assert counts - {0, 9}


@pytest.mark.parametrize("driver", ["compresses", "old-intel"])
def test_intels_driver_is_told_not_to_compress_if_it_knows_how(cli, faulty, driver):
    assert cli.measure("gpu-errors --size 1M --patterns inversions", POSE_AS_DISCRETE="1",
                       **faulty(driver))["errors"]["verdict"] == "pass"


def test_what_people_read(cli, faulty):
    result = cli("run gpu-errors --size 1M --patterns inversions --inject-fault stuck-1:0x40:4",
                 code=1, **faulty("ecc"))
    assert "Memory error at 0x0000000040" in result.stderr
    assert "Errors: one bit is stuck (fault injected)" in result.stdout
    assert "ECC on" in result.stdout
    assert all(name in cli("list").stdout for name in ("walking-zeros-32", "own-address"))


@pytest.mark.parametrize("flags,code,message", [
    ("--patterns stripes", 2, "choose from all, classic, own-address"),
    ("--inject-fault flip:0:32", 2, "KIND:OFFSET:BIT"),
    ("--size 1M --inject-fault flip:1M:0", 2, "lies beyond"),
    ("--size 1M --inject-fault alias:0:20", 2, "lies beyond"),
    ("--patterns retention --duration 3s", 2, "waits for 8 s in all"),
    ("--lcg-period 1000", 2, "power of two"), ("--size 900T", 3, "choose at most")])
def test_bad_input(cli, flags, code, message):
    assert message in cli(f"run gpu-errors {flags}", code=code).stderr


@pytest.mark.slow
def test_oclgrind_finds_no_race_or_stray_access(oclgrind):
    run = oclgrind("gpu-errors --size 4100B --modulus 3 --lcg-period 2 --inject-fault flip:4096:1 "
                   "--patterns inversions,walking-ones-8,modulo,logic-local-1,own-address", code=1)
    assert run["errors"]["bad_bits"] == 16
    run = oclgrind("gpu-errors --size 12300B --inject-fault flip:4096:1 --patterns march,copy",
                   code=1)
    assert run["errors"]["bad_bits"] == 18
