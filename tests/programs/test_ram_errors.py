"""ram-errors on this machine's own RAM, with faults from inside and from outside."""
import json
import os
import random
import re
import signal
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from processes import available_mib, children_of, read, wait_until_gone

PATTERNS = ["own-address", "march", "copy", "bursts", "hand-over", "load-steps", "strides",
            "turnaround", "retention", "random-access", "inversions", "inversions-random",
            "walking-8", "walking-zeros-8", "walking-ones-8", "walking-zeros-32", "walking-ones-32",
            "random-blocks"]
BRIEF = "ram-errors --retention 0.01s"
MIB = 1 << 20
PAGE = os.sysconf("SC_PAGESIZE")


def next_errors(process, condition):
    for line in process.stdout:
        event = json.loads(line)
        if event["event"] == "errors" and condition(event["errors"]):
            return event["errors"]
    raise AssertionError(process.stderr.read())


@pytest.fixture
def soaking(cli):
    """Gives a soak that has checked all of its memory once, and its worker."""
    started = []

    def start(words):
        process = cli.start(f"run {BRIEF} --duration forever --format jsonl {words}")
        started.append(process)
        next_errors(process, lambda errors: errors["iterations"] > 0)
        return process, children_of(process.pid)[0]
    yield start
    for process in started:
        process.kill()
        process.communicate()


def last_run(process):
    return json.loads(process.stdout.read().splitlines()[-1])["run"]


@pytest.mark.parametrize("size", [128 << 10, 5 * MIB + (128 << 10)])
def test_sound_ram_passes_every_pattern(cli, size):
    run = cli.measure(f"{BRIEF} --size {size}B --iterations 2")
    errors = run["errors"]
    assert (errors["verdict"], errors["memory"], errors["bytes_tested"]) == ("pass", "ram", size)
    assert [count["pattern"] for count in errors["by_pattern"]] == PATTERNS
    assert all(count["checks"] >= 2 for count in errors["by_pattern"])
    assert sorted(run["resolved"]["cpus"]) == sorted(os.sched_getaffinity(0))


def test_a_pass_says_how_far_it_goes(cli):
    out = " ".join(cli(f"run {BRIEF} --size 2M").stdout.split())
    assert "Pass: no errors in only 2 MiB" in out and "% of the RAM" in out
    assert "cannot see" in out and "an hour" in out and "all patterns" not in out
    assert "all patterns" in cli(f"run {BRIEF} --size 2M --threads 1").stdout


@pytest.mark.parametrize("offset", [0, 3 * MIB + 0x1234, 4 * MIB - 4])
def test_every_check_finds_a_flipped_bit_once(cli, offset):
    errors = cli.measure(f"{BRIEF} --size 4M --inject-fault flip:{offset}:9", code=1)["errors"]
    assert [word["pattern"] for word in errors["first"]] == PATTERNS
    assert all(count["bad_bits"] == count["checks"] for count in errors["by_pattern"])
    for word in errors["first"]:
        assert (word["offset"], word["expected"] ^ word["actual"]) == (offset, 1 << 9)
        assert word["reread"] == "agrees" and word["cpu"] in os.sched_getaffinity(0)
        assert 0 < word["seconds"] <= errors["seconds"]


def test_own_address_finds_an_alias(cli):
    errors = cli.measure(f"{BRIEF} --size 4M --patterns own-address,inversions "
                         "--inject-fault alias:1M:21", code=1)["errors"]
    assert [(word["pattern"], word["offset"]) for word in errors["first"]] == [("own-address", MIB)]


@pytest.mark.parametrize("test", ["ram-errors", "gpu-errors"])
def test_stop_after_ends_an_endless_soak(cli, test):
    run = cli.measure(f"{test} --size 1M --duration forever --stop-after 3 "
                      "--inject-fault flip:4K:1", code=1)
    assert run["status"] == "complete"
    assert run["errors"]["stopped_after"] == 3 <= run["errors"]["bad_bits"]


def find_region(worker, size):
    ranges = re.findall(r"^(\w+)-(\w+) rw-p", Path(f"/proc/{worker}/maps").read_text(), re.M)
    return next(int(start, 16) for start, end in ranges if int(end, 16) - int(start, 16) == size)


