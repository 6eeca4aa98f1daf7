"""Two overviews give one sentence and one grid, which agree with the verdict of `compare`."""
import copy
import json
import re
import uuid

import pytest

KIB, MIB = 1 << 10, 1 << 20
MARKS = [{"name": "L1", "x": 32 * KIB}, {"name": "L2", "x": MIB}, {"name": "L3", "x": 16 * MIB}]
ENDS = [32 * KIB, MIB, 16 * MIB, 1 << 40]
CALM = "Nothing changed beyond noise."


def points(figure_at, per_octave=2):
    sizes = [int(4 * KIB * 2 ** (step / per_octave)) for step in range(18 * per_octave + 1)]
    return [{"x": x, "value": figure_at(x), "low": figure_at(x) * 0.999,
             "high": figure_at(x) * 1.001, "samples": 33, "rounds": 11} for x in sizes]


def curve(unit, figures, per_octave=2, key="only", marks=MARKS):
    def figure_at(x):
        return next(figure for end, figure in zip(ENDS, figures) if x <= end)
    return {"key": key, "label": key, "x_unit": "B", "unit": unit, "marks": marks,
            "points": points(figure_at, per_octave)}


def run(test, *series, machine=None, **options):
    return {"id": str(uuid.uuid4()), "test": test, "method": 1, "label": test, "status": "complete",
            "started": "2026-01-02T10:00:00Z", "options": {"seed": 1, **options},
            "machine": {"kernel": "6.1", **(machine or {})}, "series": list(series)}


def bandwidth(threads, ram=40, per_octave=2, **more):
    return [run("cpu-bandwidth", curve("GB/s", [400, 200, 100, ram], per_octave), op=op,
                threads=threads, **more) for op in ("read", "write", "copy")]


def core(latency=100, ram=40, per_octave=2, **more):
    return [run("cpu-latency", curve("ns", [1, 4, 15, latency], per_octave), **more),
            *bandwidth(1, ram, per_octave, **more)]


def cpu(latency=100, ram=40, per_octave=2, **more):
    return core(latency, ram, per_octave, **more) + bandwidth("all", ram, per_octave, **more)


def gpu(to_host=25, small_copies=25):
    machine = {"device": {"name": "Made-up GPU"}}
    rates = {"to-device": [small_copies] * 2 + [25] * 2, "to-host": [to_host] * 4,
             "both-ways": [45] * 4}
    return [run("gpu-latency", curve("ns", [20, 150, 150, 400], marks=[]), machine=machine),
            run("gpu-bandwidth", curve("GB/s", [9000, 4000, 4000, 900], marks=[]), machine=machine),
            run("transfer", *(curve("GB/s", figures, key=key, marks=[])
                              for key, figures in rates.items()), machine=machine)]


def overview(runs, label="", name="overview"):
    suite = {"id": str(uuid.uuid4()), "name": name, "label": label, "part": "overview"}
    return [{**each, "suite": suite} for each in runs]


@pytest.fixture
def save(tmp_path):
    def write(name, runs):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps({"format": "memscope", "version": 1, "runs": runs}))
    return write


@pytest.fixture
def compare(cli, save):
    def text(before, after, flags="", code=0):
        save("a.json", overview(before))
        save("b.json", overview(after))
        return cli(f"compare a.json b.json {flags}", code=code).stdout
    return text


def sentence(text):
    return text.splitlines()[-1].split(": ", 1)[1]


def row(text, heading):
    """The changes and the figures in the first row of that name."""
    lines = text.splitlines()
    place = next(i for i, line in enumerate(lines) if line.startswith(heading + "  "))
    return re.split(" {2,}", lines[place])[1:], re.split(" {2,}", lines[place + 1].strip())


def test_the_machine_comes_first_then_one_grid_then_the_sentence(cli, save):
    save("a.json", overview(cpu(), "XMP off"))
    save("b.json", overview(cpu(latency=91, machine={"kernel": "6.9"}), "XMP on"))
    text = cli("compare a.json b.json").stdout
    assert text.splitlines()[-1].startswith(
        "XMP off → XMP on: RAM latency fell 9%; nothing else changed beyond noise.")
    assert text.index("Kernel: 6.1 → 6.9") < text.index("Latency")
    assert row(text, "RAM") == (["-9% better"] + ["≈ 0% ±2%"] * 6,
                                ["100.0 → 91.0"] + ["40.00 → 40.00"] * 6)
    assert "Median change" not in text


