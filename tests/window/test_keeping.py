"""History, comparison, import and export in the real window."""
import signal
import subprocess

import pytest

from desktop import clipboard, wait_for, xdotool
from saved import fill_history, history, saved_runs
from stability import start_test


@pytest.mark.slow
def test_run_restart_overlay_export(open_window, tmp_path):
    window = open_window()
    window.resize(1000, 700)
    window.type_into("Sizes", "16K, 256K")
    window.press("Run")
    window.see("Done in")
    window.close()

    window = open_window()
    assert window.text_of("Sizes") == "16K,256K"
    assert 950 < window.width() <= 1000
    window.name_saved_run("<Before> & after", "XMP off")
    window.act_on_result("Run Again")
    window.see("Done in")
    window.open_page("Results")
    window.type_into("Search", "xmp OFF")
    wait_for(lambda: window.count_results() == 1, "one match")
    window.act_on_result("Open")
    window.see("Plot of <Before> & after; CPU latency")
    window.press("Use as Baseline", role=None)
    window.see("Median ")
    assert any("%" in cell for cell in window.table_cells())

    window.focus("Memscope")
    xdotool("key", "ctrl+e")
    window.type_into("Title", "My plot")
    window.press("Save As…")
    window.save_as(tmp_path / "plot.pdf")
    window.see_toast("Saved “plot.pdf”")
    text = subprocess.check_output(["pdftotext", tmp_path / "plot.pdf", "-"], text=True)
    assert "My plot" in text and "<Before> & after" in text
    window.close()
    first, second = saved_runs(tmp_path)
    assert first["options"] == second["options"] and first["id"] != second["id"]


def test_a_run_that_closing_stops_is_saved(open_window, tmp_path):
    window = open_window()
    window.choose("Effort", 3, "Thorough")
    window.press("Run")
    window.wait_for_points()
    window.close()
    assert [run["status"] for run in saved_runs(tmp_path)] == ["cancelled"]


def test_a_bad_file_hides_no_others_and_a_delete_is_undone(open_window, tmp_path, fixtures):
    fill_history(tmp_path, fixtures / "v1-curves.json", 1000)
    (history(tmp_path) / "bad.json").write_text('{"format": "mems')
    window = open_window()
    window.open_page("Results")
    window.type_into("Search", "unreadable")
    window.see("cut short")
    window.type_into("Search", "no777.")
    window.see("Run no777.")
    wait_for(lambda: window.count_results() == 1, "one match")
    window.act_on_result("Delete")
    window.see("No Matches")
    assert not (history(tmp_path) / "777.json").exists()
    window.press("Undo")
    wait_for((history(tmp_path) / "777.json").exists, "the file")
    window.close()
    assert (history(tmp_path) / "bad.json").read_text() == '{"format": "mems'


@pytest.mark.slow
def test_opening_asks_for_the_kind_and_the_plot_is_copied(open_window, tmp_path):
    (tmp_path / "=bare.csv").write_text("4,100.5\n8,90\n")
    window = open_window(tmp_path / "=bare.csv")
    window.see("What Was Measured?")
    assert not window.is_enabled("Import")
    window.focus(r"What Was Measured\?")
    window.choose("Value Unit", 6, "GB/s")
    window.see("100.5 GB/s")
    window.press("Import")
    window.see("Plot of =bare")
    window.focus("Memscope")
    window.press("Export…")
    window.press("Copy Table")
    expected = b"Size\t'=bare (GB/s)\n4 KiB\t100.5\n8 KiB\t90.00\n"
    wait_for(lambda: clipboard("UTF8_STRING") == expected, "the table")
    window.press("Export…")
    window.press("Copy Picture")
    wait_for(lambda: clipboard("image/png").startswith(b"\x89PNG"), "the picture")
    window.close()


