"""Every view shows the assessment's answer, and a good run never hides a bad one."""
import json
import os
import subprocess

import pytest

from desktop import clipboard, wait_for, xdotool
from saved import history

QUICK_PASS = "ram-errors --size 2M --patterns copy --iterations 1"


@pytest.fixture
def recorded(fixtures):
    def load(name, **changes):
        result = json.loads((fixtures / f"releases/0.3.0/results/{name}.json").read_text())
        result["runs"][0].update(changes)
        return result
    return load


def write(path, result):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result))
    return path


def read_copied_plot(window):
    xdotool("key", "ctrl+shift+c")
    window.see_toast("Picture copied")
    picture = wait_for(lambda: clipboard("image/png"), "the picture")
    return subprocess.run(["tesseract", "-", "-", "--psm", "11"], input=picture, check=True,
                          capture_output=True,
                          env={**os.environ, "OMP_THREAD_LIMIT": "1"}).stdout.decode()


def test_a_saved_file_of_several_results_shows_its_gravest(open_window, tmp_path, recorded):
    result = recorded("pass", label="Before")
    result["runs"] += recorded("ram-errors", label="Broken")["runs"]
    result["runs"] += recorded("pass", label="After", id="after")["runs"]
    write(history(tmp_path) / "mine.json", result)
    window = open_window(page="Results")
    assert window.see("15 bad bits").endswith(" · Broken")
    assert not any("Pass" in name for name in window.names("label"))
    window.act_on_result("Open")
    window.find("Compare With…", "push button")
    assert {"Before", "Broken", "After"} & set(window.names("label")) == {"Broken"}
    window.close()


def test_a_copied_proof_leaves_out_an_earlier_test(open_window, tmp_path, recorded):
    window = open_window(write(tmp_path / "a.json", recorded("ram-errors", label="Yesterday")),
                         write(tmp_path / "b.json", recorded("pass", label="Today")))
    window.find("Today")
    words = read_copied_plot(window)
    assert "Pass" in words and "Today" in words
    assert "Yesterday" not in words and "bad bits" not in words
    window.close()


def test_a_copied_proof_keeps_the_gpu_that_was_tested_beside_it(open_window, tmp_path, recorded):
    ram = recorded("pass", label="Modules", started="2027-01-02T12:00:01Z")
    ram["runs"][0]["options"]["with-gpu"] = True
    gpu = recorded("gpu-errors", label="Card", started="2027-01-02T12:00:00Z", seconds=9)
    write(history(tmp_path) / "20270102-120000.json", gpu)
    write(history(tmp_path) / "20270102-120001.json", ram)
    window = open_window(page=None)
    window.find("Modules + Card")
    assert window.names("label").count("Covered") == 2
    words = read_copied_plot(window)
    assert "Pass" in words and "bad bits" in words
    window.close()


def test_a_later_pass_is_no_news_of_a_faulty_suite(open_window, tmp_path, notifications):
    (tmp_path / "two.txt").write_text(f"{QUICK_PASS} --inject-fault flip:1M:7\n{QUICK_PASS}\n")
    window = open_window(page="Suites")
    window.press("Choose…")
    window.pick_path("Run a Suite File", tmp_path / "two.txt")
    wait_for(lambda: "RAM: faulty" in notifications.read_text(), "the suite's notification")
    told = notifications.read_text()
    assert "Errors: one bit fails repeatedly" in told and "Pass" not in told
    window.close()
