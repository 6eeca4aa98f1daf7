"""Charts from ticked results."""
import json

import made_up
from desktop import wait_for
from saved import save_each_run


def test_the_window_saves_the_charts_that_show_does(open_window, cli, tmp_path):
    for day, name in enumerate(("First", "Second"), 1):
        runs = made_up.as_suite("overview", made_up.grid_runs(0)[:2])
        for run in runs:
            run["suite"]["label"], run["started"] = name, f"2026-01-0{day}T10:00:00Z"
        save_each_run(tmp_path, json.loads(made_up.save(tmp_path / name, runs).read_text()))
    folder = tmp_path / "window"
    folder.mkdir()
    window = open_window(page="Results")
    window.see("Measured")
    window.tick("Overview: First")
    window.tick("Overview: Second")
    window.press("Charts…")
    window.type_into("Name of Machine 2", "L")
    window.see("First · L")
    window.click("CPU bandwidth: Read, one core", "check box")
    (folder / "cpu-latency.png").write_text("mine")
    for answer in "Cancel", "Replace":
        window.focus("Charts")
        window.press("Save 1 Chart…")
        window.pick_path("Folder for the Charts", folder)
        window.see("Replace 1 File?")
        assert (folder / "cpu-latency.png").read_text() == "mine"
        window.press(answer)
    window.see_toast("Saved 1 chart")
    wait_for(lambda: [path.name for path in folder.iterdir()] == ["cpu-latency.png"], "the chart")
    window.close()
    cli("show First Second --names First,L --only cpu-latency --charts .")
    assert (folder / "cpu-latency.png").read_bytes() == (tmp_path / "cpu-latency.png").read_bytes()
