"""Other tools' output is read rightly, or Memscope asks."""
import re

import pytest

MIB = 1 << 20
RAMLAT = ("Executing ramlat on cpu{0} (A{0}), results in ns:\n\n   size:  1x32 1xPTR\n"
          "     4k: 1.500 {0}.250 \n  1024k: 20.00 21.00 \n\n")
MLC_LATENCY = ("Measuring idle latencies for random access (in ns)...\n\t\tNuma node\n"
               "Numa node\t 0\t 2\t\n 0\t 80.5\t 130.0\t\n\n")
MLC_BANDWIDTH = ("Measuring Memory Bandwidths between nodes within system \n\t\tNuma node\n"
                 "Numa node\t 0\t\n 0\t90500.0\t\n\n")
MLC_LOADED = ("Inject\tLatency\tBandwidth\nDelay\t(ns)\tMB/sec\n=====\n"
              " 00000\t200.50\t 90000.0\n 20000\t 81.00\t 1500.0\n")

# The text, and for each series its label, its unit and its points: (x, value) or (x, y, value).
OUTPUTS = {
    "lat_mem_rd": ('"stride=64\n0.00049 1.5\n8.00000 30.0\n\n"stride=128\n0.00098 1.6\n\n'
                   '"Mmap read bandwidth\n1.00 9000.0\n',
                   [("Stride 64 B", "ns", [(512, 1.5), (8 * MIB, 30)]),
                    ("Stride 128 B", "ns", [(1024, 1.6)])]),
    "bw_mem": ("rd 0.016384 2500.00\nrd 2.00 1000.50\ncp 2.00 500.00\n",
               [("rd", "GB/s", [(16384, 2.5), (2000000, 1.0005)]),
                ("cp", "GB/s", [(2000000, 0.5)])]),
    "sbc-bench": ("22: 1500 100 1400\n" + RAMLAT.format(1) + RAMLAT.format(4) + "1024 5.5\n",
                  [("cpu1 (A1), 1x32", "ns", [(4096, 1.5), (MIB, 20)]),
                   ("cpu1 (A1), 1xPTR", "ns", [(4096, 1.25), (MIB, 21)]),
                   ("cpu4 (A4), 1x32", "ns", [(4096, 1.5), (MIB, 20)]),
                   ("cpu4 (A4), 1xPTR", "ns", [(4096, 4.25), (MIB, 21)])]),
    "mlc-latency": (MLC_LATENCY, [("Latency", "ns", [(0, 0, 80.5), (2, 0, 130)])]),
    "mlc-parts": (MLC_BANDWIDTH + MLC_LOADED,
                  [("Bandwidth", "GB/s", [(0, 0, 90.5)]),
                   ("Loaded latency", "ns", [(1.5, 81), (90, 200.5)])]),
    "core-to-core-latency": (",,\r\n7.5,,\r\n20,21.5,\r\n",
                             [("Latency", "ns", [(0, 1, 7.5), (0, 2, 20), (1, 0, 7.5), (1, 2, 21.5),
                                                 (2, 0, 20), (2, 1, 21.5)])]),
    "core-to-core-saved": ('My CPU\n"7.5","","",""\n"1","nan","",""\n"2","3","4",""\n',
                           [("Latency", "ns", [(0, 1, 7.5), (0, 2, 1), (0, 3, 2), (1, 0, 7.5),
                                               (1, 3, 3), (2, 0, 1), (2, 3, 4), (3, 0, 2),
                                               (3, 1, 3), (3, 2, 4)])]),
    "core-to-core-printed": (
        "Num cores: 3\n\n   0   2   4\n 0\n 2  \x1b[1m7\x1b[0m±0\n 4  20±1  21±12\n\n"
        "Mean latency: 16.0ns\n\n   0   2\n 0        30±1\n 2  31±1\n",
        [("Latency", "ns", [(0, 2, 7), (0, 4, 20), (2, 0, 7), (2, 4, 21), (4, 0, 20), (4, 2, 21)]),
         ("Latency (2)", "ns", [(0, 2, 31), (2, 0, 30)])]),
    "rocm": ("== Src Device Id: 0 Src Device Type: Cpu ==\n== Dst Device Id: 2 Dst Device Type: Gpu"
             " ==\n\nData Size   Avg Time(us)  Avg BW(GB/s)  Min Time(us)  Peak BW(GB/s)\n"
             "1 MB   50.000   20.972   40.000   26.214\n",
             [("Cpu 0 → Gpu 2, Avg BW", "GB/s", [(MIB, 20.972)]),
              ("Cpu 0 → Gpu 2, Peak BW", "GB/s", [(MIB, 26.214)])]),
    "rocm-matrix": ("Unidirectional copy peak bandwidth GB/s\n\nD/D  0  1\n\n0  N/A  26.5\n\n"
                    "1  27.5  900\n",
                    [("Unidirectional", "GB/s", [(0, 1, 27.5), (1, 0, 26.5), (1, 1, 900)])]),
    "counts-and-times": ("#  N   nloop   size(MB)   kernel time(us)   BW(GB/s)\n"
                         "100 900 1 1.6 0.7\n200 800 2 1.7 1.5\n",
                         [("BW", "GB/s", [(MIB, 0.7), (2 * MIB, 1.5)])]),
    "units-in-cells": ("data set  exec time  Eff. bw\n1 kB 10ms 80.5 GB/s\n2 MB 9ms 900 MB/s\n",
                       [("Eff. bw", "GB/s", [(1024, 80.5), (2 * MIB, 0.9)])]),
    "operations": ("size_kb,operation,bandwidth_mb_s,latency_ns,latency_stddev_ns\n"
                   "1,read,5000,0,0\n1,latency,0,1.5,0.1\n2,read,4000,0,0\n2,latency,0,2.5,0.1\n",
                   [("read", "GB/s", [(1024, 5), (2048, 4)]),
                    ("latency", "ns", [(1024, 1.5), (2048, 2.5)])]),
    "settings": ("Threads,Size (MB),GB/s\n1,1,10\n1,2,9\n2,1,20\n2,2,18\n",
                 [("Threads 1", "GB/s", [(MIB, 10), (2 * MIB, 9)]),
                  ("Threads 2", "GB/s", [(MIB, 20), (2 * MIB, 18)])]),
    "words-first": ("KiB,count,op,GB/s\n1,7,read,9\n1,8,copy,5\n2,8,read,8\n2,7,copy,4\n",
                    [("read", "GB/s", [(1024, 9), (2048, 8)]),
                     ("copy", "GB/s", [(1024, 5), (2048, 4)])]),
    "repeats": ("run,sizeMB,latencyNs\n1,1,10\n2,1,20\n3,1,12\n",
                [("latencyNs", "ns", [(MIB, 12)])]),
    "captions": ("Size (MB),GB/s\n1,10\n2,9\nUsing 2 threads\n1,20\n",
                 [("GB/s", "GB/s", [(MIB, 10), (2 * MIB, 9)]),
                  ("Using 2 threads", "GB/s", [(MIB, 20)])]),
    "titles": ("".join(f" {way} Bandwidth, 1 Device(s)\n Bytes\tBandwidth(GB/s)\n 64\t\t\t{rate}\n"
                       for way, rate in [("Up", 9.5), ("Down", 8.5)]),
               [("Up Bandwidth, 1 Device(s)", "GB/s", [(64, 9.5)]),
                ("Down Bandwidth, 1 Device(s)", "GB/s", [(64, 8.5)])]),
    "slashes": ("bytes : one read / two reads\n 64 : 0.0 ns / 0.0 ns\n128 : 1.5 ns / 2.5 ns\n",
                [("one read", "ns", [(128, 1.5)]), ("two reads", "ns", [(128, 2.5)])]),
    "row-of-units": ("Size,Latency\nMiB,us\n1,0.5\n", [("Latency", "ns", [(MIB, 500)])]),
}