@pytest.mark.parametrize("slower,flags,has_changed,code", [
    (100.8, "", False, 0), (104, "", True, 0), (105.2, "", True, 1),
    (120, "--tolerance 30", True, 0), (120, "--by points", True, 1),
    (104, "--by points", False, 0)])
def test_a_gain_is_the_loss_of_the_files_swapped(compare, slower, flags, has_changed, code):
    forwards = compare(cpu(), cpu(latency=slower), flags, code)
    backwards = compare(cpu(latency=slower), cpu(), flags)
    assert ("RAM latency rose" in sentence(forwards)) == has_changed
    assert ("RAM latency fell" in sentence(backwards)) == has_changed
    assert row(forwards, "RAM")[0][0].endswith("worse") == has_changed
    assert row(backwards, "RAM")[0][0].startswith("≈") != has_changed
    assert ("is no regression" in forwards) == (has_changed and not code)


def test_many_changes_are_summed_up_without_hiding_the_loss(compare):
    said = sentence(compare(cpu(), cpu(latency=110, ram=60), code=1))
    assert said.startswith("7 figures changed, 6 for the better and 1 for the worse: RAM read")
    assert said.count("rose 50%") == 2 and "RAM latency rose 10%" in said


def test_other_sizes_change_nothing(compare):
    assert sentence(compare(cpu(per_octave=4), cpu(per_octave=1))) == CALM


def test_a_gpu_and_its_link(compare):
    text = compare(cpu() + gpu(), cpu() + gpu(to_host=12.5), code=1)
    assert sentence(text).startswith("Link to host of GPU 0 (Made-up GPU) fell 50%; nothing else")
    assert row(text, "Link")[0] == ["≈ 0% ±3%", "-50% worse", "≈ 0% ±3%"]
    assert row(text, "Device memory")[1][0].startswith("400.0 → 400.0")


def test_a_regression_that_has_no_cell_is_still_named(compare):
    text = compare(cpu() + gpu(), cpu() + gpu(small_copies=10), code=1)
    assert "to device of GPU 0 (Made-up GPU) fell 60%" in sentence(text)
    assert row(text, "Link")[0] == ["≈ 0% ±3%"] * 3 and "has no cell" in text


@pytest.mark.parametrize("before,after,cell,figures", [
    (gpu(), [], "only before", "25.00 → –"), ([], gpu(), "only after", "– → 25.00")])
def test_a_cell_that_one_side_lacks_says_so(compare, before, after, cell, figures):
    text = compare(cpu() + before, cpu() + after)
    assert row(text, "Link")[0] == [cell] * 3 and row(text, "Link")[1][0] == figures
    assert sentence(text).endswith("figures could not be compared.")


def test_each_kind_of_core_has_its_table(compare):
    def hybrid(latency):
        small = [{**each, "resolved": {"core_kind": "efficiency"}}
                 for each in core(latency, cpus="efficiency")]
        return core() + small + bandwidth("all")
    text = compare(hybrid(120), hybrid(150), code=1)
    assert sentence(text).startswith("RAM latency (Efficiency cores) rose 25%; nothing else")
    assert "\nEfficiency cores  " in text and "\nAll cores  " in text


def test_another_method_is_not_called_unchanged(compare):
    text = compare(cpu(), [{**each, "method": 2} for each in cpu(latency=200)])
    assert sentence(text) == "28 figures could not be compared."
    assert row(text, "RAM")[0][0] == "not judged" and "method: 1 → 2" in text


def test_a_broken_run_is_in_the_sentence(compare):
    *sound, last = cpu()
    text = compare(cpu(), [*sound, {**last, "status": "failed", "series": []}], code=1)
    assert sentence(text).startswith("1 run went wrong") and "The run failed" in text


def test_other_runs_follow_the_grid_and_count_in_the_sentence(cli, save):
    for name, rate in (("a.json", 20), ("b.json", 10)):
        save(name, overview(cpu(), name="review") + [run("transfer", curve("GB/s", [rate] * 4))])
    text = cli("compare a.json b.json", code=1).stdout
    assert sentence(text).startswith("Transfer, only fell 50%")
    assert text.index("Latency") < text.index("b.json: transfer") < text.index("-50.0%")


