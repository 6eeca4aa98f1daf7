"""memscope-cli show, on Memscope's own files and on other tools'."""
import json
import os
from pathlib import Path

import pytest

# Each holds 1.05 ns at 2 KiB, 3 ns at 256 KiB and 88.25 ns at 1 GiB.
LAYOUTS = {
    "plain": "Region,Latency (ns)\n2,1.05\n256,3\n1048576,88.25\n",
    "windows": "\ufeffREGION,LATENCY (NS)\r\n2,1.05\r\n256,3\r\n1048576,88.25",
    "titled": "My PC, 2026\n\n,\nsize,latency\n\n2,1.05\n,\n256,3\n1048576,88.25\nDone in 3 s\n",
    "semicolons": "Size (KB);Latency (ns);\n2;1,05;\n256;3;\n1.048.576;88,25;\n",
    "tabs": "Size (KB)\tLatency (ns)\n2\t1,05\n256\t3\n1048576\t88,25\n",
    "quoted": '"Size (KB)","Latency (ns)"\n"2","1.05"\n"256","3"\n"1,048,576","88.25"\n',
    "unquoted-commas": "Test Size (KB), Latency (ns)\n2,1,05\n256,3\n1048576,88,25\n",
    "blanks": "Size (bytes)   Latency (ns)\n  2048   1.05\n262144   3\n1073741824  88.25\n",
    "units-in-cells": "Size,Latency (us)\n2 KiB,0.00105\n256K,0.003\n1 GB,0.08825\n",
    "extra-columns": "Region,Latency (ns)\n2,1.05,900\n256,3.0,80\n1048576,88.25,7\n",
    "failed-points": "latency:\n2,1.05\n4,0\n8,inf\n16,-nan\n256,3\n"
                     "2097152 K would exceed 1,048,576 K\n1048576,88.25\n",
    "one-line": "Latency\n2,1.05 256,3.0 1048576,88.25\n",
    "swapped": "Latency (ns),Region\n1.05,2\n3,256\n88.25,1048576\n",
    "margin": "Title;;\n;Size;ns\n;2;1,05\n;256;3\n;1048576;88,25\n",
    "padding-tabs": " Size (KB)\t\tLatency (ns)\n 2\t\t\t1.05\n 256\t\t\t3\n 1048576\t\t88.25\n",
    "punctuated": "size in KiB : latency\n  2 : 1.05 ns\n256 : 3 ns\n1048576 : 88.25 ns\n",
    "colons": "2 KB: 1.05 ns\n256K: 3ns\n1G: 88.25ns\n",
    "preamble": "Threads: 4, Cores: 8\nop KiB ns\nrd 2 1.05\nrd 256 3\nrd 1048576 88.25\n",
    "one-blank": "Test Size (K Bytes) Avg Latency (ns)\n2 1.05\n256 3\n1048576 88.25\n",
    "sizes-lost": "Region,Latency (ns)\nnan,1.04\n0,1.04\n2,1.05\n256,3\n1048576,88.25\n",
    "descending": "Region,Latency (ns)\n1048576,88.25\n256,3\n2,1.05\n",
}


def readings(run, series=0):
    return [(point["x"], point["value"]) for point in run["series"][series]["points"]]


@pytest.fixture
def show(cli, tmp_path):
    def read(text, *flags, **settings):
        (tmp_path / "result.csv").write_text(text)
        return cli.json("show result.csv", *flags, **settings)["runs"][0]
    return read


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_as_people_save_it(show, layout):
    run = show(LAYOUTS[layout])
    assert readings(run) == [(2048, 1.05), (262144, 3), (1 << 30, 88.25)]
    assert [series["unit"] for series in run["series"]] == ["ns"]


def test_the_user_names_or_overrules_the_kind(cli, show, tmp_path):
    assert show(LAYOUTS["plain"], "--as", "bandwidth")["series"][0]["unit"] == "GB/s"
    assert readings(show("4,1.5\n8,2\n", "--as", "latency")) == [(4096, 1.5), (8192, 2)]
    assert "--as latency|bandwidth" in cli("show result.csv", code=2).stderr


@pytest.mark.parametrize("text", [
    "16,1.5 32,2.5 ", "x,y\n16,1.5\n32,2.5\n", "a,b\n16,1.5\n32,2.5\n", "n time\n16 1.5\n32 2.5\n",
    "Size,First,StdDev\n16,1.5,7.5\n32,2.5,8.5\n", "16\t\t1.5\t9.5\n32\t\t2.5\t9.5\n",
    "Size (total),Result (THP)\n16,1.5\n32,2.5\n", "Latency test, my PC\n16,1.5\n32,2.5\n",
    "Run on 8 cores with 32 GB\n16 1.5\n32 2.5\n", "Result,Size\n1.5,16\n2.5,32\n",
], ids=lambda text: text[:16])
def test_with_a_kind_the_first_two_columns_serve_in_kib(cli, show, text):
    run = show(text, "--as", "latency")
    assert [readings(run), len(run["series"])] == [[(16384, 1.5), (32768, 2.5)], 1]
    assert "unit-assumed" in [note["code"] for note in run["notes"]]
    cli("show result.csv", code=2)