def points_of(series):
    return [(point["x"], *([point["y"]] if "y" in point else []), point["value"])
            for point in series["points"]]


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.txt").write_text(text)
        return tmp_path / "table.txt"
    return write


@pytest.fixture
def read(cli):
    return lambda *arguments: cli.json("show", *arguments)["runs"][0]["series"]


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_gives_its_series(read, table, name):
    text, expected = OUTPUTS[name]
    assert [(series["label"], series["unit"], points_of(series))
            for series in read(table(text))] == expected


@pytest.mark.parametrize("names", [("lat_mem_rd", "sbc-bench"), ("mlc-parts", "bw_mem", "rocm")])
def test_joined_outputs_are_all_read(read, table, names):
    found = read(table("".join(OUTPUTS[name][0] for name in names)))
    assert sorted((series["label"], series["unit"], points_of(series)) for series in found) == (
        sorted(series for name in names for series in OUTPUTS[name][1]))


@pytest.mark.parametrize("other", ["Region,Latency (ns)\n2,1.5\n", "2,1.5\n4,1.5\n",
                                   "bytes  GB/s\n64  9.5\n"])
def test_another_table_beside_a_known_tool_is_refused(cli, table, other):
    for text in other + MLC_LATENCY, OUTPUTS["lat_mem_rd"][0] + other:
        assert "also another table" in cli("show", table(text), code=2).stderr