@pytest.mark.parametrize("baseline", ["good", "all.json"])
@pytest.mark.parametrize("latency,code,said", [
    (112, 0, "No change larger than 30%"), (88, 0, "No change larger than 30%"),
    (160, 1, "RAM latency rose 60%"),
    (60, 0, "RAM latency fell 40%")])
def test_several_results_are_one_baseline(cli, save, baseline, latency, code, said):
    results = [overview(cpu(latency=figure), "Stock") for figure in (92, 100, 108)]
    for i, result in enumerate(results):
        save(f"good/{i}.json", result)
    save("all.json", sum(results, []))
    save("new.json", overview(cpu(latency=latency)))
    text = cli(f"compare {baseline} new.json", code=code).stdout
    assert text.splitlines()[-1].startswith(f"Stock (median of 3) → new.json: {said}")
    assert row(text, "RAM")[1][0].startswith("100.0 → ")


def test_sides_with_one_label_and_file_name_go_by_date(cli, save):
    save("a/x.json", overview(cpu(), "Same"))
    later = [{**each, "started": "2026-03-04T11:30:00Z"} for each in cpu()]
    save("b/x.json", overview(later, "Same"))
    assert cli("compare a/x.json b/x.json", TZ="UTC").stdout.splitlines()[-1].startswith(
        "2026-01-02 10:00:00 → 2026-03-04 11:30:00: ")


def test_every_format_and_labels_stay_text(cli, save, tmp_path):
    save("a.json", overview(cpu() + gpu(), "<script>a</script>"))
    save("b.json", overview(cpu(latency=91) + gpu(), "<b>&\x1b[2J"))
    text = cli("compare a.json b.json -o x.png -o x.svg -o x.pdf -o x.html -o x.md").stdout
    page, markdown = (tmp_path / "x.html").read_text(), (tmp_path / "x.md").read_text()
    assert "\x1b" not in text + page + markdown and "<script>" not in page
    assert "RAM latency fell 9%" in page and "RAM latency fell 9%" in markdown
    assert "Before: cpu-latency; After: cpu-latency" in page
    assert (tmp_path / "x.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (tmp_path / "x.svg").read_text()


def test_the_picture_shows_the_labels(cli, save, tmp_path):
    save("a.json", overview(cpu()))
    for label in ("One", "Another"):
        save("b.json", overview(cpu(), label))
        cli(f"compare a.json b.json --picture-size 640x360 -o {label}.png")
    assert (tmp_path / "One.png").read_bytes() != (tmp_path / "Another.png").read_bytes()


def scale_ram(runs, unit, factor):
    scaled = copy.deepcopy(runs)
    for series in (one for each in scaled for one in each["series"] if one["unit"] == unit):
        for far in (point for point in series["points"] if point["x"] > 32 * MIB):
            far.update({key: far[key] * factor for key in ("value", "low", "high")})
    return scaled


@pytest.mark.parametrize("number", range(1, 6))
def test_a_real_change_in_a_sample_is_named(cli, samples, save, number):
    path = samples / f"gate/overview-{number}.json"
    runs = json.loads(path.read_text())["runs"]
    save("quicker.json", scale_ram(runs, "ns", 0.65))
    save("halved.json", scale_ram(runs, "GB/s", 0.5))
    assert re.match(r"RAM latency fell 3\d%", sentence(cli("compare", path, "quicker.json").stdout))
    assert re.search(r"RAM \w+ bandwidth \(.*?\) fell [45]\d%",
                     sentence(cli("compare", path, "halved.json", code=1).stdout))


def test_latency_is_named_however_large_the_other_changes(compare):
    assert "RAM latency fell 10%" in compare(cpu(), cpu(latency=90, ram=60))


def test_new_memory_errors_lead_the_sentence(compare):
    def tested(verdict, bad_bits):
        return {**run("ram-errors"), "errors": {"verdict": verdict, "bad_bits": bad_bits,
                                                "bytes_tested": 1 << 30, "iterations": 1}}
    text = compare(cpu() + [tested("pass", 0)], cpu(latency=90) + [tested("errors", 5)], code=1)
    assert ": New memory errors; RAM: faulty; RAM latency fell 10%" in text


def test_a_busy_machine_puts_changes_in_doubt(compare):
    busy = [{**each, "notes": [{"code": "other-load", "text": "Busy."}]} for each in cpu(ram=30)]
    assert "may have caused" in compare(cpu(), busy, code=1)
    assert "may have caused" not in compare(cpu(), cpu(ram=30), code=1)