def left_out(run):
    return [note["text"] for note in run["notes"] if note["code"] == "parts-left-out"]


def test_each_named_column_is_a_series_and_the_others_are_noted(show):
    run = show("KiB,Ryzen,StdDev,Intel,Clock (MHz)\n16,1.1,0.1,1.2,4000\n", "--as", "latency")
    assert [series["label"] for series in run["series"]] == ["Ryzen", "Intel"]
    assert [readings(run, 0), readings(run, 1)] == [[(16384, 1.1)], [(16384, 1.2)]]
    assert left_out(run) == ["Columns left out: 3 “StdDev”, 5 “Clock (MHz)”."]
    assert left_out(show("16,1.5,2.5\n", "--as", "latency")) == ["Columns left out: 3 “2.5”."]


LEFT, RIGHT = [(16, 1.5), (64, 2.5)], [(32, 3.5), (128, 4.5), (256, 5.5)]
SIDE_BY_SIDE = "16,1.5,,32,3.5\n64,2.5,,128,4.5\n,,,256,5.5\n"


@pytest.mark.parametrize("text,flags,curves", [
    ("Bytes,ns,,Bytes,ns\n" + SIDE_BY_SIDE, "", [LEFT, RIGHT]),
    ("x,y,,x,y\n" + SIDE_BY_SIDE, "--as latency --size-unit B", [LEFT, RIGHT]),
    ("Bytes,ns,,Bytes,ns\n" + SIDE_BY_SIDE, "--value-column 5", [RIGHT]),
    ("Old bytes,ns,,New bytes,ns\n" + SIDE_BY_SIDE, "--x-column 1", [LEFT]),
    ("Old bytes,ns,,New bytes,ns\n" + SIDE_BY_SIDE, "--x-column 4", [RIGHT]),
    ("ns,Bytes,ns,Bytes\n1.5,16,3.5,32\n2.5,64,4.5,128\n", "", [LEFT, RIGHT[:2]])])
def test_tables_side_by_side_keep_their_own_sizes(show, text, flags, curves):
    run = show(text, *flags.split())
    assert [readings(run, series) for series in range(len(run["series"]))] == curves


def test_a_kind_leaves_stated_units_alone(show):
    assert readings(show("bytes,t (us)\n16,1.5\n", "--as", "latency")) == [(16, 1500)]
    assert readings(show("16,1.5\n", "--as", "latency", "--size-unit", "B")) == [(16, 1.5)]


def test_an_empty_cell_between_tabs_keeps_its_column(show):
    run = show("KiB\tRead GB/s\tWrite GB/s\n4\t\t5.5\n8\t3.5\t6\n")
    assert [readings(run, 0), readings(run, 1)] == [[(8192, 3.5)], [(4096, 5.5), (8192, 6)]]


@pytest.mark.parametrize("name,flags,lasts", [
    ("one-line.txt", "--as bandwidth", [(1 << 30, 14.5)]),
    ("x-y.csv", "--as latency", [(1048576 << 10, 81.5)]),
    ("no-size-unit.csv", "--as latency", [(1 << 22, 12.5)]),
    ("tab-padded.txt", "", [(1 << 22, 11.0005)]),
    ("two-latencies.txt", "--size-unit B", [(1 << 26, 127), (1 << 26, 177.8)])])
def test_plain_samples(cli, samples, name, flags, lasts):
    run = cli.json("show", samples / "tables" / name, *flags.split())["runs"][0]
    assert [readings(run, series)[-1] for series in range(len(run["series"]))] == lasts


def test_bandwidth_test_counts_binary_megabytes(show):
    run = show("oclBandwidthTest-H2D-Paged-Direct, Bandwidth = 5000.0 MB/s, Time = 0.64 s, "
               "Size = 33554432 Bytes, NumDevsUsed = 1\n")
    assert readings(run) == [(33554432, 5.24288)]


@pytest.mark.parametrize("name,unit,counts,first", [
    ("zen3-latency.csv", "ns", [44], 1.427049), ("zen3-noisy-latency.csv", "ns", [70], 1.51),
    ("zen3-bandwidth.csv", "GB/s", [50], 172.662003), ("h200-latency.txt", "ns", [50], 19.471428),
    ("h200-link.txt", "GB/s", [11, 11], 7.461322), ("v100-latency.csv", "ns", [67], 20.2),
    ("mi210-latency.csv", "ns", [64], 75.1), ("gui-german.csv", "ns", [5], 1.05),
    ("spreadsheet-saved.csv", "GB/s", [3], 209.43)])