def test_flags_that_a_known_tool_ignores_are_noted(cli, table):
    path = table(MLC_LATENCY)
    assert "were ignored" in cli("show", path, "--value-unit", "us").stdout
    assert "were ignored" not in cli("show", path).stdout


@pytest.mark.parametrize("unit,value", [
    ("Gb/s", 1), ("Gbps", 1), ("Mbit/s", 0.001), ("GBps", 8), ("KB/s", 8e-6), ("TB/s", 8000),
    ("bytes/s", 8e-9), ("MBytes/sec", 0.008), ("MiB/s", 0.008388608), ("B/ns", 8),
    ("usec", 8000), ("µs", 8000), ("ps", 0.008), ("msec", 8e6), ("s", 8e9)])
def test_a_value_is_converted(read, table, unit, value):
    is_rate = "/" in unit or "bps" in unit.lower()
    series, = read(table(f"Size (MBytes),{'Speed' if is_rate else 'Latency'} ({unit})\n2,8\n"))
    assert (series["unit"], points_of(series)) == ("GB/s" if is_rate else "ns", [(2 * MIB, value)])


@pytest.mark.parametrize("text,doubt,flags,point", [
    ("Threads,Bandwidth (GB/s)\n1,10\n", "holds the sizes", "--x-column 1 --size-unit B", (1, 10)),
    ("Stride (bytes),ns\n64,10\n", "holds the sizes", "--x-column stride", (64, 10)),
    ("memsize  time in ns\n1024 1.5\n", "unit the sizes", "--size-unit B", (1024, 1.5)),
    ("Size,ns\n4096,1.5\n", "unit the sizes", "--size-unit B", (4096, 1.5)),
    ("Size (elements),ns\n4,1.5\n", "unit the sizes", "--size-unit KiB", (4096, 1.5)),
    ("Bytes,Bandwidth\n4,9000\n", "unit the values", "--value-unit MB/s", (4, 9)),
    ("Bytes,Bandwidth (MT/s)\n4,900\n", "unit the values", "--value-unit MB/s", (4, 0.9)),
    ("bytes,bandwidth_gbps\n4,8\n", "unit the values", "--value-unit Gbit/s", (4, 1)),
    ("Bytes,Bandwidth Mb S\n4,8\n", "unit the values", "--value-unit MB/s", (4, 0.008)),
    ("Bytes,Time (ms)\n4,2\n", "holds the latencies", "--value-column 2", (4, 2e6)),
    ("Latency\nBytes,count,jitter\n4,100,2.5\n", "3 “jitter”", "--value-column jitter", (4, 2.5)),
    ("4 100 2.5\n", "holds the latencies", "--value-column 3 --as latency", (4096, 2.5)),
], ids=lambda value: str(value)[:24])
def test_without_evidence_it_asks(cli, read, table, text, doubt, flags, point):
    path = table(text)
    message = cli("show", path, code=2).stderr
    assert doubt in message
    assert set(re.findall(r"--[a-z-]+", message)) >= set(re.findall(r"--[a-z-]+", flags))
    assert [points_of(series) for series in read(path, *flags.split())] == [[point]]
    cli("compare", path, path, *flags.split())


ANSWERS = {"--as": "latency", "--x-column": "1", "--size-unit": "B", "--value-column": "2",
           "--value-unit": "ns"}


