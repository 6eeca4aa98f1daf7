import pytest

from desktop import box_of, wait_for, xdotool

PAGES = ["Check-up", "Overview", "Hardware", "CPU latency", "Core to core", "Transfer",
         "Stability", "Tuning", "Suites", "Results"]
CONTROLS = ("push button", "toggle button", "check box", "combo box", "text", "entry")


@pytest.mark.slow
def test_it_works_by_keyboard_and_asks_before_closing(open_window):
    window = open_window(page=None)
    window.see("This Machine")
    xdotool("key", *["ctrl+Next"] * 6)
    window.see("Shows how long one load takes")
    xdotool("key", "ctrl+r")
    window.wait_for_points()
    xdotool("key", "ctrl+w")
    window.see("Stop Measuring?")
    window.press("Cancel")
    wait_for(lambda: not window.names("dialog"), "the question to go")
    window.focus("Memscope")
    xdotool("key", "ctrl+period")
    window.find("Run", "push button")
    xdotool("key", "ctrl+question")
    window.see("Reset the zoom")
    window.focus("Keyboard Shortcuts")
    xdotool("key", "Escape")
    wait_for(lambda: "Reset the zoom" not in window.names(), "the list to go")
    window.close()


def test_f1_opens_the_manual_at_the_page_at_hand(open_window):
    window = open_window(page="Store forwarding")
    xdotool("key", "F1")
    window.focus("Help")
    heading = window.find("cpu-forwarding", "label")
    wait_for(lambda: 0 < box_of(heading).y < 150, "the section at the top")
    window.press("Contents")
    window.see("Check a machine")
    window.close()


@pytest.mark.slow
def test_controls_have_names(open_window, fixtures):
    window = open_window(fixtures / "v1-curves.json", fixtures / "v1-verdict.json",
                         ADW_DEBUG_HIGH_CONTRAST="1")
    window.see("Plot of H200")
    for page in PAGES:
        window.open_page(page)
        unnamed, = wait_for(lambda: [{
            widget.parent.name for widget in window.widgets()
            if widget.role in CONTROLS and widget.name[:3] in ("", "Gtk", "Adw")}], "the controls")
        assert unnamed <= {"AdwToastWidget"}  # libadwaita 1.2 does not name a toast's close button
    window.close()


@pytest.mark.slow
@pytest.mark.parametrize("in_german", [pytest.param(False, marks=pytest.mark.slow), True])
def test_every_page_fits_640_by_480(open_window, german, fixtures, in_german):
    """A window grows to what a page needs, and never shrinks again."""
    window = open_window(fixtures / "releases/0.2.0/results/overview.json",
                         fixtures / "v1-verdict.json", fixtures / "v1-curves.json",
                         **({**german, "LANGUAGE": "de"} if in_german else {}))
    window.see("Diagramm: CPU latency" if in_german else "Plot of CPU latency")
    window.resize(640, 480)
    wait_for(lambda: window.width() <= 640, "the window to shrink")
    window.focus("Memscope")
    assert window.height() <= 480
    titles = [window.title()]
    while titles.count(titles[0]) == 1:
        xdotool("key", "ctrl+Next")
        titles.append(wait_for(lambda: (title := window.title()) != titles[-1] and title, "a page"))
        assert window.width() <= 640 and window.height() <= 480, titles[-1]
    assert "Hardware" in titles and len(titles) > 20
    window.press("Seitenleiste" if in_german else "Sidebar")
    window.open_page("Ergebnisse" if in_german else "Results", stays_open=False)
    window.find("Suchen" if in_german else "Search")
    window.close()


def test_a_folded_sidebar_stays_folded(open_window):
    window = open_window()
    xdotool("key", "F9")
    wait_for(lambda: not window.names("page tab list"), "the sidebar to go")
    window.close()
    window = open_window(page=None)
    window.see("This Machine")
    assert not window.names("page tab list")
    window.close()