def test_samples_from_other_tools(cli, samples, german, name, unit, counts, first):
    run = cli.json("show", samples / name, **german)["runs"][0]
    assert [(series["unit"], len(series["points"])) for series in run["series"]] == [
        (unit, count) for count in counts]
    assert readings(run)[0][1] == first


@pytest.mark.parametrize("shape", ["curves", "matrix", "verdict"])
def test_version_1_opens_whole(cli, fixtures, shape):
    path = fixtures / f"v1-{shape}.json"
    stored, = json.loads(path.read_text())["runs"]
    read, = cli.json("show", path)["runs"]
    for series, original in zip(read["series"], stored["series"]):
        original.setdefault("levels", series["levels"])
    read.pop("summary", None)
    assert read == stored


def test_own_csv_after_a_german_spreadsheet(cli, show, fixtures):
    clean = cli("show", fixtures / "v1-curves.json", "--format", "csv").stdout
    saved = "\ufeffMy results;\r\n" + clean.replace(",", ";").replace(".", ",").upper()
    assert readings(show(saved)) == readings(show(clean))


def test_a_number_with_one_digit_and_an_exponent_is_written_as_json(show, fixtures):
    result = json.loads((fixtures / "v1-curves.json").read_text())
    words = 'say "1e-08.0" \\'
    result["runs"][0].update(comment=words, later=[1e22, True, 0.5])
    result["runs"][0]["series"][0]["points"][0].update(value=1e-8, low=1e-8, high=1e-8)
    run = show(json.dumps(result))
    assert (readings(run)[0][1], run["comment"], run["later"]) == (1e-8, words, [1e22, True, 0.5])


def test_unknown_keys_are_ignored(show, fixtures):
    result = json.loads((fixtures / "v1-curves.json").read_text())
    result["later"] = result["runs"][0]["later"] = {"key": [None]}
    assert len(readings(show(json.dumps(result)))) == 4


@pytest.mark.parametrize("text,cause", [
    ("", "it is empty"),
    ("Dear diary,\nnothing to report.\n", "no sizes with a value"),
    ('{"format": "memscope", "version": 1, "runs": [{"te', "cut short"),
    ('{"format": "memscope", "version": 2, "runs": []}', "newer Memscope"),
    ('{"name": "a package"}', "not a Memscope result"),
    ("Size (KiB),16,256,8192\nLatency (ns),1.1,3.4,12.5\n", "not in a column"),
    ("Size (KiB) 16 256 8192\nRyzen 1.1 3.4 12.5\n", "not in a column"),
    (",16K,256K,8M\nRyzen,1.1,3.4,12.5\nIntel,1.2,4,20\n", "not in a column"),
    ("size=2K,ns=1.05\nsize=256K,ns=3\n", "not in a column"),
    ("Size (KiB): 2, Latency (ns) = 1.05\nSize (KiB): 256, Latency (ns) = 3\n", "not in a column"),
    ("We saw 1.1 ns at 16 KB.\nIt took 3.4 ns at 256 KB.\n", "not in a column"),
    ("Size,Latency (ns)\n16 KB,1.1\n8 MB,12.5*\n64 MB,~75\n1 GB,>80\n", "line 3"),
    ("[" * 100000, "nested more than 64"),
    ("Region,Latency (ns)\n2,1.5\n4,fast\n", "line 3"),
    ("Region,Latency (ns)\n2,1.5\n4,-2\n", "line 3"),
    ("Size,Latency (ns)\n2,1,500\n4,2,250\n", "line 2 may be decimals"),
    ("Size;Latency (ns)\n2;1;5\n4;2\n", "line 2 may be decimals"),
    ("Size;Latency (ns)\n2;1,500\n", "“1,500” in line 2"),
    ("Size;Latency (ns)\n2;1,5\n4;1.5\n", "use one of them"),
    ("Size,Latency\n2,1.5\n4,fast\n", "line 3"),
    ("Size,Latency\n2,0\n4,nan\n", "nothing above 0"),
    ("Region,Latency (cycles)\n2,4\n", "in cycles"),
    ("run,test,series,x,x_unit,y,value,unit,low,high,samples\na,b,c,1,B,,2.5,ns,2", "cut short"),
], ids=lambda value: value[:24])
def test_a_bad_file_is_named_with_the_cause(cli, tmp_path, text, cause):
    (tmp_path / "bad.json").write_text(text)
    message = cli("show bad.json", code=2).stderr
    assert "“bad.json”" in message and cause in message
    assert "--" not in message or "may be decimals" in message


def test_huge_files_are_refused_and_hide_no_other(cli, tmp_path, fixtures):
    Path(tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 1 << 36)
    result = cli("show huge /dev/zero missing", fixtures / "v1-curves.json", code=2)
    assert result.stderr.count("larger than 256 MiB") == 2 and "“missing”" in result.stderr
    assert "CPU latency" in result.stdout