@pytest.mark.parametrize("text,advised", [
    ("16,1.5\n32,2.5\n", "--as --size-unit"),
    ("16,9000\n32,8000\n", "--as --size-unit --value-unit"),
    ("x,y\n16,1.5\n32,2.5\n", "--as --x-column --size-unit"),
    ("Size,ns\n16,1.5\n", "--size-unit"),
    ("Size,Speed (fs)\n4,1.5\n64,4.5\n8192,9.5\n", "--size-unit --value-unit"),
    ("Size (elements),Latency (100 ns)\n16,1.5\n", "--size-unit --value-unit"),
    ("Threads,ns\n1,1.5\n2,2.5\n", "--x-column --size-unit"),
    ("Size (KiB),Footprint (KiB),ns\n1,2,1.5\n2,4,2.5\n", "--x-column"),
    ("KiB,p,q\n16,1.5,2.5\n", "--as"),
    ("KiB,Iterations\n16,100\n", "--as --value-column"),
    ("KiB,ns\n16,1,5\n32,2,5\n", "--value-column"),
    ("KiB,Latency (fs)\n16,1.5\nSize,Latency (ns)\n16,1.5\n", "--size-unit --value-unit"),
], ids=lambda value: value[:24])
def test_advice_leads_to_a_reading(cli, read, table, text, advised):
    def answer(flags):
        return [word for flag in flags for word in (flag, ANSWERS[flag])]

    def advice(*flags):
        message = cli.start("show", path, *answer(flags)).communicate()[1]
        return re.findall(r"--[a-z-]+", message)

    path = table(text)
    assert advice() == advised.split()
    assert read(path, *answer(advised.split()))[0]["points"]
    for given in "--as", advised.split()[-1]:
        rest = advice(given)
        assert given not in rest and read(path, *answer([given, *rest]))[0]["points"]


@pytest.mark.parametrize("text", [
    "Array size = 1000 (elements)\nFunction  Best Rate MB/s  Avg time\nCopy:  9100.0  0.0175\n"
    "Triad:  9900.5  0.0242\n",
    "Copy: 9100.0 0.0175\nTriad: 9900.5 0.0242\n",
    "CPU(row) -> GPU(column) bandwidth (GB/s)\n  0\n0  25.50\n\nSUM up 25.50\n",
    "GPU(row) <- GPU(column) bandwidth (GB/s)\n  0  1  2\n0  N/A  90.00  91.50\n"
    "1  90.25  N/A  92.00\n2  90.50  91.00  N/A\n",
    "Memory bandwidth (GBPS)\n  float  : 300.5\n  float2 : 310.5\n",
], ids=["kernels", "bare-kernels", "one-device", "matrix", "list"])
def test_output_without_sizes_is_told_so(cli, table, text):
    for flags in [], ["--as", "bandwidth"]:
        message = " ".join(cli("show", table(text), *flags, code=2).stderr.split())
        assert "has no sizes" in message and " --" not in message


@pytest.mark.parametrize("heading", [
    "Latency (100 ns)", "latency_10us", "Latency (0.1 ns)", "Time per 1000 loads (ns)",
    "Latency (ns/1k loads)", "Latency (ns per million)", "Bandwidth (100 MB/s)", "Bandwidth MiB",
    "bandwidth_gb", "Latency fs", "Bandwidth MHz"])
def test_a_scaled_or_foreign_unit_is_asked_for(cli, table, heading):
    assert "unit the values" in cli("show", table(f"Bytes,{heading}\n4,8\n"), code=2).stderr


@pytest.mark.parametrize("heading", [
    "Latency p99 ns", "L1 ns", "Latency 2 (ns)", "Latency (ns per load)", "Latency with 4 KB pages",
    "Bandwidth of 2 threads (GB/s)", "Bandwidth gb/s"])
def test_other_numbers_and_words_do_not_scale(read, table, heading):
    assert [points_of(series) for series in read(table(f"Bytes,{heading}\n4,8\n"))] == [[(4, 8)]]


def sweep(heading, first, last, step, before, after):
    sizes = [1 << power for power in range(first, last + 1)]
    return heading + "".join(f"{size},{before if size <= step else after}\n" for size in sizes)


