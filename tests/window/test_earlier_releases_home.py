"""The settings and history that each release left behind, as tests/record_release.py chose them."""
import shutil

import pytest

from desktop import wait_for
from releases import RELEASES
from saved import contents, history


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_settings_and_history_open_whole(open_window, tmp_path, release):
    shutil.copytree(release / "home", tmp_path, dirs_exist_ok=True)
    for path in release.glob("results/*.json"):
        shutil.copy(path, history(tmp_path))
    saved = contents(history(tmp_path))

    window = open_window()
    assert 950 < window.width() <= 1000
    assert (window.text_of("Sizes"), window.shows_choice("Effort", "Quick")) == ("16K,256K", True)

    window.open_page("Results")
    window.type_into("Search", "xmp off")
    wait_for(lambda: window.count_results() == 1, "one match")
    window.type_into("Search", "unreadable")
    window.see("No Matches")
    window.type_into("Search", "xmp off")
    window.act_on_result("Open")
    window.see("Before the upgrade")
    window.press("Export…")
    assert window.text_of("Picture size") == "800x450"
    window.press("Copy Picture")
    window.see_toast("Picture copied")
    window.close()
    assert contents(history(tmp_path)) == saved