@contextmanager
def stopped(worker):
    """So that a byte cannot be replaced between reading it and writing it back."""
    os.kill(worker, signal.SIGSTOP)
    while not all(") T " in read(path) for path in Path(f"/proc/{worker}/task").glob("*/stat")):
        time.sleep(0.001)
    yield
    os.kill(worker, signal.SIGCONT)


def flip(worker, address, bit):
    with open(f"/proc/{worker}/mem", "r+b", buffering=0) as memory:
        byte = os.pread(memory.fileno(), 1, address)[0]
        os.pwrite(memory.fileno(), bytes([byte ^ 1 << bit]), address)


@pytest.mark.parametrize("size", [38 * MIB, pytest.param(600 * MIB, marks=pytest.mark.slow)],
                         ids=["flushed", "beyond-the-caches"])
def test_flips_from_outside_are_found_at_any_moment(soaking, size):
    """A flip is lost only if it falls between the load and the store of its own line."""
    n_flips = 32
    process, worker = soaking(f"--size {size}")
    start, flips = find_region(worker, size), set()
    for offset in random.sample(range(size), n_flips):
        bit = random.randrange(8)
        with stopped(worker):
            flip(worker, start + offset, bit)
        flips.add((offset // 4 * 4, 1 << offset % 4 * 8 + bit))
        time.sleep(random.uniform(0, 0.05))
    enough = next_errors(process, lambda errors: len(errors["first"]) >= n_flips * 15 // 16
                         or errors["iterations"] > 200)
    found = {(word["offset"], word["expected"] ^ word["actual"]) for word in enough["first"]}
    assert found <= flips and len(found) >= n_flips * 15 // 16


def test_a_single_flip_is_not_taken_for_a_bad_cell(cli, soaking, tmp_path):
    process, worker = soaking("--size 2M --patterns retention --retention 0.05s -o once.json")
    start = find_region(worker, 2 * MIB)
    with stopped(worker):
        flip(worker, start + 4096, 3)
    next_errors(process, lambda errors: errors["bad_bits"] or errors["iterations"] > 100)
    process.terminate()
    process.communicate()
    shown = cli("show once.json").stdout
    assert "Errors: one bit was wrong once" in shown and "memmap" not in shown


def frames_of(worker, address, size):
    with open(f"/proc/{worker}/pagemap", "rb", buffering=0) as pagemap:
        entries = os.pread(pagemap.fileno(), size // PAGE * 8, address // PAGE * 8)
    return [entry % (1 << 55) for entry in memoryview(entries).cast("Q")]


def need_frames(frames):
    if not any(frames):
        pytest.skip("only root is told physical addresses")


def test_a_stuck_bit_is_counted_once_located_and_fenced_off(cli, soaking):
    process, worker = soaking("--size 2M --inject-fault stuck-1:0x5678:7 -o stuck.json")
    frames = frames_of(worker, find_region(worker, 2 * MIB) + 0x5678, PAGE)
    process.terminate()
    errors = last_run(process)["errors"]
    shown = cli("show stuck.json").stdout
    assert errors["bad_bits"] > 10 and "Errors: one bit is stuck (fault injected)" in shown
    need_frames(frames)
    physical = frames[0] * PAGE + 0x5678 % PAGE
    assert errors["faults"] == [
        {"offset": 0x5678, "physical": physical, "bits": 1 << 7, "kind": "stuck"}]
    assert {word["physical"] for word in errors["first"]} == {physical}
    assert f"memmap=4K${physical & ~0xfff:#x}\n" in shown
    assert f'GRUB_BADRAM="{physical & ~0xfff:#018x},0x7ffffffffffff000"\n' in shown


def test_an_ordinary_user_gets_no_address(cli, guest):
    cli.program, cli.environment, cli.folder = (guest.programs / "memscope-cli", guest.environment,
                                                guest.home)
    errors = cli.measure(f"{BRIEF} --size 1M --inject-fault stuck-0:64:0", code=1,
                         prefix=guest.prefix)["errors"]
    assert errors["faults"] == [{"offset": 64, "bits": 1, "kind": "stuck"}]
    assert not any("physical" in word for word in errors["first"])


@pytest.mark.slow
def test_a_long_soak_swaps_pages_for_others(soaking):
    process, worker = soaking("--size 16M --threads 1 --patterns own-address,retention")
    start = find_region(worker, 16 * MIB)
    before = set(frames_of(worker, start, 16 * MIB))
    need_frames(before)
    then = next_errors(process, lambda errors: errors["seconds"] > 10)
    later = next_errors(process, lambda errors: errors["iterations"] > then["iterations"] + 1)
    assert len(set(frames_of(worker, start, 16 * MIB)) - before) >= 8 * MIB // PAGE
    assert (later["verdict"], later["bytes_tested"]) == ("pass", 16 * MIB)


def test_a_flip_is_put_down_to_the_pattern_that_wrote_the_word(soaking):
    process, worker = soaking("--size 2M --patterns inversions,random-blocks")
    start = find_region(worker, 2 * MIB)
    for line in range(40):
        with stopped(worker):
            flip(worker, start + 64 * line, 0)
        time.sleep(0.005)
    for word in next_errors(process, lambda errors: len(errors["first"]) >= 32)["first"]:
        assert (word["pattern"] == "inversions") == (word["expected"] in (0, 0xffffffff))


@pytest.mark.parametrize("how,words,codes", [
    (signal.SIGKILL, "was killed", []), (signal.SIGSEGV, "crashed.*kernel’s log", []),
    (signal.SIGBUS, "Bus error.*kernel’s log", ["bus-error"])])
def test_the_workers_death_ends_the_run_with_its_cause(soaking, how, words, codes):
    process, worker = soaking("--size 2M")
    os.kill(worker, how)
    run = last_run(process)
    assert process.wait(600) == (1 if codes else 3)
    assert (run["status"], run["errors"]["verdict"]) == ("failed", "not-tested")
    assert [finding["code"] for finding in run.get("findings", [])] == codes
    assert re.search(words, process.stderr.read())


def test_the_worker_is_the_first_to_be_killed_and_ends_on_request(soaking):
    process, worker = soaking("--size 2M")
    assert Path(f"/proc/{worker}/oom_score_adj").read_text() == "1000\n"
    process.send_signal(signal.SIGINT)
    assert last_run(process)["status"] == "cancelled" and process.wait(600) == 130
    wait_until_gone([worker])


def test_it_runs_where_memory_may_not_be_locked(cli, guest):
    cli.program, cli.environment, cli.folder = (guest.programs / "memscope-cli", guest.environment,
                                                guest.home)
    run = cli.measure(f"{BRIEF} --size 2M", prefix=[*guest.prefix, "prlimit", "--memlock=0"])
    assert (run["errors"]["verdict"], run["resolved"]["locked_size"]) == ("pass", 0)


@pytest.mark.parametrize("words,code,message", [
    ("--size 6006", 2, "counts bytes"), ("--patterns modulo", 2, "choose from all, own-address"),
    ("--patterns classic", 2, "not a list of patterns"), ("--cpus 3-1", 2, "3-1"),
    ("--stop-after 0", 2, "stop-after"), ("--size 1M --inject-fault flip:1M:0", 2, "lies beyond"),
    (f"--size {int(available_mib()) * 4}M", 3, "choose a smaller size")],
    ids=["tiny", "modulo", "classic", "cpus", "stop-after", "fault", "huge"])
def test_a_bad_request_is_refused_before_it_starts(cli, words, code, message):
    result = cli(f"run ram-errors {words} --format jsonl", code=code)
    assert message in result.stderr and '"start"' not in result.stdout


def word(offset, cpu, reread, pattern="copy"):
    return {"pattern": pattern, "offset": offset, "expected": 0, "actual": 1, "seconds": 1,
            "cpu": cpu, "reread": reread}


@pytest.mark.parametrize("words,advice", [
    ([word(0, 0, "agrees")], "One wrong word cannot tell"),
    ([word(64, 0, "agrees", name) for name in PATTERNS[:3]], "same place"),
    ([word(64, 0, "agrees"), word(64, 0, "agrees", "retention"), word(1 << 19, 1, "agrees")],
     "held wrong data"),
    ([word(at << 16, at % 2, "differs") for at in range(6)], "reading went wrong"),
    ([word(at << 16, 1, "differs") for at in range(6)], "without CPU 1"),
    ([word(at % 2 << 16, 1, "differs", name) for at, name in enumerate(PATTERNS)],
     "reading went wrong"),
    ([word(at << 16, 1, "differs") for at in range(2)], "reading went wrong")])
def test_the_advice_follows_the_evidence(cli, tmp_path, words, advice):
    result = cli.json(f"run {BRIEF} --size 1M --patterns inversions")
    run = result["runs"][0]
    run["resolved"]["cpus"] = [0, 1]
    run["errors"].update(verdict="errors", first=words, bad_bits=2 * len(words))
    (tmp_path / "found.json").write_text(json.dumps(result))
    assert advice in " ".join(cli("show found.json").stdout.split())


def test_one_place_that_fails_again_in_one_pattern_suggests_a_module(cli, tmp_path):
    result = cli.json(f"run {BRIEF} --size 1M --patterns inversions --iterations 5 "
                      "--inject-fault flip:4K:1", code=1)
    result["runs"][0]["errors"]["injected"] = False
    (tmp_path / "found.json").write_text(json.dumps(result))
    assert "same place" in " ".join(cli("show found.json").stdout.split())


def fault(physical, kind, bits=1):
    return {"offset": physical % 4096, "physical": physical, "bits": bits, "kind": kind}


@pytest.mark.parametrize("faults,headline,fence", [
    ([fault(0x5000, "stuck", 3), fault(0x5040, "stuck"), fault(0x9000, "repeats"),
      fault(0x7000, "once")],
     "3 bits are stuck, one bit fails repeatedly, one bit was wrong once", "4K$0x5000,4K$0x9000"),
    ([fault(0x5000, "stuck", 2)], "37 bad bits", None),
    ([fault(0x5000 + 4 * at, "stuck") for at in range(64)], "37 bad bits", None)],
    ids=["a few", "another bit was wrong too", "too many to list"])
def test_faults_are_counted_and_fenced_if_all_are_known(cli, tmp_path, faults, headline, fence):
    result = cli.json(f"run {BRIEF} --size 1M --patterns inversions --inject-fault flip:0:0",
                      code=1)
    run = result["runs"][0]
    run["errors"].update(faults=faults, injected=False, bad_bits=37)
    run["machine"]["architecture"] = "x86_64"
    run["notes"] = []
    (tmp_path / "found.json").write_text(json.dumps(result))
    shown = cli("show found.json").stdout
    assert f"Errors: {headline}\n" in shown and "take out half of the modules" in shown
    assert re.findall(r"memmap=(.*)", shown) == [fence] * bool(fence)
    assert (r"write each $ as \\\$" in shown) == bool(fence) and "Run as root" not in shown
    cli("show found.json -o found.csv")
    assert f"Errors: {headline}\n" in cli("show found.csv").stdout


def test_a_fault_without_an_address_points_to_root(cli, tmp_path):
    result = cli.json(f"run {BRIEF} --size 1M --patterns inversions --inject-fault flip:0:0",
                      code=1)
    result["runs"][0]["errors"].update(faults=[fault(0, "stuck")], injected=False)
    (tmp_path / "found.json").write_text(json.dumps(result))
    shown = cli("show found.json").stdout
    assert "Run as root" in shown and "memmap" not in shown


def test_corrected_errors_qualify_a_pass_also_in_csv(cli, tmp_path):
    result = cli.json(f"run {BRIEF} --size 1M --patterns inversions")
    result["runs"][0]["findings"] = [{"code": "corrected-errors", "severity": "warning"}]
    (tmp_path / "ecc.json").write_text(json.dumps(result))
    for command in ("show ecc.json -o ecc.csv", "show ecc.csv"):
        assert re.search(" of the RAM(.|\n)*\nPass.*but ECC counted errors$", cli(command).stdout)


@pytest.mark.parametrize("mib, limit, is_cut", [(2048, "1ms", True), (64, "1h", False)])
def test_memory_that_comes_too_slowly_is_left_out(cli, mib, limit, is_cut):
    if available_mib() < 2 * mib:
        pytest.skip("needs more free memory")
    # No machine clears 2 GiB on one thread in the 25 ms of a slice.
    run, = json.loads(cli(f"run {BRIEF} --size {mib}M --threads 1 --patterns own-address "
                          f"--fill-within {limit} --format json").stdout)["runs"]
    assert run["errors"]["verdict"] == "pass"
    assert (run["errors"]["bytes_tested"] < mib * MIB) == is_cut
    assert ("slow-pages" in [note["code"] for note in run["notes"]]) == is_cut