@pytest.mark.parametrize("text", [
    sweep("Size,Latency\n", 6, 20, 32768, 1.5, 4.5), sweep("Size,Latency\n", 0, 10, 32, 12.5, 90.5),
    sweep("Size,Latency\n", 1, 14, MIB, 1.5, 1.5), sweep("", 0, 3, 8, 1.5, 1.5),
    sweep("", 2, 20, 32768, 1.5, 4.5), "Size,Latency\n32,1.5\n64,4.5\n",
    sweep("Size,Latency (us)\n", 0, 22, 64, 1.5, 4.5), sweep("Size,GB/s\n", 0, 22, 64, 1.5, 4.5),
], ids=["bytes", "mebibytes", "flat", "bare", "bare-bytes", "short", "messages", "link"])
def test_sizes_are_not_kib_without_evidence(cli, table, text):
    assert "unit the sizes" in cli("show", table("latency:\n" + text), code=2).stderr


def test_a_bare_excerpt_that_starts_at_4_is_in_kib(cli, table):
    run, = cli.json("show", table("4,100.5\n8,90\n"), "--value-unit", "GB/s")["runs"]
    assert points_of(run["series"][0]) == [(4096, 100.5), (8192, 90)]


@pytest.mark.parametrize("heading,before,after", [("Latency", 1.5, 4.5), ("Bandwidth", 200, 90)])
def test_a_step_where_an_l1_ends_shows_kib(read, table, heading, before, after):
    series, = read(table(sweep(f"Size,{heading}\n", 1, 16, 32, before, after)))
    assert points_of(series)[0] == (2048, before)


@pytest.mark.parametrize("flags,cause", [
    ("--x-column 3", "no column “3”"), ("--value-column speed", "no column “speed”"),
    ("--value-column 1", "holds the sizes"), ("--x-column op", "no column “op” with figures"),
    ("--size-unit ns", "not a unit of size"), ("--value-unit cycles", "not a unit of latency")])
def test_a_wrong_answer_is_refused(cli, table, flags, cause):
    message = cli("show", table("Bytes,ns,op\n4,2,read\n"), *flags.split(), code=2).stderr
    assert cause in message and ", add --" not in message


def test_an_assumed_unit_is_noted(cli, table):
    for text, count in [("size,latency\n4,1.5\n64,4\n8192,20\n", 2), ("KiB,ns\n4,1.5\n", 0),
                        ("kib,gb/s\n4,1.5\n", 1), ("KiB,GB/s\n4,1.5\n", 0)]:
        notes = cli.json("show", table(text))["runs"][0]["notes"]
        assert [note["code"] for note in notes].count("unit-assumed") == count


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_refused(cli, tmp_path, encoding):
    (tmp_path / "saved.csv").write_text("Size (KB),Latency (µs)\n4,0.001\n", encoding)
    assert "encoding is not UTF-8" in cli("show saved.csv", code=2).stderr


@pytest.mark.parametrize("name,counts,index,first", [
    ("lmbench-lat_mem_rd-spr.txt", [138], 0, (512, 2.386)),
    ("lmbench-bw_mem-graviton4.txt", [11] * 3, 0, (16384, 235.83305)),
    ("ramlat-pi5.txt", [16] * 8, 4, (4096, 1.667)),
    ("mlc-full.txt", [4, 4, 19], 1, (0, 0, 111.388)),
    ("c2c-6700k.csv", [56], 0, (0, 1, 6.93)),
    ("c2c-7950x.csv", [992], 0, (0, 1, 5.33333333333)),
    ("rocm-bandwidth-test.txt", [20, 20], 0, (1024, 0.19)),
    ("dewing-vector-add.dat", [40], 0, (1258, 0.723)),
    ("iterations-in-column-2.txt", [3, 3], 1, (4096, 9.10025)),
    ("sc-membench-turin.csv", [10] * 4, 3, (32768, 0.98))])
def test_real_outputs(cli, samples, german, name, counts, index, first):
    found = cli.json("show", samples / "foreign" / name, **german)["runs"][0]["series"]
    assert [len(series["points"]) for series in found] == counts
    assert points_of(found[index])[0] == first