@pytest.mark.slow
def test_columns_and_units_are_chosen_with_a_preview(open_window, tmp_path):
    (tmp_path / "log.txt").write_text("loops  n  <i>t\n900  2048  0.5\n800  4096  0.75\n")
    window = open_window(tmp_path / "log.txt")
    window.see("which column holds the sizes")
    window.focus(r"What Was Measured\?")
    window.choose("Size Column", 2, "2: n")
    window.choose("Size Unit", 1, "B")
    window.choose("Value Column", 3, "3: <i>t")
    window.choose("Value Unit", 2, "µs")
    window.see("750.0 ns")
    window.press("Import")
    wait_for(lambda: [(point["x"], point["value"]) for run in saved_runs(tmp_path)
                      for point in run["series"][0]["points"]] == [(2048, 500), (4096, 750)], "it")
    window.close()


def test_a_wrong_heading_is_overruled(open_window, tmp_path):
    (tmp_path / "link.csv").write_text("Test Size (KB), Latency (ns)\n4,10.5\n")
    window = open_window(tmp_path / "link.csv")
    window.press("It Is Bandwidth")
    wait_for(lambda: [run["series"][0]["unit"] for run in saved_runs(tmp_path)] == ["GB/s"], "GB/s")
    window.close()


def test_failures_to_read_and_to_save_are_told(open_window, tmp_path, fixtures):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/memscope").write_text("in the way")
    window = open_window(fixtures / "v1-matrix.json", tmp_path / "missing.json")
    window.see("missing.json” cannot be read")
    window.see("export it to keep it")
    window.see("Plot of Two pairs of cores")
    for left in (1, 0):
        window.press("OK")
        wait_for(lambda: len(window.names("dialog")) == left, "a dismissal")
    window.close()


def saved_outcomes(home):
    return sorted((run["status"], run["errors"]["verdict"]) for run in saved_runs(home))


@pytest.mark.slow
def test_the_next_start_points_once_to_a_soak_that_was_killed(open_window, tmp_path):
    window = open_window(page="Stability")
    start_test(window, fault="flip:1M:7")
    wait_for(lambda: saved_outcomes(tmp_path) == [("running", "errors")], "the first error")
    window.process.kill()
    window.process.wait()

    window = open_window(page=None)
    window.see_toast("The test was cut off at ")
    window.press("Show Record")
    window.see(". The test was cut off at ")
    window.close()

    window = open_window(page="Results")
    window.see(". The test was cut off at ")
    assert "Show Record" not in window.names()
    assert "boot" not in saved_runs(tmp_path)[0]["resolved"], "no later restart is to blame"
    window.close()


def test_a_hang_up_ends_a_soak_in_good_order(open_window, tmp_path):
    under_nohup = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    window = open_window(page="Stability")
    signal.signal(signal.SIGHUP, under_nohup)
    start_test(window)
    wait_for(lambda: saved_outcomes(tmp_path) == [("running", "not-tested")], "the first record")
    window.open_page("Results")
    window.see("No errors so far")
    window.process.send_signal(signal.SIGHUP)
    assert window.process.wait(timeout=60) == 0
    assert [run["status"] for run in saved_runs(tmp_path)] == ["cancelled"]
    assert not list((history(tmp_path).parent / "unfinished").iterdir())


@pytest.mark.slow
def test_ram_and_gpu_are_tested_kept_and_stopped_together(open_window, tmp_path, faulty):
    window = open_window(page="Stability", **faulty("full-memory"))
    start_test(window, memory="Both")
    wait_for(lambda: saved_outcomes(tmp_path) == [("running", "not-tested")] * 2, "both records")
    window.press("Stop")
    window.find("Start", "push button")
    window.close()
    assert sorted((run["test"], run["status"]) for run in saved_runs(tmp_path)) == [
        ("gpu-errors", "cancelled"), ("ram-errors", "cancelled")]

    window = open_window(page=None)
    wait_for(lambda: window.names("label").count("Covered") == 2, "both runs after a restart")
    window.close()
