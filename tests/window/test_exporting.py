"""What leaves the window tells nothing of the user's folders, whatever its texts hold."""
import json
import shutil

import made_up
from desktop import clipboard, wait_for
from processes import output_of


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
