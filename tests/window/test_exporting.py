"""What leaves the window: cards, and exports that tell nothing of the user's folders."""
import json
import shutil

import pytest

import made_up
from desktop import clipboard, wait_for, xdotool
from processes import output_of


@pytest.mark.slow
def test_a_fleet_is_exported_without_folders(open_window, tmp_path, fixtures):
    nodes = tmp_path / "Ann Lee/nodes"
    nodes.mkdir(parents=True)
    shutil.copy(fixtures / "v1-curves.json", nodes / "whole.json")
    (nodes / "cut.json").write_text('{"format": "memscope", "ver')
    window = open_window(page="Results")
    window.press("Screen a Fleet…")
    window.pick_path("Folder of Results", nodes)
    window.see("whole.json")
    window.press("Copy Report")
    wait_for(lambda: b"cut.json" in clipboard("UTF8_STRING"), "the report")
    assert b"Ann Lee" not in clipboard("UTF8_STRING")
    window.press("Export…")
    window.press("Save As…")
    window.save_as(nodes / "fleet.json")
    wait_for((nodes / "fleet.json").exists, "the file")
    saved = (nodes / "fleet.json").read_text()
    assert [node["file"] for node in json.loads(saved)["nodes"]] == ["cut.json", "whole.json"]
    assert "Ann Lee" not in saved
    window.close()


@pytest.mark.slow
def test_a_fleet_is_held_to_limits_and_names(open_window, tmp_path):
    for name in ("n1", "n2", "n3"):
        made_up.save(tmp_path / f"nodes/{name}.json", made_up.checkup())
    (tmp_path / "mistyped.ini").write_text("[at-least]\nram.raed = 500\n")
    (tmp_path / "limits.ini").write_text("[at-least]\nram.read = 500\n")
    (tmp_path / "nodes.txt").write_text("n[1-4]\n")
    window = open_window(page="Results")
    window.press("Screen a Fleet…")
    window.pick_path("Folder of Results", tmp_path / "nodes")
    window.see("3 nodes show no fault")
    window.press("Limits and Nodes")
    for option, file, words in (("Limits", "mistyped.ini", "line 2"),
                                ("Limits", "limits.ini", "below the limit of 500 GB/s"),
                                ("Nodes", "nodes.txt", "problem 3, missing 1")):
        window.press(f"Choose a File: {option}")
        window.pick_path("Choose a File", tmp_path / file)
        window.see(words)
    window.close()


@pytest.mark.slow
def test_a_noncharacter_in_a_label_stops_nothing(open_window, tmp_path, fixtures):
    result = json.loads((fixtures / "v1-curves.json").read_text())
    result["runs"][0].update(label="Before\uffff\U0010ffffafter", comment="\ufffe\ufdd0")
    (tmp_path / "odd.json").write_text(json.dumps(result))
    window = open_window(tmp_path / "odd.json")
    window.see("Before\ufffd\ufffdafter")
    window.press("Export…")
    window.press("Save As…")
    window.save_as(tmp_path / "odd.pdf")
    wait_for((tmp_path / "odd.pdf").exists, "the picture")
    assert "Before" in output_of("pdftotext", tmp_path / "odd.pdf", "-")
    window.close()


def open_checkup(open_window, tmp_path):
    runs = made_up.checkup(gpus=1)
    for run in runs:
        run["suite"].update(label="New build", note="secret note")
    window = open_window(made_up.save(tmp_path / "secret.json", runs))
    window.see("No fault found")
    return window


def copied_brightness(window, tmp_path):
    window.press("Copy Picture")
    (tmp_path / "copied.png").write_bytes(wait_for(lambda: clipboard("image/png"), "the picture"))
    return float(output_of("identify", "-format", "%[fx:mean]", tmp_path / "copied.png"))


@pytest.mark.slow
def test_a_card_is_copied_and_saved(open_window, tmp_path):
    window = open_checkup(open_window, tmp_path)
    window.press("Share…")
    window.press("Copy Text")
    wait_for(lambda: clipboard("UTF8_STRING").startswith(b"Check-up: New build\nNo fault found"),
             "the text")
    assert b"secret" not in clipboard("UTF8_STRING")
    assert copied_brightness(window, tmp_path) > 0.7
    window.press("Dark")
    wait_for(lambda: copied_brightness(window, tmp_path) < 0.3, "the dark picture")
    window.press("Save As…")
    window.save_as(tmp_path / "card.md")
    wait_for((tmp_path / "card.md").exists, "the card")
    saved = (tmp_path / "card.md").read_text()
    assert "Latency 90" in saved and "## Method" not in saved
    window.press("Save As…")
    window.save_as(tmp_path / "card.json")
    window.see("The card was not saved")
    assert not (tmp_path / "card.json").exists()


@pytest.mark.slow
def test_a_check_up_is_exported_as_its_card(open_window, tmp_path):
    def export(name):
        window.press("Save As…")
        window.save_as(tmp_path / name)
        window.see_toast(f"Saved “{name}”")
        return output_of("pdftotext", tmp_path / name, "-")
    window = open_checkup(open_window, tmp_path)
    xdotool("key", "ctrl+e")
    card = export("card.pdf")
    assert "Processor" in card and "Memscope" in card and "KiB" not in card
    window.focus("Memscope")
    xdotool("key", "ctrl+e")
    window.choose("Chart", 1, "Curves")
    window.press("Footer", "check box")
    curves = export("curves.pdf")
    assert "KiB" in curves and "Memscope" not in curves
    window.close()
