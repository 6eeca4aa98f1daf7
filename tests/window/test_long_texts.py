"""Anyone's text may be of any length. Laying all of it out would freeze the window."""
import json

import pytest

from saved import saved_runs


def lengthen(run, text):
    run.update(label=text, comment=text, notes=[{"code": "wide-spread", "text": text}])
    run["machine"]["cpu"] = text
    for series in run["series"]:
        series["label"] = text
    if "suite" in run:
        run["suite"].update(name=text, label=text)


def assert_all_is_short(window):
    labels = window.names("label")
    assert any("…" in label and "WWW" in label for label in labels)
    assert max(map(len, labels)) < 2000
    assert max(len(word) for label in labels for word in label.split()) < 200


@pytest.mark.parametrize("text", ["W" * 2000, "WWW " * 5000 + "W"], ids=["word", "words"])
@pytest.mark.parametrize("name", ["suite", "ram-errors"])
def test_long_texts_are_shown_short_and_kept_whole(open_window, tmp_path, fixtures, name, text):
    result = json.loads((fixtures / f"releases/0.3.0/results/{name}.json").read_text())
    for run in result["runs"]:
        lengthen(run, text)
    (tmp_path / "long.json").write_text(json.dumps(result))
    window = open_window(tmp_path / "long.json")
    window.find("Compare With…", "push button")
    assert_all_is_short(window)
    window.open_page("Results")
    window.find("Result Menu", "push button")
    assert_all_is_short(window)
    assert {(run["label"], run["comment"]) for run in saved_runs(tmp_path)} == {(text, text)}
    window.close()
