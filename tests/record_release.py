"""Records what a release offers and writes, as a new folder in tests/fixtures/releases.

scripts/on-virtual-desktop /usr/bin/python3 tests/record_release.py FOLDER-OF-ITS-PROGRAMS
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from releases import offer_of, ranges_of, settings_of

sys.path.append(str(Path(__file__).parent / "window"))
from desktop import Window  # noqa: E402

MOST_POINTS = 128
SWEEP = "--sizes 16K,64K --repeats 3"
RUNS = {
    "cpu-latency": SWEEP, "cpu-bandwidth": SWEEP, "cpu-fetch": SWEEP, "cpu-tlb": SWEEP,
    "cpu-parallelism": "--size 1M --repeats 1", "cpu-scaling": "--size 1M --repeats 1",
    "cpu-loaded-latency": "--size 1M --repeats 2", "core-to-core": "--repeats 1",
    "numa": "--size 1M --repeats 1", "gpu-latency": SWEEP, "gpu-bandwidth": SWEEP,
    "gpu-tlb": "--sizes 8M --repeats 3", "transfer": SWEEP,
    "round-trip": "--max-length 2 --repeats 3",
    "gpu-errors": "--size 64K --patterns inversions,modulo --inject-fault flip:64:3",
    "ram-refresh": "--repeats 1", "cpu-forwarding": "--repeats 1", "gpu-atomics": "--repeats 1",
    "gpu-tuning": "--size 1M --duration 1s",
    "ram-errors": "--size 2M --threads 1 --patterns inversions,copy --inject-fault flip:1M:7"}
PASS = "run ram-errors --size 2M --threads 1 --patterns inversions --seed 1 --format json"
SUITE = f"""# Written as after "run"
cpu-latency {SWEEP} --seed 1 --label "Small sizes"

