"""Writing a result never costs a file, and whatever is written can be read."""
import json
import os
import shutil

import pytest

QUICK = "run cpu-latency --sizes 16K --repeats 1"


@pytest.fixture
def good(tmp_path, fixtures):
    return shutil.copy(fixtures / "v1-curves.json", tmp_path / "a.json")


def edit(path, change):
    result = json.loads(path.read_text())
    change(result["runs"][0])
    path.write_text(json.dumps(result))


@pytest.mark.parametrize("name", ["a.json", "./a.json", "soft.json", "hard.json", "soft.png"])
def test_compare_replaces_no_input_by_any_name(cli, tmp_path, good, name):
    before = good.read_bytes()
    shutil.copy(good, tmp_path / "b.json")
    os.link(good, tmp_path / "hard.json")
    for link in ("soft.json", "soft.png"):
        os.symlink("a.json", tmp_path / link)
    for operands in ("a.json b.json", "b.json a.json"):
        result = cli(f"compare {operands} -o {name}", code=2)
        assert "is an input" in result.stderr and result.stdout == ""
    assert (tmp_path / name).read_bytes() == before


def test_a_file_in_a_folder_is_an_input(cli, good):
    assert "is an input" in cli("compare . b.json -o a.json", code=2).stderr


@pytest.fixture
def folder(tmp_path, good):
    (tmp_path / "runs").mkdir()
    shutil.copy(good, tmp_path / "runs/node.json")
    return tmp_path / "runs"


def test_reports_can_be_written_into_their_folder_again(cli, folder):
    documents = [f"--output=runs/c.{ending}" for ending in "json csv html md png svg pdf".split()]
    fleets = [name.replace("/c.", "/f.") for name in documents[:4]]
    first = cli("compare runs a.json --strict", *documents).stdout
    for _ in range(2):
        nodes = cli.json("fleet runs", *fleets, code=2)["nodes"]
        assert [node["file"] for node in nodes if node["state"] != "left-out"] == ["runs/node.json"]
        again = cli("compare runs a.json --strict", *documents)
        assert (again.stdout, again.stderr) == (first, "")
    assert cli("fleet", *folder.glob("*.json"), *fleets, code=2).stderr == ""


@pytest.mark.parametrize("name,text", [
    ("cut.json", '{"format": "memscope", "ver'), ("lost.json", "<!DOCTYPE html>Not found"),
    ("theirs.md", "|size (KiB)|latency (ns)|\n|4|1.5|\n|8|1.5|\n"), ("renamed.html", None)])
def test_what_may_be_a_result_stays_in_its_folder(cli, folder, good, name, text):
    (folder / name).write_text(text or good.read_text())
    for command in ("fleet runs", "compare runs a.json"):
        assert "is an input" in cli(command, "-o", folder / name, code=2).stderr


def test_leftovers_are_neither_nodes_nor_baselines(cli, folder, good):
    alone = cli("compare runs a.json --strict").stdout
    for ending in ("~", ".tmp", ".A1B2C3", ".aB3dEf", ".bak"):
        (folder / f"node.json{ending}").write_text(good.read_text()[:500])
    again = cli("compare runs a.json --strict")
    assert (again.stdout, again.stderr) == (alone, "")
    shutil.copy(good, folder / "result.json.node01")
    nodes = cli.json("fleet runs", code=2)["nodes"]
    assert [node["file"] for node in nodes if node["state"] != "left-out"] == [
        "runs/node.json", "runs/result.json.node01"]
    assert cli.json("fleet runs/node.json~", code=2)["nodes"][0]["state"] == "unreadable"


def test_show_may_rewrite_a_result_whole(cli, tmp_path, good, fixtures):
    cli("show a.json", fixtures / "v1-matrix.json", "-o", "a.json")
    assert [run["test"] for run in json.loads(good.read_text())["runs"]] == [
        "cpu-latency", "core-to-core"]
    table = shutil.copy(fixtures / "releases/0.2.0/results/cpu-latency.csv", tmp_path / "a.csv")
    before = table.read_text().splitlines()
    cli("show a.csv -o a.csv")
    assert [line[:len(old)] for old, line in zip(before, table.read_text().splitlines())] == before