memscope-cli run cpu-bandwidth {SWEEP} --seed 1
"""
CHECK = "check --duration 1s --format json"
TRIAL = "trial --duration 1s --effort brief --label 6000 --note CL30 --format json"
LIMITS = """[expect]
ram = 1G
[at-least]
ram.read = 0.1
[at-most]
ram.latency = 0.1
"""
LATENCY, RAM_ERRORS = "results/cpu-latency.json", "results/ram-errors.json"
COMMANDS = [
    "--version", "--help", "list --format json", "devices --format json",
    *(f"{command} --help" for command in (
        "list", "devices", "overview", "check", "suite", "show", "compare", "fleet", "trial",
        "table", "limits")),
    *(f"run {test} --help" for test in RUNS),
    *(f"run {test} {RUNS[test]} --seed 1 --format {form}" for form in ("jsonl", "csv")
      for test in ("cpu-latency", "gpu-errors", "ram-errors")),
    *(f"{words} --format {form}" for form in ("json", "jsonl", "csv") for words in (
        "show results/core-to-core.json", "compare results/overview.json results/overview.json",
        f"compare {LATENCY} slower.json", f"compare results/pass.json {RAM_ERRORS}",
        "fleet nodes", "fleet nodes slower.json", f"fleet results/pass.json {RAM_ERRORS}")),
    "suite suite.txt --format jsonl", "suite suite.txt --format csv",
    "suite results/suite.json --label Again --format csv", "show results/check.json --format csv",
    "fleet nodes slower.json --tolerance 1000", "fleet nodes missing.json", "suite missing.txt",
    f"compare nodes {LATENCY} --by points --strict", "compare results/pass.json results/pass.json",
    "show other-tool.csv --x-column 1 --value-column 2 --size-unit MiB --value-unit us "
    "--format json",
    "show results/check.json -o report.html -o report.md -o report.pdf -o report.png",
    "fleet nodes -o report.html -o report.md -o report.csv -o report.json",
    "show results/cpu-latency.csv --format json", "show other-tool.csv --as latency --format json",
    f"compare {LATENCY} slower.json --tolerance 1000",
    f"show {LATENCY} --output report.svg --title=A --machine B --picture-size 800x600 "
    "--units cycles --scale log --x-range 4K-1G --y-range 1-200 --no-legend --dark",
    *(f"table results/trial.json results/check.json --sort latency --format {form}"
      for form in ("json", "csv")),
    "limits results/overview.json -o report.ini", "show results/check.json --card -o report.png",
    "fleet results/overview.json --limits limits.ini --format json -o report.xml -o report.prom",
    "fleet nodes --nodes nodes.txt --all --format json", "fleet nodes --max-age 1s",
    "fleet nodes --rows figures --format csv",
    "show results/overview.json --rows figures --format csv",
    "show results/overview.json --only cpu-latency --names A --charts charts --chart-format svg",
    "", "run no-such-test", "run cpu-latency --no-such-flag", "show missing.json",
    f"compare {LATENCY} results/cpu-bandwidth.json",
    "run cpu-latency --sizes 900T --seed 1 --format jsonl"]


def write_table(path, table):
    """JSON with one line to each innermost entry."""
    def spell(value, indent):
        if not isinstance(value, dict) or not value:
            return json.dumps(value, ensure_ascii=False)
        entries = (f"{indent} {json.dumps(key)}: {spell(value[key], indent + ' ')}"
                   for key in value)
        return "{\n" + ",\n".join(entries) + f"\n{indent}}}"
    path.write_text(spell(table, "") + "\n")


def compact(text):
    """The first rows of a large matrix hold every key that the rest do."""
    result = json.loads(text)
    for series in (series for run in result["runs"] for series in run["series"]):
        del series["points"][MOST_POINTS:]
    return json.dumps(result, ensure_ascii=False, separators=",:") + "\n"


def record_command_line(programs, folder):
    commands = {}

    def record(command, keep_as=None):
        result = subprocess.run([programs / "memscope-cli", *command.split()], cwd=folder,
                                capture_output=True, text=True)
        offer = offer_of(command, result.stdout)
        commands[command] = {"exit code": result.returncode,
                             "offer": {key: sorted(offer[key]) for key in offer if offer[key]}}
        if keep_as:
            (folder / "results" / keep_as).write_text(
                compact(result.stdout) if keep_as.endswith(".json") else result.stdout)
        return result.stdout

    (folder / "results").mkdir()
    for test, flags in RUNS.items():
        record(f"run {test} {flags} --seed 1 --format json", f"{test}.json")
    # A hand-over is timed only if two groups happen to run at once.
    atomics = commands[f"run gpu-atomics {RUNS['gpu-atomics']} --seed 1 --format json"]["offer"]
    atomics[".runs[].series[]"] = sorted(set(atomics[".runs[].series[]"]) - {'unit="ns"'})
    record(PASS, "pass.json")
    (folder / "suite.txt").write_text(SUITE)
    record("suite suite.txt --label Mine --format json", "suite.json")
    for command in ("overview --format json", CHECK, TRIAL):
        record(command, f"{command.split()[0]}.json")
        # It chooses seeds, sizes and tests to suit the machine; the runs above pin the rest down.
        offer = commands[command]["offer"]
        commands[command]["offer"] = {key: offer[key] for key in (".", ".runs[]")}
    # Whether so short a test covers enough depends on the machine.
    del commands[CHECK]["exit code"], commands[TRIAL]["exit code"]
    record(f"show {LATENCY} --format csv", "cpu-latency.csv")

    slower = json.loads((folder / LATENCY).read_text())
    for point in slower["runs"][0]["series"][0]["points"]:
        point.update({key: 8 * point[key] for key in ("value", "low", "high")})
    (folder / "slower.json").write_text(json.dumps(slower) + "\n")
    (folder / "nodes").mkdir()
    for node in "abc":
        shutil.copy(folder / LATENCY, folder / f"nodes/{node}.json")
    (folder / "other-tool.csv").write_text("4,1.5\n8,2\n")
    (folder / "limits.ini").write_text(LIMITS)
    (folder / "nodes.txt").write_text("a\nb\nc\nd\n")
    for command in COMMANDS:
        record(command)
    shutil.rmtree(folder / "charts")
    for report in folder.glob("report.*"):
        report.unlink()
    write_table(folder / "interface.json", {
        "commands": commands, "ranges": ranges_of(json.loads(record("list --format json"))),
        "settings": settings_of(programs)})


def record_home(programs, folder):
    """tests/window/test_earlier_releases_home.py looks for what is chosen here."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        window = Window(programs / "memscope", home)
        window.resize(1000, 700)
        window.open_page("CPU latency")
        window.type_into("Sizes", "16K, 256K")
        window.choose("Effort", 1, "Quick")
        window.press("Run")
        window.see("Done in")
        window.name_saved_run("Before the upgrade", "XMP off")
        window.open_page("CPU latency")
        window.press("Export…")
        window.type_into("Picture size", "800x450")
        window.press("Copy Picture")
        window.see_toast("Picture copied")
        window.close()
        for part in ("config/glib-2.0", "data/memscope"):
            shutil.copytree(home / part, folder / "home" / part)


if __name__ == "__main__":
    os.environ.update(LC_ALL="C.UTF-8", OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd",
                      VK_DRIVER_FILES="/nonexistent.json")
    programs = Path(sys.argv[1]).resolve()
    version = subprocess.check_output([programs / "memscope-cli", "--version"], text=True).split()
    release = Path(__file__).parent / "fixtures/releases" / version[-1]
    release.mkdir()
    record_command_line(programs, release)
    record_home(programs, release)