@pytest.mark.parametrize("name,text", [
    ("other.csv", "Size (KB),Latency (ns)\n2,1.5\n4,1.5\n"),
    ("other.json", "Size (KB),Latency (ns)\n2,1.5\n4,1.5\n"),
    ("remarks.csv", "x,x_unit,value,unit,remark\n2048,B,1.5,ns,keep this\n"),
    ("broken.json", '{"format": "memscope", "version": 1, "runs": [{"te')])
def test_show_rewrites_nothing_that_it_would_change(cli, tmp_path, good, name, text):
    (tmp_path / name).write_text(text)
    assert "is an input" in cli(f"show a.json {name} -o {name}", code=2).stderr
    assert (tmp_path / name).read_text() == text


def test_show_keeps_a_result_whose_points_it_would_merge(cli, good):
    edit(good, lambda run: run["series"][0]["points"].append(run["series"][0]["points"][0]))
    assert "is an input" in cli("show a.json -o a.json", code=2).stderr


def test_show_does_not_turn_a_result_into_a_table(cli, tmp_path, good):
    good.rename(tmp_path / "a.csv")
    assert "is an input" in cli("show a.csv -o a.csv", code=2).stderr


@pytest.mark.parametrize("name", ["kept.json", "kept.csv", "kept.png"])
def test_an_empty_result_replaces_nothing(cli, tmp_path, good, name):
    edit(good, lambda run: run.update(series=[], status="cancelled"))
    (tmp_path / name).write_text("old")
    assert "holds nothing" in cli(f"show a.json -o {name}", code=2).stderr
    assert (tmp_path / name).read_text() == "old"


def test_a_refused_run_replaces_nothing_but_is_written_to_a_new_file(cli, tmp_path, good):
    before = good.read_bytes()
    (tmp_path / "none").mkdir()
    no_driver = {"OCL_ICD_VENDORS": str(tmp_path / "none")}
    assert "holds nothing" in cli("run gpu-errors -o a.json", code=3, **no_driver).stderr
    assert good.read_bytes() == before
    cli("run gpu-errors -o new.json", code=3, **no_driver)
    assert cli.json("show new.json")["runs"][0]["errors"]["verdict"] == "not-tested"


@pytest.mark.parametrize("mode", [0o600, 0o666, None])
def test_a_link_and_the_mode_are_kept(cli, tmp_path, mode):
    (tmp_path / "sub").mkdir()
    target = tmp_path / "sub/target.json"
    if mode:
        target.write_text("old")
        target.chmod(mode)
    os.symlink("target.json", tmp_path / "sub/inner.json")
    os.symlink("sub/inner.json", tmp_path / "link.json")
    cli(f"{QUICK} -o link.json")
    assert (tmp_path / "link.json").is_symlink() and (tmp_path / "sub/inner.json").is_symlink()
    assert json.loads(target.read_text())["runs"]
    assert not mode or target.stat().st_mode & 0o777 == mode


def test_a_pipe_or_a_loop_of_links_is_not_replaced(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    os.symlink("loop.json", tmp_path / "loop.json")
    assert "no ordinary file" in cli(f"{QUICK} -o pipe.json", code=2).stderr
    assert "symbolic links" in cli(f"{QUICK} -o loop.json", code=2).stderr


@pytest.mark.slow
def test_a_large_file_is_read_again_and_a_larger_one_is_not_written(cli, tmp_path, good):
    edit(good, lambda run: run.update(remark="x" * (70 << 20)))
    cli("show a.json -o large.json")
    cli("show large.json")
    message = cli("show a.json a.json a.json a.json -o larger.json", code=2).stderr
    assert "fewer runs" in message and not (tmp_path / "larger.json").exists()


def test_a_file_of_countless_values_is_refused(cli, tmp_path):
    (tmp_path / "a.json").write_text('{"runs": [' + "0," * 13_000_000 + "0]}")
    assert "more values" in cli("show a.json", code=2).stderr


def test_every_note_is_read(cli, good):
    notes = [{"code": "not-placed", "text": str(number)} for number in range(2000)]
    edit(good, lambda run: run.update(notes=notes))
    assert cli.json("show a.json")["runs"][0]["notes"] == notes
